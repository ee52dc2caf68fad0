//! Blocks that refer to themselves, which the graph of blocks does not show.

use itertools::Itertools;

use super::ConfigGraph;
use super::wiring::{ITEMS, installed};
use crate::evaluate::Evaluator;
use crate::evidence::{Certainty, Reason};
use crate::graph::{Component, Wait};
use crate::model::config::{Item, ItemKind, Reference, ReferenceId, Role};
use crate::terraform::address::{Node, Phase};
use crate::terraform::behaviour::Switch;

/// Beyond this many instances, a ring through them stands for the waits between every pair.
const MOST_JOINED_IN_FULL: usize = 200;

/// Each resource, local value or provider that is rejected for naming itself, with the first such reference. A
/// provider does so by calling one of its own functions.
pub fn self_references(graph: &ConfigGraph) -> Vec<(Node, ReferenceId)> {
    let (mut found, awaits_provider) = (Vec::new(), graph.release.has(Switch::FunctionsAwaitProvider));
    for (call, module) in installed(graph.config).unique_by(|(_, module)| &module.directory) {
        for (item, index) in module.items.iter().zip(0..) {
            let may_call_itself = awaits_provider && matches!(item.kind, ItemKind::Provider { .. });
            let is_rejected = |it: &Reference| item.is_self_reference(it) || may_call_itself && it.target == item.name;
            if let Some(position) = item.references.iter().position(is_rejected) {
                let address = graph.address(graph.first_vertex[call as usize] + ITEMS + index);
                found.push((
                    Node::of(&address, &Phase::Plain),
                    ReferenceId { call, item: index, reference: position as u32 },
                ));
            }
        }
    }
    found
}

/// The cycles among the instances of blocks that name themselves where that is allowed, as in a provisioner.
pub fn components_of_instances(graph: &ConfigGraph) -> Vec<Component> {
    let evaluator = Evaluator::new(graph.config);
    let joins_instances = |item: &Item| {
        let mut own =
            item.references.iter().filter(|reference| reference.target == item.name && reference.key.is_none());
        own.any(|it| matches!(it.role, Role::Argument | Role::DependsOn) && !item.is_self_reference(it))
    };
    let component = |vertex: u32| {
        graph.resource(vertex).and(graph.item(vertex)).filter(|item| joins_instances(item))?;
        let instances = evaluator.instances(&graph.address(vertex))?;
        let beside_first = instances.iter().take_while(|instance| instance.module == instances[0].module);
        let nodes = beside_first.map(|instance| Node::of(instance, &Phase::Plain)).collect_vec();
        (nodes.len() > 1).then(|| Component { waits: graph.waits_among(&nodes, true), nodes })
    };
    (0..graph.vertices.len() as u32).filter_map(component).collect()
}

/// The waits between instances of one block, which a reference to that block makes.
pub fn waits_between_instances(graph: &ConfigGraph, nodes: &[Node], vertices: &[Option<u32>]) -> Vec<Wait> {
    let Ok(&Some(vertex)) = vertices.iter().all_equal_value() else { return Vec::new() };
    let (Some(item), super::Vertex { call, kind: super::Kind::Item(index) }) =
        (graph.item(vertex), &graph.vertices[vertex as usize])
    else {
        return Vec::new();
    };
    let count = nodes.len();
    let others = if count <= MOST_JOINED_IN_FULL { count } else { 2 };
    let mut waits = Vec::new();
    for (reference, position) in item.references.iter().zip(0..).filter(|(reference, _)| reference.target == item.name)
    {
        let reason = if reference.role == Role::DependsOn { Reason::DependsOn } else { Reason::Reference };
        for (from, to) in (0..count).flat_map(|from| (1..others).map(move |ahead| (from, (from + ahead) % count))) {
            if reference.role != Role::DestroyProvisioner
                && (reference.key.is_none() || reference.key == nodes[to].address.key)
            {
                let references = vec![ReferenceId { call: *call, item: *index, reference: position }];
                waits.push(Wait { references, ..Wait::new(from as u32, to as u32, reason, Certainty::Derived) });
            }
        }
    }
    waits
}
