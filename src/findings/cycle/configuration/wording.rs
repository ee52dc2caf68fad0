//! Advice that is the same whether it comes from the source or from names alone.

use itertools::Itertools;

use super::change::Change;
use crate::providers::arguments::{SECURITY_GROUP_RULES, Separable};
use crate::terraform::address::{Address, Object};

pub fn separate<'a>(part: &Separable, holder: &str) -> Change<'a> {
    let Separable { noun, separate_type, .. } = part;
    if *noun == "policy" || noun.ends_with(" policy") {
        return Change::new(format!("move the {noun} of {holder} into a separate {separate_type} resource"))
            .note(format!("{holder} then exists for a moment without it."));
    }
    let change = Change::new(format!("move all the {noun} of {holder} into {separate_type} resources"))
        .note(format!("Move all of them: {noun} and {separate_type} resources overwrite each other."))
        .note(format!("What refers to {holder} no longer waits for them."))
        .note(format!("If {holder} exists already, import those that it has: creating them again may fail."));
    Change { snippet: (*part == SECURITY_GROUP_RULES).then(|| rule_example(holder)), ..change }
}

fn rule_example(group: &str) -> String {
    let name = group.rsplit('.').next().unwrap_or(group);
    format!(
        r#"resource "aws_security_group_rule" "{name}_ingress" {{
  type                     = "ingress"
  security_group_id        = aws_security_group.{name}.id
  source_security_group_id = aws_security_group.OTHER.id
  protocol                 = "tcp"
  from_port                = PORT
  to_port                  = PORT
}}
"#
    )
}

/// What people call the thing at an address, or the place where its value is written.
pub fn subject(address: &Address) -> String {
    let module = address.module_path();
    match &address.object {
        Object::Variable(name) if !module.is_empty() => format!("`{name}` of {module}"),
        Object::Provider { source, alias } => {
            let name = source.rsplit('/').take(1).chain(alias.as_deref()).join(".");
            if module.is_empty() { format!("the {name} provider") } else { format!("the {name} provider of {module}") }
        }
        _ => address.block(),
    }
}

pub fn configure_provider<'a>(provider: &Address, sources: &str) -> Change<'a> {
    Change::new(format!("configure {} without {sources}", subject(provider))).note(
        "Give it variables or data that need nothing of that provider. Or manage what it is configured from with a \
         second provider block that has an alias, or in a configuration that is applied first.",
    )
}

pub fn whole_module(module: &str) -> String {
    format!(
        "A splat, a computed key or a reference with no output waits for everything in {module}. Only \
         `module.NAME.OUTPUT` and `module.NAME[LITERAL].OUTPUT` wait for one output."
    )
}

pub fn own_block<'a>(block: &str) -> Change<'a> {
    Change::new(format!("take the reference to its own instances out of {block}")).note(
        "In a provisioner or connection, write `self`. If one instance needs another, give the first a block of its \
         own, with a `moved` block so that it is not replaced.",
    )
}

pub const OTHER_SOURCE: &str =
    "Take the value from a variable or local value that both sides use, or set it in a separate resource afterwards.";

pub fn other_version<'a>(modules: &str) -> Change<'a> {
    Change::new(format!("use another version of {modules}, or a copy of your own"))
        .assuming("Another version lacks the fault.".into())
        .note("It lies inside the downloaded code, where `terraform init` would undo an edit.")
}
