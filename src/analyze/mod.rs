//! From inputs to report. Inputs are never modes: each settles more of the same facts.

mod roots;

use itertools::Itertools;

use crate::deadline::Deadline;
use crate::findings::keep::Keep;
use crate::findings::{Context, cycle, gaps, neighbours, self_reference};
use crate::model::clues::Clues;
use crate::read::release as releases;
use crate::rebuild::ConfigGraph;
use crate::report::Report;
use crate::untyped::{Detail, Finding, Gap};
use crate::{Error, Inputs, Options, secrets};

/// Explains what the inputs hold. Finding nothing is an error unless they could have shown a fault.
pub fn analyze(inputs: &Inputs, options: &Options) -> Result<Report, Error> {
    let told = releases::tell(&inputs.clues, options.release);
    let (mut findings, mut gaps) = (Vec::new(), Vec::new());
    let roots = roots::load(inputs, options, told, &mut gaps)?;
    let (keep, deadline) = (Keep::new(&options.keep), Deadline::after(options.time_limit));
    let (unseen, no_clues) = (roots::unseen(), Clues::default());
    let mut tool = told.release.tool;
    // The files and pastes are about the first root module, or about one that was not given.
    for (position, root) in roots.iter().map(Some).pad_using(1, |_| None).enumerate() {
        let config = root.map(|root| &root.config);
        let told = releases::with_configuration(told, config);
        let graph = ConfigGraph::new(config.unwrap_or(&unseen), told.release);
        let clues = if position == 0 { &inputs.clues } else { &no_clues };
        let context = Context { clues, config, graph: &graph, told, options, keep: &keep, deadline };
        let directory = root.filter(|root| root.is_directory).map(|root| root.config.input.clone());
        let found = self::findings(&context, &mut gaps);
        if position == 0 {
            tool = told.release.tool;
            gaps::refuse_silence(inputs, &found)?;
        }
        findings.extend(found.into_iter().map(|finding| Finding { root: directory.clone(), ..finding }));
    }
    findings.sort_by_key(urgency);
    gaps.extend(gaps::of_unusable_inputs(&inputs.clues));
    let mut findings: Vec<crate::report::Finding> = findings.into_iter().map(Into::into).collect();
    findings.iter_mut().for_each(secrets::hide_in);
    Ok(Report { findings, gaps: gaps::merged(gaps).into_iter().map(Into::into).collect(), warnings: Vec::new(), tool })
}

/// The lowest is told first.
fn urgency(finding: &Finding) -> u8 {
    match finding.detail {
        Detail::Cycle(_) | Detail::SelfReference(_) => 0,
        Detail::NameCollision(_) | Detail::PartialDestroy(_) => 1,
        Detail::Replacement(ref replacement) => 2 + u8::from(replacement.follows_another),
    }
}

fn findings(context: &Context, gaps: &mut Vec<Gap>) -> Vec<Finding> {
    let mut findings = cycle::find(context, gaps);
    let neighbours =
        neighbours::diagnose(context.clues, context.config, context.told.release, !findings.is_empty(), gaps);
    link_to_replacements(&mut findings, &neighbours);
    findings.extend(self_reference::find(context));
    findings.extend(neighbours);
    gaps.extend(context.config.and_then(|config| gaps::modules_not_installed(config, context.told.release.tool)));
    findings
}

/// A cycle is set off by the replacements in it that no other change forces, or by the start of their cascade.
fn link_to_replacements(cycles: &mut [Finding], neighbours: &[Finding]) {
    let replacements = neighbours.iter().filter_map(|finding| match &finding.detail {
        Detail::Replacement(replacement) => {
            let address = replacement.address.as_ref()?;
            Some((address.as_str(), replacement.cascade.first().map_or(address, |step| &step.address)))
        }
        _ => None,
    });
    let origin: rustc_hash::FxHashMap<&str, &String> = replacements.collect();
    for finding in cycles.iter_mut().filter(|_| !origin.is_empty()) {
        let Detail::Cycle(cycle) = &mut finding.detail else { continue };
        let replaced = cycle.nodes.iter().filter_map(|node| origin.get_key_value(node.address.to_string().as_str()));
        let trigger = |(own, first): (&&str, &&String)| {
            if origin.contains_key(first.as_str()) { first.to_string() } else { own.to_string() }
        };
        cycle.triggered_by = replaced.map(trigger).sorted().dedup().collect();
    }
}
