//! The apply graph: the configuration's vertices, then one node for each create or destroy.

use std::sync::Arc;

use super::across_providers;
use super::facts::{Facts, Instance};
use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Component, Wait};
use crate::model::config::{ItemKind, ReferenceId};
use crate::terraform::address::{Node, Phase};
use crate::terraform::behaviour::Switch;
use crate::terraform::ordering::Step;

/// The graph has more edges than the limit.
#[derive(Debug)]
pub struct TooLarge;

/// One create, update or destroy. Its node follows the configuration's vertices.
#[derive(Clone)]
pub struct Action {
    pub instance: usize,
    pub step: Step,
    pub phase: Phase,
    pub dependencies: Arc<[u32]>,
}

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: u32,
    pub to: u32,
    pub reason: Reason,
    pub reference: Option<ReferenceId>,
    /// It is there on some runs only.
    pub by_chance: bool,
}

pub struct ApplyGraph<'f, 'a> {
    pub facts: &'f Facts<'a>,
    pub actions: Vec<Action>,
    pub edges: Vec<Edge>,
    /// The order in which Terraform adds its edges matters.
    pub depends_on_chance: bool,
    /// The nodes of each block's actions, ordered by module instance.
    pub by_block: Vec<Vec<u32>>,
}

impl<'f, 'a> ApplyGraph<'f, 'a> {
    pub fn new(facts: &'f Facts<'a>, mut actions: Vec<Action>) -> Result<Self, TooLarge> {
        actions.sort_by_key(|action| &facts.instances[action.instance].address);
        let mut by_block = vec![Vec::new(); facts.blocks.list.len()];
        for (action, node) in actions.iter().zip(facts.blocks.graph.vertices.len() as u32..) {
            by_block[facts.instances[action.instance].block as usize].push(node);
        }
        let mut graph = ApplyGraph { facts, actions, edges: Vec::new(), depends_on_chance: false, by_block };
        graph.connect()?;
        if facts.release.has(Switch::CbdSpreadsInApplyGraph) && graph.put_more_destroys_last() {
            graph.connect()?;
        }
        across_providers::leave_out_loops(&mut graph);
        graph.prune();
        Ok(graph)
    }

    pub fn node_count(&self) -> usize {
        self.facts.blocks.graph.vertices.len() + self.actions.len()
    }

    pub fn action_nodes(&self) -> std::ops::Range<u32> {
        self.facts.blocks.graph.vertices.len() as u32..self.node_count() as u32
    }

    fn index(&self, node: u32) -> usize {
        (node as usize).wrapping_sub(self.facts.blocks.graph.vertices.len())
    }

    pub fn action(&self, node: u32) -> Option<&Action> {
        self.actions.get(self.index(node))
    }

    pub fn instance(&self, node: u32) -> Option<&'f Instance<'a>> {
        self.action(node).map(|action| &self.facts.instances[action.instance])
    }

    pub fn block(&self, node: u32) -> Option<u32> {
        self.instance(node).map(|instance| instance.block).or_else(|| self.facts.blocks.of_vertex(node))
    }

    pub fn step(&self, node: u32) -> Step {
        match self.action(node) {
            Some(action) => action.step,
            None => match self.facts.blocks.graph.item(node).map(|item| &item.kind) {
                Some(ItemKind::Resource(_)) => Step::Block,
                Some(ItemKind::Local | ItemKind::Output) => Step::Value,
                _ => Step::Setting,
            },
        }
    }

    pub fn destroys(&self, node: u32) -> bool {
        self.step(node).destroys()
    }

    /// The vertex of an action's provider, where the configuration shows it.
    pub fn provider(&self, node: u32) -> Option<u32> {
        let (instance, graph) = (self.instance(node)?, self.facts.blocks.graph);
        match self.facts.blocks.get(instance.block).vertex {
            Some(vertex) => graph.arcs_from(vertex).iter().find(|arc| arc.reason == Reason::Provider).map(|arc| arc.to),
            None => graph.find(&Node::parse(instance.object?.provider.as_deref()?)),
        }
    }

    /// The loops that hold an action. Any other is the configuration's own.
    pub fn components(&self) -> Vec<Vec<u32>> {
        let mut components =
            graph::cyclic_components(self.node_count(), self.edges.iter().map(|edge| (edge.from, edge.to)));
        components.retain(|members| members.iter().any(|&node| self.destroys(node)));
        components
    }

    pub fn component(&self, members: &[u32]) -> Component {
        let node = |&node: &u32| match self.action(node) {
            Some(action) => Node::of(&self.facts.instances[action.instance].address, &action.phase),
            None => self.facts.blocks.graph.node(node, Phase::Expand),
        };
        let wait = |edge: &Edge| {
            let [from, to] = [edge.from, edge.to].map(|end| members.binary_search(&end).ok());
            let certainty = if edge.by_chance { Certainty::Inferred } else { Certainty::Derived };
            let references = Vec::from_iter(edge.reference);
            Some(Wait { references, ..Wait::new(from? as u32, to? as u32, edge.reason, certainty) })
        };
        Component {
            nodes: members.iter().map(node).collect(),
            waits: graph::merge_parallel(self.edges.iter().filter_map(wait).collect()),
        }
    }
}

impl Edge {
    pub fn new(from: u32, to: u32, reason: Reason) -> Edge {
        Edge { from, to, reason, reference: None, by_chance: false }
    }

    /// Its ends as Terraform first adds it, before `create_before_destroy` turns it round.
    pub fn before_reversal(&self) -> (u32, u32) {
        match self.reason {
            Reason::CreateBeforeDestroy | Reason::KeptForDependent | Reason::KeptForDependency => (self.to, self.from),
            _ => (self.from, self.to),
        }
    }
}
