//! Terragrunt's units among the given directories, and the loops between them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::roots::{self, Root};
use crate::deadline::Deadline;
use crate::findings::Found;
use crate::findings::cycle::{self, units};
use crate::folder::join_paths;
use crate::model::config;
use crate::providers::Providers;
use crate::report::{Detail, Finding, Gap, Node, Reason, SourceFile, command};
use crate::secrets::Secrets;
use crate::terragrunt::{Module, Place, Tree, Unit};
use crate::{Inputs, Options, words};

pub struct Units<'a> {
    /// The given directories, each once.
    pub places: Vec<Place<'a>>,
    pub tree: Tree,
}

impl<'a> Units<'a> {
    pub fn read(inputs: &'a Inputs) -> Units<'a> {
        let given = inputs.roots.iter().unique_by(|(name, _)| name);
        let places = given.map(|(name, folder)| Place::new(name, &**folder)).collect_vec();
        Units { tree: Tree::read(&places), places }
    }

    /// Each directory that stands for a root module, with the unit that runs it.
    pub fn roots(&self) -> Vec<(&Place<'a>, Option<&Unit>)> {
        let plain = (0..self.places.len()).filter(|place| !self.tree.taken.contains(place)).map(|place| (place, None));
        let seen =
            self.given().filter(|unit| matches!(unit.module, Module::At(_))).map(|unit| (unit.place, Some(unit)));
        plain.chain(seen).sorted_by_key(|&(place, _)| place).map(|(place, unit)| (&self.places[place], unit)).collect()
    }

    /// The given units whose root module could not be found.
    pub fn unseen(&self) -> impl Iterator<Item = &Unit> {
        self.given().filter(|unit| matches!(unit.module, Module::Unseen))
    }

    fn given(&self) -> impl Iterator<Item = &Unit> {
        self.tree.units.values().filter(|unit| unit.is_given)
    }

    pub fn loops(&self, options: &Options, providers: &Providers, deadline: Deadline) -> Found<Finding, Gap> {
        if self.tree.units.is_empty() || options.why.is_some() {
            return Found { findings: Vec::new(), gaps: Vec::new() };
        }
        let found = units::find(&self.tree, &self.places, options, deadline);
        let declarations = self.tree.units.values().flat_map(|unit| &unit.dependencies).map(|it| &it.declaration.file);
        let texts: FxHashMap<&str, _> = declarations.map(|file| (file.path.as_str(), &file.text)).collect();
        let worded = |(place, finding): (usize, cycle::Finding)| {
            let Place { name, folder, directory } = &self.places[place];
            // Masking tells code from text only in files that it is given.
            let paths = finding.edges.iter().flat_map(|edge| &edge.locations).map(|at| &at.file).unique();
            let file = |path: &String| {
                Some(SourceFile { path: path.clone(), text: Arc::clone(texts.get(&*join_paths(directory, path))?) })
            };
            let mut files = roots::unseen();
            files.calls[0].module =
                Some(Arc::new(config::Module { files: paths.filter_map(file).collect(), ..Default::default() }));
            let mut finding = Finding { root: Some((*name).to_owned()), ..words::cycle::finding(finding) };
            Secrets::new(&files, providers).publish(&mut finding, &folder.identity(""));
            finding
        };
        let gaps = found.gaps.into_iter().map(words::cycle::units::gap).collect();
        Found { findings: found.findings.into_iter().map(worded).collect(), gaps }
    }
}

/// Names the unit where the lines of a finding do not, and has Terragrunt run the commands, as it sets up the backend.
pub fn adapt(finding: &mut Finding, root: &Root) {
    let Some((unit, place)) = root.unit else { return };
    if root.config.module(0).is_some_and(|module| !module.directory.is_empty()) {
        finding.explanation.push(words::cycle::units::run_by(&unit.name));
    }
    for command in finding.fixes.iter_mut().chain(&mut finding.prevention).flat_map(|fix| &mut fix.commands) {
        command::through_terragrunt(command, &place.relative(&unit.directory));
    }
}

/// Whether Terragrunt printed a loop that one of `loops` shows with its lines. It spells paths from where it ran.
pub fn is_shown_by(printed: &Finding, loops: &[Finding]) -> bool {
    fn members(finding: &Finding) -> Option<impl Iterator<Item = &str>> {
        fn last_name(unit: &Node) -> Option<&str> {
            unit.name
                .rsplit(['/', '\\'])
                .find(|part| !part.starts_with("terragrunt.hcl"))
                .filter(|it| !it.ends_with('.'))
        }
        let Detail::Cycle(cycle) = &finding.detail else { return None };
        (cycle.edges.first()?.reason == Reason::UnitDependency)
            .then(|| cycle.nodes.iter().map(|it| last_name(it).unwrap_or("")))
    }
    let Some(printed) = members(printed).map(Vec::from_iter) else { return false };
    let holds = |shown: Vec<&str>| {
        let nameless = shown.iter().filter(|name| name.is_empty()).count();
        printed.iter().filter(|name| !name.is_empty() && !shown.contains(name)).count() <= nameless
    };
    loops.iter().filter_map(members).map(Vec::from_iter).any(holds)
}
