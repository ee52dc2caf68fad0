//! Turns references into arcs.

mod modules;
mod triggers;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::providers::Providers;
use super::{Arc, Kind, Vertex};
use crate::evidence::Reason;
use crate::model::config::{Config, Item, ItemKind, Module, Reference, ReferenceId, Role};
use crate::terraform::address::{Address, Mode, Object, join};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

/// Where a call's vertices stand, from its first.
pub const START: u32 = 0;
pub const END: u32 = 1;
pub const ITEMS: u32 = 2;

#[derive(Default)]
pub struct Wired {
    pub vertices: Vec<Vertex>,
    pub arcs: Vec<Arc>,
    pub arcs_at_destroy: Vec<Arc>,
    pub first_vertex: Vec<u32>,
}

struct Wiring<'a> {
    config: &'a Config,
    release: Release,
    graph: Wired,
    /// The call that each `module` block makes, by its caller and item.
    callee: FxHashMap<(u32, u32), u32>,
    /// The validation of each variable that has one.
    validation: FxHashMap<u32, u32>,
    unseen: FxHashMap<(u32, Object), u32>,
    providers: Providers<'a>,
}

pub fn wire(config: &Config, release: Release) -> Wired {
    let callee = config.calls.iter().zip(0..).filter_map(|(call, index)| Some((call.caller?, index))).collect();
    let (validation, unseen) = Default::default();
    let providers = Providers::new(config);
    let mut wiring = Wiring { config, release, graph: Wired::default(), callee, validation, unseen, providers };
    wiring.add_vertices();
    for (call, module) in installed(config) {
        for (item, index) in module.items.iter().zip(0..) {
            wiring.add_item_arcs(call, index, item);
        }
    }
    wiring.add_arcs_to_unseen_outputs();
    wiring.add_module_arcs();
    wiring.add_check_arcs();
    wiring.graph
}

pub fn installed(config: &Config) -> impl Iterator<Item = (u32, &Module)> {
    config.calls.iter().zip(0..).filter_map(|(call, index)| Some((index, call.module.as_deref()?)))
}

impl Wiring<'_> {
    fn add(&mut self, call: u32, kind: Kind) -> u32 {
        self.graph.vertices.push(Vertex { call, kind });
        self.graph.vertices.len() as u32 - 1
    }

    fn at(&self, call: u32, offset: u32) -> u32 {
        self.graph.first_vertex[call as usize] + offset
    }

    fn connect(&mut self, from: u32, to: u32, reason: Reason, reference: Option<ReferenceId>, varies: bool) {
        let is_of_apply =
            |end: u32| matches!(self.graph.vertices[end as usize].kind, Kind::Checks | Kind::Trigger { .. });
        if from != to {
            let at_apply = is_of_apply(from) || is_of_apply(to);
            self.graph.arcs.push(Arc { from, to, reason, reference, varies, at_apply });
        }
    }

    fn add_vertices(&mut self) {
        for call in 0..self.config.calls.len() as u32 {
            let start = self.add(call, Kind::Start);
            self.graph.first_vertex.push(start);
            self.add(call, Kind::End);
            for item in 0..self.config.module(call).map_or(0, |module| module.items.len()) {
                self.add(call, Kind::Item(item as u32));
            }
        }
        for (call, module) in installed(self.config) {
            for (item, index) in module.items.iter().zip(0..) {
                if let ItemKind::Variable { has_validation } = item.kind
                    && (self.release.has(Switch::SplitVariables)
                        || has_validation && self.release.has(Switch::ValidationSteps))
                {
                    let (variable, validation) =
                        (self.at(call, ITEMS + index), self.add(call, Kind::Validation(index)));
                    self.validation.insert(variable, validation);
                    self.connect(validation, variable, Reason::Validation, None, false);
                }
            }
        }
    }

    fn add_item_arcs(&mut self, call: u32, index: u32, item: &Item) {
        let vertex = self.at(call, ITEMS + index);
        match &item.kind {
            ItemKind::Resource(resource) => {
                let provider = self.provider(call, &resource.provider);
                self.connect(vertex, provider, Reason::Provider, None, false);
                if self.release.has(Switch::TriggerSteps) {
                    self.add_triggers(call, index, item);
                }
            }
            // A variable that waits for nothing can still be in a loop, through the module's start and end.
            ItemKind::Call(block) => {
                let callee = self.callee.get(&(call, index)).copied();
                for (callee, name) in
                    callee.into_iter().flat_map(|callee| block.arguments.iter().map(move |name| (callee, name)))
                {
                    self.inside(callee, Object::Variable(name.clone()));
                }
            }
            _ => {}
        }
        for (reference, position) in item.references.iter().zip(0..) {
            let id = ReferenceId { call, item: index, reference: position };
            if let Some((waiter, reason)) = self.waiter(id, item, reference) {
                // Up to 1.9 only the plan graph has an import's references.
                let varies = matches!(item.kind, ItemKind::Import { .. })
                    || matches!(reference.role, Role::BeforeChange | Role::ActionTrigger);
                let first_new = self.graph.arcs.len();
                self.add_reference(waiter, reason, id, reference, varies);
                if reference.role == Role::DestroyProvisioner {
                    self.graph.arcs_at_destroy.extend(self.graph.arcs.drain(first_new..));
                }
            }
        }
    }

    /// The vertex that a reference makes wait, if any.
    fn waiter(&mut self, id: ReferenceId, item: &Item, reference: &Reference) -> Option<(u32, Reason)> {
        let vertex = self.at(id.call, ITEMS + id.item);
        let reason = match reference.role {
            Role::DependsOn => Reason::DependsOn,
            Role::Repetition => Reason::Repetition,
            Role::BeforeChange | Role::ActionTrigger if self.release.has(Switch::TriggerSteps) => return None,
            _ => Reason::Reference,
        };
        match &item.kind {
            ItemKind::Call(_) => {
                let callee = *self.callee.get(&(id.call, id.item))?;
                let variable = reference.argument.split('.').next().unwrap_or_default();
                // OpenTofu works out the keys in `providers` as the module starts.
                if reason != Reason::Reference || variable == "providers" {
                    return Some((self.at(callee, START), reason));
                }
                Some((self.inside(callee, Object::Variable(variable.to_owned()))?, Reason::ModuleArgument))
            }
            ItemKind::Variable { .. } if reference.target == item.name => None,
            ItemKind::Variable { .. } => Some((*self.validation.get(&vertex)?, reason)),
            ItemKind::Import { .. } if reference.argument == "to" && !self.release.has(Switch::ImportAwaitsKeys) => {
                None
            }
            ItemKind::Import { to } => {
                let target = Address::parse(&join(&self.config.calls[id.call as usize].path, to));
                let call = self.config.call_at(&target.module_path())?;
                Some((self.inside(call, target.object)?, reason))
            }
            ItemKind::Provider { .. } => Some((vertex, Reason::ProviderConfiguration)),
            ItemKind::Resource(action) if action.mode == Mode::Action && self.triggers(id.call, reference, item) => {
                None
            }
            _ => Some((vertex, reason)),
        }
    }

    fn add_reference(&mut self, from: u32, reason: Reason, id: ReferenceId, reference: &Reference, varies: bool) {
        if let Some(provider) = reference.target.strip_prefix("provider.") {
            if self.release.has(Switch::FunctionsAwaitProvider) {
                let provider = self.provider(id.call, provider);
                self.connect(from, provider, reason, Some(id), varies);
            }
            return;
        }
        let Some(&index) = self.config.module(id.call).and_then(|module| module.by_name.get(&reference.target)) else {
            return;
        };
        let Some(&callee) = self.callee.get(&(id.call, index)).filter(|_| reference.target.starts_with("module."))
        else {
            let target = self.at(id.call, ITEMS + index);
            for to in [Some(target), self.validation.get(&target).copied()].into_iter().flatten() {
                self.connect(from, to, reason, Some(id), varies);
            }
            return;
        };
        match &reference.output {
            Some(output) => {
                if let Some(output) = self.inside(callee, Object::Output(output.clone())) {
                    self.connect(from, output, reason, Some(id), varies);
                }
            }
            None => self.add_whole_module_reference(from, reason, id, callee),
        }
    }

    fn add_whole_module_reference(&mut self, from: u32, reason: Reason, id: ReferenceId, callee: u32) {
        let reason = if reason == Reason::DependsOn { reason } else { Reason::WholeModule };
        let items = self.config.module(callee).map_or(&[][..], |module| &module.items);
        for (_, index) in items.iter().zip(0..).filter(|(item, _)| matches!(item.kind, ItemKind::Output)) {
            self.connect(from, self.at(callee, ITEMS + index), reason, Some(id), false);
        }
        // Before 0.13 the end waits for nothing, so this arc closes no loop.
        self.connect(from, self.at(callee, END), reason, Some(id), false);
        if self.release.has(Switch::WholeModuleAwaitsStart) {
            self.connect(from, self.at(callee, START), reason, Some(id), true);
        }
    }

    /// A reference to all of a module that is not installed also names the outputs that other references show it has.
    fn add_arcs_to_unseen_outputs(&mut self) {
        let unseen = self.unseen.iter().filter(|((_, object), _)| matches!(object, Object::Output(_)));
        let outputs = unseen.map(|((call, _), &output)| (self.at(*call, END), output)).sorted().into_group_map();
        if outputs.is_empty() {
            return;
        }
        let to_outputs =
            |arc: &Arc| outputs.get(&arc.to).into_iter().flatten().map(|&to| Arc { to, ..*arc }).collect_vec();
        let added = self.graph.arcs.iter().flat_map(to_outputs).collect_vec();
        self.graph.arcs.extend(added);
    }

    /// An object of a called module. One that is not installed is taken to have what its caller names.
    fn inside(&mut self, call: u32, object: Object) -> Option<u32> {
        if let Some(module) = self.config.module(call) {
            return module.by_name.get(&object.to_string()).map(|index| self.at(call, ITEMS + index));
        }
        if let Some(&known) = self.unseen.get(&(call, object.clone())) {
            return Some(known);
        }
        let vertex = self.add(call, Kind::Unseen(Box::new(object.clone())));
        self.unseen.insert((call, object), vertex);
        Some(vertex)
    }

    fn provider(&mut self, call: u32, name: &str) -> u32 {
        let Wired { vertices, first_vertex, .. } = &mut self.graph;
        self.providers.vertex(call, name, first_vertex, vertices)
    }
}
