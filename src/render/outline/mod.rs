//! What a report says and in which order, apart from how each format sets it out. All text here is inert.

mod advice;
mod cut;
mod diagram;
mod fold;
mod groups;
mod loops;
mod place;
mod section;
mod shape;

pub use advice::{Advice, Listing, Tone};
pub use diagram::{Arrow, Diagram, every_arrow};
pub use place::Place;
pub use section::Section;
pub use shape::{Link, Shape};

use itertools::Itertools;

use super::Style;
use super::inert::tidy;
use crate::folder::join_paths;
use crate::report::{Finding, Reader, Report, Text};
use crate::words::frame::{self, Thing};
use crate::words::{Worded, sentences};

/// How many of each thing a format shows. The rest are counted.
#[derive(Clone, Copy, Debug)]
pub struct Depth {
    /// Findings told in full.
    pub findings: usize,
    /// Further findings given by their headline.
    pub headlines: usize,
    /// Besides those for directories that could not be read.
    pub gaps: usize,
    pub loops: usize,
    /// The waits of a cut, once like instances are folded.
    pub cut: usize,
    pub fixes: usize,
    pub places: usize,
    pub names: usize,
    /// How long a patch, snippet or script may be.
    pub rows_of_best_fix: usize,
    pub rows_of_others: usize,
    pub folds: bool,
}

impl Depth {
    /// For a screen or a comment.
    pub const BRIEF: Depth = Depth {
        findings: 8,
        headlines: 20,
        gaps: 6,
        loops: 3,
        cut: 100,
        fixes: 3,
        places: 4,
        names: 6,
        rows_of_best_fix: 120,
        rows_of_others: 20,
        folds: true,
    };

    /// A page scrolls, so it can hold more than a terminal.
    pub const PAGE: Depth = Depth {
        findings: 30,
        headlines: 200,
        gaps: 200,
        loops: 5,
        cut: 500,
        fixes: 10,
        places: 20,
        names: 30,
        rows_of_best_fix: 10_000,
        rows_of_others: 1_000,
        folds: true,
    };

    /// Each loop costs a search of the graph, so even here they are bounded. Every wait is listed as well.
    const WHOLE: Depth = Depth {
        findings: usize::MAX,
        headlines: usize::MAX,
        gaps: usize::MAX,
        loops: 100,
        cut: usize::MAX,
        fixes: usize::MAX,
        places: usize::MAX,
        names: usize::MAX,
        rows_of_best_fix: usize::MAX,
        rows_of_others: usize::MAX,
        folds: false,
    };
}

/// A report on its way into one format.
pub struct Outline<'a> {
    pub report: &'a Report,
    pub style: &'a Style,
    pub depth: Depth,
    /// The reader ran the command, so paths start where they stand and not at the repository's root.
    pub at_terminal: bool,
    /// The findings and then the warnings, each with whether it is a warning. Those to tell in full come first.
    entries: Vec<(&'a Finding, bool)>,
    /// How many are told in full.
    pub told: usize,
}

impl<'a> Outline<'a> {
    /// `depth` holds unless the style asks for the whole.
    pub fn new(report: &'a Report, style: &'a Style, depth: Depth) -> Outline<'a> {
        let depth = match style.reader {
            _ if style.whole => Depth::WHOLE,
            // What is copied from the page holds what the page shows.
            Reader::Page => Depth::PAGE,
            Reader::Command => depth,
        };
        let findings = report.findings.iter().map(|finding| (finding, false));
        let all = findings.chain(report.warnings.iter().map(|warning| (warning, true)));
        // Where space is short, a cascade is told once, at its start.
        let stands_alone =
            |(at, (finding, _)): &(usize, (&Finding, bool))| *at == 0 || !(depth.folds && finding.follows_another());
        let (leading, following): (Vec<_>, Vec<_>) = all.enumerate().partition(stands_alone);
        let told = leading.len().min(depth.findings);
        let entries = leading.into_iter().chain(following).map(|(_, entry)| entry).collect();
        Outline { report, style, depth, at_terminal: false, entries, told }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn warnings_told(&self) -> usize {
        self.entries[..self.told].iter().filter(|(_, is_warning)| *is_warning).count()
    }

    /// The findings that are told in full. Each is worked out only when it is asked for.
    pub fn sections(&self) -> impl Iterator<Item = Section<'a>> {
        self.entries[..self.told].iter().map(|&(finding, is_warning)| Section::new(finding, is_warning, self))
    }

    /// Such as "Found 2 cycles and 1 replacement", where there are several findings.
    pub fn overview(&self) -> Option<Text> {
        let kinds = || self.entries.iter().map(|&(finding, is_warning)| kind(finding, is_warning));
        let amounts = kinds().counts();
        (self.len() > 1).then(|| frame::overview(kinds().unique().map(|kind| (amounts[&kind], kind))))
    }

    /// The whole report in a line.
    pub fn title(&self) -> Text {
        let only = || self.entries.first().map(title);
        self.overview().or_else(only).or_else(|| self.all_clear()).unwrap_or_default()
    }

    /// What stands for the findings after the first `told`: a sentence that counts them, and a few headlines.
    pub fn untold(&self, told: usize) -> Option<(Text, Vec<Text>)> {
        let rest = self.entries.get(told..)?;
        let mut headlines: Vec<_> = rest.iter().take(self.depth.headlines).map(title).collect();
        headlines.extend(frame::and_more(rest.len() - headlines.len(), Thing::Finding));
        Some((self.left_out(rest.len(), Thing::Finding)?, headlines))
    }

    /// What could not be told, each with its remedy.
    pub fn gaps(&self) -> Vec<Text> {
        let gaps = &self.report.gaps;
        let at_most = self.depth.gaps.saturating_add(self.report.coverage.unreadable_roots.len());
        let shown = gaps.iter().take(at_most).map(|gap| tidy(sentences([&gap.summary, &gap.remedy])));
        shown.chain(self.left_out(gaps.len().saturating_sub(at_most), Thing::Gap)).collect()
    }

    /// The verdict on a report with no findings or warnings.
    pub fn all_clear(&self) -> Option<Text> {
        self.entries.is_empty().then(|| tidy(&self.report.coverage.summary))
    }

    pub fn left_out(&self, amount: usize, thing: Thing) -> Option<Text> {
        frame::left_out(amount, thing, self.style.reader)
    }

    fn base(&self, finding: &Finding) -> String {
        let Some(root) = &finding.root else { return String::new() };
        let path = self.style.repository_paths.get(root).filter(|_| !self.at_terminal).unwrap_or(root);
        join_paths(path, "")
    }
}

fn kind(finding: &Finding, is_warning: bool) -> Text {
    if is_warning { frame::WARNING.text() } else { frame::kind(finding) }
}

fn title(&(finding, is_warning): &(&Finding, bool)) -> Text {
    tidy(frame::title(&kind(finding, is_warning), &finding.headline))
}
