//! HCL as Terraform has read it since 0.12: from hcl-edit's tree to ours.

use hcl_edit::expr::{
    BinaryOperator, Expression, ForExpr, FuncCall, ObjectKey, Traversal, TraversalOperator, UnaryOperator,
};
use hcl_edit::structure::Structure;
use hcl_edit::template::{Directive, Element, Strip};
use hcl_edit::{Decorated, Ident, parser};

use super::excerpt::Excerpt;
use super::{Attribute, Block, Body, Expr, ExprKind, Fault, Step, mend};
use crate::model::syntax::{Makes, Operator};
use crate::source::Span;

pub fn body(mut excerpt: Excerpt) -> Result<Body, Fault> {
    let parsed = mend::parse(&mut excerpt, parser::parse_body)?;
    Ok(excerpt.body(&parsed))
}

pub fn expression(mut excerpt: Excerpt) -> Result<Expr, Fault> {
    let parsed = mend::parse(&mut excerpt, parser::parse_expr)?;
    Ok(excerpt.expr(&parsed))
}

pub fn template(mut excerpt: Excerpt) -> Result<ExprKind, Fault> {
    let parsed = mend::parse(&mut excerpt, parser::parse_template)?;
    Ok(excerpt.template(parsed.iter()))
}

// The recursion is as deep as the tree, which hcl-edit limits.
impl Excerpt<'_> {
    fn span_of(&self, node: &impl hcl_edit::Span) -> Span {
        self.span(node.span().unwrap_or_default())
    }

    fn written(&self, node: &impl hcl_edit::Span) -> &str {
        node.span().and_then(|span| self.text.get(span)).unwrap_or_default()
    }

    fn body(&self, parsed: &hcl_edit::structure::Body) -> Body {
        let mut body = Body::default();
        for structure in parsed {
            match structure {
                Structure::Attribute(attribute) => {
                    let value = self.expr(&attribute.value);
                    let span = Span { end: value.span.end, ..self.span_of(&attribute.key) };
                    body.attributes.push(Attribute { name: name(&attribute.key), span, value });
                }
                Structure::Block(block) => body.blocks.push(Block {
                    kind: name(&block.ident),
                    labels: block.labels.iter().map(|label| label.as_str().to_owned()).collect(),
                    span: self.span_of(block),
                    body: self.body(&block.body),
                }),
            }
        }
        body
    }

    fn exprs<'e>(&self, parsed: impl IntoIterator<Item = &'e Expression>) -> Vec<Expr> {
        parsed.into_iter().map(|expression| self.expr(expression)).collect()
    }

    fn expr(&self, parsed: &Expression) -> Expr {
        let kind = match parsed {
            Expression::Null(_) => ExprKind::Null,
            Expression::Bool(value) => ExprKind::Bool(*value.value()),
            Expression::Number(number) => ExprKind::Number(number.as_f64().unwrap_or(f64::NAN)),
            Expression::String(text) => ExprKind::Text(text.value().clone()),
            Expression::Array(items) => ExprKind::List(self.exprs(items.iter())),
            Expression::Object(entries) => {
                ExprKind::Object(entries.iter().map(|(key, value)| (self.key(key), self.expr(value.expr()))).collect())
            }
            Expression::StringTemplate(template) => self.template(template.iter()),
            // hcl-edit takes other indentation off these than Terraform does.
            Expression::HeredocTemplate(heredoc)
                if self.written(parsed).starts_with("<<-") && heredoc.template.iter().any(is_control) =>
            {
                ExprKind::Operation(Operator::Lost, self.parts(heredoc.template.iter(), Strip::None, Strip::None))
            }
            Expression::HeredocTemplate(heredoc) => self.template(heredoc.template.iter()),
            Expression::Parenthesis(inner) => ExprKind::Parenthesis(Box::new(self.expr(inner.inner()))),
            Expression::Variable(variable) => ExprKind::Traversal(name(variable), Vec::new()),
            // What is not in the file was put there to break up a chain of operators.
            Expression::Conditional(choice) if self.span_of(&choice.true_expr).range().is_empty() => {
                ExprKind::Operation(Operator::Lost, self.exprs([&choice.cond_expr, &choice.false_expr]))
            }
            Expression::Conditional(choice) => ExprKind::Conditional(Box::new(
                [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(|part| self.expr(part)),
            )),
            Expression::FuncCall(call) => self.call(call),
            Expression::Traversal(traversal) => self.traversal(traversal),
            Expression::UnaryOp(operation) => {
                let operator = if *operation.operator == UnaryOperator::Not { Operator::Not } else { Operator::Negate };
                ExprKind::Operation(operator, self.exprs([&operation.expr]))
            }
            Expression::BinaryOp(operation) => ExprKind::Operation(
                operator(*operation.operator),
                self.exprs([&operation.lhs_expr, &operation.rhs_expr]),
            ),
            Expression::ForExpr(each) => self.for_expression(each),
        };
        Expr { span: self.span_of(parsed), kind }
    }

    fn call(&self, call: &FuncCall) -> ExprKind {
        let words: Vec<_> = call.name.namespace.iter().chain([&call.name.name]).map(name).collect();
        let mut arguments = self.exprs(call.args.iter());
        if let Some(last) = arguments.pop_if(|_| call.args.expand_final()) {
            arguments.push(Expr { span: last.span, kind: ExprKind::Operation(Operator::Spread, vec![last]) });
        }
        ExprKind::Call(words.join("::"), arguments)
    }

    fn key(&self, key: &ObjectKey) -> Expr {
        let bare = |ident| Expr { span: self.span_of(ident), kind: ExprKind::Text(name(ident)) };
        match key {
            ObjectKey::Ident(ident) => bare(ident),
            // What is not in the file was put there to tell a repeated key from the first.
            ObjectKey::Expression(Expression::BinaryOp(sum)) if self.span_of(&sum.lhs_expr).range().is_empty() => {
                sum.rhs_expr.as_variable().map_or_else(
                    || self.expr(&sum.rhs_expr),
                    |ident| Expr { span: self.span_of(&sum.rhs_expr), kind: ExprKind::Text(ident.to_string()) },
                )
            }
            ObjectKey::Expression(expression) => self.expr(expression),
        }
    }

    fn traversal(&self, traversal: &Traversal) -> ExprKind {
        let step = |operator: &Decorated<TraversalOperator>| match operator.value() {
            TraversalOperator::GetAttr(ident) => Step::Name(name(ident)),
            TraversalOperator::Index(index) => Step::Index(self.expr(index)),
            TraversalOperator::LegacyIndex(index) => {
                Step::Index(Expr { span: self.span_of(operator), kind: ExprKind::Number(*index.value() as f64) })
            }
            TraversalOperator::AttrSplat(_) | TraversalOperator::FullSplat(_) => Step::Splat(self.span_of(operator)),
        };
        let steps = traversal.operators.iter().map(step).collect();
        match &traversal.expr {
            Expression::Variable(root) => ExprKind::Traversal(name(root), steps),
            base => ExprKind::Access(Box::new(self.expr(base)), steps),
        }
    }

    fn for_expression(&self, each: &ForExpr) -> ExprKind {
        let condition = each.cond.iter().map(|condition| &condition.expr);
        ExprKind::For {
            makes: each
                .key_expr
                .as_ref()
                .map_or(Makes::List, |_| if each.grouping { Makes::Groups } else { Makes::Map }),
            names: each.intro.key_var.iter().chain([&each.intro.value_var]).map(name).collect(),
            collection: Box::new(self.expr(&each.intro.collection_expr)),
            parts: self.exprs(each.key_expr.iter().chain([&each.value_expr]).chain(condition)),
        }
    }

    fn template<'e>(&self, elements: impl Iterator<Item = &'e Element>) -> ExprKind {
        ExprKind::Template(self.parts(elements, Strip::None, Strip::None))
    }

    /// `before` and `after` are the `~` marks of the directives around the elements.
    fn parts<'e>(&self, elements: impl Iterator<Item = &'e Element>, before: Strip, after: Strip) -> Vec<Expr> {
        let elements: Vec<_> = elements.collect();
        let part = |(at, element): (usize, &&Element)| {
            let kind = match element {
                Element::Interpolation(interpolation) => return self.expr(&interpolation.expr),
                Element::Directive(directive) => self.directive(directive, self.span_of(*element)),
                Element::Literal(text) => {
                    let before = at.checked_sub(1).map_or(before, |at| strips(elements[at]).1);
                    let after = elements.get(at + 1).map_or(after, |next| strips(next).0);
                    ExprKind::Text(stripped(
                        text.value(),
                        self.written(*element).contains('\n'),
                        before.strip_end(),
                        after.strip_start(),
                    ))
                }
            };
            Expr { span: self.span_of(*element), kind }
        };
        elements.iter().enumerate().map(part).collect()
    }

    fn directive(&self, directive: &Directive, span: Span) -> ExprKind {
        let text = |mut parts: Vec<Expr>| {
            // A lone interpolation would not become a string.
            parts.push(Expr { span: Span { start: span.end, ..span }, kind: ExprKind::Text(String::new()) });
            Expr { span, kind: ExprKind::Template(parts) }
        };
        match directive {
            Directive::If(choice) => {
                let (first, second, end) = (&choice.if_expr, choice.else_expr.as_ref(), choice.endif_expr.strip);
                let yes = self.parts(first.template.iter(), first.strip, second.map_or(end, |second| second.strip));
                let no = second.map(|second| self.parts(second.template.iter(), second.strip, end));
                ExprKind::Conditional(Box::new([self.expr(&first.cond_expr), text(yes), text(no.unwrap_or_default())]))
            }
            Directive::For(each) => ExprKind::For {
                makes: Makes::Text,
                names: each.for_expr.key_var.iter().chain([&each.for_expr.value_var]).map(name).collect(),
                collection: Box::new(self.expr(&each.for_expr.collection_expr)),
                parts: vec![text(self.parts(
                    each.for_expr.template.iter(),
                    each.for_expr.strip,
                    each.endfor_expr.strip,
                ))],
            },
        }
    }
}

fn is_control(element: &Element) -> bool {
    matches!(element, Element::Directive(_)) || strips(element).0 != Strip::None
}

/// The `~` marks where an element opens and where it closes.
fn strips(element: &Element) -> (Strip, Strip) {
    match element {
        Element::Literal(_) => (Strip::None, Strip::None),
        Element::Interpolation(interpolation) => (interpolation.strip, interpolation.strip),
        Element::Directive(directive) => match &**directive {
            Directive::If(choice) => (choice.if_expr.strip, choice.endif_expr.strip),
            Directive::For(each) => (each.for_expr.strip, each.endfor_expr.strip),
        },
    }
}

/// A `~` takes the spaces off one line of the text beside it.
fn stripped(text: &str, has_lines: bool, start: bool, end: bool) -> String {
    let mut lines: Vec<_> = text.split_inclusive(|sign| has_lines && sign == '\n').collect();
    lines.first_mut().filter(|_| start).into_iter().for_each(|line| *line = line.trim_start());
    lines.last_mut().filter(|_| end).into_iter().for_each(|line| *line = line.trim_end());
    lines.concat()
}

fn operator(parsed: BinaryOperator) -> Operator {
    match parsed {
        BinaryOperator::And => Operator::And,
        BinaryOperator::Or => Operator::Or,
        BinaryOperator::Eq => Operator::Equal,
        BinaryOperator::NotEq => Operator::NotEqual,
        BinaryOperator::Less => Operator::Less,
        BinaryOperator::LessEq => Operator::LessOrEqual,
        BinaryOperator::Greater => Operator::Greater,
        BinaryOperator::GreaterEq => Operator::GreaterOrEqual,
        BinaryOperator::Plus => Operator::Add,
        BinaryOperator::Minus => Operator::Subtract,
        BinaryOperator::Mul => Operator::Multiply,
        BinaryOperator::Div => Operator::Divide,
        BinaryOperator::Mod => Operator::Remainder,
    }
}

fn name(ident: &Decorated<Ident>) -> String {
    ident.as_str().trim_start_matches(mend::DIGIT_GUARD).to_owned()
}
