//! Folding steps into modules, kinds and blocks.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::report::Likeness;
use crate::words::steps::Labels;

/// Steps that a picture shows as one box.
#[derive(Clone)]
pub struct Group {
    pub members: Vec<u32>,
    /// How many levels its members are known to share.
    depth: usize,
}

/// What steps are grouped by, from the coarsest to the finest.
#[derive(PartialEq, Eq, Hash)]
enum Level<'a> {
    Destroys(bool),
    Module(&'a str),
    Kind(&'static str),
    Block(Likeness<'a>),
    Step(u32),
}

fn level<'a>(labels: &Labels<'a>, index: u32, depth: usize) -> Level<'a> {
    let node = labels.node(index);
    let calls = &node.address.module;
    match depth.checked_sub(1) {
        None => Level::Destroys(node.phase.destroys()),
        Some(depth) if depth < calls.len() => Level::Module(&calls[depth].name),
        Some(depth) if depth == calls.len() => Level::Kind(labels.noun_for(node)),
        Some(depth) if depth == calls.len() + 1 => Level::Block(node.likeness()),
        Some(_) => Level::Step(index),
    }
}

/// In the order of their first members.
pub fn partition<Key: Hash + Eq>(members: impl Iterator<Item = u32>, key: impl Fn(u32) -> Key) -> Vec<Vec<u32>> {
    let mut parts = FxHashMap::<Key, Vec<u32>>::default();
    members.for_each(|member| parts.entry(key(member)).or_default().push(member));
    parts.into_values().sorted_by_key(|part| part[0]).collect()
}

impl Group {
    pub fn new(members: Vec<u32>) -> Group {
        Group { members, depth: 0 }
    }

    /// Its parts, at the first level at which it has several.
    fn parts(&self, labels: &Labels) -> Vec<Group> {
        let at = |depth: usize| {
            let parts = partition(self.members.iter().copied(), |member| level(labels, member, depth));
            let is_done = parts.len() > 1 || self.members.len() <= 1;
            is_done.then(|| parts.into_iter().map(|members| Group { members, depth: depth + 1 }).collect())
        };
        (self.depth..).find_map(at).unwrap_or_default()
    }

    /// At most that many parts: the last holds all that are left.
    pub fn opened(&self, labels: &Labels, at_most: usize) -> Vec<Group> {
        let mut parts = self.parts(labels);
        if parts.len() > at_most {
            let members = parts.drain(at_most - 1..).flat_map(|part| part.members).collect();
            parts.push(Group { members, depth: self.depth });
        }
        parts
    }
}

/// Opens all the groups a level at a time, down to blocks, for as long as there is room. One that alone is too large stays folded.
pub fn refine(mut groups: Vec<Group>, labels: &Labels, room: usize) -> Vec<Group> {
    loop {
        let spare = room.saturating_sub(groups.len());
        let is_block = |group: &Group| group.members.iter().map(|&node| labels.node(node).likeness()).all_equal();
        let open =
            |group: &Group| (!is_block(group)).then(|| group.parts(labels)).filter(|parts| parts.len() <= spare + 1);
        let finer: Vec<_> =
            groups.iter().flat_map(|group| open(group).unwrap_or_else(|| vec![group.clone()])).collect();
        if finer.len() > room || finer.len() == groups.len() {
            return groups;
        }
        groups = finer;
    }
}
