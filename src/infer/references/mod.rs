//! Guesses references from the order of the names: the tree of Terraform's search, an exit from each of its
//! branches to an earlier node, and the references that usually go with those.

mod exits;
mod extras;
mod tree;

use petgraph::csr::Csr;

use super::cost::{Cost, IMPLAUSIBLE, window};
use super::{Evidence, order};
use crate::graph::Wait;
use crate::model::clues::Order;
use tree::Tree;

/// One guess at where the search began. Nodes go by their place in the search.
struct Search<'a> {
    evidence: &'a Evidence<'a>,
    nodes: Vec<u32>,
    places: Vec<u32>,
    /// The waits that are settled already. Successors are sorted.
    settled: Csr,
}

impl<'a> Search<'a> {
    fn new(evidence: &'a Evidence<'a>, waits: &[Wait], offset: usize) -> Search<'a> {
        let nodes = order::preorder(evidence.outline.nodes.len(), evidence.listing.order, offset);
        let places = order::places(&nodes);
        let settled = order::by_place(waits, &places);
        Search { evidence, nodes, places, settled }
    }

    fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    fn block_of(&self, place: u32) -> usize {
        self.evidence.outline.block_of(self.nodes[place as usize])
    }

    /// The place of a block that has one node.
    fn place_of(&self, block: usize) -> u32 {
        self.places[self.evidence.outline.blocks[block].nodes[0] as usize]
    }

    fn cost(&self, from: u32, to: u32) -> Option<Cost> {
        self.evidence.cost(self.nodes[from as usize], self.nodes[to as usize])
    }
}

/// A guessed wait between two places.
#[derive(Clone, Copy)]
struct GuessedWait {
    from: u32,
    to: u32,
    cost: Cost,
    likelihood: f32,
}

/// The waits that one start of the search calls for.
struct Candidate<'a> {
    search: Search<'a>,
    tree: Tree,
    exits: Vec<GuessedWait>,
    cost: Cost,
}

/// Adds the waits that the order calls for. Says whether the result explains the order.
pub fn add(evidence: &Evidence, waits: &mut Vec<Wait>) -> bool {
    let candidates = likely_offsets(evidence, waits).into_iter().map(|offset| {
        let search = Search::new(evidence, waits, offset);
        let tree = tree::likeliest(&search);
        let exits = if evidence.listing.truncated { Vec::new() } else { exits::find(&search, &tree) };
        let cost = exits.iter().fold(tree.cost, |sum, exit| sum.saturating_add(exit.cost));
        Candidate { search, tree, exits, cost }
    });
    let Some(Candidate { search, tree, exits, .. }) = candidates.min_by_key(|candidate| candidate.cost) else {
        return false;
    };
    let mut guesses = [tree.guesses.as_slice(), &exits].concat();
    let fits = tree.fits && guesses.iter().all(|wait| wait.cost < IMPLAUSIBLE);
    guesses.extend(extras::find(&search, &tree, &guesses));
    let node = |place: u32| search.nodes[place as usize];
    waits.extend(guesses.iter().map(|wait| evidence.guess(node(wait.from), node(wait.to), wait.likelihood)));
    fits
}

/// Where the search may have begun. A rotated list hides that, so the likeliest few are picked by a quick look.
fn likely_offsets(evidence: &Evidence, waits: &[Wait]) -> Vec<usize> {
    let count = evidence.outline.nodes.len();
    if evidence.listing.order != Order::Rotated || evidence.listing.truncated {
        return vec![0];
    }
    let mut offsets: Vec<_> = (0..count).take(window(count + waits.len())).collect();
    offsets.sort_by_cached_key(|&offset| tree::rough_cost(&Search::new(evidence, waits, offset)));
    offsets.truncate(window(count * count * 16));
    offsets
}
