//! What a configuration declares, and what refers to what.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::syntax::Block;
use crate::source::{Location, SourceFile, Span};
use crate::terraform::address::{self, Address, Key, Mode};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;
use crate::terraform::requirement::Requirement;

/// A root module and everything that it calls.
#[derive(Clone, Debug)]
pub struct Config {
    pub input: String,
    /// The root module first, and each caller before what it calls.
    pub calls: Vec<Call>,
    /// The `.tfvars` files that Terraform loads by itself, weakest first, and then what the user gave, in its order.
    pub variable_files: Vec<super::variables::Variable>,
    /// The release that it was loaded for, if one was known.
    pub release: Option<Release>,
}

/// One use of a module, whatever its `count` or `for_each`.
#[derive(Clone, Debug)]
pub struct Call {
    /// Such as `module.a.module.b`; empty for the root.
    pub path: String,
    /// The caller's index in `calls`, and the index of the `module` block among its items.
    pub caller: Option<(u32, u32)>,
    /// Shared by all calls of one directory. `None` where it is not installed.
    pub module: Option<Arc<Module>>,
}

/// One directory, with overrides merged.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// From the root module.
    pub directory: String,
    /// It is a copy that `terraform init` made, or lies inside one.
    pub downloaded: bool,
    pub files: Vec<SourceFile>,
    /// The blocks of each file that `syntax::block_of` had to parse whole, in order.
    pub blocks: OnceLock<Vec<OnceLock<Vec<Block>>>>,
    pub items: Vec<Item>,
    /// Index into `items` by name.
    pub by_name: FxHashMap<String, u32>,
    /// From `required_providers`: local name to `source` as written.
    pub provider_sources: FxHashMap<String, String>,
    pub moves: Vec<Move>,
    pub removals: Vec<Removal>,
    /// Its `required_version`. A root module's also has what the lock file and the version files say.
    pub requirement: Requirement,
}

/// A `moved` block. The addresses are relative to its module.
#[derive(Clone, Debug)]
pub struct Move {
    pub from: Address,
    pub to: Address,
    pub span: Span,
}

/// A `removed` block.
#[derive(Clone, Debug)]
pub struct Removal {
    /// Relative to its module.
    pub from: Address,
    pub destroy: Option<bool>,
}

/// A block, or one local value.
#[derive(Clone, Debug)]
pub struct Item {
    /// `T.N`, `data.T.N`, `ephemeral.T.N`, `action.T.N`, `var.N`, `local.N`, `output.N`, `module.N`, `check.N`,
    /// `provider.LOCAL_NAME[.ALIAS]` or `import.INDEX`.
    pub name: String,
    pub kind: ItemKind,
    /// The whole block or attribute, in the file that first declares it.
    pub span: Span,
    /// The blocks of override files that change it, in the order in which they apply.
    pub overrides: Vec<Span>,
    pub references: Vec<Reference>,
    /// Its syntax, once `syntax::block_of` has been asked for it.
    pub block: OnceLock<Option<Arc<Block>>>,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Resource(Resource),
    Variable {
        has_validation: bool,
    },
    Local,
    Output,
    Call(ModuleCall),
    /// An empty block, or one with only `alias` or `version`, is not `configured`: it stands for one passed in.
    Provider {
        configured: bool,
    },
    Check,
    /// `to` is the address of the block, without keys.
    Import {
        to: String,
    },
}

#[derive(Clone, Debug)]
pub struct Resource {
    pub mode: Mode,
    /// `LOCAL_NAME[.ALIAS]`, from the `provider` argument or else the type's prefix.
    pub provider: String,
    pub repetition: Repetition,
    pub create_before_destroy: Option<bool>,
    /// It says `destroy = false`, so its objects are forgotten.
    pub forgets: bool,
    /// It is the data source of a `check` block.
    pub in_check: bool,
    /// The `override.tf` block that has the last word on `create_before_destroy`.
    pub lifecycle_override: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct ModuleCall {
    /// Empty where it is not a literal.
    pub source: String,
    pub version: Option<String>,
    pub repetition: Repetition,
    /// The `providers` map, as `LOCAL_NAME[.ALIAS]` inside and outside. `None` where the call has none.
    pub providers: Option<Vec<(String, String)>>,
    /// The input variables that it sets.
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    Single,
    Count,
    ForEach,
}

/// One place where an expression names another item of the same module.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The item's name. A provider function names `provider.LOCAL_NAME[.ALIAS]`.
    pub target: String,
    /// A literal key right after the name.
    pub key: Option<Key>,
    /// For `module.m.o` and `module.m[literal].o`. `None` names the module as a whole.
    pub output: Option<String>,
    pub role: Role,
    /// Nested blocks, argument and literal object keys, joined by dots: `ingress.security_groups`, `tags.Name`.
    /// In a module call it starts with the input variable.
    pub argument: String,
    /// The whole traversal, such as `a.b[count.index].id`.
    pub span: Span,
}

/// Where in its block a reference stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Any ordinary argument, nested block, connection or create-time provisioner.
    Argument,
    /// `count`, `for_each` or OpenTofu's `enabled`.
    Repetition,
    DependsOn,
    ReplaceTriggeredBy,
    /// A precondition, postcondition or assertion.
    Condition,
    /// A variable's `validation` block.
    Validation,
    DestroyProvisioner,
    /// An `action_trigger` block with an event that comes before a change.
    BeforeChange,
    /// Any other `action_trigger` block.
    ActionTrigger,
}

/// Indexes of a call, one of its module's items, and one of that item's references.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ReferenceId {
    pub call: u32,
    pub item: u32,
    pub reference: u32,
}

impl Config {
    /// The module of an installed call.
    pub fn module(&self, call: u32) -> Option<&Module> {
        self.calls[call as usize].module.as_deref()
    }

    /// The reference, with the module and item that hold it.
    pub fn reference(&self, id: ReferenceId) -> (&Module, &Item, &Reference) {
        let module = self.module(id.call).expect("references come from installed modules");
        let item = &module.items[id.item as usize];
        (module, item, &item.references[id.reference as usize])
    }

    pub fn locate(&self, id: ReferenceId) -> Location {
        let (module, _, reference) = self.reference(id);
        module.locate(reference.span)
    }

    /// The index of the call with that path.
    pub fn call_at(&self, path: &str) -> Option<u32> {
        self.calls.iter().position(|call| call.path == path).map(|index| index as u32)
    }

    /// What the root module and all that it calls ask of the release.
    pub fn requirement(&self) -> Requirement {
        let mut all = Requirement::default();
        let modules = self.calls.iter().filter_map(|call| call.module.as_deref());
        modules.map(|module| &module.requirement).dedup().for_each(|requirement| all.narrow(requirement));
        all
    }

    /// Whether the release leaves an object alive when it drops it from state.
    pub fn forgets(&self, address: &Address, release: Release) -> bool {
        let (block, destroys_by_default) = (address.block(), !release.has(Switch::RemovedForgetsByDefault));
        let covers = |call: &Call, removal: &Removal| {
            let rest = block.strip_prefix(&address::join(&call.path, &removal.from.block()));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        match self.item_at(address) {
            Some((_, item)) => matches!(&item.kind, ItemKind::Resource(resource) if resource.forgets),
            None => self.calls.iter().any(|call| {
                let mut removals = call.module.iter().flat_map(|module| &module.removals);
                removals.any(|removal| !removal.destroy.unwrap_or(destroys_by_default) && covers(call, removal))
            }),
        }
    }

    /// The block that declares an address, if its module is installed.
    pub fn item_at(&self, address: &Address) -> Option<(&Module, &Item)> {
        let module = self.module(self.call_at(&address.module_path())?)?;
        Some((module, module.item(&address.object.to_string())?))
    }
}

impl Module {
    pub fn item(&self, name: &str) -> Option<&Item> {
        self.by_name.get(name).map(|&index| &self.items[index as usize])
    }

    pub fn text(&self, span: Span) -> &str {
        &self.files[span.file as usize].text[span.range()]
    }

    pub fn locate(&self, span: Span) -> Location {
        self.files[span.file as usize].locate(span.range(), self.downloaded)
    }
}

impl Item {
    /// Whether Terraform rejects one of its references for naming the item itself. Provisioners and connections
    /// run once the object exists, so they may name it.
    pub fn is_self_reference(&self, reference: &Reference) -> bool {
        reference.target == self.name
            && matches!(self.kind, ItemKind::Resource(_) | ItemKind::Local)
            && matches!(reference.role, Role::Argument | Role::Repetition | Role::Condition)
            && !matches!(reference.argument.split('.').next(), Some("provisioner" | "connection"))
    }
}
