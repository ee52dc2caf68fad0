//! Objects that are destroyed and made again only because their kind of key changed.

use std::collections::BTreeMap;
use std::mem::discriminant;

use itertools::Itertools;

use crate::graph::Component;
use crate::rebuild::apply::{Facts, Fate};
use crate::terraform::address::{Address, Key};

/// A resource or module instance, before and after its block gained, lost or swapped `count` and `for_each`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rekey {
    pub from: Address,
    pub to: Address,
    /// Nothing shows which of several new instances is the old one.
    pub is_guess: bool,
}

pub fn find(component: &Component, facts: Option<&Facts>, leaving: &[Address]) -> Vec<Rekey> {
    let with =
        |fate: Fate| facts.into_iter().flat_map(|facts| &facts.instances).filter(move |instance| instance.fate == fate);
    let listed = component.nodes.iter().filter(|node| node.is_change() && facts.is_none()).map(|node| &node.address);
    let created = with(Fate::Created)
        .map(|instance| &*instance.address)
        .chain(listed)
        .into_group_map_by(|address| address.block());
    let mut keys: BTreeMap<Address, [Vec<Option<Key>>; 2]> = BTreeMap::new();
    for old in
        with(Fate::Deleted).map(|instance| &*instance.address).chain(leaving).unique_by(|old| (old.block(), kinds(old)))
    {
        let differs = |new: &Address| (0..old.places()).find(|&place| kinds(old)[place] != kinds(new)[place]);
        let Some(place) = created.get(&old.block()).and_then(|new| differs(new[0])) else { continue };
        let repeater = old.repeater(place);
        let key_of = |address: &Address| {
            (address.places() > place && address.repeater(place) == repeater).then(|| address.key_at(place).cloned())
        };
        if leaving.iter().any(|address| key_of(address).is_some()) && !keys.contains_key(&repeater) {
            let olds = with(Fate::Deleted).map(|instance| &*instance.address).chain(leaving).filter_map(key_of);
            let news = created.values().flatten().filter_map(|address| key_of(address));
            let both = [olds.sorted().dedup().collect(), news.sorted().dedup().collect()];
            keys.insert(repeater, both);
        }
    }
    keys.iter().flat_map(|(repeater, [olds, news])| pair(repeater, olds, news, facts)).collect()
}

fn kinds(address: &Address) -> Vec<Option<std::mem::Discriminant<Key>>> {
    (0..address.places()).map(|place| address.key_at(place).map(discriminant)).collect()
}

/// One old instance goes to the first new one. Of several, each goes to the key that its values mention.
fn pair(repeater: &Address, olds: &[Option<Key>], news: &[Option<Key>], facts: Option<&Facts>) -> Vec<Rekey> {
    let rekey = |old: &Option<Key>, new: &Option<Key>, is_guess| Rekey {
        from: repeater.instance(old.clone()),
        to: repeater.instance(new.clone()),
        is_guess,
    };
    if let ([old], [new, others @ ..]) = (olds, news) {
        return vec![rekey(old, new, !others.is_empty())];
    }
    let place = repeater.places() - 1;
    let objects = facts.into_iter().flat_map(|facts| &facts.instances).filter_map(|instance| instance.object);
    let objects = objects
        .filter(|object| object.address.places() > place)
        .into_group_map_by(|object| object.address.up_to(place));
    let matched = olds.iter().filter_map(|old| {
        let objects = objects.get(&repeater.instance(old.clone()))?;
        let mention = |key: &str| objects.iter().any(|object| object.values.mention(key));
        let is_mentioned = |new: &&Option<Key>| matches!(new, Some(Key::Text(key)) if mention(key));
        Some(rekey(old, news.iter().filter(is_mentioned).exactly_one().ok()?, false))
    });
    let matched: Vec<Rekey> = matched.collect();
    if matched.iter().map(|rekey| &rekey.to).all_unique() { matched } else { Vec::new() }
}
