//! Follows module calls from the root down, a level at a time, and parses each directory once.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::manifest::{self, Manifest};
use super::module::{self, Dialect};
use super::{Modules, files, syntax};
use crate::error::Error;
use crate::folder::{Folder, join_paths};
use crate::limits;
use crate::model::config::{Call, Config, Item, ItemKind, Module, ModuleCall};
use crate::terraform::address;
use crate::terraform::behaviour::Switch;

/// Where a call's module is.
struct Place {
    directory: String,
    downloaded: bool,
    /// Its source is written as a path, so the directory must be there.
    local: bool,
}

struct Walk<'a> {
    modules: &'a Modules<'a>,
    folder: &'a dyn Folder,
    /// That of the root module's directory.
    identity: String,
    dialect: Dialect,
    manifest: Manifest,
    /// By identity. `None` for a directory that cannot be listed.
    parsed: FxHashMap<String, Option<Arc<Module>>>,
    /// By directory.
    identities: FxHashMap<String, String>,
    config: Config,
    items: usize,
}

/// Adds all the calls to a configuration that has only its root module.
pub fn follow(
    modules: &Modules,
    folder: &dyn Folder,
    identity: String,
    dialect: Dialect,
    config: Config,
    working: &str,
) -> Result<Config, Error> {
    let (manifest, identities) = (Manifest::read(folder, working)?, FxHashMap::default());
    let elsewhere = config.module(0).map(|root| &root.directory).filter(|directory| !directory.is_empty());
    let root = elsewhere.map_or_else(|| identity.clone(), |directory| folder.identity(directory));
    let parsed = FxHashMap::from_iter([(root, config.calls[0].module.clone())]);
    let mut walk = Walk { modules, folder, identity, dialect, manifest, parsed, identities, config, items: 0 };
    let mut level = 0..1;
    for _ in 0..=limits::MODULE_DEPTH {
        let places = walk.add_calls_made_by(level.clone())?;
        level = level.end..walk.config.calls.len();
        if level.is_empty() {
            return Ok(walk.config);
        }
        walk.parse_new(&places)?;
        places.iter().try_for_each(|(call, place)| walk.attach(*call, place))?;
    }
    Err(past(format!("{} levels of module calls", limits::MODULE_DEPTH)))
}

/// The limit is on the root module as a whole, which is the empty path.
fn past(limit: String) -> Error {
    Error::Limit { input: String::new(), limit }
}

impl Walk<'_> {
    /// Adds the calls without their modules, and returns where those are.
    fn add_calls_made_by(&mut self, callers: std::ops::Range<usize>) -> Result<Vec<(usize, Place)>, Error> {
        let mut places = Vec::new();
        for caller in callers {
            let Some(module) = self.config.calls[caller].module.clone() else { continue };
            for (index, item) in module.items.iter().enumerate() {
                let ItemKind::Call(call) = &item.kind else { continue };
                let path = address::join(&self.config.calls[caller].path, &item.name);
                places.extend(
                    self.place_of(caller as u32, item, call, &path).map(|place| (self.config.calls.len(), place)),
                );
                self.config.calls.push(Call { path, caller: Some((caller as u32, index as u32)), module: None });
            }
            if self.config.calls.len() > limits::MODULE_CALLS {
                return Err(past(format!("{} module calls", limits::MODULE_CALLS)));
            }
        }
        Ok(places)
    }

    fn place_of(&self, caller: u32, item: &Item, call: &ModuleCall, path: &str) -> Option<Place> {
        let module = self.config.module(caller)?;
        let computed = |name| {
            let block = call.source.is_empty().then(|| syntax::block_of(module, item))??;
            (self.modules.constant)(&self.config, caller, block.body.value(name)?)
        };
        let source = computed("source").unwrap_or_else(|| call.source.clone());
        let version = call.version.clone().or_else(|| computed("version"));
        let (beside, local) = (join_paths(&module.directory, &source), manifest::is_path(&source));
        // 0.11 takes a path without `./`.
        let takes_any_path = self.config.release.is_some_and(|release| !release.has(Switch::Hcl2));
        if local || takes_any_path && self.folder.list(&beside).is_ok() {
            // A computed path may rest on a variable that the real run sets otherwise.
            return Some(Place {
                directory: beside,
                downloaded: module.downloaded,
                local: local && source == call.source,
            });
        }
        let elsewhere = || self.modules.installed().directory(&self.identity, &source, version.as_deref());
        let directory = match self.manifest.directory(path, &source, version.as_deref()) {
            None if !self.identity.is_empty() => elsewhere()?,
            own => own?,
        };
        Some(Place { directory, downloaded: true, local })
    }

    fn parse_new(&mut self, places: &[(usize, Place)]) -> Result<(), Error> {
        let directories = places.iter().map(|(_, place)| &place.directory);
        let unknown: Vec<_> =
            directories.filter(|directory| !self.identities.contains_key(*directory)).unique().collect();
        self.identities
            .par_extend(unknown.into_par_iter().map(|directory| (directory.clone(), self.folder.identity(directory))));
        let identity = |place: &Place| &self.identities[&place.directory];
        let unseen = places.iter().map(|(_, place)| place).filter(|place| !self.parsed.contains_key(identity(place)));
        let new: Vec<_> = unseen.unique_by(|place| identity(place)).collect();
        let modules: Vec<_> = new.par_iter().map(|place| self.parse(place)).collect();
        for (place, module) in new.into_iter().zip(modules) {
            self.parsed.insert(identity(place).clone(), module?);
        }
        Ok(())
    }

    fn parse(&self, place: &Place) -> Result<Option<Arc<Module>>, Error> {
        // What lies in a root's own data directory is seldom wanted by another, and would only take up memory.
        let is_shared = !self.identity.is_empty() && !place.directory.starts_with(&self.folder.data_directory());
        let key = is_shared.then(|| (self.identities[&place.directory].clone(), self.dialect));
        if let Some(module) = key.as_ref().and_then(|key| self.modules.shared(key, &place.directory, place.downloaded))
        {
            return Ok(Some(module));
        }
        let Ok(names) = files::list(self.folder, &place.directory) else { return Ok(None) };
        let sources = files::read_all(self.folder, &place.directory, files::configuration(&names, self.dialect))?;
        if sources.is_empty() && !place.local {
            return Ok(None);
        }
        let module = Arc::new(module::parse(&place.directory, place.downloaded, sources, self.dialect)?);
        key.into_iter().for_each(|key| self.modules.share(key, &module));
        Ok(Some(module))
    }

    fn attach(&mut self, call: usize, place: &Place) -> Result<(), Error> {
        let directory = if place.directory.is_empty() { "." } else { &place.directory };
        let Some(module) = self.parsed[&self.identities[&place.directory]].clone() else {
            let missing = || self.refuse(call, &format!("its source directory {directory} cannot be read"));
            return if place.local && !place.downloaded { Err(missing()) } else { Ok(()) };
        };
        let caller_of = |call: usize| self.config.calls[call].caller.map(|(caller, _)| caller as usize);
        let mut callers = std::iter::successors(caller_of(call), |&caller| caller_of(caller));
        if callers
            .any(|caller| self.config.calls[caller].module.as_ref().is_some_and(|above| Arc::ptr_eq(above, &module)))
        {
            return Err(self.refuse(call, &format!("the module in {directory} calls itself without end")));
        }
        self.items += module.items.len();
        if self.items > limits::NODES {
            return Err(past(format!("{} blocks and local values in all module calls", limits::NODES)));
        }
        self.config.calls[call].module = Some(module);
        Ok(())
    }

    /// An error at the `module` block of a call.
    fn refuse(&self, call: usize, cause: &str) -> Error {
        let (caller, item) = self.config.calls[call].caller.expect("the root is never refused");
        let module = self.config.calls[caller as usize].module.as_ref().expect("only installed modules make calls");
        let item = &module.items[item as usize];
        syntax::error_at(
            &module.files[item.span.file as usize],
            item.span.start as usize,
            format!("{}: {cause}", item.name),
        )
    }
}
