//! A whole graph in few boxes, without the waits that others imply.

use std::cmp::Reverse;

use itertools::Itertools;
use petgraph::algo::has_path_connecting;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::groups::{self, Group};
use super::{Arrow, Section};
use crate::render::inert::tidy_label;
use crate::report::Edge;
use crate::words::steps::{Label, Labels};

/// How many boxes take the place of one that is opened.
const PARTS: usize = 24;

pub struct Shape<'a> {
    pub groups: Vec<Group>,
    pub labels: Vec<Label>,
    /// For each box, whether all its steps are destroys.
    pub destroys: Vec<bool>,
    pub links: Vec<Link<'a>>,
    /// For each box, the longest chain of waits that starts there once the marked ones are cut.
    pub depths: Vec<usize>,
    /// The depths give an order in which the boxes can run.
    pub is_ordered: bool,
    /// Some waits between the boxes are not among the links.
    pub is_reduced: bool,
    /// Each wait of the cut is a link between boxes that hold nothing but like instances.
    pub shows_cut: bool,
}

/// The waits of one box for another.
pub struct Link<'a> {
    pub ends: [usize; 2],
    /// The index of the wait that stands for them all.
    pub edge: u32,
    pub arrow: Arrow<'a>,
    /// It is in the smallest cut, and no scissors mark it.
    pub is_other_cut: bool,
}

impl<'a> Shape<'a> {
    /// About `room` boxes. The steps on the section's loops and at the ends of the cut get their own first.
    pub fn new(section: &Section, labels: &Labels<'a>, room: usize) -> Shape<'a> {
        let waits = labels.waits;
        let nodes = || 0..waits.nodes.len() as u32;
        let likeness = |node: u32| labels.node(node).likeness();
        if nodes().map(likeness).unique().nth(room).is_none() {
            return Shape::of(
                groups::partition(nodes(), likeness).into_iter().map(Group::new).collect(),
                section,
                labels,
            );
        }
        let ends = |edges: &'a [u32]| {
            edges.iter().map(|&edge| &waits.edges[edge as usize]).flat_map(|edge| [edge.from, edge.to])
        };
        let mut on_loops = section.diagrams.iter().map(|diagram| diagram.rows.iter().filter_map(|row| row.node));
        let first_loop = on_loops.next().into_iter().flatten();
        let wanted = first_loop.chain(ends(waits.cut)).chain(on_loops.flatten());
        let own: FxHashSet<_> = wanted.map(likeness).unique().take(room * 3 / 4).collect();
        let groups = groups::partition(nodes(), |node| Some(likeness(node)).filter(|like| own.contains(like)));
        let room = room.min(own.len() + room / 3);
        Shape::of(groups::refine(groups.into_iter().map(Group::new).collect(), labels, room), section, labels)
    }

    /// The same with one box opened.
    pub fn opened(&self, index: usize, section: &Section, labels: &Labels<'a>) -> Shape<'a> {
        let mut groups = self.groups.clone();
        groups.splice(index..=index, self.groups[index].opened(labels, PARTS));
        Shape::of(groups, section, labels)
    }

    fn of(groups: Vec<Group>, section: &Section, labels: &Labels<'a>) -> Shape<'a> {
        let waits = labels.waits;
        let mut box_of = vec![0; waits.nodes.len()];
        for (index, group) in groups.iter().enumerate() {
            group.members.iter().for_each(|&member| box_of[member as usize] = index);
        }
        let ends = |edge: &Edge| [box_of[edge.from as usize], box_of[edge.to as usize]];
        let edge = |index: u32| &waits.edges[index as usize];
        let [marked, cut] = [waits.marked, waits.cut].map(|edges| edges.iter().copied().collect::<FxHashSet<_>>());
        // Between creates and destroys, the chains say more than the short loop does.
        let told: FxHashSet<_> =
            section.diagrams.iter().filter(|_| !waits.at_apply).flat_map(|diagram| &diagram.path).collect();
        let importance =
            |index: u32| (cut.contains(&index), told.contains(&index), edge(index).certainty, Reverse(index));

        let mut between = FxHashMap::<([usize; 2], bool), u32>::default();
        for index in (0..waits.edges.len() as u32)
            .filter(|&index| !ends(edge(index)).iter().all_equal() || marked.contains(&index))
        {
            let best = between.entry((ends(edge(index)), marked.contains(&index))).or_insert(index);
            *best = std::cmp::max_by_key(*best, index, |&index| importance(index));
        }
        let mut shown: Vec<u32> = between.into_values().sorted_by_key(|&index| importance(index)).collect();
        let all = shown.len();
        let stays = shown.iter().filter(|index| !marked.contains(index)).map(|&index| ends(edge(index)).into());
        let mut graph = DiGraph::<(), (), usize>::from_edges(stays.collect::<Vec<(usize, usize)>>());
        let mut lines: FxHashSet<_> = told.iter().filter_map(|&&index| edge(index).place()).collect();
        shown.retain(|&index| {
            let [from, to] = ends(edge(index)).map(NodeIndex::new);
            if cut.contains(&index) || told.contains(&index) {
                return true;
            } else if marked.contains(&index) {
                // One line that makes many waits is drawn once.
                return edge(index).place().is_none_or(|at| lines.insert(at));
            }
            graph.find_edge(from, to).and_then(|wait| graph.remove_edge(wait));
            let is_needed = !has_path_connecting(&graph, from, to, None);
            is_needed.then(|| graph.add_edge(from, to, ())).is_some()
        });
        shown.sort_unstable();

        let stays = || graph.raw_edges().iter().map(|wait| (wait.source().index(), wait.target().index()));
        let mut depths = vec![0; groups.len()];
        for _ in 0..groups.len() {
            stays().for_each(|(from, to)| depths[from] = depths[from].max(depths[to] + 1));
        }
        let is_plain =
            |index: usize| groups[index].members.iter().map(|&node| labels.node(node).likeness()).all_equal();
        let link = |&index: &u32| Link {
            ends: ends(edge(index)),
            edge: index,
            arrow: Arrow::of_edge(edge(index), labels, marked.contains(&index)),
            is_other_cut: cut.contains(&index) && !marked.contains(&index),
        };
        Shape {
            labels: groups.iter().map(|group| tidy_label(labels.group(&group.members))).collect(),
            destroys: groups
                .iter()
                .map(|group| group.members.iter().all(|&node| labels.node(node).phase.destroys()))
                .collect(),
            links: shown.iter().map(link).collect(),
            is_ordered: stays().all(|(from, to)| depths[from] > depths[to]),
            is_reduced: shown.len() < all,
            shows_cut: waits.cut.iter().flat_map(|&index| ends(edge(index))).unique().all(is_plain),
            depths,
            groups,
        }
    }
}
