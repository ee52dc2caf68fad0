//! The graph that Terraform logs when it finds a cycle.

use rustc_hash::FxHashMap;

use super::found::Found;
use super::past_limit;
use super::text::Line;
use crate::error::Error;
use crate::limits;
use crate::model::dump::{DumpKind, GraphDump};
use crate::terraform::address::Node;

pub const HEADER: &str = "Graph validation failed. Graph:";

/// Each node has a line, followed by an indented line for each node that it waits for.
#[derive(Default)]
pub struct LogDump {
    ids: FxHashMap<String, u32>,
    /// Whether each node has had a line of its own.
    listed: Vec<bool>,
    edges: Vec<(u32, u32)>,
    waiter: Option<u32>,
    /// The indentation of a node's own line.
    margin: usize,
}

impl LogDump {
    /// Takes the next line, unless the dump ended before it. Nothing marks the end.
    pub fn take(&mut self, line: &Line, input: &str) -> Result<bool, Error> {
        let name = line.text.trim();
        if line.is_record || line.is_boxed {
            return Ok(false);
        }
        if name.is_empty() {
            return Ok(self.waiter.is_none());
        }
        let Some(id) = self.id(name) else { return Ok(false) };
        let indent = line.text.len() - line.text.trim_start().len();
        match self.waiter {
            Some(waiter) if indent > self.margin => self.edges.push((waiter, id)),
            _ => {
                self.margin = indent;
                self.waiter = Some(id);
                self.listed[id as usize] = true;
            }
        }
        if self.listed.len() > limits::NODES || self.edges.len() > limits::EDGES {
            return Err(past_limit(input, format!("{} nodes or {} edges in a graph", limits::NODES, limits::EDGES)));
        }
        Ok(true)
    }

    fn id(&mut self, name: &str) -> Option<u32> {
        self.ids.get(name).copied().or_else(|| {
            let id = could_be_node(name).then_some(self.listed.len() as u32)?;
            self.ids.insert(name.to_owned(), id);
            self.listed.push(false);
            Some(id)
        })
    }

    pub fn finish(mut self, found: &mut Found) {
        let mut awaited = vec![false; self.listed.len()];
        self.edges.iter().for_each(|&(_, to)| awaited[to as usize] = true);
        // Only the root can stand alone. Any other such line is text that followed the dump.
        let connected = self.edges.iter().map(|&(from, to)| from.max(to) as usize + 1).max().unwrap_or(0);
        let has_root = self.ids.contains_key("root");
        let mut names = vec![String::new(); connected];
        for (name, id) in self.ids.drain().filter(|&(_, id)| (id as usize) < connected) {
            names[id as usize] = name;
        }
        // Old releases add no root where one node already waits for all the others.
        let has_top = has_root || awaited[..connected].iter().filter(|awaited| !**awaited).count() == 1;
        if !has_top || self.edges.is_empty() || self.listed.contains(&false) {
            return found.partial_dump();
        }
        let input = found.input.to_owned();
        found.graph(GraphDump { input, kind: DumpKind::Log, names, edges: self.edges, red: Vec::new() });
    }
}

/// Generous, as most releases add a kind of node.
fn could_be_node(text: &str) -> bool {
    let first_word = text.split([' ', '[']).next().unwrap_or(text);
    let is_dotted = first_word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && first_word.contains('.')
        && !first_word.ends_with('.')
        && first_word.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    let is_progress = text.contains("]: ") && !Node::parse(text).is_understood();
    let is_enclosed = |open, close| text.starts_with(open) && text.ends_with(close);
    (is_dotted && !is_progress)
        || ["root", "provider"].contains(&first_word)
        || is_enclosed("(", ")")
        || is_enclosed("<external", ">")
        || is_enclosed("import ", " result")
}
