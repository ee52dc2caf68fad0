//! The facts of each run that a candidate takes.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::candidates::{Candidate, Step};
use super::roles::Roles;
use super::survivors;
use crate::findings::moves::{Rename, Shift};
use crate::rebuild::apply::{Facts, Fate, Instance, Refresh};
use crate::terraform::address::{Address, Node};

/// What becomes of an object at the address that it is moved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moved {
    Kept,
    /// It is replaced all the same, where the inputs leave that open.
    ReplacedIfOpen,
}

/// `None` if the candidate cannot be carried out.
pub fn of<'a>(roles: &Roles, candidate: &Candidate, facts: &Facts<'a>, moved: Moved) -> Option<Vec<Facts<'a>>> {
    let facts = match (candidate.moves, &roles.shift, moved) {
        (false, ..) => facts.clone(),
        (_, Some(shift), Moved::Kept) => unshifted(facts, shift, &BTreeSet::new()),
        (_, Some(shift), Moved::ReplacedIfOpen) => unshifted(facts, shift, &survivors::changing(roles.facts?, shift)),
        (_, None, Moved::Kept) => renamed(facts, &roles.renames, Fate::Kept),
        (_, None, Moved::ReplacedIfOpen) => renamed(facts, &roles.renames, Fate::Replaced),
    };
    let facts = if candidate.moves && moved == Moved::Kept { undisturbed(roles, facts) } else { facts };
    let numbers =
        |blocks: &[Address]| blocks.iter().map(|it| facts.blocks.named(&it.block())).collect::<Option<Vec<_>>>();
    let with_cbd = |blocks, value| {
        let edited = numbers(blocks)?.into_iter().flat_map(|block| written_alike(&facts, block));
        Some(vec![Facts { cbd_edits: edited.map(|block| (block, value)).collect(), ..facts.clone() }])
    };
    match &candidate.step {
        Some(Step::AddCbd(blocks)) => with_cbd(blocks, true),
        Some(Step::DropCbd(blocks)) => with_cbd(blocks, false),
        Some(Step::ApplyFirst(blocks)) => {
            Some(applied_first(&facts, &numbers(blocks)?)).filter(|_| !facts.destroys_only)
        }
        Some(Step::DestroyFirst(blocks)) => destroyed_first(&facts, &numbers(blocks)?),
        Some(Step::SkipRefresh) => unrefreshed(&facts).map(|run| vec![run]),
        None => Some(vec![facts]),
    }
}

/// What depends on the objects that were moved has no new values from them to change for.
fn undisturbed<'a>(roles: &Roles, mut facts: Facts<'a>) -> Facts<'a> {
    let is_moved = |it: &Instance| it.object.is_some_and(|object| object.address != *it.address);
    let moved: FxHashSet<u32> = facts.instances.iter().filter(|it| is_moved(it)).map(|it| it.block).collect();
    let blocks = facts.blocks;
    let may_follow =
        |it: &&mut Instance| matches!(it.fate, Fate::Replaced | Fate::Updated) && !roles.blocks.contains(&it.block);
    for instance in facts.instances.iter_mut().filter(may_follow).filter(|it| !moved.contains(&it.block)) {
        if blocks.configured_dependencies(instance.block).iter().any(|block| moved.contains(block)) {
            instance.fate = Fate::Kept;
        }
    }
    facts
}

/// The blocks that an edit of this one changes: the same one in every call of its module.
pub fn written_alike(facts: &Facts, block: u32) -> Vec<u32> {
    let (blocks, config) = (facts.blocks, facts.blocks.graph.config);
    let address = &blocks.get(block).address;
    let Some((module, _)) = config.item_at(address).filter(|_| !address.module.is_empty()) else { return vec![block] };
    let calls =
        config.calls.iter().filter(|call| call.module.as_ref().is_some_and(|it| it.directory == module.directory));
    calls.filter_map(|call| blocks.named(&format!("{}.{}", call.path, address.object))).collect()
}

/// The facts for a new plan, which refreshes state again.
fn replanned<'a>(facts: &Facts<'a>, instances: impl Iterator<Item = Instance<'a>>) -> Facts<'a> {
    let refresh = if facts.refresh == Refresh::Skipped { Refresh::Skipped } else { Refresh::Pending };
    Facts { instances: instances.collect(), refresh, cbd_edits: facts.cbd_edits.clone(), targeted: None, ..*facts }
}

/// `None` if state has been refreshed already, or holds a setting that is at odds with a replacement's order: without
/// refresh, older releases would then destroy the object after making it.
fn unrefreshed<'a>(facts: &Facts<'a>) -> Option<Facts<'a>> {
    let (run, cbd) = (Facts { refresh: Refresh::Skipped, ..facts.clone() }, facts.effective_cbd());
    let is_at_odds =
        |it: &Instance| it.fate == Fate::Replaced && !cbd.contains(it.block as usize) && run.destroys_last(it, false);
    let is_possible =
        facts.refresh == Refresh::Pending && !facts.destroys_only && !run.instances.iter().any(is_at_odds);
    is_possible.then_some(run)
}

/// The items that move are kept, except in the blocks that are `replaced` all the same. New items are created.
fn unshifted<'a>(facts: &Facts<'a>, shift: &Shift, replaced: &BTreeSet<u32>) -> Facts<'a> {
    let (destinations, followers) = (shift.destinations(), survivors::followers(facts, shift));
    let taken: FxHashSet<usize> = destinations.iter().copied().collect();
    let added: Vec<usize> = (0..shift.new_length()).filter(|index| !taken.contains(index)).collect();
    let mut instances = Vec::new();
    for instance in &facts.instances {
        let Some((counter, old)) = shift.index_of(&instance.address).filter(|_| instance.address.is_managed()) else {
            instances.push(instance.clone());
            continue;
        };
        let at = |index| Arc::new(instance.address.with_key_at(counter.places() - 1, shift.key(&counter, index)));
        let Some(&new) = shift.new_index.get(old).filter(|_| instance.object.is_some()) else { continue };
        let is_replaced = replaced.contains(&instance.block);
        let fate = match new {
            None => Fate::Deleted,
            Some(new) if new == old && (is_replaced || !followers.contains(&instance.block)) => instance.fate,
            Some(_) if is_replaced || instance.object.is_some_and(|object| object.tainted) => Fate::Replaced,
            Some(_) => Fate::Kept,
        };
        let module_is_gone = fate.leaves() && !counter.is_resource();
        instances.push(Instance { address: at(destinations[old]), fate, module_is_gone, ..instance.clone() });
        instances.extend(added.iter().filter(|_| old == 0).map(|&index| Instance {
            address: at(index),
            fate: Fate::Created,
            object: None,
            stored_dependencies: Arc::default(),
            leftovers: Vec::new(),
            module_is_gone: false,
            ..instance.clone()
        }));
    }
    replanned(facts, instances.into_iter())
}

fn renamed<'a>(facts: &Facts<'a>, renames: &[Rename], fate: Fate) -> Facts<'a> {
    let created = facts.instances.iter().filter(|instance| instance.fate == Fate::Created);
    let created: FxHashSet<&Address> = created.map(|instance| &*instance.address).collect();
    let moved = |instance: &Instance<'a>| {
        let address = Rename::follow_any(renames, &instance.address).filter(|address| created.contains(address))?;
        let block = facts.blocks.named(&address.block())?;
        Some(Instance { address: Arc::new(address), block, fate, module_is_gone: false, ..instance.clone() })
    };
    let moved: Vec<Option<Instance>> = facts.instances.iter().map(moved).collect();
    let filled: FxHashSet<Arc<Address>> = moved.iter().flatten().map(|instance| instance.address.clone()).collect();
    let instances = facts.instances.iter().zip(moved).filter(|(instance, _)| !filled.contains(&instance.address));
    replanned(facts, instances.map(|(instance, moved)| moved.unwrap_or_else(|| instance.clone())))
}

fn applied_first<'a>(facts: &Facts<'a>, targets: &[u32]) -> Vec<Facts<'a>> {
    let blocks = facts.blocks;
    let mut targeted = FixedBitSet::with_capacity(blocks.list.len());
    for &target in targets {
        targeted.extend(blocks.configured_dependencies(target).iter().chain([&target]).map(|&block| block as usize));
    }
    // An orphan has no configuration, but its provider does.
    let orphans = facts.instances.iter().filter(|instance| targets.contains(&instance.block));
    let providers = orphans.filter_map(|it| blocks.graph.find(&Node::parse(it.object?.provider.as_deref()?)));
    let awaited = blocks.graph.awaited(providers, |_| true);
    targeted.extend(awaited.ones().filter_map(|vertex| Some(blocks.of_vertex(vertex as u32)? as usize)));

    let first = Facts { targeted: Some(targeted), ..replanned(facts, facts.instances.iter().cloned()) };
    let cbd = first.effective_cbd();
    let applied = |instance: &Instance<'a>| match instance.fate {
        _ if !first.takes_part(instance.block) => Some(instance.clone()),
        Fate::Deleted | Fate::Forgotten => None,
        _ => Some(Instance {
            fate: Fate::Kept,
            stored_dependencies: blocks.configured_dependencies(instance.block).into(),
            stored_cbd: Some(cbd.contains(instance.block as usize)),
            leftovers: Vec::new(),
            ..instance.clone()
        }),
    };
    let second = replanned(facts, facts.instances.iter().filter_map(applied));
    vec![first, second]
}

/// `None` if the destroy would take along an object that is to stay, as it does with every dependent.
fn destroyed_first<'a>(facts: &Facts<'a>, targets: &[u32]) -> Option<Vec<Facts<'a>>> {
    let is_target = |instance: &Instance| instance.fate == Fate::Deleted && targets.contains(&instance.block);
    let (first, rest): (Vec<_>, Vec<_>) = facts.instances.iter().cloned().partition(is_target);
    let depends_on_target = |instance: &Instance| {
        let configured = facts.blocks.configured_dependencies(instance.block);
        instance.stored_dependencies.iter().chain(configured).any(|block| targets.contains(block))
    };
    if rest.iter().filter(|it| it.object.is_some() && it.address.is_managed()).any(depends_on_target) {
        return None;
    }
    Some(vec![Facts { destroys_only: true, ..replanned(facts, first.into_iter()) }, replanned(facts, rest.into_iter())])
}
