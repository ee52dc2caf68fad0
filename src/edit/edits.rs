//! Changes to files, which add up and become text edits at the end.

use std::ops::Range;

use itertools::Itertools;

use super::layout::{self, line_start, next_line};
use crate::source::{FileEdit, SourceFile, TextEdit};

/// Lines further than this from an edit are not aligned with it.
const MOST_ALIGNED: usize = 100;

/// Any number of changes, to any files. Several are joined by [`Edits::and`], or collected.
#[derive(Clone, Debug, Default)]
pub struct Edits<'a>(Vec<Splice<'a>>);

#[derive(Clone, Debug)]
struct Splice<'a> {
    file: &'a SourceFile,
    edit: TextEdit,
    /// It adds, removes or renames arguments, so the lines around it may have to move.
    reshapes: bool,
}

impl<'a> Edits<'a> {
    pub(super) fn splice(file: &'a SourceFile, bytes: Range<usize>, text: String, reshapes: bool) -> Edits<'a> {
        Edits(vec![Splice { file, edit: TextEdit { bytes, text }, reshapes }])
    }

    /// What is added at one place keeps this order, and the same change twice is made once.
    pub fn and(mut self, more: Edits<'a>) -> Edits<'a> {
        self.0.extend(more.0);
        self
    }

    /// The bytes that the changes are about, without those that only move into line.
    pub fn places(&self) -> impl Iterator<Item = (&'a SourceFile, Range<usize>)> {
        self.0.iter().map(|splice| (splice.file, splice.edit.bytes.clone()))
    }

    /// In the order of the files' paths. `None` if two different changes overlap.
    pub fn by_file(&self) -> Option<Vec<FileEdit>> {
        let place = |splice: &&Splice<'a>| (&splice.file.path, splice.edit.bytes.start, splice.edit.bytes.end);
        let splices = self.0.iter().unique_by(|splice| (place(splice), &splice.edit.text));
        let splices = splices.sorted_by_key(place).collect_vec();
        splices.chunk_by(|a, b| a.file.path == b.file.path).map(in_one_file).collect()
    }
}

impl<'a> FromIterator<Edits<'a>> for Edits<'a> {
    fn from_iter<I: IntoIterator<Item = Edits<'a>>>(parts: I) -> Edits<'a> {
        parts.into_iter().fold(Edits::default(), Edits::and)
    }
}

fn in_one_file(splices: &[&Splice]) -> Option<FileEdit> {
    let file = splices[0].file;
    let mut regions: Vec<(Range<usize>, Vec<&Splice>)> = Vec::new();
    for &splice in splices {
        let bytes = splice.edit.bytes.clone();
        let (mut region, mut held) =
            (if splice.reshapes { surroundings(&file.text, bytes) } else { bytes }, vec![splice]);
        while let Some((earlier, others)) = regions.pop_if(|(earlier, _)| earlier.end > region.start) {
            region = earlier.start.min(region.start)..earlier.end.max(region.end);
            held.splice(..0, others);
        }
        regions.push((region, held));
    }
    let edits = regions.into_iter().map(|(region, held)| in_region(&file.text, region, &held));
    Some(FileEdit { file: file.clone(), edits: edits.collect::<Option<_>>()? })
}

/// The lines around some bytes, up to one on each side that is not indented.
fn surroundings(text: &str, bytes: Range<usize>) -> Range<usize> {
    fn length<'t>(lines: impl Iterator<Item = &'t str>) -> usize {
        lines.take_while_inclusive(|line| line.starts_with(char::is_whitespace)).take(MOST_ALIGNED).map(str::len).sum()
    }
    let (start, end) = (line_start(text, bytes.start), next_line(text, bytes.end));
    start - length(text[..start].split_inclusive('\n').rev())..end + length(text[end..].split_inclusive('\n'))
}

fn in_region(text: &str, region: Range<usize>, splices: &[&Splice]) -> Option<TextEdit> {
    let line_end = if text[..next_line(text, 0)].ends_with("\r\n") { "\r\n" } else { "\n" };
    let (mut new, mut copied, mut touched) = (String::new(), region.start, Vec::new());
    for Splice { edit, reshapes, .. } in splices {
        new += text.get(copied..edit.bytes.start)?;
        let start = new.len();
        new += &edit.text.replace("\r\n", "\n").replace('\n', line_end);
        touched.extend(reshapes.then_some(start..new.len()));
        copied = edit.bytes.end;
    }
    new += &text[copied..region.end];
    if !touched.is_empty() {
        // A removal touches the lines on both sides of it.
        let touches = |start, end| {
            touched.iter().any(|it| {
                if it.is_empty() { start <= it.end && it.start <= end } else { start < it.end && it.start < end }
            })
        };
        let mut lines = layout::drop_spare_blanks(layout::lines(&new, touches));
        layout::align(&mut lines);
        new = lines.into_iter().map(|line| line.text).collect();
    }
    Some(without_unchanged_lines(text, region, &new))
}

fn without_unchanged_lines(text: &str, region: Range<usize>, new: &str) -> TextEdit {
    fn shared<'t>(old: impl Iterator<Item = &'t str>, new: impl Iterator<Item = &'t str>) -> usize {
        old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let old = &text[region.clone()];
    let head = shared(old.split_inclusive('\n'), new.split_inclusive('\n'));
    let tail = shared(old[head..].split_inclusive('\n').rev(), new[head..].split_inclusive('\n').rev());
    TextEdit { bytes: region.start + head..region.end - tail, text: new[head..new.len() - tail].to_owned() }
}
