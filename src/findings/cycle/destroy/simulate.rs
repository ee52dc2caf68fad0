//! Checks a remedy by applying it to a copy of the facts and rebuilding the graph of each run that it takes.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{Remedy, survivors};
use crate::findings::cycle::destroy::tangle::{Rekey, Shift, Tangle};
use crate::rebuild::apply::{Facts, Fate, Fitted, Instance, Refresh};
use crate::terraform::address::{Address, Key, Node};

/// Larger sets of blocks are not narrowed.
const MOST_NARROWED: usize = 12;

/// How a remedy that was not refuted fared, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It ends the cycle whatever the inputs leave open.
    Always,
    /// It does so for the likeliest facts.
    Sometimes,
    Untried,
}

pub struct Trial<'a> {
    tangle: &'a Tangle<'a>,
    /// The likeliest first.
    facts: Vec<Facts<'a>>,
    /// The blocks of the run's other cycles, which an edit for this one may leave.
    others: FxHashSet<u32>,
    planned: bool,
}

impl<'a> Trial<'a> {
    pub fn new(tangle: &'a Tangle<'a>, fitted: &Fitted<'a>) -> Option<Trial<'a>> {
        let likeliest = fitted.candidates.first()?;
        let ours: FxHashSet<u32> =
            tangle.component.nodes.iter().filter_map(|node| likeliest.blocks.named(&node.address.block())).collect();
        let others =
            likeliest.cycling_blocks().ok()?.into_iter().flatten().filter(|block| !ours.contains(block)).collect();
        let facts = fitted.candidates.iter().cloned().chain(fitted.with_unlisted_changes()).collect();
        Some(Trial { tangle, facts, others, planned: fitted.planned })
    }

    /// `None` if it fails even for the likeliest facts.
    pub fn verdict(&self, remedy: &Remedy) -> Option<Verdict> {
        let holds = |facts: &Facts<'a>, worst: bool| {
            self.runs(remedy, facts, worst).is_some_and(|runs| self.go_through(remedy, &runs))
        };
        let always = || !self.reaches_unknown(remedy) && self.facts.iter().all(|facts| holds(facts, true));
        holds(&self.facts[0], false).then(|| if always() { Verdict::Always } else { Verdict::Sometimes })
    }

    /// Turning the flag off also turns it off upstream, where only a plan shows what else changes.
    fn reaches_unknown(&self, remedy: &Remedy) -> bool {
        let (Remedy::DropFlag(flagged), false) = (remedy, self.planned) else { return false };
        let blocks = self.facts[0].blocks;
        let listed: FxHashSet<String> = self.tangle.component.nodes.iter().map(|node| node.address.block()).collect();
        let flagged = flagged.iter().filter_map(|block| blocks.named(&block.block()));
        let mut upstream = flagged.flat_map(|block| blocks.configured_dependencies(block));
        upstream.any(|&block| !listed.contains(&blocks.get(block).address.block()))
    }

    /// The remedy without the blocks that it can do without.
    pub fn narrowed(&self, remedy: Remedy) -> Remedy {
        let (mut blocks, make): (_, fn(Vec<Address>) -> Remedy) = match remedy {
            Remedy::AddFlag(blocks) => (blocks, Remedy::AddFlag),
            Remedy::DropFlag(blocks) => (blocks, Remedy::DropFlag),
            other => return other,
        };
        for index in (0..blocks.len()).rev().filter(|_| blocks.len() <= MOST_NARROWED).collect::<Vec<_>>() {
            let fewer = [&blocks[..index], &blocks[index + 1..]].concat();
            if !fewer.is_empty() && self.verdict(&make(fewer.clone())) == Some(Verdict::Always) {
                blocks = fewer;
            }
        }
        make(blocks)
    }

    /// A run that the remedy itself starts must have no cycle at all.
    fn go_through(&self, remedy: &Remedy, runs: &[Facts]) -> bool {
        runs.iter().enumerate().all(|(number, run)| {
            let is_users_own = number + 1 == runs.len() && *remedy != Remedy::SkipRefresh;
            run.cycling_blocks()
                .is_ok_and(|cycles| cycles.iter().flatten().all(|block| is_users_own && self.others.contains(block)))
        })
    }

    /// The facts of each run. With `worst`, an object that is moved is replaced all the same where that is open.
    fn runs(&self, remedy: &Remedy, facts: &Facts<'a>, worst: bool) -> Option<Vec<Facts<'a>>> {
        let numbers = |blocks: &[Address]| {
            blocks.iter().map(|block| facts.blocks.named(&block.block())).collect::<Option<Vec<u32>>>()
        };
        let flagged = |blocks, flag| {
            Some(vec![Facts {
                flag_edits: numbers(blocks)?.into_iter().map(|block| (block, flag)).collect(),
                ..facts.clone()
            }])
        };
        match remedy {
            Remedy::Unshift => {
                let shift = self.tangle.shift.as_ref()?;
                let replaced = if worst { survivors::unsettled(&self.facts[0], shift) } else { BTreeSet::new() };
                Some(vec![unshifted(facts, shift, &replaced)])
            }
            Remedy::Rekey => {
                Some(vec![rekeyed(facts, &self.tangle.rekeys, if worst { Fate::Replaced } else { Fate::Kept })])
            }
            Remedy::AddFlag(blocks) => flagged(blocks, true),
            Remedy::DropFlag(blocks) => flagged(blocks, false),
            Remedy::ApplyFirst(blocks) => {
                Some(applied_first(facts, &numbers(blocks)?)).filter(|_| !facts.destroys_only)
            }
            Remedy::DestroyFirst(blocks) => destroyed_first(facts, &numbers(blocks)?),
            Remedy::SkipRefresh => unrefreshed(facts).map(|run| vec![run]),
        }
    }
}

/// The facts for a new plan, which refreshes state again.
fn replanned<'a>(facts: &Facts<'a>, instances: impl Iterator<Item = Instance<'a>>) -> Facts<'a> {
    let refresh = if facts.refresh == Refresh::Skipped { Refresh::Skipped } else { Refresh::Pending };
    Facts { instances: instances.collect(), refresh, flag_edits: facts.flag_edits.clone(), targeted: None, ..*facts }
}

/// `None` if state has been refreshed already, or holds a flag that is at odds with a replacement's order: without
/// refresh, older releases would then destroy the object after making it.
fn unrefreshed<'a>(facts: &Facts<'a>) -> Option<Facts<'a>> {
    let (run, flags) = (Facts { refresh: Refresh::Skipped, ..facts.clone() }, facts.effective_flags());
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

pub fn rekeyed<'a>(facts: &Facts<'a>, rekeys: &[Rekey], fate: Fate) -> Facts<'a> {
    let created: FxHashSet<&Address> = facts
        .instances
        .iter()
        .filter(|instance| instance.fate == Fate::Created)
        .map(|instance| &*instance.address)
        .collect();
    let destination = |address: &Address| {
        let rekey = rekeys.iter().find(|rekey| {
            address.places() >= rekey.from.places() && address.up_to(rekey.from.places() - 1) == rekey.from
        })?;
        let place = rekey.to.places() - 1;
        Some(address.with_key_at(place, rekey.to.key_at(place).cloned())).filter(|address| created.contains(address))
    };
    let filled: FxHashSet<Address> =
        facts.instances.iter().filter_map(|instance| destination(&instance.address)).collect();
    let moved = |instance: &Instance<'a>| match destination(&instance.address) {
        Some(address) => Instance { address: Arc::new(address), fate, ..instance.clone() },
        None => instance.clone(),
    };
    replanned(facts, facts.instances.iter().filter(|instance| !filled.contains(&*instance.address)).map(moved))
}

fn applied_first<'a>(facts: &Facts<'a>, targets: &[u32]) -> Vec<Facts<'a>> {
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
    let flags = first.effective_flags();
    let applied = |instance: &Instance<'a>| match instance.fate {
        _ if !first.takes_part(instance.block) => Some(instance.clone()),
        Fate::Deleted | Fate::Forgotten => None,
        _ => Some(Instance {
            fate: Fate::Kept,
            stored_dependencies: blocks.configured_dependencies(instance.block).into(),
            stored_flag: Some(flags.contains(instance.block as usize)),
            leftovers: Vec::new(),
            ..instance.clone()
        }),
    };
    let second = replanned(facts, facts.instances.iter().filter_map(applied));
    vec![first, second]
}

/// `None` if the destroy would take along an object that is to stay, as it does with every dependent.
fn destroyed_first<'a>(facts: &Facts<'a>, targets: &[u32]) -> Option<Vec<Facts<'a>>> {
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
