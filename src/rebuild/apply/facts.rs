//! All that the apply graph is a function of.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::blocks::Blocks;
use crate::model::state::StoredObject;
use crate::terraform::address::Address;
use crate::terraform::refresh::Refresh;
use crate::terraform::release::Release;

/// What the plan does with an instance's current object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Kept,
    Created,
    /// Updated in place, or read.
    Updated,
    Replaced,
    Deleted,
    Forgotten,
}

impl Fate {
    pub fn has_change(self) -> bool {
        matches!(self, Fate::Created | Fate::Updated | Fate::Replaced)
    }

    pub fn leaves(self) -> bool {
        matches!(self, Fate::Deleted | Fate::Forgotten)
    }
}

#[derive(Clone)]
pub struct Instance<'a> {
    pub address: Arc<Address>,
    pub block: u32,
    pub fate: Fate,
    /// Its current object in state.
    pub object: Option<&'a StoredObject>,
    /// The blocks that state says it depends on, ascending.
    pub stored_dependencies: Arc<[u32]>,
    /// Whether state says `create_before_destroy`; `None` where the input does not show that.
    pub stored_cbd: Option<bool>,
    /// The order of its replacement, where the input shows one that the configuration does not explain.
    pub creates_first: Option<bool>,
    /// The instance of the module that holds it has left the configuration.
    pub module_is_gone: bool,
    /// The keys of deposed objects that an earlier apply left.
    pub leftovers: Vec<String>,
    /// The key that the failing run drew for the object that it would depose.
    pub drawn_key: Option<String>,
}

#[derive(Clone)]
pub struct Facts<'a> {
    pub blocks: &'a Blocks<'a>,
    pub release: Release,
    pub instances: Vec<Instance<'a>>,
    pub refresh: Refresh,
    /// Blocks whose `create_before_destroy` is set otherwise than in the configuration.
    pub cbd_edits: Vec<(u32, bool)>,
    /// With `-target`, the blocks that take part.
    pub targeted: Option<FixedBitSet>,
    /// The command is `destroy`.
    pub destroys_only: bool,
    /// Stands for the order in which Terraform happens to add its edges.
    pub chance: u64,
    /// Which of the providers that may serve an object does, where the inputs leave a choice.
    pub provider_choice: usize,
}

impl Facts<'_> {
    /// Whether the block itself says `create_before_destroy`.
    pub fn says_cbd(&self, block: u32) -> bool {
        let edited = self.cbd_edits.iter().find(|&&(edited, _)| edited == block).map(|&(_, cbd)| cbd);
        let written = || self.blocks.graph.resource(self.blocks.get(block).vertex?)?.create_before_destroy;
        edited.or_else(written).unwrap_or(false)
    }

    pub fn takes_part(&self, block: u32) -> bool {
        self.targeted.as_ref().is_none_or(|targeted| targeted.contains(block as usize))
    }

    /// The blocks for which `create_before_destroy` holds, inherited or not.
    pub fn effective_cbd(&self) -> FixedBitSet {
        let blocks = self.blocks;
        let saying: Vec<u32> =
            (0..blocks.list.len() as u32).filter(|&block| self.takes_part(block) && self.says_cbd(block)).collect();
        let forced = blocks.graph.cbd_heirs(saying.iter().filter_map(|&block| blocks.get(block).vertex));
        let mut effective = FixedBitSet::with_capacity(blocks.list.len());
        let forced = forced.keys().filter_map(|&vertex| blocks.of_vertex(vertex));
        effective.extend(saying.iter().copied().chain(forced).map(|block| block as usize));
        effective
    }
}
