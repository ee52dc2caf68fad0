//! How well a set of facts explains the names and their order.

use super::facts::{Facts, Kind};
use super::links::Graph;
use super::rulebook::STORED;
use super::set::Set;
use super::stage::{Flag, Stage};
use crate::infer::cost::{Cost, ln};
use crate::model::clues::Order;
use crate::terraform::ordering;
use crate::terraform::release::Release;

/// The cost of each wait that other inputs contradict or add.
const CONTRADICTION: Cost = 250;
/// In a paste that was cut off, the cost of a node that only a missing one waits for.
const CUT_OFF: Cost = 400;
/// In such a paste, the cost of a wait that closes a loop. The loop may well run through the missing names.
const UNPROVEN_LOOP: Cost = 150;

#[derive(Clone, Copy)]
pub struct Verdict<const W: usize> {
    pub cost: Cost,
    /// How many things Terraform could not have printed.
    pub faults: Cost,
    /// The nodes at which they show.
    pub faulty: Set<W>,
}

impl<const W: usize> Verdict<W> {
    const CLEAN: Self = Verdict { cost: 0, faults: 0, faulty: Set::EMPTY };

    pub fn energy(&self, penalty: Cost) -> Cost {
        self.cost + self.faults * penalty
    }

    fn fault(&mut self, at: Set<W>) {
        self.faults += 1;
        self.faulty |= at;
    }
}

/// A node that the search has not left.
#[derive(Clone, Copy)]
struct Open<const W: usize> {
    place: usize,
    waits: Set<W>,
    /// The nodes that were met before it.
    earlier: Set<W>,
    /// All that it and the nodes under it wait for.
    exits: Set<W>,
}

pub struct Judge<'a, const W: usize> {
    stage: &'a Stage<'a, W>,
    pub graph: Graph<'a, W>,
    stack: Vec<Open<W>>,
}

impl<'a, const W: usize> Judge<'a, W> {
    pub fn new(stage: &'a Stage<'a, W>) -> Judge<'a, W> {
        Judge { stage, graph: Graph::new(stage), stack: Vec::new() }
    }

    /// `None` if the facts are impossible.
    pub fn judge(&mut self, facts: &Facts<W>) -> Option<Verdict<W>> {
        self.graph.build(facts)?;
        let mut verdict = self.judge_order(facts.first);
        let era = self.stage.eras[facts.era].era;
        verdict.cost += era.cost + CONTRADICTION * self.graph.contradictions as Cost;
        verdict.cost += facts.ties.iter().map(|tie| tie.cost).sum::<Cost>();
        for flag in &self.stage.flags {
            verdict.cost += self.flag_cost(flag, facts.last.meets(flag.nodes), era.release)?;
        }
        verdict.cost += self.habit_cost(facts, era.release);
        if era.release.since(1, 6, 0) && !self.stage.evidence.puzzle.truncated {
            self.check_expansions(facts, &mut verdict);
        }
        Some(verdict)
    }

    fn flag_cost(&self, flag: &Flag<W>, goes_last: bool, release: Release) -> Option<Cost> {
        let (stage, nodes) = (self.stage, self.stage.blocks[flag.block].nodes);
        if !ordering::plain_destroy_can_go_last(release) {
            return (!goes_last).then_some(0);
        }
        Some(match (goes_last, flag.nodes.meets(stage.replaced)) {
            // Only up to 0.11 is this how a replacement with create_before_destroy is spelled.
            (true, true) if release.since(0, 12, 0) => 600,
            (true, true) => 70,
            (false, true) => 0,
            (_, false) if nodes.meets(stage.deposed) => 250 * Cost::from(!goes_last),
            (true, false) if nodes.meets(stage.replaced) => 150,
            (_, false) => 70 * Cost::from(goes_last),
        })
    }

    /// What is possible, but is not how most changes go.
    fn habit_cost(&self, facts: &Facts<W>, release: Release) -> Cost {
        let stage = self.stage;
        let (first, changes) = (stage.destroys - facts.last, stage.changes);
        let (mut cost, mut flagged_in_state) = (0, Set::EMPTY);
        for (block, links) in stage.blocks.iter().zip(&self.graph.links) {
            if block.nodes.meets(facts.last) {
                flagged_in_state |= links.dependencies[STORED];
            }
            if !block.nodes.meets(changes) {
                continue;
            }
            // The flag spreads to dependencies, so this deposed object is left from an earlier run.
            if block.nodes.meets(stage.deposed) && links.configured.meets(first & stage.replaced) {
                cost += 270;
            }
            // One edit usually sets off all the changes.
            if !links.configured.meets(changes) {
                cost += 170;
            }
        }
        // From 0.14 a removed instance keeps the flag that had spread to it.
        if release.since(0, 14, 0) && flagged_in_state.meets(first - stage.replaced) {
            cost += 300;
        }
        // From 1.3.1 most waits that would close a loop through a provider are left out.
        if release.since(1, 3, 1) && !stage.providers.is_empty() {
            cost += 100;
        }
        cost
    }

    /// From 1.6 a block's `(expand)` waits for all that the block names, so it is listed if it lies on a loop.
    fn check_expansions(&self, facts: &Facts<W>, verdict: &mut Verdict<W>) {
        let (blocks, live) = (&self.stage.blocks, self.stage.all - self.stage.destroys);
        for tie in facts.ties.iter().filter(|tie| tie.kind.is_configured() && tie.kind != Kind::Fixed) {
            let (dependent, dependency) = tie.ends();
            let passes_unlisted = blocks[dependent].lacks_expansion || !tie.refers || !blocks[dependency].is_live;
            let below = blocks[dependency].nodes | self.graph.links[dependency].configured;
            if blocks[dependent].is_live && passes_unlisted && below.meets(live) {
                verdict.fault(blocks[dependent].nodes);
            }
        }
    }

    fn judge_order(&mut self, first: usize) -> Verdict<W> {
        let (count, puzzle) = (self.stage.steps.len(), self.stage.evidence.puzzle);
        let listed = (first..count).chain(0..first);
        if puzzle.order != Order::Unknown && !self.stage.is_folded() {
            return self.search(listed);
        }
        let mut verdict = Verdict { cost: 0, ..self.search(self.any_search().into_iter()) };
        // With instances left out, the order is only a hint.
        if puzzle.order != Order::Unknown {
            verdict.cost = self.search(listed).energy(150);
        }
        verdict
    }

    /// An order in which a search can meet the nodes.
    fn any_search(&self) -> Vec<usize> {
        let (mut order, mut stack, mut unmet) = (Vec::new(), Vec::<usize>::new(), self.stage.all);
        while !unmet.is_empty() {
            let Some(next) = stack.last().map_or(unmet, |&top| self.graph.waits[top] & unmet).first() else {
                stack.pop();
                continue;
            };
            unmet = unmet - Set::of(next);
            order.push(next);
            stack.push(next);
        }
        order
    }

    /// Replays the search. Each choice of a successor has a cost, and each step that it could not have made is a fault.
    fn search(&mut self, order: impl Iterator<Item = usize>) -> Verdict<W> {
        let (mut verdict, mut met) = (Verdict::CLEAN, Set::EMPTY);
        let truncated = self.stage.evidence.puzzle.truncated;
        for place in order {
            match self.stack.iter().rposition(|open| open.waits.has(place)) {
                Some(parent) => {
                    self.leave(parent + 1, met, &mut verdict);
                    verdict.cost += ln((self.stack[parent].waits - met).len());
                }
                None if self.stack.is_empty() => {}
                None if truncated => {
                    self.leave(0, met, &mut verdict);
                    verdict.cost += CUT_OFF;
                }
                None => verdict.fault(Set::of(place)),
            }
            let waits = self.graph.waits[place];
            if truncated && self.stack.iter().any(|open| waits.has(open.place)) {
                verdict.cost += UNPROVEN_LOOP;
            }
            self.stack.push(Open { place, waits, earlier: met, exits: waits });
            met |= Set::of(place);
        }
        self.leave(0, met, &mut verdict);
        verdict
    }

    /// Leaves nodes until `depth` are open.
    fn leave(&mut self, depth: usize, met: Set<W>, verdict: &mut Verdict<W>) {
        while self.stack.len() > depth
            && let Some(open) = self.stack.pop()
        {
            if !(open.waits - met).is_empty() {
                verdict.fault(Set::of(open.place));
            }
            let Some(parent) = self.stack.last_mut() else { break };
            parent.exits |= open.exits;
            if !open.exits.meets(open.earlier) && !self.stage.evidence.puzzle.truncated {
                verdict.fault(Set::of(open.place));
            }
        }
    }
}
