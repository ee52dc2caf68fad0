//! Picks the sample that agrees best with the rest, and lists its waits.

use rustc_hash::FxHashMap;

use super::fold::GroupKey;
use super::links::Graph;
use super::refine::{fitting_eras, refine};
use super::rule_table::{self, REFERS};
use super::sampler::{Sample, Samples};
use super::setup::Setup;
use super::{Explanation, cut};
use crate::evidence::Reason;
use crate::graph::Wait;
use crate::infer::weights::EVEN;
use crate::infer::{Assumed, MOST_WAITS, guess};
use crate::terraform::ordering;
use crate::terraform::release::Release;

/// For each ordered pair of places, how many samples have that wait.
pub struct Tally {
    counts: Vec<u16>,
    width: usize,
    samples: usize,
}

impl Tally {
    fn of<const W: usize>(samples: &[Sample<W>], width: usize) -> Tally {
        let mut counts = vec![0; width * width];
        samples.iter().flat_map(Sample::pairs).for_each(|(from, to)| counts[from * width + to] += 1);
        Tally { counts, width, samples: samples.len() }
    }

    pub fn count(&self, (from, to): (usize, usize)) -> usize {
        self.counts[from * self.width + to].into()
    }

    /// Sampling never makes a wait certain.
    fn likelihood(&self, pair: (usize, usize)) -> f32 {
        (self.count(pair) * 100 / self.samples).clamp(1, 99) as f32 / 100.0
    }

    /// How many more of the sample's waits are expected to be right than wrong.
    fn agreement<const W: usize>(&self, sample: &Sample<W>) -> i64 {
        sample.pairs().map(|pair| 2 * self.count(pair) as i64 - self.samples as i64).sum()
    }
}

pub fn explanation<const W: usize>(setup: &Setup<W>, samples: &Samples<W>) -> Option<Explanation> {
    let tally = Tally::of(&samples.all, setup.steps.len());
    let best = samples.all.iter().max_by_key(|sample| tally.agreement(sample))?;
    let best = &refine(setup, best, |sample| tally.agreement(sample));
    let (era, mut graph) = (setup.eras[best.facts.era].era, Graph::new(setup));
    graph.build(&best.facts)?;
    let builder = WaitBuilder { setup, graph, release: era.release };
    let (mut waits, is_whole) = builder.between_blocks();
    waits.extend(builder.within_instances());
    let places = builder.stand_ins();
    for wait in &mut waits {
        let likelihood = tally.likelihood((places[wait.from as usize], places[wait.to as usize]));
        wait.likelihood = Some(if samples.fit && !setup.is_folded() { likelihood } else { EVEN });
    }
    let cut = if setup.is_folded() { Vec::new() } else { cut::likeliest(setup, best, &samples.all, &tally) };
    let assumed = Assumed { era: fitting_eras(setup, best), release: era.release };
    Some(Explanation { assumed, waits, cut, fits: samples.fit && is_whole, folded: setup.is_folded() || !is_whole })
}

/// Nodes that the rules treat alike, and the place of one.
struct Group {
    place: usize,
    nodes: Vec<u32>,
}

struct WaitBuilder<'a, const W: usize> {
    setup: &'a Setup<'a, W>,
    graph: Graph<'a, W>,
    release: Release,
}

impl<const W: usize> WaitBuilder<'_, W> {
    fn groups(&self) -> Vec<Group> {
        let outline = self.setup.evidence.outline;
        let (mut groups, mut index) = (Vec::new(), FxHashMap::default());
        for (place, step) in self.setup.steps.iter().enumerate() {
            index.entry(GroupKey::of(outline, step.node)).or_insert_with(|| {
                groups.push(Group { place, nodes: Vec::new() });
                groups.len() - 1
            });
        }
        (0..outline.nodes.len() as u32).for_each(|node| groups[index[&GroupKey::of(outline, node)]].nodes.push(node));
        groups
    }

    /// For each printed node, its place or that of one like it.
    fn stand_ins(&self) -> Vec<usize> {
        let own = self.setup.places();
        let mut places = vec![0; own.len()];
        for group in self.groups() {
            group.nodes.iter().for_each(|&node| places[node as usize] = own[node as usize].unwrap_or(group.place));
        }
        places
    }

    fn reason(&self, from: usize, to: usize) -> Option<Reason> {
        let links = &self.graph.links[self.setup.steps[from].block];
        if self.setup.providers.has(to) {
            return links.dependencies[REFERS].has(to).then_some(Reason::Provider);
        }
        let (ours, theirs) = (self.graph.class(from), self.graph.class(to));
        let forward = rule_table::between(self.release, ours, theirs, |way| links.dependencies[way].has(to)).forward;
        let backward = || rule_table::between(self.release, theirs, ours, |way| links.dependents[way].has(to)).backward;
        let node = |place: usize| self.setup.evidence.outline.node(self.setup.steps[place].node);
        forward.or_else(backward).map(|reason| match (reason, Reason::from_names(node(from), node(to))) {
            (
                Reason::Reference,
                named @ (Reason::ModuleArgument | Reason::ProviderConfiguration | Reason::WholeModule),
            ) => named,
            _ => reason,
        })
    }

    /// The waits that links make, and whether that is all of them.
    fn between_blocks(&self) -> (Vec<Wait>, bool) {
        let (outline, groups) = (self.setup.evidence.outline, self.groups());
        let pairs = itertools::iproduct!(&groups, &groups);
        let joins: Vec<_> =
            pairs.filter_map(|(a, b)| Some((&a.nodes, &b.nodes, self.reason(a.place, b.place)?))).collect();
        let total: u64 = joins.iter().map(|(from, to, _)| from.len() as u64 * to.len() as u64).sum();
        let is_whole = total <= MOST_WAITS as u64;
        let mut waits = Vec::new();
        let sparse_total: usize = joins.iter().map(|(from, to, _)| from.len().max(to.len())).sum();
        let thinning = sparse_total.div_ceil(MOST_WAITS + 2 * outline.nodes.len());
        for (index, (from, to, reason)) in joins.into_iter().enumerate() {
            let count = if is_whole { from.len() * to.len() } else { from.len().max(to.len()) };
            let pair =
                |rank: usize| (from[if is_whole { rank / to.len() } else { rank % from.len() }], to[rank % to.len()]);
            let ranks = (0..count).filter(|rank| is_whole || (rank + index) % thinning == 0);
            let joined = ranks
                .map(pair)
                .filter(|&(a, b)| outline.instance_of(a) != outline.instance_of(b) && !outline.are_apart(a, b));
            waits.extend(joined.map(|(from, to)| guess(from, to, reason, 0.0)));
        }
        (waits, is_whole)
    }

    fn within_instances(&self) -> Vec<Wait> {
        let (outline, places) = (self.setup.evidence.outline, self.stand_ins());
        let step = |node: u32| self.graph.class(places[node as usize]).step();
        let destroys = (0..outline.nodes.len() as u32).filter(|&node| outline.destroys(node));
        let replaced = destroys.filter_map(|destroy| Some((destroy, outline.change_of(destroy)?)));
        let pairs = replaced.flat_map(|(destroy, change)| [(destroy, change), (change, destroy)]);
        pairs
            .filter_map(|(from, to)| Some(guess(from, to, ordering::within(step(from), step(to), true)?, 0.0)))
            .collect()
    }
}
