//! Finds everything in a source file that is not structure. It needs no valid syntax, and what it cannot place is a
//! literal.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Literal {
    /// Without quotes or the marks of a comment. A template has one for each part between its interpolations.
    pub bytes: Range<usize>,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// With the byte at which the whole string's text starts.
    Text(usize),
    Number,
    /// A comment, or the text of a heredoc.
    Prose,
}

enum Open<'a> {
    /// Code, with how many braces are open in it.
    Code(usize),
    Quotes(usize),
    Heredoc(&'a str),
}

/// In the order of the file. Labels, the keys in references, the keys of JSON and numbers below 1,000 are structure.
pub fn find(text: &str, is_json: bool) -> Vec<Literal> {
    let mut lexer = Lexer { text, is_json, at: 0, in_header: true, open: vec![Open::Code(0)], found: Vec::new() };
    while lexer.at < text.len() {
        match lexer.open.last() {
            Some(&Open::Quotes(start)) => lexer.quoted(start),
            Some(&Open::Heredoc(marker)) => lexer.heredoc(marker),
            _ => lexer.code(),
        }
    }
    lexer.found
}

struct Lexer<'a> {
    text: &'a str,
    is_json: bool,
    at: usize,
    /// The line has held only names and labels so far.
    in_header: bool,
    open: Vec<Open<'a>>,
    found: Vec<Literal>,
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-') || !byte.is_ascii()
}

/// Before 0.12, `%{` is plain text.
fn starts_interpolation(text: &[u8]) -> bool {
    let directive = text.strip_prefix(b"%{").map(|rest| rest.strip_prefix(b"~").unwrap_or(rest).trim_ascii_start());
    let is_keyword =
        |rest: &[u8]| ["if", "else", "endif", "for", "endfor"].iter().any(|word| rest.starts_with(word.as_bytes()));
    text.starts_with(b"${") || directive.is_some_and(is_keyword)
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn take(&mut self, length: usize, form: Form) {
        let bytes = self.at..self.at + length;
        self.at = bytes.end;
        if self.text[bytes.clone()].chars().any(|character| !character.is_whitespace()) {
            self.found.push(Literal { bytes, form });
        }
    }

    fn line_length(&self) -> usize {
        memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len())
    }

    fn code(&mut self) {
        let (rest, is_outermost) = (self.rest(), self.open.len() == 1);
        let word = rest.iter().take_while(|&&byte| is_in_name(byte)).count();
        match rest {
            [b'\\', ..] | [b'"', ..] if self.is_json && !is_outermost => self.escaped_string(),
            [b'"', ..] => return self.start_string(),
            [b'#', ..] | [b'/', b'/', ..] if !self.is_json => {
                self.at += if rest[0] == b'#' { 1 } else { 2 };
                self.at += usize::from(self.rest().starts_with(b" "));
                return self.take(memchr::memchr(b'\n', self.rest()).unwrap_or(self.rest().len()), Form::Prose);
            }
            [b'/', b'*', ..] => {
                self.at += 2;
                self.take(memchr::memmem::find(self.rest(), b"*/").unwrap_or(self.rest().len()), Form::Prose);
                self.at = (self.at + 2).min(self.text.len());
            }
            [b'<', b'<', ..] if !self.is_json => {
                let line = &self.text[self.at..self.at + self.line_length()];
                self.open.push(Open::Heredoc(line[2..].strip_prefix('-').unwrap_or(&line[2..]).trim()));
                self.at += line.len();
            }
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] if word > 3 => self.take(word, Form::Number),
            _ if word > 0 => {
                self.in_header &= !matches!(&rest[..word], b"if" | b"in" | b"for");
                self.at += word;
                return;
            }
            [byte, ..] => {
                self.at += 1;
                match (byte, self.open.last_mut()) {
                    (b' ' | b'\t', _) => return,
                    (b'{', Some(Open::Code(braces))) => *braces += 1,
                    (b'}', Some(Open::Code(0))) if !is_outermost => drop(self.open.pop()),
                    (b'}', Some(Open::Code(braces))) => *braces = braces.saturating_sub(1),
                    _ => {}
                }
            }
            [] => {}
        }
        self.in_header = rest[0] == b'\n' && is_outermost;
    }

    /// Inside a string of JSON, quotes are escaped. After any other escape, all the rest counts as text.
    fn escaped_string(&mut self) {
        let inside = self.text[self.at..].strip_prefix("\\\"").and_then(|rest| rest.split_once("\\\""));
        let Some((inside, after)) = inside.filter(|(inside, _)| !inside.contains(['{', '\\', '"'])) else {
            self.open.pop();
            return;
        };
        let (is_key, end) = (self.is_key(after), self.at + inside.len() + 4);
        self.at += 2;
        self.take(if is_key { 0 } else { inside.len() }, Form::Text(self.at));
        self.at = end;
    }

    /// Whether the string that starts here is an index, as in `a.b["key"]`.
    fn is_key(&self, after: &str) -> bool {
        let indexed = self.text[..self.at].strip_suffix('[').and_then(|before| before.bytes().next_back());
        indexed.is_some_and(|last| is_in_name(last) || last == b']') && after.starts_with(']')
    }

    fn start_string(&mut self) {
        let (before, after) = self.text.split_at(self.at);
        let is_structure = |(inside, after): &(&str, &str)| {
            let is_label = || {
                let labels = |character| matches!(character, '"' | ' ' | '\t') || crate::lexical::is_in_name(character);
                self.in_header
                    && before.trim_end_matches([' ', '\t']).ends_with(|last| last != '\n')
                    && after.trim_start_matches(labels).starts_with('{')
            };
            match self.is_json {
                true => after.trim_start().starts_with(':'),
                false => !inside.contains(['{', '\n']) && (self.is_key(after) || is_label()),
            }
        };
        match crate::lexical::quoted(after).filter(is_structure) {
            Some((inside, _)) => self.at += inside.len() + 2,
            None => {
                self.at += 1;
                self.in_header = false;
                self.open.push(Open::Quotes(self.at));
            }
        }
    }

    /// How far plain text goes: to an interpolation, or to where `ends` says.
    fn plain_length(&self, has_escapes: bool, ends: u8) -> usize {
        let (rest, mut length) = (self.rest(), 0);
        loop {
            length += match rest[length..] {
                [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
                [b'\\', _, ..] if has_escapes => 2,
                [] => return length,
                [b'$' | b'%', ..] if starts_interpolation(&rest[length..]) => return length,
                [byte, ..] if byte == ends => return length,
                _ => 1,
            };
        }
    }

    fn enter_any_interpolation(&mut self) -> bool {
        let starts = starts_interpolation(self.rest());
        if starts {
            self.at += 2;
            self.open.push(Open::Code(0));
        }
        starts
    }

    fn quoted(&mut self, start: usize) {
        self.take(self.plain_length(true, b'"'), Form::Text(start));
        if !self.enter_any_interpolation() {
            self.at += 1;
            self.open.pop();
        }
    }

    fn heredoc(&mut self, marker: &str) {
        if self.rest().starts_with(b"\n") {
            self.at += 1;
            let line = self.line_length();
            if self.text[self.at..self.at + line].trim() == marker {
                self.at += line;
                self.open.pop();
                return;
            }
        }
        self.take(self.plain_length(false, b'\n'), Form::Prose);
        self.enter_any_interpolation();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str, is_json: bool) -> Vec<&str> {
        find(text, is_json).into_iter().map(|literal| &text[literal.bytes]).collect()
    }

    #[test]
    fn structure_is_told_from_literals() {
        let hcl = "resource \"a\" \"b\" { # c\n  x = \"d${m.n[\"k\"].id}e\\\"${f(\"g\")}$${h}\" /* i */\n  y = <<-E\n  j ${o}\n  \"k\n  E\n  z = [\"l\", 12, 12345]\n}\n";
        assert_eq!(texts(hcl, false), ["c", "d", "e\\\"", "g", "$${h}", " i ", "  j ", "  \"k", "l", "12345"]);
        let json = r#"{"a": {"b": "c${d.e}", "f": "${g(\"h\")}i"}}"#;
        assert_eq!(texts(json, true), ["c", "h", "i"]);
    }
}
