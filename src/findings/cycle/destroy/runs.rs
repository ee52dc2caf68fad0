//! The facts of each run that a fix takes.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::survivors;
use crate::findings::moves::{Rename, Shift};
use crate::rebuild::apply::{Facts, Fate, Instance, Refresh};
use crate::terraform::address::{Address, Key, Node};

/// The facts for a new plan, which refreshes state again.
fn replanned<'a>(facts: &Facts<'a>, instances: impl Iterator<Item = Instance<'a>>) -> Facts<'a> {
    let refresh = if facts.refresh == Refresh::Skipped { Refresh::Skipped } else { Refresh::Pending };
    Facts { instances: instances.collect(), refresh, cbd_edits: facts.cbd_edits.clone(), targeted: None, ..*facts }
}

/// `None` if state has been refreshed already, or holds a setting that is at odds with a replacement's order: without
/// refresh, older releases would then destroy the object after making it.
pub fn unrefreshed<'a>(facts: &Facts<'a>) -> Option<Facts<'a>> {
    let (run, flags) = (Facts { refresh: Refresh::Skipped, ..facts.clone() }, facts.effective_cbd());
    let is_at_odds = |instance: &Instance| {
        instance.fate == Fate::Replaced
            && !flags.contains(instance.block as usize)
            && run.destroys_last(instance, false)
    };
    let is_possible =
        facts.refresh == Refresh::Pending && !facts.destroys_only && !run.instances.iter().any(is_at_odds);
    is_possible.then_some(run)
}

/// The items that move are kept, except in the blocks that are `replaced` all the same.
pub fn unshifted<'a>(facts: &Facts<'a>, shift: &Shift, replaced: &BTreeSet<u32>) -> Facts<'a> {
    let (destinations, followers) = (shift.destinations(), survivors::followers(facts, shift));
    let moved = |instance: &Instance<'a>| {
        let Some((counter, old)) = shift.index_of(&instance.address).filter(|&(_, old)| old < destinations.len())
        else {
            return instance.clone();
        };
        let address =
            Arc::new(instance.address.with_key_at(counter.places() - 1, Some(Key::Index(destinations[old] as u64))));
        let fate = match shift.new_index[old] {
            _ if instance.object.is_none() => Fate::Kept,
            None => Fate::Deleted,
            Some(new) if new == old && (replaced.contains(&instance.block) || !followers.contains(&instance.block)) => {
                instance.fate
            }
            Some(_) if replaced.contains(&instance.block) => Fate::Replaced,
            Some(_) => Fate::Kept,
        };
        let module_is_gone = fate.leaves() && !counter.is_resource();
        Instance { address, fate, module_is_gone, ..instance.clone() }
    };
    replanned(facts, facts.instances.iter().map(moved))
}

pub fn renamed<'a>(facts: &Facts<'a>, renames: &[Rename], fate: Fate) -> Facts<'a> {
    let created: FxHashSet<&Address> = facts
        .instances
        .iter()
        .filter(|instance| instance.fate == Fate::Created)
        .map(|instance| &*instance.address)
        .collect();
    let destination = |address: &Address| {
        renames.iter().find_map(|rename| rename.follow(address)).filter(|address| created.contains(address))
    };
    let filled: FxHashSet<Address> =
        facts.instances.iter().filter_map(|instance| destination(&instance.address)).collect();
    let moved = |instance: &Instance<'a>| match destination(&instance.address) {
        Some(address) => Instance { address: Arc::new(address), fate, ..instance.clone() },
        None => instance.clone(),
    };
    replanned(facts, facts.instances.iter().filter(|instance| !filled.contains(&*instance.address)).map(moved))
}

pub fn applied_first<'a>(facts: &Facts<'a>, targets: &[u32]) -> Vec<Facts<'a>> {
    let blocks = facts.blocks;
    let mut targeted = FixedBitSet::with_capacity(blocks.list.len());
    for &target in targets {
        targeted.extend(blocks.configured_dependencies(target).iter().chain([&target]).map(|&block| block as usize));
    }
    // An orphan has no configuration, but its provider does.
    let orphans = facts.instances.iter().filter(|instance| targets.contains(&instance.block));
    let providers =
        orphans.filter_map(|instance| blocks.graph.find(&Node::parse(instance.object?.provider.as_deref()?)));
    targeted.extend(
        blocks
            .graph
            .awaited(providers, |_| true)
            .ones()
            .filter_map(|vertex| Some(blocks.of_vertex(vertex as u32)? as usize)),
    );

    let first = Facts { targeted: Some(targeted), ..replanned(facts, facts.instances.iter().cloned()) };
    let flags = first.effective_cbd();
    let applied = |instance: &Instance<'a>| match instance.fate {
        _ if !first.takes_part(instance.block) => Some(instance.clone()),
        Fate::Deleted | Fate::Forgotten => None,
        _ => Some(Instance {
            fate: Fate::Kept,
            stored_dependencies: blocks.configured_dependencies(instance.block).into(),
            stored_cbd: Some(flags.contains(instance.block as usize)),
            leftovers: Vec::new(),
            ..instance.clone()
        }),
    };
    let second = replanned(facts, facts.instances.iter().filter_map(applied));
    vec![first, second]
}

/// `None` if the destroy would take along an object that is to stay, as it does with every dependent.
pub fn destroyed_first<'a>(facts: &Facts<'a>, targets: &[u32]) -> Option<Vec<Facts<'a>>> {
    let is_target = |instance: &&Instance| instance.fate == Fate::Deleted && targets.contains(&instance.block);
    let depends_on_target = |instance: &&Instance| {
        let configured = facts.blocks.configured_dependencies(instance.block);
        instance.stored_dependencies.iter().chain(configured).any(|block| targets.contains(block))
    };
    let existing =
        || facts.instances.iter().filter(|instance| instance.object.is_some() && instance.address.is_managed());
    if existing().filter(|instance| !is_target(instance)).any(|instance| depends_on_target(&instance)) {
        return None;
    }
    let first = Facts { destroys_only: true, ..replanned(facts, facts.instances.iter().filter(is_target).cloned()) };
    Some(vec![first, replanned(facts, facts.instances.iter().filter(|instance| !is_target(instance)).cloned())])
}
