//! Improves on the best of a few hundred samples.

use super::moves::Proposer;
use super::sampler::{self, Sample};
use super::score::Scorer;
use super::set::Set;
use super::setup::Setup;
use crate::infer::cost::Cost;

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
    best.facts.era = likeliest_era(setup, &mut scorer, &best);
    best
}

/// Several eras often make the same waits from the same facts.
fn likeliest_era<const W: usize>(setup: &Setup<W>, scorer: &mut Scorer<W>, sample: &Sample<W>) -> usize {
    let mut facts = sample.facts.clone();
    let alike = (0..setup.eras.len()).filter_map(|era| {
        facts.era = era;
        let score = scorer.score(&facts)?;
        (score.violations == 0 && scorer.graph.waits == sample.waits).then_some((score.cost, era))
    });
    alike.min().map_or(sample.facts.era, |(_, era)| era)
}
