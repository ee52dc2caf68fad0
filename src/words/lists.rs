//! Counting and listing in English.

use itertools::Itertools;

use super::{Worded, text};
use crate::report::{Piece, Text};

/// Such as "a", "a and b", "a, b and c" or "a, b, c and 4 more".
pub fn listed<T: Worded>(items: impl IntoIterator<Item = T>) -> Text {
    list(items, 3)
}

/// Counts the items past `at_most`, unless that is just one.
pub fn list<T: Worded>(items: impl IntoIterator<Item = T>, at_most: usize) -> Text {
    let mut items = items.into_iter();
    let mut shown: Vec<Text> = items.by_ref().take(at_most.saturating_add(1)).map(|item| item.text()).collect();
    if let more @ 1.. = items.count() {
        shown[at_most] = text!("{amount} more", amount = number(more + 1));
    }
    let last = shown.pop().unwrap_or_default();
    if shown.is_empty() { last } else { text!("{others} and {last}", others = joined(shown, ", "), last) }
}

/// The parts that are not empty, with a separator between them.
pub fn joined<T: Worded>(parts: impl IntoIterator<Item = T>, separator: &'static str) -> Text {
    let join = |mut whole: Text, part: Text| {
        separator.add_to(&mut whole, Piece::Words);
        whole.append(&part);
        whole
    };
    parts.into_iter().map(|part| part.text()).filter(|part| !part.is_empty()).reduce(join).unwrap_or_default()
}

/// A paragraph of those that are not empty or `None`.
pub fn sentences<T: Worded>(sentences: impl IntoIterator<Item = T>) -> Text {
    joined(sentences, " ")
}

/// `1234` as "1,234".
pub fn number(value: usize) -> Text {
    let digits = value.to_string();
    Text::of(Piece::Words, digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).format(","))
}

/// "1 step", "2 steps", "2 fixes".
pub fn count(amount: usize, noun: impl Worded) -> Text {
    let noun = noun.text();
    let ending = agreeing(amount, "", if noun.ends_with('x') { "es" } else { "s" });
    text!("{amount} {noun}{ending}", amount = number(amount), noun, ending)
}

/// The singular or the plural form.
pub fn agreeing<T>(amount: usize, one: T, many: T) -> T {
    if amount == 1 { one } else { many }
}

/// With a capital first letter, unless it starts with code.
pub fn capitalised(text: &Text) -> Text {
    let mut is_first = true;
    text.map(|piece, text| match (std::mem::take(&mut is_first), piece, text.chars().next()) {
        (true, Piece::Words, Some(first)) => format!("{}{}", first.to_uppercase(), &text[first.len_utf8()..]).into(),
        _ => text.into(),
    })
}
