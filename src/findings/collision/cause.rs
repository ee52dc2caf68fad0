//! Works out which object holds the name.

use itertools::Itertools;

use super::{Case, keeps_name};
use crate::evidence::Certainty;
use crate::findings::Context;
use crate::model::clues::Holder;
use crate::model::plan::{Action, Change, Extent, Hidden};
use crate::terraform::address::Address;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause<'a> {
    /// The object that this one replaces, as `create_before_destroy` keeps it for now.
    CreatedFirst,
    /// An object that this resource does not have in state.
    NotInState,
    /// The same object, which state has under that address.
    Moved(&'a Address),
    /// An object that was deleted not long before.
    StillDeleting,
    /// An object of another account, where all accounts share the names.
    Elsewhere,
    /// An object that a Helm chart also makes. The name of the release is free.
    InChart,
}

/// Where a block's `create_before_destroy` comes from.
pub struct CreatesFirst {
    pub is_own: bool,
    /// A dependent that passes it on, whatever the block itself says.
    pub dependent: Option<Address>,
}

impl CreatesFirst {
    pub fn of(context: &Context, address: &Address) -> Option<CreatesFirst> {
        let graph = context.graph;
        let is_own = graph.resource(graph.block(address)?)?.create_before_destroy == Some(true);
        let dependent = graph.forced_by(&address.block()).as_deref().map(Address::parse);
        (is_own || dependent.is_some()).then_some(CreatesFirst { is_own, dependent })
    }
}

/// The error tells most where it names a `holder`; then a plan, then state, then the configuration.
pub fn find<'a>(case: &Case<'_, 'a>, holder: Option<Holder>) -> Option<(Cause<'a>, Certainty)> {
    let found = case.subject.change.and_then(|change| by_plan(case, change)).or_else(|| by_state(case));
    let (cause, certainty) = match (holder, found) {
        // The old object may be the other account's, as when a bucket moves to another project.
        (Some(Holder::OtherAccount), Some(found @ (Cause::CreatedFirst | Cause::Moved(_), _))) => found,
        (Some(Holder::OtherAccount), _) => return Some((Cause::Elsewhere, Certainty::Inferred)),
        (Some(Holder::DeletedObject), _) => return Some((Cause::StillDeleting, Certainty::Observed)),
        (Some(Holder::ChartObject), _) => return Some((Cause::InChart, Certainty::Observed)),
        (None, _) => found.or_else(|| by_configuration(case))?,
    };
    Some((cause, if case.subject.resource.is_exact { certainty } else { Certainty::Inferred }))
}

fn by_plan<'a>(case: &Case<'_, 'a>, change: &'a Change) -> Option<(Cause<'a>, Certainty)> {
    let is_renamed = case.rule.is_some() && change.extent == Extent::Whole && !keeps_name(change);
    Some(match change.action {
        Action::Create => moved_in_plan(case, change),
        Action::NoOp | Action::Read | Action::Update | Action::Delete | Action::Forget => return None,
        _ if is_renamed => (Cause::NotInState, Certainty::Inferred),
        Action::DeleteThenCreate => (Cause::StillDeleting, Certainty::Inferred),
        Action::Replace => (Cause::CreatedFirst, Certainty::Inferred),
        Action::CreateThenDelete | Action::CreateThenForget => (Cause::CreatedFirst, Certainty::Derived),
    })
}

/// A renamed block shows as one create and one delete.
fn moved_in_plan<'a>(case: &Case<'_, 'a>, created: &'a Change) -> (Cause<'a>, Certainty) {
    let name = |change: &'a Change| -> Option<&'a Hidden> {
        let argument = case.rule?.argument;
        let named = change.differences.iter().find(|difference| difference.path.names().eq(argument.split('.')))?;
        named.after.hidden().or(named.before.hidden())
    };
    let clues = case.context.clues;
    let deleted = clues.changes().filter(|it| it.action == Action::Delete && it.type_name() == created.type_name());
    let deleted = deleted.filter_map(|change| Some((change.address.as_ref()?, name(change).zip(name(created)))));
    let deleted = deleted.unique_by(|(address, _)| *address).collect_vec();
    match (deleted.iter().find(|(_, names)| names.is_some_and(|(old, new)| old == new)), &deleted[..]) {
        (Some((address, _)), _) => (Cause::Moved(address), Certainty::Derived),
        (None, [(address, None)]) => (Cause::Moved(address), Certainty::Inferred),
        (None, []) if clues.plans.iter().all(|plan| plan.complete) => (Cause::NotInState, Certainty::Derived),
        _ => (Cause::NotInState, Certainty::Inferred),
    }
}

fn by_state<'a>(case: &Case<'_, 'a>) -> Option<(Cause<'a>, Certainty)> {
    let (Context { clues, config, graph, .. }, resource) = (case.context, &case.subject.resource);
    let state = clues.states.last().filter(|_| resource.address.is_some())?;
    let current = state.objects.iter().filter(|object| object.deposed.is_none() && object.address.is_managed());
    // After a failed create, the old object is still there only if it was to be destroyed last.
    if let Some(object) = current.clone().find(|object| resource.is(Some(&object.address))) {
        let is_set = case.subject.creates_first.is_some() || object.create_before_destroy == Some(true);
        return Some((Cause::CreatedFirst, if is_set { Certainty::Derived } else { Certainty::Inferred }));
    }
    let is_orphan = |address: &&Address| {
        let is_undeclared = config.is_some() && graph.block(address).is_none() && !graph.is_hidden(address);
        address.type_name() == resource.type_name.as_deref() && is_undeclared
    };
    Some(match current.map(|object| &object.address).filter(is_orphan).exactly_one() {
        Ok(address) => (Cause::Moved(address), Certainty::Inferred),
        Err(_) => (Cause::NotInState, Certainty::Inferred),
    })
}

fn by_configuration<'a>(case: &Case) -> Option<(Cause<'a>, Certainty)> {
    let declared = case.declared.as_ref()?;
    let cause = match case.subject.creates_first {
        Some(_) => declared.fixed_name(case.rule?).map(|_| Cause::CreatedFirst)?,
        None => Cause::NotInState,
    };
    Some((cause, Certainty::Inferred))
}
