//! Among the small cuts of the reported sample, finds the one that ends the loops of most other samples too.

use std::cmp::Reverse;

use super::choose::Tally;
use super::sampler::Sample;
use super::set::Set;
use super::setup::Setup;

/// As pairs of printed nodes.
pub fn likeliest<const W: usize>(
    setup: &Setup<W>,
    best: &Sample<W>,
    samples: &[Sample<W>],
    tally: &Tally,
) -> Vec<(u32, u32)> {
    let last = best.facts.last;
    let (live, first) = (setup.all - setup.destroys, setup.destroys - last);
    // Every loop passes from changes to destroys and back, so a small cut is usually all of one kind.
    let classes = [(live, setup.destroys), (first, last), (setup.destroys, live), (live, live), (setup.all, setup.all)];
    let cuts = classes.map(|(from, to)| {
        let mut waits: Vec<_> = best.pairs().collect();
        waits.sort_by_key(|&(a, b)| (from.has(a) && to.has(b), tally.count((a, b)), Reverse(a)));
        closing_waits::<W>(setup.steps.len(), waits)
    });
    let shared =
        |cut: &[(usize, usize)]| samples.iter().step_by(4).filter(|sample| ends_all_loops(setup, sample, cut)).count();
    let cut = cuts.into_iter().min_by_key(|cut| (cut.len(), Reverse(shared(cut)))).unwrap_or_default();
    cut.into_iter().map(|(from, to)| (setup.steps[from].node, setup.steps[to].node)).collect()
}

/// Adds the waits in order, and returns those that would close a loop.
fn closing_waits<const W: usize>(count: usize, mut waits: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    let mut reach: Vec<Set<W>> = (0..count).map(Set::of).collect();
    waits.retain(|&(from, to)| {
        let beyond = reach[to];
        if !beyond.has(from) && !reach[from].has(to) {
            reach.iter_mut().filter(|reach| reach.has(from)).for_each(|reach| *reach |= beyond);
        }
        beyond.has(from)
    });
    waits
}

fn ends_all_loops<const W: usize>(setup: &Setup<W>, sample: &Sample<W>, cut: &[(usize, usize)]) -> bool {
    let mut waits = sample.waits.clone();
    cut.iter().for_each(|&(from, to)| waits[from] = waits[from] - Set::of(to));
    let mut waiting = setup.all;
    loop {
        let free: Set<W> = waiting.iter().filter(|&place| !waits[place].meets(waiting)).collect();
        if free.is_empty() {
            return waiting.is_empty();
        }
        waiting = waiting - free;
    }
}
