//! JSON or DOT that spans lines, gathered from the text around it.

use std::io::{BufRead, Read};

use super::lines::make_room;
use crate::error::Error;
use crate::limits::DOCUMENT_BYTES;
use crate::read::{too_large, unreadable};

const USUAL_LINE_BYTES: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Json,
    Dot,
}

impl Language {
    pub fn opened_by(line: &str) -> Option<Language> {
        let line = line.trim_ascii_start();
        if let Some(rest) = line.strip_prefix('{') {
            return matches!(rest.trim_ascii_start().bytes().next(), None | Some(b'"')).then_some(Language::Json);
        }
        let rest = line.strip_prefix("strict ").unwrap_or(line).strip_prefix("digraph")?;
        let title = rest.split('{').next().unwrap_or(rest).trim();
        let is_title = rest.starts_with(' ') && rest.contains('{') && (title.starts_with('"') || !title.contains(' '));
        (title.is_empty() || is_title).then_some(Language::Dot)
    }
}

/// Whether the first line of some JSON leaves more to come.
pub fn continues(line: &str) -> bool {
    line.trim_ascii_end().ends_with(['{', '[', ','])
}

/// The brace that was just read, and the lines after it that are indented, with any that closes it.
pub fn indented(source: &mut impl BufRead, input: &str) -> Result<Vec<u8>, Error> {
    let (mut bytes, mut source) = (b"{\n".to_vec(), source.take(DOCUMENT_BYTES));
    let unreadable = |error| unreadable(input, error);
    while let Some(&first @ (b' ' | b'}')) = source.fill_buf().map_err(unreadable)?.first() {
        // The whole lines in the buffer that another indented one follows, and then one more.
        let buffer = source.fill_buf().map_err(unreadable)?;
        let starts = memchr::memchr_iter(b'\n', buffer).map(|end| end + 1);
        let length = starts.take_while(|&start| first == b' ' && buffer.get(start) == Some(&b' ')).last().unwrap_or(0);
        make_room(&mut bytes, length + USUAL_LINE_BYTES, DOCUMENT_BYTES);
        bytes.extend_from_slice(&buffer[..length]);
        source.consume(length);
        source.read_until(b'\n', &mut bytes).map_err(unreadable)?;
        if first == b'}' {
            break;
        }
    }
    if source.limit() == 0 { Err(too_large(input, DOCUMENT_BYTES, "a document")) } else { Ok(bytes) }
}

pub enum Progress {
    Open,
    Closed,
    /// The line is no part of the document, which was cut short or was never one.
    Interrupted,
}

pub struct Document {
    pub language: Language,
    pub text: String,
    brackets: Brackets,
}

impl Document {
    pub fn new(language: Language) -> Document {
        Document { language, text: String::new(), brackets: Brackets::default() }
    }

    pub fn push(&mut self, line: &str, input: &str) -> Result<Progress, Error> {
        if self.language == Language::Json && !self.text.is_empty() && !could_continue_json(line) {
            return Ok(Progress::Interrupted);
        }
        if (self.text.len() + line.len()) as u64 >= DOCUMENT_BYTES {
            return Err(too_large(input, DOCUMENT_BYTES, "a document"));
        }
        self.text.extend([line, "\n"]);
        self.brackets.scan(line);
        Ok(if self.brackets.deepest > 0 && self.brackets.depth == 0 { Progress::Closed } else { Progress::Open })
    }
}

fn could_continue_json(line: &str) -> bool {
    let line = line.trim_ascii();
    match line.bytes().next() {
        None | Some(b'"' | b'}' | b']') => true,
        Some(b'{') => !line.starts_with("{\"@"),
        Some(b'[') => !line[1..].starts_with(char::is_uppercase),
        _ => serde_json::from_str::<serde::de::IgnoredAny>(line.trim_end_matches([',', ']', '}'])).is_ok(),
    }
}

/// Counts open brackets and braces, outside strings.
#[derive(Default)]
pub struct Brackets {
    depth: usize,
    pub deepest: usize,
}

impl Brackets {
    /// Takes text that does not start inside a string.
    pub fn scan(&mut self, text: &str) {
        let mut rest = text.as_bytes().trim_ascii_start();
        while let [byte, after @ ..] = rest {
            rest = after;
            match byte {
                b'"' => rest = after_string(rest),
                b'\n' => rest = after_indentation(rest),
                b'{' | b'[' => {
                    self.depth += 1;
                    self.deepest = self.deepest.max(self.depth);
                }
                b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
        }
    }
}

fn after_indentation(mut rest: &[u8]) -> &[u8] {
    while let Some(after) = rest.strip_prefix(b"    ") {
        rest = after;
    }
    rest
}

fn after_string(mut rest: &[u8]) -> &[u8] {
    while let Some(at) = memchr::memchr2(b'"', b'\\', rest) {
        if rest[at] == b'"' {
            return &rest[at + 1..];
        }
        rest = rest.get(at + 2..).unwrap_or_default();
    }
    &[]
}
