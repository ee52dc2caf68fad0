//! Tells the user's keys and values from the text around them.

use std::borrow::Cow;

use crate::lexical::quoted;

/// The text in parts, each with whether it is a quoted string. A quote that never closes opens none.
pub fn parts(mut text: &str) -> impl Iterator<Item = (bool, &str)> {
    let mut may_close = true;
    std::iter::from_fn(move || {
        let string = quoted(text).filter(|_| may_close).map(|(inner, _)| inner.len() + 2);
        may_close &= string.is_some() || !text.starts_with('"');
        let outside = || text.find('"').filter(|_| may_close).unwrap_or(text.len());
        let (part, rest) = text.split_at(string.unwrap_or_else(outside));
        text = rest;
        (!part.is_empty()).then_some((string.is_some(), part))
    })
}

/// Rewrites what stands outside quotes.
pub fn map_outside<'a>(text: &'a str, rewrite: impl Fn(&'a str) -> Cow<'a, str>) -> String {
    parts(text).map(|(is_quoted, part)| if is_quoted { part.into() } else { rewrite(part) }).collect()
}

/// Puts the second of each pair in place of the first, which may make new quotes.
pub fn replace_outside<'p>(text: &str, pairs: impl Iterator<Item = (&'p str, &'p str)> + Clone) -> String {
    map_outside(text, |part| {
        pairs.clone().fold(part.to_owned(), |part, (found, meant)| part.replace(found, meant)).into()
    })
}
