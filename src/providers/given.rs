//! The output of `terraform providers schema -json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{Attribute, Block, Class, Kind, Providers};

type ByName<T> = BTreeMap<String, T>;

#[derive(Deserialize)]
struct Document {
    provider_schemas: ByName<Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Provider {
    provider: Option<Entry>,
    resource_schemas: ByName<Entry>,
    data_source_schemas: ByName<Entry>,
    ephemeral_resource_schemas: ByName<Entry>,
}

/// A type, block or attribute. Terraform's format uses each key in one sense only, so one shape reads them all.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    block: Option<Box<Entry>>,
    nested_type: Option<Box<Entry>>,
    attributes: ByName<Entry>,
    block_types: ByName<Entry>,
    r#type: Value,
    nesting_mode: String,
    min_items: u64,
    max_items: u64,
    required: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
}

impl Providers {
    /// Adds the schemas of a document, in place of any known for the same types.
    pub fn add(&mut self, json: &str) -> Result<(), serde_json::Error> {
        for (source, provider) in serde_json::from_str::<Document>(json)?.provider_schemas {
            let name = source.rsplit('/').next().unwrap_or_default().trim_end_matches("-beta").to_owned();
            for (class, schemas) in [
                (Class::Provider, provider.provider.map(|schema| (name, schema)).into_iter().collect()),
                (Class::Resource, provider.resource_schemas),
                (Class::Data, provider.data_source_schemas),
                (Class::Ephemeral, provider.ephemeral_resource_schemas),
            ] {
                let blocks = schemas.into_iter().filter_map(|(name, it)| Some((class.key(&name), block(*it.block?))));
                self.given.extend(blocks);
            }
        }
        Ok(())
    }
}

fn block(entry: Entry) -> Arc<Block> {
    sorted(entry.attributes.into_iter().chain(entry.block_types).map(attribute).collect())
}

fn sorted(mut attributes: Vec<Attribute>) -> Arc<Block> {
    attributes.sort_by(|a, b| a.name.cmp(&b.name));
    Arc::new(Block { attributes, ..Block::default() })
}

fn attribute((name, entry): (String, Entry)) -> Attribute {
    let is_block = entry.block.is_some();
    let mode = entry.nested_type.as_ref().map_or(&entry.nesting_mode, |nested| &nested.nesting_mode);
    let typed = of_type(&name, &entry.r#type, entry.required || entry.optional);
    let kind = if mode.is_empty() { typed.kind } else { kind(mode) };
    Attribute {
        kind,
        is_block,
        is_single: is_block && (entry.max_items == 1 || kind == Kind::Object),
        required: entry.required || entry.min_items > 0,
        optional: entry.optional || is_block && entry.min_items == 0,
        computed: entry.computed,
        sensitive: entry.sensitive || entry.write_only,
        write_only: entry.write_only,
        deprecated: entry.deprecated || entry.block.as_ref().is_some_and(|block| block.deprecated),
        nested: entry.block.or(entry.nested_type).map(|inner| block(*inner)).or(typed.nested),
        ..typed
    }
}

/// An attribute of which only the type is known, as with the field of an object.
fn of_type(name: &str, written: &Value, is_argument: bool) -> Attribute {
    let mut element = written;
    while matches!(element[0].as_str(), Some("list" | "set" | "map")) {
        element = &element[1];
    }
    let fields = element[1].as_object().map(|fields| fields.iter().map(|(name, it)| of_type(name, it, is_argument)));
    Attribute {
        name: name.into(),
        kind: written.as_str().or(written[0].as_str()).map_or(Kind::Dynamic, kind),
        optional: is_argument,
        computed: !is_argument,
        nested: fields.map(|fields| sorted(fields.collect())),
        ..Attribute::default()
    }
}

fn kind(word: &str) -> Kind {
    match word {
        "string" => Kind::String,
        "number" => Kind::Number,
        "bool" => Kind::Bool,
        "list" | "tuple" => Kind::List,
        "set" => Kind::Set,
        "map" => Kind::Map,
        "object" | "single" | "group" => Kind::Object,
        _ => Kind::Dynamic,
    }
}
