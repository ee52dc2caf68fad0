//! Rewrites a reference to many instances as one to the instance that is meant.

use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::site::Site;
use crate::findings::cycle::configuration::{Assumption, Change, Rewrite};
use crate::read::config::syntax::{self, ExprKind, Step};

/// `module.m[*].o` waits for the whole module. With `count = 1` it equals `[module.m[0].o]`, which does not.
pub fn to_only_instance<'a>(site: &Site<'a>) -> Option<Proposal<'a>> {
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
    let mut change = replacement(site, narrowed, Rewrite::OnlyInstance);
    if site.config.call_at(&site.target()).and_then(|call| site.config.module(call)).is_none() {
        change.assumption = Some(Assumption::OutputIsOutside { module: site.target() });
    }
    Some(change)
}

/// In a provisioner or connection, `a.b[count.index]` waits for every instance, and `self` for none.
pub fn to_self<'a>(site: &Site<'a>) -> Option<Proposal<'a>> {
    if !site.names_own_block() || !matches!(site.outer_argument(), "provisioner" | "connection") {
        return None;
    }
    let written = site.written();
    let after_name = written.strip_prefix(&site.item.name)?;
    let rest = ["[count.index]", "[each.key]"].iter().find_map(|own_key| after_name.strip_prefix(own_key))?;
    Some(replacement(site, format!("self{rest}"), Rewrite::OwnInstance))
}

/// Writes `new` where the reference stands.
pub fn replacement<'a>(site: &Site<'a>, new: String, how: Rewrite) -> Proposal<'a> {
    let edits = site.declared().and_then(|holder| holder.replace(site.reference.span, &new));
    Change::Rewrite { at: site.position(), old: site.written(), new, target: site.target(), how }.by(edits)
}
