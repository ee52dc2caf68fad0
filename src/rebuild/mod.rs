//! The exact graph, from configuration, state and plan.

pub mod apply;
mod config;

pub use config::{
    ConfigGraph, MoveLoop, PossibleCycle, components_of_instances, loops_of_moves, possible_cycles, self_references,
};

#[cfg(test)]
mod tests;
pub use config::{Arc, Kind as VertexKind};
