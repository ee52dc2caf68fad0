//! Fixes for a block or local value that refers to itself.

use crate::findings::cycle::configuration::change::{self, Proposal};
use crate::findings::cycle::configuration::site::Site;
use crate::findings::cycle::configuration::{Assumption, Change, Fix, edits};
use crate::graph::Component;
use crate::model::config::{Config, ReferenceId};
use crate::providers::arguments::{self, SECURITY_GROUP_RULES};
use crate::read;
use crate::rebuild::ConfigGraph;
use crate::report::Checked;
use crate::terraform::address::{Node, Object};
use crate::terraform::release::Release;

pub fn for_self_reference(name: &Node, config: Option<&Config>, release: Release) -> Vec<Fix> {
    let sites = config.and_then(|config| sites(name, config)).unwrap_or_default();
    let mut fixes = Vec::from_iter(patched(name, &sites, release));
    if fixes.is_empty() || name.address.type_name() == Some(SECURITY_GROUP_RULES.type_name) {
        let locations = sites.iter().filter(|site| !site.module.downloaded).map(Site::locate).collect();
        fixes.push(Fix { locations, ..change::advice(vec![in_words(name, sites.first())]) });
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

fn patched(name: &Node, sites: &[Site], release: Release) -> Option<Fix> {
    let config = sites.first().filter(|site| !site.module.downloaded)?.config;
    let changes = edits::changes(&Component { nodes: vec![name.clone()], waits: Vec::new() }, sites);
    let edits = change::all_edits(&changes)?.by_file()?;
    let edited = read::config::with_edits(config, &edits).ok()?;
    let cycles = |config| ConfigGraph::new(config, release).components().len();
    (self::sites(name, &edited)?.is_empty() && cycles(&edited) <= cycles(config)).then(|| Fix {
        locations: sites.iter().map(Site::locate).collect(),
        edits,
        checked: Checked::Graph,
        ..change::advice(changes)
    })
}

fn in_words(name: &Node, site: Option<&Site>) -> Proposal<'static> {
    let block = name.address.block();
    let part = match site {
        Some(site) => site.separable_part(),
        None => name.address.type_name().and_then(|type_name| arguments::separable_parts(type_name).next()),
    };
    let change = match part {
        _ if site.is_some_and(|site| site.module.downloaded) => {
            let modules = vec![name.address.module_path()];
            return Change::OtherVersion { modules }.assuming(Assumption::OtherVersionDiffers);
        }
        Some(part) if *part == SECURITY_GROUP_RULES => Change::SelfRule { group: block },
        Some(part) => Change::Separate { holder: block, part },
        None if matches!(name.address.object, Object::Local(_)) => Change::SplitLocal { local: block },
        None => Change::RemoveOwnName { block },
    };
    match (part, site) {
        (Some(part), None) => {
            change.assuming(Assumption::InPart { holder: name.address.block(), targets: Vec::new(), part })
        }
        _ => change.into(),
    }
}
