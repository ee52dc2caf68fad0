//! Giving each of the user's names a stand-in.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::vocabulary;
use crate::lexical::{is_in_name, name_length, quoted};
use crate::providers::{Class, Providers};
use crate::report::{Address, Key, Object, Piece};

/// A number with more digits may be an account's.
const LONGEST_NUMBER: usize = 5;

#[derive(Default)]
pub struct Names {
    stand_ins: FxHashMap<String, String>,
    issued: FxHashMap<&'static str, u32>,
    providers: Providers,
    /// The types of well-known providers that have come up. Their attributes say nothing of the user.
    types: BTreeSet<String>,
}

impl Names {
    pub fn piece(&mut self, piece: Piece, text: &str) -> String {
        match piece {
            Piece::Words | Piece::Quote | Piece::Keyword => text.to_owned(),
            Piece::Address => self.step(text),
            Piece::Attribute | Piece::Expression => self.code(text),
            Piece::Name if text.starts_with('"') => self.code(text),
            Piece::Name if vocabulary::is_public_provider(text) && !self.stand_ins.contains_key(text) => {
                text.to_owned()
            }
            Piece::Name => self.stand_in(text, "name"),
            Piece::Path => self.path(text),
        }
    }

    /// An address, or the name of a step.
    fn step(&mut self, name: &str) -> String {
        let node = crate::report::Node::parse(name);
        if !node.is_understood() {
            return if name.contains(['/', '\\']) { self.path(name) } else { self.code(name) };
        }
        let suffix = match &node.phase {
            crate::report::Phase::Plain => String::new(),
            crate::report::Phase::Other(text) => format!(" ({})", self.code(text)),
            _ => name.rfind('(').map(|start| format!(" {}", &name[start..])).unwrap_or_default(),
        };
        self.address(node.address).to_string() + &suffix
    }

    fn address(&mut self, mut address: Address) -> Address {
        for call in &mut address.module {
            call.name = self.stand_in(&call.name, "module");
            self.key(&mut call.key);
        }
        let name = match &mut address.object {
            Object::Resource { type_name, name, .. } => {
                *type_name = self.type_name(type_name, vocabulary::is_public_type(type_name));
                Some(name)
            }
            Object::Provider { source, alias } => {
                if !vocabulary::is_public_source(source) {
                    let hidden = self.stand_in(source, "provider");
                    *source = if source.contains('/') { format!("private/{hidden}") } else { hidden };
                }
                alias.as_mut()
            }
            Object::Variable(name)
            | Object::Local(name)
            | Object::Output(name)
            | Object::Check(name)
            | Object::Opaque(name) => Some(name),
            Object::Module => None,
        };
        name.into_iter().for_each(|name| *name = self.stand_in(name, "name"));
        self.key(&mut address.key);
        address
    }

    fn key(&mut self, key: &mut Option<Key>) {
        if let Some(Key::Text(text)) = key {
            *text = self.stand_in(text, "key");
        }
    }

    fn type_name(&mut self, name: &str, is_public: bool) -> String {
        if !is_public {
            return self.stand_in(name, "type");
        }
        self.types.insert(name.to_owned());
        name.to_owned()
    }

    fn schemas<'a>(&'a self, type_name: &'a str) -> impl Iterator<Item = &'a crate::providers::Block> {
        [Class::Resource, Class::Data].into_iter().filter_map(move |class| self.providers.schema(class, type_name))
    }

    /// Whether a type in the report has an attribute of that name, at any depth.
    fn is_attribute(&self, word: &str) -> bool {
        let mut blocks: Vec<_> = self.types.iter().flat_map(|name| self.schemas(name)).collect();
        let mut seen = rustc_hash::FxHashSet::default();
        while let Some(block) = blocks.pop() {
            if block.attributes.iter().any(|attribute| &*attribute.name == word) {
                return true;
            }
            let nested = block.attributes.iter().filter_map(|attribute| attribute.nested.as_deref());
            blocks.extend(nested.filter(|&inner| seen.insert(std::ptr::from_ref(inner))));
        }
        false
    }

    /// HCL, in which a word is a name unless it is known not to be.
    fn code(&mut self, mut rest: &str) -> String {
        let mut written = String::new();
        // The last words of the traversal so far.
        let mut before: [&str; 2] = [""; 2];
        while let Some(first) = rest.chars().next() {
            let string = quoted(rest).map_or(rest.len(), |(inside, _)| inside.len() + 2);
            let (token, after) =
                rest.split_at(if first == '"' { string } else { name_length(rest).max(first.len_utf8()) });
            if first == '"' {
                let inside = token.trim_matches('"');
                let is_public = inside.is_empty() || self.types.contains(inside);
                written += &format!("\"{}\"", if is_public { inside.to_owned() } else { self.stand_in(inside, "key") });
            } else if is_in_name(first) {
                before = if written.ends_with('.') { before } else { [""; 2] };
                written += &self.word(token, before, after.starts_with('('));
                before = [before[1], token];
            } else {
                written += token;
            }
            rest = after;
        }
        written
    }

    fn word(&mut self, word: &str, before: [&str; 2], is_called: bool) -> String {
        let is_number = word.len() <= LONGEST_NUMBER && !word.contains(char::is_alphabetic);
        let is_type = |names: &Names, word: &str| names.types.contains(word) || names.schemas(word).next().is_some();
        match before {
            [_, "module"] => self.stand_in(word, "module"),
            [_, "var" | "local"] | ["module", _] => self.stand_in(word, "name"),
            ["" | "data", last] if is_type(self, last) => self.stand_in(word, "name"),
            [_, "" | "data"] if is_type(self, word) => self.type_name(word, true),
            _ if is_number
                || vocabulary::is_keyword(word)
                || is_called && word.bytes().all(|byte| byte.is_ascii_lowercase()) =>
            {
                word.to_owned()
            }
            _ if !self.stand_ins.contains_key(word) && self.is_attribute(word) => word.to_owned(),
            _ => self.stand_in(word, "name"),
        }
    }

    fn path(&mut self, mut rest: &str) -> String {
        let mut written = String::new();
        while let Some(first) = rest.chars().next() {
            let (token, after) = rest.split_at(name_length(rest).max(first.len_utf8()));
            let is_standard = !is_in_name(first)
                || vocabulary::is_standard_in_path(token)
                || written.ends_with('.') && vocabulary::is_extension(token)
                || written.ends_with(':') && token.len() <= LONGEST_NUMBER && token.parse::<u32>().is_ok();
            written += &if is_standard { token.to_owned() } else { self.stand_in(token, "path") };
            rest = after;
        }
        written
    }

    /// A name keeps the stand-in that it got first, whatever it names later.
    fn stand_in(&mut self, name: &str, prefix: &'static str) -> String {
        let Names { stand_ins, issued, .. } = self;
        let issue = || format!("{prefix}{}", issued.entry(prefix).and_modify(|count| *count += 1).or_insert(1));
        stand_ins.entry(name.to_owned()).or_insert_with(issue).clone()
    }
}
