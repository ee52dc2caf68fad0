//! Where a list's items went, by a plan: one instance is about to get the values that another has now.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shifts::Counter;
use super::{Basis, Shift};
use crate::limits;
use crate::model::plan::{Action, Difference, Path, Value};
use crate::terraform::address::Object;

/// Unchanged instances are not in a plan, so where no end of the list shows, an index is only known to be free well
/// past those that are.
const FAR_INDEX: usize = 1000;

/// From the index that an item has in state to the one that it has now.
type Moves = BTreeMap<usize, usize>;

/// For the counters of one list.
pub fn new_indexes(counters: &[&Counter]) -> Option<Vec<Option<usize>>> {
    let (counter, moves) = counters.iter().map(|it| (it, moves(it))).max_by_key(|(_, moves)| moves.len())?;
    followed(counter, &moves)
}

/// Without the configuration, blocks of one module that gain or lose the same indexes are taken to share a list.
pub fn without_lists(counters: &[&Counter], basis: Basis) -> Vec<Shift> {
    let mut groups: BTreeMap<_, BTreeMap<Moves, Vec<&Counter>>> = BTreeMap::new();
    for &counter in counters.iter().filter(|counter| !counter.changes.is_empty()) {
        let address = &counter.address;
        let module = &address.module[..address.module.len() - usize::from(address.object == Object::Module)];
        groups.entry((module, ends(counter))).or_default().entry(moves(counter)).or_default().push(counter);
    }
    let mut shifts = Vec::new();
    for ((_, ends), mut by_moves) in groups {
        // A block whose new values are unknown, or the same for every item, shows no moves of its own.
        let silent = by_moves.remove(&Moves::new()).filter(|_| !ends.is_empty() && by_moves.len() == 1);
        shifts.extend(by_moves.iter().filter_map(|(moves, counters)| {
            let new_index = followed(counters[0], moves)?;
            let margin = if counters[0].old_length().is_some() { 0 } else { FAR_INDEX.max(2 * new_index.len()) };
            let first_free = ends.last().map_or(0, |last| last + 1).max(new_index.len()).max(margin);
            let counters = counters.iter().chain(silent.iter().flatten()).map(|it| it.address.clone()).sorted();
            Some(Shift { counters: counters.collect(), new_index, first_free, basis, ..Shift::default() })
        }));
    }
    shifts
}

/// The indexes that are added or dropped.
fn ends(counter: &Counter) -> BTreeSet<usize> {
    let is_end = |action| matches!(action, Action::Create | Action::Delete);
    let kept: FxHashSet<usize> = counter.changes.iter().filter(|(_, it)| !is_end(it.action)).map(|it| it.0).collect();
    counter.changes.iter().map(|&(index, _)| index).filter(|index| !kept.contains(index)).collect()
}

pub fn old_length(counter: &Counter) -> Option<usize> {
    let ends = ends(counter);
    let shrinks = counter.changes.iter().any(|(index, it)| ends.last() == Some(index) && it.action == Action::Delete);
    if shrinks { ends.last().map(|last| last.saturating_add(1)) } else { ends.first().copied() }
}

/// The values that force a replacement, and that exactly one index holds before and one after.
fn moves(counter: &Counter) -> Moves {
    let replaced = counter.changes.iter().filter(|(_, change)| change.action.replaces() && change.reason.is_none());
    let forcing = replaced.flat_map(|(_, change)| {
        let is_forcing = |it: &&Difference| {
            // Text leaves the remark off an argument that takes any type, and JSON had no paths before 0.15.3.
            change.forced_by.is_empty() || change.forced_by.iter().any(|path| path.overlaps(&it.path))
        };
        change.differences.iter().filter(is_forcing).map(|it| &it.path)
    });
    let paths: FxHashSet<&Path> = forcing.collect();
    let holders = |side: fn(&Difference) -> &Value| {
        let mut holders = FxHashMap::default();
        for &(index, change) in &counter.changes {
            for difference in change.differences.iter().filter(|difference| paths.contains(&difference.path)) {
                let Some((address, value)) = change.address.as_ref().zip(side(difference).hidden()) else { continue };
                let holder = holders.entry((&address.object, &difference.path, value)).or_insert(Some(index));
                *holder = holder.filter(|&held| held == index);
            }
        }
        holders
    };
    let (old, new) = (holders(|it| &it.before), holders(|it| &it.after));
    let pairs = old.iter().filter_map(|(value, &from)| from.zip(*new.get(value)?));
    pairs.filter(|(from, to)| from != to).sorted().collect()
}

/// `None` where there are no moves, or they do not fit together.
fn followed(counter: &Counter, moves: &Moves) -> Option<Vec<Option<usize>>> {
    let last = moves.iter().map(|(&from, &to)| from.max(to)).max().filter(|&last| last < limits::CYCLE_NAMES)?;
    let mut new_index: Vec<_> = (0..counter.old_length().unwrap_or(last + 1)).map(Some).collect();
    for &to in moves.values() {
        new_index.get_mut(to).map(Option::take);
    }
    for (&from, &to) in moves {
        *new_index.get_mut(from)? = Some(to);
    }
    moves.values().all_unique().then_some(new_index)
}
