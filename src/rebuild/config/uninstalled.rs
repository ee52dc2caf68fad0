//! The loops that a module which is not installed may close.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::providers::Providers;
use super::wiring::ITEMS;
use super::{ConfigGraph, Kind};
use crate::graph::{self, Digraph};
use crate::model::config::{ItemKind, ReferenceId};
use crate::source::Location;
use crate::terraform::address::{Address, Object};

/// Each loop costs a search.
const MOST_LOOPS: usize = 50;

/// A cycle if, inside each of the modules, the output depends on the input.
pub struct PossibleCycle {
    pub modules: Vec<Address>,
    /// From the use of an output to the input that it leads to.
    pub lines: Vec<Location>,
}

/// The shortest such loop through each use of an output that no earlier one passes.
pub fn possible_cycles(graph: &ConfigGraph) -> Vec<PossibleCycle> {
    let is_output = |vertex: u32| unseen(graph, vertex).is_some_and(|object| matches!(object, Object::Output(_)));
    if !graph.arcs.iter().any(|arc| is_output(arc.to)) {
        return Vec::new();
    }
    // One more node for each call stands for its inside.
    let (first_inside, count) = (graph.vertices.len() as u32, graph.vertices.len() + graph.config.calls.len());
    let certain = graph.arcs.iter().filter(|arc| !arc.at_apply).map(|arc| ((arc.from, arc.to), arc.reference));
    let (edges, references): (Vec<(u32, u32)>, Vec<Option<ReferenceId>>) =
        certain.clone().chain(possible_waits(graph, first_inside).map(|ends| (ends, None))).unzip();
    let possibly = Digraph::new(count, edges.iter().copied()).component_numbers();
    let is_looped = |numbers: &[u32], (from, to): (u32, u32)| numbers[from as usize] == numbers[to as usize];
    let (edges, references): (Vec<_>, Vec<_>) =
        edges.into_iter().zip(references).filter(|&(ends, _)| is_looped(&possibly, ends)).unzip();
    if edges.is_empty() {
        return Vec::new();
    }
    let certainly = Digraph::new(count, certain.map(|(ends, _)| ends)).component_numbers();
    let (mut cycles, mut shown) = (Vec::new(), FxHashSet::default());
    for (&(user, output), &reference) in edges.iter().zip(&references) {
        let Some(reference) = reference.filter(|_| is_output(output) && !is_looped(&certainly, (user, output))) else {
            continue;
        };
        if cycles.len() == MOST_LOOPS || shown.contains(&reference) {
            continue;
        }
        let path = graph::shortest_path(count, &edges, |node| node == output, |node| node == user).unwrap_or_default();
        let back = path.iter().rev().filter_map(|&edge| references[edge as usize]);
        let lines = [reference].into_iter().chain(back).collect_vec();
        let calls = path.iter().filter_map(|&edge| edges[edge as usize].0.checked_sub(first_inside));
        cycles.push(PossibleCycle {
            modules: calls.map(|call| Address::parse(&graph.config.calls[call as usize].path)).collect(),
            lines: lines.iter().map(|&id| graph.config.locate(id)).collect(),
        });
        shown.extend(lines);
    }
    cycles
}

fn unseen<'g>(graph: &'g ConfigGraph, vertex: u32) -> Option<&'g Object> {
    match &graph.vertices.get(vertex as usize)?.kind {
        Kind::Unseen(object) => Some(object),
        _ => None,
    }
}

/// Each output may wait for the inside, and that for each input and provider.
fn possible_waits(graph: &ConfigGraph, first_inside: u32) -> impl Iterator<Item = (u32, u32)> {
    let of_values = graph.vertices.iter().zip(0..).filter_map(move |(vertex, index)| match unseen(graph, index)? {
        Object::Output(_) => Some((index, first_inside + vertex.call)),
        _ => Some((first_inside + vertex.call, index)),
    });
    let calls = (0..graph.config.calls.len() as u32).filter(|&call| graph.config.module(call).is_none());
    of_values
        .chain(calls.flat_map(move |call| providers(graph, call).into_iter().map(move |to| (first_inside + call, to))))
}

/// Those that the call passes, and the one that a registry module is for. It inherits the others too, but healthy
/// configurations so often configure one from a cluster's module that this alone is no sign.
fn providers(graph: &ConfigGraph, call: u32) -> Vec<u32> {
    let Some((caller, item)) = graph.config.calls[call as usize].caller else { return Vec::new() };
    let Some(ItemKind::Call(block)) = graph.config.module(caller).map(|it| &it.items[item as usize].kind) else {
        return Vec::new();
    };
    let passed = block.providers.iter().flatten();
    let target = block.source.split("//").next().and_then(|package| package.rsplit('/').next());
    let inherited = target.filter(|target| passed.clone().all(|(inside, _)| inside != target));
    let providers = Providers::new(graph.config);
    let blocks =
        passed.map(|(_, name)| name.as_str()).chain(inherited).filter_map(|name| providers.named(caller, name));
    blocks.map(|(call, item)| graph.first_vertex[call as usize] + ITEMS + item).collect()
}
