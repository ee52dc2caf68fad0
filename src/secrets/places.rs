//! Follows a value to the arguments that it ends up in.

use std::cell::Cell;
use std::sync::Arc;

use super::harmless::{self, Place};
use crate::model::config::{Config, Item, ItemKind};
use crate::model::syntax::{Block, Expr, ExprKind, Step};
use crate::providers::{Class, Providers};
use crate::read::config::syntax;
use crate::source::Span;
use crate::terraform::address::{Mode, provider_type};

/// How many expressions are looked at for one literal.
const MOST_STEPS: usize = 60;
/// Their arguments can be read in their result.
const TRANSPARENT: [&str; 24] = [
    "coalesce",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "flatten",
    "format",
    "formatlist",
    "join",
    "jsonencode",
    "lower",
    "merge",
    "one",
    "setintersection",
    "setsubtract",
    "setunion",
    "sort",
    "title",
    "tolist",
    "tomap",
    "toset",
    "trimspace",
    "try",
    "upper",
];
/// Stands for an item of a list, or a key that is worked out.
const ANY: &str = "*";

pub struct Places<'a> {
    config: &'a Config,
    providers: &'a Providers,
    steps_left: Cell<usize>,
}

/// Where something stands in a block.
#[derive(Default)]
struct Position<'b> {
    /// The nested blocks and the argument.
    names: Vec<&'b str>,
    /// The keys inside the argument's value.
    keys: Vec<String>,
    /// It is the collection of this `for_each`, whose items go by that name.
    iterator: Option<String>,
    /// It is only compared, or is itself a key.
    is_aside: bool,
}

impl<'a> Places<'a> {
    pub fn new(config: &'a Config, providers: &'a Providers) -> Places<'a> {
        Places { config, providers, steps_left: Cell::new(0) }
    }

    /// The most public place that the literal at `span` of that call's module is known to reach.
    pub fn of_literal(&self, call: u32, span: Span) -> Place {
        self.steps_left.set(MOST_STEPS);
        let items = self.config.module(call).into_iter().flat_map(|module| &module.items);
        let holds =
            |item: &&Item| std::iter::once(&item.span).chain(&item.overrides).any(|&outer| contains(outer, span));
        let item = items.filter(holds).min_by_key(|item| item.span.range().len());
        item.map_or(Place::Unknown, |item| self.of(call, item, span, None))
    }

    fn block(&self, call: u32, item: &Item) -> Option<Arc<Block>> {
        syntax::block_of(self.config.module(call)?, item)
    }

    /// `inner` is given for a reference: the keys at which the literal lies inside its value.
    fn of(&self, call: u32, item: &Item, span: Span, inner: Option<&[String]>) -> Place {
        let Some(left) = self.steps_left.get().checked_sub(1) else { return Place::Unknown };
        self.steps_left.set(left);
        let Some(block) = self.block(call, item) else { return Place::Unknown };
        let mut position = Position::default();
        if let Err(place) = position.find_in_block(&block, span) {
            return place;
        } else if position.is_aside && inner.is_some() {
            return Place::Unknown;
        }
        position.keys.extend_from_slice(inner.unwrap_or_default());
        let Position { names, keys, iterator, .. } = &position;
        let is_sensitive = ["sensitive", "ephemeral"]
            .iter()
            .any(|mark| block.body.value(mark).is_some_and(|it| it.as_bool() != Some(false)));
        match (&item.kind, &names[..]) {
            (ItemKind::Variable { .. } | ItemKind::Output, _) if is_sensitive => Place::Secret,
            (ItemKind::Local, _) => self.of_uses(call, &item.name, keys),
            (ItemKind::Variable { .. }, ["default"]) => self.of_uses(call, &item.name, keys),
            (ItemKind::Output, ["value"]) => self.of_output(call, item, keys),
            (ItemKind::Variable { .. } | ItemKind::Output, ["description"]) => Place::Prose,
            // Terraform prints the keys of instances.
            (_, ["for_each"]) if keys.iter().all(|key| key == ANY) => Place::Word,
            (_, [.., "for_each"]) if let Some(iterator) = iterator => {
                self.in_item(call, item, &format!("{iterator}.value"), keys.get(1..).unwrap_or_default())
            }
            (_, ["count" | "depends_on" | "provider" | "providers" | "alias" | "version"] | ["lifecycle", _]) => {
                Place::Word
            }
            (ItemKind::Call(_), ["source"]) => Place::Word,
            (ItemKind::Call(_), [input]) => self.of_input(call, item, input, keys),
            (ItemKind::Import { to }, ["id" | "to"]) if !to.contains("random_") => Place::Word,
            _ => {
                let path: Vec<_> =
                    names.iter().copied().chain(keys.iter().map(String::as_str).filter(|key| *key != ANY)).collect();
                self.schema(call, item, &block).map_or(Place::Unknown, |schema| harmless::in_schema(schema, &path))
            }
        }
    }

    fn schema(&self, call: u32, item: &Item, block: &Block) -> Option<&crate::providers::Block> {
        let name = block.labels.first()?;
        match &item.kind {
            ItemKind::Resource(resource) if resource.mode == Mode::Managed => self.providers.resource(name),
            ItemKind::Resource(resource) if resource.mode == Mode::Data => self.providers.schema(Class::Data, name),
            ItemKind::Provider { .. } => {
                let source = self.config.module(call)?.provider_sources.get(name).unwrap_or(name);
                self.providers.schema(Class::Provider, provider_type(source))
            }
            _ => None,
        }
    }

    fn of_input(&self, call: u32, item: &Item, input: &str, keys: &[String]) -> Place {
        let path = crate::terraform::address::join(&self.config.calls[call as usize].path, &item.name);
        let name = format!("var.{input}");
        let variable = |inside| self.block(inside, self.config.module(inside)?.item(&name)?).zip(Some(inside));
        match self.config.call_at(&path).and_then(variable) {
            Some((block, _)) if block.body.value("sensitive").is_some_and(|it| it.as_bool() != Some(false)) => {
                Place::Secret
            }
            Some((_, inside)) => self.of_uses(inside, &name, keys),
            None => Place::Unknown,
        }
    }

    fn of_output(&self, call: u32, item: &Item, keys: &[String]) -> Place {
        let Some((caller, index)) = self.config.calls[call as usize].caller else { return Place::Unknown };
        let keys: Vec<_> = item.name.split('.').skip(1).map(str::to_owned).chain(keys.iter().cloned()).collect();
        self.config
            .module(caller)
            .map_or(Place::Unknown, |module| self.of_uses(caller, &module.items[index as usize].name, &keys))
    }

    /// One public use makes a value public, unless one that comes before it is marked as secret.
    fn of_uses(&self, call: u32, name: &str, keys: &[String]) -> Place {
        let items = self.config.module(call).into_iter().flat_map(|module| &module.items);
        let users = items.filter(|item| item.references.iter().any(|reference| reference.target == name));
        settled(users.take(MOST_STEPS).map(|user| self.in_item(call, user, name, keys)))
    }

    fn in_item(&self, call: u32, item: &Item, name: &str, keys: &[String]) -> Place {
        let Some(block) = self.block(call, item) else { return Place::Unknown };
        let wanted: Vec<_> = name.split('.').map(str::to_owned).chain(keys.iter().cloned()).collect();
        let mut uses = Vec::new();
        for_each_expression(&block, &mut |expression| {
            let ExprKind::Traversal(root, steps) = &expression.kind else { return };
            let steps: Vec<_> = std::iter::once(root.as_str()).chain(steps.iter().map(key_of)).collect();
            if steps.len() >= 2 && steps.iter().zip(&wanted).all(|(step, key)| step == key || *step == ANY) {
                uses.extend(wanted.get(steps.len()..).map(|inner| (expression.span, inner)));
            }
        });
        settled(uses.into_iter().map(|(span, inner)| self.of(call, item, span, Some(inner))))
    }
}

fn settled(mut places: impl Iterator<Item = Place>) -> Place {
    places.find(|&place| place != Place::Unknown).unwrap_or(Place::Unknown)
}

fn key_of(step: &Step) -> &str {
    match step {
        Step::Name(name) => name,
        Step::Index(index) => index.as_text().unwrap_or(ANY),
        Step::Splat(_) => ANY,
    }
}

fn contains(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

// The recursion here is as deep as the syntax tree, which the readers limit.
fn for_each_expression(block: &Block, visit: &mut impl FnMut(&Expr)) {
    fn descend(expression: &Expr, visit: &mut impl FnMut(&Expr)) {
        visit(expression);
        expression.for_each_part(|part| descend(part, visit));
    }
    block.body.attributes.iter().for_each(|attribute| descend(&attribute.value, visit));
    block.body.blocks.iter().for_each(|inner| for_each_expression(inner, visit));
}

impl<'b> Position<'b> {
    /// Fails with the place itself, where the way there settles it.
    fn find_in_block(&mut self, block: &'b Block, span: Span) -> Result<(), Place> {
        if let Some(attribute) = block.body.attributes.iter().find(|attribute| contains(attribute.value.span, span)) {
            let named = || block.body.value("iterator").and_then(Expr::as_address).or(block.labels.first().cloned());
            self.iterator =
                if block.kind == "dynamic" { named() } else { self.names.is_empty().then(|| "each".to_owned()) };
            self.names.push(&attribute.name);
            return self.find_in_value(&attribute.value, span);
        }
        let inner = block.body.blocks.iter().find(|inner| contains(inner.span, span)).ok_or(Place::Unknown)?;
        self.names.extend((block.kind != "dynamic").then(|| inner.made_kind()));
        self.find_in_block(inner, span)
    }

    fn find_in_value(&mut self, value: &Expr, span: Span) -> Result<(), Place> {
        let mut inner = None;
        value.for_each_part(|part| inner = inner.or(contains(part.span, span).then_some(part)));
        let Some(inner) = inner else { return Ok(()) };
        match &value.kind {
            ExprKind::Call(name, _) if name == "sensitive" => return Err(Place::Secret),
            ExprKind::Call(name, _) if TRANSPARENT.contains(&name.as_str()) => {}
            ExprKind::Template(_) | ExprKind::Parenthesis(_) => {}
            ExprKind::List(_) => self.keys.push(ANY.to_owned()),
            ExprKind::Object(entries) => match entries.iter().find(|(_, value)| std::ptr::eq(value, inner)) {
                Some((key, _)) => self.keys.push(key.as_text().unwrap_or(ANY).to_owned()),
                None => self.is_aside = true,
            },
            ExprKind::Conditional(parts) => self.is_aside |= std::ptr::eq(&parts[0], inner),
            ExprKind::Call(..) => return Err(Place::Unknown),
            // What an instance's key is compared with is a key too.
            ExprKind::Operation(_, operands)
                if operands.iter().any(|it| it.as_address().is_some_and(|it| it == "each.key"))
                    && inner.as_text().is_some() =>
            {
                return Err(Place::Word);
            }
            _ => self.is_aside = true,
        }
        self.find_in_value(inner, span)
    }
}
