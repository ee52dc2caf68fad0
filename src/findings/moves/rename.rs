//! Objects that are destroyed and made again only because their block, module or key has a new name.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::from_state::holders;
use crate::evaluate::Evaluator;
use crate::findings::Context;
use crate::model::plan::{Action, Change, Difference, Plan, Value};
use crate::model::state::{State, StoredObject};
use crate::terraform::address::{Address, Key, Node, Object};

/// A resource or module instance, at its old address and at its new one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rename {
    pub from: Address,
    pub to: Address,
    /// Nothing shows that the new instance is meant to be the old one.
    pub is_guess: bool,
}

/// An instance that goes for good, with its object where state is at hand.
type Gone<'a> = (&'a Address, Option<&'a StoredObject>);

impl Rename {
    /// The new address of an object, if it is the one renamed or lies inside it.
    pub fn follow(&self, address: &Address) -> Option<Address> {
        if self.from.object != Object::Module {
            return (*address == self.from).then(|| self.to.clone());
        }
        let inner = address.module.strip_prefix(&self.from.module[..])?;
        Some(Address { module: [&self.to.module, inner].concat(), ..address.clone() })
    }

    /// The same, by whichever of the sorted renames takes the object.
    pub fn follow_any(renames: &[Rename], address: &Address) -> Option<Address> {
        let renaming = |place| renames.binary_search_by_key(&&address.up_to(place), |rename| &rename.from).ok();
        renames[(0..address.places()).find_map(renaming)?].follow(address)
    }
}

/// The renames in a plan. Beyond `alike`, an object that goes is paired with the one that takes its unique name.
pub fn renames_in(context: &Context, state: Option<&State>, plan: &Plan, alike: &[(Address, Address)]) -> Vec<Rename> {
    let with = |action| {
        let changes = plan.changes.iter().filter(move |change| change.action == action && change.deposed.is_none());
        changes.filter_map(|change| Some((change.address.as_ref().filter(|it| it.is_managed())?, change)))
    };
    let by_name = |action, side: fn(&Difference) -> &Value| {
        let named = move |(address, change): (&Address, &Change)| {
            let path = context.providers.naming(address.type_name()?)?.argument;
            let name = change.differences.iter().find(|it| it.path.names().eq(path.split('.')))?;
            Some(((address.type_name()?.to_owned(), side(name).hidden()?.clone()), address.clone()))
        };
        with(action).filter_map(named).into_group_map()
    };
    let new = by_name(Action::Create, |it| &it.after);
    let pair = |(name, old): (_, Vec<Address>)| {
        old.into_iter().exactly_one().ok().zip(new.get(&name)?.iter().exactly_one().ok().cloned())
    };
    let alike = by_name(Action::Delete, |it| &it.before).into_iter().filter_map(pair).chain(alike.iter().cloned());
    let gone = with(Action::Delete).map(|(address, _)| address).collect_vec();
    let objects = state.iter().flat_map(|state| &state.objects).collect_vec();
    let mut alike = alike.sorted().collect_vec();
    if !alike.is_empty() {
        let stored: FxHashMap<_, _> = objects.iter().map(|&object| (&object.address, object)).collect();
        alike.retain(|(old, new)| stored.get(old).is_none_or(|object| may_be_in_place(context, object, new)));
    }
    let created = with(Action::Create).map(|(address, _)| address).collect_vec();
    renames(&objects, &gone, &created, &alike)
}

/// Without a plan: the one instance that has no object yet, and is given the unique name of the object at `old`.
pub fn namesake(context: &Context, old: &Address) -> Option<Rename> {
    let (type_name, objects) = (old.type_name()?, &context.clues.states.last()?.objects);
    let argument = context.providers.naming(type_name)?.argument;
    let object = objects.iter().find(|object| object.address == *old && object.deposed.is_none())?;
    let (attributes, evaluator) = (object.values.attributes(), Evaluator::new(context.config?));
    let name = attributes.get(argument)?.as_str()?;
    let blocks = context.graph.blocks_of_type(type_name);
    let takes_name = |new: &Address| {
        evaluator.argument(new, argument).as_text() == Some(name)
            && may_be_in_place(context, object, new)
            && objects.iter().all(|other| other.address != *new)
    };
    let to = blocks.filter_map(|block| evaluator.instances(&block)).flatten().filter(takes_name).exactly_one().ok()?;
    Some(Rename { from: old.clone(), to, is_guess: false })
}

/// Another configuration of a provider is mostly another region or account, which no move can take an object to.
fn may_be_in_place(context: &Context, object: &StoredObject, new: &Address) -> bool {
    let alias = |address: Address| if let Object::Provider { alias, .. } = address.object { Some(alias) } else { None };
    let before = object.provider.as_deref().and_then(|name| alias(Node::parse(name).address));
    let graph = context.graph;
    let now = graph.block(new).and_then(|block| alias(graph.address(graph.provider_of(block)?)));
    before.zip(now).is_none_or(|(before, now)| before == now)
}

/// Pairs instances that go with new ones: those that are known to be `alike`, and those of a block that gained, lost
/// or swapped `count` and `for_each`.
pub fn renames(
    objects: &[&StoredObject],
    gone: &[&Address],
    created: &[&Address],
    alike: &[(Address, Address)],
) -> Vec<Rename> {
    if gone.is_empty() || created.is_empty() && alike.is_empty() {
        return Vec::new();
    }
    let current = objects.iter().filter(|object| object.deposed.is_none() && object.address.is_managed());
    let objects: FxHashMap<&Address, &StoredObject> = current.map(|&object| (&object.address, object)).collect();
    let modules = |address: &Address| (0..address.module.len()).map(|place| address.up_to(place)).collect_vec();
    let leaving: FxHashSet<&Address> = gone.iter().copied().collect();
    let filled: FxHashSet<Address> = objects.keys().flat_map(|address| modules(address)).collect();
    let staying: FxHashSet<Address> =
        objects.keys().filter(|it| !leaving.contains(*it)).flat_map(|it| modules(it)).collect();
    let moves_whole = |(old, new): &(Address, Address)| {
        filled.contains(old) && !staying.contains(old) && !filled.contains(new) && !new.module.starts_with(&old.module)
    };
    let widest = |(from, to): &(Address, Address)| {
        let (from, to) = modules_around(from, to).filter(moves_whole).unwrap_or_else(|| (from.clone(), to.clone()));
        Rename { from, to, is_guess: false }
    };
    let gone = gone.iter().map(|&address| (address, objects.get(address).copied())).collect_vec();
    let mut renames = alike.iter().map(widest).chain(with_new_keys(&gone, created)).collect_vec();
    // Modules come before what is in them, and each object is moved once.
    renames.sort_by_key(|rename| (rename.from.places(), rename.is_guess));
    let (mut sources, mut destinations) = (FxHashSet::default(), FxHashSet::default());
    let is_in = |taken: &FxHashSet<Address>, it: &Address| (0..it.places()).any(|at| taken.contains(&it.up_to(at)));
    renames.retain(|Rename { from, to, .. }| {
        !is_in(&sources, from)
            && !is_in(&destinations, to)
            && sources.insert(from.clone())
            && destinations.insert(to.clone())
    });
    renames.sort();
    renames
}

/// The module instances in which two addresses differ, if they differ in nothing else.
fn modules_around(from: &Address, to: &Address) -> Option<(Address, Address)> {
    let shared = from.module.iter().rev().zip(to.module.iter().rev()).take_while(|(old, new)| old == new).count();
    let module = |address: &Address| Some(address.up_to(address.module.len().checked_sub(shared + 1)?));
    module(from).zip(module(to)).filter(|_| (&from.object, &from.key) == (&to.object, &to.key))
}

/// Each with the strings that its objects hold.
type OldKeys<'a> = BTreeMap<Option<Key>, Vec<&'a str>>;

fn with_new_keys(gone: &[Gone], created: &[&Address]) -> Vec<Rename> {
    let by_block = created.iter().into_group_map_by(|address| address.block());
    let mut repeaters: BTreeMap<Address, (OldKeys, Vec<Option<Key>>)> = BTreeMap::new();
    for old in gone.iter().map(|&(address, _)| address) {
        let differs = |new: &Address| (0..old.places()).find(|&place| kind(old, place) != kind(new, place));
        if let Some(place) = by_block.get(&old.block()).and_then(|new| differs(new[0])) {
            repeaters.entry(old.repeater(place)).or_default();
        }
    }
    let all = gone.iter().map(|&(address, object)| (address, Some(object))).chain(created.iter().map(|&it| (it, None)));
    for (address, old) in all {
        for place in 0..address.places() {
            let Some((olds, news)) = repeaters.get_mut(&address.repeater(place)) else { continue };
            let key = address.key_at(place).cloned();
            match old {
                Some(object) => {
                    olds.entry(key).or_default().extend(object.iter().flat_map(|it| it.values.texts()).map(|it| &**it))
                }
                None => news.push(key),
            }
        }
    }
    repeaters.into_iter().flat_map(|(repeater, (olds, news))| by_mention(&repeater, olds, news)).collect()
}

fn kind(address: &Address, place: usize) -> Option<Discriminant<Key>> {
    address.key_at(place).map(discriminant)
}

/// Each old instance goes to the key that its values mention. Failing that, a single one goes to the first.
fn by_mention(repeater: &Address, olds: BTreeMap<Option<Key>, Vec<&str>>, news: Vec<Option<Key>>) -> Vec<Rename> {
    let ((olds, texts), news): ((Vec<_>, Vec<_>), _) =
        (olds.into_iter().unzip(), news.into_iter().sorted().dedup().collect_vec());
    let rename = |old: &Option<Key>, new: Option<Key>, is_guess| Rename {
        from: repeater.instance(old.clone()),
        to: repeater.instance(new),
        is_guess,
    };
    let keys = news.iter().filter_map(|key| if let Some(Key::Text(key)) = key { Some(key.as_str()) } else { None });
    let mentioned =
        holders(keys, &texts).into_iter().filter_map(|(key, olds)| Some((olds.into_iter().exactly_one().ok()?, key)));
    let only = |(old, keys): (usize, Vec<&str>)| {
        Some(rename(&olds[old], Some(Key::Text(keys.into_iter().exactly_one().ok()?.to_owned())), false))
    };
    let matched = mentioned.into_group_map().into_iter().filter_map(only).collect_vec();
    match (&olds[..], &news[..]) {
        ([old], [new, others @ ..]) if matched.is_empty() => vec![rename(old, new.clone(), !others.is_empty())],
        _ => matched,
    }
}
