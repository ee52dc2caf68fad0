//! The block that declares a resource, and the lines in it that a finding is about.

use std::ops::Range;
use std::sync::Arc;

use crate::model::config::{Config, Item, Module};
use crate::read::config::syntax::{self, Attribute, Block, Body};
use crate::source::{Location, Span};
use crate::terraform::address::{Address, Object};

pub struct Declared<'a> {
    pub module: &'a Module,
    pub item: &'a Item,
    pub block: Arc<Block>,
}

/// What the configuration has at the path of an attribute.
pub enum Written<'a> {
    /// The argument that is it, or holds it.
    Argument(&'a Attribute),
    /// The `dynamic` block that makes it, or would.
    Dynamic(&'a Block),
    /// The block that is it.
    Block(&'a Block),
    /// Nothing: this is the block that it would stand in.
    Missing(&'a Block),
}

impl<'a> Declared<'a> {
    /// For the address of a module, that is its `module` block.
    pub fn find(config: &'a Config, address: &Address) -> Option<Declared<'a>> {
        if address.object != Object::Module {
            let (module, item) = config.item_at(address)?;
            return Declared::new(module, item);
        }
        let (caller, item) = config.calls[config.call_at(&address.module_path())? as usize].caller?;
        let module = config.module(caller)?;
        Declared::new(module, &module.items[item as usize])
    }

    pub fn new(module: &'a Module, item: &'a Item) -> Option<Declared<'a>> {
        Some(Declared { module, item, block: syntax::block_of(module, item)? })
    }

    pub fn written<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Written<'_> {
        let (mut block, mut dynamic) = (&*self.block, None);
        for name in names {
            let body = content(block);
            if let Some(attribute) = body.attribute(name) {
                return dynamic.map_or(Written::Argument(attribute), Written::Dynamic);
            }
            let Some(inner) = body.blocks.iter().find(|inner| inner.made_kind() == name) else {
                return Written::Missing(block);
            };
            block = inner;
            dynamic = Some(inner).filter(|inner| inner.kind == "dynamic").or(dynamic);
        }
        dynamic.map_or(Written::Block(block), Written::Dynamic)
    }

    /// Marks the name of the argument, or the words that open the block.
    pub fn locate(&self, written: &Written) -> Location {
        let mut at = self.module.locate(match written {
            Written::Argument(attribute) => attribute.span,
            Written::Dynamic(block) | Written::Block(block) | Written::Missing(block) => block.span,
        });
        let name = at.text.split(['{', '=']).next().unwrap_or_default().trim_end();
        at.text.truncate(name.len());
        at
    }

    pub fn header(&self) -> Location {
        self.locate(&Written::Block(&self.block))
    }

    pub fn lifecycle(&self) -> Option<&Block> {
        self.block.body.blocks_of("lifecycle").next()
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.module.files[span.file as usize].text[span.range()]
    }
}

/// The bytes of a line, counted from 1.
pub fn line_bytes(text: &str, line: u32) -> Option<Range<usize>> {
    let mut starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1));
    Some(starts.nth(line.checked_sub(1)? as usize)?..starts.next().unwrap_or(text.len()))
}

fn content(block: &Block) -> &Body {
    let made = block.body.blocks_of("content").next().filter(|_| block.kind == "dynamic");
    &made.unwrap_or(block).body
}
