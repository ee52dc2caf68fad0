//! Why each resource in a plan is replaced.

mod cascade;
mod cause;
mod fixes;
mod hcl;
mod shift;
mod wording;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::neighbours::{Known, MOST_WITH_SOURCE, note_gap};
use crate::edit::declared::{Declared, Written};
use crate::findings::cycle::destroy::tangle::Shift;
use crate::model::plan::{Action, Change, Extent, Plan, Value};
use crate::secrets;
use crate::untyped::{Code, Detail, Finding, Gap, Location, Replacement};
use cascade::{Cascades, Chain};
use cause::{Cause, Reading};
use shift::Shifts;

/// One replacement, with all that is known about it.
struct Case<'a> {
    known: &'a Known<'a>,
    change: &'a Change,
    reading: &'a Reading<'a>,
    /// Its address, or the most that a fragment shows.
    subject: String,
    chain: Option<Chain<'a>>,
    /// How many other replacements follow from this one.
    followers: usize,
    /// The moves that undo a shifted list. One finding of each list has them.
    shift: Option<&'a Shift>,
    declared: Option<Declared<'a>>,
}

pub fn findings(known: &Known, gaps: &mut Vec<Gap>) -> Vec<Finding> {
    // The same plan may come in two forms, or twice in a log. The fullest is told.
    let detail = |plan: &Plan| plan.changes.iter().map(|change| (change.extent, change.forced_by.len())).max();
    let plans = known.clues.plans.iter().sorted_by_cached_key(|plan| std::cmp::Reverse(detail(plan)));
    let mut told = Told::default();
    plans.flat_map(|plan| of_plan(known, plan, &mut told, gaps)).collect()
}

/// The replacements that have a finding already.
#[derive(Default)]
struct Told {
    addresses: FxHashSet<String>,
    with_attributes: FxHashSet<(String, Vec<String>)>,
}

impl Told {
    /// One log can hold the plans of several root modules, in which an address may be replaced for other reasons.
    fn is_new(&mut self, subject: &str, attributes: &[String]) -> bool {
        let is_new_address = self.addresses.insert(subject.to_owned());
        let is_new_reason = self.with_attributes.insert((subject.to_owned(), attributes.to_vec()));
        is_new_address || (is_new_reason && !attributes.is_empty())
    }
}

fn of_plan(known: &Known, plan: &Plan, told: &mut Told, gaps: &mut Vec<Gap>) -> Vec<Finding> {
    let changes = &plan.changes;
    let mut readings: Vec<_> = changes.iter().map(|it| it.action.replaces().then(|| Reading::new(it))).collect();
    let shifts = Shifts::find(plan, &mut readings);
    let cascades = Cascades::trace(known, changes, &readings);
    // What sets off others comes first.
    let replaced = readings.iter().enumerate().filter_map(|(at, reading)| Some((at, reading.as_ref()?)));
    let ranked = replaced.sorted_by_key(|&(at, _)| (cascades.depth(at), cascades.followers(at) == 0));
    let mut findings = Vec::new();
    for (at, reading) in ranked {
        let (change, subject) = (&changes[at], subject(&changes[at]));
        if !told.is_new(&subject, &reading.attributes) {
            continue;
        }
        let address = change.address.as_ref().filter(|_| findings.len() < MOST_WITH_SOURCE);
        let case = Case {
            known,
            change,
            reading,
            subject,
            chain: cascades.chain(at),
            followers: cascades.followers(at),
            shift: shifts.told_by(at),
            declared: address.and_then(|address| known.declared(address)),
        };
        case.note_gaps(gaps);
        findings.push(case.finding());
    }
    findings
}

fn subject(change: &Change) -> String {
    let address = || change.address.as_ref().map(ToString::to_string);
    change.label.clone().or_else(address).unwrap_or_else(|| "the resource".to_owned())
}

impl Case<'_> {
    fn finding(self) -> Finding {
        let (headline, certainty) = wording::headline(&self);
        Finding {
            code: Code::Replacement,
            headline,
            explanation: wording::explanation(&self),
            certainty,
            root: None,
            location: self.location(),
            fixes: fixes::fixes(&self),
            prevention: fixes::prevention(&self),
            detail: Detail::Replacement(Replacement {
                address: self.change.address.is_some().then_some(self.subject),
                attributes: self.reading.attributes.clone(),
                creates_first: match self.change.action {
                    Action::Replace | Action::CreateThenForget => None,
                    action => Some(action == Action::CreateThenDelete),
                },
                cause: self.reading.cause.word(),
                follows_another: self.chain.as_ref().is_some_and(|chain| chain.root.action.replaces()),
                cascade: self.chain.map(|chain| chain.steps).unwrap_or_default(),
            }),
        }
    }

    /// What the configuration has where the replacement comes from.
    fn written(&self) -> Option<Written<'_>> {
        let declared = self.declared.as_ref()?;
        Some(match self.reading.cause {
            Cause::Triggered => declared.written(["lifecycle", "replace_triggered_by"]),
            _ => declared.written(self.reading.paths.first().into_iter().flat_map(|path| path.names())),
        })
    }

    fn location(&self) -> Option<Location> {
        let mut at = self.declared.as_ref()?.locate(&self.written()?);
        if self.is_sensitive() {
            // The secret may be written right there.
            secrets::cut_line(&mut at);
        }
        Some(at)
    }

    fn is_sensitive(&self) -> bool {
        self.reading.differences.iter().any(|it| it.before == Value::Sensitive || it.after == Value::Sensitive)
    }

    /// Whether advice must be written for 0.11.
    fn is_legacy(&self) -> bool {
        self.change.legacy || !self.known.release.since(0, 12, 0)
    }

    fn note_gaps(&self, gaps: &mut Vec<Gap>) {
        let program = self.known.program();
        let whole_plan = format!("Run `{program} plan -out=plan.tfplan`, then `tfknot plan.tfplan`.");
        if self.change.address.is_none() {
            let summary = "The paste lacks the line that gives the address of the replaced resource.";
            note_gap(gaps, summary, "Paste the change from its first line, or the whole plan.".to_owned());
        } else if self.reading.cause == Cause::Unmarked && self.change.extent != Extent::Whole {
            note_gap(gaps, "The input does not show which attribute forces a replacement.", whole_plan);
        } else if self.chain.is_none() && self.known.config.is_none() && self.reading.cause.has_upstream() {
            let summary = "The change that sets off a replacement could not be told without the configuration.";
            note_gap(gaps, summary, "Give the whole plan and its directory: `tfknot plan.txt .`".to_owned());
        }
    }
}
