//! The `tfplan` entry of a saved plan. Only the fields that tfknot needs are declared.

use prost::Message;
use serde_json::Value as Json;

use super::msgpack;
use super::values::{self, Side};
use crate::error::Error;
use crate::model::plan::{Action, Change, Plan, ReplaceReason};
use crate::read::run_hints;
use crate::terraform::address::{self, Address, Key, Mode, Object};
use crate::terraform::release::Tool;

#[derive(Message)]
struct SavedPlan {
    #[prost(uint64, tag = "1")]
    format: u64,
    #[prost(message, repeated, tag = "3")]
    changes: Vec<InstanceChange>,
    #[prost(string, tag = "14")]
    version: String,
    #[prost(bool, tag = "20")]
    errored: bool,
}

/// Fields 1 to 6 gave the address until 1.1 put it in field 13.
#[derive(Message)]
struct InstanceChange {
    #[prost(string, tag = "1")]
    module: String,
    #[prost(bool, tag = "2")]
    is_data: bool,
    #[prost(string, tag = "3")]
    type_name: String,
    #[prost(string, tag = "4")]
    name: String,
    #[prost(string, optional, tag = "5")]
    text_key: Option<String>,
    #[prost(uint64, optional, tag = "6")]
    index: Option<u64>,
    #[prost(string, tag = "7")]
    deposed: String,
    #[prost(string, tag = "8")]
    provider: String,
    #[prost(message, required, tag = "9")]
    values: Values,
    #[prost(message, repeated, tag = "11")]
    replace_paths: Vec<SavedPath>,
    #[prost(int32, tag = "12")]
    reason: i32,
    #[prost(string, tag = "13")]
    address: String,
    #[prost(string, tag = "14")]
    previous_address: String,
}

#[derive(Message)]
struct Values {
    #[prost(int32, tag = "1")]
    action: i32,
    /// Before, after, or both in that order, as the action has them.
    #[prost(message, repeated, tag = "2")]
    sides: Vec<Packed>,
    #[prost(message, repeated, tag = "3")]
    sensitive_before: Vec<SavedPath>,
    #[prost(message, repeated, tag = "4")]
    sensitive_after: Vec<SavedPath>,
    #[prost(bytes, optional, tag = "5")]
    importing: Option<Vec<u8>>,
}

#[derive(Message)]
struct Packed {
    #[prost(bytes, tag = "1")]
    msgpack: Vec<u8>,
}

#[derive(Message)]
struct SavedPath {
    #[prost(message, repeated, tag = "1")]
    steps: Vec<SavedStep>,
}

#[derive(Message)]
struct SavedStep {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, optional, tag = "2")]
    key: Option<Packed>,
}

/// The only format that any release since 0.12 has written.
const FORMAT: u64 = 3;

/// Reads the `tfplan` entry of a saved plan.
pub fn protobuf(input: &str, entry: &[u8]) -> Result<Plan, Error> {
    let unreadable = |cause: &str| Error::Unreadable { input: input.to_owned(), cause: cause.to_owned() };
    let saved = SavedPlan::decode(entry).map_err(|_| unreadable("the saved plan is damaged"))?;
    if saved.format != FORMAT {
        return Err(unreadable("tfknot does not know this format of saved plan; give it `terraform show -json PLAN`"));
    }
    let is_by_opentofu = saved.changes.iter().any(|change| Tool::that_wrote(&change.provider) == Tool::OpenTofu);
    let release = run_hints::release(if is_by_opentofu { Tool::OpenTofu } else { Tool::Terraform }, &saved.version);
    let mut changes = Vec::new();
    for instance in saved.changes {
        super::record(&mut changes, change(instance).map_err(unreadable)?);
    }
    Ok(Plan { input: input.to_owned(), release, complete: !saved.errored, changes })
}

fn change(instance: InstanceChange) -> Result<Change, &'static str> {
    let address = instance.address();
    let action = match instance.values.action {
        0 => Action::NoOp,
        // OpenTofu 1.11 lists the opening of an ephemeral resource, under the number that Terraform has for a forget.
        _ if matches!(address.object, Object::Resource { mode: Mode::Ephemeral, .. }) => Action::NoOp,
        1 => Action::Create,
        2 => Action::Read,
        3 => Action::Update,
        5 => Action::Delete,
        6 => Action::DeleteThenCreate,
        7 => Action::CreateThenDelete,
        8 => Action::Forget,
        9 | 10 => Action::CreateThenForget,
        _ => return Err("the plan has an action that tfknot does not know"),
    };
    let reason = match instance.reason {
        1 => Some(ReplaceReason::Tainted),
        2 => Some(ReplaceReason::Requested),
        9 => Some(ReplaceReason::Triggered),
        _ => None,
    };
    let moved = !instance.previous_address.is_empty() && instance.previous_address != instance.address;
    let mut change = Change {
        address: Some(address),
        previous_address: moved.then(|| Address::parse(&instance.previous_address)),
        deposed: Some(instance.deposed.clone()).filter(|key| !key.is_empty()),
        action,
        reason,
        has_unknown_arguments: instance.reason == 10,
        importing: instance.values.importing.is_some(),
        ..Change::default()
    };
    // Without its values a change is still good for the graph.
    if super::needs_values(&change)
        && let Some((before, after)) = instance.values.sides(action)
    {
        let paths: Vec<_> = instance.replace_paths.iter().map(SavedPath::steps).collect();
        values::compare(&mut change, &before, &after, paths.iter().map(Vec::as_slice));
    }
    Ok(change)
}

impl Values {
    fn sides(&self, action: Action) -> Option<(Side, Side)> {
        let side = |packed: &Packed, sensitive: &[SavedPath]| {
            let mut side = msgpack::side(&packed.msgpack)?;
            sensitive.iter().for_each(|path| side.mark_sensitive(&path.steps()));
            Some(side)
        };
        Some(match (&self.sides[..], action) {
            ([before, after], _) => (side(before, &self.sensitive_before)?, side(after, &self.sensitive_after)?),
            ([before], Action::Delete) => (side(before, &self.sensitive_before)?, Side::default()),
            ([after], _) => (Side::default(), side(after, &self.sensitive_after)?),
            _ => return None,
        })
    }
}

impl SavedPath {
    /// As the JSON of a plan writes them.
    fn steps(&self) -> Vec<Json> {
        let step = |step: &SavedStep| match &step.key {
            Some(key) => msgpack::side(&key.msgpack).unwrap_or_default().value,
            None => Json::from(step.name.as_str()),
        };
        self.steps.iter().map(step).collect()
    }
}

impl InstanceChange {
    fn address(&self) -> Address {
        if !self.address.is_empty() {
            return Address::parse(&self.address);
        }
        let block = format!("{}{}.{}", if self.is_data { "data." } else { "" }, self.type_name, self.name);
        let key = self.text_key.clone().map(Key::Text).or(self.index.map(Key::Index));
        Address::parse(&address::join(&self.module, &block)).with_key(key)
    }
}
