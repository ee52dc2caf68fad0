//! Goes through the blocks in order and gathers their changes, with every doubt falling one way.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::before::Before;
use super::outcome::Outcome;
use super::surroundings::Surroundings;
use super::{look_alikes, unseen};
use crate::evaluate::{Evaluator, Expanded, Marks, Origin, Value};
use crate::graph::Digraph;
use crate::model::config::ItemKind;
use crate::model::plan::{Action, Change, Path, Plan};
use crate::providers::Providers;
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

pub struct Planned {
    pub plan: Plan,
    pub look_alikes: Vec<(Address, Address)>,
    /// The doubts that were met.
    pub open: Vec<Open>,
    pub unseen: Vec<String>,
    pub defaults: BTreeSet<(String, String)>,
}

pub struct Planner<'a, 'b> {
    assume: Assume,
    pub graph: &'a ConfigGraph<'a>,
    pub before: &'a Before<'b>,
    pub surroundings: &'a Surroundings<'a>,
    pub providers: &'a Providers,
    /// The blocks that `import` blocks fill.
    pub imported: FxHashSet<String>,
    pub outcomes: RefCell<FxHashMap<Arc<Address>, Arc<Outcome>>>,
    /// The resource blocks in which something changes, as far as they have been planned.
    pub pending: RefCell<FxHashSet<u32>>,
    pub deferring: RefCell<FxHashMap<u32, bool>>,
    open: RefCell<Vec<Open>>,
    pub defaults: RefCell<BTreeSet<(String, String)>>,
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
            defaults: RefCell::default(),
        }
    }

    pub fn plan(&self, evaluator: &Evaluator, order: &[u32]) -> Planned {
        let objects = &self.before.stored.state.objects;
        let mut by_block = (0..objects.len()).into_group_map_by(|&object| objects[object].address.block());
        let (mut changes, mut imported) = (Vec::new(), Vec::new());
        for &vertex in order {
            let (block, planned) = (self.graph.address(vertex), changes.len());
            let (name, wanted) = (block.to_string(), evaluator.expansion(&block));
            self.plan_block(evaluator, &wanted, &by_block.remove(&name).unwrap_or_default(), &mut changes);
            let filled = wanted.iter().filter(|_| self.imported.contains(&name)).map(|it| &*it.instance.address);
            imported.extend(filled.filter(|address| self.before.object_at(address).is_none()).cloned());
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
        let look_alikes = look_alikes::find(&changes, &imported, |old, new| {
            let instance = evaluator.instance_at(new)?;
            let has_text = evaluator.arguments_of(&instance).words().iter().any(|word| !word.is_empty());
            Some((self.differences(evaluator, &instance, self.before.object_at(old)?), has_text))
        });
        let plan = Plan { input: self.graph.config.input.clone(), release: None, complete: true, changes };
        Planned {
            plan,
            look_alikes,
            open: self.open.take(),
            defaults: self.defaults.take(),
            unseen: unseen::modules(self.before, evaluator, &hidden),
        }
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
            // Terraform refuses to plan with keys that it does not know, so those are not the doubt.
            if earlier_by.is_some_and(|earlier| earlier.fingerprint() != by.fingerprint()) && !by.is_after_apply() {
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
                if by.is_after_apply() || self.falls_badly(&instance.address, Doubt::Leaves, &by.all_marks()) {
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

    /// Notes a doubt, and says which way it falls.
    pub fn falls_badly(&self, address: &Arc<Address>, doubt: Doubt, marks: &Marks) -> bool {
        let variables = marks
            .origins()
            .iter()
            .filter_map(|it| if let Origin::Unset(name) = it { Some(name.to_string()) } else { None });
        self.open.borrow_mut().push(Open { address: address.clone(), doubt, variables: variables.collect() });
        self.assume == Assume::Most
    }
}

/// Whether `any`, some of whose keys are unknown, may stand for the address.
fn may_be(any: &Address, address: &Address) -> bool {
    let keys = |address: &Address| {
        address.module.iter().map(|step| step.key.clone()).chain([address.key.clone()]).collect_vec()
    };
    keys(any).into_iter().zip(keys(address)).all(|(any, key)| any == key || any == Some(Key::Unknown) && key.is_some())
}
