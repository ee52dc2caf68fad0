//! Cycles that the real programs reported, each with its true waits.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use petgraph::algo::is_cyclic_directed;
use petgraph::graph::DiGraph;
use tfknot::report::{Cycle, Detail};
use tfknot::{Inputs, Options, Report};

#[derive(serde::Deserialize)]
pub struct Case {
    /// In the order of the error.
    pub names: Vec<String>,
    /// Pairs of indexes into `names`.
    waits: BTreeSet<(u32, u32)>,
    smallest_cut: usize,
}

/// Precision, recall, and whether the cut is a smallest cut of the true graph.
pub type Marks = [f64; 3];

impl Case {
    pub fn has_destroys(&self) -> bool {
        self.names.iter().any(|name| name.contains(" (destroy"))
    }

    /// `cut` holds indexes into `waits`.
    pub fn mark(&self, waits: &[(u32, u32)], cut: &[u32]) -> Marks {
        let right = waits.iter().filter(|wait| self.waits.contains(wait)).count() as f64;
        let left = self.waits.iter().filter(|&&wait| cut.iter().all(|&index| waits[index as usize] != wait));
        let is_cut = cut.len() == self.smallest_cut && !is_cyclic_directed(&DiGraph::<(), ()>::from_edges(left));
        [right / waits.len().max(1) as f64, right / self.waits.len() as f64, is_cut.into()]
    }
}

pub fn recorded() -> Vec<Case> {
    include_str!("recorded.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each `NAME.log` holds a failing graph, and `NAME.error` the error of the same run.
pub fn generated() -> Vec<Case> {
    let entries = fs::read_dir(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cycles")).into_iter().flatten();
    let paths: BTreeSet<_> = entries.map(|entry| entry.unwrap().path().with_extension("")).collect();
    let mut cases = Vec::new();
    for path in paths {
        let [listed, logged] = ["error", "log"].map(|kind| explain(&fs::read(path.with_extension(kind)).unwrap()));
        for cycle in cycles(&listed) {
            let names: Vec<_> = cycle.nodes.iter().map(|node| node.name.clone()).collect();
            let is_same = |truth: &&Cycle| {
                truth.nodes.len() == names.len() && truth.nodes.iter().all(|node| names.contains(&node.name))
            };
            cases.extend(cycles(&logged).find(is_same).map(|truth| Case {
                waits: waits_by_place(truth, &names).into_iter().collect(),
                smallest_cut: truth.cut.edges.len(),
                names,
            }));
        }
    }
    cases
}

pub fn explain(text: &[u8]) -> Report {
    let mut inputs = Inputs::default();
    inputs.add("input", text).unwrap();
    tfknot::analyze(&inputs, &Options::default()).unwrap()
}

fn cycles(report: &Report) -> impl Iterator<Item = &Cycle> {
    report.findings.iter().filter_map(|finding| match &finding.detail {
        Detail::Cycle(cycle) => Some(cycle),
        _ => None,
    })
}

pub fn waits_by_place(cycle: &Cycle, names: &[String]) -> Vec<(u32, u32)> {
    let place = |node: u32| names.iter().position(|name| *name == cycle.nodes[node as usize].name).unwrap() as u32;
    cycle.edges.iter().map(|edge| (place(edge.from), place(edge.to))).collect()
}
