//! Strongly connected components, by Pearce's form of Tarjan's method, without recursion.

use super::Adjacency;

const UNSEEN: u32 = 0;

/// Each node's component, as a number below `node_count`. No edge leads to a lower number.
pub fn component_numbers(node_count: usize, graph: &Adjacency) -> Vec<u32> {
    // An open node holds the earliest visit that it reaches, counted from 1. A closed one holds its component,
    // counted down from the top, which is above every visit that is still open.
    let mut rank = vec![UNSEEN; node_count];
    let (mut visits, mut component) = (0, node_count as u32);
    let (mut path, mut open) = (Vec::new(), Vec::new());
    for root in 0..node_count as u32 {
        let mut entering = (rank[root as usize] == UNSEEN).then_some(root);
        loop {
            if let Some(node) = entering {
                visits += 1;
                rank[node as usize] = visits;
                path.push((node as usize, visits, graph.successors(node)));
            }
            let Some((node, visit, successors)) = path.last_mut() else { break };
            while let [next, rest @ ..] = successors
                && rank[*next as usize] != UNSEEN
            {
                rank[*node] = rank[*node].min(rank[*next as usize]);
                *successors = rest;
            }
            entering = successors.first().copied();
            if entering.is_some() {
                continue;
            }
            open.push(*node);
            if rank[*node] == *visit {
                while let Some(member) = open.pop_if(|member| rank[*member] >= *visit) {
                    rank[member] = component;
                    visits -= 1;
                }
                component -= 1;
            }
            path.pop();
        }
    }
    rank.iter_mut().for_each(|component| *component -= 1);
    rank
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
            let graph = Adjacency::new(nodes as usize, edges.iter().copied());
            let component = component_numbers(nodes as usize, &graph);
            let reaches = |from: u32, to: u32| from == to || graph.reach([from], |_| true).contains(to as usize);
            for (a, b) in itertools::iproduct!(0..nodes, 0..nodes) {
                assert_eq!(component[a as usize] == component[b as usize], reaches(a, b) && reaches(b, a), "{edges:?}");
                assert!(!reaches(a, b) || component[a as usize] <= component[b as usize], "{edges:?}");
            }
        }
    }
}
