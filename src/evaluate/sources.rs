//! Follows a value back to the expressions that it was passed on from, whether or not it is known.

use super::Evaluator;
use super::configuration::referent;
use crate::model::config::ItemKind;
use crate::model::syntax::{Expr, ExprKind, Step};

/// A value is followed through this many variables, local values, outputs and resources.
const MOST_SOURCES: usize = 16;

impl Evaluator<'_> {
    /// Each expression that a reference in a module call stands for in turn, with the call that it is written in.
    pub fn sources(&self, call: u32, expr: &Expr) -> Vec<(u32, Expr)> {
        let first = self.source(call, expr);
        std::iter::successors(first, |(call, expr)| self.source(*call, expr)).take(MOST_SOURCES).collect()
    }

    fn source(&self, call: u32, expr: &Expr) -> Option<(u32, Expr)> {
        let ExprKind::Traversal(root, steps) = &without_guards(expr).kind else { return None };
        let (name, used) = referent(root, steps)?;
        let module = self.config.module(call)?;
        let index = *module.by_name.get(&name)?;
        let written = |call: u32, item: &str, argument: &str| {
            let module = self.config.module(call)?;
            Some((call, self.block(module, module.item(item)?).body.value(argument)?.clone()))
        };
        let ((call, whole), rest) = match (&module.items[index as usize].kind, &steps[used..]) {
            (ItemKind::Local, rest) => (written(call, &name, name.strip_prefix("local.")?)?, rest),
            (ItemKind::Variable { .. }, rest) => {
                let (caller, item) = self.config.calls[call as usize].caller?;
                let item = &self.config.module(caller)?.items[item as usize];
                (written(caller, &item.name, name.strip_prefix("var.")?)?, rest)
            }
            (kind, [Step::Name(field), rest @ ..] | [_, Step::Name(field), rest @ ..]) => match kind {
                ItemKind::Call(_) => (written(self.callee(call, index)?, &format!("output.{field}"), "value")?, rest),
                // Beside a prefix, a name may be null and left to the provider.
                _ if written(call, &name, &format!("{field}_prefix")).is_some() => return None,
                _ => (written(call, &name, field)?, rest),
            },
            _ => return None,
        };
        Some((call, rest.iter().try_fold(&whole, member)?.clone()))
    }
}

/// The entry of a map or list that is written out.
fn member<'e>(collection: &'e Expr, step: &Step) -> Option<&'e Expr> {
    let key = match step {
        Step::Name(name) => name,
        Step::Index(Expr { kind: ExprKind::Number(index), .. }) => return collection.as_list()?.get(*index as usize),
        Step::Index(index) => index.as_text()?,
        Step::Splat(_) => return None,
    };
    collection.as_object()?.iter().rfind(|(name, _)| name.as_text() == Some(key)).map(|(_, value)| value)
}

/// The reference inside the usual guards for a resource that may not exist.
fn without_guards(expr: &Expr) -> &Expr {
    let expr = expr.unwrapped();
    let is_blank = |fallback: &Expr| {
        let only = fallback.as_list().and_then(<[_]>::first).unwrap_or(fallback);
        matches!(only.kind, ExprKind::Null) || only.as_text() == Some("")
    };
    let ExprKind::Call(name, arguments) = &expr.kind else { return expr };
    match (name.as_str(), &arguments[..]) {
        ("try" | "concat", [inner, fallback]) | ("join", [fallback, inner]) if is_blank(fallback) => {
            without_guards(inner)
        }
        ("one", [inner]) | ("element", [inner, Expr { kind: ExprKind::Number(0.0), .. }])
            if without_guards(inner).has_splat() =>
        {
            without_guards(inner)
        }
        _ => expr,
    }
}
