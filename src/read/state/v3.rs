//! The state file of Terraform 0.11 and earlier.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::relative::Relative;
use super::values;
use crate::model::state::StoredObject;
use crate::terraform::address::{self, Address};

#[derive(Deserialize)]
pub struct Module<'a> {
    /// Starts with `root`.
    path: Vec<String>,
    #[serde(borrow)]
    resources: Option<BTreeMap<String, Resource<'a>>>,
}

#[derive(Deserialize)]
struct Resource<'a> {
    depends_on: Option<Vec<String>>,
    provider: Option<String>,
    #[serde(borrow)]
    primary: Option<Instance<'a>>,
    #[serde(borrow)]
    deposed: Option<Vec<Instance<'a>>>,
}

#[derive(Deserialize)]
struct Instance<'a> {
    #[serde(default)]
    tainted: bool,
    #[serde(borrow)]
    attributes: Option<&'a RawValue>,
}

pub fn objects(modules: Vec<Module>) -> Vec<StoredObject> {
    let mut objects = Vec::new();
    let mut relative = Relative::default();
    for module in modules {
        let path = module.path.iter().skip(1).map(|name| format!("module.{name}")).collect::<Vec<_>>().join(".");
        for (name, resource) in module.resources.unwrap_or_default() {
            let address = Address::parse(&address::join(&path, &name));
            let deposed = resource.deposed.into_iter().flatten().enumerate();
            let deposed = deposed.map(|(index, instance)| (Some(index.to_string()), instance));
            for (deposed, instance) in resource.primary.map(|current| (None, current)).into_iter().chain(deposed) {
                relative.note(objects.len(), resource.depends_on.clone().unwrap_or_default());
                objects.push(StoredObject {
                    address: address.clone(),
                    moved_from: None,
                    deposed,
                    tainted: instance.tainted,
                    dependencies: Vec::new(),
                    create_before_destroy: None,
                    // Before 0.11 this is empty or an alias, and no node's name.
                    provider: resource.provider.clone().filter(|name| Address::parse(name).is_provider()),
                    values: values::of(instance.attributes, Vec::new()),
                });
            }
        }
    }
    relative.resolve(&mut objects);
    objects
}
