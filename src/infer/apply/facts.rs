//! One guess at what the paste hides.

use super::set::Set;
use crate::infer::cost::Cost;

/// How one block depends on another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It names the other, and state agrees.
    Direct,
    /// It does so in `count` or `for_each`.
    Counted,
    /// It does so in a destroy-time provisioner.
    AtDestroy,
    /// By way of blocks that are not listed.
    Indirect,
    /// Only in state: the reference has gone.
    Removed,
    /// Only in the configuration: the reference is new.
    Added,
    /// By the structure of modules.
    Fixed,
}

impl Kind {
    pub fn is_configured(self) -> bool {
        self != Kind::Removed
    }

    pub fn was_applied(self) -> bool {
        self != Kind::Added
    }
}

#[derive(Clone, Copy)]
pub struct Dependency {
    pub dependent: u8,
    pub dependency: u8,
    pub kind: Kind,
    /// Whether one block names the other.
    pub refers: bool,
    pub cost: Cost,
}

impl Dependency {
    pub fn ends(self) -> (usize, usize) {
        (self.dependent.into(), self.dependency.into())
    }
}

#[derive(Clone)]
pub struct Facts<const W: usize> {
    pub era: usize,
    /// The place where the search began.
    pub first: usize,
    /// The destroys that `create_before_destroy` puts last.
    pub last: Set<W>,
    /// At most one for each ordered pair of blocks.
    pub dependencies: Vec<Dependency>,
}

impl<const W: usize> Facts<W> {
    /// Becomes a copy, with no allocation.
    pub fn assign(&mut self, other: &Facts<W>) {
        (self.era, self.first, self.last) = (other.era, other.first, other.last);
        self.dependencies.clone_from(&other.dependencies);
    }

    /// Adds a dependency, unless its blocks have one.
    pub fn add(&mut self, link: Dependency) -> Option<()> {
        self.dependencies.iter().all(|other| other.ends() != link.ends()).then(|| self.dependencies.push(link))
    }
}
