//! Where the root module of a unit is.

use itertools::Itertools;

use super::files::Files;
use super::scope::Scope;
use super::unit::Module;
use crate::folder::join_paths;
use crate::read::config::{Layout, is_configuration_file};

/// The path that a source names, unless it has to be downloaded.
pub fn local(directory: &str, source: &str) -> Option<String> {
    let path = source.strip_prefix("file://").unwrap_or(source).split('?').next()?;
    let host = path.split('/').next()?;
    let is_remote = host.contains([':', '@']) || host.trim_matches('.').contains('.');
    (!is_remote).then(|| join_paths(directory, path))
}

pub fn holds_module(files: Files, directory: &str) -> bool {
    files.list(directory).iter().any(|name| is_configuration_file(name))
}

pub fn module(unit: &Scope) -> Module {
    let files = unit.reading.files;
    let has_own_module = holds_module(files, unit.directory);
    let sources = unit.blocks("terraform").filter_map(|(scope, block)| scope.argument(&block.body, "source"));
    let source = match sources.last().filter(|source| !source.is_null()) {
        None if has_own_module => ".".to_owned(),
        None if unit.is_incomplete() => return Module::Unseen,
        None => return Module::None,
        Some(source) => match source.as_text() {
            Some(source) => source.to_owned(),
            None => return Module::Unseen,
        },
    };
    let (address, query) = source.split_once('?').unwrap_or((&source, ""));
    let inside = address.split_once("://").map_or(address, |(_, rest)| rest).split_once("//").map_or("", |it| it.1);
    let copies = files.directories(&join_paths(unit.directory, ".terragrunt-cache"));
    let mut copies =
        copies.iter().flat_map(|directory| files.directories(directory)).map(|copy| join_paths(&copy, inside));
    let relative = |path: &str| files.place.relative(&files.stored(path));
    match local(unit.directory, &source) {
        // All its files are generated.
        Some(directory) if !has_own_module && files.exists(&directory) && !holds_module(files, &directory) => {
            Module::Unseen
        }
        Some(directory) => {
            let has_modules = |copy: &String| files.exists(&join_paths(copy, ".terraform/modules/modules.json"));
            let working = copies.find(has_modules);
            Module::At(Layout {
                beside: (directory != unit.directory).then(|| relative(unit.directory)),
                directory: relative(&directory),
                working: files.place.relative(working.as_deref().unwrap_or(unit.directory)),
                downloaded: false,
            })
        }
        None => match copies.filter(|copy| is_current(unit, copy, query)).exactly_one() {
            Ok(copy) => {
                let directory = relative(&copy);
                Module::At(Layout { working: directory.clone(), directory, beside: None, downloaded: true })
            }
            _ => Module::Unseen,
        },
    }
}

/// Each run copies the unit's file into the download. That tells the version only if the file names it.
fn is_current(unit: &Scope, copy: &str, query: &str) -> bool {
    let copied = join_paths(copy, unit.file.path.rsplit('/').next().unwrap_or_default());
    let mut versions = query.split('&').filter_map(|setting| setting.split_once('='));
    versions.all(|(_, version)| unit.file.text.contains(version))
        && unit.reading.files.text(&copied).is_ok_and(|text| text == unit.file.text)
}
