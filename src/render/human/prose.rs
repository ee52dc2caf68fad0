//! Counting, listing and wrapping in English.

use std::borrow::Cow;

use itertools::Itertools;

use super::inert::{clip, inert};
use crate::words::counting::agreeing;
pub use crate::words::counting::{list, number};

/// Sentences quote names, and a name can be of any length.
const SENTENCE_COLUMNS: usize = 4_000;

/// A sentence from a report, fit to show.
pub fn tidy(sentence: &str) -> String {
    inert(&clip(sentence, SENTENCE_COLUMNS)).into_owned()
}

/// "1 step", "2 steps", "2 fixes".
pub fn count(amount: usize, noun: &str) -> String {
    let ending = match amount {
        1 => "",
        _ if noun.ends_with('x') => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", number(amount))
}

/// Says that `amount` more things are not shown, if there are any.
pub fn left_out(amount: usize, noun: &str) -> Option<String> {
    let them = agreeing(amount, "it", "them");
    (amount > 0).then(|| format!("{}: `--whole` shows {them}.", count(amount, &format!("more {noun}"))))
}

/// The text with a capital first letter.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Inert lines of at most `columns`, except that no name and no command in backticks is split.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    const GLUE: &str = "\u{a0}";
    let glued = |(index, part): (usize, &str)| if index % 2 == 1 { part.replace(' ', GLUE) } else { part.to_owned() };
    let paired = text.matches('`').count().is_multiple_of(2);
    let text = if paired { Cow::Owned(text.split('`').enumerate().map(glued).join("`")) } else { text.into() };
    let options = wrapping(columns).break_words(false);
    textwrap::wrap(&text, options).iter().map(|line| inert(&line.replace(GLUE, " ")).into_owned()).collect()
}

/// Breaks at spaces only: a hyphen or a slash may be part of a name.
pub fn wrapping(columns: usize) -> textwrap::Options<'static> {
    textwrap::Options::new(columns)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_and_lists_read_as_english() {
        assert_eq!([count(1, "fix"), count(2, "fix"), count(200_000, "step")], ["1 fix", "2 fixes", "200,000 steps"]);
        let items = ["a", "b", "c"];
        assert_eq!([list(&items[..1], 3), list(items, 2), list(items, 1)], ["a", "a, b and c", "a and 2 more"]);
    }

    #[test]
    fn wrapping_keeps_commands_whole_and_starts_none() {
        assert_eq!(wrap("run `terraform state pull` now", 12), ["run", "`terraform state pull`", "now"]);
        assert_eq!(wrap("some words ::error::x", 12), ["some words", ": :error::x"]);
    }
}
