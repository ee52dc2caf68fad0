//! Why one step waits for another.

use super::lists::capitalised;
use super::steps::{Action, Label, Labels, module_of};
use super::{Worded, text};
use crate::report::{Certainty, Edge, Reason, Text};

pub const EACH_WAITS: &str = "each waits for the next";
pub const WAITS_FOR_ITSELF: &str = "waits for itself";
pub const SETS_OFF: &str = "changes, which sets off";

/// What stands beside an arrow.
pub fn caption(labels: &Labels, edge: &Edge) -> Text {
    text!("waits, as {reason}", reason = reason(labels, edge))
}

/// The same, where the awaited step is not in sight.
pub fn predicate(labels: &Labels, edge: &Edge) -> Text {
    text!("waits for {awaited}, as {reason}", awaited = labels.step(edge.to).noun(), reason = reason(labels, edge))
}

pub fn sentence(labels: &Labels, edge: &Edge) -> Text {
    text!("{waiter} {waits}.", waiter = capitalised(&labels.step(edge.from).noun()), waits = predicate(labels, edge))
}

/// What completes "waits, as ...". Any "it" is the step that waits.
pub fn reason(labels: &Labels, edge: &Edge) -> Text {
    let own_name = || labels.step(edge.from).name;
    let block_of = |node| labels.name(&labels.node(node).address.without_keys());
    let Label { action, name: other, .. } = labels.step(edge.to);
    let doomed = || if action == Action::DestroyOld { text!("the old {other}", other) } else { other.clone() };
    match edge.reason {
        Reason::Reference => text!("it refers to {other}", other),
        Reason::DependsOn => text!("its <depends_on> names {other}", other),
        Reason::Repetition => text!("its <count> or <for_each> refers to {other}", other),
        Reason::ModuleArgument => {
            text!("the call of {module} sets it from {other}", module = module_of(labels, edge.from), other)
        }
        Reason::WholeModule => text!("it depends on all of {module}", module = module_of(labels, edge.to)),
        Reason::ModuleStart => text!("nothing in {other} runs before that module starts", other),
        Reason::ModuleEnd => text!("{module} ends only after everything in it", module = own_name()),
        Reason::Validation => text!("{other} is validated once it has a value", other),
        Reason::Provider => text!("it needs {other}", other),
        Reason::ProviderConfiguration => text!("it is configured from {other}", other),
        Reason::OwnBlock => text!("an instance needs its block, {other}, evaluated first", other),
        Reason::Replacement => text!("a replacement destroys the old {other} first", other),
        Reason::CreateBeforeDestroy => text!("<create_before_destroy> makes the new {other} first", other),
        Reason::DependentDestroyedFirst => text!("{doomed} depends on it, and so goes first", doomed = doomed()),
        Reason::DependencyDestroyedFirst => {
            text!("it depends on {block}, whose destroys go first", block = block_of(edge.to))
        }
        Reason::KeptForDependent => {
            text!("<create_before_destroy> keeps it until {other}, which depends on it, has changed", other)
        }
        Reason::DependentRemovedFirst => {
            text!("{doomed} depends on it, and must go before it changes", doomed = doomed())
        }
        Reason::KeptForDependency => {
            text!("<create_before_destroy> keeps it until {other}, which it used, has changed", other)
        }
        Reason::DestroyFirst => {
            text!("it uses {block} or is used by it, so the destroy goes first", block = block_of(edge.to))
        }
        Reason::ChangeFirst => text!(
            "it uses {block} or is used by it, and <create_before_destroy> puts the destroy last",
            block = block_of(edge.to)
        ),
        Reason::ChecksLast => {
            text!("a check reads its data source only after every change, such as that to {other}", other)
        }
        Reason::MovedTo => text!("a <moved> block moves it to {other}", other),
        Reason::UnitDependency => text!("it names {other} as a dependency", other),
        Reason::Unknown => text!("it depends on {other}", other),
    }
}

pub fn refers_to_itself(step: &Label) -> Text {
    text!("{step} refers to itself.", step)
}

pub fn sets_off(change: &Label, next: &Label) -> Text {
    text!("The change to {change} sets off the next: {next}.", change = change.name, next)
}

/// Such as "derived" or "inferred, 80%". A guess is never 100%.
pub fn confidence(certainty: Certainty, likelihood: Option<f32>) -> Text {
    match likelihood.filter(|_| certainty == Certainty::Inferred) {
        Some(share) => text!("inferred, {percent}%", percent = (share * 100.0).clamp(1.0, 99.0).round() as u32),
        None => certainty.word().text(),
    }
}

pub fn meaning(certainty: Certainty) -> &'static str {
    match certainty {
        Certainty::Inferred => "a guess that fits the inputs",
        Certainty::Derived => "follows from the inputs, with no guess",
        Certainty::Observed => "stated in the inputs",
    }
}
