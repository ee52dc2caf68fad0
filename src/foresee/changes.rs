//! Decides what happens to each instance, with every doubt falling one way.

use std::cell::RefCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::before::Before;
use super::compare::{self, Comparison, Difference};
use super::lifecycle::{self, Ignored};
use super::look_alikes;
use super::surroundings::Surroundings;
use crate::evaluate::{Data, Evaluator, Expanded, Instance, Marks, Objects, Origin, Value};
use crate::graph::Digraph;
use crate::model::config::ItemKind;
use crate::model::plan::{self, Action, Change, Extent, Path, Plan, ReplaceReason};
use crate::model::syntax::{Expr, ExprKind, Step};
use crate::providers::{Class, Providers};
use crate::rebuild::ConfigGraph;
use crate::terraform::address::{Address, Key, Mode, join};

#[derive(Clone, Copy, PartialEq)]
pub enum Assume {
    Least,
    Most,
}

/// Something about one instance that the inputs do not settle.
pub struct Open {
    pub address: Arc<Address>,
    pub doubt: Doubt,
    /// The variables that have no sure value, and play a part in it.
    pub variables: Vec<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Doubt {
    /// Whether its `count` or `for_each` still asks for it.
    Leaves,
    /// Whether there is such an instance at all.
    Exists,
    /// Whether that argument changes.
    Changes(Path),
    /// Whether the provider replaces the object for that argument.
    Replaces(Path),
}

#[derive(Clone, Default)]
struct Outcome {
    action: Action,
    reason: Option<ReplaceReason>,
    /// The paths that change.
    changed: Vec<Path>,
    forced_by: Vec<Path>,
    /// Also those that may not be.
    differences: Vec<Difference>,
    object: Option<usize>,
}

pub struct Planned {
    pub plan: Plan,
    pub look_alikes: Vec<(Address, Address)>,
    /// The doubts that were met.
    pub open: Vec<Open>,
    pub unseen: Vec<String>,
}

pub struct Planner<'a, 'b> {
    assume: Assume,
    graph: &'a ConfigGraph<'a>,
    before: &'a Before<'b>,
    surroundings: &'a Surroundings<'a>,
    providers: &'a Providers,
    /// The blocks that `import` blocks fill.
    imported: FxHashSet<String>,
    outcomes: RefCell<FxHashMap<Arc<Address>, Arc<Outcome>>>,
    /// The resource blocks in which something changes, as far as they have been planned.
    pending: RefCell<FxHashSet<u32>>,
    deferring: RefCell<FxHashMap<u32, bool>>,
    open: RefCell<Vec<Open>>,
}

/// The resources and data sources, each after all that it waits for. `None` if there is a cycle.
pub fn in_order(graph: &ConfigGraph) -> Option<Vec<u32>> {
    let places =
        Digraph::new(graph.vertices.len(), graph.arcs.iter().map(|arc| (arc.to, arc.from))).component_numbers();
    let is_stored =
        |&vertex: &u32| graph.resource(vertex).is_some_and(|it| matches!(it.mode, Mode::Managed | Mode::Data));
    let stored = (0..graph.vertices.len() as u32).filter(is_stored).sorted_by_key(|&vertex| places[vertex as usize]);
    places.iter().all_unique().then(|| stored.collect())
}

impl<'a, 'b> Planner<'a, 'b> {
    pub fn new(
        assume: Assume,
        graph: &'a ConfigGraph<'a>,
        before: &'a Before<'b>,
        surroundings: &'a Surroundings<'a>,
        providers: &'a Providers,
    ) -> Planner<'a, 'b> {
        let items = graph.config.calls.iter().flat_map(|call| {
            call.module.iter().flat_map(|module| &module.items).map(move |item| (&call.path, &item.kind))
        });
        let target = |(path, kind): (&String, &ItemKind)| {
            if let ItemKind::Import { to } = kind { Some(join(path, to)) } else { None }
        };
        Planner {
            assume,
            graph,
            before,
            surroundings,
            providers,
            imported: items.filter_map(target).collect(),
            outcomes: RefCell::default(),
            pending: RefCell::default(),
            deferring: RefCell::default(),
            open: RefCell::default(),
        }
    }

    pub fn plan(&self, evaluator: &Evaluator, order: &[u32]) -> Planned {
        let objects = &self.before.stored.state.objects;
        let mut by_block = (0..objects.len()).into_group_map_by(|&object| objects[object].address.block());
        let mut changes = Vec::new();
        for &vertex in order {
            let (block, planned) = (self.graph.address(vertex), changes.len());
            let stored = by_block.remove(&block.to_string()).unwrap_or_default();
            self.plan_block(evaluator, &evaluator.expansion(&block), &stored, &mut changes);
            if changes.len() > planned {
                self.pending.borrow_mut().insert(vertex);
            }
        }
        let (hidden, gone): (Vec<_>, Vec<_>) = by_block
            .into_values()
            .flatten()
            .sorted()
            .partition(|&object| self.graph.is_hidden(&objects[object].address));
        self.plan_block(evaluator, &[], &gone, &mut changes);
        let look_alikes = look_alikes::find(&changes, |old, new| {
            let instance = evaluator.instance_at(new)?;
            let has_text = evaluator.arguments_of(&instance).words().iter().any(|word| !word.is_empty());
            Some((self.differences(evaluator, &instance, self.before.object_at(old)?), has_text))
        });
        let plan = Plan { input: self.graph.config.input.clone(), release: None, complete: true, changes };
        Planned { plan, look_alikes, open: self.open.take(), unseen: self.unseen(evaluator, &hidden) }
    }

    fn plan_block(&self, evaluator: &Evaluator, wanted: &[Expanded], stored: &[usize], changes: &mut Vec<Change>) {
        let mut add = |address: &Address, deposed: Option<&String>, outcome: &Outcome| {
            let change = || Change { deposed: deposed.cloned(), ..self.planned(evaluator, address, outcome) };
            changes.extend((outcome.action != Action::NoOp).then(change));
        };
        let (mut kept, mut unknown) = (FxHashSet::default(), Vec::new());
        for Expanded { instance, unknown_by } in wanted {
            let outcome = self.outcome(evaluator, instance);
            kept.extend(outcome.object);
            let Some(by) = unknown_by else {
                add(&instance.address, None, &outcome);
                continue;
            };
            unknown.push((&instance.address, by));
            let earlier_by = outcome.object.and_then(|object| self.before.unknown_keys(object));
            if earlier_by.is_some_and(|earlier| earlier.fingerprint() != by.fingerprint()) {
                self.falls_badly(&instance.address, Doubt::Leaves, &by.all_marks());
            }
            if outcome.action != Action::NoOp && self.falls_badly(&instance.address, Doubt::Exists, &by.all_marks()) {
                add(&instance.address, None, &outcome);
            }
        }
        for &index in stored.iter().filter(|index| !kept.contains(*index)) {
            let object = &self.before.stored.state.objects[index];
            let address = &object.address;
            let maybe = unknown.iter().find(|(any, _)| object.deposed.is_none() && may_be(any, address));
            if let Some((instance, (_, by))) = maybe.and_then(|maybe| Some((evaluator.instance_at(address)?, maybe))) {
                let outcome = self.outcome(evaluator, &instance);
                if self.falls_badly(&instance.address, Doubt::Leaves, &by.all_marks()) {
                    add(address, None, &outcome);
                }
            } else if address.is_managed() {
                let by = self.before.unknown_keys(index).map(Value::all_marks);
                let action = if self.graph.config.forgets(address, self.graph.release) {
                    Action::Forget
                } else {
                    Action::Delete
                };
                if by.is_none_or(|by| self.falls_badly(&Arc::new(address.clone()), Doubt::Exists, &by)) {
                    add(
                        address,
                        object.deposed.as_ref(),
                        &Outcome { action, object: Some(index), ..Outcome::default() },
                    );
                }
            }
        }
    }

    fn planned(&self, evaluator: &Evaluator, address: &Address, outcome: &Outcome) -> Change {
        let mut differences = outcome.differences.clone();
        // The detector of shifted lists follows values from index to index.
        if address.counters().next().is_some() {
            let whole = match (outcome.action, outcome.object) {
                (Action::Create, _) => evaluator.arguments(address),
                (Action::Delete, Some(object)) => self.before.attributes(object).clone(),
                _ => Value::NULL,
            };
            compare::leaves(&mut Path::default(), &whole, outcome.action == Action::Create, &mut differences);
        }
        let naming =
            address.type_name().and_then(|name| self.providers.naming(name)).filter(|_| outcome.action.replaces());
        let name = naming.map(|naming| naming.argument.split('.').collect_vec()).filter(|path| {
            let arguments = evaluator.arguments(address);
            let step = |value: &Value, name: &&str| {
                Some(value.items().and_then(<[_]>::first).unwrap_or(value).field(name)?.clone())
            };
            // An unknown one may be null.
            path.iter()
                .try_fold(arguments, |value, name| step(&value, name))
                .is_none_or(|name| name.is_null() || name.may_be_null())
        });
        let generated = name.map(|path| plan::Difference {
            path: Path(path.into_iter().map(|name| plan::Step::Name(name.into())).collect()),
            before: plan::Value::Unread,
            after: plan::Value::Unknown,
        });
        Change {
            address: Some(address.clone()),
            action: outcome.action,
            reason: outcome.reason,
            forced_by: outcome.forced_by.clone(),
            differences: differences.iter().map(Difference::planned).chain(generated).collect(),
            extent: Extent::Whole,
            ..Change::default()
        }
    }

    /// Notes a doubt, and says which way it falls.
    fn falls_badly(&self, address: &Arc<Address>, doubt: Doubt, marks: &Marks) -> bool {
        let variables = marks
            .origins()
            .iter()
            .filter_map(|it| if let Origin::Unset(name) = it { Some(name.to_string()) } else { None });
        self.open.borrow_mut().push(Open { address: address.clone(), doubt, variables: variables.collect() });
        self.assume == Assume::Most
    }

    fn outcome(&self, evaluator: &Evaluator, instance: &Arc<Instance>) -> Arc<Outcome> {
        if let Some(known) = self.outcomes.borrow().get(&instance.address) {
            return known.clone();
        }
        let object = self.before.object_at(&instance.address);
        self.outcomes.borrow_mut().insert(instance.address.clone(), Arc::new(Outcome { object, ..Outcome::default() }));
        let outcome = match object {
            _ if !instance.address.is_managed() => self.read(evaluator, instance, object),
            Some(object) => self.change(evaluator, instance, object),
            // It may exist already.
            None if self.imported.contains(&instance.address.block()) || self.before.is_hidden(&instance.address) => {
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

    fn differences(&self, evaluator: &Evaluator, instance: &Instance, object: usize) -> Vec<Difference> {
        let class = if instance.address.is_managed() { Class::Resource } else { Class::Data };
        let schema = instance.address.type_name().and_then(|name| self.providers.schema(class, name));
        let ignored = &Ignored::of(&evaluator.block_of(instance));
        let (old, new) = (self.before.attributes(object), evaluator.arguments_of(instance));
        if old.is_unknown() || new.is_unknown() {
            return vec![Difference { path: Path::default(), is_sure: false, before: old.clone(), after: new }];
        }
        Comparison { with_state: self.before.earlier.is_none(), ignored }.differences(old, &new, schema)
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
        let changed = differences
            .filter(|it| it.is_sure || self.before.earlier.is_some() || is_set(it) && self.assume == Assume::Most);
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

    /// From a state, each such module that has objects. From an earlier revision, each whose call differs.
    fn unseen(&self, evaluator: &Evaluator, hidden: &[usize]) -> Vec<String> {
        let objects = &self.before.stored.state.objects;
        let not_installed = |evaluator: &Evaluator| {
            evaluator
                .config
                .calls
                .iter()
                .filter(|call| call.module.is_none())
                .map(|call| call.path.clone())
                .collect_vec()
        };
        let Some(earlier) = &self.before.earlier else {
            let modules: FxHashSet<_> =
                hidden.iter().map(|&object| objects[object].address.module_path() + ".").collect();
            let has_objects = |path: &String| modules.iter().any(|module| module.starts_with(&format!("{path}.")));
            return not_installed(evaluator).into_iter().filter(has_objects).collect();
        };
        let calls = |evaluator: &Evaluator, path: &str| {
            let expansion = evaluator.expansion(&Address::parse(path)).into_iter();
            let call = |it: Expanded| {
                Value::computed(
                    &it.instance.address,
                    it.unknown_by.iter().chain([&evaluator.arguments_of(&it.instance)]),
                )
            };
            Value::list(expansion.map(call))
        };
        let differs = |path: &String| {
            let (old, new) = (calls(earlier.evaluator, path), calls(evaluator, path));
            old.fingerprint() != new.fingerprint() && old.items().is_some_and(|calls| !calls.is_empty())
        };
        not_installed(earlier.evaluator).into_iter().chain(not_installed(evaluator)).unique().filter(differs).collect()
    }
}

/// Whether `any`, some of whose keys are unknown, may stand for the address.
fn may_be(any: &Address, address: &Address) -> bool {
    let keys = |address: &Address| {
        address.module.iter().map(|step| step.key.clone()).chain([address.key.clone()]).collect_vec()
    };
    keys(any).into_iter().zip(keys(address)).all(|(any, key)| any == key || any == Some(Key::Unknown) && key.is_some())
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
            (Some(object), Action::Update) if is_computed && !matches!(name, "id" | "arn") => {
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
