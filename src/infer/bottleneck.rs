//! Picks, among the waits that all loops pass, the one that unseen waits are least likely to get round.

use super::Evidence;
use super::cost::{ln, percent, window};
use super::outline::Role;
use crate::graph::{self, Wait};
use crate::model::clues::Order;

/// Empty if none is found.
pub fn find(evidence: &Evidence, waits: &[Wait]) -> Vec<(u32, u32)> {
    if evidence.listing.truncated {
        return Vec::new();
    }
    let count = evidence.outline.nodes.len();
    let mut candidates: Vec<_> = waits.iter().filter(|wait| wait.reason.is_removable()).collect();
    candidates.sort_by_cached_key(|wait| bypass_risk(evidence, wait));
    let pair = |wait: &Wait| (wait.from, wait.to);
    let ends_all = |cut: &(u32, u32)| !graph::has_loop(count, waits.iter().map(pair).filter(|edge| edge != cut));
    let tries = window(waits.len()) / 32;
    candidates.into_iter().map(pair).take(tries).find(ends_all).into_iter().collect()
}

/// How likely it is that an unseen wait bypasses this one. That is less so for a wait that the search met early, and
/// for one at a module's boundary, which few waits cross.
fn bypass_risk(evidence: &Evidence, wait: &Wait) -> i32 {
    let weights = evidence.weights;
    let last = evidence.outline.nodes.len() as u32 - 1;
    let place = if evidence.listing.order == Order::Reversed { last - wait.from } else { wait.from };
    let doubt = ((1.0 - wait.likelihood.unwrap_or(1.0)) * 100.0) as i32;
    let crosses =
        |node| matches!(evidence.outline.block(node).role, Role::Variable | Role::Output | Role::Start | Role::End);
    let inner = i32::from(!crosses(wait.from)) + i32::from(!crosses(wait.to));
    // Whatever needs a provider passes it, while a local value is easily bypassed.
    let role = match evidence.outline.block(wait.from).role {
        Role::Provider => weights.cut_at_provider,
        Role::Local => weights.cut_at_local,
        _ => 0,
    };
    percent(weights.cut_by_place, ln(place + 1))
        + percent(weights.cut_by_doubt, doubt)
        + weights.cut_end_inside_module * inner
        + role
}
