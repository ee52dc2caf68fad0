//! A part of the graph, with its own numbers for the vertices.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Arc, ConfigGraph, ordered};

/// The graph that a part was taken from, which looks up names for it.
pub struct Whole<'a> {
    pub graph: &'a ConfigGraph<'a>,
    /// The number that each vertex of the part has there, ascending.
    vertices: Vec<u32>,
}

impl Whole<'_> {
    pub fn in_part(&self, vertex: u32) -> Option<u32> {
        self.vertices.binary_search(&vertex).ok().map(|index| index as u32)
    }
}

impl<'a> ConfigGraph<'a> {
    /// The roots and all that they wait for, in time that does not depend on the rest.
    pub fn part(&'a self, roots: impl IntoIterator<Item = u32>) -> ConfigGraph<'a> {
        let (mut pending, mut seen) = (Vec::from_iter(roots), FxHashSet::default());
        while let Some(vertex) = pending.pop() {
            if seen.insert(vertex) {
                let at_destroy = self.arcs_at_destroy.iter().filter(|arc| arc.from == vertex);
                pending.extend(self.arcs_from(vertex).iter().chain(at_destroy).map(|arc| arc.to));
            }
        }
        let whole = Whole { graph: self, vertices: seen.into_iter().sorted().collect() };
        let renumbered = |arc: &Arc| Some(Arc { from: whole.in_part(arc.from)?, to: whole.in_part(arc.to)?, ..*arc });
        let arcs = whole.vertices.iter().flat_map(|&vertex| self.arcs_from(vertex)).filter_map(renumbered).collect();
        let (arcs, first_arc) = ordered(arcs, whole.vertices.len());
        let (digraph, forced_by, first_vertex, call_by_path, extras) = Default::default();
        ConfigGraph {
            config: self.config,
            release: self.release,
            vertices: whole.vertices.iter().map(|&vertex| self.vertices[vertex as usize].clone()).collect(),
            arcs,
            first_arc,
            arcs_at_destroy: self.arcs_at_destroy.iter().filter_map(renumbered).collect(),
            digraph,
            first_vertex,
            call_by_path,
            extras,
            forced_by,
            whole: Some(whole),
        }
    }

    pub fn is_part(&self) -> bool {
        self.whole.is_some()
    }
}
