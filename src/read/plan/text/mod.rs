//! Plans as Terraform prints them, whole or in part, among other text.

mod diff;
mod embedded;
mod header;
mod legacy;
mod line;
mod markup;

use std::mem;

use diff::Body;
use line::{Line, Mark, Raw};

use crate::model::plan::{Action, Change, Extent, Plan};

/// Lines in a row that are no part of a plan, after which a change counts as cut off.
const MOST_STRAY_LINES: usize = 200;
/// Differences kept of text that has not shown itself to be a plan yet.
const MOST_UNCLAIMED: usize = 1000;

#[derive(Default)]
pub struct Reader {
    plans: Vec<Plan>,
    changes: Vec<Change>,
    /// Between the lines that open and sum up a plan.
    announced: bool,
    /// The last line, held back as the next may be the rest of it.
    pending: Option<Line>,
    current: Option<(Change, Body)>,
    stray_lines: usize,
}

impl Reader {
    #[inline]
    pub fn line(&mut self, line: &str) {
        let has_sign = embedded::has_sign(line);
        if !(has_sign || self.pending.is_some() || self.current.is_some() || may_start_plan(line)) {
            return;
        }
        let line = markup::undo(line);
        let Some((lines, follows_text)) = has_sign.then(|| embedded::lines(&line)).flatten() else {
            return self.read(&line);
        };
        // What stood before it may also stand before the lines that open the blocks around it, and hide them.
        if follows_text && !lines[0].starts_with('#') {
            self.elide();
        }
        lines.into_iter().for_each(|line| self.read(line));
    }

    pub fn finish(mut self) -> Vec<Plan> {
        self.end_plan(None);
        self.plans
    }

    fn read(&mut self, line: &str) {
        let raw = Raw::new(line);
        if self.continues(raw) {
            self.stray();
            return self.pending.iter_mut().for_each(|pending| pending.append(line));
        }
        self.flush();
        if self.current.as_mut().is_some_and(|(_, body)| body.skips(raw)) || self.landmark(raw.text) {
            return;
        }
        let ends_heredoc = self.current.as_ref().is_some_and(|(_, body)| body.is_in_heredoc());
        if ends_heredoc || raw.starts_line() || is_bare_header(raw.text) {
            self.pending = Some(Line::new(raw));
        } else if raw.is_ellipsis() {
            self.elide();
        } else {
            self.stray();
        }
    }

    fn continues(&self, raw: Raw) -> bool {
        let Some(pending) = &self.pending else { return false };
        let most_pieces = if self.current.is_some() { MOST_STRAY_LINES } else { 4 };
        let is_complete = pending.text.contains("<<") && pending.text.ends_with("EOT") && !raw.text.starts_with("# f")
            || pending.text.ends_with(diff::FORCES) && !raw.text.starts_with("->");
        // The rest of a string can look like an attribute, and must not be taken for one.
        let is_in_string = pending.in_quotes && raw.column == 0;
        let is_blank = raw.text.is_empty() && raw.mark == Mark::None;
        let is_open_header = || pending.column > 0 && header::is_unfinished(pending);
        let starts_line = raw.starts_line() || raw.is_ellipsis() || (is_bare_header(raw.text) && !is_open_header());
        pending.pieces < most_pieces
            && !(is_blank || is_complete || is_landmark(raw.text))
            && (is_in_string || !starts_line)
    }

    fn elide(&mut self) {
        self.flush();
        self.current.iter_mut().for_each(|(_, body)| body.is_elided = true);
    }

    fn stray(&mut self) {
        self.stray_lines += 1;
        if self.stray_lines > MOST_STRAY_LINES && self.pending.is_none() {
            self.end_change();
        }
    }

    /// Acts on a line that opens or ends a plan.
    fn landmark(&mut self, text: &str) -> bool {
        if !is_landmark(text) {
            return false;
        }
        if let Some(summary) = text.strip_prefix("Plan: ") {
            let count = |what: &str| summary.split_once(what)?.0.rsplit(' ').next()?.parse().ok();
            let counts = count(" to add").zip(count(" to change")).zip(count(" to destroy"));
            self.end_plan(counts.map(|((add, change), destroy)| [add, change, destroy]));
        } else {
            self.end_plan(None);
            self.announced = text.contains(" will perform ");
            if text.starts_with("No changes. ") {
                self.plans.push(Plan { complete: true, ..Plan::default() });
            }
        }
        true
    }

    fn flush(&mut self) {
        let Some(mut line) = self.pending.take() else { return };
        let forces_legacy = line.take_remark(legacy::FORCES);
        let forces = line.take_remark(diff::FORCES) | line.take_remark(diff::SPACING_FORCES);
        let is_remark = line.text.starts_with('#');
        if let Some(change) = self.header(&line) {
            self.start_change(change);
        } else if let Some((label, action)) = header::block(&line) {
            self.start_block(label, action);
        } else if is_remark {
            if let Some((change, body)) = &mut self.current {
                header::remark(&line, change);
                body.remark(&line, change);
            }
        } else if forces_legacy || self.current.as_ref().is_some_and(|(change, _)| change.legacy) {
            let (change, _) = self.current.get_or_insert_with(|| fragment(true));
            if legacy::attribute(&line, forces_legacy, change) {
                self.saw_attribute(forces_legacy);
            }
        } else {
            self.diff_line(&line, forces);
        }
    }

    fn header(&self, line: &Line) -> Option<Change> {
        if line.text.starts_with('#') || line.text.ends_with("mustbereplaced") {
            return header::comment(line);
        }
        // Lists in prose and traces of a shell start with the same symbols as a change in 0.11.
        let (in_legacy, in_diff) = match &self.current {
            Some((change, _)) => (change.legacy, !change.legacy && change.extent == Extent::Start),
            None => (false, false),
        };
        let is_expected = in_legacy || (self.announced && !in_diff);
        let is_certain = line.mark == Mark::DeleteThenCreate || line.text.ends_with(legacy::REPLACED);
        (is_expected || is_certain).then(|| legacy::header(line)).flatten()
    }

    fn start_change(&mut self, change: Change) {
        self.end_change();
        self.stray_lines = 0;
        self.current = Some((change, Body::default()));
    }

    /// The `resource` line belongs to the header above it, if there is one.
    fn start_block(&mut self, label: String, action: Action) {
        let is_named = |change: &Change| change.address.as_ref().is_some_and(|it| it.block().ends_with(&label));
        match &mut self.current {
            Some((change, body))
                if change.address.is_some()
                    && change.differences.is_empty()
                    && (!body.is_elided || is_named(change)) =>
            {
                if change.action == Action::Replace && action.replaces() {
                    change.action = action;
                }
            }
            _ => self.start_change(Change { label: Some(label), action, extent: Extent::Start, ..Change::default() }),
        }
    }

    fn diff_line(&mut self, line: &Line, forces: bool) {
        // The header that it belongs to is among the lines that were left out.
        if forces && self.current.as_ref().is_some_and(|(change, body)| body.is_elided && !change.action.replaces()) {
            self.end_change();
        }
        let (change, body) = self.current.get_or_insert_with(|| fragment(false));
        if forces && body.is_elided && !body.is_nested() && line.column != diff::ARGUMENT_COLUMN {
            change.extent = Extent::Middle;
        }
        if line.text.starts_with('}') && !body.is_nested() && !forces && change.extent == Extent::Start {
            // The resource's own brace stands at column 4. One further right has lost its opening line.
            if line.column <= 6 {
                change.extent = if body.is_elided { Extent::Start } else { Extent::Whole };
                self.end_change();
            }
        } else if body.line(line, forces, change) {
            self.saw_attribute(forces);
        } else {
            self.stray();
        }
    }

    fn saw_attribute(&mut self, forces: bool) {
        self.stray_lines = 0;
        let Some((change, _)) = &mut self.current else { return };
        if change.address.is_none() && change.action == Action::NoOp {
            if forces {
                change.action = Action::Replace;
            } else if change.differences.len() > MOST_UNCLAIMED {
                self.current = None;
            }
        }
    }

    fn end_change(&mut self) {
        if let Some((change, _)) = self.current.take() {
            super::record(&mut self.changes, change);
        }
    }

    /// `summary` holds the numbers in the `Plan:` line, which tell whether any change was left out.
    fn end_plan(&mut self, summary: Option<[usize; 3]>) {
        self.flush();
        self.end_change();
        let mut changes = mem::take(&mut self.changes);
        let is_addressed = changes.iter().all(|change| change.address.as_ref().is_some_and(|it| it.is_resource()));
        let complete = mem::take(&mut self.announced) && is_addressed && summary == Some(tally(&changes));
        if complete {
            changes.iter_mut().filter(|change| change.legacy).for_each(|change| change.extent = Extent::Whole);
        }
        if complete || !changes.is_empty() {
            changes.shrink_to_fit();
            self.plans.push(Plan { complete, changes, ..Plan::default() });
        }
    }
}

/// A change that starts in the middle. 0.11 gives each path in full, even there.
fn fragment(legacy: bool) -> (Change, Body) {
    (Change { legacy, extent: Extent::Middle, ..Change::default() }, Body::default())
}

/// How many objects are added, changed and destroyed, counted as a plan's summary counts them.
pub fn tally(changes: &[Change]) -> [usize; 3] {
    let count = |counts: fn(Action) -> bool| changes.iter().filter(|change| counts(change.action)).count();
    [
        count(Action::creates),
        count(|action| action == Action::Update),
        count(|action| action == Action::Delete || (action.replaces() && action != Action::CreateThenForget)),
    ]
}

/// Every line of a log comes through here, so only its start is looked at.
#[inline]
fn may_start_plan(line: &str) -> bool {
    let line = line.as_bytes().trim_ascii();
    match line.first() {
        Some(b'#' | b'~' | b'+' | b'-' | b'!' | 0xc2) => true,
        Some(b'T' | b'O' | b'N') if is_landmark_start(line) => true,
        Some(b'P') if line.starts_with(b"Plan: ") => true,
        _ => false,
    }
}

fn is_landmark_start(line: &[u8]) -> bool {
    [&b"Terraform "[..], b"OpenTofu ", b"No changes. "].iter().any(|start| line.starts_with(start))
}

fn is_landmark(text: &str) -> bool {
    let after_tool = text.strip_prefix("Terraform ").or_else(|| text.strip_prefix("OpenTofu "));
    let after_no_changes = text.strip_prefix("No changes. ");
    after_tool.is_some_and(|rest| rest.starts_with("will perform the") || rest.starts_with("planned the following"))
        || after_no_changes.is_some_and(|rest| rest.contains("nfrastructure") || rest.starts_with("No objects"))
        || (text.starts_with("Plan: ") && text.contains(" to "))
}

/// Markdown takes the `#` of a header that is pasted outside a code block, and people leave the symbol off.
fn is_bare_header(text: &str) -> bool {
    let (address, phrase) = text.split_once(' ').unwrap_or_default();
    let is_tainted = phrase.starts_with("is tainted, so") && phrase.ends_with("must be replaced");
    (is_tainted || ["must be replaced", "(new resource required)"].contains(&phrase)) && address.contains('.')
}
