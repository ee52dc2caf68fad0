//! The way in for `benches/inference`, which tries other weights. It is no part of the library's interface.

pub use super::weights::Weights;
use super::{Listing, solve_with};
use crate::model::clues::Order;
use crate::terraform::address::Node;

/// The waits guessed for names as Terraform up to 1.15 lists them, and the indexes of those in the likeliest cut.
pub fn guess(names: &[String], weights: &Weights) -> (Vec<(u32, u32)>, Vec<u32>) {
    let nodes: Vec<_> = names.iter().map(|name| Node::parse(name)).collect();
    let (order, ruled_out) = (Order::Reversed, &|_, _| false);
    let guess =
        solve_with(&Listing { nodes: &nodes, order, truncated: false, release: None, known: &[], ruled_out }, weights);
    (guess.waits.iter().map(|wait| (wait.from, wait.to)).collect(), guess.likeliest_cut)
}
