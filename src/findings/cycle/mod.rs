//! From a cycle's graph to its finding: cut, cause, fixes and places.

pub mod configuration;
pub mod destroy;
mod diagnosis;
mod gather;
mod printed;
mod reported;

pub use gather::find;

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Context, gaps};
use crate::evidence::{Certainty, Reason};
use crate::findings::cycle::destroy::tangle::Tangle;
use crate::graph::{Adjacency, Component, Wait};
use crate::model::config::{Config, ReferenceId};
use crate::rebuild::apply::Fitted;
use crate::untyped::{Cut, Cycle, Detail, Edge, Finding, Fix, Gap, Location};
use crate::{cut, infer};
use diagnosis::Diagnosis;
use gather::FoundCycle;

/// A cause, and what to do about it.
struct Advice {
    diagnosis: Diagnosis,
    fixes: Vec<Fix>,
    prevention: Option<Fix>,
    blamed: Vec<u32>,
}

fn explain(context: &Context, cycle: FoundCycle, fitted: Option<&Fitted>) -> (Finding, Vec<Gap>) {
    let mut gaps = Vec::new();
    let at_apply = !cycle.of_units && infer::is_apply_graph(&cycle.component.nodes);
    let cut = smallest_cut(context, &cycle);
    let Advice { mut diagnosis, fixes, prevention, blamed } = match (cycle.of_units, at_apply) {
        (true, _) => for_units(&cycle.component, &cut),
        (_, true) => for_destroys(context, &cycle, fitted.filter(|_| !cycle.truncated)),
        _ => for_configuration(context, &cycle.component, &cut),
    };
    diagnosis.explanation.extend(fitted.filter(|_| cycle.predicted).map(prediction));
    if cycle.truncated {
        diagnosis.allow_for_missing_names();
        gaps.push(gaps::cut_off());
    }
    if cycle.component.waits.iter().any(|wait| wait.certainty == Certainty::Inferred) {
        gaps.push(gaps::guessed_waits(context, at_apply));
    }
    let edges = edges(&cycle.component, context.config);
    let own_line = || edges.iter().flat_map(|edge| &edge.locations).find(|at| !at.downloaded);
    let location = fixes.iter().find_map(|fix| fix.locations.first()).or_else(own_line).cloned();
    let cycle = Cycle {
        nodes: cycle.component.nodes,
        edges,
        blamed: if blamed == cut.edges { Vec::new() } else { blamed },
        cut,
        at_apply,
        truncated: cycle.truncated,
        cause: diagnosis.cause,
        assumed_release: cycle.assumed.map(|(_, words)| words),
        fixed_in: diagnosis.fixed_in,
        triggered_by: Vec::new(),
    };
    let Diagnosis { cause, certainty, headline, explanation, .. } = diagnosis;
    let finding = Finding {
        code: cause.into(),
        headline,
        explanation,
        certainty,
        root: None,
        location,
        detail: Detail::Cycle(cycle),
        fixes,
        prevention,
    };
    (finding, gaps)
}

fn prediction(fitted: &Fitted) -> String {
    let mut text =
        "Terraform stops on this with a cycle error before it changes anything: up to 1.1 in the apply, later \
                    at the end of the plan."
            .to_owned();
    if fitted.varies_by_run() {
        text += " It leaves out waits across providers by chance, so another run may list other steps, or get through.";
    }
    text
}

/// Among equally small cuts, prefers the one that most guesses share, and then waits that a person can remove.
fn smallest_cut(context: &Context, cycle: &FoundCycle) -> Cut {
    let Component { nodes, waits } = &cycle.component;
    let is_downloaded = |&id: &ReferenceId| context.config.is_some_and(|config| config.reference(id).0.downloaded);
    let reluctance = |wait: &Wait| match wait.reason {
        _ if !wait.reason.is_removable() || wait.references.iter().any(is_downloaded) => 3,
        Reason::DependentDestroyedFirst | Reason::Replacement | Reason::CreateBeforeDestroy => 2,
        _ => 1,
    };
    let mut reluctance: Vec<u8> = waits.iter().map(reluctance).collect();
    cycle.likeliest_cut.iter().for_each(|&wait| reluctance[wait as usize] = 0);
    let pairs: Vec<(u32, u32)> = waits.iter().map(|wait| (wait.from, wait.to)).collect();
    let solution = cut::fewest_edges(nodes.len(), &pairs, &reluctance, context.deadline);
    Cut { edges: solution.chosen, optimal: solution.optimal, lower_bound: solution.lower_bound }
}

fn for_configuration(context: &Context, component: &Component, cut: &Cut) -> Advice {
    let newest_lines = context.config.and_then(|config| context.options.newest_lines.get(&config.input));
    let advice = configuration::advise(&configuration::Case {
        component,
        cut: &cut.edges,
        config: context.config,
        release: context.told.release,
        keep: context.keep,
        newest_lines: newest_lines.map_or(&[], Vec::as_slice),
        deadline: context.deadline,
    });
    let diagnosis = configuration::in_configuration(component, context.config, &advice.blamed_references);
    Advice { diagnosis, fixes: advice.fixes, prevention: None, blamed: advice.blamed_waits }
}

fn for_destroys(context: &Context, cycle: &FoundCycle, fitted: Option<&Fitted>) -> Advice {
    let named = context.told.named();
    let assumed =
        cycle.assumed.as_ref().map(|&(release, _)| crate::Release { tool: context.told.release.tool, ..release });
    let release = named.or(assumed).unwrap_or(context.told.release);
    let tangle = Tangle::new(&cycle.component, fitted.map(|fitted| &fitted.candidates[0]), named);
    let case = destroy::Case {
        tangle: &tangle,
        fitted,
        config: context.config,
        release,
        fits: !cycle.is_rough,
        keep: context.keep,
        deadline: context.deadline,
    };
    let (fixes, prevention) = (destroy::advise(&case), destroy::prevention(&case));
    Advice { diagnosis: destroy::between_destroys(&tangle, named), fixes, prevention, blamed: Vec::new() }
}

fn for_units(component: &Component, cut: &Cut) -> Advice {
    let name = |node: u32| &component.nodes[node as usize].name;
    let waits = cut.edges.iter().map(|&wait| &component.waits[wait as usize]);
    let dependencies =
        crate::words::counting::listed(waits.map(|wait| format!("of {} on {}", name(wait.from), name(wait.to))));
    let fix = Fix {
        summary: format!("Remove a dependency from the loop, such as that {dependencies}."),
        notes: vec![
            "Look at the `dependency` and `dependencies` blocks, also in included files. If both sides need a value, \
             move what makes it into a unit of its own."
                .to_owned(),
        ],
        ..Fix::default()
    };
    Advice { diagnosis: diagnosis::between_units(component), fixes: vec![fix], prevention: None, blamed: Vec::new() }
}

fn edges(component: &Component, config: Option<&Config>) -> Vec<Edge> {
    let edge = |wait: &Wait| Edge {
        from: wait.from,
        to: wait.to,
        reason: wait.reason,
        certainty: wait.certainty,
        likelihood: wait.likelihood,
        locations: config.map_or_else(Vec::new, |config| {
            wait.references.iter().map(|&id| config.locate(id)).sorted().dedup().collect()
        }),
        via: None,
    };
    let mut edges: Vec<Edge> = component.waits.iter().map(edge).collect();
    if edges.iter().flat_map(|edge| &edge.locations).any(|at| at.downloaded) {
        let nearest = nearest_own_lines(component.nodes.len(), &edges);
        for edge in edges.iter_mut().filter(|edge| edge.locations.iter().any(|at| at.downloaded)) {
            edge.via = nearest[edge.to as usize].clone().map(Box::new);
        }
    }
    edges
}

/// For each node, the first line of the user's own that its waits lead to: the argument that feeds a module.
fn nearest_own_lines(node_count: usize, edges: &[Edge]) -> Vec<Option<Location>> {
    let mut nearest = vec![None; node_count];
    let mut queue = VecDeque::new();
    for edge in edges {
        if let (Some(at), None) = (edge.locations.iter().find(|at| !at.downloaded), &nearest[edge.from as usize]) {
            nearest[edge.from as usize] = Some(at.clone());
            queue.push_back(edge.from);
        }
    }
    let waiters = Adjacency::new(node_count, edges.iter().map(|edge| (edge.to, edge.from)));
    while let Some(node) = queue.pop_front() {
        for &waiter in waiters.successors(node) {
            if nearest[waiter as usize].is_none() {
                nearest[waiter as usize] = nearest[node as usize].clone();
                queue.push_back(waiter);
            }
        }
    }
    nearest
}
