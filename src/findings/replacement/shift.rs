//! Finds lists whose items have moved: one instance is about to get the values that another has now.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cause::{Cause, Forcing};
use crate::findings::cycle::destroy::tangle::Shift;
use crate::model::plan::{Action, Change, Difference, Hidden, Path, Plan};
use crate::terraform::address::{Address, Object};

/// Past this, moving each instance by hand is no longer advice.
const MOST_MOVED: usize = 500;

/// Each shift, by the first change that shows it.
#[derive(Default)]
pub struct Shifts(FxHashMap<usize, Shift>);

/// The changes under one resource or module call that has `count`, each with its place in the plan and its index.
type Instances = Vec<(usize, usize)>;

/// From the index that an item has in state to the one that it has now.
type Moves = BTreeMap<usize, usize>;

impl Shifts {
    /// Also sets the cause of each replacement that a shift explains.
    pub fn find(plan: &Plan, forceds: &mut [Option<Forcing>]) -> Shifts {
        let mut counters: BTreeMap<Address, Instances> = BTreeMap::new();
        for (at, change) in plan.changes.iter().enumerate().filter(|(_, change)| change.deposed.is_none()) {
            for (counter, index) in change.address.iter().flat_map(Address::counters) {
                counters.entry(counter).or_default().push((at, index));
            }
        }
        let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (counter, instances) in &counters {
            let found = moves(&plan.changes, instances, forceds);
            let module = &counter.module[..counter.module.len() - usize::from(counter.object == Object::Module)];
            lists.entry((module, ends(&plan.changes, instances))).or_default().push((counter, instances, found));
        }
        // A move that is missing from a part of a plan would destroy the wrong object.
        let lists = lists.iter().filter(|_| plan.complete);
        Shifts(lists.flat_map(|((_, ends), alike)| shifts(&plan.changes, alike, !ends.is_empty())).collect())
    }

    pub fn told_by(&self, change: usize) -> Option<&Shift> {
        self.0.get(&change)
    }
}

/// The indexes that are added or dropped. Blocks that count over the same list have the same.
fn ends(changes: &[Change], instances: &Instances) -> Vec<usize> {
    let is_end = |at: usize| matches!(changes[at].action, Action::Create | Action::Delete);
    let kept: FxHashSet<usize> = instances.iter().filter(|(at, _)| !is_end(*at)).map(|&(_, index)| index).collect();
    instances.iter().map(|&(_, index)| index).filter(|index| !kept.contains(index)).sorted().dedup().collect()
}

/// The moves among one counter's instances, and the first change that they replace.
fn moves(changes: &[Change], instances: &Instances, forceds: &mut [Option<Forcing>]) -> Option<(usize, Moves)> {
    let is_plain = |forced: &&Forcing| forced.cause == Cause::Changed;
    let forcing = instances.iter().filter_map(|&(at, _)| forceds[at].as_ref().filter(is_plain));
    let paths: FxHashSet<Path> = forcing.flat_map(|it| &it.differences).map(|it| it.path.clone()).collect();
    let old = Holders::new(changes, instances, &paths, |difference| difference.before.hidden());
    let new = Holders::new(changes, instances, &paths, |difference| difference.after.hidden());
    let (mut first, mut moves) = (None, Moves::new());
    for &(at, _) in instances {
        let Some(forced) = forceds[at].as_mut().filter(|forced| forced.cause == Cause::Changed) else { continue };
        let values = forced.differences.iter().flat_map(|it| [(&it.path, &it.before), (&it.path, &it.after)]);
        for (path, value) in values {
            let key = changes[at].address.as_ref().zip(value.hidden()).map(|(it, value)| (&it.object, path, value));
            if let Some((from, to)) = key.and_then(|key| old.only(&key).zip(new.only(&key))).filter(|(a, b)| a != b) {
                moves.entry(from).or_insert(to);
                first.get_or_insert(at);
                forced.cause = Cause::IndexShift;
            }
        }
    }
    Some((first?, moves))
}

type Held<'a> = (&'a Object, &'a Path, &'a Hidden);

/// Which index holds each value; `None` where several do.
struct Holders<'a>(FxHashMap<Held<'a>, Option<usize>>);

impl<'a> Holders<'a> {
    fn new(
        changes: &'a [Change],
        instances: &Instances,
        paths: &FxHashSet<Path>,
        side: fn(&Difference) -> Option<&Hidden>,
    ) -> Holders<'a> {
        let mut holders = FxHashMap::default();
        for &(at, index) in instances {
            for difference in changes[at].differences.iter().filter(|difference| paths.contains(&difference.path)) {
                let Some((address, value)) = changes[at].address.as_ref().zip(side(difference)) else { continue };
                let holder = holders.entry((&address.object, &difference.path, value)).or_insert(Some(index));
                *holder = holder.filter(|&held| held == index);
            }
        }
        Holders(holders)
    }

    fn only(&self, value: &Held<'a>) -> Option<usize> {
        *self.0.get(value)?
    }
}

/// A counted block, its instances, and where its items move with the first change that shows it.
type Counter<'a> = (&'a Address, &'a Instances, Option<(usize, Moves)>);

/// One shift for each way in which the items of `alike` move.
fn shifts(changes: &[Change], alike: &[Counter], changes_length: bool) -> Vec<(usize, Shift)> {
    let mut by_moves: BTreeMap<&Moves, (usize, &Instances, Vec<Address>)> = BTreeMap::new();
    for (counter, instances, found) in alike {
        let Some((first, moves)) = found else { continue };
        by_moves.entry(moves).or_insert((*first, instances, Vec::new())).2.push((*counter).clone());
    }
    // A block whose new values are not known yet shows no moves of its own.
    if changes_length && let Ok((moves, (_, _, counters))) = by_moves.iter_mut().exactly_one() {
        let is_touched =
            |instances: &Instances| moves.values().all(|to| instances.iter().any(|(_, index)| index == to));
        let followers =
            alike.iter().filter(|(_, it, found)| found.is_none() && it.len() <= MOST_MOVED && is_touched(it));
        counters.extend(followers.map(|(counter, ..)| (*counter).clone()));
        counters.sort();
    }
    let shift = |(moves, (first, instances, counters))| {
        let new_index = new_indexes(changes, instances, moves, changes_length)?;
        Some((first, Shift { counters, new_index, list: None, matched: true }))
    };
    by_moves.into_iter().filter_map(shift).collect()
}

/// `None` where the moves do not fit together.
fn new_indexes(
    changes: &[Change],
    instances: &Instances,
    moves: &Moves,
    is_end_seen: bool,
) -> Option<Vec<Option<usize>>> {
    let last = instances.iter().map(|&(_, index)| index).max()?;
    if last >= MOST_MOVED || !moves.values().all_unique() {
        return None;
    }
    // Unchanged instances are not in a plan, so an index is only known to be free well past those that are.
    let length = if is_end_seen { last + 1 } else { 2 * MOST_MOVED };
    let mut new_index: Vec<_> = (0..length).map(Some).collect();
    let ends = ends(changes, instances);
    let has = |index: usize, action| instances.iter().any(|&(at, it)| it == index && changes[at].action == action);
    let is_new = |index: &usize| ends.contains(index) && has(*index, Action::Create);
    moves.values().filter(|to| !is_new(to)).for_each(|&to| new_index[to] = None);
    moves.iter().for_each(|(&from, &to)| new_index[from] = Some(to));
    Some(new_index)
}
