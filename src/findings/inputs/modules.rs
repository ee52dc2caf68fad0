//! The modules that are not installed, where that matters.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Gap, cycles};
use crate::rebuild::{self, ConfigGraph, PossibleCycle};
use crate::report::{Finding, Location};

/// Only those that the steps of a cycle lie in, or that a loop could pass through by a line that `is_new`.
pub fn modules_not_installed(graph: &ConfigGraph, found: &[Finding], is_new: impl Fn(&Location) -> bool) -> Vec<Gap> {
    let steps = cycles(found).flat_map(|cycle| &cycle.nodes);
    let directory = || graph.config.input.clone();
    let hidden = steps.filter(|step| graph.is_hidden(&step.address)).map(|step| step.address.module_path() + ".");
    let hidden = hidden.unique().collect_vec();
    let missing = graph.config.calls.iter().filter(|call| call.module.is_none()).map(|call| &call.path);
    let holds_step = |path: &&String| hidden.iter().any(|step| step.starts_with(&format!("{path}.")));
    let modules = missing.filter(holds_step).cloned().collect_vec();
    let is_told = |cycle: &PossibleCycle| cycle.modules.iter().all(|module| modules.contains(&module.to_string()));
    let possible =
        rebuild::possible_cycles(graph).into_iter().filter(|cycle| !is_told(cycle) && cycle.lines.iter().any(&is_new));
    let alike = possible.into_group_map_by(|cycle| cycle.modules.iter().cloned().collect::<BTreeSet<_>>());
    let possible = alike.into_values().sorted_by(|a, b| a[0].lines.cmp(&b[0].lines));
    let possible = possible.map(|cycles| Gap::PossibleCycles { directory: directory(), cycles });
    let in_cycles = (!modules.is_empty()).then(|| Gap::ModulesNotInstalled { directory: directory(), modules });
    in_cycles.into_iter().chain(possible).collect()
}
