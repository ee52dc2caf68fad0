//! Rules that shrink a problem without changing the cost of its best answer.

mod split;
mod twins;

use petgraph::unionfind::UnionFind;

use super::effort::Effort;
use super::problem::{self, Edge, PERMANENT, Part, Problem};

/// The causes chosen so far, and how to get from those of a reduced problem to those of the original.
pub struct Choice {
    chosen: Vec<bool>,
    /// `(a, b)`: a was merged into b, and is chosen when b is.
    merged: Vec<(u32, u32)>,
    /// The cost of the causes that every answer has.
    pub forced_cost: u64,
}

impl Choice {
    pub fn choose(&mut self, cause: u32) {
        self.chosen[cause as usize] = true;
    }

    pub fn into_causes(mut self) -> Vec<u32> {
        for &(cause, into) in self.merged.iter().rev() {
            self.chosen[cause as usize] = self.chosen[into as usize];
        }
        (0..).zip(self.chosen).filter_map(|(cause, chosen)| chosen.then_some(cause)).collect()
    }
}

/// Shrinks a solvable problem, and splits what is left into parts that can be solved apart.
pub fn reduce(mut problem: Problem, effort: &mut Effort) -> (Vec<Part>, Choice) {
    let mut choice = Choice { chosen: vec![false; problem.costs.len()], merged: Vec::new(), forced_cost: 0 };
    let (mut shrinking, mut may_be_outside_loops) = (true, true);
    loop {
        let before = problem.edges.len();
        // Merging nodes or parallel edges leaves every other edge on a loop.
        if force_self_loops(&mut problem, &mut choice) | std::mem::take(&mut may_be_outside_loops) {
            let component = problem::components(problem.node_count, problem.edges.iter());
            problem.edges.retain(|edge| component[edge.from as usize] == component[edge.to as usize]);
        }
        drop_lone_nodes(&mut problem);
        effort.spend(before);
        if problem.edges.is_empty() || !shrinking || effort.is_used_up() {
            return (split::parts(problem), choice);
        }
        let shared = shared_causes(&problem);
        merge_parallel(&mut problem, &shared, &mut choice);
        if !contract(&mut problem, &shared) && twins::merge(&mut problem, &shared) {
            merge_parallel(&mut problem, &shared, &mut choice);
        }
        // A round that gains under a hundredth could be followed by very many more.
        shrinking = before - problem.edges.len() > before / 100;
    }
}

/// For each cause, whether it has several edges.
fn shared_causes(problem: &Problem) -> Vec<bool> {
    let (mut seen, mut shared) = (vec![false; problem.costs.len()], vec![false; problem.costs.len()]);
    for edge in problem.edges.iter().filter(|edge| edge.cause != PERMANENT) {
        shared[edge.cause as usize] = std::mem::replace(&mut seen[edge.cause as usize], true);
    }
    shared
}

/// Returns whether the causes that this chose had other edges too.
fn force_self_loops(problem: &mut Problem, choice: &mut Choice) -> bool {
    for edge in &problem.edges {
        if edge.from == edge.to && !edge.is_in(&choice.chosen) {
            choice.choose(edge.cause);
            choice.forced_cost += problem.costs[edge.cause as usize];
        }
    }
    let mut had_others = false;
    problem.edges.retain(|edge| {
        let goes = edge.is_in(&choice.chosen);
        had_others |= goes && edge.from != edge.to;
        !goes
    });
    had_others
}

fn drop_lone_nodes(problem: &mut Problem) {
    let mut new_id = vec![0; problem.node_count];
    problem.edges.iter().for_each(|edge| new_id[edge.from as usize] = 1);
    let mut count = 0;
    new_id.iter_mut().for_each(|id| count += std::mem::replace(id, count));
    if std::mem::replace(&mut problem.node_count, count as usize) != count as usize {
        rename_nodes(&mut problem.edges, |node| new_id[node as usize]);
    }
}

fn rename_nodes(edges: &mut [Edge], mut new_id: impl FnMut(u32) -> u32) {
    for edge in edges {
        (edge.from, edge.to) = (new_id(edge.from), new_id(edge.to));
    }
}

/// Edges with the same ends go together or not at all. Leaves the edges sorted by their ends.
fn merge_parallel(Problem { edges, costs, .. }: &mut Problem, shared: &[bool], choice: &mut Choice) {
    let ends = |edge: &Edge| u64::from(edge.from) << 32 | u64::from(edge.to);
    // They are mostly in order already, which a stable sort makes use of.
    edges.sort_by_key(ends);
    for parallel in edges.chunk_by_mut(|a, b| ends(a) == ends(b)) {
        // Permanent edges first, then those with a cause of their own.
        parallel.sort_unstable_by_key(|edge| (edge.entry(shared), edge.cause));
    }
    edges.dedup_by(|edge, kept| {
        if ends(edge) != ends(kept) {
            return false;
        }
        if kept.cause == PERMANENT || kept.cause == edge.cause {
            return true;
        }
        let merges = !edge.is_in(shared);
        if merges {
            costs[kept.cause as usize] += costs[edge.cause as usize];
            choice.merged.push((edge.cause, kept.cause));
        }
        merges
    });
}

/// The edges on one side of a node.
#[derive(Clone, Copy, Default)]
struct Side {
    edges: u32,
    cost: u128,
}

impl Side {
    fn plus(self, other: Side) -> Side {
        Side { edges: self.edges + other.edges, cost: self.cost + other.cost }
    }

    fn minus(self, other: Side) -> Side {
        Side { edges: self.edges - other.edges, cost: self.cost - other.cost }
    }
}

/// A node's only way in need not be cut if all its ways out cost no more, and likewise the other way round. Its
/// ends then become one node. Returns whether any did.
fn contract(Problem { node_count, edges, costs }: &mut Problem, shared: &[bool]) -> bool {
    let alone = |edge: &Edge| Side { edges: 1, cost: edge.entry(costs).unwrap_or(u64::MAX).into() };
    let (mut entering, mut leaving) = (vec![Side::default(); *node_count], vec![Side::default(); *node_count]);
    for edge in edges.iter() {
        leaving[edge.from as usize] = leaving[edge.from as usize].plus(alone(edge));
        entering[edge.to as usize] = entering[edge.to as usize].plus(alone(edge));
    }
    let mut nodes = UnionFind::<u32>::new(*node_count);
    let before = edges.len();
    edges.retain(|edge| {
        let (from, to) = (nodes.find_mut(edge.from) as usize, nodes.find_mut(edge.to) as usize);
        let own = alone(edge);
        let yields = |near: Side, far: Side| near.edges == 1 && (edge.cause == PERMANENT || far.cost <= own.cost);
        let spared = yields(entering[to], leaving[to]) || yields(leaving[from], entering[from]);
        if !spared || from == to || edge.is_in(shared) {
            return true;
        }
        nodes.union(edge.from, edge.to);
        let joined = nodes.find_mut(edge.from) as usize;
        entering[joined] = entering[from].plus(entering[to]).minus(own);
        leaving[joined] = leaving[from].plus(leaving[to]).minus(own);
        false
    });
    rename_nodes(edges, |node| nodes.find_mut(node));
    edges.len() < before
}
