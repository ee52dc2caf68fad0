//! From inputs to report. Inputs are never modes: each settles more of the same facts.

mod commands;
mod kinds;
mod loader;
mod repeats;
mod root;
pub(crate) mod roots;
mod shares;
mod since;
mod units;
mod verdicts;

use rustc_hash::FxHashMap;

pub use since::changed_lines;

use crate::deadline::Deadline;
use crate::findings::Found;
use crate::findings::coverage::Covered;
use crate::findings::inputs as of_inputs;
use crate::findings::keep::Keep;
use crate::model::clues::Clues;
use crate::model::config::Config;
use crate::read::release as releases;
use crate::report::{Coverage, Detail, Finding, Report};
use crate::{Error, Inputs, Options, parallel, words};
use loader::Loader;
use root::{Analysis, Outcome};
use roots::Roots;
use units::Units;

/// Explains what the inputs hold. Finding nothing is an error unless they could have shown a fault.
pub fn analyze(inputs: &Inputs, options: &Options) -> Result<Report, Error> {
    let (clues, units) = (&inputs.clues, Units::read(inputs));
    let detected = releases::detect(clues, options.release);
    let mut roots = roots::load(inputs, &units, options, detected)?;
    let (keep, deadline) = (Keep::new(&options.keep), Deadline::after(options.time_limit));
    let earlier = Loader::new(inputs.earlier.values().map(|folder| &**folder), &options.earlier_variables, detected);
    let earlier = earlier.keeping_syntax(true);
    let analysis = Analysis { options, detected, providers: &clues.providers, earlier, keep, deadline };
    let (shares, no_clues) = (shares::of(clues, &roots.checked, &units), Clues::default());
    let check = |(root, clues): &shares::Share| analysis.check(*root, clues.as_deref().unwrap_or(&no_clues));
    let outcomes: Vec<Outcome> = parallel::map(shares.iter().collect(), check);
    let Found { mut findings, mut gaps } = units.loops(options, &clues.providers, deadline);
    let (unit_loops, tool, mut warnings) = (findings.len(), outcomes[0].tool, Vec::new());
    let mut is_explained = unit_loops > 0;
    for (mut outcome, (root, own)) in outcomes.into_iter().zip(&shares) {
        // A mistake in another root module does not explain an error.
        is_explained |= !outcome.findings.is_empty() && own.is_some();
        outcome.findings.retain(|finding| !units::is_shown_by(finding, &findings[..unit_loops]));
        if let Some(root) = root {
            outcome.findings.iter_mut().chain(&mut outcome.warnings).for_each(|finding| units::adapt(finding, root));
        }
        if findings.is_empty() {
            findings = outcome.findings
        } else {
            findings.extend(outcome.findings)
        }
        warnings.extend(outcome.warnings);
        gaps.extend(outcome.gaps);
    }
    let first_input = inputs.names.first().map_or("input", String::as_str);
    let shortfall = of_inputs::against_all_clear(clues, !inputs.roots.is_empty(), first_input);
    if let Some(shortfall) = shortfall.filter(|_| !is_explained) {
        return Err(words::inputs::error(shortfall));
    }
    shares::name_units(&mut findings, clues);
    if options.roots_only || roots.checked.len() > 1 {
        let folders: FxHashMap<_, _> = inputs.roots.iter().map(|(name, folder)| (name.as_str(), &**folder)).collect();
        [findings, warnings] =
            [findings, warnings].map(|all| repeats::told_once(all, |root| folders.get(root).copied()));
    }
    findings.sort_by_key(urgency);
    let of_inputs = std::mem::take(&mut roots.gaps).into_iter().chain(of_inputs::unused(clues, unit_loops > 0));
    gaps.extend(of_inputs.map(|gap| words::inputs::gap(gap, tool)));
    let gaps = [words::roots::unreadable(&roots.unreadable), words::inputs::merged(gaps)].concat();
    let coverage = coverage(clues, &roots, &units, options, !gaps.is_empty());
    drop(shares);
    if !roots.checked.is_empty() {
        parallel::drop_aside(roots.checked.into_iter().map(|root| root.config).collect::<Vec<_>>());
    }
    Ok(Report { findings, gaps, warnings, coverage, tool })
}

fn coverage(clues: &Clues, roots: &Roots, units: &Units, options: &Options, has_gaps: bool) -> Coverage {
    let configs = || roots.checked.iter().map(|root| &root.config);
    let lacks_module = |config: &&Config| config.calls.iter().any(|call| call.module.is_none());
    let mut covered = Covered::new(clues, configs(), options.since.clone());
    (covered.unchanged, covered.unreadable) = (roots.unchanged, roots.unreadable.len());
    (covered.units, covered.unseen_units) = (units.tree.units.len(), units.unseen().count());
    let lacking = configs().filter(lacks_module).map(|config| &config.input);
    Coverage {
        summary: words::roots::coverage(&covered, has_gaps),
        roots: covered.roots,
        unchanged_roots: covered.unchanged,
        unreadable_roots: roots.unreadable.iter().map(|(root, _)| words::path(root)).collect(),
        roots_lacking_modules: lacking.chain(units.unseen().map(|unit| &unit.name)).map(words::path).collect(),
        order_of_destroys: covered.change.is_some(),
    }
}

/// The lowest is told first.
fn urgency(finding: &Finding) -> u8 {
    match finding.detail {
        Detail::Cycle(_) | Detail::SelfReference(_) | Detail::Dependency(_) => 0,
        Detail::NameCollision(_) | Detail::InUse(_) | Detail::PartialDestroy(_) => 1,
        Detail::Replacement(ref replacement) => 2 + u8::from(replacement.follows_another),
    }
}
