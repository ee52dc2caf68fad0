//! `--verify`: have the real program try each fix, in a copy.

mod copy;
mod outcome;
mod program;
mod state;
mod steps;

use std::path::{Path, PathBuf};

use tfknot::report::{Detail, Finding, Fix, Gap, Reason};
use tfknot::verdict::{Obstacle, Probe, Verdict};
use tfknot::{Release, Report};

use crate::disk::{self, Disk};
use crate::failure::{At, Failure, Result};
use crate::process::{INTERRUPTED, Supervisor};
use crate::sources::Sources;
use crate::terminal;
use copy::Copy;
use outcome::{Members, Outcome};
use program::Program;
use steps::Steps;

type Tried<T> = std::result::Result<T, Obstacle>;

impl From<Failure> for Obstacle {
    fn from(failure: Failure) -> Obstacle {
        Obstacle::System(failure.0)
    }
}

pub struct Settings {
    pub binary: PathBuf,
    /// The release that the user says is in use.
    pub release: Option<Release>,
    /// `-var` and `-var-file` options.
    pub variables: Vec<String>,
}

/// Marks the fixes that the program confirms, and moves those that it rejects to the end.
pub fn verify(report: &mut Report, mut settings: Settings, sources: &Sources) -> Result<()> {
    settings.binary = which::which(&settings.binary)
        .map_err(|_| Failure::at(&settings.binary, "no such program; name one with --verify=BINARY"))?;
    let supervisor = Supervisor::new().at(&settings.binary)?;
    for root in &sources.roots {
        let is_alone = sources.roots.len() == 1;
        let is_here = |finding: &Finding| finding.root.as_ref().map_or(is_alone, |name| *name == root.name());
        let cycles = report.findings.iter_mut().filter(|finding| is_here(finding) && Members::of(finding).is_some());
        let verified = verify_root(cycles.collect(), root, sources, &settings, &supervisor);
        if supervisor.was_interrupted() {
            std::process::exit(INTERRUPTED);
        }
        if let Err(gap) = verified.map_err(Gap::from) {
            terminal::warn(&gap.summary);
            report.gaps.push(gap);
        }
    }
    Ok(())
}

fn verify_root(
    mut findings: Vec<&mut Finding>,
    root: &Disk,
    sources: &Sources,
    settings: &Settings,
    supervisor: &Supervisor,
) -> Tried<()> {
    findings.retain_mut(|finding| {
        let untried: Option<Vec<_>> = finding.fixes.iter().map(|fix| Steps::of(fix).err()).collect();
        untried.map(|verdicts| finding.record_verdicts(Release::NEWEST, verdicts)).is_none()
    });
    if findings.is_empty() {
        return Ok(());
    }
    let is_of_units = |finding: &&mut Finding| matches!(&finding.detail, Detail::Cycle(cycle) if cycle.edges.iter().any(|edge| edge.reason == Reason::UnitDependency));
    if disk::first_configuration_file(&root.path).is_none() || findings.iter().any(is_of_units) {
        return Err(Obstacle::Terragrunt);
    }
    let state = state::find(sources, root)?;
    announce(&settings.binary, root, state.as_ref().map(|state| state.path.as_path()));
    let copy = Copy::new(&root.path, state)?;
    let program = Program::initialised(settings, &copy, supervisor)?;
    let mut baseline = Baseline { program: &program, outcomes: Vec::new() };
    let mut obstacle = None;
    for finding in findings {
        let mut verdicts = || {
            copy.reset()?;
            let at_apply = matches!(&finding.detail, Detail::Cycle(cycle) if cycle.at_apply);
            let probes = baseline.probes_that_show(&Members::of(finding).unwrap_or_default(), at_apply)?;
            finding.fixes.iter().map(|fix| try_fix(fix, at_apply, &probes, &program, &copy)).collect()
        };
        match verdicts() {
            Ok(verdicts) => finding.record_verdicts(program.release, verdicts),
            Err(cause) => obstacle = Some(cause),
        }
    }
    obstacle.map_or(Ok(()), Err)
}

fn announce(binary: &Path, root: &Disk, state: Option<&Path>) {
    let state = state.map_or("no state".to_owned(), |path| format!("a copy of {}", path.display()));
    terminal::note(format!(
        "verifying with {} in a temporary copy of {}, with the backend set to local and {state}\n\
         It will run `version` and `init`, then `plan -lock=false` without and with each fix, and where they are needed \
         `validate`, `graph`, `show` and a fix's `state mv` or `state rm`.\n\
         It never applies. As always, a plan reads from your providers.",
        binary.display(),
        root.name(),
    ));
}

/// What the program does before any fix. Each probe runs once at most.
struct Baseline<'a> {
    program: &'a Program<'a>,
    outcomes: Vec<(Probe, Outcome)>,
}

/// A probe that shows the cycle, and the other cycles that it shows.
type Reproduction = (Probe, Vec<Members>);

impl Baseline<'_> {
    fn probes_that_show(&mut self, cycle: &Members, at_apply: bool) -> Tried<Vec<Reproduction>> {
        let mut found = Vec::from_iter(self.reproduction(Probe::Plan, cycle)?);
        if !at_apply {
            found.extend(self.reproduction(Probe::Validate, cycle)?);
        } else if found.is_empty() {
            found.extend(self.reproduction(Probe::Destroy, cycle)?);
        }
        match &self.outcomes[0].1 {
            _ if !found.is_empty() => Ok(found),
            Outcome::Failed(errors) => Err(Obstacle::PlanFails(self.program.release, errors.first())),
            _ => Err(Obstacle::NoCycle(self.program.release)),
        }
    }

    fn reproduction(&mut self, probe: Probe, cycle: &Members) -> Tried<Option<Reproduction>> {
        if self.outcomes.iter().all(|(known, _)| *known != probe) {
            self.outcomes.push((probe, self.program.probe(probe, &[])?));
        }
        Ok(self.outcomes.iter().find_map(|(known, outcome)| match outcome {
            Outcome::Cycles(cycles) if *known == probe && cycles.iter().any(|other| other.overlaps(cycle)) => {
                Some((probe, cycles.iter().filter(|other| !other.overlaps(cycle)).cloned().collect()))
            }
            _ => None,
        }))
    }
}

fn try_fix(fix: &Fix, at_apply: bool, probes: &[Reproduction], program: &Program, copy: &Copy) -> Tried<Verdict> {
    let steps = match Steps::of(fix) {
        Ok(steps) => steps,
        Err(untried) => return Ok(untried),
    };
    copy.reset()?;
    copy.edit(&fix.edits)?;
    for (action, addresses) in &steps.state_edits {
        if let Some(errors) = program.edit_state(action, addresses)? {
            return Ok(Verdict::CommandFails(errors.first()));
        }
    }
    let mut stopped_at = String::new();
    for (probe, others) in probes.iter().take(if steps.first_run.is_some() { 1 } else { probes.len() }) {
        let (probe, options) = steps.first_run.clone().unwrap_or((*probe, Vec::new()));
        return Ok(match program.probe(probe, &options)? {
            Outcome::Clean if steps.first_run.is_some() => Verdict::FirstRunPasses(program.deletions()?),
            Outcome::Clean if probe == Probe::Validate => Verdict::Passes(probe, None),
            Outcome::Clean => Verdict::Passes(probe, program.deletions()?),
            Outcome::Cycles(cycles) if !cycles.iter().all(|cycle| others.contains(cycle)) => Verdict::StillCycles,
            Outcome::Cycles(_) if steps.first_run.is_some() => Verdict::StopsElsewhere("Cycle".to_owned()),
            Outcome::Cycles(_) => Verdict::OtherCyclesRemain(probe),
            // Without the fix, the plan was worked out to its end.
            Outcome::Failed(errors) if at_apply => Verdict::CausesError(errors.first()),
            // A cycle in the configuration stops Terraform first, and so hides errors that were there all along.
            Outcome::Failed(errors) => match errors.caused_by(&fix.edits) {
                Some(error) if probe == Probe::Validate => Verdict::CausesError(error),
                _ => {
                    stopped_at = errors.first();
                    continue;
                }
            },
        });
    }
    Ok(Verdict::StopsElsewhere(stopped_at))
}
