//! The report as a picture: static shapes and text on a background of its own.

mod canvas;
mod columns;
mod flow;
mod layers;
mod legend;
mod loops;
mod shapes;

use canvas::{Canvas, element, rectangle};
use flow::Run;

use crate::render::Style;
use crate::render::outline::{Advice, Depth, Listing, Outline, Place, Section, Shape, Tone};
use crate::report::{Detail, Reader, Report};
use crate::words::frame;
use crate::words::sentences;
use crate::words::steps::Labels;

/// The rules for the classes in a picture.
pub(super) const STYLE_SHEET: &str = include_str!("picture.css");

/// About the width of a pull request comment.
const WIDTH: f64 = 880.0;
const MARGIN: f64 = 28.0;
const DEPTH: Depth = Depth { findings: 4, headlines: 6, fixes: 1, ..Depth::BRIEF };
/// How many boxes a shape has: as a rule, and where the whole is asked for.
const BOXES: [usize; 2] = [16, 48];

/// Each finding's headline, its picture with one caption, and its best fix in a sentence.
pub fn svg(report: &Report, style: &Style) -> String {
    let outline = Outline::new(report, style, DEPTH);
    let mut canvas = Canvas::new(WIDTH, MARGIN, false);
    for (index, section) in outline.sections().enumerate() {
        if index > 0 {
            rule(&mut canvas);
        }
        finding(&mut canvas, &section, style);
    }
    outline.all_clear().iter().for_each(|verdict| canvas.text(0.0, 19.0, &Run::prose("bold good", verdict)));
    if let Some((sentence, headlines)) = outline.untold(outline.told) {
        rule(&mut canvas);
        canvas.text(0.0, 14.0, &Run::prose("bold", sentence));
        headlines.iter().for_each(|headline| canvas.text(4.0, 13.0, &Run::prose("", headline)));
    }
    outline.gaps().iter().for_each(|gap| canvas.text(8.0, 12.0, &Run::prose("caution", gap)));

    let size @ [width, height] = [canvas.reach + MARGIN, (canvas.y + MARGIN - 6.0).ceil()];
    let sheet = rectangle("sheet", [0.5, 0.5, width - 1.0, height - 1.0], 12.0);
    let body = format!("<style>\n{STYLE_SHEET}</style>\n{sheet}{}", canvas.body);
    element("picture", "img", &outline.title(), size, &body)
}

/// A section's diagrams for a page that holds the style sheet.
pub(super) fn inline_diagrams(section: &Section, class: &str, width: f64) -> String {
    let mut canvas = Canvas::new(width, 2.0, true);
    loops::diagrams(&mut canvas, section);
    element(&format!("picture {class}"), "group", &section.headline, [width, canvas.y + 2.0], &canvas.body)
}

/// A shape for such a page. `opens` gives for each box the number of the picture in which it is open.
pub(super) fn inline_shape(shape: &Shape, section: &Section, opens: &[Option<usize>]) -> String {
    let mut canvas = Canvas::new(WIDTH, 12.0, true);
    draw_shape(&mut canvas, shape, section, opens);
    element("picture", "group", frame::legend::SHAPE, [canvas.reach + 12.0, canvas.y + 8.0], &canvas.body)
}

/// The shape of a section's graph, where its diagrams do not show all of it.
pub(super) fn shape<'a>(section: &Section<'a>, whole: bool) -> Option<(Shape<'a>, Labels<'a>)> {
    let waits = section.finding.detail.waits()?;
    let is_one_path = matches!(&section.diagrams[..], [only] if only.path.len() == waits.edges.len());
    let labels = if section.cycle().is_some() { Labels::short(waits) } else { Labels::full(waits) };
    (!is_one_path && !section.diagrams.is_empty())
        .then(|| (Shape::new(section, &labels, BOXES[usize::from(whole)]), labels))
}

fn draw_shape(canvas: &mut Canvas, shape: &Shape, section: &Section, opens: &[Option<usize>]) {
    let is_numbered = match section.cycle().filter(|cycle| cycle.at_apply).and_then(|_| columns::Columns::new(shape)) {
        Some(columns) => columns.draw(canvas, opens),
        None => layers::draw(canvas, shape, opens),
    };
    legend::of_shape(canvas, shape, section, is_numbered);
}

fn rule(canvas: &mut Canvas) {
    canvas.body += &rectangle("panel", [canvas.left, canvas.y + 24.5, canvas.room(), 0.1], 0.0);
    canvas.y += 48.0;
}

fn finding(canvas: &mut Canvas, section: &Section, style: &Style) {
    let is_answer = matches!(section.finding.detail, Detail::Dependency(_));
    let ink = if is_answer {
        "bold place"
    } else if section.is_warning {
        "bold caution"
    } else {
        "bold bad"
    };
    let kind = Run::new(ink, &format!("{}: ", frame::heading(&section.kind)));
    canvas.text(0.0, 19.0, &[vec![kind], Run::prose("bold", &section.headline)].concat());
    section.scope.iter().for_each(|scope| canvas.text(2.0, 13.0, &Run::prose("muted", scope)));
    // With nothing to draw, the words are all there is.
    let has_every_fix = style.whole || style.reader == Reader::Page;
    let is_in_full = has_every_fix || section.diagrams.is_empty();
    for paragraph in section.paragraphs.iter().filter(|_| is_in_full || is_answer) {
        canvas.text(10.0, 14.0, &Run::prose("", paragraph));
    }
    let shape = shape(section, style.whole).map(|(shape, _)| shape);
    if !section.diagrams.is_empty() && (shape.is_none() || style.whole) {
        canvas.y += 20.0;
        loops::diagrams(canvas, section);
    }
    if let Some(shape) = &shape {
        canvas.y += 20.0;
        draw_shape(canvas, shape, section, &[]);
    }
    let is_cut_drawn = |is_marked| shape.as_ref().map_or(is_marked, |shape| shape.shows_cut);
    let cut = section
        .cut
        .as_ref()
        .map(|cut| if is_cut_drawn(cut.is_marked) { cut.size.ending_in(".") } else { cut.sentence() });
    let caption = sentences(cut.iter().chain(&section.remarks));
    if !caption.is_empty() {
        canvas.text(8.0, 13.0, &Run::prose("", caption));
    }
    section.places.iter().filter(|_| section.diagrams.is_empty()).for_each(|place| excerpt(canvas, place));

    for advice in section.advice.iter().take(if has_every_fix { usize::MAX } else { 1 }) {
        canvas.boxed(14.0, "panel", 14.0, |canvas| fix(canvas, advice, is_in_full));
    }
    if !has_every_fix && !is_answer {
        canvas.text(10.0, 12.0, &Run::prose("muted", frame::SEE_THE_REPORT));
    }
}

/// What to do and what to weigh, and how only if `is_in_full`.
fn fix(canvas: &mut Canvas, advice: &Advice, is_in_full: bool) {
    let title = Run::new("bold good", &format!("{}  ", advice.title));
    canvas.text(0.0, 14.0, &[vec![title], Run::prose("bold", &advice.summary)].concat());
    advice.cautions.iter().for_each(|caution| canvas.text(4.0, 13.0, &Run::prose("caution", caution)));
    if is_in_full {
        advice.places.iter().for_each(|place| excerpt(canvas, place));
        advice.listings.iter().for_each(|shown| listing(canvas, shown));
        advice.notes.iter().for_each(|note| canvas.text(6.0, 13.0, &Run::prose("", note)));
    }
    if let Some(check) = &advice.check {
        canvas.text(4.0, 13.0, &Run::prose(if check.passed { "good" } else { "muted" }, &check.sentence));
    }
}

fn excerpt(canvas: &mut Canvas, place: &Place) {
    let [before, reference, after] = place.line();
    let position = Run::new("code place", &format!("{}  ", Place::new("", place.at).position()));
    let line = [Run::new("code", before.trim_start()), Run::new("code bold hot", &reference), Run::new("code", &after)];
    let remark = place.remark().map(|remark| Run::new("caution", &format!("  ({remark})")));
    canvas.text(8.0, 12.0, &[position].into_iter().chain(line).chain(remark).collect::<Vec<_>>());
}

fn listing(canvas: &mut Canvas, listing: &Listing) {
    canvas.text(6.0, 12.0, &Run::prose("muted", listing.caption.ending_in(":")));
    canvas.boxed(3.0, "sheet", 12.0, |canvas| {
        for line in listing.lines() {
            let class = match listing.tone(&line) {
                Tone::Added => "code good",
                Tone::Removed => "code bad",
                Tone::Aside => "code muted",
                Tone::Plain => "code",
            };
            canvas.code_line(&Run::new(class, &line));
        }
    });
}
