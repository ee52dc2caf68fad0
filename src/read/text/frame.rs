//! Takes off what surrounds a line of Terraform's output: prefixes, in any nesting, and the box around errors.

use super::learned::Learned;
use super::{prefix, quotes};

/// A line as Terraform would have printed it with `-no-color`.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    /// The line with its prefixes, whose width tells whether a terminal wrapped it.
    pub shown: &'a str,
    /// The Terragrunt unit, job or container that wrote it.
    pub unit: Option<&'a str>,
    /// It starts a record of Terraform's own log, and `text` is the message.
    pub is_record: bool,
    /// It is part of the box around an error or warning.
    pub is_boxed: bool,
    /// It is the top or bottom of that box.
    pub is_box_end: bool,
}

impl<'a> Line<'a> {
    pub fn plain(text: &'a str) -> Line<'a> {
        Line { text, shown: text, unit: None, is_record: false, is_boxed: false, is_box_end: false }
    }

    /// The line itself, or the rows of a box that was copied without its line ends.
    pub fn rows(&self) -> impl Iterator<Item = Line<'a>> {
        let mut margins = Vec::new();
        if self.text.contains('│') && self.text.contains("Error: ") {
            let mut start = 0;
            for (is_quoted, part) in quotes::parts(self.text) {
                let bars = part.match_indices(['│', '╵', '╷']).filter(|_| !is_quoted);
                margins.extend(bars.map(|(at, _)| start + at));
                start += part.len();
            }
        }
        let (line, first) = (*self, margins.first().map_or(self.text, |&end| self.text[..end].trim_end()));
        let others = (0..margins.len()).map(move |index| {
            let shown =
                line.text[margins[index]..margins.get(index + 1).copied().unwrap_or(line.text.len())].trim_end();
            let mut row = Line { unit: line.unit, ..Line::plain(shown) };
            row.strip_box();
            row
        });
        [Line { text: first, ..line }].into_iter().chain(others)
    }

    fn strip_known_prefixes(&mut self) {
        while let Some((rest, unit)) = prefix::strip(self.text) {
            self.text = rest;
            self.unit = unit.or(self.unit);
        }
    }

    fn strip_box(&mut self) {
        let text = self.text.trim_ascii_start();
        if let Some(inside) = text.strip_prefix('│') {
            // Further in, the same character is the margin of the values under a source excerpt.
            if !self.is_boxed && (self.text.len() - text.len() != 4 || !inside.contains(" is ")) {
                self.text = inside.strip_prefix(' ').unwrap_or(inside);
                self.is_boxed = true;
            }
        } else if let Some(rest) = text.strip_prefix('╷').or_else(|| text.strip_prefix('╵')) {
            *self = Line { text: rest, is_boxed: true, is_box_end: true, ..*self };
        }
    }
}

/// Remembers the prefix that no list knows.
#[derive(Default)]
pub struct Frames {
    learned: Learned,
}

impl Frames {
    pub fn strip<'a>(&mut self, shown: &'a str) -> Line<'a> {
        let mut line = Line::plain(shown);
        line.strip_known_prefixes();
        if let Some(rest) = self.learned.strip(line.text) {
            line.text = rest;
            line.strip_known_prefixes();
        }
        match prefix::log_message(line.text) {
            Some(message) => line = Line { text: message, is_record: true, ..line },
            None => line.strip_box(),
        }
        line
    }
}
