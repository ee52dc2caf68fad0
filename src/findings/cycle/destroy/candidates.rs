//! The ways to end the cycle that are worth trying.

use itertools::Itertools;

use super::roles::Roles;
use crate::evidence::Reason;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;

/// How many single blocks are tried for one kind of step.
const MOST_SINGLES: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Candidate {
    /// The objects that shifted or were renamed are moved first.
    pub moves: bool,
    pub step: Option<Step>,
}

/// A way to reorder the user's change. Addresses are of blocks.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    AddCbd(Vec<Address>),
    /// Apply these, and all that they wait for, before the rest.
    ApplyFirst(Vec<Address>),
    /// Destroy the instances of these that go for good, before the rest.
    DestroyFirst(Vec<Address>),
    SkipRefresh,
    DropCbd(Vec<Address>),
}

/// Kinds from the gentlest down. Each lists its alternatives, likeliest first: without facts only that is offered.
pub fn by_kind(roles: &Roles) -> Vec<Vec<Candidate>> {
    let (has_provider, release, is_two_way) = (roles.has_provider(), roles.release, roles.two_way.len() > 1);
    let is_mixed = !roles.destroyed_first.is_empty() && !roles.destroyed_last.is_empty() && !is_two_way;
    let can_target = release.has(Switch::TargetAvoidsDestroyCycles) || has_provider;
    let is_all_gone = roles.destroyed_first.iter().all(|block| !roles.can_edit(block));
    // From 0.14 a new setting has no effect on an object that is only removed.
    let cbd_comes_too_late =
        release.has(Switch::RefreshKeepsInheritedCbd) && !roles.destroyed_first.iter().any(|it| roles.is_replaced(it));
    let kinds = [
        (is_mixed && !has_provider && !cbd_comes_too_late, cbd_additions(roles)),
        (!roles.is_rough && can_target && (has_provider || is_mixed), early_destroys(roles)),
        (can_target && (is_two_way || is_mixed && !has_provider && (is_all_gone || cbd_comes_too_late)), stages(roles)),
        (is_two_way && release.has(Switch::RefreshAddsDependencies), vec![Step::SkipRefresh]),
        (is_mixed && !release.has(Switch::StateRecordsCbd), cbd_removals(roles)),
    ];
    let kinds = kinds.into_iter().filter(|(is_likely, _)| *is_likely || roles.facts.is_some());
    let kinds =
        kinds.map(|(_, steps)| steps.into_iter().map(|step| Candidate { moves: false, step: Some(step) }).collect());
    let moves = [None].into_iter().chain(cbd_additions(roles).into_iter().map(Some));
    let moves = moves.map(|step| Candidate { moves: true, step }).collect();
    let allowed = |kind: Vec<Candidate>| kind.into_iter().filter(|candidate| is_allowed(roles, candidate)).collect();
    [moves].into_iter().chain(kinds).map(allowed).collect()
}

/// The same with more blocks, so that `users` let go of `deleted` before those are destroyed.
pub fn widened(roles: &Roles, candidate: &Candidate, deleted: &[Address], users: &[Address]) -> Vec<Candidate> {
    let with =
        |blocks: &[Address], more: &[Address]| blocks.iter().chain(more).map(Address::without_keys).unique().collect();
    let steps = match &candidate.step {
        None => vec![Step::AddCbd(with(&[], deleted)), Step::ApplyFirst(with(&[], users))],
        Some(Step::AddCbd(blocks)) => vec![Step::AddCbd(with(blocks, deleted))],
        Some(Step::ApplyFirst(blocks)) => vec![Step::ApplyFirst(with(blocks, users))],
        Some(_) => Vec::new(),
    };
    let wider = steps.into_iter().map(|step| Candidate { moves: candidate.moves, step: Some(step) });
    wider.filter(|candidate| is_allowed(roles, candidate)).collect()
}

fn is_allowed(roles: &Roles, candidate: &Candidate) -> bool {
    let is_free = |address: &Address| !roles.context.keep.covers_address(&address.to_string());
    let can_move = match &roles.shift {
        Some(shift) => shift.counters.iter().all(is_free),
        None => !roles.renames.is_empty() && roles.renames.iter().all(|rename| is_free(&rename.from)),
    };
    // From 1.1 Terraform refuses a targeted run that leaves out an object which moves.
    let has_moves = roles.fitted.is_some_and(|fitted| fitted.has_moves) || candidate.moves && roles.shift.is_none();
    let can_take_step = match &candidate.step {
        Some(Step::AddCbd(blocks) | Step::DropCbd(blocks)) => blocks.iter().all(|block| roles.can_edit(block)),
        Some(Step::ApplyFirst(_) | Step::DestroyFirst(_)) => !(has_moves && roles.release.has(Switch::MovedBlocks)),
        Some(Step::SkipRefresh) | None => true,
    };
    (can_move || !candidate.moves) && can_take_step
}

fn distinct(sets: impl IntoIterator<Item = Vec<Address>>, step: fn(Vec<Address>) -> Step) -> Vec<Step> {
    sets.into_iter().filter(|blocks| !blocks.is_empty()).unique().map(step).collect()
}

/// The setting spreads to what a block depends on, so the last dependent alone is often enough.
fn cbd_additions(roles: &Roles) -> Vec<Step> {
    let editable = |blocks: &[Address]| blocks.iter().filter(|block| roles.can_edit(block)).cloned().collect_vec();
    let first = editable(&roles.destroyed_first);
    if roles.facts.is_none() {
        let lacking = first.iter().filter(|block| !roles.destroyed_last.contains(block)).cloned().collect();
        return distinct([lacking, first], Step::AddCbd);
    }
    let all = first.iter().cloned().chain(editable(&roles.destroyed_last)).unique().collect_vec();
    // A block with a deposed object has had the setting before, so it is known to bear it.
    let had_cbd = editable(&roles.leftovers.iter().map(|address| address.without_keys()).collect_vec());
    let singles = had_cbd.into_iter().chain(all.clone()).take(MOST_SINGLES).map(|block| vec![block]);
    distinct(singles.chain([first, all]), Step::AddCbd)
}

fn cbd_removals(roles: &Roles) -> Vec<Step> {
    let Some(facts) = roles.facts else { return distinct([roles.destroyed_last.clone()], Step::DropCbd) };
    let blocks = facts.blocks;
    let listed = roles.destroyed_last.iter().filter_map(|block| blocks.named(&block.block())).collect_vec();
    let passes_it_on = |&holder: &u32| {
        listed
            .iter()
            .any(|block| *block == holder || blocks.configured_dependencies(holder).binary_search(block).is_ok())
    };
    let holders = (0..blocks.list.len() as u32).filter(|&block| facts.says_cbd(block)).filter(passes_it_on);
    distinct([holders.map(|block| blocks.get(block).address.clone()).collect()], Step::DropCbd)
}

/// What goes for good can go in a run of its own.
fn early_destroys(roles: &Roles) -> Vec<Step> {
    // What only changes its address is better moved, and must not be mistaken for unwanted.
    if roles.shift.is_some() || !roles.renames.is_empty() {
        return Vec::new();
    }
    let served = roles.component.waits.iter().filter(|wait| wait.reason == Reason::Provider);
    let served =
        served.map(|wait| roles.component.nodes[wait.from as usize].address.without_keys()).unique().collect_vec();
    let leaving = roles.leaving.iter().map(Address::without_keys).unique().collect_vec();
    let holding_up = if roles.has_provider() { &served } else { &roles.destroyed_last };
    let culprits: Vec<Address> = leaving.iter().filter(|block| holding_up.contains(block)).cloned().collect();
    let Some(facts) = roles.facts else {
        // A destroy that waits for the change of a dependent would take that dependent along.
        let waits = roles
            .component
            .waits
            .iter()
            .filter(|it| matches!(it.reason, Reason::KeptForDependent | Reason::ChangeFirst));
        let depended_on =
            waits.map(|wait| roles.component.nodes[wait.from as usize].address.without_keys()).unique().collect_vec();
        return distinct(
            [culprits].into_iter().filter(|it| !it.iter().any(|block| depended_on.contains(block))),
            Step::DestroyFirst,
        );
    };
    let all = facts.instances.iter().filter(|instance| instance.fate.leaves()).map(|instance| instance.block).unique();
    distinct(
        [culprits, leaving, all.map(|block| facts.blocks.get(block).address.clone()).collect()],
        Step::DestroyFirst,
    )
}

/// A targeted apply leaves out the blocks that are gone, and the dependents that it is not given.
fn stages(roles: &Roles) -> Vec<Step> {
    let changes = roles.component.nodes.iter().filter(|node| node.is_change() && node.address.is_managed());
    let changed = changes.map(|node| node.address.without_keys()).unique().sorted().collect_vec();
    if roles.facts.is_none() && roles.two_way.len() < 2 {
        return distinct([changed], Step::ApplyFirst);
    }
    let blocks = roles.two_way.iter().chain(&roles.destroyed_last).chain(&roles.destroyed_first).chain(&changed);
    let stays = |block: &&Address| roles.facts.is_none() || !roles.loses_any(std::slice::from_ref(block));
    let singles = blocks.unique().take(2 * MOST_SINGLES).filter(stays).map(|block| vec![block.clone()]).collect_vec();
    distinct(singles.into_iter().chain([changed]), Step::ApplyFirst)
}
