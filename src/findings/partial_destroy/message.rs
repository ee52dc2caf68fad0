//! Recognises the errors of an expression that finds too few instances. Only names are taken from them.

use itertools::Itertools;

use crate::findings::neighbours::object_in;
use crate::model::clues::{Diagnostic, Place};
use crate::terraform::address::{Address, Object};

/// One expression that failed.
pub struct Failure<'a> {
    /// What it found empty or short, as the module that it stands in names it.
    pub gone: Vec<String>,
    /// How many instances there still were.
    pub left: usize,
    /// It found a resource or module itself short, and no value that only may come from one.
    pub is_direct: bool,
    pub operation: Operation,
    pub at: Option<&'a Place>,
    /// The output or local value, where 0.11 names it.
    owner: Option<Address>,
    /// The error has wording that only 1.1 and later use.
    pub is_recent: bool,
    /// The first of `gone` as the excerpt reads it, such as `a.b[0].id`.
    pub reference: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Index,
    /// `coalescelist`, which takes a last fallback.
    Coalescelist,
    /// Any other function that needs an element.
    Call,
    /// Any reference in 0.11.
    Legacy,
}

impl<'a> Failure<'a> {
    /// Some errors point to a destroy only if one is known to have run: otherwise they are plain mistakes.
    pub fn read(error: &'a Diagnostic, destroy_ran: bool) -> Option<Failure<'a>> {
        let text = [&error.summary].into_iter().chain(&error.body).flat_map(|line| line.split_whitespace()).join(" ");
        let owner =
            error.address.as_deref().map(Address::parse).filter(|owner| !matches!(owner.object, Object::Opaque(_)));
        let operation = operation(&text, destroy_ran)?;
        let found = match operation {
            Operation::Legacy => legacy(&text, destroy_ran || owner.as_ref().is_some_and(Address::is_value)),
            _ => short_values(&text, operation, destroy_ran),
        };
        let left = found.iter().map(|&(_, left)| left).min()?;
        let gone = found.into_iter().map(|(name, _)| name).unique().collect_vec();
        let is_recent = text.contains("collection value: the");
        let reference = reference(&text, &gone[0]);
        let is_direct = gone.iter().all(|name| is_block(name)) && !text.starts_with("Unsupported attribute");
        Some(Failure { gone, left, is_direct, operation, at: error.at.as_ref(), owner, is_recent, reference })
    }

    /// Such as `output.url (outputs.tf:22)`.
    pub fn place(&self) -> Option<String> {
        let Some(at) = self.at else { return self.owner.as_ref().map(Address::to_string) };
        let block = self.owner.clone().or_else(|| object_in(at)).map(|block| block.to_string());
        let block = block.or_else(|| at.context.clone().filter(|context| context == "locals"));
        let line = format!("{}:{}", at.file, at.line);
        Some(block.map_or_else(|| line.clone(), |block| format!("{block} ({line})")))
    }

    pub fn is_indexing(&self) -> bool {
        self.operation == Operation::Index
    }

    pub fn is_legacy(&self) -> bool {
        self.operation == Operation::Legacy
    }
}

fn operation(text: &str, destroy_ran: bool) -> Option<Operation> {
    let lacks_element = ["no non-null", "empty list", "empty tuple list", "must not be empty", "the same type"];
    let is_cut_off = !text.contains("Call to function") && !text.contains("Invalid value for");
    let is_call = text.starts_with("Error in function call") || text.starts_with("Invalid function argument");
    if text.starts_with("Invalid index") || (destroy_ran && text.starts_with("Unsupported attribute")) {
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

/// Reads the lines under the excerpt, such as `a.b is empty tuple`, as names with how many elements each has.
fn short_values(text: &str, operation: Operation, destroy_ran: bool) -> Vec<(String, usize)> {
    let short = |(at, _): (usize, &str)| {
        let name = text[..at].rsplit([' ', '|', '│', '`']).next()?;
        let shape = &text[at + " is ".len()..];
        let count = |opening: &str| shape.strip_prefix(opening)?.split(' ').next()?.parse::<usize>().ok();
        let is_empty =
            ["empty tuple", "empty list", "empty map", "object with no attr"].iter().any(|it| shape.starts_with(it));
        let partly = || count("tuple with ").or_else(|| count("object with ").filter(|_| destroy_ran));
        let left = if is_empty { 0 } else { partly().filter(|_| operation == Operation::Index)? };
        (is_instances(name) || (destroy_ran && is_empty && is_reference(name))).then(|| (name.to_owned(), left))
    };
    let found = text.match_indices(" is ").filter_map(short).collect_vec();
    // Beside an empty one, a tuple that has elements is only something else that the expression reads.
    let has_empty = found.iter().any(|&(_, left)| left == 0);
    found.into_iter().filter(|&(_, left)| left == 0 || !has_empty).collect()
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

/// In 0.11 a misspelt attribute gives the same words as a missing resource, so those count only with a `hint`.
fn legacy(text: &str, hint: bool) -> Vec<(String, usize)> {
    let quoted = text.split("Resource '").skip(1).filter_map(|rest| {
        let (name, rest) = rest.split_once("' ")?;
        let is_missing = rest.starts_with("not found") || rest.starts_with("does not have attribute 'id'");
        (is_missing || (hint && rest.starts_with("does not have attribute"))).then_some(name)
    });
    let lists = text
        .split("empty list in:")
        .skip(1)
        .filter_map(|rest| rest.split_once(".*.")?.0.rsplit(|character| !is_in_reference(character)).next());
    let blocks = quoted.chain(lists).map(Address::parse).filter(Address::is_resource).map(|address| address.block());
    let indexed = text.split(" list ").skip(1).filter_map(|rest| {
        let (list, rest) = rest.split_once(' ')?;
        let name = list.trim_matches('"').split(".*").next()?;
        let is_empty = rest.starts_with("does not have any elements") || rest.starts_with("(max 0)");
        (is_empty && is_instances(name)).then(|| name.to_owned())
    });
    blocks.chain(indexed).map(|name| (name, 0)).collect()
}

fn reference(text: &str, name: &str) -> Option<String> {
    let uses = text.match_indices(name).filter_map(|(at, _)| text[at..].split(|it| !is_in_reference(it)).next());
    let is_whole =
        |it: &&str| it[name.len()..].starts_with(['[', '.']) && it.matches('[').count() == it.matches(']').count();
    uses.into_iter().find(is_whole).map(str::to_owned)
}
