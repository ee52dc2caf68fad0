//! A remedy, with the steps that carry it out and what they lead to.
#![allow(dead_code)] // TRANSITION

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
}
