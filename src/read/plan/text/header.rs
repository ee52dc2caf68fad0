//! The lines that open a change, from 0.12 on. They come without their spaces.

use super::line::{Line, Mark};
use crate::lexical::{is_name, quoted};
use crate::model::plan::{Action, Change, Extent, ReplaceReason};
use crate::terraform::address::Address;

/// What follows the address. Drift and deferred changes are listed like changes, and are none.
const PHRASES: &[(&str, Action, Option<ReplaceReason>)] = &[
    ("istainted,so", Action::Replace, Some(ReplaceReason::Tainted)),
    ("willbereplaced,asrequested", Action::Replace, Some(ReplaceReason::Requested)),
    ("willbereplacedduetochanges", Action::Replace, Some(ReplaceReason::Triggered)),
    ("mustbereplaced,buttheexisting", Action::CreateThenForget, None),
    ("mustbereplaced", Action::Replace, None),
    ("willbereplaced", Action::Replace, None),
    ("willbecreated", Action::Create, None),
    ("willbedestroyed", Action::Delete, None),
    ("willbeupdated", Action::Update, None),
    ("willberead", Action::Read, None),
    ("willnolongerbemanaged", Action::Forget, None),
    ("willberemovedfrom", Action::Forget, None),
    ("willbeimported", Action::NoOp, None),
    (MOVED, Action::NoOp, None),
    ("haschanged", Action::NoOp, None),
    ("hasbeenchanged", Action::NoOp, None),
    ("hasbeendeleted", Action::NoOp, None),
    ("wasdeferred", Action::NoOp, None),
];

const MOVED: &str = "hasmovedto";

/// Reads `# ADDRESS must be replaced` and its like.
pub fn comment(line: &Line) -> Option<Change> {
    let text = line.text.trim_start_matches('#');
    if text.starts_with('(') {
        return None;
    }
    let (subject, rest, &(phrase, action, reason)) = PHRASES.iter().find_map(|entry| {
        let (subject, rest) = text.split_once(entry.0)?;
        Some((subject, rest, entry))
    })?;
    let (subject, deposed) = match subject.split_once("(deposedobject") {
        Some((subject, key)) => (subject, Some(key.trim_end_matches(')').to_owned())),
        // CDK for Terraform adds the path of the construct.
        None => (subject.strip_suffix(')').and_then(|it| it.rsplit_once('(')).map_or(subject, |it| it.0), None),
    };
    let address = resource_address(subject)?;
    let action = if rest.contains("olderinstancewillnotbe") { Action::CreateThenForget } else { action };
    let change = Change { deposed, action, reason, extent: Extent::Start, ..Change::default() };
    Some(match phrase {
        MOVED => Change { address: Some(resource_address(rest)?), previous_address: Some(address), ..change },
        _ => Change { address: Some(address), ..change },
    })
}

/// Whether it starts as a header does, and has not come to its phrase yet.
pub fn is_unfinished(line: &Line) -> bool {
    line.text.starts_with('#') && !line.text.starts_with("#(") && comment(line).is_none()
}

/// Also takes an address with parts blanked out, such as `module.<redacted>.aws_instance.web`.
pub fn resource_address(text: &str) -> Option<Address> {
    let address = Address::parse(text);
    let is_redacted = || text.contains(['<', '*', '[', '{', '$']) || text.contains("..");
    let has_type = || text.split('.').rev().skip(1).any(|part| part.contains('_') && is_name(part));
    (address.is_resource() || (is_redacted() && has_type() && !text.contains('='))).then_some(address)
}

/// Reads the remarks under a header, such as `# (moved from ADDRESS)`.
pub fn remark(line: &Line, change: &mut Change) {
    if let Some(previous) = line.text.strip_prefix("#(movedfrom").and_then(|rest| rest.strip_suffix(')')) {
        change.previous_address = resource_address(previous);
    }
    change.has_unknown_arguments |= line.text.starts_with("#(configreferstovalues");
    change.importing |= line.text.starts_with("#(importedfrom");
}

/// Reads `-/+ resource "TYPE" "NAME" {` as the block's name and what the symbol says of it.
pub fn block(line: &Line) -> Option<(String, Action)> {
    let labels = line.text.as_str();
    let (type_name, rest) = quoted(labels.strip_prefix("resource").or_else(|| labels.strip_prefix("data"))?)?;
    let (name, _) = quoted(rest)?;
    let action = match line.mark {
        Mark::DeleteThenCreate => Action::DeleteThenCreate,
        Mark::CreateThenDelete => Action::CreateThenDelete,
        Mark::ReplaceAndForget => Action::CreateThenForget,
        _ => Action::NoOp,
    };
    Some((format!("{type_name}.{name}"), action))
}
