//! The spans of releases whose graphs differ, and which of them the names allow.

use super::Puzzle;
use super::cost::Cost;
use crate::model::clues::Order;
use crate::terraform::address::{Key, Mode, Node, Object, Phase};
use crate::terraform::release::Release;

/// Releases with the same rules, as far as a paste can show.
#[derive(Clone, Copy, Debug)]
pub struct Era {
    /// One that stands for all.
    pub release: Release,
    pub words: &'static str,
    /// How rare it is among users.
    pub cost: Cost,
}

const fn era(release: Release, words: &'static str, cost: Cost) -> Era {
    Era { release, words, cost }
}

const ERAS: [Era; 6] = [
    era(Release::terraform(1, 15, 5), "Terraform 1.6 to 1.15, or OpenTofu", 0),
    era(Release::terraform(1, 5, 7), "Terraform 0.15 to 1.5", 50),
    era(Release::terraform(0, 13, 7), "Terraform 0.13 or 0.14", 120),
    era(Release::terraform(0, 13, 1), "Terraform 0.13.0 to 0.13.2", 400),
    era(Release::terraform(0, 12, 31), "Terraform 0.12", 170),
    era(Release::terraform(0, 11, 14), "Terraform 0.11 or earlier", 300),
];

/// The eras that could have printed the names, likeliest first. Never empty.
pub fn possible(puzzle: &Puzzle) -> Vec<Era> {
    if let Some(release) = puzzle.release {
        return vec![era(release, "", 0)];
    }
    if puzzle.nodes.iter().any(is_opentofu) {
        return vec![era(Release::NEWEST_OPENTOFU, "OpenTofu", 0)];
    }
    // A name that no era prints was edited, so the eras that miss the fewest names are kept.
    let misses = |era: &Era| puzzle.nodes.iter().filter(|node| !can_print(era.release, node)).count();
    let misses = ERAS.each_ref().map(misses);
    let fewest = misses.iter().min();
    if puzzle.order == Order::Rotated && Some(&misses[0]) == fewest {
        return vec![era(Release::NEWEST, "Terraform 1.16 or later", 0)];
    }
    let closes = puzzle.nodes.iter().any(|node| node.phase == Phase::Close);
    let differs = |era: &Era| closes || !era.release.since(0, 13, 0) || era.release.since(0, 13, 3);
    ERAS.into_iter()
        .zip(&misses)
        .filter(|(era, missed)| Some(*missed) == fewest && differs(era))
        .map(|(era, _)| era)
        .collect()
}

fn is_opentofu(node: &Node) -> bool {
    let registry = matches!(&node.address.object, Object::Provider { source, .. } if source.contains("opentofu.org/"));
    registry || node.name.ends_with("(expand, input)") || node.name.ends_with("(expand, reference)")
}

fn can_print(release: Release, node: &Node) -> bool {
    let (address, name) = (&node.address, &node.name);
    let (since_0_12, since_0_13) = (release.since(0, 12, 0), release.since(0, 13, 0));
    let suffix = match &node.phase {
        _ if name.ends_with(" state)") => since_0_12 && !since_0_13,
        _ if name.ends_with(" tainted)") || name.contains(" (deposed #") || name.ends_with(" (expanded)") => {
            !since_0_12
        }
        Phase::Expand => since_0_13,
        Phase::DestroyDeposed(_) => since_0_12,
        Phase::Validation | Phase::Forget => release.since(1, 6, 0),
        _ => true,
    };
    let object = match &address.object {
        Object::Provider { source, .. } => source.contains('/') == since_0_13,
        Object::Module if node.phase == Phase::Close => since_0_13,
        Object::Local(_) if node.phase == Phase::Plain => !since_0_13,
        Object::Variable(_) | Object::Output(_) if node.phase == Phase::Plain => {
            address.module.is_empty() || !since_0_13
        }
        Object::Resource { mode, .. } => matches!(mode, Mode::Managed | Mode::Data) || release.since(1, 6, 0),
        Object::Check(_) => release.since(1, 5, 0),
        _ => true,
    };
    let keys = (since_0_12 || !matches!(address.key, Some(Key::Text(_))))
        && (since_0_13 || address.module.iter().all(|step| step.key.is_none()));
    suffix && object && keys
}
