//! Lets a few instances of each block stand for all, where there are too many to sample.

use rustc_hash::FxHashMap;

use crate::infer::cast::Cast;
use crate::infer::{Evidence, order};
use crate::terraform::address::Phase;

const MOST_NODES: usize = 256;

/// Nodes of one block that the rules treat alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Likeness {
    block: usize,
    phase: std::mem::Discriminant<Phase>,
    replaced: bool,
}

impl Likeness {
    pub fn of(cast: &Cast, node: u32) -> Likeness {
        let replaced = cast.destroys(node) && cast.change_of(node).is_some();
        Likeness { block: cast.block_of(node), phase: std::mem::discriminant(&cast.node(node).phase), replaced }
    }
}

/// The nodes to sample with, in the order of the search. Each likeness has one at least.
pub fn staged_nodes(evidence: &Evidence) -> Option<Vec<u32>> {
    let cast = evidence.cast;
    let all = order::preorder(cast.nodes.len(), evidence.puzzle.order, 0);
    if all.len() <= MOST_NODES {
        return Some(all);
    }
    [4, 2, 1].into_iter().map(|kept| first_instances(cast, &all, kept)).find(|nodes| nodes.len() <= MOST_NODES)
}

/// Every step of the instances that the first few nodes of each likeness belong to.
fn first_instances(cast: &Cast, nodes: &[u32], kept: usize) -> Vec<u32> {
    let mut met = FxHashMap::<Likeness, usize>::default();
    let mut is_kept = vec![false; cast.instances.len()];
    for &node in nodes {
        let met = met.entry(Likeness::of(cast, node)).or_default();
        is_kept[cast.instance_of(node)] |= *met < kept;
        *met += 1;
    }
    nodes.iter().copied().filter(|&node| is_kept[cast.instance_of(node)]).collect()
}
