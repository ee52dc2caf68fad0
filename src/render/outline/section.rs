//! One finding, in the order that it is told.

use itertools::Itertools;

use super::cut::CutList;
use super::{Advice, Arrow, Diagram, Outline, Place, loops};
use crate::render::inert::tidy;
use crate::report::{Cycle, Dependency, Detail, Finding, Replacement, Text};
use crate::words::frame::{self, Thing};
use crate::words::steps::Labels;
use crate::words::{self, sentences};

/// The changes of a cascade that are shown where space is short.
const CASCADE_ROWS: usize = 10;

pub struct Section<'a> {
    pub finding: &'a Finding,
    pub is_warning: bool,
    /// The directory that paths start with; empty for the current one.
    pub base: String,
    /// Such as "cycle" or "name collision".
    pub kind: Text,
    pub headline: Text,
    /// How large it is and where, such as "9 steps in module.eks".
    pub scope: Option<Text>,
    pub paragraphs: Vec<Text>,
    pub diagrams: Vec<Diagram<'a>>,
    /// Counts the loops or chains that are not among the diagrams.
    pub more_diagrams: Option<Text>,
    /// What a marked arrow is, such as "a wait to cut".
    pub mark: &'static str,
    pub cut: Option<CutList>,
    /// Facts that follow the cut.
    pub remarks: Vec<Text>,
    /// Lines to look at that no fix shows.
    pub places: Vec<Place<'a>>,
    /// The fixes, then prevention.
    pub advice: Vec<Advice<'a>>,
    /// Counts the fixes that are left out, and says where to read more.
    pub footnotes: Vec<Text>,
}

impl<'a> Section<'a> {
    pub(super) fn new(finding: &'a Finding, is_warning: bool, outline: &Outline) -> Section<'a> {
        let (base, depth) = (outline.base(finding), outline.depth);
        let fixes = (1..).map(Some).zip(finding.fixes.iter().take(depth.fixes));
        let fixes = fixes.chain(finding.prevention.iter().map(|fix| (None, fix)));
        let is_patched = !is_warning && outline.report.patches(finding);
        let more_fixes = outline.left_out(finding.fixes.len().saturating_sub(depth.fixes), Thing::Fix);
        let mut section = Section {
            finding,
            is_warning,
            kind: super::kind(finding, is_warning),
            headline: tidy(&finding.headline),
            scope: None,
            paragraphs: finding.explanation.iter().map(tidy).collect(),
            diagrams: Vec::new(),
            more_diagrams: None,
            mark: frame::SELF_REFERENCE_MARK,
            cut: None,
            remarks: Vec::new(),
            places: Vec::new(),
            advice: fixes.map(|(rank, fix)| Advice::new(rank, fix, is_patched, outline, &base)).collect(),
            footnotes: more_fixes.into_iter().chain(frame::pointer(finding.code, outline.style.reader)).collect(),
            base,
        };
        match &finding.detail {
            Detail::Cycle(cycle) => section.add_cycle(cycle, outline),
            Detail::Dependency(dependency) => section.add_chains(dependency, outline),
            Detail::SelfReference(node) => {
                section.diagrams.push(Diagram::of_self_reference(node, finding.certainty, &finding.location));
            }
            Detail::Replacement(replacement) => section.add_replacement(replacement, outline),
            _ => {}
        }
        section.places = section.places_outside_fixes();
        section
    }

    /// Such as "cycle: two security groups refer to each other".
    pub fn title(&self) -> Text {
        frame::title(&self.kind, &self.headline)
    }

    pub fn cycle(&self) -> Option<&'a Cycle> {
        match &self.finding.detail {
            Detail::Cycle(cycle) => Some(cycle),
            _ => None,
        }
    }

    /// Such as "Loop 1 of 3", where there are several.
    pub fn diagram_title(&self, index: usize) -> Option<Text> {
        (self.diagrams.len() > 1 && self.cycle().is_some()).then(|| frame::loop_title(index, self.diagrams.len()))
    }

    pub fn arrows(&self) -> impl Iterator<Item = &Arrow<'a>> {
        self.diagrams.iter().flat_map(Diagram::arrows)
    }

    fn add_cycle(&mut self, cycle: &'a Cycle, outline: &Outline) {
        let (labels, depth) = (Labels::short(cycle.waits()), outline.depth);
        let loops = loops::loops(cycle, depth.loops);
        self.scope = Some(tidy(labels.scope()));
        self.diagrams = loops.shown.iter().map(|path| Diagram::of_path(&labels, path, depth.folds)).collect();
        self.paragraphs = self.finding.explanation.iter().map(|text| tidy(labels.shortened(text))).collect();
        self.more_diagrams = outline.left_out(loops.more, Thing::Loop).filter(|_| depth.folds);
        self.mark = words::cut::mark(cycle);
        self.cut = CutList::new(cycle, &labels, &self.base, outline);

        let blamed = cycle.blamed.iter().flat_map(|&edge| &cycle.edges[edge as usize].locations);
        let lines = blamed.filter(|at| !at.downloaded).map(|at| Place::new(&self.base, at).position());
        let about_cut = sentences([words::cut::proof(cycle), words::cut::relation(cycle, lines)]);
        let no_loop = loops.shown.is_empty().then(|| {
            let steps = (0..cycle.nodes.len() as u32).take(depth.names).map(|node| labels.step(node));
            sentences([
                Some(frame::no_loop(steps)),
                outline.left_out(cycle.nodes.len().saturating_sub(depth.names), Thing::Step),
            ])
        });
        let about_cut = Some(about_cut).filter(|text| !text.is_empty() && self.cut.is_some());
        let remarks = [no_loop, about_cut].into_iter().chain(frame::cycle_remarks(cycle, depth.names));
        self.remarks = remarks.flatten().map(tidy).collect();
    }

    fn add_chains(&mut self, dependency: &'a Dependency, outline: &Outline) {
        let (labels, depth) = (Labels::full(dependency.waits()), outline.depth);
        let shown = dependency.chains.iter().take(depth.names);
        self.diagrams = shown.map(|chain| Diagram::of_path(&labels, chain, depth.folds)).collect();
        self.more_diagrams = outline.left_out(dependency.chains.len() - self.diagrams.len(), Thing::Chain);
    }

    fn add_replacement(&mut self, replacement: &Replacement, outline: &Outline) {
        if replacement.cascade.len() > 1 {
            let at_most = if outline.depth.folds { CASCADE_ROWS } else { usize::MAX };
            self.diagrams.push(Diagram::of_cascade(&replacement.cascade, at_most));
        }
        self.scope = Some(tidy(frame::replacement_scope(replacement, outline.depth.names))).filter(|it| !it.is_empty());
    }

    fn places_outside_fixes(&self) -> Vec<Place<'a>> {
        let in_fixes = || self.advice.iter().flat_map(|advice| &advice.places);
        let marked = self.arrows().filter(|arrow| arrow.marked).filter_map(Arrow::place);
        let places = self.finding.location.iter().chain(marked).unique_by(|at| (&at.file, at.line));
        places
            .filter(|at| !in_fixes().any(|shown| shown.at.file == at.file && shown.at.line == at.line))
            .map(|at| Place::new(&self.base, at))
            .collect()
    }
}
