//! One line of a plan, put together again however it was wrapped.

use crate::lexical::{is_name, quoted};

/// The symbol at the start of a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    None,
    Add,
    Remove,
    Update,
    Read,
    DeleteThenCreate,
    CreateThenDelete,
    Forget,
    ReplaceAndForget,
}

/// Atlantis and its like move a symbol to the margin, and write `!` for `~`, to have it coloured as a diff.
/// Markdown turns both `+` and `-` into a bullet.
const MARKS: [(&str, Mark); 13] = [
    ("*", Mark::None),
    ("•", Mark::None),
    ("~", Mark::Update),
    ("+", Mark::Add),
    ("-", Mark::Remove),
    ("!", Mark::Update),
    ("!~", Mark::Update),
    ("<=", Mark::Read),
    ("-/+", Mark::DeleteThenCreate),
    ("+/-", Mark::CreateThenDelete),
    (".", Mark::Forget),
    ("./+", Mark::ReplaceAndForget),
    ("+/.", Mark::ReplaceAndForget),
];

/// A line as it stands in the input.
#[derive(Clone, Copy)]
pub struct Raw<'a> {
    pub mark: Mark,
    /// Where `text` starts. Moving the symbol to the margin does not change it.
    pub column: usize,
    pub text: &'a str,
}

impl<'a> Raw<'a> {
    pub fn new(line: &'a str) -> Raw<'a> {
        let trimmed = line.trim_start();
        let marked = MARKS.iter().find_map(|&(symbol, mark)| {
            let is_argument = |rest: &str| rest.split_once(" = ").is_some_and(|(name, _)| is_name(name.trim_end()));
            let is_apart = |rest: &&str| rest.starts_with(char::is_whitespace) || is_argument(rest);
            let rest = trimmed.strip_prefix(symbol).filter(is_apart)?;
            Some((mark, rest.trim_start()))
        });
        // A wrapped line may start with a full stop too.
        let is_forgotten = |text: &str| text.starts_with("resource ") || text.starts_with("forget");
        let marked = marked.filter(|&(mark, text)| mark != Mark::Forget || is_forgotten(text));
        let (mark, text) = marked.unwrap_or((Mark::None, trimmed));
        Raw { mark, column: line[..line.len() - text.len()].chars().count(), text: text.trim_end() }
    }

    /// Whether it starts as a line of a plan does. If not, it is the rest of a wrapped line, or no part of a plan.
    pub fn starts_line(&self) -> bool {
        if self.mark != Mark::None || self.text.starts_with(['}', ']', ')']) {
            return true;
        }
        if let Some(comment) = self.text.strip_prefix('#') {
            return !"forces replacement".starts_with(comment.trim_start().split(" ->").next().unwrap_or_default())
                || (comment.is_empty() && self.column > 0);
        }
        let is_element = self.column > 0 && self.text.ends_with([',', '{', '[', '(']);
        is_element || self.names_something()
    }

    /// Whether it starts with `name =`, `"key" =`, `name {`, `resource "` or, as in 0.11, `path: value`.
    pub fn names_something(&self) -> bool {
        if let Some((_, rest)) = quoted(self.text) {
            return rest.trim_start().starts_with("= ");
        }
        let (word, rest) = self.text.split_once(char::is_whitespace).unwrap_or((self.text, ""));
        let rest = rest.trim_start();
        let opens_value = rest.starts_with(['=', '{']) && !rest.starts_with("=>");
        (is_name(word) && (opens_value || word == "resource")) || self.names_old_attribute()
    }

    /// Whether it starts with `path: value`.
    pub fn names_old_attribute(&self) -> bool {
        let (word, rest) = self.text.split_once(char::is_whitespace).unwrap_or_default();
        word.ends_with(':') && rest.trim_start().starts_with(['"', '<'])
    }

    /// Whether it stands for lines that were left out.
    pub fn is_ellipsis(&self) -> bool {
        let inner = self.text.trim_matches(['[', ']', '(', ')', '<', '>', ' ']);
        inner == "…" || inner == "snip" || (inner.len() > 1 && inner.bytes().all(|byte| byte == b'.'))
    }
}

/// A whole line. It has no spaces outside quotes, so it reads the same whether a wrap split a word or took a space.
#[derive(Default)]
pub struct Line {
    pub mark: Mark,
    pub column: usize,
    pub text: String,
    /// How many lines of the input it came from.
    pub pieces: usize,
    pub in_quotes: bool,
    escaped: bool,
}

impl Line {
    pub fn new(raw: Raw) -> Line {
        let text = String::with_capacity(raw.text.len());
        let mut line = Line { mark: raw.mark, column: raw.column, text, ..Line::default() };
        line.append(raw.text);
        line
    }

    pub fn append(&mut self, text: &str) {
        self.pieces += 1;
        for character in text.chars() {
            if character == '"' && !self.escaped {
                self.in_quotes = !self.in_quotes;
            }
            self.escaped = character == '\\' && !self.escaped;
            if self.in_quotes || !character.is_whitespace() {
                self.text.push(character);
            }
        }
    }

    /// Takes a remark such as `#forcesreplacement` out, with any prose after it, and says whether it was there.
    pub fn take_remark(&mut self, remark: &str) -> bool {
        if self.in_quotes {
            // Whoever shortened a value took a quote with it.
            self.text.retain(|character| !character.is_whitespace());
        }
        if !self.text.contains(remark) {
            return false;
        }
        let mut parts = self.text.split(remark);
        self.text = parts.next().into_iter().chain(parts.filter(|part| part.starts_with("->"))).collect();
        true
    }
}

/// Splits `OLD ARROW NEW`, where the old value may hold an arrow of its own.
pub fn split_sides<'a>(text: &'a str, arrow: &str) -> Option<(&'a str, &'a str)> {
    let skipped = quoted(text).map_or(0, |(_, rest)| text.len() - rest.len());
    let at = skipped + text[skipped..].find(arrow)?;
    Some((&text[..at], &text[at + arrow.len()..]))
}
