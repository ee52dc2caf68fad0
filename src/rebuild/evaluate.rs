//! Works out `count` and `for_each` from literals, locals, defaults and `.tfvars`. Everything else is unknown.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ConfigGraph;
use super::config::Kind;
use crate::model::config::{Item, ItemKind, Repetition};
use crate::model::variables::Variable;
use crate::read::config::syntax::{self, Attribute, Expr, ExprKind, Step};
use crate::terraform::address::{Address, Key, ModuleStep, Object, join};

/// Longer chains of locals and variables are unknown.
const MOST_STEPS: usize = 32;
/// Blocks with more instances are unknown.
const MOST_INSTANCES: usize = 100_000;

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Unknown,
    Bool(bool),
    Number(usize),
    Text(String),
    List(Arc<List>),
    Map(Arc<[(String, Value)]>),
    /// `length(list)`. If not `always`, a condition that is not known may make it 0.
    Length {
        list: Arc<List>,
        always: bool,
    },
}

/// A list as written in one place: two counts follow the same list if they hold the same `Arc`.
pub struct List {
    pub items: Vec<Value>,
    /// The variable, local value or argument that spells it out.
    pub name: String,
    /// It may hold secrets, as it is marked sensitive or comes from a `.tfvars` file.
    pub private: bool,
}

impl Value {
    /// Every string in it.
    pub fn words(&self) -> Vec<&str> {
        match self {
            Value::Text(text) => vec![text],
            Value::List(list) => list.items.iter().flat_map(Value::words).collect(),
            Value::Map(entries) => entries.iter().flat_map(|(_, value)| value.words()).collect(),
            _ => Vec::new(),
        }
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        let Value::Map(entries) = self else { return None };
        entries.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    fn keys(&self, repetition: Repetition) -> Option<Vec<Key>> {
        let indexes = |count: usize| (count <= MOST_INSTANCES).then(|| (0..count as u64).map(Key::Index).collect());
        let text = |item: &Value| if let Value::Text(text) = item { Some(Key::Text(text.clone())) } else { None };
        match (repetition, self) {
            (Repetition::Count, Value::Number(count)) => indexes(*count),
            (Repetition::Count, Value::Length { list, always: true }) => indexes(list.items.len()),
            (Repetition::ForEach, Value::List(list)) => list.items.iter().map(text).collect(),
            (Repetition::ForEach, Value::Map(entries)) => {
                Some(entries.iter().map(|(key, _)| Key::Text(key.clone())).collect())
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
struct Scope<'s> {
    call: u32,
    name: &'s str,
    private: bool,
    depth: usize,
}

pub struct Evaluator<'a> {
    graph: &'a ConfigGraph<'a>,
    known: RefCell<FxHashMap<(u32, &'a str), Value>>,
    settings: OnceCell<Vec<Attribute>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(graph: &'a ConfigGraph<'a>) -> Evaluator<'a> {
        Evaluator { graph, known: RefCell::default(), settings: OnceCell::new() }
    }

    /// The list whose length is the `count` of a resource or module call.
    pub fn counted_list(&self, address: &Address) -> Option<Arc<List>> {
        let (call, item) = self.declaration(address)?;
        if let Value::Length { list, .. } = self.item(call, item, 0) { Some(list) } else { None }
    }

    /// Every instance that the configuration asks for of a resource block.
    pub fn instances(&self, vertex: u32) -> Option<Vec<Address>> {
        let block = self.graph.address(vertex);
        let mut modules = vec![Vec::new()];
        for (depth, step) in block.module.iter().enumerate() {
            let keys = self.keys(&call_address(&block.module[..=depth]))?;
            if modules.len() * keys.len() > MOST_INSTANCES {
                return None;
            }
            let inside = |outer: &Vec<ModuleStep>, key| [&outer[..], &[ModuleStep { key, ..step.clone() }]].concat();
            modules = modules.iter().flat_map(|outer| keys.iter().map(|key| inside(outer, key.clone()))).collect();
        }
        let keys = if modules.is_empty() { Vec::new() } else { self.keys(&block)? };
        let instance = |module: &Vec<ModuleStep>, key| Address { module: module.clone(), ..block.with_key(key) };
        (modules.len() * keys.len() <= MOST_INSTANCES)
            .then(|| modules.iter().flat_map(|module| keys.iter().map(|key| instance(module, key.clone()))).collect())
    }

    /// Whether each key of the address is of the kind that its block takes, as far as the blocks can be seen.
    pub fn allows_keys(&self, address: &Address) -> bool {
        let allows = |address: &Address, key: &Option<Key>| {
            self.declaration(address).is_none_or(|(_, item)| {
                matches!(
                    (repetition(item), key),
                    (Repetition::Single, None)
                        | (Repetition::Count, Some(Key::Index(_)))
                        | (Repetition::ForEach, Some(Key::Text(_)))
                )
            })
        };
        let mut calls = address.module.iter().enumerate();
        allows(address, &address.key)
            && calls.all(|(depth, step)| allows(&call_address(&address.module[..=depth]), &step.key))
    }

    fn keys(&self, address: &Address) -> Option<Vec<Option<Key>>> {
        let (call, item) = self.declaration(address)?;
        match repetition(item) {
            Repetition::Single => Some(vec![None]),
            repetition => Some(self.item(call, item, 0).keys(repetition)?.into_iter().map(Some).collect()),
        }
    }

    /// The `resource` or `module` block of an address, and the call that it stands in.
    fn declaration(&self, address: &Address) -> Option<(u32, &'a Item)> {
        let (config, vertex) = (self.graph.config, &self.graph.vertices[self.graph.block(address)? as usize]);
        let (call, item) = match vertex.kind {
            Kind::Item(item) => (vertex.call, item),
            _ => config.calls[vertex.call as usize].caller?,
        };
        Some((call, &config.module(call)?.items[item as usize]))
    }

    /// The value of a local or variable, or a block's `count` or `for_each`.
    fn item(&self, call: u32, item: &'a Item, depth: usize) -> Value {
        if let Some(known) = self.known.borrow().get(&(call, item.name.as_str())) {
            return known.clone();
        }
        let value = (depth < MOST_STEPS).then(|| self.work_out(call, item, depth + 1)).flatten().unwrap_or_default();
        self.known.borrow_mut().insert((call, &item.name), value.clone());
        value
    }

    fn work_out(&self, call: u32, item: &'a Item, depth: usize) -> Option<Value> {
        let config = self.graph.config;
        let body = syntax::block_of(config.module(call)?, item)?.body;
        let name = join(&config.calls[call as usize].path, &item.name);
        let private = body.value("sensitive").is_some_and(|sensitive| sensitive.as_bool() != Some(false));
        let scope = Scope { call, name: &name, private, depth };
        match (&item.kind, config.calls[call as usize].caller) {
            (ItemKind::Local, _) => self.expression(&body.attributes.first()?.value, scope),
            (ItemKind::Variable { .. }, caller) => {
                let variable = item.name.strip_prefix("var.")?;
                if let Some((caller, block)) = caller {
                    let outside = config.module(caller)?;
                    if let Some(argument) =
                        syntax::block_of(outside, &outside.items[block as usize])?.body.value(variable)
                    {
                        return self.expression(argument, Scope { call: caller, ..scope });
                    }
                } else if let Some(setting) = self.settings().iter().rfind(|setting| setting.name == variable) {
                    return self.expression(&setting.value, Scope { private: true, ..scope });
                }
                self.expression(body.value("default")?, scope)
            }
            _ => self.expression(body.value("count").or(body.value("for_each"))?, Scope { private: false, ..scope }),
        }
    }

    fn settings(&self) -> &[Attribute] {
        let files = &self.graph.config.variable_files;
        let values = |file: &Variable| match file {
            Variable::File { path, bytes } => syntax::variable_values(&syntax::variable_file(path, bytes)).ok(),
            _ => None,
        };
        self.settings.get_or_init(|| files.iter().filter_map(values).flatten().collect())
    }

    fn expression(&self, expression: &Expr, scope: Scope) -> Option<Value> {
        let value = |part: &Expr| self.expression(part, scope).unwrap_or_default();
        Some(match &expression.unwrapped().kind {
            ExprKind::Bool(flag) => Value::Bool(*flag),
            ExprKind::Number(number) if *number >= 0.0 && number.fract() == 0.0 => Value::Number(*number as usize),
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::List(items) => Value::List(Arc::new(List {
                items: items.iter().map(value).collect(),
                name: scope.name.to_owned(),
                private: scope.private,
            })),
            ExprKind::Object(entries) => {
                let entry = |(key, item): &(Expr, Expr)| Some((key.as_text()?.to_owned(), value(item)));
                Value::Map(entries.iter().map(entry).collect::<Option<_>>()?)
            }
            ExprKind::Traversal(root, steps) => self.traversal(root, steps, scope)?,
            ExprKind::Call(function, arguments) => match (function.as_str(), value(arguments.first()?)) {
                ("length", Value::List(list)) => Value::Length { list, always: true },
                ("length", Value::Map(entries)) => Value::Number(entries.len()),
                ("toset" | "tolist" | "tomap", collection) => collection,
                _ => return None,
            },
            ExprKind::Conditional(parts) => match [0, 1, 2].map(|part| value(&parts[part])) {
                [Value::Bool(true), chosen, _] | [Value::Bool(false), _, chosen] => chosen,
                [_, Value::Length { list, .. }, Value::Number(0)]
                | [_, Value::Number(0), Value::Length { list, .. }] => Value::Length { list, always: false },
                _ => return None,
            },
            _ => return None,
        })
    }

    fn traversal(&self, root: &str, steps: &[Step], scope: Scope) -> Option<Value> {
        let (Step::Name(name), rest) = steps.split_first()? else { return None };
        let item = self.graph.config.module(scope.call)?.item(&format!("{root}.{name}"))?;
        let mut value = self.item(scope.call, item, scope.depth);
        if matches!(item.kind, ItemKind::Resource(_) | ItemKind::Call(_)) {
            // A block stands for its instances, of which only the number and the keys are known.
            return match value {
                Value::Length { list, always: true } if rest.is_empty() => Some(Value::List(list)),
                Value::List(_) | Value::Map(_) if rest.is_empty() => Some(value),
                _ => None,
            };
        }
        for step in rest {
            let field = match step {
                Step::Name(name) => name,
                Step::Index(index) => index.as_text()?,
                Step::Splat(_) => return None,
            };
            value = value.field(field)?.clone();
        }
        Some(value)
    }
}

fn repetition(item: &Item) -> Repetition {
    match &item.kind {
        ItemKind::Resource(resource) => resource.repetition,
        ItemKind::Call(call) => call.repetition,
        _ => Repetition::Single,
    }
}

fn call_address(module: &[ModuleStep]) -> Address {
    Address { module: module.to_vec(), object: Object::Module, key: None }
}
