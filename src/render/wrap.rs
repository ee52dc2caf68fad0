//! Breaking a sentence into lines.

use super::inert::inert;
use crate::report::{Piece, Text};

/// Inert lines of at most `columns`, except that no name and no command is split.
pub fn wrap(text: &Text, columns: usize) -> Vec<String> {
    const GLUE: &str = "\u{a0}";
    let glued =
        text.map(|piece, text| if piece == Piece::Words { text.into() } else { text.replace(' ', GLUE).into() });
    // A hyphen or a slash may be part of a name.
    let options = textwrap::Options::new(columns)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .break_words(false);
    textwrap::wrap(&glued, options).iter().map(|line| inert(&line.replace(GLUE, " ")).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::text;

    #[test]
    fn wrapping_keeps_commands_whole_and_starts_none() {
        assert_eq!(wrap(&text!("run `terraform state pull` now"), 12), ["run", "`terraform state pull`", "now"]);
        assert_eq!(wrap(&text!("some words ::error::x"), 12), ["some words", ": :error::x"]);
    }
}
