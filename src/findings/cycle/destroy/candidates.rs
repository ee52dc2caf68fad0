//! The candidates worth trying.

use itertools::Itertools;

use super::roles::Roles;
use crate::evidence::Reason;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;

/// A way to reorder the user's change. Addresses are of blocks.
#[derive(Clone, PartialEq, Eq)]
pub enum Candidate {
    MoveItems,
    MoveRenamed,
    AddCbd(Vec<Address>),
    /// Apply these, and all that they wait for, before the rest.
    ApplyFirst(Vec<Address>),
    /// Destroy the instances of these that go for good, before the rest.
    DestroyFirst(Vec<Address>),
    SkipRefresh,
    DropCbd(Vec<Address>),
}

/// How many single blocks are tried for one kind of candidate.
const MOST_SINGLES: usize = 8;

/// Kinds from the gentlest down. Each lists its alternatives, likeliest first: without facts only that is offered.
pub fn by_kind(roles: &Roles) -> Vec<Vec<Candidate>> {
    let is_free = |address: &Address| !roles.context.keep.covers_address(&address.to_string());
    let has_provider = roles.has_provider();
    let is_mixed = !roles.destroyed_first.is_empty() && !roles.destroyed_last.is_empty();
    let is_two_way = roles.two_way.len() > 1;
    // From 1.1 Terraform refuses a targeted run that leaves out an object which moves.
    let moves_pending = roles.release.has(Switch::MovedBlocks) && roles.fitted.is_some_and(|fitted| fitted.has_moves);
    let targeted = |candidates: Vec<Candidate>| if moves_pending { Vec::new() } else { candidates };
    let kind = |likely: bool, candidates: Vec<Candidate>| {
        if likely || roles.fitted.is_some() { candidates } else { Vec::new() }
    };
    let unshift = roles.shift.iter().filter(|shift| shift.counters.iter().all(is_free)).map(|_| Candidate::MoveItems);
    let rename = (!roles.renames.is_empty() && roles.renames.iter().all(|rename| is_free(&rename.from)))
        .then_some(Candidate::MoveRenamed);
    let can_target = roles.release.has(Switch::TargetAvoidsDestroyCycles) || has_provider;
    vec![
        unshift.collect(),
        Vec::from_iter(rename),
        kind(is_mixed && !is_two_way && !has_provider && !cbd_comes_too_late(roles), cbd_additions(roles, is_free)),
        kind(
            !roles.is_rough && (has_provider || (is_mixed && !is_two_way && can_target)),
            targeted(early_destroys(roles, has_provider)),
        ),
        kind(is_two_way && can_target, targeted(stages(roles))),
        kind(is_two_way && roles.release.has(Switch::RefreshAddsDependencies), vec![Candidate::SkipRefresh]),
        kind(is_mixed && !is_two_way && !roles.release.has(Switch::StateRecordsCbd), cbd_removals(roles, is_free)),
    ]
}

/// From 0.14 a new setting has no effect on an object that is only removed.
fn cbd_comes_too_late(roles: &Roles) -> bool {
    let is_replaced = |block: &Address| roles.is_replaced(block);
    roles.release.has(Switch::RefreshKeepsInheritedCbd) && !roles.destroyed_first.iter().any(is_replaced)
}

/// The setting spreads to what a block depends on, so the last dependent alone is often enough.
fn cbd_additions(roles: &Roles, is_free: impl Fn(&Address) -> bool) -> Vec<Candidate> {
    let can_edit = |block: &&Address| {
        let is_gone = roles.facts.is_some_and(|facts| {
            facts.blocks.named(&block.block()).is_none_or(|id| facts.blocks.get(id).vertex.is_none())
        });
        is_free(block) && !is_gone
    };
    let first: Vec<Address> = roles.destroyed_first.iter().filter(can_edit).cloned().collect();
    if roles.facts.is_none() {
        let lacking: Vec<Address> =
            first.iter().filter(|block| !roles.destroyed_last.contains(block)).cloned().collect();
        return [lacking, first].into_iter().filter(|blocks| !blocks.is_empty()).map(Candidate::AddCbd).collect();
    }
    let all: Vec<Address> =
        first.iter().chain(roles.destroyed_last.iter().filter(can_edit)).unique().cloned().collect();
    // A block with a deposed object has had the setting before, so it is known to bear it.
    let had_cbd = roles.leftovers.iter().map(|address| address.without_keys()).filter(|block| can_edit(&block));
    let singles = had_cbd.chain(all.iter().cloned()).take(MOST_SINGLES).map(|block| vec![block]);
    singles.chain([first, all.clone()]).filter(|blocks| !blocks.is_empty()).unique().map(Candidate::AddCbd).collect()
}

fn cbd_removals(roles: &Roles, is_free: impl Fn(&Address) -> bool) -> Vec<Candidate> {
    let holders: Vec<Address> = match roles.facts {
        Some(facts) => {
            let blocks = facts.blocks;
            let listed: Vec<u32> =
                roles.destroyed_last.iter().filter_map(|block| blocks.named(&block.block())).collect();
            let forces = |&block: &u32| {
                listed
                    .iter()
                    .any(|other| *other == block || blocks.configured_dependencies(block).binary_search(other).is_ok())
            };
            let saying = (0..blocks.list.len() as u32).filter(|&block| facts.says_cbd(block));
            saying.filter(forces).map(|block| blocks.get(block).address.clone()).collect()
        }
        None => roles.destroyed_last.clone(),
    };
    Vec::from_iter((!holders.is_empty() && holders.iter().all(is_free)).then_some(Candidate::DropCbd(holders)))
}

/// What goes for good can go in a run of its own.
fn early_destroys(roles: &Roles, has_provider: bool) -> Vec<Candidate> {
    let component = roles.component;
    let served = component
        .waits
        .iter()
        .filter(|wait| wait.reason == Reason::Provider)
        .map(|wait| &component.nodes[wait.from as usize].address);
    let served: Vec<&Address> = served.unique().collect();
    let is_culprit = |address: &&Address| {
        if has_provider { served.contains(address) } else { roles.destroyed_last.contains(&address.without_keys()) }
    };
    let blocks =
        |instances: Vec<&Address>| instances.into_iter().map(Address::without_keys).unique().collect::<Vec<_>>();
    let mut sets = vec![blocks(roles.leaving.iter().filter(is_culprit).collect())];
    if let Some(facts) = roles.facts {
        sets.push(blocks(roles.leaving.iter().collect()));
        sets.push(blocks(
            facts
                .instances
                .iter()
                .filter(|instance| instance.fate.leaves())
                .map(|instance| &*instance.address)
                .collect(),
        ));
    }
    // What only changes its index or key is better moved, and must not be mistaken for unwanted.
    let may_be_wanted = roles.shift.is_some() || !roles.renames.is_empty();
    sets.into_iter()
        .filter(|blocks| !blocks.is_empty() && !may_be_wanted)
        .unique()
        .map(Candidate::DestroyFirst)
        .collect()
}

fn stages(roles: &Roles) -> Vec<Candidate> {
    let changed = roles
        .component
        .nodes
        .iter()
        .filter(|node| node.is_change() && node.address.is_managed())
        .map(|node| node.address.without_keys());
    let blocks =
        roles.two_way.iter().chain(&roles.destroyed_last).chain(&roles.destroyed_first).cloned().chain(changed);
    let is_staying =
        |block: &Address| !roles.leaving.iter().any(|gone| gone.without_keys() == *block) || roles.facts.is_none();
    blocks.unique().take(2 * MOST_SINGLES).filter(is_staying).map(|block| Candidate::ApplyFirst(vec![block])).collect()
}
