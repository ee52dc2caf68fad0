//! Explains a cycle of creates and destroys. Its many waits follow from a few facts that a paste hides: which block
//! depends on which, which are `create_before_destroy`, and the release. Those are sampled.

mod choose;
mod cut;
mod facts;
mod fold;
#[cfg(test)]
pub mod given;
mod links;
mod moves;
mod refine;
mod rule_table;
mod sampler;
mod score;
mod set;
mod setup;

use super::era::PossibleEra;
use super::{Assumed, Evidence};
use crate::graph::Wait;
use setup::Setup;

/// The waits that one set of facts makes.
pub struct Explanation {
    pub assumed: Assumed,
    pub waits: Vec<Wait>,
    /// The cut that most samples share.
    pub cut: Vec<(u32, u32)>,
    /// Whether the waits are all that the facts make, and explain the names and their order.
    pub fits: bool,
    /// Whether a few instances of each block stood for the rest.
    pub folded: bool,
}

/// `None` where there are too many blocks to sample.
pub fn explain(evidence: &Evidence, eras: &[PossibleEra]) -> Option<Explanation> {
    let nodes = fold::sampled_nodes(evidence)?;
    match nodes.len() {
        ..=64 => explain_on(&Setup::<1>::new(evidence, eras, nodes)),
        65..=128 => explain_on(&Setup::<2>::new(evidence, eras, nodes)),
        _ => explain_on(&Setup::<4>::new(evidence, eras, nodes)),
    }
}

fn explain_on<const W: usize>(setup: &Setup<W>) -> Option<Explanation> {
    choose::explanation(setup, &sampler::sample(setup)?)
}
