//! Every wait of a cycle's cut, with like instances folded.

use itertools::Itertools;

use super::{Outline, Place};
use crate::render::inert::tidy;
use crate::report::{Cycle, Edge, Text};
use crate::words::cut::{self as words, SharedEnd};
use crate::words::frame::Thing;
use crate::words::steps::Labels;

pub struct CutList {
    /// Such as "Smallest cut: 3 of 28 waits".
    pub size: Text,
    /// The same, as it leads up to the waits.
    pub lead: Text,
    pub waits: Vec<Text>,
    /// The scissors stand for these waits, and not for those of a fix.
    pub is_marked: bool,
}

impl CutList {
    /// `None` where there is no loop to cut.
    pub fn new(cycle: &Cycle, labels: &Labels, base: &str, outline: &Outline) -> Option<CutList> {
        let edges = || cycle.cut.edges.iter().map(|&edge| &cycle.edges[edge as usize]);
        let likeness = |edge: &Edge| [edge.from, edge.to].map(|end| labels.node(end).likeness());
        let amounts = edges().counts_by(likeness);
        let unlike: Vec<_> = edges().unique_by(|edge| likeness(edge)).collect();
        let shared = |end: fn(&Edge) -> u32| edges().map(end).all_equal_value().ok().map(|node| labels.step(node));
        let shared = match (unlike.len(), shared(|edge| edge.from), shared(|edge| edge.to)) {
            (0, ..) => return None,
            (2.., Some(waiter), _) => SharedEnd::Waiter(waiter),
            (2.., _, Some(awaited)) => SharedEnd::Awaited(awaited),
            _ => SharedEnd::Neither,
        };
        let wait = |edge: &&Edge| {
            let place = edge.place().filter(|at| !at.downloaded).map(|at| Place::new(base, at).position());
            words::wait([&labels.step(edge.from), &labels.step(edge.to)], &shared, amounts[&likeness(edge)], place)
        };
        let rest = unlike.iter().skip(outline.depth.cut).map(|edge| amounts[&likeness(edge)]).sum();
        let waits = unlike.iter().take(outline.depth.cut).map(wait).chain(outline.left_out(rest, Thing::Wait));
        let lead = tidy(words::lead(cycle, &shared));
        Some(CutList {
            size: words::lead(cycle, &SharedEnd::Neither),
            lead,
            waits: waits.map(tidy).collect(),
            is_marked: cycle.blamed.is_empty(),
        })
    }

    pub fn sentence(&self) -> Text {
        words::sentence(&self.lead, &self.waits)
    }
}
