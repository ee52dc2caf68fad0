//! Fixes for a block or local value that refers to itself.

use crate::edit::patch;
use crate::findings::cycle::configuration::change::{self, Change};
use crate::findings::cycle::configuration::site::Site;
use crate::findings::cycle::configuration::{edits, wording};
use crate::graph::Component;
use crate::model::config::{Config, ReferenceId};
use crate::providers::arguments::{self, SECURITY_GROUP_RULES};
use crate::read;
use crate::rebuild::ConfigGraph;
use crate::terraform::address::{Node, Object};
use crate::terraform::release::Release;
use crate::untyped::{Checked, Fix};

pub fn for_self_reference(name: &Node, config: Option<&Config>) -> Vec<Fix> {
    let sites = config.and_then(|config| sites(name, config)).unwrap_or_default();
    let mut fixes = Vec::from_iter(patched(name, &sites));
    if fixes.is_empty() || name.address.type_name() == Some(SECURITY_GROUP_RULES.type_name) {
        let locations = sites.iter().filter(|site| !site.module.downloaded).map(Site::locate).collect();
        fixes.push(Fix { locations, ..change::tell(&[in_words(name, sites.first())]) });
    }
    fixes
}

/// The block's references to itself that Terraform rejects.
fn sites<'a>(name: &Node, config: &'a Config) -> Option<Vec<Site<'a>>> {
    let call = config.call_at(&name.address.module_path())?;
    let module = config.module(call)?;
    let item = *module.by_name.get(&name.address.object.to_string())?;
    let count = module.items[item as usize].references.len() as u32;
    let all = (0..count).map(|reference| Site::new(config, ReferenceId { call, item, reference }));
    Some(all.filter(|site| site.item.is_self_reference(site.reference)).collect())
}

fn patched(name: &Node, sites: &[Site]) -> Option<Fix> {
    let config = sites.first().filter(|site| !site.module.downloaded)?.config;
    let release = config.release.unwrap_or(Release::NEWEST);
    let changes = edits::changes(&Component { nodes: vec![name.clone()], waits: Vec::new() }, sites);
    let edits = change::all_edits(&changes)?;
    let edited = read::config::with_edits(config, &patch::by_file(&edits)?).ok()?;
    let cycles = |config| ConfigGraph::new(config, release).components().len();
    (self::sites(name, &edited)?.is_empty() && cycles(&edited) <= cycles(config)).then(|| Fix {
        locations: sites.iter().map(Site::locate).collect(),
        patch: patch::unified_diff(&edits),
        snippet: None,
        checked: Checked::Graph,
        ..change::tell(&changes)
    })
}

fn in_words(name: &Node, site: Option<&Site>) -> Change<'static> {
    let block = name.address.block();
    let part = match site {
        Some(site) => site.separable_part(),
        None => name.address.type_name().and_then(|type_name| arguments::separable_parts(type_name).next()),
    };
    let change = match part {
        _ if site.is_some_and(|site| site.module.downloaded) => {
            return wording::other_version(&name.address.module_path());
        }
        Some(part) if *part == SECURITY_GROUP_RULES => {
            Change::new(format!("write `self = true` in the rule of {block} that lists the group's own id"))
        }
        Some(part) => wording::separate(part, &block),
        None if matches!(name.address.object, Object::Local(_)) => {
            Change::new(format!("split {block} in two, so that the part that it reads has a name of its own"))
        }
        None => Change::new(format!("remove the reference to itself from {block}")).note(wording::OTHER_SOURCE),
    };
    match (part, site) {
        (Some(part), None) => change.assuming(format!("{block} names itself in its {}.", part.noun)),
        _ => change,
    }
}
