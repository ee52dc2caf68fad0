//! Guesses the waits that no input shows, from names and their order.
//!
//! Some waits follow from the names. In an apply graph the rest follow from a few hidden facts, which [`apply`]
//! samples. Anywhere else each wait is a reference of its own, which [`weave`] reads off the order.

mod apply;
mod bottleneck;
mod cast;
mod connect;
mod cost;
mod era;
mod named;
mod order;
mod prior;
mod red;
mod weave;

use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Wait};
use crate::model::clues::Order;
use crate::terraform::address::{Node, Phase};
use crate::terraform::release::Release;
use cast::Cast;
use cost::Cost;
use prior::Prior;

pub use order::order_fits;
pub use red::{RedComponent, red_components};

/// Past this many waits, like instances are joined sparsely.
const MOST_WAITS: usize = 10_000;

/// A component whose members are known, and some or none of its waits.
pub struct Puzzle<'a> {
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

/// One coherent explanation of a puzzle.
#[derive(Default)]
pub struct Guess {
    /// The known waits and the guessed ones.
    pub waits: Vec<Wait>,
    /// Indexes of the waits in the cut that most explanations share. May be empty.
    pub likeliest_cut: Vec<u32>,
    /// A release that the explanation holds for, and its range in words, where the release matters and was not given.
    pub assumed: Option<(Release, String)>,
    /// Whether the explanation accounts for the names and their order. If not, it is only a last resort.
    pub fits: bool,
}

/// Whether the names are those of an apply graph.
pub fn is_apply_graph(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| node.phase.destroys() || node.name.ends_with(" state)"))
}

/// Completes a puzzle. The waits are strongly connected, unless it is truncated or that is ruled out.
pub fn solve(puzzle: &Puzzle) -> Guess {
    let cast = Cast::new(puzzle.nodes);
    let prior = Prior::new(&cast);
    let mut known: Vec<_> = puzzle.known.iter().map(|wait| (wait.from, wait.to)).collect();
    known.sort_unstable();
    let evidence = Evidence { puzzle, cast: &cast, prior: &prior, known };
    if puzzle.nodes.len() < 2 {
        return evidence.lone_name();
    }
    let eras = era::possible(puzzle);
    let story = if is_apply_graph(puzzle.nodes) { apply::explain(&evidence, &eras) } else { None };
    let release = story.as_ref().map_or(eras[0].release, |story| story.era.release);
    let mut waits = named::waits(&cast, release);
    waits.extend(story.as_ref().map_or_else(|| evidence.among_instances(), |story| story.waits.clone()));
    waits.retain(|wait| evidence.is_open(wait.from, wait.to));
    waits.extend_from_slice(puzzle.known);
    let mut waits = graph::merge_parallel(waits);
    let fits = evidence.complete(&mut waits, story.as_ref());
    let mut waits = graph::merge_parallel(waits);
    if fits && !puzzle.truncated && puzzle.nodes.len() == 2 {
        evidence.settle_pair(&mut waits);
    }
    let cut = story.as_ref().map_or_else(|| bottleneck::find(&evidence, &waits), |story| story.cut.clone());
    let index = |pair| waits.binary_search_by_key(pair, |wait| (wait.from, wait.to)).ok().map(|index| index as u32);
    let likeliest_cut = cut.iter().filter_map(index).collect();
    let assumed = story
        .filter(|story| puzzle.release.is_none() && (story.fits || eras.len() == 1))
        .map(|story| (release, story.era.words.to_owned()));
    Guess { waits, likeliest_cut, assumed, fits }
}

fn guess(from: u32, to: u32, reason: Reason, likelihood: f32) -> Wait {
    Wait { likelihood: Some(likelihood), ..Wait::new(from, to, reason, Certainty::Inferred) }
}

/// A puzzle, made ready for guessing.
struct Evidence<'a> {
    puzzle: &'a Puzzle<'a>,
    cast: &'a Cast<'a>,
    prior: &'a Prior<'a>,
    /// Sorted.
    known: Vec<(u32, u32)>,
}

impl Evidence<'_> {
    fn is_known(&self, from: u32, to: u32) -> bool {
        self.known.binary_search(&(from, to)).is_ok()
    }

    /// Whether other inputs leave a wait to be guessed.
    fn is_open(&self, from: u32, to: u32) -> bool {
        !self.is_known(from, to) && !(self.puzzle.ruled_out)(from, to)
    }

    fn cost(&self, from: u32, to: u32) -> Option<Cost> {
        self.is_open(from, to).then(|| self.prior.wait(from, to))
    }

    fn guess(&self, from: u32, to: u32, likelihood: f32) -> Wait {
        if self.prior.wait(from, to) >= cost::IMPLAUSIBLE {
            return guess(from, to, Reason::Unknown, likelihood.min(0.3));
        }
        // If an instance and its destroy wait for each other, a destroy-time provisioner names it.
        if self.cast.blocks.len() == 1 && self.cast.node(from).phase == Phase::Destroy && !self.cast.destroys(to) {
            return guess(from, to, Reason::Reference, likelihood);
        }
        guess(from, to, Reason::from_names(self.cast.node(from), self.cast.node(to)), likelihood)
    }

    /// Adds what the order and the need for one component call for. Says whether the result fits.
    fn complete(&self, waits: &mut Vec<Wait>, story: Option<&apply::Story>) -> bool {
        let Puzzle { nodes, order, truncated, .. } = *self.puzzle;
        let before = waits.len();
        let follows_order = order != Order::Unknown && story.is_none_or(|story| !story.fits && !story.folded);
        let woven = !follows_order || weave::weave(self, waits);
        let connected = truncated || connect::connect(self, waits);
        let by_the_rules = match story {
            Some(story) => story.fits && waits.len() == before,
            None => !is_apply_graph(nodes) && !self.is_one_block(),
        };
        let whole_block = self.is_one_block() && before > 0 && waits.len() == before;
        woven && connected && (by_the_rules || whole_block)
    }

    /// Whether the names are the instances of one block that is being planned.
    fn is_one_block(&self) -> bool {
        self.cast.blocks.len() == 1 && self.cast.nodes.iter().all(|node| node.phase == Phase::Plain)
    }

    /// A block that refers to itself makes each of its instances wait for all the others.
    fn among_instances(&self) -> Vec<Wait> {
        let count = self.cast.nodes.len();
        if !self.is_one_block() || count > MOST_WAITS.isqrt() {
            return Vec::new();
        }
        let pairs = (0..count as u32).flat_map(|from| (0..count as u32).map(move |to| (from, to)));
        pairs.filter(|(from, to)| from != to).map(|(from, to)| self.guess(from, to, 0.9)).collect()
    }

    /// Two names prove that each waits for the other, though not why.
    fn settle_pair(&self, waits: &mut [Wait]) {
        for wait in waits.iter_mut().filter(|wait| !self.is_known(wait.from, wait.to)) {
            let reason = Reason::from_names(self.cast.node(wait.from), self.cast.node(wait.to));
            *wait = Wait::new(wait.from, wait.to, reason, Certainty::Derived);
        }
    }

    /// Terraform never lists one name, so the list was edited or cut off.
    fn lone_name(&self) -> Guess {
        let mut waits = self.puzzle.known.to_vec();
        if !self.puzzle.nodes.is_empty() && !self.puzzle.truncated && self.is_open(0, 0) {
            waits.push(guess(0, 0, Reason::Unknown, 0.3));
        }
        Guess { waits, ..Guess::default() }
    }
}
