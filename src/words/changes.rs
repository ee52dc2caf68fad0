//! The fixes for cycles in the configuration, and for references to oneself.

use itertools::Itertools;

use super::fix::{Advice, worded};
use super::lists::capitalised;
use super::{Worded, address, attribute, cycle, expression, joined, keyword, listed, name, path, text};
use crate::findings::cycle::configuration::{Assumption, Change, Fix, Position, Rewrite};
use crate::model::config::Role;
use crate::providers::arguments::{SECURITY_GROUP_RULES, Separable};
use crate::report::{self, Address, Object, Text};

/// A summary names this many changes, and counts the rest.
const MOST_NAMED: usize = 3;
const OTHER_SOURCE: &str =
    "Take the value from a variable or local value that both sides use, or set it in a separate resource afterwards.";

pub fn fix(fix: Fix) -> report::Fix {
    let told = fix.remedy.changes.iter().map(change).unique_by(|told| told.summary.clone()).collect_vec();
    let first = || told.iter().take(MOST_NAMED);
    let named = joined(first().map(|told| &told.summary), "; ");
    let summary = match told.len() {
        1 => text!("{named}.", named = capitalised(&named)),
        count @ ..=MOST_NAMED => text!("Make {count} changes: {named}.", count, named),
        count => text!("Make {count} changes: {named}; and {more} more.", count, named, more = count - MOST_NAMED),
    };
    let shared = fix.remedy.shared_modules.iter().map(|(directory, calls)| {
        text!("The change reaches all {calls} calls of {directory}.", calls, directory = path(directory))
    });
    let notes = first().flat_map(|told| told.notes.clone()).unique().chain(shared).collect();
    let snippet = joined(first().map(|told| &told.snippet), "\n");
    let snippet = Some(snippet).filter(|snippet| !snippet.is_empty() && fix.edits.is_empty());
    worded(fix, Advice { summary, notes, snippet }, assumption)
}

/// The summary starts in lower case and has no full stop.
fn told(summary: Text, notes: impl IntoIterator<Item = Text>) -> Advice {
    Advice { summary, notes: notes.into_iter().collect(), snippet: None }
}

fn change(change: &Change) -> Advice {
    match change {
        Change::DropDependsOn { holder, is_call, entries, targets, still_used } => {
            let (holder, targets, used) = (&address(holder), &addresses(targets), &expressions(still_used));
            let lost = match is_call {
                _ if still_used.is_empty() => text!("{holder} no longer waits for {targets}.", holder, targets),
                true => text!("{holder} as a whole no longer waits for {targets}.", holder, targets),
                false => text!("{holder} no longer waits for {targets} as a whole.", holder, targets),
            };
            let kept = (!used.is_empty()).then(|| text!(" What uses {used} still waits for that.", used));
            let summary = text!("remove {all} from the depends_on of {holder}", all = expressions(entries), holder);
            told(summary, [text!("{lost}{kept}", lost, kept)])
        }
        Change::Rewrite { at, old, new, target, how } => told(
            text!("write {new} in place of {old} in {at}", new = expression(new), old = expression(old), at),
            [match how {
                Rewrite::GivenName => text!(
                    "As long as {target} exists the value is the same, but it is no longer waited for.",
                    target = address(target)
                ),
                Rewrite::OnlyInstance => text!(
                    "The value is the same, but it waits for that output alone and not for all of {target}.",
                    target = address(target)
                ),
                Rewrite::OwnInstance => text!("The value is the same."),
            }],
        ),
        Change::Separate { holder, part } => separate(holder, part),
        Change::Remove { at, written, role, whole_module: module } => {
            let instead = match role {
                Role::Repetition => {
                    "Count the variable or local value that it is made from. Keep the keys, or instances are replaced."
                }
                Role::Condition | Role::Validation => "A `check` block can test the same without a wait.",
                Role::ReplaceTriggeredBy => {
                    "To keep the trigger, name a terraform_data resource that holds the input that both depend on."
                }
                _ => OTHER_SOURCE,
            };
            let notes = [instead.text()].into_iter().chain(module.as_deref().map(whole_module));
            told(text!("remove {written} from {at}", written = expressions(written), at), notes)
        }
        Change::NotOwnInstances { block } => told(
            text!("take the reference to its own instances out of {block}", block = address(block)),
            [text!(
                "In a provisioner or connection, write `self`. If one instance needs another, give the first a block \
                 of its own, with a `moved` block so that it is not replaced."
            )],
        ),
        Change::ConfigureProvider { provider, without, whole_module: module } => {
            let sources = if without.is_empty() { text!("anything that needs it") } else { expressions(without) };
            let instead = text!(
                "Give it variables or data that need nothing of that provider. Or manage what it is configured from \
                 with a second provider block that has an alias, or in a configuration that is applied first."
            );
            let notes = [instead].into_iter().chain(module.as_deref().map(whole_module));
            told(text!("configure {provider} without {sources}", provider = subject(provider), sources), notes)
        }
        Change::OtherVersion { modules } => told(
            text!("use another version of {modules}, or a copy of your own", modules = addresses(modules)),
            [text!("It lies inside the downloaded code, where `terraform init` would undo an edit.")],
        ),
        Change::RestoreBlock { block, targets } => told(
            text!("put {it} back with no reference to {all}, and apply", it = subject(block), all = addresses(targets)),
            [text!("That updates its dependencies in state. Then remove it again.")],
        ),
        Change::DropCallDependsOn { call, targets } => told(
            text!("remove {all} from the depends_on of {call}", all = addresses(targets), call = subject(call)),
            [text!("Pass {it} the values that it needs instead: then only what uses them waits.", it = subject(call))],
        ),
        Change::NameOneOutput { waiter: it, module: path } => {
            let (waiter, module) = (subject(it), address(path));
            let summary = match it.is_resource() {
                true => text!(
                    "take {module} out of the depends_on of {waiter}, and refer to one output instead",
                    module,
                    waiter
                ),
                false => text!("make {waiter} refer to one output of {module}, not to all of it", waiter, module),
            };
            told(summary, [whole_module(path)])
        }
        Change::DropUnitDependency { unit, targets } => told(
            text!("remove the dependency of {unit} on {all}", unit = subject(unit), all = addresses(targets)),
            [text!("If each needs an output of the other, move what they share into a third unit.")],
        ),
        Change::RemoveGuessed { waiter, targets } => told(
            text!("remove the reference to {all} from {waiter}", all = addresses(targets), waiter = subject(waiter)),
            [OTHER_SOURCE.text()],
        ),
        Change::SelfRule { group } => told(
            text!("write `self = true` in the rule of {it} that lists the group's own id", it = address(group)),
            [],
        ),
        Change::SplitLocal { local } => told(
            text!("split {it} in two, so that the part that it reads has a name of its own", it = address(local)),
            [],
        ),
        Change::RemoveOwnName { block } => {
            told(text!("remove the reference to itself from {block}", block = address(block)), [OTHER_SOURCE.text()])
        }
    }
}

fn separate(block: &str, part: &Separable) -> Advice {
    let (holder, noun, sibling) = (&address(block), part.noun, &keyword(part.separate_type));
    if noun.ends_with("policy") {
        let summary = text!("move the {noun} of {holder} into a separate {sibling} resource", noun, holder, sibling);
        return told(summary, [text!("{holder} then exists for a moment without it.", holder)]);
    }
    let notes = vec![
        text!("Move all of them: {noun} and {sibling} resources overwrite each other.", noun, sibling),
        text!("What refers to {holder} no longer waits for them.", holder),
        text!("If {holder} exists already, import those that it has: creating them again may fail.", holder),
    ];
    let name = block.rsplit('.').next().unwrap_or(block);
    let rule = crate::edit::NewBlock::new("resource", &[part.separate_type, &format!("{name}_ingress")])
        .set("type", "\"ingress\"")
        .set("security_group_id", format!("aws_security_group.{name}.id"))
        .set("source_security_group_id", "aws_security_group.OTHER.id")
        .set("protocol", "\"tcp\"")
        .set("from_port", "PORT")
        .set("to_port", "PORT");
    let summary = text!("move all the {noun} of {holder} into {sibling} resources", noun, holder, sibling);
    Advice { summary, notes, snippet: (*part == SECURITY_GROUP_RULES).then(|| expression(format!("{rule}\n"))) }
}

fn assumption(assumption: &Assumption) -> Text {
    match assumption {
        Assumption::OutputRepeats { output, input } => {
            text!("{it} gives back the `{input}` that it is called with.", it = expression(output), input = name(input))
        }
        Assumption::OutputIsOutside { module } => {
            text!("That output of {module} is not itself in the loop.", module = address(module))
        }
        Assumption::LoopsGoFurther => {
            text!("The loops go further than was guessed. Try this if the first fix leaves a cycle.")
        }
        Assumption::UnseenWaits => text!("The guess is right about the waits that the source does not show."),
        Assumption::GuessedFromNames => text!("What refers to what is a guess from the names and their order."),
        Assumption::OnHiddenLoops => text!("The loops that the error does not show pass through it."),
        Assumption::OtherVersionDiffers => text!("Another version lacks the fault."),
        Assumption::CallHasDependsOn { call } => {
            text!("It is depends_on, and not count or for_each, that makes {call} wait.", call = subject(call))
        }
        Assumption::DependsOnNames { module } => {
            text!("It is depends_on, and not a splat or a computed key, that names {module}.", module = address(module))
        }
        Assumption::NamedAsAWhole { module } => text!(
            "{module} is named as a whole: in a depends_on, with a splat or with a computed key.",
            module = address(module)
        ),
        Assumption::InPart { holder, targets, part } if targets.is_empty() => {
            text!("{holder} names itself in its {noun}.", holder = address(holder), noun = part.noun)
        }
        Assumption::InPart { holder, targets, part } => {
            text!(
                "{it} refers to {all} in its {noun}.",
                it = address(holder),
                all = addresses(targets),
                noun = part.noun
            )
        }
    }
}

fn whole_module(module: &str) -> Text {
    text!(
        "A splat, a computed key or a reference with no output waits for everything in {module}. Only \
         `module.NAME.OUTPUT` and `module.NAME[LITERAL].OUTPUT` wait for one output.",
        module = address(module)
    )
}

/// What people call the thing at an address, or the place where its value is written.
fn subject(it: &Address) -> Text {
    let module = address(it.module_path());
    match &it.object {
        Object::Variable(input) if !module.is_empty() => text!("`{input}` of {module}", input = name(input), module),
        Object::Provider { .. } => joined([cycle::provider(it), module], " of "),
        _ => address(it.block()),
    }
}

fn addresses(all: &[String]) -> Text {
    listed(all.iter().unique().map(address))
}

fn expressions(all: &[String]) -> Text {
    listed(all.iter().unique().map(expression))
}

/// Such as "`vpc_id` of module.eks".
impl Worded for Position {
    fn add_to(&self, text: &mut Text, _: report::Piece) {
        let argument = self.argument.as_ref().map(|argument| text!("`{it}` of ", it = attribute(argument)));
        text.append(&text!("{argument}{holder}", argument, holder = address(&self.holder)));
    }
}
