//! The output of `show -json PLAN`.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::values::{self, Side};
use crate::error::Error;
use crate::model::plan::{Action, Change, Plan, ReplaceReason};
use crate::terraform::address::Address;

#[derive(Deserialize)]
struct Document<'a> {
    #[serde(default)]
    errored: bool,
    #[serde(borrow)]
    resource_changes: Option<Vec<ResourceChange<'a>>>,
}

#[derive(Deserialize)]
struct ResourceChange<'a> {
    address: String,
    previous_address: Option<String>,
    deposed: Option<String>,
    action_reason: Option<String>,
    #[serde(borrow)]
    change: Values<'a>,
}

/// Values stay unparsed until their change is looked at, so that only one is in memory at a time.
#[derive(Deserialize)]
struct Values<'a> {
    actions: Vec<String>,
    #[serde(borrow)]
    before: Option<&'a RawValue>,
    after: Option<&'a RawValue>,
    after_unknown: Option<&'a RawValue>,
    before_sensitive: Option<&'a RawValue>,
    after_sensitive: Option<&'a RawValue>,
    replace_paths: Option<&'a RawValue>,
    importing: Option<&'a RawValue>,
}

/// Reads the changes of `show -json PLAN`. Its `prior_state` is the state reader's.
pub fn json(input: &str, document: &str) -> Result<Plan, Error> {
    let unreadable = |cause| Error::Unreadable { input: input.to_owned(), cause };
    // serde's own message may quote a value.
    let document: Document = serde_json::from_str(document).map_err(|error| {
        let fault = if error.is_eof() { "is cut off" } else { "is not as Terraform writes it" };
        unreadable(format!("the plan's JSON {fault}, at line {}, column {}", error.line(), error.column()))
    })?;
    let resources = document.resource_changes.unwrap_or_default();
    let mut changes = Vec::with_capacity(resources.len());
    for resource in resources {
        super::record(&mut changes, change(resource).map_err(unreadable)?);
    }
    Ok(Plan { input: input.to_owned(), release: None, complete: !document.errored, changes })
}

fn change(resource: ResourceChange) -> Result<Change, String> {
    let values = resource.change;
    let action = action(&values.actions).ok_or("the plan has an action that tfknot does not know")?;
    let mut change = Change {
        address: Some(Address::parse(&resource.address)),
        previous_address: resource.previous_address.as_deref().map(Address::parse),
        deposed: resource.deposed.filter(|key| !key.is_empty()),
        action,
        reason: match resource.action_reason.as_deref() {
            Some("replace_because_tainted") => Some(ReplaceReason::Tainted),
            Some("replace_by_request") => Some(ReplaceReason::Requested),
            Some("replace_by_triggers") => Some(ReplaceReason::Triggered),
            _ => None,
        },
        has_unknown_arguments: resource.action_reason.as_deref() == Some("read_because_config_unknown"),
        importing: values.importing.is_some(),
        ..Change::default()
    };
    if super::needs_values(&change) {
        let parse = |raw: Option<&RawValue>| {
            let parsed = raw.map(|raw| serde_json::from_str::<serde_json::Value>(raw.get())).transpose();
            parsed.map(Option::unwrap_or_default).map_err(|_| "a value in the plan is damaged or nested too deeply")
        };
        let before =
            Side { value: parse(values.before)?, sensitive: parse(values.before_sensitive)?, ..Side::default() };
        let after = Side {
            value: parse(values.after)?,
            sensitive: parse(values.after_sensitive)?,
            unknown: parse(values.after_unknown)?,
        };
        let paths = parse(values.replace_paths)?;
        let paths = paths.as_array().into_iter().flatten().filter_map(|path| path.as_array().map(Vec::as_slice));
        values::compare(&mut change, &before, &after, paths);
    }
    Ok(change)
}

fn action(words: &[String]) -> Option<Action> {
    Some(match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["no-op" | "open" | "renew" | "close"] => Action::NoOp,
        ["create"] => Action::Create,
        ["read"] => Action::Read,
        ["update"] => Action::Update,
        ["delete"] => Action::Delete,
        ["delete", "create"] => Action::DeleteThenCreate,
        ["create", "delete"] => Action::CreateThenDelete,
        ["forget"] => Action::Forget,
        ["create", "forget"] | ["forget", "create"] => Action::CreateThenForget,
        _ => return None,
    })
}
