//! `Cycle:` and the list of names after it, however it was wrapped, shortened or surrounded.

mod list;
mod name;
mod pieces;
mod reader;
mod rows;

use crate::error::Error;
use crate::lexical::is_in_name;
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
    /// A blank line has stood between two rows.
    is_double_spaced: bool,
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
            is_double_spaced: false,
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
            return self.blanks <= 2;
        }
        let row = Row::new(line.text, line.shown.chars().count());
        if self.blanks > 0 && !self.goes_on_with(&row) {
            return false;
        }
        self.is_double_spaced |= self.blanks > 0;
        (self.blanks, self.was_boxed) = (0, line.is_boxed);
        let count = self.rows.len();
        let has_ended = || List::read(&self.rows).is_none_or(|list| list.last_row + FIRST_LOOK / 2 < count);
        let is_time_to_look = count >= FIRST_LOOK && count.is_power_of_two() && !self.is_of_test_runs();
        if text.starts_with("```") || (is_time_to_look && has_ended()) {
            return false;
        }
        self.rows.push(row);
        true
    }

    /// Whether a line after a blank one is more of the list, as in a paste with a blank line after each row.
    fn goes_on_with(&self, row: &Row) -> bool {
        let (text, [.., last]) = (row.text.trim(), &self.rows[..]) else { return false };
        let is_as_full = row.is_as_wide_as(last) && text.contains(',') && text.contains('_');
        let leads_on = text.split_once(", ").is_some_and(|(end, next)| {
            let is_end_of_name = !end.contains(' ') || (end.ends_with(')') && end.split(' ').count() <= 4);
            let next = next.split([' ', ',']).next().unwrap_or(next);
            is_end_of_name && (name::starts_like_name(next) || name::is_typical(next))
        });
        let is_cut = self.rows.len() > 1 && last.is_as_wide_as(&self.rows[self.rows.len() - 2]);
        let is_one_per_row = rows::is_heading_alone(&self.rows[0]) && name::is_typical(text);
        let closes = last.text.rfind('(') > last.text.rfind(')') && text.ends_with(')');
        last.promises_more()
            || leads_on
            || is_as_full
            || closes
            || (self.is_double_spaced && (is_cut || is_one_per_row))
    }

    /// `terraform test` names a run by the path of its file, which is no address.
    fn is_of_test_runs(&self) -> bool {
        self.rows
            .iter()
            .take(FIRST_LOOK)
            .any(|row| row.text.contains("test.hcl.run.") || row.text.contains("test.json.run."))
    }

    pub fn finish(self, found: &mut Found) -> Result<(), Error> {
        let input = found.input.to_owned();
        if self.is_of_test_runs() {
            found.listed_loop(super::loops::of_test_runs(self.rows.iter().map(|row| row.text.as_str())));
            return Ok(());
        }
        let too_many = || past_limit(&input, format!("{} names in a cycle", limits::CYCLE_NAMES));
        let List { names, order, truncated, .. } = List::read(&self.rows).ok_or_else(too_many)?;
        // The variables of a root module name nothing, so these are those of a test file.
        let is_variable = |name: &String| name.strip_prefix("var.").is_some_and(|it| it.chars().all(is_in_name));
        if names.len() > 1 && !truncated && names.iter().all(is_variable) {
            found.listed_loop(super::loops::of_test_variables(&names));
            return Ok(());
        }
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
