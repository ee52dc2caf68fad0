//! Checks a candidate by applying it to a copy of the facts and rebuilding the graph of each run that it takes.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::candidates::Candidate;
use super::roles::Roles;
use super::runs::{applied_first, destroyed_first, renamed, unrefreshed, unshifted};
use super::survivors;
use crate::rebuild::apply::{Facts, Fate};
use crate::terraform::address::Address;

/// Larger sets of blocks are not narrowed.
const MOST_NARROWED: usize = 12;

/// How a candidate that was not refuted fared, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// It ends the cycle whatever the inputs leave open.
    Ends,
    /// It does so for the likeliest facts.
    LikelyEnds,
    Untested,
}

pub struct Simulation<'a> {
    roles: &'a Roles<'a>,
    /// The likeliest first.
    facts: Vec<Facts<'a>>,
    /// The blocks of the run's other cycles, which an edit for this one may leave.
    others: FxHashSet<u32>,
    planned: bool,
}

impl<'a> Simulation<'a> {
    pub fn new(roles: &'a Roles<'a>) -> Option<Simulation<'a>> {
        let fitted = roles.fitted?;
        let likeliest = fitted.candidates.first()?;
        let ours: FxHashSet<u32> =
            roles.component.nodes.iter().filter_map(|node| likeliest.blocks.named(&node.address.block())).collect();
        let others =
            likeliest.cycling_blocks().ok()?.into_iter().flatten().filter(|block| !ours.contains(block)).collect();
        let facts = fitted.candidates.iter().cloned().chain(fitted.with_unlisted_changes()).collect();
        Some(Simulation { roles, facts, others, planned: fitted.planned })
    }

    /// The first that is sure to end the cycle, or else the first that is likely to.
    pub fn best_of(&self, alternatives: Vec<Candidate>) -> Option<(Candidate, Outcome)> {
        let mut fallback = None;
        for candidate in alternatives {
            match self.outcome(&candidate) {
                Some(Outcome::Ends) => return Some((self.narrowed(candidate), Outcome::Ends)),
                Some(outcome) => fallback = fallback.or(Some((candidate, outcome))),
                None => {}
            }
            if self.roles.context.deadline.has_passed() {
                break;
            }
        }
        fallback
    }

    /// `None` if it fails even for the likeliest facts.
    fn outcome(&self, candidate: &Candidate) -> Option<Outcome> {
        let holds = |facts: &Facts<'a>, worst: bool| {
            self.runs(candidate, facts, worst).is_some_and(|runs| self.go_through(candidate, &runs))
        };
        let always = || !self.reaches_unknown(candidate) && self.facts.iter().all(|facts| holds(facts, true));
        holds(&self.facts[0], false).then(|| if always() { Outcome::Ends } else { Outcome::LikelyEnds })
    }

    /// Turning the setting off also turns it off upstream, where only a plan shows what else changes.
    fn reaches_unknown(&self, candidate: &Candidate) -> bool {
        let (Candidate::DropCbd(holders), false) = (candidate, self.planned) else { return false };
        let blocks = self.facts[0].blocks;
        let listed: FxHashSet<String> = self.roles.component.nodes.iter().map(|node| node.address.block()).collect();
        let holders = holders.iter().filter_map(|block| blocks.named(&block.block()));
        let mut upstream = holders.flat_map(|block| blocks.configured_dependencies(block));
        upstream.any(|&block| !listed.contains(&blocks.get(block).address.block()))
    }

    /// The candidate without the blocks that it can do without.
    fn narrowed(&self, candidate: Candidate) -> Candidate {
        let (mut blocks, make): (_, fn(Vec<Address>) -> Candidate) = match candidate {
            Candidate::AddCbd(blocks) => (blocks, Candidate::AddCbd),
            Candidate::DropCbd(blocks) => (blocks, Candidate::DropCbd),
            other => return other,
        };
        for index in (0..blocks.len()).rev().filter(|_| blocks.len() <= MOST_NARROWED).collect::<Vec<_>>() {
            let fewer = [&blocks[..index], &blocks[index + 1..]].concat();
            if !fewer.is_empty() && self.outcome(&make(fewer.clone())) == Some(Outcome::Ends) {
                blocks = fewer;
            }
        }
        make(blocks)
    }

    /// A run that the candidate itself starts must have no cycle at all.
    fn go_through(&self, candidate: &Candidate, runs: &[Facts]) -> bool {
        runs.iter().enumerate().all(|(number, run)| {
            let is_users_own = number + 1 == runs.len() && *candidate != Candidate::SkipRefresh;
            run.cycling_blocks()
                .is_ok_and(|cycles| cycles.iter().flatten().all(|block| is_users_own && self.others.contains(block)))
        })
    }

    /// The facts of each run. With `worst`, an object that is moved is replaced all the same where that is open.
    fn runs(&self, candidate: &Candidate, facts: &Facts<'a>, worst: bool) -> Option<Vec<Facts<'a>>> {
        let numbers = |blocks: &[Address]| {
            blocks.iter().map(|block| facts.blocks.named(&block.block())).collect::<Option<Vec<u32>>>()
        };
        let holders = |blocks, flag| {
            Some(vec![Facts {
                cbd_edits: numbers(blocks)?.into_iter().map(|block| (block, flag)).collect(),
                ..facts.clone()
            }])
        };
        match candidate {
            Candidate::MoveItems => {
                let shift = self.roles.shift.as_ref()?;
                let replaced = if worst { survivors::changing(&self.facts[0], shift) } else { BTreeSet::new() };
                Some(vec![unshifted(facts, shift, &replaced)])
            }
            Candidate::MoveRenamed => {
                Some(vec![renamed(facts, &self.roles.renames, if worst { Fate::Replaced } else { Fate::Kept })])
            }
            Candidate::AddCbd(blocks) => holders(blocks, true),
            Candidate::DropCbd(blocks) => holders(blocks, false),
            Candidate::ApplyFirst(blocks) => {
                Some(applied_first(facts, &numbers(blocks)?)).filter(|_| !facts.destroys_only)
            }
            Candidate::DestroyFirst(blocks) => destroyed_first(facts, &numbers(blocks)?),
            Candidate::SkipRefresh => unrefreshed(facts).map(|run| vec![run]),
        }
    }
}
