//! State, in each of its formats. Values are dropped as they are read.

mod relative;
mod shown;
mod v3;
mod v4;
mod values;

use serde::Deserialize;

use super::{json, run_hints, unreadable};
use crate::error::Error;
use crate::model::state::{State, StoredObject};
use crate::terraform::address::{self, Address, Key, Mode, Object};
use crate::terraform::release::Tool;

#[derive(Deserialize)]
struct StateFile<'a> {
    version: u32,
    terraform_version: Option<String>,
    #[serde(borrow)]
    resources: Option<Vec<v4::Resource<'a>>>,
    #[serde(borrow)]
    modules: Option<Vec<v3::Module<'a>>>,
}

/// Reads a state file, or what `state pull` prints.
pub fn file(input: &str, document: &str) -> Result<State, Error> {
    let file: StateFile = parse(input, document)?;
    let objects = match file.version {
        1..=3 => v3::objects(file.modules.unwrap_or_default()),
        4 => v4::objects(file.resources.unwrap_or_default()),
        other => return Err(unreadable(input, format!("tfknot reads state up to version 4, and this is {other}"))),
    };
    Ok(state(input, document, file.terraform_version, objects))
}

/// Reads what `show -json` prints for a state.
pub fn shown(input: &str, document: &str) -> Result<State, Error> {
    let mut shown: shown::Document = parse(input, document)?;
    let version = shown.terraform_version.take();
    let is_relative = version.as_deref().and_then(|text| text.parse().ok()).is_some_and(relative::is_written_by);
    Ok(state(input, document, version, shown.objects(is_relative)))
}

fn parse<'a, T: Deserialize<'a>>(input: &str, document: &'a str) -> Result<T, Error> {
    serde_json::from_str(document).map_err(|error| json::damaged(input, "state", &error))
}

fn state(input: &str, document: &str, version: Option<String>, objects: Vec<StoredObject>) -> State {
    let release = version.and_then(|version| run_hints::release(Tool::that_wrote(document), &version));
    State { input: input.to_owned(), release, refreshed: false, objects }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum InstanceKey {
    Index(u64),
    Text(String),
}

impl From<InstanceKey> for Key {
    fn from(key: InstanceKey) -> Key {
        match key {
            InstanceKey::Index(index) => Key::Index(index),
            InstanceKey::Text(text) => Key::Text(text),
        }
    }
}

fn block_address(module: &str, mode: &str, type_name: &str, name: &str) -> Address {
    let mode = match mode {
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        _ => Mode::Managed,
    };
    let object = Object::Resource { mode, type_name: type_name.to_owned(), name: name.to_owned() };
    Address::parse(&address::join(module, &object.to_string()))
}
