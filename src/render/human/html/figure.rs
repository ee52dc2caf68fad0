//! Pictures in which an arrow can be chosen, and a folded box opened.

use html_escape::encode_text;

use super::markup::{each, excerpt, prose};
use crate::render::human::svg;
use crate::render::outline::{Arrow, Outline, Place, Section, Shape, every_arrow};
use crate::report::{Certainty, Cycle};
use crate::words::frame::{self, Thing, button};
use crate::words::steps::Labels;
use crate::words::waits;

/// Text in a picture cannot reflow, so a page holds one for a desktop and one for a phone.
const WIDTHS: [(&str, f64); 2] = [("wide", 600.0), ("narrow", 330.0)];
const LISTED_WAITS: usize = 1_000;
const PLACES_OF_A_WAIT: usize = 5;
/// A page has no layout of its own, so each state of a shape is drawn beforehand: up to this many, of up to this
/// many boxes.
const VIEWS: usize = 12;
const BOXES: usize = 60;

/// The short loops, beside a panel that tells of the chosen arrow.
pub fn loops(section: &Section) -> String {
    let Some(first) = section.arrows().next() else { return String::new() };
    let pictures: String = WIDTHS.iter().map(|&(class, width)| svg::inline_diagrams(section, class, width)).collect();
    let waits: String = section.arrows().enumerate().map(|(index, arrow)| entry(index, arrow, section)).collect();
    format!(
        "<div class=\"figure loops\"><div class=\"drawing\">{pictures}</div>\n{}<ol class=\"waits\" \
         hidden>{waits}</ol></div>\n",
        inspector(frame::CHOOSE_AN_ARROW, &wait(first, section))
    )
}

/// The whole graph, folded.
pub fn shape(section: &Section, whole: bool) -> String {
    let Some((first, labels)) = svg::shape(section, whole) else { return String::new() };
    let (mut views, mut pictures) = (vec![first], String::new());
    for number in 0..VIEWS {
        let Some(view) = views.get(number) else { break };
        let mut folded: Vec<_> = (0..view.groups.len()).filter(|&index| view.groups[index].members.len() > 1).collect();
        folded.sort_by_key(|&index| std::cmp::Reverse(view.groups[index].members.len()));
        folded.truncate(if view.groups.len() < BOXES / 2 { VIEWS - views.len() } else { 0 });
        let mut opens = vec![None; view.groups.len()];
        folded.iter().zip(views.len()..).for_each(|(&index, opened)| opens[index] = Some(opened));
        let hidden = if number > 0 { " hidden" } else { "" };
        pictures +=
            &format!("<div data-view=\"{number}\"{hidden}>{}</div>\n", svg::inline_shape(view, section, &opens));
        let opened: Vec<Shape> = folded.iter().map(|&index| view.opened(index, section, &labels)).collect();
        views.extend(opened);
    }
    let links: std::collections::BTreeMap<_, _> =
        views.iter().flat_map(|view| &view.links).map(|link| (link.edge as usize, &link.arrow)).collect();
    let waits: String = links.into_iter().map(|(index, arrow)| entry(index, arrow, section)).collect();
    let button = |action: &str, label| format!("<button type=\"button\" {action}>{label}</button>");
    let buttons = [
        button("data-open=\"0\" hidden", button::FOLD),
        button("data-zoom=\"0\"", button::FIT),
        button("data-zoom=\"0.8\"", button::ZOOM_OUT),
        button("data-zoom=\"1.25\"", button::ZOOM_IN),
    ];
    format!(
        "<div class=\"figure shape\"><div class=\"bar\"><h3>{}</h3><span>{}</span></div><div class=\"drawing\" \
         tabindex=\"0\">{pictures}</div>\n{}<ol class=\"waits\" hidden>{waits}</ol></div>\n",
        frame::legend::SHAPE,
        buttons.concat(),
        inspector(if views.len() > 1 { frame::CHOOSE_OR_OPEN } else { frame::CHOOSE_AN_ARROW }, "")
    )
}

/// Every wait, closed until it is asked for.
pub fn every_wait(cycle: &Cycle, section: &Section, outline: &Outline) -> String {
    let listed = if outline.style.whole { usize::MAX } else { LISTED_WAITS };
    let labels = Labels::short(cycle.waits());
    let waits: String =
        every_arrow(&labels).take(listed).map(|arrow| format!("<li>{}</li>\n", wait(&arrow, section))).collect();
    format!(
        "<details class=\"whole\"><summary>{}</summary>\n<ol class=\"waits\" tabindex=\"0\">{waits}</ol>{}</details>\n",
        frame::whole_cycle(cycle),
        each("p", "muted", outline.left_out(cycle.edges.len().saturating_sub(listed), Thing::Wait))
    )
}

/// How much of the cycle is known, and how much guessed.
pub fn meter(cycle: &Cycle) -> String {
    let (all, known) = (cycle.edges.len(), cycle.edges.iter().filter(|e| e.certainty != Certainty::Inferred).count());
    if all == 0 {
        return String::new();
    }
    let share = frame::certain_share(known, all);
    format!("<label class=\"meter\"><progress max=\"{all}\" value=\"{known}\"></progress>{share}</label>")
}

fn inspector(hint: &str, shown: &str) -> String {
    format!("<aside class=\"inspector\"><p class=\"hint\">{hint}</p><div aria-live=\"polite\">{shown}</div></aside>\n")
}

fn entry(index: usize, arrow: &Arrow, section: &Section) -> String {
    format!("<li value=\"{index}\">{}</li>\n", wait(arrow, section))
}

fn wait(arrow: &Arrow, section: &Section) -> String {
    let mark =
        if arrow.marked { format!(" <span class=\"tag cut\">✂ {}</span>", section.mark) } else { String::new() };
    let shown = arrow.locations.iter().take(PLACES_OF_A_WAIT).map(|at| excerpt("", &Place::new(&section.base, at)));
    let via = arrow.via().map(|at| excerpt(&format!("{} ", frame::place_lead(true)), &Place::new(&section.base, at)));
    let others =
        each("p", "muted", frame::and_more(arrow.locations.len().saturating_sub(PLACES_OF_A_WAIT), Thing::Place));
    format!(
        "<p>{}</p><p><span class=\"tag {}\">{}</span> <span class=\"muted\">{}</span>{mark}</p>{}{others}",
        prose(&arrow.sentence),
        arrow.certainty.word(),
        encode_text(&arrow.confidence()),
        waits::meaning(arrow.certainty),
        via.into_iter().chain(shown).collect::<String>()
    )
}
