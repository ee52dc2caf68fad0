//! The `dependency` and `dependencies` blocks of a unit and of the files that it includes.

use std::collections::BTreeMap;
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

/// A `dependency` block, and how one of its name in a stronger file merges into it.
struct Named {
    declaration: Declaration,
    path: Option<Value>,
    enabled: Option<Value>,
    merge: Merge,
}

pub fn of(unit: &Scope) -> Vec<Dependency> {
    let target = |path: &Value| {
        let path = join_paths(unit.directory, path.as_text()?);
        Some(if path.trim_end_matches(".json").ends_with(".hcl") { parent(&path).to_owned() } else { path })
    };
    let unread = unit.includes.iter().filter(|include| include.merge != Merge::No && include.scope.is_none());
    let mut all = unread.map(|include| Dependency::unknown(&unit.file, include.block)).collect_vec();
    let dependency = |Named { declaration, path, enabled, .. }, outputs| {
        let enabled = enabled.filter(|value| !value.is_null()).map_or(Some(true), |value| value.to_bool());
        let (target, is_enabled) = (path.as_ref().and_then(target), enabled.is_some());
        (enabled != Some(false)).then_some(Dependency { target, is_enabled, declaration, outputs })
    };
    let mut named = BTreeMap::<&str, Named>::new();
    for (scope, merge) in unit.layers() {
        for (index, block) in scope.file.body.blocks.iter().enumerate() {
            let is_shared = parent(&scope.file.path) != unit.directory || scope.is_included;
            let declaration = Declaration { file: scope.file.clone(), block: index, entry: None, is_shared };
            match (block.kind.as_str(), &block.labels[..]) {
                ("dependency", [name]) => {
                    let [path, enabled] = ["config_path", "enabled"].map(|name| scope.argument(&block.body, name));
                    let mut own = Named { declaration, path, enabled, merge };
                    match named.remove(name.as_str()) {
                        Some(weaker) if weaker.merge == Merge::Deep => {
                            // A block with a path of its own orders the units, whatever the other says.
                            if own.path.is_none() {
                                own.enabled = own.enabled.or(weaker.enabled);
                                (own.declaration, own.path) = (weaker.declaration, weaker.path);
                            }
                        }
                        // A block that is replaced gives no outputs, but Terragrunt still orders the units by it.
                        weaker => all.extend(weaker.and_then(|weaker| dependency(weaker, Vec::new()))),
                    }
                    named.insert(name, own);
                }
                ("dependencies", _) => {
                    all.extend(entries(scope, &block.body).into_iter().map(|(entry, path)| Dependency {
                        target: target(&path),
                        is_enabled: true,
                        declaration: Declaration { entry: Some(entry), ..declaration.clone() },
                        outputs: Vec::new(),
                    }))
                }
                _ => {}
            }
        }
    }
    let mut outputs = outputs_read(unit);
    all.extend(named.into_iter().filter_map(|(name, it)| dependency(it, outputs.remove(name).unwrap_or_default())));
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
