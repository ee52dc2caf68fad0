//! Turns state and plan into facts.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::Blocks;
use super::facts::{Facts, Fate, Instance};
use crate::evaluate::Evaluator;
use crate::model::config::{Call, ItemKind, Repetition};
use crate::model::plan::{Action, Plan};
use crate::model::state::State;
use crate::terraform::address::{Address, ModuleStep};
use crate::terraform::behaviour::Switch;
use crate::terraform::refresh::Refresh;

/// Instances by address, while facts are put together.
pub struct Gathering<'a> {
    blocks: &'a Blocks<'a>,
    refresh: Refresh,
    instances: FxHashMap<Arc<Address>, Instance<'a>>,
}

impl<'a> Gathering<'a> {
    /// Everything in state, with nothing to do but destroy what is left over.
    pub fn new(blocks: &'a Blocks<'a>, state: &'a State, refresh: Refresh) -> Gathering<'a> {
        let mut gathering = Gathering { blocks, refresh, instances: FxHashMap::default() };
        let release = blocks.graph.release;
        let refresh_may_drop_cbd = release.has(Switch::StateRecordsCbd)
            && !release.has(Switch::RefreshKeepsInheritedCbd)
            && refresh != Refresh::Done;
        for object in &state.objects {
            let Some(instance) = gathering.instance(&object.address) else { continue };
            if let Some(key) = &object.deposed {
                instance.leftovers.push(key.clone());
                continue;
            }
            let doubtful = |&cbd: &bool| cbd && refresh_may_drop_cbd && blocks.get(instance.block).hidden;
            instance.stored_cbd = object.create_before_destroy.filter(|cbd| !doubtful(cbd));
            instance.stored_dependencies =
                object.dependencies.iter().filter_map(|name| blocks.named(name)).sorted().collect();
            instance.object = Some(object);
        }
        gathering
    }

    pub fn instance(&mut self, address: &Address) -> Option<&mut Instance<'a>> {
        if !self.instances.contains_key(address) {
            let (block, address) = (self.blocks.named(&address.block())?, Arc::new(address.clone()));
            let instance = Instance {
                address: address.clone(),
                block,
                fate: Fate::Kept,
                object: None,
                stored_dependencies: Arc::default(),
                stored_cbd: Some(false),
                creates_first: None,
                module_is_gone: false,
                leftovers: Vec::new(),
                drawn_key: None,
            };
            self.instances.insert(address, instance);
        }
        self.instances.get_mut(address)
    }

    pub fn follow_plan(&mut self, plan: &Plan) {
        if plan.complete {
            self.instances.values_mut().for_each(|instance| instance.leftovers.clear());
        }
        for change in &plan.changes {
            let Some(instance) = change.address.as_ref().and_then(|address| self.instance(address)) else { continue };
            if let Some(key) = &change.deposed {
                if change.action == Action::Delete && !instance.leftovers.contains(key) {
                    instance.leftovers.push(key.clone());
                }
                continue;
            }
            (instance.fate, instance.creates_first) = match change.action {
                Action::NoOp => (Fate::Kept, None),
                Action::Create | Action::CreateThenForget => (Fate::Created, None),
                Action::Read | Action::Update => (Fate::Updated, None),
                Action::Delete if change.address.as_ref().is_some_and(Address::is_managed) => (Fate::Deleted, None),
                Action::Delete => (Fate::Kept, None),
                Action::Forget => (Fate::Forgotten, None),
                Action::Replace => (Fate::Replaced, None),
                Action::DeleteThenCreate => (Fate::Replaced, Some(false)),
                Action::CreateThenDelete => (Fate::Replaced, Some(true)),
            };
        }
    }

    /// Works out what must come and go from the instances that the configuration asks for.
    /// Returns the blocks for which it cannot tell.
    pub fn follow_configuration(&mut self) -> FxHashSet<u32> {
        let (blocks, evaluator) = (self.blocks, Evaluator::new(self.blocks.graph.config));
        let wanted_by = |block: &super::blocks::Block| match block.vertex {
            _ if block.hidden || !block.address.is_managed() => None,
            Some(_) => Some(evaluator.instances(&block.address)?.into_iter().collect()),
            None => Some(FxHashSet::default()),
        };
        let wanted: Vec<Option<FxHashSet<Address>>> = blocks.list.iter().map(wanted_by).collect();
        for address in wanted.iter().flatten().flatten() {
            if let Some(instance) = self.instance(address).filter(|instance| instance.object.is_none()) {
                instance.fate = Fate::Created;
            }
        }
        for instance in self.instances.values_mut().filter(|instance| instance.address.is_managed()) {
            let Some(object) = instance.object else { continue };
            let is_wanted = match &wanted[instance.block as usize] {
                Some(wanted) => wanted.contains(&*instance.address),
                None => evaluator.allows_keys(&instance.address),
            };
            instance.fate = match (is_wanted, object.tainted) {
                (false, _) if blocks.graph.config.forgets(&instance.address, blocks.graph.release) => Fate::Forgotten,
                (false, _) => Fate::Deleted,
                (true, true) => Fate::Replaced,
                (true, false) => Fate::Kept,
            };
        }
        wanted.iter().zip(0..).filter(|(wanted, _)| wanted.is_none()).map(|(_, block)| block).collect()
    }

    pub fn finish(self) -> Facts<'a> {
        let mut facts = Facts {
            blocks: self.blocks,
            release: self.blocks.graph.release,
            instances: self.instances.into_values().sorted_unstable_by(|a, b| a.address.cmp(&b.address)).collect(),
            refresh: self.refresh,
            cbd_edits: Vec::new(),
            targeted: None,
            destroys_only: false,
            chance: 0,
            provider_choice: 0,
        };
        let effective = facts.effective_cbd();
        for instance in facts.instances.iter_mut().filter(|instance| !self.blocks.get(instance.block).hidden) {
            instance.creates_first.take_if(|first| *first == effective.contains(instance.block as usize));
        }
        mark_gone_modules(&mut facts);
        facts
    }
}

/// An instance of a repeated module is taken to be gone if nothing in it stays.
fn mark_gone_modules(facts: &mut Facts) {
    let config = facts.blocks.graph.config;
    let is_repeated = |call: &&Call| {
        let block = call.caller.and_then(|(caller, item)| Some(&config.module(caller)?.items[item as usize].kind));
        matches!(block, Some(ItemKind::Call(block)) if block.repetition != Repetition::Single)
    };
    let repeated: Vec<String> = config.calls.iter().filter(is_repeated).map(|call| format!("{}.", call.path)).collect();
    let staying = facts.instances.iter().filter(|instance| !instance.fate.leaves() && instance.address.is_managed());
    let live: FxHashSet<Vec<ModuleStep>> = staying.map(|instance| &instance.address.module).unique().cloned().collect();
    for instance in facts.instances.iter_mut().filter(|instance| !live.contains(&instance.address.module)) {
        let (had_key, block) = (instance.address.is_in_module_instance(), instance.address.block());
        instance.module_is_gone = had_key || repeated.iter().any(|path| block.starts_with(path));
    }
}
