//! Gathers the nodes and edges of a graph as its statements are read.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Fault, terraform};
use crate::limits;
use crate::model::dump::{DumpKind, GraphDump};

#[derive(Default)]
pub struct Builder {
    names: Vec<String>,
    /// Each node with the hash of its name. It is a quarter the size of a map from names, and grows without reading them.
    ids: HashTable<(u32, u32)>,
    edges: Vec<(u32, u32)>,
    red: Vec<(u32, u32)>,
    /// The nodes in the order of their mention, once for each subgraph that they stand in.
    mentions: Vec<u32>,
    /// For each node, the length of `mentions` after its last entry.
    last_mention: Vec<usize>,
    /// Where the subgraph that was opened last begins in `mentions`.
    subgraph_start: usize,
    pub has_terraform_names: bool,
    /// Whether a name holds a line break.
    has_broken_name: bool,
}

impl Builder {
    pub fn node(&mut self, name: &[u8]) -> Result<u32, Fault> {
        self.has_broken_name |= name.contains(&b'\n');
        let node = match name.strip_prefix(terraform::PREFIX) {
            Some(name) => self.terraform_node(name)?,
            None => self.mention(name)?,
        };
        // The two halves would pass for another node, and hide any cycle through the real one.
        if self.has_broken_name && self.has_terraform_names {
            return Err(Fault::Unsupported("a name is broken across lines; save the graph to a file with `>`"));
        }
        Ok(node)
    }

    /// A node whose name had Terraform's prefix.
    pub fn terraform_node(&mut self, name: &[u8]) -> Result<u32, Fault> {
        self.has_terraform_names = true;
        self.mention(name)
    }

    fn mention(&mut self, name: &[u8]) -> Result<u32, Fault> {
        let hash = FxBuildHasher.hash_one(name) as u32;
        let is_it = |&(node, theirs): &(u32, u32)| theirs == hash && self.names[node as usize].as_bytes() == name;
        let node = match self.ids.find(widened(hash), is_it) {
            Some(&(node, _)) => node,
            None => self.add_node(name, hash)?,
        };
        if self.last_mention[node as usize] <= self.subgraph_start {
            self.mentions.push(node);
            self.last_mention[node as usize] = self.mentions.len();
        }
        Ok(node)
    }

    fn add_node(&mut self, name: &[u8], hash: u32) -> Result<u32, Fault> {
        if self.ids.len() == limits::NODES {
            return Err(Fault::Limit(limits::NODES, "nodes in one graph"));
        }
        let node = self.ids.len() as u32;
        self.ids.insert_unique(widened(hash), (node, hash), |&(_, hash)| widened(hash));
        self.names
            .push(str::from_utf8(name).map_or_else(|_| String::from_utf8_lossy(name).into_owned(), str::to_owned));
        self.last_mention.push(0);
        Ok(node)
    }

    pub fn edge(&mut self, from: u32, to: u32) -> Result<(), Fault> {
        self.make_room(1)?;
        self.edges.push((from, to));
        Ok(())
    }

    /// An edge from each of `tails` to each of `heads`.
    pub fn edges(&mut self, tails: &[u32], heads: &[u32], red: bool) -> Result<(), Fault> {
        self.make_room(tails.len().saturating_mul(heads.len()))?;
        let list = if red { &mut self.red } else { &mut self.edges };
        list.extend(tails.iter().flat_map(|&from| heads.iter().map(move |&to| (from, to))));
        Ok(())
    }

    fn make_room(&self, more: usize) -> Result<(), Fault> {
        let fits = more <= limits::EDGES - self.edges.len() - self.red.len();
        if fits { Ok(()) } else { Err(Fault::Limit(limits::EDGES, "edges in one graph")) }
    }

    /// Returns a mark for `nodes_since`.
    pub fn open_subgraph(&mut self) -> usize {
        self.subgraph_start = self.mentions.len();
        self.subgraph_start
    }

    pub fn nodes_since(&self, mark: usize) -> Vec<u32> {
        let mut nodes = self.mentions[mark..].to_vec();
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    pub fn finish(self, input: &str, kind: DumpKind) -> GraphDump {
        let names = self.names;
        let (edges, red) = (without_repeats(self.edges, names.len()), without_repeats(self.red, names.len()));
        GraphDump { input: input.to_owned(), kind, names, edges, red }
    }
}

/// The table reads both the lowest and the highest bits of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn without_repeats(mut edges: Vec<(u32, u32)>, node_count: usize) -> Vec<(u32, u32)> {
    if may_repeat(&edges, node_count) {
        edges.sort_unstable();
        edges.dedup();
    }
    edges
}

/// Spares the sorting where each node's edges stand together and differ, as in Terraform's output.
fn may_repeat(edges: &[(u32, u32)], node_count: usize) -> bool {
    let mut has_edges = vec![false; node_count];
    let mut last_tail = vec![u32::MAX; node_count];
    edges.chunk_by(|a, b| a.0 == b.0).any(|run| {
        std::mem::replace(&mut has_edges[run[0].0 as usize], true)
            || run.iter().any(|&(from, to)| std::mem::replace(&mut last_tail[to as usize], from) == from)
    })
}
