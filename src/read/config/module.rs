//! Puts the files of one directory together as a module.

use rayon::prelude::*;

use super::items::{self, Declarations};
use super::overrides::is_override_file;
use super::syntax;
use crate::error::Error;
use crate::model::config::{Item, ItemKind, Module};
use crate::source::SourceFile;
use crate::terraform::behaviour::Switch;
use crate::terraform::release::{Release, Tool};

/// How the files of a directory are read.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub reads_tofu_files: bool,
    /// They may be written for 0.11.
    pub may_be_legacy: bool,
    /// Every block will be evaluated, so its syntax is worth its memory.
    pub keeps_syntax: bool,
}

impl Dialect {
    /// What is not known is read as widely as can be.
    pub fn of(release: Option<Release>, tool: Option<Tool>) -> Dialect {
        Dialect {
            reads_tofu_files: release.map_or(tool != Some(Tool::Terraform), |release| release.has(Switch::TofuFiles)),
            may_be_legacy: release.is_none_or(|release| !release.has(Switch::Hcl2)),
            keeps_syntax: false,
        }
    }
}

/// `files` are in the order of their names, override files last.
pub fn parse(directory: &str, downloaded: bool, files: Vec<SourceFile>, dialect: Dialect) -> Result<Module, Error> {
    let digest = |(index, file)| {
        syntax::digest_file(file, index as u32, dialect.may_be_legacy, |body| {
            items::declarations(&files, body, dialect.keeps_syntax)
        })
    };
    let digests: Vec<_> = files.par_iter().enumerate().map(digest).collect();
    let mut module = Module { directory: directory.to_owned(), downloaded, files, ..Module::default() };
    let mut imports = 0;
    for (file, pieces) in digests.into_iter().enumerate() {
        for declarations in pieces? {
            if !declarations.required_version.is_empty() && is_override_file(&module.files[file].path) {
                module.requirement.constraints.clear();
            }
            add(&mut module, declarations, &mut imports)?;
        }
    }
    Ok(module)
}

fn add(module: &mut Module, declarations: Declarations, imports: &mut u32) -> Result<(), Error> {
    module.provider_sources.extend(declarations.provider_sources);
    module.requirement.tool = module.requirement.tool.or(declarations.tool);
    module.moves.extend(declarations.moves);
    module.removals.extend(declarations.removals);
    module.requirement.constraints.extend(declarations.required_version);
    module.items.reserve(declarations.items.len());
    module.by_name.reserve(declarations.items.len());
    for mut item in declarations.items {
        if let ItemKind::Import { .. } = item.kind {
            item.name = format!("import.{imports}");
            *imports += 1;
        }
        let file = &module.files[item.span.file as usize];
        match module.by_name.get(&item.name) {
            None => {
                module.by_name.insert(item.name.clone(), module.items.len() as u32);
                module.items.push(item);
            }
            Some(&index) if is_override_file(&file.path) => apply_override(module, index as usize, &item),
            Some(&index) => {
                let first = module.locate(module.items[index as usize].span);
                let message = format!("{} is already declared at {}:{}", item.name, first.file, first.line);
                return Err(syntax::error_at(file, item.span.start as usize, message));
            }
        }
    }
    Ok(())
}

fn apply_override(module: &mut Module, index: usize, over: &Item) {
    module.items[index].overrides.push(over.span);
    module.items[index].block.take();
    let base = &module.items[index];
    let mut merged = Vec::new();
    if let Some(block) = syntax::block_of(module, base) {
        items::add_items(&module.files, &block, &mut merged);
    }
    let Some(Item { mut kind, references, .. }) = merged.pop() else { return };
    if let (ItemKind::Resource(now), ItemKind::Resource(before), ItemKind::Resource(change)) =
        (&mut kind, &base.kind, &over.kind)
    {
        now.in_check = before.in_check;
        now.lifecycle_override = change.create_before_destroy.map(|_| over.span).or(before.lifecycle_override);
    }
    module.items[index].kind = kind;
    module.items[index].references = references;
}
