//! The inputs that add nothing to the answer, and those that cannot support an all-clear.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Gap, Lack, Shortfall, cycles};
use crate::graph;
use crate::model::clues::{Clues, Problem};
use crate::model::config::{Config, Module};
use crate::model::dump::{DumpKind, GraphDump};
use crate::model::state::State;
use crate::report::{Address, Detail, Finding};

/// The inputs that could have been of use, but had no part in what was found, or in finding nothing.
pub fn passed_over(clues: &Clues, config: Option<&Config>, found: &[Finding]) -> Vec<Gap> {
    let has_destroys = cycles(found).any(|cycle| cycle.at_apply);
    let has_changes = has_destroys
        || found.iter().any(|finding| !matches!(finding.detail, Detail::Cycle(_) | Detail::SelfReference(_)));
    let unexplained = clues.unexplained_errors().counts_by(|error| &error.input);
    let explained = clues.diagnostics.iter().map(|error| &error.input).counts();
    let explained = explained.into_iter().filter(|(input, count)| unexplained.get(input) != Some(count));
    let is_idle = |graph: &&GraphDump| {
        graph.kind == DumpKind::Dot
            && clues.cycles.len() + clues.graphs.len() > 1
            && cycles(found).next().is_some()
            && graph.red.is_empty()
            && !has_loop(graph)
    };
    let (idle_graphs, graphs): (Vec<_>, Vec<_>) = clues.graphs.iter().partition(is_idle);
    let (plans, parts): (Vec<_>, Vec<_>) = clues.plans.iter().partition(|plan| plan.complete || has_changes);
    let used: BTreeSet<&String> = (clues.cycles.iter().map(|error| &error.input))
        .chain(clues.self_references.iter().map(|error| &error.input))
        .chain(clues.unit_cycles.iter().map(|error| &error.input))
        .chain(&clues.partial_dumps)
        .chain(explained.map(|(input, _)| input))
        .chain(graphs.iter().map(|graph| &graph.input))
        .chain(plans.iter().map(|plan| &plan.input))
        .collect();
    let mut states = clues.states.iter().filter(|state| !used.contains(&state.input)).collect_vec();
    let last_state = states.pop();
    // These do not record their input, which may be the one that holds the other error.
    let is_traced = clues.loops.is_empty() && clues.by_unit.is_empty();
    let unused = (clues.unexplained_errors().filter(|_| is_traced).map(|error| (&error.input, Lack::OtherError)))
        .chain(idle_graphs.iter().map(|graph| (&graph.input, Lack::OtherGraph)))
        .chain(parts.iter().map(|plan| (&plan.input, Lack::PartOfPlan)))
        .chain(states.iter().map(|state| (&state.input, Lack::SecondState)))
        .chain(
            last_state
                .filter(|_| config.is_none() && !has_changes && plans.is_empty())
                .map(|state| (&state.input, Lack::StateAlone)),
        );
    let unused = unused.filter(|(input, _)| !used.contains(input)).unique_by(|(input, _)| *input);
    let of_other_root =
        last_state.zip(config).filter(|(state, config)| !state.objects.is_empty() && !declares_any(config, state));
    let of_other_root = of_other_root
        .map(|(state, config)| Gap::StateOfOtherRoot { state: state.input.clone(), directory: config.input.clone() });
    unused.map(|(input, lack)| Gap::Unused(shortfall(input, lack))).chain(of_other_root).collect()
}

/// By the first step of each address alone, as what lies deeper may have moved or not be installed.
fn declares_any(config: &Config, state: &State) -> bool {
    let first_step = |address: &Address| match address.module.first() {
        Some(call) => format!("module.{}", call.name),
        None => address.object.to_string(),
    };
    let is_moved = |root: &Module| !root.moves.is_empty();
    config.module(0).is_none_or(|root| {
        is_moved(root) || state.objects.iter().any(|object| root.item(&first_step(&object.address)).is_some())
    })
}

fn shortfall(input: &str, lack: Lack) -> Shortfall {
    Shortfall { input: input.to_owned(), lack }
}

fn unusable(clues: &Clues) -> impl Iterator<Item = Shortfall> {
    let simplified = clues.graphs.iter().filter(|graph| graph.kind == DumpKind::SimplifiedDot);
    let of_units = clues.graphs.iter().filter(|graph| graph.kind == DumpKind::Units && !has_loop(graph));
    let nameless = clues.unit_cycles.iter().filter(|cycle| cycle.units.is_empty());
    (simplified.map(|graph| shortfall(&graph.input, Lack::SimplifiedGraph)))
        .chain(of_units.map(|graph| shortfall(&graph.input, Lack::PrunedUnitGraph)))
        .chain(clues.partial_dumps.iter().map(|input| shortfall(input, Lack::GraphCutShort)))
        .chain(nameless.map(|cycle| shortfall(&cycle.input, Lack::NoUnitNames)))
}

fn has_loop(graph: &GraphDump) -> bool {
    graph::has_loop(graph.names.len(), graph.edges.iter().copied())
}

/// `has_unit_loop` says that the directories show a loop between units.
pub fn unused(clues: &Clues, has_unit_loop: bool) -> impl Iterator<Item = Gap> {
    let has_units = has_unit_loop || clues.graphs.iter().any(|graph| graph.kind == DumpKind::Units && has_loop(graph));
    unusable(clues).filter(move |unusable| !(has_units && unusable.lack == Lack::NoUnitNames)).map(Gap::Unused)
}

/// Why finding nothing is no all-clear: the inputs could not have shown a fault, or they tell of a failure.
pub fn against_all_clear(clues: &Clues, has_configuration: bool, first_input: &str) -> Option<Shortfall> {
    let has_graph = clues.graphs.iter().any(|graph| graph.kind == DumpKind::Dot);
    let could_show = has_graph || has_configuration || clues.plans.iter().any(|plan| plan.complete);
    let reports_cycle = !clues.partial_dumps.is_empty() || !clues.unit_cycles.is_empty();
    let nameless = clues.diagnostics.iter().find(|error| error.problem == Problem::CycleWithoutNames);
    let invalid = clues.graphs.iter().filter(|graph| graph.kind == DumpKind::Log).map(|graph| &graph.input);
    let failed = clues.diagnostics.iter().map(|error| &error.input).chain(invalid).next();
    let too_little = || match (clues.plans.first(), clues.states.first()) {
        (Some(plan), _) => shortfall(&plan.input, Lack::PartOfPlan),
        (_, Some(state)) => shortfall(&state.input, Lack::StateAlone),
        _ => shortfall(first_input, Lack::Empty),
    };
    (unusable(clues).last().filter(|_| !could_show || reports_cycle))
        .or(nameless.map(|error| shortfall(&error.input, Lack::NoCycleNames)))
        .or(failed.map(|input| shortfall(input, Lack::OtherError)))
        .or((!could_show).then(too_little))
}
