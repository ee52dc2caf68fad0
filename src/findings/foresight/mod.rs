//! What a change will run into before any plan, beyond the cycles that `cycle` finds in the worked-out plan.

mod warnings;

pub use warnings::{Cause, Moved, Warning};

use itertools::Itertools;

use super::{Context, Found, cycle};
use crate::foresee::{self, Baseline, Condition, Forecast, Revision};
use crate::rebuild::ConfigGraph;
use crate::rebuild::apply::TooLarge;
use crate::terraform::address::{Address, Node};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

pub enum Gap {
    /// There is a cycle if all of these changes are made.
    CyclesIf(Vec<Condition>),
    /// There is a cycle in a release that the project allows.
    CyclesIn {
        release: Release,
        assumed: Release,
        through: Vec<Address>,
    },
    /// These modules are not installed, and something in them may change.
    Unseen(Vec<String>),
    OldRelease(Release),
    /// The earlier revision has a cycle of its own, so it was never applied.
    EarlierCycle,
    TooLarge,
}

/// Whether the inputs ask what the next apply would do: they tell what exists, and hold no plan or error.
fn baseline<'a>(context: &Context<'a>) -> Option<Baseline<'a>> {
    let clues = context.clues;
    let has_destroys =
        || clues.graphs.iter().flat_map(|graph| &graph.names).any(|name| Node::parse(name).phase.destroys());
    let has_run = || !clues.cycles.is_empty() || has_destroys() || !clues.diagnostics.is_empty();
    let earlier =
        context.earlier.as_ref().map(|it| Baseline::Earlier(Revision { config: it.config, folder: Some(it.folder) }));
    let states = (!clues.states.is_empty()).then_some(Baseline::States(&clues.states));
    states
        .or(earlier)
        .filter(|_| context.config.is_some() && !has_run() && !clues.plans.iter().any(|plan| plan.complete))
}

pub fn forecast(context: &Context) -> Option<Forecast> {
    let baseline = baseline(context).filter(|_| context.release().has(Switch::TransitiveDependencies))?;
    let now = Revision { config: context.config?, folder: context.folder };
    foresee::forecast(now, context.graph, baseline, context.providers)
}

/// The warnings, and why finding no cycle is no all-clear.
pub fn find<'a>(
    context: &Context<'a>,
    forecast: Option<&'a Forecast>,
    cycles: &[cycle::Finding],
) -> Found<Warning<'a>, Gap> {
    let Some(forecast) = forecast else {
        let is_asked = baseline(context).is_some() && cycles.is_empty();
        let is_old = !context.release().has(Switch::TransitiveDependencies);
        let gap = if is_old { Gap::OldRelease(context.release()) } else { Gap::EarlierCycle };
        return Found { findings: Vec::new(), gaps: Vec::from_iter(is_asked.then_some(gap)) };
    };
    let is_open = cycles.is_empty() && forecast.may_destroy();
    let doubtful = if is_open { doubtful_cycle(context, forecast).unwrap_or(Some(Gap::TooLarge)) } else { None };
    let unseen = (!forecast.unseen.is_empty()).then(|| Gap::Unseen(forecast.unseen.clone()));
    let cycling = cycles.iter().flat_map(|cycle| &cycle.component.nodes).map(|node| node.address.block()).collect();
    Found { findings: warnings::find(context, forecast, &cycling), gaps: doubtful.into_iter().chain(unseen).collect() }
}

/// A cycle that takes another release than the one assumed, or changes that are not sure.
fn doubtful_cycle(context: &Context, forecast: &Forecast) -> Result<Option<Gap>, TooLarge> {
    let graphs = other_releases(context)
        .into_iter()
        .map(|release| ConfigGraph::new(context.graph.config, release))
        .collect_vec();
    for graph in &graphs {
        if let Some(cycle) = forecast.sure_cycle(graph)? {
            let blocks =
                cycle.nodes.iter().filter(|node| node.address.is_managed()).map(|node| node.address.without_keys());
            return Ok(Some(Gap::CyclesIn {
                release: graph.release,
                assumed: context.release(),
                through: blocks.unique().collect(),
            }));
        }
    }
    for graph in [context.graph].into_iter().chain(graphs.first()) {
        let conditions = forecast.conditions(graph, context.deadline)?;
        if !conditions.is_empty() {
            return Ok(Some(Gap::CyclesIf(conditions)));
        }
    }
    Ok(None)
}

/// Where no input names the release: the newest that the project allows for each other way of ordering destroys.
/// Those with bugs that make cycles of their own are left out, as few still run them.
fn other_releases(context: &Context) -> Vec<Release> {
    let order = |release: &Release| {
        [Switch::CbdSpreadsInApplyGraph, Switch::SkipsAfterAnyLoop, Switch::PrunesApplyGraph].map(|it| release.has(it))
    };
    let (assumed, requirement) = (context.release(), context.graph.config.requirement());
    let is_sound =
        |release: &Release| release.tool == assumed.tool && !release.has(Switch::DestroysLoopAcrossProviders);
    let opentofu = Some(Release::NEWEST_OPENTOFU).filter(|&release| requirement.allows(release));
    let others = requirement.releases().into_iter().filter(is_sound).chain(opentofu);
    [assumed].into_iter().chain(others.filter(|_| context.named_release().is_none())).unique_by(order).skip(1).collect()
}
