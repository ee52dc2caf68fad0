//! All that stays the same from one sample to the next. Nodes go by their place in the search.

use super::facts::{Dependency, Kind};
use super::rule_table::{Class, RuleTable};
use super::set::Set;
use crate::infer::cost::{Cost, IMPLAUSIBLE};
use crate::infer::era::PossibleEra;
use crate::infer::outline::{Outline, Role};
use crate::infer::{Evidence, named};
use crate::providers::relations;
use crate::terraform::address::Phase;
use crate::terraform::behaviour::Switch;

pub struct Setup<'a, const W: usize> {
    pub evidence: &'a Evidence<'a>,
    pub steps: Vec<ListedNode<W>>,
    pub blocks: Vec<ListedBlock<W>>,
    pub eras: Vec<EraRules<W>>,
    /// The ordered pairs of blocks of which one can depend on the other.
    pub pairs: Vec<(usize, usize)>,
    /// The dependencies that the structure of modules makes.
    pub fixed_dependencies: Vec<Dependency>,
    pub destroy_groups: Vec<DestroyGroup<W>>,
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

pub struct ListedNode<const W: usize> {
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

pub struct ListedBlock<const W: usize> {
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

pub struct EraRules<const W: usize> {
    pub era: PossibleEra,
    pub rules: RuleTable,
    /// For each node, the waits that the names make.
    pub named: Vec<Set<W>>,
}

/// Plain destroys that go first or last together: a block's replaced instances, or its removed ones.
pub struct DestroyGroup<const W: usize> {
    pub nodes: Set<W>,
    pub block: usize,
}

impl<'a, const W: usize> Setup<'a, W> {
    pub fn new(evidence: &'a Evidence<'a>, eras: &[PossibleEra], nodes: Vec<u32>) -> Setup<'a, W> {
        let outline = evidence.outline;
        let those =
            |holds: &dyn Fn(u32) -> bool| (0..nodes.len()).filter(|&place| holds(nodes[place])).collect::<Set<W>>();
        let steps = nodes.iter().map(|&node| ListedNode {
            node,
            block: outline.block_of(node),
            class: class(outline, node),
            instance: those(&|other| outline.instance_of(other) == outline.instance_of(node)),
            joinable: those(&|other| other != node && !outline.are_apart(node, other)),
            known: those(&|other| evidence.is_known(node, other)),
            ruled_out: those(&|other| {
                other != node && !evidence.is_known(node, other) && !evidence.is_open(node, other)
            }),
        });
        let has_phase =
            |phase: Phase| those(&|node| outline.block(node).role.is_resource() && outline.node(node).phase == phase);
        let (changes, expansions, destroys) =
            (has_phase(Phase::Plain), has_phase(Phase::Expand), those(&|node| outline.destroys(node)));
        let provider = |node| outline.node(node).address.type_name().map(relations::provider_name);
        let blocks = (0..outline.blocks.len()).map(|block| {
            let nodes = those(&|node| outline.block_of(node) == block);
            let named = nodes | those(&|node| outline.named_with(block).contains(&outline.block_of(node)));
            let has_expansion = nodes.meets(expansions);
            let lacks_expansion = nodes.meets(changes) && !has_expansion;
            let same_provider = those(&|node| provider(node) == provider(outline.blocks[block].nodes[0]));
            ListedBlock {
                nodes,
                named,
                same_provider,
                is_live: !(nodes - destroys).is_empty(),
                lacks_expansion,
                has_expansion,
            }
        });
        let deposed = destroys & those(&|node| matches!(outline.node(node).phase, Phase::DestroyDeposed(_)));
        let mut setup = Setup {
            evidence,
            steps: steps.collect(),
            blocks: blocks.collect(),
            eras: Vec::new(),
            pairs: Vec::new(),
            fixed_dependencies: Vec::new(),
            destroy_groups: Vec::new(),
            all: those(&|_| true),
            deposed,
            replaced: (destroys - deposed) & those(&|node| outline.change_of(node).is_some()),
            destroys,
            changes,
            providers: those(&|node| outline.block(node).role == Role::Provider),
            costs: Vec::new(),
        };
        setup.add_eras(eras);
        setup.add_pairs();
        setup.add_destroy_groups(has_phase(Phase::Destroy));
        setup
    }

    pub fn is_folded(&self) -> bool {
        self.steps.len() < self.evidence.outline.nodes.len()
    }

    /// Each printed node's place, if it has one.
    pub fn places(&self) -> Vec<Option<usize>> {
        let mut places = vec![None; self.evidence.outline.nodes.len()];
        self.steps.iter().enumerate().for_each(|(place, step)| places[step.node as usize] = Some(place));
        places
    }

    fn add_eras(&mut self, eras: &[PossibleEra]) {
        let places = self.places();
        for &era in eras {
            let mut named = vec![Set::EMPTY; self.steps.len()];
            for wait in named::waits(self.evidence.outline, era.release) {
                if let Some((from, to)) = places[wait.from as usize].zip(places[wait.to as usize]) {
                    named[from] |= Set::of(to);
                }
            }
            self.eras.push(EraRules { era, rules: RuleTable::new(era.release), named });
        }
        for (step, named) in self.steps.iter().zip(&self.eras[0].named) {
            let awaited = (*named - self.destroys).iter().map(|to| self.steps[to].block);
            let ends = awaited.filter(|&block| block != step.block).map(|block| (step.block as u8, block as u8));
            let link = |(dependent, dependency)| Dependency {
                dependent,
                dependency,
                kind: Kind::Fixed,
                refers: false,
                cost: 0,
            };
            self.fixed_dependencies.extend(ends.map(link));
        }
        self.fixed_dependencies.sort_by_key(|link| link.ends());
        self.fixed_dependencies.dedup_by_key(|link| link.ends());
    }

    fn add_pairs(&mut self) {
        let Evidence { outline, prior, .. } = self.evidence;
        // A variable's twin is named with it, and takes no dependencies of its own.
        let is_twin =
            |block: usize| outline.blocks[block].role == Role::Validation && outline.blocks[block].twin.is_some();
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

    fn add_destroy_groups(&mut self, plain_destroys: Set<W>) {
        for (block, listed) in self.blocks.iter().enumerate() {
            let destroys = listed.nodes & plain_destroys;
            let groups = [destroys & self.replaced, destroys - self.replaced].into_iter();
            self.destroy_groups
                .extend(groups.filter(|nodes| !nodes.is_empty()).map(|nodes| DestroyGroup { nodes, block }));
        }
    }

    /// A dependency with its cost, if one block can depend on the other in that way.
    pub fn link(&self, dependent: usize, dependency: usize, kind: Kind) -> Option<Dependency> {
        let (reference, dependence) = self.costs[dependent * self.blocks.len() + dependency];
        let (can_name, weights) = (reference < IMPLAUSIBLE, self.evidence.weights);
        let both_live = self.blocks[dependent].is_live && self.blocks[dependency].is_live;
        let (base, rarity) = match kind {
            Kind::Direct => (reference, 0),
            Kind::Counted if self.blocks[dependent].has_expansion => (reference, weights.dependency_in_count),
            Kind::AtDestroy if self.may_refer_at_destroy(dependent) => (reference, weights.dependency_at_destroy),
            Kind::Indirect if both_live => (dependence, weights.dependency_unlisted_between_changes),
            Kind::Indirect => (dependence, weights.dependency_unlisted),
            Kind::Removed => (dependence, weights.dependency_removed),
            Kind::Added if self.blocks[dependency].nodes.meets(self.providers) => return None,
            Kind::Added if can_name => (reference, weights.dependency_added),
            Kind::Added => (dependence + weights.dependency_added_unlisted, weights.dependency_added),
            Kind::Counted | Kind::AtDestroy | Kind::Fixed => return None,
        };
        let refers = can_name && !matches!(kind, Kind::Indirect | Kind::Removed);
        let (dependent, dependency) = (dependent as u8, dependency as u8);
        (base < IMPLAUSIBLE).then_some(Dependency {
            dependent,
            dependency,
            kind,
            refers,
            cost: base + rarity - weights.dependency_discount,
        })
    }

    fn may_refer_at_destroy(&self, block: usize) -> bool {
        let allows = |rules: &EraRules<W>| rules.era.behaviour.has(Switch::DestroyAwaitsReferences);
        self.blocks[block].nodes.meets(self.destroys) && self.eras.last().is_some_and(allows)
    }

    /// The same, by way of unlisted blocks if one cannot name the other.
    pub fn link_or_indirect(&self, dependent: usize, dependency: usize, kind: Kind) -> Option<Dependency> {
        self.link(dependent, dependency, kind).or_else(|| self.link(dependent, dependency, Kind::Indirect))
    }

    /// The destroys that go last if the blocks with a deposed object are the ones that say `create_before_destroy`.
    pub fn usual_last(&self, era: usize) -> Set<W> {
        let can_go_last = self.eras[era].era.behaviour.has(Switch::PlainDestroyCanGoLast);
        let groups = self
            .destroy_groups
            .iter()
            .filter(|group| can_go_last && self.blocks[group.block].nodes.meets(self.deposed));
        groups.fold(self.deposed, |last, group| last | (group.nodes - self.replaced))
    }
}

fn class(outline: &Outline, node: u32) -> Class {
    match (outline.block(node).role, &outline.node(node).phase) {
        _ if outline.destroys(node) => Class::FirstDestroy,
        (Role::Resource | Role::Data, Phase::Expand) => Class::Block,
        (Role::Resource, _) => Class::Change,
        (Role::Data, _) => Class::Read,
        (Role::Local | Role::Output, _) => Class::Value,
        _ => Class::Setting,
    }
}
