//! The state file of Terraform 0.12 and later, and of OpenTofu.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::relative::Relative;
use super::{InstanceKey, block_address, values};
use crate::model::state::StoredObject;

#[derive(Deserialize)]
pub struct Resource<'a> {
    #[serde(default)]
    module: String,
    #[serde(default)]
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    provider: Option<String>,
    #[serde(borrow)]
    instances: Option<Vec<Instance<'a>>>,
}

#[derive(Deserialize)]
struct Instance<'a> {
    index_key: Option<InstanceKey>,
    status: Option<String>,
    deposed: Option<String>,
    /// OpenTofu records it here where the provider has `for_each`.
    provider: Option<String>,
    dependencies: Option<Vec<String>>,
    depends_on: Option<Vec<String>>,
    #[serde(default)]
    create_before_destroy: bool,
    #[serde(borrow, alias = "attributes_flat")]
    attributes: Option<&'a RawValue>,
    #[serde(borrow)]
    sensitive_attributes: Option<&'a RawValue>,
}

pub fn objects(resources: Vec<Resource>) -> Vec<StoredObject> {
    let mut objects = Vec::new();
    let mut relative = Relative::default();
    for resource in resources {
        let block = block_address(&resource.module, &resource.mode, &resource.type_name, &resource.name);
        for instance in resource.instances.unwrap_or_default() {
            let address = block.with_key(instance.index_key.map(Into::into));
            relative.note(objects.len(), instance.depends_on.unwrap_or_default());
            objects.push(StoredObject {
                moved_from: None,
                values: values::of(instance.attributes, sensitive(instance.sensitive_attributes)),
                address,
                deposed: instance.deposed.filter(|key| !key.is_empty()),
                tainted: instance.status.as_deref() == Some("tainted"),
                dependencies: instance.dependencies.unwrap_or_default(),
                create_before_destroy: Some(instance.create_before_destroy),
                provider: instance.provider.map(without_key).or_else(|| resource.provider.clone()),
            });
        }
    }
    relative.resolve(&mut objects);
    objects
}

/// All instances of a provider share one node.
fn without_key(provider: String) -> String {
    let alias = provider.find("provider[").and_then(|start| Some(start + provider[start..].find("\"].")?));
    let key = alias.and_then(|alias| Some(alias + provider[alias..].find('[')?));
    provider[..key.unwrap_or(provider.len())].to_owned()
}

/// The attributes that are sensitive, or have a part that is.
fn sensitive(paths: Option<&RawValue>) -> Vec<String> {
    let paths: Vec<Value> = values::parse(paths);
    paths.iter().filter_map(|path| path[0]["value"].as_str().map(str::to_owned)).collect()
}
