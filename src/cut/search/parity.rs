//! Inequalities from parity. If three loops each need a cause, and no cause is on more than two of them, they need
//! two causes and not one and a half. In general, half a sum of rows can be rounded up: a zero-half cut.

use fixedbitset::FixedBitSet;

use crate::cut::effort::Effort;
use crate::cut::linear::{Inequality, Relaxation, TOLERANCE};

const MOST_FOUND: usize = 10;
/// Longer rows slow each pivot by more than they gain.
const MOST_TERMS: usize = 30;
/// Rounding up gains a half, of which half the loss is taken away again.
const MOST_LOSS: f64 = 0.8;
const MOST_SLACK: f64 = 0.3;

/// A sum of rows, modulo 2.
struct Sum {
    rows: FixedBitSet,
    /// The partly removed causes whose factor is odd.
    odd_columns: FixedBitSet,
    odd_least: bool,
    slack: f64,
    is_pivot: bool,
}

/// The causes that are removed in part.
struct Columns {
    /// How far each is from 0 or 1, which is lost where its factor is odd. The greatest come first.
    losses: Vec<f64>,
    by_cause: Vec<Option<usize>>,
}

/// Such inequalities that the relaxation fails, the deepest first.
pub fn unmet(relaxation: &Relaxation, effort: &mut Effort) -> Vec<Inequality> {
    let values = &relaxation.values;
    let columns = Columns::new(values);
    let rows: Vec<_> = relaxation.rows().filter(|row| row.slack(values) < MOST_SLACK).collect();
    let sums = (0..rows.len()).map(|index| Sum::of_one(index, &rows, &columns, values)).collect();
    let mut found = eliminate(sums, &columns, effort);
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    found.truncate(3 * MOST_FOUND);
    effort.spend(found.len() * values.len());
    let mut halves: Vec<_> = found.iter().map(|(_, sum)| halve(sum.ones().map(|index| rows[index]), values)).collect();
    halves.retain(|row| row.slack(values) < -0.01 && row.terms.len() <= MOST_TERMS);
    let shallowness = |row: &Inequality| {
        row.terms.iter().map(|&(_, factor)| f64::from(factor) * f64::from(factor)).sum::<f64>().sqrt()
            / -row.slack(values)
    };
    halves.sort_by_cached_key(|row| (shallowness(row).to_bits(), row.clone()));
    halves.dedup();
    halves.truncate(MOST_FOUND);
    halves
}

/// Gaussian elimination. Returns the rows of each sum on the way that loses little, after a rank that is low if good.
fn eliminate(mut sums: Vec<Sum>, columns: &Columns, effort: &mut Effort) -> Vec<(f64, FixedBitSet)> {
    let mut found = Vec::new();
    for column in 0..columns.losses.len() {
        if effort.is_used_up() {
            break;
        }
        effort.spend(4 * sums.len());
        let can_pivot = |sum: &Sum| !sum.is_pivot && sum.slack < TOLERANCE && sum.odd_columns.contains(column);
        let candidates = (0..sums.len()).filter(|&index| can_pivot(&sums[index]));
        let Some(index) = candidates.min_by_key(|&index| sums[index].rows.count_ones(..)) else { continue };
        let pivot = sums.swap_remove(index);
        for sum in sums.iter_mut().filter(|sum| sum.odd_columns.contains(column)) {
            sum.rows ^= &pivot.rows;
            sum.odd_columns ^= &pivot.odd_columns;
            sum.odd_least ^= pivot.odd_least;
            if let Some(gain) = sum.gain(columns) {
                found.push((sum.rows.count_ones(..) as f64 / (gain * gain), sum.rows.clone()));
            }
        }
        sums.push(Sum { is_pivot: true, ..pivot });
    }
    found
}

impl Columns {
    fn new(values: &[f64]) -> Columns {
        let loss = |cause: usize| values[cause].min(1.0 - values[cause]);
        let mut causes: Vec<_> = (0..values.len()).filter(|&cause| loss(cause) > TOLERANCE).collect();
        causes.sort_by(|&a, &b| loss(b).total_cmp(&loss(a)));
        let mut by_cause = vec![None; values.len()];
        causes.iter().enumerate().for_each(|(column, &cause)| by_cause[cause] = Some(column));
        Columns { losses: causes.into_iter().map(loss).collect(), by_cause }
    }
}

impl Sum {
    fn of_one(index: usize, rows: &[&Inequality], columns: &Columns, values: &[f64]) -> Sum {
        let row = rows[index];
        let mut sum = Sum {
            rows: FixedBitSet::with_capacity(rows.len()),
            odd_columns: FixedBitSet::with_capacity(columns.losses.len()),
            odd_least: row.least % 2 == 1,
            slack: row.slack(values).max(0.0),
            is_pivot: false,
        };
        sum.rows.insert(index);
        for &(cause, _) in row.terms.iter().filter(|&(_, factor)| factor % 2 == 1) {
            sum.odd_columns.extend(columns.by_cause[cause as usize]);
            sum.odd_least ^= values[cause as usize] > 0.5;
        }
        sum
    }

    /// Twice what the relaxation lacks of its rounded half, if that is worth having.
    fn gain(&self, columns: &Columns) -> Option<f64> {
        if !self.odd_least {
            return None;
        }
        let add = |loss: f64, column: usize| Some(loss + columns.losses[column]).filter(|&loss| loss < MOST_LOSS);
        self.odd_columns.ones().try_fold(self.slack, add).map(|loss| 1.0 - loss)
    }
}

/// Half the sum of the rows. An odd factor is made even by adding that its cause is at least 0, or at most 1.
fn halve<'a>(rows: impl Iterator<Item = &'a Inequality>, values: &[f64]) -> Inequality {
    let (mut factors, mut least) = (vec![0; values.len()], 0);
    for row in rows {
        least += row.least;
        row.terms.iter().for_each(|&(cause, factor)| factors[cause as usize] += factor);
    }
    for (factor, &value) in factors.iter_mut().zip(values).filter(|(factor, _)| **factor % 2 == 1) {
        if value > 0.5 {
            (*factor, least) = (*factor - 1, least.saturating_sub(1));
        } else {
            *factor += 1;
        }
    }
    let least = least.div_ceil(2);
    let terms = (0..).zip(factors).filter(|&(_, factor)| factor > 0);
    Inequality { terms: terms.map(|(cause, factor)| (cause, least.min(factor / 2))).collect(), least }
}
