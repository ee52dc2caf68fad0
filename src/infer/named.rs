//! The waits that follow from the names alone.

use super::outline::{Outline, Role};
use super::weights::NEARLY_CERTAIN;
use crate::evidence::{Certainty, Reason};
use crate::graph::Wait;
use crate::terraform::address::Phase;
use crate::terraform::ordering::{self, Step};
use crate::terraform::release::Release;
use crate::terraform::structure;

/// Waits for a module's start and of its end, and between the steps of one block.
pub fn waits(outline: &Outline, release: Release) -> Vec<Wait> {
    let mut waits = Vec::new();
    for (from, to) in structural_pairs(outline) {
        if let Some(reason) = structure::of_names(release, outline.node(from), outline.node(to)) {
            waits.push(wait(from, to, reason, is_regular(outline, from) && is_regular(outline, to)));
        }
    }
    for block in outline.blocks.iter().filter(|block| block.role.is_resource()) {
        let expansion = block.nodes.iter().copied().find(|&node| outline.node(node).phase == Phase::Expand);
        for &node in &block.nodes {
            let (awaited, reason) = match outline.node(node).phase {
                Phase::Plain if ordering::awaits_own_block(release, &outline.node(node).address) => {
                    (expansion, ordering::within(Step::Change, Step::Block, false))
                }
                // 0.11 spells a deposed object otherwise, and has no such rule.
                Phase::DestroyDeposed(_) if !outline.node(node).name.contains(" (deposed #") => {
                    (outline.change_of(node), ordering::within(Step::Destroy { last: true }, Step::Change, true))
                }
                _ => continue,
            };
            let varies = reason == Some(Reason::OwnBlock) && outline.node(node).address.is_in_module_instance();
            waits.extend(awaited.zip(reason).map(|(awaited, reason)| wait(node, awaited, reason, !varies)));
        }
    }
    waits
}

fn wait(from: u32, to: u32, reason: Reason, certain: bool) -> Wait {
    if certain {
        Wait::new(from, to, reason, Certainty::Derived)
    } else {
        super::guess(from, to, reason, NEARLY_CERTAIN)
    }
}

/// Whether every release joins this kind of step to its module in the same way.
fn is_regular(outline: &Outline, node: u32) -> bool {
    let phase = &outline.node(node).phase;
    outline.block(node).role != Role::Provider && !phase.destroys() && *phase != Phase::Orphan
}

/// The few pairs that the rules of structure could join.
fn structural_pairs(outline: &Outline) -> Vec<(u32, u32)> {
    let first_node = |block: Option<usize>| block.map(|block| outline.blocks[block].nodes[0]);
    let mut pairs = Vec::new();
    for block in outline.blocks.iter().filter(|block| block.role != Role::Opaque) {
        let module = &outline.modules[block.module];
        let starts = if block.role == Role::Start { module.parent } else { Some(block.module) };
        let start = first_node(starts.and_then(|module| outline.modules[module].start));
        let (skipped, taken) = if block.role == Role::End { (1, usize::MAX) } else { (0, 1) };
        for &node in &block.nodes {
            let callers = outline.lineage(block.module).skip(skipped).take(taken);
            pairs.extend(callers.filter_map(|module| first_node(outline.modules[module].end)).map(|end| (end, node)));
            pairs.extend([start, first_node(block.twin)].into_iter().flatten().map(|awaited| (node, awaited)));
        }
    }
    pairs
}
