//! The cheapest set of causes that meets every loop, and the next best sets that differ from it in substance.

use fixedbitset::FixedBitSet;

use crate::cut::{self, Depth};
use crate::deadline::Deadline;
use crate::graph::{self, Component, Wait};
use crate::parallel;
use crate::terraform::address::Object;

pub const MOST_CHOICES: usize = 3;
/// A set that is larger than this gets no alternatives.
const MOST_VARIED: usize = 6;

/// The things that a person could change, and the waits that each makes.
#[derive(Default)]
pub struct Causes {
    pub costs: Vec<u32>,
    /// Each wait's index, once for each of its causes, or with `None` for one that stays.
    pub waits: Vec<(u32, Option<u32>)>,
}

#[derive(Clone)]
struct Choice {
    cost: u64,
    causes: Vec<u32>,
    ruled_out: FixedBitSet,
}

/// Up to `most` sets of causes, cheapest first. Empty if some loop has no cause, or there is no loop.
pub fn ranked(component: &Component, causes: &Causes, most: usize, depth: Depth, deadline: Deadline) -> Vec<Vec<u32>> {
    let edges: Vec<_> = causes.waits.iter().map(|&(wait, _)| ends(&component.waits[wait as usize])).collect();
    let solve = |ruled_out: FixedBitSet| {
        let allowed = |&(_, cause): &(u32, Option<u32>)| cause.filter(|&cause| !ruled_out[cause as usize]);
        let cause_of: Vec<_> = causes.waits.iter().map(allowed).collect();
        let chosen =
            cut::cheapest_causes(component.nodes.len(), &edges, &cause_of, &causes.costs, depth, deadline)?.chosen;
        let cost = chosen.iter().map(|&cause| u64::from(causes.costs[cause as usize])).sum();
        (!chosen.is_empty()).then_some(Choice { cost, causes: chosen, ruled_out })
    };
    let mut open = Vec::from_iter(solve(FixedBitSet::with_capacity(causes.costs.len())));
    let mut ranked: Vec<Vec<u32>> = Vec::new();
    while let Some(cheapest) = (0..open.len()).min_by_key(|&index| open[index].cost) {
        let choice = open.remove(cheapest);
        if ranked.contains(&choice.causes) {
            continue;
        }
        ranked.push(choice.causes.clone());
        if ranked.len() == most || choice.causes.len() > MOST_VARIED || deadline.has_passed() {
            break;
        }
        let without = |&cause: &u32| {
            let mut ruled_out = choice.ruled_out.clone();
            ruled_out.extend(same_dependency(component, causes, cause));
            solve(ruled_out)
        };
        let others = match edges.len() > parallel::MANY {
            true => parallel::map(choice.causes.iter().collect(), without),
            false => choice.causes.iter().map(without).collect(),
        };
        open.extend(others.into_iter().flatten());
    }
    ranked
}

fn ends(wait: &Wait) -> (u32, u32) {
    (wait.from, wait.to)
}

/// The cause, and those that only hand the same value on through variables, local values and outputs.
fn same_dependency(component: &Component, causes: &Causes, cause: u32) -> Vec<usize> {
    let mut on_the_way = FixedBitSet::with_capacity(component.waits.len());
    let own = || causes.waits.iter().filter(|(_, made_by)| *made_by == Some(cause)).map(|&(wait, _)| wait as usize);
    let only_locals = component.nodes.iter().all(|node| matches!(node.address.object, Object::Local(_)));
    for forwards in [true, false] {
        let oriented = |wait: &Wait| if forwards { (wait.from, wait.to) } else { (wait.to, wait.from) };
        let mut leaving = vec![Vec::new(); component.nodes.len()];
        component.waits.iter().enumerate().for_each(|(index, wait)| leaving[oriented(wait).0 as usize].push(index));
        for mut wait in own() {
            while let node = oriented(&component.waits[wait]).1 as usize
                && component.nodes[node].address.is_value()
                && !only_locals
                && let [only] = leaving[node][..]
                && !on_the_way.put(only)
            {
                wait = only;
            }
        }
    }
    let others = causes.waits.iter().filter(|&&(wait, _)| on_the_way[wait as usize]).filter_map(|&(_, cause)| cause);
    others.chain([cause]).map(|cause| cause as usize).collect()
}

/// Whether no loop is left without the waits that are `gone`.
pub fn ends_every_loop(component: &Component, gone: impl Fn(&Wait) -> bool) -> bool {
    !graph::has_loop(component.nodes.len(), component.waits.iter().filter(|wait| !gone(wait)).map(ends))
}
