//! Rewrites a reference to many instances as one to the instance that is meant.

use crate::edit::remove as text;
use crate::findings::cycle::configuration::change::Change;
use crate::findings::cycle::configuration::site::Site;
use crate::read::config::syntax::{self, ExprKind, Step};

/// `module.m[*].o` waits for the whole module. With `count = 1` it equals `[module.m[0].o]`, which does not.
pub fn to_only_instance<'a>(site: &Site<'a>) -> Option<Change<'a>> {
    let call = site.module.item(&site.reference.target).filter(|_| site.names_whole_module())?;
    let is_one = matches!(syntax::block_of(site.module, call)?.body.value("count")?.kind, ExprKind::Number(1.0));
    let ExprKind::Traversal(_, steps) = site.expr()?.kind else { return None };
    let [_, Step::Splat(splat), rest @ ..] = &steps[..] else { return None };
    // After `.*`, an index applies to the list and not to each element.
    if !is_one || rest.is_empty() || !rest.iter().all(|step| matches!(step, Step::Name(_))) {
        return None;
    }
    let span = site.reference.span;
    let narrowed = format!("[{}[0]{}]", call.name, &site.file().text[splat.end as usize..span.end as usize]);
    let mut change = replacement(site, narrowed).note(format!(
        "The value is the same, but it waits for that output alone and not for all of {}.",
        site.target()
    ));
    if site.config.call_at(&site.target()).and_then(|call| site.config.module(call)).is_none() {
        change.assumption = Some(format!("That output of {} is not itself in the loop.", site.target()));
    }
    Some(change)
}

/// In a provisioner or connection, `a.b[count.index]` waits for every instance, and `self` for none.
pub fn to_self<'a>(site: &Site<'a>) -> Option<Change<'a>> {
    if !site.names_own_block() || !matches!(site.outer_argument(), "provisioner" | "connection") {
        return None;
    }
    let written = site.written();
    let after_name = written.strip_prefix(&site.item.name)?;
    let rest = ["[count.index]", "[each.key]"].iter().find_map(|own_key| after_name.strip_prefix(own_key))?;
    Some(replacement(site, format!("self{rest}")).note("The value is the same."))
}

/// Writes `with` where the reference stands.
pub fn replacement<'a>(site: &Site<'a>, with: String) -> Change<'a> {
    let change = Change::new(format!("write {with} in place of {} in {}", site.written(), site.position()));
    Change { edits: vec![text::replace(site.file(), site.reference.span.range(), with)], ..change }
}
