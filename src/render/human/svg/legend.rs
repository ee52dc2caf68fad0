//! A key to the signs that a picture uses, and no others.

use super::canvas::Canvas;
use super::flow::{Flow, Run};
use super::shapes::{arrow_class, number, outline, scissors, shaft};
use crate::render::outline::{Arrow, Diagram, Section, Shape};
use crate::words::frame::legend as words;
use crate::words::steps::Role;

const SIGN_WIDTH: f64 = 36.0;

/// Whether it is used, the sign, and what it means.
type Entry = (bool, String, &'static str);

pub fn of_diagrams(canvas: &mut Canvas, section: &Section) {
    let has = |role| section.diagrams.iter().flat_map(|drawn| &drawn.rows).any(|row| row.label.role() == role);
    let are_waits = section.finding.detail.waits().is_some() || section.diagrams.iter().any(Diagram::is_loop);
    let steps = [
        step(has(Role::Create), Role::Create, words::CREATE),
        step(has(Role::Destroy) && are_waits, Role::Destroy, words::DESTROY),
    ];
    let arrows = arrows(
        &section.arrows().collect::<Vec<_>>(),
        if are_waits { words::WAITS } else { words::CAUSES },
        section.mark,
    );
    draw(canvas, arrows.into_iter().chain(steps));
}

pub fn of_shape(canvas: &mut Canvas, shape: &Shape, section: &Section, is_numbered: bool) {
    let arrows = arrows(&shape.links.iter().map(|link| &link.arrow).collect::<Vec<_>>(), words::WAITS, section.mark);
    let others = [
        (shape.links.iter().any(|link| link.is_other_cut), line("arrow cut"), words::SMALLEST_CUT),
        step(shape.labels.iter().any(|label| label.role() == Role::Folded), Role::Folded, words::FOLDED),
        (is_numbered, number((18.0, 9.0), 1), words::ORDER),
        (shape.is_reduced, String::new(), words::IMPLIED),
    ];
    draw(canvas, arrows.into_iter().chain(others));
}

fn arrows(arrows: &[&Arrow], [sure, guessed]: [&'static str; 2], mark: &'static str) -> [Entry; 3] {
    [
        (arrows.iter().any(|arrow| !arrow.is_guess()), line(&arrow_class(false, false)), sure),
        (arrows.iter().any(|arrow| arrow.is_guess()), line(&arrow_class(false, true)), guessed),
        (arrows.iter().any(|arrow| arrow.marked), scissors((18.0, 9.0)), mark),
    ]
}

fn line(class: &str) -> String {
    format!("<g class=\"{class}\">{}</g>", shaft(&[(0.0, 9.0), (30.0, 9.0)]))
}

fn step(is_used: bool, role: Role, meaning: &'static str) -> Entry {
    (is_used, outline(role, [0.0, 0.0, 28.0, 17.0]), meaning)
}

fn draw(canvas: &mut Canvas, entries: impl Iterator<Item = Entry>) {
    let mut x = canvas.left;
    canvas.y += 14.0;
    for (_, sign, meaning) in entries.filter(|(is_used, ..)| *is_used) {
        let width = if sign.is_empty() { 0.0 } else { SIGN_WIDTH };
        let words = Flow::new(&[Run::new("muted", meaning)], 12.0, canvas.room() - width);
        if x + width + words.width > canvas.right {
            (x, canvas.y) = (canvas.left, canvas.y + 26.0);
        }
        canvas.body += &format!("<g class=\"key\" transform=\"translate({x} {})\">{sign}</g>\n", canvas.y);
        canvas.body += &words.draw(x + width, canvas.y + 0.5);
        x += width + words.width + 14.0;
    }
    canvas.y += 22.0;
}
