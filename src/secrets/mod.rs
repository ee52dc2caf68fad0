//! Keeps what is written in the configuration out of a report, unless it is known to be harmless.

mod harmless;
mod literals;
mod places;

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::config::Config;
use crate::providers::Providers;
use crate::report::{Finding, Lines, Patch};
use crate::source::{FileEdit, Location, SourceFile, Span};
use harmless::Place;
use literals::{Form, Literal};
use places::Places;

const MASK: &str = "…";
/// How much of a very long line is kept on each side of a place.
const NEARBY_BYTES: usize = 400;
/// A hidden literal as short as this is in a longer one by chance.
const SHORTEST_COPY: usize = 6;
/// How many calls of one module, and how many uses of one text, are looked at.
const TRIES: usize = 4;

/// Tells which parts of a configuration may be shown.
pub struct Secrets<'a> {
    places: Places<'a>,
    files: FxHashMap<&'a str, File<'a>>,
    verdicts: RefCell<FxHashMap<(&'a str, usize), bool>>,
    /// The literals of the user's own files, by their text.
    by_text: OnceCell<FxHashMap<&'a str, Vec<(&'a str, Literal)>>>,
}

struct File<'a> {
    source: &'a SourceFile,
    /// Some calls of its module, and its index there.
    calls: Vec<(u32, u32)>,
    downloaded: bool,
    literals: OnceCell<Vec<Literal>>,
}

impl File<'_> {
    fn literals(&self) -> &[Literal] {
        self.literals.get_or_init(|| literals::find(&self.source.text, self.source.path.ends_with(".json")))
    }
}

impl<'a> Secrets<'a> {
    pub fn new(config: &'a Config, providers: &'a Providers) -> Secrets<'a> {
        let file = |source, downloaded| File { source, calls: Vec::new(), downloaded, literals: OnceCell::new() };
        let mut files = FxHashMap::<&str, File>::default();
        for (call, module) in (0..config.calls.len() as u32).filter_map(|call| Some((call, config.module(call)?))) {
            for (source, index) in module.files.iter().zip(0..) {
                let calls = &mut files.entry(&source.path).or_insert_with(|| file(source, module.downloaded)).calls;
                calls.extend((calls.len() < TRIES).then_some((call, index)));
            }
        }
        Secrets {
            places: Places::new(config, providers),
            files,
            verdicts: RefCell::default(),
            by_text: OnceCell::new(),
        }
    }

    /// Masks a finding's lines, and gives its fixes the patches that may be shown. `root` is the root module's path.
    pub fn publish(&self, finding: &mut Finding, root: &str) {
        for fix in finding.fixes.iter_mut().chain(&mut finding.prevention) {
            fix.patch = Patch::new(&fix.edits, root, |lines| self.may_show(lines));
            fix.locations.iter_mut().for_each(|at| self.mask(at));
        }
        finding.location.iter_mut().chain(finding.detail.locations_mut()).for_each(|at| self.mask(at));
    }

    /// Whether a patch of these edits may be shown.
    pub fn can_show(&self, edits: &[FileEdit]) -> bool {
        Patch::new(edits, "", |lines| self.may_show(lines)).is_some()
    }

    fn is_harmless(&self, file: &File<'a>, literal: &Literal) -> bool {
        let key = (file.source.path.as_str(), literal.bytes.start);
        *self.verdicts.borrow_mut().entry(key).or_insert_with(|| {
            let (start, end) = (literal.bytes.start as u32, literal.bytes.end as u32);
            let places =
                || file.calls.iter().map(|&(call, file)| self.places.of_literal(call, Span { file, start, end }));
            // Most literals are hidden or shown wherever they stand, which saves finding out.
            fits(Place::Prose, literal, &file.source.text)
                && fits(places().max().unwrap_or(Place::Unknown), literal, &file.source.text)
        })
    }

    /// The hidden parts of those bytes, in order.
    fn hidden(&self, file: &File<'a>, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let literals = file.literals();
        let first = literals.partition_point(|literal| literal.bytes.end <= bytes.start);
        let inside = literals[first..].iter().take_while(move |literal| literal.bytes.start < bytes.end);
        inside.filter(move |literal| !self.is_harmless(file, literal)).map(|literal| literal.bytes.clone())
    }

    fn may_show(&self, lines: Lines) -> bool {
        match lines {
            Lines::Old(_, bytes) if bytes.is_empty() => true,
            Lines::Old(source, bytes) => match self.files.get(source.path.as_str()) {
                Some(file) => self.hidden(file, bytes).next().is_none(),
                None => !is_masked(&source.text, bytes),
            },
            // What an edit adds is tfknot's own, unless it copies a hidden literal.
            Lines::New(text) => literals::find(text, false).iter().all(|literal| {
                fits(Place::Unknown, literal, text) || !self.holds_copy(text[literal.bytes.clone()].trim())
            }),
        }
    }

    /// Whether the user's own files have that text as a literal which is shown.
    pub fn shows(&self, text: &str) -> bool {
        let mut uses = self.by_text().get(text).into_iter().flatten().take(TRIES);
        uses.any(|(path, literal)| self.is_harmless(&self.files[path], literal))
    }

    fn by_text(&self) -> &FxHashMap<&'a str, Vec<(&'a str, Literal)>> {
        self.by_text.get_or_init(|| {
            let own = self.files.iter().filter(|(_, file)| !file.downloaded).sorted_by_key(|(path, _)| **path);
            let mut by_text = FxHashMap::<_, Vec<_>>::default();
            for (&path, file) in own {
                for literal in file.literals() {
                    by_text
                        .entry(file.source.text[literal.bytes.clone()].trim())
                        .or_default()
                        .push((path, literal.clone()));
                }
            }
            by_text
        })
    }

    fn holds_copy(&self, text: &str) -> bool {
        let is_hidden_part = |part: &str| self.by_text().contains_key(part) && !self.shows(part);
        // A literal that an edit builds into a longer one stands between punctuation.
        let marks = text
            .match_indices(|character: char| !character.is_alphanumeric())
            .flat_map(|(at, mark)| [at, at + mark.len()]);
        let cuts: Vec<_> = [0].into_iter().chain(marks).chain([text.len()]).dedup().take(NEARBY_BYTES).collect();
        let mut parts =
            cuts.iter().enumerate().flat_map(|(index, &start)| cuts[index..].iter().map(move |&end| &text[start..end]));
        is_hidden_part(text) || parts.any(|part| part.len() >= SHORTEST_COPY && is_hidden_part(part))
    }

    fn mask(&self, at: &mut Location) {
        let found = self.files.get(at.file.as_str()).zip(at.byte).map(|(file, byte)| (file, byte as usize));
        let line_start = found.and_then(|(_, byte)| byte.checked_sub(at.offset as usize));
        let stands_there = |&((file, _), start): &((&File, usize), usize)| {
            file.source.text.get(start..).is_some_and(|rest| rest.starts_with(&at.source_line))
        };
        // Without its file, nothing tells whether the rest of the line is code.
        let Some(((file, start), line_start)) = found.zip(line_start).filter(stands_there) else {
            at.text = masked(&at.text);
            (at.source_line, at.offset) = (at.text.clone(), 0);
            return;
        };
        let (text, line_end) = (&*file.source.text, line_start + at.source_line.len());
        let end = text.floor_char_boundary((start + at.text.len()).min(line_end));
        let first = text.ceil_char_boundary(start.saturating_sub(NEARBY_BYTES).max(line_start));
        let last = text.floor_char_boundary((end + NEARBY_BYTES).min(line_end));
        let [before, marked, after] = [first..start, start..end, end..last]
            .map(|bytes| with_masks(text, bytes.clone(), self.hidden(file, bytes)));
        let cut = |is_cut| if is_cut { MASK } else { "" };
        at.offset = (cut(first > line_start).len() + before.len()) as u32;
        at.source_line = [cut(first > line_start), &before, &marked, &after, cut(last < line_end)].concat();
        at.text = marked;
    }
}

fn fits(place: Place, literal: &Literal, text: &str) -> bool {
    let part = &text[literal.bytes.clone()];
    match literal.form {
        Form::Prose => harmless::is_plain_policy(part),
        Form::Number => harmless::fits(place, part, part),
        Form::Text(start) => {
            harmless::fits(place, part, &text[start..text.floor_char_boundary(literal.bytes.end + NEARBY_BYTES)])
        }
    }
}

fn hidden_anywhere(text: &str) -> impl Iterator<Item = Range<usize>> {
    literals::find(text, false)
        .into_iter()
        .filter(|literal| !fits(Place::Unknown, literal, text))
        .map(|literal| literal.bytes)
}

fn is_masked(text: &str, bytes: Range<usize>) -> bool {
    hidden_anywhere(text).any(|hidden| hidden.start < bytes.end && bytes.start < hidden.end)
}

/// Whether a text may be shown where it is known to name something.
pub fn is_name(text: &str) -> bool {
    harmless::fits(Place::Word, text, text)
}

/// HCL from anywhere, with only the literals that are harmless wherever they stand.
pub fn masked(source: &str) -> String {
    with_masks(source, 0..source.len(), hidden_anywhere(source))
}

fn with_masks(text: &str, bytes: Range<usize>, hidden: impl Iterator<Item = Range<usize>>) -> String {
    let (mut shown, mut copied) = (String::new(), bytes.start);
    for part in hidden.filter(|_| !bytes.is_empty()) {
        shown += &text[copied..part.start.max(copied)];
        shown += MASK;
        copied = part.end.min(bytes.end);
    }
    shown + &text[copied..bytes.end]
}
