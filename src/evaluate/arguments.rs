//! The arguments and nested blocks of one instance, as values.

use itertools::Itertools;

use super::expression::{Scope, members};
use super::{Evaluator, Instance, Marks, Value};
use crate::model::syntax::{Block, Body, Expr};
use crate::terraform::address::{Address, Object};

/// What Terraform reads itself, and passes to no provider.
const RESOURCE_SETTINGS: [&str; 7] =
    ["count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection"];
const CALL_SETTINGS: [&str; 5] = ["count", "for_each", "depends_on", "providers", "lifecycle"];

impl Evaluator<'_> {
    /// An argument of a resource or module call, null if it is not set. Nested blocks make a list of maps.
    pub fn argument(&self, address: &Address, name: &str) -> Value {
        let value = self.instance_at(address).map(|instance| self.argument_of(&instance, name).unwrap_or(Value::NULL));
        value.unwrap_or_else(|| Value::unknown((address, name)))
    }

    /// All arguments, as a map.
    pub fn arguments(&self, address: &Address) -> Value {
        self.instance_at(address).map_or_else(|| Value::unknown(address), |instance| self.arguments_of(&instance))
    }

    pub fn arguments_of(&self, instance: &Instance) -> Value {
        self.arguments_where(instance, |_| true)
    }

    pub(super) fn arguments_where(&self, instance: &Instance, is_wanted: impl Fn(&str) -> bool) -> Value {
        let block = self.block_of(instance);
        let settings = if instance.address.object == Object::Module { &CALL_SETTINGS[..] } else { &RESOURCE_SETTINGS };
        let names = names(&block.body).filter(|name| !settings.contains(name) && is_wanted(name));
        Value::map(names.filter_map(|name| Some((name.into(), self.argument_of(instance, name)?))))
    }

    pub fn argument_of(&self, instance: &Instance, name: &str) -> Option<Value> {
        let block = self.block_of(instance);
        names(&block.body).contains(&name).then(|| {
            self.arguments.get((instance.address.clone(), name.to_owned()), || {
                self.in_scope(instance.module, Some(instance), |scope| argument(scope, &block.body, name))
            })
        })
    }

    /// The value of an expression that is written in an instance's block.
    pub fn value_in(&self, instance: &Instance, expr: &Expr) -> Value {
        self.in_scope(instance.module, Some(instance), |scope| scope.whole(expr))
    }
}

fn names(body: &Body) -> impl Iterator<Item = &str> {
    let attributes = body.attributes.iter().map(|attribute| attribute.name.as_str());
    attributes.chain(body.blocks.iter().map(Block::made_kind).unique())
}

fn argument(scope: &mut Scope, body: &Body, name: &str) -> Value {
    if let Some(expr) = body.value(name) {
        return scope.whole(expr);
    }
    let (mut made, mut unknown_by, mut marks) = (Vec::new(), Vec::new(), Marks::NONE);
    for block in body.blocks.iter().filter(|block| block.made_kind() == name) {
        let Some(collection) = block.body.value("for_each").filter(|_| block.kind == "dynamic") else {
            made.push(object(scope, &block.body));
            continue;
        };
        let collection = scope.whole(collection);
        marks.add(&collection.marks.without_lengths());
        let members = members(&collection).filter(|members| scope.budget.spend(16 * members.len()));
        if members.is_none() || collection.is_unknown() {
            unknown_by.push(collection);
        }
        let iterator = block.body.value("iterator").and_then(Expr::as_address).unwrap_or_else(|| name.to_owned());
        for (key, value) in members.into_iter().flatten() {
            scope.bound.push((iterator.clone(), Value::map([("key".into(), key), ("value".into(), value)])));
            made.extend(block.body.blocks_of("content").map(|content| object(scope, &content.body)));
            scope.bound.pop();
        }
    }
    if unknown_by.is_empty() { Value::list(made) } else { Value::either(&Value::computed(name, &unknown_by), &made) }
        .with(&marks)
}

fn object(scope: &mut Scope, body: &Body) -> Value {
    Value::map(names(body).map(|name| (name.into(), argument(scope, body, name))).collect_vec())
}
