//! What a run could not see, on standard error.

use std::path::Path;

use itertools::Itertools;
use tfknot::Report;

use crate::failure::Failure;
use crate::settings::{self, Settings};
use crate::{disk, terminal};

/// How many gaps with one remedy are printed. Those of directories that could not be read are all printed.
const SHOWN: usize = 10;

/// Why the run must not pass, if it left out too much.
pub fn failure(report: &Report, settings: &Settings, is_strict: bool) -> Option<Failure> {
    let unreadable = &report.coverage.unreadable_roots;
    if unreadable.is_empty() {
        let cause = "the inputs leave something open, which --strict does not allow";
        return (is_strict && report.findings.is_empty() && !report.gaps.is_empty()).then(|| Failure(cause.to_owned()));
    }
    let base = settings.directory();
    let pattern = |root: &str| {
        let path = disk::resolved(Path::new(root));
        let below = disk::slashed(path.strip_prefix(&base).unwrap_or(&path));
        // A bare name would match at any depth, and the top itself holds everything.
        let anchored = if below.is_empty() {
            "/*.tf".to_owned()
        } else if below.contains('/') {
            below
        } else {
            format!("/{below}")
        };
        serde_json::Value::from(anchored)
    };
    Some(Failure(format!(
        "{} of {} root modules could not be read. To leave them out, put this in {}:\nexclude = [{}]",
        unreadable.len(),
        unreadable.len() + report.coverage.roots,
        disk::from_here(&base.join(settings::NAME)),
        unreadable.iter().map(|root| pattern(root)).join(", "),
    )))
}

/// Gives each remedy once, after the gaps that it closes.
pub fn warn_of_gaps(report: &Report, whole: bool) {
    let at_most = if whole { usize::MAX } else { SHOWN.max(report.coverage.unreadable_roots.len()) };
    for remedy in report.gaps.iter().map(|gap| &gap.remedy).unique() {
        let summaries =
            report.gaps.iter().filter(|gap| gap.remedy == *remedy).map(|gap| gap.summary.as_str()).collect_vec();
        let more = summaries.len().checked_sub(at_most).filter(|more| *more > 0);
        let more = more.map(|more| format!("And {more} more, which --whole lists."));
        terminal::warn(summaries.into_iter().take(at_most).chain(more.as_deref()).chain([remedy.as_str()]).join("\n"));
    }
}
