//! Where a list's items went, by the values that each object in state holds.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::shifts::Counter;
use crate::evaluate::Value;

/// A word that all objects hold, or more than this many, does not tell them apart.
const MOST_HOLDERS: usize = 64;

/// For each old index, the item whose strings its objects hold. `None` if they do not tell.
/// Where two objects fit an item alike, the `arguments` that it makes decide.
pub fn new_indexes(
    items: &[Value],
    counters: &[&Counter],
    arguments: impl Fn(usize) -> Value,
) -> Option<Vec<Option<usize>>> {
    let mut texts: Vec<Vec<&str>> = vec![Vec::new(); counters.first()?.old_length()?];
    for &(index, object) in counters.iter().flat_map(|counter| &counter.objects) {
        texts[index].extend(object.values.texts().iter().map(|text| &**text));
    }
    let holders = holders(items.iter().flat_map(Value::words), &texts);
    let most_holders = (texts.len().saturating_sub(1)).clamp(1, MOST_HOLDERS);
    let held_by =
        |word: &str| holders.get(word).filter(|olds| olds.len() <= most_holders).map_or(&[][..], Vec::as_slice);
    // An item with a name is that of no object which lacks the name, whatever else they share.
    let names = items.iter().map(|item| item.field("name")?.as_text()).collect_vec();
    let has_names = names.iter().flatten().any(|name| !held_by(name).is_empty());
    let likeliest = |(item, name): (&Value, &Option<&str>)| {
        let fits = |old: &usize| name.filter(|_| has_names).is_none_or(|name| held_by(name).contains(old));
        let scores = item.words().into_iter().unique().flat_map(held_by).copied().filter(fits).counts();
        let best = scores.values().copied().max().unwrap_or(0);
        (best, scores.into_iter().filter(|&(_, score)| score == best).map(|(old, _)| old).sorted().collect_vec())
    };
    let likeliest = items.iter().zip(&names).map(likeliest).enumerate();
    let mut new_index = vec![None; texts.len()];
    for (new, (_, olds)) in
        likeliest.sorted_by_key(|(new, (score, olds))| (olds.len() > 1, Reverse(*score), !olds.contains(new)))
    {
        let mut free = olds.into_iter().filter(|&old| new_index[old].is_none()).collect_vec();
        if free.len() > 1 {
            let arguments = arguments(new);
            let words = arguments.words();
            free = free.into_iter().max_set_by_key(|&old| words.iter().filter(|it| texts[old].contains(it)).count());
        }
        match free[..] {
            [] if !items[new].words().is_empty() => {}
            [old] => new_index[old] = Some(new),
            _ => return None,
        }
    }
    new_index.iter().any(Option::is_some).then_some(new_index)
}

/// For each word, the indexes of the lists of texts that hold it, not as part of a longer word.
pub fn holders<'w>(words: impl Iterator<Item = &'w str>, texts: &[Vec<&str>]) -> FxHashMap<&'w str, Vec<usize>> {
    let mut holders: FxHashMap<&str, Vec<usize>> =
        words.filter(|it| !it.is_empty()).map(|it| (it, Vec::new())).collect();
    let lengths = holders.keys().map(|word| word.len()).sorted().dedup().collect_vec();
    let is_boundary = |character: Option<char>| !character.is_some_and(char::is_alphanumeric);
    for (index, text) in texts.iter().enumerate().flat_map(|(index, texts)| texts.iter().map(move |it| (index, it))) {
        for (start, _) in text.char_indices().filter(|&(start, _)| is_boundary(text[..start].chars().next_back())) {
            let rest = &text[start..];
            let splits = lengths.iter().take_while(|&&it| it <= rest.len()).filter_map(|&it| rest.split_at_checked(it));
            for (word, _) in splits.filter(|(_, after)| is_boundary(after.chars().next())) {
                if let Some(holders) = holders.get_mut(word).filter(|holders| holders.last() != Some(&index)) {
                    holders.push(index);
                }
            }
        }
    }
    holders
}
