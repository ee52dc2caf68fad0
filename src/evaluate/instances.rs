//! The instances that `count` and `for_each` ask for.

use std::sync::Arc;

use itertools::Itertools;

use super::expression::any_member;
use super::{CountedList, Data, Evaluator, Instance, Origin, Value};
use crate::limits;
use crate::model::config::{Item, ItemKind, Repetition};
use crate::terraform::address::{Address, Key, ModuleStep, Object};

/// An instance that a block asks for. Where keys are not known, one with [`Key::Unknown`] stands for any number.
#[derive(Clone)]
pub struct Expanded {
    pub instance: Arc<Instance>,
    /// Made from the `count` and `for_each` that are not known.
    pub unknown_by: Option<Value>,
}

impl Evaluator<'_> {
    /// Every instance of a resource block or module call, in every instance of the modules around it.
    pub fn instances(&self, block: &Address) -> Option<Vec<Address>> {
        let known = |it: Expanded| it.unknown_by.is_none().then(|| Address::clone(&it.instance.address));
        self.expand(block)?.into_iter().map(known).collect()
    }

    /// The same, as far as they are known.
    pub fn expansion(&self, block: &Address) -> Vec<Expanded> {
        self.expand(block).unwrap_or_default()
    }

    fn expand(&self, block: &Address) -> Option<Vec<Expanded>> {
        let calls = block.module.iter().map(|step| step.name.as_str());
        let path = calls.take(block.places() - 1).collect_vec();
        let known = self.module_instances.borrow().get(&path.join(".")).cloned();
        let (skipped, mut level) = (known.as_ref().map_or(0, |_| path.len()), known);
        for (depth, name) in names(block).enumerate().skip(skipped) {
            if let Some(calls) = level.as_ref().filter(|_| depth == path.len() && skipped == 0) {
                self.module_instances.borrow_mut().insert(path.join("."), calls.clone());
            }
            let inside = |call: Expanded| Some((self.inside(&call.instance)?, call.unknown_by));
            let modules = level.map_or(Some(vec![(0, None)]), |calls| calls.into_iter().map(inside).collect())?;
            let mut instances = Vec::new();
            for (module, unknown_by) in modules {
                let item = *self.module(module).module.by_name.get(&name)?;
                let (keys, unknown_by) = match self.keys(module, item) {
                    Some(keys) if instances.len() + keys.len() <= limits::INSTANCES => (keys, unknown_by),
                    _ => {
                        let by = Value::computed("keys", unknown_by.iter().chain([&self.repeated_over(module, item)]));
                        (vec![None], Some(by))
                    }
                };
                let expanded =
                    |key| Expanded { instance: self.instance(module, item, key), unknown_by: unknown_by.clone() };
                instances.extend(keys.into_iter().map(expanded));
            }
            level = Some(instances);
        }
        level
    }

    /// The `count` or `for_each` of a block, in the module instance that the address names.
    pub fn repetition(&self, address: &Address) -> Value {
        self.declaration(address)
            .map_or_else(|| Value::unknown(address), |(module, item)| self.repeated_over(module, item))
    }

    /// The lists that a resource or module call has an instance for each position of, by its `count` or, where the
    /// address has a string for a key, by its `for_each`.
    pub fn counted_lists(&self, address: &Address) -> Vec<Arc<CountedList>> {
        let over = self.repetition(address);
        let kind = self.declaration(address).map(|(module, item)| repetition(self.item(module, item)));
        let is_counted = |list: &CountedList| match (kind, address.has_text_key_in(address), &over.data) {
            (Some(Repetition::Count), false, Data::Unknown(_)) => !list.items.is_empty(),
            (Some(Repetition::Count), false, _) => over.to_index() == Some(list.items.len()),
            (Some(Repetition::ForEach), true, Data::Map(entries)) => {
                entries.members.len() == list.items.len()
                    && (0..list.items.len()).all(|index| over.field(&index.to_string()).is_some())
            }
            _ => false,
        };
        let lists =
            over.origins().into_iter().filter_map(|it| if let Origin::Length(it) = it { Some(it) } else { None });
        lists.filter(|list| is_counted(list)).collect()
    }

    /// Whether each key of the address is of the kind that its block takes, as far as the blocks can be seen.
    pub fn allows_keys(&self, address: &Address) -> bool {
        let mut call = Some(0);
        names(address).zip(address.module.iter().map(|step| &step.key).chain([&address.key])).all(|(name, key)| {
            let Some((outer, module)) = call.and_then(|call| Some((call, self.config.module(call)?))) else {
                return true;
            };
            let Some(&item) = module.by_name.get(&name) else { return call.take().is_some() };
            call = self.callee(outer, item);
            matches!(
                (repetition(&module.items[item as usize]), key),
                (Repetition::Single, None)
                    | (Repetition::Count, Some(Key::Index(_)))
                    | (Repetition::ForEach, Some(Key::Text(_)))
            )
        })
    }

    /// The instance at an address, whether or not its key is asked for. A missing key stands for any.
    pub fn instance_at(&self, address: &Address) -> Option<Arc<Instance>> {
        let (module, item) = self.declaration(address)?;
        let key = if address.object == Object::Module { &address.module.last()?.key } else { &address.key };
        Some(self.instance(module, item, key.clone()))
    }

    /// The module instance and item that declare an address.
    fn declaration(&self, address: &Address) -> Option<(u32, u32)> {
        let (outer, name) = match (&address.object, address.module.split_last()) {
            (Object::Module, Some((call, outer))) => (outer, format!("module.{}", call.name)),
            (object, _) => (&address.module[..], object.to_string()),
        };
        let module = self.module_at(outer)?;
        Some((module, *self.module(module).module.by_name.get(&name)?))
    }

    pub(super) fn module_at(&self, path: &[ModuleStep]) -> Option<u32> {
        path.iter().try_fold(0, |module, step| {
            let item = *self.module(module).module.by_name.get(&format!("module.{}", step.name))?;
            self.inside(&self.instance(module, item, step.key.clone()))
        })
    }

    fn instance(&self, module: u32, item: u32, key: Option<Key>) -> Arc<Instance> {
        let declared = self.item(module, item);
        let key = key.or((repetition(declared) != Repetition::Single).then_some(Key::Unknown));
        let each = key.as_ref().map(|key| {
            let over = self.repeated_over(module, item);
            let key = match key {
                Key::Index(index) => return (Value::from(*index as usize), Value::NULL),
                Key::Text(text) => Value::from(text.as_str()),
                Key::Unknown => return any_member(&over),
            };
            let value = match key.as_text().and_then(|key| over.field(key)) {
                Some(value) => value.clone(),
                None if over.items().is_some() => key.clone(),
                None => Value::computed("[]", [&over, &key]),
            };
            (key, value.with(&over.marks.without_lengths()))
        });
        let mut address = Address::parse(&declared.name);
        match address.module.last_mut() {
            Some(call) => call.key = key,
            None => address.key = key,
        }
        address.module.splice(..0, self.module(module).path().iter().cloned());
        Arc::new(Instance { address: Arc::new(address), module, item, each })
    }

    /// The value of `count` or `for_each`, or else of OpenTofu's `enabled`.
    fn repeated_over(&self, module: u32, item: u32) -> Value {
        self.repetitions.get((module, item), || {
            let block = self.block(self.module(module).module, self.item(module, item));
            let enabled = block.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.value("enabled"));
            let written = block.body.value("count").or(block.body.value("for_each")).or(enabled);
            written.map_or(true.into(), |expr| {
                self.in_scope(module, None, |scope| {
                    let value = scope.whole(expr);
                    scope.opened(value)
                })
            })
        })
    }

    fn keys(&self, module: u32, item: u32) -> Option<Vec<Option<Key>>> {
        let over = self.repeated_over(module, item);
        // Terraform refuses such keys, and they must not be shown.
        let is_secret = over.marks.sensitive || over.items().is_some() && over.all_marks().sensitive;
        let text = |key: Option<&str>| Some(Some(Key::Text(key?.to_owned())));
        let keys: Vec<_> = match (repetition(self.item(module, item)), &over.data) {
            (Repetition::Single, _) => over.to_bool()?.then_some(None).into_iter().collect(),
            (Repetition::Count, _) => {
                // 0.11 takes a boolean.
                let count =
                    over.to_index().or(over.to_bool().map(usize::from)).filter(|&it| it <= limits::INSTANCES)?;
                (0..count as u64).map(|index| Some(Key::Index(index))).collect()
            }
            _ if is_secret => return None,
            (_, Data::Map(entries)) => entries.members.keys().map(|key| text(Some(key))).collect::<Option<_>>()?,
            _ => over.items()?.iter().map(|item| text(item.as_text())).collect::<Option<_>>()?,
        };
        self.budget.apart(|| self.budget.spend(16 * keys.len())).then_some(keys)
    }

    /// What the name of a resource or module call stands for.
    pub(super) fn all_instances(&self, module: u32, item: u32) -> Value {
        let (over, declared) = (self.repeated_over(module, item), self.item(module, item));
        let Some(keys) = self.keys(module, item) else {
            // It changes with any of the instances.
            let any = Value::from(Data::Instance(self.instance(module, item, None)));
            let any = self.objects.map(|_| self.in_scope(module, None, |scope| scope.opened(any)));
            return Value::either(&Value::computed((self.module(module).path(), &declared.name), [&over]), &any);
        };
        let mut instances =
            keys.iter().map(|key| Value::from(Data::Instance(self.instance(module, item, key.clone()))));
        let name = |key: &Option<Key>| if let Some(Key::Text(key)) = key { Some(key.as_str().into()) } else { None };
        let all = match repetition(declared) {
            Repetition::Single => instances.next().unwrap_or(Value::NULL),
            Repetition::Count => Value::list(instances),
            Repetition::ForEach => Value::map(keys.iter().filter_map(name).zip(instances).collect_vec()),
        };
        all.with(&over.marks)
    }
}

/// The names of the items on the way to an address, each in the module that the one before calls.
fn names(address: &Address) -> impl Iterator<Item = String> {
    let object = (address.object != Object::Module).then(|| address.object.to_string());
    address.module.iter().map(|step| format!("module.{}", step.name)).chain(object)
}

pub(super) fn repetition(item: &Item) -> Repetition {
    match &item.kind {
        ItemKind::Resource(resource) => resource.repetition,
        ItemKind::Call(call) => call.repetition,
        _ => Repetition::Single,
    }
}
