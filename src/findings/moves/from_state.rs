//! Where a list's items went, by the values that each object in state holds.

use itertools::Itertools;

use super::shifts::Counter;
use crate::evaluate::Value;
use crate::model::state::Values;

/// Matching is quadratic in the number of items.
const MOST_MATCHED: usize = 300;

/// For each old index, the item whose strings its objects hold. `None` if they do not tell.
pub fn new_indexes(items: &[Value], counters: &[&Counter]) -> Option<Vec<Option<usize>>> {
    let length = counters.first()?.old_length().filter(|&length| length.max(items.len()) <= MOST_MATCHED)?;
    let mut values: Vec<Vec<&Values>> = vec![Vec::new(); length];
    for &(index, object) in counters.iter().flat_map(|counter| &counter.objects) {
        values[index].push(&object.values);
    }
    let mut new_index = vec![None; length];
    for (new, item) in items.iter().enumerate() {
        let words = item.words();
        let score = |objects: &Vec<&Values>| {
            words.iter().filter(|word| objects.iter().any(|object| object.mention(word))).count()
        };
        let scores: Vec<usize> = values.iter().map(score).collect();
        match (0..length).max_set_by_key(|&old| scores[old])[..] {
            [old] if scores[old] > 0 && new_index[old].is_none() => new_index[old] = Some(new),
            _ if scores.iter().all(|&score| score == 0) && !words.is_empty() => {}
            _ => return None,
        }
    }
    new_index.iter().any(Option::is_some).then_some(new_index)
}
