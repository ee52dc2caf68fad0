//! Finds the lists that shifted: which blocks count over the same list, and then where its items went.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fix::MOST_BLOCKS;
use super::{Basis, Shift, from_plan, from_state};
use crate::edit::Declared;
use crate::evaluate::{CountedList, Evaluator, Origin, Value};
use crate::findings::Context;
use crate::limits;
use crate::model::plan::{Change, Plan};
use crate::model::state::{State, StoredObject};
use crate::rebuild::apply::Stored;
use crate::secrets::{self, Secrets};
use crate::terraform::address::{Address, Key, Object};

/// What is known of every counted block.
#[derive(Default)]
pub struct Shifts {
    found: Vec<Arc<Shift>>,
    by_counter: FxHashMap<Address, Items>,
    /// The counters that have `for_each`.
    keyed: FxHashSet<Address>,
}

/// What became of the items that a block counts over.
#[derive(Clone)]
enum Items {
    InPlace,
    Shifted(Arc<Shift>),
    /// All the blocks that count alike are known, and perhaps their list, but not which object each item has.
    Unmatched(Arc<(Option<Arc<CountedList>>, Vec<Address>)>),
}

/// A resource or module call whose keys are positions, and what lies under each of them.
pub struct Counter<'a> {
    pub address: Address,
    /// It has `for_each`, and not `count`.
    is_keyed: bool,
    pub objects: Vec<(usize, &'a StoredObject)>,
    pub changes: Vec<(usize, &'a Change)>,
}

impl Counter<'_> {
    fn at(&self, index: usize) -> Address {
        self.address.instance(Some(Key::of_position(index, self.is_keyed)))
    }

    /// The keys of a `for_each` may be ports or priorities. Positions leave no gap, and come from a list.
    fn has_positions(&self, evaluator: Option<&Evaluator>) -> bool {
        let indexes = self.objects.iter().map(|it| it.0).chain(self.changes.iter().map(|it| it.0));
        let has_no_gap = || indexes.sorted().dedup().tuple_windows().all(|(index, next)| index + 1 == next);
        !self.is_keyed || has_no_gap() && evaluator.is_none_or(|it| !it.counted_lists(&self.at(0)).is_empty())
    }

    /// How many instances it had before the change, where that shows.
    pub fn old_length(&self) -> Option<usize> {
        self.objects.iter().map(|(index, _)| index + 1).max().or_else(|| from_plan::old_length(self))
    }

    /// Its address in state, if a pending `moved` block gives it another.
    fn in_state(&self) -> Option<Address> {
        let (index, object) = self.objects.first()?;
        let old = object.moved_from.as_ref()?.counters().filter(|(_, old)| old == index);
        let place = object.address.counters().filter(|(_, new)| new == index).position(|(it, _)| it == self.address)?;
        old.map(|(counter, _)| counter).nth(place).filter(|counter| *counter != self.address)
    }
}

impl Shifts {
    /// With the state that was given, if any.
    pub fn of_inputs(context: &Context, plan: Option<&Plan>) -> Shifts {
        let stored = Stored::merged(&context.clues.states, context.graph);
        Shifts::find(context, stored.as_ref().map(|stored| &stored.state), plan)
    }

    /// `state` has the addresses that the plan will see.
    pub fn find(context: &Context, state: Option<&State>, plan: Option<&Plan>) -> Shifts {
        let evaluator = context.config.map(Evaluator::new);
        let mut counters = counters(state, plan);
        counters.retain(|counter| counter.has_positions(evaluator.as_ref()));
        let by_plan = if plan.is_some_and(|plan| plan.complete) { Basis::Plan } else { Basis::PartOfPlan };
        let keyed = counters.iter().filter(|it| it.is_keyed).map(|it| it.address.clone()).collect();
        let (mut shifts, mut found) = (Shifts { keyed, ..Shifts::default() }, Vec::new());
        if let Some(evaluator) = &evaluator {
            for (list, counters) in groups(evaluator, &counters) {
                let addresses = || counters.iter().map(|counter| counter.address.clone());
                let items = match of_list(evaluator, list.clone(), &counters, by_plan) {
                    Some(shift) if shift.moved().next().is_some() => {
                        found.push(shift);
                        Items::InPlace
                    }
                    Some(_) => Items::InPlace,
                    None => Items::Unmatched(Arc::new((list, addresses().collect()))),
                };
                // A block may count over several lists, of which one tells.
                for address in addresses() {
                    let known = shifts.by_counter.entry(address).or_insert_with(|| items.clone());
                    if matches!(items, Items::InPlace) {
                        *known = Items::InPlace;
                    }
                }
            }
        }
        let is_open = |counter: &&Counter| matches!(shifts.items(&counter.address), None | Some(Items::Unmatched(_)));
        let open: Vec<&Counter> = counters.iter().filter(is_open).collect();
        found.extend(from_plan::without_lists(&open, by_plan));
        for mut shift in joined(found) {
            let members = counters.iter().filter(|counter| shift.counters.binary_search(&counter.address).is_ok());
            shift.keyed = shifts.keyed_among(&shift.counters);
            shift.in_state = members.filter_map(|it| Some((it.address.clone(), it.in_state()?))).collect();
            let is_left = |counter: &&Counter| evaluator.as_ref().is_some_and(|it| goes_with(it, counter, &shift));
            let is_counted =
                |counter: &Counter| evaluator.iter().any(|it| !it.counted_lists(&counter.at(0)).is_empty());
            let left =
                counters.iter().filter(is_left).filter(|it| !shift.counters.contains(&it.address) && !is_counted(it));
            shift.unmatched = left.map(|counter| counter.address.clone()).collect();
            shift.labels = labels(context, &shift).unwrap_or_default();
            shifts.add(shift);
        }
        shifts
    }

    fn items(&self, counter: &Address) -> Option<&Items> {
        self.by_counter.get(counter)
    }

    fn keyed_among(&self, counters: &[Address]) -> BTreeSet<Address> {
        counters.iter().filter(|counter| self.keyed.contains(*counter)).cloned().collect()
    }

    fn add(&mut self, shift: Shift) {
        let shift = Arc::new(shift);
        self.by_counter.extend(shift.counters.iter().map(|counter| (counter.clone(), Items::Shifted(shift.clone()))));
        self.found.push(shift);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Shift>> {
        self.found.iter()
    }

    /// The shift that gives an instance's index to another item.
    pub fn displacing(&self, address: &Address) -> Option<&Arc<Shift>> {
        address.counters().find_map(|(counter, _)| match self.items(&counter) {
            Some(Items::Shifted(shift)) if shift.displaces(address) => Some(shift),
            _ => None,
        })
    }

    /// The last indexes go while earlier ones change: that is how a removal from the front or middle looks.
    /// Blocks whose items are known to be in place are left out.
    pub fn guess<'a>(
        &self,
        changing: impl Iterator<Item = &'a Address>,
        leaving: impl Iterator<Item = &'a Address>,
    ) -> Option<Shift> {
        let innermost = |address: &Address| {
            let counted = address.counters().filter(|(counter, _)| !address.has_text_key_in(counter));
            counted.last().filter(|(counter, _)| !matches!(self.items(counter), Some(Items::InPlace)))
        };
        let (changing, leaving): (Vec<_>, Vec<_>) =
            (changing.filter_map(innermost).collect(), leaving.filter_map(innermost).collect());
        let indexes = |members: &[(Address, usize)]| members.iter().map(|&(_, index)| index).minmax().into_option();
        let ((first_changed, last_changed), (_, last)) = (indexes(&changing)?, indexes(&leaving)?);
        let gone: Vec<_> = leaving.into_iter().filter(|&(_, index)| index > last_changed).collect();
        let (length, _) = indexes(&gone)?;
        let modules: FxHashSet<Address> = gone.iter().map(|(counter, _)| counter.repeater(0)).collect();
        let in_root = gone.iter().any(|(counter, _)| counter.module.is_empty());
        let is_near = |(counter, _): &&(Address, usize)| {
            modules.contains(&counter.repeater(0)) || (in_root && counter.module.is_empty())
        };
        if last >= limits::CYCLE_NAMES || !changing.iter().any(|member| is_near(&member)) {
            return None;
        }
        let removed = first_changed..first_changed + (last + 1 - length);
        let moved_up = |old: usize| if old < removed.start { old } else { old - removed.len() };
        let new_index = (0..=last).map(|old| (!removed.contains(&old)).then(|| moved_up(old))).collect();
        let seen = changing.iter().filter(is_near).chain(&gone).map(|(counter, _)| counter);
        let known = seen.clone().find_map(|counter| match self.items(counter) {
            Some(Items::Unmatched(known)) => Some(known),
            _ => None,
        });
        Some(Shift {
            counters: known.map_or_else(|| seen.sorted().dedup().cloned().collect(), |known| known.1.clone()),
            keyed: known.map(|known| self.keyed_among(&known.1)).unwrap_or_default(),
            new_index,
            first_free: last + 1,
            list: known.and_then(|known| known.0.clone()),
            basis: Basis::Guess,
            ..Shift::default()
        })
    }
}

type Group<'c, 'a> = (Option<Arc<CountedList>>, Vec<&'c Counter<'a>>);

/// The counters of each list. Blocks whose `count` is the length of none go together if it is written alike.
fn groups<'c, 'a>(evaluator: &Evaluator, counters: &'c [Counter<'a>]) -> Vec<Group<'c, 'a>> {
    let (mut groups, mut group_of) = (Vec::<Group>::new(), FxHashMap::default());
    for counter in counters {
        let lists = evaluator.counted_lists(&counter.at(0));
        let of_lists =
            lists.iter().map(|it| ((it.name.clone(), Value::list(it.items.clone()).fingerprint()), Some(it.clone())));
        let written = || {
            evaluator
                .repetition(&counter.address)
                .to_index()
                .filter(|&count| count.max(counter.old_length().unwrap_or(0)) > 1)?;
            let declared = Declared::find(evaluator.config, &counter.address)?;
            let module = counter.address.module[..counter.address.places() - 1].to_vec();
            let module = Address { module, object: Object::Module, key: None };
            Some(((format!("{module} {}", declared.text(declared.block.body.value("count")?.span)), 0), None))
        };
        for (key, list) in of_lists.chain(lists.is_empty().then(written).flatten()) {
            let group = *group_of.entry((key, counter.old_length())).or_insert(groups.len());
            groups.extend((group == groups.len()).then(|| (list, Vec::new())));
            groups[group].1.push(counter);
        }
    }
    groups
}

/// Where the items went, if the plan or state shows that. Without a list, an item is the arguments that it makes.
fn of_list(
    evaluator: &Evaluator,
    list: Option<Arc<CountedList>>,
    counters: &[&Counter],
    by_plan: Basis,
) -> Option<Shift> {
    let arguments = |index| Value::list(counters.iter().map(|counter| evaluator.arguments(&counter.at(index))));
    let items = match &list {
        Some(list) => list.items.clone(),
        None => (0..evaluator.repetition(&counters[0].address).to_index().filter(|&it| it <= limits::CYCLE_NAMES)?)
            .map(arguments)
            .collect(),
    };
    let planned = (by_plan == Basis::Plan && list.is_some()).then(|| from_plan::new_indexes(counters)).flatten();
    let (new_index, basis, defaults) = match planned {
        Some(new_index) => (new_index, by_plan, Vec::new()),
        None => {
            let defaults =
                list.as_ref().map_or_else(|| Value::list(items.clone()).defaults(), |it| it.defaults.clone());
            (from_state::new_indexes(&items, counters, arguments)?, Basis::State, defaults)
        }
    };
    let first_free = new_index.len().max(items.len());
    let mut shift = Shift { new_index, first_free, list, basis, defaults, ..Shift::default() };
    let following = counters.iter().filter(|counter| !goes_by_position(evaluator, &shift, counter, counters));
    shift.counters = following.map(|counter| counter.address.clone()).collect();
    (!shift.counters.is_empty()).then_some(shift)
}

/// Whether its objects fit their indexes as they are, so that a move would change them, and no other counter is tied to it.
fn goes_by_position(evaluator: &Evaluator, shift: &Shift, counter: &Counter, all: &[&Counter]) -> bool {
    if all.len() == 1 {
        return false;
    }
    let objects = counter.objects.iter().copied().into_group_map();
    let fits = |old: usize, new: usize| {
        let texts = objects.get(&old).into_iter().flatten().flat_map(|object| object.values.texts());
        let texts: FxHashSet<&str> = texts.map(|text| &**text).collect();
        evaluator.arguments(&counter.at(new)).words().iter().all(|word| texts.contains(word))
    };
    let reads = |user: &Counter, used: &Counter| {
        let is_used = |origin: &Origin| matches!(origin, Origin::Attribute(source, _) if source.counters().any(|(it, _)| it == used.address));
        evaluator.arguments(&user.at(0)).origins().iter().any(is_used)
    };
    shift.moved().all(|(_, new)| new >= shift.new_index.len() || fits(new, new))
        && shift.moved().any(|(old, new)| !fits(old, new))
        && !all.iter().any(|other| reads(counter, other) || reads(other, counter))
}

/// Whether its `count` is made from the list's length, or it is as long as the list and reads the counters of that.
fn goes_with(evaluator: &Evaluator, counter: &Counter, shift: &Shift) -> bool {
    let is_length = |origin: &Origin| matches!(origin, Origin::Length(list) if Some(list) == shift.list.as_ref());
    let is_moved = |origin: &Origin| matches!(origin, Origin::Attribute(source, _) if shift.index_of(source).is_some());
    evaluator.repetition(&counter.address).origins().iter().any(is_length)
        || counter.old_length() == Some(shift.new_index.len())
            && evaluator.arguments(&counter.at(0)).origins().iter().any(is_moved)
}

/// Those of the first items, and of the first that moved.
fn labels(context: &Context, shift: &Shift) -> Option<BTreeMap<usize, String>> {
    let list = shift.list.as_ref().filter(|list| !list.private)?;
    let secrets = Secrets::new(context.config?, context.providers);
    let label = |index: usize| {
        let item = list.items.get(index)?;
        let name = item.field("name").and_then(Value::as_text).filter(|name| secrets::is_name(name));
        Some((index, name.or_else(|| item.as_text().filter(|text| secrets.shows(text)))?.to_owned()))
    };
    Some((0..MOST_BLOCKS).chain(shift.moved().map(|(_, new)| new).take(MOST_BLOCKS)).filter_map(label).collect())
}

/// Lists of one module that shift alike, such as its zones and its subnets, are one change.
fn joined(shifts: Vec<Shift>) -> Vec<Shift> {
    let mut joined: BTreeMap<_, Shift> = BTreeMap::new();
    for shift in shifts {
        let module = shift.counters[0].module[..shift.counters[0].places() - 1].to_vec();
        let all = joined.entry((module, shift.new_index.clone(), shift.first_free)).or_insert_with(|| shift.clone());
        all.counters = all.counters.iter().chain(&shift.counters).sorted().dedup().cloned().collect();
        all.defaults = all.defaults.iter().chain(&shift.defaults).unique().cloned().collect();
    }
    joined.into_values().collect()
}

/// Sorted by address.
fn counters<'a>(state: Option<&'a State>, plan: Option<&'a Plan>) -> Vec<Counter<'a>> {
    let mut members: BTreeMap<(Address, bool), (Vec<_>, Vec<_>)> = BTreeMap::new();
    let objects = state.into_iter().flat_map(|state| &state.objects);
    for object in objects.filter(|object| object.deposed.is_none() && object.address.is_managed()) {
        for (counter, index) in object.address.counters() {
            let is_keyed = object.address.has_text_key_in(&counter);
            members.entry((counter, is_keyed)).or_default().0.push((index, object));
        }
    }
    for change in plan.into_iter().flat_map(|plan| &plan.changes).filter(|change| change.deposed.is_none()) {
        let Some(address) = change.address.as_ref().filter(|it| it.is_managed()) else { continue };
        for (counter, index) in address.counters() {
            let is_keyed = address.has_text_key_in(&counter);
            members.entry((counter, is_keyed)).or_default().1.push((index, change));
        }
    }
    let counters = members.into_iter().map(|((address, is_keyed), (objects, changes))| Counter {
        address,
        is_keyed,
        objects,
        changes,
    });
    counters.filter(|counter| counter.old_length().is_none_or(|length| length <= limits::CYCLE_NAMES)).collect()
}
