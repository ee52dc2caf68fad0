//! Reads the cycles that `graph -draw-cycles` draws. Its red edges join neighbours in a component's list, whether or
//! not one waits for the other.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::graph;
use crate::model::clues::Order;
use crate::model::dump::GraphDump;

/// A component that red edges name, where red may hide real edges.
pub struct DrawnComponent {
    /// Indexes into the dump's names, in the order that a cycle error would print them.
    pub members: Vec<u32>,
    pub order: Order,
    /// Pairs of indexes into the dump's names that may or may not be edges. Every other pair is as drawn in black.
    pub unsettled: Vec<(u32, u32)>,
}

/// Empty where the black edges are the whole graph.
pub fn drawn_components(dump: &GraphDump) -> Vec<DrawnComponent> {
    if dump.red.is_empty() || black_is_whole(dump) {
        return Vec::new();
    }
    // Every real edge is drawn, and a red one never leaves its component, so the components are the real ones.
    let components = graph::cyclic_components(dump.names.len(), dump.edges.iter().chain(&dump.red).copied());
    let mut component_of = vec![None; dump.names.len()];
    for (component, members) in components.iter().enumerate() {
        members.iter().for_each(|&member| component_of[member as usize] = Some(component));
    }
    let mut red = vec![Vec::new(); components.len()];
    for &(from, to) in &dump.red {
        if let Some(component) =
            component_of[from as usize].filter(|&component| component_of[to as usize] == Some(component))
        {
            red[component].push((from, to));
        }
    }
    let hidden = components.into_iter().zip(red).filter(|(_, unsettled)| !unsettled.is_empty());
    hidden
        .map(|(members, unsettled)| match ring(&members, &unsettled) {
            Some(members) => DrawnComponent { members, order: Order::Rotated, unsettled },
            None => DrawnComponent { members, order: Order::Unknown, unsettled },
        })
        .collect()
}

/// Before 1.11 a real edge is black even where it is red too, and up to 1.0 every graph has a count boundary.
fn black_is_whole(dump: &GraphDump) -> bool {
    let red: FxHashSet<_> = dump.red.iter().collect();
    dump.edges.iter().any(|edge| red.contains(edge))
        || dump.names.iter().any(|name| name.starts_with("meta.count-boundary"))
}

/// The members in search order, from an unknown start. There is none where undeclared nodes broke the red ring.
fn ring(members: &[u32], red: &[(u32, u32)]) -> Option<Vec<u32>> {
    let next: FxHashMap<u32, u32> = red.iter().map(|&(later, earlier)| (earlier, later)).collect();
    let round =
        std::iter::successors(Some(members[0]), |node| next.get(node).copied().filter(|&node| node != members[0]));
    let ring: Vec<_> = round.take(members.len() + 1).collect();
    (ring.len() == members.len() && next.len() == members.len()).then_some(ring)
}
