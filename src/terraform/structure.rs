//! The waits that follow from where a step stands, whatever the configuration refers to.

use crate::evidence::Reason;
use crate::terraform::address::{Node, Object, Phase};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

/// A step's part in its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// `module.m (expand)`
    Start,
    /// `module.m (close)`
    End,
    /// A destroy.
    Destroy,
    /// Anything else directly in the module.
    Member,
}

impl Part {
    pub fn of(node: &Node) -> Part {
        match (&node.address.object, &node.phase) {
            (Object::Module, Phase::Close) => Part::End,
            (Object::Module, _) => Part::Start,
            (_, phase) if phase.destroys() => Part::Destroy,
            _ => Part::Member,
        }
    }
}

/// Where the awaited step's module is, seen from the waiter's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Same,
    Parent,
    /// Any number of levels down.
    Descendant,
    Elsewhere,
}

impl Nesting {
    pub fn of(waiter: &Node, awaited: &Node) -> Nesting {
        let (ours, theirs) = (&waiter.address.module, &awaited.address.module);
        if ours.iter().zip(theirs).any(|(a, b)| a.name != b.name) {
            return Nesting::Elsewhere;
        }
        match theirs.len() as isize - ours.len() as isize {
            0 => Nesting::Same,
            -1 => Nesting::Parent,
            1.. => Nesting::Descendant,
            _ => Nesting::Elsewhere,
        }
    }
}

/// The wait that the start or end of a module makes.
pub fn of_modules(release: Release, waiter: Part, awaited: Part, nesting: Nesting) -> Option<Reason> {
    match (waiter, awaited, nesting) {
        _ if !release.has(Switch::ModuleExpansion) => None,
        (Part::Member, Part::Start, Nesting::Same) | (Part::Start, Part::Start, Nesting::Parent) => {
            Some(Reason::ModuleStart)
        }
        (Part::End, Part::Start | Part::Member, Nesting::Same) | (Part::End, Part::End, Nesting::Descendant) => {
            Some(Reason::ModuleEnd)
        }
        (Part::End, Part::Destroy, Nesting::Same) if release.has(Switch::ModuleEndAwaitsDestroys) => {
            Some(Reason::ModuleEnd)
        }
        _ => None,
    }
}

/// The wait between two steps that their names alone make certain.
pub fn of_names(release: Release, waiter: &Node, awaited: &Node) -> Option<Reason> {
    if waiter.phase == Phase::Validation && awaited.phase != Phase::Validation && waiter.address == awaited.address {
        return Some(Reason::Validation);
    }
    of_modules(release, Part::of(waiter), Part::of(awaited), Nesting::of(waiter, awaited))
}
