//! Orders of the nodes, given as each node's place. The edges that lead backward in any order are a cut.

use std::collections::BinaryHeap;

use crate::cut::effort::Effort;
use crate::cut::problem::{Edge, PERMANENT, Part};

/// An order in which only edges of the `removed` causes, which must be a cut, lead backward.
pub fn without(part: &Part, removed: &[bool]) -> Vec<u32> {
    let is_left = |edge: &Edge| !edge.is_in(removed);
    let mut entering = vec![0_u32; part.node_count];
    part.edges.iter().filter(|edge| is_left(edge)).for_each(|edge| entering[edge.to as usize] += 1);
    let mut ready: Vec<_> = (0..part.node_count as u32).filter(|&node| entering[node as usize] == 0).collect();
    let (mut place, mut places) = (vec![0; part.node_count], 0..);
    while let Some(node) = ready.pop() {
        place[node as usize] = places.next().unwrap_or_default();
        for edge in part.leaving(node).filter(is_left) {
            entering[edge.to as usize] -= 1;
            if entering[edge.to as usize] == 0 {
                ready.push(edge.to);
            }
        }
    }
    place
}

/// The causes of the edges that lead backward, dearest first. No permanent edge may be among those.
pub fn backward_causes(part: &Part, place: &[u32]) -> Vec<u32> {
    let backward = part.edges.iter().filter(|edge| place[edge.from as usize] > place[edge.to as usize]);
    let mut causes = Part::causes_of(backward.copied());
    causes.sort_by_key(|&cause| std::cmp::Reverse(part.costs[cause as usize]));
    causes
}

/// The method of Eades, Lin and Smyth: sinks go last, sources first, and failing those the node goes first that
/// gains most by it. Permanent edges all lead forward.
pub fn greedy(part: &Part, effort: &mut Effort) -> Vec<u32> {
    let mut unplaced = Unplaced::new(part);
    let mut place = vec![0; part.node_count];
    let mut free_places = 0..part.node_count as u32;
    while !free_places.is_empty()
        && let Some(node) = unplaced.next()
    {
        let is_sink = unplaced.nodes[node as usize].leaving == 0;
        place[node as usize] = if is_sink { free_places.next_back() } else { free_places.next() }.unwrap_or_default();
        unplaced.remove(part, node);
    }
    effort.spend(2 * part.edges.len());
    place
}

/// A node's edges to and from the nodes that have no place yet.
#[derive(Clone, Default)]
struct Degrees {
    entering: u32,
    leaving: u32,
    permanent_entering: u32,
    /// The cost of those that leave, less the cost of those that enter.
    gain: i64,
    placed: bool,
    changed: bool,
}

impl Degrees {
    fn may_go_first(&self) -> bool {
        !self.placed && self.permanent_entering == 0
    }
}

struct Unplaced {
    nodes: Vec<Degrees>,
    changed: Vec<u32>,
    sinks_and_sources: Vec<u32>,
    by_gain: BinaryHeap<(i64, u32)>,
}

impl Unplaced {
    fn new(part: &Part) -> Unplaced {
        let mut nodes = vec![Degrees { changed: true, ..Degrees::default() }; part.node_count];
        for &edge in &part.edges {
            let from = &mut nodes[edge.from as usize];
            from.leaving += 1;
            from.gain += weight(part, edge);
            let to = &mut nodes[edge.to as usize];
            to.entering += 1;
            to.permanent_entering += u32::from(edge.cause == PERMANENT);
            to.gain -= weight(part, edge);
        }
        let changed = (0..part.node_count as u32).collect();
        Unplaced { nodes, changed, sinks_and_sources: Vec::new(), by_gain: BinaryHeap::new() }
    }

    fn next(&mut self) -> Option<u32> {
        while let Some(node) = self.sinks_and_sources.pop() {
            if !self.nodes[node as usize].placed {
                return Some(node);
            }
        }
        // In a dense graph most entries are outdated, and starting afresh is quicker than popping them.
        if self.by_gain.len() + self.changed.len() > 2 * self.nodes.len() {
            self.changed.clear();
            self.nodes.iter_mut().for_each(|degrees| degrees.changed = false);
            let candidates = self.nodes.iter().zip(0..).filter(|(degrees, _)| degrees.may_go_first());
            self.by_gain = candidates.map(|(degrees, node)| (degrees.gain, node)).collect();
        }
        for node in self.changed.drain(..) {
            let degrees = &mut self.nodes[node as usize];
            degrees.changed = false;
            if degrees.may_go_first() {
                self.by_gain.push((degrees.gain, node));
            }
        }
        let is_current = |&(gain, node): &(i64, u32)| {
            let degrees = &self.nodes[node as usize];
            !degrees.placed && degrees.gain == gain
        };
        std::iter::from_fn(|| self.by_gain.pop()).find(is_current).map(|(_, node)| node)
    }

    fn remove(&mut self, part: &Part, node: u32) {
        self.nodes[node as usize].placed = true;
        for edge in part.leaving(node) {
            self.change(edge.to, |to| {
                to.entering -= 1;
                to.permanent_entering -= u32::from(edge.cause == PERMANENT);
                to.gain += weight(part, edge);
            });
        }
        for edge in part.entering(node) {
            self.change(edge.from, |from| {
                from.leaving -= 1;
                from.gain -= weight(part, edge);
            });
        }
    }

    fn change(&mut self, node: u32, change: impl FnOnce(&mut Degrees)) {
        let degrees = &mut self.nodes[node as usize];
        if degrees.placed {
            return;
        }
        change(degrees);
        if degrees.entering == 0 || degrees.leaving == 0 {
            self.sinks_and_sources.push(node);
        } else if !std::mem::replace(&mut degrees.changed, true) {
            self.changed.push(node);
        }
    }
}

fn weight(part: &Part, edge: Edge) -> i64 {
    edge.entry(&part.costs).unwrap_or_default() as i64
}
