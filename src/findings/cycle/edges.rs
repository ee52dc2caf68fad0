//! The waits of a cycle, with the lines that make them.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::graph::{Component, Digraph, Wait};
use crate::model::config::Config;
use crate::report::{Edge, Location};

pub fn located(component: &Component, config: Option<&Config>) -> Vec<Edge> {
    let edge = |wait: &Wait| Edge {
        from: wait.from,
        to: wait.to,
        reason: wait.reason,
        certainty: wait.certainty,
        likelihood: wait.likelihood,
        locations: config.map_or_else(Vec::new, |config| {
            wait.references.iter().map(|&id| config.locate(id)).sorted().dedup().collect()
        }),
        via: None,
    };
    let mut edges: Vec<Edge> = component.waits.iter().map(edge).collect();
    if edges.iter().flat_map(|edge| &edge.locations).any(|at| at.downloaded) {
        let nearest = nearest_own_lines(component.nodes.len(), &edges);
        for edge in edges.iter_mut().filter(|edge| edge.locations.iter().any(|at| at.downloaded)) {
            edge.via = nearest[edge.to as usize].clone().map(Box::new);
        }
    }
    edges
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
