//! What the order of the names proves. Terraform lists a component as its depth-first search met it.

use petgraph::csr::Csr;

use crate::graph::Wait;
use crate::model::clues::Order;

/// The printed nodes in the order of the search, if that began `offset` places on.
pub fn preorder(count: usize, order: Order, offset: usize) -> Vec<u32> {
    let mut nodes: Vec<u32> = (0..count as u32).collect();
    if order == Order::Reversed {
        nodes.reverse();
    }
    nodes.rotate_left(offset);
    nodes
}

/// Each node's place in an order.
pub fn places(order: &[u32]) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    (0..).zip(order).for_each(|(place, &node)| places[node as usize] = place);
    places
}

/// The graph of the waits, with each node's place for its id. Successors are sorted.
pub fn by_place(waits: &[Wait], places: &[u32]) -> Csr {
    let mut edges: Vec<_> = waits.iter().map(|wait| (places[wait.from as usize], places[wait.to as usize])).collect();
    edges.sort_unstable();
    edges.dedup();
    let mut graph = Csr::from_sorted_edges(&edges).expect("the edges are sorted and distinct");
    (graph.node_count()..places.len()).for_each(|_| _ = graph.add_node(()));
    graph
}

/// Whether a depth-first search along these waits could have listed the nodes as printed.
pub fn order_fits(node_count: usize, order: Order, waits: &[Wait]) -> bool {
    if order == Order::Unknown || node_count == 0 {
        return true;
    }
    let graph = by_place(waits, &places(&preorder(node_count, order, 0)));
    let count = node_count as u32;
    // A search that fails does so early, as a rule. The bound keeps a huge list from taking quadratic time.
    let mut steps_left = 64 * node_count + 1_000_000;
    (0..if order == Order::Rotated { count } else { 1 })
        .any(|first| searches_from(&graph, count, first, &mut steps_left))
}

/// Whether a search can meet the nodes in ascending order from `first`, wrapping round.
fn searches_from(graph: &Csr, count: u32, first: u32, steps_left: &mut usize) -> bool {
    let rank = |node: u32| (node + count - first) % count;
    let mut stack = vec![first];
    for next in (1..count).map(|step| (first + step) % count) {
        loop {
            let Some(&top) = stack.last().filter(|_| *steps_left > 0) else { return false };
            *steps_left -= 1;
            let successors = graph.neighbors_slice(top);
            let following = successors.get(successors.partition_point(|&node| node < next)).or(successors.first());
            match following {
                Some(&node) if node == next => break,
                Some(&node) if rank(node) > rank(next) => return false,
                _ => stack.pop(),
            };
        }
        stack.push(next);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(count: usize, order: Order, edges: &[(u32, u32)]) -> bool {
        let waits: Vec<_> = edges
            .iter()
            .map(|&(from, to)| crate::infer::guess(from, to, crate::evidence::Reason::Unknown, 1.0))
            .collect();
        order_fits(count, order, &waits)
    }

    #[test]
    fn a_ring_is_listed_backwards() {
        assert!(fits(3, Order::Reversed, &[(2, 1), (1, 0), (0, 2)]));
        assert!(!fits(3, Order::Reversed, &[(0, 1), (1, 2), (2, 0)]));
    }

    #[test]
    fn a_search_leaves_no_node_before_its_successors() {
        let star = [(3, 2), (3, 1), (3, 0), (2, 3), (1, 3), (0, 3)];
        assert!(fits(4, Order::Reversed, &star));
        assert!(!fits(4, Order::Reversed, &[&star[..], &[(2, 0)]].concat()));
    }

    #[test]
    fn a_rotated_list_may_begin_anywhere() {
        let from_the_third = [(2, 3), (2, 0), (0, 1), (3, 2), (1, 2)];
        assert!(fits(4, Order::Rotated, &from_the_third));
        assert!(!fits(3, Order::Rotated, &[(2, 1), (1, 0), (0, 2)]));
    }
}
