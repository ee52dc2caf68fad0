//! Instance keys and their quoting.

use std::fmt::{self, Write};

/// The key of one instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    /// From `count`.
    Index(u64),
    /// From `for_each`, with escapes decoded.
    Text(String),
    /// `[*]`: a deferred change.
    Unknown,
}

impl Key {
    /// The key for a position in a list: a number under `count`, and a string under `for_each`.
    pub(crate) fn of_position(index: usize, is_text: bool) -> Key {
        if is_text { Key::Text(index.to_string()) } else { Key::Index(index as u64) }
    }

    /// The position that it may stand for.
    pub(crate) fn position(&self) -> Option<usize> {
        match self {
            Key::Index(index) => Some(*index as usize),
            Key::Text(text) => text.parse().ok().filter(|index: &usize| index.to_string() == *text),
            Key::Unknown => None,
        }
    }

    /// Reads `[...]` from the start of `text`, and returns what follows too.
    pub(super) fn parse(text: &str) -> Option<(Key, &str)> {
        let inner = text.strip_prefix('[')?;
        if let Some(quoted) = inner.strip_prefix('"') {
            let (key, rest) = unquote(quoted)?;
            return Some((Key::Text(key), rest.strip_prefix(']')?));
        }
        let (digits, rest) = inner.split_once(']')?;
        Some((if digits == "*" { Key::Unknown } else { Key::Index(digits.parse().ok()?) }, rest))
    }
}

/// Accepts both Go's escapes, used up to 1.2, and HCL's.
fn unquote(text: &str) -> Option<(String, &str)> {
    let mut decoded = String::new();
    let mut chars = text.chars();
    loop {
        let character = match chars.next()? {
            '"' => return Some((decoded, chars.as_str())),
            '\\' => match chars.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                'x' => hexadecimal(&mut chars, 2)?,
                'u' => hexadecimal(&mut chars, 4)?,
                'U' => hexadecimal(&mut chars, 8)?,
                other => other,
            },
            sigil @ ('$' | '%') if chars.as_str().strip_prefix(sigil).is_some_and(|rest| rest.starts_with('{')) => {
                chars.next()?
            }
            other => other,
        };
        decoded.push(character);
    }
}

fn hexadecimal(chars: &mut std::str::Chars, digits: usize) -> Option<char> {
    let code = (0..digits).try_fold(0, |code, _| Some(code << 4 | chars.next()?.to_digit(16)?))?;
    char::from_u32(code)
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Key::Index(index) => return write!(f, "[{index}]"),
            Key::Unknown => return f.write_str("[*]"),
            Key::Text(text) => text,
        };
        f.write_str("[\"")?;
        for (at, character) in text.char_indices() {
            match character {
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '\t' => f.write_str("\\t")?,
                '"' | '\\' => write!(f, "\\{character}")?,
                '$' | '%' if text[at + 1..].starts_with('{') => write!(f, "{character}{character}")?,
                _ if character.is_control() => write!(f, "\\u{:04x}", u32::from(character))?,
                _ => f.write_char(character)?,
            }
        }
        f.write_str("\"]")
    }
}
