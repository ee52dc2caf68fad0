//! The waits between listed steps that hold whatever the missing inputs would say.

use itertools::Itertools;

use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Wait};
use crate::model::config::Role;
use crate::model::state::StoredObject;
use crate::rebuild::ConfigGraph;
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::behaviour::Switch;
use crate::terraform::ordering::{self, Link, Step};
use crate::terraform::release::Release;

/// Past this many steps the pairs of instances are too many to list.
const MOST_STEPS: usize = 1500;

/// The waits that references make between steps that are no destroys.
pub fn configured_waits(graph: &ConfigGraph, nodes: &[Node]) -> Vec<Wait> {
    let listed = nodes.iter().zip(0u32..).filter(|_| nodes.len() <= MOST_STEPS);
    let by_vertex = listed.filter_map(|(node, index)| Some((graph.find(node)?, index))).into_group_map();
    let mut waits = Vec::new();
    for (&vertex, waiters) in &by_vertex {
        for arc in graph.arcs_from(vertex).iter().filter(|arc| !arc.varies && !arc.at_apply) {
            let reference = arc.reference.map(|id| graph.config.reference(id).2);
            for (&from, &to) in waiters.iter().cartesian_product(by_vertex.get(&arc.to).into_iter().flatten()) {
                let (waiter, awaited) = (&nodes[from as usize], &nodes[to as usize]);
                // What a block waits for beyond its count depends on the release, and a literal key on the plan.
                let is_open = reference.is_some_and(|reference| {
                    let is_block = waiter.address.is_resource() && waiter.phase == Phase::Expand;
                    (is_block && reference.role != Role::Repetition)
                        || (reference.key.is_some() && reference.key != awaited.address.key)
                });
                let are_apart =
                    waiter.is_change() && awaited.is_change() && in_other_instances(&waiter.address, &awaited.address);
                if !is_open && !are_apart {
                    waits.push(Wait {
                        references: Vec::from_iter(arc.reference),
                        ..Wait::new(from, to, arc.reason, Certainty::Derived)
                    });
                }
            }
        }
    }
    for (node, from) in nodes.iter().zip(0..).filter(|(node, _)| node.phase == Phase::Destroy) {
        let (vertex, link) = (graph.block(&node.address), Link { at_destroy: true, ..Link::default() });
        let Some(reason) = ordering::between(graph.release, Step::Destroy { last: false }, Step::Setting, link).forward
        else {
            break;
        };
        for arc in graph.arcs_at_destroy.iter().filter(|arc| Some(arc.from) == vertex) {
            let wait = |&to| Wait {
                references: Vec::from_iter(arc.reference),
                ..Wait::new(from, to, reason, Certainty::Derived)
            };
            waits.extend(by_vertex.get(&arc.to).into_iter().flatten().map(wait));
        }
    }
    graph::merge_parallel(waits)
}

/// The waits between destroys that state's dependencies make. `objects` has each node's current object.
pub fn stored_waits(release: Release, nodes: &[Node], objects: &[Option<&StoredObject>]) -> Vec<Wait> {
    let destroys = nodes
        .iter()
        .zip(objects)
        .zip(0u32..)
        .filter(|((node, _), _)| node.phase.destroys() && nodes.len() <= MOST_STEPS);
    let destroys: Vec<(&StoredObject, u32)> =
        destroys.filter_map(|((_, object), index)| Some(((*object)?, index))).collect();
    let by_block = destroys.iter().into_group_map_by(|(object, _)| object.address.block());
    let step = Step::Destroy { last: false };
    let reason = ordering::between(release, step, step, Link { stored: true, ..Link::default() })
        .backward
        .unwrap_or(Reason::Unknown);
    let mut waits = Vec::new();
    for &(dependent, to) in &destroys {
        for &&(dependency, from) in dependent.dependencies.iter().filter_map(|block| by_block.get(block)).flatten() {
            let may_be_left_out = release.has(Switch::SkipsLoopsAcrossProviders)
                && (dependent.provider.is_none() || dependent.provider != dependency.provider);
            let may_be_reset = matches!(nodes[to as usize].phase, Phase::DestroyDeposed(_))
                && release.has(Switch::RefreshAddsDependencies)
                && !nodes.iter().any(|node| node.is_change() && node.address == dependent.address);
            if from != to
                && !may_be_left_out
                && !may_be_reset
                && !in_other_instances(&dependent.address, &dependency.address)
            {
                waits.push(Wait::new(from, to, reason, Certainty::Derived));
            }
        }
    }
    waits
}

/// Instances in different instances of one module never wait for each other directly.
pub fn in_other_instances(ours: &Address, theirs: &Address) -> bool {
    ours.module != theirs.module
        && ours.module.iter().map(|step| &step.name).eq(theirs.module.iter().map(|step| &step.name))
}
