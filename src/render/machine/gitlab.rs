//! GitLab Code Quality.

use serde_json::{Value, json};

use super::alert::{self, Alert};
use super::json::pretty;
use crate::render::Style;
use crate::render::outline::Advice;
use crate::report::Report;
use crate::words::sentences;

pub fn gitlab(report: &Report, style: &Style) -> String {
    pretty(&alert::alerts(&alert::outline(report, style)).map(|alert| entry(&alert)).collect::<Vec<_>>())
}

fn entry(alert: &Alert) -> Value {
    let section = &alert.section;
    let (best_fix, cut) =
        (section.advice.first().map(Advice::paragraph), section.cut.as_ref().map(|cut| cut.sentence()));
    // GitLab rejects an entry with no location.
    let (path, line) = alert.anchor.as_ref().map_or((".", 1), |anchor| (&anchor.path, anchor.line));
    json!({
        "description": sentences([Some(section.title().ending_in(".")), best_fix, cut]),
        "check_name": format!("tfknot/{}", alert.section.finding.code.name()),
        "fingerprint": alert.fingerprint,
        "severity": if alert.is_failure() { "blocker" } else { "major" },
        "location": { "path": path, "lines": { "begin": line } },
    })
}
