//! Loops and chains as a column of steps, with the reason beside each arrow.

use super::canvas::{Canvas, rectangle};
use super::flow::{Flow, Run};
use super::legend;
use super::shapes::{StepBox, arrow_class, arrow_group, scissors, shaft};
use crate::render::outline::{Arrow, Diagram, Place, Section};
use crate::words::frame;

/// Room on the left for the arrow that leads back to the top.
const RETURN_LANE: f64 = 30.0;
/// From a box's left side to its arrow, and to the arrow's caption.
const ARROW_X: f64 = 18.0;
const CAPTION_X: f64 = 40.0;

/// Draws each of a section's diagrams, then the legend.
pub fn diagrams(canvas: &mut Canvas, section: &Section) {
    let mut arrows_before = 0;
    for (index, drawn) in section.diagrams.iter().enumerate() {
        canvas.y += if index > 0 { 14.0 } else { 0.0 };
        if let Some(title) = section.diagram_title(index) {
            canvas.text(0.0, 12.5, &[Run::new("bold muted", &title)]);
            canvas.y += 8.0;
        }
        diagram(canvas, drawn, arrows_before);
        arrows_before += drawn.arrows().count();
    }
    legend::of_diagrams(canvas, section);
}

fn diagram(canvas: &mut Canvas, diagram: &Diagram, arrows_before: usize) {
    let x = canvas.left + if diagram.is_loop() { RETURN_LANE } else { 0.0 };
    let room = canvas.right - x - 3.0;
    let boxes: Vec<_> = diagram.rows.iter().map(|row| StepBox::new(&row.label, room)).collect();
    let width = boxes.iter().map(StepBox::width).fold(room.min(240.0), f64::max);
    let entry = (x - 1.0, canvas.y + boxes[0].height() / 2.0);
    for (index, (row, step)) in diagram.rows.iter().zip(&boxes).enumerate() {
        canvas.body += &step.draw((x, canvas.y), (width, step.height()), None);
        canvas.y += step.height();
        let Some(arrow) = &row.arrow else { continue };

        let captions = captions(arrow, room - CAPTION_X);
        let (top, height) = (canvas.y, captions.iter().map(Flow::height).sum::<f64>().max(28.0) + 24.0);
        let (start, middle) = ((x + ARROW_X, top), (x + ARROW_X, top + height / 2.0));
        let mut drawn = rectangle("target", [x, top + 4.0, room, height - 8.0], 6.0);
        if index + 1 < diagram.rows.len() {
            drawn += &shaft(&[start, (start.0, top + height - 1.0)]);
        } else {
            let (lane, turn) = (canvas.left + 2.0, top + height - 8.0);
            drawn += &shaft(&[start, (start.0, turn), (lane, turn), (lane, entry.1), entry]);
        }
        drawn.extend(arrow.marked.then(|| scissors((middle.0, middle.1 - 3.0))));
        let mut y = middle.1 - captions.iter().map(Flow::height).sum::<f64>() / 2.0;
        for caption in &captions {
            drawn += &caption.draw(x + CAPTION_X, y);
            y += caption.height();
        }
        canvas.body += &arrow_group(
            arrow,
            &arrow_class(arrow.marked, arrow.is_guess()),
            canvas.interactive.then_some(arrows_before + index),
            &drawn,
        );
        canvas.y += height;
    }
}

fn captions(arrow: &Arrow, room: f64) -> Vec<Flow> {
    let reason = Run::new(if arrow.marked { "bold hot" } else { "" }, &arrow.caption);
    let confidence = Run::new("muted", &format!(" ({})", arrow.confidence()).replace(", ", ",\u{a0}"));
    let source = arrow.place().map(|at| {
        let place = Place::new("", at);
        let lead = if arrow.via() == Some(at) { format!("{} ", frame::place_lead(true)) } else { String::new() };
        let position = Run::new(if at.downloaded { "code muted" } else { "code place" }, &place.position());
        let reference = Run::new("code muted", &format!("  {}", place.reference(70)));
        Flow::new(&[Run::new("muted", &lead), position, reference], 12.0, room)
    });
    [Flow::new(&[reason, confidence], 13.0, room)].into_iter().chain(source).collect()
}
