//! What the replacement of one resource replaces in turn.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::evidence::Certainty;
use crate::findings::Context;
use crate::lexical::name_length;
use crate::model::config::Role;
use crate::rebuild::Arc;
use crate::terraform::address::Address;

/// A new object has new computed values, and each replaces a resource that takes it in an argument which cannot be
/// updated. `waiters` holds the arcs to each vertex.
pub fn follows(context: &Context, replaced: u32, waiters: &HashMap<u32, Vec<&Arc>>) -> Vec<(Address, Certainty)> {
    let mut changed = FxHashMap::from_iter([(replaced, Certainty::Derived)]);
    let mut stack = vec![replaced];
    while let Some(vertex) = stack.pop() {
        for arc in waiters.get(&vertex).into_iter().flatten() {
            let certainty = passes_on(context, arc).min(changed.get(&vertex).copied());
            if let Some(certainty) = certainty.filter(|_| certainty > changed.get(&arc.from).copied()) {
                changed.insert(arc.from, certainty);
                stack.push(arc.from);
            }
        }
    }
    changed.remove(&replaced);
    let all = changed.into_iter().map(|(vertex, certainty)| (context.graph.address(vertex), certainty));
    all.filter(|(address, _)| address.is_managed()).sorted().collect()
}

/// How sure it is that a change of the awaited vertex changes a value that waits, or replaces a resource that does.
fn passes_on(context: &Context, arc: &Arc) -> Option<Certainty> {
    let (module, item, reference) = context.config?.reference(arc.reference?);
    let [waiter, awaited] = [arc.from, arc.to].map(|vertex| context.graph.address(vertex));
    let known =
        |fact: Option<bool>| fact.map_or(Some(Certainty::Inferred), |holds| holds.then_some(Certainty::Derived));
    let after_name = module.text(reference.span).strip_prefix(&reference.target).unwrap_or_default();
    let attribute = after_name.split_once('.').map(|(_, rest)| &rest[..name_length(rest)]);
    let is_new = match (awaited.type_name().filter(|_| awaited.is_managed()), attribute) {
        (Some(_), Some("id")) => Some(true),
        (Some(type_name), Some(name)) => {
            let attribute = context.providers.resource(type_name).and_then(|schema| schema.get(name));
            attribute.filter(|it| !(it.computed && it.is_argument())).map(|it| it.computed)
        }
        (Some(_), None) => None,
        (None, _) => attribute.is_none().then_some(true).or(reference.output.as_ref().map(|_| true)),
    };
    let takes = match (reference.role, waiter.type_name()) {
        (Role::ReplaceTriggeredBy, _) if attribute.is_none() => return Some(Certainty::Derived),
        (Role::ReplaceTriggeredBy, _) => Some(true),
        (Role::Argument, Some(type_name)) if waiter.is_managed() => {
            context.providers.replaces(type_name, &reference.argument)
        }
        // A value that is made of several may be read for another of its parts.
        (Role::Argument, None) => {
            let is_alone = item.references.iter().filter(|other| other.argument == reference.argument).count() == 1;
            (is_alone && !reference.argument.contains('.')).then_some(true)
        }
        (Role::Argument | Role::Repetition, _) => None,
        _ => Some(false),
    };
    known(is_new).min(known(takes))
}
