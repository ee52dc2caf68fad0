//! Exact ways to end every loop of a graph of integer ids. Knows no Terraform.
//!
//! Both questions are one problem: edges have causes, causes have costs, and every loop must lose a cause.
//! [`reduce`] shrinks it and splits it into parts. [`bounds`] closes in on each part from above and below, which
//! settles most, and [`search`] or [`dense`] settles the rest.

mod bounds;
mod buckets;
mod dense;
mod effort;
mod linear;
mod problem;
mod reduce;
mod search;
#[cfg(test)]
mod tests;

use crate::deadline::Deadline;
use bounds::Bounds;
use effort::Effort;
use problem::{Edge, PERMANENT, Problem};

/// The work, in [`Effort`]'s steps, that choosing among equally small cuts may take: a fraction of a second.
const TIE_BREAK_STEPS: usize = 50_000_000;
/// Under a millisecond.
const SHORT_SEARCH_STEPS: usize = 300_000;

/// A set of edges or causes whose removal leaves no loop.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    /// Ascending.
    pub chosen: Vec<u32>,
    /// Proven best.
    pub optimal: bool,
    /// No solution has fewer edges, or a lower cost.
    pub lower_bound: u32,
}

/// The fewest edges; among equally few, those with the least total `reluctance`.
pub fn fewest_edges(node_count: usize, edges: &[(u32, u32)], reluctance: &[u8], deadline: Deadline) -> Solution {
    let least = reluctance.iter().copied().min().unwrap_or_default();
    let excess = |edge: u32| u64::from(reluctance[edge as usize] - least);
    // One more edge costs more than all the reluctance that there is to save.
    let weighted = |to_save: u64| {
        Problem::of_edges(node_count, edges, (0..edges.len() as u32).map(|edge| to_save + 1 + excess(edge)).collect())
    };
    let mut effort = Effort::until(deadline);

    // Terraform's graphs are mostly settled by bounds alone, and then one pass does for both aims.
    let all_excess: u64 = (0..edges.len() as u32).map(excess).sum();
    if all_excess > 0 {
        let quick = solve(weighted(all_excess), Depth::Bounds, &mut effort);
        if quick.optimal {
            return Solution { lower_bound: quick.chosen.len() as u32, ..quick };
        }
    }

    // A search proves more with equal costs, as it can round its bounds up.
    let mut solution = solve(Problem::of_edges(node_count, edges, vec![1; edges.len()]), Depth::Search, &mut effort);
    let total = |cut: &[u32]| cut.iter().copied().map(excess).sum::<u64>();
    let to_save = total(&solution.chosen);
    if solution.optimal && to_save > 0 && !effort.is_used_up() {
        let gentler = effort.within(TIE_BREAK_STEPS, |effort| solve(weighted(to_save), Depth::Search, effort)).chosen;
        if gentler.len() == solution.chosen.len() && total(&gentler) < to_save {
            solution.chosen = gentler;
        }
    }
    solution
}

/// The cheapest causes. Removing a cause removes all its edges; an edge with several causes is given once for
/// each, and one with none cannot be removed. `None` if some loop has no cause at all.
pub fn cheapest_causes(
    node_count: usize,
    edges: &[(u32, u32)],
    cause_of: &[Option<u32>],
    costs: &[u32],
    depth: Depth,
    deadline: Deadline,
) -> Option<Solution> {
    let edges =
        edges.iter().zip(cause_of).map(|(&(from, to), cause)| Edge { from, to, cause: cause.unwrap_or(PERMANENT) });
    let problem =
        Problem { node_count, edges: edges.collect(), costs: costs.iter().map(|&cost| cost.into()).collect() };
    problem.is_solvable().then(|| solve(problem, depth, &mut Effort::until(deadline)))
}

/// How far to go for a proof.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Bounds,
    /// A search that is given up after a moment.
    ShortSearch,
    Search,
}

fn solve(problem: Problem, depth: Depth, effort: &mut Effort) -> Solution {
    let (parts, mut choice) = reduce::reduce(problem, effort);
    // Every part gets its quick bounds before any gets a search, and small parts go first, so that one hard part
    // does not take the time of all the others.
    let mut parts: Vec<_> = parts.iter().map(|part| (part, Bounds::of(part, effort))).collect();
    parts.sort_by_key(|(part, _)| part.edges.len());
    let (mut optimal, mut lower_bound) = (true, choice.forced_cost);
    for (part, mut bounds) in parts {
        let is_open = !bounds.meet();
        let mut close = |effort: &mut Effort| match dense::Table::of(part) {
            Some(table) => table.close(part, &mut bounds, effort),
            None => search::close(part, &mut bounds, effort),
        };
        match depth {
            Depth::ShortSearch if is_open => effort.within(SHORT_SEARCH_STEPS, close),
            Depth::Search if is_open => close(effort),
            _ => {}
        }
        optimal &= bounds.meet();
        lower_bound += bounds.lower;
        bounds.best.causes.iter().for_each(|&cause| choice.choose(part.original_causes[cause as usize]));
    }
    Solution { chosen: choice.into_causes(), optimal, lower_bound: lower_bound.try_into().unwrap_or(u32::MAX) }
}
