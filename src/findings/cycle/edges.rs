//! The waits of a cycle, with the lines that make them.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::evidence::Reason;
use crate::findings::Context;
use crate::graph::{Component, Digraph, Wait};
use crate::model::config::ReferenceId;
use crate::rebuild::ConfigGraph;
use crate::report::{Edge, Location};

/// Past this many waits, only those of the cut are traced to a dependency's line.
const MOST_TRACED: usize = 10_000;

pub fn located(context: &Context, component: &Component, cut: &[u32]) -> Vec<Edge> {
    let mut first_references = FxHashMap::default();
    let mut behind_destroy = |wait: &Wait| {
        let (dependent, dependency) = match wait.reason {
            Reason::DependencyDestroyedFirst | Reason::KeptForDependency => (wait.from, wait.to),
            Reason::DependentDestroyedFirst | Reason::DependentRemovedFirst | Reason::KeptForDependent => {
                (wait.to, wait.from)
            }
            _ => return None,
        };
        let [dependent, dependency] =
            [dependent, dependency].map(|it| context.graph.block(&component.nodes[it as usize].address));
        let references =
            first_references.entry(dependent?).or_insert_with_key(|&it| references_towards(context.graph, it));
        *references.get(&dependency?)?
    };
    let edge = |(wait, index): (&Wait, u32)| {
        let is_traced =
            wait.references.is_empty() && (component.waits.len() <= MOST_TRACED || cut.binary_search(&index).is_ok());
        let references = wait.references.iter().copied().chain(is_traced.then(|| behind_destroy(wait)).flatten());
        Edge {
            from: wait.from,
            to: wait.to,
            reason: wait.reason,
            certainty: wait.certainty,
            likelihood: wait.likelihood,
            locations: context
                .config
                .map_or_else(Vec::new, |it| references.map(|id| it.locate(id)).sorted().dedup().collect()),
            via: None,
        }
    };
    let mut edges: Vec<Edge> = component.waits.iter().zip(0..).map(edge).collect();
    if edges.iter().flat_map(|edge| &edge.locations).any(|at| at.downloaded) {
        let nearest = nearest_own_lines(component.nodes.len(), &edges);
        for edge in edges.iter_mut().filter(|edge| edge.locations.iter().any(|at| at.downloaded)) {
            edge.via = nearest[edge.to as usize].clone().map(Box::new);
        }
    }
    edges
}

/// For each vertex that a block waits for, the first reference on the shortest way there.
fn references_towards(graph: &ConfigGraph, block: u32) -> FxHashMap<u32, Option<ReferenceId>> {
    let (mut first, mut queue) = (FxHashMap::default(), VecDeque::from([(block, None)]));
    while let Some((vertex, reference)) = queue.pop_front() {
        for arc in graph.arcs_from(vertex) {
            first.entry(arc.to).or_insert_with(|| {
                queue.push_back((arc.to, reference.or(arc.reference)));
                reference.or(arc.reference)
            });
        }
    }
    first
}

/// For each node, the first line of the user's own that its waits lead to: the argument that feeds a module.
fn nearest_own_lines(node_count: usize, edges: &[Edge]) -> Vec<Option<Location>> {
    let mut nearest = vec![None; node_count];
    let mut queue = VecDeque::new();
    for edge in edges {
        if let (Some(at), None) = (edge.locations.iter().find(|at| !at.downloaded), &nearest[edge.from as usize]) {
            nearest[edge.from as usize] = Some(at.clone());
            queue.push_back(edge.from);
        }
    }
    let waiters = Digraph::new(node_count, edges.iter().rev().map(|edge| (edge.to, edge.from)));
    while let Some(node) = queue.pop_front() {
        for waiter in waiters.successors(node) {
            if nearest[waiter as usize].is_none() {
                nearest[waiter as usize] = nearest[node as usize].clone();
                queue.push_back(waiter);
            }
        }
    }
    nearest
}
