//! Gathers every cycle that the inputs show, each once and from its best evidence.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finding, Gap, Mismatch, conditions, printed, reported};
use crate::findings::moves::Shifts;
use crate::findings::{Context, Found};
use crate::graph::{self, Component, Wait};
use crate::infer;
use crate::model::plan::Plan;
use crate::rebuild;
use crate::rebuild::apply::{self, Blocks, Fitted, Stored};
use crate::terraform::address::{Address, Node};
use crate::terraform::behaviour::Switch;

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
}

impl From<Component> for FoundCycle {
    fn from(component: Component) -> FoundCycle {
        FoundCycle { component, ..FoundCycle::default() }
    }
}

/// `foreseen` is a state and the plan that was worked out for it, which stand in for those of the inputs.
pub fn find(context: &Context, foreseen: Option<(&Stored, &Plan)>) -> Found<Finding, Gap> {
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
    let plan = foreseen.map(|(_, plan)| plan).or_else(given_plan);
    let predicts = !is_reported && plan.is_some_and(|plan| plan.complete);
    let needs_state = foreseen.is_none() && (is_reported || predicts);
    let given_state = needs_state.then(|| Stored::merged(&clues.states, context.graph)).flatten();
    let given_state = given_state.map(|it| Stored { may_skip_refresh: predicts && !clues.refresh_ran, ..it });
    let stored = foreseen.map(|(stored, _)| stored).or(given_state.as_ref());
    let state = stored.map(|stored| &stored.state);
    let existing = state.iter().flat_map(|state| &state.objects).map(|object| &object.address);
    let planned = plan.iter().flat_map(|plan| &plan.changes).filter_map(|change| change.address.as_ref());
    let listed = at_apply.iter().copied().flatten().map(|node| &node.address);
    let blocks = state.is_some().then(|| Blocks::new(context.graph, existing.chain(planned).chain(listed)));
    let mut fitted = None;
    if let (Some(blocks), Some(stored)) = (&blocks, stored)
        && can_rebuild(context, &at_apply, plan, predicts)
    {
        match apply::fit(blocks, stored, plan, &at_apply) {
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
    let is_counted = |node: &Node| node.phase.destroys() && node.address.counters().next().is_some();
    let may_shift = cycles.iter().flat_map(|cycle| &cycle.component.nodes).any(is_counted);
    let shifts = if may_shift { Shifts::find(context, state, plan) } else { Shifts::default() };
    let explain = |cycle| super::explain(context, cycle, fitted.as_ref(), &shifts);
    // Starting threads would take longer than most single cycles do.
    let (findings, open): (Vec<Finding>, Vec<Vec<Gap>>) = match cycles.len() {
        0 | 1 => cycles.into_iter().map(explain).unzip(),
        _ => cycles.into_par_iter().map(explain).unzip(),
    };
    gaps.extend(open.concat());
    Found { findings, gaps }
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
