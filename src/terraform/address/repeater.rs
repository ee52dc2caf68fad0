//! The blocks that give an instance its keys: module calls and the resource itself.

use super::{Address, Key, Object};

impl Address {
    /// The number of places that can hold a key: each module call, then the object.
    pub(crate) fn places(&self) -> usize {
        self.module.len() + usize::from(self.object != Object::Module)
    }

    /// The key at one of its places.
    pub(crate) fn key_at(&self, place: usize) -> Option<&Key> {
        self.module.get(place).map_or(&self.key, |step| &step.key).as_ref()
    }

    /// The same address with another key at one of its places.
    pub(crate) fn with_key_at(&self, place: usize, key: Option<Key>) -> Address {
        let mut address = self.clone();
        *address.module.get_mut(place).map_or(&mut address.key, |step| &mut step.key) = key;
        address
    }

    /// The module instance or resource instance that ends at one of its places.
    pub(crate) fn up_to(&self, place: usize) -> Address {
        match self.module.get(..=place) {
            Some(module) => Address { module: module.to_vec(), object: Object::Module, key: None },
            None => self.clone(),
        }
    }

    /// The module call or resource that has the key at that place, without the key.
    pub(crate) fn repeater(&self, place: usize) -> Address {
        self.up_to(place).with_key_at(place, None)
    }

    /// Each module call or resource in which this instance's key may be a position, outermost first, with that.
    pub(crate) fn counters(&self) -> impl Iterator<Item = (Address, usize)> {
        (0..self.places()).filter_map(|place| self.key_at(place)?.position().map(|index| (self.repeater(place), index)))
    }

    /// Whether it has any such key.
    pub(crate) fn is_counted(&self) -> bool {
        (0..self.places()).any(|place| self.key_at(place).and_then(Key::position).is_some())
    }

    /// Whether its key in that module call or resource is from `for_each`.
    pub(crate) fn has_text_key_in(&self, counter: &Address) -> bool {
        matches!(self.key_at(counter.places() - 1), Some(Key::Text(_)))
    }

    /// One instance of this module call or resource.
    pub(crate) fn instance(&self, key: Option<Key>) -> Address {
        self.with_key_at(self.places() - 1, key)
    }
}
