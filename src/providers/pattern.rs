//! Identifiers that can be built from an object's arguments: ARNs, ids, URLs, host names, emails and import ids.

use super::Providers;
use super::table::Table;

pub(super) static IDENTIFIERS: Table = Table::new(include_str!("data/identifiers.txt"));
pub(super) static IMPORTS: Table = Table::new(include_str!("data/imports.txt"));

/// One piece of an identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece {
    Text(&'static str),
    /// The value of the object's own argument at this dotted path.
    Argument(&'static str),
    Lookup(Lookup),
}

/// A fact about where the provider works, such as its account, as an attribute of a data source with no arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookup {
    pub data_source: &'static str,
    pub attribute: &'static str,
}

/// What `<word>` stands for in a pattern, and the argument that overrides it.
pub(super) const LOOKUPS: &[(&str, &str, &str, Option<&str>)] = &[
    ("account", "aws_caller_identity", "account_id", None),
    ("partition", "aws_partition", "partition", None),
    ("domain", "aws_partition", "dns_suffix", None),
    // Its `name` is deprecated from 6.0, and `region` is missing before.
    ("region", "aws_region", "id", Some("region")),
    ("project", "google_client_config", "project", Some("project")),
    ("google_region", "google_client_config", "region", Some("region")),
    ("zone", "google_client_config", "zone", Some("zone")),
    ("number", "google_project", "number", None),
    ("subscription", "azurerm_client_config", "subscription_id", None),
];

impl Providers {
    /// How to build the value of a computed attribute. `is_set` says whether the block has an argument. The data
    /// sources must use the block's provider, and `google_project` its `project` as `project_id` if it has one.
    pub fn identifier(&self, type_name: &str, attribute: &str, is_set: impl Fn(&str) -> bool) -> Option<Vec<Piece>> {
        let mut rows = IDENTIFIERS.rows(type_name);
        rows.find_map(|row| row[0].split(',').any(|name| name == attribute).then(|| first_fit(&row[1..], &is_set))?)
    }

    /// How to build the `id` of an `import` block from the arguments of the object.
    pub fn import_id(&self, type_name: &str, is_set: impl Fn(&str) -> bool) -> Option<Vec<Piece>> {
        let listed = IMPORTS.rows(type_name).find_map(|row| first_fit(&row, &is_set));
        // Google and Azure import an object by its `id`.
        let is_by_id = type_name.starts_with("google_") || type_name.starts_with("azurerm_");
        listed.or_else(|| is_by_id.then(|| self.identifier(type_name, "id", is_set))?)
    }
}

/// A row may start with conditions: `+name` for an argument that must be set, and `-name` for one that must not.
fn first_fit(words: &[&'static str], is_set: &impl Fn(&str) -> bool) -> Option<Vec<Piece>> {
    let (pattern, conditions) = words.split_last()?;
    conditions.iter().all(|word| is_set(&word[1..]) == word.starts_with('+')).then(|| pieces(pattern, is_set))?
}

/// `{name}` is an argument that must be set, `{name=text}` one with a default, and `<word>` a lookup.
pub(super) fn pieces(mut pattern: &'static str, is_set: &impl Fn(&str) -> bool) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    while let Some(start) = pattern.find(['{', '<']) {
        let (inside, rest) = pattern[start + 1..].split_once(['}', '>'])?;
        let piece = if pattern[start..].starts_with('<') {
            let &(_, data_source, attribute, argument) = LOOKUPS.iter().find(|lookup| lookup.0 == inside)?;
            argument
                .filter(|name| is_set(name))
                .map_or(Piece::Lookup(Lookup { data_source, attribute }), Piece::Argument)
        } else {
            let (name, default) = inside.split_once('=').map_or((inside, None), |(name, text)| (name, Some(text)));
            if is_set(name) { Piece::Argument(name) } else { Piece::Text(default?) }
        };
        pieces.extend([Piece::Text(&pattern[..start]), piece]);
        pattern = rest;
    }
    pieces.push(Piece::Text(pattern));
    pieces.retain(|piece| *piece != Piece::Text(""));
    Some(pieces)
}
