use std::time::Duration;

use fastrand::Rng;
use itertools::iproduct;

use super::*;
use crate::graph::cyclic_components;

type Edges = Vec<(u32, u32)>;

fn never() -> Deadline {
    Deadline::after(Duration::MAX)
}

/// May have self-loops and parallel edges.
fn random_edges(random: &mut Rng, nodes: u32, count: u32) -> Edges {
    (0..count).map(|_| (random.u32(..nodes), random.u32(..nodes))).collect()
}

fn tournament(random: &mut Rng, nodes: u32) -> Edges {
    let pairs = iproduct!(0..nodes, 0..nodes).filter(|(a, b)| a < b);
    pairs.map(|(a, b)| if random.bool() { (a, b) } else { (b, a) }).collect()
}

/// Some nodes of a random graph stand for two instances each.
fn with_twins(random: &mut Rng, blocks: u32) -> Edges {
    let counts: Vec<_> = (0..blocks).map(|_| random.u32(1..=2)).collect();
    let instances = |block: u32| 2 * block..2 * block + counts[block as usize];
    let edges = random_edges(random, blocks, 3 * blocks);
    edges.into_iter().flat_map(|(a, b)| iproduct!(instances(a), instances(b))).collect()
}

fn ends_every_loop(nodes: u32, edges: &Edges, is_removed: impl Fn(u32) -> bool) -> bool {
    cyclic_components(nodes as usize, (0..).zip(edges).filter(|&(index, _)| !is_removed(index)).map(|(_, &edge)| edge))
        .is_empty()
}

/// The least cost of the backward edges in any order of the nodes, from every set of nodes that can come first.
fn least_by_orders(nodes: u32, edges: &Edges, costs: &[u64]) -> u64 {
    let mut entering = vec![Vec::new(); nodes as usize];
    edges.iter().zip(costs).for_each(|(&(from, to), &cost)| entering[to as usize].push((from, cost)));
    let mut least = vec![0; 1 << nodes];
    for set in 1..least.len() {
        let with_last = |last: usize| {
            let before = set ^ 1 << last;
            let backward = entering[last].iter().filter(|&&(from, _)| before >> from & 1 == 0);
            least[before] + backward.map(|&(_, cost)| cost).sum::<u64>()
        };
        least[set] = (0..nodes as usize).filter(|node| set >> node & 1 == 1).map(with_last).min().unwrap();
    }
    least[least.len() - 1]
}

fn check_fewest_edges(random: &mut Rng, nodes: u32, edges: &Edges) {
    let most = random.u8(..4);
    let reluctance: Vec<_> = edges.iter().map(|_| random.u8(..=most)).collect();
    let costs: Vec<_> = reluctance.iter().map(|&own| 1000 + u64::from(own)).collect();
    let solution = fewest_edges(nodes as usize, edges, &reluctance, never());
    let cost: u64 = solution.chosen.iter().map(|&edge| costs[edge as usize]).sum();
    assert!(ends_every_loop(nodes, edges, |edge| solution.chosen.contains(&edge)), "{edges:?}");
    assert_eq!(cost, least_by_orders(nodes, edges, &costs), "{edges:?} {reluctance:?}");
    assert!(solution.optimal && solution.chosen.is_sorted());
    assert_eq!(solution.lower_bound as usize, solution.chosen.len());
}

#[test]
fn the_fewest_edges_are_those_of_the_best_order() {
    let random = &mut Rng::with_seed(1);
    for _ in 0..500 {
        let nodes = random.u32(1..=12);
        let count = random.u32(..=5 * nodes);
        let edges = random_edges(random, nodes, count);
        check_fewest_edges(random, nodes, &edges);
    }
}

#[test]
fn dense_graphs_and_twins_agree_with_the_best_order() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..100 {
        let extra = random.u32(..15);
        let dense = [tournament(random, 13), random_edges(random, 13, extra)].concat();
        check_fewest_edges(random, 13, &dense);
        let twins = with_twins(random, 6);
        check_fewest_edges(random, 12, &twins);
    }
}

#[test]
fn the_cheapest_causes_are_those_of_brute_force() {
    let random = &mut Rng::with_seed(3);
    let mut unsolvable = 0;
    for _ in 0..600 {
        let (nodes, causes) = (random.u32(1..=20), random.u32(1..=11));
        let edges = random_edges(random, nodes, 2 * nodes);
        let cause_of: Vec<_> = edges.iter().map(|_| (random.u8(..7) > 0).then(|| random.u32(..causes))).collect();
        let dearest = [1, 10, 1 << 28][random.usize(..3)];
        let costs: Vec<_> = (0..causes).map(|_| random.u32(..=dearest)).collect();
        let cost =
            |set: u32| (0..causes).filter(|cause| set >> cause & 1 == 1).map(|cause| costs[cause as usize]).sum();
        let is_cut = |&set: &u32| {
            ends_every_loop(nodes, &edges, |edge| cause_of[edge as usize].is_some_and(|cause| set >> cause & 1 == 1))
        };
        let mut sets: Vec<u32> = (0..1 << causes).collect();
        sets.sort_by_cached_key(|&set| -> u32 { cost(set) });
        let least = sets.into_iter().find(is_cut).map(cost);

        let solution = cheapest_causes(nodes as usize, &edges, &cause_of, &costs, Depth::Search, never());
        assert_eq!(solution.as_ref().map(|found| found.lower_bound), least, "{edges:?} {cause_of:?} {costs:?}");
        let Some(solution) = solution else {
            unsolvable += 1;
            continue;
        };
        let chosen = solution.chosen.iter().map(|cause| 1 << cause).sum();
        assert!(solution.optimal && is_cut(&chosen) && Some(cost(chosen)) == least);
        assert!(solution.chosen.iter().all(|cause| !is_cut(&(chosen ^ 1 << cause))), "a cause is not needed");
    }
    assert!((50..300).contains(&unsolvable), "{unsolvable}");
}

/// Brute force cannot reach the sizes at which branch and cut has to branch, but the two searches share no bound.
#[test]
fn the_two_searches_agree() {
    let random = &mut Rng::with_seed(4);
    for _ in 0..12 {
        let edges = tournament(random, 21);
        let dearest = random.u64(1..5);
        let costs = (0..210).map(|_| random.u64(1..=dearest)).collect();
        let part = problem::Part::new(Problem::of_edges(21, &edges, costs), Vec::new());
        let effort = &mut Effort::until(never());
        let (mut by_orders, mut by_branching) = (Bounds::of(&part, effort), Bounds::of(&part, effort));
        dense::Table::of(&part).unwrap().close(&part, &mut by_orders, effort);
        search::close(&part, &mut by_branching, effort);
        assert!(by_orders.meet() && by_branching.meet());
        assert_eq!(by_orders.best.cost, by_branching.best.cost);
    }
}

#[test]
fn wherever_the_work_stops_the_cut_holds_and_the_bound_is_true() {
    let random = &mut Rng::with_seed(5);
    for (nodes, edges) in [(70, random_edges(random, 70, 280)), (24, tournament(random, 24))] {
        let least = fewest_edges(nodes as usize, &edges, &vec![0; edges.len()], never()).lower_bound;
        let mut proofs = Vec::new();
        for steps in std::iter::successors(Some(1), |steps| Some(steps + steps / 3 + 1)).take(70) {
            let problem = Problem::of_edges(nodes as usize, &edges, vec![1; edges.len()]);
            let solution = Effort::until(never()).within(steps, |effort| solve(problem, Depth::Search, effort));
            assert!(ends_every_loop(nodes, &edges, |edge| solution.chosen.contains(&edge)));
            assert!((1..=least).contains(&solution.lower_bound), "{steps} steps");
            assert_eq!(solution.optimal, solution.chosen.len() == solution.lower_bound as usize);
            proofs.push(solution.optimal);
            if solution.optimal {
                break;
            }
        }
        assert_eq!((proofs[0], proofs[proofs.len() - 1]), (false, true));
    }
}

#[test]
fn a_deadline_that_has_passed_ends_a_hard_search_but_not_a_tiny_one() {
    let passed = Deadline::after(Duration::ZERO);
    let hard = random_edges(&mut Rng::with_seed(6), 2000, 10_000);
    let solution = fewest_edges(2000, &hard, &vec![0; hard.len()], passed);
    assert!(!solution.optimal && ends_every_loop(2000, &hard, |edge| solution.chosen.binary_search(&edge).is_ok()));
    let tiny = fewest_edges(3, &[(0, 1), (1, 2), (2, 0)], &[1, 0, 1], passed);
    assert_eq!(tiny, Solution { chosen: vec![1], optimal: true, lower_bound: 1 });
}

#[test]
fn a_long_ring_is_cut_at_its_least_reluctant_edge() {
    let nodes = 200_000;
    let ring: Edges = (0..nodes).map(|node| (node, (node + 1) % nodes)).collect();
    let reluctance: Vec<_> = (0..nodes).map(|edge| if edge == 77_777 { 0 } else { 1 + (edge % 3) as u8 }).collect();
    let solution = fewest_edges(nodes as usize, &ring, &reluctance, never());
    assert_eq!(solution, Solution { chosen: vec![77_777], optimal: true, lower_bound: 1 });
}

#[test]
fn layers_joined_all_to_all_are_cut_where_they_are_thinnest() {
    let layers = [0..200, 200..290, 290..400, 400..600];
    let edges: Edges = (0..4).flat_map(|at| iproduct!(layers[at].clone(), layers[(at + 1) % 4].clone())).collect();
    let solution = fewest_edges(600, &edges, &vec![0; edges.len()], never());
    assert_eq!((solution.chosen.len(), solution.optimal), (90 * 110, true));
}
