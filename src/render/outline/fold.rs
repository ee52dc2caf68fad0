//! Shortening a long loop.

use std::ops::Range;

use itertools::Itertools;

use crate::report::{Node, Waits};
use crate::words::steps::Likeness;

/// A loop of this many steps is told in full.
const SHORT: usize = 5;
/// Past this many rows, steps of any kind are folded.
const ROWS: usize = 12;
/// Past this many, even the user's own lines are only counted: nobody reads a loop through thousands.
const PINNED: usize = 30;

/// Splits a loop into rows. A position stands for the step that waits by that edge.
pub fn rows(waits: Waits, path: &[u32], is_marked: impl Fn(u32) -> bool) -> Vec<(Range<usize>, Likeness)> {
    if path.len() <= SHORT {
        return unfolded(path);
    }
    let edge = |at: usize| &waits.edges[path[at] as usize];
    let node = |at: usize| &waits.nodes[edge(at).from as usize];
    let ends_marked = (0..path.len()).filter(|&at| is_marked(path[at]) || (at > 0 && is_marked(path[at - 1])));
    let own_lines = (0..path.len()).filter(|&at| edge(at).place().is_some_and(|at| !at.downloaded));
    let mut pinned = vec![false; path.len()];
    ends_marked.chain(own_lines).unique().take(PINNED).for_each(|at| pinned[at] = true);

    let folded = runs(&pinned, |at| likeness(node(at - 1), node(at)));
    if folded.len() <= ROWS {
        return folded;
    }
    for at in [2, 3, path.len() - 2, path.len() - 1] {
        pinned[at] = true;
    }
    runs(&pinned, |_| Some(Likeness::Nothing))
}

/// A row for each step.
pub fn unfolded(path: &[u32]) -> Vec<(Range<usize>, Likeness)> {
    (0..path.len()).map(|at| (at..at + 1, Likeness::Nothing)).collect()
}

fn runs(pinned: &[bool], like_previous: impl Fn(usize) -> Option<Likeness>) -> Vec<(Range<usize>, Likeness)> {
    let mut rows: Vec<(Range<usize>, Likeness)> = vec![(0..1, Likeness::Nothing)];
    for at in 1..pinned.len() {
        let likeness = (!pinned[at] && !pinned[at - 1]).then(|| like_previous(at)).flatten();
        match (likeness, rows.last_mut()) {
            (Some(likeness), Some(row)) => *row = (row.0.start..at + 1, likeness),
            _ => rows.push((at..at + 1, Likeness::Nothing)),
        }
    }
    rows
}

fn likeness(a: &Node, b: &Node) -> Option<Likeness> {
    if a.address.is_value() && b.address.is_value() {
        return Some(Likeness::Values);
    }
    a.is_like(b).then_some(Likeness::Instances)
}
