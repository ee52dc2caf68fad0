//! What a change will run into before any plan, beyond the cycles that `cycle` finds in the worked-out plan.

mod warnings;

pub use warnings::{Cause, Warning};

use super::{Context, Found, cycle};
use crate::foresee::{self, Baseline, Condition, Forecast, Revision};
use crate::terraform::address::Node;
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

pub enum Gap {
    /// There is a cycle if all of these changes are made.
    CyclesIf(Vec<Condition>),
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
        clues.graphs.iter().flat_map(|graph| &graph.names).any(|name| Node::parse(name).phase.destroys());
    let has_run = !clues.cycles.is_empty() || has_destroys || !clues.diagnostics.is_empty();
    let earlier =
        context.earlier.as_ref().map(|it| Baseline::Earlier(Revision { config: it.config, folder: Some(it.folder) }));
    let states = (!clues.states.is_empty()).then_some(Baseline::States(&clues.states));
    states.or(earlier).filter(|_| context.config.is_some() && !has_run && !clues.plans.iter().any(|plan| plan.complete))
}

pub fn forecast(context: &Context) -> Option<Forecast> {
    let baseline = baseline(context).filter(|_| context.release().has(Switch::TransitiveDependencies))?;
    let now = Revision { config: context.config?, folder: context.folder };
    foresee::forecast(now, context.graph, baseline, context.providers)
}

/// The warnings, and why finding no cycle is no all-clear.
pub fn find(context: &Context, forecast: Option<&Forecast>, cycles: &[cycle::Finding]) -> Found<Warning, Gap> {
    let Some(forecast) = forecast else {
        let is_asked = baseline(context).is_some() && cycles.is_empty();
        let is_old = !context.release().has(Switch::TransitiveDependencies);
        let gap = if is_old { Gap::OldRelease(context.release()) } else { Gap::EarlierCycle };
        return Found { findings: Vec::new(), gaps: Vec::from_iter(is_asked.then_some(gap)) };
    };
    let doubtful = match cycles.is_empty().then(|| forecast.conditions(context.graph, context.deadline)) {
        Some(Ok(conditions)) if !conditions.is_empty() => Some(Gap::CyclesIf(conditions)),
        Some(Err(_)) => Some(Gap::TooLarge),
        _ => None,
    };
    let unseen = (!forecast.unseen.is_empty()).then(|| Gap::Unseen(forecast.unseen.clone()));
    let cycling = cycles.iter().flat_map(|cycle| &cycle.component.nodes).map(|node| node.address.block()).collect();
    Found { findings: warnings::find(context, forecast, &cycling), gaps: doubtful.into_iter().chain(unseen).collect() }
}
