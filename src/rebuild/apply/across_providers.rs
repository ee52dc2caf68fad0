//! From 1.3.1 Terraform leaves out a destroy's wait across providers if it closes a loop. It adds those waits
//! in random order, so the result can differ from run to run.

use petgraph::algo::has_path_connecting;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use super::graph::{ApplyGraph, Edge};
use crate::evidence::Reason;
use crate::graph;
use crate::providers::relations::provider_name;
use crate::terraform::behaviour::Switch;

/// Each wait in a loop costs a search. Past this many, all are kept as guesses.
const MOST_SEARCHES: usize = 3000;

pub fn leave_out_loops(graph: &mut ApplyGraph) {
    let release = graph.facts.release;
    if !release.has(Switch::SkipsLoopsAcrossProviders) || graph.facts.destroys_only {
        return;
    }
    let mut loop_of = FxHashMap::default();
    for (number, members) in
        graph::cyclic_components(graph.node_count(), graph.edges.iter().map(Edge::before_reversal)).iter().enumerate()
    {
        loop_of.extend(members.iter().map(|&node| (node, number)));
    }
    if loop_of.is_empty() {
        return;
    }
    let in_loop = |edge: &Edge| loop_of.get(&edge.from).is_some_and(|number| loop_of.get(&edge.to) == Some(number));
    let any_loop_counts = release.has(Switch::SkipsAfterAnyLoop);
    let (mut optional, mut kept): (Vec<Edge>, Vec<Edge>) = graph.edges.iter().partition(|edge| is_optional(edge));
    let mut added = DiGraph::<(), ()>::with_capacity(graph.node_count(), 0);
    for _ in 0..graph.node_count() {
        added.add_node(());
    }
    added.extend_with_edges(kept.iter().filter(|edge| in_loop(edge)).map(Edge::before_reversal));
    let searches = optional.iter().filter(|edge| in_loop(edge)).count() <= MOST_SEARCHES;
    let mut has_loop = graph::has_loop(graph.node_count(), kept.iter().map(Edge::before_reversal));

    // All the waits for one destroy are added together.
    let turn =
        |edge: &Edge| fastrand::Rng::with_seed(graph.facts.chance << 32 | u64::from(edge.before_reversal().1)).u64(..);
    optional.sort_by_cached_key(turn);
    graph.depends_on_chance = optional.iter().any(|edge| crosses_providers(graph, edge));
    for mut edge in optional {
        let (from, to) = edge.before_reversal();
        let closes = searches && in_loop(&edge) && has_path_connecting(&added, to.into(), from.into(), None);
        if crosses_providers(graph, &edge) {
            if closes || (has_loop && any_loop_counts) {
                continue;
            }
            edge.by_chance = any_loop_counts || in_loop(&edge);
        }
        has_loop |= closes;
        if in_loop(&edge) {
            added.add_edge(from.into(), to.into(), ());
        }
        kept.push(edge);
    }
    graph.edges = kept;
}

fn is_optional(edge: &Edge) -> bool {
    matches!(edge.reason, Reason::DependentDestroyedFirst | Reason::DependentRemovedFirst | Reason::KeptForDependency)
}

fn crosses_providers(graph: &ApplyGraph, edge: &Edge) -> bool {
    let stored = |node| graph.instance(node)?.object?.provider.as_deref();
    let prefix = |node| graph.instance(node)?.address.type_name().map(provider_name);
    match (graph.provider(edge.from), graph.provider(edge.to), stored(edge.from), stored(edge.to)) {
        (Some(ours), Some(theirs), _, _) => ours != theirs,
        (_, _, Some(ours), Some(theirs)) => ours != theirs,
        _ => prefix(edge.from) != prefix(edge.to),
    }
}
