//! One release's ordering rules, tabulated so that a node's waits take a few bit operations.

use super::set::Set;
use crate::terraform::create_before_destroy::would_have_spread;
use crate::terraform::ordering::{self, Link, Step, Waits};
use crate::terraform::refresh::{self, CbdSource, Dependencies, Refresh, Standing};
use crate::terraform::release::Release;

/// A step, with what else about its own block the rules ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Block,
    Change,
    /// The change of a block that says `create_before_destroy`.
    EarlyChange,
    /// The read of a data source, which state's dependencies do not order.
    Read,
    FirstDestroy,
    LastDestroy,
    Value,
    Setting,
}

pub const CLASSES: [Class; 8] = [
    Class::Block,
    Class::Change,
    Class::EarlyChange,
    Class::Read,
    Class::FirstDestroy,
    Class::LastDestroy,
    Class::Value,
    Class::Setting,
];

impl Class {
    pub fn step(self) -> Step {
        match self {
            Class::Block => Step::Block,
            Class::Change | Class::EarlyChange | Class::Read => Step::Change,
            Class::FirstDestroy => Step::Destroy { last: false },
            Class::LastDestroy => Step::Destroy { last: true },
            Class::Value => Step::Value,
            Class::Setting => Step::Setting,
        }
    }
}

/// Indexes of the ways in which two blocks can be linked.
pub const REFERS: usize = 0;
pub const SIZES: usize = 1;
pub const STORED: usize = 2;
pub const REACHES: usize = 3;
pub const AT_DESTROY: usize = 4;
pub const WAYS: usize = 5;

/// Orders two steps whose blocks are linked in the ways for which `holds` is true.
pub fn between(release: Release, dependent: Class, dependency: Class, holds: impl Fn(usize) -> bool) -> Waits {
    ordering::between(release, dependent.step(), dependency.step(), link(dependent, dependency, holds))
}

fn link(dependent: Class, dependency: Class, holds: impl Fn(usize) -> bool) -> Link {
    Link {
        refers: holds(REFERS) || holds(SIZES),
        through_values: holds(REFERS),
        sizes: holds(SIZES),
        stored: holds(STORED) && dependent != Class::Read && dependency != Class::Read,
        reaches: holds(REACHES),
        dependent_says_cbd: dependent == Class::EarlyChange,
        at_destroy: holds(AT_DESTROY),
    }
}

/// What one class of step waits for: classes as bits in a table, nodes once the classes are filled.
#[derive(Clone, Copy)]
pub struct Awaited<T> {
    /// In the blocks that it depends on, by way of linking.
    pub dependencies: [T; WAYS],
    pub dependents: [T; WAYS],
    pub own_block: T,
    pub own_instance: T,
    /// The steps of its dependencies in state between which and itself `create_before_destroy` would have spread.
    pub spreads_with: T,
}

pub struct RuleTable {
    awaited: [Awaited<u8>; CLASSES.len()],
    /// What orders a changed instance after refresh: if state lists no dependency, and if it lists some.
    pub refreshed: [Dependencies; 2],
    /// Whether a removed instance keeps the `create_before_destroy` that had spread to it.
    pub removal_keeps_setting: bool,
}

impl RuleTable {
    pub fn new(release: Release) -> RuleTable {
        let classes = |holds: &dyn Fn(Class) -> bool| {
            CLASSES.into_iter().filter(|&class| holds(class)).fold(0, |bits, class| bits | 1 << class as u8)
        };
        let order = |dependent, dependency, way| between(release, dependent, dependency, |asked| asked == way);
        let spreads = |ours: Class, theirs: Class| {
            would_have_spread(release, ours.step(), theirs.step(), link(ours, theirs, |way| way == STORED))
        };
        let awaited = CLASSES.map(|ours| Awaited {
            dependencies: std::array::from_fn(|way| classes(&|theirs| order(ours, theirs, way).forward.is_some())),
            dependents: std::array::from_fn(|way| classes(&|theirs| order(theirs, ours, way).backward.is_some())),
            own_block: classes(&|theirs| ordering::within(ours.step(), theirs.step(), false).is_some()),
            own_instance: classes(&|theirs| ordering::within(ours.step(), theirs.step(), true).is_some()),
            spreads_with: classes(&|theirs| spreads(ours, theirs)),
        });
        let refreshed = |stores_any| refresh::dependencies(release, Refresh::Pending, Standing::Changed, stores_any);
        RuleTable {
            awaited,
            refreshed: [false, true].map(refreshed),
            removal_keeps_setting: refresh::cbd_source(release, Refresh::Pending, Standing::Orphan) == CbdSource::State,
        }
    }

    /// The table in terms of nodes, given the members of each class.
    pub fn fill<const W: usize>(&self, members: &[Set<W>; CLASSES.len()]) -> [Awaited<Set<W>>; CLASSES.len()] {
        let nodes = |mut bits: u8| {
            let mut nodes = Set::EMPTY;
            while bits != 0 {
                nodes |= members[bits.trailing_zeros() as usize];
                bits &= bits - 1;
            }
            nodes
        };
        self.awaited.each_ref().map(|row| Awaited {
            dependencies: row.dependencies.map(nodes),
            dependents: row.dependents.map(nodes),
            own_block: nodes(row.own_block),
            own_instance: nodes(row.own_instance),
            spreads_with: nodes(row.spreads_with),
        })
    }
}
