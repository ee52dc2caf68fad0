//! What the replacement of one resource replaces in turn.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::edit::Declared;
use crate::evidence::Certainty;
use crate::findings::Context;
use crate::foresee::Ignored;
use crate::lexical::name_length;
use crate::model::config::Role;
use crate::model::plan::{Path, Step};
use crate::rebuild::Arc;
use crate::terraform::address::Address;

/// What becomes of a vertex. For a value, to be replaced is to change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Fate {
    Updated,
    Replaced,
}

/// A new object has new computed values, and each replaces a resource that takes it in an argument which cannot be
/// updated. An update passes on too, through `replace_triggered_by` and what the provider works out anew. `waiters`
/// holds the arcs to each vertex.
pub fn follows(context: &Context, replaced: u32, waiters: &HashMap<u32, Vec<&Arc>>) -> Vec<(Address, Certainty)> {
    let mut changed = FxHashMap::from_iter([((replaced, Fate::Replaced), Certainty::Derived)]);
    let mut stack = vec![(replaced, Fate::Replaced)];
    while let Some(awaited @ (vertex, fate)) = stack.pop() {
        for arc in waiters.get(&vertex).into_iter().flatten() {
            for (next, certainty) in passes_on(context, arc, fate).into_iter().flatten() {
                let (waiter, certainty) = ((arc.from, next), certainty.min(changed.get(&awaited).copied()));
                if let Some(certainty) = certainty.filter(|_| certainty > changed.get(&waiter).copied()) {
                    changed.insert(waiter, certainty);
                    stack.push(waiter);
                }
            }
        }
    }
    changed.retain(|&(vertex, fate), _| vertex != replaced && fate == Fate::Replaced);
    let all = changed.into_iter().map(|((vertex, _), certainty)| (context.graph.address(vertex), certainty));
    all.filter(|(address, _)| address.is_managed()).sorted().collect()
}

/// How sure it is that the fate of the awaited vertex brings each fate on the one that waits.
fn passes_on(context: &Context, arc: &Arc, fate: Fate) -> Option<[(Fate, Option<Certainty>); 2]> {
    let (module, item, reference) = context.config?.reference(arc.reference?);
    let [waiter, awaited] = [arc.from, arc.to].map(|vertex| context.graph.address(vertex));
    let known =
        |fact: Option<bool>| fact.map_or(Some(Certainty::Inferred), |holds| holds.then_some(Certainty::Derived));
    let after_name = module.text(reference.span).strip_prefix(&reference.target).unwrap_or_default();
    let attribute = after_name.split_once('.').map(|(_, rest)| &rest[..name_length(rest)]);
    let is_new = match (awaited.type_name().filter(|_| awaited.is_managed()), attribute) {
        (Some(_), None) if reference.role == Role::ReplaceTriggeredBy => Some(true),
        (Some(type_name), Some(name)) if fate == Fate::Updated => {
            (!context.providers.may_change_in_update(type_name, name)).then_some(false)
        }
        (Some(_), Some("id")) => Some(true),
        (Some(type_name), Some(name)) => {
            let attribute = context.providers.resource(type_name).and_then(|schema| schema.get(name));
            attribute.filter(|it| !(it.computed && it.is_argument())).map(|it| it.computed)
        }
        (Some(_), None) => None,
        (None, _) => attribute.is_none().then_some(true).or(reference.output.as_ref().map(|_| true)),
    };
    let is_ignored = || {
        let path = Path(reference.argument.split('.').map(|name| Step::Name(name.into())).collect());
        Declared::new(module, item).is_some_and(|declared| Ignored::of(&declared.block).covers(&path))
    };
    let (replaces, updates) = match (reference.role, waiter.type_name()) {
        (Role::ReplaceTriggeredBy, _) => (Some(true), Some(false)),
        (Role::Argument, Some(type_name)) if waiter.is_managed() && !is_ignored() => {
            let replaces = context.providers.replaces(type_name, &reference.argument);
            (replaces, replaces.map(|replaces| !replaces))
        }
        // A value that is made of several may be read for another of its parts.
        (Role::Argument, None) => {
            let is_alone = item.references.iter().filter(|other| other.argument == reference.argument).count() == 1;
            ((is_alone && !reference.argument.contains('.')).then_some(true), Some(false))
        }
        (Role::Argument, _) if waiter.is_managed() => return None,
        (Role::Argument | Role::Repetition, _) => (None, Some(false)),
        _ => return None,
    };
    Some([(Fate::Replaced, replaces), (Fate::Updated, updates)].map(|(fate, it)| (fate, known(is_new).min(known(it)))))
}
