//! What a provider says about the arguments and attributes of one type.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

/// The body of a resource, data source, provider or nested block.
#[derive(Debug, Default, PartialEq)]
pub struct Block {
    /// With the nested blocks, sorted by name.
    pub attributes: Vec<Attribute>,
    /// The paths of the arguments, by the word that each is named after.
    pub(super) by_subject: OnceLock<FxHashMap<String, Vec<String>>>,
}

/// An argument, a computed attribute or a nested block.
#[derive(Debug, Default, PartialEq)]
pub struct Attribute {
    pub name: Box<str>,
    /// For a nested block, how it repeats: `Object` if it cannot.
    pub kind: Kind,
    /// It is written `name { ... }`. Some others that have `nested` may be too, such as a security group's `ingress`.
    pub is_block: bool,
    /// A block that may be written only once.
    pub is_single: bool,
    /// For a nested block: there must be at least one.
    pub required: bool,
    pub optional: bool,
    /// The provider fills it in, unless it is optional and given.
    pub computed: bool,
    /// Also if it is write-only.
    pub sensitive: bool,
    pub write_only: bool,
    pub deprecated: bool,
    /// The fields of a nested block, or of a value made of objects.
    pub nested: Option<Arc<Block>>,
    pub(super) replaces: Option<bool>,
    /// The most characters that the provider accepts, for a name or prefix.
    pub(super) longest: Option<usize>,
}

/// The outermost type of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    String,
    Number,
    Bool,
    List,
    Set,
    Map,
    Object,
    #[default]
    Dynamic,
}

impl Attribute {
    /// Whether a configuration may set it.
    pub fn is_argument(&self) -> bool {
        self.required || self.optional
    }
}

impl Block {
    /// What a dotted path ends at. Indices (`rule.0.port`, `rule[0].port`) are passed over, and a path into a plain
    /// value (`tags.Name`) ends at that value.
    pub fn get(&self, path: &str) -> Option<&Attribute> {
        self.along(path)?.pop()
    }

    /// Each attribute that a path goes through, outermost first.
    pub fn along(&self, path: &str) -> Option<Vec<&Attribute>> {
        let mut steps = steps(path);
        let (mut found, mut inside) = (Vec::new(), Some(self));
        while let Some((block, step)) = inside.zip(steps.next()) {
            let position = block.attributes.binary_search_by(|attribute| (*attribute.name).cmp(step)).ok()?;
            let attribute = &block.attributes[position];
            if attribute.kind == Kind::Map {
                steps.next();
            }
            found.push(attribute);
            inside = attribute.nested.as_deref();
        }
        Some(found)
    }
}

/// The names in a path, without its indices.
pub(super) fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split(['.', '[', ']']).filter(|step| !step.bytes().all(|byte| byte.is_ascii_digit() || b"*#%".contains(&byte)))
}
