//! The errors for an object that refers to itself.

use super::cycle::is_name;
use super::message::Message;
use crate::lexical::is_in_name;
use crate::terraform::address::Address;

const GRAPH: &str = "Self reference: ";
const LEGACY: &str = ": self reference not allowed";
/// The words before and after the name in each error's detail.
const DETAILS: [(&str, &str); 2] =
    [("Configuration for ", " may not refer to itself"), ("Local value ", " cannot use its own result")];
const SUMMARIES: [&str; 2] = ["Self-referential block", "Self-referencing local value"];

/// Whether a line is such an error, or its detail, though the word `Error` is missing.
pub fn is_mentioned(line: &str) -> bool {
    (line.contains("elf") || line.contains("own result"))
        && ([GRAPH, LEGACY].iter().chain(&SUMMARIES).any(|words| line.contains(words))
            || DETAILS.iter().any(|(_, after)| line.contains(after)))
}

/// The object, if the error is one of these.
pub fn name(error: &Message) -> Option<String> {
    let summary = error.summary.as_str();
    if let Some((_, rest)) = summary.split_once(GRAPH) {
        super::cycle::first_name(rest)
    } else if let Some((before, _)) = summary.split_once(LEGACY) {
        before.rsplit(' ').next().filter(|name| is_name(name)).map(str::to_owned)
    } else if is_mentioned(summary) {
        let text = error.text();
        let between = |(before, after): &(&str, &str)| Some(text.split_once(after)?.0.rsplit_once(before)?.1);
        // Where the paste stops before the detail, the excerpt still tells the block.
        let block = || Some(error.at.as_ref()?.block.as_ref().filter(|block| block.is_resource())?.to_string());
        DETAILS.iter().find_map(between).filter(|name| is_name(name)).map(str::to_owned).or_else(block)
    } else {
        None
    }
}

/// The reference to itself as the excerpt has it, such as `a.b[count.index].id`. Keys in quotes end it.
pub fn written(error: &Message, name: &str) -> Option<String> {
    let block = Address::parse(name).object.to_string();
    let is_in_reference = |character: char| is_in_name(character) || ".[]*".contains(character);
    let mut uses = error.excerpt().flat_map(|line| line.match_indices(&block).map(move |(at, _)| line.split_at(at)));
    let (_, reference) =
        uses.find(|(before, rest)| !before.ends_with(is_in_reference) && !rest[block.len()..].starts_with(is_in_name))?;
    let mut reference = reference.split(|character| !is_in_reference(character)).next()?;
    // The end of a list around it is no part of it.
    while reference.matches(']').count() > reference.matches('[').count() {
        reference = &reference[..reference.rfind(']')?];
    }
    (reference.matches('[').count() == reference.matches(']').count()).then(|| reference.to_owned())
}
