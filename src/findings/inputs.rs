//! What the inputs themselves leave open, whatever was found in them.

use itertools::Itertools;

use crate::model::clues::{Clues, Problem};
use crate::model::dump::DumpKind;
use crate::rebuild::{self, ConfigGraph, PossibleCycle};
use crate::terraform::address::Node;

pub enum Gap {
    /// A saved plan holds other files than the directory does.
    PlanOfOtherFiles {
        plan: String,
        directory: String,
    },
    ModulesNotInstalled {
        directory: String,
        modules: Vec<String>,
    },
    PossibleCycle {
        directory: String,
        cycle: PossibleCycle,
    },
    Unused(Shortfall),
}

/// An input that was understood, and what keeps it from showing a fault.
pub struct Shortfall {
    pub input: String,
    pub lack: Lack,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Lack {
    SimplifiedGraph,
    GraphCutShort,
    NoUnitNames,
    NoCycleNames,
    PartOfPlan,
    StateAlone,
    /// It tells of a failure of another kind.
    OtherError,
    Empty,
}

/// Only those that the steps of a cycle lie in, or that a loop could pass through.
pub fn modules_not_installed<'a>(graph: &ConfigGraph, steps: impl Iterator<Item = &'a Node>) -> Vec<Gap> {
    let directory = || graph.config.input.clone();
    let hidden = steps.filter(|step| graph.is_hidden(&step.address)).map(|step| step.address.module_path() + ".");
    let hidden = hidden.unique().collect_vec();
    let missing = graph.config.calls.iter().filter(|call| call.module.is_none()).map(|call| &call.path);
    let holds_step = |path: &&String| hidden.iter().any(|step| step.starts_with(&format!("{path}.")));
    let modules = missing.filter(holds_step).cloned().collect_vec();
    let is_new = |cycle: &PossibleCycle| !cycle.modules.iter().all(|module| modules.contains(&module.to_string()));
    let possible = rebuild::possible_cycles(graph).into_iter().filter(is_new);
    let possible = possible.map(|cycle| Gap::PossibleCycle { directory: directory(), cycle }).collect_vec();
    let in_cycles = (!modules.is_empty()).then(|| Gap::ModulesNotInstalled { directory: directory(), modules });
    in_cycles.into_iter().chain(possible).collect()
}

fn shortfall(input: &str, lack: Lack) -> Shortfall {
    Shortfall { input: input.to_owned(), lack }
}

fn unusable(clues: &Clues) -> impl Iterator<Item = Shortfall> {
    let simplified = clues.graphs.iter().filter(|graph| graph.kind == DumpKind::SimplifiedDot);
    let nameless = clues.unit_cycles.iter().filter(|cycle| cycle.units.is_empty());
    (simplified.map(|graph| shortfall(&graph.input, Lack::SimplifiedGraph)))
        .chain(clues.partial_dumps.iter().map(|input| shortfall(input, Lack::GraphCutShort)))
        .chain(nameless.map(|cycle| shortfall(&cycle.input, Lack::NoUnitNames)))
}

pub fn unused(clues: &Clues) -> impl Iterator<Item = Gap> {
    let has_units = clues.graphs.iter().any(|graph| graph.kind == DumpKind::Units);
    unusable(clues).filter(move |unusable| !(has_units && unusable.lack == Lack::NoUnitNames)).map(Gap::Unused)
}

/// Why finding nothing is no all-clear: the inputs could not have shown a fault, or they tell of a failure.
pub fn against_all_clear(clues: &Clues, has_configuration: bool, first_input: &str) -> Option<Shortfall> {
    let has_graph = clues.graphs.iter().any(|graph| matches!(graph.kind, DumpKind::Dot | DumpKind::Units));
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
