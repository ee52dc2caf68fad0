//! Terragrunt units that depend on each other.

use std::convert::Infallible;

use crate::evidence::Certainty;
use crate::findings::{self, Context, Fix};
use crate::graph::Component;

pub type Finding = findings::Finding<(), (), Remedy, Infallible>;

pub enum Remedy {
    /// Each unit, and the one that it depends on.
    RemoveDependencies(Vec<(String, String)>),
}

pub fn explain(_: &Context, component: &Component, cut: &[u32]) -> Finding {
    let name = |node: u32| component.nodes[node as usize].name.clone();
    let waits = cut.iter().map(|&wait| &component.waits[wait as usize]);
    let fix = Fix::new(Remedy::RemoveDependencies(waits.map(|wait| (name(wait.from), name(wait.to))).collect()));
    Finding {
        subject: (),
        cause: (),
        certainty: Certainty::Derived,
        location: None,
        fixes: vec![fix],
        prevention: None,
    }
}
