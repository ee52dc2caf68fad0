//! Configuration to add.

use std::fmt::{self, Display};

use super::layout;

/// A block, or a map, which displays as `terraform fmt` would lay it out, with no line end after it.
#[derive(Clone)]
pub struct NewBlock {
    header: String,
    lines: Vec<String>,
}

impl NewBlock {
    pub fn new(kind: &str, labels: &[&str]) -> NewBlock {
        let header = labels.iter().fold(format!("{kind} "), |header, label| header + &quoted(label) + " ");
        NewBlock { header, lines: Vec::new() }
    }

    pub fn map() -> NewBlock {
        NewBlock { header: String::new(), lines: Vec::new() }
    }

    pub fn moved(from: impl Display, to: impl Display) -> NewBlock {
        NewBlock::new("moved", &[]).set("from", from).set("to", to)
    }

    /// `id` is an expression.
    pub fn import(to: impl Display, id: impl Display) -> NewBlock {
        NewBlock::new("import", &[]).set("to", to).set("id", id)
    }

    /// Adds an argument. `value` is an expression, in any indentation.
    pub fn set(self, name: impl Display, value: impl Display) -> NewBlock {
        self.line(format!("{name} = {value}"))
    }

    /// Adds any HCL, such as a comment or a nested block.
    pub fn line(mut self, text: impl Display) -> NewBlock {
        self.lines.push(text.to_string());
        self
    }

    /// Adds a blank line, unless nothing stands before it.
    pub fn gap(self) -> NewBlock {
        if self.lines.last().is_none_or(String::is_empty) { self } else { self.line("") }
    }
}

impl Display for NewBlock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.lines.join("\n").trim_end() {
            "" => write!(f, "{}{{}}", self.header),
            body => f.write_str(&layout::formatted(&format!("{}{{\n{body}\n}}", self.header), "", "  ")),
        }
    }
}

/// The string literal that stands for a text.
pub fn quoted(text: &str) -> String {
    let escapes =
        [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t"), ("${", "$${"), ("%{", "%%{")];
    format!("\"{}\"", escapes.iter().fold(text.to_owned(), |text, (plain, escaped)| text.replace(plain, escaped)))
}
