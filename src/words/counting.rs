//! Lists of names in sentences.

use std::fmt::Display;

use itertools::Itertools;

/// Such as "a", "a and b", "a, b and c" or "a, b, c and 4 more".
pub fn listed<T: Display>(names: impl IntoIterator<Item = T>) -> String {
    list(names, 3)
}

/// Counts the names past `at_most`, unless that is just one.
pub fn list<T: Display>(names: impl IntoIterator<Item = T>, at_most: usize) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(at_most.saturating_add(1)).map(|name| name.to_string()).collect();
    if let more @ 1.. = names.count() {
        shown[at_most] = format!("{} more", number(more + 1));
    }
    let last = shown.pop().unwrap_or_default();
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// `1234` as "1,234".
pub fn number(value: usize) -> String {
    let digits = value.to_string();
    digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}

/// The singular or the plural form.
pub fn agreeing<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}
