//! A change with its edits, and the fix that several make together.

use super::{Assumption, Change, Fix, Manual, Remedy, cost};
use crate::edit::Edits;

#[derive(Clone)]
pub struct Proposal<'a> {
    pub change: Change,
    pub cost: u32,
    pub assumptions: Vec<Assumption>,
    /// `None` where the change takes a person's judgement.
    pub edits: Option<Edits<'a>>,
}

impl<'a> From<Change> for Proposal<'a> {
    fn from(change: Change) -> Proposal<'a> {
        Proposal { change, cost: cost::ORDINARY, assumptions: Vec::new(), edits: None }
    }
}

impl<'a> From<Manual> for Proposal<'a> {
    fn from(change: Manual) -> Proposal<'a> {
        Change::Manual(change).into()
    }
}

impl Manual {
    pub fn assuming<'a>(self, assumption: Assumption) -> Proposal<'a> {
        Change::Manual(self).assuming(assumption)
    }
}

impl Change {
    pub fn assuming<'a>(self, assumption: Assumption) -> Proposal<'a> {
        Proposal::from(self).assuming([assumption])
    }

    pub fn by(self, edits: Edits, cost: u32) -> Proposal {
        Proposal { edits: Some(edits), cost, ..self.into() }
    }
}

impl Proposal<'_> {
    pub fn assuming(mut self, more: impl IntoIterator<Item = Assumption>) -> Self {
        self.assumptions.extend(more);
        self
    }
}

/// A fix with no steps yet.
pub fn advice(proposals: Vec<Proposal>) -> Fix {
    let mut fix = Fix::new(Remedy::default());
    for proposal in proposals {
        fix.remedy.changes.push(proposal.change);
        fix.assumptions.extend(proposal.assumptions);
    }
    fix.assumptions.dedup();
    fix
}
