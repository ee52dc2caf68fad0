//! A remedy, with the steps that carry it out and what they lead to.

use crate::evidence::Certainty;
use crate::report::{Checked, Command};
use crate::source::{FileEdit, Location};
use crate::terraform::address::Address;

#[derive(Clone)]
pub struct Fix<Remedy, Assumption> {
    pub remedy: Remedy,
    /// What it takes for granted, where the inputs do not settle that.
    pub assumptions: Vec<Assumption>,
    /// The references to remove or redirect, or the blocks to edit.
    pub locations: Vec<Location>,
    pub edits: Vec<FileEdit>,
    pub commands: Vec<Command>,
    pub effects: Effects,
    pub checked: Checked,
}

/// What is known to happen once the change goes through with a fix.
#[derive(Clone, Default)]
pub struct Effects {
    /// The instances that go for good.
    pub destroys: Vec<Address>,
    pub replaces: Vec<Address>,
    /// The objects that an earlier apply left deposed, with their keys. They go for good too.
    pub deposed: Vec<(Address, String)>,
    /// What it damages on the way. A harm that is `Inferred` may or may not come about.
    pub harms: Vec<(Harm, Certainty)>,
}

/// Damage that the user's change did not ask for.
#[derive(Clone, PartialEq, Eq)]
pub enum Harm {
    /// Deletes objects while others, which stay, still use them. `users` is empty where they are not known.
    DeletesInUse { deleted: Vec<Address>, users: Vec<Address> },
    /// Replaces objects that only have a new index, key or name.
    ReplacesMoved(Vec<Address>),
    /// Creates objects under names that the old ones still hold.
    TakesHeldName(Vec<Address>),
    /// Creates objects that the old ones stand in the way of, or that go when the old ones do, as an attachment does.
    Duplicates(Vec<Address>),
    /// Destroys these, and with them whatever depends on them.
    DestroysDependents(Vec<Address>),
    /// Destroys objects before their replacements exist, which `create_before_destroy` was to prevent.
    Downtime(Vec<Address>),
}

/// Puts the fixes that may do harm after the harmless ones, and those that are sure to last of all.
pub fn harmless_first<Remedy, Assumption>(fixes: &mut [Fix<Remedy, Assumption>]) {
    fixes.sort_by_key(|fix| fix.effects.harms.iter().map(|&(_, certainty)| certainty).max());
}

impl<Remedy, Assumption> Fix<Remedy, Assumption> {
    /// Advice, with no steps yet.
    pub fn new(remedy: Remedy) -> Self {
        Fix {
            remedy,
            assumptions: Vec::new(),
            locations: Vec::new(),
            edits: Vec::new(),
            commands: Vec::new(),
            effects: Effects::default(),
            checked: Checked::None,
        }
    }

    /// The same fix in the terms of another kind of finding.
    pub fn map<R, A>(self, remedy: impl FnOnce(Remedy) -> R, assumption: impl Fn(Assumption) -> A) -> Fix<R, A> {
        let Fix { locations, edits, commands, effects, checked, .. } = self;
        let assumptions = self.assumptions.into_iter().map(assumption).collect();
        Fix { remedy: remedy(self.remedy), assumptions, locations, edits, commands, effects, checked }
    }
}
