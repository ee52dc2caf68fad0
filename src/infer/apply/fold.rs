//! Lets a few instances of each block stand for all, where there are too many to sample.

use rustc_hash::FxHashMap;

use crate::infer::outline::Outline;
use crate::infer::{Evidence, order};
use crate::terraform::address::Phase;

const MOST_NODES: usize = 256;

/// Nodes of one block that the rules treat alike.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct GroupKey {
    block: usize,
    phase: std::mem::Discriminant<Phase>,
    replaced: bool,
}

impl GroupKey {
    pub fn of(outline: &Outline, node: u32) -> GroupKey {
        let replaced = outline.destroys(node) && outline.change_of(node).is_some();
        GroupKey { block: outline.block_of(node), phase: std::mem::discriminant(&outline.node(node).phase), replaced }
    }
}

/// The nodes to sample with, in the order of the search. Each group of like nodes has one at least.
pub fn sampled_nodes(evidence: &Evidence) -> Option<Vec<u32>> {
    let outline = evidence.outline;
    let all = order::preorder(outline.nodes.len(), evidence.listing.order, 0);
    if all.len() <= MOST_NODES {
        return Some(all);
    }
    [4, 2, 1].into_iter().map(|kept| first_instances(outline, &all, kept)).find(|nodes| nodes.len() <= MOST_NODES)
}

/// Every step of the instances that the first few nodes of each group belong to.
fn first_instances(outline: &Outline, nodes: &[u32], kept: usize) -> Vec<u32> {
    let mut met = FxHashMap::<GroupKey, usize>::default();
    let mut is_kept = vec![false; outline.instances.len()];
    for &node in nodes {
        let met = met.entry(GroupKey::of(outline, node)).or_default();
        is_kept[outline.instance_of(node)] |= *met < kept;
        *met += 1;
    }
    nodes.iter().copied().filter(|&node| is_kept[outline.instance_of(node)]).collect()
}
