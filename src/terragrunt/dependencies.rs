//! The `dependency` and `dependencies` blocks of a unit and of the files that it includes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::files::{File, parent};
use super::scope::{Merge, Scope};
use crate::evaluate::Value;
use crate::folder::join_paths;
use crate::model::syntax::{Block, Body, Expr, ExprKind, Step};
use crate::source::Span;

pub struct Dependency {
    /// A directory. `None` where the path cannot be worked out, also that of an included file or a stack's source.
    pub target: Option<String>,
    /// Otherwise `enabled` cannot be worked out.
    pub is_enabled: bool,
    pub declaration: Declaration,
    /// The outputs that the unit reads. An empty name stands for all of them.
    pub outputs: Vec<String>,
}

/// A block, or an entry of its `paths`.
#[derive(Clone)]
pub struct Declaration {
    pub file: Arc<File>,
    /// Index into the file's blocks.
    pub block: usize,
    pub entry: Option<Span>,
    /// Other units may have the file too.
    pub is_shared: bool,
}

impl Declaration {
    pub fn block(&self) -> &Block {
        &self.file.body.blocks[self.block]
    }
}

impl Dependency {
    pub(super) fn unknown(file: &Arc<File>, block: usize) -> Dependency {
        let declaration = Declaration { file: file.clone(), block, entry: None, is_shared: false };
        Dependency { target: None, is_enabled: true, declaration, outputs: Vec::new() }
    }
}

/// Terragrunt orders units by the blocks of every file, even one that a stronger file replaces. Only a deep merge drops
/// such a block, and it keeps the others even if they are disabled.
pub fn of(unit: &Scope) -> Vec<Dependency> {
    let target = |path: &Value| {
        let path = join_paths(unit.directory, path.as_text()?);
        Some(if path.trim_end_matches(".json").ends_with(".hcl") { parent(&path).to_owned() } else { path })
    };
    let unread = unit.includes.iter().filter(|include| include.merge != Merge::No && include.scope.is_none());
    let mut all = unread.map(|include| Dependency::unknown(&unit.file, include.block)).collect_vec();
    let (mut outputs, mut stronger) = (outputs_read(unit), BTreeSet::new());
    for (scope, merge) in unit.layers().rev() {
        let (file, is_deep) = (&scope.file, merge == Merge::Deep && !stronger.is_empty());
        let is_shared = scope.is_included || parent(&file.path) != unit.directory;
        let declaration = |block, entry| Declaration { file: file.clone(), block, entry, is_shared };
        let blocks = |kind| file.body.blocks.iter().enumerate().filter(move |(_, block)| block.kind == kind);
        let mut replaced = Vec::new();
        for (index, block) in blocks("dependency") {
            let Some(path) = scope.argument(&block.body, "config_path") else { continue };
            let enabled = scope.argument(&block.body, "enabled").filter(|value| !is_deep && !value.is_null());
            let (name, enabled) = (block.labels.concat(), enabled.map_or(Some(true), |value| value.to_bool()));
            let outputs = outputs.remove(&name).unwrap_or_default();
            if !stronger.insert(Some(name)) && is_deep {
                replaced.push(path.fingerprint());
            } else if enabled != Some(false) {
                let (target, is_enabled) = (target(&path), enabled.is_some());
                all.push(Dependency { target, is_enabled, declaration: declaration(index, None), outputs });
            }
        }
        for (index, block) in blocks("dependencies") {
            stronger.insert(None);
            let kept = entries(scope, &block.body).into_iter().filter(|(_, it)| !replaced.contains(&it.fingerprint()));
            all.extend(kept.map(|(entry, path)| Dependency {
                target: target(&path),
                is_enabled: true,
                declaration: declaration(index, Some(entry)),
                outputs: Vec::new(),
            }));
        }
    }
    all
}

/// Each of `paths`, with the expression that gives it.
fn entries(scope: &Scope, body: &Body) -> Vec<(Span, Value)> {
    let Some(paths) = body.value("paths") else { return Vec::new() };
    if let Some(entries) = paths.as_list() {
        return entries.iter().map(|entry| (entry.span, scope.value(entry))).collect();
    }
    let value = scope.value(paths);
    value.items().unwrap_or(std::slice::from_ref(&value)).iter().map(|path| (paths.span, path.clone())).collect()
}

/// The outputs that any of a unit's files read, by the name of the dependency.
fn outputs_read(unit: &Scope) -> BTreeMap<String, Vec<String>> {
    let included = unit.includes.iter().filter_map(|include| include.scope.as_ref());
    let mut bodies = included.chain([unit]).map(|scope| &scope.file.body).collect_vec();
    let (mut exprs, mut read) = (Vec::<&Expr>::new(), Vec::new());
    while let Some(body) = bodies.pop() {
        bodies.extend(body.blocks.iter().map(|block| &block.body));
        exprs.extend(body.attributes.iter().map(|attribute| &attribute.value));
    }
    while let Some(expr) = exprs.pop() {
        expr.for_each_part(|part| exprs.push(part));
        let ExprKind::Traversal(root, steps) = &expr.kind else { continue };
        let names = steps.iter().map_while(|step| match step {
            Step::Name(name) => Some(name.as_str()),
            Step::Index(key) => key.as_text(),
            Step::Splat(_) => None,
        });
        let mut names = std::iter::once(root.as_str()).chain(names).skip_while(|name| *name != "dependency");
        if let Some(name) = names.nth(1) {
            read.push((name.to_owned(), names.nth(1).unwrap_or_default().to_owned()));
        }
    }
    read.into_iter().sorted().dedup().into_group_map().into_iter().collect()
}
