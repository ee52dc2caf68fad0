//! The guard that lets an expression do without an instance.

use super::Failure;
use crate::edit::Edits;
use crate::edit::declared::{Declared, line_bytes};
use crate::findings::Context;
use crate::findings::failed::items_at;
use crate::lexical::is_in_name;
use crate::model::clues::Operation;
use crate::model::syntax::{Body, Expr, ExprKind, Step};
use crate::source::{Location, Span};

/// The expression that failed.
pub struct Site<'a> {
    pub at: Location,
    /// `None` unless it is the user's own to edit.
    pub edits: Option<Edits<'a>>,
}

pub fn find<'a>(context: &Context<'a>, failure: &Failure) -> Option<Site<'a>> {
    let place = failure.at?;
    let (_, module, item) = items_at(context, place).next()?;
    let declared = Declared::new(module, item)?;
    let line = line_bytes(&module.files[item.span.file as usize].text, place.line)?;
    let is_on_line =
        |span: Span| span.file == item.span.file && span.range().start < line.end && line.start < span.range().end;
    let mut failing = expressions(&declared.block.body);
    failing.retain(|(expression, _)| is_on_line(expression.span) && fails(&declared, expression, failure));
    // Of calls inside one another, the innermost met the empty list.
    let spans: Vec<Span> = failing.iter().map(|(expression, _)| expression.span).collect();
    let holds_another =
        |outer: Span| spans.iter().any(|it| *it != outer && outer.start <= it.start && it.end <= outer.end);
    failing.retain(|(expression, _)| !holds_another(expression.span));
    failing.sort_by_key(|(expression, _)| expression.span);
    let edits = failing.iter().map(|&(expression, is_operand)| edit(&declared, expression, is_operand, failure));
    Some(Site { at: module.locate(failing.first()?.0.span), edits: edits.collect() })
}

/// Every expression in a body, each with whether it is part of a string or a call, where null would fail in its turn.
fn expressions(body: &Body) -> Vec<(&Expr, bool)> {
    let (mut bodies, mut found) = (vec![body], Vec::new());
    while let Some(body) = bodies.pop() {
        bodies.extend(body.blocks.iter().map(|block| &block.body));
        found.extend(body.attributes.iter().map(|attribute| (&attribute.value, false)));
    }
    let mut next = 0;
    while let Some(&(expression, is_operand)) = found.get(next) {
        let takes_operands = matches!(expression.kind, ExprKind::Template(_) | ExprKind::Call(..));
        if !matches!(&expression.kind, ExprKind::Call(name, _) if name == "try" || name == "can") {
            expression.for_each_part(|part| found.push((part, is_operand || takes_operands)));
        }
        next += 1;
    }
    found
}

fn fails(declared: &Declared, expression: &Expr, failure: &Failure) -> bool {
    let text = declared.text(expression.span);
    let starts_name =
        |text: &str, name: &str| text.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_in_name));
    let reads_gone =
        || failure.names().any(|name| text.match_indices(name).any(|(at, _)| starts_name(&text[at..], name)));
    let indexes = |steps: &[Step]| steps.iter().any(|step| matches!(step, Step::Index(_)));
    match (&expression.kind, failure.error.operation) {
        (ExprKind::Traversal(_, steps), Operation::Index) => {
            indexes(steps) && failure.names().any(|name| starts_name(text, name))
        }
        (ExprKind::Access(_, steps), Operation::Index) => indexes(steps) && reads_gone(),
        (ExprKind::Call(name, _), Operation::Coalescelist) => name == "coalescelist" && reads_gone(),
        (ExprKind::Call(name, _), Operation::Call) => {
            ["element", "coalesce", "index"].contains(&name.as_str()) && reads_gone()
        }
        _ => false,
    }
}

fn edit<'a>(declared: &Declared<'a>, expression: &Expr, is_operand: bool, failure: &Failure) -> Option<Edits<'a>> {
    if failure.error.operation == Operation::Coalescelist {
        return declared.add_to_list(expression, &["[\"\"]".to_owned()]);
    }
    let fallback = if is_operand { "\"\"" } else { "null" };
    declared.replace(expression.span, format!("try({}, {fallback})", declared.text(expression.span)))
}
