//! The fixes for cycles in the configuration, and for references to oneself. The first note of each change says what
//! it keeps or loses.

mod assumptions;
mod by_hand;
mod patched;

use itertools::Itertools;

use super::fix::{Advice, worded};
use super::lists::capitalised;
use super::{address, attribute, cycle, expression, joined, keyword, listed, name, path, text};
use crate::findings::cycle::configuration::{Fix, Read, References};
use crate::providers::Piece;
use crate::report::{self, Address, Object, Text};

/// A summary names this many changes, and counts the rest.
const MOST_NAMED: usize = 3;

pub fn fix(fix: Fix) -> report::Fix {
    let is_patched = !fix.edits.is_empty();
    let told = fix.remedy.changes.iter().map(|change| patched::change(change, is_patched));
    let told = told.unique_by(|told| told.summary.clone()).collect_vec();
    let first = || told.iter().take(MOST_NAMED);
    let named = joined(first().map(|told| &told.summary), "; ");
    let summary = match told.len() {
        1 => text!("{named}.", named = capitalised(&named)),
        count @ ..=MOST_NAMED => text!("Make {count} changes: {named}.", count, named),
        count => text!("Make {count} changes: {named}; and {more} more.", count, named, more = count - MOST_NAMED),
    };
    let shared = fix.remedy.shared_modules.iter().map(|(directory, calls)| {
        text!("The change reaches all {calls} calls of {directory}.", calls, directory = path(directory))
    });
    let unnamed = told.iter().skip(MOST_NAMED).take(MOST_NAMED).flat_map(|told| told.notes.first());
    let notes = first().flat_map(|told| &told.notes).chain(unnamed).unique().cloned().chain(shared).collect();
    let named = fix.remedy.changes.iter().take(if is_patched || fix.remedy.is_brief { 0 } else { MOST_NAMED });
    let snippet = Some(joined(named.filter_map(patched::example).unique(), "\n")).filter(|it| !it.is_empty());
    worded(fix, Advice { summary, notes, snippet }, assumptions::assumption)
}

/// The summary starts in lower case and has no full stop.
fn told(summary: Text, notes: impl IntoIterator<Item = Text>) -> Advice {
    Advice { summary, notes: notes.into_iter().filter(|note| !note.is_empty()).collect(), snippet: None }
}

/// What people call the thing at an address, or the place where its value is written.
pub fn subject(it: &Address) -> Text {
    let module = address(it.module_path());
    match &it.object {
        Object::Variable(input) if !module.is_empty() => text!("`{input}` of {module}", input = name(input), module),
        Object::Provider { .. } => joined([cycle::provider(it), module], " of "),
        _ => address(it.block()),
    }
}

/// Such as "`vpc_id` of module.eks".
fn position(at: &References) -> Text {
    let argument = at.argument.as_ref().map(|argument| text!("`{it}` of ", it = attribute(argument)));
    text!("{argument}{holder}", argument, holder = address(&at.holder))
}

fn read(it: &Read) -> Text {
    text!("`{attribute}` of {block}", attribute = attribute(&it.attribute), block = address(&it.block))
}

fn addresses(all: &[String]) -> Text {
    listed(all.iter().unique().map(address))
}

fn code(source: &str) -> Text {
    expression(crate::secrets::masked(source))
}

fn expressions(all: &[String]) -> Text {
    listed(all.iter().unique().map(|it| code(it)))
}

/// Such as `arn:{partition}:sqs:{region}:{account_id}:{name}`.
fn pattern(pieces: &[Piece]) -> Text {
    let blank = |word: &str| Text::of(report::Piece::Keyword, format!("{{{word}}}"));
    let piece = |piece: &Piece| match *piece {
        Piece::Text(text) => keyword(text),
        Piece::Argument(path) => blank(path.rsplit('.').next().unwrap_or(path)),
        Piece::Lookup(it) if it.attribute == "id" => blank(it.data_source.rsplit('_').next().unwrap_or_default()),
        Piece::Lookup(it) if it.attribute == "number" => blank("project_number"),
        Piece::Lookup(it) => blank(it.attribute),
    };
    pieces.iter().map(piece).collect()
}
