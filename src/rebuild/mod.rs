//! The exact graph, from configuration, state and plan.

pub mod apply;
mod config;
pub mod evaluate;

pub use config::{ConfigGraph, components_of_instances, self_references};
