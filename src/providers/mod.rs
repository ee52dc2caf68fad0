//! What is known about resource types: schemas that were generated from the real providers, and curated tables for
//! what no schema holds.

pub mod arguments;
mod given;
mod lifecycle;
pub mod names;
mod naming;
mod packed;
mod parts;
mod pattern;
pub mod relations;
mod schema;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use lifecycle::Perpetual;
pub use naming::Naming;
pub use parts::{Part, Source};
pub use pattern::{Lookup, Piece};
pub use schema::{Attribute, Block, Kind};

/// Which kind of block a schema is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Resource,
    Data,
    Ephemeral,
    Provider,
}

impl Class {
    fn key(self, name: &str) -> String {
        let class = match self {
            Class::Resource => "resource",
            Class::Data => "data",
            Class::Ephemeral => "ephemeral",
            Class::Provider => "provider",
        };
        format!("{class}.{name}")
    }
}

/// The built-in facts, under any schemas that the user gave. `None` from any method means "not known".
#[derive(Clone, Default)]
pub struct Providers {
    given: BTreeMap<String, Arc<Block>>,
}

impl Providers {
    /// `name` is a type, or a provider's name such as `aws`.
    pub fn schema(&self, class: Class, name: &str) -> Option<&Block> {
        let name = if class == Class::Provider { name.strip_suffix("-beta").unwrap_or(name) } else { name };
        let key = class.key(name);
        self.given.get(&key).map(Arc::as_ref).or_else(|| packed::block(&key))
    }

    pub fn resource(&self, type_name: &str) -> Option<&Block> {
        self.schema(Class::Resource, type_name)
    }

    /// For what only probing tells, which a user's schema lacks.
    fn built_in(type_name: &str) -> Option<&'static Block> {
        packed::block(&Class::Resource.key(type_name))
    }

    /// As [`Block::get`].
    pub fn attribute(&self, class: Class, name: &str, path: &str) -> Option<&Attribute> {
        self.schema(class, name)?.get(path)
    }
}
