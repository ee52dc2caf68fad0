//! What happens to one instance, and what that makes of its attributes.

use std::sync::Arc;

use super::compare::{Comparison, Difference};
use super::lifecycle::{self, Ignored};
use super::planner::{Doubt, Planner};
use crate::evaluate::{Data, Evaluator, Instance, Marks, Objects, Value};
use crate::model::plan::{self, Action, Path, ReplaceReason};
use crate::model::syntax::{Expr, ExprKind, Step};
use crate::providers::Class;

#[derive(Clone, Default)]
pub struct Outcome {
    pub action: Action,
    pub reason: Option<ReplaceReason>,
    /// The paths that change.
    pub changed: Vec<Path>,
    pub forced_by: Vec<Path>,
    /// Also those that may not be.
    pub differences: Vec<Difference>,
    pub object: Option<usize>,
}

impl Planner<'_, '_> {
    pub fn outcome(&self, evaluator: &Evaluator, instance: &Arc<Instance>) -> Arc<Outcome> {
        if let Some(known) = self.outcomes.borrow().get(&instance.address) {
            return known.clone();
        }
        let object = self.before.object_at(&instance.address);
        self.outcomes.borrow_mut().insert(instance.address.clone(), Arc::new(Outcome { object, ..Outcome::default() }));
        let outcome = match object {
            _ if !instance.address.is_managed() => self.read(evaluator, instance, object),
            Some(object) => self.change(evaluator, instance, object),
            // It may exist already.
            None if self.imported.contains(&instance.address.block()) || self.before.may_hold(&instance.address) => {
                let changes = self.falls_badly(&instance.address, Doubt::Exists, &Marks::NONE);
                Outcome { action: if changes { Action::Create } else { Action::NoOp }, ..Outcome::default() }
            }
            None => Outcome { action: Action::Create, ..Outcome::default() },
        };
        // While the values before it are at hand, so that no chain of resources is followed in one go.
        evaluator.arguments_of(instance);
        let outcome = Arc::new(Outcome { object, ..outcome });
        self.outcomes.borrow_mut().insert(instance.address.clone(), outcome.clone());
        outcome
    }

    pub fn differences(&self, evaluator: &Evaluator, instance: &Instance, object: usize) -> Vec<Difference> {
        let class = if instance.address.is_managed() { Class::Resource } else { Class::Data };
        let schema = instance.address.type_name().and_then(|name| self.providers.schema(class, name));
        let ignored = &Ignored::of(&evaluator.block_of(instance));
        let (old, new) = (self.before.attributes(object), evaluator.arguments_of(instance));
        if old.is_unknown() || new.is_unknown() {
            return vec![Difference { path: Path::default(), is_sure: false, before: old.clone(), after: new }];
        }
        let with_state = self.before.earlier.is_none();
        // An earlier revision leaves its defaults out too.
        let old = if with_state { old.clone() } else { self.with_defaults(instance, old.clone()) };
        Comparison { with_state, ignored }.differences(&old, &self.with_defaults(instance, new), schema)
    }

    fn with_defaults(&self, instance: &Instance, arguments: Value) -> Value {
        let defaults = instance.address.type_name().into_iter().flat_map(|name| self.providers.defaults(name));
        let left_out = defaults.filter(|(name, _)| arguments.field(name).is_none_or(Value::is_null));
        let added: Vec<_> = left_out.map(|(name, value)| (name.into(), Value::from(value))).collect();
        match arguments.entries().filter(|_| !added.is_empty()) {
            Some(given) => Value::map(given.clone().into_iter().chain(added)),
            None => arguments,
        }
    }

    fn read(&self, evaluator: &Evaluator, instance: &Instance, object: Option<usize>) -> Outcome {
        let is_deferred = self.graph.block(&instance.address).is_some_and(|vertex| {
            let is_pending =
                || lifecycle::deferring(self.graph, vertex).iter().any(|it| self.pending.borrow().contains(it));
            *self.deferring.borrow_mut().entry(vertex).or_insert_with(is_pending)
        });
        if is_deferred || evaluator.arguments_of(instance).is_after_apply() {
            return Outcome { action: Action::Read, ..Outcome::default() };
        }
        // State also holds the defaults of what is not set.
        let is_set =
            |it: &Difference| it.path.names().next().is_none_or(|name| evaluator.argument_of(instance, name).is_some());
        let differences = object.into_iter().flat_map(|object| self.differences(evaluator, instance, object));
        let changed = differences.filter(|it| {
            it.is_sure
                || self.before.earlier.is_some()
                || is_set(it) && self.falls_badly(&instance.address, Doubt::Changes(it.path.clone()), &it.marks())
        });
        Outcome { changed: changed.map(|it| it.path).collect(), ..Outcome::default() }
    }

    fn change(&self, evaluator: &Evaluator, instance: &Arc<Instance>, object: usize) -> Outcome {
        let (address, mut outcome) = (&instance.address, Outcome::default());
        let type_name = address.type_name().unwrap_or_default();
        let differences = self.differences(evaluator, instance, object);
        for difference @ Difference { path, is_sure, .. } in &differences {
            let dotted = path.to_string();
            let is_sure =
                *is_sure && (self.before.earlier.is_some() || self.providers.perpetual(type_name, &dotted).is_none());
            if !is_sure && !self.falls_badly(address, Doubt::Changes(path.clone()), &difference.marks()) {
                continue;
            }
            let replaces = self.providers.replaces(type_name, &dotted);
            if replaces.unwrap_or_else(|| self.falls_badly(address, Doubt::Replaces(path.clone()), &Marks::NONE)) {
                outcome.forced_by.push(path.clone());
            }
            outcome.changed.push(path.clone());
        }
        outcome.differences = differences;
        let block = evaluator.block_of(instance);
        let mut triggers = lifecycle::entries(&block, "replace_triggered_by");
        if self.before.stored.state.objects[object].tainted {
            outcome.reason = Some(ReplaceReason::Tainted);
        } else if triggers.any(|trigger| self.is_triggered(evaluator, instance, trigger)) {
            outcome.reason = Some(ReplaceReason::Triggered);
        }
        outcome.action = match (outcome.reason.is_some() || !outcome.forced_by.is_empty(), outcome.changed.is_empty()) {
            (true, _) => Action::Replace,
            (_, false) => Action::Update,
            _ => Action::NoOp,
        };
        outcome
    }

    /// An entry of `replace_triggered_by` names instances, or an attribute of one.
    fn is_triggered(&self, evaluator: &Evaluator, instance: &Instance, trigger: &Expr) -> bool {
        let ExprKind::Traversal(root, steps) = &trigger.kind else { return false };
        let attribute = steps
            .iter()
            .enumerate()
            .skip(1)
            .find_map(|(at, step)| if let Step::Name(name) = step { Some((at, name)) } else { None });
        let kind = ExprKind::Traversal(root.clone(), steps[..attribute.map_or(steps.len(), |(at, _)| at)].to_vec());
        let named = evaluator.value_in(instance, &Expr { span: trigger.span, kind });
        named.members().chain([&named]).any(|member| match &member.data {
            Data::Instance(other) => {
                let outcome = self.outcome(evaluator, other);
                let differs = |(_, name): (usize, &String)| {
                    self.attribute(evaluator, other, name).is_after_apply()
                        || outcome.changed.iter().any(|path| path.names().next() == Some(name))
                };
                matches!(outcome.action, Action::Update | Action::Replace) && attribute.is_none_or(differs)
            }
            Data::Unknown(_) => self.falls_badly(&instance.address, Doubt::Replaces(Path::default()), &member.marks),
            _ => false,
        })
    }
}

impl Objects for Planner<'_, '_> {
    fn attribute(&self, evaluator: &Evaluator, instance: &Arc<Instance>, name: &str) -> Value {
        let (address, outcome) = (&instance.address, self.outcome(evaluator, instance));
        let (type_name, is_managed) = (address.type_name().unwrap_or_default(), address.is_managed());
        let stays = match outcome.action {
            Action::NoOp => outcome.changed.is_empty(),
            Action::Update => !outcome.changed.iter().any(|path| path.names().next() == Some(name)),
            _ => false,
        };
        let configured = evaluator.configured(instance, name);
        let schema = self.providers.attribute(if is_managed { Class::Resource } else { Class::Data }, type_name, name);
        let is_computed = configured.is_none() && schema.is_none_or(|attribute| attribute.computed);
        let unknown = || Value::computed("changed", [&Value::of_attribute(address, name)]);
        match (outcome.object.filter(|_| stays), outcome.action) {
            (Some(_), Action::Update) if (type_name, name) == ("terraform_data", "output") => unknown().after_apply(),
            // Some are worked out anew in an update, such as a version.
            (Some(object), Action::Update) if is_computed && self.providers.may_change_in_update(type_name, name) => {
                let may_change =
                    self.falls_badly(address, Doubt::Changes(Path(vec![plan::Step::Name(name.into())])), &Marks::NONE);
                if may_change { unknown() } else { self.before.attribute(object, name) }
            }
            (Some(object), _) => self.before.attribute(object, name),
            (None, Action::Create | Action::Replace | Action::Read) if is_computed => {
                Value::of_attribute(address, name).after_apply()
            }
            _ => configured.unwrap_or_else(unknown),
        }
    }

    fn default(&self, name: &str, value: Value) -> Value {
        self.surroundings.default(name, value)
    }

    fn function(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        self.surroundings.function(name, arguments)
    }

    fn has_precise_try(&self) -> bool {
        self.surroundings.has_precise_try()
    }
}
