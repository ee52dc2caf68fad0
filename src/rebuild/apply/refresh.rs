//! Each instance's dependencies and `create_before_destroy`, as they are when the apply graph is built.

use std::sync::Arc;

use itertools::Itertools;

use super::facts::{Facts, Fate, Instance};
use crate::terraform::behaviour::Switch;
use crate::terraform::refresh::{self, CbdSource, Dependencies, Refresh, Standing};

impl Facts<'_> {
    /// The blocks that the instance depends on.
    pub fn dependencies(&self, instance: &Instance) -> Arc<[u32]> {
        let stored = &instance.stored_dependencies;
        let configured = || self.blocks.configured_dependencies(instance.block);
        let is_new = instance.fate.has_change() && self.release.has(Switch::NewObjectsHaveDependencies);
        let source = match instance.object {
            _ if instance.fate == Fate::Forgotten && !self.release.has(Switch::ForgetIsOrdered) => {
                return Arc::default();
            }
            Some(_) => refresh::dependencies(self.release, self.refresh, self.standing(instance), !stored.is_empty()),
            None if is_new => Dependencies::Configured,
            None => Dependencies::Stored,
        };
        match source {
            Dependencies::Stored => stored.clone(),
            Dependencies::Configured => configured().into(),
            Dependencies::Both => stored.iter().merge(configured()).dedup().copied().collect(),
        }
    }

    /// Whether a plain `(destroy)` of the instance goes last. `effective` is its block's setting, inherited or not.
    pub fn destroys_last(&self, instance: &Instance, effective: bool) -> bool {
        // What a saved plan's refresh wrote holds only for the configuration and release that it was made with.
        let is_as_planned = self.cbd_edits.is_empty() && self.release == self.blocks.graph.release;
        let refresh = if self.refresh == Refresh::Done && !is_as_planned { Refresh::Pending } else { self.refresh };
        let standing = self.standing(instance);
        match refresh::cbd_source(self.release, refresh, standing) {
            _ if instance.fate == Fate::Forgotten => false,
            // Its block is out of sight, and a plain replacement shows that the setting is off.
            _ if instance.fate == Fate::Replaced && standing == Standing::BlockGone => false,
            CbdSource::Nowhere => false,
            CbdSource::State => instance.stored_cbd.unwrap_or(false),
            CbdSource::OwnBlock => self.says_cbd(instance.block),
            CbdSource::Configuration => effective,
        }
    }

    fn standing(&self, instance: &Instance) -> Standing {
        let is_orphan = instance.fate.leaves() && !self.destroys_only;
        match instance.fate {
            _ if self.blocks.get(instance.block).vertex.is_none() => Standing::BlockGone,
            _ if is_orphan && instance.module_is_gone => Standing::ModuleGone,
            _ if is_orphan => Standing::Orphan,
            Fate::Kept => Standing::Unchanged,
            _ => Standing::Changed,
        }
    }
}
