//! Edits of source files.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::source::{FileEdit, SourceFile, TextEdit};

/// Replaces some bytes of a file.
#[derive(Clone, Debug)]
pub struct Edit<'a> {
    pub file: &'a SourceFile,
    pub bytes: Range<usize>,
    /// With `\n` for a line end; the file's own kind is written.
    pub text: String,
}

/// The edits by file, in the order of their paths. `None` if two different edits overlap.
pub fn by_file(edits: &[Edit]) -> Option<Vec<FileEdit>> {
    let mut by_file: BTreeMap<&str, Vec<&Edit>> = BTreeMap::new();
    for edit in edits {
        by_file.entry(&edit.file.path).or_default().push(edit);
    }
    by_file.into_values().map(in_one_file).collect()
}

fn in_one_file(mut edits: Vec<&Edit>) -> Option<FileEdit> {
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    edits.dedup_by(|a, b| a.bytes == b.bytes && a.text == b.text);
    let file = edits[0].file;
    let line_end = if file.text.contains("\r\n") { "\r\n" } else { "\n" };
    let in_file = |edit: &&Edit| TextEdit {
        bytes: edit.bytes.clone(),
        text: edit.text.replace("\r\n", "\n").replace('\n', line_end),
    };
    let are_apart = edits.is_sorted_by(|a, b| a.bytes.end <= b.bytes.start);
    are_apart.then(|| FileEdit { file: file.clone(), edits: edits.iter().map(in_file).collect() })
}

/// TRANSITION: call `by_file`, and leave the diff to `analyze`.
pub fn unified_diff(edits: &[Edit]) -> Option<String> {
    crate::patch::unified_diff(&by_file(edits)?)
}
