//! What goes on in a cycle between creates and destroys: the common ground of its cause and its fixes.

mod rekey;
mod shift;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use rekey::Rekey;
pub use shift::Shift;

use crate::evidence::Reason;
use crate::graph::{self, Component, Wait};
use crate::rebuild::apply::{Facts, Fate};
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::release::Release;

/// Blocks are listed once each, without keys, dependents before what they depend on.
pub struct Tangle<'a> {
    pub component: &'a Component,
    /// Where the inputs are enough to rebuild the cycle.
    pub facts: Option<&'a Facts<'a>>,
    /// The blocks with an object that is destroyed before anything takes its place.
    pub destroyed_first: Vec<Address>,
    /// The blocks with an object that `create_before_destroy` keeps for last.
    pub destroyed_last: Vec<Address>,
    /// The instances that go for good: known from facts, or else guessed from the lack of a create.
    pub leaving: Vec<Address>,
    /// The deposed objects that an earlier apply left.
    pub leftovers: Vec<&'a Node>,
    /// Blocks that depend on each other: one way in state, the other in the configuration.
    pub two_way: Vec<Address>,
    pub shift: Option<Shift>,
    pub rekeys: Vec<Rekey>,
}

impl<'a> Tangle<'a> {
    pub fn new(component: &'a Component, facts: Option<&'a Facts<'a>>, release: Option<Release>) -> Tangle<'a> {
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

        let among_destroys = component.waits.iter().filter(|wait| is_destroy(wait.from) && is_destroy(wait.to));
        let loops = graph::cyclic_components(component.nodes.len(), among_destroys.map(|wait| (wait.from, wait.to)));
        let two_way = facts.and_then(|facts| opposed(component, facts)).unwrap_or_else(|| blocks(loops.concat()));
        let mut leaving = leaving(component, facts);
        // From 0.14 a shift alone no longer cycles, so there it takes the values in state to show one.
        let lists_blocks =
            || component.nodes.iter().any(|node| node.address.is_resource() && node.name.ends_with("(expand)"));
        let is_recent = release.map_or_else(lists_blocks, |release| release.since(0, 14, 0));
        let is_likely =
            || !is_recent && (facts.is_some() || !last.is_empty() || shift::shrinks_a_block(component, &leaving));
        let shift = shift::find(component, facts, &leaving).filter(|shift| shift.matched || is_likely());
        let rekeys = rekey::find(component, facts, &leaving);
        if facts.is_none() && !graph::is_one_component(component.nodes.len(), &component.waits) {
            // The paste is cut off, and may have lost any create.
            leaving.clear();
        }
        let (destroyed_first, destroyed_last, leftovers) = (blocks(first), blocks(last), leftovers(component, facts));
        Tangle { component, facts, destroyed_first, destroyed_last, leaving, leftovers, two_way, shift, rekeys }
    }

    /// Whether an object of the block is destroyed to be made anew.
    pub fn is_replaced(&self, block: &Address) -> bool {
        let mut destroyed = self.component.nodes.iter().filter(|node| node.phase.destroys()).map(|node| &node.address);
        destroyed.any(|address| address.without_keys() == *block && self.leaving.binary_search(address).is_err())
    }

    /// The waits of destroys for what their provisioners name, which releases before 0.13 allow.
    pub fn provisioner_waits(&self) -> impl Iterator<Item = &Wait> {
        let destroys = |node: u32| self.component.nodes[node as usize].phase.destroys();
        self.component.waits.iter().filter(move |wait| wait.reason == Reason::Reference && destroys(wait.from))
    }
}

fn leaving(component: &Component, facts: Option<&Facts>) -> Vec<Address> {
    let staying: FxHashSet<&Address> = match facts {
        Some(facts) => facts
            .instances
            .iter()
            .filter(|instance| !instance.fate.leaves())
            .map(|instance| &*instance.address)
            .collect(),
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
fn leftovers<'a>(component: &'a Component, facts: Option<&Facts>) -> Vec<&'a Node> {
    let deposed = || component.nodes.iter().filter(|node| matches!(node.phase, Phase::DestroyDeposed(_)));
    let Some(facts) = facts else {
        let destroys = component.nodes.iter().filter(|node| node.phase.destroys()).counts_by(|node| &node.address);
        return deposed().filter(|node| destroys[&node.address] > 1).collect();
    };
    let stored =
        facts.instances.iter().flat_map(|instance| instance.leftovers.iter().map(|key| (&*instance.address, key)));
    let stored: FxHashSet<_> = stored.collect();
    deposed()
        .filter(|node| matches!(&node.phase, Phase::DestroyDeposed(key) if stored.contains(&(&node.address, key))))
        .collect()
}

/// The first block in the component that the configuration makes wait for one that state says depends on it,
/// after that dependent.
fn opposed(component: &Component, facts: &Facts) -> Option<Vec<Address>> {
    let blocks = facts.blocks;
    let listed: FxHashSet<u32> =
        component.nodes.iter().filter_map(|node| blocks.named(&node.address.block())).collect();
    let instances =
        facts.instances.iter().filter(|instance| listed.contains(&instance.block) && instance.fate != Fate::Created);
    let pairs = instances.unique_by(|instance| instance.block).flat_map(|instance| {
        let opposes = move |&&block: &&u32| is_configured_to_wait(facts, block, instance.block);
        instance
            .stored_dependencies
            .iter()
            .filter(|block| listed.contains(block))
            .filter(opposes)
            .map(|&block| [instance.block, block])
    });
    let (_, pair) = pairs.map(|pair| (pair.map(|block| blocks.configured_dependencies(block).len()), pair)).min()?;
    Some(pair.map(|block| blocks.get(block).address.clone()).to_vec())
}

fn is_configured_to_wait(facts: &Facts, waiter: u32, awaited: u32) -> bool {
    facts.blocks.configured_dependencies(waiter).binary_search(&awaited).is_ok()
}
