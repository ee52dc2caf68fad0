//! Sentences from templates.

use std::fmt::Display;

use crate::report::{Address, Node, Piece, Text};
use crate::terraform::release::Release;

/// Fills a template: ``text!("Add <depends_on> to {block}, then run `{program} plan`.", block, program = tool)``.
///
/// Code stands in backticks, which plain text shows, or in angle brackets, which it does not. `{{`, `}}`, `<<` and
/// `>>` stand for one of that character. Each value is [`Worded`], so the user's text cannot pass for words.
macro_rules! text {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($template:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {{
        // Has the compiler match placeholders to values.
        fn _check() {
            _ = format_args!($template $(, $name = "")*);
        }
        $crate::words::template::fill(
            $template,
            &[$((stringify!($name), &$crate::words::text!(@value $name $($value)?) as &dyn $crate::words::Worded)),*],
        )
    }};
}
pub(crate) use text;

/// What can stand in a sentence. A `String` cannot, as nothing tells whose text it is.
pub trait Worded {
    /// `plain` is what tfknot's own text counts as at this place: words, or a keyword inside code.
    fn add_to(&self, text: &mut Text, plain: Piece);

    fn text(&self) -> Text {
        let mut text = Text::default();
        self.add_to(&mut text, Piece::Words);
        text
    }
}

pub fn fill(template: &'static str, values: &[(&str, &dyn Worded)]) -> Text {
    let mut text = Text::with_capacity(template.len() + 32 * values.len());
    add_template(&mut text, template, values, Piece::Words);
    text
}

fn add_template(text: &mut Text, mut rest: &str, values: &[(&str, &dyn Worded)], outer: Piece) {
    let mut plain = outer;
    while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'{' | b'}' | b'<' | b'>' | b'`')) {
        text.push_str(plain, &rest[..at]);
        let mark = &rest[at..=at];
        rest = &rest[at + 1..];
        match mark {
            "`" => {
                text.push_str(Piece::Quote, mark);
                plain = if plain == outer { Piece::Keyword } else { outer };
            }
            _ if rest.starts_with(mark) => {
                text.push_str(plain, mark);
                rest = &rest[1..];
            }
            "<" => plain = Piece::Keyword,
            ">" => plain = outer,
            _ => {
                let value = |(name, after)| Some((values.iter().find(|(known, _)| *known == name)?.1, after));
                match rest.split_once('}').and_then(value) {
                    Some((value, after)) => {
                        value.add_to(text, plain);
                        rest = after;
                    }
                    None => text.push_str(plain, mark),
                }
            }
        }
    }
    text.push_str(plain, rest);
}

/// An address that is at hand as text.
pub fn address(address: impl Display) -> Text {
    Text::of(Piece::Address, address)
}

pub fn attribute(path: impl Display) -> Text {
    Text::of(Piece::Attribute, path)
}

/// Only for HCL that holds no hidden literal.
pub fn expression(source: impl Display) -> Text {
    Text::of(Piece::Expression, source)
}

pub fn keyword(keyword: &'static str) -> Text {
    Text::of(Piece::Keyword, keyword)
}

pub fn name(name: impl Display) -> Text {
    Text::of(Piece::Name, name)
}

pub fn path(path: impl Display) -> Text {
    Text::of(Piece::Path, path)
}

/// Releases that `words` spelled, and that a report holds as a plain string.
pub fn release_words(releases: &str) -> Text {
    Text::of(Piece::Words, releases)
}

/// In backticks.
pub fn quoted(code: impl Worded) -> Text {
    text!("`{code}`", code)
}

/// A template with no placeholders.
impl Worded for &'static str {
    fn add_to(&self, text: &mut Text, plain: Piece) {
        add_template(text, self, &[], plain);
    }
}

impl Worded for Text {
    fn add_to(&self, text: &mut Text, _: Piece) {
        text.append(self);
    }
}

impl Worded for Address {
    fn add_to(&self, text: &mut Text, _: Piece) {
        text.push(Piece::Address, self);
    }
}

impl Worded for Node {
    fn add_to(&self, text: &mut Text, _: Piece) {
        text.push(Piece::Address, &self.name);
    }
}

/// As plain digits, for indexes and lines. `count` groups the digits of an amount.
impl Worded for usize {
    fn add_to(&self, text: &mut Text, plain: Piece) {
        text.push(plain, self);
    }
}

impl Worded for u32 {
    fn add_to(&self, text: &mut Text, plain: Piece) {
        text.push(plain, self);
    }
}

impl Worded for Release {
    fn add_to(&self, text: &mut Text, plain: Piece) {
        text.push(plain, self);
    }
}

/// The name of its binary.
impl Worded for crate::Tool {
    fn add_to(&self, text: &mut Text, _: Piece) {
        text.push(Piece::Keyword, self.program());
    }
}

impl<T: Worded> Worded for Option<T> {
    fn add_to(&self, text: &mut Text, plain: Piece) {
        self.iter().for_each(|value| value.add_to(text, plain));
    }
}

impl<T: Worded> Worded for &T {
    fn add_to(&self, text: &mut Text, plain: Piece) {
        T::add_to(self, text, plain);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Span;

    #[test]
    fn a_template_marks_code_and_leaves_the_users_text_alone() {
        let block = Address::parse("a.b[\"`<{x}>\"]");
        let text = text!("Add <depends_on> to {block}, then run `{tool} get`.", block, tool = crate::Tool::OpenTofu);
        assert_eq!(text, "Add depends_on to a.b[\"`<{x}>\"], then run `tofu get`.");
        let code =
            text.spans().into_iter().filter_map(|span| if let Span::Code(code) = span { Some(code) } else { None });
        assert_eq!(code.collect::<Vec<_>>(), ["depends_on", "a.b[\"`<{x}>\"]", "tofu get"]);
        assert_eq!(text!("`a 2>> b` {{}}"), "`a 2> b` {}");
    }
}
