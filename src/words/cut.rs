//! What there is to say about a cycle's cut.

use itertools::Itertools;

use super::lists::{capitalised, number};
use super::steps::{Label, and_its_like};
use super::{Worded, agreeing, count, joined, listed, release_words, text};
use crate::report::{Certainty, Cycle, Text};

/// The end that all the waits of a cut share.
pub enum SharedEnd {
    Waiter(Label),
    Awaited(Label),
    Neither,
}

/// What leads up to the list of waits.
pub fn lead(cycle: &Cycle, shared: &SharedEnd) -> Text {
    let title = if cycle.cut.optimal { "Smallest cut" } else { "Best cut found in the time allowed" };
    let assuming =
        cycle.assumed_release.as_ref().map(|release| text!(", assuming {release}", release = release_words(release)));
    let shared = match shared {
        SharedEnd::Waiter(step) => Some(text!(". {step} waits for", step = step.cited())),
        SharedEnd::Awaited(step) => Some(text!(". These wait for {step}", step = step.cited())),
        SharedEnd::Neither => None,
    };
    let (size, waits) = (number(cycle.cut.edges.len()), count(cycle.edges.len(), "wait"));
    text!("{title}{assuming}: {size} of {waits}{shared}", title, assuming, size, waits, shared)
}

/// One wait of the cut, which stands for `amount` like ones.
pub fn wait([waiter, awaited]: [&Label; 2], shared: &SharedEnd, amount: usize, place: Option<Text>) -> Text {
    let ends = match shared {
        SharedEnd::Waiter(_) => awaited.text(),
        SharedEnd::Awaited(_) => waiter.text(),
        SharedEnd::Neither => text!("{waiter} waits for {awaited}", waiter = waiter.cited(), awaited = awaited.cited()),
    };
    let place = place.map(|place| text!("at {place}", place));
    joined([Some(ends), and_its_like(amount), place], ", ")
}

/// The lead and the waits, for a format with no lists.
pub fn sentence(lead: &Text, waits: &[Text]) -> Text {
    text!("{lead}: {waits}.", lead, waits = joined(waits, "; "))
}

/// What the scissors stand for.
pub fn mark(cycle: &Cycle) -> &'static str {
    if cycle.blamed.is_empty() { "a wait to cut" } else { "a wait that Fix 1 removes" }
}

/// How far the cut can be trusted.
pub fn proof(cycle: &Cycle) -> Option<Text> {
    let claim = match &cycle.cut {
        cut if !cut.optimal => Some(text!("no cut has fewer than {bound}", bound = number(cut.lower_bound as usize))),
        cut => (cut.edges.len() > 1).then(|| text!("it is proven that no fewer would end every loop")),
    };
    let doubt = match cycle.edges.iter().filter(|edge| edge.certainty == Certainty::Inferred).count() {
        0 => None,
        1 => Some(text!("1 of the cycle's waits is a guess")),
        guesses if guesses == cycle.edges.len() => Some(text!("all of the cycle's waits are guesses")),
        guesses => Some(text!("{guesses} of the cycle's waits are guesses", guesses = number(guesses))),
    };
    let both = joined([claim, doubt], ", but ");
    (!both.is_empty()).then(|| text!("{both}.", both = capitalised(&both)))
}

/// How the first fix relates to the cut, where it does not simply remove it. `lines` make the waits that it removes.
pub fn relation(cycle: &Cycle, lines: impl Iterator<Item = Text>) -> Option<Text> {
    let (cut, removed) = (&cycle.cut.edges, &cycle.blamed);
    if removed.is_empty() {
        return cycle
            .at_apply
            .then(|| text!("No line asks for such a wait, so a fix changes the run until the loops no longer form."));
    }
    let lines = listed(lines.unique());
    let from = (!lines.is_empty()).then(|| text!(" from {lines}", lines));
    let in_cut = removed.iter().filter(|edge| cut.binary_search(edge).is_ok()).count();
    let waits = count(removed.len(), "wait");
    Some(match in_cut == cut.len() {
        true => text!("Fix 1 removes {waits}{from}, which include this cut.", waits, from),
        false => text!(
            "Fix 1 ends the loops another way: it removes {waits}{from}, and not {these}.",
            waits,
            from,
            these = if in_cut > 0 { "all of these" } else { agreeing(cut.len(), "this one", "these") }
        ),
    })
}
