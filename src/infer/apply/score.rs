//! How well a set of facts explains the names and their order.

use super::facts::{Facts, Kind};
use super::links::Graph;
use super::rule_table::STORED;
use super::set::Set;
use super::setup::{DestroyGroup, EraRules, Setup};
use crate::infer::cost::{Cost, ln};
use crate::infer::weights::Weights;
use crate::model::clues::Order;
use crate::terraform::behaviour::Behaviour;
use crate::terraform::behaviour::Switch::*;

#[derive(Clone, Copy)]
pub struct Score<const W: usize> {
    pub cost: Cost,
    /// How many things Terraform could not have printed.
    pub violations: Cost,
    /// The nodes at which they show.
    pub violating: Set<W>,
}

impl<const W: usize> Score<W> {
    const CLEAN: Self = Score { cost: 0, violations: 0, violating: Set::EMPTY };

    pub fn with_penalty(&self, penalty: Cost) -> Cost {
        self.cost + self.violations * penalty
    }

    fn add_violation(&mut self, at: Set<W>) {
        self.violations += 1;
        self.violating |= at;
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

pub struct Scorer<'a, const W: usize> {
    setup: &'a Setup<'a, W>,
    weights: &'a Weights,
    pub graph: Graph<'a, W>,
    stack: Vec<Open<W>>,
}

impl<'a, const W: usize> Scorer<'a, W> {
    pub fn new(setup: &'a Setup<'a, W>) -> Scorer<'a, W> {
        Scorer { setup, weights: setup.evidence.weights, graph: Graph::new(setup), stack: Vec::new() }
    }

    /// `None` if the facts are impossible.
    pub fn score(&mut self, facts: &Facts<W>) -> Option<Score<W>> {
        self.graph.build(facts)?;
        let mut score = self.score_order(facts.first);
        let era = &self.setup.eras[facts.era].era;
        score.cost += era.cost + self.weights.contradicted_wait * self.graph.contradictions as Cost;
        score.cost += facts.dependencies.iter().map(|link| link.cost).sum::<Cost>();
        for group in &self.setup.destroy_groups {
            score.cost += self.group_cost(group, facts.last.meets(group.nodes), era.behaviour)?;
        }
        score.cost += self.rarity_cost(facts);
        if era.behaviour.has(BlockAwaitsReferences) && !self.setup.evidence.listing.truncated {
            self.check_expansions(facts, &mut score);
        }
        Some(score)
    }

    fn group_cost(&self, group: &DestroyGroup<W>, goes_last: bool, behaviour: Behaviour) -> Option<Cost> {
        let (setup, nodes) = (self.setup, self.setup.blocks[group.block].nodes);
        if !behaviour.has(PlainDestroyCanGoLast) {
            return (!goes_last).then_some(0);
        }
        Some(match (goes_last, group.nodes.meets(setup.replaced)) {
            // Only up to 0.11 is this how a replacement with create_before_destroy is spelled.
            (true, true) if behaviour.has(ReplacementDeposes) => self.weights.last_replacement_not_deposed,
            (true, true) => self.weights.last_replacement,
            (false, true) => 0,
            (_, false) if nodes.meets(setup.deposed) => {
                self.weights.first_removal_beside_deposed * Cost::from(!goes_last)
            }
            (true, false) if nodes.meets(setup.replaced) => self.weights.last_removal_beside_replacement,
            (_, false) => self.weights.last_removal * Cost::from(goes_last),
        })
    }

    /// What is possible, but is not how most changes go.
    fn rarity_cost(&self, facts: &Facts<W>) -> Cost {
        let (setup, EraRules { era, rules, .. }) = (self.setup, &self.setup.eras[facts.era]);
        let (first, changes) = (setup.destroys - facts.last, setup.changes);
        let (mut cost, mut inherits_in_state) = (0, Set::EMPTY);
        for (block, links) in setup.blocks.iter().zip(&self.graph.links) {
            if block.nodes.meets(facts.last) {
                inherits_in_state |= links.dependencies[STORED];
            }
            if !block.nodes.meets(changes) {
                continue;
            }
            // `create_before_destroy` spreads to dependencies, so this deposed object is left from an earlier run.
            if block.nodes.meets(setup.deposed) && links.configured.meets(first & setup.replaced) {
                cost += self.weights.deposed_in_earlier_run;
            }
            // One edit usually sets off all the changes.
            if !links.configured.meets(changes) {
                cost += self.weights.change_without_upstream_change;
            }
        }
        if era.behaviour.has(CbdSpreadsInApplyGraph) && self.graph.escapes_spreading() {
            cost += self.weights.setting_did_not_spread;
        }
        if rules.removal_keeps_setting && inherits_in_state.meets(first - setup.replaced) {
            cost += self.weights.removal_without_inherited_setting;
        }
        // Most waits that would close a loop through a provider are left out.
        if era.behaviour.has(SkipsLoopsAcrossProviders) && !setup.providers.is_empty() {
            cost += self.weights.loop_through_provider;
        }
        cost
    }

    /// A block's `(expand)` waits for all that the block names, so it is listed if it lies on a loop.
    fn check_expansions(&self, facts: &Facts<W>, score: &mut Score<W>) {
        let (blocks, live) = (&self.setup.blocks, self.setup.all - self.setup.destroys);
        for link in facts.dependencies.iter().filter(|link| link.kind.is_configured() && link.kind != Kind::Fixed) {
            let (dependent, dependency) = link.ends();
            let passes_unlisted = blocks[dependent].lacks_expansion || !link.refers || !blocks[dependency].is_live;
            let below = blocks[dependency].nodes | self.graph.links[dependency].configured;
            if blocks[dependent].is_live && passes_unlisted && below.meets(live) {
                score.add_violation(blocks[dependent].nodes);
            }
        }
    }

    fn score_order(&mut self, first: usize) -> Score<W> {
        let (count, listing) = (self.setup.steps.len(), self.setup.evidence.listing);
        let listed = (first..count).chain(0..first);
        if listing.order != Order::Unknown && !self.setup.is_folded() {
            return self.search(listed);
        }
        let mut score = Score { cost: 0, ..self.search(self.any_search().into_iter()) };
        // With instances left out, the order is only a hint.
        if listing.order != Order::Unknown {
            score.cost = self.search(listed).with_penalty(self.weights.disorder_if_folded);
        }
        score
    }

    /// An order in which a search can meet the nodes.
    fn any_search(&self) -> Vec<usize> {
        let (mut order, mut stack, mut unmet) = (Vec::new(), Vec::<usize>::new(), self.setup.all);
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

    /// Replays the search. Each choice of a successor has a cost, and each step that it could not have made is a violation.
    fn search(&mut self, order: impl Iterator<Item = usize>) -> Score<W> {
        let (mut score, mut met) = (Score::CLEAN, Set::EMPTY);
        let truncated = self.setup.evidence.listing.truncated;
        for place in order {
            match self.stack.iter().rposition(|open| open.waits.has(place)) {
                Some(parent) => {
                    self.leave(parent + 1, met, &mut score);
                    score.cost += ln((self.stack[parent].waits - met).len());
                }
                None if self.stack.is_empty() => {}
                None if truncated => {
                    self.leave(0, met, &mut score);
                    score.cost += self.weights.waiter_cut_off;
                }
                None => score.add_violation(Set::of(place)),
            }
            let waits = self.graph.waits[place];
            if truncated && self.stack.iter().any(|open| waits.has(open.place)) {
                score.cost += self.weights.loop_despite_cut_off;
            }
            self.stack.push(Open { place, waits, earlier: met, exits: waits });
            met |= Set::of(place);
        }
        self.leave(0, met, &mut score);
        score
    }

    /// Leaves nodes until `depth` are open.
    fn leave(&mut self, depth: usize, met: Set<W>, score: &mut Score<W>) {
        while self.stack.len() > depth
            && let Some(open) = self.stack.pop()
        {
            if !(open.waits - met).is_empty() {
                score.add_violation(Set::of(open.place));
            }
            let Some(parent) = self.stack.last_mut() else { break };
            parent.exits |= open.exits;
            if !open.exits.meets(open.earlier) && !self.setup.evidence.listing.truncated {
                score.add_violation(Set::of(open.place));
            }
        }
    }
}
