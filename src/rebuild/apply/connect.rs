//! Applies the ordering rules to every pair of steps that a reference or a stored dependency links.

use super::graph::{ApplyGraph, Edge, Place, TooLarge};
use crate::evidence::Reason;
use crate::model::config::{ItemKind, Role};
use crate::rebuild::config::Arc;
use crate::terraform::address::ModuleStep;
use crate::terraform::behaviour::Switch;
use crate::terraform::ordering::{self, Link};
use crate::terraform::structure::{self, Nesting, Part};

impl ApplyGraph<'_, '_> {
    pub fn connect(&mut self, most_edges: usize) -> Result<(), TooLarge> {
        let mut edges = Vec::new();
        let within_limit = |edges: &[Edge]| if edges.len() > most_edges { Err(TooLarge) } else { Ok(()) };
        let blocks = self.facts.blocks.graph;
        for arc in blocks.arcs.iter().filter(|arc| !arc.at_apply).chain(&blocks.arcs_at_destroy) {
            for from in self.nodes_of(arc.from, arc.from) {
                self.add_arc(arc, from, &mut edges);
                within_limit(&edges)?;
            }
        }
        for node in self.action_nodes() {
            self.add_own(node, &mut edges);
            for &block in self.action(node).into_iter().flat_map(|action| action.dependencies.iter()) {
                self.add_link(node, block, Link { stored: true, ..Link::default() }, &mut edges);
            }
            within_limit(&edges)?;
        }
        self.edges = edges;
        if self.facts.release.has(Switch::ConfigurationOrdersDestroys) {
            self.add_configured_destroy_order();
            self.keep_old_objects_for_all_waiters();
        }
        Ok(())
    }

    /// A block's actions, but for those in another instance of the module that `seen_from` is in.
    fn actions_of(&self, block: u32, seen_from: u32) -> &[u32] {
        let module = |node: u32| self.instance(node).map(|instance| &instance.address.module);
        let place = self.action(seen_from).filter(|_| self.is_sparse).map_or(Place::First, |action| action.place);
        let linked = |first: Place| self.actions_of_block(block, if place > first { first } else { Place::Later });
        let (ours, theirs) = (module(seen_from), &self.facts.blocks.get(block).address.module);
        let is_same_call = |ours: &Vec<ModuleStep>| ours.iter().map(|it| &it.name).eq(theirs.iter().map(|it| &it.name));
        if !ours.is_some_and(is_same_call) {
            return linked(Place::First);
        }
        let all = linked(Place::FirstInModule);
        &all[all.partition_point(|&node| module(node) < ours)..all.partition_point(|&node| module(node) <= ours)]
    }

    /// A vertex, and the actions of its instances.
    fn nodes_of(&self, vertex: u32, seen_from: u32) -> impl Iterator<Item = u32> + Clone {
        let actions = self.facts.blocks.of_vertex(vertex).map_or(&[][..], |block| self.actions_of(block, seen_from));
        [vertex].into_iter().chain(actions.iter().copied())
    }

    fn add_arc(&self, arc: &Arc, from: u32, edges: &mut Vec<Edge>) {
        let (config, release) = (self.facts.blocks.graph.config, self.facts.release);
        let reference = arc.reference.map(|id| config.reference(id));
        let dependent_says_cbd = self.block(arc.from).is_some_and(|block| self.facts.says_cbd(block));
        let targets = self.nodes_of(arc.to, from);
        let key = reference.and_then(|(_, _, reference)| reference.key.as_ref());
        let is_named = |to: u32| self.instance(to).is_some_and(|instance| instance.address.key.as_ref() == key);
        let narrowed = key.is_some() && targets.clone().any(|to| is_named(to) && !self.destroys(to));
        for to in targets.filter(|&to| !narrowed || is_named(to)) {
            let reason = match reference {
                Some((_, item, _)) if matches!(item.kind, ItemKind::Import { .. }) => None,
                Some((_, _, reference)) => {
                    let sizes = reference.role == Role::Repetition;
                    let at_destroy = reference.role == Role::DestroyProvisioner;
                    let link = Link { refers: !at_destroy, at_destroy, sizes, dependent_says_cbd, ..Link::default() };
                    let reason = ordering::between(release, self.step(from), self.step(to), link).forward;
                    reason.map(|reason| if self.destroys(to) { reason } else { arc.reason })
                }
                None if self.destroys(to) => structure::of_modules(release, Part::End, Part::Destroy, Nesting::Same),
                None => Some(arc.reason).filter(|&reason| reason == Reason::Provider || !self.destroys(from)),
            };
            edges.extend(reason.map(|reason| Edge { from, to, reason, reference: arc.reference, by_chance: false }));
        }
    }

    /// The waits of an action within its own block, and of an orphan for the provider that state names.
    fn add_own(&self, from: u32, edges: &mut Vec<Edge>) {
        let Some(instance) = self.instance(from) else { return };
        let vertex = self.facts.blocks.get(instance.block).vertex;
        // An instance's actions are next to each other.
        let is_sibling = |&node: &u32| self.instance(node).is_some_and(|other| other.address == instance.address);
        let siblings = (0..from).rev().take_while(is_sibling).chain((from + 1..).take_while(is_sibling));
        let own_block = vertex.filter(|_| ordering::awaits_own_block(self.facts.release, &instance.address));
        for to in own_block.into_iter().chain(siblings) {
            edges.extend(
                ordering::within(self.step(from), self.step(to), true).map(|reason| Edge::new(from, to, reason)),
            );
        }
        if let (None, Some(provider)) = (vertex, self.provider(from)) {
            edges.push(Edge::new(from, provider, Reason::Provider));
        }
    }

    pub fn add_link(&self, dependent: u32, block: u32, link: Link, edges: &mut Vec<Edge>) {
        for &dependency in self.actions_of(block, dependent).iter().filter(|&&dependency| dependency != dependent) {
            let waits = ordering::between(self.facts.release, self.step(dependent), self.step(dependency), link);
            edges.extend(waits.forward.map(|reason| Edge::new(dependent, dependency, reason)));
            edges.extend(waits.backward.map(|reason| Edge::new(dependency, dependent, reason)));
        }
    }
}
