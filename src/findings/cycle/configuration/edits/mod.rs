//! How to change each reference: by a patch where that is mechanical, and else in words.

mod depends_on;
mod known_name;
mod narrowing;
mod security_group;

use itertools::Itertools;

use super::Change;
use super::change::Proposal;
use super::site::Site;
use crate::graph::Component;
use crate::model::config::{ItemKind, Role};
use crate::providers::arguments::SECURITY_GROUP_RULES;
use crate::read::config::syntax;
use crate::terraform::address::Address;

/// The changes that remove the waits of all the references.
pub fn changes<'a>(component: &Component, sites: &[Site<'a>]) -> Vec<Proposal<'a>> {
    let mechanical = |group: &[Site<'a>]| match group[0].separable_part() {
        _ if group[0].reference.role == Role::DependsOn => Some(vec![depends_on::remove(group)]),
        Some(part) if *part == SECURITY_GROUP_RULES => security_group::separate(&group[0]).map(|one| vec![one]),
        _ => group.iter().map(|site| rewrite(component, site)).collect(),
    };
    groups(sites).iter().flat_map(|group| mechanical(group).unwrap_or_else(|| vec![in_words(group)])).collect()
}

/// The same without patches.
pub fn by_hand<'a>(sites: &[Site<'a>]) -> Vec<Proposal<'a>> {
    groups(sites).iter().map(|group| in_words(group)).collect()
}

/// A quick test of whether [`rewrite`] is worth trying.
pub fn may_rewrite(site: &Site) -> bool {
    !syntax::is_json(site.file()) && (site.names_whole_module() || site.names_own_block() || known_name::is_name(site))
}

/// Another way to write the reference that gives the same value and waits for less.
pub fn rewrite<'a>(component: &Component, site: &Site<'a>) -> Option<Proposal<'a>> {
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

fn in_words<'a>(group: &[Site<'a>]) -> Proposal<'a> {
    let (site, written) = (&group[0], group.iter().map(Site::written).collect());
    let whole_module = site.names_whole_module().then(|| site.target());
    Proposal::from(match (site.separable_part(), site.reference.role, &site.item.kind) {
        (Some(part), ..) => Change::Separate { holder: site.holder(), part },
        (_, Role::DependsOn, _) => depends_on::remove(group).change,
        _ if site.names_own_block() => Change::NotOwnInstances { block: site.holder() },
        (.., ItemKind::Provider { .. }) => {
            Change::ConfigureProvider { provider: Address::parse(&site.holder()), without: written, whole_module }
        }
        (_, role, _) => Change::Remove { at: site.position(), written, role, whole_module },
    })
}
