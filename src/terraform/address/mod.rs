//! Addresses of objects, and the names of graph nodes.

mod key;
mod parse;
mod repeater;

use std::fmt::{self, Write};

pub use key::Key;

/// One `module.NAME[key]` of an address.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleStep {
    /// The name of the call.
    pub name: String,
    /// The instance, where the call has `count` or `for_each`.
    pub key: Option<Key>,
}

/// The kind of block that declares a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    /// `resource`
    Managed,
    /// `data`
    Data,
    /// `ephemeral`
    Ephemeral,
    /// `list`
    List,
    /// `action`
    Action,
}

impl Mode {
    /// What stands before the type in an address.
    pub fn prefix(self) -> &'static str {
        match self {
            Mode::Managed => "",
            Mode::Data => "data.",
            Mode::Ephemeral => "ephemeral.",
            Mode::List => "list.",
            Mode::Action => "action.",
        }
    }
}

/// What an address names inside its module.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Object {
    /// A resource, data source or the like.
    Resource {
        /// The kind of block.
        mode: Mode,
        /// Such as `aws_instance`.
        type_name: String,
        /// The block's second label.
        name: String,
    },
    /// `var.NAME`
    Variable(String),
    /// `local.NAME`
    Local(String),
    /// `output.NAME`
    Output(String),
    /// `check.NAME`
    Check(String),
    /// A provider configuration.
    Provider {
        /// `aws` up to 0.12, then `registry.terraform.io/hashicorp/aws`.
        source: String,
        /// Its `alias`.
        alias: Option<String>,
    },
    /// The module itself.
    Module,
    /// Anything else, as written: most releases add a kind of node.
    Opaque(String),
}

/// The absolute address of a block or of one of its instances.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    /// The calls from the root module down.
    pub module: Vec<ModuleStep>,
    /// The object in that module.
    pub object: Object,
    /// The instance.
    pub key: Option<Key>,
}

impl Address {
    /// Reads an address with no suffix. Text that is none becomes [`Object::Opaque`].
    pub fn parse(text: &str) -> Address {
        match parse::address(text) {
            Some((address, "")) => address,
            _ => Address::opaque(text),
        }
    }

    fn opaque(text: &str) -> Address {
        Address { module: Vec::new(), object: Object::Opaque(text.to_owned()), key: None }
    }

    /// The address without any keys, as state's `dependencies` spell it.
    pub fn block(&self) -> String {
        let mut block = self.module_path();
        if !block.is_empty() && self.object != Object::Module {
            block.push('.');
        }
        _ = write!(block, "{}", self.object);
        block
    }

    /// The address of its block.
    pub fn without_keys(&self) -> Address {
        let module = self.module.iter().map(|step| ModuleStep { name: step.name.clone(), key: None }).collect();
        Address { module, object: self.object.clone(), key: None }
    }

    /// The module without keys, such as `module.a.module.b`; empty for the root.
    pub fn module_path(&self) -> String {
        let mut path = String::with_capacity(64);
        for step in &self.module {
            path.push_str(if path.is_empty() { "module." } else { ".module." });
            path.push_str(&step.name);
        }
        path
    }

    /// The same block in the same module instance, with another key.
    pub fn with_key(&self, key: Option<Key>) -> Address {
        Address { key, ..self.clone() }
    }

    /// The type, if this is a resource of any mode.
    pub fn type_name(&self) -> Option<&str> {
        match &self.object {
            Object::Resource { type_name, .. } => Some(type_name),
            _ => None,
        }
    }

    /// Whether this is a resource of any mode.
    pub fn is_resource(&self) -> bool {
        matches!(self.object, Object::Resource { .. })
    }

    /// Whether this is declared by a `resource` block.
    pub fn is_managed(&self) -> bool {
        matches!(self.object, Object::Resource { mode: Mode::Managed, .. })
    }

    /// Whether this is a variable, local value or output.
    pub fn is_value(&self) -> bool {
        matches!(self.object, Object::Variable(_) | Object::Local(_) | Object::Output(_))
    }

    /// Whether a module on its path has a key.
    pub fn is_in_module_instance(&self) -> bool {
        self.module.iter().any(|step| step.key.is_some())
    }

    /// Whether this is a provider configuration.
    pub fn is_provider(&self) -> bool {
        matches!(self.object, Object::Provider { .. })
    }
}

/// The last part of a provider's source, such as `aws`.
pub fn provider_type(source: &str) -> &str {
    source.rsplit('/').next().unwrap_or(source)
}

/// Puts a module path, which may be empty, before a name.
pub fn join(module_path: &str, name: &str) -> String {
    if module_path.is_empty() || name.is_empty() {
        format!("{module_path}{name}")
    } else {
        format!("{module_path}.{name}")
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Object::Resource { mode, type_name, name } => {
                [mode.prefix(), type_name, ".", name].into_iter().try_for_each(|part| f.write_str(part))
            }
            Object::Variable(name) => write!(f, "var.{name}"),
            Object::Local(name) => write!(f, "local.{name}"),
            Object::Output(name) => write!(f, "output.{name}"),
            Object::Check(name) => write!(f, "check.{name}"),
            Object::Provider { source, alias } => {
                if source.contains('/') {
                    write!(f, "provider[\"{source}\"]")?;
                } else {
                    write!(f, "provider.{source}")?;
                }
                alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
            }
            Object::Module => Ok(()),
            Object::Opaque(text) => f.write_str(text),
        }
    }
}

/// Keys are quoted as HCL, which is what every release accepts on its command line.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for step in &self.module {
            write!(f, "{separator}module.{}", step.name)?;
            step.key.iter().try_for_each(|key| write!(f, "{key}"))?;
            separator = ".";
        }
        if self.object != Object::Module {
            write!(f, "{separator}{}", self.object)?;
        }
        self.key.iter().try_for_each(|key| write!(f, "{key}"))
    }
}

/// Which of an object's steps a node stands for: its suffix.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Phase {
    /// No suffix: the block while validating, or one instance's create, update or read.
    Plain,
    /// `(expand)`, 0.12's `(prepare state)`, or OpenTofu's `(expand, input)`.
    Expand,
    /// `(validation)`, or OpenTofu's `(expand, reference)`.
    Validation,
    /// `(close)`
    Close,
    /// `(destroy)` or `(destroy tainted)`
    Destroy,
    /// `(destroy deposed KEY)`
    DestroyDeposed(String),
    /// `(forget)` or `(forget deposed KEY)`
    Forget,
    /// `(orphan)`
    Orphan,
    /// `(clean up state)`
    CleanUp,
    /// Any other suffix, without its parentheses.
    Other(String),
}

impl Phase {
    /// Stands for the key of an object that is yet to be deposed: Terraform draws a new one on each run.
    pub const UNDRAWN_KEY: &str = "00000000";

    /// Whether the step takes an object away.
    pub fn destroys(&self) -> bool {
        matches!(self, Phase::Destroy | Phase::DestroyDeposed(_) | Phase::Forget)
    }
}

/// A step in Terraform's graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node {
    /// As the cycle error spells it.
    pub name: String,
    /// What the step works on.
    pub address: Address,
    /// What it does.
    pub phase: Phase,
}

impl Node {
    /// Reads a name. Never fails: what is not understood stays opaque.
    pub fn parse(name: &str) -> Node {
        let parsed = parse::address(name).and_then(|(address, rest)| Some((address, parse::phase(rest)?)));
        let (address, phase) = parsed.unwrap_or_else(|| (Address::opaque(name), Phase::Plain));
        Node { name: name.to_owned(), address, phase }
    }

    /// A create, update or destroy of an instance.
    pub(crate) fn of(address: &Address, phase: &Phase) -> Node {
        let name = match phase {
            Phase::Destroy => format!("{address} (destroy)"),
            Phase::DestroyDeposed(key) => format!("{address} (destroy deposed {key})"),
            Phase::Forget => format!("{address} (forget)"),
            _ => address.to_string(),
        };
        Node { name, address: address.clone(), phase: phase.clone() }
    }

    /// Whether, in an apply graph, this is the create, update or read of an instance.
    pub fn is_change(&self) -> bool {
        self.phase == Phase::Plain && self.address.is_resource()
    }

    /// What stays the same however a release spells the name.
    pub(crate) fn identity(&self) -> (Address, Phase) {
        let mut address = self.address.clone();
        if let Object::Provider { source, .. } = &mut address.object {
            *source = provider_type(source).to_owned();
        }
        let is_block = self.phase == Phase::Expand && !address.is_resource();
        (address, if is_block { Phase::Plain } else { self.phase.clone() })
    }

    /// Whether the name follows Terraform's grammar.
    pub fn is_understood(&self) -> bool {
        !matches!(self.address.object, Object::Opaque(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_round_trip() {
        for text in [
            "a.b",
            "data.a.b[0]",
            r#"module.m["x, y"].module.n[1].a.b["(destroy)\"q\\ é$${z}\n"]"#,
            "module.m.var.x",
            "module.m",
            r#"module.m.provider["registry.terraform.io/hashicorp/aws"].east"#,
            "provider.aws.east",
        ] {
            let node = Node::parse(text);
            assert!(node.is_understood(), "{text}");
            assert_eq!(node.address.to_string(), text);
        }
    }

    #[test]
    fn a_suffix_inside_a_key_is_not_a_suffix() {
        let node = Node::parse(r#"module.m[0].x.c["p (destroy)"] (destroy deposed 630f0acb)"#);
        assert_eq!(node.address.key, Some(Key::Text("p (destroy)".into())));
        assert_eq!(node.address.block(), "module.m.x.c");
        assert_eq!(node.phase, Phase::DestroyDeposed("630f0acb".into()));
    }

    #[test]
    fn unknown_names_stay_opaque() {
        assert!(!Node::parse("prod/eks").is_understood());
        assert_eq!(Node::parse("a.b (new thing)").phase, Phase::Other("new thing".into()));
    }
}
