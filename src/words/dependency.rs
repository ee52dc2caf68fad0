//! The answer to `why`.

use super::{agreeing, count, list, listed, sentences, text};
use crate::findings::dependency::{Answer, Dependents, Finding, Gap};
use crate::report::{self, Address, Certainty, Code, Dependency, Detail, Text};

/// How many blocks a sentence names.
const NAMES: usize = 8;

pub fn finding(Finding { answer, nodes, edges, chains, is_partial }: Finding) -> report::Finding {
    let mut detail = Dependency { nodes, edges, chains, ..Dependency::default() };
    let unseen = is_partial.then_some(", as far as can be seen");
    let (headline, mut explanation) = match answer {
        Answer::Waits { waiter, awaited } => {
            let between = detail.edges.iter().skip(1).map(|edge| &detail.nodes[edge.from as usize].address);
            let between = listed(between.filter(|&address| *address != waiter && *address != awaited));
            let through = (!between.is_empty()).then(|| text!(", through {between}", between));
            (text!("{waiter} waits for {awaited}{through}", waiter, awaited, through), Vec::new())
        }
        Answer::DoesNotWait { waiter, awaited, is_reversed } => {
            let reversed =
                is_reversed.then(|| text!("It is the other way round: {awaited} waits for {waiter}.", waiter, awaited));
            (text!("{waiter} does not wait for {awaited}{unseen}", waiter, awaited, unseen), Vec::from_iter(reversed))
        }
        Answer::Dependents(found) => {
            let replaced = |sure| {
                found
                    .replaces
                    .iter()
                    .filter(move |(_, it)| (*it > Certainty::Inferred) == sure)
                    .map(|(address, _)| address)
            };
            detail.create_before_destroy_from = found.cbd_from.as_ref().map(Address::to_string);
            [detail.replaces, detail.may_replace] =
                [true, false].map(|sure| replaced(sure).map(Address::to_string).collect());
            let mut explanation = Vec::from_iter((!found.further.is_empty()).then(|| {
                let (more, waits) =
                    (count(found.further.len(), "more block"), agreeing(found.further.len(), "waits", "wait"));
                text!(
                    "Through those, {more} {waits} for it: {names}.",
                    more,
                    waits,
                    names = list(&found.further, NAMES)
                )
            }));
            if found.awaited.is_managed() {
                explanation.extend([
                    create_before_destroy(&found),
                    replacing([true, false].map(|sure| list(replaced(sure), NAMES))),
                ]);
            }
            let waiters = if found.nearest.is_empty() { text!("nothing") } else { listed(&found.nearest) };
            let waits = agreeing(found.nearest.len().max(1), "waits", "wait");
            (text!("{waiters} {waits} for {awaited}", waiters, waits, awaited = found.awaited), explanation)
        }
    };
    explanation.extend(
        is_partial.then(|| text!("A module on the way is not installed, so the waits inside it cannot be seen.")),
    );
    report::Finding {
        code: Code::Dependency,
        headline,
        explanation,
        certainty: if is_partial { Certainty::Inferred } else { Certainty::Derived },
        predicted: false,
        root: None,
        location: None,
        detail: Detail::Dependency(detail),
        fixes: Vec::new(),
        prevention: None,
    }
}

fn create_before_destroy(found: &Dependents) -> Text {
    match &found.cbd_from {
        None => text!("It does not have <create_before_destroy>, so a replacement destroys the old object first."),
        Some(block) if *block == found.awaited => text!("Its own block sets <create_before_destroy>."),
        Some(block) => text!(
            "It has <create_before_destroy> from {block}, which depends on it{overruled}.",
            block,
            overruled = found.says_no_cbd.then_some(", although its own block says <false>")
        ),
    }
}

fn replacing([sure, unsure]: [Text; 2]) -> Text {
    if sure.is_empty() && unsure.is_empty() {
        return text!("Replacing it replaces nothing else.");
    }
    let subject = if sure.is_empty() { "Replacing it" } else { "It" };
    sentences([
        (!sure.is_empty())
            .then(|| text!("Replacing it also replaces {sure}, if the values that they take from it change.", sure)),
        (!unsure.is_empty()).then(|| text!("{subject} may replace {unsure}: only a plan can tell.", subject, unsure)),
    ])
}

pub fn gap(Gap::NotDeclared(address, meant): Gap) -> report::Gap {
    let address = *address;
    let remedy = match listed(&meant) {
        meant if meant.is_empty() => {
            text!("Give a whole address, such as <module.NAME.TYPE.NAME>, in the root module's directory.")
        }
        meant => text!("The name fits {meant}.", meant),
    };
    report::Gap { summary: text!("The configuration does not declare {address}.", address), remedy }
}
