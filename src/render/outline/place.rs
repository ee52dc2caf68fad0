//! A line of source, ready to be shown.

use crate::folder::join_paths;
use crate::render::inert::{clip, inert};
use crate::report::{Location, Text};
use crate::words::frame;

/// How much of a very long line is kept on each side of the reference.
const CONTEXT: usize = 160;

/// A location, with its path as the reader would open it.
pub struct Place<'a> {
    pub path: String,
    pub at: &'a Location,
}

impl<'a> Place<'a> {
    /// `base` is the root module's directory; empty for the current one.
    pub fn new(base: &str, at: &'a Location) -> Place<'a> {
        Place { path: inert(&join_paths(base, &at.file)).into_owned(), at }
    }

    /// Such as `main.tf:12`.
    pub fn position(&self) -> Text {
        frame::position(&self.path, self.at.line)
    }

    /// The reference as written.
    pub fn reference(&self, columns: usize) -> String {
        inert(&clip(&self.at.text, columns)).into_owned()
    }

    /// The inert line in three parts: before the reference, the reference, and after it.
    pub fn line(&self) -> [String; 3] {
        let line = &self.at.source_line;
        let (before, rest) = line.split_at(line.floor_char_boundary(self.at.offset as usize));
        let (reference, after) = rest.split_at(rest.floor_char_boundary(self.at.text.len()));
        [before, reference, after].map(|part| inert(&clip(part, CONTEXT)).into_owned())
    }

    /// A warning for a line that is not the user's to change.
    pub fn remark(&self) -> Option<&'static str> {
        self.at.downloaded.then_some(frame::DOWNLOADED)
    }
}
