//! The apply graph: the configuration's vertices, then one node for each create or destroy.

use std::sync::Arc;

use super::across_providers;
use super::facts::{Facts, Instance};
use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Component, Wait};
use crate::limits;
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
    pub place: Place,
}

/// Where an instance stands among those that the rules treat alike.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    First,
    /// The first in its instance of a module.
    FirstInModule,
    Later,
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
    /// A later instance is linked only with first ones. The components are those of the whole graph.
    pub is_sparse: bool,
    /// For each place, the nodes of each block's actions up to that place, ordered by module instance.
    by_block: [Vec<Vec<u32>>; 3],
}

impl<'f, 'a> ApplyGraph<'f, 'a> {
    /// A graph that would have more than `most_edges` is built sparse.
    pub fn new(facts: &'f Facts<'a>, mut actions: Vec<Action>, most_edges: usize) -> Result<Self, TooLarge> {
        actions.sort_by_key(|action| &facts.instances[action.instance].address);
        let mut by_block = [(); 3].map(|()| vec![Vec::new(); facts.blocks.list.len()]);
        for (action, node) in actions.iter().zip(facts.blocks.graph.vertices.len() as u32..) {
            let block = facts.instances[action.instance].block as usize;
            by_block[action.place as usize..].iter_mut().for_each(|nodes| nodes[block].push(node));
        }
        let mut graph =
            ApplyGraph { facts, actions, edges: Vec::new(), depends_on_chance: false, is_sparse: false, by_block };
        if graph.connect(most_edges).is_err() {
            graph.is_sparse = true;
            graph.connect(limits::REBUILT_EDGES)?;
        }
        if facts.release.has(Switch::CbdSpreadsInApplyGraph) && graph.put_more_destroys_last() {
            graph.connect(limits::REBUILT_EDGES)?;
        }
        across_providers::leave_out_loops(&mut graph);
        graph.prune();
        Ok(graph)
    }

    /// The nodes of a block's actions, up to that place among their like.
    pub fn actions_of_block(&self, block: u32, up_to: Place) -> &[u32] {
        &self.by_block[up_to as usize][block as usize]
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
        let providers = self.facts.blocks.providers(self.instance(node)?);
        providers.get(self.facts.provider_choice).or(providers.first()).copied()
    }

    fn provider_is_guessed(&self, node: u32) -> bool {
        self.instance(node).is_some_and(|instance| self.facts.blocks.providers(instance).len() > 1)
    }

    /// The loops that hold an action. Any other is the configuration's own.
    pub fn components(&self) -> Vec<Vec<u32>> {
        let mut components =
            graph::cyclic_components(self.node_count(), self.edges.iter().map(|edge| (edge.from, edge.to)));
        components.retain(|members| members.iter().any(|&node| self.destroys(node)));
        components
    }

    /// Each set of nodes with the waits between them.
    pub fn describe(&self, memberships: &[Vec<u32>]) -> Vec<Component> {
        let mut places = vec![None; self.node_count()];
        for (number, members) in memberships.iter().enumerate() {
            members.iter().zip(0u32..).for_each(|(&node, place)| places[node as usize] = Some((number, place)));
        }
        let mut waits = vec![Vec::new(); memberships.len()];
        for edge in &self.edges {
            if let [Some((ours, from)), Some((theirs, to))] = [edge.from, edge.to].map(|end| places[end as usize])
                && ours == theirs
            {
                let is_guess = edge.by_chance || edge.reason == Reason::Provider && self.provider_is_guessed(edge.from);
                let certainty = if is_guess { Certainty::Inferred } else { Certainty::Derived };
                let references = Vec::from_iter(edge.reference);
                waits[ours].push(Wait { references, ..Wait::new(from, to, edge.reason, certainty) });
            }
        }
        let node = |&node: &u32| match self.action(node) {
            Some(action) => Node::of(&self.facts.instances[action.instance].address, &action.phase),
            None => self.facts.blocks.graph.node(node, Phase::Expand),
        };
        let component = |(members, waits): (&Vec<u32>, _)| Component {
            nodes: members.iter().map(node).collect(),
            waits: graph::merge_parallel(waits),
        };
        memberships.iter().zip(waits).map(component).collect()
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
