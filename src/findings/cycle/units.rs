//! Terragrunt units that depend on each other.

use std::collections::BTreeMap;
use std::convert::Infallible;

use itertools::Itertools;

use super::Kind;
use crate::deadline::Deadline;
use crate::edit::{Declared, Edits};
use crate::evidence::{Certainty, Reason};
use crate::findings::{self, Context, Fix, Found};
use crate::graph::{self, Component, Digraph, Wait};
use crate::model::config::{Item, ItemKind, Module};
use crate::options::Options;
use crate::report::{Address, Checked, Cut, Edge, FileEdit, Location, Node, Object, Phase, SourceFile};
use crate::terragrunt::{Declaration, Dependency, Place, Tree, Unit};
use crate::{cut, source};

/// How many ways to end a loop are offered.
const FIXES: usize = 3;

pub type Finding = findings::Finding<(), (), Remedy, Infallible>;

/// The dependencies to remove.
pub struct Remedy(pub Vec<Link>);

pub struct Link {
    pub from: String,
    pub to: String,
    /// `None` where the unit's files were not given.
    pub need: Option<Need>,
}

/// What stands in the way of removing a dependency, least first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It only orders the two units.
    Order,
    /// It is written in this file, which other units may have too.
    SharedFile(String),
    /// The unit reads these outputs. An empty name stands for all of them.
    Outputs(Vec<String>),
}

pub enum Gap {
    /// The files and lines of paths that cannot be worked out.
    UnknownPaths(Vec<(String, u32)>),
    /// These units loop if a dependency is enabled, which cannot be worked out.
    PossibleLoop { units: Vec<String>, file: String, line: u32 },
}

/// For a loop that Terragrunt printed.
pub fn explain(_: &Context, component: &Component, cut: &[u32]) -> Finding {
    let name = |node: u32| component.nodes[node as usize].name.clone();
    let waits = cut.iter().map(|&wait| &component.waits[wait as usize]);
    finding(vec![Fix::new(Remedy(waits.map(|it| Link { from: name(it.from), to: name(it.to), need: None }).collect()))])
}

fn finding(fixes: Vec<Fix<Remedy, Infallible>>) -> Finding {
    let location = fixes.first().and_then(|fix| fix.locations.first().cloned());
    Finding { subject: (), cause: (), certainty: Certainty::Derived, location, fixes, prevention: None }
}

pub fn node(path: &str) -> Node {
    let address = Address { module: Vec::new(), object: Object::Opaque(path.to_owned()), key: None };
    Node { name: path.to_owned(), address, phase: Phase::Plain }
}

/// The declarations that make one unit wait for another, by the indexes of both.
type Waits<'a> = BTreeMap<(u32, u32), Vec<&'a Dependency>>;

/// The loops in a tree, each with the index of the given directory that its locations are from.
pub fn find(
    tree: &Tree,
    places: &[Place],
    options: &Options,
    deadline: Deadline,
) -> Found<(usize, super::Finding), Gap> {
    let units = tree.units.values().collect_vec();
    let position = |directory: &str| units.binary_search_by(|unit| unit.directory.as_str().cmp(directory)).ok();
    let (mut waits, mut doubtful, mut unknown) = (Waits::new(), Vec::new(), Vec::new());
    for (unit, from) in units.iter().zip(0..) {
        for dependency in &unit.dependencies {
            match dependency.target.as_deref().map(position) {
                Some(Some(to)) if dependency.is_enabled => waits.entry((from, to as u32)).or_default().push(dependency),
                Some(Some(to)) => doubtful.push((from, to as u32, dependency)),
                Some(None) => {}
                None => unknown.push((from, dependency)),
            }
        }
    }
    let explain = |members: &Vec<u32>| {
        let members = members.iter().copied().sorted().collect_vec();
        let inside = |unit: u32| members.binary_search(&unit).ok().map(|index| index as u32);
        let leaving = members.iter().flat_map(|&from| waits.range((from, 0)..(from + 1, 0)));
        let waits = leaving.filter_map(|(&(from, to), all)| Some(((inside(from)?, inside(to)?), &all[..]))).collect();
        let units = members.iter().map(|&member| units[member as usize]).collect_vec();
        let place = units.iter().find(|unit| unit.is_given).unwrap_or(&units[0]).place;
        (place, Loop { units, waits, place: &places[place], options }.explained(deadline))
    };
    let loops = graph::cyclic_components(units.len(), waits.keys().copied());
    let findings = loops.iter().sorted_by_key(|members| members.iter().min()).map(explain).collect();

    let name = |unit: u32| units[unit as usize].name.clone();
    let line = |unit: u32, dependency: &Dependency| {
        let place = &places[units[unit as usize].place];
        (place.shown(&dependency.declaration.file.path), locate(&dependency.declaration, place).line)
    };
    let possible = waits.keys().copied().chain(doubtful.iter().map(|&(from, to, _)| (from, to))).collect_vec();
    let component = Digraph::new(units.len(), possible.iter().copied()).component_numbers();
    let closing = doubtful.iter().filter(|(from, to, _)| component[*from as usize] == component[*to as usize]);
    let closing = closing.unique_by(|(from, ..)| component[*from as usize]).map(|&(from, _, dependency)| {
        let members = (0..units.len() as u32).filter(|&unit| component[unit as usize] == component[from as usize]);
        let (file, line) = line(from, dependency);
        Gap::PossibleLoop { units: members.map(name).collect(), file, line }
    });
    // No loop passes through a unit that nothing can depend on.
    let awaited = possible.iter().map(|&(_, to)| to).counts();
    let is_alone = unknown.iter().map(|&(unit, _)| unit).all_equal();
    let open = unknown.iter().filter(|(unit, _)| !is_alone || awaited.contains_key(unit));
    let open = open.map(|&(unit, dependency)| line(unit, dependency)).sorted().dedup().collect_vec();
    let open = (!open.is_empty()).then_some(Gap::UnknownPaths(open));
    Found { findings, gaps: closing.chain(open).collect() }
}

struct Loop<'a> {
    units: Vec<&'a Unit>,
    waits: Vec<((u32, u32), &'a [&'a Dependency])>,
    place: &'a Place<'a>,
    options: &'a Options,
}

impl Loop<'_> {
    fn explained(&self, deadline: Deadline) -> super::Finding {
        let (count, pairs) = (self.units.len(), self.waits.iter().map(|&(pair, _)| pair).collect_vec());
        let edges = (0..pairs.len()).map(|wait| self.edge(wait)).collect_vec();
        let reluctance = (0..pairs.len()).map(|wait| self.reluctance(wait, &edges[wait])).collect_vec();
        let solution = cut::fewest_edges(count, &pairs, &reluctance, deadline);
        let mut cuts = vec![solution.chosen.clone()];
        if let [only] = solution.chosen[..] {
            // Any other wait that is enough lies on this loop too.
            let start = pairs[only as usize].0;
            let around = graph::shortest_path(count, &pairs, |unit| unit == start, |unit| unit == start);
            let others = around.into_iter().flatten().filter(|&wait| wait != only);
            let others = others.sorted_by_key(|&wait| reluctance[wait as usize]).take(8 * FIXES).filter(|&wait| {
                let rest = pairs.iter().copied().filter(|&pair| pair != pairs[wait as usize]);
                !graph::has_loop(count, rest)
            });
            cuts.extend(others.take(FIXES - 1).map(|wait| vec![wait]));
        }
        let fixes = cuts.iter().map(|cut| self.fix(cut, &edges)).collect();
        let waits = pairs.iter().map(|&(from, to)| Wait::new(from, to, Reason::UnitDependency, Certainty::Derived));
        super::Finding {
            component: Component {
                nodes: self.units.iter().map(|unit| node(&unit.name)).collect(),
                waits: waits.collect(),
            },
            edges,
            cut: Cut { edges: solution.chosen, optimal: solution.optimal, lower_bound: solution.lower_bound },
            truncated: false,
            assumed_release: None,
            prediction: None,
            kind: Kind::Units(finding(fixes)),
        }
    }

    fn edge(&self, wait: usize) -> Edge {
        let ((from, to), dependencies) = self.waits[wait];
        let locations = dependencies.iter().map(|it| locate(&it.declaration, self.place)).collect();
        let (reason, certainty) = (Reason::UnitDependency, Certainty::Derived);
        Edge { from, to, reason, certainty, likelihood: None, locations, via: None }
    }

    fn need(&self, wait: usize) -> Need {
        let ((from, to), dependencies) = self.waits[wait];
        let outputs = dependencies.iter().flat_map(|it| it.outputs.clone()).sorted().dedup().collect_vec();
        match dependencies.iter().find(|it| it.declaration.is_shared) {
            // No unit can use its own outputs, so what reads them is meant for the others.
            Some(shared) if outputs.is_empty() || from == to => {
                Need::SharedFile(self.place.shown(&shared.declaration.file.path))
            }
            _ if outputs.is_empty() => Need::Order,
            _ => Need::Outputs(outputs),
        }
    }

    /// The units ran before the newest line was written, so that is blamed first.
    fn reluctance(&self, wait: usize, edge: &Edge) -> u8 {
        let mut newest = self.options.newest_lines.get(self.place.name).into_iter().flatten();
        let is_new =
            newest.any(|(file, lines)| edge.locations.iter().any(|at| at.file == *file && lines.contains(&at.line)));
        match self.need(wait) {
            _ if is_new => 0,
            Need::Order => 1,
            Need::SharedFile(_) => 2,
            Need::Outputs(outputs) => 2 + outputs.len().min(8) as u8,
        }
    }

    fn fix(&self, cut: &[u32], edges: &[Edge]) -> Fix<Remedy, Infallible> {
        let name = |unit: u32| self.units[unit as usize].name.clone();
        let cut = cut.iter().map(|&wait| wait as usize).collect_vec();
        let link = |&wait: &usize| Link {
            from: name(edges[wait].from),
            to: name(edges[wait].to),
            need: Some(self.need(wait)),
        };
        let mut fix = Fix::new(Remedy(cut.iter().map(link).collect()));
        fix.locations = cut.iter().flat_map(|&wait| edges[wait].locations.clone()).collect();
        if fix.remedy.0.iter().all(|link| link.need == Some(Need::Order)) {
            let declarations = cut.iter().flat_map(|&wait| self.waits[wait].1).map(|it| &it.declaration);
            fix.edits = removal(declarations, self.place).unwrap_or_default();
            fix.checked = if fix.edits.is_empty() { Checked::None } else { Checked::Graph };
        }
        fix
    }
}

fn file(declaration: &Declaration, place: &Place) -> SourceFile {
    SourceFile { path: place.relative(&declaration.file.path), text: declaration.file.text.clone() }
}

/// The entry of `paths`, or the words that open the block.
fn locate(declaration: &Declaration, place: &Place) -> Location {
    let mut bytes = declaration.entry.unwrap_or(declaration.block().span).range();
    if declaration.entry.is_none() {
        let text = &declaration.file.text[bytes.clone()];
        bytes.end = bytes.start + text.split('{').next().unwrap_or(text).trim_end().len();
    }
    file(declaration, place).locate(bytes, false)
}

fn removal<'a>(declarations: impl Iterator<Item = &'a Declaration>, place: &Place) -> Option<Vec<FileEdit>> {
    let by_file = declarations.into_group_map_by(|it| &it.file.path);
    let in_file = |declarations: Vec<&Declaration>| {
        let module = Module { files: vec![file(declarations[0], place)], ..Module::default() };
        let (span, kind, name) = (declarations[0].block().span, ItemKind::Local, String::new());
        let item = Item { name, kind, span, overrides: Vec::new(), references: Vec::new(), block: Default::default() };
        let goes = |entry: source::Span| declarations.iter().any(|it| it.entry == Some(entry));
        let remove = |declaration: &&Declaration| {
            let declared = Declared { module: &module, item: &item, block: declaration.block().clone().into() };
            match declaration.block().body.value("paths") {
                Some(paths) if !paths.as_list()?.iter().all(|entry| goes(entry.span)) => {
                    declared.remove_entries(paths, goes)
                }
                _ => declared.remove(declared.block.span),
            }
        };
        declarations.iter().map(remove).collect::<Option<Edits>>()?.by_file()
    };
    by_file
        .into_iter()
        .sorted_by_key(|&(path, _)| path)
        .map(|(_, it)| in_file(it))
        .collect::<Option<Vec<_>>>()
        .map(|it| it.concat())
}
