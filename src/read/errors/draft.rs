//! Any error but a cycle: its summary, its place and the lines under it.

use super::cycle::is_name;
use super::message::Message;
use super::self_reference;
use crate::model::clues::Place;
use crate::read::text::Line;
use crate::terraform::address::{Address, Node, Object};

const BODY_LINES: usize = 100;
const SUMMARY_BYTES: usize = 4096;
const BODY_BYTES: usize = 8192;
/// The place comes last, so a long body must leave room for it.
const LINE_BYTES_WHEN_FULL: usize = 256;
/// No terminal wraps a line shorter than this.
const WRAPPED_WIDTH: usize = 60;
/// Output that shows that an error with no box around it has ended.
const RESUMPTIONS: [&str; 6] = [
    ": Refreshing state...",
    ": Creating...",
    ": Destroying...",
    ": Still ",
    " complete after ",
    "Releasing state lock",
];

pub struct Draft {
    summary: String,
    body: Vec<String>,
    body_bytes: usize,
    /// The indentation of the first line, which the others share.
    margin: usize,
    /// Its lines are gathered only so that none is taken for an error.
    is_warning: bool,
}

impl Draft {
    /// Inside another error, only a heading starts a new one.
    pub fn start(line: &Line, is_inside_another: bool) -> Option<Draft> {
        let text = line.text.trim_ascii();
        let is_warning = text.starts_with("Warning: ");
        let summary = if line.is_record {
            None
        } else if is_warning {
            Some(text)
        } else {
            let bare = || Some(text.trim_start_matches('`')).filter(|text| !is_inside_another && is_bare_error(text));
            text.strip_prefix("Error: ").or_else(|| listed_error(text, is_inside_another)).or_else(bare)
        }?;
        let margin = line.text.len() - line.text.trim_ascii_start().len();
        let summary = shortened(summary.trim_end_matches('`').trim(), SUMMARY_BYTES).to_owned();
        Some(Draft { summary, body: Vec::new(), body_bytes: 0, margin, is_warning })
    }

    /// Takes the next line, unless the error ended before it.
    pub fn take(&mut self, line: &Line) -> bool {
        let indent = line.text.len() - line.text.trim_ascii_start().len();
        let text = line.text[indent.min(self.margin)..].trim_end();
        let has_resumed = || text.starts_with("```") || RESUMPTIONS.iter().any(|words| text.contains(words));
        if self.body.len() == BODY_LINES || (!line.is_boxed && has_resumed()) {
            return false;
        }
        if self.is_wrapped_into(text) {
            self.summary.extend([" ", shortened(text, SUMMARY_BYTES)]);
        } else {
            let room = BODY_BYTES.saturating_sub(self.body_bytes).max(LINE_BYTES_WHEN_FULL);
            let kept = shortened(text, room);
            self.body_bytes += kept.len();
            self.body.push(kept.to_owned());
        }
        true
    }

    fn is_wrapped_into(&self, text: &str) -> bool {
        self.body.is_empty()
            && (WRAPPED_WIDTH..SUMMARY_BYTES).contains(&self.summary.len())
            && text.starts_with(|c: char| !c.is_whitespace() && !"{[*".contains(c))
            && place(text).is_none()
            && address(text).is_none()
    }

    /// Nothing for a warning.
    pub fn finish(mut self) -> Option<Message> {
        while self.body.pop_if(|line| line.is_empty()).is_some() {}
        if self.is_warning {
            return None;
        }
        let listed = || self.summary.split_once(": ").map(|(name, _)| name).filter(|name| is_name(name));
        let address =
            self.body.iter().find_map(|line| address(line)).or_else(listed).map(|name| Node::parse(name).address);
        let at = self.body.iter().find_map(|line| place(line));
        Some(Message { summary: self.summary, body: self.body, address, at })
    }
}

/// `* ADDRESS: text`, as 0.11 lists errors.
fn listed_error(text: &str, is_inside_another: bool) -> Option<&str> {
    let item = text.trim_start_matches('`').strip_prefix("* ")?;
    let names_object = item.split_once(": ").is_some_and(|(name, _)| is_name(name));
    (names_object || self_reference::is_mentioned(item) || (!is_inside_another && is_bare_error(item))).then_some(item)
}

/// An error that was pasted without its heading.
fn is_bare_error(text: &str) -> bool {
    let is_collision = || {
        text.contains("xists")
            && (text.contains("already exists") || text.contains("AlreadyExists"))
            && ["rror", "Exception", "409", "resource", "\" already"].iter().any(|sign| text.contains(sign))
    };
    let is_refusal = || ["InUse: ", "DependencyViolation: "].iter().any(|code| text.contains(code));
    let follows_name = || text.split_once(": Error ").is_some_and(|(name, _)| is_name(name));
    (text.starts_with("Error ")
        || follows_name()
        || self_reference::is_mentioned(text)
        || is_collision()
        || is_refusal())
        && !text.contains(" = \"")
}

fn shortened(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// `with ADDRESS,`
fn address(line: &str) -> Option<&str> {
    line.trim().strip_prefix("with ")?.strip_suffix(',').filter(|name| is_name(name))
}

/// `on FILE line N, in CONTEXT:`
fn place(line: &str) -> Option<Place> {
    let (file, rest) = line.trim().strip_prefix("on ")?.split_once(" line ")?;
    let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    let context = rest.strip_prefix(", in ").and_then(|context| context.strip_suffix(':')).unwrap_or_default();
    let (file, is_in_locals) = (file.replace('\\', "/"), context == "locals");
    Some(Place { file, line: number.parse().ok()?, block: block(context), is_in_locals })
}

/// `resource "TYPE" "NAME"`, `output "NAME"` and their like.
fn block(context: &str) -> Option<Address> {
    // In JSON files it is `resource.TYPE.NAME`.
    let words = if context.contains('"') { context.replace('"', "") } else { context.replacen('.', " ", 1) };
    let address = Address::parse(&words.strip_prefix("resource ").unwrap_or(&words).replace(' ', "."));
    (words.contains(' ') && !matches!(address.object, Object::Opaque(_))).then_some(address)
}
