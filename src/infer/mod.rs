//! Guesses the waits that no input shows, from names and their order.
//!
//! Some waits follow from the names. In an apply graph the rest follow from a few hidden facts, which [`apply`]
//! samples. Anywhere else each wait is a reference of its own, which [`references`] reads off the order.

mod apply;
mod bottleneck;
mod connect;
mod cost;
mod drawn;
mod era;
pub mod fitting;
mod named;
mod order;
mod outline;
mod prior;
mod references;
mod weights;

use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Wait};
use crate::model::clues::Order;
use crate::terraform::address::{Node, Phase};
use crate::terraform::behaviour::Era;
use crate::terraform::release::Release;
use cost::Cost;
use outline::Outline;
use prior::Prior;
use weights::{NEARLY_CERTAIN, UNLIKELY, Weights};

#[cfg(test)]
pub use apply::given::waits_given;
pub use drawn::{DrawnComponent, drawn_components};
pub use order::order_fits;

/// Past this many waits, like instances are joined sparsely.
const MOST_WAITS: usize = 10_000;

/// A component whose members are known, and some or none of its waits.
pub struct Listing<'a> {
    /// As printed.
    pub nodes: &'a [Node],
    pub order: Order,
    pub truncated: bool,
    pub release: Option<Release>,
    /// Waits that other inputs show. They are kept as they are.
    pub known: &'a [Wait],
    /// Whether other inputs show that `from` does not wait for `to`. Never asked of a known wait.
    pub ruled_out: &'a (dyn Fn(u32, u32) -> bool + Sync),
}

/// One coherent explanation of a listing.
#[derive(Default)]
pub struct Guess {
    /// The known waits and the guessed ones.
    pub waits: Vec<Wait>,
    /// Indexes of the waits in the cut that most explanations share. May be empty.
    pub likeliest_cut: Vec<u32>,
    /// Where the release matters and was not given.
    pub assumed: Option<Assumed>,
    /// Whether the explanation accounts for the names and their order. If not, it is only a last resort.
    pub fits: bool,
}

/// The releases that an explanation holds for.
#[derive(Clone, Copy, Debug)]
pub struct Assumed {
    pub era: Era,
    /// The likeliest of them.
    pub release: Release,
}

/// Whether the names are those of an apply graph.
pub fn is_apply_graph(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| node.phase.destroys() || node.name.ends_with(" state)"))
}

/// Guesses the missing waits. The waits are strongly connected, unless it is truncated or that is ruled out.
pub fn solve(listing: &Listing) -> Guess {
    solve_with(listing, &Weights::FITTED)
}

fn solve_with(listing: &Listing, weights: &Weights) -> Guess {
    let outline = Outline::new(listing.nodes);
    let prior = Prior::new(&outline, weights);
    let mut known: Vec<_> = listing.known.iter().map(|wait| (wait.from, wait.to)).collect();
    known.sort_unstable();
    let evidence = Evidence { listing, outline: &outline, prior: &prior, weights, known };
    if listing.nodes.len() < 2 {
        return evidence.lone_name();
    }
    let eras = era::possible(listing, weights);
    let sampled = if is_apply_graph(listing.nodes) { apply::explain(&evidence, &eras) } else { None };
    let release = sampled.as_ref().map_or(eras[0].release, |sampled| sampled.assumed.release);
    let mut waits = named::waits(&outline, release);
    waits.extend(sampled.as_ref().map_or_else(|| evidence.among_instances(), |sampled| sampled.waits.clone()));
    waits.retain(|wait| evidence.is_open(wait.from, wait.to));
    waits.extend_from_slice(listing.known);
    let mut waits = graph::merge_parallel(waits);
    let fits = evidence.complete(&mut waits, sampled.as_ref());
    let mut waits = graph::merge_parallel(waits);
    if fits && !listing.truncated && listing.nodes.len() == 2 {
        evidence.settle_pair(&mut waits);
    }
    let cut = sampled.as_ref().map_or_else(|| bottleneck::find(&evidence, &waits), |sampled| sampled.cut.clone());
    let index = |pair| waits.binary_search_by_key(pair, |wait| (wait.from, wait.to)).ok().map(|index| index as u32);
    let likeliest_cut = cut.iter().filter_map(index).collect();
    let assumed = sampled
        .filter(|sampled| listing.release.is_none() && (sampled.fits || eras.len() == 1))
        .map(|sampled| sampled.assumed);
    Guess { waits, likeliest_cut, assumed, fits }
}

fn guess(from: u32, to: u32, reason: Reason, likelihood: f32) -> Wait {
    Wait { likelihood: Some(likelihood), ..Wait::new(from, to, reason, Certainty::Inferred) }
}

/// A listing, made ready for guessing.
struct Evidence<'a> {
    listing: &'a Listing<'a>,
    outline: &'a Outline<'a>,
    prior: &'a Prior<'a>,
    weights: &'a Weights,
    /// Sorted.
    known: Vec<(u32, u32)>,
}

impl Evidence<'_> {
    fn is_known(&self, from: u32, to: u32) -> bool {
        self.known.binary_search(&(from, to)).is_ok()
    }

    /// Whether other inputs leave a wait to be guessed.
    fn is_open(&self, from: u32, to: u32) -> bool {
        !self.is_known(from, to) && !(self.listing.ruled_out)(from, to)
    }

    fn cost(&self, from: u32, to: u32) -> Option<Cost> {
        self.is_open(from, to).then(|| self.prior.wait(from, to))
    }

    fn guess(&self, from: u32, to: u32, likelihood: f32) -> Wait {
        if self.prior.wait(from, to) >= cost::IMPLAUSIBLE {
            return guess(from, to, Reason::Unknown, likelihood.min(UNLIKELY));
        }
        // If an instance and its destroy wait for each other, a destroy-time provisioner names it.
        if self.outline.blocks.len() == 1
            && self.outline.node(from).phase == Phase::Destroy
            && !self.outline.destroys(to)
        {
            return guess(from, to, Reason::Reference, likelihood);
        }
        guess(from, to, Reason::from_names(self.outline.node(from), self.outline.node(to)), likelihood)
    }

    /// Adds what the order and the need for one component call for. Says whether the result fits.
    fn complete(&self, waits: &mut Vec<Wait>, sampled: Option<&apply::Explanation>) -> bool {
        let Listing { nodes, order, truncated, .. } = *self.listing;
        let before = waits.len();
        let follows_order = order != Order::Unknown && sampled.is_none_or(|sampled| !sampled.fits && !sampled.folded);
        let explains_order = !follows_order || references::add(self, waits);
        let connected = truncated || connect::connect(self, waits);
        let by_the_rules = match sampled {
            Some(sampled) => sampled.fits && waits.len() == before,
            None => !is_apply_graph(nodes) && !self.is_one_block(),
        };
        let whole_block = self.is_one_block() && before > 0 && waits.len() == before;
        explains_order && connected && (by_the_rules || whole_block)
    }

    /// Whether the names are the instances of one block that is being planned.
    fn is_one_block(&self) -> bool {
        self.outline.blocks.len() == 1 && self.outline.nodes.iter().all(|node| node.phase == Phase::Plain)
    }

    /// A block that refers to itself makes each of its instances wait for all the others.
    fn among_instances(&self) -> Vec<Wait> {
        let count = self.outline.nodes.len();
        if !self.is_one_block() || count > MOST_WAITS.isqrt() {
            return Vec::new();
        }
        let pairs = (0..count as u32).flat_map(|from| (0..count as u32).map(move |to| (from, to)));
        pairs.filter(|(from, to)| from != to).map(|(from, to)| self.guess(from, to, NEARLY_CERTAIN)).collect()
    }

    /// Two names prove that each waits for the other, though not why.
    fn settle_pair(&self, waits: &mut [Wait]) {
        for wait in waits.iter_mut().filter(|wait| !self.is_known(wait.from, wait.to)) {
            let reason = Reason::from_names(self.outline.node(wait.from), self.outline.node(wait.to));
            *wait = Wait::new(wait.from, wait.to, reason, Certainty::Derived);
        }
    }

    /// Terraform never lists one name, so the list was edited or cut off.
    fn lone_name(&self) -> Guess {
        let mut waits = self.listing.known.to_vec();
        if !self.listing.nodes.is_empty() && !self.listing.truncated && self.is_open(0, 0) {
            waits.push(guess(0, 0, Reason::Unknown, UNLIKELY));
        }
        Guess { waits, ..Guess::default() }
    }
}
