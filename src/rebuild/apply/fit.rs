//! Finds the facts that give exactly the cycles that Terraform reported, where the inputs leave some open.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::Cycles;
use super::blocks::Blocks;
use super::facts::{Facts, Fate, Instance};
use super::fitted::Fitted;
use super::gather::Gathering;
use super::graph::TooLarge;
use super::stored::Stored;
use crate::graph::{self, Component, Wait};
use crate::infer;
use crate::model::clues::Order;
use crate::model::plan::{Change, Plan};
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::refresh::Refresh;

/// Every combination of this many doubts is tried.
const MOST_DOUBTS: usize = 5;
/// The orders of adding edges that are tried where the order matters, and the work that they may take.
const RUNS: u64 = 200;
pub const MOST_WAITS_BUILT: usize = 200_000;
/// Past this many waits in all candidates, like instances are joined sparsely.
const MOST_WAITS_LISTED: usize = 1_000_000;

/// Something about one block that the inputs do not show.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Doubt {
    /// Whether instances that are destroyed are also made again.
    Replaced(u32),
    /// Whether state says `create_before_destroy`.
    StoredCbd(u32),
}

/// With no `reported` cycles, every set of facts that the inputs allow fits.
pub fn fit<'a>(
    blocks: &'a Blocks<'a>,
    stored: &'a Stored,
    plan: Option<&Plan>,
    reported: &[&[Node]],
) -> Result<Option<Fitted<'a>>, TooLarge> {
    let planned = plan.is_some_and(|plan| plan.complete);
    let mut gathering = Gathering::new(blocks, &stored.state, stored.refresh);
    let is_moved =
        |change: &Change| change.previous_address.as_ref().is_some_and(|old| Some(old) != change.address.as_ref());
    let has_moves = stored.has_moves || plan.is_some_and(|plan| plan.changes.iter().any(is_moved));
    let unsized_blocks = if planned { FxHashSet::default() } else { gathering.follow_configuration() };
    plan.into_iter().for_each(|plan| gathering.follow_plan(plan));
    let nodes = || reported.iter().copied().flatten();
    let Some(only_destroyed) = follow_error(&mut gathering, nodes(), &unsized_blocks, planned) else { return Ok(None) };
    let likeliest = gathering.finish();

    let lacks_cbd = |instance: &&Instance| instance.fate == Fate::Deleted && instance.stored_cbd.is_none();
    let listed: FxHashSet<String> = nodes().map(|node| node.address.block()).collect();
    let matters = |instance: &&Instance| reported.is_empty() || listed.contains(&instance.address.block());
    let settings =
        likeliest.instances.iter().filter(lacks_cbd).filter(matters).map(|instance| Doubt::StoredCbd(instance.block));
    let removed = likeliest.instances.iter().filter(|instance| instance.fate == Fate::Deleted).filter(matters);
    let provider_choices = removed.map(|instance| blocks.providers(instance).len()).max().unwrap_or(0);
    // Values can be given on the command line, so a count that was worked out is doubted if it does not fit.
    for trusts_counts in [true, false] {
        let open = |instance: &&Instance| {
            only_destroyed.contains(&*instance.address)
                && !planned
                && (!trusts_counts || unsized_blocks.contains(&instance.block))
        };
        let fates = likeliest.instances.iter().filter(open).map(|instance| Doubt::Replaced(instance.block));
        let doubts: Vec<Doubt> = fates.chain(settings.clone()).unique().collect();
        let mut variants = variants(&likeliest, &doubts, &only_destroyed);
        if !trusts_counts && !planned && nodes().all(|node| !node.is_change()) {
            variants.push(full_destroy(&likeliest));
        }
        variants.extend(
            (1..provider_choices).map(|provider_choice| Facts { provider_choice, ..variants[0].clone() }).collect_vec(),
        );
        if stored.may_skip_refresh && stored.refresh == Refresh::Pending {
            let unrefreshed = Facts { refresh: Refresh::Skipped, ..variants[0].clone() };
            variants.extend(unrefreshed.cycling_blocks()?.is_empty().then_some(unrefreshed));
        }
        let mut fitted =
            Fitted { candidates: Vec::new(), planned, has_moves, components: Vec::new(), is_sparse: false };
        let most_edges = MOST_WAITS_LISTED / variants.len();
        for mut facts in variants {
            if let Some(Cycles { components, is_sparse }) = some_run_reproduces(&mut facts, reported, most_edges)? {
                fitted.is_sparse |= is_sparse && fitted.candidates.is_empty();
                fitted.candidates.push(facts);
                fitted.components.push(components);
            }
        }
        if !fitted.candidates.is_empty() {
            return Ok(Some(fitted));
        }
    }
    Ok(None)
}

/// Takes the fates that the names show. Returns the instances listed with a plain destroy and no create, or
/// `None` if state lacks an object that is destroyed.
fn follow_error<'n>(
    gathering: &mut Gathering,
    nodes: impl Iterator<Item = &'n Node> + Clone,
    unsized_blocks: &FxHashSet<u32>,
    planned: bool,
) -> Option<FxHashSet<Address>> {
    let changed: FxHashSet<_> = nodes.clone().filter(|node| node.is_change()).map(|node| &node.address).collect();
    for address in &changed {
        let instance = gathering.instance(address)?;
        if !instance.fate.has_change() {
            instance.fate = if instance.object.is_some() { Fate::Updated } else { Fate::Created };
        }
        // A data source that is read during the apply has left the refreshed state.
        if !address.is_managed() && !planned {
            instance.stored_dependencies = Default::default();
            instance.object = None;
        }
    }
    let changed_keys: FxHashSet<_> = changed.iter().map(|address| &address.key).collect();
    let mut only_destroyed = FxHashSet::default();
    for node in nodes.filter(|node| node.address.is_resource() && node.phase.destroys()) {
        let instance = gathering.instance(&node.address)?;
        match &node.phase {
            Phase::DestroyDeposed(key) if instance.leftovers.contains(key) => {}
            _ if instance.object.is_none() && node.address.is_managed() => return None,
            Phase::DestroyDeposed(key) => {
                (instance.fate, instance.creates_first, instance.drawn_key) =
                    (Fate::Replaced, Some(true), Some(key.clone()));
            }
            Phase::Forget => instance.fate = Fate::Forgotten,
            _ if changed.contains(&node.address) => instance.fate = Fate::Replaced,
            _ if planned && instance.fate != Fate::Kept => {}
            _ => {
                let seems_gone = unsized_blocks.contains(&instance.block) && !changed_keys.contains(&node.address.key);
                instance.fate = if instance.fate.leaves() || seems_gone { Fate::Deleted } else { Fate::Replaced };
                only_destroyed.insert(node.address.clone());
            }
        }
    }
    Some(only_destroyed)
}

fn variants<'a>(likeliest: &Facts<'a>, doubts: &[Doubt], only_destroyed: &FxHashSet<Address>) -> Vec<Facts<'a>> {
    let flipped: Vec<Vec<Doubt>> = if doubts.len() <= MOST_DOUBTS {
        doubts.iter().copied().powerset().collect()
    } else {
        [vec![], doubts.to_vec()]
            .into_iter()
            .chain(doubts.iter().take(1 << MOST_DOUBTS).map(|&doubt| vec![doubt]))
            .collect()
    };
    let variant = |flipped: Vec<Doubt>| {
        let mut facts = likeliest.clone();
        let flipped: FxHashSet<Doubt> = flipped.into_iter().collect();
        for instance in &mut facts.instances {
            instance.stored_cbd.get_or_insert(flipped.contains(&Doubt::StoredCbd(instance.block)));
            if flipped.contains(&Doubt::Replaced(instance.block)) && only_destroyed.contains(&*instance.address) {
                instance.fate = if instance.fate == Fate::Deleted { Fate::Replaced } else { Fate::Deleted };
            }
        }
        facts
    };
    flipped.into_iter().map(variant).collect()
}

fn full_destroy<'a>(facts: &Facts<'a>) -> Facts<'a> {
    let mut facts = Facts { destroys_only: true, ..facts.clone() };
    for instance in &mut facts.instances {
        let exists = instance.object.is_some() && instance.address.is_managed();
        instance.fate = if exists { Fate::Deleted } else { Fate::Kept };
    }
    facts
}

/// Leaves `facts.chance` at the run that best gives the reported cycles: one that explains their order, then
/// one that takes in the most steps, then the one most like the others.
fn some_run_reproduces(facts: &mut Facts, reported: &[&[Node]], most_edges: usize) -> Result<Option<Cycles>, TooLarge> {
    if !facts.depends_on_chance()? {
        let Cycles { components, is_sparse } = facts.cycles(most_edges)?;
        return Ok(as_reported(components, reported).map(|components| Cycles { components, is_sparse }));
    }
    let (mut runs, mut waits_built, mut is_sparse) = (Vec::new(), 0, false);
    while facts.chance < RUNS && waits_built < MOST_WAITS_BUILT {
        let cycles = facts.cycles(most_edges)?;
        let components = cycles.components;
        is_sparse |= cycles.is_sparse;
        waits_built +=
            facts.blocks.graph.arcs.len() + components.iter().map(|component| component.waits.len()).sum::<usize>();
        runs.extend(as_reported(components, reported).map(|components| (facts.chance, components)));
        facts.chance += 1;
    }
    let ends = |components: &[Component]| {
        let waits = components
            .iter()
            .enumerate()
            .flat_map(|(number, component)| component.waits.iter().map(move |wait| (number, wait.from, wait.to)));
        waits.collect_vec()
    };
    let is_ordered = |component: &Component| {
        reported.is_empty() || infer::order_fits(component.nodes.len(), Order::Reversed, &component.waits)
    };
    let merit = |(_, components): &(u64, Vec<Component>)| {
        (components.iter().all(is_ordered), components.iter().map(|component| component.nodes.len()).sum::<usize>())
    };
    let best = runs.into_iter().max_set_by_key(merit);
    let runs_with = best.iter().flat_map(|(_, components)| ends(components)).counts();
    let typicality = |components: &[Component]| {
        ends(components).iter().map(|ends| 2 * runs_with[ends] as i64 - best.len() as i64).sum::<i64>()
    };
    let Some((chance, components)) = best.iter().max_by_key(|(_, components)| typicality(components)) else {
        return Ok(None);
    };
    facts.chance = *chance;
    Ok(Some(Cycles { components: components.clone(), is_sparse }))
}

/// The reported cycles with their waits, if they are among `components`.
pub fn as_reported(components: Vec<Component>, reported: &[&[Node]]) -> Option<Vec<Component>> {
    if reported.is_empty() {
        return Some(components);
    }
    let members =
        components.iter().flat_map(|component| component.nodes.iter().map(move |it| (it.identity(), component)));
    let component_of: FxHashMap<_, _> = members.collect();
    let find = |nodes: &&[Node]| as_listed(nodes.iter().find_map(|node| component_of.get(&node.identity()))?, nodes);
    reported.iter().map(find).collect()
}

/// The component under the reported names. It may have more values, which Terraform prunes, but no more actions.
fn as_listed(component: &Component, nodes: &[Node]) -> Option<Component> {
    let position: FxHashMap<_, u32> = nodes.iter().map(Node::identity).zip(0..).collect();
    let listed: Vec<Option<u32>> = component.nodes.iter().map(|node| position.get(&node.identity()).copied()).collect();
    if component
        .nodes
        .iter()
        .zip(&listed)
        .any(|(node, listed)| listed.is_none() && (node.is_change() || node.phase.destroys()))
    {
        return None;
    }
    let renumbered =
        |wait: &Wait| Some(Wait { from: listed[wait.from as usize]?, to: listed[wait.to as usize]?, ..wait.clone() });
    let waits = graph::merge_parallel(component.waits.iter().filter_map(renumbered).collect());
    graph::is_one_component(nodes.len(), &waits).then(|| Component { nodes: nodes.to_vec(), waits })
}
