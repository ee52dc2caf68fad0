//! Replaces a reference to a name by the expression that the name was given as.

use super::narrowing::replacement;
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::site::Site;
use crate::findings::cycle::configuration::{Assumption, Rewrite};
use crate::graph::Component;
use crate::model::config::{Config, ItemKind, Role};
use crate::providers::arguments;
use crate::read::config::syntax::{self, Expr, ExprKind, Step};
use crate::terraform::address::join;

/// A value is followed through this many variables, local values, outputs and resources.
const MOST_HOPS: usize = 16;

pub fn is_name(site: &Site) -> bool {
    let after_block = site.module.text(site.reference.span).strip_prefix(&site.reference.target);
    let attribute = after_block.and_then(|rest| rest.rsplit_once('.')).map(|(_, attribute)| attribute);
    site.reference.role == Role::Argument && attribute.is_some_and(arguments::is_given_name)
}

pub fn substitute<'a>(component: &Component, site: &Site<'a>) -> Option<Proposal<'a>> {
    let expr = site.expr().filter(|expr| is_name(site) && !expr.has_splat())?;
    let (given, assumption) = match trace(site.config, site.id.call, expr) {
        Some(given) => (given, None),
        None => guess(site).map(|(given, assumption)| (given, Some(assumption)))?,
    };
    let given = given.unwrapped();
    let written = site.module.text(given.span);
    let is_one_term =
        matches!(given.kind, ExprKind::Text(_) | ExprKind::Template(_) | ExprKind::Traversal(..) | ExprKind::Call(..));
    let can_be_copied = !written.contains('\n') && !syntax::is_json(&site.module.files[given.span.file as usize]);
    (is_one_term && can_be_copied && is_known_early(component, site, given))
        .then(|| Proposal { assumption, ..replacement(site, written.to_owned(), Rewrite::GivenName) })
}

/// Follows a value into the block that it comes from, until it is again an expression of the module `home`.
fn trace(config: &Config, home: u32, start: Expr) -> Option<Expr> {
    let (mut call, mut expr) = (home, start);
    for _ in 0..MOST_HOPS {
        (call, expr) = source_of(config, call, &expr)?;
        if call == home {
            return Some(expr);
        }
    }
    None
}

/// The expression that a reference stands for, with the call that it is written in.
fn source_of(config: &Config, call: u32, expr: &Expr) -> Option<(u32, Expr)> {
    let ExprKind::Traversal(root, steps) = &without_guards(expr).kind else { return None };
    let names: Vec<_> =
        steps.iter().filter_map(|step| if let Step::Name(name) = step { Some(name.as_str()) } else { None }).collect();
    let argument = |call: u32, item: &str, name: &str| {
        let module = config.module(call)?;
        Some((call, syntax::block_of(module, module.item(item)?)?.body.value(name)?.clone()))
    };
    match (root.as_str(), &names[..]) {
        ("local", [name]) if steps.len() == 1 => argument(call, &format!("local.{name}"), name),
        ("var", [name]) if steps.len() == 1 => {
            let (caller, item) = config.calls[call as usize].caller?;
            argument(caller, &config.module(caller)?.items[item as usize].name, name)
        }
        ("var" | "local", _) => None,
        ("module", [name, output]) => {
            let callee = config.call_at(&join(&config.calls[call as usize].path, &format!("module.{name}")))?;
            argument(callee, &format!("output.{output}"), "value")
        }
        (_, [name, attribute]) if arguments::is_given_name(attribute) => {
            let resource = format!("{root}.{name}");
            // Beside a prefix, the name may be null and left to the provider.
            let may_be_generated = argument(call, &resource, &format!("{attribute}_prefix")).is_some();
            argument(call, &resource, attribute).filter(|_| !may_be_generated)
        }
        _ => None,
    }
}

/// The reference inside the usual guards for a resource that may not exist.
fn without_guards(expr: &Expr) -> &Expr {
    let expr = expr.unwrapped();
    let is_blank = |fallback: &Expr| {
        let only = fallback.as_list().and_then(<[_]>::first).unwrap_or(fallback);
        matches!(only.kind, ExprKind::Null) || only.as_text() == Some("")
    };
    match &expr.kind {
        ExprKind::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("try" | "concat", [inner, fallback]) | ("join", [fallback, inner]) if is_blank(fallback) => {
                without_guards(inner)
            }
            ("one", [inner]) | ("element", [inner, Expr { kind: ExprKind::Number(0.0), .. }])
                if without_guards(inner).has_splat() =>
            {
                without_guards(inner)
            }
            _ => expr,
        },
        _ => expr,
    }
}

/// A module that is not installed probably gives back the name that it was called with.
fn guess(site: &Site) -> Option<(Expr, Assumption)> {
    let (output, call) = (site.reference.output.as_deref()?, site.module.item(&site.reference.target)?);
    let installed = site.config.module(site.config.call_at(&site.target())?).is_some();
    let block = syntax::block_of(site.module, call).filter(|_| !installed && matches!(call.kind, ItemKind::Call(_)))?;
    let input = arguments::inputs_repeated_by(output).find_map(|input| block.body.attribute(input))?;
    Some((input.value.clone(), Assumption::OutputRepeats { output: site.written(), input: input.name.clone() }))
}

/// Whether the expression means the same anywhere in the module, and needs nothing in the cycle.
fn is_known_early(component: &Component, site: &Site, expr: &Expr) -> bool {
    let mut known = match &expr.kind {
        ExprKind::Traversal(root, steps) => match (root.as_str(), steps.first()) {
            ("count" | "each" | "self", _) => false,
            (_, Some(Step::Name(name))) => {
                let named = join(&site.config.calls[site.id.call as usize].path, &format!("{root}.{name}"));
                let is_named = |block: String| {
                    block.strip_prefix(&named).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                };
                !component.nodes.iter().any(|node| is_named(node.address.block()))
            }
            _ => true,
        },
        ExprKind::Call(name, _) => !matches!(name.as_str(), "uuid" | "timestamp" | "bcrypt"),
        _ => true,
    };
    expr.for_each_part(|part| known &= is_known_early(component, site, part));
    known
}
