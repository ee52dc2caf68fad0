//! Parses the block of one item again, as a module keeps no syntax tree.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Block, Body, is_json, parse, whole};
use crate::model::config::{Item, ItemKind, Module};
use crate::read::config::overrides;
use crate::source::{SourceFile, Span};

/// An item's block with its overrides merged. A local value is the one attribute of a `locals` block.
pub fn block_of(module: &Module, item: &Item) -> Option<Block> {
    Blocks::default().merged(module, item)
}

/// Parses nothing twice. The modules must outlive it.
#[derive(Default)]
pub struct Blocks {
    items: FxHashMap<*const Item, Rc<Block>>,
    /// The files that had to be parsed whole, each as its blocks in order.
    files: FxHashMap<*const SourceFile, Vec<Block>>,
}

impl Blocks {
    /// As [`block_of`], and empty if it cannot be read again.
    pub fn get(&mut self, module: &Module, item: &Item) -> Rc<Block> {
        if let Some(block) = self.items.get(&(item as _)) {
            return block.clone();
        }
        let empty = || Block { kind: String::new(), labels: Vec::new(), span: item.span, body: Body::default() };
        let block = Rc::new(self.merged(module, item).unwrap_or_else(empty));
        self.items.insert(item, block.clone());
        block
    }

    fn merged(&mut self, module: &Module, item: &Item) -> Option<Block> {
        let mut declarations =
            std::iter::once(&item.span).chain(&item.overrides).map(|&span| self.at(module, item, span));
        let first = declarations.next()??;
        declarations.try_fold(first, |merged, over| Some(overrides::merge(merged, over?)))
    }

    fn at(&mut self, module: &Module, item: &Item, span: Span) -> Option<Block> {
        let file = &module.files[span.file as usize];
        // In JSON the words before a block stand outside its span, so it takes the whole file to tell what it is.
        let alone = |parent| if is_json(file) { None } else { parse(file, span, true, parent).ok() };
        let locals = |body| Block { kind: "locals".into(), labels: Vec::new(), span, body };
        let block = match item.kind {
            ItemKind::Local => alone("locals").filter(|body| !body.attributes.is_empty()).map(locals),
            _ => alone("").and_then(|body| body.blocks.into_iter().find(|block| block.span == span)),
        };
        block.or_else(|| {
            let blocks = self.files.entry(file).or_insert_with(|| {
                let mut blocks = parse(file, whole(file, span.file), true, "").unwrap_or_default().blocks;
                blocks.sort_by_key(|block| block.span);
                blocks
            });
            find(&blocks[blocks.partition_point(|block| block.span.end < span.end)..], span)
        })
    }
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
