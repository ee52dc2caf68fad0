//! Fits the weights by coordinate ascent, and writes them to their file.

use std::fs;

use rayon::prelude::*;
use tfknot::fitting::{Weights, guess};

use crate::cases::Case;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/infer/weights.rs");
/// A right cut counts this much beside a whole precision or recall. It is all or nothing, and so is the noisiest.
const CUT_SHARE: f64 = 0.25;
/// Sampling is noisy, so a change must gain this many standard errors.
const SIGNIFICANCE: f64 = 2.0;

/// Every fourth case is held back, and the file is left alone unless those gain too.
pub fn refit(cases: Vec<Case>) {
    let held_back: Vec<_> = cases.iter().step_by(4).collect();
    let training: Vec<_> = cases.iter().zip(0..).filter(|(_, index)| index % 4 != 0).map(|(case, _)| case).collect();
    let mut weights = Weights::FITTED;
    let mut best = merits(&training, &weights);
    for index in 0..weights.each_mut().len() {
        for direction in [1, -1] {
            loop {
                let mut trial = weights.clone();
                let (name, value) = trial.each_mut().swap_remove(index);
                *value += direction * (value.abs() / 4).max(20);
                let (value, merits) = (*value, merits(&training, &trial));
                if !is_better(&merits, &best) {
                    break;
                }
                println!("{name} = {value}: {:.4}", mean(&merits));
                (weights, best) = (trial, merits);
            }
        }
    }
    let [before, after] = [&Weights::FITTED, &weights].map(|weights| mean(&merits(&held_back, weights)));
    println!("{} cycles. On those held back, merit went from {before:.4} to {after:.4}.", cases.len());
    if after > before {
        write(weights);
        println!("Wrote {FILE}.");
    }
}

fn merits(cases: &[&Case], weights: &Weights) -> Vec<f64> {
    let merit = |case: &&Case| {
        let (waits, cut) = guess(&case.names, weights);
        let [precision, recall, cut] = case.mark(&waits, &cut);
        precision + recall + CUT_SHARE * cut
    };
    cases.par_iter().map(merit).collect()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn is_better(after: &[f64], before: &[f64]) -> bool {
    let gains = after.iter().zip(before).map(|(after, before)| after - before);
    gains.clone().sum::<f64>() > SIGNIFICANCE * gains.map(|gain| gain * gain).sum::<f64>().sqrt()
}

fn write(mut weights: Weights) {
    let (mut text, mut fitted) = (fs::read_to_string(FILE).unwrap(), Weights::FITTED);
    for ((name, old), (_, new)) in fitted.each_mut().into_iter().zip(weights.each_mut()) {
        text = text.replace(&format!(" {name} = {old},"), &format!(" {name} = {new},"));
    }
    fs::write(FILE, text).unwrap();
}
