//! Loops and chains in box-drawing characters.

use unicode_width::UnicodeWidthStr;

use super::page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};
use crate::render::inert::{tidy, tidy_label};
use crate::render::outline::{Arrow, Diagram, Place, every_arrow};
use crate::render::wrap::wrap;
use crate::report::Cycle;
use crate::words::frame::{self, Thing};
use crate::words::steps::{Label, Labels, Role};
use crate::words::waits;

/// The columns before an arrow's caption.
const GUTTER: usize = 8;

pub fn diagram(page: &mut Page, diagram: &Diagram, base: &str) {
    let widest = |width: fn(&Arrow) -> usize| diagram.arrows().map(width).max().unwrap_or(0);
    let room = page.width.saturating_sub(GUTTER + widest(|arrow| arrow.confidence().width()) + 4);
    let column = widest(|arrow| arrow.caption.width()).min(room);
    for (index, row) in diagram.rows.iter().enumerate() {
        let (is_first, is_last) = (index == 0, index + 1 == diagram.rows.len());
        let (beside_step, beside_arrow, below) = match (diagram.is_loop(), is_first, is_last) {
            (false, ..) => ("", "  ↓", ""),
            (true, true, true) => ("╭─►", "╰─", ""),
            (true, true, false) => ("╭─►", "│", "│"),
            (true, false, false) => ("│", "│", "│"),
            (true, false, true) => ("│", "╰─", ""),
        };
        let gutter = if diagram.is_loop() { format!("{beside_step:4}") } else { String::new() };
        page.line(&format!("  {}{}", page.paint(DIM, &gutter), label(page, &row.label)));
        if let Some(wait) = &row.arrow {
            arrow(page, wait, [beside_arrow, below], column, base);
        }
    }
}

/// Every wait of a cycle, under the step that waits.
pub fn every_wait(page: &mut Page, cycle: &Cycle, base: &str) {
    let labels = Labels::short(cycle.waits());
    let mut all: Vec<_> = cycle.edges.iter().zip(every_arrow(&labels)).collect();
    all.sort_by_key(|(edge, _)| edge.from);
    let mut waiter = None;
    for (edge, mut wait) in all {
        if waiter.replace(edge.from) != Some(edge.from) {
            page.line(&format!("  - {}", label(page, &tidy_label(labels.step(edge.from)))));
        }
        wait.caption = tidy(waits::predicate(&labels, edge));
        arrow(page, &wait, ["", ""], 0, base);
    }
}

fn label(page: &Page, label: &Label) -> String {
    let ink = match label.role() {
        Role::Create => GREEN,
        Role::Destroy => RED,
        _ => PLAIN,
    };
    let name_ink = if label.role() == Role::Folded { DIM } else { BOLD };
    let aside = label.aside.as_ref().map(|aside| format!("({aside})")).unwrap_or_default();
    let parts = [page.paint(ink, label.verb()), page.paint(name_ink, &label.name), aside];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `rail` is what stands beside the first line, and `below` beside the others. Certainties line up at `column`.
fn arrow(page: &mut Page, arrow: &Arrow, [rail, below]: [&str; 2], column: usize, base: &str) {
    let scissors = page.paint(RED.bold(), "✂");
    let mut gutter = match (arrow.marked, rail) {
        (true, _) => format!("{}{scissors}   ", page.paint(DIM, &format!("{rail:2}"))),
        (false, "╰─") => page.paint(DIM, "╰──── "),
        (false, _) => page.paint(DIM, &format!("{rail:6}")),
    };
    let below = page.paint(DIM, &format!("{below:6}"));
    let confidence = format!("({})", arrow.confidence());
    let room = page.width.saturating_sub(GUTTER + confidence.width() + 2);
    let mut lines = wrap(&arrow.caption, room);
    if let Some(last) = lines.last_mut() {
        let padding = " ".repeat(column.min(room).saturating_sub(last.width()) + 2);
        *last += &(padding + &page.paint(if arrow.is_guess() { YELLOW } else { DIM }, &confidence));
    }
    for line in lines {
        page.line(&format!("  {gutter}{line}"));
        gutter.clone_from(&below);
    }
    for (is_via, at) in arrow.locations.iter().take(1).map(|at| (false, at)).chain(arrow.via().map(|at| (true, at))) {
        let place = Place::new(base, at);
        let others = frame::and_more(if is_via { 0 } else { arrow.locations.len() - 1 }, Thing::Place);
        let (lead, others) = (frame::place_lead(is_via), others.map(|more| format!(" ({more})")).unwrap_or_default());
        let position = page.paint(if at.downloaded { DIM } else { CYAN }, &place.position());
        page.line(&format!("  {below}{lead} {position}  {}{others}", place.reference(page.width / 3 * 2)));
    }
}
