//! What state says about an instance once a plan has refreshed it.

use super::behaviour::Switch::*;
use super::release::Release;

/// How far refresh has brought state in line with the configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refresh {
    Pending,
    /// Dependencies are up to date, as in a plan's JSON.
    DependenciesDone,
    /// `create_before_destroy` too, as in a saved plan.
    Done,
    /// `-refresh=false`
    Skipped,
}

/// How an instance in state stands to the configuration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// The plan leaves it as it is.
    Unchanged,
    /// The plan updates, replaces or destroys it, and its block still asks for it.
    Changed,
    /// Its block no longer asks for it.
    Orphan,
    /// The instance of the module that holds it is gone.
    ModuleGone,
    /// Its block is gone.
    BlockGone,
}

/// Which dependencies order an instance in the apply graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependencies {
    Stored,
    Configured,
    Both,
}

pub fn dependencies(release: Release, refresh: Refresh, standing: Standing, stores_any: bool) -> Dependencies {
    match standing {
        _ if refresh != Refresh::Pending || standing == Standing::BlockGone => Dependencies::Stored,
        _ if !release.has(RefreshAddsDependencies) && stores_any => Dependencies::Stored,
        _ if !release.has(RefreshAddsDependencies) => Dependencies::Configured,
        Standing::Unchanged => Dependencies::Configured,
        Standing::Changed => Dependencies::Both,
        _ => Dependencies::Stored,
    }
}

/// Where a plain `(destroy)` takes `create_before_destroy` from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CbdSource {
    /// It never goes last.
    Nowhere,
    /// State, as it was given.
    State,
    /// Its own block, but not the blocks that depend on it.
    OwnBlock,
    /// Its own block, or one that depends on it.
    Configuration,
}

pub fn cbd_source(release: Release, refresh: Refresh, standing: Standing) -> CbdSource {
    match standing {
        _ if !release.has(PlainDestroyCanGoLast) => CbdSource::Nowhere,
        Standing::BlockGone => CbdSource::State,
        _ if !release.has(DestroyReadsStoredCbd) => CbdSource::OwnBlock,
        _ if !release.has(RefreshUpdatesCbd) || refresh == Refresh::Done => CbdSource::State,
        _ if refresh == Refresh::Skipped && !release.has(UpdatesCbdWithoutRefresh) => CbdSource::State,
        Standing::ModuleGone => CbdSource::State,
        _ if !release.has(RefreshKeepsInheritedCbd) => CbdSource::OwnBlock,
        Standing::Orphan => CbdSource::State,
        Standing::Unchanged | Standing::Changed => CbdSource::Configuration,
    }
}
