//! From facts to waits.

use super::facts::{Dependency, Facts, Kind};
use super::rule_table::{AT_DESTROY, Awaited, CLASSES, Class, REACHES, REFERS, SIZES, STORED, WAYS};
use super::set::Set;
use super::setup::{EraRules, Setup};
use crate::terraform::behaviour::Switch;
use crate::terraform::refresh::Dependencies;

/// The nodes of the blocks that one block is linked to, by way of linking.
#[derive(Clone, Copy)]
pub struct Links<const W: usize> {
    pub dependencies: [Set<W>; WAYS],
    pub dependents: [Set<W>; WAYS],
    /// All that it depends on in the configuration.
    pub configured: Set<W>,
}

/// The rules, filled for one era and one choice of the destroys that go last.
struct Filled<const W: usize> {
    key: (usize, Set<W>),
    classes: Vec<Class>,
    awaited: [Awaited<Set<W>>; CLASSES.len()],
}

/// The graph of the facts that it was last built from.
pub struct Graph<'a, const W: usize> {
    setup: &'a Setup<'a, W>,
    pub links: Vec<Links<W>>,
    /// What each node waits for.
    pub waits: Vec<Set<W>>,
    /// How many waits other inputs contradict or add.
    pub contradictions: u32,
    /// The latest is first. A move is usually undone, so the one before is kept.
    filled: [Filled<W>; 2],
}

impl<'a, const W: usize> Graph<'a, W> {
    pub fn new(setup: &'a Setup<'a, W>) -> Graph<'a, W> {
        let filled = [(); 2].map(|()| Filled::new(setup, (0, setup.deposed), Vec::new()));
        Graph { setup, links: Vec::new(), waits: vec![Set::EMPTY; setup.steps.len()], contradictions: 0, filled }
    }

    pub fn class(&self, place: usize) -> Class {
        self.filled[0].classes[place]
    }

    /// Whether a destroy goes first although `create_before_destroy` would have spread to it.
    pub fn escapes_spreading(&self) -> bool {
        let Filled { classes, awaited, .. } = &self.filled[0];
        self.setup.steps.iter().zip(classes).any(|(step, &class)| {
            (self.links[step.block].dependencies[STORED] & step.joinable).meets(awaited[class as usize].spreads_with)
        })
    }

    /// `None` if the configuration has a loop, or had one when it was applied.
    pub fn build(&mut self, facts: &Facts<W>) -> Option<()> {
        self.link(facts)?;
        self.fill((facts.era, facts.last));
        self.contradictions = 0;
        let (setup, filled) = (self.setup, &self.filled[0]);
        let nodes = setup.steps.iter().zip(&filled.classes).zip(&setup.eras[facts.era].named);
        for (((step, &class), &named), waits) in nodes.zip(&mut self.waits) {
            let (links, awaited) = (&self.links[step.block], &filled.awaited[class as usize]);
            let mut found =
                (setup.blocks[step.block].nodes & awaited.own_block) | (step.instance & awaited.own_instance);
            found |= links.dependencies[REFERS] & setup.providers;
            for way in 0..WAYS {
                found |= (links.dependencies[way] & awaited.dependencies[way])
                    | (links.dependents[way] & awaited.dependents[way]);
            }
            found = (found & step.joinable) | named;
            let wrong = (found & step.ruled_out) | (step.known - found);
            if !wrong.is_empty() {
                self.contradictions += wrong.len();
            }
            *waits = (found - step.ruled_out) | step.known;
        }
        Some(())
    }

    fn fill(&mut self, key: (usize, Set<W>)) {
        if self.filled[0].key != key {
            self.filled.swap(0, 1);
        }
        if self.filled[0].key != key {
            self.filled[0] = Filled::new(self.setup, key, std::mem::take(&mut self.filled[0].classes));
        }
    }

    fn link(&mut self, facts: &Facts<W>) -> Option<()> {
        let (setup, none) = (self.setup, [Set::EMPTY; WAYS]);
        self.links.clear();
        self.links.resize(setup.blocks.len(), Links { dependencies: none, dependents: none, configured: Set::EMPTY });
        self.close(facts, REACHES, Kind::is_configured)?;
        let changed = facts.dependencies.iter().any(|link| matches!(link.kind, Kind::Removed | Kind::Added));
        if changed {
            self.close(facts, STORED, Kind::was_applied)?;
        }
        let EraRules { era, rules, .. } = &setup.eras[facts.era];
        let spares_providers = changed && era.behaviour.has(Switch::SkipsLoopsAcrossProviders);
        // The blocks whose references refresh writes to state. Without a change, state has them already.
        let mut refreshed = setup.all;
        if changed {
            let keeps_stored = |links: &Links<W>| {
                rules.refreshed[usize::from(!links.dependencies[STORED].is_empty())] == Dependencies::Stored
            };
            let stale = self.links.iter().zip(&setup.blocks).filter(|(links, _)| keeps_stored(links));
            refreshed = stale.fold(setup.all, |refreshed, (_, block)| refreshed - block.nodes);
        }
        for (links, block) in self.links.iter_mut().zip(&setup.blocks) {
            // Of two opposed waits across providers, Terraform drops one. There is a cycle, so it dropped the old one.
            if spares_providers {
                links.dependents[STORED] =
                    links.dependents[STORED] - (links.dependencies[REACHES] - block.same_provider);
            }
            links.configured = links.dependencies[REACHES];
            if refreshed.meets(block.nodes) {
                links.dependencies[STORED] |= links.dependencies[REACHES];
            }
            links.dependents[STORED] |= links.dependents[REACHES] & refreshed;
            // 0.12 follows paths in the apply graph, and in a component every step reaches every other.
            if era.behaviour.has(Switch::OldObjectAwaitsAllWaiters) {
                (links.dependencies[REACHES], links.dependents[REACHES]) = (setup.all, setup.all);
            }
        }
        for link in facts.dependencies.iter().filter(|link| link.refers) {
            self.join(*link, REFERS);
            match link.kind {
                Kind::Counted => self.join(*link, SIZES),
                Kind::AtDestroy => self.join(*link, AT_DESTROY),
                _ => {}
            }
        }
        Some(())
    }

    fn join(&mut self, link: Dependency, way: usize) {
        let (dependent, dependency) = link.ends();
        self.links[dependent].dependencies[way] |= self.setup.blocks[dependency].named;
        self.links[dependency].dependents[way] |= self.setup.blocks[dependent].nodes;
    }

    /// Follows chains of dependencies, in both directions. Takes few passes if dependencies are listed first.
    fn close(&mut self, facts: &Facts<W>, way: usize, counts: impl Fn(Kind) -> bool) -> Option<()> {
        let (blocks, links) = (&self.setup.blocks, &mut self.links);
        let dependencies = facts.dependencies.iter().filter(|link| counts(link.kind)).map(|link| link.ends());
        // A pass is repeated only if it added to a block that it had already read.
        let mut is_stale = true;
        while std::mem::take(&mut is_stale) {
            let mut read = Set::EMPTY;
            for (dependent, dependency) in dependencies.clone() {
                let below = links[dependency].dependencies[way] | blocks[dependency].nodes;
                if below.meets(blocks[dependent].nodes) {
                    return None;
                }
                let known = &mut links[dependent].dependencies[way];
                is_stale |= read.meets(blocks[dependent].nodes) & !(below - *known).is_empty();
                *known |= below;
                read |= blocks[dependency].nodes;
            }
        }
        is_stale = true;
        while std::mem::take(&mut is_stale) {
            let mut read = Set::EMPTY;
            for (dependent, dependency) in dependencies.clone().rev() {
                let above = links[dependent].dependents[way] | blocks[dependent].nodes;
                let known = &mut links[dependency].dependents[way];
                is_stale |= read.meets(blocks[dependency].nodes) & !(above - *known).is_empty();
                *known |= above;
                read |= blocks[dependent].nodes;
            }
        }
        Some(())
    }
}

impl<const W: usize> Filled<W> {
    fn new(setup: &Setup<W>, key: (usize, Set<W>), mut classes: Vec<Class>) -> Filled<W> {
        let (era, last) = key;
        classes.clear();
        classes.extend(setup.steps.iter().enumerate().map(|(place, step)| match step.class {
            Class::FirstDestroy if last.has(place) => Class::LastDestroy,
            Class::Change if last.meets(setup.blocks[step.block].nodes) => Class::EarlyChange,
            class => class,
        }));
        let mut members = [Set::EMPTY; CLASSES.len()];
        classes.iter().enumerate().for_each(|(place, &class)| members[class as usize] |= Set::of(place));
        Filled { key, classes, awaited: setup.eras[era].rules.fill(&members) }
    }
}
