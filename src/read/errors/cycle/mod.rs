//! `Cycle:` and the list of names after it, however it was wrapped, shortened or surrounded.

mod list;
mod name;
mod pieces;
mod reader;
mod rows;

use crate::error::Error;
use crate::limits;
use crate::model::clues::{CycleError, Diagnostic, Problem};
use crate::read::found::Found;
use crate::read::past_limit;
use crate::read::text::Line;
use crate::terraform::release::Tool;
use list::List;
pub use name::is_name;
use rows::Row;

/// Rows are gathered up to this count, and each double of it, before a look at whether the list has ended.
const FIRST_LOOK: usize = 8;

/// The lines that may hold one error's list.
pub struct CycleText {
    rows: Vec<Row>,
    /// It said `Error: Cycle`, so it is Terraform's even if no name follows.
    is_headed: bool,
    blanks: usize,
    /// Whether the latest row had the margin of a box.
    was_boxed: bool,
}

impl CycleText {
    /// The errors that start in a line: several, if a web page ran them together.
    pub fn starts<'a>(line: &'a Line) -> impl Iterator<Item = CycleText> + 'a {
        let width = line.shown.chars().count();
        let first = heading(line.text);
        let is_headed = first.is_some_and(|(is_headed, _)| is_headed);
        let lists = first.into_iter().flat_map(|(_, rest)| rest.split("Error: Cycle:"));
        let lists = lists.flat_map(|list| list.split("* Cycle:"));
        lists.map(move |list| CycleText {
            rows: vec![Row::new(list, width)],
            is_headed,
            blanks: 0,
            was_boxed: line.is_boxed,
        })
    }

    /// Takes the next line, unless the list has surely ended.
    pub fn take(&mut self, line: &Line) -> bool {
        let text = line.text.trim();
        if text.is_empty() {
            if let Some(last) = self.rows.last_mut().filter(|_| self.blanks == 0) {
                last.overflows_box = line.is_boxed && !self.was_boxed;
            }
            self.blanks += 1;
            return self.blanks <= 2 && self.rows.last().is_some_and(Row::promises_more);
        }
        (self.blanks, self.was_boxed) = (0, line.is_boxed);
        let count = self.rows.len();
        let has_ended = || List::read(&self.rows).is_none_or(|list| list.last_row + FIRST_LOOK / 2 < count);
        if text.starts_with("```") || (count >= FIRST_LOOK && count.is_power_of_two() && has_ended()) {
            return false;
        }
        self.rows.push(Row::new(line.text, line.shown.chars().count()));
        true
    }

    pub fn finish(self, found: &mut Found) -> Result<(), Error> {
        let input = found.input.to_owned();
        let too_many = || past_limit(&input, format!("{} names in a cycle", limits::CYCLE_NAMES));
        let List { names, order, truncated, .. } = List::read(&self.rows).ok_or_else(too_many)?;
        if names.iter().any(|name| Tool::that_wrote(name) == Tool::OpenTofu) {
            found.tool(Tool::OpenTofu);
        }
        if names.len() > 1 || names.first().is_some_and(|name| self.is_headed || name::is_typical(name)) {
            found.cycle(CycleError { input, names, order, truncated });
        } else if self.is_headed || self.rows.first().is_some_and(|row| name::starts_like_name(row.text.trim())) {
            found.diagnostic(Diagnostic { input, address: None, at: None, problem: Problem::CycleWithoutNames });
        }
        Ok(())
    }
}

/// The name that `text` starts with.
pub fn first_name(text: &str) -> Option<String> {
    List::read(&[Row::new(text, 0)])?.names.into_iter().next()
}

/// Whether the heading has the word `Error`, and what follows it.
fn heading(text: &str) -> Option<(bool, &str)> {
    let (before, rest) = ["Cycle:", "Error: Cycle ", "Error: cycle:"].iter().find_map(|form| {
        let (before, rest) = text.split_once(form)?;
        Some((&text[..before.len() + form.len() - "Cycle:".len()], rest))
    })?;
    let is_value = before.contains(" = \"");
    let is_word_start = !before.ends_with(char::is_alphanumeric) || before.ends_with("\\n");
    (is_word_start && !is_value).then(|| (before.trim_end().ends_with("Error:"), rest))
}
