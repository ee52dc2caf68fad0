//! Compares tfknot with real Terraform and OpenTofu on random configurations.
//!
//! `TFKNOT_BINARIES` lists the programs, separated as in `PATH`.
//! `TFKNOT_NULL_PROVIDER` is the path of version 2.1.2 of the null provider, and `TFKNOT_LOCAL_PROVIDER` that of
//! version 2.9.0 of the local provider, which has an action. `TFKNOT_SEEDS`, such as `100..200`, chooses other scenarios.

mod console;
mod features;
mod stack;
mod workspace;

use std::collections::BTreeSet;
use std::ops::Range;

use stack::Stack;
use tfknot::report::{Certainty, Checked, Cycle, Detail, Fix};
use tfknot::{Inputs, MemoryFolder, Options, Report, Switch};
use workspace::{Failure, Program, Workspace};

fn seeds() -> Range<u64> {
    let text = std::env::var("TFKNOT_SEEDS").unwrap_or_else(|_| "0..12".to_owned());
    let (start, end) = text.split_once("..").expect("TFKNOT_SEEDS is a range");
    start.parse().unwrap()..end.parse().unwrap()
}

fn explain(program: &Program, files: &[&[u8]], configuration: Option<MemoryFolder>) -> Report {
    let mut inputs = Inputs::default();
    files.iter().for_each(|bytes| inputs.add("input", *bytes).unwrap());
    configuration.into_iter().for_each(|folder| inputs.add_configuration(".", folder));
    tfknot::analyze(&inputs, &Options { release: Some(program.release), ..Options::default() }).unwrap()
}

fn cycles(report: &Report) -> impl Iterator<Item = (&Cycle, &[Fix])> {
    report.findings.iter().filter_map(|finding| match &finding.detail {
        Detail::Cycle(cycle) => Some((cycle, &finding.fixes[..])),
        _ => None,
    })
}

fn waits(report: &Report, at_least: Certainty) -> BTreeSet<(String, String)> {
    let of_cycle = |(cycle, _): (&Cycle, _)| {
        let name = |node: u32| cycle.nodes[node as usize].name.clone();
        let edges = cycle.edges.iter().filter(|edge| edge.certainty >= at_least);
        edges.map(|edge| (name(edge.from), name(edge.to))).collect::<Vec<_>>()
    };
    cycles(report).flat_map(of_cycle).collect()
}

#[derive(Default)]
struct Tally {
    cycles: usize,
    true_waits: usize,
    found_waits: usize,
    fixes: usize,
    faults: Vec<String>,
}

impl Tally {
    fn compare(&mut self, scenario: &str, report: &Report, logged: &Report) {
        let truth = waits(logged, Certainty::Observed);
        let invented = waits(report, Certainty::Derived).into_iter().filter(|wait| !truth.contains(wait));
        self.faults.extend(invented.map(|(from, to)| format!("{scenario}: invented {from} -> {to}")));
        let found = waits(report, Certainty::Inferred).intersection(&truth).count();
        let checked = cycles(report).flat_map(|(_, fixes)| fixes).filter(|fix| fix.checked != Checked::None).count();
        println!(
            "{scenario}: {found} of {} waits, {} derived, {checked} checked fixes",
            truth.len(),
            waits(report, Certainty::Derived).len()
        );
        self.cycles += 1;
        self.true_waits += truth.len();
        self.found_waits += found;
    }

    fn assert_sound(&self) {
        println!(
            "{} cycles, {} of {} waits found, {} fixes run",
            self.cycles, self.found_waits, self.true_waits, self.fixes
        );
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
        assert!(self.cycles > 0, "no scenario made a cycle");
        assert!(self.found_waits * 100 >= self.true_waits * 97, "too many waits are missing");
    }
}

#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn configuration_cycles_match() {
    let mut tally = Tally::default();
    for program in Program::all() {
        for seed in seeds() {
            let (mut random, scenario) = (fastrand::Rng::with_seed(seed), format!("{} seed {seed}", program.release));
            let mut stack = Stack::random(&mut random, program.release);
            stack.add_back_reference(&mut random);
            let workspace = Workspace::new(&program, &stack.files());
            let report = explain(&program, &[], Some(stack.files()));
            match workspace.fails(&["validate"]) {
                Some(Failure { log, .. }) => tally.compare(&scenario, &report, &explain(&program, &[&log], None)),
                None if report.findings.is_empty() => {}
                None => tally.faults.push(format!("{scenario}: false alarm")),
            }
        }
    }
    tally.assert_sound();
}

#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn cycles_through_newer_features_match() {
    let mut tally = Tally::default();
    for program in Program::all().iter().filter(|program| program.release.has(Switch::PlanBuildsApplyGraph)) {
        for seed in seeds() {
            let scenario = format!("{} seed {seed}", program.release);
            let files = features::random(&mut fastrand::Rng::with_seed(seed), program.release);
            let is_predicted = !explain(program, &[], Some(files.clone())).findings.is_empty();
            match Workspace::new(program, &files).error(&["plan"]) {
                Some(Failure { error, log }) if error.contains("Cycle:") => {
                    tally.faults.extend((!is_predicted).then(|| format!("{scenario}: missed")));
                    let report = explain(program, &[error.as_bytes()], Some(files));
                    tally.compare(&scenario, &report, &explain(program, &[&log], None));
                }
                // With an id that is not known yet the plan stops, before the cycles of the apply could show.
                Some(Failure { error, .. }) => assert!(error.contains("Invalid import id"), "{scenario}: {error}"),
                None => tally.faults.extend(is_predicted.then(|| format!("{scenario}: false alarm"))),
            }
        }
    }
    tally.assert_sound();
}

#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn loops_of_moves_match() {
    let mut loops = 0;
    for program in Program::all().iter().filter(|program| program.release.has(Switch::MovedBlocks)) {
        for seed in seeds() {
            let files = features::random_moves(&mut fastrand::Rng::with_seed(seed));
            let failure = Workspace::new(program, &files).error(&["plan"]);
            let is_loop = failure.is_some_and(|failure| failure.error.contains("Cyclic dependency"));
            let is_predicted = !explain(program, &[], Some(files)).findings.is_empty();
            assert_eq!(is_predicted, is_loop, "{} seed {seed}", program.release);
            loops += usize::from(is_loop);
        }
    }
    assert!(loops > 0, "no scenario made a loop");
}

#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn destroy_cycles_match_and_checked_fixes_work() {
    let mut tally = Tally::default();
    for program in Program::all() {
        seeds().for_each(|seed| change_and_compare(&program, seed, &mut tally));
    }
    tally.assert_sound();
    assert!(tally.fixes > 0, "no fix was run");
}

fn change_and_compare(program: &Program, seed: u64, tally: &mut Tally) {
    let (mut random, scenario) = (fastrand::Rng::with_seed(seed), format!("{} seed {seed}", program.release));
    let mut stack = Stack::random(&mut random, program.release);
    let state = Workspace::new(program, &stack.files()).applied();
    stack.change(&mut random);
    let prepared = || Workspace::new(program, &stack.files()).with_state(&state);
    let workspace = prepared();
    let failure = workspace.fails_to_change();
    let predicted = workspace.saved_plan().map(|plan| explain(program, &[&plan], None));
    let is_certain = |report: &Report| {
        cycles(report).next().is_some() && waits(report, Certainty::Inferred) == waits(report, Certainty::Derived)
    };
    let Some(Failure { error, log }) = failure else {
        tally.faults.extend(predicted.filter(is_certain).map(|_| format!("{scenario}: false alarm from the plan")));
        return;
    };
    tally.faults.extend(
        predicted
            .filter(|report| cycles(report).next().is_none())
            .map(|_| format!("{scenario}: the plan's cycle was missed")),
    );
    let report = explain(program, &[error.as_bytes(), &state], Some(stack.files()));
    tally.compare(&scenario, &report, &explain(program, &[&log], None));
    let [(_, fixes)] = cycles(&report).collect::<Vec<_>>()[..] else { return };
    for fix in fixes.iter().filter(|fix| fix.checked != Checked::None) {
        tally.fixes += 1;
        if let Err(problem) = prepared().follow(fix) {
            tally.faults.push(format!("{scenario}: \"{}\" failed: {problem}", fix.summary));
        }
    }
}
