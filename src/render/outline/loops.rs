//! The few short loops that tell a whole cycle.

use std::cmp::Reverse;
use std::collections::VecDeque;

use fixedbitset::FixedBitSet;

use super::groups::partition;
use crate::report::{Certainty, Cycle, Edge};

/// How many edges of one group are tried for the shortest loop. Each try may cross the whole graph.
const TRIES: usize = 8;
const NONE: u32 = u32::MAX;

/// The loops of a cycle that are worth telling.
#[derive(Debug, Default)]
pub struct Loops {
    /// Indexes into the cycle's edges, in order round each loop. The first edge is a marked one.
    pub shown: Vec<Vec<u32>>,
    /// How many more groups of marked edges there are.
    pub more: usize,
}

/// The shortest loop through each group of marked edges, for the `at_most` largest groups.
pub fn loops(cycle: &Cycle, at_most: usize) -> Loops {
    let groups = groups(cycle);
    let mut search = Search::new(cycle);
    let mut loops = Loops { shown: Vec::new(), more: groups.len().saturating_sub(at_most) };
    let mut seen = Vec::new();
    for group in groups.iter().take(at_most) {
        // A loop that avoids the other marked edges shows that this group is a mistake of its own.
        let Some(found) = search.best_loop(group, true).or_else(|| search.best_loop(group, false)) else { continue };
        let mut members = found.clone();
        members.sort_unstable();
        if !seen.contains(&members) {
            seen.push(members);
            loops.shown.push(found);
        }
    }
    loops
}

/// Marked edges that share a line, or else an end, are one mistake and need one loop.
fn groups(cycle: &Cycle) -> Vec<Vec<u32>> {
    let by_end = |end: fn(&Edge) -> u32| {
        partition(cycle.waits().marked.iter().copied(), |edge| {
            let edge = &cycle.edges[edge as usize];
            match edge.via.as_deref().or(edge.locations.first()) {
                Some(at) if !cycle.blamed.is_empty() => Ok((at.file.as_str(), at.line)),
                _ => Err(cycle.nodes[end(edge) as usize].likeness()),
            }
        })
    };
    let (by_awaited, by_waiter) = (by_end(|edge| edge.to), by_end(|edge| edge.from));
    let mut groups = if by_waiter.len() < by_awaited.len() { by_waiter } else { by_awaited };
    // A headline names the loop through the first marked wait.
    let first = cycle.waits().marked.first().filter(|_| !cycle.at_apply);
    groups.sort_by_key(|group| (first != Some(&group[0]), Reverse(group.len()), group[0]));
    groups
}

/// Breadth-first search, which reuses its tables from one loop to the next.
struct Search<'a> {
    edges: &'a [Edge],
    marked: FixedBitSet,
    /// Each node's edges form a linked list, surest first.
    first_edge: Vec<u32>,
    next_edge: Vec<u32>,
    reached_by: Vec<u32>,
}

impl<'a> Search<'a> {
    fn new(cycle: &'a Cycle) -> Search<'a> {
        let edges = &cycle.edges;
        let (mut first_edge, mut next_edge) = (vec![NONE; cycle.nodes.len()], vec![NONE; edges.len()]);
        let (mut guessed, sure): (Vec<_>, Vec<_>) =
            (0..edges.len()).rev().partition(|&edge| edges[edge].certainty == Certainty::Inferred);
        guessed.sort_by_key(|&edge| Reverse(doubt(&edges[edge])));
        for edge in guessed.into_iter().chain(sure) {
            next_edge[edge] = std::mem::replace(&mut first_edge[edges[edge].from as usize], edge as u32);
        }
        let marked = cycle.waits().marked.iter().map(|&edge| edge as usize).collect();
        Search { edges, marked, first_edge, next_edge, reached_by: vec![NONE; cycle.nodes.len()] }
    }

    fn best_loop(&mut self, group: &[u32], avoid_marked: bool) -> Option<Vec<u32>> {
        let edges = self.edges;
        let found = group.iter().take(TRIES).filter_map(|&edge| self.shortest_loop(edge, avoid_marked));
        found.min_by_key(|path| (path.len(), path.iter().map(|&edge| doubt(&edges[edge as usize])).sum::<u32>()))
    }

    fn shortest_loop(&mut self, through: u32, avoid_marked: bool) -> Option<Vec<u32>> {
        let Edge { from: goal, to: start, .. } = self.edges[through as usize];
        self.reached_by.fill(NONE);
        self.reached_by[start as usize] = through;
        let mut queue = VecDeque::from([start]);
        while self.reached_by[goal as usize] == NONE {
            let mut edge = self.first_edge[queue.pop_front()? as usize];
            while edge != NONE {
                let to = self.edges[edge as usize].to;
                if self.reached_by[to as usize] == NONE && !(avoid_marked && self.marked.contains(edge as usize)) {
                    self.reached_by[to as usize] = edge;
                    queue.push_back(to);
                }
                edge = self.next_edge[edge as usize];
            }
        }
        let before = |&edge: &u32| (edge != through).then(|| self.reached_by[self.edges[edge as usize].from as usize]);
        let mut path: Vec<_> = std::iter::successors(Some(self.reached_by[goal as usize]), before).collect();
        path.reverse();
        Some(path)
    }
}

/// The chance that an edge is not there, in tenths: finer than that, it is noise from sampling.
fn doubt(edge: &Edge) -> u32 {
    match edge.certainty {
        Certainty::Inferred => 1 + ((1.0 - edge.likelihood.unwrap_or(0.5)) * 10.0) as u32,
        _ => 0,
    }
}
