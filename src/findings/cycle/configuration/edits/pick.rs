//! Takes parts of expressions and blocks as they are written.

use itertools::Itertools;

use super::term::Term;
use crate::model::syntax::{Block, Expr, ExprKind};

/// What is taken from a value.
#[derive(Clone, PartialEq)]
pub enum Pick {
    Name(String),
    Index(Term),
    /// `jsondecode` or `yamldecode`
    Decode,
}

impl Pick {
    pub fn key(&self) -> Option<String> {
        match self {
            Pick::Name(name) => Some(name.clone()),
            Pick::Index(index) => index.as_text(),
            Pick::Decode => None,
        }
    }
}

pub fn picked(term: Term, picks: &[Pick]) -> Option<Term> {
    let spell = |pick: &Pick| match pick {
        Pick::Name(name) => Some(format!(".{name}")),
        Pick::Index(index) => Some(format!("[{}]", index.expression())),
        Pick::Decode => None,
    };
    let steps: String = picks.iter().map(spell).collect::<Option<_>>()?;
    Some(if picks.is_empty() { term } else { Term::code(term.operand() + &steps) })
}

/// The value at a key of a map that is written out, or of the last maps in a `merge`.
pub fn entry<'e>(map: &'e Expr, key: &str) -> Option<&'e Expr> {
    let maps = match &map.kind {
        ExprKind::Call(name, maps) if name == "merge" => maps,
        _ => std::slice::from_ref(map),
    };
    let entries = maps.iter().rev().map_while(Expr::as_object).flat_map(|entries| entries.iter().rev());
    entries.map_while(|(name, value)| Some((name.as_text()?, value))).find(|(name, _)| *name == key).map(|it| it.1)
}

/// The argument that `picks` lead to through single nested blocks, with its path and the picks that are left.
pub fn given<'b, 'p>(mut block: &'b Block, mut picks: &'p [Pick]) -> Option<(String, &'b Expr, &'p [Pick])> {
    let mut path = String::new();
    while let [Pick::Name(name), rest @ ..] = picks {
        path += name;
        if let Some(value) = block.body.value(name) {
            return Some((path, value, rest));
        }
        block = block.body.blocks.iter().filter(|inner| inner.made_kind() == name).exactly_one().ok()?;
        picks = if let [Pick::Index(_), rest @ ..] = rest { rest } else { rest };
        path.push('.');
    }
    None
}

pub fn argument<'b>(block: &'b Block, path: &str) -> Option<&'b Expr> {
    let picks = path.split('.').map(|name| Pick::Name(name.to_owned())).collect_vec();
    given(block, &picks).filter(|(.., rest)| rest.is_empty()).map(|(_, value, _)| value)
}

/// The reference inside the usual guards for a resource that may not exist.
pub fn without_guards(expr: &Expr) -> &Expr {
    let expr = expr.unwrapped();
    let is_blank = |fallback: &Expr| {
        let only = fallback.as_list().and_then(<[_]>::first).unwrap_or(fallback);
        matches!(only.kind, ExprKind::Null) || only.as_text() == Some("")
    };
    let ExprKind::Call(name, operands) = &expr.kind else { return expr };
    match (name.as_str(), &operands[..]) {
        ("try", [inner, fallback]) if is_blank(fallback) && !inner.has_splat() => without_guards(inner),
        ("concat", [inner, fallback]) | ("join", [fallback, inner]) if is_blank(fallback) && inner.has_splat() => inner,
        ("one", [inner]) | ("element", [inner, Expr { kind: ExprKind::Number(0.0), .. }])
            if without_guards(inner).has_splat() =>
        {
            without_guards(inner)
        }
        _ => expr,
    }
}
