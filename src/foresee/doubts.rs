//! Whether the doubts could make a cycle, and which of them it takes.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Doubt, Forecast, Open};
use crate::deadline::Deadline;
use crate::graph::Component;
use crate::model::plan::{Action, Change, Plan};
use crate::rebuild::ConfigGraph;
use crate::rebuild::apply::{self, Blocks, TooLarge};
use crate::terraform::address::Address;

/// The blocks that are tried one by one, to see whether a cycle needs them.
const MOST_TRIED: usize = 24;

/// A change that is not sure, and that a cycle needs.
pub struct Condition {
    pub block: Address,
    pub action: Action,
    /// What is not known, about this block or one that it follows from.
    pub doubt: Option<(Address, Doubt)>,
    pub variables: Vec<String>,
}

impl Forecast {
    fn blocks<'a>(&self, graph: &'a ConfigGraph<'a>) -> Blocks<'a> {
        Blocks::new(graph, self.stored.state.objects.iter().map(|object| &object.address))
    }

    /// The smallest cycle that the sure changes make in a graph, which may be that of another release.
    pub fn sure_cycle(&self, graph: &ConfigGraph) -> Result<Option<Component>, TooLarge> {
        self.cycle(&self.blocks(graph), &[])
    }

    pub fn may_destroy(&self) -> bool {
        let changes = self.possible.iter().chain([&self.sure]).flat_map(|plan| &plan.changes);
        let mut actions = changes.map(|change| change.action);
        actions.any(|action| matches!(action, Action::Delete | Action::Forget | Action::Replace))
            || self.open.iter().any(|open| open.doubt == Doubt::Leaves)
    }

    /// The changes which, beside the sure ones, would make a cycle. Empty if none could.
    pub fn conditions(&self, graph: &ConfigGraph, deadline: Deadline) -> Result<Vec<Condition>, TooLarge> {
        let Some(possible) = &self.possible else { return Ok(Vec::new()) };
        let blocks = self.blocks(graph);
        for changes in self.worst_cases(possible) {
            if let Some(cycle) = self.cycle(&blocks, &changes)? {
                let needed = self.needed(&blocks, changes, &cycle, deadline)?;
                let by_block =
                    needed.iter().filter_map(|it| Some((it.address.as_ref()?.without_keys(), it.action))).unique();
                return Ok(by_block.map(|(block, action)| self.condition(&blocks, block, action)).collect());
            }
        }
        Ok(Vec::new())
    }

    /// The changes beyond the sure ones: with every instance staying, with one of each block leaving, and with all.
    fn worst_cases(&self, possible: &Plan) -> Vec<Vec<Change>> {
        let sure: FxHashSet<_> = self.sure.changes.iter().map(|it| (&it.address, &it.deposed, it.action)).collect();
        let more = possible.changes.iter().filter(|it| !sure.contains(&(&it.address, &it.deposed, it.action)));
        let may_leave = self.open.iter().filter(|open| open.doubt == Doubt::Leaves && open.address.is_managed());
        let all = may_leave.map(|open| &*open.address).sorted().collect_vec();
        let last = all.iter().rev().copied().unique_by(|address| address.block()).collect_vec();
        let with = |leaving: Vec<&Address>| {
            let delete =
                |it: &Address| Change { address: Some(it.clone()), action: Action::Delete, ..Change::default() };
            more.clone().cloned().chain(leaving.into_iter().map(delete)).collect_vec()
        };
        [Vec::new(), last, all].into_iter().dedup_by(|a, b| a.len() == b.len()).map(with).collect()
    }

    /// A later change of an instance takes the place of an earlier one.
    fn cycle(&self, blocks: &Blocks, more: &[Change]) -> Result<Option<Component>, TooLarge> {
        let plan = Plan { changes: [&self.sure.changes, more].concat(), ..self.sure.clone() };
        let fitted = apply::fit(blocks, &self.stored, Some(&plan), &[])?;
        Ok(fitted.and_then(|fitted| fitted.components().into_iter().min_by_key(|cycle| cycle.nodes.len())))
    }

    fn needed(
        &self,
        blocks: &Blocks,
        all: Vec<Change>,
        cycle: &Component,
        deadline: Deadline,
    ) -> Result<Vec<Change>, TooLarge> {
        let block = |change: &Change| change.address.as_ref().map(Address::block).unwrap_or_default();
        let cycling: FxHashSet<_> = cycle.nodes.iter().map(|node| node.address.block()).collect();
        let mut needed = all.into_iter().filter(|change| cycling.contains(&block(change))).collect_vec();
        // Those that come last follow from the others, so they are the first to go.
        for tried in needed.iter().rev().map(block).unique().take(MOST_TRIED).collect_vec() {
            let others = needed.iter().filter(|change| block(change) != tried).cloned().collect_vec();
            if !others.is_empty() && !deadline.has_passed() && self.cycle(blocks, &others)?.is_some() {
                needed = others;
            }
        }
        let last: FxHashMap<_, _> = needed.iter().map(|it| (it.address.clone(), it.action)).collect();
        needed.retain(|change| last[&change.address] == change.action);
        Ok(needed)
    }

    fn condition(&self, blocks: &Blocks, block: Address, action: Action) -> Condition {
        let name = block.to_string();
        let changes = self.possible.iter().flat_map(|plan| &plan.changes);
        let forcing: FxHashMap<_, _> = changes.filter_map(|it| Some((it.address.as_ref()?, &it.forced_by))).collect();
        let awaited = blocks.named(&name).map_or(&[][..], |block| blocks.configured_dependencies(block));
        let plays_a_part = |open: &&Open| match &open.doubt {
            Doubt::Leaves => action == Action::Delete,
            Doubt::Exists => true,
            Doubt::Changes(path) | Doubt::Replaces(path) => {
                action == Action::Update
                    || action != Action::Delete && forcing.get(&*open.address).is_some_and(|it| it.contains(path))
            }
        };
        let is_awaited =
            |open: &&Open| blocks.named(&open.address.block()).is_some_and(|it| awaited.binary_search(&it).is_ok());
        let mut doubts =
            self.open.iter().filter(|open| open.address.block() == name).filter(plays_a_part).collect_vec();
        if doubts.is_empty() {
            doubts = self.open.iter().filter(is_awaited).filter(plays_a_part).collect();
        }
        let variables = doubts.iter().flat_map(|open| open.variables.iter().cloned()).sorted().dedup().collect();
        let clearest = doubts.into_iter().min_by_key(|open| open.variables.is_empty());
        Condition {
            block,
            action,
            doubt: clearest.map(|open| (open.address.without_keys(), open.doubt.clone())),
            variables,
        }
    }
}
