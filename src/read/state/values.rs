//! The few values that are kept: short strings of counted instances, which tell the list item that each came from.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::model::state::Values;
use crate::terraform::address::{Address, Key};

const STRINGS: usize = 256;
const STRING_BYTES: usize = 512;

/// `sensitive` gives the names of the attributes to leave out.
pub fn of(address: &Address, attributes: Option<&RawValue>, sensitive: impl FnOnce() -> Vec<String>) -> Values {
    let mut keys = address.module.iter().map(|step| &step.key).chain([&address.key]);
    if !keys.any(|key| matches!(key, Some(Key::Index(_)))) {
        return Values::default();
    }
    let mut attributes: Map<String, Value> = parse(attributes);
    for name in sensitive() {
        attributes.swap_remove(&name);
    }
    let strings = attributes.values().flat_map(leaves).filter_map(Value::as_str);
    Values::new(strings.filter(|text| (1..=STRING_BYTES).contains(&text.len())).take(STRINGS).map(Box::from).collect())
}

/// Values only sharpen advice, so ones of an unknown shape count as none.
pub fn parse<T: DeserializeOwned + Default>(raw: Option<&RawValue>) -> T {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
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
