//! The syntax of one item, which is parsed again when it is first needed: most runs need little of it.

use std::sync::{Arc, OnceLock};

use super::{Block, Body, is_json, parse, whole};
use crate::model::config::{Item, ItemKind, Module};
use crate::read::config::overrides;
use crate::source::Span;

/// An item's block with its overrides merged. A local value is the one attribute of a `locals` block.
pub fn block_of(module: &Module, item: &Item) -> Option<Arc<Block>> {
    let merged = || {
        let mut declarations = std::iter::once(&item.span).chain(&item.overrides).map(|&span| at(module, item, span));
        let first = declarations.next()??;
        declarations.try_fold(first, |merged, over| Some(overrides::merge(merged, over?))).map(Arc::new)
    };
    item.block.get_or_init(merged).clone()
}

fn at(module: &Module, item: &Item, span: Span) -> Option<Block> {
    let file = &module.files[span.file as usize];
    // In JSON the words before a block stand outside its span, so it takes the whole file to tell what it is.
    let alone = |parent| if is_json(file) { None } else { parse(file, span, true, parent).ok() };
    let locals = |body| Block { kind: "locals".into(), labels: Vec::new(), span, body };
    let block = match item.kind {
        ItemKind::Local => alone("locals").filter(|body| !body.attributes.is_empty()).map(locals),
        _ => alone("").and_then(|body| body.blocks.into_iter().find(|block| block.span == span)),
    };
    block.or_else(|| {
        let files = module.blocks.get_or_init(|| vec![OnceLock::new(); module.files.len()]);
        let blocks = files[span.file as usize].get_or_init(|| {
            let mut blocks = parse(file, whole(file, span.file), true, "").unwrap_or_default().blocks;
            blocks.sort_by_key(|block| block.span);
            blocks
        });
        find(&blocks[blocks.partition_point(|block| block.span.end < span.end)..], span)
    })
}

/// The block at `span`, or the block around the attribute there with nothing else in it.
fn find(blocks: &[Block], span: Span) -> Option<Block> {
    let block = blocks.iter().find(|block| block.span.start <= span.start && span.end <= block.span.end)?;
    if block.span == span {
        return Some(block.clone());
    }
    let Some(attribute) = block.body.attributes.iter().find(|attribute| attribute.span == span) else {
        return find(&block.body.blocks, span);
    };
    let body = Body { attributes: vec![attribute.clone()], blocks: Vec::new() };
    Some(Block { kind: block.kind.clone(), labels: block.labels.clone(), span, body })
}
