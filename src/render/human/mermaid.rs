//! The loops as a Mermaid flowchart.

use itertools::Itertools;

use crate::render::Style;
use crate::render::outline::{Arrow, Depth, Diagram, Outline, Place, Section};
use crate::report::{Piece, Report, Text};
use crate::words::Worded;
use crate::words::steps::{Label, Role};

/// Mermaid refuses more than 500 edges or 50,000 characters, and a diagram cannot raise that.
const ARROWS: usize = 300;
const BYTES: usize = 40_000;

const CLASSES: &str = "  classDef create fill:#dcf5e3,stroke:#1a7f37,color:#1f2328
  classDef destroy fill:#ffe9e6,stroke:#cf222e,color:#1f2328
";

/// One flowchart, with a frame for each finding.
pub fn mermaid(report: &Report, style: &Style) -> String {
    let outline = Outline::new(report, style, Depth::BRIEF);
    let mut chart = Chart::default();
    let told = outline.sections().take_while(|section| chart.try_add(|chart| chart.framed(section))).count();
    if let Some(verdict) = outline.all_clear() {
        chart.note(&verdict);
    } else if let Some((sentence, _)) = outline.untold(told) {
        chart.note(&sentence);
    }
    chart.finish()
}

/// The diagrams of one finding, if it has any and they are within Mermaid's limits.
pub(super) fn flowchart(section: &Section) -> Option<String> {
    let mut chart = Chart::default();
    (!section.diagrams.is_empty() && chart.try_add(|chart| chart.diagrams(section))).then(|| chart.finish())
}

#[derive(Clone, Default)]
struct Chart {
    lines: String,
    ids: usize,
    arrows: usize,
    marked: Vec<usize>,
}

impl Chart {
    fn try_add(&mut self, add: impl FnOnce(&mut Chart)) -> bool {
        let mut larger = self.clone();
        add(&mut larger);
        let fits = larger.arrows <= ARROWS && larger.lines.len() <= BYTES;
        if fits {
            *self = larger;
        }
        fits
    }

    /// The headline is a note: Mermaid draws a frame's long title over its contents.
    fn framed(&mut self, section: &Section) {
        let (frame, note) = (self.id(), self.ids);
        self.lines += &format!("  subgraph n{frame}[\"{}\"]\n  direction TB\n", section.kind);
        self.note(&crate::words::sentences([
            Some(section.headline.clone()),
            section.scope.as_ref().map(Text::in_brackets),
        ]));
        if !section.diagrams.is_empty() {
            self.lines += &format!("  n{note} ~~~ n{}\n", self.ids);
            self.arrows += 1;
        }
        self.diagrams(section);
        let cut = section.cut.as_ref().map(|cut| cut.sentence());
        cut.iter().chain(&section.more_diagrams).for_each(|text| self.note(text));
        self.lines += "  end\n";
    }

    fn diagrams(&mut self, section: &Section) {
        section.diagrams.iter().for_each(|diagram| self.diagram(diagram));
    }

    fn diagram(&mut self, diagram: &Diagram) {
        let ids: Vec<_> = diagram.rows.iter().map(|row| self.step(&row.label)).collect();
        for (arrow, (from, to)) in diagram.arrows().zip(ids.iter().zip(ids.iter().cycle().skip(1))) {
            let line = if arrow.is_guess() { "-.->" } else { "-->" };
            self.lines += &format!("  n{from} {line}|\"{}\"| n{to}\n", encode(&caption(arrow)));
            self.marked.extend(arrow.marked.then_some(self.arrows));
            self.arrows += 1;
        }
    }

    fn step(&mut self, label: &Label) -> usize {
        let (open, close) = match label.role() {
            Role::Create => ("([", "]):::create"),
            Role::Destroy => ("{{", "}}:::destroy"),
            Role::Block => ("[", "]"),
            Role::Wiring => ("(", ")"),
            Role::Folded => ("[[", "]]"),
        };
        let id = self.id();
        self.lines += &format!("  n{id}{open}\"{}\"{close}\n", encode(&label.text()));
        id
    }

    fn note(&mut self, text: &Text) {
        let id = self.id();
        self.lines += &format!(
            "  n{id}>\"{}\"]\n",
            encode(&text.map(|piece, text| if piece == Piece::Quote { "" } else { text }.into()))
        );
    }

    fn id(&mut self) -> usize {
        self.ids += 1;
        self.ids - 1
    }

    fn finish(self) -> String {
        let mut chart = format!("flowchart TB\n{}", self.lines);
        if chart.contains(":::") {
            chart += CLASSES;
        }
        if !self.marked.is_empty() {
            chart += &format!("  linkStyle {} stroke:#d4610a,stroke-width:3px\n", self.marked.iter().join(","));
        }
        chart
    }
}

fn caption(arrow: &Arrow) -> String {
    let scissors = if arrow.marked { "✂ " } else { "" };
    let place = arrow.place().map(|at| format!(", {}", Place::new("", at).position())).unwrap_or_default();
    format!("{scissors}{} ({}{place})", arrow.caption, arrow.certainty.word())
}

/// Labels are read as HTML and as Markdown, so only what means nothing in either is left as it is.
fn encode(text: &str) -> String {
    let encoded = |(before, character): (char, char)| match character {
        '_' if before.is_alphanumeric() => character.to_string(),
        '(' if before != ']' => character.to_string(),
        _ if character.is_alphanumeric() || !character.is_ascii() || " .,-/)[]".contains(character) => character.into(),
        '"' => "#quot;".to_owned(),
        _ => format!("#{};", u32::from(character)),
    };
    std::iter::once(' ').chain(text.chars()).tuple_windows().map(encoded).collect()
}
