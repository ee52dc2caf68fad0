//! Everything that was read from files and pastes.

use super::dump::GraphDump;
use super::plan::Plan;
use super::state::State;
use crate::folder::MemoryFolder;
use crate::terraform::release::{Release, Tool};

/// The contents of every input but directories. `input` fields name the input that a clue came from.
#[derive(Default)]
pub struct Clues {
    /// Without repeats of the same set of names.
    pub cycles: Vec<CycleError>,
    pub self_references: Vec<SelfReference>,
    pub unit_cycles: Vec<UnitCycle>,
    /// Every other `Error:`.
    pub diagnostics: Vec<Diagnostic>,
    pub graphs: Vec<GraphDump>,
    /// The inputs whose log holds a failing graph that was cut short. Such a graph is not in `graphs`.
    pub partial_dumps: Vec<String>,
    pub states: Vec<State>,
    pub plans: Vec<Plan>,
    /// The configuration inside each saved plan, laid out as a checkout after `terraform init`.
    pub saved_configs: Vec<(String, MemoryFolder)>,
    /// The release that ran, where a log or a plan says so. State only tells who last wrote it.
    pub release: Option<Release>,
    /// Which program ran, where that is all that shows.
    pub tool: Option<Tool>,
    /// A log shows objects being destroyed, or a `destroy` command.
    pub destroy_ran: bool,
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
}

/// Terragrunt's cycle message.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitCycle {
    pub input: String,
    /// The loop alone, each unit once: each waits for the next, and the last for the first. May be empty.
    pub units: Vec<String>,
}

/// An error of Terraform's. Its text may hold secrets: take names from it, and never copy it into a report.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub input: String,
    /// What follows `Error: `, with wrapped lines joined.
    pub summary: String,
    /// The lines after it, without box or prefix, as plain output has them.
    pub body: Vec<String>,
    /// From `with ADDRESS,`.
    pub address: Option<String>,
    pub at: Option<Place>,
}

/// From `on FILE line N, in CONTEXT:`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// Such as `resource "aws_eks_node_group" "workers"` or `locals`.
    pub context: Option<String>,
}
