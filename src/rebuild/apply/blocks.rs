//! Resource blocks by number, whether or not the configuration still has them.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::facts::Instance;
use crate::evidence::Reason;
use crate::rebuild::ConfigGraph;
use crate::terraform::address::{Address, Node};

pub struct Block {
    pub address: Address,
    /// `None` once it has left the configuration, or where its module is not installed.
    pub vertex: Option<u32>,
    /// Its module is not installed.
    pub hidden: bool,
    configured: OnceLock<Vec<u32>>,
    providers: OnceLock<Vec<u32>>,
}

pub struct Blocks<'a> {
    pub graph: &'a ConfigGraph<'a>,
    pub list: Vec<Block>,
    by_name: FxHashMap<String, u32>,
    by_vertex: FxHashMap<u32, u32>,
}

impl<'a> Blocks<'a> {
    /// The configuration's blocks, and those of `others`.
    pub fn new<'b>(graph: &'a ConfigGraph<'a>, others: impl IntoIterator<Item = &'b Address>) -> Blocks<'a> {
        let mut blocks = Blocks { graph, list: Vec::new(), by_name: Default::default(), by_vertex: Default::default() };
        for vertex in (0..graph.vertices.len() as u32).filter(|&vertex| graph.resource(vertex).is_some()) {
            blocks.by_vertex.insert(vertex, blocks.list.len() as u32);
            blocks.add(graph.address(vertex), Some(vertex));
        }
        for name in others.into_iter().filter(|address| address.is_resource()).map(Address::block) {
            if !blocks.by_name.contains_key(&name) {
                blocks.add(Address::parse(&name), None);
            }
        }
        blocks
    }

    fn add(&mut self, address: Address, vertex: Option<u32>) {
        self.by_name.insert(address.to_string(), self.list.len() as u32);
        let hidden = vertex.is_none() && self.graph.is_hidden(&address);
        self.list.push(Block { address, vertex, hidden, configured: OnceLock::new(), providers: OnceLock::new() });
    }

    pub fn get(&self, block: u32) -> &Block {
        &self.list[block as usize]
    }

    pub fn named(&self, name: &str) -> Option<u32> {
        self.by_name.get(name).copied()
    }

    pub fn of_vertex(&self, vertex: u32) -> Option<u32> {
        self.by_vertex.get(&vertex).copied()
    }

    /// The vertices of the providers that may serve an instance, the likeliest first. There is a choice only for a
    /// block that is gone, where state comes from a plan's JSON and so does not name the provider.
    pub fn providers(&self, instance: &Instance) -> &[u32] {
        let (block, graph) = (self.get(instance.block), self.graph);
        block.providers.get_or_init(|| match (block.vertex, instance.object.and_then(|it| it.provider.as_deref())) {
            (Some(vertex), _) => {
                graph.arcs_from(vertex).iter().filter(|arc| arc.reason == Reason::Provider).map(|arc| arc.to).collect()
            }
            (None, Some(name)) => Vec::from_iter(graph.find(&Node::parse(name))),
            (None, None) => graph.providers_for(&block.address),
        })
    }

    /// The blocks that the configuration makes it wait for, by any path, ascending.
    pub fn configured_dependencies(&self, block: u32) -> &[u32] {
        self.get(block).configured.get_or_init(|| {
            let awaited = self.graph.awaited(self.get(block).vertex, |_| true);
            awaited.ones().filter_map(|vertex| self.of_vertex(vertex as u32)).filter(|&other| other != block).collect()
        })
    }
}
