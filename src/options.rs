//! The settings of an analysis.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use crate::model::variables::Variable;
use crate::terraform::release::Release;

/// The settings of an analysis.
#[derive(Clone, Debug)]
pub struct Options {
    /// The release that failed. Without it the inputs tell, or else the newest is assumed.
    pub release: Option<Release>,
    /// How long the searches for cuts and fixes may take in all.
    pub time_limit: Duration,
    /// Addresses, files and `FILE:LINE` that no fix may touch; `*` matches anything.
    pub keep: Vec<String>,
    /// Look for no fault, but tell what waits for the first address, or why it waits for the second.
    pub why: Option<(String, Option<String>)>,
    /// Leave out each configuration that another one calls as a module, or that no change `since` reaches.
    pub roots_only: bool,
    /// For each root module by name, the files and lines (from 1) that changed last: likelier to be the mistake.
    pub newest_lines: BTreeMap<String, Vec<(String, Range<u32>)>>,
    /// What to call the revision that the earlier configurations are from.
    pub since: Option<String>,
    /// Values for the variables of every root module, in the order of the command line.
    pub variables: Vec<Variable>,
    /// The same at that revision.
    pub earlier_variables: Vec<Variable>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            release: None,
            time_limit: Duration::from_secs(5),
            keep: Vec::new(),
            why: None,
            roots_only: false,
            newest_lines: BTreeMap::new(),
            since: None,
            variables: Vec::new(),
            earlier_variables: Vec::new(),
        }
    }
}
