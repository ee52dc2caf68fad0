//! One thing to change, and the fix that several such make together.

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::edit::patch::Edit;
use crate::untyped::Fix;

/// A summary names this many changes, and counts the rest.
const MOST_NAMED: usize = 3;

#[derive(Clone, Default)]
pub struct Change<'a> {
    /// An order that starts in lower case and has no full stop.
    pub action: String,
    pub notes: Vec<String>,
    pub assumption: Option<String>,
    /// Empty where the change takes a person's judgement.
    pub edits: Vec<Edit<'a>>,
    pub snippet: Option<String>,
}

impl<'a> Change<'a> {
    pub fn new(action: String) -> Change<'a> {
        Change { action, ..Change::default() }
    }

    pub fn note(mut self, note: impl Into<String>) -> Change<'a> {
        self.notes.push(note.into());
        self
    }

    pub fn assuming(self, assumption: String) -> Change<'a> {
        Change { assumption: Some(assumption), ..self }
    }
}

/// The edits of all the changes, unless one of them has none: half a patch would not end the cycle.
pub fn all_edits<'a>(changes: &[Change<'a>]) -> Option<Vec<Edit<'a>>> {
    let complete = changes.iter().all(|change| !change.edits.is_empty());
    complete.then(|| changes.iter().flat_map(|change| change.edits.clone()).collect())
}

/// The words of a fix.
pub fn tell(changes: &[Change]) -> Fix {
    let actions: Vec<_> = changes.iter().map(|change| &change.action).unique_with_hasher(FxBuildHasher).collect();
    let named = actions.iter().take(MOST_NAMED).join("; ");
    let mut summary = match actions.len() {
        1 => format!("{named}."),
        count @ ..=MOST_NAMED => format!("make {count} changes: {named}."),
        count => format!("make {count} changes: {named}; and {} more.", count - MOST_NAMED),
    };
    summary[..1].make_ascii_uppercase();
    let told = || changes.iter().unique_by_with_hasher(|change| &change.action, FxBuildHasher).take(MOST_NAMED);
    let joined = |texts: Vec<&String>, gap| {
        Some(texts.into_iter().unique_with_hasher(FxBuildHasher).join(gap)).filter(|text| !text.is_empty())
    };
    Fix {
        summary,
        assumption: joined(changes.iter().filter_map(|change| change.assumption.as_ref()).collect(), " "),
        notes: told().flat_map(|change| &change.notes).unique_with_hasher(FxBuildHasher).cloned().collect(),
        snippet: joined(told().filter_map(|change| change.snippet.as_ref()).collect(), "\n"),
        ..Fix::default()
    }
}

/// Names each once.
pub fn listing(names: impl IntoIterator<Item = String>) -> String {
    crate::words::counting::listed(names.into_iter().unique_with_hasher(FxBuildHasher))
}
