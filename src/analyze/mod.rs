//! From inputs to report. Inputs are never modes: each settles more of the same facts.

mod kinds;
mod roots;

use itertools::Itertools;

use crate::deadline::Deadline;
use crate::findings::keep::Keep;
use crate::findings::{self, Context};
use crate::model::clues::Clues;
use crate::read::release as releases;
use crate::rebuild::ConfigGraph;
use crate::report::{Detail, Finding, Report};
use crate::{Error, Inputs, Options, patch, secrets, words};

/// Explains what the inputs hold. Finding nothing is an error unless they could have shown a fault.
pub fn analyze(inputs: &Inputs, options: &Options) -> Result<Report, Error> {
    let told = releases::tell(&inputs.clues, options.release);
    let (mut findings, mut gaps, mut of_inputs) = (Vec::new(), Vec::new(), Vec::new());
    let roots = roots::load(inputs, options, told, &mut of_inputs)?;
    let (keep, deadline) = (Keep::new(&options.keep), Deadline::after(options.time_limit));
    let (unseen, no_clues) = (roots::unseen(), Clues::default());
    let mut tool = told.release.tool;
    // The files and pastes are about the first root module, or about one that was not given.
    for (position, root) in roots.iter().map(Some).pad_using(1, |_| None).enumerate() {
        let config = root.map(|root| &root.config);
        let told = releases::with_configuration(told, config);
        let graph = ConfigGraph::new(config.unwrap_or(&unseen), told.release);
        let clues = if position == 0 { &inputs.clues } else { &no_clues };
        let providers = &crate::providers::Providers::default();
        let context = Context { providers, clues, config, graph: &graph, told, options, keep: &keep, deadline };
        let directory = root.filter(|root| root.is_directory).map(|root| root.config.input.clone());
        let mut found = kinds::find(&context);
        if position == 0 {
            tool = told.release.tool;
            let first_input = inputs.names.first().map_or("input", String::as_str);
            let shortfall = findings::inputs::against_all_clear(clues, !inputs.roots.is_empty(), first_input);
            if let Some(shortfall) = shortfall.filter(|_| found.findings.is_empty()) {
                return Err(words::inputs::error(shortfall));
            }
        }
        link_to_replacements(&mut found.findings);
        findings.extend(found.findings.into_iter().map(|finding| Finding { root: directory.clone(), ..finding }));
        gaps.extend(found.gaps);
        of_inputs.extend(config.and_then(findings::inputs::modules_not_installed));
    }
    findings.sort_by_key(urgency);
    findings.iter_mut().for_each(make_shareable);
    of_inputs.extend(findings::inputs::unused(&inputs.clues));
    gaps.extend(of_inputs.into_iter().map(|gap| words::inputs::gap(gap, tool)));
    Ok(Report { findings, gaps: words::inputs::merged(gaps), warnings: Vec::new(), tool })
}

/// Renders the patches, and hides the secrets.
fn make_shareable(finding: &mut Finding) {
    for fix in finding.fixes.iter_mut().chain(&mut finding.prevention).filter(|fix| !fix.edits.is_empty()) {
        fix.patch = patch::unified_diff(&fix.edits);
    }
    secrets::hide_in(finding);
}

/// The lowest is told first.
fn urgency(finding: &Finding) -> u8 {
    match finding.detail {
        Detail::Cycle(_) | Detail::SelfReference(_) => 0,
        Detail::NameCollision(_) | Detail::PartialDestroy(_) => 1,
        Detail::Replacement(ref replacement) => 2 + u8::from(replacement.follows_another),
    }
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
    let origin: rustc_hash::FxHashMap<String, String> = replacements.collect();
    for finding in findings.iter_mut().filter(|_| !origin.is_empty()) {
        let Detail::Cycle(cycle) = &mut finding.detail else { continue };
        let replaced = cycle.nodes.iter().filter_map(|node| origin.get_key_value(node.address.to_string().as_str()));
        let trigger = |(own, first): (&String, &String)| {
            if origin.contains_key(first.as_str()) { first.to_string() } else { own.to_string() }
        };
        cycle.triggered_by = replaced.map(trigger).sorted().dedup().collect();
    }
}
