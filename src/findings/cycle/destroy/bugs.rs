//! Cycles that a later release of Terraform no longer has.

use super::roles::Roles;
use crate::rebuild::apply::{Facts, Refresh};
use crate::terraform::address::Phase;
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

pub struct Bug {
    pub switch: Switch,
    pub fixed_in: Release,
    /// The rebuilt graph loses its cycle in that release, and stays without.
    pub is_confirmed: bool,
}

/// The first bug of the named release whose marks the cycle has, unless the rebuilt graph cycles without it too.
pub fn find(roles: &Roles) -> Option<Bug> {
    let (release, nodes) = (roles.context.named_release()?, &roles.component.nodes);
    let has_cbd = !roles.destroyed_last.is_empty();
    let marks = [
        (Switch::MisordersCbdDependents, has_cbd),
        (Switch::NeedlessDestroyWaits, nodes.iter().any(|node| node.address.is_value())),
        (Switch::ModuleEndAwaitsDestroys, nodes.iter().any(|node| node.phase == Phase::Close)),
        (Switch::RemovalLosesCbd, has_cbd && roles.loses_any(&roles.destroyed_first)),
        (Switch::DestroysLoopAcrossProviders, roles.has_provider()),
    ];
    marks.into_iter().filter(|&(switch, shows)| shows && release.has(switch)).find_map(|(switch, _)| {
        let fixed_in = release.next_change(switch)?;
        let is_fixed = |facts| [fixed_in, Release::NEWEST_TESTED].into_iter().all(|later| has_no_cycle(facts, later));
        roles.facts.is_none_or(is_fixed).then_some(Bug { switch, fixed_in, is_confirmed: roles.facts.is_some() })
    })
}

fn has_no_cycle(facts: &Facts, release: Release) -> bool {
    // Once an old release has refreshed state, the settings that a later one would keep are lost.
    let refresh = if facts.refresh == Refresh::Skipped { Refresh::Skipped } else { Refresh::Pending };
    Facts { release, refresh, ..facts.clone() }.cycling_blocks().is_ok_and(|cycles| cycles.is_empty())
}
