//! One reference, with everything around it.

use super::References;
use crate::edit::Declared;
use crate::model::config::{Config, Item, ItemKind, Module, Reference, ReferenceId, Role};
use crate::model::syntax::{Attribute, Block, Expr, ExprKind, Step};
use crate::source::{Location, SourceFile, Span};
use crate::terraform::address::{Mode, join};

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub config: &'a Config,
    pub id: ReferenceId,
    pub module: &'a Module,
    pub item: &'a Item,
    pub reference: &'a Reference,
}

/// What stands around a reference in its block, each outermost first.
pub struct Around<'b> {
    pub blocks: Vec<&'b Block>,
    pub argument: &'b Attribute,
    pub outer: Vec<&'b Expr>,
    pub expr: &'b Expr,
}

impl<'a> Site<'a> {
    pub fn new(config: &'a Config, id: ReferenceId) -> Site<'a> {
        let (module, item, reference) = config.reference(id);
        Site { config, id, module, item, reference }
    }

    /// All the references of an item.
    pub fn all(config: &'a Config, call: u32, item: u32) -> impl Iterator<Item = Site<'a>> {
        let count = config.module(call).map_or(0, |module| module.items[item as usize].references.len() as u32);
        (0..count).map(move |reference| Site::new(config, ReferenceId { call, item, reference }))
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

    /// The address of an item of its module.
    pub fn address_of(&self, name: &str) -> String {
        join(&self.config.calls[self.id.call as usize].path, name)
    }

    /// The address of the block that holds the reference.
    pub fn holder(&self) -> String {
        self.address_of(&self.item.name)
    }

    /// The address of the block that it names.
    pub fn target(&self) -> String {
        self.address_of(&self.reference.target)
    }

    /// The reference as it is written, on one line.
    pub fn written(&self) -> String {
        self.module.text(self.reference.span).lines().map(str::trim).collect()
    }

    /// The argument or nested block of its holder that it stands in.
    pub fn outer_argument(&self) -> &'a str {
        self.reference.argument.split('.').next().unwrap_or_default()
    }

    /// The type of its holder, if that is a managed resource.
    pub fn managed_type(&self) -> Option<&'a str> {
        managed_type(self.item)
    }

    /// The first attribute that it reads of its target.
    pub fn attribute(&self) -> Option<&'a str> {
        let rest = self.module.text(self.reference.span).strip_prefix(&self.reference.target)?;
        let rest = if rest.starts_with('[') { rest.split_once("].")?.1 } else { rest.trim_start_matches(['.', '*']) };
        Some(&rest[..crate::lexical::name_length(rest)]).filter(|name| !name.is_empty())
    }

    pub fn names_whole_module(&self) -> bool {
        self.reference.target.starts_with("module.") && self.reference.output.is_none()
    }

    pub fn names_own_block(&self) -> bool {
        self.reference.target == self.item.name
    }

    /// What follows the name, if it names the very instance that holds it, and no other of that block.
    pub fn read_of_own_instance(&self) -> Option<String> {
        let written = self.written();
        let after_name = written.strip_prefix(&self.item.name).filter(|_| self.names_own_block())?;
        let rest = ["[count.index]", "[each.key]", ""].iter().find_map(|key| after_name.strip_prefix(key))?;
        (!rest.starts_with('[') && !rest.contains('*') && !rest.starts_with(".0")).then(|| rest.to_owned())
    }

    pub fn declared(&self) -> Option<Declared<'a>> {
        Declared::new(self.module, self.item)
    }

    pub fn around<'b>(&self, holder: &'b Block) -> Option<Around<'b>> {
        let span = self.reference.span;
        let mut blocks = vec![holder];
        while let Some(inner) = blocks.last()?.body.blocks.iter().find(|block| holds(block.span, span)) {
            blocks.push(inner);
        }
        let argument = blocks.last()?.body.attributes.iter().find(|argument| holds(argument.value.span, span))?;
        let (mut outer, mut expr) = (Vec::new(), &argument.value);
        while expr.span != span {
            let mut inner = None;
            expr.for_each_part(|part| inner = inner.or(Some(part).filter(|part| holds(part.span, span))));
            outer.push(std::mem::replace(&mut expr, inner?));
        }
        Some(Around { blocks, argument, outer, expr })
    }
}

impl Around<'_> {
    /// The call directly around the reference, if it has that name.
    pub fn call(&self, function: &str) -> Option<(&Expr, &[Expr])> {
        match &self.outer.last()?.kind {
            ExprKind::Call(name, arguments) if name == function => Some((self.outer.last()?, arguments)),
            _ => None,
        }
    }

    pub fn steps(&self) -> &[Step] {
        if let ExprKind::Traversal(_, steps) = &self.expr.kind { steps } else { &[] }
    }
}

/// `sites` stand in one argument.
pub fn references(sites: &[Site]) -> References {
    let site = &sites[0];
    let is_value =
        matches!(site.item.kind, ItemKind::Local | ItemKind::Output) && site.reference.role == Role::Argument;
    let whole_argument = || {
        let holder =
            site.declared().filter(|_| sites.iter().all(|it| it.reference.argument == site.reference.argument))?;
        let around = site.around(&holder.block)?;
        let blocks = around.blocks[1..].iter().map(|block| block.made_kind()).filter(|kind| *kind != "content");
        Some(blocks.chain([around.argument.name.as_str()]).collect::<Vec<_>>().join("."))
    };
    References {
        holder: site.holder(),
        argument: (!is_value).then(|| whole_argument().unwrap_or_else(|| site.outer_argument().to_owned())),
        written: sites.iter().map(Site::written).collect(),
        targets: sites.iter().map(Site::target).collect(),
    }
}

pub fn managed_type(item: &Item) -> Option<&str> {
    let is_managed = matches!(&item.kind, ItemKind::Resource(resource) if resource.mode == Mode::Managed);
    item.name.split('.').next().filter(|_| is_managed)
}

pub fn holds(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

/// `stem`, with a number if need be, so that `prefix` and it make a name that the module does not have.
pub fn free_name(module: &Module, prefix: &str, stem: &str, taken: &[String]) -> String {
    let stem = stem.replace(|character| !crate::lexical::is_in_name(character), "_");
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| !taken.contains(name) && module.item(&format!("{prefix}.{name}")).is_none()).unwrap_or_default()
}
