//! The answer to `why`: the chains by which blocks wait for each other.

mod replacing;

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Context, Found};
use crate::evidence::Certainty;
use crate::graph::{self, Component};
use crate::rebuild::{ConfigGraph, VertexKind};
use crate::report::Edge;
use crate::terraform::address::{Address, Node, Object, Phase};

/// How many of the blocks that wait for one get a chain.
const MOST_CHAINS: usize = 500;

pub struct Finding {
    pub answer: Answer,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// Indexes into `edges`, from a step that waits to the awaited one.
    pub chains: Vec<Vec<u32>>,
    /// A path could also lead through a module that is not installed.
    pub is_partial: bool,
}

pub enum Answer {
    Waits {
        waiter: Address,
        awaited: Address,
    },
    /// `is_reversed` says that it is the other way round.
    DoesNotWait {
        waiter: Address,
        awaited: Address,
        is_reversed: bool,
    },
    Dependents(Box<Dependents>),
}

pub struct Dependents {
    pub awaited: Address,
    /// Those that no other resource stands between.
    pub nearest: Vec<Address>,
    pub further: Vec<Address>,
    /// Where its `create_before_destroy` comes from, if it has that: itself, or a dependent.
    pub cbd_from: Option<Address>,
    /// Its own block says `false`.
    pub says_no_cbd: bool,
    pub replaces: Vec<(Address, Certainty)>,
}

pub enum Gap {
    /// With the declared blocks that may be meant.
    NotDeclared(Box<Address>, Vec<Address>),
}

pub fn find(context: &Context, first: &str, second: Option<&str>) -> Found<Finding, Gap> {
    let graph = context.graph;
    let answer = || match second {
        Some(second) => Ok(between(context, resolve(graph, first)?, resolve(graph, second)?)),
        None => Ok(dependents(context, resolve(graph, first)?)),
    };
    let (findings, gaps) = [answer()].into_iter().partition_result();
    Found { findings, gaps }
}

/// A block or a module, with its vertices.
struct Asked {
    address: Address,
    vertices: Vec<u32>,
}

impl Asked {
    fn holds(&self, vertex: u32) -> bool {
        self.vertices.binary_search(&vertex).is_ok()
    }
}

fn resolve(graph: &ConfigGraph, name: &str) -> Result<Asked, Gap> {
    let address = Node::parse(name).address.without_keys();
    let all = || 0..graph.vertices.len() as u32;
    let Some(vertex) = graph.block(&address) else {
        let last = |text: &str| text.rsplit('.').next().map(str::to_owned);
        let is_meant = |other: &Address| last(&other.to_string()) == last(&address.to_string());
        let meant = all().map(|vertex| graph.address(vertex)).filter(is_meant).unique().collect();
        return Err(Gap::NotDeclared(address.into(), meant));
    };
    let is_inside = |&other: &u32| graph.address(other).module.starts_with(&address.module);
    let vertices = if address.object == Object::Module { all().filter(is_inside).collect() } else { vec![vertex] };
    Ok(Asked { address, vertices })
}

fn between(context: &Context, waiter: Asked, awaited: Asked) -> Finding {
    let graph = context.graph;
    let pairs: Vec<_> = graph.arcs.iter().map(|arc| (arc.from, arc.to)).collect();
    let path = |from: &Asked, to: &Asked| {
        let arcs = graph::shortest_path(graph.vertices.len(), &pairs, |it| from.holds(it), |it| to.holds(it))?;
        let ends = arcs.iter().map(|&arc| pairs[arc as usize].1);
        Some([pairs[*arcs.first()? as usize].0].into_iter().chain(ends).collect_vec())
    };
    if let Some(chain) = path(&waiter, &awaited) {
        return finding(context, Answer::Waits { waiter: waiter.address, awaited: awaited.address }, &[chain], false);
    }
    let is_reversed = path(&awaited, &waiter).is_some();
    let is_unseen =
        |vertex: usize| context.config.is_none_or(|config| config.module(graph.vertices[vertex].call).is_none());
    let reached = graph.awaited(waiter.vertices.iter().copied(), |_| true);
    let is_partial = reached.ones().chain(waiter.vertices.iter().map(|&vertex| vertex as usize)).any(is_unseen);
    finding(
        context,
        Answer::DoesNotWait { waiter: waiter.address, awaited: awaited.address, is_reversed },
        &[],
        is_partial,
    )
}

fn dependents(context: &Context, awaited: Asked) -> Finding {
    let graph = context.graph;
    let waiters = graph.arcs.iter().into_group_map_by(|arc| arc.to);
    let is_unseen = |vertex: u32| matches!(graph.vertices[vertex as usize].kind, VertexKind::Unseen(_));
    let is_told = |vertex: u32| {
        let address = graph.address(vertex);
        address.is_resource()
            || address.is_provider()
            || is_unseen(vertex)
            || address.module.is_empty() && matches!(address.object, Object::Output(_))
    };
    // Breadth first, and past a resource only once all that are nearer have been found.
    let mut next: FxHashMap<u32, u32> = FxHashMap::default();
    let mut search = |starts: &[u32], passes_all: bool| {
        let (mut queue, mut found) = (VecDeque::from_iter(starts.iter().copied()), Vec::new());
        while let Some(vertex) = queue.pop_front() {
            for arc in waiters.get(&vertex).into_iter().flatten() {
                if !awaited.holds(arc.from) && !next.contains_key(&arc.from) {
                    next.insert(arc.from, vertex);
                    found.extend(is_told(arc.from).then_some(arc.from));
                    queue.extend((passes_all || !is_told(arc.from)).then_some(arc.from));
                }
            }
        }
        found
    };
    let nearest = search(&awaited.vertices, false);
    let further = search(&nearest, true);
    let chain = |&start: &u32| std::iter::successors(Some(start), |vertex| next.get(vertex).copied()).collect_vec();
    let chains = nearest.iter().take(MOST_CHAINS).map(chain).collect_vec();

    let says = graph.resource(awaited.vertices[0]).and_then(|resource| resource.create_before_destroy);
    let inherited = || graph.forced_by(&awaited.address.block()).as_deref().map(Address::parse);
    let addresses = |vertices: &[u32]| vertices.iter().map(|&vertex| graph.address(vertex)).collect_vec();
    let is_managed = awaited.address.is_managed();
    let dependents = Dependents {
        nearest: addresses(&nearest),
        further: addresses(&further),
        cbd_from: if says == Some(true) { Some(awaited.address.clone()) } else { inherited().filter(|_| is_managed) },
        says_no_cbd: says == Some(false),
        replaces: if is_managed { replacing::follows(context, awaited.vertices[0], &waiters) } else { Vec::new() },
        awaited: awaited.address,
    };
    let is_partial = nearest.iter().chain(&further).any(|&vertex| is_unseen(vertex));
    finding(context, Answer::Dependents(Box::new(dependents)), &chains, is_partial)
}

/// `chains` are of vertices.
fn finding(context: &Context, answer: Answer, chains: &[Vec<u32>], is_partial: bool) -> Finding {
    let vertices = chains.iter().flatten().copied().unique().collect_vec();
    let index: FxHashMap<u32, u32> = vertices.iter().copied().zip(0..).collect();
    let nodes = vertices.iter().map(|&vertex| context.graph.node(vertex, Phase::Plain)).collect_vec();
    let pairs = |chain: &Vec<u32>| chain.iter().map(|vertex| index[vertex]).tuple_windows::<(_, _)>().collect_vec();
    let edge_of: FxHashMap<_, u32> = chains.iter().flat_map(pairs).unique().zip(0..).collect();
    let mut waits = context.graph.waits_among(&nodes, context.named_release().is_some());
    waits.retain(|wait| edge_of.contains_key(&(wait.from, wait.to)));
    waits.sort_by_key(|wait| edge_of[&(wait.from, wait.to)]);
    let edge_of: FxHashMap<_, u32> = waits.iter().map(|wait| (wait.from, wait.to)).zip(0..).collect();
    let chains = chains
        .iter()
        .filter_map(|chain| pairs(chain).iter().map(|pair| edge_of.get(pair).copied()).collect())
        .collect();
    let component = Component { nodes, waits };
    let edges = super::cycle::edges::located(context, &component, &[]);
    Finding { answer, nodes: component.nodes, edges, chains, is_partial }
}
