//! Keeps a secret that is written in the configuration out of the lines and patches of a finding.

use crate::providers::names::is_secret_argument;
use crate::report::{Detail, Finding, Location};

pub fn hide_in(finding: &mut Finding) {
    let of_fixes = finding.fixes.iter_mut().flat_map(|fix| &mut fix.locations);
    let edges = if let Detail::Cycle(cycle) = &mut finding.detail { &mut cycle.edges[..] } else { &mut [] };
    let of_edges = edges.iter_mut().flat_map(|edge| edge.locations.iter_mut().chain(edge.via.as_deref_mut()));
    finding
        .location
        .iter_mut()
        .chain(of_fixes)
        .chain(of_edges)
        .filter(|at| holds_secret(&at.source_line))
        .for_each(cut_line);
}

/// Ends the line after what the location points at.
pub fn cut_line(at: &mut Location) {
    at.source_line = at.source_line.chars().take(at.column as usize - 1).chain(at.text.chars()).collect();
    if holds_secret(&at.source_line) {
        at.source_line = " ".repeat(at.column as usize - 1) + &at.text;
    }
}

/// Whether it marks a string as sensitive, or gives one to an argument such as `password`.
pub fn holds_secret(line: &str) -> bool {
    let assigns = |(at, _): (usize, &str)| {
        let name = line[..at].split_whitespace().next_back().unwrap_or_default();
        let value = line[at + 1..].trim_start();
        is_secret_argument(name.trim_matches('"')) && value.starts_with(['"', '<']) && !value.starts_with("\"${")
    };
    line.contains("sensitive(\"") || line.match_indices('=').any(assigns)
}
