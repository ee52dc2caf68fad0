//! DOT for Graphviz: every step and wait, with a cluster for each finding.

use graphviz_rust::dot_structures::{self as ast, Attribute, GraphAttributes, Id, NodeId, Stmt, Subgraph, Vertex};
use graphviz_rust::printer::{DotPrinter, PrinterContext};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::alert;
use crate::render::Style;
use crate::render::inert::{tidy, tidy_label};
use crate::render::outline::{Depth, Diagram, Section};
use crate::render::wrap::wrap;
use crate::report::{Certainty, Report, Text, Waits};
use crate::words::steps::{Label, Labels, Role};
use crate::words::{self, Worded, frame};

const COLUMNS: usize = 80;

pub fn dot(report: &Report, style: &Style) -> String {
    let outline = alert::outline(report, style);
    let caption = outline.all_clear().unwrap_or(frame::DOT_LEGEND.text());
    let font = || text("fontname", "sans-serif");
    let mut stmts = vec![
        GraphAttributes::Graph(vec![font(), text("label", &caption)]).into(),
        GraphAttributes::Node(vec![font(), text("shape", "box")]).into(),
        GraphAttributes::Edge(vec![font(), text("fontsize", "10")]).into(),
    ];
    stmts.extend((1..).zip(outline.sections()).map(|(number, section)| Cluster(number).of(&section, outline.depth)));
    let graph = ast::Graph::DiGraph { id: Id::Plain("tfknot".to_owned()), strict: false, stmts };
    graph.print(&mut PrinterContext::default()) + "\n"
}

/// The number of a finding, which keeps its nodes apart from those of the others.
#[derive(Clone, Copy)]
struct Cluster(usize);

impl Cluster {
    fn of(self, section: &Section, depth: Depth) -> Stmt {
        let title = [section.title()]
            .into_iter()
            .chain(section.cut.as_ref().map(|cut| cut.sentence()))
            .flat_map(|text| wrap(&text, COLUMNS))
            .join("\n");
        let mut stmts = vec![text("label", &title).into()];
        match (section.finding.detail.waits(), section.diagrams.first()) {
            (Some(waits), _) => stmts.extend(self.graph(waits, section, depth)),
            (None, Some(diagram)) => stmts.extend(self.diagram(diagram)),
            // Graphviz does not draw an empty cluster.
            (None, None) => stmts.push(ast::Node::new(self.id(0), vec![text("style", "invis")]).into()),
        }
        Subgraph { id: Id::Plain(format!("cluster_{}", self.0)), stmts }.into()
    }

    /// Only the waits of the diagrams and of the cut carry their reason, unless the whole is asked for.
    fn graph(self, waits: Waits, section: &Section, depth: Depth) -> Vec<Stmt> {
        let labels = Labels::full(waits);
        let [marked, cut] = [waits.marked, waits.cut].map(|edges| edges.iter().copied().collect::<FxHashSet<_>>());
        let told: FxHashSet<_> = section.diagrams.iter().flat_map(|diagram| &diagram.path).chain(&cut).collect();
        let nodes = (0..waits.nodes.len() as u32).map(|node| self.node(node, &tidy_label(labels.step(node))));
        let edges = (0..).zip(waits.edges).map(|(index, edge)| {
            let reason = (!depth.folds || told.contains(&index)).then(|| tidy(words::waits::reason(&labels, edge)));
            self.edge([edge.from, edge.to], reason.as_ref(), edge.certainty, marked.contains(&index))
        });
        nodes.chain(edges).collect()
    }

    fn diagram(self, diagram: &Diagram) -> Vec<Stmt> {
        let rows = || (0..).zip(&diagram.rows);
        let edges = rows().filter_map(|(index, row)| {
            let (arrow, next) = (row.arrow.as_ref()?, (index + 1) % diagram.rows.len() as u32);
            Some(self.edge([index, next], Some(&arrow.caption), arrow.certainty, arrow.marked))
        });
        rows().map(|(index, row)| self.node(index, &row.label)).chain(edges).collect()
    }

    fn node(self, index: u32, label: &Label) -> Stmt {
        let look = match label.role() {
            Role::Create => Some(text("style", "rounded")),
            Role::Destroy => Some(text("shape", "octagon")),
            Role::Wiring | Role::Folded => Some(text("shape", "plaintext")),
            Role::Block => None,
        };
        ast::Node::new(self.id(index), [text("label", &label.text())].into_iter().chain(look).collect()).into()
    }

    fn edge(self, ends: [u32; 2], reason: Option<&Text>, certainty: Certainty, marked: bool) -> Stmt {
        let mut attributes = Vec::from_iter(reason.map(|reason| text("label", &wrap(reason, COLUMNS / 3).join("\n"))));
        if certainty == Certainty::Inferred {
            attributes.push(text("style", "dashed"));
        }
        if marked {
            attributes.extend([text("color", "firebrick"), text("penwidth", "3")]);
        }
        let [from, to] = ends.map(|end| Vertex::N(self.id(end)));
        ast::Edge { ty: ast::EdgeTy::Pair(from, to), attributes }.into()
    }

    fn id(self, node: u32) -> NodeId {
        NodeId(Id::Plain(format!("f{}_{node}", self.0)), None)
    }
}

/// Graphviz reads both backslash escapes and HTML entities in a label.
fn text(name: &str, value: &str) -> Attribute {
    let escaped = value.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\n");
    Attribute(Id::Plain(name.to_owned()), Id::Escaped(format!("\"{escaped}\"")))
}
