//! Graphs of waits, and their strongly connected components.

mod digraph;

use std::cmp::Reverse;

pub use digraph::{Digraph, cyclic_components, has_loop, shortest_path};

use crate::evidence::{Certainty, Reason};
use crate::model::config::ReferenceId;
use crate::terraform::address::Node;

/// `from` waits for `to`. Both index the nodes of the graph that holds the wait.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    pub from: u32,
    pub to: u32,
    pub reason: Reason,
    pub certainty: Certainty,
    /// For a guess, the share of fitting explanations that have it.
    pub likelihood: Option<f32>,
    /// The references that each make this wait. Empty where none does or none is known.
    pub references: Vec<ReferenceId>,
}

impl Wait {
    pub fn new(from: u32, to: u32, reason: Reason, certainty: Certainty) -> Wait {
        Wait { from, to, reason, certainty, likelihood: None, references: Vec::new() }
    }
}

/// The steps that one `Cycle:` error lists, with at most one wait for each ordered pair.
#[derive(Clone, Debug, Default)]
pub struct Component {
    pub nodes: Vec<Node>,
    pub waits: Vec<Wait>,
}

/// One wait for each ordered pair, with the references of all. The surest gives its reason.
pub fn merge_parallel(mut waits: Vec<Wait>) -> Vec<Wait> {
    waits.sort_by_key(|wait| (wait.from, wait.to, Reverse(wait.certainty)));
    waits.dedup_by(|later, kept| {
        let parallel = (later.from, later.to) == (kept.from, kept.to);
        if parallel {
            kept.references.append(&mut later.references);
            kept.references.sort_unstable();
            kept.references.dedup();
        }
        parallel
    });
    waits
}

/// Whether the waits join all the nodes into one component.
pub fn is_one_component(node_count: usize, waits: &[Wait]) -> bool {
    let components = cyclic_components(node_count, waits.iter().map(|wait| (wait.from, wait.to)));
    components.first().is_some_and(|members| members.len() == node_count)
}
