//! What state says once Terraform has refreshed it, by release.

use std::sync::Arc;

use itertools::Itertools;

use super::facts::{Facts, Fate, Instance, Refresh};
use crate::terraform::ordering;

impl Facts<'_> {
    /// The blocks that the instance depends on when the apply graph is built.
    pub fn dependencies(&self, instance: &Instance) -> Arc<[u32]> {
        let stored = &instance.stored_dependencies;
        let configured = || self.blocks.configured_dependencies(instance.block);
        let is_configured = self.blocks.get(instance.block).vertex.is_some();
        let is_orphan = instance.fate.leaves() && !self.destroys_only;
        match self.refresh {
            _ if instance.object.is_none() && instance.fate.has_change() && self.release.since(1, 4, 0) => {
                configured().into()
            }
            _ if instance.object.is_none() || !is_configured => stored.clone(),
            Refresh::Pending if !self.release.since(0, 15, 0) && stored.is_empty() => configured().into(),
            Refresh::Pending if !self.release.since(0, 15, 0) || is_orphan => stored.clone(),
            Refresh::Pending if instance.fate == Fate::Kept => configured().into(),
            Refresh::Pending => stored.iter().merge(configured()).dedup().copied().collect(),
            Refresh::DependenciesDone | Refresh::Done | Refresh::Skipped => stored.clone(),
        }
    }

    /// Whether a plain `(destroy)` of the instance goes last. `effective` is its block's flag, inherited or not.
    pub fn destroys_last(&self, instance: &Instance, effective: bool) -> bool {
        let (release, stored) = (self.release, instance.stored_flag.unwrap_or(false));
        let is_configured = self.blocks.get(instance.block).vertex.is_some();
        let is_orphan = instance.fate.leaves() && !self.destroys_only;
        let keeps_old_flags = !(release.since(1, 9, 0) || release.opentofu_since(1, 9));
        match self.refresh {
            _ if !ordering::plain_destroy_can_go_last(release) || instance.fate == Fate::Forgotten => false,
            _ if !is_configured => stored && instance.fate != Fate::Replaced,
            _ if !release.since(0, 13, 3) => self.says_flag(instance.block),
            _ if !release.since(0, 13, 4) => stored,
            Refresh::Done if self.flag_edits.is_empty() && self.release == self.blocks.graph.release => stored,
            Refresh::Skipped if keeps_old_flags => stored,
            _ if is_orphan && instance.module_is_gone => stored,
            // 0.13's refresh forgets that a flag was inherited.
            _ if !release.since(0, 14, 0) => self.says_flag(instance.block),
            _ if is_orphan => stored,
            _ => effective,
        }
    }
}
