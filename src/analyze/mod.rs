//! From inputs to report. Inputs are never modes: each settles more of the same facts.

mod kinds;
mod repeats;
mod root;
pub(crate) mod roots;
mod since;
mod verdicts;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use since::changed_lines;

use crate::deadline::Deadline;
use crate::findings::coverage::Covered;
use crate::findings::inputs as of_inputs;
use crate::findings::keep::Keep;
use crate::model::clues::Clues;
use crate::model::config::Config;
use crate::read::release as releases;
use crate::report::{Coverage, Detail, Finding, Report};
use crate::{Error, Inputs, Options, words};
use root::{Analysis, Outcome};
use roots::{Loader, Roots};

/// Explains what the inputs hold. Finding nothing is an error unless they could have shown a fault.
pub fn analyze(inputs: &Inputs, options: &Options) -> Result<Report, Error> {
    let (clues, no_clues) = (&inputs.clues, Clues::default());
    let detected = releases::detect(clues, options.release);
    let roots = roots::load(inputs, options, detected)?;
    let (keep, deadline) = (Keep::new(&options.keep), Deadline::after(options.time_limit));
    let earlier = Loader::new(inputs.earlier.values().map(|folder| &**folder), &options.earlier_variables, detected);
    let analysis = Analysis { options, detected, providers: &clues.providers, earlier, keep, deadline };
    // The files and pastes are about the first root module, or about one that was not given.
    let Outcome { mut findings, mut warnings, mut gaps, tool } = analysis.check(roots.checked.first(), clues);
    let first_input = inputs.names.first().map_or("input", String::as_str);
    let shortfall = of_inputs::against_all_clear(clues, !inputs.roots.is_empty(), first_input);
    if let Some(shortfall) = shortfall.filter(|_| findings.is_empty()) {
        return Err(words::inputs::error(shortfall));
    }
    if let [_, others @ ..] = &roots.checked[..]
        && !others.is_empty()
    {
        for outcome in others.par_iter().map(|root| analysis.check(Some(root), &no_clues)).collect::<Vec<_>>() {
            findings.extend(outcome.findings);
            warnings.extend(outcome.warnings);
            gaps.extend(outcome.gaps);
        }
    }
    if options.roots_only || roots.checked.len() > 1 {
        let folders: FxHashMap<_, _> = inputs.roots.iter().map(|(name, folder)| (name.as_str(), &**folder)).collect();
        [findings, warnings] =
            [findings, warnings].map(|all| repeats::told_once(all, |root| folders.get(root).copied()));
    }
    findings.sort_by_key(urgency);
    let coverage = coverage(clues, &roots, options);
    let unreadable = roots.unreadable.iter().into_group_map_by(|(_, error)| error.to_string());
    let unreadable = unreadable
        .into_values()
        .sorted_by_key(|alike| &alike[0].0)
        .map(|alike| words::roots::unreadable(&alike[0].1, &alike.iter().map(|(root, _)| *root).collect_vec()));
    let unreadable = unreadable.collect_vec();
    gaps.extend(roots.gaps.into_iter().chain(of_inputs::unused(clues)).map(|gap| words::inputs::gap(gap, tool)));
    Ok(Report { findings, gaps: [unreadable, words::inputs::merged(gaps)].concat(), warnings, coverage, tool })
}

fn coverage(clues: &Clues, roots: &Roots, options: &Options) -> Coverage {
    let configs = || roots.checked.iter().map(|root| &root.config);
    let lacks_module = |config: &&Config| config.calls.iter().any(|call| call.module.is_none());
    let mut covered = Covered::new(clues, configs(), options.since.clone());
    (covered.unchanged, covered.unreadable) = (roots.unchanged, roots.unreadable.len());
    Coverage {
        summary: words::roots::coverage(&covered),
        roots: covered.roots,
        unchanged_roots: covered.unchanged,
        unreadable_roots: roots.unreadable.iter().map(|(root, _)| words::path(root)).collect(),
        roots_lacking_modules: configs().filter(lacks_module).map(|config| words::path(&config.input)).collect(),
        order_of_destroys: covered.change.is_some(),
    }
}

/// The lowest is told first.
fn urgency(finding: &Finding) -> u8 {
    match finding.detail {
        Detail::Cycle(_) | Detail::SelfReference(_) | Detail::Dependency(_) => 0,
        Detail::NameCollision(_) | Detail::PartialDestroy(_) => 1,
        Detail::Replacement(ref replacement) => 2 + u8::from(replacement.follows_another),
    }
}
