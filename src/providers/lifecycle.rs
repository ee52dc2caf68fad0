//! What clouds do that providers do not say: differences that never settle, and deletes that are refused.

use super::Providers;
use super::parts::is_within;
use super::table::{Table, canonical};

pub(super) static PERPETUAL: Table = Table::new(include_str!("data/perpetual.txt"));
pub(super) static HOLDERS: Table = Table::new(include_str!("data/holders.txt"));

/// Why an argument can differ in every plan, though nobody changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Perpetual {
    /// The value is read back under this other argument, which is the one to set.
    Use(&'static str),
    /// The cloud adds to the value or respells it, so write it as it comes back.
    Normalised,
    /// Something else changes it as the object runs, so ignore its changes.
    Managed,
    /// It is never read back, so an imported object lacks it. Ignore its changes.
    Unread,
}

impl Providers {
    /// `path` is dotted, with or without indices.
    pub fn perpetual(&self, type_name: &str, path: &str) -> Option<Perpetual> {
        let steps = path.split(['.', '[', ']']).filter(|step| !step.bytes().all(|byte| byte.is_ascii_digit()));
        let path = steps.collect::<Vec<_>>().join(".");
        let row = PERPETUAL.rows(type_name).find(|row| row[1..].iter().any(|outer| is_within(&path, outer)))?;
        Some(match row[0] {
            "normalised" => Perpetual::Normalised,
            "managed" => Perpetual::Managed,
            "unread" => Perpetual::Unread,
            other => Perpetual::Use(other.strip_prefix("use=")?),
        })
    }

    /// The types whose use of an object makes the cloud refuse to delete it.
    pub fn holders(&self, type_name: &str) -> Vec<&'static str> {
        HOLDERS.rows(type_name).flatten().collect()
    }

    /// Whether the cloud is known to refuse to delete an object while one of type `user` uses it.
    pub fn is_held_by(&self, type_name: &str, user: &str) -> bool {
        self.holders(type_name).contains(&canonical(user).as_str())
    }
}
