//! Replaces a reference by an expression with the same value: the one that it stands for, or an identifier that is
//! built from its object's arguments.

use super::pick::Pick;
use super::term::Term;
use super::trace::Tracer;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Around, Site, references};
use crate::findings::cycle::configuration::{Assumption, Change, Obstacle, cost};
use crate::model::config::Role;
use crate::model::syntax::{Expr, ExprKind};
use crate::providers::Kind;
use crate::providers::arguments::Need;
use crate::terraform::behaviour::Switch;

/// A longer expression is better given a name by hand than copied.
const LONGEST: usize = 320;

pub fn propose<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Result<Proposal<'a>, Obstacle> {
    attempt(flow, site).unwrap_or(Err(Obstacle::Unknown))
}

fn attempt<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Result<Proposal<'a>, Obstacle>> {
    let holder = site.declared().filter(|_| matches!(site.reference.role, Role::Argument | Role::Repetition))?;
    let around = site.around(&holder.block)?;
    let (replaced, term, mut tracer) =
        readings(&around).into_iter().find_map(|(replaced, expr, picks, assumption)| {
            let mut tracer = Tracer::new(flow, site);
            let takes_keys = site.reference.role == Role::Repetition
                && around.outer.is_empty()
                && !holder.text(holder.block.span).contains("each.value");
            let keys = takes_keys.then(|| tracer.keys(expr)).flatten();
            let term: Term = keys.or_else(|| tracer.trace(expr, &picks))?;
            tracer.assumptions.extend(assumption);
            Some((replaced, term, tracer))
        })?;
    let (replaced, term) = guarded(&around, &mut tracer, replaced, term)?;
    let takes_set = around.outer.is_empty() && flow.argument(site).is_some_and(|it| it.kind == Kind::Set);
    let term = if takes_set { term.without_set() } else { term };
    let term =
        if loses_mark(flow, site, &tracer) { Term::code(format!("sensitive({})", term.expression())) } else { term };
    let parent = around.outer.iter().take_while(|outer| outer.span != replaced.span).last().copied();
    let (span, new) = term.in_place_of(site.module, replaced.span, parent);
    if new.len() > LONGEST || new.contains("<<") || new.replace("!= null", "").contains("null") {
        return None;
    }
    let (edits, at) = (holder.replace(span, new)?.and(tracer.added), references(&[*site]));
    let Some((from, identifies, pattern)) = tracer.passed else {
        // A module's constant had better not be copied out of it.
        let cost =
            if term.as_text().is_some() && site.reference.output.is_some() { cost::SPLIT + 5 } else { cost::NARROW };
        return Some(Ok(Change::Narrow { at, new: term.expression() }.by(edits, cost)));
    };
    let need = if identifies { flow.need(site) } else { Need::Label };
    if need == Need::Link {
        return Some(Err(Obstacle::Order(from.block)));
    }
    let is_unsure = need == Need::Unknown && from.block != at.holder;
    let order = is_unsure.then(|| Assumption::OrderIsFree { holder: at.holder.clone(), target: from.block.clone() });
    let (change, cost) = match pattern {
        // A resource of its own keeps the order too.
        Some(pattern) if flow.part(site).is_some() => (Change::Build { at, from, pattern }, cost::SPLIT),
        // How another module names its objects is better left to that module.
        Some(pattern) if site.reference.output.is_some() => (Change::Build { at, from, pattern }, cost::SEPARATE),
        Some(pattern) => (Change::Build { at, from, pattern }, cost::BUILD),
        None => (Change::Reuse { at, from }, cost::REUSE),
    };
    // A name in a setting matters more than one in a label, and a document's may be looked up after all.
    let cost = if is_unsure {
        cost::UNORDERED
    } else {
        cost + u32::from(need == Need::Mention) + u32::from(around.outer.len() > 2)
    };
    Some(Ok(change.by(edits, cost).assuming(tracer.assumptions).assuming(order)))
}

/// Inside `try` or `can`, a read of an instance fails where there is none, and the new expression would not.
fn guarded<'e>(around: &'e Around, tracer: &mut Tracer, replaced: &'e Expr, term: Term) -> Option<(&'e Expr, Term)> {
    let is_guard = |outer: &&Expr| matches!(&outer.kind, ExprKind::Call(name, _) if name == "try" || name == "can");
    if !tracer.passed_instance || !around.outer.iter().any(is_guard) {
        return Some((replaced, term));
    }
    let Some((call, [tried, fallback])) = around.call("try") else { return None };
    let (exists, fallback) = (tracer.existence(tried)?, tracer.trace(fallback, &[])?);
    Some((call, Term::code(format!("({} ? {} : {})", exists.operand(), term.operand(), fallback.operand()))))
}

/// Whether a plan would print a value that it now hides.
fn loses_mark(flow: &Flow, site: &Site, tracer: &Tracer) -> bool {
    tracer.passed_sensitive
        && !tracer.keeps_sensitive
        && site.reference.role == Role::Argument
        && !flow.argument(site).is_some_and(|argument| argument.sensitive)
        && flow.context.release().has(Switch::SensitiveFunction)
}

type Reading<'e> = (&'e Expr, &'e Expr, Vec<Pick>, Option<Assumption>);

/// The expression to replace, and the value that it stands for: the reference, or the one entry that is taken of it.
fn readings<'e>(around: &'e Around) -> Vec<Reading<'e>> {
    let expr = around.expr;
    let mut readings = vec![(expr, expr, Vec::new(), None)];
    if let Some((call, [map, key, ..])) = around.call("lookup")
        && let Some(key) = key.as_text().filter(|_| map.span == expr.span)
    {
        readings.push((call, expr, vec![Pick::Index(Term::text(key))], None));
    }
    if let Some((call, [_])) = around.call("length") {
        readings.push((call, call, Vec::new(), None));
    }
    if let ([.., access, _], Some(_)) =
        (&around.outer[..], ["jsondecode", "yamldecode", "one"].iter().find_map(|name| around.call(name)))
        && matches!(access.kind, ExprKind::Access(..))
    {
        readings.push((access, access, Vec::new(), None));
    }
    // A secret that held one value has grown into a document.
    if around.outer.is_empty() {
        let key = around.argument.name.rsplit('_').next().unwrap_or_default().to_owned();
        readings.push((expr, expr, vec![Pick::Decode, Pick::Name(key.clone())], Some(Assumption::OnlyEntry { key })));
    }
    readings
}
