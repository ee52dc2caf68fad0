//! The sets of facts that fit the inputs, and what they agree on.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::facts::{Facts, Fate, Instance};
use super::fit::{MOST_WAITS_BUILT, as_reported};
use crate::evidence::Certainty;
use crate::graph::{Component, Wait};
use crate::terraform::address::Node;
use crate::terraform::refresh::Refresh;

/// The unlisted blocks that are tried as changed.
const MOST_UNLISTED: usize = 24;

/// The facts that fit, likeliest first.
pub struct Fitted<'a> {
    pub candidates: Vec<Facts<'a>>,
    /// A plan says what happens to every instance.
    pub planned: bool,
    /// The run gives some object a new address.
    pub has_moves: bool,
    /// The cycles of each candidate: the reported ones in their order, or with none reported, all.
    pub(super) components: Vec<Vec<Component>>,
    /// The likeliest candidate has too many waits to list them all.
    pub is_sparse: bool,
}

/// What decides whether a plan cycles, where the inputs do not show it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undecided {
    /// Whether state says `create_before_destroy` of an object that is removed.
    StoredCbd,
    /// Which configuration of its provider such an object belongs to.
    Provider,
    /// Whether the plan was made with `-refresh=false`.
    Refresh,
}

impl<'a> Fitted<'a> {
    /// Whether every candidate has a cycle.
    pub fn always_cycles(&self) -> bool {
        self.components.iter().all(|components| !components.is_empty())
    }

    /// Whether some runs of the likeliest candidate have other cycles, or none.
    pub fn varies_by_run(&self) -> bool {
        const RUNS_COMPARED: u64 = 16;
        let facts = &self.candidates[0];
        let sizes = |chance| {
            Some(
                Facts { chance, ..facts.clone() }
                    .components()
                    .ok()?
                    .iter()
                    .map(|component| component.nodes.len())
                    .collect_vec(),
            )
        };
        facts.depends_on_chance().is_ok_and(|depends| depends)
            && self.components[0]
                .iter()
                .all(|component| component.waits.len() < MOST_WAITS_BUILT / RUNS_COMPARED as usize)
            && !(0..RUNS_COMPARED).chain([facts.chance]).map(sizes).all_equal()
    }

    /// Where some candidates have a cycle and others have none.
    pub fn undecided(&self) -> Option<Undecided> {
        let cycles = |components: &Vec<Component>| !components.is_empty();
        let other = self.components.iter().position(|other| cycles(other) != cycles(&self.components[0]))?;
        Some(match &self.candidates[other] {
            Facts { refresh: Refresh::Skipped, .. } => Undecided::Refresh,
            Facts { provider_choice: 1.., .. } => Undecided::Provider,
            _ => Undecided::StoredCbd,
        })
    }

    /// The likeliest candidate's cycles. A wait that another candidate lacks is a guess.
    pub fn components(&self) -> Vec<Component> {
        fn ends<'c>(component: &'c Component, wait: &Wait) -> [&'c str; 2] {
            [wait.from, wait.to].map(|end| component.nodes[end as usize].name.as_str())
        }
        let mut components = self.components[0].clone();
        for other in &self.components[1..] {
            let theirs: FxHashSet<_> = other
                .iter()
                .flat_map(|component| component.waits.iter().map(move |wait| ends(component, wait)))
                .collect();
            for (component, original) in components.iter_mut().zip(&self.components[0]) {
                for wait in component.waits.iter_mut().filter(|wait| !theirs.contains(&ends(original, wait))) {
                    wait.certainty = Certainty::Inferred;
                }
            }
        }
        components
    }

    /// The likeliest facts with as many more changes as would have gone unnoticed in the error, nearest first.
    /// A fix that holds for these too does not rest on what the error leaves out.
    pub fn with_unlisted_changes(&self) -> Option<Facts<'a>> {
        let mut facts = self.candidates.first().filter(|facts| !self.planned && !facts.destroys_only)?.clone();
        let (blocks, cycles) = (facts.blocks, facts.cycling_blocks().ok()?);
        let reported: Vec<&[Node]> = self.components[0].iter().map(|component| &component.nodes[..]).collect();
        let cycling: FxHashSet<u32> = cycles.iter().flatten().copied().collect();
        let can_change =
            |instance: &Instance| matches!(instance.fate, Fate::Kept | Fate::Updated) && instance.address.is_managed();
        let follows = |instance: &&Instance| {
            let mut dependencies = blocks.configured_dependencies(instance.block).iter().chain([&instance.block]);
            can_change(instance) && dependencies.any(|block| cycling.contains(block))
        };
        let downstream: Vec<u32> = facts
            .instances
            .iter()
            .filter(follows)
            .map(|instance| instance.block)
            .unique()
            .take(MOST_UNLISTED)
            .collect();
        for block in downstream {
            let changed = [Fate::Replaced, Fate::Updated].into_iter().find_map(|fate| {
                let mut changed = facts.clone();
                changed
                    .instances
                    .iter_mut()
                    .filter(|instance| instance.block == block && can_change(instance))
                    .for_each(|instance| instance.fate = fate);
                let components = changed.cycles(MOST_WAITS_BUILT / MOST_UNLISTED).ok()?.components;
                (components.len() <= reported.len() && as_reported(components, &reported).is_some()).then_some(changed)
            });
            facts = changed.unwrap_or(facts);
        }
        Some(facts)
    }
}
