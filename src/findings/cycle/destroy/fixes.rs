//! Chooses the fixes: the best of each kind, with the harmless first.

use std::collections::VecDeque;

use itertools::Itertools;

use super::candidates::{self, Candidate};
use super::remedy::{Action, Assumption, Note, Remedy, Split};
use super::roles::Roles;
use super::simulate::{Outcome, Simulation};
use super::{Fix, steps};
use crate::evidence::Certainty;
use crate::findings::cycle::has_holes;
use crate::findings::{Harm, harmless_first};
use crate::parallel;
use crate::report::Checked;
use crate::terraform::behaviour::Switch;

/// How often the candidates of one kind are widened to take in the users of what they delete.
const MOST_WIDENED: usize = 6;
/// With no more than this, a run is simulated sooner than a thread is started.
const FEW_INSTANCES: usize = 100;

/// Why a fix is worse than another, the gravest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    harm: Option<Certainty>,
    harms: usize,
    changes_names: bool,
    outcome: Outcome,
    lacks_steps: bool,
}

impl Drawbacks {
    const NONE: Drawbacks =
        Drawbacks { harm: None, harms: 0, changes_names: false, outcome: Outcome::Ends, lacks_steps: false };

    fn of(fix: &Fix, outcome: Outcome) -> Drawbacks {
        let is_tested = outcome != Outcome::Untested;
        let changes_names = |action: &Action| matches!(action, Action::AddCbd { prefixed, .. } if !prefixed.is_empty());
        Drawbacks {
            harm: fix.effects.harms.iter().map(|&(_, certainty)| certainty).max(),
            harms: fix.effects.harms.len(),
            changes_names: is_tested && fix.remedy.actions.iter().any(changes_names),
            outcome,
            lacks_steps: is_tested && !has_steps(fix),
        }
    }
}

pub fn find(roles: &Roles) -> Vec<Fix> {
    // With few cycles, each has its likeliest candidates tried whatever the time.
    if roles.facts.is_some_and(|facts| facts.blocks.graph.is_part()) && roles.context.deadline.has_passed() {
        return vec![Fix::new(Remedy { actions: vec![Action::Split(split(roles))], notes: vec![Note::OutOfTime] })];
    }
    let simulation = Simulation::new(roles);
    let best = |kind: Vec<Candidate>| match &simulation {
        Some(simulation) => best_of(roles, simulation, kind),
        None => ranked(roles, kind.first()?, Outcome::Untested),
    };
    let kinds = candidates::by_kind(roles);
    let is_large = roles.facts.is_some_and(|facts| facts.instances.len() > FEW_INSTANCES);
    let best = if is_large { parallel::map(kinds, best) } else { kinds.into_iter().map(best).collect() };
    let best = best.into_iter().flatten().sorted_by_key(|&(drawbacks, _)| drawbacks);
    let mut fixes = best.map(|(_, fix)| fix).collect_vec();
    fixes.extend(only_self(roles));
    let has_harmless = fixes.iter().any(|fix| fix.effects.harms.is_empty());
    // General advice is no rival to a fix that was tried on the rebuilt graph, whatever its harm.
    if simulation.is_none() || fixes.is_empty() {
        fixes.push(advice(Action::Split(split(roles))));
    }
    harmless_first(&mut fixes);
    let lacks_inputs = roles.context.config.is_none() || roles.context.clues.states.is_empty();
    let is_cut_off = roles.is_cut_off || has_holes(roles.component);
    if roles.facts.is_none() && (is_cut_off || lacks_inputs && !has_harmless && !roles.has_provider()) {
        fixes.insert(0, advice(Action::GiveMore { is_cut_off }));
    }
    fixes
}

/// The alternative with the fewest drawbacks, of those that the rebuilt graph does not refute.
fn best_of(roles: &Roles, simulation: &Simulation, alternatives: Vec<Candidate>) -> Option<(Drawbacks, Fix)> {
    let mut queue: VecDeque<_> = alternatives.into_iter().map(|candidate| (candidate, false)).collect();
    let (mut best, mut widened) = (None::<(Drawbacks, Fix)>, Vec::new());
    while let Some((candidate, is_widened)) = queue.pop_front() {
        if let Some(outcome) = simulation.outcome(&candidate) {
            let candidate =
                if is_widened || outcome != Outcome::Ends { candidate } else { simulation.narrowed(candidate) };
            let Some((drawbacks, fix)) = ranked(roles, &candidate, outcome) else { continue };
            for (harm, _) in fix.effects.harms.iter().filter(|_| widened.len() < MOST_WIDENED).collect_vec() {
                let Harm::DeletesInUse { deleted, users } = harm else { continue };
                for wider in candidates::widened(roles, &candidate, deleted, users).into_iter().rev() {
                    if wider != candidate && !widened.contains(&wider) {
                        widened.push(wider.clone());
                        queue.push_front((wider, true));
                    }
                }
            }
            // Moves alone are enough where they are likely to be.
            let is_enough = candidate.step.is_none() && drawbacks.harm.is_none() || drawbacks == Drawbacks::NONE;
            if best.as_ref().is_none_or(|(fewest, _)| drawbacks < *fewest) {
                best = Some((drawbacks, fix));
            }
            if is_enough {
                break;
            }
        }
        if roles.context.deadline.has_passed() {
            break;
        }
    }
    best
}

/// `None` if `--keep` rules it out.
fn ranked(roles: &Roles, candidate: &Candidate, outcome: Outcome) -> Option<(Drawbacks, Fix)> {
    let mut fix =
        steps::of(roles, candidate).filter(|it| !it.locations.iter().any(|at| roles.context.keep.covers_line(at)))?;
    let moves_in_state = candidate.moves && !fix.commands.is_empty();
    if moves_in_state && roles.fitted.is_some_and(|fitted| fitted.has_moves) {
        fix.assumptions.push(Assumption::NoPendingMove);
    } else if outcome == Outcome::LikelyEnds && fix.assumptions.is_empty() {
        fix.assumptions.push(Assumption::FewOtherChanges);
    } else if outcome == Outcome::Ends && has_steps(&fix) && !(moves_in_state && roles.doubts_shift()) {
        fix.checked = Checked::Graph;
        fix.remedy.notes.extend(fix.effects.harms.is_empty().then_some(Note::Harmless));
    }
    Some((Drawbacks::of(&fix, outcome), fix))
}

fn has_steps(fix: &Fix) -> bool {
    !fix.edits.is_empty() || !fix.commands.is_empty()
}

fn advice(action: Action) -> Fix {
    Fix::new(Remedy { actions: vec![action], notes: Vec::new() })
}

/// What a destroy-time provisioner needs can be kept in the resource's own state.
fn only_self(roles: &Roles) -> Option<Fix> {
    let waiters = roles.provisioner_waits().map(|it| roles.component.nodes[it.from as usize].address.without_keys());
    let mut fix = advice(Action::OnlySelf(Some(waiters.unique().collect_vec()).filter(|it| !it.is_empty())?));
    let references = roles.provisioner_waits().flat_map(|wait| &wait.references);
    let locations = references.filter_map(|&id| Some(roles.context.config?.locate(id)));
    fix.locations = locations.filter(|at| !at.downloaded).sorted().dedup().collect();
    if fix.locations.is_empty() {
        fix.assumptions.push(Assumption::HasProvisioner);
        fix.remedy.notes.extend(roles.release.has(Switch::DestroyAwaitsCount).then_some(Note::CountToo));
    }
    Some(fix)
}

fn split(roles: &Roles) -> Split {
    if !roles.leftovers.is_empty() {
        Split::ClearLeftovers
    } else if roles.has_provider() {
        Split::ProviderLast
    } else if roles.two_way.len() > 1 {
        Split::RemoveReference
    } else {
        Split::DependentsFirst
    }
}
