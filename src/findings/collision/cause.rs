//! Works out which object holds the name.

use std::sync::Arc;

use itertools::Itertools;

use super::{Case, keeps_name};
use crate::evaluate::Evaluator;
use crate::evidence::Certainty;
use crate::findings::Context;
use crate::findings::create_first::fixed_name;
use crate::findings::moves::{Rename, Shift, Shifts, renames_in};
use crate::model::clues::Holder;
use crate::model::plan::{Action, Change, Extent};
use crate::model::state::StoredObject;
use crate::terraform::address::Address;

#[derive(Clone)]
pub enum Cause {
    /// The object that this one replaces, as `create_before_destroy` keeps it for now.
    CreatedFirst,
    /// The object that this one replaces, which is forgotten and never destroyed.
    Forgotten,
    /// An object that this resource does not have in state.
    NotInState,
    /// The same object, which state has under another address.
    Moved(Rename),
    /// The same object, which state has under another index of its list.
    Shifted(Arc<Shift>),
    /// Another resource, to which the configuration gives the same name.
    Duplicate(Address),
    /// An object that was deleted not long before.
    StillDeleting,
    /// An object of another account, where all accounts share the names.
    Elsewhere,
    /// An object that a Helm chart also makes. The name of the release is free.
    InChart,
}

impl Cause {
    pub fn of_replacement(action: Action) -> Cause {
        if action == Action::CreateThenForget { Cause::Forgotten } else { Cause::CreatedFirst }
    }
}

/// Where a block's `create_before_destroy` comes from.
pub struct CreatesFirst {
    /// What the block itself says.
    pub own: Option<bool>,
    /// A dependent that passes it on, whatever the block says.
    pub dependent: Option<Address>,
}

impl CreatesFirst {
    pub fn of(context: &Context, address: &Address) -> Option<CreatesFirst> {
        let graph = context.graph;
        let own = graph.resource(graph.block(address)?)?.create_before_destroy;
        let dependent = graph.forced_by(&address.block()).as_deref().map(Address::parse);
        (own == Some(true) || dependent.is_some()).then_some(CreatesFirst { own, dependent })
    }
}

/// What all of a run's collisions are explained from.
pub struct Holders<'a> {
    evaluator: Evaluator<'a>,
    shifts: Shifts,
    renames: Vec<Rename>,
}

impl<'a> Holders<'a> {
    pub fn new(context: &Context<'a>) -> Holders<'a> {
        let plan = context.clues.plans.iter().rev().max_by_key(|plan| plan.complete);
        let renames = plan.map(|plan| renames_in(context, context.clues.states.last(), plan, &[])).unwrap_or_default();
        Holders { evaluator: Evaluator::new(context.graph.config), shifts: Shifts::of_inputs(context, plan), renames }
    }

    /// The error tells most where it names a `holder`; then a plan, then state, then the configuration.
    pub fn find(&self, case: &Case, holder: Option<Holder>) -> Option<(Cause, Certainty)> {
        let Case { subject, .. } = case;
        let found = match self.by_shift(case).or_else(|| self.by_plan(case, subject.change?)) {
            None => self.by_state(case),
            // A plan does not list an object that stays as it is.
            planned @ Some((Cause::NotInState, _)) => {
                self.by_state(case).filter(|(cause, _)| matches!(cause, Cause::Duplicate(_))).or(planned)
            }
            found => found,
        };
        let (cause, certainty) = match (holder, found) {
            (Some(Holder::DeletedObject), _) => return Some((Cause::StillDeleting, Certainty::Observed)),
            (Some(Holder::ChartObject), _) => return Some((Cause::InChart, Certainty::Observed)),
            (Some(Holder::OtherAccount), None | Some((Cause::NotInState | Cause::StillDeleting, _))) => {
                (Cause::Elsewhere, Certainty::Inferred)
            }
            // The old object may be the other account's, as when a bucket moves to another project.
            (_, found) => found.or_else(|| by_configuration(case))?,
        };
        Some((cause, if subject.resource.is_exact { certainty } else { Certainty::Inferred }))
    }

    /// The instance now stands for an item that another index had.
    fn by_shift(&self, case: &Case) -> Option<(Cause, Certainty)> {
        let address = case.subject.resource.exact()?;
        let takes_item = |shift: &&Arc<Shift>| {
            shift.index_of(address).is_some_and(|(_, index)| shift.moved().any(|(_, new)| new == index))
        };
        self.shifts.iter().find(takes_item).map(|shift| (Cause::Shifted(shift.clone()), shift.certainty()))
    }

    fn by_plan(&self, case: &Case, change: &Change) -> Option<(Cause, Certainty)> {
        let is_renamed =
            case.subject.naming.is_some() && change.extent == Extent::Whole && !keeps_name(case.context, change);
        Some(match change.action {
            Action::Create => self.moved_in_plan(case, change.address.as_ref()?),
            Action::NoOp | Action::Read | Action::Update | Action::Delete | Action::Forget => return None,
            _ if is_renamed => (Cause::NotInState, Certainty::Inferred),
            Action::DeleteThenCreate => (Cause::StillDeleting, Certainty::Inferred),
            Action::Replace => (Cause::CreatedFirst, Certainty::Inferred),
            action => (Cause::of_replacement(action), Certainty::Derived),
        })
    }

    /// A renamed block shows as one create and one delete.
    fn moved_in_plan(&self, case: &Case, created: &Address) -> (Cause, Certainty) {
        if let Some(rename) = self.renames.iter().find(|rename| rename.to == created.up_to(rename.to.places() - 1)) {
            return (
                Cause::Moved(rename.clone()),
                if rename.is_guess { Certainty::Inferred } else { Certainty::Derived },
            );
        }
        let clues = case.context.clues;
        let deleted = clues.changes().filter(|it| it.action == Action::Delete && it.type_name() == created.type_name());
        match &deleted.unique_by(|change| &change.address).collect_vec()[..] {
            // The plan shows no names to compare.
            [Change { address: Some(old), differences, .. }]
                if differences.is_empty() || case.subject.naming.is_none() =>
            {
                (moved(old, created, true), Certainty::Inferred)
            }
            [] if clues.plans.iter().all(|plan| plan.complete) => (Cause::NotInState, Certainty::Derived),
            _ => (Cause::NotInState, Certainty::Inferred),
        }
    }

    fn by_state(&self, case: &Case) -> Option<(Cause, Certainty)> {
        let (Context { clues, config, graph, .. }, subject) = (case.context, &case.subject);
        let (state, address) = clues.states.last().zip(subject.resource.address.as_ref())?;
        let alike = state.objects.iter().filter(|it| it.deposed.is_none() && it.address.is_managed());
        let (own, others): (Vec<_>, Vec<_>) = alike
            .filter(|object| object.address.type_name() == address.type_name())
            .partition(|object| subject.resource.is(Some(&object.address)));
        let wanted = |address: &Address| self.evaluator.argument(address, subject.naming?.argument).to_text();
        let name = wanted(address).filter(|_| subject.resource.is_exact);
        // `None` where either name is not known.
        let has_name = |object: &StoredObject| {
            Some(**name.as_ref()? == *object.values.attributes().get(subject.naming?.argument)?.as_str()?)
        };
        let is_orphan = |address: &Address| {
            let is_left_out =
                self.evaluator.instances(&address.without_keys()).is_some_and(|all| !all.contains(address));
            config.is_some() && !graph.is_hidden(address) && (graph.block(address).is_none() || is_left_out)
        };
        // After a failed create, the old object is still there only if it was to be destroyed last.
        if let Some(object) = own.iter().find(|object| has_name(object) != Some(false)) {
            let is_set = subject.creates_first.is_some() || object.create_before_destroy == Some(true);
            return Some((Cause::CreatedFirst, if is_set { Certainty::Derived } else { Certainty::Inferred }));
        }
        let holder = others.iter().filter(|object| has_name(object) == Some(true)).map(|it| &it.address).exactly_one();
        let orphan = others.iter().filter(|it| has_name(it).is_none() && is_orphan(&it.address)).exactly_one();
        // The same name may be free in another region or account, so none of these is sure.
        let cause = match (holder, orphan) {
            (Ok(old), _) if is_orphan(old) => moved(old, address, false),
            (Ok(other), _) if wanted(other) == name => Cause::Duplicate(other.clone()),
            (_, Ok(old)) => moved(&old.address, address, true),
            _ => Cause::NotInState,
        };
        Some((cause, Certainty::Inferred))
    }
}

fn moved(from: &Address, to: &Address, is_guess: bool) -> Cause {
    Cause::Moved(Rename { from: from.clone(), to: to.clone(), is_guess })
}

fn by_configuration(case: &Case) -> Option<(Cause, Certainty)> {
    let declared = case.declared.as_ref()?;
    let cause = match case.subject.creates_first {
        Some(_) => fixed_name(declared, case.subject.naming?).map(|_| Cause::CreatedFirst)?,
        None => Cause::NotInState,
    };
    Some((cause, Certainty::Inferred))
}
