//! Splits a local map in two, so that the blocks in the loop get it without the entries that are made from them.

use itertools::Itertools;

use super::input;
use crate::edit::{Edits, NewBlock};
use crate::evaluate::Evaluator;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, free_name, holds};
use crate::findings::cycle::configuration::{Change, cost};
use crate::folder::join_paths;
use crate::limits;
use crate::model::config::{ItemKind, Role};
use crate::model::syntax::{ExprKind, Step};
use crate::providers::arguments::Need;
use crate::source::Span;
use crate::terraform::address::Address;

/// `sites` stand in entries of one local value.
pub fn split<'a>(flow: &Flow<'a>, sites: &[Site<'a>]) -> Option<Proposal<'a>> {
    let site = &sites[0];
    let holder = site.declared().filter(|_| matches!(site.item.kind, ItemKind::Local))?;
    let local = holder.block.body.attributes.first()?;
    let maps = match &local.value.kind {
        ExprKind::Call(name, maps) if name == "merge" => maps,
        _ => std::slice::from_ref(&local.value),
    };
    let position = maps.iter().position(|map| sites.iter().all(|site| holds(map.span, site.reference.span)))?;
    let goes = |entry| sites.iter().any(|site| holds(entry, site.reference.span));
    let entries =
        maps[position].as_object()?.iter().map(|(key, value)| (key, Span { end: value.span.end, ..key.span }));
    let (moved, kept): (Vec<_>, Vec<_>) = entries.partition(|&(_, span)| goes(span));
    // Later maps of a merge win, which only the first and the last place keep true.
    if kept.is_empty() && maps.len() == 1 || position != 0 && position != maps.len() - 1 {
        return None;
    }
    let keys = moved.iter().map(|(key, _)| key.as_text().unwrap_or(holder.text(key.span)).to_owned()).collect_vec();
    let name = free_name(site.module, "local", &format!("base_{}", local.name), &[]);
    let (rest, users) = (format!("local.{name}"), flow.users(site));
    let (mut edits, mut is_lost) = (holder.rename(local, &name)?, false);
    for user in &users {
        let block = user.declared().filter(|_| user.item.name != site.item.name)?;
        let key = match user.around(&block.block)?.steps() {
            [_, Step::Name(key), ..] => Some(key.clone()),
            [_, Step::Index(key), ..] => Some(key.as_text()?.to_owned()),
            _ => None,
        };
        match input::entries_used(user).filter(|_| key.is_none()) {
            Some(used) => used.iter().all(|used| !keys.contains(used)).then_some(())?,
            // An entry of a `for_each` is an instance.
            None if key.is_none() && user.reference.role == Role::Repetition => return None,
            None => is_lost |= key.is_none() && template_names(flow, user, &keys) != Some(false),
        }
        let span = Span { end: user.reference.span.start + site.item.name.len() as u32, ..user.reference.span };
        edits = edits.and(block.replace(span, &rest).filter(|_| key.is_none_or(|key| !keys.contains(&key)))?);
    }
    let moved = moved.iter().map(|&(_, span)| holder.with_comments(span)).collect_vec();
    let map = moved.iter().fold(NewBlock::map(), |map, &entry| map.line(holder.text(entry)));
    let merged = if position == 0 && maps.len() > 1 { format!("{map}, {rest}") } else { format!("{rest}, {map}") };
    let removal = match holder.text(maps[position].span).lines().count() > kept.len() + moved.len() + 1 {
        true => moved.iter().map(|&entry| holder.remove(entry)).collect::<Option<Edits>>(),
        false => holder.remove_entries(&maps[position], goes),
    };
    let edits = edits.and(removal?).and(holder.add_after(local.span, format!("\n{} = merge({merged})", local.name))?);
    let cost = match flow.need(site) {
        _ if !is_lost => cost::SPLIT,
        _ if is_read_later(site, &keys) => return None,
        Need::Label => cost::DROP_LABEL,
        // A setting that is gone is missed only when the object runs.
        Need::Mention | Need::Unknown | Need::Link => return None,
    };
    let users = users.iter().map(Site::holder).collect();
    Some(Change::SplitMap { map: site.holder(), rest, keys, users, is_lost }.by(edits, cost))
}

/// Whether the template that `user` gives the map to names one of those entries. `None` where there is none to read.
fn template_names(flow: &Flow, user: &Site, keys: &[String]) -> Option<bool> {
    let holder = user.declared()?;
    let around = user.around(&holder.block)?;
    let Some((_, [path, _])) = around.call("templatefile") else { return None };
    let path = Evaluator::new(flow.config).value(&Address::parse(&user.holder()).module, path);
    let template = flow.context.folder?.read(&join_paths("", path.as_text()?), limits::CONFIG_FILE_BYTES).ok()?;
    Some(keys.iter().any(|key| memchr::memmem::find(&template, key.as_bytes()).is_some()))
}

/// Whether the map, once it has gone through other values, is still read for one of those entries.
fn is_read_later(site: &Site, keys: &[String]) -> bool {
    let references = site.module.items.iter().flat_map(|item| &item.references);
    let mut others = references.filter(|it| it.target.starts_with("local.") && it.target != site.item.name);
    others.any(|read| input::entry_read(site.module, read).is_some_and(|key| keys.contains(&key)))
}
