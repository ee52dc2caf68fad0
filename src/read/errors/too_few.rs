//! The errors of an expression that finds too few instances.

use super::message::Message;
use crate::model::clues::{Operation, Short, TooFewInstances};
use crate::terraform::address::{Address, Object};

const NO_ATTRIBUTE: &str = "Unsupported attribute";

pub fn read(error: &Message) -> Option<TooFewInstances> {
    let text = error.text();
    let operation = operation(&text)?;
    let values = match operation {
        Operation::Legacy => legacy(&text, error.address.as_ref().is_some_and(Address::is_value)),
        _ => short_values(&text, operation),
    };
    let is_recent = text.contains("collection value: the");
    (!values.is_empty()).then_some(TooFewInstances { operation, values, is_recent })
}

fn operation(text: &str) -> Option<Operation> {
    let lacks_element = ["no non-null", "empty list", "empty tuple list", "must not be empty", "the same type"];
    let is_cut_off = !text.contains("Call to function") && !text.contains("Invalid value for");
    let is_call = text.starts_with("Error in function call") || text.starts_with("Invalid function argument");
    if text.starts_with("Invalid index") || text.starts_with(NO_ATTRIBUTE) {
        Some(Operation::Index)
    } else if is_call && (is_cut_off || lacks_element.iter().any(|words| text.contains(words))) {
        let is_coalescelist = text.contains("\"coalescelist\"") || (is_cut_off && text.contains("coalescelist("));
        Some(if is_coalescelist { Operation::Coalescelist } else { Operation::Call })
    } else {
        ["for variable '", "with an empty list", "does not have any elements", "out of range for list"]
            .iter()
            .any(|words| text.contains(words))
            .then_some(Operation::Legacy)
    }
}

fn short(text: &str, name: &str, elements: usize, needs_destroy: bool) -> Short {
    let lacks_attribute = text.starts_with(NO_ATTRIBUTE);
    Short {
        name: name.to_owned(),
        elements,
        is_block: is_block(name) && !lacks_attribute,
        needs_destroy: needs_destroy || lacks_attribute,
        reference: reference(text, name),
    }
}

/// Reads the lines under the excerpt, such as `a.b is empty tuple`.
fn short_values(text: &str, operation: Operation) -> Vec<Short> {
    let value = |(at, _): (usize, &str)| {
        let name = text[..at].rsplit([' ', '|', '│', '`']).next()?;
        let shape = &text[at + " is ".len()..];
        if ["empty tuple", "empty list", "empty map", "object with no attr"].iter().any(|it| shape.starts_with(it)) {
            return (is_instances(name) || is_reference(name)).then(|| short(text, name, 0, !is_instances(name)));
        }
        let (kind, rest) =
            ["tuple with ", "object with "].iter().find_map(|it| Some((*it, shape.strip_prefix(it)?)))?;
        let elements = rest.split(' ').next()?.parse().ok()?;
        (operation == Operation::Index && is_instances(name))
            .then(|| short(text, name, elements, kind != "tuple with "))
    };
    text.match_indices(" is ").filter_map(value).collect()
}

/// A resource, a module call, or an output of one, which is how a module passes on its instances.
fn is_instances(name: &str) -> bool {
    is_block(name) || (name.starts_with("module.") && is_reference(name))
}

fn is_block(name: &str) -> bool {
    let address = Address::parse(name);
    let is_typed = address.type_name().is_some_and(|it| !["each", "count", "self", "path"].contains(&it));
    (is_typed && address.key.is_none()) || address.object == Object::Module
}

fn is_reference(name: &str) -> bool {
    name.contains('.') && name.chars().all(is_in_reference)
}

/// Keys in quotes are left out, as they are the user's text.
fn is_in_reference(character: char) -> bool {
    character.is_alphanumeric() || "_-.[]*".contains(character)
}

/// In 0.11 a misspelt attribute gives the same words as a missing resource, which is likelier in an output or local.
fn legacy(text: &str, is_in_value: bool) -> Vec<Short> {
    let quoted = text.split("Resource '").skip(1).filter_map(|rest| {
        let (name, rest) = rest.split_once("' ")?;
        let is_missing = rest.starts_with("not found") || rest.starts_with("does not have attribute 'id'");
        (is_missing || rest.starts_with("does not have attribute")).then_some((name, !is_missing && !is_in_value))
    });
    let lists = text.split("empty list in:").skip(1).filter_map(|rest| {
        Some((rest.split_once(".*.")?.0.rsplit(|character| !is_in_reference(character)).next()?, false))
    });
    let blocks = quoted.chain(lists).filter_map(|(name, needs_destroy)| {
        let address = Some(Address::parse(name)).filter(Address::is_resource)?;
        Some(short(text, &address.block(), 0, needs_destroy))
    });
    let indexed = text.split(" list ").skip(1).filter_map(|rest| {
        let (list, rest) = rest.split_once(' ')?;
        let name = list.trim_matches('"').split(".*").next()?;
        let is_empty = rest.starts_with("does not have any elements") || rest.starts_with("(max 0)");
        (is_empty && is_instances(name)).then(|| short(text, name, 0, false))
    });
    blocks.chain(indexed).collect()
}

fn reference(text: &str, name: &str) -> Option<String> {
    let uses = text.match_indices(name).filter_map(|(at, _)| text[at..].split(|it| !is_in_reference(it)).next());
    let is_whole =
        |it: &&str| it[name.len()..].starts_with(['[', '.']) && it.matches('[').count() == it.matches(']').count();
    uses.into_iter().find(is_whole).map(str::to_owned)
}
