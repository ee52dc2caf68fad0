//! The passes over the whole graph that only some releases make.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::graph::{ApplyGraph, Edge, Place};
use crate::graph::Digraph;
use crate::model::config::ItemKind;
use crate::rebuild::config::Kind;
use crate::terraform::address::Phase;
use crate::terraform::behaviour::Switch;
use crate::terraform::create_before_destroy;
use crate::terraform::ordering::{Link, Step};

impl ApplyGraph<'_, '_> {
    /// Up to 0.12 the configuration orders destroys too, through values and other destroyed blocks.
    pub fn add_configured_destroy_order(&mut self) {
        let blocks = self.facts.blocks;
        let is_destroyed =
            |block: u32| self.actions_of_block(block, Place::Later).iter().any(|&node| self.destroys(node));
        let mut edges = Vec::new();
        for block in (0..blocks.list.len() as u32).filter(|&block| is_destroyed(block)) {
            let awaited = blocks
                .graph
                .awaited(blocks.get(block).vertex, |vertex| blocks.of_vertex(vertex).is_none_or(is_destroyed));
            for dependency in awaited.ones().filter_map(|vertex| blocks.of_vertex(vertex as u32)) {
                for &node in self.actions_of_block(block, Place::Later).iter().filter(|&&node| self.destroys(node)) {
                    self.add_link(node, dependency, Link { through_values: true, ..Link::default() }, &mut edges);
                }
            }
        }
        self.edges.append(&mut edges);
    }

    /// Up to 0.12 an old object stays for every block with any node that waits for any node of its own.
    pub fn keep_old_objects_for_all_waiters(&mut self) {
        let waiters = Digraph::new(self.node_count(), self.edges.iter().map(|edge| (edge.to, edge.from)));
        let mut edges = Vec::new();
        for block in 0..self.facts.blocks.list.len() as u32 {
            let nodes = self.actions_of_block(block, Place::Later);
            if nodes.iter().any(|&node| self.step(node) == Step::Destroy { last: true }) {
                let reached = waiters.reach(nodes.iter().copied().chain(self.facts.blocks.get(block).vertex), |_| true);
                let waiting: FxHashSet<u32> = reached.ones().filter_map(|node| self.block(node as u32)).collect();
                for node in
                    self.action_nodes().filter(|&node| self.block(node).is_some_and(|block| waiting.contains(&block)))
                {
                    self.add_link(node, block, Link { reaches: true, ..Link::default() }, &mut edges);
                }
            }
        }
        self.edges.append(&mut edges);
    }

    /// Spreads `create_before_destroy` along the waits between steps. Returns whether it reached another destroy.
    pub fn put_more_destroys_last(&mut self) -> bool {
        let (effective, first) = (self.facts.effective_cbd(), self.action_nodes().start as usize);
        let holds = |&node: &u32| {
            self.step(node) == Step::Destroy { last: true }
                || self.block(node).is_some_and(|block| effective.contains(block as usize))
        };
        let forgets = |node: u32| self.action(node).is_some_and(|action| action.phase == Phase::Forget);
        let ways = self.edges.iter().map(Edge::before_reversal).flat_map(|(from, to)| {
            let passes = create_before_destroy::in_apply_graph(self.facts.release, self.step(from), self.step(to));
            let back = passes.to_waiter && !forgets(from) && !forgets(to);
            [passes.to_awaited.then_some((from, to)), back.then_some((to, from))].into_iter().flatten()
        });
        let (ways, mut heirs) = (Digraph::new(self.node_count(), ways), FixedBitSet::with_capacity(self.node_count()));
        let next = |node| ways.successors(node);
        create_before_destroy::spread(self.action_nodes().filter(holds), next, |node, _| !heirs.put(node as usize));
        let mut changed = false;
        for (action, node) in self.actions.iter_mut().zip(first..) {
            if action.step == (Step::Destroy { last: false }) && action.phase != Phase::Forget && heirs.contains(node) {
                (action.step, changed) = (Step::Destroy { last: true }, true);
            }
        }
        changed
    }

    /// Drops what only the end of a module waits for, as releases before Terraform 1.10 do.
    pub fn prune(&mut self) {
        let (graph, release) = (self.facts.blocks.graph, self.facts.release);
        if !release.has(Switch::PrunesApplyGraph) && !self.facts.destroys_only {
            return;
        }
        let stays = |&vertex: &u32| match (&graph.vertices[vertex as usize], graph.item(vertex).map(|item| &item.kind))
        {
            (_, Some(ItemKind::Provider { .. } | ItemKind::Check)) => true,
            (vertex, Some(ItemKind::Output)) => vertex.call == 0,
            _ => false,
        };
        let is_end = |node: u32| graph.vertices.get(node as usize).is_some_and(|vertex| vertex.kind == Kind::End);
        let roots: Vec<u32> = (0..self.action_nodes().start).filter(stays).chain(self.action_nodes()).collect();
        let waits = Digraph::new(self.node_count(), self.edges.iter().map(|edge| (edge.from, edge.to)));
        let mut kept: FixedBitSet = waits.reach(roots.iter().copied(), |node| !is_end(node));
        kept.extend(roots.into_iter().map(|node| node as usize));
        self.edges
            .retain(|edge| [edge.from, edge.to].into_iter().all(|node| kept.contains(node as usize) || is_end(node)));
    }
}
