//! The inputs of one analysis.

use std::collections::BTreeMap;
use std::io::Read;

use crate::error::Error;
use crate::folder::Folder;
use crate::model::clues::Clues;
use crate::read;

/// Errors, logs, graphs, plans, state and configuration, in any mix and order.
#[derive(Default)]
pub struct Inputs {
    pub(crate) names: Vec<String>,
    pub(crate) clues: Clues,
    pub(crate) roots: Vec<(String, Box<dyn Folder>)>,
    pub(crate) earlier: BTreeMap<String, Box<dyn Folder>>,
}

impl Inputs {
    /// Reads a file or paste as it streams by, and keeps only what an analysis needs. `name` is for messages.
    pub fn add(&mut self, name: &str, mut bytes: impl Read) -> Result<(), Error> {
        self.names.push(name.to_owned());
        read::input(name, &mut bytes, &mut self.clues)
    }

    /// Whether Terragrunt reports a cycle between units. It may name none, and then only their directories tell.
    pub fn tells_of_unit_cycle(&self) -> bool {
        !self.clues.unit_cycles.is_empty()
    }

    /// Adds a root module, or a Terragrunt unit or stack. Its files are read during the analysis, once the release is known.
    pub fn add_configuration(&mut self, name: &str, folder: impl Folder + 'static) {
        self.names.push(name.to_owned());
        self.roots.push((name.to_owned(), Box::new(folder)));
    }

    /// Adds the root module of that name as it was at the revision that `Options::since` names. It stands in for a
    /// state that is not given, and lines that differ from it are new.
    pub fn add_earlier_configuration(&mut self, name: &str, folder: impl Folder + 'static) {
        self.earlier.insert(name.to_owned(), Box::new(folder));
    }
}
