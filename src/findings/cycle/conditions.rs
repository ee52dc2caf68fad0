//! What decides whether the configuration cycles, where the inputs do not: the release, or what a run changes.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Gap;
use crate::evaluate::Evaluator;
use crate::findings::Context;
use crate::graph::Component;
use crate::model::config::{Config, ItemKind, Role};
use crate::model::plan::{Action, Change, Plan};
use crate::rebuild::ConfigGraph;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;
use crate::terraform::release::{Release, Tool};

/// The configuration's cycles, but for those that need a change which the plan does not make, or a block that has
/// no instances.
pub fn cycles(context: &Context, config: &Config, plan: Option<&Plan>, gaps: &mut Vec<Gap>) -> Vec<Component> {
    let (clues, mut cycles) = (context.clues, context.graph.components());
    if !clues.cycles.is_empty() || !clues.graphs.is_empty() {
        return cycles;
    }
    gaps.extend(by_release(context, config, &cycles));
    let evaluator = Evaluator::new(config);
    let has_none = |block: &&Address| evaluator.instances(block).is_some_and(|instances| instances.is_empty());
    cycles.retain(|cycle| {
        let Some(resources) = context.graph.changes_that_close(cycle) else { return true };
        let in_check = |address: &&Address| {
            let block = context.graph.block(address).and_then(|vertex| context.graph.resource(vertex));
            block.is_some_and(|block| block.in_check)
        };
        let checks = cycle.nodes.iter().map(|node| &node.address).filter(in_check).collect_vec();
        let closes = |change: &Change| {
            (change.action.creates() || change.action == Action::Update)
                && change.address.as_ref().is_some_and(|address| resources.contains(&&address.without_keys()))
        };
        let is_off = resources.iter().all(has_none) || !checks.is_empty() && checks.iter().all(has_none);
        let is_closed = plan.filter(|plan| plan.complete).map(|plan| plan.changes.iter().any(closes));
        let is_closed = if is_off { Some(false) } else { is_closed };
        if is_closed != Some(true) {
            let (resources, check) = (resources.into_iter().cloned().collect(), checks.first().copied().cloned());
            gaps.push(Gap::DependsOnChange { resources, check });
        }
        is_closed != Some(false)
    });
    cycles
}

fn by_release(context: &Context, config: &Config, ours: &[Component]) -> Vec<Gap> {
    let (assumed, mut found) = (context.release(), Vec::new());
    for other in other_releases(context, config) {
        let theirs = ConfigGraph::new(config, other).components();
        found.extend(only_in(ours, &theirs).map(|cycle| (cycle.clone(), assumed, other)));
        found.extend(only_in(&theirs, ours).map(|cycle| (cycle.clone(), other, assumed)));
    }
    let gap = |(cycle, with, without): (Component, Release, Release)| Gap::DependsOnRelease {
        through: cycle.nodes[0].address.clone(),
        line: cycle.waits.iter().flat_map(|wait| &wait.references).next().map(|&id| config.locate(id)),
        with,
        without,
        is_assumed: with == assumed,
    };
    found.into_iter().unique_by(|(cycle, ..)| cycle.nodes[0].address.clone()).map(gap).collect()
}

/// One possible release for each other way of ordering what this configuration uses.
fn other_releases(context: &Context, config: &Config) -> Vec<Release> {
    let modules = config.calls.iter().filter_map(|call| call.module.as_deref());
    let (mut has_triggers, mut differs_in_opentofu) = (false, false);
    for item in modules.flat_map(|module| &module.items) {
        let is_import = matches!(item.kind, ItemKind::Import { .. });
        for reference in &item.references {
            has_triggers |= matches!(reference.role, Role::BeforeChange | Role::ActionTrigger);
            differs_in_opentofu |= reference.target.starts_with("provider.") || is_import && reference.argument == "to";
        }
    }
    if context.named_release().is_some() || !has_triggers && !differs_in_opentofu {
        return Vec::new();
    }
    let is_possible = |release: &Release| {
        (release.has(Switch::Actions) || !has_triggers)
            && (release.tool == Tool::OpenTofu || context.release().tool != Tool::OpenTofu)
    };
    let possible = config.requirement().releases().into_iter().filter(is_possible);
    let way = |release: &Release| (release.tool, has_triggers && release.has(Switch::TriggerSteps));
    [context.release()].into_iter().chain(possible).unique_by(way).skip(1).collect()
}

/// The cycles that share no block with any of `others`.
fn only_in<'c>(cycles: &'c [Component], others: &[Component]) -> impl Iterator<Item = &'c Component> {
    let blocks: FxHashSet<Address> = others.iter().flat_map(|it| &it.nodes).map(|node| node.identity().0).collect();
    cycles.iter().filter(move |cycle| cycle.nodes.iter().all(|node| !blocks.contains(&node.identity().0)))
}
