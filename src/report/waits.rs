//! What a cycle and the answer to `why` have in common.

use super::{Cause, Cycle, Dependency, Detail, Edge, Node};

/// Steps and the waits between them.
#[derive(Clone, Copy)]
pub struct Waits<'a> {
    pub nodes: &'a [Node],
    pub edges: &'a [Edge],
    pub cut: &'a [u32],
    /// The edges that the best fix removes, or else the cut.
    pub marked: &'a [u32],
    pub at_apply: bool,
    /// Its deposed objects are left over from an earlier run, and so no sign of a replacement now.
    pub has_leftovers: bool,
}

impl Cycle {
    pub(crate) fn waits(&self) -> Waits<'_> {
        Waits {
            nodes: &self.nodes,
            edges: &self.edges,
            cut: &self.cut.edges,
            marked: if self.blamed.is_empty() { &self.cut.edges } else { &self.blamed },
            at_apply: self.at_apply,
            has_leftovers: self.cause == Some(Cause::StaleState),
        }
    }
}

impl Dependency {
    pub(crate) fn waits(&self) -> Waits<'_> {
        Waits { nodes: &self.nodes, edges: &self.edges, cut: &[], marked: &[], at_apply: false, has_leftovers: false }
    }
}

impl Detail {
    pub(crate) fn waits(&self) -> Option<Waits<'_>> {
        match self {
            Detail::Cycle(cycle) => Some(cycle.waits()),
            Detail::Dependency(dependency) => Some(dependency.waits()),
            _ => None,
        }
    }

    /// Every place that its waits point at.
    pub(crate) fn locations_mut(&mut self) -> impl Iterator<Item = &mut super::Location> {
        let edges = match self {
            Detail::Cycle(Cycle { edges, .. }) | Detail::Dependency(Dependency { edges, .. }) => &mut edges[..],
            _ => &mut [],
        };
        edges.iter_mut().flat_map(|edge| edge.locations.iter_mut().chain(edge.via.as_deref_mut()))
    }
}
