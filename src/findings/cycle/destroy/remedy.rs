//! What a fix for a cycle between creates and destroys asks for, and takes for granted.

use crate::findings::moves;
use crate::providers::Naming;
use crate::terraform::address::Address;

#[derive(Clone, Default)]
pub struct Remedy {
    /// In order.
    pub actions: Vec<Action>,
    pub notes: Vec<Note>,
}

#[derive(Clone)]
pub enum Action {
    Move(moves::Remedy),
    /// The `prefixed` blocks take a prefix in place of their fixed names, which the old objects hold.
    AddCbd {
        blocks: Vec<Address>,
        prefixed: Vec<(Address, Naming)>,
    },
    DropCbd(Vec<Address>),
    ApplyFirst(Vec<Address>),
    DestroyFirst(Vec<Address>),
    SkipRefresh,
    /// Let the destroy-time provisioners of these blocks refer only to `self`.
    OnlySelf(Vec<Address>),
    Split(Split),
    /// Give the configuration and the state, and the whole error if it is cut off, before acting.
    GiveMore {
        is_cut_off: bool,
    },
}

/// What the first of two applies does.
#[derive(Clone, Copy)]
pub enum Split {
    ClearLeftovers,
    ProviderLast,
    RemoveReference,
    DependentsFirst,
}

#[derive(Clone)]
pub enum Note {
    /// The block is in this module, which is downloaded or, if not `is_known`, may be.
    Downloaded {
        module: String,
        is_known: bool,
    },
    OnlyOrder,
    /// Nothing shows what else uses the targets.
    UsersMayLag,
    /// Up to 0.11 a destroy also waits for its `count`.
    CountToo,
    OutOfTime,
    /// Its runs were simulated, and none does harm.
    Harmless,
}

#[derive(Clone)]
pub enum Assumption {
    Moves(moves::Assumption),
    /// Nothing but the shift replaces the items of these blocks.
    ItemsUnchanged(Vec<Address>),
    NoPendingMove,
    FewOtherChanges,
    /// The setting takes effect, which on a removed object it does only in 0.13.
    CbdTakesEffect,
    FormerDependent(Vec<Address>),
    /// These blocks have left the configuration.
    BlocksGone(Vec<Address>),
    GoneForGood(Vec<Address>),
    HasProvisioner,
}
