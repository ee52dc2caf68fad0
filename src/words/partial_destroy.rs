//! What is said of an expression that finds too few instances.

use itertools::Itertools;

use super::collision::DOWNLOADED;
use super::fix::{Advice, worded};
use super::{Worded, address, agreeing, attribute, expression, listed, path, text};
use crate::findings::partial_destroy::{Assumption, Cause, Failure, Finding, Fix, Gap, Remedy};
use crate::model::clues::Operation;
use crate::report::{self, Certainty, Code, Detail, PartialDestroy, Text};
use crate::terraform::release::Tool;
use crate::words::reader::adding_folder;

pub fn finding(found: Finding, tool: Tool) -> report::Finding {
    let Finding { subject: failures, cause, certainty, location, fixes, .. } = found;
    let gone = failures.iter().flat_map(Failure::names).map(str::to_owned).unique().collect_vec();
    let (names, hedge) = (listed(gone.iter().map(address)), (certainty == Certainty::Inferred).then_some("probably "));
    let few = if failures.iter().any(|failure| failure.gone[0].elements > 0) { "too few" } else { "no" };
    let lack = text!("{names} {has} {few} instances", names, has = agreeing(gone.len(), "has", "have"), few);
    let (headline, explanation) = match cause {
        Some(Cause::Interrupted) => (
            text!("an expression needs {names}, which an earlier destroy has {hedge}removed", names, hedge),
            "A destroy still evaluates the configuration. Once part of the resources are gone, an expression that \
             takes them for granted fails, so running it again fails the same way.",
        ),
        Some(Cause::NeverMade) => (
            text!("{lack}, {hedge}because the configuration asks for no more", lack, hedge),
            "The expression reads an instance that <count> or <for_each> does not make, so every plan fails on it.",
        ),
        None => (
            text!("{lack}, probably after an interrupted destroy, or else because of <count> or <for_each>", lack),
            "If a destroy stopped half way, what it removed is still read when it is run again. If no destroy ran, \
             <count = 0> or an empty <for_each> gives the same error. The guard ends it in both cases.",
        ),
    };
    let code = |cause| if cause == Cause::Interrupted { "interrupted-destroy" } else { "zero-count" };
    report::Finding {
        code: Code::PartialDestroy,
        headline,
        explanation: vec![explanation.text(), places(&failures)],
        certainty,
        predicted: false,
        root: None,
        location,
        detail: Detail::PartialDestroy(PartialDestroy { gone, cause: cause.map(code) }),
        fixes: fixes.into_iter().map(|it| fix(it, &failures, &names, tool)).collect(),
        prevention: None,
    }
}

pub fn gap(Gap::CauseIsUnknown: Gap) -> report::Gap {
    report::Gap {
        summary: text!("An interrupted destroy and a <count> of 0 give the same error."),
        remedy: text!("Give the whole log, or add the configuration{how}", how = adding_folder("error.txt")),
    }
}

fn places(failures: &[Failure]) -> Text {
    let place = |failure: &Failure| {
        let Some(at) = failure.at else { return failure.owner.map(Text::from) };
        let line = text!("{file}:{line}", file = path(&at.file), line = at.line);
        let block = failure.owner.map(Text::from).or_else(|| at.is_in_locals.then(|| text!("<locals>")));
        Some(block.map_or_else(|| line.clone(), |block| text!("{block} ({line})", block, line)))
    };
    let places = failures.iter().filter_map(place).unique().collect_vec();
    match places.len() {
        0 => text!("The paste does not say which expression it is."),
        1 => text!("The expression is in {place}.", place = places[0]),
        _ => text!("The expressions are in {places}.", places = listed(&places)),
    }
}

fn fix(fix: Fix, failures: &[Failure], gone: &Text, tool: Tool) -> report::Fix {
    let mut advice = Advice::default();
    let mut note = |applies: bool, note: &dyn Worded| advice.notes.extend(applies.then(|| note.text()));
    let mut operations = failures.iter().map(|failure| failure.error.operation);
    advice.summary = match fix.remedy {
        Remedy::Guard => {
            note(true, &"Where the object is missing, whatever uses the value gets the fallback in its place.");
            let is_indexing = operations.any(|it| it == Operation::Index);
            note(is_indexing, &"From 0.15, <one(NAME[*].ATTRIBUTE)> does the same for a <count> of 0 or 1.");
            let is_downloaded = failures.iter().filter_map(|it| it.at).any(|at| at.file.starts_with(".terraform/"));
            note(is_downloaded, &text!("{why} To finish one destroy, editing the copy is enough.", why = DOWNLOADED));
            advice.snippet = fix.edits.is_empty().then(|| failures.iter().map(example).unique().collect());
            match failures[0].error.operation {
                Operation::Coalescelist => text!("Give <coalescelist> a last fallback, such as <[\"\"]>."),
                Operation::Legacy => text!("Read the attribute through a list that has a fallback."),
                Operation::Index | Operation::Call => text!("Wrap the expression in <try>, with a fallback."),
            }
        }
        Remedy::FinishDestroy => {
            let is_legacy = operations.all(|it| it == Operation::Legacy);
            note(is_legacy, &"In 0.11, <TF_WARN_OUTPUT_ERRORS=1> also turns errors in outputs into warnings.");
            let last_resort = text!(
                "If it still fails, destroy what `{tool} state list` shows with <-target>, a part at a time.",
                tool
            );
            note(true, &last_resort);
            text!("To finish the destroy now, skip the refresh, which is usually where this is evaluated.")
        }
        Remedy::Upgrade => {
            text!("On Terraform 1.3.0 to 1.3.4, upgrade: from 1.3.5 a destroy allows for instances that are gone.")
        }
        Remedy::AskForInstance => {
            text!("If it is meant to exist, look at the <count> or <for_each> of {gone}, and the inputs to it.", gone)
        }
    };
    worded(fix, advice, |Assumption::WasDestroying| {
        text!("You were running a destroy, and still want everything in this state destroyed.")
    })
}

/// The guard, for where there is no source to edit.
fn example(failure: &Failure) -> Text {
    let (name, reference) = (address(&failure.gone[0].name), failure.gone[0].reference.as_deref());
    match (failure.error.operation, reference) {
        (Operation::Coalescelist, _) => text!("coalescelist(<<the lists that it has now>>, [\"\"])\n"),
        (Operation::Call, _) => text!("try(<<the call as it is now>>, null)\n"),
        (Operation::Index, Some(reference)) => text!("try({reference}, null)\n", reference = expression(reference)),
        (Operation::Index, None) => text!("try({name}[<<key>>].<<attribute>>, null)\n", name),
        (Operation::Legacy, _) if failure.gone[0].name.starts_with("module.") => {
            text!("element(concat({name}, list(\"\")), 0)\n", name)
        }
        (Operation::Legacy, _) => {
            let last = reference.filter(|it| !it.ends_with(']')).and_then(|it| it.rsplit('.').next());
            let last = last.map_or_else(|| text!("<<attribute>>"), attribute);
            text!("element(concat({name}.*.{last}, list(\"\")), 0)\n", name, last)
        }
    }
}
