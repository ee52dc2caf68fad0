//! What is said of the fixes for a replacement.

use super::{attributes, named, snippet};
use crate::findings::replacement::{Assumption, Cause, Chain, Fix, Origin, Remedy, Subject};
use crate::model::plan::{Action, Extent};
use crate::report::{self, Text};
use crate::terraform::release::Tool;
use crate::words::collision::DOWNLOADED;
use crate::words::fix::{Advice, worded};
use crate::words::{Worded, attribute, joined, keyword, text};

pub fn fix(fix: Fix, subject: &Subject, tool: Tool, beside_cycle: bool) -> report::Fix {
    const PARTIAL: &str = "The paste is only a part: add any blocks that the whole plan shows around these names.";
    let Subject { change, forcing, .. } = subject;
    let (what, is_partial) = (attributes(&forcing.attributes), change.extent == Extent::Middle && !change.legacy);
    let mut advice = Advice::default();
    let mut note = |applies: bool, note: &dyn Worded| advice.notes.extend(applies.then(|| note.text()));
    note(fix.locations.iter().any(|at| at.downloaded), &DOWNLOADED);
    advice.summary = match &fix.remedy {
        Remedy::Apply => {
            let is_real = !forcing.is_trigger;
            note(
                is_real && change.action != Action::CreateThenForget,
                &"Whatever the old object stores is lost with it.",
            );
            let caveat =
                subject.unique_argument.map(|it| text!(", but only if the two differ in `{it}`", it = keyword(it)));
            let refusal = subject.can_be_held.then_some(", and the destroy is refused while it is in use");
            let downtime = text!(
                "It is gone until the new one is ready{refusal}. <create_before_destroy> avoids that{caveat}.",
                refusal,
                caveat
            );
            note(is_real && change.action == Action::DeleteThenCreate, &downtime);
            let condition = match forcing.cause {
                Cause::Tainted => "If it is broken, or you are not sure",
                Cause::Requested => "If you meant it",
                Cause::Triggered => "If the trigger is meant to fire",
                Cause::Upstream => "If the value really changes",
                _ => "If you meant this change",
            };
            let step = if beside_cycle { "apply it once the cycle is fixed" } else { "apply the plan" };
            text!("{condition}, {step}.", condition, step)
        }
        Remedy::Undo if forcing.only_adds() => {
            text!("To keep the object, leave {what} out of the configuration.", what)
        }
        Remedy::Undo => text!("To keep the object, set {what} back to the old value in the plan.", what),
        Remedy::UseArgument(other) => text!("Set `{other}` in place of {what}.", other = keyword(other), what),
        Remedy::WritePresentValues => {
            advice.snippet = snippet::present_values(&forcing.differences);
            let may_be_in_module =
                !subject.is_declared && change.address.as_ref().is_none_or(|it| !it.module.is_empty());
            note(
                may_be_in_module,
                &"If the resource is in a module that is not yours, look for an input that sets it.",
            );
            note(is_partial, &PARTIAL);
            match &subject.origin {
                Some(Origin::Dynamic(kind)) => {
                    let kind = attribute(kind);
                    text!("Have dynamic \"{kind}\" write what the object has now, even false or zero.", kind)
                }
                _ => text!("Write {what} in the configuration as the object has it now.", what),
            }
        }
        Remedy::Respell => text!("Write the value exactly as the plan shows the old one."),
        Remedy::LeaveOut(parts) => {
            note(subject.is_legacy, &"If a module always writes it, use a release of the module that does not.");
            let by_input = "Where it depends on an input, pass <null> for an argument, or give a dynamic block an empty <for_each>.";
            note(!subject.is_legacy, &by_input);
            text!("Leave {parts} out of the configuration.", parts = attributes(parts))
        }
        Remedy::UpgradeProvider => {
            text!("Upgrade the provider: a later release may count an empty value and none as the same.")
        }
        Remedy::Ignore(paths) => {
            note(true, &"This masks every later change there, your own too: none is planned or applied.");
            note(is_partial, &PARTIAL);
            let list = joined(paths.iter().map(attribute), ", ");
            advice.snippet =
                fix.edits.is_empty().then(|| text!("lifecycle {{\n  ignore_changes = [{list}]\n}}\n", list));
            text!("Have Terraform ignore {paths}.", paths = attributes(paths.iter().map(|it| it.trim_matches('"'))))
        }
        Remedy::Move(remedy) => {
            let of_moves = crate::words::moves::advice(remedy);
            of_moves.notes.iter().for_each(|it| note(true, it));
            advice.snippet = of_moves.snippet;
            of_moves.summary
        }
        Remedy::KeepOrder => {
            text!("Or keep each item at its old place: add new ones at the end, and fill a gap with the last.")
        }
        Remedy::Untaint => {
            note(!what.is_empty(), &text!("The change to {what} would still replace it.", what));
            let how = fix.commands.is_empty().then(|| text!(" with `{tool} untaint`", tool));
            text!("If the object is sound, clear the mark{how}.", how)
        }
        Remedy::DropReplaceOption => text!("Otherwise plan again without <-replace>."),
        Remedy::NarrowTrigger => {
            note(true, &"A whole resource fires the trigger on any update. <ignore_changes> has no effect on it.");
            text!(
                "Otherwise name one attribute in <replace_triggered_by>, such as the id, in place of a whole resource."
            )
        }
        Remedy::MakeKnown => {
            note(
                true,
                &"Apply a source alone with <-target>. If the value then turns out the same, nothing is replaced.",
            );
            text!("Give {what} a value that is known at plan time, or apply its source first.", what)
        }
        Remedy::StartUpstream => subject.chain.iter().map(|chain| start_with(chain, subject.origin.as_ref())).collect(),
        Remedy::CompareSecret => {
            let warning =
                text!("`{tool} state pull` prints the old value, with every other secret: keep it out of logs.", tool);
            note(true, &warning);
            text!("Compare {what} with the value in state, and restore it unless you meant a new one.", what)
        }
        Remedy::SavePlan => {
            note(true, &"If that names none either, the provider did not say. Its log may: set <TF_LOG=DEBUG>.");
            text!("Before you apply, save the plan: the file has the paths that force each replacement.")
        }
        Remedy::ReadLog => {
            text!("Plan again with <TF_LOG=DEBUG>, and search the log for <RequiresNew> before you apply.")
        }
    };
    worded(fix, advice, |assumption| match assumption {
        Assumption::NotRemovedOnPurpose => text!("You did not remove it on purpose."),
        Assumption::Moves(assumption) => crate::words::moves::assumption(assumption),
        Assumption::NotChangedOnPurpose => text!("You did not change it on purpose."),
        Assumption::IsSound => text!("You have checked that it was created in full, and that its provisioners ran."),
    })
}

fn start_with(chain: &Chain, origin: Option<&Origin>) -> Text {
    let (change, root) = (chain.root(), named(chain.root()));
    match (change.action, origin) {
        _ if chain.starts_with_replacement => {
            text!("Start with {root}: if that is not replaced, neither is this.", root)
        }
        (Action::Read, Some(Origin::DependsOn(owner))) => text!(
            "Let {root} be read at plan time: take the <depends_on> off {owner}, and have only the resources that need \
             that order refer to what it names.",
            root,
            owner = owner.0
        ),
        (Action::Read, _) if change.has_unknown_arguments => {
            text!("Give {root} arguments that are known at plan time, or refer to the resource that it looks up.", root)
        }
        (Action::Read, _) => text!(
            "Let {root} be read at plan time: drop the <depends_on> on it or on a module above it, or pass its value in.",
            root
        ),
        _ => text!("Apply {root} first. If the value turns out the same, this is not replaced.", root),
    }
}
