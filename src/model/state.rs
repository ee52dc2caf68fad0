//! What a state file records.

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use crate::terraform::address::Address;
use crate::terraform::release::Release;

const TEXTS: usize = 256;
const TEXT_BYTES: usize = 512;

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
    /// The address that state has, where the next run moves it.
    pub moved_from: Option<Box<Address>>,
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

/// An object's attributes, which may be secret: they can be compared and never shown.
#[derive(Clone, Default)]
pub struct Values {
    /// Few are ever read, so they stay JSON until then.
    json: Arc<str>,
    sensitive: Vec<String>,
    texts: OnceLock<Vec<Box<str>>>,
}

impl Values {
    /// `sensitive` names the attributes that are so, or have a part that is.
    pub fn new(json: &str, sensitive: Vec<String>) -> Values {
        Values { json: json.into(), sensitive, texts: OnceLock::new() }
    }

    /// Each call parses them again. Values of an unknown shape count as none.
    pub fn attributes(&self) -> Map<String, Value> {
        serde_json::from_str(&self.json).unwrap_or_default()
    }

    pub fn is_sensitive(&self, name: &str) -> bool {
        self.sensitive.iter().any(|sensitive| sensitive == name)
    }

    /// The short strings that are not sensitive, which tell the list item that an object was made from.
    pub fn texts(&self) -> &[Box<str>] {
        self.texts.get_or_init(|| {
            let attributes = self.attributes();
            let open = attributes.iter().filter(|(name, _)| !self.is_sensitive(name));
            let texts = open.flat_map(|(_, value)| leaves(value)).filter_map(Value::as_str);
            texts.filter(|text| (1..=TEXT_BYTES).contains(&text.len())).take(TEXTS).map(Box::from).collect()
        })
    }

    /// Whether a value holds `word`, not as part of a longer word.
    pub fn mention(&self, word: &str) -> bool {
        let is_boundary = |character: Option<char>| !character.is_some_and(char::is_alphanumeric);
        !word.is_empty()
            && self.texts().iter().any(|value| {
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

/// Everything in `value` that is no array or object.
pub fn leaves(value: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![value];
    std::iter::from_fn(move || {
        loop {
            match pending.pop()? {
                Value::Array(items) => pending.extend(items.iter().rev()),
                Value::Object(fields) => pending.extend(fields.values().rev()),
                leaf => return Some(leaf),
            }
        }
    })
}
