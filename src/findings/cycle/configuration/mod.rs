//! Fixes for cycles in the configuration: which references to change, and how.

mod cause;
pub mod change;
mod check;
mod choose;
mod cost;
pub mod edits;
mod from_names;
mod from_source;
pub mod site;
pub mod wording;

use super::diagnosis;
use crate::deadline::Deadline;
use crate::evidence::Certainty;
use crate::findings::Context;
use crate::findings::keep::Keep;
use crate::graph::Component;
use crate::model::config::{Config, ReferenceId};
use crate::terraform::release::Release;
use crate::untyped::Fix;

/// A cycle, and whatever is known of its source.
pub struct Case<'a> {
    pub component: &'a Component,
    /// Indexes of the waits in the smallest cut.
    pub cut: &'a [u32],
    pub config: Option<&'a Config>,
    pub release: Release,
    pub keep: &'a Keep,
    /// The files and lines that changed last, which are likelier to be the mistake.
    pub newest_lines: &'a [(String, std::ops::Range<u32>)],
    pub deadline: Deadline,
}

impl Case<'_> {
    fn has_guesses(&self) -> bool {
        self.component.waits.iter().any(|wait| wait.certainty == Certainty::Inferred)
    }
}

/// Ranked fixes, and what the best of them removes.
#[derive(Default)]
pub struct Advice {
    pub fixes: Vec<Fix>,
    /// Indexes of the waits that the best fix removes.
    pub blamed_waits: Vec<u32>,
    /// The references that it changes.
    pub blamed_references: Vec<ReferenceId>,
}

/// Names the lines to change where the source shows enough of the loops, and else goes by the names.
pub fn advise(case: &Case) -> Advice {
    case.config.and_then(|config| from_source::advise(case, config)).unwrap_or_else(|| from_names::advise(case))
}

pub type Finding = diagnosis::Finding<Subject>;

pub struct Subject {
    /// Indexes of the waits that the best fix removes.
    pub blamed_waits: Vec<u32>,
}

/// `cut` holds the indexes of the waits in the smallest cut.
pub fn explain(context: &Context, component: &Component, cut: &[u32]) -> Finding {
    let newest_lines = context.config.and_then(|config| context.options.newest_lines.get(&config.input));
    let advice = advise(&Case {
        component,
        cut,
        config: context.config,
        release: context.release(),
        keep: context.keep,
        newest_lines: newest_lines.map_or(&[], Vec::as_slice),
        deadline: context.deadline,
    });
    let cause = cause::in_configuration(component, context.config, &advice.blamed_references);
    diagnosis::finding(Subject { blamed_waits: advice.blamed_waits }, cause, advice.fixes, None)
}
