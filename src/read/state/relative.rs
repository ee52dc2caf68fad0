//! The `depends_on` of old state, which names resources and module calls from inside the object's own module.

use std::collections::BTreeSet;

use crate::model::state::StoredObject;
use crate::terraform::address::{self, Address, Object};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

pub fn is_written_by(release: Release) -> bool {
    !release.has(Switch::TransitiveDependencies)
}

/// Entries wait here until every object is read, as a module call stands for all that is in it.
#[derive(Default)]
pub struct Relative(Vec<(usize, Vec<String>)>);

impl Relative {
    pub fn note(&mut self, object: usize, entries: Vec<String>) {
        if !entries.is_empty() {
            self.0.push((object, entries));
        }
    }

    pub fn resolve(self, objects: &mut [StoredObject]) {
        if self.0.is_empty() {
            return;
        }
        let blocks: BTreeSet<String> = objects.iter().map(|object| object.address.block()).collect();
        for (index, entries) in self.0 {
            let object = &mut objects[index];
            let module = object.address.module_path();
            object.dependencies.extend(entries.iter().flat_map(|entry| named_blocks(&module, entry, &blocks)));
            object.dependencies.sort_unstable();
            object.dependencies.dedup();
        }
    }
}

fn named_blocks(module: &str, entry: &str, blocks: &BTreeSet<String>) -> Vec<String> {
    let steps = if entry.starts_with("data.") { 3 } else { 2 };
    let name = entry.split('[').next().unwrap_or(entry).split('.').take(steps).collect::<Vec<_>>().join(".");
    let named = Address::parse(&address::join(module, &name));
    match named.object {
        Object::Resource { .. } => vec![named.block()],
        Object::Module => {
            let inside = format!("{named}.");
            blocks.range(inside.clone()..).take_while(|block| block.starts_with(&inside)).cloned().collect()
        }
        _ => Vec::new(),
    }
}
