//! The remedies worth trying.

use itertools::Itertools;

use super::{Case, Remedy};
use crate::evidence::Reason;
use crate::terraform::address::Address;

/// How many single blocks are tried for one kind of remedy.
const MOST_SINGLES: usize = 8;

/// Kinds from the gentlest down. Each lists its alternatives, likeliest first: without facts only that is offered.
pub fn by_kind(case: &Case) -> Vec<Vec<Remedy>> {
    let tangle = case.tangle;
    let is_free = |address: &Address| !case.keep.covers_address(&address.to_string());
    let has_provider = tangle.component.nodes.iter().any(|node| node.address.is_provider());
    let is_mixed = !tangle.destroyed_first.is_empty() && !tangle.destroyed_last.is_empty();
    let is_two_way = tangle.two_way.len() > 1;
    // From 1.1 Terraform refuses a targeted run that leaves out an object which moves.
    let moves_pending = case.release.since(1, 1, 0) && case.fitted.is_some_and(|fitted| fitted.has_moves);
    let targeted = |remedies: Vec<Remedy>| if moves_pending { Vec::new() } else { remedies };
    let kind =
        |likely: bool, remedies: Vec<Remedy>| if likely || case.fitted.is_some() { remedies } else { Vec::new() };
    let unshift = tangle.shift.iter().filter(|shift| shift.counters.iter().all(is_free)).map(|_| Remedy::Unshift);
    let rekey =
        (!tangle.rekeys.is_empty() && tangle.rekeys.iter().all(|rekey| is_free(&rekey.from))).then_some(Remedy::Rekey);
    let can_target = case.release.since(0, 12, 0) || has_provider;
    vec![
        unshift.collect(),
        Vec::from_iter(rekey),
        kind(is_mixed && !is_two_way && !has_provider && !flag_comes_too_late(case), flag_additions(case, is_free)),
        kind(
            case.fits && (has_provider || (is_mixed && !is_two_way && can_target)),
            targeted(early_destroys(case, has_provider)),
        ),
        kind(is_two_way && can_target, targeted(stages(case))),
        kind(is_two_way && case.release.since(0, 15, 0), vec![Remedy::SkipRefresh]),
        kind(is_mixed && !is_two_way && !case.release.since(0, 13, 0), flag_removals(case, is_free)),
    ]
}

/// From 0.14 a new setting has no effect on an object that is only removed.
fn flag_comes_too_late(case: &Case) -> bool {
    let tangle = case.tangle;
    let is_replaced = |block: &Address| tangle.is_replaced(block);
    case.release.since(0, 14, 0) && !tangle.destroyed_first.iter().any(is_replaced)
}

/// The flag spreads to what a block depends on, so the last dependent alone is often enough.
fn flag_additions(case: &Case, is_free: impl Fn(&Address) -> bool) -> Vec<Remedy> {
    let tangle = case.tangle;
    let can_edit = |block: &&Address| {
        let is_gone = tangle.facts.is_some_and(|facts| {
            facts.blocks.named(&block.block()).is_none_or(|id| facts.blocks.get(id).vertex.is_none())
        });
        is_free(block) && !is_gone
    };
    let first: Vec<Address> = tangle.destroyed_first.iter().filter(can_edit).cloned().collect();
    if tangle.facts.is_none() {
        let lacking: Vec<Address> =
            first.iter().filter(|block| !tangle.destroyed_last.contains(block)).cloned().collect();
        return [lacking, first].into_iter().filter(|blocks| !blocks.is_empty()).map(Remedy::AddFlag).collect();
    }
    let all: Vec<Address> =
        first.iter().chain(tangle.destroyed_last.iter().filter(can_edit)).unique().cloned().collect();
    // A block with a deposed object has had the flag before, so it is known to bear it.
    let had_flag = tangle.leftovers.iter().map(|node| node.address.without_keys()).filter(|block| can_edit(&block));
    let singles = had_flag.chain(all.iter().cloned()).take(MOST_SINGLES).map(|block| vec![block]);
    singles.chain([first, all.clone()]).filter(|blocks| !blocks.is_empty()).unique().map(Remedy::AddFlag).collect()
}

fn flag_removals(case: &Case, is_free: impl Fn(&Address) -> bool) -> Vec<Remedy> {
    let flagged: Vec<Address> = match case.tangle.facts {
        Some(facts) => {
            let blocks = facts.blocks;
            let listed: Vec<u32> =
                case.tangle.destroyed_last.iter().filter_map(|block| blocks.named(&block.block())).collect();
            let forces = |&block: &u32| {
                listed
                    .iter()
                    .any(|other| *other == block || blocks.configured_dependencies(block).binary_search(other).is_ok())
            };
            let saying = (0..blocks.list.len() as u32).filter(|&block| facts.says_flag(block));
            saying.filter(forces).map(|block| blocks.get(block).address.clone()).collect()
        }
        None => case.tangle.destroyed_last.clone(),
    };
    Vec::from_iter((!flagged.is_empty() && flagged.iter().all(is_free)).then_some(Remedy::DropFlag(flagged)))
}

/// What goes for good can go in a run of its own.
fn early_destroys(case: &Case, has_provider: bool) -> Vec<Remedy> {
    let (tangle, component) = (case.tangle, case.tangle.component);
    let served = component
        .waits
        .iter()
        .filter(|wait| wait.reason == Reason::Provider)
        .map(|wait| &component.nodes[wait.from as usize].address);
    let served: Vec<&Address> = served.unique().collect();
    let is_culprit = |address: &&Address| {
        if has_provider { served.contains(address) } else { tangle.destroyed_last.contains(&address.without_keys()) }
    };
    let blocks =
        |instances: Vec<&Address>| instances.into_iter().map(Address::without_keys).unique().collect::<Vec<_>>();
    let mut sets = vec![blocks(tangle.leaving.iter().filter(is_culprit).collect())];
    if let Some(facts) = tangle.facts {
        sets.push(blocks(tangle.leaving.iter().collect()));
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
    let may_be_wanted = tangle.shift.is_some() || !tangle.rekeys.is_empty();
    sets.into_iter().filter(|blocks| !blocks.is_empty() && !may_be_wanted).unique().map(Remedy::DestroyFirst).collect()
}

fn stages(case: &Case) -> Vec<Remedy> {
    let tangle = case.tangle;
    let changed = tangle
        .component
        .nodes
        .iter()
        .filter(|node| node.is_change() && node.address.is_managed())
        .map(|node| node.address.without_keys());
    let blocks =
        tangle.two_way.iter().chain(&tangle.destroyed_last).chain(&tangle.destroyed_first).cloned().chain(changed);
    let is_staying =
        |block: &Address| !tangle.leaving.iter().any(|gone| gone.without_keys() == *block) || tangle.facts.is_none();
    blocks.unique().take(2 * MOST_SINGLES).filter(is_staying).map(|block| Remedy::ApplyFirst(vec![block])).collect()
}
