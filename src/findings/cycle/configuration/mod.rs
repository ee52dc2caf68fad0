//! Cycles in the configuration: their cause, which references to change, and how.

mod cause;
mod change;
mod check;
mod choose;
mod cost;
mod edits;
mod flow;
mod from_names;
mod from_source;
mod hints;
mod remedy;
mod site;

use itertools::Itertools;

pub use cause::{Cause, Lookalike};
pub use hints::for_own_block;
pub use remedy::{Assumption, Change, Existing, Hints, Manual, Obstacle, Read, References, Remedy};

use super::{FoundCycle, loop_through};
use crate::findings::{self, Context};
use crate::graph::Component;
use crate::model::config::ReferenceId;
use crate::source::Location;

pub type Finding = findings::Finding<Subject, Cause, Remedy, Assumption>;
pub type Fix = findings::Fix<Remedy, Assumption>;

pub struct Subject {
    /// Indexes of the waits that the best fix removes.
    pub blamed_waits: Vec<u32>,
    /// How many lines it changes.
    pub blamed_lines: usize,
    /// The lines of the cycle that changed last, unless all did.
    pub new_lines: Vec<Location>,
}

/// Ranked fixes, and what the best of them removes.
#[derive(Default)]
struct Advice {
    fixes: Vec<Fix>,
    blamed_waits: Vec<u32>,
    blamed_references: Vec<ReferenceId>,
    new_lines: Vec<Location>,
}

/// `cut` holds the indexes of the waits in the smallest cut.
pub fn explain(context: &Context, cycle: &FoundCycle, cut: &[u32]) -> Finding {
    let component = &cycle.component;
    let Advice { fixes, blamed_waits, blamed_references, new_lines } =
        advise(context, component, cut, cycle.is_one_of_very_many);
    let shown = loop_through(component, blamed_waits.first().or(cut.first()).copied());
    let (cause, certainty) = cause::of(component, &shown, context.config, &blamed_references);
    let lines = fixes.iter().take(1).flat_map(|fix| &fix.locations).map(|at| (&at.file, at.line));
    let location = new_lines.first().cloned();
    // With `--since`, the new lines of every finding are pointed out together.
    let new_lines = if context.options.since.is_some() { Vec::new() } else { new_lines };
    let subject = Subject { blamed_waits, blamed_lines: lines.unique().count(), new_lines };
    Finding { subject, cause, certainty, location, fixes, prevention: None }
}

/// The fixes alone.
pub fn fixes(context: &Context, component: &Component) -> Vec<Fix> {
    advise(context, component, &[], false).fixes
}

/// Names the lines to change where the source shows enough of the loops, and else goes by the names.
fn advise(context: &Context, component: &Component, cut: &[u32], is_brief: bool) -> Advice {
    let from_source =
        context.config.and_then(|config| from_source::advise(&flow::Flow::new(context, config, component)));
    from_source.unwrap_or_else(|| from_names::advise(&from_names::Case { context, component, cut, is_brief }))
}
