//! Signs that the items which stay in a shifted list would be replaced even at their new indexes.

use std::collections::BTreeSet;

use crate::edit::declared::{Declared, Written};
use crate::findings::moves::Shift;
use crate::model::config::Role;
use crate::read::config::syntax::{Body, Expr};
use crate::rebuild::apply::{Facts, Fate, Instance};
use crate::terraform::address::Key;

/// Longer strings are documents, which providers reformat.
const LONGEST_COMPARED: usize = 80;

/// The blocks over the list that seem to change for another reason too.
pub fn changing(facts: &Facts, shift: &Shift) -> BTreeSet<u32> {
    let (members, others): (Vec<&Instance>, Vec<&Instance>) =
        facts.instances.iter().partition(|instance| shift.index_of(&instance.address).is_some());
    let counted: BTreeSet<u32> = members.iter().map(|instance| instance.block).collect();
    let followers = followers(facts, shift);
    let stays_put = |instance: &Instance| {
        !followers.contains(&instance.block)
            && shift.index_of(&instance.address).is_some_and(|(_, old)| shift.new_index.get(old) == Some(&Some(old)))
    };
    let is_renewed = |instance: &&&Instance| matches!(instance.fate, Fate::Created | Fate::Replaced);
    let renewed = others.iter().chain(members.iter().filter(|instance| stays_put(instance))).filter(is_renewed);
    let mut causes: BTreeSet<u32> = renewed.map(|instance| instance.block).collect();
    for &block in &counted {
        let instance = members.iter().find(|instance| instance.block == block && instance.object.is_some());
        let declared = Declared::find(facts.blocks.graph.config, &facts.blocks.get(block).address);
        if let Some((instance, declared)) = instance.zip(declared)
            && (has_new_literal(&declared.block.body, instance)
                || takes_whole_list(facts, instance, &declared, &counted))
        {
            causes.insert(block);
        }
    }
    let is_affected = |block: &u32| {
        facts.blocks.configured_dependencies(*block).iter().chain([block]).any(|block| causes.contains(block))
    };
    counted.iter().copied().filter(is_affected).collect()
}

/// The blocks over the list that depend on another such. The shift alone can replace all their items, also those that
/// keep their index: one unknown value in a list makes the result of `try` or `coalescelist` unknown.
pub fn followers(facts: &Facts, shift: &Shift) -> BTreeSet<u32> {
    let members = facts.instances.iter().filter(|instance| shift.index_of(&instance.address).is_some());
    let counted: BTreeSet<u32> = members.map(|instance| instance.block).collect();
    let follows =
        |block: &u32| facts.blocks.configured_dependencies(*block).iter().any(|other| counted.contains(other));
    counted.iter().copied().filter(follows).collect()
}

/// Whether an argument is set to a string that state does not have.
fn has_new_literal(body: &Body, instance: &Instance) -> bool {
    fn literals<'a>(value: &'a Expr, found: &mut Vec<&'a str>) {
        found.extend(value.as_text());
        value.as_object().into_iter().flatten().for_each(|(_, value)| literals(value, found));
    }
    let mut found = Vec::new();
    let arguments = body.attributes.iter().filter(|attribute| attribute.name != "provider");
    arguments.for_each(|attribute| literals(&attribute.value, &mut found));
    found.retain(|text| (1..=LONGEST_COMPARED).contains(&text.len()));
    instance.object.is_some_and(|object| found.iter().any(|text| !object.values.mention(text)))
}

/// Whether an argument draws on a counted block without picking its own item, and so changes with the list's length.
fn takes_whole_list(facts: &Facts, instance: &Instance, declared: &Declared, counted: &BTreeSet<u32>) -> bool {
    let (blocks, graph) = (facts.blocks, facts.blocks.graph);
    let vertex =
        blocks.get(instance.block).vertex.filter(|_| instance.address.key.as_ref().and_then(Key::position).is_some());
    let leads_to_list = |to: u32| sources(facts, to).iter().any(|block| counted.contains(block));
    vertex.into_iter().flat_map(|vertex| graph.arcs_from(vertex)).any(|arc| {
        let Some((_, _, reference)) = arc.reference.map(|id| graph.config.reference(id)) else { return false };
        let Written::Argument(argument) = declared.written(reference.argument.split('.')) else { return false };
        let entries = argument.value.as_object().into_iter().flatten().map(|(_, value)| value.span);
        let holder = { entries }.find(|span| span.range().contains(&reference.span.range().start));
        let text = declared.text(holder.unwrap_or(argument.span));
        let picks_own_item = text.contains("count.index") || text.contains("each.");
        reference.role == Role::Argument && !picks_own_item && leads_to_list(arc.to)
    })
}

/// The resource blocks that a vertex is, or takes its value from.
pub fn sources(facts: &Facts, vertex: u32) -> Vec<u32> {
    let (blocks, is_value) = (facts.blocks, |vertex: u32| facts.blocks.graph.resource(vertex).is_none());
    let awaited = blocks.graph.awaited(is_value(vertex).then_some(vertex), is_value);
    awaited.ones().map(|vertex| vertex as u32).chain([vertex]).filter_map(|vertex| blocks.of_vertex(vertex)).collect()
}
