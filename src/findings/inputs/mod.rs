//! What the inputs themselves leave open, whatever was found in them.

mod modules;
mod unused;

pub use modules::modules_not_installed;
pub use unused::{against_all_clear, passed_over, unused};

use crate::rebuild::PossibleCycle;
use crate::report::{Cycle, Detail, Finding};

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
    /// They all pass through the same modules.
    PossibleCycles {
        directory: String,
        cycles: Vec<PossibleCycle>,
    },
    /// The configuration declares none of the state's objects.
    StateOfOtherRoot {
        state: String,
        directory: String,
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
    /// Terragrunt leaves the units that loop out of its graph.
    PrunedUnitGraph,
    NoCycleNames,
    PartOfPlan,
    StateAlone,
    /// Another state was given after it.
    SecondState,
    /// It is a graph with no cycle, beside an input that shows one.
    OtherGraph,
    /// It tells of a failure of another kind.
    OtherError,
    Empty,
}

fn cycles(found: &[Finding]) -> impl Iterator<Item = &Cycle> {
    found.iter().filter_map(|finding| if let Detail::Cycle(cycle) = &finding.detail { Some(cycle) } else { None })
}
