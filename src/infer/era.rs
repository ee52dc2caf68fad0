//! The spans of releases whose graphs differ, and which of them the names allow.

use super::Listing;
use super::cost::Cost;
use super::weights::Weights;
use crate::model::clues::Order;
use crate::terraform::address::{Key, Mode, Node, Object, Phase};
use crate::terraform::behaviour::Switch::*;
use crate::terraform::release::{Release, Tool};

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

fn eras(weights: &Weights) -> [Era; 6] {
    [
        era(Release::terraform(1, 15, 5), "Terraform 1.6 to 1.15, or OpenTofu", 0),
        era(Release::terraform(1, 5, 7), "Terraform 0.15 to 1.5", weights.releases_0_15_to_1_5),
        era(Release::terraform(0, 13, 7), "Terraform 0.13 or 0.14", weights.releases_0_13_to_0_14),
        era(Release::terraform(0, 13, 1), "Terraform 0.13.0 to 0.13.2", weights.releases_early_0_13),
        era(Release::terraform(0, 12, 31), "Terraform 0.12", weights.releases_0_12),
        era(Release::terraform(0, 11, 14), "Terraform 0.11 or earlier", weights.releases_to_0_11),
    ]
}

/// The eras that could have printed the names, likeliest first. Never empty.
pub fn possible(listing: &Listing, weights: &Weights) -> Vec<Era> {
    if let Some(release) = listing.release {
        return vec![era(release, "", 0)];
    }
    if listing.nodes.iter().any(|node| Tool::that_wrote(&node.name) == Tool::OpenTofu) {
        return vec![era(Release::NEWEST_OPENTOFU, "OpenTofu", 0)];
    }
    // A name that no era prints was edited, so the eras that miss the fewest names are kept.
    let misses = |era: &Era| listing.nodes.iter().filter(|node| !can_print(era.release, node)).count();
    let misses = eras(weights).each_ref().map(misses);
    let fewest = misses.iter().min();
    if listing.order == Order::Rotated && Some(&misses[0]) == fewest {
        return vec![era(Release::NEWEST, "Terraform 1.16 or later", 0)];
    }
    let closes = listing.nodes.iter().any(|node| node.phase == Phase::Close);
    let differs = |era: &Era| closes || !era.release.has(ModuleEndAwaitsDestroys);
    eras(weights)
        .into_iter()
        .zip(&misses)
        .filter(|(era, missed)| Some(*missed) == fewest && differs(era))
        .map(|(era, _)| era)
        .collect()
}

fn can_print(release: Release, node: &Node) -> bool {
    let (address, name, has) = (&node.address, &node.name, |switch| release.has(switch));
    let suffix = match &node.phase {
        _ if name.ends_with(" state)") => has(Hcl2) && !has(ExpandSuffix),
        _ if name.ends_with(" tainted)") || name.contains(" (deposed #") || name.ends_with(" (expanded)") => !has(Hcl2),
        Phase::Expand => has(ExpandSuffix),
        Phase::DestroyDeposed(_) => has(ReplacementDeposes),
        Phase::Validation => has(ValidationSteps),
        Phase::Forget => has(RemovedBlocks),
        _ => true,
    };
    let object = match &address.object {
        Object::Provider { source, .. } => source.contains('/') == has(ProviderSources),
        Object::Module if node.phase == Phase::Close => has(ModuleExpansion),
        Object::Local(_) if node.phase == Phase::Plain => !has(ExpandSuffix),
        Object::Variable(_) | Object::Output(_) if node.phase == Phase::Plain => {
            address.module.is_empty() || !has(ExpandSuffix)
        }
        Object::Resource { mode, .. } => matches!(mode, Mode::Managed | Mode::Data) || has(EphemeralResources),
        Object::Check(_) => has(CheckBlocks),
        _ => true,
    };
    let keys = (has(Hcl2) || !matches!(address.key, Some(Key::Text(_))))
        && (has(ModuleExpansion) || address.module.iter().all(|step| step.key.is_none()));
    suffix && object && keys
}
