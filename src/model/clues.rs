//! Everything that was read from files and pastes.

mod diagnostic;
mod listed_loop;

use std::collections::BTreeMap;

pub use diagnostic::{Diagnostic, Holder, InUse, NameTaken, Operation, Place, Problem, Short, TooFewInstances};
pub use listed_loop::{ListedLoop, LoopKind};

use super::dump::GraphDump;
use super::plan::{Change, Hidden, Plan};
use super::state::State;
use crate::folder::MemoryFolder;
use crate::providers::Providers;
use crate::terraform::address::Address;
use crate::terraform::release::{Release, Tool};

/// The contents of every input but directories. `input` fields name the input that a clue came from.
#[derive(Clone, Default)]
pub struct Clues {
    /// Without repeats of the same set of names.
    pub cycles: Vec<CycleError>,
    pub self_references: Vec<SelfReference>,
    pub unit_cycles: Vec<UnitCycle>,
    pub loops: Vec<ListedLoop>,
    /// Every other `Error:`.
    pub diagnostics: Vec<Diagnostic>,
    pub graphs: Vec<GraphDump>,
    /// The inputs whose log holds a failing graph that was cut short. Such a graph is not in `graphs`.
    pub partial_dumps: Vec<String>,
    pub states: Vec<State>,
    pub plans: Vec<Plan>,
    /// The configuration inside each saved plan, laid out as a checkout after `terraform init`.
    pub saved_configs: Vec<(String, MemoryFolder)>,
    /// With any schemas that were given.
    pub providers: Providers,
    /// The release that ran, where a log or a plan says so. State only tells who last wrote it.
    pub release: Option<Release>,
    /// Which program ran, where that is all that shows.
    pub tool: Option<Tool>,
    /// A log shows objects being destroyed, or a `destroy` command.
    pub destroy_ran: bool,
    /// It shows that command, or its question.
    pub is_whole_destroy: bool,
    /// The destroys that a log shows to start and not to end, with their ids. The flag marks a deposed object.
    pub unfinished_destroys: BTreeMap<(Address, bool), Option<Hidden>>,
    /// A log shows objects being refreshed.
    pub refresh_ran: bool,
    /// The errors and plans again, by the Terragrunt unit, job or container whose name their lines have.
    pub by_unit: BTreeMap<String, Clues>,
}

impl Clues {
    /// The changes to current objects, in every plan.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.plans.iter().flat_map(|plan| &plan.changes).filter(|change| change.deposed.is_none())
    }

    /// The errors that no finding tells of.
    pub fn unexplained_errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|error| match &error.problem {
            Problem::TooFewInstances(found) => found.short(self.destroy_ran).is_empty(),
            Problem::NameTaken(_) | Problem::InUse(_) => false,
            Problem::CycleWithoutNames | Problem::Other => true,
        })
    }
}

/// One `Error: Cycle:`.
#[derive(Clone, Debug, PartialEq)]
pub struct CycleError {
    pub input: String,
    /// The complete names, as printed and in that order.
    pub names: Vec<String>,
    pub order: Order,
    /// Names are missing, as the paste was cut off.
    pub truncated: bool,
}

/// What the order of a list of names means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// A depth-first preorder, reversed: up to 1.15, and OpenTofu.
    Reversed,
    /// A preorder, rotated to start at the shortest name: from 1.16.
    Rotated,
    /// Nothing.
    Unknown,
}

/// An object that refers to itself.
#[derive(Clone, Debug, PartialEq)]
pub struct SelfReference {
    pub input: String,
    pub name: String,
    pub at: Option<Place>,
    /// The reference to itself, as the excerpt has it. It holds no string.
    pub written: Option<String>,
}

/// Terragrunt's cycle message.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitCycle {
    pub input: String,
    /// The loop alone, each unit once: each waits for the next, and the last for the first. May be empty.
    pub units: Vec<String>,
}
