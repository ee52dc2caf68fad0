//! Gives the quick methods ever longer turns, beside a search or in place of one.

use super::anneal::Annealer;
use super::{Bounds, Cut, allowance};
use crate::cut::effort::Effort;
use crate::cut::problem::Part;

/// A search gets this many times the steps of the turn before it.
const SEARCH_SHARE: u64 = 16;
const FIRST_SWEEPS: usize = 8;
/// Longer runs seldom find more.
const MOST_SWEEPS: usize = 1 << 16;
/// The noise with which a run starts: enough to leave its cut behind, or only to stray from it.
const HOT: f64 = 2.0;
const WARM: f64 = 1.1;

pub struct Improver<'a> {
    part: &'a Part,
    annealer: Annealer<'a>,
    sweeps: usize,
    next_turn: u64,
}

impl<'a> Improver<'a> {
    pub fn new(part: &'a Part, effort: &Effort) -> Improver<'a> {
        // Most searches are over before this.
        let next_turn = effort.spent() + 200 * part.edges.len() as u64;
        Improver { part, annealer: Annealer::new(part), sweeps: FIRST_SWEEPS, next_turn }
    }

    /// Takes a turn if one is due.
    pub fn take_turn(&mut self, bounds: &mut Bounds, effort: &mut Effort) {
        if effort.spent() >= self.next_turn {
            self.improve(bounds, effort);
        }
    }

    /// Takes a turn twice as long as the last, and returns whether another is worth it.
    pub fn improve(&mut self, bounds: &mut Bounds, effort: &mut Effort) -> bool {
        let is_over = |bounds: &Bounds, effort: &mut Effort| bounds.meet() || effort.is_used_up();
        if self.sweeps > MOST_SWEEPS || is_over(bounds, effort) {
            return false;
        }
        let (start, cost) = (effort.spent(), bounds.best.cost);
        let steps = allowance(self.part).saturating_mul(self.sweeps);
        self.annealer.run(&bounds.best.causes.clone(), HOT, self.sweeps, bounds, effort);
        if !bounds.is_packed || bounds.best.cost < cost {
            effort.within(steps, |effort| bounds.pack(self.part, effort));
        }
        self.sweeps *= 2;
        self.next_turn = effort.spent() + SEARCH_SHARE * (effort.spent() - start);
        !is_over(bounds, effort)
    }

    /// A short local search from `cut`.
    pub fn polish(&mut self, cut: &Cut, bounds: &mut Bounds, effort: &mut Effort) {
        self.annealer.run(&cut.causes, WARM, FIRST_SWEEPS, bounds, effort);
    }
}
