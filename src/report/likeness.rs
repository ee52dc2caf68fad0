//! Which steps are told as one.

use std::mem::{Discriminant, discriminant};

use super::{Node, Object, Phase};

/// What the same step of each instance of one block has in common. All its destroys are alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Likeness<'a>(Vec<&'a str>, &'a Object, Option<Discriminant<Phase>>);

impl Node {
    pub(crate) fn likeness(&self) -> Likeness<'_> {
        let calls = self.address.module.iter().map(|step| step.name.as_str());
        Likeness(calls.collect(), &self.address.object, (!self.phase.destroys()).then(|| discriminant(&self.phase)))
    }

    pub(crate) fn is_like(&self, other: &Node) -> bool {
        self.likeness() == other.likeness()
    }
}
