//! The part that each block plays in a cycle between creates and destroys. Its cause and fixes follow from that.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Moved;
use crate::evidence::{Certainty, Reason};
use crate::findings::Context;
use crate::findings::cycle::{FoundCycle, has_holes, provider};
use crate::findings::moves::{self, Rename, Shift, Shifts};
use crate::graph::{self, Component, Wait};
use crate::rebuild::apply::{Facts, Fate, Fitted};
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

/// Blocks are listed once each, without keys, dependents before what they depend on.
pub struct Roles<'a> {
    pub context: &'a Context<'a>,
    pub component: &'a Component,
    /// The release that failed, or the likeliest.
    pub release: Release,
    /// No guess at the waits explains the error.
    pub is_rough: bool,
    pub is_cut_off: bool,
    pub fitted: Option<&'a Fitted<'a>>,
    /// The likeliest of those that fit.
    pub facts: Option<&'a Facts<'a>>,
    /// The numbers that those facts give to the blocks of the cycle.
    pub blocks: FxHashSet<u32>,
    /// The blocks with an object that is destroyed before anything takes its place.
    pub destroyed_first: Vec<Address>,
    /// The blocks with an object that `create_before_destroy` keeps for last.
    pub destroyed_last: Vec<Address>,
    /// The instances that go for good, sorted: known from facts, or else guessed from the lack of a create.
    pub leaving: Vec<Address>,
    /// The instances with a deposed object that an earlier apply left.
    pub leftovers: Vec<&'a Address>,
    /// Blocks that depend on each other: one way in state, the other in the configuration.
    pub two_way: Vec<Address>,
    pub shift: Option<Arc<Shift>>,
    pub renames: Vec<Rename>,
}

impl<'a> Roles<'a> {
    pub fn new(context: &'a Context, cycle: &'a FoundCycle, fitted: Option<&'a Fitted>, moved: &Moved) -> Roles<'a> {
        let (component, facts) = (&cycle.component, fitted.map(|fitted| &fitted.candidates[0]));
        let node = |index: u32| &component.nodes[index as usize];
        let is_destroy = |index: u32| node(index).phase.destroys() && node(index).address.is_managed();
        let mut waits_for_change = vec![false; component.nodes.len()];
        let mut destroys_awaited = vec![0; component.nodes.len()];
        for wait in component.waits.iter().filter(|wait| is_destroy(wait.from)) {
            waits_for_change[wait.from as usize] |= node(wait.to).is_change() && wait.reason != Reason::Reference;
            destroys_awaited[wait.from as usize] += usize::from(is_destroy(wait.to));
        }
        let goes_last =
            |&index: &u32| waits_for_change[index as usize] || matches!(node(index).phase, Phase::DestroyDeposed(_));
        let destroys = (0..component.nodes.len() as u32).filter(|&index| is_destroy(index));
        let destroys = destroys.sorted_by_key(|&index| (destroys_awaited[index as usize], &node(index).name));
        let (last, first): (Vec<u32>, Vec<u32>) = destroys.partition(goes_last);
        let blocks =
            |nodes: Vec<u32>| nodes.into_iter().map(|index| node(index).address.without_keys()).unique().collect();
        // A rough guess closes its loops with any waits, so they show no reversed dependency.
        let is_told = |wait: &&Wait| !cycle.is_rough || wait.certainty != Certainty::Inferred;
        let among_destroys =
            component.waits.iter().filter(|it| is_destroy(it.from) && is_destroy(it.to) && is_told(it));
        let loops = graph::cyclic_components(component.nodes.len(), among_destroys.map(|wait| (wait.from, wait.to)));

        let assumed = cycle.assumed.as_ref().map(|it| Release { tool: context.release().tool, ..it.release });
        let mut roles = Roles {
            context,
            component,
            release: context.named_release().or(assumed).unwrap_or(context.release()),
            is_rough: cycle.is_rough,
            is_cut_off: cycle.truncated,
            blocks: component.nodes.iter().filter_map(|node| facts?.blocks.named(&node.address.block())).collect(),
            fitted,
            facts,
            destroyed_first: blocks(first),
            destroyed_last: blocks(last),
            leaving: leaving(component, facts),
            leftovers: leftovers(component, facts),
            two_way: facts.and_then(|facts| opposed(component, facts)).unwrap_or_else(|| blocks(loops.concat())),
            shift: None,
            renames: Vec::new(),
        };
        let known = component.nodes.iter().find_map(|node| moved.shifts.displacing(&node.address)).cloned();
        roles.shift = known.or_else(|| roles.guessed_shift(&moved.shifts).map(Arc::new));
        roles.renames = moved.renames.as_ref().map_or_else(|| roles.new_keys(), |renames| roles.concerning(renames));
        if facts.is_none() && has_holes(component) {
            // The paste is cut off, and may have lost any create.
            roles.leaving.clear();
        }
        roles
    }

    pub fn leaves(&self, address: &Address) -> bool {
        self.leaving.binary_search(address).is_ok()
    }

    /// Whether an object of the block is destroyed to be made anew.
    pub fn is_replaced(&self, block: &Address) -> bool {
        let destroyed = self.component.nodes.iter().filter(|node| node.phase.destroys()).map(|node| &node.address);
        destroyed.filter(|it| it.object == block.object).any(|it| it.without_keys() == *block && !self.leaves(it))
    }

    /// Whether an instance of one of the blocks goes for good.
    pub fn loses_any(&self, blocks: &[Address]) -> bool {
        self.leaving.iter().any(|gone| blocks.contains(&gone.without_keys()))
    }

    /// Whether the configuration is in sight, and no longer has the block.
    pub fn is_known_gone(&self, block: &Address) -> bool {
        let graph = self.context.graph;
        self.context.config.is_some() && !graph.is_hidden(block) && graph.block(block).is_none()
    }

    /// Whether a fix may ask for an edit of the block. One out of sight that is only destroyed may well be gone,
    /// though 0.11 often lists no create.
    pub fn can_edit(&self, block: &Address) -> bool {
        let is_listed = |node: &Node| !node.phase.destroys() && node.address.without_keys() == *block;
        let is_there = self.context.graph.block(block).is_some()
            || !self.is_known_gone(block)
                && (self.shift.is_some()
                    || !self.release.has(Switch::Hcl2)
                    || self.is_replaced(block)
                    || self.component.nodes.iter().any(is_listed));
        is_there && !self.context.keep.covers_address(&block.to_string())
    }

    /// Whether other values of the variables, or another item removed, would make its moves the wrong ones.
    pub fn doubts_shift(&self) -> bool {
        self.shift.as_ref().is_some_and(|shift| shift.certainty() == Certainty::Inferred)
    }

    pub fn has_provider(&self) -> bool {
        provider(self.component).is_some()
    }

    /// The waits of destroys for what their provisioners name, which releases before 0.13 allow.
    pub fn provisioner_waits(&self) -> impl Iterator<Item = &Wait> {
        let destroys = |node: u32| self.component.nodes[node as usize].phase.destroys();
        self.component.waits.iter().filter(move |wait| wait.reason == Reason::Reference && destroys(wait.from))
    }

    /// From 0.14 a shift alone no longer cycles, so there it takes values to show one.
    fn guessed_shift(&self, shifts: &Shifts) -> Option<Shift> {
        let nodes = || self.component.nodes.iter().filter(|node| node.address.is_managed());
        let lists_blocks =
            || self.component.nodes.iter().any(|it| it.address.is_resource() && it.name.ends_with("(expand)"));
        if self.context.named_release().map_or_else(lists_blocks, |it| it.has(Switch::RefreshKeepsInheritedCbd)) {
            return None;
        }
        let Some(facts) = self.facts else {
            // Many blocks have a `[0]` that belongs to no list.
            let shrinking: FxHashSet<String> = self.leaving.iter().map(Address::block).collect();
            let shrinks = nodes().any(|node| node.is_change() && shrinking.contains(&node.address.block()));
            let changing = nodes().map(|node| &node.address).filter(|address| !self.leaves(address));
            return shifts.guess(changing, self.leaving.iter()).filter(|_| shrinks || !self.destroyed_last.is_empty());
        };
        let modules: FxHashSet<String> = self.component.nodes.iter().map(|node| node.address.module_path()).collect();
        let with = |fates: &'static [Fate]| {
            let instances = facts.instances.iter().filter(|it| it.object.is_some() && fates.contains(&it.fate));
            instances.map(|it| &*it.address).filter(|it| it.is_managed() && modules.contains(&it.module_path()))
        };
        let shift = shifts.guess(with(&[Fate::Replaced, Fate::Updated]), with(&[Fate::Deleted]))?;
        (shift.list.is_some() || shift.counters.iter().any(|counter| self.may_pick_items(counter))).then_some(shift)
    }

    /// Instances differ by item only if their block uses `count.index` and takes some input. One out of sight may.
    fn may_pick_items(&self, counter: &Address) -> bool {
        let declared = self.context.graph.config.item_at(counter).filter(|_| counter.is_resource());
        declared.is_none_or(|(module, item)| {
            let is_input =
                |target: &str| ["var.", "local.", "data.", "module."].iter().any(|it| target.starts_with(it));
            let text = module.text(item.span);
            text.contains("count.index")
                && (text.contains("[\"") || item.references.iter().any(|it| is_input(&it.target)))
        })
    }

    /// The renames that the names in the cycle show.
    fn new_keys(&self) -> Vec<Rename> {
        let created = self.component.nodes.iter().filter(|node| node.is_change()).map(|node| &node.address);
        moves::renames(&[], &self.leaving.iter().collect_vec(), &created.collect_vec(), &[])
    }

    /// Those that give an object of the cycle a new address, with the other instances of the same blocks.
    fn concerning(&self, renames: &[Rename]) -> Vec<Rename> {
        let renamed = self.leaving.iter().flat_map(|it| (0..it.places()).map(|place| it.up_to(place)));
        let renamed = renamed.filter(|from| renames.binary_search_by_key(&from, |rename| &rename.from).is_ok());
        let blocks: FxHashSet<Address> = renamed.map(|from| from.instance(None)).collect();
        renames.iter().filter(|it| !blocks.is_empty() && blocks.contains(&it.from.instance(None))).cloned().collect()
    }
}

fn leaving(component: &Component, facts: Option<&Facts>) -> Vec<Address> {
    let staying: FxHashSet<&Address> = match facts {
        Some(facts) => facts.instances.iter().filter(|it| !it.fate.leaves()).map(|it| &*it.address).collect(),
        None => {
            // A block that is still expanded keeps its one instance, unless it now has keys.
            let keyed = component.nodes.iter().filter(|node| node.address != node.address.without_keys());
            let keyed: FxHashSet<String> = keyed.map(|node| node.address.block()).collect();
            let stays = |node: &&Node| {
                node.is_change() || (node.phase == Phase::Expand && !keyed.contains(&node.address.block()))
            };
            component.nodes.iter().filter(stays).map(|node| &node.address).collect()
        }
    };
    let destroyed = component.nodes.iter().filter(|node| node.phase == Phase::Destroy && node.address.is_managed());
    destroyed.map(|node| &node.address).filter(|address| !staying.contains(address)).cloned().sorted().collect()
}

/// Without state, a leftover shows as a second destroy of one instance.
fn leftovers<'a>(component: &'a Component, facts: Option<&Facts>) -> Vec<&'a Address> {
    let instances = facts.iter().flat_map(|facts| &facts.instances);
    let stored: FxHashSet<_> = instances.flat_map(|it| it.leftovers.iter().map(|key| (&*it.address, key))).collect();
    let destroys = component.nodes.iter().filter(|node| node.phase.destroys()).counts_by(|node| &node.address);
    let is_leftover = |node: &&Node| match &node.phase {
        Phase::DestroyDeposed(key) if facts.is_some() => stored.contains(&(&node.address, key)),
        Phase::DestroyDeposed(_) => destroys[&node.address] > 1,
        _ => false,
    };
    component.nodes.iter().filter(is_leftover).map(|node| &node.address).unique().collect()
}

/// The first block in the component that the configuration makes wait for one that state says depends on it,
/// after that dependent.
fn opposed(component: &Component, facts: &Facts) -> Option<Vec<Address>> {
    let blocks = facts.blocks;
    let listed: FxHashSet<u32> = component.nodes.iter().filter_map(|it| blocks.named(&it.address.block())).collect();
    let instances = facts.instances.iter().filter(|it| listed.contains(&it.block) && it.fate != Fate::Created);
    let pairs = instances.unique_by(|instance| instance.block).flat_map(|instance| {
        let opposes = |&&block: &&u32| blocks.configured_dependencies(block).binary_search(&instance.block).is_ok();
        let stored = instance.stored_dependencies.iter().filter(|block| listed.contains(block));
        stored.filter(opposes).map(|&block| [instance.block, block])
    });
    let (_, pair) = pairs.map(|pair| (pair.map(|block| blocks.configured_dependencies(block).len()), pair)).min()?;
    Some(pair.map(|block| blocks.get(block).address.clone()).to_vec())
}
