//! Finds the references in a block, and passes over what only looks like one.

use super::syntax::{self, Attribute, Block, Body, Expr, ExprKind, Step};
use crate::model::config::{Reference, Role};
use crate::source::{SourceFile, Span};

/// The references of a top-level block, in the order in which they are written.
pub fn of_block(files: &[SourceFile], block: &Block) -> Vec<Reference> {
    let mut finder = Finder::new(files);
    finder.body(&block.kind, &block.body, Role::Argument);
    finder.found.sort_by_key(|reference| reference.span);
    finder.found
}

pub fn of_local(files: &[SourceFile], value: &Expr) -> Vec<Reference> {
    let mut finder = Finder::new(files);
    finder.expr(value, Role::Argument);
    finder.found
}

/// How Terraform reads an argument.
enum Reading {
    Expression(Role),
    /// A list of references, which may be quoted.
    Addresses(Role),
    /// A provider's or a resource's address, where only the keys are evaluated.
    Keys,
    Ignored,
}

fn reading(block: &str, argument: &str, role: Role) -> Reading {
    let is_resource = matches!(block, "resource" | "data" | "ephemeral" | "action");
    match (block, argument) {
        (_, "count" | "for_each") if is_resource || block == "module" => Reading::Expression(Role::Repetition),
        ("import", "for_each") | ("lifecycle", "enabled") => Reading::Expression(Role::Repetition),
        (_, "depends_on") if is_resource || matches!(block, "module" | "output") => Reading::Addresses(Role::DependsOn),
        ("lifecycle", "replace_triggered_by") => Reading::Addresses(Role::ReplaceTriggeredBy),
        ("action_trigger", "actions") => Reading::Addresses(role),
        (_, "provider") if is_resource => Reading::Keys,
        ("module", "providers") | ("import", "to" | "provider") => Reading::Keys,
        ("lifecycle" | "variable", _)
        | ("module", "source" | "version")
        | ("provider", "alias" | "version" | "for_each")
        | ("output", "description") => Reading::Ignored,
        _ => Reading::Expression(role),
    }
}

struct Finder<'a> {
    files: &'a [SourceFile],
    /// The iterators in scope, which hide real names.
    bound: Vec<String>,
    /// The way from the top-level block to the expression at hand.
    path: String,
    found: Vec<Reference>,
}

impl<'a> Finder<'a> {
    fn new(files: &'a [SourceFile]) -> Finder<'a> {
        Finder { files, bound: Vec::new(), path: String::new(), found: Vec::new() }
    }

    fn under(&mut self, name: &str, visit: impl FnOnce(&mut Self)) {
        let length = self.path.len();
        if length > 0 && !name.is_empty() {
            self.path.push('.');
        }
        self.path += name;
        visit(self);
        self.path.truncate(length);
    }

    fn binding(&mut self, names: &[String], visit: impl FnOnce(&mut Self)) {
        self.bound.extend_from_slice(names);
        visit(self);
        self.bound.truncate(self.bound.len() - names.len());
    }

    /// `kind` is that of the block if Terraform itself defines it, and empty for a provider's nested block.
    fn body(&mut self, kind: &str, body: &Body, role: Role) {
        for attribute in &body.attributes {
            self.under(&attribute.name, |finder| finder.attribute(kind, attribute, role));
        }
        body.blocks.iter().for_each(|block| self.block(kind, block, role));
    }

    fn block(&mut self, parent: &str, block: &Block, role: Role) {
        let at_destroy = || block.body.value("when").and_then(Expr::as_address).as_deref() == Some("destroy");
        let (kind, role) = match (parent, block.kind.as_str()) {
            (_, "dynamic") if block.labels.len() == 1 => return self.dynamic(block, role),
            ("check", "data") => return,
            // It holds arguments whose names would else mean something to Terraform.
            (_, "_") => return self.body("", &block.body, role),
            ("resource" | "data" | "ephemeral" | "module", "lifecycle") => ("lifecycle", role),
            ("lifecycle", "action_trigger") if is_before_change(block) => ("action_trigger", Role::BeforeChange),
            ("lifecycle", "action_trigger") => ("action_trigger", Role::ActionTrigger),
            ("lifecycle" | "output", "precondition" | "postcondition") | ("check", "assert") => ("", Role::Condition),
            ("variable", "validation") => ("", Role::Validation),
            ("variable", _) => return,
            ("resource", "provisioner") if at_destroy() => ("", Role::DestroyProvisioner),
            _ => ("", role),
        };
        self.under(&block.kind, |finder| finder.body(kind, &block.body, role));
    }

    fn dynamic(&mut self, block: &Block, role: Role) {
        let made = &block.labels[0];
        let iterator = block.body.value("iterator").and_then(Expr::as_address).unwrap_or_else(|| made.clone());
        self.under(made, |finder| {
            if let Some(collection) = block.body.value("for_each") {
                finder.under("for_each", |finder| finder.expr(collection, role));
            }
            finder.binding(&[iterator], |finder| {
                block.body.value("labels").into_iter().for_each(|labels| finder.expr(labels, role));
                block.body.blocks_of("content").for_each(|content| finder.body("", &content.body, role));
            });
        });
    }

    fn attribute(&mut self, kind: &str, attribute: &Attribute, role: Role) {
        let value = &attribute.value;
        match reading(kind, &attribute.name, role) {
            Reading::Expression(role) => self.expr(value, role),
            Reading::Addresses(role) => {
                for entry in value.as_list().unwrap_or(std::slice::from_ref(value)) {
                    self.expr(syntax::unquoted(self.files, entry).as_ref().unwrap_or(entry), role);
                }
            }
            Reading::Keys => match value.as_object() {
                Some(entries) => entries.iter().for_each(|(_, address)| self.keys(address, role)),
                None => self.keys(value, role),
            },
            Reading::Ignored => {}
        }
    }

    fn keys(&mut self, address: &Expr, role: Role) {
        let unquoted = syntax::unquoted(self.files, address);
        unquoted.as_ref().unwrap_or(address).unwrapped().for_each_part(|key| self.expr(key, role));
    }

    fn expr(&mut self, expr: &Expr, role: Role) {
        match &expr.kind {
            ExprKind::Traversal(root, steps) if !self.bound.contains(root) => {
                self.traversal(root, steps, expr.span, role)
            }
            ExprKind::Call(name, _) => self.function(name, expr.span, role),
            ExprKind::For { names, collection, parts, .. } => {
                self.expr(collection, role);
                return self.binding(names, |finder| parts.iter().for_each(|part| finder.expr(part, role)));
            }
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    self.expr(key, role);
                    self.under(key.as_text().unwrap_or_default(), |finder| finder.expr(value, role));
                }
                return;
            }
            _ => {}
        }
        expr.for_each_part(|part| self.expr(part, role));
    }

    fn traversal(&mut self, root: &str, steps: &[Step], span: Span, role: Role) {
        let Some((target, rest)) = target_of(root, steps) else { return };
        let key = if let [Step::Index(index), ..] = rest { index.as_key() } else { None };
        let output = match &rest[usize::from(key.is_some())..] {
            [Step::Name(output), ..] if root == "module" => Some(output.clone()),
            _ => None,
        };
        self.found.push(Reference { target, key, output, role, argument: self.path.clone(), span });
    }

    fn function(&mut self, name: &str, call: Span, role: Role) {
        let Some((provider, _)) = name.strip_prefix("provider::").and_then(|rest| rest.rsplit_once("::")) else {
            return;
        };
        let target = format!("provider.{}", provider.replace("::", "."));
        let written = self.files[call.file as usize].text[call.range()].split('(').next().unwrap_or_default();
        let span = Span { end: call.start + written.len() as u32, ..call };
        self.found.push(Reference { target, key: None, output: None, role, argument: self.path.clone(), span });
    }
}

fn is_before_change(trigger: &Block) -> bool {
    let events = trigger.body.value("events").and_then(Expr::as_list).unwrap_or_default();
    events.iter().filter_map(Expr::as_address).any(|event| matches!(event.as_str(), "before_create" | "before_update"))
}

/// The item that a traversal names, and the steps after that name.
fn target_of<'s>(root: &str, steps: &'s [Step]) -> Option<(String, &'s [Step])> {
    match (root, steps) {
        ("self" | "count" | "each" | "path" | "terraform" | "tofu", _) => None,
        ("resource", [Step::Name(type_name), Step::Name(name), rest @ ..]) => {
            Some(([type_name, ".", name].concat(), rest))
        }
        ("data" | "ephemeral" | "action", [Step::Name(type_name), Step::Name(name), rest @ ..]) => {
            Some(([root, ".", type_name, ".", name].concat(), rest))
        }
        ("resource" | "data" | "output" | "check" | "provider" | "import", _) => None,
        (_, [Step::Name(name), rest @ ..]) => Some(([root, ".", name].concat(), rest)),
        _ => None,
    }
}
