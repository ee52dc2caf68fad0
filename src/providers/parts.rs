//! Parts of a resource that can also be written as a resource of their own.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::table::{Table, canonical};
use super::{Block, Providers};

pub(super) static PARTS: Table = Table::new(include_str!("data/parts.txt"));

/// An argument or nested block, and the resource type that can take its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its dotted path in the parent.
    pub argument: &'static str,
    pub sibling: &'static str,
    /// Arguments of the sibling. Unless one takes `Whole` or `Element`, each nested block of the part becomes one
    /// sibling, and its fields that are not listed here keep their names.
    pub arguments: Vec<(&'static str, Source)>,
}

/// Where an argument of the sibling gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// This attribute of the parent.
    Parent(&'static str),
    /// This string.
    Text(&'static str),
    /// The part as it is written: its value, or all its blocks.
    Whole,
    /// One element of the part's list. Each needs a sibling of its own.
    Element,
    /// This field of the part's block.
    Field(&'static str),
    /// One element of this field's list. Each needs a sibling of its own.
    ElementOf(&'static str),
}

impl Part {
    /// The sibling's argument for a field of the part's block. `None` means that the move would lose the field.
    pub fn argument_for<'a>(&self, field: &'a str, sibling: &Block) -> Option<&'a str> {
        let takes = |source: &Source| matches!(source, Source::Field(name) | Source::ElementOf(name) if *name == field);
        let renamed = self.arguments.iter().find(|(_, source)| takes(source)).map(|&(name, _)| name);
        let is_free = self.arguments.iter().all(|&(name, _)| name != field);
        renamed.or_else(|| sibling.get(field).filter(|it| is_free && it.is_argument()).map(|_| field))
    }
}

impl Providers {
    /// Parts with the same sibling must move together, as a parent that keeps any removes those it does not list.
    pub fn parts(&self, type_name: &str) -> &'static [Part] {
        static BY_TYPE: LazyLock<FxHashMap<&str, OnceLock<Vec<Part>>>> =
            LazyLock::new(|| PARTS.all().iter().map(|&(name, _)| (name, OnceLock::new())).collect());
        let part = |row: Vec<&'static str>| Part {
            argument: row[0],
            sibling: row[1],
            arguments: row[2..]
                .iter()
                .filter_map(|word| word.split_once('='))
                .map(|(to, it)| (to, source(it)))
                .collect(),
        };
        let parts = BY_TYPE.get(&*canonical(type_name));
        parts.map_or(&[], |parts| parts.get_or_init(|| PARTS.rows(type_name).map(part).collect()))
    }

    /// The part that holds the argument at a dotted path.
    pub fn part(&self, type_name: &str, path: &str) -> Option<&'static Part> {
        self.parts(type_name).iter().find(|part| is_within(path, part.argument))
    }
}

pub(super) fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn source(word: &'static str) -> Source {
    match word.split_at(1) {
        ("^", attribute) => Source::Parent(attribute),
        ("'", text) => Source::Text(text),
        ("@", _) => Source::Whole,
        ("*", "") => Source::Element,
        ("*", field) => Source::ElementOf(field),
        _ => Source::Field(word),
    }
}
