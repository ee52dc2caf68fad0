//! A line as a terminal would show it.

use std::borrow::Cow;

use super::quotes;

const ESCAPE: char = '\x1b';
/// What copying, logging or a wrong code page leaves of the escape character, if anything.
const ESCAPE_REMAINS: [&str; 10] =
    ["\\u001b", "\\u001B", "\\x1b", "\\033", "\\e", "^[", "#033", "\u{fffd}", "\u{241b}", "\u{2190}"];
const BELL_REMAINS: [&str; 7] = ["\x07", "\\u0007", "\\x07", "\\a", "^G", "\u{fffd}", "\u{2407}"];
const JENKINS_NOTE: &str = "[8mha:";
const BUILDKITE_TIME: &str = "_bk;t=";

pub fn strip(line: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(line);
    if text.contains(ESCAPE) {
        // Buildkite ends its sequences with a bell, where the library would take the rest of the line for their content.
        let ended = line.replace('\x07', "\x1b\\");
        // The library drops tabs, which some prefixes are told by.
        let parts = ended.split('\t').map(|part| strip_ansi_escapes::strip_str(without_notes(part)));
        text = Cow::Owned(parts.collect::<Vec<_>>().join("\t"));
    }
    if starts(&text).any(|at| code_length(&text[at..]).is_some()) {
        text = Cow::Owned(quotes::map_outside(&text, without_damaged_codes));
    }
    if text.contains('\u{a0}') {
        // Web pages keep indentation with no-break spaces.
        text = Cow::Owned(quotes::replace_outside(&text, [("\u{a0}", " ")].into_iter()));
    }
    text
}

/// Jenkins's notes are hidden text, and no escape sequence.
fn without_notes(text: &str) -> String {
    let mut parts = text.split("\x1b[8mha:");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.trim_start_matches(is_base64))).collect()
}

fn is_base64(character: char) -> bool {
    character.is_ascii_alphanumeric() || "+/=".contains(character)
}

fn starts(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(b'[', b'_', text.as_bytes())
}

/// Removes codes such as `[1;31m`, whose escape character a paste has damaged or lost.
fn without_damaged_codes(text: &str) -> Cow<'_, str> {
    let (mut plain, mut copied) = (String::new(), 0);
    for start in starts(text) {
        let Some(length) = code_length(&text[start..]).filter(|_| start >= copied) else { continue };
        let (before, code, after) = (&text[copied..start], &text[start..start + length], &text[start + length..]);
        let trimmed = ESCAPE_REMAINS.iter().find_map(|remains| before.strip_suffix(remains));
        // A bracket that closes is the user's, as in `rate(errors[5m])`.
        let closes = || after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == ':').starts_with(']');
        if trimmed.is_some() || code == "[0m" || !closes() {
            plain.push_str(trimmed.unwrap_or(before));
            copied = start + length;
        }
    }
    if copied == 0 { text.into() } else { (plain + &text[copied..]).into() }
}

fn code_length(text: &str) -> Option<usize> {
    let rest = if let Some(note) = text.strip_prefix(JENKINS_NOTE) {
        note.trim_start_matches(is_base64)
    } else if let Some(time) = text.strip_prefix(BUILDKITE_TIME) {
        // Milliseconds have 13 digits, and a line may go on with a time of its own.
        let rest = &time[time.bytes().take(13).take_while(u8::is_ascii_digit).count()..];
        BELL_REMAINS.iter().find_map(|bell| rest.strip_prefix(bell)).unwrap_or(rest)
    } else {
        let parameters = text.strip_prefix('[').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
        let rest = parameters.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix('m').or_else(|| parameters.strip_prefix("0K"))?
    };
    Some(text.len() - rest.len())
}
