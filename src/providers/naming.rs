//! Which objects need a name that no other has, and where.

use super::table::Table;
use super::{Providers, arguments};

pub(super) static NAMES: Table = Table::new(include_str!("data/names.txt"));
pub(super) static KEYS: Table = Table::new(include_str!("data/keys.txt"));

/// Arguments that put an object of any type that has them in another place, unless its name is global.
const PLACES: [&str; 4] = ["region", "project", "resource_group_name", "metadata.namespace"];

/// The characters that a provider adds to a prefix.
const GENERATED: usize = 26;

/// How the objects of one resource type are named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Naming {
    /// The argument that must be unique. In a nested block it is written `metadata.name`.
    pub argument: &'static str,
    /// The argument that has the provider generate the rest of the name.
    pub prefix: Option<&'static str>,
    /// The most characters in a name.
    pub longest: Option<usize>,
    /// The most characters in a prefix.
    pub longest_prefix: Option<usize>,
    /// What some names must end in. The provider adds it to a generated name.
    pub suffix: Option<&'static str>,
    /// No other account, project or region may have the name either.
    pub is_global: bool,
    /// More arguments that say where the name must be unique, parted by commas.
    scope: &'static str,
}

impl Naming {
    /// Whether a change of this argument puts the new object where the old name is free.
    pub fn is_scoped_by(&self, argument: &str) -> bool {
        self.scope.split(',').any(|name| name == argument) || !self.is_global && PLACES.contains(&argument)
    }
}

impl Providers {
    /// The naming of a type whose objects are known to need a name of their own.
    pub fn naming(&self, type_name: &str) -> Option<Naming> {
        let row = NAMES.rows(type_name).next()?;
        let setting = |key: &str| row[1..].iter().find_map(|word| word.strip_prefix(key));
        let built_in = Providers::built_in(type_name)?;
        let (argument, longest) = (row[0], |path| built_in.get(path)?.longest);
        let prefix = match argument {
            "metadata.name" => built_in.get("metadata.generate_name").map(|_| "metadata.generate_name"),
            _ => built_in.get(&format!("{argument}_prefix")).map(|prefix| &*prefix.name),
        };
        let prefix = prefix.filter(|prefix| self.resource(type_name).is_some_and(|block| block.get(prefix).is_some()));
        let length = |key| setting(key)?.parse().ok();
        let longest_name = length("max=").or_else(|| longest(argument));
        let suffix = setting("suffix=");
        let generated = if type_name.starts_with("kubernetes_") { 5 } else { GENERATED } + suffix.map_or(0, str::len);
        let room = longest_name.and_then(|name| name.checked_sub(generated));
        Some(Naming {
            argument,
            prefix,
            longest: longest_name,
            longest_prefix: prefix
                .and_then(|prefix| length("prefix=").or(longest(prefix).into_iter().chain(room).min())),
            suffix,
            is_global: row.contains(&"global"),
            scope: setting("in=").unwrap_or_default(),
        })
    }

    /// Sets of arguments in which no two objects can agree, whatever their names. One holds only if its first is set.
    pub fn keys(&self, type_name: &str) -> Vec<Vec<&str>> {
        let listed: Vec<_> = KEYS.rows(type_name).collect();
        let only_joins =
            listed.is_empty() && arguments::only_joins(type_name) && NAMES.rows(type_name).next().is_none();
        let Some(schema) = only_joins.then(|| self.resource(type_name)).flatten() else { return listed };
        vec![schema.attributes.iter().filter(|it| it.required).map(|it| &*it.name).collect()]
    }

    /// Whether the objects of a type clash by what they apply to, so that no new name can part them.
    pub fn is_nameless(&self, type_name: &str) -> bool {
        let is_keyed = arguments::only_joins(type_name) || KEYS.rows(type_name).next().is_some();
        is_keyed && self.naming(type_name).is_none() && !self.keys(type_name).concat().contains(&"name")
    }

    /// Every type that has a naming, sorted.
    pub fn named_types(&self) -> impl Iterator<Item = &'static str> + use<> {
        NAMES.all().iter().map(|&(name, _)| name)
    }
}
