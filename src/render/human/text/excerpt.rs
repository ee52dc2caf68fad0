//! A line of source with its reference underlined.

use unicode_width::UnicodeWidthStr;

use super::page::{CYAN, DIM, Page, RED};
use crate::render::inert::{clip, inert};
use crate::render::outline::Place;

pub fn excerpt(page: &mut Page, indent: usize, place: &Place) {
    let number = place.at.line.to_string();
    let room = page.width.saturating_sub(indent + number.len() + 3);
    let [before, reference, after] = place.line().map(|part| part.replace('\t', "    "));
    let reference = clip(&reference, room);
    let before = clip(&before, room.saturating_sub(reference.width()).max(8));
    let after = clip(&after, room.saturating_sub(before.width() + reference.width()).max(8));
    let (margin, rail) = (" ".repeat(indent + number.len()), page.paint(DIM, "|"));
    let remark = place.remark().map(|remark| format!(" {remark}")).unwrap_or_default();
    let underline = page.paint(RED.bold(), &("^".repeat(reference.width().max(1)) + &remark));
    let position = page.paint(CYAN, &format!("{}:{}", place.position(), place.at.column));
    page.line(&format!("{margin}{} {position}", page.paint(DIM, "-->")));
    if !place.at.source_line.is_empty() {
        let line = format!("{before}{reference}{after}");
        page.line(&format!("{:indent$}{} {rail} {}", "", page.paint(DIM, &number), inert(line.trim_end())));
        page.line(&format!("{margin} {rail} {}{underline}", " ".repeat(before.width())));
    }
}
