//! The waits of a reported cycle: those that configuration and state show, and guesses for the rest.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gather::FoundCycle;
use super::{Gap, Mismatch};
use crate::evidence::Certainty;
use crate::findings::Context;
use crate::graph::{self, Component, Wait};
use crate::infer::{self, Listing};
use crate::model::clues::CycleError;
use crate::model::state::{State, StoredObject};
use crate::rebuild::apply;
use crate::terraform::address::{Address, Node, Phase};

pub fn complete(
    context: &Context,
    error: &CycleError,
    nodes: &[Node],
    state: Option<&State>,
    gaps: &mut Vec<Gap>,
) -> FoundCycle {
    let mut known = configured_waits(context, nodes);
    let is_settled = !infer::is_apply_graph(nodes) && nodes.iter().all(|node| context.graph.settles(node));
    if is_settled && graph::is_one_component(nodes.len(), &known) {
        let waits = for_likeliest_release(known, error);
        return FoundCycle { truncated: error.truncated, ..Component { nodes: nodes.to_vec(), waits }.into() };
    }
    // A list that was shortened by hand is taken as cut off, so the configuration's own cycle takes its place.
    if is_settled && lies_in_one_cycle(context, nodes) {
        return FoundCycle { truncated: true, ..Component { nodes: nodes.to_vec(), waits: known }.into() };
    }
    let solve = |known: &[Wait], ruled_out: &(dyn Fn(u32, u32) -> bool + Sync)| {
        let (order, truncated, release) = (error.order, error.truncated, context.named_release());
        infer::solve(&Listing { nodes, order, truncated, release, known, ruled_out })
    };
    let is_missing = |node: &Node| {
        !node.phase.destroys()
            && node.is_understood()
            && !node.address.is_provider()
            && !context.graph.is_hidden(&node.address)
            && context.graph.block(&node.address).is_none()
    };
    let contradiction =
        match nodes.iter().find(|node| is_missing(node) && node.phase != Phase::CleanUp && node.phase != Phase::Orphan)
        {
            Some(node) => Some(Mismatch::Undeclared(node.address.without_keys())),
            None => (is_settled && !error.truncated).then_some(Mismatch::NoCycle),
        };
    let guess = if let (Some(mismatch), Some(config)) = (contradiction, context.config) {
        gaps.push(Gap::StaleCheckout { directory: config.input.clone(), mismatch });
        known.iter_mut().for_each(|wait| wait.certainty = Certainty::Inferred);
        solve(&known, &|_, _| false)
    } else {
        let by_configuration = ruled_out_by_configuration(context, nodes);
        let with_state = state.and_then(|state| stored_objects(state, nodes)).map(|objects| {
            let all = graph::merge_parallel(
                [known.clone(), apply::stored_waits(context.release(), nodes, &objects)].concat(),
            );
            let by_state = ruled_out_by_state(nodes, &objects);
            solve(&all, &|from, to| by_configuration(from, to) || by_state(from, to))
        });
        with_state.filter(|guess| guess.fits).unwrap_or_else(|| solve(&known, &by_configuration))
    };
    if !guess.fits && !error.truncated {
        gaps.push(Gap::NothingFits(context.release()));
    }
    let component = Component { nodes: nodes.to_vec(), waits: guess.waits };
    FoundCycle {
        truncated: error.truncated,
        is_rough: !guess.fits,
        likeliest_cut: guess.likeliest_cut,
        assumed: guess.assumed,
        ..component.into()
    }
}

fn lies_in_one_cycle(context: &Context, nodes: &[Node]) -> bool {
    let vertices = nodes.iter().filter_map(|node| context.graph.find(node)).unique().collect_vec();
    let Some((&first, others)) = vertices.split_first() else { return false };
    let awaited = |from: u32| context.graph.awaited([from], |_| true);
    let from_first = awaited(first);
    !others.is_empty()
        && others.iter().all(|&it| from_first.contains(it as usize) && awaited(it).contains(first as usize))
}

/// The waits between listed nodes that the configuration alone settles.
pub fn configured_waits(context: &Context, nodes: &[Node]) -> Vec<Wait> {
    match context.config {
        None => Vec::new(),
        Some(_) if infer::is_apply_graph(nodes) => apply::configured_waits(context.graph, nodes),
        Some(_) => context.graph.waits_among(nodes, context.named_release().is_some()),
    }
}

/// Drops the waits that only some releases have, if the order of the names speaks against them.
fn for_likeliest_release(waits: Vec<Wait>, error: &CycleError) -> Vec<Wait> {
    let certain: Vec<Wait> = waits.iter().filter(|wait| wait.certainty > Certainty::Inferred).cloned().collect();
    let fits = |waits: &[Wait]| {
        graph::is_one_component(error.names.len(), waits) && infer::order_fits(error.names.len(), error.order, waits)
    };
    if certain.len() < waits.len() && !fits(&waits) && fits(&certain) { certain } else { waits }
}

/// A step in sight waits only for what its block names. Destroys are ordered by state, so they stay open.
pub fn ruled_out_by_configuration(context: &Context, nodes: &[Node]) -> impl Fn(u32, u32) -> bool + Sync + use<> {
    let graph = context.graph;
    let seen = if context.config.is_some() { nodes } else { &[] };
    let vertices: Vec<Option<u32>> = seen.iter().map(|node| graph.find(node)).collect();
    let awaited = |(node, vertex): (&Node, &Option<u32>)| {
        let vertex = vertex.filter(|_| graph.settles(node))?;
        Some(graph.arcs_from(vertex).iter().map(|arc| arc.to).chain([vertex]).collect())
    };
    let awaited: Vec<Option<FxHashSet<u32>>> = seen.iter().zip(&vertices).map(awaited).collect();
    let destroys: Vec<bool> = seen.iter().map(|node| node.phase.destroys()).collect();
    move |from, to| {
        let (from, to) = (from as usize, to as usize);
        let names_it = |awaited: &FxHashSet<u32>| vertices[to].is_some_and(|vertex| awaited.contains(&vertex));
        awaited.get(from).and_then(Option::as_ref).is_some_and(|awaited| !destroys[to] && !names_it(awaited))
    }
}

/// Each node's current object. `None` if state lacks one that is destroyed, and so is of another time.
fn stored_objects<'a>(state: &'a State, nodes: &[Node]) -> Option<Vec<Option<&'a StoredObject>>> {
    let current = state.objects.iter().filter(|object| object.deposed.is_none());
    let current: FxHashMap<&Address, &StoredObject> = current.map(|object| (&object.address, object)).collect();
    let object = |node: &Node| {
        let object = current.get(&node.address).copied().filter(|_| node.is_change() || node.phase.destroys());
        (object.is_some() || !node.phase.destroys() || !node.address.is_managed()).then_some(object)
    };
    nodes.iter().map(object).collect()
}

/// A destroy is ordered only against what state ties it to, unless the change adds a reference.
fn ruled_out_by_state(nodes: &[Node], objects: &[Option<&StoredObject>]) -> impl Fn(u32, u32) -> bool + Sync + use<> {
    let blocks = nodes.iter().map(|node| node.address.block()).collect_vec();
    let dependencies: Vec<Option<FxHashSet<String>>> =
        objects.iter().map(|object| Some((*object)?.dependencies.iter().cloned().collect())).collect();
    let destroys = nodes.iter().map(|node| node.phase.destroys()).collect_vec();
    move |from, to| {
        let (from, to) = (from as usize, to as usize);
        let (Some(ours), Some(theirs)) = (&dependencies[from], &dependencies[to]) else { return false };
        let is_tied =
            theirs.contains(&blocks[from]) || (ours.contains(&blocks[to]) && !(destroys[from] && destroys[to]));
        (destroys[from] || destroys[to]) && blocks[from] != blocks[to] && !is_tied
    }
}
