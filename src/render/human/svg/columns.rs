//! Creates beside destroys. Once the cut is made, a run goes down the left column and up the right one.

use itertools::Itertools;

use super::canvas::Canvas;
use super::flow::{Flow, Run};
use super::shapes::{Point, StepBox, between, link, number};
use crate::render::outline::{Link, Shape};
use crate::words::frame::legend;

const MOST_ROWS: usize = 14;
const BOX_WIDTH: f64 = 350.0;
const ROW_GAP: f64 = 30.0;
const GUTTER: f64 = 150.0;
/// Between the arrows that pass outside a column.
const LANE: f64 = 13.0;

pub struct Columns<'a> {
    shape: &'a Shape<'a>,
    /// The boxes, in the order in which they can run.
    order: Vec<usize>,
    /// For each box, its column and its row from the bottom.
    cells: Vec<(usize, usize)>,
}

impl<'a> Columns<'a> {
    /// `None` where one column would be empty or too long.
    pub fn new(shape: &'a Shape<'a>) -> Option<Columns<'a>> {
        let order: Vec<_> =
            (0..shape.labels.len()).sorted_by_key(|&step| (shape.depths[step], &shape.labels[step].name)).collect();
        let (destroys, creates): (Vec<usize>, Vec<usize>) = order.iter().partition(|&&step| shape.destroys[step]);
        let mut cells = vec![(0, 0); order.len()];
        creates.iter().rev().enumerate().for_each(|(row, &step)| cells[step] = (0, row));
        destroys.iter().enumerate().for_each(|(row, &step)| cells[step] = (1, row));
        let fits = [creates, destroys].iter().all(|column| (1..=MOST_ROWS).contains(&column.len()));
        fits.then_some(Columns { shape, order, cells })
    }

    /// Returns whether the boxes are numbered.
    pub fn draw(&self, canvas: &mut Canvas, opens: &[Option<usize>]) -> bool {
        let boxes: Vec<_> = self.shape.labels.iter().map(|label| StepBox::new(label, BOX_WIDTH)).collect();
        let lanes = self.lanes();
        let grid = Grid::new(self, &boxes, &lanes, (canvas.left, canvas.y + 28.0));
        for (column, heading) in legend::COLUMNS.into_iter().enumerate() {
            let top = grid.corner((column, grid.rows[column] - 1));
            canvas.body +=
                &Flow::new(&[Run::new("bold muted", heading)], 12.5, BOX_WIDTH).draw(top.0 + 16.0, top.1 - 26.0);
        }
        for (index, wait) in self.shape.links.iter().enumerate().sorted_by_key(|(_, wait)| wait.arrow.marked) {
            let points = self.route(&grid, index, lanes[index]);
            let middle =
                if points.len() > 2 { between(points[1], points[2], 0.5) } else { between(points[0], points[1], 0.3) };
            canvas.body += &link(wait, &points, middle, canvas.interactive);
        }
        for (rank, &step) in self.order.iter().enumerate() {
            let corner = grid.corner(self.cells[step]);
            let size = (grid.widths[self.cells[step].0], grid.height);
            canvas.body += &boxes[step].draw(corner, size, opens.get(step).copied().flatten());
            canvas.body.extend(self.shape.is_ordered.then(|| number((corner.0 + 3.0, corner.1 + 1.0), rank + 1)));
        }
        canvas.reach = canvas.reach.max(grid.right);
        canvas.y = grid.bottom + 6.0;
        self.shape.is_ordered
    }

    fn ends(&self, wait: &Link) -> [(usize, usize); 2] {
        wait.ends.map(|end| self.cells[end])
    }

    /// For each link that passes outside its column, how far out, from 1. Short ones run inside long ones.
    fn lanes(&self) -> Vec<usize> {
        let mut lanes = vec![0; self.shape.links.len()];
        let passing = self.shape.links.iter().enumerate().filter_map(|(index, wait)| {
            let [from, to] = self.ends(wait);
            let is_neighbour = from.1.abs_diff(to.1) == 1 && !wait.arrow.marked;
            (from.0 == to.0 && !is_neighbour).then_some((index, from.0, from.1.min(to.1), from.1.max(to.1)))
        });
        let passing: Vec<_> = passing.sorted_by_key(|&(_, _, low, high)| high - low).collect();
        for &(index, column, low, high) in &passing {
            let overlapping = passing.iter().filter(|other| other.1 == column && other.2 <= high && low <= other.3);
            lanes[index] = overlapping.map(|other| lanes[other.0]).max().unwrap_or(0) + 1;
        }
        lanes
    }

    fn route(&self, grid: &Grid, index: usize, lane: usize) -> Vec<Point> {
        let [from, to] = self.ends(&self.shape.links[index]);
        let (start, end) = (grid.corner(from), grid.corner(to));
        let side = |cell: (usize, usize), is_inner: bool| {
            grid.corner(cell).0 + if (cell.0 == 0) == is_inner { grid.widths[cell.0] } else { 0.0 }
        };
        if from.0 != to.0 {
            return [from, to].map(|cell| (side(cell, true), self.port(grid, cell, index))).to_vec();
        } else if lane == 0 {
            let x = start.0 + grid.widths[from.0] / 2.0;
            let is_upward = end.1 < start.1;
            return vec![
                (x, start.1 + if is_upward { 0.0 } else { grid.height }),
                (x, end.1 + if is_upward { grid.height } else { 0.0 }),
            ];
        }
        let (x, out) = (side(from, false), (8.0 + lane as f64 * LANE) * if from.0 == 0 { -1.0 } else { 1.0 });
        let (leaves, enters) = (start.1 + grid.height * 0.38, end.1 + grid.height * 0.68);
        vec![(x, leaves), (x + out, leaves), (x + out, enters), (x, enters)]
    }

    /// Where a link between the columns meets a box: in the order of their other ends, so that none crosses there.
    fn port(&self, grid: &Grid, cell: (usize, usize), index: usize) -> f64 {
        let other_row = |(at, wait)| match self.ends(wait) {
            [own, other] | [other, own] if own == cell && other.0 != cell.0 => Some((other.1, at)),
            _ => None,
        };
        let links: Vec<_> = self.shape.links.iter().enumerate().filter_map(other_row).sorted().rev().collect();
        let rank = links.iter().position(|&(_, at)| at == index).unwrap_or(0);
        (grid.corner(cell).1 + grid.height * (rank as f64 + 0.5) / links.len() as f64).round()
    }
}

/// Where the cells are.
struct Grid {
    lefts: [f64; 2],
    widths: [f64; 2],
    rows: [usize; 2],
    /// Of each box.
    height: f64,
    right: f64,
    bottom: f64,
}

impl Grid {
    fn new(columns: &Columns, boxes: &[StepBox], lanes: &[usize], (left, top): Point) -> Grid {
        let in_column = |column| boxes.iter().zip(&columns.cells).filter(move |(_, cell)| cell.0 == column);
        let widths = [0, 1].map(|column| in_column(column).map(|(step, _)| step.width()).fold(200.0, f64::max));
        let rows = [0, 1].map(|column| in_column(column).count());
        let margins = [0, 1].map(|column| {
            let passing = columns.shape.links.iter().zip(lanes).filter(|(wait, _)| columns.ends(wait)[0].0 == column);
            passing
                .map(|(_, &lane)| lane)
                .max()
                .filter(|&lanes| lanes > 0)
                .map_or(8.0, |lanes| 20.0 + lanes as f64 * LANE)
        });
        let height = boxes.iter().map(StepBox::height).fold(0.0, f64::max);
        let lefts = [left + margins[0], left + margins[0] + widths[0] + GUTTER];
        let bottom = top + rows[0].max(rows[1]) as f64 * (height + ROW_GAP) - ROW_GAP;
        Grid { lefts, widths, rows, height, right: lefts[1] + widths[1] + margins[1], bottom }
    }

    fn corner(&self, (column, row): (usize, usize)) -> Point {
        (self.lefts[column], self.bottom - self.height - row as f64 * (self.height + ROW_GAP))
    }
}
