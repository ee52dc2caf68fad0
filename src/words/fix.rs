//! What the words for every kind of fix have in common.

use super::sentences;
use crate::findings;
use crate::report::{Fix, Text};

/// What is said of a remedy.
#[derive(Default)]
pub struct Advice {
    /// What to do, in a sentence.
    pub summary: Text,
    pub notes: Vec<Text>,
    /// HCL to write by hand, where there are no edits.
    pub snippet: Option<Text>,
}

/// The fix as a report has it.
pub fn worded<R, A>(fix: findings::Fix<R, A>, advice: Advice, assumption: impl Fn(&A) -> Text) -> Fix {
    let Advice { summary, notes, snippet } = advice;
    Fix {
        summary,
        assumption: (!fix.assumptions.is_empty()).then(|| sentences(fix.assumptions.iter().map(assumption))),
        notes,
        locations: fix.locations,
        edits: fix.edits,
        patch: None,
        snippet,
        commands: fix.commands,
        destroys: fix.effects.destroys.iter().map(ToString::to_string).collect(),
        replaces: fix.effects.replaces.iter().map(ToString::to_string).collect(),
        checked: fix.checked,
    }
}
