//! The graph that Terraform validates and plans with: one vertex for each block, whatever its count.

mod at_apply;
mod move_loops;
mod names;
mod own_block;
mod part;
mod providers;
mod uninstalled;
mod wiring;

use std::sync::OnceLock;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

pub use move_loops::{MoveLoop, loops_of_moves};
pub use own_block::{components_of_instances, self_references};
pub use uninstalled::{PossibleCycle, possible_cycles};

use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Component, Digraph, Wait};
use crate::model::config::{Config, Item, ItemKind, ReferenceId, Resource};
use crate::terraform::address::{Address, Node, Object, Phase};
use crate::terraform::create_before_destroy;
use crate::terraform::release::Release;
use crate::terraform::structure::{self, Nesting};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// One of the module's items, by index.
    Item(u32),
    /// The validation of that variable.
    Validation(u32),
    Start,
    End,
    /// A provider that no block configures, by source.
    DefaultProvider(String),
    /// A variable or output of a module that is not installed, known from its caller alone.
    Unseen(Box<Object>),
    /// The step between all changes and the data sources of `check` blocks.
    Checks,
    /// The step that runs an action before a resource changes. Both index the module's items.
    Trigger {
        resource: u32,
        action: u32,
    },
}

#[derive(Clone, Debug)]
pub struct Vertex {
    /// The call whose module it stands in.
    pub call: u32,
    pub kind: Kind,
}

/// `from` waits for `to`. A pair of vertices has one arc for each reference between them.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    pub from: u32,
    pub to: u32,
    pub reason: Reason,
    pub reference: Option<ReferenceId>,
    /// Other releases that print the same names lack it.
    pub varies: bool,
    /// Only the apply graph has it, and only if the resource at its end or start changes.
    pub at_apply: bool,
}

pub struct ConfigGraph<'a> {
    pub config: &'a Config,
    pub release: Release,
    pub vertices: Vec<Vertex>,
    /// Ordered by `from`.
    pub arcs: Vec<Arc>,
    /// Where each vertex's arcs start.
    first_arc: Vec<u32>,
    /// What destroy-time provisioners name. Only a destroy can wait for that.
    pub arcs_at_destroy: Vec<Arc>,
    /// Of the planned arcs.
    digraph: OnceLock<Digraph>,
    /// Each call's vertices: its start, its end, then one for each item.
    first_vertex: Vec<u32>,
    call_by_path: FxHashMap<&'a str, u32>,
    /// Each call's vertices that stand for no item.
    extras: FxHashMap<u32, Vec<u32>>,
    forced_by: OnceLock<FxHashMap<u32, u32>>,
    whole: Option<part::Whole<'a>>,
}

impl<'a> ConfigGraph<'a> {
    pub fn new(config: &'a Config, release: Release) -> ConfigGraph<'a> {
        let wiring::Wired { vertices, arcs, arcs_at_destroy, first_vertex } = wiring::wire(config, release);
        let (arcs, first_arc) = ordered(arcs, vertices.len());
        let call_by_path = config.calls.iter().zip(0..).map(|(call, index)| (call.path.as_str(), index)).collect();
        let mut extras: FxHashMap<u32, Vec<u32>> = FxHashMap::default();
        for (vertex, index) in vertices.iter().zip(0..) {
            if !matches!(vertex.kind, Kind::Item(_) | Kind::Start | Kind::End) {
                extras.entry(vertex.call).or_default().push(index);
            }
        }
        let (digraph, forced_by) = Default::default();
        ConfigGraph {
            config,
            release,
            vertices,
            arcs,
            first_arc,
            arcs_at_destroy,
            digraph,
            first_vertex,
            call_by_path,
            extras,
            forced_by,
            whole: None,
        }
    }

    pub fn arcs_from(&self, vertex: u32) -> &[Arc] {
        &self.arcs[self.first_arc[vertex as usize] as usize..self.first_arc[vertex as usize + 1] as usize]
    }

    /// The arcs of the graph that Terraform validates and plans with.
    fn planned(&self) -> impl Iterator<Item = (u32, u32)> {
        self.arcs.iter().filter(|arc| !arc.at_apply).map(|arc| (arc.from, arc.to))
    }

    pub fn item(&self, vertex: u32) -> Option<&'a Item> {
        let Vertex { call, kind: Kind::Item(item) } = self.vertices[vertex as usize] else { return None };
        Some(&self.config.module(call)?.items[item as usize])
    }

    pub fn resource(&self, vertex: u32) -> Option<&'a Resource> {
        match &self.item(vertex)?.kind {
            ItemKind::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// Every cycle in the configuration. Terraform gets to those of the apply only if it can plan.
    pub fn components(&self) -> Vec<Component> {
        let components = graph::cyclic_components(self.vertices.len(), self.planned());
        if components.is_empty() {
            return self.components_at_apply();
        }
        let component = |members: Vec<u32>| {
            let nodes: Vec<_> = members.iter().map(|&vertex| self.node(vertex, Phase::Plain)).collect();
            let waits = self.waits_between(&nodes, &members.into_iter().map(Some).collect::<Vec<_>>(), true);
            Component { nodes, waits }
        };
        components.into_iter().map(component).collect()
    }

    /// The waits that the configuration makes between nodes that Terraform named.
    pub fn waits_among(&self, nodes: &[Node], release_is_known: bool) -> Vec<Wait> {
        let vertices: Vec<_> = nodes.iter().map(|node| self.find(node)).collect();
        if vertices.iter().flatten().any(|&vertex| self.is_only_at_apply(vertex)) {
            return self.waits_at_apply(nodes, &vertices);
        }
        let mut waits = self.waits_between(nodes, &vertices, release_is_known);
        waits.extend(own_block::waits_between_instances(self, nodes, &vertices));
        graph::merge_parallel(waits)
    }

    fn waits_between(&self, nodes: &[Node], vertices: &[Option<u32>], release_is_known: bool) -> Vec<Wait> {
        let listed = || vertices.iter().zip(0u32..).filter_map(|(vertex, index)| Some(((*vertex)?, index)));
        let index_of: FxHashMap<u32, u32> = listed().collect();
        let unseen: Vec<u32> = (0..nodes.len() as u32).filter(|&index| vertices[index as usize].is_none()).collect();
        let mut waits = Vec::new();
        for (vertex, from) in listed() {
            for arc in self.arcs_from(vertex) {
                let certainty = if arc.varies && !release_is_known { Certainty::Inferred } else { Certainty::Derived };
                let wait = |to| Wait {
                    references: Vec::from_iter(arc.reference),
                    ..Wait::new(from, to, arc.reason, certainty)
                };
                waits.extend(index_of.get(&arc.to).map(|&to| wait(to)));
                let also_named = unseen.iter().filter(|&&to| self.reaches_unseen(arc, &nodes[to as usize]));
                waits.extend(also_named.map(|&to| wait(to)));
            }
            for &to in &unseen {
                let reason = structure::of_names(self.release, &nodes[from as usize], &nodes[to as usize]);
                waits.extend(reason.map(|reason| Wait::new(from, to, reason, Certainty::Derived)));
            }
        }
        graph::merge_parallel(waits)
    }

    /// A reference to a module as a whole also names the outputs that only the error shows.
    fn reaches_unseen(&self, arc: &Arc, node: &Node) -> bool {
        arc.reference.is_some()
            && self.vertices[arc.to as usize].kind == Kind::End
            && matches!(node.address.object, Object::Output(_))
            && self.is_hidden(&node.address)
            && Nesting::of(&self.node(arc.to, Phase::Plain), node) == Nesting::Same
    }

    /// Whether the address lies in a module that is not installed.
    pub fn is_hidden(&self, address: &Address) -> bool {
        let graph = self.whole.as_ref().map_or(self, |whole| whole.graph);
        graph.calls_around(&address.module_path()).any(|call| self.config.module(call).is_none())
    }

    /// The call with that path, and those above it.
    fn calls_around(&self, path: &str) -> impl Iterator<Item = u32> {
        let enclosing = path.match_indices(".module.").map(|(end, _)| &path[..end]).chain(["", path]);
        enclosing.filter_map(|path| self.call_by_path.get(path).copied())
    }

    /// Whether everything that the node waits for can be seen.
    pub fn settles(&self, node: &Node) -> bool {
        self.find(node).is_some_and(|vertex| match &self.vertices[vertex as usize] {
            Vertex { kind: Kind::Unseen(object), .. } => matches!(**object, Object::Variable(_)),
            Vertex { kind: Kind::End, call } => self.config.module(*call).is_some(),
            _ => true,
        })
    }

    /// The vertices that `starts` wait for, by any path whose inner vertices `passes`.
    pub fn awaited(&self, starts: impl IntoIterator<Item = u32>, passes: impl Fn(u32) -> bool) -> FixedBitSet {
        self.digraph.get_or_init(|| Digraph::new(self.vertices.len(), self.planned())).reach(starts, passes)
    }

    /// Each vertex that inherits `create_before_destroy` from one of `holders`, with that holder.
    pub fn cbd_heirs(&self, holders: impl IntoIterator<Item = u32>) -> FxHashMap<u32, u32> {
        let (mut heirs, awaited) = (FxHashMap::default(), |vertex| {
            self.arcs_from(vertex).iter().filter(|arc| !arc.at_apply).map(|arc| arc.to)
        });
        create_before_destroy::spread(holders, awaited, |vertex, holder| {
            !heirs.contains_key(&vertex) && heirs.insert(vertex, holder).is_none()
        });
        heirs
    }

    /// The dependent from which a block inherits `create_before_destroy`.
    pub fn forced_by(&self, block: &str) -> Option<String> {
        let says = |&vertex: &u32| self.resource(vertex).is_some_and(|block| block.create_before_destroy == Some(true));
        let forced_by = self.forced_by.get_or_init(|| self.cbd_heirs((0..self.vertices.len() as u32).filter(says)));
        forced_by.get(&self.block(&Address::parse(block))?).map(|&dependent| self.address(dependent).to_string())
    }
}

/// The arcs by `from`, and where those of each vertex start. Counting is several times faster than sorting.
fn ordered(arcs: Vec<Arc>, vertex_count: usize) -> (Vec<Arc>, Vec<u32>) {
    let mut first = vec![0; vertex_count + 2];
    arcs.iter().for_each(|arc| first[arc.from as usize + 2] += 1);
    (2..first.len()).for_each(|vertex| first[vertex] += first[vertex - 1]);
    let mut ordered = arcs.clone();
    for arc in arcs {
        let next = &mut first[arc.from as usize + 1];
        ordered[*next as usize] = arc;
        *next += 1;
    }
    (ordered, first)
}
