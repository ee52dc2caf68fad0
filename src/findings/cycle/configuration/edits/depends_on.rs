//! Drops entries of a `depends_on`, or all of it.

use crate::edit::Edits;
use crate::findings::cycle::configuration::Change;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::site::Site;
use crate::model::config::{ItemKind, Role};
use crate::source::Span;

/// `sites` are entries of one list.
pub fn remove<'a>(sites: &[Site<'a>]) -> Proposal<'a> {
    let site = &sites[0];
    let others = site.item.references.iter().filter(|other| other.role != Role::DependsOn);
    let used = others.filter(|other| sites.iter().any(|site| site.reference.target == other.target));
    let change = Change::DropDependsOn {
        holder: site.holder(),
        is_call: matches!(site.item.kind, ItemKind::Call(_)),
        entries: sites.iter().map(Site::written).collect(),
        targets: sites.iter().map(Site::target).collect(),
        still_used: used.map(|other| site.module.text(other.span).to_owned()).collect(),
    };
    change.by(edits(sites))
}

fn edits<'a>(sites: &[Site<'a>]) -> Option<Edits<'a>> {
    let holder = sites[0].declared()?;
    let list = holder.block.body.attribute("depends_on")?;
    let goes = |entry: Span| sites.iter().any(|site| entry.range().contains(&site.reference.span.range().start));
    let all_go = list.value.as_list()?.iter().all(|entry| goes(entry.span));
    holder.remove(list.span).filter(|_| all_go).or_else(|| holder.remove_entries(&list.value, goes))
}
