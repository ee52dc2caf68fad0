//! Tests a patch by reading the edited files and building the graph again.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::Case;
use crate::graph::Component;
use crate::model::config::Config;
use crate::read;
use crate::rebuild::ConfigGraph;
use crate::source::FileEdit;
use crate::terraform::address::{Node, Phase};

pub struct Checker<'a> {
    case: &'a Case<'a>,
    config: &'a Config,
    /// The blocks in any cycle before the patch.
    tangled: OnceCell<FxHashSet<String>>,
}

impl<'a> Checker<'a> {
    pub fn new(case: &'a Case, config: &'a Config) -> Checker<'a> {
        Checker { case, config, tangled: OnceCell::new() }
    }

    /// Whether the edits end this cycle and make no new one. `None` if there is no time left to tell.
    pub fn passes(&self, edits: &[FileEdit]) -> Option<bool> {
        if self.case.context.deadline.has_passed() {
            return None;
        }
        let edited = read::config::with_edits(self.config, edits).ok();
        let Some(left) = edited.map(|edited| self.components(&edited)) else { return Some(false) };
        let ours: FxHashSet<_> = blocks(self.case.component).collect();
        let is_another_old_one = |component: &Component| {
            let tangled =
                || self.tangled.get_or_init(|| self.components(self.config).iter().flat_map(blocks).collect());
            blocks(component).all(|block| !ours.contains(&block))
                && blocks(component).any(|block| tangled().contains(&block))
        };
        Some(left.iter().all(is_another_old_one))
    }

    fn components(&self, config: &Config) -> Vec<Component> {
        ConfigGraph::new(config, self.case.context.release()).components()
    }
}

/// The start and the end of a module share an address, and may lie in different cycles.
fn blocks(component: &Component) -> impl Iterator<Item = String> {
    let is_end = |node: &Node| node.phase == Phase::Close;
    component.nodes.iter().map(move |node| node.address.block() + if is_end(node) { " (close)" } else { "" })
}
