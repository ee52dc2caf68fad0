//! A fix, ready to be set out.

use super::{Outline, Place};
use crate::folder::join_paths;
use crate::render::inert::{inert, tidy};
use crate::render::shell;
use crate::report::{Checked, Fix, Text};
use crate::words::frame::{self, ListingKind, Thing};
use crate::words::{Worded, sentences};

/// A fix or a means of prevention.
pub struct Advice<'a> {
    /// "Fix 1" or "To prevent it".
    pub title: Text,
    pub summary: Text,
    /// What to weigh before acting: the assumption, and what is destroyed or replaced.
    pub cautions: Vec<Text>,
    pub places: Vec<Place<'a>>,
    pub listings: Vec<Listing>,
    /// Notes, then counts of whatever is left out.
    pub notes: Vec<Text>,
    pub check: Option<Check>,
}

/// How a fix was tested.
pub struct Check {
    pub passed: bool,
    pub sentence: Text,
}

/// Text to copy. It is shown in full or not at all.
pub struct Listing {
    pub kind: ListingKind,
    pub caption: Text,
    /// Byte for byte, and so not inert.
    pub exact: String,
}

/// How one line of a listing is coloured.
pub enum Tone {
    Added,
    Removed,
    Aside,
    Plain,
}

impl Listing {
    pub fn tone(&self, line: &str) -> Tone {
        match (self.kind, line.as_bytes()) {
            (ListingKind::Patch, [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'@', ..]) => Tone::Aside,
            (ListingKind::Patch, [b'+', ..]) => Tone::Added,
            (ListingKind::Patch, [b'-', ..]) => Tone::Removed,
            (ListingKind::Snippet | ListingKind::Commands, [b'#', ..]) => Tone::Aside,
            _ => Tone::Plain,
        }
    }

    /// The inert lines to show.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.exact.lines().map(|line| inert(line).into_owned())
    }

    /// About how many rows of a screen it takes.
    fn rows(&self) -> usize {
        self.exact.lines().map(|line| 1 + line.len() / 100).sum()
    }
}

impl<'a> Advice<'a> {
    /// `rank` counts the fixes from 1, and prevention has none. `is_patched` says that `--patch` would take it.
    pub fn new(rank: Option<usize>, fix: &'a Fix, is_patched: bool, outline: &Outline, base: &str) -> Advice<'a> {
        let (depth, option) = (outline.depth, rank.filter(|_| is_patched));
        let rows = if rank == Some(1) { depth.rows_of_best_fix } else { depth.rows_of_others };
        let (listings, too_long): (Vec<_>, Vec<_>) =
            listings(option, fix, outline, base).partition(|listing| listing.rows() <= rows);
        let mut notes: Vec<_> = fix.notes.iter().map(tidy).collect();
        notes.extend((fix.patch.is_none() && !fix.edits.is_empty()).then(|| frame::patch_withheld(option)));
        notes.extend(outline.left_out(fix.locations.len().saturating_sub(depth.places), Thing::Place));
        let reader = outline.style.reader;
        notes.extend(too_long.iter().map(|long| frame::too_long(long.kind, long.exact.lines().count(), reader)));
        let check =
            Check { passed: fix.checked != Checked::None, sentence: frame::check(fix.checked, outline.report.tool) };
        Advice {
            title: rank.map_or(frame::PREVENTION.text(), frame::fix_title),
            summary: tidy(&fix.summary),
            cautions: frame::cautions(fix, depth.names).map(tidy).collect(),
            places: fix.locations.iter().take(depth.places).map(|at| Place::new(base, at)).collect(),
            listings,
            notes,
            check: rank.map(|_| check),
        }
    }

    /// A fix is never given without what it assumes, destroys or warns of.
    pub fn paragraph(&self) -> Text {
        let check = self.check.iter().map(|check| &check.sentence);
        let all = [&self.summary].into_iter().chain(&self.cautions).chain(&self.notes).chain(check);
        frame::title(&self.title, &sentences(all))
    }
}

fn listings(option: Option<usize>, fix: &Fix, outline: &Outline, base: &str) -> impl Iterator<Item = Listing> {
    let listing = |kind, caption: Text, exact: String| Listing { kind, caption: tidy(caption), exact };
    let patch = fix.patch.as_ref().map(|patch| {
        let caption = frame::patch_caption(&join_paths(base, &patch.directory), option.filter(|_| outline.at_terminal));
        listing(ListingKind::Patch, caption, patch.to_string())
    });
    let snippet =
        fix.snippet.as_ref().map(|text| listing(ListingKind::Snippet, frame::snippet_caption(), text.to_string()));
    let commands = (!fix.commands.is_empty()).then(|| {
        let caption = frame::commands_caption(base, patch.is_some() || snippet.is_some() || !fix.edits.is_empty());
        listing(ListingKind::Commands, caption, shell::script(&fix.commands, outline.style.shell).join("\n"))
    });
    [patch, snippet, commands].into_iter().flatten()
}
