//! Gives each branch of the search's tree an exit: in a component, it has a wait for some earlier node.

use super::tree::{NO_PARENT, Tree, another_reference};
use super::{GuessedWait, Search};
use crate::infer::cost::{Cost, confidence, ln, percent, window};
use crate::infer::outline::Role;

/// The places before this one; in a long list, the first few and the latest.
pub fn earlier(search: &Search, place: u32) -> impl Iterator<Item = u32> + use<> {
    let half = window(search.nodes.len()) as u32 / 2;
    (0..place.min(half)).chain(place.saturating_sub(half).max(half)..place)
}

/// At most one wait from each node.
pub fn find(search: &Search, tree: &Tree) -> Vec<GuessedWait> {
    let count = search.nodes.len();
    let mut forks: Vec<u32> = (0..search.len()).collect();
    for place in 1..count {
        if tree.parents[place] as usize == place - 1 {
            forks[place] = forks[place - 1];
        }
    }
    let mut exits = Exits { search, tree, forks, chosen: vec![None; count] };
    let settled = |place| search.settled.neighbors_slice(place).first().map_or(place, |&first| first.min(place));
    let mut earliest: Vec<_> = (0..search.len()).map(settled).collect();
    for place in (1..count).rev() {
        if earliest[place] as usize >= place {
            earliest[place] = exits.add(place as u32).unwrap_or(earliest[place]);
        }
        let parent = tree.parents[place] as usize;
        earliest[parent] = earliest[parent].min(earliest[place]);
    }
    exits.chosen.into_iter().flatten().map(|(_, wait)| wait).collect()
}

struct Exits<'a> {
    search: &'a Search<'a>,
    tree: &'a Tree,
    /// For each place, where the unbroken run of parent and first child that holds it begins.
    forks: Vec<u32>,
    /// Each node's exit, with the cost that it was chosen at.
    chosen: Vec<Option<(Cost, GuessedWait)>>,
}

impl Exits<'_> {
    /// Adds a wait out of the branch, or turns one that ends inside it. Returns where it leads.
    fn add(&mut self, branch: u32) -> Option<u32> {
        let end = self.tree.ends[branch as usize];
        let (mut best, mut second) = (None::<(Cost, Cost, GuessedWait)>, Cost::MAX / 2);
        let waiters = window(self.search.nodes.len()) / branch as usize;
        for from in (branch..=end).rev().take(waiters.max(2)) {
            let base = match self.chosen[from as usize] {
                Some((refund, _)) => -refund,
                None if branch == end => 0,
                None => another_reference(self.search, from),
            };
            for to in earlier(self.search, branch) {
                let Some(cost) = self.search.cost(from, to) else { continue };
                let own = cost + self.shape_cost(from, to);
                if best.is_none_or(|(rank, ..)| base + own < rank) {
                    second = best.map_or(second, |(rank, ..)| rank);
                    best = Some((base + own, own, GuessedWait { from, to, cost, likelihood: 0.0 }));
                } else {
                    second = second.min(base + own);
                }
            }
        }
        let (rank, own, wait) = best?;
        let likelihood = confidence(self.search.evidence.weights, second - rank);
        self.chosen[wait.from as usize] = Some((own, GuessedWait { likelihood, ..wait }));
        Some(wait.to)
    }

    fn is_end(&self, place: u32) -> bool {
        self.search.evidence.outline.blocks[self.search.block_of(place)].role == Role::End
    }

    /// One mistake makes most cycles. So the first branch goes back to the start, and a later one is a detour that
    /// rejoins the branch before it.
    fn shape_cost(&self, from: u32, to: u32) -> Cost {
        let (fork, weights) = (self.forks[from as usize], self.search.evidence.weights);
        match self.tree.parents[fork as usize] {
            NO_PARENT if to == 0 => 0,
            NO_PARENT => weights.first_exit_misses_start + percent(weights.first_exit_by_distance, ln(to)),
            _ if to >= fork => weights.exit_within_own_run,
            // A node that was reached from its module's end has no other waiter yet, and needs one.
            parent if self.tree.parents[to as usize] == parent && self.is_end(parent) => 0,
            parent if to > parent => percent(weights.exit_to_sibling_by_distance, ln(to - parent)),
            _ => weights.exit_above_parent + percent(weights.exit_above_parent_by_distance, ln(to + 1)),
        }
    }
}
