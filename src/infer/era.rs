//! The eras whose apply graphs differ, and which of them the names allow.

use itertools::Itertools;

use super::Listing;
use super::cost::Cost;
use super::weights::Weights;
use crate::model::clues::Order;
use crate::terraform::address::{Key, Mode, Node, Object, Phase};
use crate::terraform::behaviour::Switch::{self, *};
use crate::terraform::behaviour::{Behaviour, Era};
use crate::terraform::release::{Release, Tool};

/// The switches that sampling reads, by itself or through the rules that it calls.
const SWITCHES: [Switch; 17] = [
    ReplacementDeposes,
    ModuleExpansion,
    RotatedCycleList,
    TransitiveDependencies,
    DestroyAwaitsReferences,
    ConfigurationOrdersDestroys,
    OldObjectAwaitsAllWaiters,
    ChangeAwaitsNamedDestroys,
    ChangeAwaitsDependentDestroys,
    BlockAwaitsReferences,
    SkipsLoopsAcrossProviders,
    PlainDestroyCanGoLast,
    RefreshUpdatesCbd,
    RefreshKeepsInheritedCbd,
    RefreshAddsDependencies,
    CbdSpreadsInApplyGraph,
    ModuleEndAwaitsDestroys,
];

/// An era that may have printed the names.
#[derive(Clone, Copy, Debug)]
pub struct PossibleEra {
    pub range: Era,
    /// One that stands for all.
    pub release: Release,
    pub behaviour: Behaviour,
    /// How rare it is among users.
    pub cost: Cost,
}

impl PossibleEra {
    fn new(range: Era, release: Release, cost: Cost) -> PossibleEra {
        PossibleEra { range, release, behaviour: Behaviour::of(release), cost }
    }
}

/// Newest first, and never empty.
pub fn possible(listing: &Listing, weights: &Weights) -> Vec<PossibleEra> {
    let any = |holds: fn(&Node) -> bool| listing.nodes.iter().any(holds);
    let by_opentofu = || any(|node| Tool::that_wrote(&node.name) == Tool::OpenTofu).then_some(Release::NEWEST_OPENTOFU);
    if let Some(release) = listing.release.or_else(by_opentofu) {
        return vec![PossibleEra::new(Era { first: release, next: None }, release, 0)];
    }
    let mut switches = SWITCHES.to_vec();
    switches.extend(any(|node| node.address.is_in_module_instance()).then_some(RepeatedInstanceAwaitsBlock));
    // An era of a few patch releases is worth the sampler's time only if its bug can be the cause.
    let has_ends = any(|node| node.phase == Phase::Close);
    let counts = |era: &Era| !era.is_brief() || (has_ends && era.first.has(ModuleEndAwaitsDestroys));
    // A name that no era prints was edited, so the eras that miss the fewest names are kept.
    let misses = |era: &Era| {
        let behaviour = Behaviour::of(era.newest());
        let names = listing.nodes.iter().filter(|node| !can_print(behaviour, node)).count();
        (names, behaviour.has(RotatedCycleList) != (listing.order == Order::Rotated))
    };
    let eras = Behaviour::eras(Tool::Terraform, &switches).into_iter().rev().filter(counts).min_set_by_key(misses);
    eras.into_iter().map(|era| PossibleEra::new(era, era.newest(), rarity(era, weights))).collect()
}

fn rarity(era: Era, weights: &Weights) -> Cost {
    let newest_first = [
        (RepeatedInstanceAwaitsBlock, 0),
        (BlockAwaitsReferences, weights.releases_1_6),
        (SkipsLoopsAcrossProviders, weights.releases_1_3_to_1_5),
        (RefreshAddsDependencies, weights.releases_0_15_to_1_2),
        (RefreshKeepsInheritedCbd, weights.releases_0_14),
        (RefreshUpdatesCbd, weights.releases_0_13),
        (ModuleEndAwaitsDestroys, weights.releases_early_0_13),
        (Hcl2, weights.releases_0_12),
    ];
    let found = newest_first.into_iter().find(|&(switch, _)| era.newest().has(switch));
    found.map_or(weights.releases_to_0_11, |(_, cost)| cost)
}

fn can_print(behaviour: Behaviour, node: &Node) -> bool {
    let (address, name, has) = (&node.address, &node.name, |switch| behaviour.has(switch));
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
