//! A counted list whose items changed index, and the moves that follow them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use crate::evaluate::CountedList;
use crate::evidence::Certainty;
use crate::terraform::address::{Address, Key};

#[derive(Clone, Default)]
pub struct Shift {
    /// The resources and module calls that count over the list, without their last key, sorted.
    pub counters: Vec<Address>,
    /// Those of them that have a `for_each` keyed by position, in place of `count`.
    pub keyed: BTreeSet<Address>,
    /// For each index in state, the index that its item has now; `None` if it was removed.
    pub new_index: Vec<Option<usize>>,
    /// No object has this index or a later one, before or after the change.
    pub first_free: usize,
    pub list: Option<Arc<CountedList>>,
    pub basis: Basis,
    /// The root variables whose defaults were taken for their values.
    pub defaults: Vec<String>,
    /// The names of some items by their new index, where the configuration shows them to be harmless.
    pub labels: BTreeMap<usize, String>,
    /// Where state has the counters that a pending `moved` block renames.
    pub in_state: BTreeMap<Address, Address>,
    /// Blocks that go with the list though their `count` is not its length, for which no moves are known.
    pub unmatched: Vec<Address>,
}

/// What shows where each item went.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Basis {
    /// The plan gives one instance the values that another has.
    Plan,
    /// A part of a plan does. It gives no commands, as a move that is missing would destroy the wrong object.
    PartOfPlan,
    /// The list's items were found among the values in state.
    State,
    /// The last instances go while earlier ones change, so the first that changes is taken to be the one removed.
    #[default]
    Guess,
}

impl Shift {
    pub fn certainty(&self) -> Certainty {
        if self.basis == Basis::Guess || !self.defaults.is_empty() { Certainty::Inferred } else { Certainty::Derived }
    }

    pub fn new_length(&self) -> usize {
        let last = self.new_index.iter().flatten().max().map_or(0, |last| last + 1);
        self.list.as_ref().map_or(last, |list| list.items.len())
    }

    pub fn removed(&self) -> impl Iterator<Item = usize> {
        self.new_index.iter().positions(Option::is_none)
    }

    /// The old and the new index of each item that stays and has moved.
    pub fn moved(&self) -> impl Iterator<Item = (usize, usize)> {
        self.new_index.iter().enumerate().filter_map(|(old, new)| Some((old, new.filter(|&new| new != old)?)))
    }

    /// The counter that an instance belongs to, and its index there.
    pub fn index_of(&self, address: &Address) -> Option<(Address, usize)> {
        address.counters().find(|(counter, _)| self.counters.binary_search(counter).is_ok())
    }

    /// Whether the instance's index now stands for another item than before, or for none.
    pub fn displaces(&self, address: &Address) -> bool {
        self.index_of(address).is_some_and(|(_, index)| match self.new_index.get(index) {
            Some(&new) => new != Some(index),
            None => self.new_index.contains(&Some(index)),
        })
    }

    /// Whether the object at an address in state belongs to an item that stays, at another index.
    pub fn moves_object(&self, address: &Address) -> bool {
        self.index_of(address).is_some_and(|(_, old)| matches!(self.new_index.get(old), Some(&Some(new)) if new != old))
    }

    /// Where each index goes. Removed items wait past the end of the list, where the next apply destroys them.
    pub fn destinations(&self) -> Vec<usize> {
        let mut spare = self.first_free..;
        self.new_index.iter().filter_map(|index| index.or_else(|| spare.next())).collect()
    }

    /// Moves between indexes, in an order in which each finds its destination free.
    fn steps(&self) -> Vec<(usize, usize)> {
        let destinations = self.destinations();
        let moves = || destinations.iter().copied().enumerate().filter(|(from, to)| from != to);
        let mut source_of: BTreeMap<usize, usize> = moves().map(|(from, to)| (to, from)).collect();
        let mut steps = Vec::new();
        let mut fill = |mut free: usize, source_of: &mut BTreeMap<usize, usize>| {
            while let Some(from) = source_of.remove(&free) {
                steps.push((from, std::mem::replace(&mut free, from)));
            }
        };
        moves().filter(|&(_, to)| to >= destinations.len()).for_each(|(_, to)| fill(to, &mut source_of));
        // The items that are left swap places, so one of each round steps aside.
        let spare = self.first_free + self.removed().count();
        while let Some(from) = source_of.values().next().copied() {
            source_of.extend([(spare, from), (destinations[from], spare)]);
            fill(spare, &mut source_of);
        }
        steps
    }

    /// Each old and new address, in the order in which to move them.
    pub fn moves(&self) -> Vec<(Address, Address)> {
        let at = |counter, index| self.in_state.get(counter).unwrap_or(counter).instance(self.key(counter, index));
        let pairs = self.counters.iter().cartesian_product(self.steps());
        pairs.map(|(counter, (from, to))| (at(counter, from), at(counter, to))).collect()
    }

    pub fn at(&self, counter: &Address, index: usize) -> Address {
        counter.instance(self.key(counter, index))
    }

    pub fn key(&self, counter: &Address, index: usize) -> Option<Key> {
        Some(Key::of_position(index, self.keyed.contains(counter)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn steps_never_land_on_a_taken_index(order in Just(Vec::from_iter(0..9)).prop_shuffle(), kept in 1..=9usize) {
            let new_index: Vec<_> = order[..7].iter().map(|&index| (index < kept).then_some(index)).collect();
            let shift = Shift { new_index: new_index.clone(), first_free: kept.max(7), ..Shift::default() };
            let mut slots: Vec<Option<usize>> = (0..20).map(|slot| (slot < 7).then_some(slot)).collect();
            for (from, to) in shift.steps() {
                prop_assert!(slots[from].is_some() && slots[to].is_none());
                slots.swap(from, to);
            }
            for (old, new) in new_index.into_iter().enumerate() {
                let slot = slots.iter().position(|&object| object == Some(old)).unwrap();
                prop_assert_eq!((slot < kept).then_some(slot), new);
            }
        }
    }
}
