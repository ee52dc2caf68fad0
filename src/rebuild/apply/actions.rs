//! The creates and destroys that facts call for, and the cycles among them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Facts, Fate};
use super::graph::{Action, ApplyGraph, TooLarge};
use crate::graph::Component;
use crate::terraform::address::{Key, ModuleStep, Phase};
use crate::terraform::ordering::Step;

/// Instances that the rules treat alike, so that one can stand for all.
type Class<'a> = (u32, &'a [ModuleStep], Option<&'a Key>, Vec<(Step, Arc<[u32]>)>);

impl Facts<'_> {
    /// Every cycle.
    pub fn components(&self) -> Result<Vec<Component>, TooLarge> {
        let (mut actions, stands_for) = self.one_of_each_class();
        let sample = ApplyGraph::new(self, actions.clone())?;
        let looping: FxHashSet<usize> = sample
            .components()
            .iter()
            .flatten()
            .filter_map(|&node| sample.action(node))
            .map(|action| action.instance)
            .collect();
        if looping.is_empty() {
            return Ok(Vec::new());
        }
        actions.extend(
            stands_for.into_iter().filter(|(sample, _)| looping.contains(sample)).flat_map(|(_, others)| others),
        );
        let whole = ApplyGraph::new(self, actions)?;
        Ok(whole.components().iter().map(|members| whole.component(members)).collect())
    }

    /// The blocks in each cycle, on any of several runs.
    pub fn cycling_blocks(&self) -> Result<Vec<Vec<u32>>, TooLarge> {
        const RUNS: u64 = 8;
        let (actions, _) = self.one_of_each_class();
        let mut cycles = Vec::new();
        for chance in self.chance..self.chance + RUNS {
            let facts = Facts { chance, ..self.clone() };
            let graph = ApplyGraph::new(&facts, actions.clone())?;
            for members in graph.components() {
                let actions = members.iter().filter_map(|&node| graph.action(node));
                cycles.push(actions.map(|action| self.instances[action.instance].block).collect());
            }
            if !graph.depends_on_chance {
                break;
            }
        }
        Ok(cycles)
    }

    pub fn depends_on_chance(&self) -> Result<bool, TooLarge> {
        Ok(ApplyGraph::new(self, self.one_of_each_class().0)?.depends_on_chance)
    }

    /// The actions of one instance of each class, and for each other instance, the one that stands for it.
    fn one_of_each_class(&self) -> (Vec<Action>, Vec<(usize, Vec<Action>)>) {
        let graph = self.blocks.graph;
        let references =
            graph.arcs.iter().filter_map(|arc| Some((arc.to, graph.config.reference(arc.reference?).2.key.as_ref()?)));
        let named: FxHashSet<(u32, &Key)> = references.collect();
        let flags = self.effective_flags();
        let mut classes: FxHashMap<Class, usize> = FxHashMap::default();
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        for (index, instance) in
            self.instances.iter().enumerate().filter(|(_, instance)| self.takes_part(instance.block))
        {
            let actions = self.actions(index, flags.contains(instance.block as usize));
            if actions.is_empty() {
                continue;
            }
            let vertex = self.blocks.get(instance.block).vertex;
            let key = instance
                .address
                .key
                .as_ref()
                .filter(|&key| vertex.is_some_and(|vertex| named.contains(&(vertex, key))));
            let steps = actions.iter().map(|action| (action.step, action.dependencies.clone())).collect();
            match *classes.entry((instance.block, &instance.address.module, key, steps)).or_insert(index) {
                first if first == index => chosen.extend(actions),
                first => others.push((first, actions)),
            }
        }
        (chosen, others)
    }

    fn actions(&self, index: usize, flag: bool) -> Vec<Action> {
        let instance = &self.instances[index];
        let deposed = |key: &str| (Step::Destroy { last: true }, Phase::DestroyDeposed(key.to_owned()));
        let plain = |phase| (Step::Destroy { last: self.destroys_last(instance, flag) }, phase);
        let mut steps: Vec<_> = instance.leftovers.iter().map(|key| deposed(key)).collect();
        steps.extend(instance.fate.has_change().then_some((Step::Change, Phase::Plain)));
        steps.extend(match instance.fate {
            Fate::Replaced if instance.creates_first.unwrap_or(flag) => {
                Some(deposed(instance.drawn_key.as_deref().unwrap_or(Phase::UNDRAWN_KEY)))
            }
            Fate::Replaced | Fate::Deleted => Some(plain(Phase::Destroy)),
            Fate::Forgotten => Some(plain(Phase::Forget)),
            Fate::Kept | Fate::Created | Fate::Updated => None,
        });
        let dependencies = if steps.is_empty() { Arc::default() } else { self.dependencies(instance) };
        let action = |(step, phase)| Action { instance: index, step, phase, dependencies: dependencies.clone() };
        steps.into_iter().map(action).collect()
    }
}
