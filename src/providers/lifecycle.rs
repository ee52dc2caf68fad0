//! What a change does to an object: replacements, differences that never settle, and deletes that are refused.

use itertools::Itertools;

use super::Providers;
use super::parts::is_within;
use super::schema::steps;
use super::table::{Table, canonical};

pub(super) static CONDITIONAL: Table = Table::new(include_str!("data/conditional.txt"));
pub(super) static PERPETUAL: Table = Table::new(include_str!("data/perpetual.txt"));
pub(super) static DEFAULTS: Table = Table::new(include_str!("data/defaults.txt"));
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
    /// Whether a change at `path` replaces the object. It is not known if that depends on the values. For a nested
    /// block it is known only if every change inside gives the same answer, so ask for the deepest path that changed.
    pub fn replaces(&self, type_name: &str, path: &str) -> Option<bool> {
        let along = Providers::built_in(type_name)?.along(path)?;
        let path = along.iter().map(|attribute| &attribute.name).join(".");
        let mut conditional = CONDITIONAL.rows(type_name).flatten();
        along.last()?.replaces.filter(|_| !conditional.any(|other| is_within(&path, other) || is_within(other, &path)))
    }

    /// An update keeps an object's id, and whatever only a replacement can change.
    pub fn may_change_in_update(&self, type_name: &str, attribute: &str) -> bool {
        let is_id = matches!(attribute.rsplit('_').next(), Some("id" | "arn")) && !attribute.contains("version");
        !is_id && self.replaces(type_name, attribute) != Some(true)
    }

    /// `path` is dotted, with or without indices.
    pub fn perpetual(&self, type_name: &str, path: &str) -> Option<Perpetual> {
        let path = steps(path).join(".");
        let row = PERPETUAL.rows(type_name).find(|row| row[1..].iter().any(|outer| is_within(&path, outer)))?;
        Some(match row[0] {
            "normalised" => Perpetual::Normalised,
            "managed" => Perpetual::Managed,
            "unread" => Perpetual::Unread,
            other => Perpetual::Use(other.strip_prefix("use=")?),
        })
    }

    /// The arguments that a schema calls computed, with the value that each gets when it is left out.
    pub fn defaults(&self, type_name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        DEFAULTS.rows(type_name).flatten().filter_map(|word| word.split_once('='))
    }

    /// The types whose use of an object makes the cloud refuse to delete it.
    pub fn holders(&self, type_name: &str) -> Vec<&'static str> {
        HOLDERS.rows(type_name).flatten().collect()
    }

    /// Every type that has holders, sorted.
    pub fn held_types(&self) -> impl Iterator<Item = &'static str> + use<> {
        HOLDERS.all().iter().map(|&(name, _)| name).dedup()
    }

    /// Whether the cloud is known to refuse to delete an object while one of type `user` uses it.
    pub fn is_held_by(&self, type_name: &str, user: &str) -> bool {
        self.holders(type_name).contains(&&*canonical(user))
    }
}
