//! The creates and destroys that facts call for, and the cycles among them.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Facts, Fate};
use super::graph::{Action, ApplyGraph, Place, TooLarge};
use crate::graph::Component;
use crate::limits;
use crate::terraform::address::{Key, Phase};
use crate::terraform::ordering::Step;

/// Up to this many instances, each instance of a module is taken by itself.
const FEW_INSTANCES: usize = 200;

/// What the rules ask of an instance: its block, its key if a reference names that, and its steps.
type Class<'a> = (u32, Option<&'a Key>, Vec<(Step, Arc<[u32]>)>);

/// The cycles of one run.
#[derive(Clone, Default)]
pub struct Cycles {
    pub components: Vec<Component>,
    /// They have all their steps, but of the waits between like instances only enough to join them.
    pub is_sparse: bool,
}

impl Facts<'_> {
    /// Every cycle, with all its waits unless the graph then has more than `most_edges`.
    pub fn cycles(&self, most_edges: usize) -> Result<Cycles, TooLarge> {
        let (mut actions, others) = self.one_of_each_class();
        let sample = ApplyGraph::new(self, actions.clone(), limits::REBUILT_EDGES)?;
        let members = sample.components().concat();
        let looping: FxHashSet<usize> =
            members.iter().filter_map(|&node| Some(sample.action(node)?.instance)).collect();
        if looping.is_empty() {
            return Ok(Cycles::default());
        }
        actions.extend(others.into_iter().filter(|(first, _)| looping.contains(first)).flat_map(|(_, others)| others));
        let whole = ApplyGraph::new(self, actions, most_edges)?;
        Ok(Cycles { components: whole.describe(&whole.components()), is_sparse: whole.is_sparse })
    }

    /// Every cycle.
    pub fn components(&self) -> Result<Vec<Component>, TooLarge> {
        Ok(self.cycles(limits::REBUILT_EDGES)?.components)
    }

    /// Every create and destroy with the waits between them, and the indexes of the destroys that go last.
    #[cfg(test)]
    pub fn all_steps(&self) -> (Component, Vec<u32>) {
        let (mut actions, others) = self.one_of_each_class();
        actions.extend(others.into_iter().flat_map(|(_, others)| others));
        let graph = ApplyGraph::new(self, actions, usize::MAX).unwrap();
        let last = graph.actions.iter().positions(|action| action.step == Step::Destroy { last: true });
        (graph.describe(&[graph.action_nodes().collect()]).remove(0), last.map(|index| index as u32).collect())
    }

    /// The blocks in each cycle, on any of several runs.
    pub fn cycling_blocks(&self) -> Result<Vec<Vec<u32>>, TooLarge> {
        const RUNS: u64 = 8;
        let (actions, _) = self.one_of_each_class();
        let mut cycles = Vec::new();
        for chance in self.chance..self.chance + RUNS {
            let other_run = (chance != self.chance).then(|| Facts { chance, ..self.clone() });
            let graph = ApplyGraph::new(other_run.as_ref().unwrap_or(self), actions.clone(), limits::REBUILT_EDGES)?;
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
        Ok(ApplyGraph::new(self, self.one_of_each_class().0, limits::REBUILT_EDGES)?.depends_on_chance)
    }

    /// The actions of one instance of each class, and for each other instance, the one that stands for it.
    fn one_of_each_class(&self) -> (Vec<Action>, Vec<(usize, Vec<Action>)>) {
        let graph = self.blocks.graph;
        let references =
            graph.arcs.iter().filter_map(|arc| Some((arc.to, graph.config.reference(arc.reference?).2.key.as_ref()?)));
        let named: FxHashSet<(u32, &Key)> = references.collect();
        let effective = self.effective_cbd();
        let mut classes: FxHashMap<Class, usize> = FxHashMap::default();
        let mut active = Vec::new();
        for (index, instance) in self.instances.iter().enumerate().filter(|(_, it)| self.takes_part(it.block)) {
            let actions = self.actions(index, effective.contains(instance.block as usize));
            if !actions.is_empty() {
                let is_named =
                    |&key: &&Key| self.blocks.get(instance.block).vertex.is_some_and(|it| named.contains(&(it, key)));
                let steps = actions.iter().map(|action| (action.step, action.dependencies.clone())).collect();
                let class = *classes
                    .entry((instance.block, instance.address.key.as_ref().filter(is_named), steps))
                    .or_insert(index);
                active.push((&instance.address.module, class, actions));
            }
        }
        // Instances of a module that hold the same classes are alike too.
        active.sort_by_key(|&(module, ..)| module);
        let (are_many, mut like_modules, mut firsts) =
            (active.len() > FEW_INSTANCES, FxHashMap::default(), FxHashMap::default());
        let (mut chosen, mut others) = (Vec::new(), Vec::new());
        for (number, members) in active.chunk_by_mut(|ours, theirs| ours.0 == theirs.0).enumerate() {
            let held = members.iter().map(|&(_, class, _)| class).sorted().dedup().collect_vec();
            let module = if are_many { *like_modules.entry(held).or_insert(number) } else { number };
            let mut met = FxHashSet::default();
            for (_, class, actions) in members {
                let (first, is_new) =
                    (*firsts.entry((module, *class)).or_insert(actions[0].instance), met.insert(*class));
                if first == actions[0].instance {
                    chosen.append(actions);
                } else {
                    let place = if is_new { Place::FirstInModule } else { Place::Later };
                    others.push((first, actions.drain(..).map(|action| Action { place, ..action }).collect()));
                }
            }
        }
        (chosen, others)
    }

    fn actions(&self, index: usize, cbd: bool) -> Vec<Action> {
        let instance = &self.instances[index];
        let deposed = |key: &str| (Step::Destroy { last: true }, Phase::DestroyDeposed(key.to_owned()));
        let plain = |phase| (Step::Destroy { last: self.destroys_last(instance, cbd) }, phase);
        let mut steps: Vec<_> = instance.leftovers.iter().map(|key| deposed(key)).collect();
        steps.extend(instance.fate.has_change().then_some((Step::Change, Phase::Plain)));
        steps.extend(match instance.fate {
            Fate::Replaced if instance.creates_first.unwrap_or(cbd) => {
                Some(deposed(instance.drawn_key.as_deref().unwrap_or(Phase::UNDRAWN_KEY)))
            }
            Fate::Replaced | Fate::Deleted => Some(plain(Phase::Destroy)),
            Fate::Forgotten => Some(plain(Phase::Forget)),
            Fate::Kept | Fate::Created | Fate::Updated => None,
        });
        let dependencies = if steps.is_empty() { Arc::default() } else { self.dependencies(instance) };
        let action = |(step, phase)| Action {
            instance: index,
            step,
            phase,
            place: Place::First,
            dependencies: dependencies.clone(),
        };
        steps.into_iter().map(action).collect()
    }
}
