//! The attributes of one object.

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::model::state::Values;

pub fn of(attributes: Option<&RawValue>, sensitive: Vec<String>) -> Values {
    Values::new(attributes.map_or("", RawValue::get), sensitive)
}

/// Marks of an unknown shape count as none.
pub fn parse<T: DeserializeOwned + Default>(raw: Option<&RawValue>) -> T {
    raw.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default()
}
