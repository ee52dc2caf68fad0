//! Lines for a terminal, wrapped and coloured.

use anstyle::{AnsiColor, Style as Ink};
use unicode_width::UnicodeWidthStr;

use crate::render::Style;
use crate::render::wrap::wrap;
use crate::words::Worded;

pub const PLAIN: Ink = Ink::new();
pub const BOLD: Ink = Ink::new().bold();
pub const DIM: Ink = Ink::new().dimmed();
pub const RED: Ink = AnsiColor::Red.on_default();
pub const GREEN: Ink = AnsiColor::Green.on_default();
pub const YELLOW: Ink = AnsiColor::Yellow.on_default();
pub const CYAN: Ink = AnsiColor::Cyan.on_default();

const NARROWEST: usize = 40;
const WIDEST: usize = 100;

/// The text written so far.
pub struct Page {
    text: String,
    pub colour: bool,
    pub width: usize,
}

impl Page {
    pub fn new(style: &Style) -> Page {
        let width = style.width.unwrap_or(WIDEST).clamp(NARROWEST, WIDEST);
        Page { text: String::new(), colour: style.colour, width }
    }

    pub fn paint(&self, ink: Ink, text: &str) -> String {
        if self.colour && !text.is_empty() { format!("{ink}{text}{ink:#}") } else { text.to_owned() }
    }

    pub fn line(&mut self, line: &str) {
        self.text.push_str(line);
        self.text.push('\n');
    }

    /// One blank line, however often it is asked for.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn paragraph(&mut self, indent: usize, ink: Ink, text: impl Worded) {
        self.hanging((&" ".repeat(indent), PLAIN), ink, text);
    }

    /// A paragraph whose lines all start where its lead ends.
    pub fn hanging(&mut self, (lead, lead_ink): (&str, Ink), ink: Ink, text: impl Worded) {
        let mut margin = self.paint(lead_ink, lead);
        for line in wrap(&text.text(), self.width.saturating_sub(lead.width())) {
            self.line(&format!("{margin}{}", self.paint(ink, &line)));
            margin = " ".repeat(lead.width());
        }
    }

    pub fn finish(mut self) -> String {
        if self.text.ends_with("\n\n") {
            self.text.pop();
        }
        self.text
    }
}
