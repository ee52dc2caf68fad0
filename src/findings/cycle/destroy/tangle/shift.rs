//! An item that left a counted list, so that later items changed index.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::graph::Component;
use crate::model::state::Values;
use crate::rebuild::apply::{Facts, Fate, Instance};
use crate::rebuild::evaluate::{Evaluator, List, Value};
use crate::terraform::address::{Address, Key};

/// Matching is quadratic in the number of items.
const MOST_MATCHED: usize = 300;

pub struct Shift {
    /// The resources and module calls that count over the list, without their last key.
    pub counters: Vec<Address>,
    /// For each index in state, the index that its item has now; `None` if it was removed.
    pub new_index: Vec<Option<usize>>,
    pub list: Option<Arc<List>>,
    /// Items were found among the values in state. Otherwise the first one that changes is taken to be gone.
    pub matched: bool,
}

impl Shift {
    pub fn removed(&self) -> impl Iterator<Item = usize> {
        self.new_index.iter().positions(Option::is_none)
    }

    /// Where each index goes. Removed items wait past the end of the list, where the next apply destroys them.
    pub fn destinations(&self) -> Vec<usize> {
        let mut spare = self.new_index.len().max(self.list.as_ref().map_or(0, |list| list.items.len()))..;
        self.new_index.iter().filter_map(|index| index.or_else(|| spare.next())).collect()
    }

    /// Moves between indexes, in an order in which each finds its destination free.
    pub fn steps(&self) -> Vec<(usize, usize)> {
        let mut pending: Vec<_> = self.destinations().into_iter().enumerate().filter(|(from, to)| from != to).collect();
        let mut taken: FxHashSet<usize> = pending.iter().map(|&(from, _)| from).collect();
        let spare = pending.iter().map(|&(from, to)| from.max(to) + 1).max().unwrap_or(0).max(self.new_index.len());
        let mut steps = Vec::new();
        while !pending.is_empty() {
            let step = match pending.iter().position(|(_, to)| !taken.contains(to)) {
                Some(free) => pending.remove(free),
                // Items that swap places need one to step aside.
                None => (std::mem::replace(&mut pending[0].0, spare), spare),
            };
            taken.remove(&step.0);
            steps.push(step);
        }
        steps
    }

    pub fn moves(&self) -> Vec<(Address, Address)> {
        let at = |counter: &Address, index: usize| counter.instance(Some(Key::Index(index as u64)));
        let steps = self.steps();
        self.counters
            .iter()
            .cartesian_product(&steps)
            .map(|(counter, &(from, to))| (at(counter, from), at(counter, to)))
            .collect()
    }

    /// The index that an instance has in one of the counters.
    pub fn index_of(&self, address: &Address) -> Option<(Address, usize)> {
        address.counters().find(|(counter, _)| self.counters.binary_search(counter).is_ok())
    }
}

pub fn find(component: &Component, facts: Option<&Facts>, leaving: &[Address]) -> Option<Shift> {
    let Some(facts) = facts else {
        let nodes = component.nodes.iter().filter(|node| node.address.is_managed());
        let changing = nodes.map(|node| &node.address).filter(|address| leaving.binary_search(address).is_err());
        return from_fates(changing, leaving.iter(), None);
    };
    let evaluator = Evaluator::new(facts.blocks.graph);
    let counters = component.nodes.iter().flat_map(|node| node.address.counters()).map(|(counter, _)| counter).unique();
    let lists: Vec<_> =
        counters.filter_map(|counter| evaluator.counted_list(&counter)).unique_by(Arc::as_ptr).collect();
    let managed =
        || facts.instances.iter().filter(|instance| instance.address.is_managed() && instance.object.is_some());
    let by_fates = |instances: Vec<&Instance>, list| {
        let with = |fates: &'static [Fate]| {
            instances.iter().filter(move |instance| fates.contains(&instance.fate)).map(|instance| &*instance.address)
        };
        from_fates(with(&[Fate::Replaced, Fate::Updated]), with(&[Fate::Deleted]), list)
    };
    if lists.is_empty() {
        let listed: FxHashSet<String> = component.nodes.iter().map(|node| node.address.module_path()).collect();
        let shift =
            by_fates(managed().filter(|instance| listed.contains(&instance.address.module_path())).collect(), None);
        return shift.filter(|shift| shift.counters.iter().any(|counter| may_pick_items(facts, counter)));
    }
    lists.into_iter().find_map(|list| {
        let follows = |(counter, _): &(Address, usize)| {
            evaluator.counted_list(counter).is_some_and(|theirs| Arc::ptr_eq(&theirs, &list))
        };
        let members: Vec<_> =
            managed().filter_map(|instance| Some((instance.address.counters().find(follows)?, instance))).collect();
        let mut values =
            vec![
                Vec::new();
                members.iter().map(|((_, index), _)| index + 1).max().filter(|&count| count <= members.len())?
            ];
        members
            .iter()
            .for_each(|((_, index), instance)| values[*index].extend(instance.object.map(|object| &object.values)));
        let Some(new_index) = match_items(&list.items, &values) else {
            return by_fates(members.iter().map(|&(_, instance)| instance).collect(), Some(list));
        };
        let counters = members.into_iter().map(|((counter, _), _)| counter).sorted().dedup().collect();
        let shifted = new_index.iter().enumerate().any(|(old, new)| new.is_some_and(|new| new != old));
        shifted.then_some(Shift { counters, new_index, list: Some(list), matched: true })
    })
}

/// Instances differ by item only if their block uses `count.index` and takes some input. One out of sight may.
fn may_pick_items(facts: &Facts, counter: &Address) -> bool {
    let declared = facts.blocks.graph.config.item_at(counter).filter(|_| counter.is_resource());
    declared.is_none_or(|(module, item)| {
        let is_input =
            |target: &str| ["var.", "local.", "data.", "module."].iter().any(|start| target.starts_with(start));
        let text = module.text(item.span);
        text.contains("count.index") && (text.contains("[\"") || item.references.iter().any(|it| is_input(&it.target)))
    })
}

/// Whether one block both changes an instance and loses another. Many blocks have a `[0]` that belongs to no list.
pub fn shrinks_a_block(component: &Component, leaving: &[Address]) -> bool {
    let shrinking: FxHashSet<String> = leaving.iter().map(Address::block).collect();
    component.nodes.iter().any(|node| node.is_change() && shrinking.contains(&node.address.block()))
}

/// For each old index, the item whose strings its objects hold. `None` if they do not tell.
fn match_items(items: &[Value], values: &[Vec<&Values>]) -> Option<Vec<Option<usize>>> {
    if items.len().max(values.len()) > MOST_MATCHED {
        return None;
    }
    let mut new_index = vec![None; values.len()];
    for (new, item) in items.iter().enumerate() {
        let words = item.words();
        let score = |objects: &Vec<&Values>| {
            words.iter().filter(|word| objects.iter().any(|object| object.mention(word))).count()
        };
        let scores: Vec<usize> = values.iter().map(score).collect();
        match (0..scores.len()).max_set_by_key(|&old| scores[old])[..] {
            [old] if scores[old] > 0 && new_index[old].is_none() => new_index[old] = Some(new),
            _ if scores.iter().all(|&score| score == 0) && !words.is_empty() => {}
            _ => return None,
        }
    }
    new_index.iter().any(Option::is_some).then_some(new_index)
}

/// The last indexes go while earlier ones change: that is how a removal from the front or middle looks.
fn from_fates<'a>(
    changing: impl Iterator<Item = &'a Address>,
    leaving: impl Iterator<Item = &'a Address>,
    list: Option<Arc<List>>,
) -> Option<Shift> {
    let innermost = |address: &Address| address.counters().last();
    let (changing, leaving): (Vec<_>, Vec<_>) =
        (changing.filter_map(innermost).collect(), leaving.filter_map(innermost).collect());
    let indexes = |members: &[(Address, usize)]| members.iter().map(|&(_, index)| index).minmax().into_option();
    let ((first_changed, last_changed), (_, last)) = (indexes(&changing)?, indexes(&leaving)?);
    let gone: Vec<_> = leaving.into_iter().filter(|&(_, index)| index > last_changed).collect();
    let (length, _) = indexes(&gone)?;
    let modules: FxHashSet<String> = gone.iter().map(|(counter, _)| counter.repeater(0).to_string()).collect();
    let in_root = gone.iter().any(|(counter, _)| counter.module.is_empty());
    let is_near = |(counter, _): &(Address, usize)| {
        modules.contains(&counter.repeater(0).to_string()) || (in_root && counter.module.is_empty())
    };
    if last >= crate::limits::CYCLE_NAMES || !changing.iter().any(is_near) {
        return None;
    }
    let removed = first_changed..first_changed + (last + 1 - length);
    let new_index = (0..=last)
        .map(|old| (!removed.contains(&old)).then(|| if old < removed.start { old } else { old - removed.len() }));
    let counters = changing
        .iter()
        .filter(|member| is_near(member))
        .chain(&gone)
        .map(|(counter, _)| counter.clone())
        .sorted()
        .dedup();
    Some(Shift { counters: counters.collect(), new_index: new_index.collect(), list, matched: false })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn steps_never_land_on_a_taken_index(order in Just(Vec::from_iter(0..7)).prop_shuffle(), kept in 1..=7usize) {
            let new_index: Vec<_> = order.iter().map(|&index| (index < kept).then_some(index)).collect();
            let shift = Shift { counters: Vec::new(), new_index: new_index.clone(), list: None, matched: true };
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
