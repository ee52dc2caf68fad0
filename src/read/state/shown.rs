//! State as `show -json` prints it, alone or inside a plan.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::relative::Relative;
use super::{InstanceKey, block_address, values};
use crate::model::state::{StoredObject, leaves};

#[derive(Deserialize)]
pub struct Document<'a> {
    pub terraform_version: Option<String>,
    #[serde(borrow)]
    values: Option<Content<'a>>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    root_module: Option<Module<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Module<'a> {
    address: String,
    #[serde(borrow)]
    resources: Vec<Resource<'a>>,
    #[serde(borrow)]
    child_modules: Vec<Module<'a>>,
}

/// Its `address` is of no use: 0.12 leaves out the module and the key.
#[derive(Deserialize)]
struct Resource<'a> {
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    index: Option<InstanceKey>,
    deposed_key: Option<String>,
    #[serde(default)]
    tainted: bool,
    #[serde(default)]
    depends_on: Vec<String>,
    #[serde(borrow)]
    values: Option<&'a RawValue>,
    #[serde(borrow)]
    sensitive_values: Option<&'a RawValue>,
}

impl Document<'_> {
    pub fn objects(self, is_relative: bool) -> Vec<StoredObject> {
        let mut objects = Vec::new();
        let mut relative = Relative::default();
        let mut modules: Vec<_> = self.values.and_then(|content| content.root_module).into_iter().collect();
        while let Some(module) = modules.pop() {
            for mut resource in module.resources {
                if is_relative {
                    relative.note(objects.len(), std::mem::take(&mut resource.depends_on));
                }
                objects.push(resource.object(&module.address));
            }
            modules.extend(module.child_modules.into_iter().rev());
        }
        relative.resolve(&mut objects);
        objects
    }
}

impl Resource<'_> {
    fn object(self, module: &str) -> StoredObject {
        let mut address = block_address(module, &self.mode, &self.type_name, &self.name);
        address.key = self.index.map(Into::into);
        StoredObject {
            moved_from: None,
            values: values::of(self.values, sensitive(self.sensitive_values)),
            address,
            deposed: self.deposed_key.filter(|key| !key.is_empty()),
            tainted: self.tainted,
            dependencies: self.depends_on,
            create_before_destroy: None,
            provider: None,
        }
    }
}

/// The attributes that are sensitive, or have a part that is.
fn sensitive(marks: Option<&RawValue>) -> Vec<String> {
    let marks: Map<String, Value> = values::parse(marks);
    let is_marked = |mark: &Value| leaves(mark).any(|leaf| leaf == true);
    marks.into_iter().filter(|(_, mark)| is_marked(mark)).map(|(name, _)| name).collect()
}
