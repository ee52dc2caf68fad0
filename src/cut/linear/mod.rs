//! The linear relaxation, in which a cause can be removed in part: each has a value from 0 to 1.
//!
//! Unlike a general solver's model, this one is cheap to copy at a branch, and takes and drops rows for next to
//! nothing. Few rows are tight at a time, and just as many causes are basic, so it keeps only the inverse of the
//! square matrix in which those meet.

mod inequality;
mod simplex;
mod vector;

use std::sync::Arc;

pub use inequality::Inequality;
pub use simplex::Outcome;

/// How far a value may be out of bounds.
pub const TOLERANCE: f64 = 1e-6;
/// The most rows that can be tight, at which the inverse takes 32 MB.
pub const MOST_TIGHT_ROWS: usize = 2000;
/// With equal costs nearly every step would be a tie, so each is lowered by up to this much.
const PERTURBATION: f64 = 1e-4;
/// A row is dropped once it has had slack for more rounds than this.
const IDLE_ROUNDS: u32 = 1;
const NOT_BASIC: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct Relaxation {
    /// By cause.
    pub values: Vec<f64>,
    /// The cost of `values`. It guides the search, but only [`Relaxation::proof`] is trusted.
    pub objective: f64,
    costs: Arc<[f64]>,
    /// Whether the cause is removed, where that is decided.
    fixed: Vec<Option<bool>>,
    reduced_costs: Vec<f64>,
    /// 1 for a cause that can rise from 0, -1 for one that can fall from 1, 0 for one that is basic or fixed.
    freedom: Vec<f64>,
    /// Each cause's index in `basic`.
    slot: Vec<u32>,
    basic: Vec<Basic>,
    tight: Vec<Inequality>,
    /// The dual value of each tight row.
    prices: Vec<f64>,
    loose: Vec<Loose>,
}

/// A cause whose value follows from the tight rows.
#[derive(Clone)]
struct Basic {
    cause: usize,
    /// How its value changes with the slack of each tight row.
    inverse: Vec<f64>,
    /// The squared length of its row in the inverse of the whole basis.
    weight: f64,
}

/// A row whose slack is basic.
#[derive(Clone)]
struct Loose {
    row: Inequality,
    slack: f64,
    weight: f64,
    idle_rounds: u32,
}

impl Loose {
    fn new(row: Inequality, values: &[f64], weight: f64) -> Loose {
        Loose { slack: row.slack(values), row, weight, idle_rounds: 0 }
    }
}

/// What the prices prove, however they were come by.
pub struct Proof {
    /// No cut that agrees with the fixed causes costs less.
    pub bound: f64,
    /// If positive, what removing the cause adds to the bound; if negative, what sparing it does.
    pub reduced_costs: Vec<f64>,
}

impl Relaxation {
    pub fn new(costs: &[u64]) -> Relaxation {
        let mut random = fastrand::Rng::with_seed(0);
        let costs: Arc<[f64]> =
            costs.iter().map(|&cost| (cost as f64 - PERTURBATION * random.f64()).max(0.0)).collect();
        let mut relaxation = Relaxation { fixed: vec![None; costs.len()], costs, ..Relaxation::default() };
        relaxation.restart();
        relaxation
    }

    /// Forgets the basis, with its memory and its errors of rounding.
    pub fn restart(&mut self) {
        self.basic.clear();
        self.prices.clear();
        self.slot = vec![NOT_BASIC; self.costs.len()];
        self.reduced_costs = self.costs.to_vec();
        self.values = self.fixed.iter().map(|&fixed| f64::from(fixed == Some(true))).collect();
        self.freedom = self.fixed.iter().map(|fixed| f64::from(fixed.is_none())).collect();
        self.objective = vector::dot(&self.costs, &self.values);
        let rows = self.tight.drain(..).chain(self.loose.drain(..).map(|loose| loose.row));
        self.loose = rows.map(|row| Loose::new(row, &self.values, 1.0)).collect();
    }

    pub fn basis_bytes(&self) -> usize {
        size_of::<f64>() * self.basic.len().pow(2)
    }

    pub fn rows(&self) -> impl Iterator<Item = &Inequality> {
        self.tight.iter().chain(self.loose.iter().map(|loose| &loose.row))
    }

    /// Adds the rows, and drops those that have long had slack.
    pub fn renew_rows(&mut self, rows: impl IntoIterator<Item = Inequality>) {
        self.loose.retain_mut(|loose| {
            loose.idle_rounds = if loose.slack > TOLERANCE { loose.idle_rounds + 1 } else { 0 };
            loose.idle_rounds <= IDLE_ROUNDS
        });
        let mut inverse = Vec::new();
        for row in rows {
            self.inverse_for(&row, &mut inverse);
            self.loose.push(Loose::new(row, &self.values, 1.0 + vector::dot(&inverse, &inverse)));
        }
    }

    /// How a row's slack changes with the slack of each tight row.
    fn inverse_for(&self, row: &Inequality, inverse: &mut Vec<f64>) {
        inverse.clear();
        inverse.resize(self.tight.len(), 0.0);
        for (cause, factor) in row.float_terms() {
            if let Some(basic) = self.basic.get(self.slot[cause] as usize) {
                vector::add_to(inverse, &basic.inverse, factor);
            }
        }
    }

    pub fn fix(&mut self, cause: usize, removed: bool) {
        self.fixed[cause] = Some(removed);
        self.freedom[cause] = 0.0;
        if self.slot[cause] == NOT_BASIC && self.values[cause] != f64::from(removed) {
            self.restart();
        }
    }

    pub fn undecided(&self) -> impl Iterator<Item = usize> + use<'_> {
        (0..self.fixed.len()).filter(|&cause| self.fixed[cause].is_none())
    }

    fn range(&self, cause: usize) -> (f64, f64) {
        self.fixed[cause].map_or((0.0, 1.0), |removed| (f64::from(removed), f64::from(removed)))
    }

    /// The causes that are removed at least in part, those last that are removed most.
    pub fn support(&self) -> Vec<u32> {
        let value = |cause: u32| self.fixed[cause as usize].map_or(self.values[cause as usize], f64::from);
        let mut support: Vec<_> = (0..self.values.len() as u32).filter(|&cause| value(cause) > TOLERANCE).collect();
        support.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        support
    }

    /// Worked out afresh from the true costs, so that no error of the simplex method can make it wrong.
    pub fn proof(&self, costs: &[u64]) -> Proof {
        let mut reduced_costs: Vec<_> = costs.iter().map(|&cost| cost as f64).collect();
        let mut bound = 0.0;
        for (row, &price) in self.tight.iter().zip(&self.prices).filter(|&(_, &price)| price > 0.0) {
            row.add_to(&mut reduced_costs, -price);
            bound += price * f64::from(row.least);
        }
        let mut magnitude = bound;
        for (cause, &cost) in reduced_costs.iter().enumerate() {
            let (least, most) = self.range(cause);
            let share = cost * if cost > 0.0 { least } else { most };
            bound += share;
            magnitude += share.abs();
        }
        Proof { bound: bound - 1e-9 - 1e-12 * magnitude, reduced_costs }
    }

    /// Whether some row fails even with every cause removed that still can be.
    fn is_infeasible(&self) -> bool {
        let most: Vec<_> = (0..self.values.len()).map(|cause| self.range(cause).1).collect();
        self.rows().any(|row| row.slack(&most) < 0.0)
    }

    fn is_accurate(&self) -> bool {
        self.tight.iter().all(|row| row.slack(&self.values).abs() < TOLERANCE)
    }
}
