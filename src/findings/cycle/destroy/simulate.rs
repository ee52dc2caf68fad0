//! Checks that a candidate ends the cycle, by rebuilding the graph of each run that it takes.

use rustc_hash::FxHashSet;

use super::candidates::{Candidate, Step};
use super::roles::Roles;
use super::runs::{self, Moved};
use crate::rebuild::apply::{Facts, Fitted};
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
    fitted: &'a Fitted<'a>,
    /// The likeliest facts with the changes that the error would not have shown.
    busier: Option<Facts<'a>>,
    /// The blocks of the run's other cycles, which a fix for this one may leave.
    others: FxHashSet<u32>,
}

impl<'a> Simulation<'a> {
    pub fn new(roles: &'a Roles<'a>) -> Option<Simulation<'a>> {
        let (fitted, cycling) = (roles.fitted?, roles.facts?.cycling_blocks().ok()?);
        let others = cycling.into_iter().flatten().filter(|block| !roles.blocks.contains(block)).collect();
        Some(Simulation { roles, fitted, busier: fitted.with_unlisted_changes(), others })
    }

    /// `None` if it fails even for the likeliest facts.
    pub fn outcome(&self, candidate: &Candidate) -> Option<Outcome> {
        let ends = |facts: &Facts<'a>, moved| {
            let runs = runs::of(self.roles, candidate, facts, moved);
            runs.is_some_and(|runs| self.go_through(candidate, &runs))
        };
        // Only what is moved can fare worse than in the likeliest facts.
        let mut others = self.fitted.candidates.iter().chain(&self.busier).skip(usize::from(!candidate.moves));
        let mut always = || !self.reaches_unknown(candidate) && others.all(|facts| ends(facts, Moved::ReplacedIfOpen));
        ends(&self.fitted.candidates[0], Moved::Kept)
            .then(|| if always() { Outcome::Ends } else { Outcome::LikelyEnds })
    }

    /// The candidate without the blocks that it can do without.
    pub fn narrowed(&self, mut candidate: Candidate) -> Candidate {
        let (mut blocks, step): (_, fn(Vec<Address>) -> Step) = match &candidate.step {
            Some(Step::AddCbd(blocks)) if blocks.len() <= MOST_NARROWED => (blocks.clone(), Step::AddCbd),
            Some(Step::DropCbd(blocks)) if blocks.len() <= MOST_NARROWED => (blocks.clone(), Step::DropCbd),
            _ => return candidate,
        };
        for index in (0..blocks.len()).rev() {
            let fewer = [&blocks[..index], &blocks[index + 1..]].concat();
            let narrower = Candidate { moves: candidate.moves, step: Some(step(fewer.clone())) };
            if !fewer.is_empty() && self.outcome(&narrower) == Some(Outcome::Ends) {
                (blocks, candidate) = (fewer, narrower);
            }
        }
        candidate
    }

    /// Turning the setting off also turns it off upstream, where only a plan shows what else changes.
    fn reaches_unknown(&self, candidate: &Candidate) -> bool {
        let (Some(Step::DropCbd(holders)), false) = (&candidate.step, self.fitted.planned) else { return false };
        let blocks = self.fitted.candidates[0].blocks;
        let holders = holders.iter().filter_map(|block| blocks.named(&block.block()));
        holders.flat_map(|block| blocks.configured_dependencies(block)).any(|block| !self.roles.blocks.contains(block))
    }

    /// A run that the candidate itself starts must have no cycle at all.
    fn go_through(&self, candidate: &Candidate, runs: &[Facts]) -> bool {
        runs.iter().enumerate().all(|(number, run)| {
            let is_users_own = number + 1 == runs.len() && candidate.step != Some(Step::SkipRefresh);
            let may_stay = |block| is_users_own && self.others.contains(&block);
            run.cycling_blocks().is_ok_and(|cycles| cycles.into_iter().flatten().all(may_stay))
        })
    }
}
