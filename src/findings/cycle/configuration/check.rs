//! Tests a patch by reading the edited files and building the graph again.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Flow;
use super::site::Site;
use crate::graph::Component;
use crate::model::config::{Call, Config, Item, ItemKind, Module};
use crate::read;
use crate::read::config::syntax::is_json;
use crate::rebuild::{self, ConfigGraph};
use crate::source::{FileEdit, SourceFile, TextEdit};
use crate::terraform::address::{Node, Phase, join};

/// Of a module with more items than this, only the blocks that matter are read again.
const MOST_ITEMS: usize = 400;

/// Whether the edited configuration loads, and no block of the cycle is in a loop or refers to itself. Nothing new
/// can be in one without them, as an edit names only what the cycle waited for already, and blocks that it adds.
pub fn passes(flow: &Flow, edits: &[FileEdit]) -> bool {
    let old = without_other_calls(flow);
    let Ok(mut edited) = read::config::with_edits(&old, &without_bystanders(flow, edits)) else { return false };
    add_copied_calls(&old, &mut edited);
    let ours: FxHashSet<_> = flow.component.nodes.iter().map(block).collect();
    let graph = ConfigGraph::new(&edited, flow.context.release());
    let looped = graph.components();
    let is_new = |node: &Node| node.address.is_resource() && flow.config.item_at(&node.address).is_none();
    let is_self_loop = flow.component.waits.iter().all(|wait| wait.from == wait.to);
    let own = rebuild::self_references(&graph).into_iter().map(|(node, _)| node);
    !looped.iter().flat_map(|component: &Component| &component.nodes).any(|node| ours.contains(&block(node)))
        && !own.into_iter().any(|node| is_new(&node) || is_self_loop && ours.contains(&block(&node)))
}

/// The configuration as if the modules that the cycle does not enter were not installed.
fn without_other_calls(flow: &Flow) -> Config {
    let (config, mut is_entered) = (flow.config, FixedBitSet::with_capacity(flow.config.calls.len()));
    let paths: FxHashSet<_> = flow.component.nodes.iter().map(|node| node.address.module_path()).collect();
    for innermost in
        (0..config.calls.len() as u32).filter(|&it| it == 0 || paths.contains(&config.calls[it as usize].path))
    {
        let calls = std::iter::successors(Some(innermost), |&call| Some(config.calls[call as usize].caller?.0));
        is_entered.extend(calls.map(|call| call as usize));
    }
    let (mut calls, mut new_index) = (Vec::new(), vec![0; config.calls.len()]);
    for (index, call) in config.calls.iter().enumerate() {
        if call.caller.is_none_or(|(caller, _)| is_entered[caller as usize]) {
            new_index[index] = calls.len() as u32;
            let caller = call.caller.map(|(caller, item)| (new_index[caller as usize], item));
            calls.push(Call {
                path: call.path.clone(),
                caller,
                module: call.module.clone().filter(|_| is_entered[index]),
            });
        }
    }
    Config { input: config.input.clone(), calls, variable_files: Vec::new(), release: config.release }
}

/// A `module` block that an edit adds is a copy of one with the same source, and calls what that does.
fn add_copied_calls(old: &Config, edited: &mut Config) {
    fn source(item: &Item) -> Option<&str> {
        if let ItemKind::Call(call) = &item.kind { Some(&call.source) } else { None }
    }
    let mut copies = Vec::new();
    for (index, (before, call)) in (0..).zip(old.calls.iter().zip(&edited.calls)) {
        let Some((before, module)) = before.module.as_ref().zip(call.module.as_ref()) else { continue };
        let items = (0..).zip(&module.items).take(if Arc::ptr_eq(before, module) { 0 } else { usize::MAX });
        for (position, item) in items.filter(|(_, item)| source(item).is_some() && before.item(&item.name).is_none()) {
            let original = before.items.iter().find(|other| source(other) == source(item));
            let original = original.and_then(|it| old.call_at(&join(&call.path, &it.name)));
            copies.extend(original.map(|original| (original, join(&call.path, &item.name), (index, position))));
        }
    }
    while let Some((original, path, caller)) = copies.pop() {
        let (from, index) = (&old.calls[original as usize], edited.calls.len() as u32);
        for (inner, call) in (0..).zip(&old.calls) {
            let item = call.caller.filter(|&(caller, _)| caller == original);
            copies.extend(
                item.map(|(_, item)| (inner, format!("{path}{}", &call.path[from.path.len()..]), (index, item))),
            );
        }
        edited.calls.push(Call { path, caller: Some(caller), module: from.module.clone() });
    }
}

/// The start and the end of a module share an address, and may lie in different cycles.
fn block(node: &Node) -> (String, bool) {
    (node.address.block(), node.phase == Phase::Close)
}

/// The edits, and more that delete what a large module holds besides, so that many cycles take linear time.
fn without_bystanders(flow: &Flow, edits: &[FileEdit]) -> Vec<FileEdit> {
    let config = flow.config;
    let sites = flow.component.waits.iter().flat_map(|wait| &wait.references).map(|&id| Site::new(config, id));
    let calls = config.calls.iter().filter_map(|call| call.caller);
    let calls = calls.filter_map(|(caller, item)| config.module(caller).map(|it| (it, &it.items[item as usize])));
    let mut kept: FxHashMap<&str, (&Module, Vec<&Item>)> = FxHashMap::default();
    for (module, item) in sites.map(|site| (site.module, site.item)).chain(calls) {
        kept.entry(&module.directory).or_insert((module, Vec::new())).1.push(item);
    }
    let mut all = edits.to_vec();
    for (module, items) in kept.into_values().filter(|(module, _)| module.items.len() > MOST_ITEMS) {
        let is_plain = |file: &SourceFile| !is_json(file) && !file.path.contains("override.");
        if !module.files.iter().all(is_plain)
            || !module.files.iter().any(|file| edits.iter().any(|it| it.file.path == file.path))
        {
            continue;
        }
        for (file, index) in module.files.iter().zip(0..) {
            let own = all.extract_if(.., |edit| edit.file.path == file.path).flat_map(|edit| edit.edits).collect_vec();
            let places = items.iter().filter(|item| item.span.file == index).map(|item| item.span.range());
            let places =
                places.chain(own.iter().map(|edit| edit.bytes.clone())).map(|it| whole_blocks(module, index, it));
            let (mut deletions, mut done) = (Vec::new(), 0);
            for place in places.sorted_by_key(|it| it.start).chain(std::iter::once(file.text.len()..file.text.len())) {
                deletions
                    .extend((done < place.start).then(|| TextEdit { bytes: done..place.start, text: "\n".into() }));
                done = done.max(place.end);
            }
            let edits =
                own.into_iter().chain(deletions).sorted_by_key(|edit| (edit.bytes.start, edit.bytes.end)).collect();
            all.push(FileEdit { file: file.clone(), edits });
        }
    }
    all
}

/// From the end of the block before some bytes of a file to the start of the block after them.
fn whole_blocks(module: &Module, file: u32, bytes: Range<usize>) -> Range<usize> {
    let split = module.items.partition_point(|it| (it.span.file, it.span.end as usize) < (file, bytes.start));
    let (before, after) = module.items.split_at(split);
    let is_block = |item: &&Item| !matches!(item.kind, ItemKind::Local) && !item.name.starts_with("data.");
    let start = before.iter().rev().take_while(|it| it.span.file == file).find(is_block).map_or(0, |it| it.span.end);
    let mut later = after.iter().take_while(|it| it.span.file == file).filter(|it| it.span.start as usize > bytes.end);
    start as usize..later.find(is_block).map_or(module.files[file as usize].text.len(), |it| it.span.start as usize)
}
