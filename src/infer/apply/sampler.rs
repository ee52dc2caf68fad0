//! Draws sets of facts in proportion to how well they explain the paste, by parallel tempering: chains with a low
//! penalty explore facts that do not fit, and swap with those that have a high one.

use super::facts::{Facts, Kind};
use super::moves::Proposer;
use super::rule_table::STORED;
use super::score::{Score, Scorer};
use super::set::Set;
use super::setup::Setup;
use crate::infer::cost::{Cost, ln};

/// What a violation costs in each chain.
const PENALTIES: [Cost; 6] = [1200, 700, 480, 350, 260, 180];
/// Moves that one chain makes before the next has its turn.
const TURN: usize = 24;
/// About a thirtieth of a second.
const MOST_WORK: usize = 2_000_000;

#[derive(Clone)]
pub struct Sample<const W: usize> {
    pub facts: Facts<W>,
    pub waits: Vec<Set<W>>,
}

impl<const W: usize> Sample<W> {
    /// Its waits, as pairs of places.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.waits.iter().enumerate().flat_map(|(from, waits)| waits.iter().map(move |to| (from, to)))
    }
}

pub struct Samples<const W: usize> {
    /// Never empty.
    pub all: Vec<Sample<W>>,
    /// If not, the one sample is the nearest miss.
    pub fit: bool,
}

#[derive(Clone)]
struct Chain<const W: usize> {
    facts: Facts<W>,
    score: Score<W>,
}

struct Sampler<'a, const W: usize> {
    scorer: Scorer<'a, W>,
    proposer: Proposer<'a, W>,
    proposal: Facts<W>,
    penalties: [Cost; PENALTIES.len()],
}

/// The same paste always gives the same samples.
pub fn sample<const W: usize>(setup: &Setup<W>) -> Option<Samples<W>> {
    let mut scorer = Scorer::new(setup);
    let first = first_chain(setup, &mut scorer)?;
    let mut sampler =
        Sampler { scorer, proposer: Proposer::new(setup), proposal: first.facts.clone(), penalties: PENALTIES };
    let (mut chains, mut nearest, mut found) = (PENALTIES.map(|_| first.clone()), first, Vec::new());
    let rounds = moves(setup).div_ceil(TURN * PENALTIES.len());
    let interval = (rounds / 150).max(1);
    for round in 1..=rounds {
        for (chain, penalty) in chains.iter_mut().zip(sampler.penalties) {
            sampler.run(chain, penalty);
            if (chain.score.violations, chain.score.cost) < (nearest.score.violations, nearest.score.cost) {
                nearest = chain.clone();
            }
        }
        sampler.exchange(&mut chains);
        // Where only unlikely facts fit, a violation must cost more than those facts do.
        if nearest.score.violations > 0 && round % rounds.div_ceil(8) == 0 {
            sampler.penalties = sampler.penalties.map(|penalty| penalty * 5 / 4);
        }
        if round >= rounds / 3 && round % interval == 0 {
            // Among facts that fit, the penalty makes no difference, so any chain will do.
            found.extend(chains.iter().filter(|chain| chain.score.violations == 0).take(3).cloned());
        }
    }
    let fit = nearest.score.violations == 0;
    // A chain that is stuck far from the best facts is no fair sample.
    let slack = 1200 + 60 * setup.blocks.len() as Cost;
    found.retain(|chain| chain.score.cost < nearest.score.cost + slack);
    let all = found.into_iter().chain([nearest]).filter_map(|chain| sampler.keep(chain.facts)).collect();
    Some(Samples { all, fit })
}

/// Enough for the number of blocks, within a bound on the work.
pub fn moves<const W: usize>(setup: &Setup<W>) -> usize {
    let blocks = setup.blocks.len();
    let work_each = (setup.steps.len() + blocks + setup.fixed_dependencies.len()) * (W + 1) / 2 + 8;
    // Longer sampling cannot make up for the names that a paste has lost.
    let most_work = if setup.evidence.listing.truncated { MOST_WORK / 3 } else { MOST_WORK };
    (130 * blocks.pow(3) + 2000).min(most_work / work_each)
}

/// Begins with the dependencies that neighbours in the list suggest.
fn first_chain<const W: usize>(setup: &Setup<W>, scorer: &mut Scorer<W>) -> Option<Chain<W>> {
    let facts = Facts { era: 0, first: 0, last: setup.usual_last(0), dependencies: setup.fixed_dependencies.clone() };
    let mut chain = Chain { score: scorer.score(&facts)?, facts };
    let served =
        (0..setup.blocks.len()).filter_map(|block| Some((block, setup.evidence.prior.likely_provider(block)?)));
    let neighbours = (1..setup.steps.len()).filter_map(|place| {
        let (waiter, awaited) = (setup.steps[place - 1].block, setup.steps[place].block);
        match (setup.destroys.has(place - 1), setup.destroys.has(place)) {
            (false, false) => Some((waiter, awaited)),
            (true, true) => Some((awaited, waiter)),
            _ => None,
        }
    });
    for (dependent, dependency) in served.chain(neighbours) {
        let mut facts = chain.facts.clone();
        let added = setup.link_or_indirect(dependent, dependency, Kind::Direct).and_then(|link| facts.add(link));
        if let Some(score) = added.and_then(|()| scorer.score(&facts))
            && score.with_penalty(PENALTIES[0]) < chain.score.with_penalty(PENALTIES[0])
        {
            chain = Chain { facts, score };
        }
    }
    Some(chain)
}

impl<const W: usize> Sampler<'_, W> {
    fn run(&mut self, chain: &mut Chain<W>, penalty: Cost) {
        let mut is_sorted = false;
        for _ in 0..TURN {
            self.proposal.assign(&chain.facts);
            let Some(bias) = self.proposer.change(&mut self.proposal, chain.score.violating) else { continue };
            let Some(score) = self.scorer.score(&self.proposal) else { continue };
            if self.accepts(score.with_penalty(penalty) - chain.score.with_penalty(penalty) + bias) {
                std::mem::swap(&mut chain.facts, &mut self.proposal);
                chain.score = score;
                // Listing dependencies first makes their chains quick to follow.
                if !std::mem::replace(&mut is_sorted, true) {
                    let links = &self.scorer.graph.links;
                    chain.facts.dependencies.sort_by_key(|link| links[link.ends().0].dependencies[STORED].len());
                }
            }
        }
    }

    fn exchange(&mut self, chains: &mut [Chain<W>]) {
        for strict in (0..chains.len() - 1).rev() {
            let more_violations = chains[strict + 1].score.violations - chains[strict].score.violations;
            if self.accepts(more_violations * (self.penalties[strict] - self.penalties[strict + 1])) {
                chains.swap(strict, strict + 1);
            }
        }
    }

    /// True with the probability whose cost this is.
    fn accepts(&mut self, cost: Cost) -> bool {
        cost <= 0 || cost < ln(u32::MAX) - ln(self.proposer.rng.u32(..))
    }

    fn keep(&mut self, facts: Facts<W>) -> Option<Sample<W>> {
        self.scorer.graph.build(&facts)?;
        Some(Sample { facts, waits: self.scorer.graph.waits.clone() })
    }
}
