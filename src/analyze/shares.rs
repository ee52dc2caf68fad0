//! Which root module each error is about, where one log holds the output of many.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::roots::Root;
use super::units::Units;
use crate::folder::join_paths;
use crate::model::clues::{Clues, CycleError};
use crate::model::dump::{DumpKind, GraphDump};
use crate::report::{Detail, Finding, Node};
use crate::words;

/// A root module, or one that was not given, and any clues about it.
pub type Share<'a> = (Option<&'a Root<'a>>, Option<Cow<'a, Clues>>);

/// Every root module has a share. Unless lines name their units, the clues are all about the first.
pub fn of<'a>(clues: &'a Clues, roots: &'a [Root<'a>], units: &Units) -> Vec<Share<'a>> {
    let names = roots.iter().map(Root::name).chain(units.unseen().map(|unit| unit.name.as_str()));
    let by_last_part = names.zip(0..).into_group_map_by(|(name, _)| name.rsplit('/').next());
    let root_of = |label: &str| {
        let label = join_paths("", label);
        let ends_in =
            |path: &str, end: &str| path.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'));
        let alike = by_last_part.get(&label.rsplit('/').next())?.iter();
        let fitting =
            alike.filter(|(name, _)| ends_in(name, &label) || ends_in(&label, name.trim_start_matches("../")));
        fitting.max_by_key(|(name, _)| (name.len().min(label.len()), Reverse(name.len()))).map(|&(_, index)| index)
    };
    let told = clues.by_unit.iter().filter(|(_, own)| !is_silent(own));
    let told: Vec<(Option<usize>, &Clues)> = told.map(|(label, own)| (root_of(label), own)).collect();
    let shares: Vec<(usize, Cow<Clues>)> = match told[..] {
        [(Some(only), _)] => vec![(only, Cow::Borrowed(clues))],
        _ if told.iter().all(|(root, _)| root.is_none()) => vec![(0, Cow::Borrowed(clues))],
        _ => {
            let (seen, unseen): (Vec<_>, Vec<_>) =
                told.iter().partition(|(root, _)| root.is_some_and(|it| it < roots.len()));
            let share = |&(root, own): &(Option<usize>, &Clues)| {
                // A state is about the root module that declares most of it, which is the first.
                let states = if root == Some(0) { clues.states.clone() } else { Vec::new() };
                (root.unwrap_or_default(), Cow::Owned(Clues { states, ..completed(own.clone(), clues) }))
            };
            let [own, others] = [&seen, &unseen].map(|told| told.iter().map(|&(_, own)| own).collect_vec());
            seen.iter().map(share).chain([(usize::MAX, Cow::Owned(rest(clues, &own, &others)))]).collect()
        }
    };
    let has_clues: FxHashSet<usize> = shares.iter().map(|&(root, _)| root).collect();
    let others = (0..roots.len()).filter(|root| !has_clues.contains(root)).map(|root| (roots.get(root), None));
    shares.into_iter().map(|(root, clues)| (roots.get(root), Some(clues))).chain(others).collect()
}

fn is_silent(own: &Clues) -> bool {
    own.cycles.is_empty() && own.self_references.is_empty() && own.diagnostics.is_empty() && own.plans.is_empty()
}

/// Adds what is known of the whole run, and the graphs that hold one of the errors.
fn completed(own: Clues, all: &Clues) -> Clues {
    let holds = |graph: &GraphDump, error: &CycleError| error.names.iter().all(|name| graph.names.contains(name));
    let is_own = |graph: &&GraphDump| own.cycles.iter().any(|error| holds(graph, error));
    let graphs = all.graphs.iter().rfind(is_own).cloned().into_iter().collect();
    Clues {
        graphs,
        unfinished_destroys: all.unfinished_destroys.clone(),
        destroy_ran: all.destroy_ran,
        refresh_ran: all.refresh_ran,
        ..own
    }
}

/// What no root module that was given accounts for.
fn rest(all: &Clues, seen: &[&Clues], unseen: &[&Clues]) -> Clues {
    fn left<T: Clone, K: std::hash::Hash + Eq>(
        [all, seen, unseen]: [&[&Clues]; 3],
        list: fn(&Clues) -> &Vec<T>,
        key: impl Fn(&T) -> K,
    ) -> Vec<T> {
        let [seen, unseen] =
            [seen, unseen].map(|it| it.iter().flat_map(|own| list(own)).map(&key).collect::<FxHashSet<_>>());
        list(all[0]).iter().filter(|clue| unseen.contains(&key(clue)) || !seen.contains(&key(clue))).cloned().collect()
    }
    let groups = [&[all], seen, unseen];
    let mut rest = completed(
        Clues {
            cycles: left(groups, |it| &it.cycles, |it| it.names.iter().cloned().sorted().collect_vec()),
            self_references: left(groups, |it| &it.self_references, |it| it.name.clone()),
            diagnostics: left(groups, |it| &it.diagnostics, |it| it.address.clone()),
            plans: unseen.iter().flat_map(|own| own.plans.clone()).collect(),
            unit_cycles: all.unit_cycles.clone(),
            loops: all.loops.clone(),
            ..Clues::default()
        },
        all,
    );
    rest.graphs.extend(all.graphs.iter().filter(|graph| graph.kind == DumpKind::Units).cloned());
    rest
}

/// Names the units that printed each error for which no root module was given.
pub fn name_units(findings: &mut [Finding], clues: &Clues) {
    let mut by_step: FxHashMap<String, Vec<&str>> = FxHashMap::default();
    // One name on every line is that of the job, and tells nothing.
    for (label, own) in clues.by_unit.iter().filter(|_| clues.by_unit.len() > 1) {
        let steps = own.cycles.iter().map(|error| error.names.iter().sorted().join(", "));
        let references = own.self_references.iter().map(|error| Node::parse(&error.name).name);
        let failed = own.diagnostics.iter().filter_map(|error| error.address.as_ref());
        let replaced = own.changes().filter_map(|change| change.address.as_ref());
        let keys = steps.chain(references).chain(failed.chain(replaced).map(ToString::to_string));
        keys.unique().for_each(|key| by_step.entry(key).or_default().push(label));
    }
    for finding in findings.iter_mut().filter(|finding| finding.root.is_none() && !by_step.is_empty()) {
        let key = match &finding.detail {
            Detail::Cycle(cycle) => Some(cycle.nodes.iter().map(|node| &node.name).sorted().join(", ")),
            Detail::SelfReference(node) => Some(node.name.clone()),
            Detail::Replacement(replacement) => replacement.address.clone(),
            Detail::NameCollision(collision) => collision.address.clone(),
            _ => None,
        };
        let units = key.and_then(|key| by_step.get(&key));
        finding.explanation.splice(..0, units.map(|units| words::cycle::units::reported_by(units)));
    }
}
