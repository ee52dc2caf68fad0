//! Fixes for cycles between creates and destroys.

mod candidates;
mod cause;
mod core_bugs;
mod moves;
mod simulate;
mod survivors;
pub mod tangle;
mod wording;

use crate::deadline::Deadline;
use crate::findings::cycle::destroy::tangle::Tangle;
use crate::findings::keep::Keep;
use crate::model::config::Config;
use crate::rebuild::apply::Fitted;
use crate::terraform::address::Address;
use crate::terraform::release::Release;
use crate::untyped::{Checked, Fix};
use simulate::{Trial, Verdict};

use super::{FoundCycle, diagnosis};
use crate::findings::Context;

pub type Finding = diagnosis::Finding<Subject>;

pub struct Subject;

pub fn explain(context: &Context, cycle: &FoundCycle, fitted: Option<&Fitted>) -> Finding {
    let named = context.named_release();
    let assumed = cycle.assumed.map(|assumed| Release { tool: context.release().tool, ..assumed.release });
    let release = named.or(assumed).unwrap_or(context.release());
    let tangle = Tangle::new(&cycle.component, fitted.map(|fitted| &fitted.candidates[0]), named);
    let (config, keep, deadline) = (context.config, context.keep, context.deadline);
    let case = Case { tangle: &tangle, fitted, config, release, fits: !cycle.is_rough, keep, deadline };
    diagnosis::finding(Subject, cause::between_destroys(&tangle, named), advise(&case), moves::prevention(&case))
}

/// A cycle, and whatever is known around it.
pub struct Case<'a> {
    pub tangle: &'a Tangle<'a>,
    pub fitted: Option<&'a Fitted<'a>>,
    pub config: Option<&'a Config>,
    /// The release that failed, or the likeliest.
    pub release: Release,
    /// The waits are known, or a guess at them explains the error.
    pub fits: bool,
    pub keep: &'a Keep,
    pub deadline: Deadline,
}

/// A way to reorder the user's change. Addresses are of blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Remedy {
    /// Move a shifted list's items to their new indexes in state.
    Unshift,
    /// Move objects to their new kind of key.
    Rekey,
    AddFlag(Vec<Address>),
    /// Apply these, and all that they wait for, before the rest.
    ApplyFirst(Vec<Address>),
    /// Destroy the instances of these that go for good, before the rest.
    DestroyFirst(Vec<Address>),
    SkipRefresh,
    DropFlag(Vec<Address>),
}

/// The best fix of each kind that the rebuilt graph does not refute, gentlest first.
pub fn advise(case: &Case) -> Vec<Fix> {
    let trial = case.fitted.and_then(|fitted| Trial::new(case.tangle, fitted));
    let mut fixes = Vec::new();
    for alternatives in candidates::by_kind(case) {
        let Some((remedy, verdict)) = best_of(alternatives, trial.as_ref(), case.deadline) else { continue };
        let wording::Worded { mut fix, is_risky } = wording::word(&remedy, case);
        if fix.locations.iter().any(|at| case.keep.covers_line(at)) {
            continue;
        }
        let moves_in_state = matches!(remedy, Remedy::Unshift | Remedy::Rekey) && !fix.commands.is_empty();
        match verdict {
            _ if moves_in_state && case.fitted.is_some_and(|fitted| fitted.has_moves) => {
                fix.assumption
                    .get_or_insert("State has these addresses already: no pending move gives them.".to_owned());
            }
            Verdict::Always if fix.patch.is_some() || !fix.commands.is_empty() => fix.checked = Checked::Graph,
            Verdict::Sometimes => {
                fix.assumption.get_or_insert("The run changes little beyond what the error lists.".to_owned());
            }
            _ => {}
        }
        let is_actionable = fix.patch.is_some() || !fix.commands.is_empty();
        fixes.push(((is_risky, verdict, !is_actionable && trial.is_some()), fix));
    }
    fixes.sort_by_key(|&(rank, _)| rank);
    let mut fixes: Vec<Fix> = fixes.into_iter().map(|(_, fix)| fix).collect();
    fixes.extend(wording::for_provisioner(case));
    fixes.extend(wording::in_two_changes(case, fixes.iter().any(|fix| fix.checked != Checked::None)));
    fixes
}

fn best_of(alternatives: Vec<Remedy>, trial: Option<&Trial>, deadline: Deadline) -> Option<(Remedy, Verdict)> {
    let Some(trial) = trial else { return Some((alternatives.into_iter().next()?, Verdict::Untried)) };
    let mut fallback = None;
    for remedy in alternatives {
        match trial.verdict(&remedy) {
            Some(Verdict::Always) => return Some((trial.narrowed(remedy), Verdict::Always)),
            Some(verdict) => fallback = fallback.or(Some((remedy, verdict))),
            None => {}
        }
        if deadline.has_passed() {
            break;
        }
    }
    fallback
}
