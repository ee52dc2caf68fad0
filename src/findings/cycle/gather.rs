//! Gathers every cycle that the inputs show, each once and from its best evidence.

use rustc_hash::{FxHashMap, FxHashSet};

use super::destroy::Moved;
use super::{Finding, Gap, Mismatch, conditions, printed, reported};
use crate::findings::moves::{self, Shifts};
use crate::findings::{Context, Found};
use crate::foresee::{self, Baseline, Forecast, Revision};
use crate::graph::{self, Component, Wait};
use crate::infer;
use crate::model::plan::Plan;
use crate::rebuild::apply::{self, Blocks, Fitted, Parts, Stored};
use crate::terraform::address::{Address, Node};
use crate::terraform::behaviour::Switch;
use crate::{parallel, rebuild};

/// A cycle with its waits, as well as they are known.
#[derive(Default)]
pub struct FoundCycle {
    pub component: Component,
    pub truncated: bool,
    /// Indexes of the waits that most guesses would cut.
    pub likeliest_cut: Vec<u32>,
    /// The release that guesses assume, and its range in words.
    pub assumed: Option<infer::Assumed>,
    /// No guess explains the names and their order.
    pub is_rough: bool,
    /// Its nodes are Terragrunt units.
    pub of_units: bool,
    /// Terraform has not reported it: tfknot found it in a plan.
    pub predicted: bool,
    /// It comes after more cycles than anyone reads.
    pub is_one_of_very_many: bool,
}

impl From<Component> for FoundCycle {
    fn from(component: Component) -> FoundCycle {
        FoundCycle { component, ..FoundCycle::default() }
    }
}

/// With more cycles than this, each is explained from its own part of the facts.
const FEW_CYCLES: usize = 8;
/// Past this many cycles, advice from names alone has only the best fix.
const MOST_WITH_ALTERNATIVES: usize = 100;

/// `foreseen` has a state and the plan that was worked out for it, which stand in for those of the inputs.
pub fn find(context: &Context, foreseen: Option<&Forecast>) -> Found<Finding, Gap> {
    let (clues, release, mut gaps) = (context.clues, context.release(), Vec::new());
    let errors: Vec<Vec<Node>> =
        clues.cycles.iter().map(|error| error.names.iter().map(|name| Node::parse(name)).collect()).collect();
    let (mut cycles, unprinted) = printed::cycles(context, &errors);
    let whole_errors =
        unprinted.iter().filter(|&&error| !clues.cycles[error].truncated).map(|&error| &errors[error][..]);
    let at_apply = cycles.iter().map(|cycle| &cycle.component.nodes[..]).chain(whole_errors);
    let at_apply: Vec<&[Node]> = at_apply.filter(|nodes| infer::is_apply_graph(nodes)).collect();
    let is_reported = !at_apply.is_empty() || errors.iter().any(|nodes| infer::is_apply_graph(nodes));

    let given_plan = || clues.plans.iter().rev().max_by_key(|plan| (plan.complete, plan.release.is_some()));
    let plan = foreseen.map(|forecast| &forecast.sure).or_else(given_plan);
    let predicts = !is_reported && plan.is_some_and(|plan| plan.complete);
    let needs_state = foreseen.is_none() && (is_reported || predicts);
    let given_state = needs_state.then(|| Stored::merged(&clues.states, context.graph)).flatten();
    let given_state = given_state.map(|it| Stored { may_skip_refresh: predicts && !clues.refresh_ran, ..it });
    let stored = foreseen.map(|forecast| &forecast.stored).or(given_state.as_ref());
    let state = stored.map(|stored| &stored.state);
    // An error lists only the steps of its cycle, and the rest of the change matters to a fix too.
    let forecast = (is_reported && plan.is_none() && state.is_some()).then(|| forecast(context)).flatten();
    let likely_plan = forecast.as_ref().map(|it| Plan { complete: false, ..it.sure.clone() });
    let existing = state.iter().flat_map(|state| &state.objects).map(|object| &object.address);
    let planned = plan.iter().flat_map(|plan| &plan.changes).filter_map(|change| change.address.as_ref());
    let listed = at_apply.iter().copied().flatten().map(|node| &node.address);
    let blocks = state.is_some().then(|| Blocks::new(context.graph, existing.chain(planned).chain(listed)));
    let mut fitted = None;
    if let (Some(blocks), Some(stored)) = (&blocks, stored)
        && can_rebuild(context, &at_apply, plan, predicts)
    {
        let likely = likely_plan.as_ref().and_then(|plan| apply::fit(blocks, stored, Some(plan), &at_apply).ok()?);
        match likely.map_or_else(|| apply::fit(blocks, stored, plan, &at_apply), |fitted| Ok(Some(fitted))) {
            Ok(None) if context.config.is_some() => {
                gaps.push(Gap::StateDoesNotFit { input: stored.state.input.clone(), release })
            }
            Ok(fit) => fitted = fit,
            Err(apply::TooLarge) => gaps.push(Gap::TooLargeToRebuild),
        }
    }

    gaps.extend(fitted.as_ref().filter(|fitted| fitted.is_sparse).map(|_| Gap::TooManyWaits));
    let mut rebuilt = fitted.as_ref().map(Fitted::components).unwrap_or_default();
    for cycle in &mut cycles {
        add_reasons(context, &mut cycle.component, &rebuilt);
    }
    for error in unprinted {
        let nodes = &errors[error];
        cycles.push(match rebuilt.iter().position(|component| component.nodes == *nodes) {
            Some(exact) => rebuilt.swap_remove(exact).into(),
            None => reported::complete(context, &clues.cycles[error], nodes, state, &mut gaps),
        });
    }
    match &fitted {
        Some(fitted) if predicts && fitted.always_cycles() => {
            cycles.extend(rebuilt.into_iter().map(|component| FoundCycle { predicted: true, ..component.into() }));
        }
        Some(fitted) if predicts => gaps.extend(fitted.undecided().map(|open| Gap::PlanMayCycle(open, release))),
        _ => {}
    }
    add_unreported(context, plan, &mut cycles, &mut gaps);
    let is_counted = |node: &Node| node.phase.destroys() && node.address.is_counted();
    let may_shift = cycles.iter().flat_map(|cycle| &cycle.component.nodes).any(is_counted);
    let shifts = if may_shift { Shifts::find(context, state, plan) } else { Shifts::default() };
    let alike = foreseen.or(forecast.as_ref()).map_or(&[][..], |forecast| &forecast.look_alikes);
    let renames = plan.filter(|plan| plan.complete).or(likely_plan.as_ref());
    let renames = renames.filter(|_| !cycles.is_empty()).map(|plan| moves::renames_in(context, state, plan, alike));
    let moved = Moved { shifts, renames };
    cycles.iter_mut().skip(MOST_WITH_ALTERNATIVES).for_each(|cycle| cycle.is_one_of_very_many = true);
    let parts = fitted.as_ref().filter(|_| cycles.len() > FEW_CYCLES).map(Parts::new);
    let explain = |cycle: FoundCycle| match &parts {
        Some(parts) => {
            parts.around(&cycle.component.clone(), |part| super::explain(context, cycle, Some(part), &moved))
        }
        None => super::explain(context, cycle, fitted.as_ref(), &moved),
    };
    let (findings, open): (Vec<Finding>, Vec<Vec<Gap>>) = parallel::map(cycles, explain).into_iter().unzip();
    gaps.extend(open.concat());
    Found { findings, gaps }
}

fn forecast(context: &Context) -> Option<Forecast> {
    let now = Revision { config: context.config?, folder: context.folder };
    foresee::forecast(now, context.graph, Baseline::States(&context.clues.states), context.providers)
}

/// The rules are complete from 0.12.14, where state's dependencies became transitive. Without a plan, every
/// listed step has to be in sight.
fn can_rebuild(context: &Context, reported: &[&[Node]], plan: Option<&Plan>, predicts: bool) -> bool {
    let is_visible = |node: &Node| !context.graph.is_hidden(&node.address);
    context.release().has(Switch::TransitiveDependencies)
        && (predicts && plan.is_some() || !reported.is_empty() && reported.iter().copied().flatten().all(is_visible))
}

/// Gives printed waits the reasons and references that the rules find for them.
fn add_reasons(context: &Context, component: &mut Component, rebuilt: &[Component]) {
    if context.config.is_none() {
        return;
    }
    let derived = match rebuilt.iter().find(|other| other.nodes == component.nodes) {
        Some(other) => other.waits.clone(),
        None => reported::configured_waits(context, &component.nodes),
    };
    let derived: FxHashMap<(u32, u32), Wait> = derived.into_iter().map(|wait| ((wait.from, wait.to), wait)).collect();
    for wait in &mut component.waits {
        if let Some(same) = derived.get(&(wait.from, wait.to)) {
            (wait.reason, wait.references) = (same.reason, same.references.clone());
        }
    }
}

/// Adds the configuration's cycles that no error or graph showed.
fn add_unreported(context: &Context, plan: Option<&Plan>, cycles: &mut Vec<FoundCycle>, gaps: &mut Vec<Gap>) {
    let Some(config) = context.config else { return };
    let block = |node: &Node| (node.identity().0.without_keys(), node.phase == crate::terraform::address::Phase::Close);
    let mut seen_in: FxHashMap<(Address, bool), usize> = FxHashMap::default();
    for (index, cycle) in cycles.iter().enumerate().filter(|(_, cycle)| !infer::is_apply_graph(&cycle.component.nodes))
    {
        seen_in.extend(cycle.component.nodes.iter().map(|node| (block(node), index)));
    }
    let configured = conditions::cycles(context, config, plan, gaps);
    for component in configured.into_iter().chain(rebuild::components_of_instances(context.graph)) {
        let unlisted = || component.nodes.iter().filter(|node| !seen_in.contains_key(&block(node)));
        let overlaps: FxHashSet<usize> =
            component.nodes.iter().filter_map(|node| seen_in.get(&block(node)).copied()).collect();
        match overlaps.into_iter().min().map(|index| &mut cycles[index]) {
            None => cycles.push(component.into()),
            Some(cut_off)
                if cut_off.truncated
                    && !graph::is_one_component(cut_off.component.nodes.len(), &cut_off.component.waits) =>
            {
                *cut_off = component.into()
            }
            Some(cut_off)
                if cut_off.truncated
                    && unlisted().next().is_some()
                    && cut_off.component.nodes.iter().all(|node| context.graph.settles(node)) =>
            {
                *cut_off = component.into();
            }
            // Terraform lists only the resources that the run changes.
            Some(_) if context.graph.changes_that_close(&component).is_some() => {}
            Some(listed) if !listed.truncated && unlisted().any(|node| node.address.is_resource()) => {
                gaps.push(Gap::StaleCheckout { directory: config.input.clone(), mismatch: Mismatch::LargerCycle });
            }
            Some(_) => {}
        }
    }
}
