//! The cycles in graphs and paths that Terraform or Terragrunt printed.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::gather::FoundCycle;
use super::reported;
use super::units::node as unit;
use crate::evidence::{Certainty, Reason};
use crate::findings::Context;
use crate::graph::{self, Component, Wait};
use crate::infer::{self, DrawnComponent, Listing};
use crate::model::clues::UnitCycle;
use crate::model::dump::{DumpKind, GraphDump};
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::release::Release;

/// The printed cycles, and the indexes of the errors that none of them explains.
pub fn cycles(context: &Context, errors: &[Vec<Node>]) -> (Vec<FoundCycle>, Vec<usize>) {
    let clues = context.clues;
    let mut unprinted: Vec<usize> = (0..errors.len()).collect();
    let mut cycles = Vec::new();
    let mut told: FxHashSet<Vec<(Address, Phase)>> = FxHashSet::default();
    // A log is the best evidence, and its last graph the newest.
    for dump in clues.graphs.iter().rev().sorted_by_key(|dump| dump.kind != DumpKind::Log) {
        let mut found = in_dump(context, dump);
        if clues.graphs.len() > 1 {
            found.retain(|cycle| told.insert(members(&cycle.component.nodes)));
        }
        let before = unprinted.len();
        unprinted.retain(|&error| {
            !found.iter_mut().any(|cycle| adopt(&mut cycle.component, &errors[error], clues.cycles[error].truncated))
        });
        // A log grows with each run, so a graph that matches no error is that of an earlier one.
        let is_earlier = dump.kind == DumpKind::Log && unprinted.len() == before && unprinted.len() < errors.len();
        if !is_earlier {
            cycles.extend(found);
        }
    }
    if !cycles.iter().any(|cycle| cycle.of_units) {
        cycles.extend(clues.unit_cycles.iter().filter(|cycle| !cycle.units.is_empty()).map(ring_of_units));
    }
    (cycles, unprinted)
}

/// What a node is called on any run: deposed keys are drawn anew, and only some graphs mark blocks with `(expand)`.
fn on_any_run(node: &Node, at_apply: bool) -> (Address, Phase) {
    match node.identity() {
        (address, Phase::DestroyDeposed(_)) => (address, Phase::DestroyDeposed(String::new())),
        (address, Phase::Expand) if !at_apply => (address, Phase::Plain),
        identity => identity,
    }
}

fn members(nodes: &[Node]) -> Vec<(Address, Phase)> {
    let at_apply = infer::is_apply_graph(nodes);
    nodes.iter().map(|node| on_any_run(node, at_apply)).sorted().collect()
}

/// If the component is the one that the error lists, gives its nodes the error's names.
fn adopt(component: &mut Component, error: &[Node], truncated: bool) -> bool {
    if error.len() > component.nodes.len() || (!truncated && error.len() < component.nodes.len()) {
        return false;
    }
    let at_apply = infer::is_apply_graph(&component.nodes);
    let places = (0..component.nodes.len()).into_group_map_by(|&index| on_any_run(&component.nodes[index], at_apply));
    let Some(places) = error.iter().map(|node| places.get(&on_any_run(node, at_apply))).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    for (node, places) in error.iter().zip(places).filter(|_| !truncated) {
        if let [only] = places[..] {
            component.nodes[only] = node.clone();
        }
    }
    true
}

fn in_dump(context: &Context, dump: &GraphDump) -> Vec<FoundCycle> {
    let drawn = infer::drawn_components(dump);
    let in_drawn: FxHashSet<u32> = drawn.iter().flat_map(|component| component.members.iter().copied()).collect();
    let mut components = graph::cyclic_components(dump.names.len(), dump.edges.iter().copied());
    components.retain(|members| !in_drawn.contains(&members[0]));
    let black = components.len();
    components.extend(drawn.iter().map(|component| component.members.clone()));
    let mut components = induced(dump, &components);
    let unsettled = components
        .split_off(black)
        .into_iter()
        .zip(&drawn)
        .map(|(component, drawn)| settle_drawn(context, component, drawn));
    let of_units = dump.kind == DumpKind::Units;
    components.into_iter().map(|component| FoundCycle { of_units, ..component.into() }).chain(unsettled).collect()
}

/// Each component with the printed edges between its members, in one pass over the graph.
fn induced(dump: &GraphDump, memberships: &[Vec<u32>]) -> Vec<Component> {
    const OUTSIDE: u32 = u32::MAX;
    let of_units = dump.kind == DumpKind::Units;
    let node = |&member: &u32| {
        if of_units { unit(&dump.names[member as usize]) } else { Node::parse(&dump.names[member as usize]) }
    };
    let mut components: Vec<Component> = memberships
        .iter()
        .map(|members| Component { nodes: members.iter().map(node).collect(), waits: Vec::new() })
        .collect();
    let mut place = vec![(OUTSIDE, 0); dump.names.len()];
    for (members, component) in memberships.iter().zip(0..) {
        members.iter().zip(0..).for_each(|(&member, index)| place[member as usize] = (component, index));
    }
    let ends = dump.edges.iter().map(|&(from, to)| (place[from as usize], place[to as usize]));
    let mut inside: Vec<_> = ends
        .filter(|(from, to)| from.0 == to.0 && from.0 != OUTSIDE)
        .map(|(from, to)| (from.0, from.1, to.1))
        .collect();
    inside.sort_unstable();
    inside.dedup();
    for (component, from, to) in inside {
        let Component { nodes, waits } = &mut components[component as usize];
        let reason = if of_units {
            Reason::UnitDependency
        } else {
            Reason::from_names(&nodes[from as usize], &nodes[to as usize])
        };
        waits.push(Wait::new(from, to, reason, Certainty::Observed));
    }
    components
}

/// The drawing of a cycle hides whether an edge is real: the configuration settles it, or else the order of the names.
fn settle_drawn(context: &Context, mut component: Component, drawn: &DrawnComponent) -> FoundCycle {
    let index: FxHashMap<u32, u32> = drawn.members.iter().copied().zip(0..).collect();
    let pairs = drawn.unsettled.iter().filter_map(|(from, to)| Some((*index.get(from)?, *index.get(to)?)));
    let open: FxHashSet<(u32, u32)> = pairs.collect();
    let configured = reported::configured_waits(context, &component.nodes).into_iter();
    component.waits.extend(configured.filter(|wait| open.contains(&(wait.from, wait.to))));
    let known = graph::merge_parallel(component.waits);
    let settled = reported::ruled_out_by_configuration(context, &component.nodes);
    let ruled_out = |from, to| !open.contains(&(from, to)) || settled(from, to);
    // A drawn ring has no first name in any release, so that is no sign of the newest.
    let (order, release) = (drawn.order, context.named_release().or(Some(Release::NEWEST_TESTED)));
    let guess = infer::solve(&Listing {
        nodes: &component.nodes,
        order,
        truncated: false,
        release,
        known: &known,
        ruled_out: &ruled_out,
    });
    FoundCycle { likeliest_cut: guess.likeliest_cut, ..Component { nodes: component.nodes, waits: guess.waits }.into() }
}

fn ring_of_units(cycle: &UnitCycle) -> FoundCycle {
    let count = cycle.units.len() as u32;
    let waits = (0..count).map(|from| Wait::new(from, (from + 1) % count, Reason::UnitDependency, Certainty::Observed));
    FoundCycle {
        of_units: true,
        ..Component { nodes: cycle.units.iter().map(|path| unit(path)).collect(), waits: waits.collect() }.into()
    }
}
