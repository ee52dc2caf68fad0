//! What a module uses of a map or an object that it is given.

use itertools::Itertools;

use crate::edit::Declared;
use crate::findings::cycle::configuration::site::Site;
use crate::lexical::{name_length, quoted};
use crate::model::config::{ItemKind, Module, Reference};
use crate::model::syntax::ExprKind;

/// The fields of the input's type, or else the entries that are read, where `site` is all of a module's input and
/// nothing reads that as a whole.
pub fn entries_used(site: &Site) -> Option<Vec<String>> {
    let holder = site.declared().filter(|_| matches!(site.item.kind, ItemKind::Call(_)))?;
    site.around(&holder.block).filter(|around| around.outer.is_empty())?;
    let module = site.config.module(site.config.call_at(&site.holder())?)?;
    let name = format!("var.{}", site.reference.argument);
    let variable = Declared::new(module, module.item(&name)?)?;
    if let Some(ExprKind::Call(kind, fields)) = variable.block.body.value("type").map(|it| &it.kind)
        && kind == "object"
    {
        return fields.first()?.as_object()?.iter().map(|(key, _)| key.as_text().map(str::to_owned)).collect();
    }
    let reads = module.items.iter().flat_map(|item| &item.references).filter(|it| it.target == name);
    Some(reads.map(|read| entry_read(module, read)).collect::<Option<Vec<_>>>()?.into_iter().unique().collect())
}

/// The one entry that a reference takes of its target, by a name or a literal key.
pub fn entry_read(module: &Module, read: &Reference) -> Option<String> {
    let rest = module.text(read.span).strip_prefix(&read.target)?;
    let key = match rest.strip_prefix('.') {
        Some(name) => &name[..name_length(name)],
        None => quoted(rest.strip_prefix('[')?)?.0,
    };
    Some(key.to_owned()).filter(|key| !key.is_empty() && !key.contains('$'))
}
