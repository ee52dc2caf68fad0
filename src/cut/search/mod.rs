//! Branch and cut: solves the linear relaxation over loops as they are found, and where that removes a cause in part,
//! tries both removing and sparing it.

mod branching;
mod loops;
mod parity;

use super::bounds::{Bounds, Improver};
use super::effort::Effort;
use super::linear::{Inequality, MOST_TIGHT_ROWS, Outcome, Relaxation};
use super::problem::Part;
use branching::History;

/// Rounds of new rows for a branch. The root takes all that it can use.
const BRANCH_ROUNDS: usize = 2;
const ROOT_PARITY_ROUNDS: usize = 5;
/// Inequalities from parity are sought once a round finds no more loops than this.
const FEW_LOOPS: usize = 15;
/// The local search gets its turn after this many pivots.
const PIVOTS_AT_A_TIME: usize = 500;
/// Once the branches that wait take this much memory, they keep no basis.
const WAITING_BYTES: usize = 64 << 20;

/// Brings the bounds together, as far as the effort goes.
pub fn close(part: &Part, bounds: &mut Bounds, effort: &mut Effort) {
    let mut improver = Improver::new(part, effort);
    // A part too large for a quick packing of loops is too large to relax at once.
    while !bounds.is_packed && improver.improve(bounds, effort) {}
    if bounds.loops.len() < MOST_TIGHT_ROWS && !bounds.meet() && !effort.is_used_up() {
        Search { part, bounds, effort, improver: &mut improver, history: History::new(part.costs.len()) }.run();
    }
    while improver.improve(bounds, effort) {}
}

/// The cuts that agree with some decisions.
struct Branch {
    relaxation: Relaxation,
    /// None of them costs less.
    bound: f64,
    is_root: bool,
}

struct Search<'a, 'part> {
    part: &'part Part,
    bounds: &'a mut Bounds,
    effort: &'a mut Effort,
    improver: &'a mut Improver<'part>,
    history: History,
}

impl Search<'_, '_> {
    fn run(&mut self) {
        let mut relaxation = Relaxation::new(&self.part.costs);
        relaxation.renew_rows(self.bounds.loops.iter().map(|causes| Inequality::for_loop(causes)));
        let mut waiting = vec![Branch { relaxation, bound: self.bounds.lower as f64, is_root: true }];
        while let Some(mut branch) = waiting.pop() {
            let outcome = self.tighten(&mut branch);
            self.round(&branch);
            if self.is_hopeless(branch.bound) {
                continue;
            }
            if outcome == Outcome::TooLarge || self.effort.is_used_up() {
                waiting.push(branch);
                break;
            }
            self.fix_by_reduced_cost(&mut branch.relaxation);
            let Some(mut children) = self.split(&branch) else {
                // What was just fixed may have made the one cut that is left.
                self.round(&branch);
                waiting.extend(self.effort.is_used_up().then_some(branch));
                continue;
            };
            children.sort_by(|a, b| b.bound.total_cmp(&a.bound));
            if waiting.len() * children[0].relaxation.basis_bytes() > WAITING_BYTES {
                children[0].relaxation.restart();
            }
            waiting.extend(children);
        }
        let least = waiting.iter().map(|branch| branch.bound.ceil() as u64).fold(self.bounds.best.cost, u64::min);
        self.bounds.lower = self.bounds.lower.max(least);
    }

    /// Whether no cut that costs at least `bound` is better than the best.
    fn is_hopeless(&self, bound: f64) -> bool {
        bound.ceil() >= self.bounds.best.cost as f64 || self.bounds.meet()
    }

    /// Raises the branch's bound, by rounds of solving and of adding rows that the solution fails.
    fn tighten(&mut self, branch: &mut Branch) -> Outcome {
        let (rounds, mut parity_rounds) =
            if branch.is_root { (usize::MAX, ROOT_PARITY_ROUNDS) } else { (BRANCH_ROUNDS, 1) };
        for _ in 0..rounds {
            let outcome = self.solve_fully(branch);
            if outcome != Outcome::Solved || self.is_hopeless(branch.bound) {
                return outcome;
            }
            let mut rows = loops::unmet(self.part, &self.bounds.best.causes, &branch.relaxation.values, self.effort);
            if rows.len() <= FEW_LOOPS && parity_rounds > 0 {
                parity_rounds -= 1;
                if branch.is_root {
                    self.round(branch);
                }
                rows.extend(parity::unmet(&branch.relaxation, self.effort));
            }
            if rows.is_empty() {
                break;
            }
            branch.relaxation.renew_rows(rows);
        }
        self.solve_fully(branch)
    }

    /// Gives up if the simplex method goes round in circles or stays inaccurate. Branching still ends the search.
    fn solve_fully(&mut self, branch: &mut Branch) -> Outcome {
        let mut has_restarted = false;
        for _ in 0..100 {
            self.improver.take_turn(self.bounds, self.effort);
            if self.is_hopeless(branch.bound) || self.effort.is_used_up() {
                break;
            }
            match self.solve(branch, PIVOTS_AT_A_TIME) {
                Outcome::Stopped => {}
                Outcome::Inaccurate if !std::mem::replace(&mut has_restarted, true) => branch.relaxation.restart(),
                outcome => return outcome,
            }
        }
        Outcome::Stopped
    }

    fn solve(&mut self, branch: &mut Branch, pivots: usize) -> Outcome {
        // A little over what makes the branch hopeless, so that the proof's margin does not undo it.
        let enough = (self.bounds.best.cost as f64 - 1.0) * (1.0 + 1e-9) + 1e-4;
        let outcome = branch.relaxation.solve(pivots, enough, self.effort);
        let bound = match outcome {
            Outcome::Infeasible => f64::INFINITY,
            _ => branch.relaxation.proof(&self.part.costs).bound,
        };
        self.effort.spend(2 * self.part.costs.len());
        branch.bound = branch.bound.max(bound);
        outcome
    }

    /// Looks for a better cut near the relaxation's solution.
    fn round(&mut self, branch: &Branch) {
        if !self.is_hopeless(branch.bound)
            && let Some(cut) = self.bounds.try_among(self.part, &branch.relaxation.support(), self.effort)
            && !self.is_hopeless(branch.bound)
        {
            self.improver.polish(&cut, self.bounds, self.effort);
        }
    }

    /// Decides each cause for which the other choice is hopeless.
    fn fix_by_reduced_cost(&self, relaxation: &mut Relaxation) {
        let proof = relaxation.proof(&self.part.costs);
        let reduced_cost = |cause: usize| proof.reduced_costs[cause];
        let is_decided = |&cause: &usize| self.is_hopeless(proof.bound + reduced_cost(cause).abs());
        let decided: Vec<_> = relaxation.undecided().filter(is_decided).collect();
        decided.into_iter().for_each(|cause| relaxation.fix(cause, reduced_cost(cause) < 0.0));
    }
}
