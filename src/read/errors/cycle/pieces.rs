//! Splits the rows of a list at commas and spaces, but not those inside keys and suffixes.

use super::rows::{self, Row};
use crate::lexical::name_length;

/// Bullets and comment signs.
const ROW_MARKS: [&str; 4] = ["- ", "* ", "# ", "// "];
const OMISSIONS: [&str; 6] = ["", "…", "etc", "snip", "truncated", "omitted"];

/// What separates a piece from the one before it. A later kind outweighs an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Break,
    /// The end of a row that was cut at a fixed column.
    Cut,
    Arrow,
    Comma,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An address, part of one, or any other word.
    Word,
    /// Text in parentheses.
    Suffix,
    /// A character that no name has.
    Stray,
}

pub struct Piece {
    pub text: String,
    pub kind: Kind,
    pub gap: Gap,
    /// Where it starts.
    pub row: usize,
}

impl Piece {
    /// Whether it stands for names that were left out.
    pub fn is_ellipsis(&self) -> bool {
        let words = self.text.trim_matches(['(', ')', '[', ']', '<', '>', ' ', '.']);
        self.text.ends_with("..") || self.text.starts_with("..") || OMISSIONS.contains(&words) && self.text.len() > 2
    }
}

/// Stops after `at_most` pieces. A comma at the very end is given an ellipsis to follow it.
pub fn split(rows: &[Row], at_most: usize) -> Vec<Piece> {
    let cut_rows = rows::cut_at_column(rows);
    let may_be_terminal = !rows.iter().rev().skip(1).any(Row::promises_more);
    let mut splitter = Splitter { pieces: Vec::new(), gap: Gap::Space, closer: None, quoted: false, escaped: false };
    for (index, row) in rows.iter().enumerate() {
        let mut text = row.text.as_str();
        if index > 0 {
            let is_cut_in_key = splitter.quoted && may_be_terminal && rows[index - 1].is_wider_than_prose();
            text = splitter.break_row(text, index <= cut_rows || is_cut_in_key);
        }
        let text = if index < cut_rows { text } else { text.trim_end() };
        for (at, character) in text.char_indices() {
            splitter.push(character, &text[at..], index);
            if splitter.pieces.len() >= at_most {
                return splitter.pieces;
            }
        }
    }
    if splitter.gap == Gap::Comma {
        splitter.start(Kind::Stray, '…', rows.len() - 1);
    }
    splitter.pieces
}

/// Whether it starts with one word in brackets that is no tag of HTML, and stands for no names that were left out.
fn is_redaction(text: &str) -> bool {
    let Some(inner) = text.strip_prefix(['<', '{']) else { return false };
    let (word, rest) = inner.split_at(name_length(inner));
    let is_other =
        ["", "p", "br", "li", "td", "div", "pre", "code", "span"].contains(&word) || OMISSIONS.contains(&word);
    rest.starts_with(['>', '}']) && !is_other
}

struct Splitter {
    pieces: Vec<Piece>,
    gap: Gap,
    /// The bracket that the last piece still waits for.
    closer: Option<char>,
    quoted: bool,
    escaped: bool,
}

impl Splitter {
    /// Returns the part of the next row that counts.
    fn break_row<'a>(&mut self, next: &'a str, is_cut: bool) -> &'a str {
        let Some(piece) = self.pieces.last_mut().filter(|_| self.closer.is_some()) else {
            self.gap = self.gap.max(if is_cut { Gap::Cut } else { Gap::Break });
            let next = next.trim_start();
            return ROW_MARKS.iter().find_map(|mark| next.strip_prefix(mark)).unwrap_or(next);
        };
        if is_cut {
            return next;
        }
        // Wrapping by words took a space away, except after a hyphen and in a provider's source.
        let in_source = piece.text.rsplit_once("[\"").is_some_and(|(before, _)| before.ends_with("provider"));
        let after_hyphen = piece.text.ends_with('-') && !piece.text.ends_with(" -");
        let at_quote = piece.text.ends_with("[\"") || next.trim_start().starts_with("\"]");
        if (self.quoted || piece.kind == Kind::Suffix) && !in_source && !after_hyphen && !at_quote {
            piece.text.push(' ');
        }
        next.trim_start()
    }

    fn push(&mut self, character: char, rest: &str, row: usize) {
        match character {
            _ if self.closer.is_some() => self.push_enclosed(character),
            ',' => self.gap = Gap::Comma,
            '`' => {}
            // People who retype a list join its names with arrows.
            '>' if self.pieces.pop_if(|last| last.text == "-").is_some() => self.gap = Gap::Arrow,
            '→' => self.gap = Gap::Arrow,
            _ if character.is_whitespace() => self.gap = self.gap.max(Gap::Space),
            '(' => {
                self.start(Kind::Suffix, character, row);
                self.closer = Some(')');
            }
            _ => self.push_open(character, rest, row),
        }
    }

    fn push_enclosed(&mut self, character: char) {
        self.pieces.last_mut().into_iter().for_each(|piece| piece.text.push(character));
        if std::mem::take(&mut self.escaped) {
            return;
        }
        match character {
            '\\' => self.escaped = self.quoted,
            '"' => self.quoted = !self.quoted,
            _ if !self.quoted && self.closer == Some(character) => self.closer = None,
            _ => {}
        }
    }

    fn push_open(&mut self, character: char, rest: &str, row: usize) {
        let word = self.pieces.last_mut().filter(|piece| piece.kind == Kind::Word && self.gap == Gap::None);
        // People write `<name>` or `{name}` for a part that they keep to themselves.
        let may_redact = word.as_ref().map_or(self.gap != Gap::None, |word| word.text.ends_with(['.', '_', '-', '$']));
        let may_redact = may_redact || is_redaction(rest);
        self.closer = match character {
            '[' => Some(']'),
            '<' if may_redact => Some('>'),
            '{' if may_redact => Some('}'),
            _ => None,
        };
        let is_word = self.closer.is_some() || character.is_alphanumeric() || "._-*$#".contains(character);
        match word {
            Some(word) if is_word => word.text.push(character),
            _ => self.start(if is_word { Kind::Word } else { Kind::Stray }, character, row),
        }
    }

    fn start(&mut self, kind: Kind, character: char, row: usize) {
        let gap = std::mem::replace(&mut self.gap, Gap::None);
        self.pieces.push(Piece { text: character.to_string(), kind, gap, row });
    }
}
