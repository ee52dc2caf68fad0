//! Terraform's JSON syntax, in which every string is a template.

use jsonc_parser::ast::{ObjectPropName, StringLit, Value};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions};

use super::excerpt::Excerpt;
use super::{Body, Expr, ExprKind, Fault, native, shape};
use crate::limits;
use crate::source::Span;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Arguments whose strings Terraform takes as they stand.
const VERBATIM: [&str; 3] = ["//", "default", "description"];

/// Reads an object, or a list of objects, as attributes. In a variable file the strings are `constants`.
pub fn body(text: &str, whole: Span, constants: bool) -> Result<Body, Fault> {
    let start = whole.start as usize;
    let parsed =
        jsonc_parser::parse_to_ast(&text[whole.range()], &CollectOptions::default(), &STRICT).map_err(|error| {
            match error.kind() {
                jsonc_parser::errors::ParseErrorKind::NestingDepthExceeded => Fault::TooDeep,
                kind => Fault::Syntax { at: start + error.range().start, message: format!("invalid JSON: {kind}") },
            }
        })?;
    let not_an_object = || Fault::Syntax { at: start, message: "expected a JSON object".into() };
    let root = Json { text, whole, constants }.expr(&parsed.value.ok_or_else(not_an_object)?, 0, false)?;
    let objects = if let ExprKind::List(items) = root.kind { items } else { vec![root] };
    let mut entries = Vec::new();
    for object in objects {
        let ExprKind::Object(more) = object.kind else { return Err(not_an_object()) };
        entries.extend(more);
    }
    Ok(shape::body_of(entries))
}

/// The expression that the string at `span` spells, as in `"depends_on": ["a.b[\"x\"]"]`.
pub fn quoted_expression(text: &str, span: Span, value: &str) -> Option<Expr> {
    native::expression(Excerpt::of_json_string(text, inside_quotes(span), value)).ok()
}

fn inside_quotes(span: Span) -> Span {
    Span { start: span.start + 1, end: span.end - 1, ..span }
}

struct Json<'a> {
    text: &'a str,
    whole: Span,
    constants: bool,
}

impl Json<'_> {
    fn span(&self, range: Range) -> Span {
        let start = self.whole.start;
        Span { start: start + range.start as u32, end: start + range.end as u32, ..self.whole }
    }

    fn expr(&self, value: &Value, depth: usize, maybe_verbatim: bool) -> Result<Expr, Fault> {
        if depth > limits::NESTING {
            return Err(Fault::TooDeep);
        }
        let kind = match value {
            Value::NullKeyword(_) => ExprKind::Null,
            Value::BooleanLit(literal) => ExprKind::Bool(literal.value),
            Value::NumberLit(literal) => ExprKind::Number(literal.value.parse().unwrap_or(f64::NAN)),
            Value::StringLit(literal) => return self.string(literal, maybe_verbatim),
            Value::Array(array) => {
                let items = array.elements.iter().map(|item| self.expr(item, depth + 1, maybe_verbatim));
                ExprKind::List(items.collect::<Result<_, _>>()?)
            }
            Value::Object(object) => {
                let mut entries = Vec::new();
                for property in &object.properties {
                    let ObjectPropName::String(key) = &property.name else { continue };
                    let maybe_verbatim = maybe_verbatim || VERBATIM.contains(&&*key.value);
                    let value = self.expr(&property.value, depth + 1, maybe_verbatim)?;
                    entries.push((self.string(key, maybe_verbatim)?, value));
                }
                ExprKind::Object(entries)
            }
        };
        Ok(Expr { span: self.span(value.range()), kind })
    }

    fn string(&self, literal: &StringLit, maybe_verbatim: bool) -> Result<Expr, Fault> {
        let span = self.span(literal.range);
        let verbatim = || ExprKind::Text(literal.value.to_string());
        if self.constants || !literal.value.contains("${") && !literal.value.contains("%{") {
            return Ok(Expr { span, kind: verbatim() });
        }
        let template = native::template(Excerpt::of_json_string(self.text, inside_quotes(span), &literal.value));
        Ok(Expr { span, kind: template.or_else(|fault| if maybe_verbatim { Ok(verbatim()) } else { Err(fault) })? })
    }
}
