//! Drops entries of a `depends_on`, or all of it.

use crate::edit::Edits;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::site::{Site, holds, managed_type, references};
use crate::findings::cycle::configuration::{Change, cost};
use crate::model::config::Role;
use crate::providers::{arguments, relations};
use crate::source::Span;

/// `sites` are entries of one list.
pub fn remove<'a>(sites: &[Site<'a>]) -> Proposal<'a> {
    let site = &sites[0];
    let others = site.item.references.iter().filter(|other| other.role != Role::DependsOn);
    let used = others.filter(|other| sites.iter().any(|site| site.reference.target == other.target));
    let still_used = used.map(|other| site.module.text(other.span).to_owned()).collect();
    let (edits, is_explained) = edits(sites).unzip();
    let awaited = site.module.item(&site.reference.target);
    let types = site.managed_type().zip(awaited.and_then(managed_type));
    let cost = match types {
        Some((waiter, awaited)) if relations::awaits(waiter, awaited) => cost::KNOWN_DEPENDS_ON,
        _ if is_explained == Some(true) || site.reference.key.is_some() => cost::EXPLAINED_DEPENDS_ON,
        _ if awaited.and_then(managed_type).is_some_and(arguments::permits) => cost::USUAL_DEPENDS_ON,
        _ => cost::DEPENDS_ON,
    };
    // A file is mostly written in the order in which its objects are made.
    let is_above = awaited.is_some_and(|it| it.span.file == site.item.span.file && it.span < site.item.span);
    Proposal {
        edits,
        cost: cost + u32::from(is_above),
        ..Change::DropDependsOn { at: references(sites), still_used }.into()
    }
}

/// Also tells whether a comment stands above what goes.
fn edits<'a>(sites: &[Site<'a>]) -> Option<(Edits<'a>, bool)> {
    let holder = sites[0].declared()?;
    let list = holder.block.body.attribute("depends_on")?;
    let goes = |entry: Span| sites.iter().any(|site| holds(entry, site.reference.span));
    let all_go = list.value.as_list()?.iter().all(|entry| goes(entry.span));
    let is_explained = [list.span, sites[0].reference.span].iter().any(|&span| holder.with_comments(span) != span);
    let whole = holder.remove(holder.with_comments(list.span)).filter(|_| all_go);
    Some((whole.or_else(|| holder.remove_entries(&list.value, goes))?, is_explained))
}
