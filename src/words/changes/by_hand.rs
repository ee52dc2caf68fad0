//! The changes that take a person's judgement.

use super::{addresses, expressions, pattern, position, read, subject, told};
use crate::findings::cycle::configuration::{Hints, Manual, Obstacle, References};
use crate::model::config::Role;
use crate::report::{Address, Object, Text};
use crate::words::fix::Advice;
use crate::words::{address, attribute, keyword, text};

pub fn change(change: &Manual) -> Advice {
    match change {
        Manual::DoWithout { at, role, obstacle, is_required } => do_without(at, *role, obstacle, *is_required),
        Manual::NotOwnInstances { block } => told(
            text!("take the reference to its own instances out of {block}", block = address(block)),
            [text!(
                "In a provisioner or connection, write `self`. If one instance needs another, give the first a block \
                 of its own, with a `moved` block so that it is not replaced."
            )],
        ),
        Manual::ConfigureProvider { provider, without } => {
            let sources = if without.is_empty() { text!("the blocks that need it") } else { expressions(without) };
            told(
                text!("configure {provider} without {sources}", provider = subject(provider), sources),
                [text!(
                    "To keep those settings, make or read what they come from with a second provider block that has \
                     an <alias> and does without them, or in a configuration that is applied first."
                )],
            )
        }
        Manual::SecondProvider { provider, users } => told(
            text!("give {users} a second provider block, with an <alias>", users = addresses(users)),
            [text!(
                "Keeps the settings of {provider} for every other block. Leave out of the second block those that come \
                 from {users}, and give it credentials of its own.",
                provider = subject(provider),
                users = addresses(users)
            )],
        ),
        Manual::OtherVersion { modules } => told(
            text!("use another version of {modules}, or a copy of your own", modules = addresses(modules)),
            [text!("The loop lies inside the downloaded code, where `terraform init` would undo an edit.")],
        ),
        Manual::RestoreBlock { block, targets } => told(
            text!(
                "put {block} back with no reference to {all}, and apply",
                block = subject(block),
                all = addresses(targets)
            ),
            [text!("That updates its dependencies in state. Then remove it again.")],
        ),
        Manual::DropCallDependsOn { call, targets } => told(
            text!("remove {all} from the depends_on of {call}", all = addresses(targets), call = subject(call)),
            [text!(
                "Pass {call} the values that it needs instead: then only what uses them waits.",
                call = subject(call)
            )],
        ),
        Manual::NameOneOutput { waiter: it, module: path } => {
            let (waiter, module) = (subject(it), address(path));
            let summary = match it.is_resource() {
                true => text!(
                    "take {module} out of the depends_on of {waiter}, and refer to one output instead",
                    module,
                    waiter
                ),
                false => text!("make {waiter} refer to one output of {module}, not to all of it", waiter, module),
            };
            let own = (it.module_path() == *path).then(|| {
                text!(
                    "If one instance of {module} needs another, give that one a block of its own, with <moved>.",
                    module = address(path)
                )
            });
            told(summary, [whole_module(path)].into_iter().chain(own))
        }
        Manual::DropUnitDependency { unit, targets } => told(
            text!("remove the dependency of {unit} on {all}", unit = subject(unit), all = addresses(targets)),
            [text!("If each needs an output of the other, move what they share into a third unit.")],
        ),
        Manual::OneSidedValidation { variable, targets } => told(
            text!(
                "take the check that names {all} out of the `validation` of {variable}",
                all = addresses(targets),
                variable = subject(variable)
            ),
            [one_side()],
        ),
        Manual::FindReference { waiter, targets, hints } => find_reference(waiter, targets, hints),
        Manual::SplitLocal { local } => told(
            text!("split {local} in two, so that the part that it reads has a name of its own", local = address(local)),
            [text!("Keeps every value.")],
        ),
        Manual::GiveConfiguration => told(
            text!("give tfknot the root module's directory: this part of the error does not show the line to change"),
            [text!("The configuration shows the whole loop without the error, once its modules are installed.")],
        ),
    }
}

fn do_without(at: &References, role: Role, obstacle: &Obstacle, is_required: bool) -> Advice {
    let (written, place, holder) = (&expressions(&at.written), &position(at), &address(&at.holder));
    let summary = match obstacle {
        Obstacle::WholeModule(module) => {
            text!(
                "in {place}, name one output of {module} in place of {written}",
                place,
                module = address(module),
                written
            )
        }
        _ if is_required => text!("give {place} a value that does not come from {written}", place, written),
        _ => text!("do without {written} in {place}", written, place),
    };
    let why = match (role, obstacle) {
        (_, Obstacle::WholeModule(module)) => return told(summary, [whole_module(module)]),
        (Role::Repetition, _) => {
            text!("Count the variable or local value that it is made from. Keep the keys, or instances are replaced.")
        }
        (Role::Validation, _) => one_side(),
        (Role::Condition, _) => text!("Loses the condition here. A `check` block can test the same without a wait."),
        (Role::ReplaceTriggeredBy, _) => {
            text!("To keep the trigger, name a terraform_data resource that holds the input that both depend on.")
        }
        (_, Obstacle::Computed(it)) => {
            let needs = match it.block == at.holder {
                true => Text::default(),
                false => text!(", which needs {holder} first", holder),
            };
            text!(
                "The value cannot be had in one apply: {value} is known only once the provider has made or read that \
                 block{needs}. Have it looked up at run time, or apply without it and then pass it in as a variable.",
                value = read(it),
                needs
            )
        }
        (_, Obstacle::Order(block)) => text!(
            "Loses the link. Writing out the name would end the loop too, but {block} has to exist first and would no \
             longer be waited for. Make the link in a second apply.",
            block = address(block)
        ),
        (_, Obstacle::Unknown) => text!(
            "Loses that value: tfknot found no way to write it without the loop. If it is assigned on creation, it \
             cannot be had in one apply."
        ),
    };
    told(summary, [why])
}

fn find_reference(waiter: &Address, targets: &[String], hints: &Hints) -> Advice {
    let (holder, all) = (&subject(waiter), &addresses(targets));
    let summary = match &hints.identifier {
        _ if targets == [waiter.block()] => {
            text!("find the attribute of its own that {holder} reads, and replace it", holder)
        }
        Some((name, _)) if hints.has_policy => text!(
            "where {holder} names {all} in a policy, build the `{name}` in place of reading it",
            holder,
            all,
            name = keyword(name)
        ),
        _ if hints.is_backwards => {
            text!("look in {holder} for a depends_on, tag or text that names {all}, and take that out", holder, all)
        }
        _ => text!("find where {holder} names {all}, and replace that reference", holder, all),
    };
    let backwards = hints.is_backwards.then(|| {
        text!(
            "Of these two types it is {all} that usually refers to {holder}. If a depends_on runs the other way, dropping it loses no value.",
            all,
            holder
        )
    });
    let built = hints.identifier.as_ref().map(|(name, pieces)| {
        text!(
            "If it reads `{name}`, keep the value by building it: {form}.",
            name = keyword(name),
            form = pattern(pieces)
        )
    });
    let parts = hints.parts.iter().take(1).map(|part| {
        text!(
            "If it stands in `{part}`, move that into {sibling}.",
            part = attribute(part.argument),
            sibling = keyword(part.sibling)
        )
    });
    let general = text!(
        "If it reads a name or setting that you give {all}, write that same expression. An id or address that is \
         assigned on creation cannot be had in one apply.",
        all
    );
    let general = match targets.iter().all(|it| matches!(Address::parse(it).object, Object::Local(_))) {
        true => text!("If it takes only one entry of {all}, make that entry a local value of its own.", all),
        false => general,
    };
    let backwards = backwards.or_else(|| {
        let is_between_resources = waiter.is_resource() && targets.iter().all(|it| Address::parse(it).is_resource());
        (is_between_resources && targets != [waiter.block()])
            .then(|| text!("Look first for a depends_on at either end: dropping one loses no value."))
    });
    told(summary, backwards.into_iter().chain(built).chain(parts).chain([general]))
}

fn whole_module(module: &str) -> Text {
    text!(
        "A splat, a computed key or a reference with no output waits for everything in {module}. Only \
         `module.NAME.OUTPUT` and `module.NAME[LITERAL].OUTPUT` wait for one output.",
        module = address(module)
    )
}

fn one_side() -> Text {
    text!(
        "Nothing is lost if each check across variables stands in the validation of only one of them, or in a \
         `precondition`."
    )
}
