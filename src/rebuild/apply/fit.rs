//! Finds the facts that give exactly the cycles that Terraform reported, where the inputs leave some open.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::Cycles;
use super::blocks::Blocks;
use super::facts::{Facts, Fate, Instance};
use super::gather::Gathering;
use super::graph::TooLarge;
use super::stored::Stored;
use crate::evidence::Certainty;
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
const MOST_WAITS_BUILT: usize = 200_000;
/// Past this many waits in all candidates, like instances are joined sparsely.
const MOST_WAITS_LISTED: usize = 1_000_000;
/// The unlisted blocks that are tried as changed.
const MOST_UNLISTED: usize = 24;

/// The facts that fit, likeliest first.
pub struct Fitted<'a> {
    pub candidates: Vec<Facts<'a>>,
    /// A plan says what happens to every instance.
    pub planned: bool,
    /// The run gives some object a new address.
    pub has_moves: bool,
    /// The cycles of each candidate: the reported ones in their order, or with none reported, all.
    components: Vec<Vec<Component>>,
    /// The likeliest candidate has too many waits to list them all.
    pub is_sparse: bool,
}

/// What decides whether a plan cycles, where the inputs do not show it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undecided {
    /// Whether state says `create_before_destroy` of an object that is removed.
    StoredCbd,
    /// Which configuration of its provider such an object belongs to.
    Provider,
    /// Whether the plan was made with `-refresh=false`.
    Refresh,
}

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
fn as_reported(components: Vec<Component>, reported: &[&[Node]]) -> Option<Vec<Component>> {
    if reported.is_empty() {
        return Some(components);
    }
    reported.iter().map(|nodes| components.iter().find_map(|component| as_listed(component, nodes))).collect()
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

impl<'a> Fitted<'a> {
    /// Whether every candidate has a cycle.
    pub fn always_cycles(&self) -> bool {
        self.components.iter().all(|components| !components.is_empty())
    }

    /// Whether some runs of the likeliest candidate have other cycles, or none.
    pub fn varies_by_run(&self) -> bool {
        const RUNS_COMPARED: u64 = 16;
        let facts = &self.candidates[0];
        let sizes = |chance| {
            Some(
                Facts { chance, ..facts.clone() }
                    .components()
                    .ok()?
                    .iter()
                    .map(|component| component.nodes.len())
                    .collect_vec(),
            )
        };
        facts.depends_on_chance().is_ok_and(|depends| depends)
            && self.components[0]
                .iter()
                .all(|component| component.waits.len() < MOST_WAITS_BUILT / RUNS_COMPARED as usize)
            && !(0..RUNS_COMPARED).chain([facts.chance]).map(sizes).all_equal()
    }

    /// Where some candidates have a cycle and others have none.
    pub fn undecided(&self) -> Option<Undecided> {
        let cycles = |components: &Vec<Component>| !components.is_empty();
        let other = self.components.iter().position(|other| cycles(other) != cycles(&self.components[0]))?;
        Some(match &self.candidates[other] {
            Facts { refresh: Refresh::Skipped, .. } => Undecided::Refresh,
            Facts { provider_choice: 1.., .. } => Undecided::Provider,
            _ => Undecided::StoredCbd,
        })
    }

    /// The likeliest candidate's cycles. A wait that another candidate lacks is a guess.
    pub fn components(&self) -> Vec<Component> {
        fn ends<'c>(component: &'c Component, wait: &Wait) -> [&'c str; 2] {
            [wait.from, wait.to].map(|end| component.nodes[end as usize].name.as_str())
        }
        let mut components = self.components[0].clone();
        for other in &self.components[1..] {
            let theirs: FxHashSet<_> = other
                .iter()
                .flat_map(|component| component.waits.iter().map(move |wait| ends(component, wait)))
                .collect();
            for (component, original) in components.iter_mut().zip(&self.components[0]) {
                for wait in component.waits.iter_mut().filter(|wait| !theirs.contains(&ends(original, wait))) {
                    wait.certainty = Certainty::Inferred;
                }
            }
        }
        components
    }

    /// The likeliest facts with as many more changes as would have gone unnoticed in the error, nearest first.
    /// A fix that holds for these too does not rest on what the error leaves out.
    pub fn with_unlisted_changes(&self) -> Option<Facts<'a>> {
        let mut facts = self.candidates.first().filter(|facts| !self.planned && !facts.destroys_only)?.clone();
        let (blocks, cycles) = (facts.blocks, facts.cycling_blocks().ok()?);
        let reported: Vec<&[Node]> = self.components[0].iter().map(|component| &component.nodes[..]).collect();
        let cycling: FxHashSet<u32> = cycles.iter().flatten().copied().collect();
        let can_change =
            |instance: &Instance| matches!(instance.fate, Fate::Kept | Fate::Updated) && instance.address.is_managed();
        let follows = |instance: &&Instance| {
            let mut dependencies = blocks.configured_dependencies(instance.block).iter().chain([&instance.block]);
            can_change(instance) && dependencies.any(|block| cycling.contains(block))
        };
        let downstream: Vec<u32> = facts
            .instances
            .iter()
            .filter(follows)
            .map(|instance| instance.block)
            .unique()
            .take(MOST_UNLISTED)
            .collect();
        for block in downstream {
            let changed = [Fate::Replaced, Fate::Updated].into_iter().find_map(|fate| {
                let mut changed = facts.clone();
                changed
                    .instances
                    .iter_mut()
                    .filter(|instance| instance.block == block && can_change(instance))
                    .for_each(|instance| instance.fate = fate);
                let components = changed.cycles(MOST_WAITS_BUILT / MOST_UNLISTED).ok()?.components;
                (components.len() <= reported.len() && as_reported(components, &reported).is_some()).then_some(changed)
            });
            facts = changed.unwrap_or(facts);
        }
        Some(facts)
    }
}
