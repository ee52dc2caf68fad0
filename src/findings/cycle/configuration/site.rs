//! One reference, with everything around it.

use super::Position;
use crate::edit::Declared;
use crate::model::config::{Config, Item, ItemKind, Module, Reference, ReferenceId, Role};
use crate::model::syntax::{Body, Expr};
use crate::providers::arguments::{self, Separable};
use crate::source::{Location, SourceFile, Span};
use crate::terraform::address::join;

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub config: &'a Config,
    pub id: ReferenceId,
    pub module: &'a Module,
    pub item: &'a Item,
    pub reference: &'a Reference,
}

impl<'a> Site<'a> {
    pub fn new(config: &'a Config, id: ReferenceId) -> Site<'a> {
        let (module, item, reference) = config.reference(id);
        Site { config, id, module, item, reference }
    }

    /// The same for every call of the module.
    pub fn place(&self) -> (&'a str, Span) {
        (&self.module.directory, self.reference.span)
    }

    pub fn file(&self) -> &'a SourceFile {
        &self.module.files[self.reference.span.file as usize]
    }

    pub fn locate(&self) -> Location {
        self.module.locate(self.reference.span)
    }

    /// The address of the block that holds the reference.
    pub fn holder(&self) -> String {
        join(&self.config.calls[self.id.call as usize].path, &self.item.name)
    }

    /// The address of the block that it names.
    pub fn target(&self) -> String {
        join(&self.config.calls[self.id.call as usize].path, &self.reference.target)
    }

    /// The reference as it is written, on one line.
    pub fn written(&self) -> String {
        self.module.text(self.reference.span).lines().map(str::trim).collect()
    }

    /// The argument or nested block of its holder that it stands in.
    pub fn outer_argument(&self) -> &'a str {
        self.reference.argument.split('.').next().unwrap_or_default()
    }

    pub fn position(&self) -> Position {
        let is_value =
            matches!(self.item.kind, ItemKind::Local | ItemKind::Output) && self.reference.role == Role::Argument;
        Position { holder: self.holder(), argument: (!is_value).then(|| self.outer_argument().to_owned()) }
    }

    pub fn names_whole_module(&self) -> bool {
        self.reference.target.starts_with("module.") && self.reference.output.is_none()
    }

    pub fn names_own_block(&self) -> bool {
        self.reference.target == self.item.name
    }

    /// The part of a resource that it stands in, if that could be a resource of its own.
    pub fn separable_part(&self) -> Option<&'static Separable> {
        let (type_name, _) = self.item.name.split_once('.')?;
        arguments::separable_parts(type_name).find(|part| part.arguments.contains(&self.outer_argument()))
    }

    pub fn declared(&self) -> Option<Declared<'a>> {
        Declared::new(self.module, self.item)
    }

    /// The reference's own expression.
    pub fn expr(&self) -> Option<Expr> {
        find_in_body(&self.declared()?.block.body, self.reference.span).cloned()
    }
}

fn find_in_body(body: &Body, span: Span) -> Option<&Expr> {
    let in_attribute = body.attributes.iter().find_map(|attribute| find_in_expr(&attribute.value, span));
    in_attribute.or_else(|| body.blocks.iter().find_map(|block| find_in_body(&block.body, span)))
}

fn find_in_expr(expr: &Expr, span: Span) -> Option<&Expr> {
    let mut found = Some(expr).filter(|expr| expr.span == span);
    expr.for_each_part(|part| found = found.or_else(|| find_in_expr(part, span)));
    found
}
