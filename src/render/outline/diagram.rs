//! A loop or a chain as rows of steps, which every format draws in its own way.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::fold;
use crate::render::inert::{tidy, tidy_label};
use crate::report::{CascadeStep, Certainty, Edge, Location, Node, Text};
use crate::words::steps::{self, Action, Label, Labels, Likeness};
use crate::words::{address, attribute, waits};

/// Steps from top to bottom. In a loop the last arrow leads back to the first step.
pub struct Diagram<'a> {
    pub rows: Vec<Row<'a>>,
    /// The indexes of the edges that it follows, if it is of a graph.
    pub path: Vec<u32>,
}

/// A step and the arrow that leaves it. The end of a chain has none.
pub struct Row<'a> {
    pub label: Label,
    /// Its index in the graph, if it is one step of one.
    pub node: Option<u32>,
    pub arrow: Option<Arrow<'a>>,
}

/// Why one step leads to the next.
pub struct Arrow<'a> {
    /// Such as "waits, as it needs its provider".
    pub caption: Text,
    /// The same, with both ends named.
    pub sentence: Text,
    pub certainty: Certainty,
    /// It is one to cut.
    pub marked: bool,
    /// The wait, if it stands for just one.
    edge: Option<&'a Edge>,
    pub locations: &'a [Location],
}

impl<'a> Arrow<'a> {
    pub fn of_edge(edge: &'a Edge, labels: &Labels, marked: bool) -> Arrow<'a> {
        Arrow {
            caption: tidy(waits::caption(labels, edge)),
            sentence: tidy(waits::sentence(labels, edge)),
            certainty: edge.certainty,
            marked,
            edge: Some(edge),
            locations: &edge.locations,
        }
    }

    fn plain(caption: &'static str, sentence: Text, certainty: Certainty) -> Arrow<'a> {
        Arrow { caption: tidy(caption), sentence: tidy(sentence), certainty, marked: false, edge: None, locations: &[] }
    }

    pub fn is_guess(&self) -> bool {
        self.certainty == Certainty::Inferred
    }

    pub fn confidence(&self) -> Text {
        waits::confidence(self.certainty, self.edge.and_then(|edge| edge.likelihood))
    }

    pub fn via(&self) -> Option<&'a Location> {
        self.edge?.via.as_deref()
    }

    pub fn place(&self) -> Option<&'a Location> {
        self.edge.map_or(self.locations.first(), Edge::place)
    }
}

impl<'a> Diagram<'a> {
    /// A loop or a chain, from the indexes of its edges.
    pub fn of_path(labels: &Labels<'a>, path: &[u32], folds: bool) -> Diagram<'a> {
        let edge = |index: u32| &labels.waits.edges[index as usize];
        let marked: FxHashSet<_> = labels.waits.marked.iter().copied().collect();
        let step = |node: u32, arrow| Row { label: tidy_label(labels.step(node)), node: Some(node), arrow };
        let row = |(steps, likeness): (Range<usize>, Likeness)| match path[steps] {
            [only] => step(edge(only).from, Some(Arrow::of_edge(edge(only), labels, marked.contains(&only)))),
            ref several => {
                let (first, last) = (edge(several[0]), edge(several[several.len() - 1]));
                let (label, sentence) =
                    steps::run(several.len(), likeness, [first.from, last.from, last.to].map(|node| labels.step(node)));
                let weakest = several.iter().map(|&index| edge(index).certainty).fold(first.certainty, Ord::min);
                Row {
                    label: tidy_label(label),
                    node: None,
                    arrow: Some(Arrow::plain(waits::EACH_WAITS, sentence, weakest)),
                }
            }
        };
        let rows =
            if folds { fold::rows(labels.waits, path, |edge| marked.contains(&edge)) } else { fold::unfolded(path) };
        let end = path.last().map(|&last| edge(last).to).filter(|&end| end != edge(path[0]).from);
        Diagram { rows: rows.into_iter().map(row).chain(end.map(|end| step(end, None))).collect(), path: path.to_vec() }
    }

    pub fn of_self_reference(node: &Node, certainty: Certainty, location: &'a Option<Location>) -> Diagram<'a> {
        let label = tidy_label(Label::new(Action::Block, address(&node.name)));
        let arrow = Arrow::plain(waits::WAITS_FOR_ITSELF, waits::refers_to_itself(&label), certainty);
        let arrow = Arrow { marked: true, locations: location.as_slice(), ..arrow };
        Diagram { rows: vec![Row { label, node: None, arrow: Some(arrow) }], path: Vec::new() }
    }

    /// The changes that lead to a replacement. Past `at_most`, the middle is folded.
    pub fn of_cascade(steps: &[CascadeStep], at_most: usize) -> Diagram<'a> {
        let hidden = if steps.len() > at_most { at_most / 2..steps.len() - at_most / 2 } else { 0..0 };
        let label = |at: usize| {
            if hidden.contains(&at) {
                return steps::more_changes(hidden.len());
            }
            let action = if at + 1 == steps.len() { Action::Replace } else { Action::Block };
            tidy_label(Label {
                action,
                name: address(&steps[at].address),
                aside: steps[at].attribute.as_ref().map(attribute),
            })
        };
        let row = |at: usize| {
            let next = if hidden.contains(&at) { hidden.end } else { at + 1 };
            let weakest = steps.get(at + 1..=next).and_then(|steps| steps.iter().map(|step| step.certainty).min());
            let arrow = |certainty| Arrow::plain(waits::SETS_OFF, waits::sets_off(&label(at), &label(next)), certainty);
            Row { label: label(at), node: None, arrow: weakest.map(arrow) }
        };
        let shown = (0..steps.len()).filter(|at| *at == hidden.start || !hidden.contains(at));
        Diagram { rows: shown.map(row).collect(), path: Vec::new() }
    }

    pub fn is_loop(&self) -> bool {
        self.rows.last().is_some_and(|row| row.arrow.is_some())
    }

    pub fn arrows(&self) -> impl Iterator<Item = &Arrow<'a>> {
        self.rows.iter().filter_map(|row| row.arrow.as_ref())
    }
}

/// An arrow for each edge, in their order.
pub fn every_arrow<'a>(labels: &Labels<'a>) -> impl Iterator<Item = Arrow<'a>> {
    let marked: FxHashSet<_> = labels.waits.marked.iter().copied().collect();
    labels.waits.edges.iter().zip(0..).map(move |(edge, index)| Arrow::of_edge(edge, labels, marked.contains(&index)))
}
