//! The arcs of actions and of `check` blocks, which changes set off.

use itertools::Itertools;

use super::{ITEMS, Wiring, installed};
use crate::evidence::Reason;
use crate::model::config::{Item, ItemKind, Reference, ReferenceId, Role};
use crate::rebuild::config::Kind;
use crate::terraform::address::Mode;
use crate::terraform::behaviour::Switch;

impl Wiring<'_> {
    /// A resource waits for a step that runs each action before its change, and that for the action and the condition.
    pub(super) fn add_triggers(&mut self, call: u32, resource: u32, item: &Item) {
        let references = item.references.iter().zip(0..).filter(|(reference, _)| reference.role == Role::BeforeChange);
        let references = references.map(|(it, reference)| (it, ReferenceId { call, item: resource, reference }));
        let is_action = |reference: &Reference| reference.target.starts_with(Mode::Action.prefix());
        for (named, id) in references.clone().filter(|(it, _)| is_action(it)).unique_by(|(it, _)| &it.target) {
            let Some(&action) = self.config.module(call).and_then(|it| it.by_name.get(&named.target)) else { continue };
            let trigger = self.add(call, Kind::Trigger { resource, action });
            self.connect(self.at(call, ITEMS + resource), trigger, Reason::Reference, Some(id), false);
            for (reference, id) in references.clone().filter(|(it, _)| !is_action(it) || it.target == named.target) {
                self.add_reference(trigger, Reason::Reference, id, reference, false);
            }
        }
    }

    /// The data sources of checks are read again once every change is made.
    pub(super) fn add_check_arcs(&mut self) {
        let (mut readers, mut managed) = (Vec::new(), Vec::new());
        for (call, module) in installed(self.config) {
            for (item, vertex) in module.items.iter().zip(self.at(call, ITEMS)..) {
                match &item.kind {
                    ItemKind::Resource(resource) if resource.in_check => readers.push(vertex),
                    ItemKind::Resource(resource) if resource.mode == Mode::Managed => managed.push(vertex),
                    _ => {}
                }
            }
        }
        if !readers.is_empty() {
            let checks = self.add(0, Kind::Checks);
            let ends = readers.into_iter().map(|from| (from, checks)).chain(managed.into_iter().map(|to| (checks, to)));
            ends.for_each(|(from, to)| self.connect(from, to, Reason::ChecksLast, None, false));
        }
    }

    /// Where the resource waits for the action itself, the action may still refer to it.
    pub(super) fn triggers(&self, call: u32, resource: &Reference, action: &Item) -> bool {
        let resource = self.config.module(call).and_then(|module| module.item(&resource.target));
        !self.release.has(Switch::TriggerSteps)
            && resource.is_some_and(|item| item.references.iter().any(|reference| reference.target == action.name))
    }
}
