//! A fix, ready to be set out.

use super::{Place, Telling};
use crate::Tool;
use crate::render::human::inert::inert;
use crate::render::human::prose::{count, left_out, list, tidy};
use crate::render::human::shell;
use crate::report::{Checked, Finding, Fix};

/// A fix or a means of prevention.
pub struct Advice<'a> {
    /// "Fix 1" or "To prevent it".
    pub title: String,
    pub summary: String,
    /// What to weigh before acting: the assumption, and what is destroyed or replaced.
    pub cautions: Vec<String>,
    pub places: Vec<Place<'a>>,
    pub listings: Vec<Listing>,
    /// Notes, then counts of whatever is left out.
    pub notes: Vec<String>,
    pub check: Option<Check>,
}

/// How a fix was tested.
pub struct Check {
    pub passed: bool,
    pub sentence: String,
}

/// Text to copy. It is shown in full or not at all.
pub struct Listing {
    pub kind: ListingKind,
    pub caption: String,
    /// Byte for byte, and so not inert.
    pub exact: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListingKind {
    Patch,
    Snippet,
    Commands,
}

/// How one line of a listing is coloured.
pub enum Tone {
    Added,
    Removed,
    Aside,
    Plain,
}

impl ListingKind {
    pub fn tone(self, line: &str) -> Tone {
        match (self, line.as_bytes()) {
            (ListingKind::Patch, [b'+', b'+', b'+', ..] | [b'-', b'-', b'-', ..] | [b'@', ..]) => Tone::Aside,
            (ListingKind::Patch, [b'+', ..]) => Tone::Added,
            (ListingKind::Patch, [b'-', ..]) => Tone::Removed,
            (ListingKind::Snippet | ListingKind::Commands, [b'#', ..]) => Tone::Aside,
            _ => Tone::Plain,
        }
    }
}

impl Listing {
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
    /// `rank` counts the fixes from 1. Prevention has none.
    pub fn new(rank: Option<usize>, fix: &'a Fix, finding: &Finding, telling: &Telling, base: &str) -> Advice<'a> {
        let depth = telling.depth;
        let affected = |verb: &str, addresses: &[String]| {
            (!addresses.is_empty()).then(|| tidy(&format!("{verb} {}.", list(addresses, depth.names))))
        };
        let assumption = fix.assumption.as_ref().map(|assumption| tidy(&format!("Assumes: {assumption}")));
        let cautions = [assumption, affected("Destroys", &fix.destroys), affected("Replaces", &fix.replaces)];

        let mut notes: Vec<_> = fix.notes.iter().map(|note| tidy(note)).collect();
        notes.extend(left_out(fix.locations.len().saturating_sub(depth.places), "place"));
        let rows = if rank == Some(1) { depth.rows_of_best_fix } else { depth.rows_of_others };
        let (listings, too_long): (Vec<_>, Vec<_>) =
            listings(rank.filter(|_| telling.report.patches(finding)), fix, telling, base)
                .partition(|listing| listing.rows() <= rows);
        notes.extend(too_long.iter().map(too_long_to_show));
        Advice {
            title: rank.map_or("To prevent it".to_owned(), |rank| format!("Fix {rank}")),
            summary: tidy(&fix.summary),
            cautions: cautions.into_iter().flatten().collect(),
            places: fix.locations.iter().take(depth.places).map(|at| Place::new(base, at)).collect(),
            listings,
            notes,
            check: rank.map(|_| Check::new(fix.checked, telling.report.tool)),
        }
    }
}

impl Check {
    fn new(checked: Checked, tool: Tool) -> Check {
        let sentence = match checked {
            Checked::None => "Not checked: read the plan before you apply.".to_owned(),
            Checked::Graph => "Checked: with this fix, the graph that tfknot rebuilds has no such cycle.".to_owned(),
            Checked::Terraform => format!("Checked: {tool:?} itself confirmed it."),
        };
        Check { passed: checked != Checked::None, sentence }
    }
}

fn listings(rank: Option<usize>, fix: &Fix, telling: &Telling, base: &str) -> impl Iterator<Item = Listing> {
    let place = if base.is_empty() { String::new() } else { format!(" in {}", inert(base)) };
    let listing = |kind, caption: String, exact: String| Listing { kind, caption, exact };
    let run = if fix.patch.is_some() || fix.snippet.is_some() { "Then run" } else { "Run" };
    let script = (!fix.commands.is_empty()).then(|| shell::script(&fix.commands, telling.style.shell).join("\n"));
    let option = rank.filter(|_| telling.at_terminal).map(|rank| format!(" (`--patch={rank}` prints it alone)"));
    let place_and_option = place.clone() + &option.unwrap_or_default();
    let patch = fix.patch.clone().map(|patch| listing(ListingKind::Patch, format!("Patch{place_and_option}"), patch));
    let snippet =
        fix.snippet.clone().map(|snippet| listing(ListingKind::Snippet, "Write".to_owned(), snippet.to_string()));
    let commands = script.map(|script| listing(ListingKind::Commands, format!("{run}{place}"), script));
    [patch, snippet, commands].into_iter().flatten()
}

fn too_long_to_show(listing: &Listing) -> String {
    let what = match listing.kind {
        ListingKind::Patch => "a patch",
        ListingKind::Snippet => "configuration",
        ListingKind::Commands => "commands",
    };
    let lines = count(listing.exact.lines().count(), "line");
    format!("This takes {what} too long to show here ({lines}): see `--whole`.")
}
