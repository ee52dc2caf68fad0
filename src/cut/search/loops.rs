//! Finds the loops from which the relaxation removes less than one whole cause.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cut::effort::Effort;
use crate::cut::linear::Inequality;
use crate::cut::problem::{Edge, Part};

/// Lengths are whole numbers: this for a cause that is wholly removed, and 1 more for each edge, to favour short loops.
const WHOLE: u64 = 1 << 40;
const NEARLY_WHOLE: u64 = WHOLE - (WHOLE >> 12);
/// Rounded, so that noise does not outweigh the count of edges.
const GRAIN: u64 = 1 << 24;
/// More rows in a round slow each pivot by more than they save in rounds.
const EDGES_FOR_EACH_ROW: usize = 12;

/// Those that lack most come first. Every loop must have an edge of one of the causes in `cut`.
pub fn unmet(part: &Part, cut: &[u32], values: &[f64], effort: &mut Effort) -> Vec<Inequality> {
    let length = |value: &f64| (value * (WHOLE / GRAIN) as f64 + 0.5) as u64 * GRAIN;
    let mut paths = ShortestPaths::new(part, values.iter().map(length).collect());
    let mut starts: Vec<_> = cut.iter().flat_map(|&cause| part.caused_by(cause)).map(|edge| edge.to).collect();
    starts.sort_unstable();
    starts.dedup();
    let mut found = Vec::new();
    for start in starts {
        if effort.is_used_up() {
            break;
        }
        for (length, last) in paths.loops_from(start, effort) {
            let causes = Part::causes_of(paths.path_ending_with(last));
            effort.spend(causes.len());
            found.push((length, Inequality::for_loop(&causes)));
        }
        paths.leave_out(start);
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().take(part.edges.len() / EDGES_FOR_EACH_ROW + 10).map(|(_, row)| row).collect()
}

/// Dijkstra's method.
struct ShortestPaths<'a> {
    part: &'a Part,
    /// By cause.
    lengths: Vec<u64>,
    distance: Vec<u64>,
    by: Vec<Option<Edge>>,
    reached: Vec<u32>,
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'a> ShortestPaths<'a> {
    fn new(part: &'a Part, lengths: Vec<u64>) -> ShortestPaths<'a> {
        let (distance, by) = (vec![NEARLY_WHOLE; part.node_count], vec![None; part.node_count]);
        ShortestPaths { part, lengths, distance, by, reached: Vec::new(), queue: BinaryHeap::new() }
    }

    /// The length and last edge of each way back to `start` that is shorter than a whole cause.
    fn loops_from(&mut self, start: u32, effort: &mut Effort) -> Vec<(u64, Edge)> {
        self.reach(start, 0, None);
        let mut loops = Vec::new();
        while let Some(Reverse((distance, node))) = self.queue.pop() {
            if distance > self.distance[node as usize] {
                continue;
            }
            let part = self.part;
            effort.spend(8 + part.leaving(node).len());
            // Edges in a row with one cause count once.
            let paid = self.by[node as usize].map(|edge| edge.cause);
            for edge in part.leaving(node) {
                let length = edge.entry(&self.lengths).filter(|_| paid != Some(edge.cause)).unwrap_or_default();
                let further = distance + length + 1;
                if edge.to == start && further < NEARLY_WHOLE {
                    loops.push((further, edge));
                } else if further < self.distance[edge.to as usize] {
                    self.reach(edge.to, further, Some(edge));
                }
            }
        }
        loops
    }

    /// Ends a search. Later ones avoid its start, as the loops through that have been found.
    fn leave_out(&mut self, start: u32) {
        self.reached.drain(..).for_each(|node| self.distance[node as usize] = NEARLY_WHOLE);
        self.distance[start as usize] = 0;
    }

    fn reach(&mut self, node: u32, distance: u64, by: Option<Edge>) {
        (self.distance[node as usize], self.by[node as usize]) = (distance, by);
        self.reached.push(node);
        self.queue.push(Reverse((distance, node)));
    }

    fn path_ending_with(&self, last: Edge) -> impl Iterator<Item = Edge> {
        std::iter::successors(Some(last), |edge| self.by[edge.from as usize])
    }
}
