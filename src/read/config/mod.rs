//! A root module and the modules that it calls.

mod calls;
mod files;
mod items;
mod manifest;
mod module;
mod modules;
mod overrides;
mod references;
pub mod syntax;
#[cfg(test)]
mod tests;
mod version_files;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use files::{STACK_FILE, UNIT_FILES, is_configuration_file, is_terragrunt_file, read as read_file};
pub use modules::{Layout, Modules};

use crate::error::Error;
use crate::model::config::{Config, Module};
use crate::source::{FileEdit, SourceFile};
use crate::terraform::release::Release;

/// Loads one root module by itself, and follows only the sources that are written out.
#[cfg(test)]
pub fn load(input: &str, folder: &dyn crate::Folder, release: Option<Release>) -> Result<Config, Error> {
    Modules::new([], |_, _, _| None).load(input, folder, release)
}

/// The configuration with new text in some of its files, which must leave the same modules called.
pub fn with_edits(config: &Config, edited: &[FileEdit]) -> Result<Config, Error> {
    let mut reparsed: FxHashMap<&str, Arc<Module>> = FxHashMap::default();
    let mut changed = config.clone();
    for (call, old) in changed.calls.iter_mut().zip(&config.calls) {
        let Some(module) = &old.module else { continue };
        if !reparsed.contains_key(module.directory.as_str()) {
            reparsed.insert(&module.directory, edit_module(module, edited, config.release)?);
        }
        call.module = Some(reparsed[module.directory.as_str()].clone());
    }
    // An edit may have moved a `module` block among its items.
    for (caller, item) in changed.calls.iter_mut().filter_map(|call| call.caller.as_mut()) {
        let Some(old) = config.module(*caller) else { continue };
        let name = &old.items[*item as usize].name;
        let gone = || Error::Unreadable { input: config.input.clone(), cause: format!("the edit removes {name}") };
        *item = *reparsed[old.directory.as_str()].by_name.get(name).ok_or_else(gone)?;
    }
    Ok(changed)
}

fn edit_module(module: &Arc<Module>, edited: &[FileEdit], release: Option<Release>) -> Result<Arc<Module>, Error> {
    let new_text = |file: &SourceFile| edited.iter().find(|edit| edit.file.path == file.path);
    if !module.files.iter().any(|file| new_text(file).is_some()) {
        return Ok(module.clone());
    }
    let edit = |file: &SourceFile| SourceFile {
        path: file.path.clone(),
        text: new_text(file).map_or_else(|| file.text.clone(), |edit| edit.edited().into()),
    };
    let (files, dialect) = (module.files.iter().map(edit).collect(), module::Dialect::of(release, None));
    let parsed = module::parse(&module.directory, module.downloaded, files, dialect)?;
    Ok(Arc::new(Module { requirement: module.requirement.clone(), ..parsed }))
}
