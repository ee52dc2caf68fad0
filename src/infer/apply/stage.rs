//! All that stays the same from one sample to the next. Nodes go by their place in the search.

use super::facts::{Kind, Tie};
use super::rulebook::{Class, Rulebook};
use super::set::Set;
use crate::infer::cast::{Cast, Role};
use crate::infer::cost::{Cost, IMPLAUSIBLE};
use crate::infer::era::Era;
use crate::infer::{Evidence, named};
use crate::providers::relations;
use crate::terraform::address::Phase;

/// A block depends on about one and a half of the others. This is the logarithm of that.
const TIES_PER_BLOCK: Cost = 40;

pub struct Stage<'a, const W: usize> {
    pub evidence: &'a Evidence<'a>,
    pub steps: Vec<StagedNode<W>>,
    pub blocks: Vec<StagedBlock<W>>,
    pub eras: Vec<StagedEra<W>>,
    /// The ordered pairs of blocks that can be tied.
    pub pairs: Vec<(usize, usize)>,
    /// The ties that the structure of modules makes.
    pub fixed_ties: Vec<Tie>,
    pub flags: Vec<Flag<W>>,
    pub all: Set<W>,
    pub deposed: Set<W>,
    /// The plain destroys whose instance is made anew.
    pub replaced: Set<W>,
    pub destroys: Set<W>,
    pub changes: Set<W>,
    pub providers: Set<W>,
    /// For each ordered pair of blocks, the cost of a reference and that of a dependence.
    costs: Vec<(Cost, Cost)>,
}

pub struct StagedNode<const W: usize> {
    pub node: u32,
    pub block: usize,
    /// Its class if no block is `create_before_destroy`.
    pub class: Class,
    pub instance: Set<W>,
    /// The nodes that a rule can join it to.
    pub joinable: Set<W>,
    pub known: Set<W>,
    pub ruled_out: Set<W>,
}

pub struct StagedBlock<const W: usize> {
    pub nodes: Set<W>,
    /// The nodes that a reference to it names.
    pub named: Set<W>,
    /// The nodes whose type has the same provider.
    pub same_provider: Set<W>,
    /// Whether a listed step evaluates its configuration.
    pub is_live: bool,
    /// Whether it is a resource whose changes are listed without its `(expand)`.
    pub lacks_expansion: bool,
    pub has_expansion: bool,
}

pub struct StagedEra<const W: usize> {
    pub era: Era,
    pub rulebook: Rulebook,
    /// For each node, the waits that the names make.
    pub named: Vec<Set<W>>,
}

/// Plain destroys that go first or last together: a block's replaced instances, or its removed ones.
pub struct Flag<const W: usize> {
    pub nodes: Set<W>,
    pub block: usize,
}

impl<'a, const W: usize> Stage<'a, W> {
    pub fn new(evidence: &'a Evidence<'a>, eras: &[Era], nodes: Vec<u32>) -> Stage<'a, W> {
        let cast = evidence.cast;
        let those =
            |holds: &dyn Fn(u32) -> bool| (0..nodes.len()).filter(|&place| holds(nodes[place])).collect::<Set<W>>();
        let steps = nodes.iter().map(|&node| StagedNode {
            node,
            block: cast.block_of(node),
            class: class(cast, node),
            instance: those(&|other| cast.instance_of(other) == cast.instance_of(node)),
            joinable: those(&|other| other != node && !cast.are_apart(node, other)),
            known: those(&|other| evidence.is_known(node, other)),
            ruled_out: those(&|other| {
                other != node && !evidence.is_known(node, other) && !evidence.is_open(node, other)
            }),
        });
        let has_phase =
            |phase: Phase| those(&|node| cast.block(node).role.is_resource() && cast.node(node).phase == phase);
        let (changes, expansions, destroys) =
            (has_phase(Phase::Plain), has_phase(Phase::Expand), those(&|node| cast.destroys(node)));
        let provider = |node| cast.node(node).address.type_name().map(relations::provider_name);
        let blocks = (0..cast.blocks.len()).map(|block| {
            let nodes = those(&|node| cast.block_of(node) == block);
            let named = nodes | those(&|node| cast.named_with(block).contains(&cast.block_of(node)));
            let has_expansion = nodes.meets(expansions);
            let lacks_expansion = nodes.meets(changes) && !has_expansion;
            let same_provider = those(&|node| provider(node) == provider(cast.blocks[block].nodes[0]));
            StagedBlock {
                nodes,
                named,
                same_provider,
                is_live: !(nodes - destroys).is_empty(),
                lacks_expansion,
                has_expansion,
            }
        });
        let deposed = destroys & those(&|node| matches!(cast.node(node).phase, Phase::DestroyDeposed(_)));
        let mut stage = Stage {
            evidence,
            steps: steps.collect(),
            blocks: blocks.collect(),
            eras: Vec::new(),
            pairs: Vec::new(),
            fixed_ties: Vec::new(),
            flags: Vec::new(),
            all: those(&|_| true),
            deposed,
            replaced: (destroys - deposed) & those(&|node| cast.change_of(node).is_some()),
            destroys,
            changes,
            providers: those(&|node| cast.block(node).role == Role::Provider),
            costs: Vec::new(),
        };
        stage.add_eras(eras);
        stage.add_pairs();
        stage.add_flags(has_phase(Phase::Destroy));
        stage
    }

    pub fn is_folded(&self) -> bool {
        self.steps.len() < self.evidence.cast.nodes.len()
    }

    /// Each printed node's place, if it has one.
    pub fn places(&self) -> Vec<Option<usize>> {
        let mut places = vec![None; self.evidence.cast.nodes.len()];
        self.steps.iter().enumerate().for_each(|(place, step)| places[step.node as usize] = Some(place));
        places
    }

    fn add_eras(&mut self, eras: &[Era]) {
        let places = self.places();
        for &era in eras {
            let mut named = vec![Set::EMPTY; self.steps.len()];
            for wait in named::waits(self.evidence.cast, era.release) {
                if let Some((from, to)) = places[wait.from as usize].zip(places[wait.to as usize]) {
                    named[from] |= Set::of(to);
                }
            }
            self.eras.push(StagedEra { era, rulebook: Rulebook::new(era.release), named });
        }
        for (step, named) in self.steps.iter().zip(&self.eras[0].named) {
            let awaited = (*named - self.destroys).iter().map(|to| self.steps[to].block);
            let ends = awaited.filter(|&block| block != step.block).map(|block| (step.block as u8, block as u8));
            let tie =
                |(dependent, dependency)| Tie { dependent, dependency, kind: Kind::Fixed, refers: false, cost: 0 };
            self.fixed_ties.extend(ends.map(tie));
        }
        self.fixed_ties.sort_by_key(|tie| tie.ends());
        self.fixed_ties.dedup_by_key(|tie| tie.ends());
    }

    fn add_pairs(&mut self) {
        let Evidence { cast, prior, .. } = self.evidence;
        // A variable's twin is named with it, and takes no ties of its own.
        let is_twin = |block: usize| cast.blocks[block].role == Role::Validation && cast.blocks[block].twin.is_some();
        for (from, to) in itertools::iproduct!(0..self.blocks.len(), 0..self.blocks.len()) {
            let barred = from == to || is_twin(from) || is_twin(to);
            let costs = if barred {
                (IMPLAUSIBLE, IMPLAUSIBLE)
            } else {
                (prior.reference(from, to), prior.dependence(from, to))
            };
            self.costs.push(costs);
            if costs.0.min(costs.1) < IMPLAUSIBLE {
                self.pairs.push((from, to));
            }
        }
    }

    fn add_flags(&mut self, plain_destroys: Set<W>) {
        for (block, staged) in self.blocks.iter().enumerate() {
            let destroys = staged.nodes & plain_destroys;
            let groups = [destroys & self.replaced, destroys - self.replaced].into_iter();
            self.flags.extend(groups.filter(|nodes| !nodes.is_empty()).map(|nodes| Flag { nodes, block }));
        }
    }

    /// A tie with its cost, if the two blocks can be tied in that way.
    pub fn tie(&self, dependent: usize, dependency: usize, kind: Kind) -> Option<Tie> {
        let (reference, dependence) = self.costs[dependent * self.blocks.len() + dependency];
        let can_name = reference < IMPLAUSIBLE;
        let both_live = self.blocks[dependent].is_live && self.blocks[dependency].is_live;
        let (base, rarity) = match kind {
            Kind::Direct => (reference, 0),
            Kind::Counted if self.blocks[dependent].has_expansion => (reference, 200),
            Kind::AtDestroy if self.may_refer_at_destroy(dependent) => (reference, 300),
            Kind::Indirect => (dependence, if both_live { 200 } else { 170 }),
            Kind::Former => (dependence, 200),
            Kind::Fresh if self.blocks[dependency].nodes.meets(self.providers) => return None,
            Kind::Fresh => (if can_name { reference } else { dependence + 100 }, 200),
            Kind::Counted | Kind::AtDestroy | Kind::Fixed => return None,
        };
        let refers = can_name && !matches!(kind, Kind::Indirect | Kind::Former);
        let (dependent, dependency) = (dependent as u8, dependency as u8);
        (base < IMPLAUSIBLE).then_some(Tie {
            dependent,
            dependency,
            kind,
            refers,
            cost: base + rarity - TIES_PER_BLOCK,
        })
    }

    fn may_refer_at_destroy(&self, block: usize) -> bool {
        let oldest = self.eras.last().map(|staged| staged.era.release);
        self.blocks[block].nodes.meets(self.destroys) && oldest.is_some_and(|release| !release.since(0, 13, 0))
    }

    /// The same, by way of unlisted blocks if one cannot name the other.
    pub fn loose_tie(&self, dependent: usize, dependency: usize, kind: Kind) -> Option<Tie> {
        self.tie(dependent, dependency, kind).or_else(|| self.tie(dependent, dependency, Kind::Indirect))
    }
}

fn class(cast: &Cast, node: u32) -> Class {
    match (cast.block(node).role, &cast.node(node).phase) {
        _ if cast.destroys(node) => Class::FirstDestroy,
        (Role::Resource | Role::Data, Phase::Expand) => Class::Block,
        (Role::Resource, _) => Class::Change,
        (Role::Data, _) => Class::Read,
        (Role::Local | Role::Output, _) => Class::Value,
        _ => Class::Setting,
    }
}

impl<const W: usize> Stage<'_, W> {
    /// The destroys that go last if the blocks with a deposed object are the ones that say `create_before_destroy`.
    pub fn usual_last(&self, era: usize) -> Set<W> {
        let has_flags = crate::terraform::ordering::plain_destroy_can_go_last(self.eras[era].era.release);
        let flags = self.flags.iter().filter(|flag| has_flags && self.blocks[flag.block].nodes.meets(self.deposed));
        flags.fold(self.deposed, |last, flag| last | (flag.nodes - self.replaced))
    }
}
