//! Nodes with the same neighbours at the same costs, such as the instances of one block.
//!
//! A cut is the edges that lead backward in some order of the nodes. What is the best place for one twin is the best
//! for all, so they can be one node.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::cut::buckets::Buckets;
use crate::cut::problem::{Edge, Problem};

/// Gives each twin's edges to the first of its kind, and returns whether there were any. The edges must be sorted.
pub fn merge(problem: &mut Problem, shared: &[bool]) -> bool {
    let mut first_with = FxHashMap::default();
    let mut first: Vec<u32> = (0..)
        .zip(fingerprints(problem, shared))
        .map(|(node, print)| print.map_or(node, |print| *first_with.entry(print).or_insert(node)))
        .collect();
    let has_twins = |first: &[u32]| (0..).zip(first).any(|(node, &twin)| twin != node);
    if !has_twins(&first) {
        return false;
    }
    part_unlike(problem, &mut first, |edge| (edge.from, edge.to));
    part_unlike(problem, &mut first, |edge| (edge.to, edge.from));
    super::rename_nodes(&mut problem.edges, |node| first[node as usize]);
    has_twins(&first)
}

/// Equal for twins. `None` for a node whose place matters to edges elsewhere, by a cause that they share.
fn fingerprints(problem: &Problem, shared: &[bool]) -> Vec<Option<u64>> {
    let mut prints = vec![Some(0_u64); problem.node_count];
    for edge in &problem.edges {
        for (node, neighbour, leaves) in [(edge.from, edge.to, true), (edge.to, edge.from, false)] {
            // Squared, as sums of a hash that is nearly linear would often agree.
            let hash = FxBuildHasher.hash_one((neighbour, leaves, edge.entry(&problem.costs))).wrapping_pow(2);
            let print = &mut prints[node as usize];
            *print = print.filter(|_| !edge.is_in(shared)).map(|sum| sum.wrapping_add(hash));
        }
    }
    prints
}

/// Undoes matches of fingerprints that the edges on one side do not bear out.
fn part_unlike(problem: &Problem, first: &mut [u32], node_and_neighbour: impl Fn(&Edge) -> (u32, u32) + Copy) {
    let numbered = problem.edges.iter().zip(0..).map(|(edge, index)| (node_and_neighbour(edge).0, index));
    let side = Buckets::new(problem.node_count, numbered);
    let neighbours = |node| {
        let edges = side.get(node).iter().map(|&index| &problem.edges[index as usize]);
        edges.map(|edge| (node_and_neighbour(edge).1, edge.entry(&problem.costs)))
    };
    for (node, twin) in (0..).zip(first) {
        if *twin != node && !neighbours(node).eq(neighbours(*twin)) {
            *twin = node;
        }
    }
}
