//! Cycles in the configuration: their cause, which references to change, and how.

mod cause;
pub mod change;
mod check;
mod choose;
mod cost;
pub mod edits;
mod from_names;
mod from_source;
mod remedy;
pub mod site;

pub use cause::{Cause, Lookalike};
pub use remedy::{Assumption, Change, Position, Remedy, Rewrite};

use crate::evidence::Certainty;
use crate::findings::{self, Context};
use crate::graph::Component;
use crate::model::config::ReferenceId;

pub type Finding = findings::Finding<Subject, Cause, Remedy, Assumption>;
pub type Fix = findings::Fix<Remedy, Assumption>;

pub struct Subject {
    /// Indexes of the waits that the best fix removes.
    pub blamed_waits: Vec<u32>,
    /// How many lines it changes.
    pub blamed_lines: usize,
}

/// A cycle, and whatever is known of its source.
struct Case<'a> {
    context: &'a Context<'a>,
    component: &'a Component,
    /// Indexes of the waits in the smallest cut.
    cut: &'a [u32],
}

impl Case<'_> {
    fn has_guesses(&self) -> bool {
        self.component.waits.iter().any(|wait| wait.certainty == Certainty::Inferred)
    }
}

/// Ranked fixes, and what the best of them removes.
struct Advice {
    fixes: Vec<Fix>,
    blamed_waits: Vec<u32>,
    blamed_references: Vec<ReferenceId>,
}

/// Names the lines to change where the source shows enough of the loops, and else goes by the names.
pub fn explain(context: &Context, component: &Component, cut: &[u32]) -> Finding {
    let case = Case { context, component, cut };
    let Advice { fixes, blamed_waits, blamed_references } = context
        .config
        .and_then(|config| from_source::advise(&case, config))
        .unwrap_or_else(|| from_names::advise(&case));
    let (cause, certainty) = cause::of(component, context.config, &blamed_references);
    let lines = fixes.iter().take(1).flat_map(|fix| &fix.locations).map(|at| (&at.file, at.line));
    let subject = Subject { blamed_waits, blamed_lines: lines.collect::<std::collections::BTreeSet<_>>().len() };
    Finding { subject, cause, certainty, location: None, fixes, prevention: None }
}
