//! A cycle's graph, cut and cause.

use super::{Certainty, Location, Node, Reason};

/// One strongly connected component of Terraform's graph.
#[derive(Clone, Debug)]
pub struct Cycle {
    /// The steps.
    pub nodes: Vec<Node>,
    /// The waits between them. They may hold no loop if the paste was cut off.
    pub edges: Vec<Edge>,
    /// The fewest waits whose removal ends every loop.
    pub cut: Cut,
    /// Indexes of the edges that the best fix removes, where those are not the cut. Loops are told through them.
    pub blamed: Vec<u32>,
    /// The cycle is between creates and destroys, so a resource with no suffix is a create or update.
    pub at_apply: bool,
    /// The paste was cut off: `nodes` holds the complete names only.
    pub truncated: bool,
    /// `None` where the evidence does not tell. The finding's certainty is that of the cause.
    pub cause: Option<Cause>,
    /// The release that guessed edges assume, such as "Terraform 0.13".
    pub assumed_release: Option<String>,
    /// A release in which this no longer cycles.
    pub fixed_in: Option<String>,
    /// Addresses of the replacement findings that set this cycle off.
    pub triggered_by: Vec<String>,
}

/// `from` waits for `to`.
#[derive(Clone, Debug)]
pub struct Edge {
    /// Index into the cycle's nodes.
    pub from: u32,
    /// Index into the cycle's nodes.
    pub to: u32,
    /// Why it waits.
    pub reason: Reason,
    /// How sure the wait is.
    pub certainty: Certainty,
    /// For a guess, the share of fitting explanations that have it.
    pub likelihood: Option<f32>,
    /// The references that make it.
    pub locations: Vec<Location>,
    /// Where those are in a downloaded module: the user's own argument or call that leads there.
    pub via: Option<Box<Location>>,
}

impl Edge {
    /// The one line to look at: the user's own, where there is one.
    pub fn place(&self) -> Option<&Location> {
        self.locations.iter().find(|at| !at.downloaded).or(self.via.as_deref()).or(self.locations.first())
    }
}

/// A minimum feedback arc set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cut {
    /// Indexes into the cycle's edges, ascending.
    pub edges: Vec<u32>,
    /// Proven smallest for those edges.
    pub optimal: bool,
    /// No cut has fewer edges.
    pub lower_bound: u32,
}

/// Why a cycle came about. The first that fits is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// A provider is configured from something that needs that provider.
    ProviderDependency,
    /// An item of a counted list was removed or moved.
    IndexShift,
    /// State holds leftover deposed objects, or dependencies that run opposite to the configuration's.
    StaleState,
    /// `create_before_destroy` holds for some but not all of a chain that is replaced or removed.
    CbdMismatch,
    /// A `depends_on` on or to a module call closes it.
    ModuleDependsOn,
    /// The loop passes through module inputs and outputs.
    ModuleWiring,
    /// Objects of one module refer to each other.
    MutualReference,
    /// Only a bug that a later release fixed explains it.
    CoreBug,
    /// None of these.
    Other,
}
