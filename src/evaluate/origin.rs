//! Where a value came from.

use std::sync::Arc;

use super::Value;
use crate::terraform::address::Address;

/// Origins beyond this many are forgotten, those that are no doubt first.
const MOST_ORIGINS: usize = 12;

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// The default of a root variable, such as `var.zones`, which the real run may have overridden.
    Default(Arc<str>),
    /// A root variable that nothing gives a value.
    Unset(Arc<str>),
    /// The call of a module that is not installed.
    Module(Arc<str>),
    /// An attribute of an instance, which only its provider knows.
    Attribute(Arc<Address>, Arc<str>),
    /// The length of a list, or its positions as the keys of a map.
    Length(Arc<CountedList>),
}

/// A list whose length was taken. Two are equal if they are the same list, however it was passed around.
pub struct CountedList {
    /// The variable or local value that first held it, or else empty.
    pub name: String,
    pub items: Vec<Value>,
    /// It may hold secrets.
    pub private: bool,
    /// The root variables whose defaults it rests on.
    pub defaults: Vec<String>,
    fingerprint: u64,
}

impl CountedList {
    pub(super) fn of(list: &Value, items: &[Value]) -> CountedList {
        CountedList {
            name: list.name.as_deref().unwrap_or_default().to_owned(),
            items: items.to_vec(),
            private: list.is_private(),
            defaults: list.defaults(),
            fingerprint: list.fingerprint(),
        }
    }
}

impl PartialEq for CountedList {
    fn eq(&self, other: &CountedList) -> bool {
        self.fingerprint == other.fingerprint && self.name == other.name
    }
}

/// What passes from a value to all that is made from it.
#[derive(Clone, Default)]
pub struct Marks {
    origins: Option<Arc<Vec<Origin>>>,
    /// Terraform treats it as sensitive.
    pub sensitive: bool,
    /// It came from outside the configuration: a variable's setting, or state.
    pub supplied: bool,
}

impl Marks {
    pub const NONE: Marks = Marks { origins: None, sensitive: false, supplied: false };

    pub fn of(origin: Origin) -> Marks {
        Marks { origins: Some(Arc::new(vec![origin])), ..Marks::default() }
    }

    pub fn origins(&self) -> &[Origin] {
        self.origins.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, other: &Marks) {
        self.sensitive |= other.sensitive;
        self.supplied |= other.supplied;
        let Some(theirs) = &other.origins else { return };
        let ours = self.origins.get_or_insert_with(|| theirs.clone());
        if Arc::ptr_eq(ours, theirs) {
            return;
        }
        for origin in theirs.iter() {
            let is_minor = |origin: &Origin| matches!(origin, Origin::Attribute(..) | Origin::Length(_));
            if ours.len() < MOST_ORIGINS {
                if !ours.contains(origin) {
                    Arc::make_mut(ours).push(origin.clone());
                }
            } else if !is_minor(origin)
                && !ours.contains(origin)
                && let Some(minor) = ours.iter().rposition(is_minor)
            {
                Arc::make_mut(ours)[minor] = origin.clone();
            }
        }
    }

    /// For a result that was chosen by a length, and is not one.
    pub fn without_lengths(&self) -> Marks {
        let is_length = |origin: &Origin| matches!(origin, Origin::Length(_));
        if !self.origins().iter().any(is_length) {
            return self.clone();
        }
        let others = self.origins().iter().filter(|origin| !is_length(origin)).cloned().collect();
        Marks { origins: Some(Arc::new(others)), ..*self }
    }
}
