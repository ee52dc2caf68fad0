//! The grammar of node names.

use super::{Address, Key, Mode, ModuleStep, Object, Phase};
use crate::lexical::name_length;

/// Reads an address from the start of `text`, and returns what follows too.
pub(super) fn address(text: &str) -> Option<(Address, &str)> {
    let mut module = Vec::new();
    let mut rest = text;
    while let Some(call) = rest.strip_prefix("module.") {
        let (name, after_name) = identifier(call)?;
        let (key, after_key) = optional_key(after_name);
        module.push(ModuleStep { name, key });
        match after_key.strip_prefix('.') {
            Some(inside) => rest = inside,
            None => return Some((Address { module, object: Object::Module, key: None }, after_key)),
        }
    }
    let (object, rest) = object(rest)?;
    let (key, rest) = optional_key(rest);
    Some((Address { module, object, key }, rest))
}

fn object(text: &str) -> Option<(Object, &str)> {
    let (first, rest) = identifier(text)?;
    if first == "provider" {
        let (source, rest) = match Key::parse(rest) {
            Some((Key::Text(source), rest)) => (source, rest),
            _ => dotted(rest)?,
        };
        let (alias, rest) = dotted(rest).map_or((None, rest), |(alias, rest)| (Some(alias), rest));
        return Some((Object::Provider { source, alias }, rest));
    }
    let (second, rest) = dotted(rest)?;
    let mode = match first.as_str() {
        "var" => return Some((Object::Variable(second), rest)),
        "local" => return Some((Object::Local(second), rest)),
        "output" => return Some((Object::Output(second), rest)),
        "check" => return Some((Object::Check(second), rest)),
        "meta" | "provisioner" => return None,
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        "list" => Mode::List,
        "action" => Mode::Action,
        _ => return Some((Object::Resource { mode: Mode::Managed, type_name: first, name: second }, rest)),
    };
    let (name, rest) = dotted(rest)?;
    Some((Object::Resource { mode, type_name: second, name }, rest))
}

fn identifier(text: &str) -> Option<(String, &str)> {
    let (name, rest) = text.split_at(name_length(text));
    (!name.is_empty()).then(|| (name.to_owned(), rest))
}

fn dotted(text: &str) -> Option<(String, &str)> {
    identifier(text.strip_prefix('.')?)
}

/// 0.11 writes `a.b.0` in plans and state, and `a.b[0]` in graphs.
fn optional_key(text: &str) -> (Option<Key>, &str) {
    let legacy = || {
        let digits = text.strip_prefix('.').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
        let (index, rest) = identifier(digits)?;
        Some((Key::Index(index.parse().ok()?), rest))
    };
    Key::parse(text).or_else(legacy).map_or((None, text), |(key, rest)| (Some(key), rest))
}

/// Reads what follows the address in a node's name.
pub(super) fn phase(text: &str) -> Option<Phase> {
    if text.is_empty() {
        return Some(Phase::Plain);
    }
    let suffix = text.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    if let Some(key) = suffix.strip_prefix("destroy deposed ").or_else(|| suffix.strip_prefix("deposed #")) {
        return Some(Phase::DestroyDeposed(key.to_owned()));
    }
    Some(match suffix {
        "expand" | "prepare state" | "expand, input" => Phase::Expand,
        "validation" | "expand, reference" => Phase::Validation,
        "close" => Phase::Close,
        "destroy" | "destroy tainted" => Phase::Destroy,
        "orphan" => Phase::Orphan,
        "clean up state" => Phase::CleanUp,
        _ if suffix.starts_with("forget") => Phase::Forget,
        _ => Phase::Other(suffix.to_owned()),
    })
}
