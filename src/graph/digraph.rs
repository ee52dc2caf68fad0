//! Components, reach and paths in a graph of integer ids, by those of petgraph's searches that do not recurse.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, DfsPostOrder, EdgeFiltered, EdgeRef, NodeFiltered, Reversed, Visitable};

/// A graph that is built once and then only searched.
pub struct Digraph(DiGraph<(), ()>);

impl Digraph {
    pub fn new(node_count: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Digraph {
        let edges = edges.into_iter();
        let mut graph = DiGraph::with_capacity(node_count, edges.size_hint().1.unwrap_or_default());
        (0..node_count).for_each(|_| _ = graph.add_node(()));
        edges.for_each(|(from, to)| _ = graph.add_edge(from.into(), to.into(), ()));
        Digraph(graph)
    }

    /// The end of the edge that was given last comes first.
    pub fn successors(&self, node: u32) -> impl Iterator<Item = u32> {
        self.0.neighbors(node.into()).map(id)
    }

    /// The nodes at the end of one or more edges from `starts`, by any path whose inner nodes `passes`.
    pub fn reach(&self, starts: impl IntoIterator<Item = u32>, passes: impl Fn(u32) -> bool) -> FixedBitSet {
        let open = EdgeFiltered::from_fn(&self.0, |edge| passes(id(edge.source())));
        let first = starts.into_iter().flat_map(|start| self.0.neighbors(start.into()));
        let mut search = Dfs::from_parts(first.collect(), self.0.visit_map());
        while search.next(&open).is_some() {}
        search.discovered
    }

    /// Each node's strongly connected component, as a number below the node count. No edge leads to a lower number.
    ///
    /// This is Kosaraju's method. Unlike `petgraph::algo::kosaraju_scc` it searches backward only where there is a
    /// loop, and in Terraform's graphs few nodes are on one.
    pub fn component_numbers(&self) -> Vec<u32> {
        let (graph, count) = (&self.0, self.0.node_count());
        let (mut forward, mut place, mut places) = (DfsPostOrder::empty(graph), vec![0; count], 0..count as u32);
        for root in graph.node_indices() {
            forward.move_to(root);
            while let Some(node) = forward.next(graph) {
                place[node.index()] = places.next_back().unwrap_or_default();
            }
        }
        // An edge leads back to the first node of each component, and no later node outside it leads into it.
        let mut is_head = FixedBitSet::with_capacity(count);
        let back = graph.edge_references().filter(|edge| place[edge.target().index()] < place[edge.source().index()]);
        is_head.extend(back.map(|edge| edge.target().index()));
        let (mut backward, mut numbers) = (Dfs::empty(graph), place.clone());
        for head in is_head.ones().sorted_unstable_by_key(|&head| place[head]) {
            let later = NodeFiltered::from_fn(Reversed(graph), |node| place[node.index()] >= place[head]);
            backward.move_to(NodeIndex::new(head));
            while let Some(member) = backward.next(&later) {
                numbers[member.index()] = place[head];
            }
        }
        numbers
    }
}

/// The components that hold a loop, each in ascending order, ordered by their first node.
pub fn cyclic_components(node_count: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> Vec<Vec<u32>> {
    let graph = Digraph::new(node_count, edges);
    let numbers = graph.component_numbers();
    let (mut position, mut components) = (vec![None; node_count], Vec::<Vec<u32>>::new());
    for (node, &number) in (0..).zip(&numbers) {
        if graph.successors(node).any(|next| numbers[next as usize] == number) {
            let position = *position[number as usize].get_or_insert_with(|| {
                components.push(Vec::new());
                components.len() as u32 - 1
            });
            components[position as usize].push(node);
        }
    }
    components
}

pub fn has_loop(node_count: usize, edges: impl IntoIterator<Item = (u32, u32)>) -> bool {
    !cyclic_components(node_count, edges).is_empty()
}

/// A shortest path of one or more edges from a start to an end, as indexes into `edges`. Where one node is both the
/// start and the end, that is the shortest loop through it.
pub fn shortest_path(
    node_count: usize,
    edges: &[(u32, u32)],
    is_start: impl Fn(u32) -> bool,
    is_end: impl Fn(u32) -> bool,
) -> Option<Vec<u32>> {
    // One more node has the edges of all the starts. Edges are added last to first, so that the first are tried first.
    let source = node_count as u32;
    let moved = edges.iter().rev().map(|&(from, to)| (if is_start(from) { source } else { from }, to));
    let Digraph(graph) = Digraph::new(node_count + 1, moved);
    let (_, nodes) = astar(&graph, source.into(), |node| id(node) != source && is_end(id(node)), |_| 1_u32, |_| 0)?;
    let index = |pair: &[NodeIndex]| Some((edges.len() - 1 - graph.find_edge(pair[0], pair[1])?.index()) as u32);
    nodes.windows(2).map(index).collect()
}

fn id(node: NodeIndex) -> u32 {
    node.index() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_share_a_component_when_they_reach_each_other() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let nodes = random.u32(1..12);
            let edges: Vec<_> =
                (0..random.u32(..2 * nodes)).map(|_| (random.u32(..nodes), random.u32(..nodes))).collect();
            let graph = Digraph::new(nodes as usize, edges.iter().copied());
            let component = graph.component_numbers();
            let reaches = |from: u32, to: u32| from == to || graph.reach([from], |_| true).contains(to as usize);
            for (a, b) in itertools::iproduct!(0..nodes, 0..nodes) {
                assert_eq!(component[a as usize] == component[b as usize], reaches(a, b) && reaches(b, a), "{edges:?}");
                assert!(!reaches(a, b) || component[a as usize] <= component[b as usize], "{edges:?}");
            }
        }
    }

    #[test]
    fn the_shortest_path_is_from_the_nearest_start() {
        let edges = [(0, 1), (1, 2), (2, 3), (4, 2), (3, 0), (3, 1)];
        assert_eq!(shortest_path(5, &edges, |node| node == 0 || node == 4, |node| node == 3), Some(vec![3, 2]));
        assert_eq!(shortest_path(5, &edges, |node| node == 1, |node| node == 1), Some(vec![1, 2, 5]));
        assert_eq!(shortest_path(5, &edges, |node| node == 0, |node| node == 4), None);
    }

    #[test]
    fn a_long_ring_takes_no_stack() {
        let ring: Vec<_> = (0..200_000).map(|node| (node, (node + 1) % 200_000)).collect();
        assert_eq!(cyclic_components(ring.len(), ring.iter().copied())[0].len(), ring.len());
        assert_eq!(shortest_path(ring.len(), &ring, |node| node == 0, |node| node == 0).unwrap().len(), ring.len());
    }
}
