//! Picks, among the waits that all loops pass, the one that unseen waits are least likely to get round.

use super::Evidence;
use super::cast::Role;
use super::cost::{ln, window};
use crate::graph::{self, Wait};
use crate::model::clues::Order;

/// Empty if none is found.
pub fn find(evidence: &Evidence, waits: &[Wait]) -> Vec<(u32, u32)> {
    if evidence.puzzle.truncated {
        return Vec::new();
    }
    let count = evidence.cast.nodes.len();
    let mut candidates: Vec<_> = waits.iter().filter(|wait| wait.reason.is_removable()).collect();
    candidates.sort_by_cached_key(|wait| exposure(evidence, wait));
    let pair = |wait: &Wait| (wait.from, wait.to);
    let ends_all = |cut: &(u32, u32)| {
        graph::cyclic_components(count, waits.iter().map(pair).filter(|edge| edge != cut)).is_empty()
    };
    let tries = window(waits.len()) / 32;
    candidates.into_iter().map(pair).take(tries).find(ends_all).into_iter().collect()
}

/// The search met a wait with no detour sooner than one with a detour, and few waits pass a module's boundary.
fn exposure(evidence: &Evidence, wait: &Wait) -> i32 {
    let last = evidence.cast.nodes.len() as u32 - 1;
    let place = if evidence.puzzle.order == Order::Reversed { last - wait.from } else { wait.from };
    let doubt = ((1.0 - wait.likelihood.unwrap_or(1.0)) * 100.0) as i32;
    let crosses =
        |node| matches!(evidence.cast.block(node).role, Role::Variable | Role::Output | Role::Start | Role::End);
    let inner = i32::from(!crosses(wait.from)) + i32::from(!crosses(wait.to));
    // Whatever needs a provider passes it, while a local value is easily bypassed.
    let role = match evidence.cast.block(wait.from).role {
        Role::Provider => -80,
        Role::Local => 80,
        _ => 0,
    };
    ln(place + 1) / 10 + doubt * 9 / 5 + 20 * inner + role
}
