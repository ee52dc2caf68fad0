//! A shape laid out in layers, in which only the marked waits point back up.

use graphlay::{Direction, Effort, GraphBuilder, Layout, LayoutOptions, Size};

use super::canvas::{Canvas, rectangle};
use super::flow::{Flow, Run};
use super::shapes::{StepBox, between, distance, link};
use crate::render::outline::{Link, Place, Shape};

const BOX_WIDTH: f64 = 300.0;
/// Past this many, only the marked arrows say which line makes them.
const MOST_PLACES: usize = 12;

/// Returns whether the boxes are numbered, which they never are.
pub fn draw(canvas: &mut Canvas, shape: &Shape, opens: &[Option<usize>]) -> bool {
    let boxes: Vec<_> = shape.labels.iter().map(|label| StepBox::new(label, BOX_WIDTH)).collect();
    let places = places(&shape.links);
    let Some(layout) = lay_out(shape, &boxes, &places) else { return false };
    // A label or the scissors may reach past the outermost arrow.
    let margin = places.iter().flatten().map(|words| words.width / 2.0 - 16.0).fold(12.0, f64::max);
    let (origin, spare) = (layout.bounds.min, canvas.room() - (layout.bounds.max.x - layout.bounds.min.x));
    let (left, top) = (canvas.left + margin.max(spare / 2.0), canvas.y + 4.0);
    let place = |x: f64, y: f64| ((x - origin.x + left).round(), (y - origin.y + top).round());
    let corner = |(step, at): (&StepBox, (f64, f64))| place(at.0 - step.width() / 2.0, at.1 - step.height() / 2.0);
    let corners: Vec<_> =
        boxes.iter().zip(layout.nodes.iter().map(|it| (it.center.x, it.center.y))).map(corner).collect();

    let mut links: Vec<_> = shape.links.iter().zip(&layout.edges).zip(&places).collect();
    links.sort_by_key(|((wait, _), _)| (wait.arrow.marked, wait.is_other_cut));
    let mut labels = String::new();
    for ((wait, route), words) in links {
        let points: Vec<_> = route.points.iter().map(|point| place(point.x, point.y)).collect();
        let longest = points.windows(2).max_by(|a, b| distance(a[0], a[1]).total_cmp(&distance(b[0], b[1])));
        let Some(ends) = longest else { continue };
        canvas.body += &link(wait, &points, between(ends[0], ends[1], 0.22), canvas.interactive);
        // A label stands on its arrow: beside it, it could be taken for another's.
        labels.extend(words.iter().map(|words| {
            let corner = |share: f64| {
                let (x, y) = between(ends[0], ends[1], share);
                ((x - words.width / 2.0).round(), (y - words.height() / 2.0).round())
            };
            let is_clear = |&(x, y): &(f64, f64)| {
                boxes.iter().zip(&corners).all(|(step, &(left, top))| {
                    let is_beside = x + words.width + 2.0 < left || left + step.width() + 2.0 < x;
                    is_beside || y + words.height() < top || top + step.height() < y
                })
            };
            let best = if wait.arrow.marked { 0.65 } else { 0.45 };
            let nearby =
                (0..=30).map(f64::from).flat_map(|hundredths| [1.0, -1.0].map(|way| best + way * hundredths / 100.0));
            let (x, y) = nearby.map(corner).find(is_clear).unwrap_or_else(|| corner(best));
            rectangle("behind", [x - 2.0, y, words.width + 4.0, words.height()], 3.0) + &words.draw(x, y)
        }));
    }
    canvas.body += &labels;
    for (index, (step, corner)) in boxes.iter().zip(corners).enumerate() {
        canvas.body += &step.draw(corner, (step.width(), step.height()), opens.get(index).copied().flatten());
    }
    let (right, bottom) = place(layout.bounds.max.x, layout.bounds.max.y);
    (canvas.reach, canvas.y) = (canvas.reach.max(right + margin), bottom + 6.0);
    false
}

/// For each link, the user's own line that makes it.
fn places(links: &[Link]) -> Vec<Option<Flow>> {
    let own =
        |wait: &Link| wait.arrow.locations.iter().find(|at| !at.downloaded).map(|at| Place::new("", at).position());
    let is_crowded = links.iter().filter_map(own).count() > MOST_PLACES;
    let label = |wait: &Link| own(wait).filter(|_| wait.arrow.marked || !is_crowded);
    links.iter().map(|wait| label(wait).map(|at| Flow::new(&[Run::new("code place", &at)], 11.5, BOX_WIDTH))).collect()
}

fn lay_out(shape: &Shape, boxes: &[StepBox], places: &[Option<Flow>]) -> Option<Layout> {
    let mut graph = GraphBuilder::new();
    let ids: Vec<_> = boxes.iter().map(|step| graph.add_box(Size::new(step.width(), step.height()))).collect();
    for (wait, place) in shape.links.iter().zip(places) {
        graph.add_edge(graphlay::Edge {
            reverse_for_ranking: wait.arrow.marked,
            weight: if wait.is_other_cut || place.is_some() { 4.0 } else { 1.0 },
            label_size: place.as_ref().map(|words| Size::new(words.width + 4.0, words.height())),
            ..graphlay::Edge::new(ids[wait.ends[0]], ids[wait.ends[1]])
        });
    }
    let mut options = LayoutOptions::layered_default();
    (options.direction, options.effort) = (Direction::TopBottom, Effort::Fast);
    (options.spacing.layer_gap, options.spacing.node_gap, options.spacing.dummy_gap) = (40.0, 26.0, 20.0);
    graphlay::layout(&graph.build(), &options).ok()
}
