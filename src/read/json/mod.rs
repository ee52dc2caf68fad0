//! Tells the kinds of JSON apart by their top-level keys.

mod diagnostic;
mod outline;

use serde_json::Value;
use serde_json::error::Category;

use super::found::{Found, Looks};
use super::text::{Brackets, Wrapped};
use super::{inconclusive, past_limit, plan, run_hints, state, unreadable};
use crate::error::Error;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Tool;
use crate::{limits, parallel};
use outline::Outline;

/// Past this, a second thread saves more than it takes to start.
const LARGE_BYTES: usize = 100_000;

/// What is left to do with a JSON object.
pub enum Outcome {
    /// Nothing.
    Read,
    /// It is a message of the `-json` stream.
    Event(Value),
    /// It is a record of Terraform's own log, with this message.
    Record(String),
    /// It is a record of Terragrunt's or Docker's log.
    Wrapped(Wrapped),
    /// It is someone else's, or no JSON after all.
    Foreign,
}

/// Reads the object that `text` starts with.
pub fn read(text: &str, found: &mut Found) -> Result<Outcome, Error> {
    let input = found.input;
    // A large state file is read while it is still being told from other kinds.
    let is_likely_state = text.len() > LARGE_BYTES && text[1..].trim_ascii_start().starts_with("\"version\"");
    let ((outline, nesting), early_state) = parallel::both(
        is_likely_state,
        || (Outline::of(text), is_likely_state.then(|| check_nesting(input, text))),
        || is_likely_state.then(|| state::file(input, text).ok()).flatten(),
    );
    if let Some(message) = outline.whole().ok().and_then(|text| message(text, &outline)) {
        return Ok(message);
    }
    let has_any = |keys: &[&str]| keys.iter().any(|key| outline.has(key));
    let is_numbered = outline.get::<u32>("version").is_some() || outline.has("lineage");
    if outline.has("encrypted_data") && outline.has("meta") {
        let remedy = "Give what `tofu state pull` or `tofu show -json PLAN` prints instead.";
        return Err(inconclusive(input, "it is an encrypted state or plan", remedy));
    } else if outline.has("remote_plan_format") {
        let remedy = "Give what `terraform show -json PLAN` prints instead.";
        return Err(inconclusive(input, "it only points to a plan that is kept in HCP Terraform", remedy));
    } else if is_numbered && outline.has("backend") {
        let remedy = "Give what `terraform state pull` prints instead.";
        return Err(inconclusive(input, "it only says where the state is kept", remedy));
    } else if is_numbered && has_any(&["lineage", "terraform_version", "resources", "modules"]) {
        found.state(match early_state.filter(|_| matches!(nesting, Some(Ok(())))) {
            Some(state) => state,
            None => state::file(input, checked(input, "state", text, &outline)?)?,
        });
    } else if has_any(&["resource_changes", "planned_values", "prior_state"]) {
        read_plan(checked(input, "plan", text, &outline)?, &outline, found)?;
    } else if outline.has("provider_schemas") {
        let document = checked(input, "schema", text, &outline)?;
        found.providers().add(document).map_err(|error| damaged(input, "schema", &error))?;
    } else if outline.has("format_version") && (outline.has("values") || outline.is_single()) {
        found.state(state::shown(input, checked(input, "state", text, &outline)?)?);
    } else if let Some(diagnostics) = outline.get::<Vec<Value>>("diagnostics").filter(|_| outline.has("valid")) {
        found.looks(Looks::CleanRun);
        diagnostics.iter().try_for_each(|each| diagnostic::read(each, found))?;
    } else {
        if has_any(&["resource", "module", "variable", "locals"]) {
            found.looks(Looks::Configuration);
        }
        return Ok(Outcome::Foreign);
    }
    Ok(Outcome::Read)
}

fn message(text: &str, outline: &Outline) -> Option<Outcome> {
    if outline.has("type") && (outline.has("@level") || outline.has("@message") || outline.has("diagnostic")) {
        return serde_json::from_str(text).ok().map(Outcome::Event);
    }
    if outline.has("@level") {
        return outline.get("@message").map(Outcome::Record);
    }
    let key = [("level", "msg"), ("stream", "log")].into_iter().find(|(mark, _)| outline.has(mark))?.1;
    let unit = outline.get("prefix").or_else(|| outline.get("working-dir"));
    Some(Outcome::Wrapped(Wrapped { text: outline.get(key)?, unit }))
}

fn read_plan(document: &str, outline: &Outline, found: &mut Found) -> Result<(), Error> {
    let mut plan = plan::json(found.input, document)?;
    let version = outline.get::<&str>("terraform_version");
    plan.release = version.and_then(|version| run_hints::release(Tool::that_wrote(document), version));
    // Both programs write a timestamp. Terraform adds `applyable` from 1.8 on, and OpenTofu does not.
    let lacks_key = outline.has("timestamp") && !outline.has("applyable");
    if let Some(release) = plan.release.as_mut().filter(|release| lacks_key && release.has(Switch::PlanSaysApplyable)) {
        release.tool = Tool::OpenTofu;
    }
    if let Some(prior) = outline.raw("prior_state").filter(|prior| *prior != "null") {
        let mut state = state::shown(found.input, prior)?;
        state.refreshed = true;
        state.release = plan.release;
        found.state(state);
    }
    found.plan(plan);
    Ok(())
}

/// Takes the errors and the facts about the run from one message of the `-json` stream.
pub fn event(event: &Value, found: &mut Found) -> Result<(), Error> {
    found.looks(Looks::CleanRun);
    let tool = if event["@module"] == "tofu.ui" { Tool::OpenTofu } else { Tool::Terraform };
    if event["@module"].is_string() {
        found.tool(tool);
    }
    match event["type"].as_str() {
        Some("diagnostic") => diagnostic::read(&event["diagnostic"], found)?,
        Some("refresh_start" | "refresh_complete") => found.refresh_ran(),
        Some(kind @ ("apply_start" | "apply_complete")) if event["hook"]["action"] == "delete" => {
            found.destroy_ran();
            match event["hook"]["resource"]["addr"].as_str().map(Address::parse) {
                Some(address) if kind == "apply_start" => {
                    found.destroying(address, false, event["hook"]["id_value"].as_str())
                }
                Some(address) => found.destroyed(address),
                None => {}
            }
        }
        Some("version") => run_hints::release_of_event(event).into_iter().for_each(|release| found.release(release)),
        _ => {}
    }
    Ok(())
}

/// The document without the text after it, if it is whole and within the limits.
fn checked<'a>(input: &str, kind: &str, text: &str, outline: &Outline<'a>) -> Result<&'a str, Error> {
    check_nesting(input, text)?;
    outline.whole().map_err(|error| damaged(input, kind, error))
}

pub fn check_nesting(input: &str, text: &str) -> Result<(), Error> {
    let mut brackets = Brackets::default();
    brackets.scan(text);
    if brackets.deepest > limits::NESTING {
        return Err(past_limit(input, format!("{} levels of nesting", limits::NESTING)));
    }
    Ok(())
}

/// Says where, and never repeats the parser's own message, which can quote a secret.
pub fn damaged(input: &str, kind: &str, error: &serde_json::Error) -> Error {
    let fault = match error.classify() {
        Category::Eof => "is cut short",
        Category::Data => "has a missing or unexpected value",
        Category::Syntax | Category::Io => "is not valid JSON",
    };
    unreadable(input, format!("the {kind} {fault}, at its line {}, column {}", error.line(), error.column()))
}
