//! Rewrites a reference to many instances as one to the instances that are meant.

use itertools::Itertools;

use super::input;
use crate::edit::Declared;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, references};
use crate::findings::cycle::configuration::{Assumption, Change, cost};
use crate::model::syntax::{Expr, ExprKind, Step};
use crate::source::Span;

/// More instances than this are not listed one by one.
const MOST_LISTED: f64 = 4.0;

/// `module.m[*].o` waits for the whole module, and `module.m[0].o` for one output.
pub fn to_instances<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Proposal<'a>> {
    let call =
        Declared::new(site.module, site.module.item(&site.reference.target).filter(|_| site.names_whole_module())?)?;
    let holder = site.declared()?;
    let around = site.around(&holder.block)?;
    let [_, Step::Splat(splat), rest @ ..] = around.steps() else { return None };
    // After `.*`, an index applies to the list and not to each element.
    let [Step::Name(output), ..] = rest else { return None };
    if !rest.iter().all(|step| matches!(step, Step::Name(_))) || flow.needs_output(site, output) {
        return None;
    }
    let instance =
        |index| format!("{}[{index}]{}", call.item.name, holder.text(Span { start: splat.end, ..around.expr.span }));
    let is_flag = |it: &Expr| matches!(it.kind, ExprKind::Number(0.0 | 1.0));
    let (span, new) = match (&call.block.body.value("count")?.unwrapped().kind, around.call("one")) {
        (ExprKind::Number(1.0), Some((one, _))) => (one.span, instance(0)),
        (&ExprKind::Number(count @ ..=MOST_LISTED), _) => {
            (around.expr.span, format!("[{}]", (0..count as u32).map(instance).join(", ")))
        }
        (ExprKind::Conditional(parts), _) if !parts[1..].iter().all(is_flag) => return None,
        (_, Some((one, _))) => (one.span, format!("try({}, null)", instance(0))),
        (ExprKind::Conditional(_), None) => (around.expr.span, format!("try([{}], [])", instance(0))),
        _ => return None,
    };
    let is_hidden = site.config.call_at(&site.target()).and_then(|call| site.config.module(call)).is_none();
    let edits = holder.replace(span, &new)?;
    let assumption = is_hidden.then(|| Assumption::OutputIsOutside { module: site.target() });
    Some(Change::Narrow { at: references(&[*site]), new }.by(edits, cost::NARROW).assuming(assumption))
}

/// A module that is handed to another as a whole need bring only the outputs that are used there.
pub fn to_outputs<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Proposal<'a>> {
    let whole = site.written();
    let used = input::entries_used(site).filter(|_| site.names_whole_module() && whole == site.reference.target)?;
    let module = site.config.module(site.config.call_at(&site.target())?)?;
    // A type may have optional fields that the module has no output for.
    let used = used.iter().filter(|output| module.item(&format!("output.{output}")).is_some()).collect_vec();
    if used.is_empty() || used.iter().any(|output| flow.needs_output(site, output)) {
        return None;
    }
    let new = format!("{{ {} }}", used.iter().map(|output| format!("{output} = {whole}.{output}")).join(", "));
    let edits = site.declared()?.replace(site.reference.span, &new)?;
    Some(Change::Narrow { at: references(&[*site]), new }.by(edits, cost::NARROW))
}

/// In a provisioner, connection or postcondition, `a.b[count.index]` waits for every instance, and `self` for none.
pub fn to_self<'a>(site: &Site<'a>) -> Option<Proposal<'a>> {
    let is_afterwards = matches!(site.outer_argument(), "provisioner" | "connection")
        || site.reference.argument.starts_with("lifecycle.postcondition");
    if !is_afterwards {
        return None;
    }
    let new = format!("self{}", site.read_of_own_instance()?);
    let edits = site.declared()?.replace(site.reference.span, &new)?;
    Some(Change::Narrow { at: references(&[*site]), new }.by(edits, cost::NARROW))
}

/// A security group's rule admits the group itself with `self = true`.
pub fn to_self_rule<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Proposal<'a>> {
    site.read_of_own_instance()?;
    let schema = flow.context.providers.resource(site.managed_type()?)?;
    schema.get(&format!("{}.self", site.outer_argument()))?;
    let holder = site.declared()?;
    let around = site.around(&holder.block)?;
    let (rule, groups) = (around.blocks.get(1..)?.last()?, &around.argument.value);
    let own = groups.as_list()?.iter().find(|group| group.unwrapped().span == around.expr.span)?.span;
    let edits = match (groups.as_list()?.len(), rule.body.value("self")) {
        (1, None) => holder.rename(around.argument, "self")?.and(holder.replace(groups.span, true)?),
        _ => holder.remove_entries(groups, |group| group == own)?.and(holder.set(rule, "self", true)?),
    };
    Some(Change::SelfRule { group: site.holder() }.by(edits, cost::NARROW))
}
