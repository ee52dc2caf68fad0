//! Finds the node that the search reached each node from. It is always one that the search had not yet left.

use super::{GuessedWait, Search};
use crate::infer::cost::{Cost, IMPLAUSIBLE, confidence, ln, percent, window};
use crate::infer::outline::Role;
use crate::infer::prior::is_main;

/// The parent of the first node, and of a node whose parent was cut off.
pub const NO_PARENT: u32 = u32::MAX;
/// Choices this much dearer than the best are dropped.
const HOPELESS: Cost = 700;

/// Indexed by place.
pub struct Tree {
    pub parents: Vec<u32>,
    /// The last place under each node.
    pub ends: Vec<u32>,
    /// The branches that no settled wait explains.
    pub guesses: Vec<GuessedWait>,
    pub cost: Cost,
    pub fits: bool,
}

/// A tree over the places so far.
#[derive(Clone, Default)]
struct PartialTree {
    nodes: Vec<TreeNode>,
    cost: Cost,
    violations: u32,
}

#[derive(Clone, Copy)]
struct TreeNode {
    parent: u32,
    /// The cost of the wait from its parent, if that is a guess.
    guess: Option<Cost>,
    /// How much dearer the next best parent was.
    margin: Cost,
    /// The search cannot leave this node before that place.
    until: u32,
    children: u32,
}

struct Choice {
    partial: usize,
    node: TreeNode,
    cost: Cost,
    violations: u32,
}

/// The likeliest tree, by a beam search.
pub fn likeliest(search: &Search) -> Tree {
    let count = search.nodes.len();
    let arrivals: Vec<_> = (0..search.len()).map(|place| Arrival::at(search, place)).collect();
    let PartialTree { nodes, cost, violations } =
        beam_search(search, &arrivals, (4 * window(count) / count).clamp(1, 12));
    let mut ends: Vec<_> = (0..search.len()).collect();
    for (place, node) in nodes.iter().enumerate().rev().filter(|(_, node)| node.parent != NO_PARENT) {
        ends[node.parent as usize] = ends[node.parent as usize].max(ends[place]);
    }
    let wait = |(to, node): (u32, &TreeNode)| {
        node.guess.map(|cost| GuessedWait {
            from: node.parent,
            to,
            cost,
            likelihood: confidence(search.evidence.weights, node.margin),
        })
    };
    let guesses = (0..).zip(&nodes).filter_map(wait).collect();
    Tree { parents: nodes.iter().map(|node| node.parent).collect(), ends, guesses, cost, fits: violations == 0 }
}

/// The cost of a tree that is grown with no look ahead or behind.
pub fn rough_cost(search: &Search) -> Cost {
    let turns_back = search.evidence.weights.dead_end_if_cut_off;
    beam_search(search, &vec![Arrival { turns_back, goes_on: 0 }; search.nodes.len()], 1).cost
}

fn beam_search(search: &Search, arrivals: &[Arrival], width: usize) -> PartialTree {
    let first = TreeNode { parent: NO_PARENT, guess: None, margin: 0, until: last_settled(search, 0), children: 0 };
    let mut beam = vec![PartialTree { nodes: vec![first], cost: 0, violations: 0 }];
    let mut choices = Vec::new();
    for place in 1..search.len() {
        choices.clear();
        for (index, partial) in beam.iter().enumerate() {
            add_choices(search, partial, index, arrivals[place as usize - 1], &mut choices);
        }
        // One tree for each parent keeps the beam varied.
        choices.sort_unstable_by_key(|choice| (choice.node.parent, choice.cost, choice.partial));
        choices.dedup_by_key(|choice| choice.node.parent);
        choices.sort_by_key(|choice| (choice.cost, std::cmp::Reverse(choice.node.parent)));
        choices.truncate(width);
        beam = (0..choices.len()).map(|rank| extend(search, &mut beam, &choices[rank..])).collect();
    }
    beam.swap_remove(0)
}

/// Makes the first of the choices. The last to use a tree takes it, so a beam of one copies nothing.
fn extend(search: &Search, beam: &mut [PartialTree], choices: &[Choice]) -> PartialTree {
    let Choice { partial, node, cost, violations } = choices[0];
    let shared = choices[1..].iter().any(|other| other.partial == partial);
    let mut nodes = if shared { beam[partial].nodes.clone() } else { std::mem::take(&mut beam[partial].nodes) };
    let place = nodes.len() as u32;
    if let Some(twin) = twin(search, place).filter(|_| node.guess.is_some()) {
        let parent = &mut nodes[node.parent as usize];
        parent.until = parent.until.max(twin);
    }
    nodes.get_mut(node.parent as usize).into_iter().for_each(|parent| parent.children += 1);
    nodes.push(node);
    PartialTree { nodes, cost, violations }
}

/// Offers each node that the search has not left as the parent of the next, from the latest back.
fn add_choices(search: &Search, partial: &PartialTree, index: usize, latest: Arrival, choices: &mut Vec<Choice>) {
    let (nodes, first_choice) = (&partial.nodes, choices.len());
    let (place, weights) = (nodes.len() as u32, search.evidence.weights);
    let until = last_settled(search, place);
    let mut offer = |parent: u32, guess, cost: Cost, violations| {
        let node = TreeNode { parent, guess, margin: HOPELESS, until, children: 0 };
        choices.push(Choice {
            partial: index,
            node,
            cost: partial.cost.saturating_add(cost),
            violations: partial.violations + violations,
        });
    };
    let named_twin = twin(search, place).and_then(|twin| nodes.get(twin as usize)).filter(|node| node.guess.is_some());
    let names_whole_module = first_user_of_module(search, nodes, place);
    let (mut parent, mut leaving, mut violations, mut best) = (place - 1, 0, 0, 2 * IMPLAUSIBLE);
    offer(parent, None, best, 1);
    // The more nodes are left, the less likely it is that a node waits for none of them.
    let leave_most = if search.evidence.outline.sees_all(search.block_of(place - 1)) {
        weights.leave_early_in_whole_module
    } else {
        weights.leave_early
    };
    let leave_each = 1 + (i64::from(leave_most) * i64::from(search.len() - place) / i64::from(search.len())) as Cost;
    for _ in 0..window(search.nodes.len()).max(64) {
        let settled = search.settled.neighbors_slice(parent);
        let ahead = &settled[settled.partition_point(|&node| node < place)..];
        if ahead.first() == Some(&place) || named_twin.is_some_and(|node| node.parent == parent) {
            offer(parent, None, leaving + ln(ahead.len() as u32), violations);
            break;
        }
        if let Some(cost) = search.cost(parent, place) {
            let one_more =
                || another_reference(search, parent) + fan_out_cost(search, parent, nodes[parent as usize].children);
            let total = match names_whole_module {
                Some(user) if user == parent => percent(weights.return_to_user_of_module, leaving),
                Some(_) => leaving + cost + one_more() + weights.second_user_of_module,
                None => leaving + cost + if parent + 1 == place { latest.goes_on } else { one_more() },
            };
            offer(parent, Some(cost), total, violations);
            best = best.min(total);
        }
        let is_early = nodes[parent as usize].until >= place;
        violations += u32::from(is_early);
        leaving += IMPLAUSIBLE * Cost::from(is_early)
            + if parent + 1 == place { latest.turns_back + leave_each } else { leave_each };
        parent = nodes[parent as usize].parent;
        if parent == NO_PARENT && search.evidence.listing.truncated {
            offer(NO_PARENT, None, leaving + weights.parent_cut_off, violations);
        }
        if parent == NO_PARENT || leaving > best + HOPELESS {
            break;
        }
    }
    set_margins(&mut choices[first_choice..], weights.margin_of_late_winner);
}

fn set_margins(choices: &mut [Choice], of_late_winner: Cost) {
    choices.sort_by_key(|choice| choice.cost);
    let (best, second) = (choices[0].cost, choices.get(1).map(|choice| choice.cost));
    for (rank, choice) in choices.iter_mut().enumerate() {
        // A choice that wins in the end, though it is not the best now, is borne out by what follows.
        choice.node.margin = if rank == 0 { second.map_or(HOPELESS, |second| second - best) } else { of_late_winner };
    }
}

fn twin(search: &Search, place: u32) -> Option<u32> {
    search.evidence.outline.blocks[search.block_of(place)].twin.map(|twin| search.place_of(twin))
}

/// If the node is the end or an output of a module whose end is listed, the first step that is guessed to use that
/// module. Something names all of it, and a module call that names any of it most likely does so in `depends_on`.
fn first_user_of_module(search: &Search, nodes: &[TreeNode], place: u32) -> Option<u32> {
    let outline = search.evidence.outline;
    let block = &outline.blocks[search.block_of(place)];
    let module = &outline.modules[block.module];
    module.end.filter(|_| matches!(block.role, Role::End | Role::Output))?;
    let outputs = module.outputs.iter().take(window(search.nodes.len()));
    let earlier = outputs.filter_map(|&output| nodes.get(search.place_of(output) as usize));
    let mut users = earlier.filter(|node| node.guess.is_some()).map(|node| node.parent);
    users.find(|&user| outline.blocks[search.block_of(user)].role == Role::Start)
}

fn last_settled(search: &Search, place: u32) -> u32 {
    search.settled.neighbors_slice(place).last().copied().unwrap_or(0)
}

/// The cost of a node having one more reference to a listed node.
pub fn another_reference(search: &Search, place: u32) -> Cost {
    let (outline, block) = (search.evidence.outline, search.block_of(place));
    let (sees_all, weights) = (outline.sees_all(block), search.evidence.weights);
    match outline.blocks[block].role {
        Role::Resource if sees_all => weights.extra_of_resource_in_whole_module,
        Role::Data if sees_all => weights.extra_of_data_in_whole_module,
        Role::Local if sees_all => weights.extra_of_local_in_whole_module,
        Role::Start => weights.extra_of_module_start,
        Role::Resource | Role::Data | Role::Opaque => weights.extra_of_resource,
        Role::Local | Role::Output | Role::Provider => weights.extra_of_value,
        Role::Variable | Role::Validation | Role::End => weights.extra_of_variable,
    }
}

/// Where all of a module is listed, its main resource takes most of the inputs, and the others a few each.
fn fan_out_cost(search: &Search, place: u32, children: u32) -> Cost {
    let (outline, block) = (search.evidence.outline, search.block_of(place));
    if !outline.blocks[block].role.is_resource() || !outline.sees_all(block) {
        return 0;
    }
    let weights = search.evidence.weights;
    percent(weights.extra_growth, ln(children))
        - weights.extra_of_main_resource * Cost::from(is_main(&outline.blocks[block]))
}

/// What the search does on meeting a node.
#[derive(Clone, Copy)]
struct Arrival {
    /// The cost of its waiting for no later node.
    turns_back: Cost,
    /// The cost of its waiting for the next, over that of the wait.
    goes_on: Cost,
}

impl Arrival {
    fn at(search: &Search, place: u32) -> Arrival {
        let weights = search.evidence.weights;
        let has_exit = search.settled.neighbors_slice(place).first().is_some_and(|&first| first < place);
        let refers_to_none = match search.evidence.outline.blocks[search.block_of(place)].role {
            Role::Validation | Role::End if has_exit => return Arrival { turns_back: 0, goes_on: 0 },
            Role::Variable | Role::Start if has_exit => weights.dead_end_at_variable,
            _ if search.evidence.listing.truncated => weights.dead_end_if_cut_off,
            _ if has_exit => weights.dead_end_with_exit,
            _ => IMPLAUSIBLE,
        };
        let costs: Vec<_> = super::exits::earlier(search, place).filter_map(|to| search.cost(place, to)).collect();
        let least = costs.iter().copied().min().unwrap_or(IMPLAUSIBLE);
        let refers_back = least - ln(costs.iter().filter(|&&cost| cost < least + 100).count() as u32);
        // A node that is bound to refer back is less likely to refer to the next as well.
        let goes_on = (-refers_back).min(another_reference(search, place) + weights.go_on_despite_exit).max(0);
        // Without a settled exit, not every earlier node will do as one.
        let turns_back =
            refers_back.min(refers_to_none).max(0) + if has_exit { 0 } else { weights.dead_end_without_exit };
        Arrival { turns_back, goes_on }
    }
}
