//! What a state file records.

use std::fmt;

use crate::terraform::address::Address;
use crate::terraform::release::Release;

#[derive(Clone, Debug)]
pub struct State {
    pub input: String,
    /// The release that wrote it.
    pub release: Option<Release>,
    /// It came out of a plan, so refresh has already updated dependencies and flags.
    pub refreshed: bool,
    pub objects: Vec<StoredObject>,
}

/// One current or deposed object.
#[derive(Clone, Debug)]
pub struct StoredObject {
    pub address: Address,
    pub deposed: Option<String>,
    pub tainted: bool,
    /// Absolute addresses of blocks, without keys.
    pub dependencies: Vec<String>,
    /// `None` where the format does not record it, as in `show -json`.
    pub create_before_destroy: Option<bool>,
    /// The name of its provider's node, where the format records it.
    pub provider: Option<String>,
    pub values: Values,
}

/// An object's string values, which may be secret: they can be searched and never shown.
/// Kept only for instances of `count`, to tell which list item each was made from.
#[derive(Clone, Default)]
pub struct Values(Vec<Box<str>>);

impl Values {
    pub fn new(values: Vec<Box<str>>) -> Values {
        Values(values)
    }

    /// Whether a value holds `word`, not as part of a longer word.
    pub fn mention(&self, word: &str) -> bool {
        let is_boundary = |character: Option<char>| !character.is_some_and(char::is_alphanumeric);
        !word.is_empty()
            && self.0.iter().any(|value| {
                value.match_indices(word).any(|(at, _)| {
                    is_boundary(value[..at].chars().next_back()) && is_boundary(value[at + word.len()..].chars().next())
                })
            })
    }
}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Values(..)")
    }
}
