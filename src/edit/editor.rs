//! The changes that can be made to a declared block. Each is `None` unless its place is in HCL of the user's own.

use std::fmt::Display;
use std::ops::Range;

use itertools::Itertools;

use super::layout::{formatted, indent_at, line_start, next_line};
use super::{Declared, Edits, NewBlock};
use crate::model::config::ItemKind;
use crate::model::syntax::{Attribute, Block, Expr, ExprKind};
use crate::read::config::syntax::is_json;
use crate::source::{SourceFile, Span};

impl<'a> Declared<'a> {
    fn own_file(&self, span: Span) -> Option<&'a SourceFile> {
        Some(&self.module.files[span.file as usize]).filter(|_| !self.module.downloaded)
    }

    fn own_hcl(&self, span: Span) -> Option<&'a SourceFile> {
        self.own_file(span).filter(|file| !is_json(file))
    }

    /// Writes `text` in place of an expression, or of any other bytes.
    pub fn replace(&self, span: Span, text: impl Display) -> Option<Edits<'a>> {
        let (file, text) = (self.own_hcl(span)?, text.to_string());
        let reshapes = text.contains('\n') || self.text(span).contains('\n');
        let laid_out = || formatted(&text, indent_at(&file.text, span.start as usize), "  ").trim_start().to_owned();
        Some(Edits::splice(file, span.range(), if reshapes { laid_out() } else { text }, reshapes))
    }

    /// Gives an argument of `block` a value. A new argument goes after those that stand before any nested block.
    pub fn set(&self, block: &Block, name: &str, value: impl Display) -> Option<Edits<'a>> {
        if let Some(old) = block.body.value(name) {
            return self.replace(old.span, value);
        }
        let first_block = block.body.blocks.first().map_or(block.span.end, |first| first.span.start);
        let is_early = |it: &&Attribute| it.span.file == block.span.file && it.span.end <= first_block;
        let last = block.body.attributes.iter().rfind(is_early);
        self.add_lines(block.span, last.map(|last| last.span), &format!("{name} = {value}"), false)
    }

    /// As [`Declared::set`], but a new argument opens the block, as `provider` does by custom.
    pub fn set_first(&self, name: &str, value: impl Display) -> Option<Edits<'a>> {
        let body = &self.block.body;
        let first = body.attributes.iter().map(|it| it.span).chain(body.blocks.iter().map(|it| it.span)).min();
        let first = first.filter(|_| body.value(name).is_none()).map(|first| self.with_comments(first));
        let file = self.own_hcl(self.item.span)?;
        let Some(lines) =
            first.filter(|it| it.file == self.item.span.file).and_then(|it| own_lines(&file.text, it.range()))
        else {
            return self.set(&self.block, name, value);
        };
        let line = format!("{}{name} = {value}\n\n", indent_at(&file.text, lines.start));
        Some(Edits::splice(file, lines.start..lines.start, line, false))
    }

    pub fn rename(&self, argument: &Attribute, name: &str) -> Option<Edits<'a>> {
        let word = Span { end: argument.span.start + argument.name.len() as u32, ..argument.span };
        let file = self.own_hcl(word).filter(|file| file.text.get(word.range()) == Some(&argument.name))?;
        Some(Edits::splice(file, word.range(), name.to_owned(), true))
    }

    /// Adds a nested block, or any lines, at the end of `block` and after a blank line.
    pub fn add_block(&self, block: &Block, added: impl Display) -> Option<Edits<'a>> {
        self.add_lines(block.span, None, &added.to_string(), true)
    }

    /// Sets arguments of the `lifecycle` block, which is added if need be.
    pub fn set_lifecycle(&self, settings: &[(&str, &str)]) -> Option<Edits<'a>> {
        match self.lifecycle() {
            Some(lifecycle) => settings.iter().map(|(name, value)| self.set(lifecycle, name, value)).collect(),
            None => {
                let set = |block: NewBlock, (name, value): &(&str, &str)| block.set(name, value);
                self.add_block(&self.block, settings.iter().fold(NewBlock::new("lifecycle", &[]), set))
            }
        }
    }

    /// Adds to a list of the `lifecycle` block, such as `ignore_changes`.
    pub fn add_to_lifecycle(&self, name: &str, entries: &[String]) -> Option<Edits<'a>> {
        match self.lifecycle().and_then(|lifecycle| lifecycle.body.value(name)) {
            Some(list) => self.add_to_list(list, entries),
            None => self.set_lifecycle(&[(name, &format!("[{}]", entries.join(", ")))]),
        }
    }

    pub fn add_depends_on(&self, entries: &[String]) -> Option<Edits<'a>> {
        match self.block.body.value("depends_on") {
            Some(list) => self.add_to_list(list, entries),
            None => self.add_block(&self.block, format!("depends_on = [{}]", entries.join(", "))),
        }
    }

    /// Adds entries at the end of a list, or arguments at the end of a function call.
    pub fn add_to_list(&self, list: &Expr, entries: &[String]) -> Option<Edits<'a>> {
        let (file, inline) = (self.own_hcl(list.span)?, entries.join(", "));
        let old = if let ExprKind::Call(_, arguments) = &list.kind { arguments } else { list.as_list()? };
        let Some(last) = old.last().map(|last| last.span.range()) else {
            return list.as_list().and_then(|_| self.replace(list.span, format!("[{inline}]")));
        };
        let with_comma = with_comma(&file.text, last.clone());
        if file.text[last.end..].trim_start().starts_with("...") {
            return None;
        }
        Some(match own_lines(&file.text, with_comma.clone()).filter(|_| with_comma != last) {
            Some(lines) => {
                let indent = indent_at(&file.text, last.start);
                let added = entries.iter().map(|entry| format!("{indent}{entry},\n")).join("");
                Edits::splice(file, lines.end..lines.end, added, false)
            }
            None => Edits::splice(file, last.end..last.end, format!(", {inline}"), false),
        })
    }

    /// Removes an argument, a nested block or the whole block, with its lines.
    pub fn remove(&self, span: Span) -> Option<Edits<'a>> {
        let file = self.own_hcl(span)?;
        Some(Edits::splice(
            file,
            own_lines(&file.text, with_comma(&file.text, span.range())).unwrap_or(span.range()),
            String::new(),
            true,
        ))
    }

    /// An argument, entry or block with the comments that stand directly above it.
    pub fn with_comments(&self, span: Span) -> Span {
        let text = &self.module.files[span.file as usize].text;
        let start = line_start(text, span.start as usize);
        let above = text[..start].split_inclusive('\n').rev().take_while(|line| is_comment(line.trim_start()));
        let first = start - above.map(str::len).sum::<usize>();
        let starts_line = text[start..span.start as usize].trim().is_empty();
        if starts_line { Span { start: (first + indent_at(text, first).len()) as u32, ..span } } else { span }
    }

    /// Removes those entries of a list or map for whose bytes `goes` holds. This works in JSON too.
    pub fn remove_entries(&self, collection: &Expr, goes: impl Fn(Span) -> bool) -> Option<Edits<'a>> {
        let file = self.own_file(collection.span)?;
        let (entries, empty) = match collection.as_list() {
            Some(list) => (list.iter().map(|entry| entry.span).collect_vec(), "[]"),
            None => (
                collection.as_object()?.iter().map(|(key, value)| Span { end: value.span.end, ..key.span }).collect(),
                "{}",
            ),
        };
        let splice = |bytes, text: &str| Edits::splice(file, bytes, text.to_owned(), !is_json(file));
        let Some(last_kept) = entries.iter().rposition(|&entry| !goes(entry)) else {
            return Some(splice(collection.unwrapped().span.range(), empty));
        };
        let remove = |index: usize| {
            let entry = entries[index].range();
            let lines = own_lines(&file.text, with_comma(&file.text, entry.clone()));
            let in_line = || match index < last_kept {
                true => entry.start..entries[index + 1].start as usize,
                false => entries[index - 1].end as usize..entry.end,
            };
            // JSON allows no comma after the last entry.
            splice(lines.filter(|_| index < last_kept || !is_json(file)).unwrap_or_else(in_line), "")
        };
        Some(entries.iter().positions(|&entry| goes(entry)).map(remove).collect())
    }

    /// Adds a top-level block after this one. Next to a local value, it goes at the end of the file.
    pub fn append(&self, block: impl Display) -> Option<Edits<'a>> {
        let file = self.own_hcl(self.item.span)?;
        let is_local = matches!(self.item.kind, ItemKind::Local);
        let after = if is_local { file.text.len() } else { next_line(&file.text, self.item.span.end as usize) };
        let end = file.text[..after].trim_end().len();
        Some(Edits::splice(file, end..end, format!("\n\n{}", formatted(&block.to_string(), "", "  ")), false))
    }

    /// Adds a line after the lines of an argument or a local value.
    pub fn add_after(&self, argument: Span, line: impl Display) -> Option<Edits<'a>> {
        let file = self.own_hcl(argument)?;
        let end = own_lines(&file.text, argument.range())?.end;
        let added = formatted(&format!("{line}\n"), indent_at(&file.text, argument.start as usize), "  ");
        Some(Edits::splice(file, end..end, added, true))
    }

    /// Adds lines between braces, in the file's own indentation: after an argument, or else at the end.
    fn add_lines(&self, braces: Span, after: Option<Span>, lines: &str, apart: bool) -> Option<Edits<'a>> {
        let file = self.own_hcl(braces)?;
        let text = &*file.text;
        let (open, close) = (braces.start as usize + text[braces.range()].find('{')? + 1, braces.end as usize - 1);
        let outer = indent_at(text, braces.start as usize);
        let inside = open + (text[open..close].len() - text[open..close].trim_start().len())
            ..open + text[open..close].trim_end().len();
        let second_line = text[open..close].lines().skip(1).find(|line| !line.trim().is_empty());
        let level = second_line.and_then(|line| indent_at(line, 0).strip_prefix(outer));
        let level = level.filter(|level| !level.is_empty()).unwrap_or("  ");
        let gap = if apart && !inside.is_empty() { "\n" } else { "" };
        let added = format!("{gap}{}", formatted(lines, &format!("{outer}{level}"), level));
        let splice = |bytes, text| Edits::splice(file, bytes, text, true);
        if text[line_start(text, close)..close].trim().is_empty() {
            let at = after.map_or(line_start(text, close), |after| next_line(text, after.end as usize));
            return Some(splice(at..at, added + "\n"));
        }
        // A block on one line can hold only one argument, so it is spread out.
        let opening = (!inside.is_empty() && !text[open..close].contains('\n'))
            .then(|| splice(open..inside.start, format!("\n{outer}{level}")));
        let added = splice(inside.end..inside.end, format!("\n{added}"));
        Some(opening.into_iter().chain([added, splice(inside.end..close + 1, format!("\n{outer}}}"))]).collect())
    }
}

fn is_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

fn with_comma(text: &str, entry: Range<usize>) -> Range<usize> {
    let after = text[entry.end..].trim_start_matches([' ', '\t']).strip_prefix(',');
    entry.start..after.map_or(entry.end, |after| text.len() - after.len())
}

/// The whole lines that `bytes` stand on, if nothing else does but a comment at the end.
fn own_lines(text: &str, bytes: Range<usize>) -> Option<Range<usize>> {
    let lines = line_start(text, bytes.start)..next_line(text, bytes.end);
    let after = text[bytes.end..lines.end].trim();
    let is_last = after.is_empty() || is_comment(after);
    (is_last && text[lines.start..bytes.start].trim().is_empty()).then_some(lines)
}
