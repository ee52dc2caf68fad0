//! The problem, and the parts into which it falls.

use super::buckets::Buckets;
use crate::graph::Digraph;

/// The cause of an edge that cannot be removed. It indexes no list of causes, so `get` tells it from the others.
pub const PERMANENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub cause: u32,
}

impl Edge {
    /// What a list with one entry for each cause holds for this edge; `None` if it is permanent.
    pub fn entry<T: Copy>(self, by_cause: &[T]) -> Option<T> {
        by_cause.get(self.cause as usize).copied()
    }

    pub fn is_in(self, causes: &[bool]) -> bool {
        self.entry(causes) == Some(true)
    }
}

pub struct Problem {
    pub node_count: usize,
    pub edges: Vec<Edge>,
    /// By cause.
    pub costs: Vec<u64>,
}

impl Problem {
    /// Each edge is its own cause.
    pub fn of_edges(node_count: usize, edges: &[(u32, u32)], costs: Vec<u64>) -> Problem {
        let edges = edges.iter().zip(0..).map(|(&(from, to), cause)| Edge { from, to, cause }).collect();
        Problem { node_count, edges, costs }
    }

    /// Whether every loop has an edge that can be removed.
    pub fn is_solvable(&self) -> bool {
        let mut permanent = self.edges.iter().filter(|edge| edge.cause == PERMANENT);
        let component = components(self.node_count, permanent.clone());
        permanent.all(|edge| component[edge.from as usize] != component[edge.to as usize])
    }
}

/// Each node's component.
pub fn components<'a>(node_count: usize, edges: impl Iterator<Item = &'a Edge>) -> Vec<u32> {
    Digraph::new(node_count, edges.map(|edge| (edge.from, edge.to))).component_numbers()
}

/// A problem that shares no loop and no cause with the rest, indexed for searching. No edge leads to its own start.
pub struct Part {
    pub node_count: usize,
    pub edges: Vec<Edge>,
    pub costs: Vec<u64>,
    /// What the whole problem calls each cause.
    pub original_causes: Vec<u32>,
    leaving: Buckets,
    entering: Buckets,
    caused: Buckets,
}

impl Part {
    pub fn new(Problem { node_count, edges, costs }: Problem, original_causes: Vec<u32>) -> Part {
        let numbered = edges.iter().zip(0..);
        let leaving = Buckets::new(node_count, numbered.clone().map(|(edge, index)| (edge.from, index)));
        let entering = Buckets::new(node_count, numbered.clone().map(|(edge, index)| (edge.to, index)));
        let removable = numbered.filter(|(edge, _)| edge.cause != PERMANENT);
        let caused = Buckets::new(costs.len(), removable.map(|(edge, index)| (edge.cause, index)));
        Part { node_count, edges, costs, original_causes, leaving, entering, caused }
    }

    pub fn leaving(&self, node: u32) -> impl ExactSizeIterator<Item = Edge> {
        self.listed(self.leaving.get(node))
    }

    pub fn entering(&self, node: u32) -> impl ExactSizeIterator<Item = Edge> {
        self.listed(self.entering.get(node))
    }

    pub fn caused_by(&self, cause: u32) -> impl ExactSizeIterator<Item = Edge> {
        self.listed(self.caused.get(cause))
    }

    fn listed(&self, indices: &[u32]) -> impl ExactSizeIterator<Item = Edge> {
        indices.iter().map(|&index| self.edges[index as usize])
    }

    /// For each cause, whether it is one of `causes`.
    pub fn marks(&self, causes: &[u32]) -> Vec<bool> {
        let mut marks = vec![false; self.costs.len()];
        causes.iter().for_each(|&cause| marks[cause as usize] = true);
        marks
    }

    /// The removable causes of some edges, ascending.
    pub fn causes_of(edges: impl IntoIterator<Item = Edge>) -> Vec<u32> {
        let mut causes: Vec<_> = edges.into_iter().map(|edge| edge.cause).filter(|&cause| cause != PERMANENT).collect();
        causes.sort_unstable();
        causes.dedup();
        causes
    }
}
