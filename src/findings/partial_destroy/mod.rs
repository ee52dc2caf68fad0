//! Expressions that fail because what they read is gone, as after a destroy that stopped half way.

mod guard;
mod message;

use itertools::Itertools;

use super::neighbours::{DOWNLOADED, Known, MOST_WITH_SOURCE, advice, note_gap};
use crate::edit::patch::unified_diff;
use crate::model::config::Role;
use crate::rebuild::evaluate::Evaluator;
use crate::terraform::address::{Address, join};
use crate::terraform::release::{Release, Tool};
use crate::untyped::{Certainty, Code, Detail, Finding, Fix, Gap, PartialDestroy};
use crate::words::counting::{agreeing, listed};
use message::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Cause {
    Interrupted,
    /// The configuration asks for no such instance.
    NeverMade,
}

/// One finding for all the failures that have the same cause, as one destroy leaves many behind.
pub fn findings(known: &Known, gaps: &mut Vec<Gap>) -> Vec<Finding> {
    let failures = known.clues.diagnostics.iter().filter_map(|error| Failure::read(error, known.clues.destroy_ran));
    let failures = failures.unique_by(|failure| (failure.place(), failure.gone.clone())).collect_vec();
    let evaluator = known.graph.filter(|_| !failures.is_empty()).map(Evaluator::new);
    let judged = failures.iter().map(|failure| (cause(known, evaluator.as_ref(), failure), failure));
    let groups = judged.into_group_map().into_iter().sorted_by_key(|(verdict, _)| *verdict);
    let finding = |(verdict, failures): (Option<(Cause, Certainty)>, Vec<&Failure>)| {
        if verdict.is_none() {
            let summary = "An interrupted destroy and a count of 0 give the same error.";
            note_gap(gaps, summary, "Add the configuration, `tfknot error.txt .`, or give the whole log.".to_owned());
        }
        finding(known, verdict, &failures)
    };
    groups.map(finding).collect()
}

fn cause(known: &Known, evaluator: Option<&Evaluator>, failure: &Failure) -> Option<(Cause, Certainty)> {
    let asked_for = evaluator.and_then(|evaluator| is_asked_for(known, evaluator, failure));
    match (asked_for, known.clues.destroy_ran) {
        (Some((false, certainty)), _) => Some((Cause::NeverMade, certainty)),
        (_, true) if failure.is_direct => Some((Cause::Interrupted, Certainty::Derived)),
        (_, true) => Some((Cause::Interrupted, Certainty::Inferred)),
        // An import, or a refresh before the first apply, also finds no instance of what the configuration has.
        (Some((true, _)), false) => Some((Cause::Interrupted, Certainty::Inferred)),
        // A plan that makes something is no destroy.
        (None, false) if known.changes().any(|it| it.action.creates()) => Some((Cause::NeverMade, Certainty::Inferred)),
        (None, false) => None,
    }
}

/// Whether the configuration has an instance that would do. A variable may have had another value in that run.
fn is_asked_for(known: &Known, evaluator: &Evaluator, failure: &Failure) -> Option<(bool, Certainty)> {
    let graph = known.graph?;
    let (call, module, _) = known.items_at(failure.at?).exactly_one().ok()?;
    let mut certainty = Certainty::Derived;
    let mut has_enough = |name: &String| {
        if module.item(name)?.references.iter().any(|it| it.role == Role::Repetition) {
            certainty = Certainty::Inferred;
        }
        let instances = evaluator.instances(graph.block(&Address::parse(&join(call, name)))?)?;
        Some(instances.iter().map(|instance| &instance.key).unique().count() > failure.left)
    };
    let answers = failure.gone.iter().map(&mut has_enough).collect_vec();
    let is_asked_for = answers.contains(&Some(true));
    (is_asked_for || !answers.contains(&None)).then_some((is_asked_for, certainty))
}

fn finding(known: &Known, verdict: Option<(Cause, Certainty)>, failures: &[&Failure]) -> Finding {
    let gone = failures.iter().flat_map(|failure| failure.gone.iter().cloned()).unique().collect_vec();
    let (cause, certainty) = (verdict.map(|it| it.0), verdict.map_or(Certainty::Inferred, |it| it.1));
    let guard = guard(known, failures);
    let location = guard.locations.first().cloned();
    let fixes = match cause {
        Some(Cause::Interrupted) => vec![Some(guard), Some(finish(known, failures)), upgrade(known, failures)],
        Some(Cause::NeverMade) => vec![Some(guard), Some(ask_for_it(&gone))],
        None => {
            let finish = Fix { assumption: Some(IF_DESTROYING.to_owned()), ..finish(known, failures) };
            vec![Some(guard), Some(finish), upgrade(known, failures), Some(ask_for_it(&gone))]
        }
    };
    let word = |cause| if cause == Cause::Interrupted { "interrupted-destroy" } else { "zero-count" };
    Finding {
        code: Code::PartialDestroy,
        headline: headline(cause, certainty, &gone, failures),
        explanation: vec![explanation(cause).to_owned(), needed_by(failures)],
        certainty,
        root: None,
        location,
        detail: Detail::PartialDestroy(PartialDestroy { gone, cause: cause.map(word) }),
        fixes: fixes.into_iter().flatten().collect(),
        prevention: None,
    }
}

const IF_DESTROYING: &str = "You were running a destroy, and still want everything in this state destroyed.";

fn headline(cause: Option<Cause>, certainty: Certainty, gone: &[String], failures: &[&Failure]) -> String {
    let (names, hedge) = (listed(gone), if certainty == Certainty::Inferred { "probably " } else { "" });
    let few = if failures.iter().any(|failure| failure.left > 0) { "too few" } else { "no" };
    let lack = format!("{names} {} {few} instances", agreeing(gone.len(), "has", "have"));
    match cause {
        Some(Cause::Interrupted) => format!("an expression needs {names}, which an earlier destroy has {hedge}removed"),
        Some(Cause::NeverMade) => format!("{lack}, {hedge}because the configuration asks for no more"),
        None => format!("{lack}, probably after an interrupted destroy, or else because of count or for_each"),
    }
}

fn explanation(cause: Option<Cause>) -> &'static str {
    match cause {
        Some(Cause::Interrupted) => {
            "A destroy still evaluates the configuration. Once part of the resources are gone, an expression that \
             takes them for granted fails, so running it again fails the same way."
        }
        Some(Cause::NeverMade) => {
            "The expression reads an instance that count or for_each does not make, so every plan fails on it."
        }
        None => {
            "If a destroy stopped half way, what it removed is still read when it is run again. If no destroy ran, \
             count = 0 or an empty for_each gives the same error. The guard ends it in both cases."
        }
    }
}

fn needed_by(failures: &[&Failure]) -> String {
    let places = failures.iter().filter_map(|failure| failure.place()).unique().collect_vec();
    match places.len() {
        0 => "The paste does not say which expression it is.".to_owned(),
        count => format!("{} in {}.", agreeing(count, "The expression is", "The expressions are"), listed(places)),
    }
}

fn guard(known: &Known, failures: &[&Failure]) -> Fix {
    let mut fix = advice(guard::summary(failures[0]));
    let sites = failures.iter().take(MOST_WITH_SOURCE).map(|failure| guard::find(known, failure)).collect_vec();
    fix.locations = sites.iter().flatten().map(|site| site.at.clone()).unique().collect();
    let edits = sites.into_iter().map(|site| site?.edits).collect::<Option<Vec<_>>>();
    fix.patch = edits.filter(|edits| edits.len() == failures.len()).and_then(|edits| unified_diff(&edits.concat()));
    if fix.patch.is_none() {
        fix.snippet = Some(failures.iter().map(|failure| guard::example(failure) + "\n").unique().collect());
    }
    fix.notes.push("Where the object is missing, whatever uses the value gets the fallback in its place.".to_owned());
    if failures.iter().any(|failure| failure.is_indexing()) {
        fix.notes.push("From 0.15, one(NAME[*].ATTRIBUTE) does the same for a count of 0 or 1.".to_owned());
    }
    if failures.iter().any(|failure| failure.at.is_some_and(|at| at.file.starts_with(".terraform/"))) {
        fix.notes.push(format!("{DOWNLOADED} To finish one destroy, editing the copy is enough."));
    }
    fix
}

fn finish(known: &Known, failures: &[&Failure]) -> Fix {
    let mut fix = advice("To finish the destroy now, skip the refresh, which is usually where this is evaluated.");
    fix.commands.push(known.command(&["destroy", "-refresh=false"]));
    if failures.iter().all(|failure| failure.is_legacy()) {
        fix.notes.push("In 0.11, TF_WARN_OUTPUT_ERRORS=1 also turns errors in outputs into warnings.".to_owned());
    }
    let objects = known.clues.states.last().into_iter().flat_map(|state| &state.objects);
    let left = objects.filter(|object| object.address.is_managed());
    fix.destroys = left.map(|object| object.address.to_string()).unique().collect();
    let program = known.program();
    fix.notes
        .push(format!("If it still fails, destroy what `{program} state list` shows with -target, a part at a time."));
    fix
}

/// 1.3.0 began to plan the whole configuration before a destroy, and 1.3.5 made that allow for missing instances.
fn upgrade(known: &Known, failures: &[&Failure]) -> Option<Fix> {
    let release = known.release;
    let is_affected = release.tool == Tool::Terraform && ((1, 3, 0)..(1, 3, 5)).contains(&release.version);
    let may_be = release == Release::NEWEST && failures.iter().any(|failure| failure.is_recent);
    let summary = "On Terraform 1.3.0 to 1.3.4, upgrade: from 1.3.5 a destroy allows for instances that are gone.";
    (is_affected || may_be).then(|| advice(summary))
}

fn ask_for_it(gone: &[String]) -> Fix {
    advice(format!("If it is meant to exist, look at the count or for_each of {}, and the inputs to it.", listed(gone)))
}
