//! The events that `plan -json` and `apply -json` print.

use std::mem;

use itertools::Itertools;
use serde_json::Value;

use crate::model::plan::{Action, Change, Plan, ReplaceReason};
use crate::read::run_hints;
use crate::terraform::address::Address;
use crate::terraform::release::Release;

#[derive(Default)]
pub struct Reader {
    plans: Vec<Plan>,
    release: Option<Release>,
    /// Each with whether Terraform gave any reason for it.
    changes: Vec<(Change, bool)>,
}

impl Reader {
    pub fn event(&mut self, event: &Value) {
        match event["type"].as_str() {
            Some("version") => {
                self.end_plan(None);
                self.release = run_hints::release_of_event(event);
            }
            Some("planned_change") => {
                let explained = event["change"]["reason"].is_string();
                self.changes.extend(change(&event["change"]).map(|change| (change, explained)));
            }
            Some("change_summary") if event["changes"]["operation"] == "plan" => {
                let count = |name: &str| event["changes"][name].as_u64().unwrap_or_default() as usize;
                self.end_plan(Some([count("add"), count("change"), count("remove")]));
            }
            _ => {}
        }
    }

    pub fn finish(mut self) -> Vec<Plan> {
        self.end_plan(None);
        self.plans
    }

    fn end_plan(&mut self, tally: Option<[usize; 3]>) {
        if tally.is_none() && self.changes.is_empty() {
            return;
        }
        let changes = mark_deposed(mem::take(&mut self.changes));
        let complete = tally == Some(super::text::tally(&changes));
        self.plans.push(Plan { release: self.release, complete, changes, ..Plan::default() });
    }
}

fn change(event: &Value) -> Option<Change> {
    let address = |resource: &str| event[resource]["addr"].as_str().map(Address::parse);
    let action = match event["action"].as_str()? {
        "create" => Action::Create,
        "read" => Action::Read,
        "update" => Action::Update,
        "delete" => Action::Delete,
        "replace" => Action::Replace,
        "remove" | "forget" => Action::Forget,
        "move" => Action::NoOp,
        _ => return None,
    };
    let reason = match event["reason"].as_str() {
        Some("tainted") => Some(ReplaceReason::Tainted),
        Some("requested") => Some(ReplaceReason::Requested),
        Some("replace_triggered_by") => Some(ReplaceReason::Triggered),
        _ => None,
    };
    Some(Change {
        address: Some(address("resource")?),
        previous_address: address("previous_resource"),
        action,
        reason,
        importing: event["importing"].is_object(),
        ..Change::default()
    })
}

/// The stream does not say that an object is deposed. It shows as a second change to its address, or, in a plan that
/// is no destroy, as the only kind of delete that has no reason.
fn mark_deposed(changes: Vec<(Change, bool)>) -> Vec<Change> {
    let deletes = |change: &Change| change.action == Action::Delete;
    let gives_reasons = changes.iter().any(|(change, explained)| *explained && deletes(change));
    let uses = changes.iter().map(|(change, _)| change.address.clone()).counts();
    let only_deletes = changes.iter().all(|(change, _)| deletes(change) || change.action == Action::Read);
    let mark = |(mut change, explained): (Change, bool)| {
        if deletes(&change) && !explained && !only_deletes && (gives_reasons || uses[&change.address] > 1) {
            change.deposed = Some(String::new());
        }
        change
    };
    changes.into_iter().map(mark).collect()
}
