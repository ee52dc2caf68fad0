//! How to change each reference: by a patch where that is mechanical, and else in words.

mod depends_on;
mod known_name;
mod narrowing;
mod security_group;

use itertools::Itertools;

use super::change::{Change, listing};
use super::site::Site;
use super::wording;
use crate::graph::Component;
use crate::model::config::{ItemKind, Role};
use crate::providers::arguments::SECURITY_GROUP_RULES;
use crate::read::config::syntax;
use crate::terraform::address::Address;

/// The changes that remove the waits of all the references.
pub fn changes<'a>(component: &Component, sites: &[Site<'a>]) -> Vec<Change<'a>> {
    let mechanical = |group: &[Site<'a>]| match group[0].separable_part() {
        _ if group[0].reference.role == Role::DependsOn => Some(vec![depends_on::remove(group)]),
        Some(part) if *part == SECURITY_GROUP_RULES => security_group::separate(&group[0]).map(|one| vec![one]),
        _ => group.iter().map(|site| rewrite(component, site)).collect(),
    };
    groups(sites).iter().flat_map(|group| mechanical(group).unwrap_or_else(|| vec![in_words(group)])).collect()
}

/// The same without patches.
pub fn by_hand<'a>(sites: &[Site<'a>]) -> Vec<Change<'a>> {
    groups(sites).iter().map(|group| in_words(group)).collect()
}

/// A quick test of whether [`rewrite`] is worth trying.
pub fn may_rewrite(site: &Site) -> bool {
    !syntax::is_json(site.file()) && (site.names_whole_module() || site.names_own_block() || known_name::is_name(site))
}

/// Another way to write the reference that gives the same value and waits for less.
pub fn rewrite<'a>(component: &Component, site: &Site<'a>) -> Option<Change<'a>> {
    if !may_rewrite(site) {
        return None;
    }
    narrowing::to_self(site)
        .or_else(|| narrowing::to_only_instance(site))
        .or_else(|| known_name::substitute(component, site))
}

/// The references by the argument, or the separable part, that they stand in.
fn groups<'a>(sites: &[Site<'a>]) -> Vec<Vec<Site<'a>>> {
    let key = |site: &Site<'a>| {
        (&site.module.directory, site.id.item, site.separable_part().map_or(site.outer_argument(), |part| part.noun))
    };
    let mut groups: Vec<_> = sites.iter().copied().into_group_map_by(key).into_values().collect();
    groups.sort_by_key(|group| (&group[0].file().path, group[0].reference.span));
    groups
}

fn in_words<'a>(group: &[Site<'a>]) -> Change<'a> {
    let (site, written) = (&group[0], listing(group.iter().map(Site::written)));
    if let Some(part) = site.separable_part() {
        return wording::separate(part, &site.holder());
    }
    let removal = Change::new(format!("remove {written} from {}", site.position()));
    let change = match (site.reference.role, &site.item.kind) {
        (Role::DependsOn, _) => return Change { edits: Vec::new(), ..depends_on::remove(group) },
        _ if site.names_own_block() => wording::own_block(&site.holder()),
        (_, ItemKind::Provider { .. }) => wording::configure_provider(&Address::parse(&site.holder()), &written),
        (Role::Repetition, _) => removal
            .note("Count the variable or local value that it is made from. Keep the keys, or instances are replaced."),
        (Role::Condition | Role::Validation, _) => removal.note("A `check` block can test the same without a wait."),
        (Role::ReplaceTriggeredBy, _) => removal
            .note("To keep the trigger, name a terraform_data resource that holds the input that both depend on."),
        _ => removal.note(wording::OTHER_SOURCE),
    };
    if site.names_whole_module() { change.note(wording::whole_module(&site.target())) } else { change }
}
