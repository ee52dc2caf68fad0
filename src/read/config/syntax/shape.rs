//! Tells blocks from attributes in JSON and HCL 1, where both are written as objects.

use super::{Attribute, Block, Body, Expr, ExprKind};
use crate::source::Span;

/// The parent of the blocks in one of Terragrunt's files.
pub const TERRAGRUNT: &str = "terragrunt";

/// Turns the attributes that Terraform reads as blocks inside a `parent` block into blocks. A file has no parent.
pub fn find_blocks(body: &mut Body, parent: &str) {
    for attribute in std::mem::take(&mut body.attributes) {
        match label_count(parent, &attribute) {
            Some(labels) => unfold(&attribute.name, Vec::new(), labels, attribute.span, attribute.value, body),
            None if attribute.name == "//" => {}
            None => body.attributes.push(attribute),
        }
    }
    body.blocks.iter_mut().for_each(|block| find_blocks(&mut block.body, &block.kind));
}

fn label_count(parent: &str, attribute: &Attribute) -> Option<usize> {
    let is_resource = matches!(parent, "resource" | "data" | "ephemeral" | "action" | "removed");
    Some(match (parent, attribute.name.as_str()) {
        (TERRAGRUNT, "dependency" | "feature") | ("terraform", "extra_arguments") => 1,
        (TERRAGRUNT, "dependencies" | "locals" | "terraform") => 0,
        (TERRAGRUNT, "include") => usize::from(attribute.value.as_object()?.first()?.1.as_object().is_some()),
        ("", "resource" | "data" | "ephemeral" | "action") | ("check", "data") => 2,
        ("", "variable" | "output" | "module" | "provider" | "check") => 1,
        ("", "locals" | "terraform" | "moved" | "import" | "removed")
        | ("terraform", "required_providers")
        | ("variable", "validation")
        | ("check", "assert")
        | ("dynamic", "content")
        | ("action", "config")
        | ("provisioner", "connection")
        | ("lifecycle" | "output", "precondition" | "postcondition" | "action_trigger") => 0,
        (_, "lifecycle" | "connection") if is_resource => 0,
        (_, "provisioner") if is_resource => 1,
        ("" | TERRAGRUNT | "locals" | "module" | "variable" | "output", _) => return None,
        (_, "dynamic") if holds(&attribute.value, "content") => 1,
        _ if holds(&attribute.value, "dynamic") && holds(&attribute.value, "content") => 0,
        _ => return None,
    })
}

/// Whether an object at any depth has that key.
fn holds(value: &Expr, key: &str) -> bool {
    match &value.kind {
        ExprKind::Object(entries) => {
            entries.iter().any(|(name, value)| name.as_text() == Some(key) || holds(value, key))
        }
        ExprKind::List(items) => items.iter().any(|item| holds(item, key)),
        _ => false,
    }
}

/// Each level of objects gives one label, and a list at any level gives several blocks.
fn unfold(kind: &str, labels: Vec<String>, wanted: usize, span: Span, value: Expr, into: &mut Body) {
    match value.kind {
        ExprKind::List(items) => {
            items.into_iter().for_each(|item| unfold(kind, labels.clone(), wanted, item.span, item, into))
        }
        ExprKind::Object(entries) if labels.len() == wanted => {
            into.blocks.push(Block { kind: kind.to_owned(), labels, span, body: body_of(entries) });
        }
        ExprKind::Object(entries) => {
            for Attribute { name, span, value } in body_of(entries).attributes {
                unfold(kind, [&labels[..], &[name]].concat(), wanted, span, value, into);
            }
        }
        _ => {}
    }
}

pub fn body_of(entries: Vec<(Expr, Expr)>) -> Body {
    let attribute = |(key, value): (Expr, Expr)| Attribute {
        name: key.as_text().unwrap_or_default().to_owned(),
        span: Span { end: value.span.end, ..key.span },
        value,
    };
    Body { attributes: entries.into_iter().map(attribute).collect(), blocks: Vec::new() }
}
