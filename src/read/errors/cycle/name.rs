//! Which text is the name of a node.

use crate::terraform::address::{Address, Mode, Node, Object};

const SUFFIXES: [&str; 29] = [
    "expand",
    "destroy",
    "close",
    "orphan",
    "prepare state",
    "clean up state",
    "destroy tainted",
    "expand, input",
    "expand, reference",
    "input",
    "reference",
    "validation",
    "forget",
    "expanded",
    "removed",
    "disabled",
    "proxy",
    "report",
    "assertions",
    "execute checks",
    "instance",
    "config",
    "invoke",
    "apply - before",
    "apply - after",
    "policy evaluation",
    "destroy - CBD",
    "count boundary fixup",
    "EachMode fixup",
];
/// A name that is only a suffix.
pub const CHECKS: &str = "(execute checks)";
/// Suffixes that end with a key or a number.
const KEYED_SUFFIXES: [&str; 6] =
    ["destroy deposed ", "forget deposed ", "deposed #", "deposed ", "tainted #", "destroy tainted #"];

/// Whether `text` is a whole name, of which parts may have been redacted.
pub fn is_name(text: &str) -> bool {
    object(text).is_some()
}

/// Whether it is an address that nothing more has to follow. A module's node has a suffix.
pub fn is_complete(text: &str) -> bool {
    object(text).is_some_and(|object| object != Object::Module)
}

/// Whether it starts as an address does. Between two names, that is enough: old releases had other forms.
pub fn starts_like_name(text: &str) -> bool {
    text.split_once('.').is_some_and(|(first, rest)| (first == "module" || first.contains('_')) && !rest.ends_with('.'))
}

/// Whether it is unlike a file or host name, which can pass for `type.name` too.
pub fn is_typical(text: &str) -> bool {
    match object(text) {
        Some(Object::Resource { mode: Mode::Managed, type_name, .. }) => {
            type_name.contains('_') || text.starts_with("module.") || text.ends_with([')', ']'])
        }
        other => other.is_some(),
    }
}

fn object(text: &str) -> Option<Object> {
    if !text.starts_with(|c: char| c.is_alphabetic() || "_<*".contains(c)) {
        return None;
    }
    let node = Node::parse(text);
    let Address { object, .. } = if node.is_understood() { node } else { Node::parse(&unredacted(text)) }.address;
    match &object {
        Object::Opaque(text) => {
            let inner = text.rsplit_once("provisioner.").map_or(text.as_str(), |(_, name)| name);
            let is_provisioner = inner.len() < text.len() && Node::parse(&format!("var.{inner}")).is_understood();
            (is_provisioner || text.starts_with("meta.count-boundary")).then_some(object)
        }
        _ => Some(object),
    }
}

/// Puts a letter for each `***`, `<name>`, `{name}` or `[name]`, and takes the keys out.
fn unredacted(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(at) = rest.find(['*', '$', '<', '{', '[']) {
        plain.push_str(&rest[..at]);
        rest = &rest[at..];
        let closer =
            [("[\"", "\"]"), ("[", "]"), ("<", ">"), ("{", "}")].into_iter().find(|(open, _)| rest.starts_with(open));
        let Some(end) = closer.map_or(Some(1), |(_, close)| Some(rest.find(close)? + close.len())) else { break };
        plain.push_str(if plain.ends_with("provider") && rest.starts_with('[') { ".x" } else { "x" });
        let is_key =
            rest.strip_prefix('[').is_some_and(|key| key.starts_with(|c: char| c == '"' || c.is_ascii_digit()));
        rest = &rest[end..];
        if is_key && !rest.is_empty() && !rest.starts_with(['.', ' ']) {
            return text.to_owned();
        }
    }
    plain + rest
}

/// The suffix as Terraform spells it, whatever wrapping did to its spaces.
pub fn known_suffix(text: &str) -> Option<String> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let squeezed: String = inner.split_whitespace().collect();
    let after = |suffix: &str| suffix.split(' ').try_fold(squeezed.as_str(), |rest, word| rest.strip_prefix(word));
    let keyed = |suffix: &&str| {
        let key = after(suffix).filter(|key| (1..=16).contains(&key.len()))?;
        Some(format!("({suffix}{key})"))
    };
    let plain = SUFFIXES.iter().find(|suffix| after(suffix) == Some("")).map(|suffix| format!("({suffix})"));
    plain
        .or_else(|| KEYED_SUFFIXES.iter().find_map(keyed))
        .or_else(|| inner.starts_with("import id").then(|| text.to_owned()))
}

/// Whether it could be the suffix of a kind of node that a later release added.
pub fn could_be_suffix(text: &str) -> bool {
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    (1..=32).contains(&inner.len()) && inner.chars().all(|c| c.is_ascii_lowercase() || " ,-".contains(c))
}
