//! Edits as a unified diff that shows only what it may.

use std::fmt::{self, Write};
use std::ops::{Deref, Range};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use similar::{DiffTag, TextDiff};

use crate::folder::join_paths;
use crate::source::{FileEdit, SourceFile, TextEdit};

/// The most lines around a change. They keep a hunk from applying in the wrong place once lines have moved.
const CONTEXT: usize = 3;

/// A unified diff. It reads as a `str`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    /// Where it applies with `-p1`, from the root module. Empty unless it reaches outside that, as `git apply` refuses `..`.
    pub directory: String,
    text: String,
    /// The lines of source in it.
    lines: FxHashSet<String>,
}

/// Lines that a patch would show.
pub enum Lines<'a> {
    Old(&'a SourceFile, Range<usize>),
    New(&'a str),
}

/// Whole lines, and what takes their place.
struct Change {
    old: Range<usize>,
    new: String,
}

impl Patch {
    /// `None` if there is nothing to do, or it could not help showing what it may not. `root` is the root module's own
    /// path, which names its files from above.
    pub(crate) fn new(edits: &[FileEdit], root: &str, may_show: impl Fn(Lines) -> bool) -> Option<Patch> {
        let ups = |edit: &FileEdit| edit.file.path.split('/').take_while(|part| *part == "..").count();
        let most = edits.iter().map(ups).max()?;
        let down: Vec<_> =
            root.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "." | "..")).take(most).collect();
        let mut patch = Patch { directory: vec![".."; most].join("/"), ..Patch::default() };
        for edit in edits {
            let between = if ups(edit) == most { &[] } else { down.get(ups(edit)..most)? };
            let path = join_paths(&between.iter().rev().join("/"), edit.file.path.trim_start_matches("../"));
            patch.add_file(&path, edit, &may_show)?;
        }
        Some(patch).filter(|patch| !patch.text.is_empty())
    }

    /// The edits of several fixes as one diff, with their files' paths as they stand. It shows only lines that
    /// `patches` do, and is `None` if that is not enough.
    pub fn joined(edits: &[FileEdit], patches: &[&Patch]) -> Option<Patch> {
        let shown: FxHashSet<&str> = patches.iter().flat_map(|patch| &patch.lines).map(String::as_str).collect();
        let may_show = |lines: Lines| {
            let text = match lines {
                Lines::Old(file, bytes) => &file.text[bytes],
                Lines::New(text) => text,
            };
            text.split_inclusive('\n').all(|line| shown.contains(line))
        };
        let mut patch = Patch::default();
        edits.iter().try_for_each(|edit| patch.add_file(&edit.file.path, edit, &may_show))?;
        Some(patch)
    }

    fn add_file(&mut self, path: &str, edit: &FileEdit, may_show: &impl Fn(Lines) -> bool) -> Option<()> {
        let text = &*edit.file.text;
        // A byte that was not UTF-8 cannot be spelled in the patch.
        let shows =
            |bytes: Range<usize>| !text[bytes.clone()].contains('\u{fffd}') && may_show(Lines::Old(&edit.file, bytes));
        let changes = changes(edit, shows);
        let mut hunks: Vec<(Range<usize>, Vec<&Change>)> = Vec::new();
        for (index, change) in changes.iter().enumerate() {
            let before = |&end: &usize| Some(line_start(text, end.checked_sub(1)?)).filter(|&start| shows(start..end));
            let after = |&start: &usize| Some(line_end(text, start)).filter(|&end| end > start && shows(start..end));
            let start = std::iter::successors(Some(change.old.start), before).take(CONTEXT + 1).last()?;
            let end = std::iter::successors(Some(change.old.end), after).take(CONTEXT + 1).last()?;
            // With no line after it, `git apply` takes a hunk to be at the end of the file.
            let is_anchored =
                end > change.old.end || end == changes.get(index + 1).map_or(text.len(), |next| next.old.start);
            (is_anchored && shows(change.old.clone()) && may_show(Lines::New(&change.new))).then_some(())?;
            match hunks.last_mut() {
                Some((bytes, changes)) if start <= bytes.end => {
                    bytes.end = end;
                    changes.push(change);
                }
                _ => hunks.push((start..end, vec![change])),
            }
        }
        if !hunks.is_empty() {
            // A tab ends a name that has spaces in it.
            let tab = if path.contains(' ') { "\t" } else { "" };
            _ = write!(self.text, "--- a/{path}{tab}\n+++ b/{path}{tab}\n");
        }
        let mut shift = 0;
        for (mut bytes, changes) in hunks {
            // With more lines before a change than after it, `patch` takes a hunk to be at the end of the file.
            if bytes.end < text.len() {
                let after = text[changes.last()?.old.end..bytes.end].lines().count();
                let before = text[bytes.start..changes[0].old.start].split_inclusive('\n').rev().take(after);
                bytes.start = changes[0].old.start - before.map(str::len).sum::<usize>();
            }
            self.add_hunk(text, bytes, &changes, &mut shift);
        }
        Some(())
    }

    /// `shift` is how many lines the hunks before it have added.
    fn add_hunk(&mut self, text: &str, bytes: Range<usize>, changes: &[&Change], shift: &mut isize) {
        let mut parts = Vec::new();
        let mut copied = bytes.start;
        for change in changes {
            parts.extend([
                (' ', &text[copied..change.old.start]),
                ('-', &text[change.old.clone()]),
                ('+', &change.new),
            ]);
            copied = change.old.end;
        }
        parts.push((' ', &text[copied..bytes.end]));
        let lines = || parts.iter().flat_map(|&(sign, part)| part.split_inclusive('\n').map(move |line| (sign, line)));
        let [old, new] = ['+', '-'].map(|other| lines().filter(|&(sign, _)| sign != other).count() as isize);
        let before = memchr::memchr_iter(b'\n', &text.as_bytes()[..bytes.start]).count() as isize;
        let (old_start, new_start) = (before + old.min(1), before + *shift + new.min(1));
        _ = writeln!(self.text, "@@ -{old_start},{old} +{new_start},{new} @@");
        *shift += new - old;
        for (sign, line) in lines() {
            let ending = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            _ = write!(self.text, "{sign}{line}{ending}");
            self.lines.insert(line.to_owned());
        }
    }
}

fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1)
}

/// Past its line end.
fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |newline| at + newline + 1)
}

/// Compares only the lines that the edits touch, so the size of the file plays no part.
fn changes(edit: &FileEdit, shows: impl Fn(Range<usize>) -> bool) -> Vec<Change> {
    let text = &*edit.file.text;
    let mut runs: Vec<(Range<usize>, Vec<&TextEdit>)> = Vec::new();
    for part in &edit.edits {
        let start = line_start(text, part.bytes.start);
        let ends_a_line = if part.text.is_empty() { start == part.bytes.start } else { part.text.ends_with('\n') };
        let is_whole = ends_a_line && line_start(text, part.bytes.end) == part.bytes.end;
        let lines = start..if is_whole { part.bytes.end } else { line_end(text, part.bytes.end) };
        match runs.last_mut() {
            Some((bytes, parts))
                if lines.start < bytes.end || part.bytes.start == text.len() && bytes.end == text.len() =>
            {
                bytes.end = lines.end;
                parts.push(part);
            }
            _ => runs.push((lines, vec![part])),
        }
    }
    let mut changes = Vec::new();
    for (bytes, parts) in runs {
        let edited = TextEdit::applied(parts, text, bytes.clone());
        let [old, mut new] = [&text[bytes.clone()], &edited].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let starts: Vec<_> = old
            .iter()
            .scan(bytes.start, |at, line| Some(std::mem::replace(at, *at + line.len())))
            .chain([bytes.end])
            .collect();
        // A hidden line stays out of alignment, so that it need not be in the patch.
        let hidden = old.iter().zip(starts.array_windows()).filter(|(_, [start, end])| !shows(*start..*end));
        let hidden: FxHashMap<_, _> = hidden.filter_map(|(&line, _)| Some((unaligned(line)?, line))).collect();
        for line in &mut new {
            *line = unaligned(line).and_then(|sides| hidden.get(&sides)).unwrap_or(line);
        }
        let diff = TextDiff::from_slices(&old, &new);
        for (_, old_lines, new_lines) in
            diff.ops().iter().map(|op| op.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal)
        {
            changes.push(Change { old: starts[old_lines.start]..starts[old_lines.end], new: new[new_lines].concat() });
        }
    }
    changes
}

/// The two sides of an argument, without the spaces that align it.
fn unaligned(line: &str) -> Option<(&str, &str)> {
    line.split_once('=').map(|(name, value)| (name.trim_end(), value.trim_start()))
}

/// A diff that was made elsewhere.
impl From<String> for Patch {
    fn from(text: String) -> Patch {
        Patch { text, ..Patch::default() }
    }
}

impl Deref for Patch {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<[u8]> for Patch {
    fn as_ref(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
