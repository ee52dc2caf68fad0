//! Cycles that the configuration makes only once resources change: through the data source of a `check` block, or
//! through an action that runs before a change.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{ConfigGraph, Kind};
use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Component, Wait};
use crate::limits;
use crate::model::config::Role;
use crate::terraform::address::{Address, Mode, Node, Phase};
use crate::terraform::ordering::{self, Link, Step};

impl ConfigGraph<'_> {
    pub(super) fn is_only_at_apply(&self, vertex: u32) -> bool {
        matches!(self.vertices[vertex as usize].kind, Kind::Checks | Kind::Trigger { .. })
    }

    /// For a cycle of this kind, the resources of which one has to change for it to be there.
    pub fn changes_that_close<'c>(&self, cycle: &'c Component) -> Option<Vec<&'c Address>> {
        let steps = cycle.nodes.iter().filter(|node| !node.is_understood());
        steps.filter_map(|node| self.find(node)).find(|&vertex| self.is_only_at_apply(vertex))?;
        let changes = cycle.nodes.iter().filter(|node| node.is_change() && node.address.is_managed());
        Some(changes.map(|node| &node.address).collect())
    }

    /// The cycles if every block has one instance, and that changes.
    pub(super) fn components_at_apply(&self) -> Vec<Component> {
        if !self.arcs.iter().any(|arc| arc.at_apply) {
            return Vec::new();
        }
        let steps = |vertex: u32| {
            let is_changed = self.resource(vertex).is_some_and(|resource| resource.mode != Mode::Action);
            let phases = [Some(Phase::Expand), is_changed.then_some(Phase::Plain)].into_iter().flatten();
            phases.map(move |phase| (self.node(vertex, phase), Some(vertex)))
        };
        let mut components = Vec::new();
        for members in graph::cyclic_components(self.vertices.len(), self.arcs.iter().map(|arc| (arc.from, arc.to))) {
            let (nodes, vertices): (Vec<_>, Vec<_>) = members.into_iter().flat_map(steps).unzip();
            let waits = self.waits_at_apply(&nodes, &vertices);
            for members in graph::cyclic_components(nodes.len(), waits.iter().map(|wait| (wait.from, wait.to))) {
                let step = |&member: &u32| (nodes[member as usize].clone(), vertices[member as usize]);
                let (nodes, vertices): (Vec<_>, Vec<_>) = members.iter().map(step).unzip();
                components.push(Component { waits: self.waits_at_apply(&nodes, &vertices), nodes });
            }
        }
        components
    }

    /// The waits among nodes in which a resource without a suffix is the change of an instance.
    pub(super) fn waits_at_apply(&self, nodes: &[Node], vertices: &[Option<u32>]) -> Vec<Wait> {
        let listed = || vertices.iter().zip(0u32..).filter_map(|(vertex, index)| Some(((*vertex)?, index)));
        let by_vertex = listed().into_group_map();
        let node = |index: u32| &nodes[index as usize];
        let step = |index: u32| match node(index) {
            node if node.is_change() => Step::Change,
            node if node.address.is_resource() => Step::Block,
            _ => Step::Setting,
        };
        let mut waits = Vec::new();
        for (vertex, from) in listed() {
            if step(from) == Step::Change && ordering::awaits_own_block(self.release, &node(from).address) {
                let blocks = by_vertex[&vertex].iter().filter(|&&to| step(to) == Step::Block);
                waits.extend(blocks.map(|&to| Wait::new(from, to, Reason::OwnBlock, Certainty::Derived)));
            }
            for arc in self.arcs_from(vertex) {
                let targets = by_vertex.get(&arc.to).map_or(&[][..], Vec::as_slice);
                let reference = arc.reference.map(|id| self.config.reference(id).2);
                let key = reference.and_then(|reference| reference.key.as_ref());
                let has_key = |to: u32| key.is_some() && node(to).address.key.as_ref() == key;
                let (is_narrowed, room) = (
                    targets.iter().any(|&to| has_key(to)),
                    limits::REBUILT_EDGES - waits.len().min(limits::REBUILT_EDGES),
                );
                let holds = |&&to: &&u32| match reference {
                    Some(reference) => {
                        let link = Link { refers: true, sizes: reference.role == Role::Repetition, ..Link::default() };
                        ordering::between(self.release, step(from), step(to), link).forward.is_some()
                            && (!is_narrowed || has_key(to))
                    }
                    None => arc.reason != Reason::ChecksLast || (step(from) != Step::Block && step(to) != Step::Block),
                };
                waits.extend(targets.iter().filter(holds).take(room).map(|&to| Wait {
                    references: Vec::from_iter(arc.reference),
                    ..Wait::new(from, to, arc.reason, Certainty::Derived)
                }));
            }
        }
        // The checks wait only for the last changes, as those wait for the rest.
        let is_managed = |index: u32| step(index) == Step::Change && node(index).address.is_managed();
        let earlier: FxHashSet<u32> =
            waits.iter().filter(|it| is_managed(it.from) && is_managed(it.to)).map(|it| it.to).collect();
        waits.retain(|wait| wait.reason != Reason::ChecksLast || !earlier.contains(&wait.to));
        graph::merge_parallel(waits)
    }
}
