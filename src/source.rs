//! Configuration files, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The text of one file, byte for byte, so that patches keep its line ends.
#[derive(Clone)]
pub struct SourceFile {
    /// From the root module, with `/`.
    pub path: String,
    /// It may hold secrets.
    pub text: Arc<str>,
}

/// The changes to one file.
#[derive(Clone, Debug)]
pub struct FileEdit {
    /// The file as it was read.
    pub file: SourceFile,
    /// In order, and none overlaps another.
    pub edits: Vec<TextEdit>,
}

/// Replaces some bytes of a file.
#[derive(Clone, PartialEq, Eq)]
pub struct TextEdit {
    /// The bytes that go.
    pub bytes: Range<usize>,
    /// What takes their place, with the file's own line ends. It may hold secrets.
    pub text: String,
}

/// Bytes of one of a module's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// Index into the module's `files`.
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in the configuration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Location {
    /// From the root module, with `/`.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The reference as written from that column on, up to the end of the line at most.
    pub text: String,
    /// The line, without its line end. In a report, `…` stands for what may be secret. Empty if it is not known.
    pub source_line: String,
    /// The byte of `source_line` at which `text` starts.
    pub offset: u32,
    /// The byte of the file at which `text` starts, if the file was read.
    pub byte: Option<u32>,
    /// The file is a downloaded copy, where an edit would be lost.
    pub downloaded: bool,
}

impl FileEdit {
    /// The file's text with the edits made.
    pub fn edited(&self) -> String {
        TextEdit::applied(&self.edits, &self.file.text, 0..self.file.text.len())
    }
}

impl TextEdit {
    /// Those bytes of `text`, with edits that lie inside them made.
    pub(crate) fn applied<'a>(
        edits: impl IntoIterator<Item = &'a TextEdit>,
        text: &str,
        bytes: Range<usize>,
    ) -> String {
        let (mut edited, mut copied) = (String::new(), bytes.start);
        for edit in edits {
            edited += &text[copied..edit.bytes.start];
            edited += &edit.text;
            copied = edit.bytes.end;
        }
        edited + &text[copied..bytes.end]
    }
}

impl Location {
    /// A place that an error names, in a file that is not at hand.
    pub fn reported(file: &str, line: u32) -> Location {
        let downloaded = file.contains(".terraform/modules/");
        Location { file: file.to_owned(), line, column: 1, downloaded, ..Location::default() }
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceFile").field("path", &self.path).finish_non_exhaustive()
    }
}

impl fmt::Debug for TextEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextEdit").field("bytes", &self.bytes).finish_non_exhaustive()
    }
}

impl SourceFile {
    pub(crate) fn locate(&self, bytes: Range<usize>, downloaded: bool) -> Location {
        let before = &self.text[..bytes.start];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[line_start..].lines().next().unwrap_or_default();
        let indent = before[line_start..].trim_start_matches('\u{feff}');
        Location {
            file: self.path.clone(),
            line: memchr::memchr_iter(b'\n', before.as_bytes()).count() as u32 + 1,
            column: indent.chars().count() as u32 + 1,
            offset: indent.len() as u32,
            byte: Some(bytes.start as u32),
            text: self.text[bytes].lines().next().unwrap_or_default().to_owned(),
            source_line: line.trim_start_matches('\u{feff}').to_owned(),
            downloaded,
        }
    }
}
