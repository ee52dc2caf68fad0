//! Tells which release failed.

use crate::model::clues::{Clues, Order};
use crate::model::config::Config;
use crate::terraform::address::{Node, Object, Phase};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::{Release, Tool};

/// Names past this many tell nothing new.
const MOST_NAMES: usize = 500;

#[derive(Clone, Copy)]
pub struct Told {
    /// The release whose rules apply: the newest that the inputs allow, unless one names it.
    pub release: Release,
    pub is_named: bool,
}

impl Told {
    pub fn named(self) -> Option<Release> {
        self.is_named.then_some(self.release)
    }
}

pub fn tell(clues: &Clues, given: Option<Release>) -> Told {
    if let Some(release) = given.or(clues.release).or_else(|| clues.plans.iter().find_map(|plan| plan.release)) {
        return Told { release, is_named: true };
    }
    let errors = clues.cycles.iter().flat_map(|error| error.names.iter().take(MOST_NAMES));
    let graphs = clues.graphs.iter().flat_map(|graph| graph.names.iter().take(MOST_NAMES));
    let nodes: Vec<Node> = errors.chain(graphs).map(|name| Node::parse(name)).collect();
    let is_opentofu =
        clues.tool == Some(Tool::OpenTofu) || nodes.iter().any(|node| Tool::that_wrote(&node.name) == Tool::OpenTofu);
    let is_before_0_13 = nodes.iter().any(is_spelled_as_before_0_13);
    let is_since_0_13 = nodes.iter().any(|node| node.name.ends_with("(expand)") || node.name.contains("provider[\""));
    let has_order = |order| clues.cycles.iter().any(|error| error.order == order);

    // State names the release that wrote it, which is the one that failed unless the names say otherwise.
    let agrees = |release: &Release| {
        let contradicted = if release.has(Switch::ExpandSuffix) { is_before_0_13 } else { is_since_0_13 };
        !contradicted && (release.has(Switch::RotatedCycleList) || !has_order(Order::Rotated))
    };
    let stored = clues.states.iter().find_map(|state| state.release).filter(agrees);
    let release = match stored {
        Some(release) if is_opentofu && release.as_opentofu().is_some() => Release { tool: Tool::OpenTofu, ..release },
        _ if is_opentofu => return Told { release: Release::NEWEST_OPENTOFU, is_named: false },
        Some(release) => release,
        None if is_before_0_13 && !is_since_0_13 => Release::terraform(0, 12, 31),
        None if has_order(Order::Reversed) => Release::NEWEST_TESTED,
        None => Release::NEWEST,
    };
    Told { release, is_named: stored.is_some() }
}

/// `.tofu` files tell the program where nothing else does.
pub fn with_configuration(told: Told, config: Option<&Config>) -> Told {
    let mut files = config.and_then(|config| config.module(0)).into_iter().flat_map(|module| &module.files);
    if !told.is_named && files.any(|file| file.path.ends_with(".tofu") || file.path.ends_with(".tofu.json")) {
        return Told { release: Release::NEWEST_OPENTOFU, ..told };
    }
    told
}

fn is_spelled_as_before_0_13(node: &Node) -> bool {
    match &node.address.object {
        Object::Provider { source, .. } => !source.contains('/'),
        Object::Local(_) => node.phase == Phase::Plain,
        Object::Variable(_) | Object::Output(_) => node.phase == Phase::Plain && !node.address.module.is_empty(),
        _ => node.name.ends_with(" state)"),
    }
}
