//! A change with its edits, and the fix that several make together.

use itertools::Itertools;

use super::{Assumption, Change, Fix, Remedy};
use crate::edit::Edits;

#[derive(Clone)]
pub struct Proposal<'a> {
    pub change: Change,
    pub assumption: Option<Assumption>,
    /// `None` where the change takes a person's judgement.
    pub edits: Option<Edits<'a>>,
}

impl<'a> From<Change> for Proposal<'a> {
    fn from(change: Change) -> Proposal<'a> {
        Proposal { change, assumption: None, edits: None }
    }
}

impl Change {
    pub fn assuming<'a>(self, assumption: Assumption) -> Proposal<'a> {
        Proposal { assumption: Some(assumption), ..self.into() }
    }

    pub fn by(self, edits: Option<Edits>) -> Proposal {
        Proposal { edits, ..self.into() }
    }
}

/// The edits of all the changes, unless one of them has none: half a patch would not end the cycle.
pub fn all_edits<'a>(proposals: &[Proposal<'a>]) -> Option<Edits<'a>> {
    proposals.iter().map(|proposal| proposal.edits.clone()).collect()
}

/// A fix with no steps yet.
pub fn advice(proposals: Vec<Proposal>) -> Fix {
    let assumptions = proposals.iter().filter_map(|proposal| proposal.assumption.clone()).dedup().collect();
    let changes = proposals.into_iter().map(|proposal| proposal.change).collect();
    Fix { assumptions, ..Fix::new(Remedy { changes, ..Remedy::default() }) }
}
