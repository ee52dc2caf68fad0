//! Works out which release ran, or will run.

use crate::model::clues::{Clues, Order};
use crate::model::config::Config;
use crate::terraform::address::{Node, Object, Phase};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::{Release, Tool};

/// Names past this many tell nothing new.
const MOST_NAMES: usize = 500;

/// What the inputs say of the release.
#[derive(Clone, Copy)]
pub struct Detected {
    /// The release whose rules apply: the newest that the inputs allow, unless one names it.
    pub release: Release,
    source: Source,
    signs: Signs,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    /// An option, or the log or plan of the run itself.
    Run,
    /// The state that it last wrote, or a version that the project pins.
    Project,
    Assumed,
}

/// What the names in errors and graphs show.
#[derive(Clone, Copy, Default)]
struct Signs {
    is_opentofu: bool,
    has_bare_values: bool,
    has_expand_suffix: bool,
    is_rotated: bool,
    is_reversed: bool,
}

impl Detected {
    /// `None` where the release is only assumed.
    pub fn named(self) -> Option<Release> {
        (self.source != Source::Assumed).then_some(self.release)
    }
}

impl Signs {
    fn of(clues: &Clues) -> Signs {
        let errors = clues.cycles.iter().flat_map(|error| error.names.iter().take(MOST_NAMES));
        let graphs = clues.graphs.iter().flat_map(|graph| graph.names.iter().take(MOST_NAMES));
        let nodes: Vec<Node> = errors.chain(graphs).map(|name| Node::parse(name)).collect();
        let has_order = |order| clues.cycles.iter().any(|error| error.order == order);
        let is_by_opentofu = |node: &Node| Tool::that_wrote(&node.name) == Tool::OpenTofu;
        Signs {
            is_opentofu: clues.tool == Some(Tool::OpenTofu) || nodes.iter().any(is_by_opentofu),
            has_bare_values: nodes.iter().any(is_spelled_as_before_0_13),
            has_expand_suffix: nodes.iter().any(|it| it.name.ends_with("(expand)") || it.name.contains("provider[\"")),
            is_rotated: has_order(Order::Rotated),
            is_reversed: has_order(Order::Reversed),
        }
    }

    fn allow(self, release: Release) -> bool {
        let is_misspelled =
            if release.has(Switch::ExpandSuffix) { self.has_bare_values } else { self.has_expand_suffix };
        !is_misspelled && (release.has(Switch::RotatedCycleList) || !self.is_rotated)
    }

    fn among(self, mut releases: Vec<Release>) -> Vec<Release> {
        releases.retain(|&release| self.allow(release) && (release.tool == Tool::OpenTofu || !self.is_opentofu));
        // A list may have been put on one line by hand, so that only makes the newer form less likely.
        releases.sort_by_key(|release| self.is_reversed && release.has(Switch::RotatedCycleList));
        releases
    }
}

/// From the inputs other than the configuration.
pub fn detect(clues: &Clues, given: Option<Release>) -> Detected {
    if let Some(release) = given.or(clues.release).or_else(|| clues.plans.iter().find_map(|plan| plan.release)) {
        return Detected { release, source: Source::Run, signs: Signs::default() };
    }
    let signs = Signs::of(clues);
    // State names the release that wrote it, which is the one that failed unless the names say otherwise.
    let stored = clues.states.iter().find_map(|state| state.release).filter(|&release| signs.allow(release));
    let stored = if signs.is_opentofu { stored.and_then(Release::as_opentofu) } else { stored };
    let assumed = match signs {
        Signs { is_opentofu: true, .. } => Release::NEWEST_OPENTOFU,
        Signs { has_bare_values: true, has_expand_suffix: false, .. } => Release::terraform(0, 12, 31),
        Signs { is_reversed: true, .. } => Release::NEWEST_TESTED,
        _ => Release::NEWEST,
    };
    let source = if stored.is_some() { Source::Project } else { Source::Assumed };
    Detected { release: stored.unwrap_or(assumed), source, signs }
}

/// Follows what the project asks for, as far as the other inputs allow.
pub fn with_configuration(detected: Detected, config: Option<&Config>) -> Detected {
    let Some(config) = config.filter(|_| detected.source != Source::Run) else { return detected };
    let requirement = config.requirement();
    // A state whose providers are all built in does not show which program wrote it.
    let by_opentofu = detected.named().and_then(Release::as_opentofu);
    let (release, source) =
        match [Some(detected.release), by_opentofu].into_iter().flatten().find(|&it| requirement.allows(it)) {
            Some(release) => (release, detected.source),
            None => match detected.signs.among(requirement.releases()).first() {
                Some(&release) => (release, Source::Assumed),
                None => return detected,
            },
        };
    Detected { release, source: if requirement.pinned().is_some() { Source::Project } else { source }, ..detected }
}

fn is_spelled_as_before_0_13(node: &Node) -> bool {
    match &node.address.object {
        Object::Provider { source, .. } => !source.contains('/'),
        Object::Local(_) => node.phase == Phase::Plain,
        Object::Variable(_) | Object::Output(_) => node.phase == Phase::Plain && !node.address.module.is_empty(),
        _ => node.name.ends_with(" state)"),
    }
}
