//! The sampler's graph for facts that are given, so that tests can compare it with the rebuilt one.

use super::facts::{Facts, Kind};
use super::links::Graph;
use super::setup::Setup;
use crate::infer::outline::Outline;
use crate::infer::prior::Prior;
use crate::infer::weights::Weights;
use crate::infer::{Evidence, Listing, era};
use crate::model::clues::Order;
use crate::terraform::address::Node;
use crate::terraform::release::Release;

/// `references` are pairs of a block and a block that it names, now and in state. `last` are the nodes whose destroy
/// goes last. `None` if the rules do not allow these facts.
pub fn waits_given(
    release: Release,
    nodes: &[Node],
    references: &[(&str, &str)],
    last: &[u32],
) -> Option<Vec<(u32, u32)>> {
    let (weights, outline, ruled_out) = (&Weights::FITTED, &Outline::new(nodes), &|_, _| false);
    let listing =
        &Listing { nodes, order: Order::Unknown, truncated: false, release: Some(release), known: &[], ruled_out };
    let evidence = Evidence { listing, outline, prior: &Prior::new(outline, weights), weights, known: Vec::new() };
    let setup = Setup::<4>::new(&evidence, &era::possible(listing, weights), (0..nodes.len() as u32).collect());
    let last = setup.deposed | last.iter().map(|&node| node as usize).collect();
    let mut facts = Facts { era: 0, first: 0, last, dependencies: setup.fixed_dependencies.clone() };
    let block = |name| outline.block_of(nodes.iter().position(|node| node.address.block() == name).unwrap() as u32);
    for &(dependent, dependency) in references {
        facts.add(setup.link_or_indirect(block(dependent), block(dependency), Kind::Direct)?);
    }
    let mut graph = Graph::new(&setup);
    graph.build(&facts)?;
    let waits = graph.waits.iter().zip(0..).flat_map(|(waits, from)| waits.iter().map(move |to| (from, to as u32)));
    (!graph.escapes_spreading()).then(|| waits.collect())
}
