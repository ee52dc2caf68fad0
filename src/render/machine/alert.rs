//! A finding as CI systems want it: one place, one message and an identity that lasts.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::folder::join_paths;
use crate::render::Style;
use crate::render::outline::{Advice, Depth, Diagram, Outline, Section};
use crate::report::{Detail, Location, Report, Text};

/// Where an alert stands on a file.
pub struct Anchor {
    /// From the repository's root.
    pub path: String,
    pub line: u32,
    /// The first, and the one past the last.
    pub columns: Option<(u32, u32)>,
}

pub struct Alert<'a> {
    pub section: Section<'a>,
    pub anchor: Option<Anchor>,
    /// The same from run to run, while lines move and deposed keys change.
    pub fingerprint: String,
}

pub fn outline<'a>(report: &'a Report, style: &'a Style) -> Outline<'a> {
    Outline::new(report, style, Depth { findings: usize::MAX, ..Depth::BRIEF })
}

/// One for each finding, in the report's order.
pub fn alerts<'a>(outline: &Outline<'a>) -> impl Iterator<Item = Alert<'a>> {
    let mut alike = FxHashMap::<String, u32>::default();
    outline.sections().map(move |section| {
        let identity = identity(&section);
        // GitLab shows only one of the findings that share a fingerprint.
        let repeats = alike.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        let digest = Sha256::digest(format!("{identity}\n{repeats}"));
        let whole_file = || Some(Anchor { path: outline.style.fallback_path.clone()?, line: 1, columns: None });
        Alert {
            anchor: own_location(&section).map(|at| Anchor::new(&section, at)).or_else(whole_file),
            fingerprint: digest[..16].iter().map(|byte| format!("{byte:02x}")).collect(),
            section,
        }
    })
}

impl Anchor {
    pub fn new(section: &Section, at: &Location) -> Anchor {
        let end = at.column + at.text.chars().count() as u32;
        Anchor { path: join_paths(&section.base, &at.file), line: at.line, columns: Some((at.column, end)) }
    }
}

impl Alert<'_> {
    /// A replacement may well be meant; everything else stops Terraform.
    pub fn is_failure(&self) -> bool {
        !self.section.is_warning
            && !matches!(self.section.finding.detail, Detail::Replacement(_) | Detail::Dependency(_))
    }

    pub fn level(&self) -> &'static str {
        match self.section.finding.detail {
            Detail::Dependency(_) => "note",
            _ if self.is_failure() => "error",
            _ => "warning",
        }
    }

    /// What happened and what to do, in paragraphs of plain text.
    pub fn paragraphs(&self) -> Vec<Text> {
        let section = &self.section;
        let (mut fixes, cut) =
            (section.advice.iter().map(Advice::paragraph), section.cut.iter().map(|cut| cut.sentence()));
        let start = section.paragraphs.iter().cloned().chain(fixes.next());
        start.chain(cut).chain(section.remarks.iter().cloned()).chain(fixes).collect()
    }

    /// The first loop or chain, a line for each step.
    pub fn steps(&self) -> Option<String> {
        let lines = |diagram: &Diagram| {
            diagram.arrows().map(|arrow| format!("- {} ({})", arrow.sentence, arrow.confidence())).join("\n")
        };
        self.section.diagrams.first().map(lines)
    }
}

/// The first line to look at that is in the user's own files.
fn own_location<'a>(section: &Section<'a>) -> Option<&'a Location> {
    let finding = section.finding;
    let in_fixes = finding.fixes.iter().flat_map(|fix| &fix.locations);
    let edges = finding.detail.waits().into_iter().flat_map(|waits| waits.edges);
    let on_edges = edges.flat_map(|edge| edge.locations.iter().chain(edge.via.as_deref()));
    finding.location.iter().chain(in_fixes).chain(on_edges).find(|at| !at.downloaded)
}

fn identity(section: &Section) -> String {
    let subjects: Vec<String> = match &section.finding.detail {
        Detail::Cycle(cycle) => cycle.nodes.iter().map(|node| node.address.to_string()).collect(),
        Detail::SelfReference(node) => vec![node.address.to_string()],
        Detail::Replacement(replacement) => replacement.address.iter().cloned().collect(),
        Detail::NameCollision(collision) => collision.address.iter().cloned().collect(),
        Detail::InUse(in_use) => in_use.address.iter().cloned().collect(),
        Detail::PartialDestroy(destroy) => destroy.gone.clone(),
        _ => vec![section.headline.to_string()],
    };
    format!("{}\n{}\n{}", section.finding.code.name(), section.base, subjects.iter().sorted().dedup().join("\n"))
}
