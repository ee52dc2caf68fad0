//! The report for a terminal.

mod diagram;
mod excerpt;
mod page;

use excerpt::excerpt;
use page::{BOLD, CYAN, DIM, GREEN, PLAIN, Page, RED, YELLOW};

use crate::render::Style;
use crate::render::outline::{Advice, Depth, Diagram, Listing, Outline, Place, Section, Tone};
use crate::report::{Detail, Report};
use crate::words::frame::{self, ListingKind};

/// Under "Fix 1  ".
const INDENT: usize = 7;

/// The answer first, then the proof, then what to do. Empty where nothing is wrong.
pub fn text(report: &Report, style: &Style) -> String {
    let mut outline = Outline::new(report, style, Depth::BRIEF);
    outline.at_terminal = true;
    if outline.all_clear().is_some() {
        return String::new();
    }
    let mut page = Page::new(style);
    let overview = outline.overview();
    overview.iter().for_each(|overview| page.paragraph(0, BOLD, overview.ending_in(".")));
    for section in outline.sections() {
        if overview.is_some() {
            rule(&mut page);
        }
        finding(&mut page, &section, style.whole);
    }
    if let Some((sentence, headlines)) = outline.untold(outline.told) {
        rule(&mut page);
        page.paragraph(0, BOLD, sentence);
        headlines.iter().for_each(|headline| page.hanging(("  - ", PLAIN), PLAIN, headline));
    }
    page.gap();
    outline.gaps().iter().for_each(|gap| page.hanging((&format!("{}: ", frame::NOTE), YELLOW.bold()), PLAIN, gap));
    page.finish()
}

/// For formats that quote a part of the text, without colour.
fn plain(write: impl FnOnce(&mut Page)) -> String {
    let mut page = Page::new(&Style::default());
    write(&mut page);
    page.finish()
}

pub fn plain_section(section: &Section, whole: bool) -> String {
    plain(|page| finding(page, section, whole))
}

pub(super) fn plain_diagram(drawn: &Diagram, base: &str) -> String {
    plain(|page| diagram::diagram(page, drawn, base))
}

pub(super) fn plain_excerpts(places: &[Place]) -> String {
    plain(|page| places.iter().for_each(|place| excerpt(page, 0, place)))
}

fn rule(page: &mut Page) {
    page.gap();
    page.line(&page.paint(DIM, &"─".repeat(page.width)));
}

fn finding(page: &mut Page, section: &Section, whole: bool) {
    let lead = format!("{}: ", section.kind);
    let ink = match section.finding.detail {
        Detail::Dependency(_) => CYAN,
        _ if section.is_warning => YELLOW,
        _ => RED,
    };
    page.hanging((&lead, ink.bold()), BOLD, &section.headline);
    section.scope.iter().for_each(|scope| page.paragraph(lead.len(), DIM, scope.in_brackets()));
    for paragraph in &section.paragraphs {
        page.gap();
        page.paragraph(0, PLAIN, paragraph);
    }
    proof(page, section);
    for advice in &section.advice {
        page.gap();
        fix(page, advice);
    }
    if let Some(cycle) = section.cycle().filter(|_| whole) {
        page.gap();
        page.line(&page.paint(BOLD, &format!("{}:", frame::EVERY_WAIT)));
        diagram::every_wait(page, cycle, &section.base);
    }
    page.gap();
    section.footnotes.iter().for_each(|line| page.paragraph(0, DIM, line));
}

fn proof(page: &mut Page, section: &Section) {
    for (index, drawn) in section.diagrams.iter().enumerate() {
        page.gap();
        section.diagram_title(index).iter().for_each(|title| page.paragraph(2, DIM, title));
        diagram::diagram(page, drawn, &section.base);
    }
    page.gap();
    if section.arrows().any(|arrow| arrow.marked) {
        page.hanging(("✂ ", RED.bold()), DIM, frame::scissors_mark(section.mark));
    }
    section.more_diagrams.iter().for_each(|more| page.paragraph(0, DIM, more));
    if let Some(cut) = &section.cut {
        page.paragraph(0, PLAIN, cut.lead.ending_in(":"));
        let bullet = if cut.is_marked { ("  ✂ ", RED.bold()) } else { ("  - ", PLAIN) };
        cut.waits.iter().for_each(|wait| page.hanging(bullet, PLAIN, wait));
    }
    section.remarks.iter().for_each(|remark| page.paragraph(0, PLAIN, remark));
    page.gap();
    section.places.iter().for_each(|place| excerpt(page, 2, place));
}

fn fix(page: &mut Page, advice: &Advice) {
    if advice.title.len() < INDENT {
        page.hanging((&format!("{:INDENT$}", advice.title), GREEN.bold()), BOLD, &advice.summary);
    } else {
        page.paragraph(0, GREEN.bold(), &advice.title);
        page.paragraph(INDENT, PLAIN, &advice.summary);
    }
    advice.cautions.iter().for_each(|caution| page.paragraph(INDENT, YELLOW, caution));
    advice.places.iter().for_each(|place| excerpt(page, INDENT, place));
    advice.listings.iter().for_each(|shown| listing(page, shown));
    advice.notes.iter().for_each(|note| page.paragraph(INDENT, PLAIN, note));
    if let Some(check) = &advice.check {
        page.paragraph(INDENT, if check.passed { GREEN } else { DIM }, &check.sentence);
    }
}

/// Never wrapped, so that it can be copied.
fn listing(page: &mut Page, listing: &Listing) {
    page.paragraph(INDENT, DIM, listing.caption.ending_in(":"));
    for line in listing.lines() {
        let ink = match listing.tone(&line) {
            Tone::Added => GREEN,
            Tone::Removed => RED,
            Tone::Aside => DIM,
            Tone::Plain if listing.kind == ListingKind::Patch => PLAIN,
            Tone::Plain => CYAN,
        };
        page.line(format!("{:INDENT$}  {}", "", page.paint(ink, &line)).trim_end());
    }
}
