//! SARIF 2.1.0, within what GitHub code scanning accepts.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::alert::{self, Alert, Anchor};
use super::json::pretty;
use crate::render::Style;
use crate::render::outline::{Arrow, Diagram};
use crate::report::{Code, Report, Text};
use crate::words::frame;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// As many as GitHub shows.
const RESULTS: usize = 5_000;
const FLOW_STEPS: usize = 1_000;
const RELATED_LOCATIONS: usize = 100;
const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn sarif(report: &Report, style: &Style) -> String {
    let outline = alert::outline(report, style);
    let codes: Vec<_> = report.findings.iter().chain(&report.warnings).map(|finding| finding.code).unique().collect();
    let results: Vec<_> = alert::alerts(&outline).take(RESULTS).map(|alert| result(&alert)).collect();
    let no_room = frame::no_room(outline.len() - results.len());
    let notification = |text: Text| json!({ "level": "warning", "message": message(&text) });
    let notifications: Vec<_> = outline.gaps().into_iter().chain(no_room).map(notification).collect();
    let mut run = json!({
        "tool": { "driver": {
            "name": "tfknot",
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": codes.into_iter().map(rule).collect::<Vec<_>>(),
        } },
        "automationDetails": { "id": category(style) },
        "columnKind": "unicodeCodePoints",
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications }],
    });
    run["results"] = results.into();
    let mut log = json!({ "$schema": SCHEMA, "version": "2.1.0" });
    log["runs"] = vec![run].into();
    pretty(&log)
}

/// An upload replaces the last of its category, so a root module that is checked alone gets its own.
fn category(style: &Style) -> String {
    match style.repository_paths.values().exactly_one() {
        Ok(path) if !path.is_empty() => format!("tfknot/{path}/"),
        _ => "tfknot/".to_owned(),
    }
}

fn rule(code: Code) -> Value {
    json!({
        "id": code.name(),
        "shortDescription": { "text": code.title() },
        "fullDescription": { "text": format!("{}.", code.title()) },
        "help": { "text": frame::rule_help(code), "markdown": code.page() },
    })
}

fn result(alert: &Alert) -> Value {
    let section = &alert.section;
    let places = section.advice.iter().flat_map(|advice| &advice.places).chain(&section.places);
    let own_places = places.filter(|place| !place.at.downloaded).unique_by(|place| (&place.at.file, place.at.line));
    let related: Vec<_> = own_places.take(RELATED_LOCATIONS).collect();
    let headline = frame::heading(section.title()).ending_in(".");
    let mut text = [headline].into_iter().chain(alert.paragraphs()).map(|text| escape(&text)).join("\n\n");
    if !related.is_empty() {
        // GitHub shows a related location only where the message links to it.
        let link_text = |text: &str| escape(&text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]"));
        let links = (1..).zip(&related).map(|(id, place)| format!("[{}]({id})", link_text(&place.position())));
        text += &format!("\n\n{}", frame::see(&{ links }.join(", ")));
    }
    let related = (1..)
        .zip(related)
        .map(|(id, place)| json!({ "id": id, "physicalLocation": physical(&Anchor::new(section, place.at)) }));
    json!({
        "ruleId": section.finding.code.name(),
        "level": alert.level(),
        "message": { "text": text },
        "locations": alert.anchor.iter().map(|anchor| json!({ "physicalLocation": physical(anchor) })).collect::<Vec<_>>(),
        "relatedLocations": related.collect::<Vec<_>>(),
        "codeFlows": section.diagrams.iter().map(|diagram| code_flow(alert, diagram)).collect::<Vec<_>>(),
        "partialFingerprints": { "tfknot/v1": alert.fingerprint },
        "properties": { "kind": section.finding.detail.kind(), "certainty": section.finding.certainty },
    })
}

/// A step for each wait. One that no line of the user's makes stands where the result does.
fn code_flow(alert: &Alert, diagram: &Diagram) -> Value {
    let step = |arrow: &Arrow| {
        let mut location = json!({ "message": message(&format!("{} ({})", arrow.sentence, arrow.confidence())) });
        let own = arrow.place().filter(|at| !at.downloaded).map(|at| Anchor::new(&alert.section, at));
        if let Some(anchor) = own.as_ref().or(alert.anchor.as_ref()) {
            location["physicalLocation"] = physical(anchor);
        }
        json!({ "location": location, "importance": if arrow.marked { "essential" } else { "important" } })
    };
    json!({ "threadFlows": [{ "locations": diagram.arrows().take(FLOW_STEPS).map(step).collect::<Vec<_>>() }] })
}

fn physical(anchor: &Anchor) -> Value {
    let (first, end) = anchor.columns.unwrap_or((1, 1));
    json!({
        "artifactLocation": { "uri": utf8_percent_encode(&anchor.path, NOT_IN_A_PATH).to_string() },
        "region": { "startLine": anchor.line, "startColumn": first, "endLine": anchor.line, "endColumn": end },
    })
}

fn message(text: &str) -> Value {
    json!({ "text": escape(text) })
}

/// Braces would be taken for placeholders, and `[a](b)` for a link.
fn escape(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "] (")
}
