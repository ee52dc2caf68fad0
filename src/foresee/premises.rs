//! What a foreseen cycle rests on.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Forecast;
use crate::graph::Component;
use crate::model::plan::{Action, Change, Path, ReplaceReason};
use crate::rebuild::ConfigGraph;

pub struct Premises<'a> {
    /// The replacements in or before the cycle that no other sets off, one for each block, with the paths that do.
    pub replaced: Vec<(&'a Change, Vec<&'a Path>)>,
    /// The variables that are taken to have their defaults.
    pub defaults: Vec<&'a String>,
}

impl Forecast {
    pub fn premises(&self, graph: &ConfigGraph, cycle: &Component) -> Premises<'_> {
        let own = cycle.nodes.iter().map(|node| &node.address).filter(|address| address.is_resource());
        let awaited = graph.awaited(own.clone().filter_map(|address| graph.block(address)), |_| true);
        let awaited = awaited.ones().map(|vertex| graph.address(vertex as u32).block());
        let blocks: FxHashSet<String> = own.map(|address| address.block()).chain(awaited).collect();
        let block = |change: &Change| change.address.as_ref().map(|address| address.block());
        let replaced = self
            .sure
            .changes
            .iter()
            .filter(|it| it.action == Action::Replace && block(it).is_some_and(|it| blocks.contains(&it)));
        let replaced = replaced.filter_map(|change| {
            let forcing =
                change.differences.iter().filter(|it| !it.after.is_unknown() && change.forced_by.contains(&it.path));
            let paths = forcing.map(|difference| &difference.path).collect_vec();
            (!paths.is_empty() || change.reason == Some(ReplaceReason::Tainted)).then_some((change, paths))
        });
        let defaults = self.defaults.iter().filter(|(block, _)| blocks.contains(block)).map(|(_, variable)| variable);
        Premises {
            replaced: replaced.unique_by(|(change, _)| block(change)).collect(),
            defaults: defaults.unique().collect(),
        }
    }
}
