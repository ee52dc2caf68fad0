//! Drops a reference that the object can do without: one in a label, or a link that the other side makes already.

use itertools::Itertools;

use crate::edit::Edits;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::flow::{Flow, path};
use crate::findings::cycle::configuration::site::{Site, holds, references};
use crate::findings::cycle::configuration::{Change, Read, cost};
use crate::model::config::{ItemKind, Role};
use crate::model::syntax::{Attribute, Expr, ExprKind};
use crate::providers::Kind;
use crate::providers::arguments::{self, Need};
use crate::providers::relations::Relation;

/// `sites` stand in the tags or description of one block.
pub fn label<'a>(flow: &Flow<'a>, sites: &[Site<'a>]) -> Option<Proposal<'a>> {
    let is_label = |site: &Site| site.reference.role == Role::Argument && arguments::need(&path(site)) == Need::Label;
    let holder = sites[0].declared().filter(|_| sites.iter().all(is_label))?;
    let goes = |entry| sites.iter().any(|site| holds(entry, site.reference.span));
    let remove = |site: &Site| {
        let around = site.around(&holder.block)?;
        let Some(map) = around.outer.iter().rfind(|outer| matches!(outer.kind, ExprKind::Object(_))) else {
            let schema = flow.argument(site)?;
            let is_text = schema.optional && schema.kind == Kind::String;
            // A new description replaces some objects.
            let stays = flow.context.providers.replaces(site.managed_type()?, &site.reference.argument) != Some(true);
            return holder.remove(around.argument.span).filter(|_| is_text && stays);
        };
        // In `{ tags = x }` the entry is all the tags, and a `description` may be required.
        let (key, _) = map.as_object()?.iter().find(|(key, value)| goes(key.span) || goes(value.span))?;
        let (path, key) = (path(site), key.as_text().unwrap_or_default());
        (arguments::need(path.strip_suffix(key)?) == Need::Label).then_some(())?;
        let is_emptied = map.as_object()?.iter().all(|(key, value)| goes(key.span) || goes(value.span));
        let is_whole =
            is_emptied && map.span == around.argument.value.span && matches!(site.item.kind, ItemKind::Resource(_));
        if is_whole { holder.remove(around.argument.span) } else { holder.remove_entries(map, goes) }
    };
    let edits: Edits = sites.iter().map(remove).collect::<Option<_>>()?;
    // What is shared had better lose the entry only where it closes the loop.
    let cost = cost::DROP_LABEL + 4 * u32::from(matches!(sites[0].item.kind, ItemKind::Local));
    Some(Change::DropLabel { at: references(sites) }.by(edits, cost))
}

/// Whether the other side makes the very link that `site` does, by an argument that is named after its holder.
pub fn is_mirrored<'a>(flow: &Flow<'a>, site: &Site<'a>) -> bool {
    let both = flow.link_back(site).zip(site.managed_type());
    both.is_some_and(|(back, type_name)| arguments::is_named_after(&back.reference.argument, type_name))
}

pub fn back_reference<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Proposal<'a>> {
    let (providers, type_name, argument) = (flow.context.providers, site.managed_type()?, &site.reference.argument);
    let back = flow.link_back(site).filter(|back| back.managed_type() != Some(type_name))?;
    let is_setting = flow.part(site).is_some_and(|part| !arguments::only_joins(part.sibling));
    if site.reference.role != Role::Argument
        || flow.need(site) != Need::Link
        || is_setting
        || arguments::is_source(argument)
    {
        return None;
    }
    // A parent that picks one of its children makes a choice, which the child's link to it does not.
    let is_child = back.managed_type().and_then(|it| providers.resource(it)?.along(&back.reference.argument));
    let is_child = is_child.is_some_and(|along| along.iter().all(|it| it.required));
    let (holder, along) = (site.declared()?, providers.resource(type_name)?.along(argument)?);
    let around = site.around(&holder.block)?;
    let is_plain =
        |outer: &&Expr| matches!(outer.kind, ExprKind::List(_)) || outer.unwrapped().span == around.expr.span;
    if !around.outer.iter().all(is_plain)
        || along.len() != around.blocks.len()
        || is_child && along.iter().all(|it| it.kind == Kind::String || it.is_single)
    {
        return None;
    }
    let (list, block) = (around.argument.value.as_list().unwrap_or_default(), around.blocks.last()?);
    let names_target = |it: &Attribute| holder.text(it.value.span).starts_with(&site.reference.target);
    let is_alone = block.body.blocks.is_empty()
        && (block.body.attributes.len() == 1 || block.body.attributes.iter().all(names_target));
    let (edits, is_block) = match along.iter().rev().collect_vec()[..] {
        _ if list.len() > 1 => {
            (holder.remove_entries(&around.argument.value, |it| holds(it, around.expr.span))?, false)
        }
        [field, outer, ..] if (field.required || is_alone) && !outer.required => {
            (holder.remove(block.span)?, !is_alone)
        }
        [field, ..] if !field.required => (holder.remove(around.argument.span)?, false),
        _ => return None,
    };
    // What the provider fills in when it is left out is most surely the mirror of the other side.
    let doubts = [
        (!along.iter().any(|it| it.computed), 20),
        (!is_mirrored(flow, site), 10),
        (is_block, 12),
        (providers.replaces(type_name, argument) == Some(true), 40),
        (flow.relation(site) == Relation::Refers, 8),
    ];
    let cost = cost::BACK_REFERENCE + doubts.iter().filter(|(holds, _)| *holds).map(|(_, cost)| cost).sum::<u32>();
    let other = Read { block: back.holder(), attribute: back.outer_argument().to_owned() };
    Some(Change::DropBackReference { at: references(&[*site]), other }.by(edits, cost))
}
