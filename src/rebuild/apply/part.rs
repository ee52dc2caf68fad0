//! The facts around one cycle of many, so that checking its fixes does not cost as much as the whole run.

use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Blocks, Facts, Fitted, Instance};
use crate::graph::Component;
use crate::terraform::address::{Address, ModuleStep};

pub struct Parts<'a> {
    whole: &'a Fitted<'a>,
    /// For each block, those that depend on it, by state or by the configuration.
    dependents: Vec<Vec<u32>>,
    /// For each block, the indexes of its instances, which are ordered by address.
    instances: Vec<Vec<usize>>,
}

impl<'a> Parts<'a> {
    pub fn new(whole: &'a Fitted<'a>) -> Parts<'a> {
        let Facts { blocks, instances: all, .. } = &whole.candidates[0];
        let (mut dependents, mut instances) =
            (vec![Vec::new(); blocks.list.len()], vec![Vec::new(); blocks.list.len()]);
        all.iter().enumerate().for_each(|(index, instance)| instances[instance.block as usize].push(index));
        for (block, indexes) in (0..).zip(&instances) {
            let stored = indexes.iter().flat_map(|&index| all[index].stored_dependencies.iter());
            stored
                .chain(blocks.configured_dependencies(block))
                .unique()
                .for_each(|&it| dependents[it as usize].push(block));
        }
        Parts { whole, dependents, instances }
    }

    /// Calls `work` with the facts of the cycle's blocks, of their dependents, and of all that those depend on.
    pub fn around<T>(&self, component: &Component, work: impl FnOnce(&Fitted) -> T) -> T {
        let Facts { blocks: all_blocks, instances: all, .. } = &self.whole.candidates[0];
        let listed = component.nodes.iter().filter_map(|node| all_blocks.named(&node.address.block())).unique();
        let near = listed.flat_map(|block| self.dependents[block as usize].iter().copied().chain([block])).unique();
        let modules = component.nodes.iter().map(|node| &node.address).filter(|it| it.is_in_module_instance());
        let modules = modules.unique_by(|address| &address.module).into_group_map_by(|address| address.module_path());
        let mut chosen: FxHashSet<usize> = FxHashSet::default();
        let mut blocks: FxHashSet<u32> = near.collect();
        for block in blocks.clone() {
            let stored =
                self.instances_in(block, &modules).into_iter().flat_map(|it| all[it].stored_dependencies.iter());
            blocks.extend(stored.chain(all_blocks.configured_dependencies(block)));
        }
        blocks.iter().for_each(|&block| chosen.extend(self.instances_in(block, &modules)));
        let chosen = chosen.into_iter().sorted().collect_vec();

        let providers = chosen.iter().flat_map(|&index| all_blocks.providers(&all[index])).copied();
        let graph = all_blocks.graph.part(blocks.iter().filter_map(|&it| all_blocks.get(it).vertex).chain(providers));
        let blocks = Blocks::new(&graph, chosen.iter().map(|&index| &*all[index].address));
        let numbers: FxHashMap<u32, u32> = (0..)
            .zip(&blocks.list)
            .filter_map(|(new, it)| Some((all_blocks.named(&it.address.block())?, new)))
            .collect();
        let renumbered = |instance: &Instance<'a>| Instance {
            block: numbers[&instance.block],
            stored_dependencies: instance
                .stored_dependencies
                .iter()
                .filter_map(|it| numbers.get(it))
                .copied()
                .sorted()
                .collect(),
            ..instance.clone()
        };
        let part = |facts: &Facts<'a>| Facts {
            blocks: &blocks,
            instances: chosen.iter().map(|&index| renumbered(&facts.instances[index])).collect(),
            cbd_edits: Vec::new(),
            targeted: None,
            ..*facts
        };
        let candidates = self.whole.candidates.iter().map(part).collect_vec();
        work(&Fitted { components: vec![vec![component.clone()]; candidates.len()], candidates, ..*self.whole })
    }

    /// In a repeated module that the cycle passes through, only those in the same instances of it.
    fn instances_in(&self, block: u32, modules: &HashMap<String, Vec<&Address>>) -> Vec<usize> {
        let (facts, indexes) = (&self.whole.candidates[0], &self.instances[block as usize][..]);
        let Some(modules) = modules.get(&facts.blocks.get(block).address.module_path()) else {
            return indexes.to_vec();
        };
        let module = |&index: &usize| &facts.instances[index].address.module[..];
        let within = |wanted: &[ModuleStep]| {
            &indexes
                [indexes.partition_point(|it| module(it) < wanted)..indexes.partition_point(|it| module(it) <= wanted)]
        };
        modules.iter().flat_map(|address| within(&address.module)).copied().collect()
    }
}
