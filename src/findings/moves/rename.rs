//! Objects that are destroyed and made again only because their kind of key changed.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};

use itertools::Itertools;

use crate::model::state::StoredObject;
use crate::terraform::address::{Address, Key};

/// A resource or module instance, at its old address and at its new one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rename {
    pub from: Address,
    pub to: Address,
    /// Nothing shows that the new instance is meant to be the old one.
    pub is_guess: bool,
}

impl Rename {
    /// The new address of an object, if it is the one renamed or lies inside it.
    pub fn follow(&self, address: &Address) -> Option<Address> {
        let place = self.from.places() - 1;
        let is_inside = address.places() > place && address.up_to(place) == self.from;
        is_inside.then(|| address.with_key_at(place, self.to.key_at(place).cloned()))
    }
}

/// Pairs the instances that go for good, each with its object where state is at hand, with those that are new.
pub fn renames(gone: &[(&Address, Option<&StoredObject>)], created: &[&Address]) -> Vec<Rename> {
    let by_block = created.iter().into_group_map_by(|address| address.block());
    let mut keys: BTreeMap<Address, [Vec<Option<Key>>; 2]> = BTreeMap::new();
    for old in gone.iter().map(|&(address, _)| address).unique_by(|old| (old.block(), kinds(old))) {
        let differs = |new: &Address| (0..old.places()).find(|&place| kinds(old)[place] != kinds(new)[place]);
        let Some(place) = by_block.get(&old.block()).and_then(|new| differs(new[0])) else { continue };
        keys.entry(old.repeater(place)).or_default();
    }
    for (side, address) in gone.iter().map(|&(address, _)| (0, address)).chain(created.iter().map(|&it| (1, it))) {
        for place in 0..address.places() {
            if let Some(keys) = keys.get_mut(&address.repeater(place)) {
                keys[side].push(address.key_at(place).cloned());
            }
        }
    }
    let distinct = |keys: Vec<Option<Key>>| keys.into_iter().sorted().dedup().collect_vec();
    keys.into_iter()
        .flat_map(|(repeater, [olds, news])| pair(&repeater, &distinct(olds), &distinct(news), gone))
        .collect()
}

fn kinds(address: &Address) -> Vec<Option<Discriminant<Key>>> {
    (0..address.places()).map(|place| address.key_at(place).map(discriminant)).collect()
}

/// One old instance goes to the first new one. Of several, each goes to the key that its values mention.
fn pair(
    repeater: &Address,
    olds: &[Option<Key>],
    news: &[Option<Key>],
    gone: &[(&Address, Option<&StoredObject>)],
) -> Vec<Rename> {
    let place = repeater.places() - 1;
    let objects = gone.iter().filter(|(address, _)| address.places() > place);
    let objects = objects.filter_map(|&(address, object)| Some((address.up_to(place), object?))).into_group_map();
    let rename = |old: &Option<Key>, new: &Option<Key>, is_guess| Rename {
        from: repeater.instance(old.clone()),
        to: repeater.instance(new.clone()),
        is_guess,
    };
    if let ([old], [new, others @ ..]) = (olds, news) {
        return vec![rename(old, new, !others.is_empty() || objects.is_empty())];
    }
    let matched = olds.iter().filter_map(|old| {
        let objects = objects.get(&repeater.instance(old.clone()))?;
        let mention = |key: &str| objects.iter().any(|object| object.values.mention(key));
        let is_mentioned = |new: &&Option<Key>| matches!(new, Some(Key::Text(key)) if mention(key));
        Some(rename(old, news.iter().filter(is_mentioned).exactly_one().ok()?, false))
    });
    let matched: Vec<Rename> = matched.collect();
    if matched.iter().map(|rename| &rename.to).all_unique() { matched } else { Vec::new() }
}
