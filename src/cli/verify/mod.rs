//! `--verify`: have the real program try each fix, in a copy.

mod copy;
mod program;
mod state;

use std::path::Path;

use tfknot::Report;
use tfknot::report::{Checked, Detail, Finding, Fix, Gap};

use crate::disk::Disk;
use crate::failure::{Failure, Result};
use crate::process::{INTERRUPTED, Supervisor};
use crate::sources::Sources;
use crate::terminal;
use copy::Copy;
use program::{Members, Outcome, Probe, Program};

/// What became of a fix, as a sentence for its notes.
enum Verdict {
    Confirmed(String),
    Rejected(String),
    Untried(String),
}

/// Marks the fixes that the program confirms, and moves those that it rejects to the end.
pub fn verify(report: &mut Report, binary: Option<&Path>, sources: &Sources) -> Result<()> {
    let binary = binary.unwrap_or(Path::new(report.tool.program()));
    let binary =
        which::which(binary).map_err(|_| Failure::at(binary, "no such program; name one with --verify=BINARY"))?;
    let supervisor = Supervisor::new().map_err(|error| Failure::at(&binary, error))?;
    for root in &sources.roots {
        let is_alone = sources.roots.len() == 1;
        let is_here = |finding: &Finding| finding.root.as_ref().map_or(is_alone, |name| *name == root.name());
        let cycles = report.findings.iter_mut().filter(|finding| is_here(finding) && Members::of(finding).is_some());
        let verified = verify_root(cycles.collect(), root, sources, &binary, &supervisor);
        if supervisor.was_interrupted() {
            std::process::exit(INTERRUPTED);
        }
        if let Err(Failure(cause)) = verified {
            terminal::warn(format!("could not verify: {cause}"));
            report.gaps.push(Gap {
                summary: format!("Not every fix could be verified: {cause}.").into(),
                remedy: REMEDY.to_owned().into(),
            });
        }
    }
    Ok(())
}

const REMEDY: &str = "Verifying needs the release that failed, an initialised directory, the state (`terraform state \
                      pull`), and what a plan needs: credentials, and variables in the environment.";

fn verify_root(
    findings: Vec<&mut Finding>,
    root: &Disk,
    sources: &Sources,
    binary: &Path,
    supervisor: &Supervisor,
) -> Result<()> {
    let (mut findings, mut untestable): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|finding| finding.fixes.iter().any(|fix| obstacle(fix).is_none()));
    untestable.iter_mut().try_for_each(|finding| judge_fixes(finding, |_| unreachable!("each fix has an obstacle")))?;
    if findings.is_empty() {
        return Ok(());
    }
    let state = state::find(sources, root)?;
    announce(binary, root, state.as_ref().map(|state| state.path.as_path()));
    let copy = Copy::new(root, state)?;
    let program = Program::initialised(binary, &copy, supervisor)?;
    let mut baseline = Baseline { program: &program, outcomes: Vec::new() };
    let mut unreproduced = None;
    for finding in &mut findings {
        copy.reset()?;
        let (members, at_apply) = (Members::of(finding).unwrap_or_default(), is_at_apply(finding));
        match baseline.probes_that_show(&members, at_apply)? {
            Ok(probes) => judge_fixes(finding, |fix| try_fix(fix, at_apply, &probes, &program, &copy))?,
            Err(cause) => unreproduced = Some(Failure(cause)),
        }
    }
    unreproduced.map_or(Ok(()), Err)
}

fn announce(binary: &Path, root: &Disk, state: Option<&Path>) {
    let state = state.map_or("no state".to_owned(), |path| format!("a copy of {}", path.display()));
    terminal::note(format!(
        "verifying with {} in a temporary copy of {}, with the backend set to local and {state}\n\
         It will run `version` and `init`, then `plan -lock=false` without and with each fix, and where they are needed \
         `validate`, `graph` and a fix's `state mv` or `state rm`.\n\
         It never applies. As always, a plan reads from your providers.",
        binary.display(),
        root.name(),
    ));
}

fn is_at_apply(finding: &Finding) -> bool {
    matches!(&finding.detail, Detail::Cycle(cycle) if cycle.at_apply)
}

/// What the program does before any fix. Each probe runs once at most.
struct Baseline<'a> {
    program: &'a Program<'a>,
    outcomes: Vec<(Probe, Outcome)>,
}

/// A probe that shows the cycle, and the other cycles that it shows.
type Reproduction = (Probe, Vec<Members>);

impl Baseline<'_> {
    /// The inner error says why none does.
    fn probes_that_show(
        &mut self,
        cycle: &Members,
        at_apply: bool,
    ) -> Result<std::result::Result<Vec<Reproduction>, String>> {
        let mut found = Vec::from_iter(self.reproduction(Probe::Plan, cycle)?);
        if !at_apply {
            found.extend(self.reproduction(Probe::Validate, cycle)?);
        } else if found.is_empty() {
            found.extend(self.reproduction(Probe::Destroy, cycle)?);
        }
        let release = self.program.release;
        Ok(match &self.outcomes[0].1 {
            _ if !found.is_empty() => Ok(found),
            Outcome::Failed(error) => {
                Err(format!("in the copy, the plan of {release} stops at another error ({error})"))
            }
            _ => Err(format!("in the copy, {release} does not run into this cycle")),
        })
    }

    fn reproduction(&mut self, probe: Probe, cycle: &Members) -> Result<Option<Reproduction>> {
        if self.outcomes.iter().all(|(known, _)| *known != probe) {
            self.outcomes.push((probe, self.program.probe(probe)?));
        }
        Ok(self.outcomes.iter().find_map(|(known, outcome)| match outcome {
            Outcome::Cycles(cycles) if *known == probe && cycles.iter().any(|other| other.overlaps(cycle)) => {
                Some((probe, cycles.iter().filter(|other| !other.overlaps(cycle)).cloned().collect()))
            }
            _ => None,
        }))
    }
}

/// Why a fix cannot be tried, if it cannot.
fn obstacle(fix: &Fix) -> Option<&'static str> {
    if !fix.commands.iter().all(|command| program::edits_state_only(&plain(command))) {
        Some("it needs an apply, which tfknot never runs")
    } else if fix.patch.is_none() && (fix.commands.is_empty() || fix.snippet.is_some()) {
        Some("it has to be made by hand")
    } else {
        None
    }
}

fn judge_fixes(finding: &mut Finding, mut attempt: impl FnMut(&Fix) -> Result<Verdict>) -> Result<()> {
    let verdict = |fix: &Fix| match obstacle(fix) {
        Some(obstacle) => Ok(Verdict::Untried(format!("This cannot be verified: {obstacle}."))),
        None => attempt(fix),
    };
    let verdicts = finding.fixes.iter().map(verdict).collect::<Result<Vec<_>>>()?;
    // The edges that are marked are those that the first fix removes.
    if let (Some(Verdict::Rejected(_)), Detail::Cycle(cycle)) = (verdicts.first(), &mut finding.detail) {
        cycle.blamed.clear();
    }
    let mut judged: Vec<_> = finding.fixes.drain(..).zip(verdicts).collect();
    judged.sort_by_key(|(_, verdict)| matches!(verdict, Verdict::Rejected(_)));
    finding.fixes.extend(judged.into_iter().map(|(fix, verdict)| with_verdict(fix, verdict)));
    Ok(())
}

fn plain(command: &[tfknot::report::Text]) -> Vec<String> {
    command.iter().map(ToString::to_string).collect()
}

fn with_verdict(mut fix: Fix, verdict: Verdict) -> Fix {
    let (checked, note) = match verdict {
        Verdict::Confirmed(note) => (Checked::Terraform, note),
        Verdict::Rejected(note) => (Checked::None, note),
        Verdict::Untried(note) => (fix.checked, note),
    };
    fix.checked = checked;
    fix.notes.insert(0, note.into());
    fix
}

fn try_fix(fix: &Fix, at_apply: bool, probes: &[Reproduction], program: &Program, copy: &Copy) -> Result<Verdict> {
    let release = program.release;
    let rejected = |cause: &str| Verdict::Rejected(format!("{release} rejected this fix: {cause}."));
    copy.reset()?;
    fix.patch.as_deref().map(|patch| copy.apply(patch)).transpose()?;
    for command in &fix.commands {
        let command = &plain(command);
        if let Err(error) = program.edit_state(command)? {
            return Ok(rejected(&format!("one of its commands fails ({error})")));
        }
    }
    let mut stopped_at = String::new();
    for (probe, others) in probes {
        let confirmed =
            |result| Verdict::Confirmed(format!("In a copy with this fix, `{probe}` of {release} {result}."));
        match program.probe(*probe)? {
            Outcome::Clean => return Ok(confirmed("passes")),
            Outcome::Cycles(cycles) if cycles.iter().all(|cycle| others.contains(cycle)) => {
                return Ok(confirmed("shows only the other cycles"));
            }
            Outcome::Cycles(_) => return Ok(rejected("there is still a cycle")),
            // Without the fix it got at least as far, so the error is the fix's doing.
            Outcome::Failed(error) if at_apply || *probe == Probe::Validate => {
                return Ok(rejected(&format!("it leads to another error ({error})")));
            }
            Outcome::Failed(error) => stopped_at = error,
        }
    }
    Ok(Verdict::Untried(format!("This could not be verified: the plan stops at another error ({stopped_at}).")))
}
