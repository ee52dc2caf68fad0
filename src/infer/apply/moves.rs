//! Small random changes to a set of facts.

use fastrand::Rng;

use super::facts::{Dependency, Facts, Kind};
use super::set::Set;
use super::setup::Setup;
use crate::infer::cost::{Cost, ln};
use crate::model::clues::Order;
use crate::terraform::behaviour::Switch;

/// The kinds that a new dependency may have, each about as often as it occurs.
const KINDS: [Kind; 12] = {
    use Kind::{Added, AtDestroy, Counted, Direct, Indirect, Removed};
    [Direct, Direct, Direct, Direct, Direct, Direct, Indirect, Indirect, Removed, Added, Counted, AtDestroy]
};

pub struct Proposer<'a, const W: usize> {
    setup: &'a Setup<'a, W>,
    pub rng: Rng,
}

impl<'a, const W: usize> Proposer<'a, W> {
    pub fn new(setup: &'a Setup<'a, W>) -> Proposer<'a, W> {
        Proposer { setup, rng: Rng::with_seed(1) }
    }

    /// The same on 32 and 64 bits, unlike a random `usize`.
    fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.rng.u32(..)) * count as u64) >> 32) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Changes the facts. Returns how much likelier the change was than its undoing, or `None` if it came to nothing.
    pub fn change(&mut self, facts: &mut Facts<W>, violating: Set<W>) -> Option<Cost> {
        if !violating.is_empty() && self.below(4) == 0 {
            return self.fix_violation(facts, violating).map(|()| 0);
        }
        let done = match self.below(32) {
            0..5 => return self.add(facts),
            5..10 => return self.remove(facts),
            10..12 => return self.retype(facts),
            12..18 => self.move_end(facts),
            18 => self.replace_reference(facts),
            19..21 => self.reverse(facts),
            21..24 => self.swap_blocks(facts),
            24..27 => self.relocate(facts),
            27..29 => self.flip(facts),
            29..31 => self.change_era(facts),
            _ if self.setup.evidence.listing.order == Order::Rotated => self.rotate(facts),
            _ => self.move_end(facts),
        };
        done.map(|()| 0)
    }

    /// Takes out a dependency that is a guess.
    fn take(&mut self, facts: &mut Facts<W>) -> Option<Dependency> {
        let guesses = facts.dependencies.len() - self.setup.fixed_dependencies.len();
        let rank = self.below(guesses);
        let mut indexes = (0..facts.dependencies.len()).filter(|&index| facts.dependencies[index].kind != Kind::Fixed);
        indexes.nth(rank).map(|index| facts.dependencies.remove(index))
    }

    /// How much likelier it is that this dependency is removed from the facts than that it is added to the rest.
    fn removal_odds(&self, facts_with_it: usize, kind: Kind) -> Cost {
        let guesses = facts_with_it - self.setup.fixed_dependencies.len();
        ln(self.setup.pairs.len() as u32) + kind_cost(kind) - ln(guesses as u32)
    }

    fn add(&mut self, facts: &mut Facts<W>) -> Option<Cost> {
        let ((dependent, dependency), kind) = (self.pick(&self.setup.pairs)?, self.pick(&KINDS)?);
        facts.add(self.setup.link(dependent, dependency, kind)?)?;
        Some(-self.removal_odds(facts.dependencies.len(), kind))
    }

    fn remove(&mut self, facts: &mut Facts<W>) -> Option<Cost> {
        let link = self.take(facts)?;
        Some(self.removal_odds(facts.dependencies.len() + 1, link.kind))
    }

    fn retype(&mut self, facts: &mut Facts<W>) -> Option<Cost> {
        let link = self.take(facts)?;
        let kind = self.pick(&KINDS).filter(|&kind| kind != link.kind)?;
        facts.add(self.setup.link(link.ends().0, link.ends().1, kind)?)?;
        Some(kind_cost(link.kind) - kind_cost(kind))
    }

    fn move_end(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let link = self.take(facts)?;
        let ((dependent, dependency), other) = (link.ends(), self.below(self.setup.blocks.len()));
        let ends = if self.rng.bool() { (other, dependency) } else { (dependent, other) };
        facts.add(self.setup.link_or_indirect(ends.0, ends.1, link.kind).filter(|_| ends != link.ends())?)
    }

    fn reverse(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let link = self.take(facts)?;
        facts.add(self.setup.link_or_indirect(link.ends().1, link.ends().0, link.kind)?)
    }

    /// One reference is replaced by another, or that is undone. Either half alone would be impossible or useless.
    fn replace_reference(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let link = self.take(facts)?;
        let (dependent, dependency) = link.ends();
        if link.kind == Kind::Removed {
            let added = facts.dependencies.iter().position(|link| link.kind == Kind::Added)?;
            facts.dependencies.remove(added);
            return facts.add(self.setup.link_or_indirect(dependent, dependency, Kind::Direct)?);
        }
        facts.add(self.setup.link(dependent, dependency, Kind::Removed)?)?;
        let (from, to) = self.pick(&self.setup.pairs)?;
        let (from, to) = self.pick(&[(dependency, dependent), (dependency, to), (from, dependent)])?;
        facts.add(self.setup.link(from, to, Kind::Added)?)
    }

    /// Two blocks trade all their dependencies. Half the time one depends on the other.
    fn swap_blocks(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let (a, b) =
            if self.rng.bool() { self.pick(&facts.dependencies)?.ends() } else { self.pick(&self.setup.pairs)? };
        let swap = |block| {
            if block == a {
                b
            } else if block == b {
                a
            } else {
                block
            }
        };
        for link in facts.dependencies.iter_mut().filter(|link| link.kind != Kind::Fixed) {
            let (dependent, dependency) = link.ends();
            *link = self.setup.link_or_indirect(swap(dependent), swap(dependency), link.kind)?;
        }
        Some(())
    }

    /// Takes a block out of one chain of dependencies and puts it into another.
    fn relocate(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let above = self.take(facts)?;
        let (dependent, block) = above.ends();
        let below = facts.dependencies.iter().position(|link| link.ends().0 == block && link.kind != Kind::Fixed)?;
        let below = facts.dependencies.remove(below);
        facts.add(self.setup.link_or_indirect(dependent, below.ends().1, above.kind)?)?;
        let split = self.take(facts)?;
        facts.add(self.setup.link_or_indirect(split.ends().0, block, split.kind)?)?;
        facts.add(self.setup.link_or_indirect(block, split.ends().1, below.kind)?)
    }

    fn flip(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let nodes = self.setup.destroy_groups.get(self.below(self.setup.destroy_groups.len()))?.nodes;
        facts.last = if facts.last.meets(nodes) { facts.last - nodes } else { facts.last | nodes };
        Some(())
    }

    fn change_era(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let (before, eras) = (facts.era, &self.setup.eras);
        facts.era = Some(self.below(eras.len())).filter(|&era| era != before)?;
        let can_go_last = |era: usize| eras[era].era.behaviour.has(Switch::PlainDestroyCanGoLast);
        if can_go_last(before) != can_go_last(facts.era) {
            facts.last = self.setup.usual_last(facts.era);
        }
        Some(())
    }

    fn rotate(&mut self, facts: &mut Facts<W>) -> Option<()> {
        facts.first = self.below(self.setup.steps.len());
        Some(())
    }

    /// Joins the block of a node with a violation to that of a node listed near it, perhaps in place of another dependency.
    fn fix_violation(&mut self, facts: &mut Facts<W>, violating: Set<W>) -> Option<()> {
        let (steps, rank) = (&self.setup.steps, self.below(violating.len() as usize));
        let place = violating.iter().nth(rank)?;
        let reach = self.pick(&[1, 2, 6, steps.len()])?.min(steps.len());
        let other = (place + steps.len() - 1 - self.below(reach)) % steps.len();
        let (a, b) = (steps[place].block, steps[other].block);
        let (dependent, dependency) = if self.rng.bool() { (a, b) } else { (b, a) };
        if self.below(3) == 0 {
            let touches = |link: &Dependency| link.kind != Kind::Fixed && (link.ends().0 == a || link.ends().1 == a);
            let rank = self.below(facts.dependencies.iter().filter(|link| touches(link)).count());
            let index = (0..facts.dependencies.len()).filter(|&index| touches(&facts.dependencies[index])).nth(rank)?;
            facts.dependencies.remove(index);
        }
        facts.add(self.setup.link_or_indirect(dependent, dependency, self.pick(&KINDS)?)?)
    }
}

/// The cost of drawing this kind.
fn kind_cost(kind: Kind) -> Cost {
    ln(KINDS.len() as u32) - ln(KINDS.iter().filter(|&&other| other == kind).count() as u32)
}
