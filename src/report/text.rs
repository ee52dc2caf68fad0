//! Sentences and commands, as typed pieces.

use std::borrow::{Borrow, Cow};
use std::cmp::Ordering;
use std::fmt::{self, Display, Write};
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use itertools::Itertools;

use super::Address;

/// Text that knows what each of its pieces is. It reads as a `str`, in which quoted code stands in backticks.
#[derive(Clone, Default, Eq)]
pub struct Text {
    plain: String,
    /// Each piece, with the byte at which it ends.
    pieces: Vec<(Piece, u32)>,
}

/// What a piece of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Piece {
    /// tfknot's own words and numbers.
    Words,
    /// The backtick before or after quoted code.
    Quote,
    /// Code that says nothing of the user: a keyword, a command, an option.
    Keyword,
    /// An address, or the name of a step.
    Address,
    /// The path of an attribute, which may lead through the keys of a map.
    Attribute,
    /// One name or key that the user chose.
    Name,
    /// HCL that holds names of the user's, and only harmless literals.
    Expression,
    /// A file, a directory or the name of an input.
    Path,
}

/// A run of text in one typeface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span<'a> {
    /// Prose.
    Words(&'a str),
    /// Code, without any backticks around it.
    Code(&'a str),
}

impl Text {
    /// Text of one piece.
    pub fn of(piece: Piece, text: impl Display) -> Text {
        let mut whole = Text::default();
        whole.push(piece, text);
        whole
    }

    /// Adds a piece at the end.
    pub fn push(&mut self, piece: Piece, text: impl Display) {
        let start = self.plain.len();
        _ = write!(self.plain, "{text}");
        self.end_piece(piece, start);
    }

    /// As [`Text::push`], and quicker.
    pub(crate) fn push_str(&mut self, piece: Piece, text: &str) {
        let start = self.plain.len();
        self.plain.push_str(text);
        self.end_piece(piece, start);
    }

    /// With room for a sentence of about that many bytes.
    pub(crate) fn with_capacity(bytes: usize) -> Text {
        Text { plain: String::with_capacity(bytes), pieces: Vec::with_capacity(8) }
    }

    fn end_piece(&mut self, piece: Piece, start: usize) {
        let end = self.plain.len() as u32;
        match self.pieces.last_mut() {
            _ if self.plain.len() == start => {}
            Some((last, last_end)) if *last == piece && matches!(piece, Piece::Words | Piece::Keyword) => {
                *last_end = end
            }
            _ => self.pieces.push((piece, end)),
        }
    }

    /// Adds another text at the end.
    pub fn append(&mut self, other: &Text) {
        self.plain.reserve(other.plain.len());
        self.pieces.reserve(other.pieces.len());
        other.pieces().for_each(|(piece, text)| self.push_str(piece, text));
    }

    pub(crate) fn ending_in(&self, punctuation: &'static str) -> Text {
        [self.clone(), Text::of(Piece::Words, punctuation)].into_iter().collect()
    }

    pub(crate) fn in_brackets(&self) -> Text {
        [Text::of(Piece::Words, "("), self.ending_in(")")].into_iter().collect()
    }

    /// The text alone.
    pub fn as_str(&self) -> &str {
        &self.plain
    }

    /// Each piece, with its text.
    pub fn pieces(&self) -> impl Iterator<Item = (Piece, &str)> {
        self.ranges().map(|(piece, start, end)| (piece, &self.plain[start..end]))
    }

    /// The same pieces, each with the text that `rewrite` gives for it.
    pub fn map(&self, mut rewrite: impl FnMut(Piece, &str) -> Cow<str>) -> Text {
        let mut mapped = Text::with_capacity(self.plain.len());
        self.pieces().for_each(|(piece, text)| mapped.push_str(piece, &rewrite(piece, text)));
        mapped
    }

    /// The runs of prose and of code.
    pub fn spans(&self) -> Vec<Span<'_>> {
        let mut is_quoted = false;
        let runs = self.ranges().filter_map(|(piece, start, end)| {
            is_quoted ^= piece == Piece::Quote;
            (piece != Piece::Quote).then_some((is_quoted || piece != Piece::Words, start, end))
        });
        let joined = runs.coalesce(|a, b| if a.0 == b.0 && a.2 == b.1 { Ok((a.0, a.1, b.2)) } else { Err((a, b)) });
        let span = |(is_code, start, end)| match is_code {
            true => Span::Code(&self.plain[start..end]),
            false => Span::Words(&self.plain[start..end]),
        };
        joined.map(span).collect()
    }

    fn ranges(&self) -> impl Iterator<Item = (Piece, usize, usize)> {
        self.pieces
            .iter()
            .scan(0, |start, &(piece, end)| Some((piece, std::mem::replace(start, end as usize), end as usize)))
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.plain
    }
}

impl AsRef<str> for Text {
    fn as_ref(&self) -> &str {
        &self.plain
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.plain)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.plain, f)
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.plain == *other
    }
}

impl PartialEq<str> for Text {
    fn eq(&self, other: &str) -> bool {
        self.plain == other
    }
}

impl PartialEq<String> for Text {
    fn eq(&self, other: &String) -> bool {
        self.plain == *other
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        &self.plain
    }
}

/// As its `str`, which `Borrow` asks for.
impl Hash for Text {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.plain.hash(state);
    }
}

impl Ord for Text {
    fn cmp(&self, other: &Text) -> Ordering {
        self.plain.cmp(&other.plain)
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Text) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        self.plain == other.plain
    }
}

impl serde::Serialize for Text {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.plain)
    }
}

impl schemars::JsonSchema for Text {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        String::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        String::json_schema(generator)
    }
}

impl From<&Address> for Text {
    fn from(address: &Address) -> Text {
        Text::of(Piece::Address, address)
    }
}

impl FromIterator<Text> for Text {
    fn from_iter<I: IntoIterator<Item = Text>>(parts: I) -> Text {
        let mut whole = Text::default();
        parts.into_iter().for_each(|part| whole.append(&part));
        whole
    }
}
