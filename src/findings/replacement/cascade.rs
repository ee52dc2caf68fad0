//! Follows values that are not known until apply back to the change that they come from.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cause::{Cause, Forcing};
use crate::edit::declared::{Declared, Written};
use crate::evidence::Certainty;
use crate::findings::Context;
use crate::model::config::{ItemKind, Reference, Role};
use crate::model::plan::{Action, Change, Hidden, Value};
use crate::providers::names::is_identity;
use crate::terraform::address::{Address, Key, join};

/// Steps kept of one chain. Each finding along a chain has its own copy.
const MOST_STEPS: usize = 16;

/// For each change of a plan, the one that sets it off.
pub struct Cascades<'f, 'a> {
    changes: &'a [Change],
    forcings: &'f [Option<Forcing<'a>>],
    links: Vec<Option<(usize, Certainty)>>,
    origins: Vec<Origin>,
    followers: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Origin {
    root: usize,
    depth: usize,
    /// That of the weakest link on the way.
    certainty: Certainty,
}

/// The way from the change that started it to one replacement.
pub struct Chain<'a> {
    pub steps: Vec<Step<'a>>,
    /// The first step has a finding of its own.
    pub starts_with_replacement: bool,
    pub left_out: usize,
    pub certainty: Certainty,
}

pub struct Step<'a> {
    pub change: &'a Change,
    pub attribute: Option<String>,
    /// How sure it is that the step before causes this one.
    pub certainty: Certainty,
}

impl<'a> Chain<'a> {
    pub fn root(&self) -> &'a Change {
        self.steps[0].change
    }
}

impl<'f, 'a> Cascades<'f, 'a> {
    pub fn trace(context: &Context, changes: &'a [Change], forcings: &'f [Option<Forcing<'a>>]) -> Self {
        let sources = OnceCell::new();
        let link = |(at, forcing): (usize, &Option<Forcing>)| {
            let forcing = forcing.as_ref().filter(|forcing| forcing.cause.has_upstream())?;
            sources.get_or_init(|| Sources::new(changes, forcings)).of(context, at, forcing)
        };
        let mut links: Vec<_> = forcings.iter().enumerate().map(link).collect();
        let origins = origins(&mut links);
        let mut followers = vec![0; changes.len()];
        origins.iter().filter(|origin| origin.depth > 0).for_each(|origin| followers[origin.root] += 1);
        Cascades { changes, forcings, links, origins, followers }
    }

    pub fn depth(&self, change: usize) -> usize {
        self.origins[change].depth
    }

    /// The change that sets it off, or else itself.
    pub fn root(&self, change: usize) -> &'a Change {
        &self.changes[self.origins[change].root]
    }

    pub fn followers(&self, change: usize) -> usize {
        self.followers[change]
    }

    pub fn chain(&self, change: usize) -> Option<Chain<'a>> {
        let Origin { root, depth, certainty } = Some(self.origins[change]).filter(|origin| origin.depth > 0)?;
        let upstream = std::iter::successors(Some(change), |&at| Some(self.links[at]?.0));
        let mut steps: Vec<_> =
            upstream.take(depth.min(MOST_STEPS - 1)).chain([root]).map(|at| self.step(at)).collect();
        steps.reverse();
        let left_out = depth + 1 - steps.len();
        if left_out > 0 {
            steps[1].certainty = certainty;
        }
        Some(Chain { steps, starts_with_replacement: self.forcings[root].is_some(), left_out, certainty })
    }

    fn step(&self, at: usize) -> Step<'a> {
        let change = &self.changes[at];
        let attribute = match &self.forcings[at] {
            Some(forcing) => forcing.attributes.first().cloned(),
            None if change.action == Action::Update => {
                let cause = change.differences.iter().find(|difference| !difference.after.is_unknown());
                cause.map(|difference| difference.path.to_string())
            }
            None => None,
        };
        let certainty = self.links[at].map_or(Certainty::Observed, |(_, certainty)| certainty);
        Step { change, attribute, certainty }
    }
}

/// Follows each link to its end. Guessed links can form a loop, of which one is dropped.
fn origins(links: &mut [Option<(usize, Certainty)>]) -> Vec<Origin> {
    let mut origins: Vec<Option<Origin>> = vec![None; links.len()];
    let mut seen = vec![false; links.len()];
    for start in 0..links.len() {
        let mut path = Vec::new();
        let mut next = Some(start);
        while let Some(at) = next.filter(|&at| !seen[at]) {
            seen[at] = true;
            path.push(at);
            next = links[at].map(|(source, _)| source);
        }
        for at in path.into_iter().rev() {
            links[at] = links[at].filter(|&(source, _)| origins[source].is_some());
            let upstream = links[at].and_then(|(source, certainty)| Some((origins[source]?, certainty)));
            origins[at] = Some(match upstream {
                Some((it, certainty)) => Origin { depth: it.depth + 1, certainty: it.certainty.min(certainty), ..it },
                None => Origin { root: at, depth: 0, certainty: Certainty::Observed },
            });
        }
    }
    origins.into_iter().flatten().collect()
}

/// The changes that can make a value unknown, by each way of finding one.
#[derive(Default)]
struct Sources<'a> {
    changes: &'a [Change],
    by_address: FxHashMap<&'a Address, usize>,
    by_block: FxHashMap<String, Vec<usize>>,
    /// By the id, or the like, that the object has now.
    by_identity: FxHashMap<&'a Hidden, usize>,
    /// Data sources that are read during apply, by module.
    reads: FxHashMap<String, Vec<usize>>,
}

impl<'a> Sources<'a> {
    fn new(changes: &'a [Change], forcings: &[Option<Forcing>]) -> Sources<'a> {
        let mut sources = Sources { changes, ..Sources::default() };
        let is_source = |change: &Change| !matches!(change.action, Action::NoOp | Action::Delete | Action::Forget);
        for (at, change) in changes.iter().enumerate().filter(|(_, change)| is_source(change)) {
            let Some(address) = &change.address else { continue };
            sources.by_address.insert(address, at);
            sources.by_block.entry(address.block()).or_default().push(at);
            if change.action == Action::Read {
                sources.reads.entry(address.module_path()).or_default().push(at);
            }
            // An attachment often has the id of what it is attached to.
            let borrowed: FxHashSet<_> = forcings[at].iter().flat_map(awaited_values).collect();
            let identities = change.differences.iter().filter(|it| it.path.names().next().is_some_and(is_identity));
            for value in identities.filter_map(|identity| identity.before.hidden()) {
                if value.is_distinctive() && !borrowed.contains(value) {
                    sources.by_identity.entry(value).or_insert(at);
                }
            }
        }
        sources
    }

    fn of(&self, context: &Context, at: usize, forcing: &Forcing) -> Option<(usize, Certainty)> {
        let address = self.changes[at].address.as_ref()?;
        let mut owners = awaited_values(forcing).flat_map(Hidden::parts).filter_map(|it| self.by_identity.get(&it));
        let owner = owners.find(|&&owner| owner != at).copied();
        let blocks = referred_to(context, address, forcing).unwrap_or_else(|| printed(address, forcing));
        let changing = blocks.iter().filter(|block| self.changes_value(block, forcing.cause)).collect_vec();
        let owner_among = owner
            .filter(|&owner| self.changes[owner].address.as_ref().is_some_and(|it| changing.contains(&&it.block())));
        let is_in_each = address.module.iter().any(|step| matches!(step.key, Some(Key::Text(_))));
        match (owner_among, changing.first()) {
            (Some(owner), _) => Some((owner, Certainty::Derived)),
            (None, Some(block)) => {
                let is_only = changing.len() == 1 && self.by_block[*block].len() == 1;
                Some((self.instance(block, address), if is_only { Certainty::Derived } else { Certainty::Inferred }))
            }
            // The configuration shows that nothing in the plan is the source, unless a module's `each.value` is.
            (None, None) if context.graph.block(address).is_some() && blocks.is_empty() && !is_in_each => None,
            (None, None) => owner.or_else(|| self.only_read(address, forcing)).map(|at| (at, Certainty::Inferred)),
        }
    }

    /// An update is enough for a trigger, but leaves most values known.
    fn changes_value(&self, block: &str, cause: Cause) -> bool {
        let Some(change) = self.by_block.get(block).map(|instances| &self.changes[instances[0]]) else { return false };
        cause == Cause::Triggered
            || change.action != Action::Update
            || change.differences.iter().any(|difference| difference.after.is_unknown())
    }

    /// The instance with the same key as the one that refers to it, if that changes.
    fn instance(&self, block: &str, referrer: &Address) -> usize {
        let first = self.by_block[block][0];
        let beside = self.changes[first].address.as_ref().map(|address| {
            let module =
                if address.module_path() == referrer.module_path() { referrer } else { address }.module.clone();
            Address { module, ..address.with_key(address.key.as_ref().and(referrer.key.clone())) }
        });
        beside.and_then(|address| self.by_address.get(&address).copied()).unwrap_or(first)
    }

    fn only_read(&self, address: &Address, forcing: &Forcing) -> Option<usize> {
        let reads = self.reads.get(&address.module_path()).filter(|_| forcing.cause == Cause::Upstream)?;
        reads.iter().copied().exactly_one().ok()
    }
}

/// The present values of the attributes that become unknown.
fn awaited_values<'a>(forcing: &Forcing<'a>) -> impl Iterator<Item = &'a Hidden> {
    forcing.differences.iter().filter(|it| it.after.is_unknown()).filter_map(|it| it.before.hidden())
}

/// The resource blocks that the forcing arguments take values from, through any variables, locals and outputs.
fn referred_to(context: &Context, address: &Address, forcing: &Forcing) -> Option<Vec<String>> {
    let graph = context.graph;
    let is_forcing = |reference: &Reference| match forcing.cause {
        Cause::Triggered => reference.role == Role::ReplaceTriggeredBy,
        _ if reference.role == Role::Repetition => reads_each_value(context, address, forcing),
        _ => forcing.paths.iter().any(|path| path.names().zip(reference.argument.split('.')).all(|(a, b)| a == b)),
    };
    let arcs = graph.arcs_from(graph.block(address)?).iter();
    let named = arcs.filter(|arc| arc.reference.is_some_and(|id| is_forcing(graph.config.reference(id).2)));
    let named = named.map(|arc| arc.to).collect_vec();
    let is_value = |vertex: u32| {
        let kind = graph.item(vertex).map(|item| &item.kind);
        matches!(kind, Some(ItemKind::Local | ItemKind::Output | ItemKind::Variable { .. }))
    };
    let further = graph.awaited(named.iter().copied().filter(|&vertex| is_value(vertex)), is_value);
    let reached = named.into_iter().chain(further.ones().map(|vertex| vertex as u32)).unique().collect_vec();
    // An output of a module that is not installed could come from anything in it.
    if reached.iter().any(|&vertex| graph.is_hidden(&graph.address(vertex))) {
        return None;
    }
    let resources = reached.into_iter().filter(|&vertex| graph.resource(vertex).is_some());
    Some(resources.map(|vertex| graph.address(vertex).to_string()).collect())
}

fn reads_each_value(context: &Context, address: &Address, forcing: &Forcing) -> bool {
    Declared::find(context.graph.config, address).is_some_and(|declared| {
        forcing.paths.iter().any(|path| match declared.written(path.names()) {
            Written::Argument(argument) => declared.text(argument.span).contains("each.value"),
            Written::Dynamic(block) | Written::Block(block) => declared.text(block.span).contains("each.value"),
            Written::Missing(_) => false,
        })
    })
}

/// The blocks that 0.11 printed in place of the new values.
fn printed(address: &Address, forcing: &Forcing) -> Vec<String> {
    let source = |after: &Value| match after {
        Value::UnknownFrom(block) => Some(join(&address.module_path(), block)),
        _ => None,
    };
    forcing.differences.iter().filter_map(|difference| source(&difference.after)).unique().collect()
}
