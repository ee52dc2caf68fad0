//! The root modules of the chosen folder, and which of them the other inputs are about.

use std::io::Read;
use std::sync::Arc;

use itertools::Itertools;

use super::files::{Directory, Listing};
use crate::analyze::roots::{self, Units};
use crate::model::config::Config;
use crate::read::release;
use crate::words::page::{self, Note};
use crate::{Error, Folder, Inputs, Options, is_configuration_file};

pub struct Repository {
    listing: Arc<Listing>,
    /// Those with configuration, called modules and Terragrunt's units included.
    directories: Vec<String>,
    /// By path. One that cannot be read has no configuration, and says why when it is chosen.
    roots: Vec<(String, Option<Config>)>,
}

/// What an analysis made of the folder.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FolderUse {
    pub roots: Vec<String>,
    pub root: Option<String>,
    without_root: &'static str,
    /// The folder's own state, if it was used.
    state: Option<String>,
}

impl Repository {
    pub fn new(paths: Vec<String>) -> Result<Repository, Error> {
        let listing = Arc::new(Listing::new(paths));
        let files = listing.paths().filter_map(|path| path.rsplit_once('/'));
        let directories = files.filter(|(directory, name)| is_configuration_file(name) && !directory.contains("/."));
        let directories = directories.map(|(directory, _)| directory).unique().map(str::to_owned).collect();
        let (mut repository, mut inputs) = (Repository { listing, directories, roots: Vec::new() }, Inputs::default());
        repository.add_all(&mut inputs);
        let units = Units::read(&inputs);
        let options = Options { roots_only: true, ..Options::default() };
        let found = roots::load(&inputs, &units, &options, release::detect(&inputs.clues, None))?;
        let read = found.checked.into_iter().map(|root| (root.config.input.clone(), Some(root.config)));
        repository.roots = read.chain(found.unreadable.iter().map(|&(path, _)| (path.to_owned(), None))).collect();
        repository.roots.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(repository)
    }

    /// Adds the root module that `inputs` are about, or all of them if there is no other input.
    pub fn add_to(
        &self,
        inputs: &mut Inputs,
        paste: &str,
        chosen: Option<&str>,
        removed_states: &[String],
        notes: &mut Vec<Note>,
    ) -> FolderUse {
        let paths = self.roots.iter().map(|(path, _)| path.as_str()).collect_vec();
        let (chosen, likeliest) = (chosen.filter(|root| paths.contains(root)), self.likeliest(inputs, paste));
        let only = paths.iter().copied().exactly_one().ok();
        let spans_units = !inputs.clues.unit_cycles.is_empty();
        let is_about_all = inputs.names.is_empty() || spans_units || paths.is_empty();
        let root = chosen.or(only.or(likeliest).filter(|_| !spans_units));
        let mut state = None;
        match root {
            Some(root) => {
                notes.extend(likeliest.filter(|_| only.is_none()).and_then(|likeliest| match chosen {
                    None => Some(Note::RootChosen(likeliest.to_owned())),
                    Some(chosen) => (chosen != likeliest).then(|| Note::OtherRootFits(likeliest.to_owned())),
                }));
                let own_state = self.local_state(root).filter(|state| !removed_states.contains(state));
                state = own_state.filter(|state| self.add_state(state, inputs, notes));
                self.add_root(root, inputs);
            }
            None if self.directories.is_empty() => notes.push(Note::NoConfiguration),
            None if is_about_all => self.add_all(inputs),
            None => notes.push(Note::ChooseRoot(paths.len())),
        }
        let roots = paths.into_iter().map(str::to_owned).collect();
        FolderUse { roots, root: root.map(str::to_owned), without_root: page::without_root(is_about_all), state }
    }

    fn add_all(&self, inputs: &mut Inputs) {
        self.directories.iter().for_each(|path| self.add_root(path, inputs));
    }

    fn add_root(&self, path: &str, inputs: &mut Inputs) {
        inputs.add_configuration(path, self.directory(path));
    }

    fn directory(&self, path: &str) -> Directory {
        Directory { path: path.to_owned(), listing: self.listing.clone() }
    }

    /// The one root module that declares most of what the inputs name. Environments often tie, and then a path in the
    /// paste may tell.
    fn likeliest(&self, inputs: &Inputs, paste: &str) -> Option<&str> {
        let addresses = roots::addresses(inputs);
        let declared = |config: &Config| addresses.iter().filter(|address| config.item_at(address).is_some()).count();
        let counts = self.roots.iter().map(|(path, config)| (path.as_str(), config.as_ref().map_or(0, declared)));
        match &counts.max_set_by_key(|&(_, count)| count)[..] {
            &[(path, 1..)] => Some(path),
            tied => tied.iter().map(|&(path, _)| path).filter(|path| names_directory(paste, path)).exactly_one().ok(),
        }
    }

    /// The state of the selected workspace, unless `terraform init` has set up a backend.
    fn local_state(&self, root: &str) -> Option<String> {
        let directory = self.directory(root);
        let workspace = directory.read(".terraform/environment", 256).unwrap_or_default();
        let path = match String::from_utf8_lossy(&workspace).trim() {
            "" | "default" => format!("{root}/terraform.tfstate"),
            workspace => format!("{root}/terraform.tfstate.d/{workspace}/terraform.tfstate"),
        };
        let has_backend = self.listing.open(&format!("{root}/.terraform/terraform.tfstate")).is_some();
        // Terraform leaves an empty file behind when state moves to a backend.
        (!has_backend && self.listing.open(&path)?.bytes().next().is_some()).then_some(path)
    }

    /// It gives way to a state that the user added, and a fault in it stops nothing.
    fn add_state(&self, path: &str, inputs: &mut Inputs, notes: &mut Vec<Note>) -> bool {
        let Some(bytes) = self.listing.open(path).filter(|_| inputs.clues.states.is_empty()) else {
            notes.push(Note::StateReplaced(path.to_owned()));
            return false;
        };
        let added = crate::read::input(path, &mut { bytes }, &mut inputs.clues);
        added.map(|()| inputs.names.push(path.to_owned())).map_err(|error| notes.push(Note::StateUnread(error))).is_ok()
    }
}

/// Whether a path in the text ends with that of the directory, less the name of the chosen folder.
fn names_directory(text: &str, directory: &str) -> bool {
    let Some((_, below)) = directory.split_once('/') else { return false };
    let words = text.split(|mark: char| mark.is_whitespace() || "='`".contains(mark));
    let mut paths = words.map(|word| word.replace('\\', "/")).filter(|word| word.contains('/'));
    paths.any(|path| format!("/{}/", path.trim_end_matches([':', ',', '.'])).contains(&format!("/{below}/")))
}
