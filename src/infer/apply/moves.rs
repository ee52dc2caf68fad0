//! Small random changes to a set of facts.

use fastrand::Rng;

use super::facts::{Facts, Kind, Tie};
use super::set::Set;
use super::stage::Stage;
use crate::infer::cost::{Cost, ln};
use crate::model::clues::Order;
use crate::terraform::ordering;

/// The kinds that a new tie may have, each about as often as it occurs.
const KINDS: [Kind; 12] = {
    use Kind::{AtDestroy, Counted, Direct, Former, Fresh, Indirect};
    [Direct, Direct, Direct, Direct, Direct, Direct, Indirect, Indirect, Former, Fresh, Counted, AtDestroy]
};

pub struct Mover<'a, const W: usize> {
    stage: &'a Stage<'a, W>,
    pub rng: Rng,
}

impl<'a, const W: usize> Mover<'a, W> {
    pub fn new(stage: &'a Stage<'a, W>) -> Mover<'a, W> {
        Mover { stage, rng: Rng::with_seed(1) }
    }

    /// The same on 32 and 64 bits, unlike a random `usize`.
    fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.rng.u32(..)) * count as u64) >> 32) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }

    /// Changes the facts. Returns how much likelier the change was than its undoing, or `None` if it came to nothing.
    pub fn change(&mut self, facts: &mut Facts<W>, faulty: Set<W>) -> Option<Cost> {
        if !faulty.is_empty() && self.below(4) == 0 {
            return self.mend(facts, faulty).map(|()| 0);
        }
        let done = match self.below(32) {
            0..5 => return self.add(facts),
            5..10 => return self.remove(facts),
            10..12 => return self.retype(facts),
            12..18 => self.move_end(facts),
            18 => self.turn_round(facts),
            19..21 => self.reverse(facts),
            21..24 => self.swap_blocks(facts),
            24..27 => self.relocate(facts),
            27..29 => self.flip(facts),
            29..31 => self.change_era(facts),
            _ if self.stage.evidence.puzzle.order == Order::Rotated => self.rotate(facts),
            _ => self.move_end(facts),
        };
        done.map(|()| 0)
    }

    /// Takes out a tie that is a guess.
    fn take(&mut self, facts: &mut Facts<W>) -> Option<Tie> {
        let guesses = facts.ties.len() - self.stage.fixed_ties.len();
        let rank = self.below(guesses);
        let mut indexes = (0..facts.ties.len()).filter(|&index| facts.ties[index].kind != Kind::Fixed);
        indexes.nth(rank).map(|index| facts.ties.remove(index))
    }

    /// How much likelier it is that this tie is removed from the facts than that it is added to the rest.
    fn removal_odds(&self, facts_with_it: usize, kind: Kind) -> Cost {
        let guesses = facts_with_it - self.stage.fixed_ties.len();
        ln(self.stage.pairs.len() as u32) + kind_cost(kind) - ln(guesses as u32)
    }

    fn add(&mut self, facts: &mut Facts<W>) -> Option<Cost> {
        let ((dependent, dependency), kind) = (self.pick(&self.stage.pairs)?, self.pick(&KINDS)?);
        facts.add(self.stage.tie(dependent, dependency, kind)?)?;
        Some(-self.removal_odds(facts.ties.len(), kind))
    }

    fn remove(&mut self, facts: &mut Facts<W>) -> Option<Cost> {
        let tie = self.take(facts)?;
        Some(self.removal_odds(facts.ties.len() + 1, tie.kind))
    }

    fn retype(&mut self, facts: &mut Facts<W>) -> Option<Cost> {
        let tie = self.take(facts)?;
        let kind = self.pick(&KINDS).filter(|&kind| kind != tie.kind)?;
        facts.add(self.stage.tie(tie.ends().0, tie.ends().1, kind)?)?;
        Some(kind_cost(tie.kind) - kind_cost(kind))
    }

    fn move_end(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let tie = self.take(facts)?;
        let ((dependent, dependency), other) = (tie.ends(), self.below(self.stage.blocks.len()));
        let ends = if self.rng.bool() { (other, dependency) } else { (dependent, other) };
        facts.add(self.stage.loose_tie(ends.0, ends.1, tie.kind).filter(|_| ends != tie.ends())?)
    }

    fn reverse(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let tie = self.take(facts)?;
        facts.add(self.stage.loose_tie(tie.ends().1, tie.ends().0, tie.kind)?)
    }

    /// One reference is replaced by another, or that is undone. Either half alone would be impossible or useless.
    fn turn_round(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let tie = self.take(facts)?;
        let (dependent, dependency) = tie.ends();
        if tie.kind == Kind::Former {
            let fresh = facts.ties.iter().position(|tie| tie.kind == Kind::Fresh)?;
            facts.ties.remove(fresh);
            return facts.add(self.stage.loose_tie(dependent, dependency, Kind::Direct)?);
        }
        facts.add(self.stage.tie(dependent, dependency, Kind::Former)?)?;
        let (from, to) = self.pick(&self.stage.pairs)?;
        let (from, to) = self.pick(&[(dependency, dependent), (dependency, to), (from, dependent)])?;
        facts.add(self.stage.tie(from, to, Kind::Fresh)?)
    }

    /// Two blocks trade all their ties. Half the time they are tied to each other.
    fn swap_blocks(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let (a, b) = if self.rng.bool() { self.pick(&facts.ties)?.ends() } else { self.pick(&self.stage.pairs)? };
        let swap = |block| {
            if block == a {
                b
            } else if block == b {
                a
            } else {
                block
            }
        };
        for tie in facts.ties.iter_mut().filter(|tie| tie.kind != Kind::Fixed) {
            let (dependent, dependency) = tie.ends();
            *tie = self.stage.loose_tie(swap(dependent), swap(dependency), tie.kind)?;
        }
        Some(())
    }

    /// Takes a block out of one chain of ties and puts it into another.
    fn relocate(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let above = self.take(facts)?;
        let (dependent, block) = above.ends();
        let below = facts.ties.iter().position(|tie| tie.ends().0 == block && tie.kind != Kind::Fixed)?;
        let below = facts.ties.remove(below);
        facts.add(self.stage.loose_tie(dependent, below.ends().1, above.kind)?)?;
        let split = self.take(facts)?;
        facts.add(self.stage.loose_tie(split.ends().0, block, split.kind)?)?;
        facts.add(self.stage.loose_tie(block, split.ends().1, below.kind)?)
    }

    fn flip(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let nodes = self.stage.flags.get(self.below(self.stage.flags.len()))?.nodes;
        facts.last = if facts.last.meets(nodes) { facts.last - nodes } else { facts.last | nodes };
        Some(())
    }

    fn change_era(&mut self, facts: &mut Facts<W>) -> Option<()> {
        let (before, eras) = (facts.era, &self.stage.eras);
        facts.era = Some(self.below(eras.len())).filter(|&era| era != before)?;
        let has_flags = |era: usize| ordering::plain_destroy_can_go_last(eras[era].era.release);
        if has_flags(before) != has_flags(facts.era) {
            facts.last = self.stage.usual_last(facts.era);
        }
        Some(())
    }

    fn rotate(&mut self, facts: &mut Facts<W>) -> Option<()> {
        facts.first = self.below(self.stage.steps.len());
        Some(())
    }

    /// Ties the block of a node at fault to that of a node listed near it, perhaps in place of another tie.
    fn mend(&mut self, facts: &mut Facts<W>, faulty: Set<W>) -> Option<()> {
        let (steps, rank) = (&self.stage.steps, self.below(faulty.len() as usize));
        let place = faulty.iter().nth(rank)?;
        let reach = self.pick(&[1, 2, 6, steps.len()])?.min(steps.len());
        let other = (place + steps.len() - 1 - self.below(reach)) % steps.len();
        let (a, b) = (steps[place].block, steps[other].block);
        let (dependent, dependency) = if self.rng.bool() { (a, b) } else { (b, a) };
        if self.below(3) == 0 {
            let touches = |tie: &Tie| tie.kind != Kind::Fixed && (tie.ends().0 == a || tie.ends().1 == a);
            let rank = self.below(facts.ties.iter().filter(|tie| touches(tie)).count());
            let index = (0..facts.ties.len()).filter(|&index| touches(&facts.ties[index])).nth(rank)?;
            facts.ties.remove(index);
        }
        facts.add(self.stage.loose_tie(dependent, dependency, self.pick(&KINDS)?)?)
    }
}

/// The cost of drawing this kind.
fn kind_cost(kind: Kind) -> Cost {
    ln(KINDS.len() as u32) - ln(KINDS.iter().filter(|&&other| other == kind).count() as u32)
}
