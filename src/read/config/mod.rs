//! A root module and the modules that it calls.

mod calls;
mod files;
mod items;
mod manifest;
mod module;
mod overrides;
mod references;
pub mod syntax;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use files::is_configuration_file;

use crate::error::Error;
use crate::folder::Folder;
use crate::model::config::{Config, Module};
use crate::model::variables::Variable;
use crate::source::{FileEdit, SourceFile};
use crate::terraform::release::Release;

/// Loads what `release` would load. With no release, `.tofu` files count if there are any.
pub fn load(input: &str, folder: &dyn Folder, release: Option<Release>) -> Result<Config, Error> {
    let names =
        files::list(folder, "").map_err(|error| Error::Unreadable { input: input.into(), cause: error.to_string() })?;
    let sources = files::read_all(folder, "", files::configuration(&names, release))?;
    if sources.is_empty() {
        return Err(Error::Unrecognised { input: input.into(), cause: "the directory holds no .tf files".into() });
    }
    let calls = calls::Walk::run(input, folder, release, module::parse("", false, sources, release)?)?;
    let variable_files = files::read_all(folder, "", files::variables(&names))?;
    let setting = |file: SourceFile| Variable::File { bytes: file.text.as_bytes().to_vec(), path: file.path };
    let variable_files = variable_files.into_iter().map(setting).collect();
    Ok(Config { input: input.into(), calls, variable_files, release })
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
    module::parse(&module.directory, module.downloaded, module.files.iter().map(edit).collect(), release).map(Arc::new)
}
