//! Loops outside Terraform's graph: those of `moved` blocks, and those that an error lists in words of its own.

use std::convert::Infallible;

use itertools::Itertools;

use super::{Context, Found};
use crate::cut;
use crate::edit::Declared;
use crate::evidence::{Certainty, Reason};
use crate::model::clues::{ListedLoop, LoopKind};
use crate::rebuild::{MoveLoop, loops_of_moves};
use crate::report::{Cut, Edge};
use crate::source::Location;
use crate::terraform::address::{Address, Node, Object, join};

pub type Finding = super::Finding<Subject, LoopKind, Remedy, Infallible>;
type Fix = super::Fix<Remedy, Infallible>;

pub struct Subject {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub cut: Cut,
}

pub enum Remedy {
    /// Remove these waits, each as two indexes of nodes.
    RemoveWaits(Vec<(u32, u32)>),
    /// Remove the blocks that move from these nodes.
    RemoveMoves(Vec<u32>),
    /// Remove the block that moves from whichever address is declared.
    KeepDeclared,
}

/// The error does not say which of its steps waits for which.
pub struct OrderIsGuessed;

pub fn find(context: &Context) -> Found<Finding, OrderIsGuessed> {
    let configured = context.config.map(loops_of_moves).unwrap_or_default();
    let in_cycles = if context.clues.loops.is_empty() { Vec::new() } else { context.graph.components() };
    // The configuration tells more of the same loop.
    let is_told = |listed: &&ListedLoop| match listed.kind {
        LoopKind::Moves => !configured.is_empty(),
        LoopKind::TestRuns | LoopKind::TestVariables | LoopKind::Stack | LoopKind::KeyProviders => false,
        LoopKind::Action | LoopKind::StaticValues | LoopKind::Expressions => {
            let first = Node::parse(&listed.steps[0].0).address.without_keys();
            in_cycles.iter().flat_map(|component| &component.nodes).any(|node| node.address == first)
        }
    };
    let listed = context.clues.loops.iter().filter(|listed| !is_told(listed)).collect_vec();
    let gaps = Vec::from_iter(listed.iter().any(|listed| !listed.is_ordered).then_some(OrderIsGuessed));
    let findings = configured.iter().map(|moves| of_moves(context, moves));
    Found { findings: findings.chain(listed.iter().map(|listed| of_error(context, listed))).collect(), gaps }
}

fn of_error(context: &Context, listed: &ListedLoop) -> Finding {
    let certainty = if listed.is_ordered { Certainty::Observed } else { Certainty::Inferred };
    let (length, nodes) = (listed.steps.len() as u32, listed.steps.iter().map(|(name, _)| Node::parse(name)).collect());
    let edges = listed.steps.iter().zip(0..).map(|((_, at), from)| {
        let at = at.as_ref().map(|at| Location::reported(&at.file, at.line));
        edge(listed.kind, (from, (from + 1) % length), certainty, at)
    });
    let subject = subject(context, nodes, edges.collect(), |edge| edge.from + 1 == length);
    let cut = subject.cut.edges.iter().map(|&edge| &subject.edges[edge as usize]);
    let fix = match listed.kind {
        LoopKind::Moves => Fix::new(Remedy::KeepDeclared),
        _ => Fix::new(Remedy::RemoveWaits(cut.filter(|_| listed.is_ordered).map(|it| (it.from, it.to)).collect())),
    };
    finding(subject, listed.kind, Certainty::Observed, fix)
}

/// Terraform refuses to move from an address that is declared, so that is where the loop is best cut.
fn of_moves(context: &Context, MoveLoop { module, path, moves, order }: &MoveLoop) -> Finding {
    let declaration = |from: &Address| match from.module.first() {
        Some(call) if from.object == Object::Module => module.item(&format!("module.{}", call.name)),
        Some(_) => None,
        None => module.item(&from.object.to_string()),
    };
    let nodes = moves.iter().map(|block| Node::parse(&join(path, &block.from.to_string()))).collect();
    let at = |index: u32| module.locate(moves[index as usize].span);
    let edges = order.iter().map(|&pair| edge(LoopKind::Moves, pair, Certainty::Derived, Some(at(pair.0)))).collect();
    let subject = subject(context, nodes, edges, |edge| declaration(&moves[edge.from as usize].from).is_some());
    let removed = subject.cut.edges.iter().map(|&edge| subject.edges[edge as usize].from).unique().collect_vec();
    let remove = |&index: &u32| {
        let block = moves[index as usize];
        // With a key, the instance may or may not be one that is declared.
        let is_block = block.from.key_at(block.from.places() - 1).is_none();
        Declared::new(module, declaration(&block.from).filter(|_| is_block)?)?.remove(block.span)
    };
    let edits = removed.iter().map(remove).collect::<Option<crate::edit::Edits>>().and_then(|edits| edits.by_file());
    let locations = removed.iter().map(|&index| at(index)).collect();
    let fix = match edits {
        Some(edits) => Fix { edits, locations, ..Fix::new(Remedy::RemoveMoves(removed)) },
        None => Fix::new(Remedy::KeepDeclared),
    };
    finding(subject, LoopKind::Moves, Certainty::Derived, fix)
}

fn edge(kind: LoopKind, (from, to): (u32, u32), certainty: Certainty, at: Option<Location>) -> Edge {
    let reason = if kind == LoopKind::Moves { Reason::MovedTo } else { Reason::Unknown };
    Edge { from, to, reason, certainty, likelihood: None, locations: Vec::from_iter(at), via: None }
}

fn subject(context: &Context, nodes: Vec<Node>, edges: Vec<Edge>, is_best_cut: impl Fn(&Edge) -> bool) -> Subject {
    let pairs = edges.iter().map(|edge| (edge.from, edge.to)).collect_vec();
    let reluctance = edges.iter().map(|edge| u8::from(!is_best_cut(edge))).collect_vec();
    let solution = cut::fewest_edges(nodes.len(), &pairs, &reluctance, context.deadline);
    Subject {
        nodes,
        edges,
        cut: Cut { edges: solution.chosen, optimal: solution.optimal, lower_bound: solution.lower_bound },
    }
}

fn finding(subject: Subject, cause: LoopKind, certainty: Certainty, fix: Fix) -> Finding {
    let location = fix.locations.iter().chain(subject.edges.iter().flat_map(|edge| &edge.locations)).next().cloned();
    Finding { subject, cause, certainty, location, fixes: vec![fix], prevention: None }
}
