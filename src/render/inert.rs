//! Users' text, made harmless to terminals and CI logs.

use std::borrow::Cow;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::report::{Piece, Text};
use crate::words::Worded;
use crate::words::steps::Label;

/// A name can be of any length.
const NAME_COLUMNS: usize = 300;

/// What CI runners obey anywhere in a line.
const LOG_COMMANDS: [&str; 2] = ["##[", "##vso["];

/// One line of text that neither a terminal nor a CI runner will act on. Line breaks become `\n`.
///
/// Runners also obey a `::` that starts a line, so apply this again to text that was wrapped.
pub fn inert(text: &str) -> Cow<'_, str> {
    let starts_command = text.trim_start().starts_with("::");
    if !starts_command && !text.contains("##") && !text.chars().any(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' => line.push_str("\\n"),
            '\r' => line.push_str("\\r"),
            _ if is_unsafe(character) => line.push_str(&format!("\\u{:04x}", u32::from(character))),
            _ if completes_log_command(&line, character) => line.push_str(" ["),
            _ => line.push(character),
        }
    }
    Cow::Owned(if starts_command { line.replacen("::", ": :", 1) } else { line })
}

/// A sentence from a report, fit to show.
pub fn tidy(sentence: impl Worded) -> Text {
    sentence.text().map(|piece, text| match piece {
        Piece::Words => inert(text),
        _ => inert(&clip(text, NAME_COLUMNS)).into_owned().into(),
    })
}

pub fn tidy_label(label: Label) -> Label {
    Label { name: tidy(label.name), aside: label.aside.map(tidy), ..label }
}

/// Whether a character moves the cursor, reorders text or is forbidden in XML.
pub fn is_unsafe(character: char) -> bool {
    let reorders =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    (character.is_control() && character != '\t') || reorders || matches!(character, '\u{fffe}' | '\u{ffff}')
}

/// Whether writing `next` after `before` would spell a command to a CI runner.
pub fn completes_log_command(before: &str, next: char) -> bool {
    LOG_COMMANDS.iter().any(|command| command.strip_suffix(next).is_some_and(|start| before.ends_with(start)))
}

/// The text in at most `columns`, with an ellipsis for what is left out of its middle.
pub fn clip(text: &str, columns: usize) -> Cow<'_, str> {
    // Bytes count too, or marks with no width could make a short line of any size.
    if text.len() <= columns * 4 && text.width() <= columns {
        return Cow::Borrowed(text);
    }
    let half = columns.saturating_sub(1) / 2;
    let (head, tail) = (bytes_within(text.chars(), half), bytes_within(text.chars().rev(), half));
    Cow::Owned(format!("{}…{}", &text[..head], &text[text.len() - tail..]))
}

fn bytes_within(characters: impl Iterator<Item = char>, columns: usize) -> usize {
    let mut used = 0;
    let fits = |character: &char| {
        used += character.width().unwrap_or(1).max(1);
        used <= columns
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_and_controls_are_broken_up() {
        assert_eq!(inert("a\u{1b}[2J\n\u{202e}b"), "a\\u001b[2J\\n\\u202eb");
        assert_eq!(inert("x ###[error] ##vso[task.x]"), "x ### [error] ##vso [task.x]");
        assert_eq!(inert("  ::error::x"), "  : :error::x");
        assert_eq!(inert("arn:aws:iam::1:role/é"), "arn:aws:iam::1:role/é");
    }

    #[test]
    fn clipping_keeps_both_ends() {
        assert_eq!(clip("module.a.module.b.x[0]", 13), "module…b.x[0]");
        assert_eq!(clip("日本語日本語", 5), "日…語");
        assert_eq!(clip("short", 5), "short");
    }
}
