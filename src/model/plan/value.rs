//! Values in a plan, held so that a secret cannot be printed.

use std::fmt;

use crate::lexical::is_in_name;

/// One side of a difference.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// Null, or not there at all.
    Absent,
    /// `(known after apply)`
    Unknown,
    /// Unknown, and 0.11 printed the resource that it comes from.
    UnknownFrom(Box<str>),
    Sensitive,
    Bool(bool),
    Zero,
    EmptyText,
    EmptyList,
    EmptyMap,
    /// Any other string or number.
    Text(Hidden),
    /// A value that was not kept, such as a string of many lines.
    Unread,
}

impl Value {
    /// A string, number or boolean, by its text. Providers keep the latter two in strings as often as not.
    pub fn scalar(text: &str) -> Value {
        match text {
            "" => Value::EmptyText,
            "0" => Value::Zero,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            _ => Value::Text(Hidden(text.into())),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Value::Unknown | Value::UnknownFrom(_))
    }

    /// Whether it is absent, or the value that stands for "nothing" in its type.
    pub fn is_blank(&self) -> bool {
        matches!(
            self,
            Value::Absent | Value::Bool(false) | Value::Zero | Value::EmptyText | Value::EmptyList | Value::EmptyMap
        )
    }

    /// The value as HCL, where it cannot be a secret.
    pub fn literal(&self) -> Option<&'static str> {
        Some(match self {
            Value::Absent => "null",
            Value::Bool(true) => "true",
            Value::Bool(false) => "false",
            Value::Zero => "0",
            Value::EmptyText => "\"\"",
            Value::EmptyList => "[]",
            Value::EmptyMap => "{}",
            _ => return None,
        })
    }

    pub fn hidden(&self) -> Option<&Hidden> {
        match self {
            Value::Text(hidden) => Some(hidden),
            _ => None,
        }
    }
}

/// Text that may be secret: it can be compared, and never shown.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Hidden(Box<str>);

impl Hidden {
    pub fn new(text: &str) -> Hidden {
        Hidden(text.into())
    }

    /// Where it first holds `word`, not as part of a longer name.
    pub fn position_of(&self, word: &Hidden) -> Option<usize> {
        let is_whole = |&(at, _): &(usize, &str)| {
            !self.0[..at].ends_with(is_in_name) && !self.0[at + word.0.len()..].starts_with(is_in_name)
        };
        self.0.match_indices(&*word.0).find(is_whole).map(|(at, _)| at).filter(|_| !word.0.is_empty())
    }

    /// Whether it speaks of a kind of thing, such as `instance_group`, in any case and spacing.
    pub fn speaks_of(&self, kind: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        letters(&self.0).contains(&letters(kind))
    }

    /// Whether it is long enough that an equal value elsewhere is hardly chance.
    pub fn is_distinctive(&self) -> bool {
        self.0.len() >= 6
    }

    /// Whether the two differ only in case and spacing, as when an API respells what it was sent.
    pub fn is_respelling_of(&self, other: &Hidden) -> bool {
        let letters = |text| str::chars(text).filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase);
        letters(&self.0).eq(letters(&other.0))
    }

    /// The whole text, then the parts that a template may have put in, such as the id in an ARN.
    pub fn parts(&self) -> impl Iterator<Item = Hidden> {
        const MOST: usize = 256;
        let words = self.0.split(['"', '\\', ',', ' ', '=']);
        let segments = words.clone().flat_map(|word| word.split(['/', ':', '.', '_']));
        let halves = segments.clone().flat_map(|segment| {
            segment.match_indices('-').flat_map(move |(at, _)| [&segment[..at], &segment[at + 1..]])
        });
        [&*self.0].into_iter().chain(words).chain(segments).chain(halves).take(MOST).map(|part| Hidden(part.into()))
    }
}

impl fmt::Debug for Hidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}
