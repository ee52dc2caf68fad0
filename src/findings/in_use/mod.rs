//! Destroys that were refused, as something still uses the object.

mod fixes;
mod objects;

use itertools::Itertools;

pub use fixes::{Assumption, Fix, Remedy};

use super::failed::{Failed, MOST_WITH_SOURCE};
use super::{Context, Found};
use crate::edit::Declared;
use crate::evaluate::Evaluator;
use crate::evidence::Certainty;
use crate::model::clues::{Diagnostic, Problem};
use crate::model::plan::Action;
use crate::terraform::address::Address;
use objects::Objects;

/// The cause is `None` where the inputs cannot tell.
pub type Finding = super::Finding<Subject, Option<Cause>, Remedy, Assumption>;

pub struct Subject {
    pub object: Failed,
    /// The resources that use it, as far as the inputs show them.
    pub users: Vec<User>,
    /// Where they show none: the types that the error speaks of, or else those that usually hold such an object.
    pub user_types: Vec<&'static str>,
}

pub struct User {
    pub address: Address,
    /// The error or state shows the use. Otherwise the configuration has a reference.
    pub is_seen: bool,
    /// State or the configuration has it depend on the object.
    pub depends: bool,
    /// The same run destroys it.
    pub goes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// A replacement destroys the old object before its users are given the new one.
    ReplacedTooEarly,
    /// The object leaves the configuration, and is destroyed before its users let go of it.
    RemovedTooEarly,
    /// Terraform does not know that the user depends on it.
    NoDependency,
    /// The new object exists, and something still has the old one.
    StillOnOldObject,
    /// Nothing in this state uses it.
    HeldOutside,
}

/// Why the object is destroyed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Replaced,
    /// It is replaced with `create_before_destroy`.
    Deposed,
    Removed,
    /// The run is a destroy.
    Destroyed,
}

/// The inputs do not show why the object was to go, or what uses it.
pub struct CauseIsGuessed;

pub fn find(context: &Context) -> Found<Finding, CauseIsGuessed> {
    let refusal = |error: &'_ Diagnostic| matches!(error.problem, Problem::InUse(_));
    let errors = context.clues.diagnostics.iter().filter(|error| refusal(error)).take(MOST_WITH_SOURCE).collect_vec();
    if errors.is_empty() {
        return Found { findings: Vec::new(), gaps: Vec::new() };
    }
    let (objects, evaluator) = (Objects::new(context), Evaluator::new(context.graph.config));
    let refused = errors.iter().filter_map(|error| match &error.problem {
        Problem::InUse(refusal) => Some((objects.refused(error, refusal, errors.len() == 1), refusal, *error)),
        _ => None,
    });
    let findings = refused.unique_by(|(refused, ..)| refused.object.clone()).map(|(refused, refusal, error)| {
        let fate = fate(context, &evaluator, &refused);
        let users = objects.users(&refused, refusal);
        let holders = refused.object.type_name.iter().flat_map(|it| context.providers.holders(it));
        let user_types = holders.filter(|_| users.is_empty()).max_set_by_key(|it| objects::is_spoken_of(it, refusal));
        let (cause, certainty) = cause(context, &refused, fate, &users).unzip();
        let certainty = certainty.filter(|_| refused.is_sure).unwrap_or(Certainty::Inferred);
        let declared = refused.object.absolute().and_then(|address| Declared::find(context.config?, address));
        let location = declared.map(|it| it.header()).or_else(|| super::failed::reported(error));
        let subject = Subject { object: refused.object, users, user_types };
        let fixes = fixes::fixes(context, &subject, cause);
        Finding { subject, cause, certainty, location, fixes, prevention: None }
    });
    let findings = findings.collect_vec();
    let lacks_input = context.config.is_none() || context.clues.states.is_empty();
    let is_guessed = lacks_input && findings.iter().any(|finding| finding.certainty == Certainty::Inferred);
    Found { findings, gaps: Vec::from_iter(is_guessed.then_some(CauseIsGuessed)) }
}

fn fate(context: &Context, evaluator: &Evaluator, refused: &objects::Refused) -> Option<(Fate, Certainty)> {
    let (clues, graph) = (context.clues, context.graph);
    let planned = clues.changes().filter(|change| refused.object.is(change.address.as_ref())).last();
    let fate = match planned.map(|change| change.action) {
        _ if refused.is_deposed => Fate::Deposed,
        _ if clues.is_whole_destroy => Fate::Destroyed,
        Some(Action::DeleteThenCreate | Action::Replace) => Fate::Replaced,
        Some(Action::CreateThenDelete) => Fate::Deposed,
        Some(Action::Delete) if clues.changes().any(|it| !matches!(it.action, Action::Delete | Action::Read)) => {
            Fate::Removed
        }
        // A plan that only destroys has no user to change first.
        Some(Action::Delete) if context.config.is_none() => return Some((Fate::Destroyed, Certainty::Inferred)),
        action => {
            let address = refused.object.absolute().filter(|it| context.config.is_some() && !graph.is_hidden(it))?;
            let instances = evaluator.instances(&address.without_keys()).filter(|_| refused.object.is_exact);
            let is_wanted = graph.block(address).is_some() && instances.is_none_or(|all| all.contains(address));
            return Some(match (is_wanted, action) {
                (true, Some(Action::Delete)) => (Fate::Destroyed, Certainty::Inferred),
                (true, _) => (Fate::Replaced, Certainty::Inferred),
                (false, _) => (Fate::Removed, Certainty::Inferred),
            });
        }
    };
    Some((fate, Certainty::Derived))
}

fn cause(
    context: &Context,
    refused: &objects::Refused,
    fate: Option<(Fate, Certainty)>,
    users: &[User],
) -> Option<(Cause, Certainty)> {
    let has_state = refused.object.address.is_some() && !context.clues.states.is_empty();
    let seen = if users.iter().any(|user| user.is_seen) { Certainty::Derived } else { Certainty::Inferred };
    if users.iter().any(|user| user.is_seen && !user.depends) {
        return Some((Cause::NoDependency, seen));
    }
    // A user that depends on it and is destroyed too has gone first.
    if has_state && users.iter().all(|user| user.goes) {
        return Some((Cause::HeldOutside, Certainty::Inferred));
    }
    let (fate, certainty) = fate?;
    Some(match fate {
        Fate::Replaced => (Cause::ReplacedTooEarly, certainty.min(seen)),
        Fate::Removed => (Cause::RemovedTooEarly, certainty.min(seen)),
        Fate::Deposed => (Cause::StillOnOldObject, certainty),
        Fate::Destroyed => (Cause::HeldOutside, Certainty::Inferred),
    })
}
