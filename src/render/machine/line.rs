//! One line for each finding, as compilers write them.

use super::alert::{self, Anchor};
use crate::render::Style;
use crate::render::inert::inert;
use crate::report::Report;

/// Paths start where the reader stands. A finding with no line has the program's name in their place.
pub fn line(report: &Report, style: &Style) -> String {
    let mut outline = alert::outline(report, style);
    outline.at_terminal = true;
    let line = |alert: alert::Alert| {
        let place = match &alert.anchor {
            Some(Anchor { path, line, columns: Some((column, _)) }) => format!("{path}:{line}:{column}"),
            _ => env!("CARGO_PKG_NAME").to_owned(),
        };
        let line = format!(
            "{place}: {}: {} [tfknot/{}]",
            alert.level(),
            alert.section.headline,
            alert.section.finding.code.name()
        );
        format!("{}\n", inert(&line))
    };
    alert::alerts(&outline).map(line).collect()
}
