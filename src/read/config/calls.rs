//! Follows module calls from the root down, a level at a time, and parses each directory once.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::manifest::Manifest;
use super::{files, module, syntax};
use crate::error::Error;
use crate::folder::{Folder, join_paths};
use crate::limits;
use crate::model::config::{Call, ItemKind, Module, ModuleCall};
use crate::terraform::address;
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;

/// Where a call's module is.
struct Place {
    directory: String,
    downloaded: bool,
    /// Its source is a path, so the directory must be there.
    local: bool,
}

pub struct Walk<'a> {
    input: &'a str,
    folder: &'a dyn Folder,
    release: Option<Release>,
    manifest: Manifest,
    /// By identity. `None` for a directory that cannot be listed.
    parsed: FxHashMap<String, Option<Arc<Module>>>,
    /// By directory.
    identities: FxHashMap<String, String>,
    calls: Vec<Call>,
    items: usize,
}

impl Walk<'_> {
    pub fn run(input: &str, folder: &dyn Folder, release: Option<Release>, root: Module) -> Result<Vec<Call>, Error> {
        let (manifest, root) = (Manifest::read(folder)?, Some(Arc::new(root)));
        let parsed = FxHashMap::from_iter([(folder.identity(""), root.clone())]);
        let calls = vec![Call { path: String::new(), caller: None, module: root }];
        let mut walk =
            Walk { input, folder, release, manifest, parsed, identities: FxHashMap::default(), calls, items: 0 };
        let mut level = 0..1;
        for _ in 0..=limits::MODULE_DEPTH {
            let places = walk.add_calls_made_by(level.clone())?;
            level = level.end..walk.calls.len();
            if level.is_empty() {
                return Ok(walk.calls);
            }
            walk.parse_new(&places)?;
            places.iter().try_for_each(|(call, place)| walk.attach(*call, place))?;
        }
        Err(walk.past(format!("{} levels of module calls", limits::MODULE_DEPTH)))
    }

    fn past(&self, limit: String) -> Error {
        Error::Limit { input: self.input.to_owned(), limit }
    }

    /// Adds the calls without their modules, and returns where those are.
    fn add_calls_made_by(&mut self, callers: std::ops::Range<usize>) -> Result<Vec<(usize, Place)>, Error> {
        let mut places = Vec::new();
        for caller in callers {
            let Some(module) = self.calls[caller].module.clone() else { continue };
            for (index, item) in module.items.iter().enumerate() {
                let ItemKind::Call(call) = &item.kind else { continue };
                let path = address::join(&self.calls[caller].path, &item.name);
                places.extend(self.place_of(&module, &path, call).map(|place| (self.calls.len(), place)));
                self.calls.push(Call { path, caller: Some((caller as u32, index as u32)), module: None });
            }
            if self.calls.len() > limits::MODULE_CALLS {
                return Err(self.past(format!("{} module calls", limits::MODULE_CALLS)));
            }
        }
        Ok(places)
    }

    fn place_of(&self, caller: &Module, path: &str, call: &ModuleCall) -> Option<Place> {
        let source = &call.source;
        let beside = join_paths(&caller.directory, source);
        let local = matches!(source.split(['/', '\\']).next(), Some("." | ".."));
        let (directory, downloaded) = if local {
            (beside, caller.downloaded)
        } else if self.release.is_some_and(|release| !release.has(Switch::Hcl2)) && self.folder.list(&beside).is_ok() {
            // 0.11 takes a path without `./`.
            (beside, caller.downloaded)
        } else {
            (self.manifest.directory(path, call)?, true)
        };
        Some(Place { directory, downloaded, local })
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
            self.parsed.insert(identity(place).clone(), module?.map(Arc::new));
        }
        Ok(())
    }

    fn parse(&self, place: &Place) -> Result<Option<Module>, Error> {
        let Ok(names) = files::list(self.folder, &place.directory) else { return Ok(None) };
        let sources = files::read_all(self.folder, &place.directory, files::configuration(&names, self.release))?;
        if sources.is_empty() && !place.local {
            return Ok(None);
        }
        module::parse(&place.directory, place.downloaded, sources, self.release).map(Some)
    }

    fn attach(&mut self, call: usize, place: &Place) -> Result<(), Error> {
        let directory = if place.directory.is_empty() { "." } else { &place.directory };
        let Some(module) = self.parsed[&self.identities[&place.directory]].clone() else {
            let missing = || self.refuse(call, &format!("its source directory {directory} cannot be read"));
            return if place.local && !place.downloaded { Err(missing()) } else { Ok(()) };
        };
        let caller_of = |call: usize| self.calls[call].caller.map(|(caller, _)| caller as usize);
        let mut callers = std::iter::successors(caller_of(call), |&caller| caller_of(caller));
        if callers.any(|caller| self.calls[caller].module.as_ref().is_some_and(|above| Arc::ptr_eq(above, &module))) {
            return Err(self.refuse(call, &format!("the module in {directory} calls itself without end")));
        }
        self.items += module.items.len();
        if self.items > limits::NODES {
            return Err(self.past(format!("{} blocks and local values in all module calls", limits::NODES)));
        }
        self.calls[call].module = Some(module);
        Ok(())
    }

    /// An error at the `module` block of a call.
    fn refuse(&self, call: usize, cause: &str) -> Error {
        let (caller, item) = self.calls[call].caller.expect("the root is never refused");
        let module = self.calls[caller as usize].module.as_ref().expect("only installed modules make calls");
        let item = &module.items[item as usize];
        syntax::error_at(
            &module.files[item.span.file as usize],
            item.span.start as usize,
            format!("{}: {cause}", item.name),
        )
    }
}
