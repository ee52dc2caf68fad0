//! Improves on the best of a few hundred samples.

use super::moves::Proposer;
use super::sampler::{self, Sample};
use super::score::Scorer;
use super::set::Set;
use super::setup::Setup;
use crate::infer::cost::Cost;
use crate::terraform::behaviour::Era;

/// How much less likely a sample may become.
const SLACK: Cost = 500;

/// Makes each change that keeps the sample fitting and adds to its merit.
pub fn refine<const W: usize>(setup: &Setup<W>, sample: &Sample<W>, merit: impl Fn(&Sample<W>) -> i64) -> Sample<W> {
    let (mut scorer, mut proposer) = (Scorer::new(setup), Proposer::new(setup));
    let (mut best, mut trial, mut most) = (sample.clone(), sample.clone(), merit(sample));
    let Some(first) = scorer.score(&sample.facts).filter(|score| score.violations == 0) else { return best };
    for _ in 0..sampler::moves(setup) / 20 {
        trial.facts.assign(&best.facts);
        let score = proposer.change(&mut trial.facts, Set::EMPTY).and_then(|_| scorer.score(&trial.facts));
        if score.is_some_and(|score| score.violations == 0 && score.cost < first.cost + SLACK) {
            trial.waits.clone_from(&scorer.graph.waits);
            let gained = merit(&trial);
            if gained > most {
                most = gained;
                std::mem::swap(&mut best, &mut trial);
            }
        }
    }
    let costs = cost_by_era(setup, &best).into_iter().zip(0..).filter_map(|(cost, era)| Some((cost?, era)));
    best.facts.era = costs.min().map_or(best.facts.era, |(_, era)| era);
    best
}

/// The sample's era, joined with those next to it that explain the names just as well.
pub fn fitting_eras<const W: usize>(setup: &Setup<W>, sample: &Sample<W>) -> Era {
    let (costs, own) = (cost_by_era(setup, sample), sample.facts.era);
    let explanation_cost = |era: usize| costs[era].map(|cost| cost - setup.eras[era].era.cost);
    let is_as_good = |&era: &usize| explanation_cost(era).is_some_and(|cost| Some(cost) <= explanation_cost(own));
    let newest = (0..own).rev().take_while(is_as_good).last().unwrap_or(own);
    let oldest = (own + 1..costs.len()).take_while(is_as_good).last().unwrap_or(own);
    Era { first: setup.eras[oldest].era.range.first, next: setup.eras[newest].era.range.next }
}

/// The cost of the sample's facts in each era that makes the same waits from them.
fn cost_by_era<const W: usize>(setup: &Setup<W>, sample: &Sample<W>) -> Vec<Option<Cost>> {
    let (mut scorer, mut facts) = (Scorer::new(setup), sample.facts.clone());
    let cost = |era| {
        facts.era = era;
        let score = scorer.score(&facts)?;
        (score.violations == 0 && scorer.graph.waits == sample.waits).then_some(score.cost)
    };
    (0..setup.eras.len()).map(cost).collect()
}
