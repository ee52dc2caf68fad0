//! The analysis of one root module.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::loader::Loader;
use super::roots::{self, Root};
use super::{commands, kinds, since};
use crate::deadline::Deadline;
use crate::findings::keep::Keep;
use crate::findings::{self, Context, Earlier, Found};
use crate::model::clues::Clues;
use crate::providers::Providers;
use crate::read::release::{self as releases, Detected};
use crate::rebuild::ConfigGraph;
use crate::report::{Detail, Finding, Gap, Location};
use crate::secrets::Secrets;
use crate::{Options, Tool, words};

/// What all root modules share.
pub struct Analysis<'a> {
    pub options: &'a Options,
    pub detected: Detected,
    pub providers: &'a Providers,
    pub earlier: Loader<'a>,
    pub keep: Keep,
    pub deadline: Deadline,
}

pub struct Outcome {
    pub findings: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub gaps: Vec<Gap>,
    pub tool: Tool,
}

impl Analysis<'_> {
    /// With no root module, the clues are about one that was not given.
    pub fn check(&self, root: Option<&Root>, clues: &Clues) -> Outcome {
        let Analysis { providers, keep, deadline, .. } = self;
        let (config, unseen) = (root.map(|root| &root.config), roots::unseen());
        let detected = releases::with_configuration(self.detected, config);
        let graph = ConfigGraph::new(config.unwrap_or(&unseen), detected.release);
        let directory = root.filter(|root| root.folder.is_some()).map(|root| root.config.input.clone());
        let new_lines = root.and_then(|root| root.new_lines.as_ref());
        let with_new_lines = new_lines.zip(directory.clone()).map(|(lines, directory)| Options {
            newest_lines: [(directory, lines.clone())].into(),
            ..self.options.clone()
        });
        let (options, revision) =
            (with_new_lines.as_ref().unwrap_or(self.options), self.options.since.as_deref().unwrap_or_default());
        let earlier = root.filter(|_| clues.states.is_empty()).map_or(Ok(None), |root| self.earlier.load_earlier(root));
        let unreadable = |error| words::roots::earlier_unreadable(error, &graph.config.input, revision);
        let mut gaps = Vec::from_iter(earlier.as_ref().err().map(unreadable));
        let folder = root.and_then(|root| root.folder);
        let earlier = earlier.iter().flatten().next().zip(root.and_then(|root| root.earlier));
        let earlier = earlier.map(|(config, folder)| Earlier { config, folder });
        let context = Context {
            providers,
            clues,
            config,
            folder,
            earlier,
            graph: &graph,
            detected,
            options,
            keep,
            deadline: *deadline,
        };
        let (found, mut warnings) = match &options.why {
            Some((first, second)) => (why(&context, first, second.as_deref()), Vec::new()),
            None => kinds::find(&context),
        };
        let mut findings = found.findings;
        link_to_replacements(&mut findings);
        let secrets = std::cell::OnceCell::new();
        let path = folder.map(|folder| folder.identity("")).unwrap_or_default();
        for finding in findings.iter_mut().chain(&mut warnings) {
            finding.root.clone_from(&directory);
            commands::add_variables(finding, &options.variables, directory.as_deref().unwrap_or_default());
            new_lines.inspect(|lines| since::point_out_new_lines(finding, lines, revision));
            secrets.get_or_init(|| Secrets::new(graph.config, providers)).publish(finding, &path);
        }
        gaps.extend(found.gaps);
        let is_new = |at: &Location| new_lines.is_none_or(|lines| since::is_among(at, lines));
        let not_installed = config.map(|_| findings::inputs::modules_not_installed(&graph, &findings, is_new));
        let of_inputs =
            not_installed.into_iter().flatten().chain(findings::inputs::passed_over(clues, config, &findings));
        gaps.extend(of_inputs.map(|gap| words::inputs::gap(gap, detected.release.tool)));
        Outcome { findings, warnings, gaps, tool: detected.release.tool }
    }
}

fn why(context: &Context, first: &str, second: Option<&str>) -> Found<Finding, Gap> {
    let Found { findings, gaps } = findings::dependency::find(context, first, second);
    let gaps = gaps.into_iter().map(words::dependency::gap).collect();
    Found { findings: findings.into_iter().map(words::dependency::finding).collect(), gaps }
}

/// A cycle is set off by the replacements in it that no other change forces, or by the start of their cascade.
fn link_to_replacements(findings: &mut [Finding]) {
    let replacements = findings.iter().filter_map(|finding| match &finding.detail {
        Detail::Replacement(replacement) => {
            let address = replacement.address.as_ref()?;
            Some((address.clone(), replacement.cascade.first().map_or(address, |step| &step.address).clone()))
        }
        _ => None,
    });
    let origin: FxHashMap<String, String> = replacements.collect();
    for finding in findings.iter_mut().filter(|_| !origin.is_empty()) {
        let Detail::Cycle(cycle) = &mut finding.detail else { continue };
        let replaced = cycle.nodes.iter().filter_map(|node| origin.get_key_value(node.address.to_string().as_str()));
        let trigger = |(own, first): (&String, &String)| {
            if origin.contains_key(first.as_str()) { first.to_string() } else { own.to_string() }
        };
        cycle.triggered_by = replaced.map(trigger).sorted().dedup().collect();
    }
}
