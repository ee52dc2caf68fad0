//! Expressions that fail because what they read is gone, as after a destroy that stopped half way.

mod guard;

use itertools::Itertools;

use super::failed::{MOST_WITH_SOURCE, items_at};
use super::{Context, Found};
use crate::edit::Edits;
use crate::evaluate::Evaluator;
use crate::evidence::Certainty;
use crate::model::clues::{Diagnostic, Place, Problem, Short, TooFewInstances};
use crate::model::config::Role;
use crate::report::command;
use crate::source::Location;
use crate::terraform::address::{Address, Object, join};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Tool;

/// The cause is `None` where the inputs cannot tell.
pub type Finding<'a> = super::Finding<Vec<Failure<'a>>, Option<Cause>, Remedy, Assumption>;
pub type Fix = super::Fix<Remedy, Assumption>;

/// One expression that failed.
pub struct Failure<'a> {
    pub error: &'a TooFewInstances,
    /// What it found empty or short: at least one value.
    pub gone: Vec<&'a Short>,
    pub at: Option<&'a Place>,
    /// The block or value that it stands in.
    pub owner: Option<&'a Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cause {
    Interrupted,
    /// The configuration asks for no such instance.
    NeverMade,
}

#[derive(Clone, Copy)]
pub enum Remedy {
    Guard,
    FinishDestroy,
    Upgrade,
    AskForInstance,
}

#[derive(Clone, Copy)]
pub enum Assumption {
    WasDestroying,
}

pub enum Gap {
    CauseIsUnknown,
}

/// One finding for all the failures that have the same cause, as one destroy leaves many behind.
pub fn find<'a>(context: &Context<'a>) -> Found<Finding<'a>, Gap> {
    let failures = context.clues.diagnostics.iter().filter_map(|it| Failure::of(it, context.clues.destroy_ran));
    let failures = failures.unique_by(|it| (it.at.map(|at| (&at.file, at.line)), it.owner, it.names().collect_vec()));
    let evaluator = Evaluator::new(context.graph.config);
    let groups = failures.into_group_map_by(|failure| cause(context, &evaluator, failure));
    let gaps = Vec::from_iter(groups.contains_key(&None).then_some(Gap::CauseIsUnknown));
    let groups = groups.into_iter().sorted_by_key(|(cause, _)| *cause);
    Found { findings: groups.map(|(cause, failures)| finding(context, cause, failures)).collect(), gaps }
}

impl<'a> Failure<'a> {
    fn of(diagnostic: &'a Diagnostic, destroy_ran: bool) -> Option<Failure<'a>> {
        let Problem::TooFewInstances(error) = &diagnostic.problem else { return None };
        let (gone, at) = (error.short(destroy_ran), diagnostic.at.as_ref());
        let named = diagnostic.address.as_ref().filter(|owner| !matches!(owner.object, Object::Opaque(_)));
        (!gone.is_empty()).then(|| Failure { error, gone, at, owner: named.or_else(|| at?.block.as_ref()) })
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.gone.iter().map(|value| value.name.as_str())
    }
}

fn cause(context: &Context, evaluator: &Evaluator, failure: &Failure) -> Option<(Cause, Certainty)> {
    let clues = context.clues;
    match (is_asked_for(context, evaluator, failure), clues.destroy_ran) {
        (Some((false, certainty)), _) => Some((Cause::NeverMade, certainty)),
        (_, true) if failure.gone.iter().all(|value| value.is_block) => Some((Cause::Interrupted, Certainty::Derived)),
        // An import, or a refresh before the first apply, also finds no instance of what the configuration has.
        (_, true) | (Some((true, _)), false) => Some((Cause::Interrupted, Certainty::Inferred)),
        // A plan that makes something is no destroy.
        (None, false) if clues.changes().any(|it| it.action.creates()) => Some((Cause::NeverMade, Certainty::Inferred)),
        (None, false) => None,
    }
}

/// Whether the configuration has an instance that would do. A variable may have had another value in that run.
fn is_asked_for(context: &Context, evaluator: &Evaluator, failure: &Failure) -> Option<(bool, Certainty)> {
    let (call, module, _) = items_at(context, failure.at?).exactly_one().ok()?;
    let mut certainty = Certainty::Derived;
    let has_enough = |value: &&Short| {
        if module.item(&value.name)?.references.iter().any(|it| it.role == Role::Repetition) {
            certainty = Certainty::Inferred;
        }
        let instances = evaluator.instances(&Address::parse(&join(call, &value.name)))?;
        Some(instances.iter().map(|instance| &instance.key).unique().count() > value.elements)
    };
    let answers = failure.gone.iter().map(has_enough).collect_vec();
    let is_asked_for = answers.contains(&Some(true));
    (is_asked_for || !answers.contains(&None)).then_some((is_asked_for, certainty))
}

fn finding<'a>(context: &Context, cause: Option<(Cause, Certainty)>, failures: Vec<Failure<'a>>) -> Finding<'a> {
    let (cause, certainty) = cause.unzip();
    let guard = guard(context, &failures);
    let reported = || failures.iter().find_map(|it| it.at).map(|at| Location::reported(&at.file, at.line));
    let location = guard.locations.first().cloned().or_else(reported);
    let mut fixes = vec![guard];
    if cause != Some(Cause::NeverMade) {
        let assumptions = Vec::from_iter(cause.is_none().then_some(Assumption::WasDestroying));
        fixes.push(Fix { assumptions, ..finish(context) });
        let may_have_bug = context.release().tool == Tool::Terraform && failures.iter().any(|it| it.error.is_recent);
        let has_bug = context.named_release().map(|release| release.has(Switch::DestroyNeedsEveryInstance));
        fixes.extend(has_bug.unwrap_or(may_have_bug).then(|| Fix::new(Remedy::Upgrade)));
    }
    if cause != Some(Cause::Interrupted) {
        fixes.push(Fix::new(Remedy::AskForInstance));
    }
    let certainty = certainty.unwrap_or(Certainty::Inferred);
    Finding { subject: failures, cause, certainty, location, fixes, prevention: None }
}

fn guard(context: &Context, failures: &[Failure]) -> Fix {
    let sites = failures.iter().take(MOST_WITH_SOURCE).map(|failure| guard::find(context, failure)).collect_vec();
    let locations = sites.iter().flatten().map(|site| site.at.clone()).unique().collect();
    let edits = sites.into_iter().map(|site| site?.edits).collect::<Option<Edits>>();
    let edits = edits.filter(|_| failures.len() <= MOST_WITH_SOURCE).and_then(|edits| edits.by_file());
    Fix { locations, edits: edits.unwrap_or_default(), ..Fix::new(Remedy::Guard) }
}

fn finish(context: &Context) -> Fix {
    let mut fix = Fix::new(Remedy::FinishDestroy);
    fix.commands.push(command::new(context.release().tool, &["destroy", "-refresh=false"], []));
    let stored = context.clues.states.last().into_iter().flat_map(|state| &state.objects).map(|it| &it.address);
    fix.effects.destroys = stored.filter(|address| address.is_managed()).unique().cloned().collect();
    fix
}
