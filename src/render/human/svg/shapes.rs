//! The boxes and arrows that every picture is made of.

use html_escape::{encode_double_quoted_attribute, encode_text};
use itertools::Itertools;

use super::canvas::rectangle;
use super::flow::{Flow, Run};
use crate::render::outline::{Arrow, Link};
use crate::words::steps::{Label, Role};

pub type Point = (f64, f64);

const PADDING: f64 = 12.0;
const SIGN: f64 = 20.0;
const HEAD: f64 = 9.0;
const CORNER: f64 = 10.0;

/// A step's box, measured.
pub struct StepBox {
    role: Role,
    text: Flow,
}

impl StepBox {
    pub fn new(label: &Label, room: f64) -> StepBox {
        let (verb, name) = match label.role() {
            Role::Create => ("bold good", ""),
            Role::Destroy => ("bold bad", ""),
            Role::Folded => ("bold muted", "muted"),
            Role::Block | Role::Wiring => ("bold", ""),
        };
        let verb = (!label.verb().is_empty()).then(|| Run::new(verb, &format!("{} ", label.verb())));
        let aside =
            label.aside.as_ref().map(|aside| Run::new("muted", &format!(" ({})", aside.replace(' ', "\u{a0}"))));
        let runs: Vec<_> = verb.into_iter().chain(Run::prose(name, &label.name)).chain(aside).collect();
        StepBox { role: label.role(), text: Flow::new(&runs, 13.5, room - inset(label.role()) - PADDING) }
    }

    pub fn width(&self) -> f64 {
        inset(self.role) + self.text.width + PADDING
    }

    pub fn height(&self) -> f64 {
        self.text.height() + 17.0
    }

    /// With `opens`, it is a button that shows the picture with that number.
    pub fn draw(&self, (x, y): Point, (width, height): Point, opens: Option<usize>) -> String {
        let text = self.text.draw(x + inset(self.role), y + (height - self.text.height()) / 2.0);
        let drawn = outline(self.role, [x, y, width, height]) + &text;
        match opens {
            Some(view) => format!("<g role=\"button\" tabindex=\"0\" data-open=\"{view}\">{drawn}</g>\n"),
            None => drawn,
        }
    }
}

fn inset(role: Role) -> f64 {
    if matches!(role, Role::Create | Role::Destroy) { PADDING + SIGN } else { PADDING }
}

/// A create is round with a plus, and a destroy has cut corners and a minus, so that colour is never needed.
pub fn outline(role: Role, area @ [x, y, width, height]: [f64; 4]) -> String {
    let (centre, middle) = (x + (width / 2.0).min(18.0), y + height / 2.0);
    let bar = format!("M{} {middle}h9", centre - 4.5);
    match role {
        Role::Create => {
            let sign = format!("<path class=\"sign create\" d=\"{bar}M{centre} {}v9\"/>\n", middle - 4.5);
            rectangle("step create", area, (height / 2.0).min(18.0)) + &sign
        }
        Role::Destroy => {
            let cut = (height / 4.0).min(9.0);
            let (across, down) = (width - 2.0 * cut, height - 2.0 * cut);
            format!(
                "<path class=\"step destroy\" d=\"M{} {y}h{across}l{cut} {cut}v{down}l-{cut} {cut}h-{across}l-{cut} \
                 -{cut}v-{down}z\"/>\n<path class=\"sign destroy\" d=\"{bar}\"/>\n",
                x + cut
            )
        }
        Role::Block => rectangle("step", area, 4.0),
        Role::Wiring => rectangle("step wiring", area, 4.0),
        Role::Folded => {
            rectangle("step folded", [x + 3.0, y + 3.0, width, height], 4.0) + &rectangle("step folded", area, 4.0)
        }
    }
}

/// Groups what is drawn for one arrow. With `choice`, it is a button that shows that entry of the page's list.
pub fn arrow_group(arrow: &Arrow, class: &str, choice: Option<usize>, drawn: &str) -> String {
    let button = choice.map(|index| {
        let name = encode_double_quoted_attribute(&arrow.sentence);
        format!(" role=\"button\" tabindex=\"0\" aria-pressed=\"false\" aria-label=\"{name}\" data-wait=\"{index}\"")
    });
    let title = encode_text(&arrow.sentence);
    format!("<g class=\"{class}\"{}><title>{title}</title>\n{drawn}</g>\n", button.unwrap_or_default())
}

/// A shape's arrow through the points, with any scissors at `middle`.
pub fn link(wait: &Link, points: &[Point], middle: Point, interactive: bool) -> String {
    let arrow = &wait.arrow;
    let class = arrow_class(arrow.marked, arrow.is_guess()) + if wait.is_other_cut { " cut" } else { "" };
    let drawn = shaft(points) + &if arrow.marked { scissors(middle) } else { String::new() };
    arrow_group(arrow, &class, interactive.then_some(wait.edge as usize), &drawn)
}

/// A step's place in an order.
pub fn number((x, y): Point, rank: usize) -> String {
    format!(
        "<circle class=\"rank\" cx=\"{x}\" cy=\"{y}\" r=\"9\"/><text class=\"bold on-rank\" x=\"{x}\" y=\"{}\" \
         font-size=\"11\" text-anchor=\"middle\">{rank}</text>\n",
        y + 4.0
    )
}

pub fn arrow_class(marked: bool, guess: bool) -> String {
    format!("arrow{}{}", if marked { " marked" } else { "" }, if guess { " guess" } else { "" })
}

/// A line through the points, with round corners and a head at the last.
pub fn shaft(points: &[Point]) -> String {
    let [.., before, tip] = *points else { return String::new() };
    let neck = towards(tip, before, HEAD);
    let at = |(x, y): Point| format!("{} {}", (x * 10.0).round() / 10.0, (y * 10.0).round() / 10.0);
    let corner = |(from, corner, to): (&Point, &Point, &Point)| {
        let radius = CORNER.min(distance(*from, *corner) / 2.0).min(distance(*corner, *to) / 2.0);
        format!("L{}Q{} {}", at(towards(*corner, *from, radius)), at(*corner), at(towards(*corner, *to, radius)))
    };
    let corners: String = points.iter().tuple_windows().map(corner).collect();
    let path = format!("M{}{corners}L{}", at(points[0]), at(neck));
    let (dx, dy) = ((tip.0 - neck.0) * 0.55, (tip.1 - neck.1) * 0.55);
    let (left, right) = (at((neck.0 - dy, neck.1 + dx)), at((neck.0 + dy, neck.1 - dx)));
    format!(
        "<path class=\"trace\" d=\"{path}\"/><path class=\"shaft\" d=\"{path}\"/><path class=\"head\" \
         d=\"M{}L{left}L{right}z\"/>\n",
        at(tip)
    )
}

/// Drawn, since not every font has them.
pub fn scissors((x, y): Point) -> String {
    format!(
        "<g transform=\"translate({x:.0} {y:.0})\"><circle class=\"badge\" r=\"11\"/><g class=\"blades\"><circle \
         cx=\"-4\" cy=\"-3.6\" r=\"2.1\"/><circle cx=\"-4\" cy=\"3.6\" r=\"2.1\"/><path d=\"M-2.2 -2.4L6.5 3.8M-2.2 \
         2.4L6.5 -3.8\"/></g></g>\n"
    )
}

pub fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

fn towards(from: Point, to: Point, length: f64) -> Point {
    between(from, to, length / distance(from, to).max(0.01))
}

pub fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}
