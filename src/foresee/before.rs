//! The objects that exist before the change.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::surroundings::Surroundings;
use crate::evaluate::{Evaluator, Expanded, Instance, Objects, Value};
use crate::model::plan::{Action, Plan};
use crate::model::state::{State, StoredObject, Values};
use crate::parallel;
use crate::providers::{Class, Kind, Providers};
use crate::rebuild::ConfigGraph;
use crate::rebuild::apply::{Blocks, Stored};
use crate::terraform::address::{Address, Phase};

pub struct Before<'a> {
    /// At the addresses that the plan will see.
    pub stored: Stored,
    /// The current object at each address.
    current: FxHashMap<Address, usize>,
    /// Of each object. Those of an earlier revision are worked out when first needed.
    attributes: Vec<OnceCell<Value>>,
    pub earlier: Option<Earlier<'a>>,
}

/// An earlier revision, which stands in for a state.
pub struct Earlier<'a> {
    pub evaluator: &'a Evaluator<'a>,
    graph: ConfigGraph<'a>,
    /// What made each object.
    instances: Vec<Expanded>,
    unsized_blocks: FxHashSet<String>,
}

/// The objects of a configuration that has been applied.
pub struct Applied<'a>(pub Surroundings<'a>);

impl Objects for Applied<'_> {
    fn attribute(&self, evaluator: &Evaluator, instance: &Arc<Instance>, name: &str) -> Value {
        evaluator.configured(instance, name).unwrap_or_else(|| Value::of_attribute(&instance.address, name))
    }

    fn default(&self, name: &str, value: Value) -> Value {
        self.0.default(name, value)
    }

    fn function(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        // What was new in each run is by now a value like any other.
        self.0.function(name, arguments).filter(|value| !value.is_after_apply())
    }
}

impl<'a> Before<'a> {
    pub fn of_states(states: &[State], graph: &ConfigGraph, providers: &Providers) -> Option<Before<'a>> {
        let stored = Stored::merged(states, graph)?;
        let objects = stored.state.objects.iter().enumerate().filter(|(_, object)| object.deposed.is_none());
        let current = objects.map(|(index, object)| (object.address.clone(), index)).collect();
        let attributes = parallel::map(stored.state.objects.iter().collect(), |object| read(object, providers).into());
        Some(Before { stored, current, attributes, earlier: None })
    }

    pub fn of_earlier(evaluator: &'a Evaluator<'a>, now: &ConfigGraph, providers: &Providers) -> Option<Before<'a>> {
        let graph = ConfigGraph::new(evaluator.config, now.release);
        let says_cbd = |&vertex: &u32| graph.resource(vertex).is_some_and(|it| it.create_before_destroy == Some(true));
        let order = super::planner::in_order(&graph)?;
        let heirs = graph.cbd_heirs(order.iter().copied().filter(says_cbd));
        let (mut objects, mut instances) = (Vec::new(), Vec::new());
        for vertex in order {
            let provider = graph.provider_of(vertex).map(|provider| graph.node(provider, Phase::Plain).name);
            for expanded in evaluator.expansion(&graph.address(vertex)) {
                // In order, so that no chain of resources is followed in one go.
                evaluator.arguments_of(&expanded.instance);
                objects.push(StoredObject {
                    address: Address::clone(&expanded.instance.address),
                    moved_from: None,
                    deposed: None,
                    tainted: false,
                    dependencies: Vec::new(),
                    create_before_destroy: Some(says_cbd(&vertex) || heirs.contains_key(&vertex)),
                    provider: provider.clone(),
                    values: Values::default(),
                });
                instances.push(expanded);
            }
        }
        let state = State { input: evaluator.config.input.clone(), release: None, refreshed: false, objects };
        let before = Before::of_states(&[state], now, providers)?;
        let unknown = before.stored.state.objects.iter().zip(&instances).filter(|(_, made)| made.unknown_by.is_some());
        let unsized_blocks = unknown.map(|(object, _)| object.address.block()).collect();
        let attributes = vec![OnceCell::new(); instances.len()];
        Some(Before { attributes, earlier: Some(Earlier { evaluator, graph, instances, unsized_blocks }), ..before })
    }

    pub fn object_at(&self, address: &Address) -> Option<usize> {
        self.current.get(address).copied()
    }

    /// Whether the earlier revision may have made that instance unseen: its module is not installed, or its keys are unknown.
    pub fn may_hold(&self, address: &Address) -> bool {
        self.earlier.as_ref().is_some_and(|earlier| {
            earlier.graph.is_hidden(address) || earlier.unsized_blocks.contains(&address.block())
        })
    }

    /// What left the object's keys unknown at the earlier revision.
    pub fn unknown_keys(&self, object: usize) -> Option<&Value> {
        self.earlier.as_ref()?.instances[object].unknown_by.as_ref()
    }

    /// All attributes from a state, and only the arguments from an earlier revision.
    pub fn attributes(&self, object: usize) -> &Value {
        let arguments = |earlier: &Earlier| earlier.evaluator.arguments_of(&earlier.instances[object].instance);
        self.attributes[object].get_or_init(|| self.earlier.as_ref().map_or_else(|| Value::unknown(object), arguments))
    }

    pub fn attribute(&self, object: usize, name: &str) -> Value {
        match &self.earlier {
            Some(earlier) => earlier.evaluator.attribute(&earlier.instances[object].instance, name),
            None => self.attributes(object).field(name).cloned().unwrap_or_else(|| Value::unknown((object, name))),
        }
    }

    /// The state as the apply graph is built from it.
    pub fn into_stored(mut self, possible: &Plan, sure: &Plan) -> Stored {
        if let Some(Earlier { evaluator, graph, instances, .. }) = &self.earlier {
            // Lists of dependencies grow with the square of a configuration, so only blocks that change get theirs.
            let changes = possible.changes.iter().chain(&sure.changes);
            let changing: FxHashSet<_> = changes.filter_map(|change| Some(change.address.as_ref()?.block())).collect();
            let blocks = Blocks::new(graph, []);
            for (object, made) in self.stored.state.objects.iter_mut().zip(instances) {
                if let Some(block) = blocks.named(&made.instance.address.block())
                    && changing.contains(&object.address.block())
                {
                    let dependencies = blocks.configured_dependencies(block).iter();
                    object.dependencies =
                        dependencies.map(|&other| blocks.get(other).address.to_string()).collect_vec();
                    object.values = known_values(&evaluator.arguments_of(&made.instance));
                }
            }
        }
        // A data source that is read during the apply has left the refreshed state.
        let reads = sure.changes.iter().filter(|change| change.action == Action::Read);
        let read: FxHashSet<_> = reads.filter_map(|change| change.address.as_ref()).collect();
        self.stored.state.objects.retain(|object| !read.contains(&object.address));
        if self.attributes.len() > parallel::MANY {
            parallel::drop_aside((self.attributes, self.current));
        }
        self.stored
    }
}

fn read(object: &StoredObject, providers: &Providers) -> Value {
    let class = if object.address.is_managed() { Class::Resource } else { Class::Data };
    let schema = object.address.type_name().and_then(|name| providers.schema(class, name));
    let attribute = |(name, json): (&String, &Json)| {
        // A value of no fixed type is stored with its type.
        let is_dynamic = schema.and_then(|schema| schema.get(name)).is_none_or(|it| it.kind == Kind::Dynamic);
        let is_typed = json.as_object().is_some_and(|fields| fields.len() == 2 && fields.contains_key("type"));
        let mut value = Value::from(json.get("value").filter(|_| is_dynamic && is_typed).unwrap_or(json));
        (value.marks.supplied, value.marks.sensitive) = (true, object.values.is_sensitive(name));
        (name.as_str().into(), value)
    };
    Value::map(object.values.attributes().iter().map(attribute))
}

fn known_values(arguments: &Value) -> Values {
    fn known(value: &Value) -> Json {
        let list = || Some(value.items()?.iter().map(known).collect());
        let map = || Some(value.entries()?.iter().map(|(key, value)| (&**key, known(value))).collect());
        list().or_else(map).or_else(|| value.to_json()).unwrap_or_default()
    }
    let sensitive = arguments.entries().into_iter().flatten().filter(|(_, value)| value.all_marks().sensitive);
    Values::new(&known(arguments).to_string(), sensitive.map(|(name, _)| name.to_string()).collect())
}
