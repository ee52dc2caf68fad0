//! Expressions that are put together from the source of others.

use itertools::Itertools;

use crate::edit::quoted;
use crate::model::config::Module;
use crate::model::syntax::{Expr, ExprKind};
use crate::source::Span;

/// One expression, or the parts of a string.
#[derive(Clone, Default, PartialEq)]
pub struct Term(Vec<Fragment>);

#[derive(Clone, PartialEq)]
enum Fragment {
    Text(String),
    Code(String),
}

impl Term {
    pub fn text(text: impl Into<String>) -> Term {
        Term(vec![Fragment::Text(text.into())])
    }

    pub fn code(code: impl Into<String>) -> Term {
        Term(vec![Fragment::Code(code.into())])
    }

    /// An expression as it is written.
    pub fn of(module: &Module, expr: &Expr) -> Term {
        Term::rewritten(module, expr.unwrapped(), |_| Some(None)).unwrap_or_default()
    }

    /// An expression in which `replace` may give a term for each direct part, or fail.
    pub fn rewritten(
        module: &Module,
        expr: &Expr,
        mut replace: impl FnMut(&Expr) -> Option<Option<Term>>,
    ) -> Option<Term> {
        let (source, mut parts) = (module.text(expr.span), Vec::new());
        expr.for_each_part(|part| parts.push(part));
        match &expr.kind {
            ExprKind::Text(text) if source.starts_with('"') => return Some(Term::text(text)),
            ExprKind::Template(_) if source.starts_with('"') && !source.contains("%{") && !source.contains('~') => {
                let mut part = |part: &Expr| match &part.kind {
                    ExprKind::Text(text) => Some(Term::text(text)),
                    _ => Some(replace(part)?.unwrap_or_else(|| Term::of(module, part))),
                };
                return parts.into_iter().map(&mut part).collect();
            }
            _ => parts.retain(|part| !matches!(part.kind, ExprKind::Text(_))),
        }
        let (mut code, mut copied) = (String::new(), expr.span.start);
        for part in parts.into_iter().sorted_by_key(|part| part.span) {
            if let Some(term) = replace(part)? {
                let (span, new) = term.in_place_of(module, part.span, Some(expr));
                code += module.text(Span { start: copied, end: span.start, ..span });
                code += &new;
                copied = span.end;
            }
        }
        code += module.text(Span { start: copied, ..expr.span });
        let needs_brackets = matches!(expr.kind, ExprKind::Conditional(_) | ExprKind::Operation(..));
        Some(Term::code(if needs_brackets && !source.starts_with('%') { format!("({code})") } else { code }))
    }

    pub fn as_text(&self) -> Option<String> {
        self.0.iter().map(|it| if let Fragment::Text(text) = it { Some(text.as_str()) } else { None }).collect()
    }

    /// Its text, with `*` for each expression in it.
    pub fn outline(&self) -> String {
        self.0.iter().map(|it| if let Fragment::Text(text) = it { text } else { "*" }).collect()
    }

    pub fn is(&self, keyword: &str) -> bool {
        matches!(&self.0[..], [Fragment::Code(code)] if code == keyword)
    }

    /// A set has its own order, and no repeats.
    pub fn into_set(self) -> Term {
        if self.operand().starts_with("toset(") { self } else { Term::code(format!("toset({})", self.expression())) }
    }

    /// For an argument that makes a set of what it is given.
    pub fn without_set(self) -> Term {
        let operand = self.operand();
        let inner = operand.strip_prefix("toset").map(bare).filter(|inner| inner.starts_with('['));
        inner.map_or(self, Term::code)
    }

    /// Safe to use as an operand.
    pub fn operand(&self) -> String {
        match &self.0[..] {
            [Fragment::Code(code)] => code.clone(),
            _ => format!("\"{}\"", self.inside_string()),
        }
    }

    /// For where it stands alone.
    pub fn expression(&self) -> String {
        bare(&self.operand()).to_owned()
    }

    fn inside_string(&self) -> String {
        let spell = |fragment: &Fragment| match fragment {
            Fragment::Code(number) if number.parse::<u32>().is_ok() => number.clone(),
            Fragment::Code(code) => format!("${{{}}}", bare(code)),
            Fragment::Text(text) => quoted(text)[1..].strip_suffix('"').unwrap_or_default().to_owned(),
        };
        self.0.iter().map(spell).collect()
    }

    /// The bytes to replace for it to stand at `span`, and their new text. In a string it takes the place of `${}`.
    pub fn in_place_of(&self, module: &Module, span: Span, parent: Option<&Expr>) -> (Span, String) {
        let text = &module.files[span.file as usize].text;
        let is_interpolated = text[..span.start as usize].ends_with("${") && text[span.end as usize..].starts_with('}');
        let inside = self.inside_string();
        match parent.map(|parent| &parent.kind) {
            // A heredoc has no escapes.
            Some(ExprKind::Template(_)) if is_interpolated && !inside.contains('\\') => {
                (Span { start: span.start - 2, end: span.end + 1, ..span }, inside)
            }
            Some(ExprKind::Operation(..) | ExprKind::Conditional(_) | ExprKind::Access(..)) => (span, self.operand()),
            _ => (span, self.expression()),
        }
    }
}

/// Without brackets around all of it, unless they let it run over several lines.
fn bare(code: &str) -> &str {
    let stays_open = |inner: &&str| {
        let depths = inner.bytes().scan(0, |depth, byte| {
            *depth += i32::from(byte == b'(') - i32::from(byte == b')');
            Some(*depth)
        });
        !inner.contains('\n') && depths.min().is_none_or(|depth| depth >= 0)
    };
    code.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(stays_open).unwrap_or(code)
}

impl FromIterator<Term> for Term {
    fn from_iter<I: IntoIterator<Item = Term>>(parts: I) -> Term {
        Term(parts.into_iter().flat_map(|part| part.0).collect())
    }
}
