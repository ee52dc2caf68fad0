//! What the names in a configuration stand for, in each instance of each module.

use std::cell::{OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expression::{Names, Scope};
use super::variables::Settings;
use super::{Budget, Data, Expanded, Instance, Origin, Value};
use crate::graph::Digraph;
use crate::model::config::{Config, Item, ItemKind, Module, Reference};
use crate::model::syntax::{Block, Body, Expr, Step};
use crate::parallel;
use crate::read::config::syntax;
use crate::source::Span;
use crate::terraform::address::{Address, ModuleStep, Object, join};

/// What is known of the objects behind resources, beyond what the configuration says.
pub trait Objects {
    fn attribute(&self, evaluator: &Evaluator, instance: &Arc<Instance>, name: &str) -> Value;

    /// What to take for a root variable, or the workspace, that nothing sets.
    fn default(&self, name: &str, value: Value) -> Value;

    /// As [`Names::function`].
    fn function(&self, name: &str, arguments: &[Value]) -> Option<Value>;

    /// As [`Names::has_precise_try`].
    fn has_precise_try(&self) -> bool {
        true
    }
}

/// Works out each value once, when it is first asked for.
pub struct Evaluator<'a> {
    pub config: &'a Config,
    pub(super) objects: Option<&'a dyn Objects>,
    pub(super) budget: Budget,
    pub(super) settings: OnceCell<Settings<'a>>,
    /// The root module first.
    modules: RefCell<Vec<Rc<ModuleInstance<'a>>>>,
    modules_by_address: RefCell<FxHashMap<Arc<Address>, Option<u32>>>,
    /// By the names of the calls that lead to them.
    pub(super) module_instances: RefCell<FxHashMap<String, Vec<Expanded>>>,
    /// By the caller and its `module` block.
    calls: OnceCell<FxHashMap<(u32, u32), u32>>,
    /// By `module` block.
    fed_back: RefCell<FxHashMap<*const Item, Rc<FxHashSet<&'a str>>>>,
    /// By module instance and item.
    values: Memo<(u32, u32)>,
    /// By module instance, the results in repeated blocks that are the same for every instance.
    shared: RefCell<FxHashMap<(u32, Span), Value>>,
    pub(super) repetitions: Memo<(u32, u32)>,
    pub(super) arguments: Memo<(Arc<Address>, String)>,
}

pub(super) struct ModuleInstance<'a> {
    pub call: u32,
    pub module: &'a Module,
    pub caller: Option<Arc<Instance>>,
}

impl ModuleInstance<'_> {
    pub fn path(&self) -> &[ModuleStep] {
        self.caller.as_ref().map_or(&[], |caller| &caller.address.module)
    }
}

pub(super) struct Memo<K: Send + 'static>(RefCell<FxHashMap<K, Value>>);

impl<K: Clone + Eq + Hash + Send + 'static> Memo<K> {
    fn new() -> Memo<K> {
        Memo(RefCell::default())
    }

    /// A value that needs itself finds an unknown one.
    pub fn get(&self, key: K, work_out: impl FnOnce() -> Value) -> Value {
        if let Some(known) = self.0.borrow().get(&key) {
            return known.clone();
        }
        self.0.borrow_mut().insert(key.clone(), Value::unknown(&key));
        let value = work_out();
        self.0.borrow_mut().insert(key, value.clone());
        value
    }
}

impl<K: Send + 'static> Drop for Memo<K> {
    fn drop(&mut self) {
        if self.0.get_mut().len() > parallel::MANY {
            parallel::drop_aside(self.0.take());
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(config: &'a Config) -> Evaluator<'a> {
        let root = config.module(0).map(|module| Rc::new(ModuleInstance { call: 0, module, caller: None }));
        Evaluator {
            config,
            objects: None,
            budget: Budget::default(),
            settings: OnceCell::new(),
            modules: RefCell::new(Vec::from_iter(root)),
            modules_by_address: RefCell::default(),
            module_instances: RefCell::default(),
            calls: OnceCell::new(),
            fed_back: RefCell::default(),
            values: Memo::new(),
            shared: RefCell::default(),
            repetitions: Memo::new(),
            arguments: Memo::new(),
        }
    }

    pub fn with_objects(self, objects: &'a dyn Objects) -> Evaluator<'a> {
        Evaluator { objects: Some(objects), ..self }
    }

    /// The value of an expression that is written in that module, outside any repeated block.
    pub fn value(&self, module: &[ModuleStep], expr: &Expr) -> Value {
        let value = self.module_at(module).map(|module| self.in_scope(module, None, |scope| scope.whole(expr)));
        value.unwrap_or_else(|| Value::unknown((module, expr.span)))
    }

    pub(super) fn in_scope<T>(&self, module: u32, of: Option<&Instance>, work: impl FnOnce(&mut Scope) -> T) -> T {
        let place = Place { evaluator: self, module, each: of.and_then(|instance| instance.each.as_ref()) };
        work(&mut Scope::new(&place, &self.budget))
    }

    pub(super) fn module(&self, module: u32) -> Rc<ModuleInstance<'a>> {
        self.modules.borrow()[module as usize].clone()
    }

    pub(super) fn item(&self, module: u32, item: u32) -> &'a Item {
        &self.module(module).module.items[item as usize]
    }

    /// Empty if it cannot be read again.
    pub(super) fn block(&self, module: &'a Module, item: &'a Item) -> Arc<Block> {
        let empty = || Block { kind: String::new(), labels: Vec::new(), span: item.span, body: Body::default() };
        syntax::block_of(module, item).unwrap_or_else(|| empty().into())
    }

    /// The block that declares an instance, with its overrides merged.
    pub fn block_of(&self, instance: &Instance) -> Arc<Block> {
        self.block(self.module(instance.module).module, self.item(instance.module, instance.item))
    }

    /// The call that a `module` block makes.
    pub(super) fn callee(&self, call: u32, item: u32) -> Option<u32> {
        let index = || self.config.calls.iter().zip(0..).filter_map(|(call, at)| Some((call.caller?, at))).collect();
        self.calls.get_or_init(index).get(&(call, item)).copied()
    }

    /// The inside of an instance of a module call, if the module is installed.
    pub(super) fn inside(&self, caller: &Arc<Instance>) -> Option<u32> {
        *self.modules_by_address.borrow_mut().entry(caller.address.clone()).or_insert_with(|| {
            let call = self.callee(self.module(caller.module).call, caller.item)?;
            let inside = ModuleInstance { call, module: self.config.module(call)?, caller: Some(caller.clone()) };
            self.modules.borrow_mut().push(Rc::new(inside));
            Some(self.modules.borrow().len() as u32 - 1)
        })
    }

    fn named(&self, module: u32, name: &str) -> Option<Value> {
        let inside = self.module(module);
        let index = *inside.module.by_name.get(name)?;
        Some(self.values.get((module, index), || {
            let item = &inside.module.items[index as usize];
            let own = |expr: Option<&Expr>| match expr {
                Some(expr) => self.in_scope(module, None, |scope| scope.whole(expr)),
                None => Value::unknown(name),
            };
            let block = || self.block(inside.module, item);
            let mut value = match item.kind {
                ItemKind::Local => own(block().body.attributes.first().map(|attribute| &attribute.value)),
                ItemKind::Output => own(block().body.value("value")),
                ItemKind::Variable { .. } => self.variable(module, name, &block().body),
                _ => return self.all_instances(module, index),
            };
            let is_marked = block().body.value("sensitive").is_some_and(|flag| flag.as_bool() != Some(false));
            value.marks.sensitive |= is_marked && !matches!(item.kind, ItemKind::Local);
            if value.name.is_none() && value.items().is_some() {
                value.name = Some(join(&self.config.calls[inside.call as usize].path, name).into());
            }
            value
        }))
    }

    /// An attribute of a resource as far as the configuration tells: the argument of that name, if it is set.
    pub fn configured(&self, instance: &Arc<Instance>, name: &str) -> Option<Value> {
        // A nested block also holds attributes that the provider adds.
        self.block_of(instance).body.attribute(name)?;
        self.argument_of(instance, name).filter(|value| !value.is_null())
    }

    /// An attribute of an instance of a resource.
    pub fn attribute(&self, instance: &Arc<Instance>, name: &str) -> Value {
        match self.objects {
            Some(objects) => objects.attribute(self, instance, name),
            None => self.configured(instance, name).unwrap_or_else(|| Value::of_attribute(&instance.address, name)),
        }
    }

    /// The arguments of a module call that lead back to that call.
    fn fed_back(&self, caller: &Instance) -> Rc<FxHashSet<&'a str>> {
        let outer = self.module(caller.module);
        let (module, call) = (outer.module, self.item(caller.module, caller.item));
        let find = || {
            let named = |reference: &Reference| module.by_name.get(&reference.target).copied();
            let items = module.items.iter().zip(0..);
            let uses =
                items.flat_map(|(item, user)| item.references.iter().filter_map(named).map(move |used| (used, user)));
            let users = Digraph::new(module.items.len(), uses).reach([caller.item], |_| true);
            let back = call.references.iter().filter(|it| named(it).is_some_and(|used| users[used as usize]));
            Rc::new(back.filter_map(|it| it.argument.split('.').next()).collect())
        };
        self.fed_back.borrow_mut().entry(call).or_insert_with(find).clone()
    }

    fn not_installed(&self, caller: &Instance, output: &str) -> Value {
        // An argument that is made from the module's own outputs would depend on where evaluation began.
        let fed_back = self.fed_back(caller);
        let arguments = self.arguments_where(caller, |name| !fed_back.contains(name));
        let mut value = Value::either(&Value::unknown((&caller.address, output)), [&arguments]);
        value.marks = super::Marks::of(Origin::Module(caller.address.block().into()));
        value.with(&arguments.all_marks().without_lengths())
    }
}

/// Where an expression is written.
struct Place<'p, 'a> {
    evaluator: &'p Evaluator<'a>,
    module: u32,
    each: Option<&'p (Value, Value)>,
}

impl Names for Place<'_, '_> {
    fn reference(&self, root: &str, steps: &[Step]) -> (Value, usize) {
        let Some((name, used)) = referent(root, steps) else { return (Value::unknown(root), 0) };
        let known = match name.as_str() {
            "count.index" | "each.key" => self.each.map(|(key, _)| key.clone()),
            "each.value" => self.each.map(|(_, value)| value.clone()),
            "path.root" => Some(".".into()),
            "path.module" => {
                let directory = &self.evaluator.module(self.module).module.directory;
                Some(if directory.is_empty() { "." } else { directory }.into())
            }
            "terraform.workspace" | "terraform.env" | "tofu.workspace" => Some(self.evaluator.workspace()),
            _ => self.evaluator.named(self.module, &name),
        };
        (known.unwrap_or_else(|| Value::unknown(name)), used)
    }

    fn attribute(&self, instance: &Arc<Instance>, name: &str) -> Option<Value> {
        let evaluator = self.evaluator;
        if instance.address.object == Object::Module {
            let Some(inside) = evaluator.inside(instance) else { return Some(evaluator.not_installed(instance, name)) };
            return evaluator.named(inside, &format!("output.{name}"));
        }
        Some(evaluator.attribute(instance, name))
    }

    fn function(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        self.evaluator.objects?.function(name, arguments)
    }

    fn recall(&self, span: Span) -> Option<Value> {
        self.each.and_then(|_| self.evaluator.shared.borrow().get(&(self.module, span)).cloned())
    }

    fn remember(&self, span: Span, value: &Value) {
        self.evaluator.shared.borrow_mut().extend(self.each.map(|_| ((self.module, span), value.clone())));
    }

    fn has_precise_try(&self) -> bool {
        self.evaluator.objects.is_none_or(Objects::has_precise_try)
    }

    fn attributes(&self, instance: &Arc<Instance>) -> Value {
        let Some(inside) = self.evaluator.inside(instance).filter(|_| instance.address.object == Object::Module) else {
            return Value::computed("attributes", &self.attribute(instance, "id"));
        };
        let items = &self.evaluator.module(inside).module.items;
        let output =
            |item: &Item| Some((item.name.strip_prefix("output.")?.into(), self.evaluator.named(inside, &item.name)?));
        Value::map(items.iter().filter_map(output))
    }
}

/// The name that a traversal starts with, and the number of steps in it.
fn referent(root: &str, steps: &[Step]) -> Option<(String, usize)> {
    match (root, steps) {
        ("resource", [Step::Name(type_name), Step::Name(name), ..]) => Some((format!("{type_name}.{name}"), 2)),
        ("data" | "ephemeral", [Step::Name(type_name), Step::Name(name), ..]) => {
            Some((format!("{root}.{type_name}.{name}"), 2))
        }
        (_, [Step::Name(name), ..]) => Some(([root, ".", name].concat(), 1)),
        _ => None,
    }
}

impl Value {
    /// An attribute that only the provider knows.
    pub fn of_attribute(address: &Arc<Address>, name: &str) -> Value {
        let mut value = Value::unknown((address, name)).with_origin(Origin::Attribute(address.clone(), name.into()));
        // No two objects share these.
        if let (Data::Unknown(unknown), "id" | "arn" | "self_link", true) =
            (&mut value.data, name, address.is_managed())
        {
            (unknown.outline, unknown.is_identity) = (super::value::fingerprint((address.type_name(), name)), true);
        }
        value
    }
}
