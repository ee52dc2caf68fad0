//! Advice where the source is not at hand. It rests on what the names of the steps suggest.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::change::{self, Proposal};
use super::choose::{self, Causes};
use super::hints::{self, Link};
use super::{Advice, Assumption, Fix, Manual, cost};
use crate::cut::Depth;
use crate::evidence::{Certainty, Reason};
use crate::findings::Context;
use crate::graph::{Component, Wait};
use crate::providers::arguments::{self, Need};
use crate::terraform::address::{Address, Node, Object, Phase, join};

pub struct Case<'a> {
    pub context: &'a Context<'a>,
    pub component: &'a Component,
    /// Indexes of the waits in the smallest cut.
    pub cut: &'a [u32],
    /// Only the best fix is wanted.
    pub is_brief: bool,
}

/// What is likely to make a wait.
#[derive(Clone, Copy)]
enum Suspect {
    OwnBlock,
    /// What state recorded of a block that was removed.
    Recorded,
    /// The `depends_on`, `count` or `for_each` of a module call.
    CallSetting,
    WholeModule,
    Provider,
    CallArgument,
    Part,
    Validation,
    Unit,
    Reference,
}

/// The waits that one edit would remove.
struct Lead {
    suspect: Suspect,
    waits: Vec<u32>,
}

pub fn advise(case: &Case) -> Advice {
    let (mut causes, mut leads, mut known) = (Causes::default(), Vec::new(), FxHashMap::default());
    // Between two resources the cost goes by their types alone, of which there are few.
    let mut by_types = FxHashMap::default();
    let blocks: Vec<String> = case.component.nodes.iter().map(|node| node.address.block()).collect();
    for (wait, index) in case.component.waits.iter().zip(0..) {
        let (from, to) = (&case.component.nodes[wait.from as usize], &case.component.nodes[wait.to as usize]);
        let (waiter, block) = (blocks[wait.from as usize].as_str(), blocks[wait.to as usize].as_str());
        let cause = suspect(case, wait, &blocks).map(|suspect| {
            let cause = *known.entry((waiter, awaited(suspect, to, block))).or_insert_with(|| {
                let cost = || cost_of(case, suspect, &from.address, &to.address);
                let cost = match (suspect, kind(&from.address).zip(kind(&to.address))) {
                    (Suspect::Reference, Some(types)) => {
                        *by_types.entry((types, from.address.module.len())).or_insert_with(cost)
                    }
                    _ => cost(),
                };
                causes.costs.push(cost + u32::from(case.cut.binary_search(&index).is_err()));
                leads.push(Lead { suspect, waits: Vec::new() });
                leads.len() as u32 - 1
            });
            leads[cause as usize].waits.push(index);
            cause
        });
        causes.waits.push((index, cause));
    }
    // These costs are guesses, so the least of them is not worth a long search. That for the cut may have done better.
    let most = if case.is_brief { 1 } else { choose::MOST_CHOICES };
    let mut ranked = choose::ranked(case.component, &causes, most, Depth::ShortSearch, case.context.deadline);
    let total = |chosen: &Vec<u32>| chosen.iter().map(|&cause| u64::from(causes.costs[cause as usize])).sum::<u64>();
    let of_cut =
        case.cut.iter().map(|&wait| causes.waits[wait as usize].1).sorted().dedup().collect::<Option<Vec<_>>>();
    if let Some((best, of_cut)) =
        ranked.first_mut().zip(of_cut).filter(|(best, it)| !it.is_empty() && total(it) < total(best))
    {
        *best = of_cut;
    }
    let far_fetched = ranked.first().map_or(0, total) + u64::from(cost::STRUCTURAL - cost::LINK);
    ranked.retain(|chosen| total(chosen) < far_fetched);
    // A module has no loop by itself, so where its inputs are in the cycle, a loop inside it is only a wrong guess.
    let is_input = |cause: &u32| matches!(leads[*cause as usize].suspect, Suspect::CallArgument);
    let mut inputs = (0..leads.len() as u32).filter(is_input).sorted_by_key(|&cause| causes.costs[cause as usize]);
    for chosen in &mut ranked {
        chosen.retain(|&cause| !is_guessed_inside(case, &leads[cause as usize]));
        chosen.extend(if chosen.is_empty() { inputs.next() } else { None });
    }
    let ranked = ranked.into_iter().filter(|chosen| !chosen.is_empty()).unique().collect_vec();
    let chosen = |causes: &[u32]| causes.iter().map(|&cause| &leads[cause as usize]).collect::<Vec<_>>();
    let blamed = ranked.first().map(|best| chosen(best)).unwrap_or_default();
    let mut fixes: Vec<_> = ranked.iter().map(|causes| fix(case, &chosen(causes))).collect();
    if fixes.is_empty() {
        let shows_no_loop = choose::ends_every_loop(case.component, |_| false);
        fixes.extend(if shows_no_loop { usual_suspect(case) } else { other_version(case) });
    }
    let blamed_waits = blamed.iter().flat_map(|lead| lead.waits.iter().copied()).sorted().collect();
    Advice { fixes, blamed_waits, ..Advice::default() }
}

fn kind(address: &Address) -> Option<(&str, bool)> {
    Some((address.type_name()?, address.is_managed()))
}

fn is_guessed_inside(case: &Case, lead: &Lead) -> bool {
    let (nodes, wait) = (&case.component.nodes, &case.component.waits[lead.waits[0] as usize]);
    let module = &nodes[wait.from as usize].address.module;
    let is_its_input = |it: &Address| {
        matches!(it.object, Object::Variable(_)) && !it.module.is_empty() && module.starts_with(&it.module)
    };
    matches!(lead.suspect, Suspect::Reference)
        && wait.certainty == Certainty::Inferred
        && nodes.iter().any(|it| is_its_input(&it.address))
}

/// `blocks` holds the block of each node.
fn suspect(case: &Case, wait: &Wait, blocks: &[String]) -> Option<Suspect> {
    let (from, to) = (&case.component.nodes[wait.from as usize], &case.component.nodes[wait.to as usize]);
    let (waiter, awaited) = (&from.address, &to.address);
    // A wait with references comes here only if they may not be changed.
    if !wait.reason.is_removable() || !wait.references.is_empty() || from.phase.destroys() || to.phase.destroys() {
        return None;
    }
    if case.context.keep.covers_address(&blocks[wait.from as usize]) || downloaded_module(case, waiter).is_some() {
        return None;
    }
    Some(match &waiter.object {
        Object::Opaque(_) if wait.reason == Reason::UnitDependency => Suspect::Unit,
        Object::Resource { .. } if from.phase == Phase::Orphan => Suspect::Recorded,
        Object::Resource { .. } if blocks[wait.from as usize] == blocks[wait.to as usize] => Suspect::OwnBlock,
        Object::Module if from.phase == Phase::Close => return None,
        // With no suffix, a module stands for its inputs too.
        Object::Module if from.phase == Phase::Plain => Suspect::Reference,
        Object::Module => Suspect::CallSetting,
        _ if awaited.object == Object::Module || names_whole_module(case, wait, awaited) => Suspect::WholeModule,
        Object::Provider { .. } => Suspect::Provider,
        Object::Variable(_) if from.phase != Phase::Validation => Suspect::CallArgument,
        Object::Variable(_) => Suspect::Validation,
        _ if hints::part_for(case.context.providers, waiter, awaited).is_some() => Suspect::Part,
        _ => Suspect::Reference,
    })
}

/// Whether a wait for an output comes with one for the end of its module.
fn names_whole_module(case: &Case, wait: &Wait, awaited: &Address) -> bool {
    let is_its_end = |node: &Node| node.phase == Phase::Close && node.address.module == awaited.module;
    let waits = &case.component.waits;
    let own = waits[waits.partition_point(|other| other.from < wait.from)..]
        .iter()
        .take_while(|other| other.from == wait.from);
    matches!(awaited.object, Object::Output(_))
        && own.map(|other| &case.component.nodes[other.to as usize]).any(is_its_end)
}

/// The call of the user's own in whose downloaded module the address's references are written.
fn downloaded_module(case: &Case, address: &Address) -> Option<String> {
    let config = case.context.config?;
    let written_in_caller = matches!(address.object, Object::Variable(_) | Object::Module);
    let steps = &address.module[..address.module.len().saturating_sub(usize::from(written_in_caller))];
    let mut paths =
        (1..=steps.len()).map(|depth| steps[..depth].iter().map(|step| format!("module.{}", step.name)).join("."));
    paths.find(|path| {
        config.call_at(path).is_some_and(|call| config.module(call).is_none_or(|module| module.downloaded))
    })
}

/// What tells this suspect from others in the same block.
fn awaited<'a>(suspect: Suspect, to: &Node, block: &'a str) -> Cow<'a, str> {
    match suspect {
        Suspect::OwnBlock
        | Suspect::CallSetting
        | Suspect::Provider
        | Suspect::CallArgument
        | Suspect::Part
        | Suspect::Validation => "".into(),
        Suspect::WholeModule => to.address.module_path().into(),
        Suspect::Recorded | Suspect::Unit | Suspect::Reference => block.into(),
    }
}

fn cost_of(case: &Case, suspect: Suspect, waiter: &Address, awaited: &Address) -> u32 {
    let depth = waiter.module.len() as u32;
    let (cost, depth) = match (suspect, &waiter.object) {
        (Suspect::CallSetting, _) => (cost::DEPENDS_ON, depth.saturating_sub(1)),
        (Suspect::CallArgument, Object::Variable(name)) => {
            let cost = match arguments::need(name) {
                Need::Label => cost::DROP_LABEL,
                _ if arguments::is_structural(name) => cost::STRUCTURAL,
                Need::Mention => cost::MENTION,
                _ => cost::ORDINARY,
            };
            (cost, depth.saturating_sub(1))
        }
        (Suspect::Part, _) => (cost::SEPARATE, depth),
        (Suspect::Reference, Object::Resource { .. }) if awaited.is_resource() => {
            let providers = case.context.providers;
            let cost = match hints::link(providers, waiter, awaited) {
                Link::Required => cost::STRUCTURAL,
                Link::Usual if hints::link(providers, awaited, waiter) == Link::Unlikely => cost::STRUCTURAL,
                Link::Usual => cost::LINK,
                Link::Unlikely if hints::of(providers, waiter, awaited).identifier.is_some() => cost::UNORDERED,
                Link::Unlikely => cost::MENTION,
            };
            (cost, depth)
        }
        (Suspect::WholeModule, _) => (cost::WHOLE_MODULE, depth),
        (Suspect::Provider, _) => (cost::PROVIDER_SETTING, depth),
        _ => (cost::ORDINARY, depth),
    };
    // What is written inside a module may well be someone else's.
    cost + depth * cost::STRUCTURAL
}

fn fix(case: &Case, leads: &[&Lead]) -> Fix {
    let mut fix = change::advice(leads.iter().map(|lead| propose(case, lead)).collect());
    fix.remedy.is_brief = case.is_brief;
    if fix.assumptions.is_empty() && case.component.waits.iter().any(|wait| wait.certainty == Certainty::Inferred) {
        fix.assumptions.push(Assumption::GuessedFromNames);
    }
    fix
}

fn propose(case: &Case, lead: &Lead) -> Proposal<'static> {
    let address = |node: u32| &case.component.nodes[node as usize].address;
    let waits = || lead.waits.iter().map(|&wait| &case.component.waits[wait as usize]);
    let first = &case.component.waits[lead.waits[0] as usize];
    let (waiter, module) = (address(first.from).clone(), address(first.to).module_path());
    let targets: Vec<_> = waits().map(|wait| as_written(address(wait.to))).collect();
    let providers = case.context.providers;
    match lead.suspect {
        Suspect::OwnBlock => Manual::NotOwnInstances { block: waiter.block() }.into(),
        Suspect::Recorded => Manual::RestoreBlock { block: waiter, targets }.into(),
        Suspect::CallSetting => {
            let targets = waits().map(|wait| call_or_block(address(wait.to))).collect();
            Manual::DropCallDependsOn { call: waiter.clone(), targets }
                .assuming(Assumption::CallHasDependsOn { call: waiter })
        }
        Suspect::WholeModule => {
            let assumption = match waiter.is_resource() {
                true => Assumption::DependsOnNames { module: module.clone() },
                false => Assumption::NamedAsAWhole { module: module.clone() },
            };
            Manual::NameOneOutput { waiter, module }.assuming(assumption)
        }
        Suspect::Provider if let Some(users) = only_users(case, &waiter) => {
            Manual::SecondProvider { provider: waiter, users }.into()
        }
        Suspect::Provider => Manual::ConfigureProvider { provider: waiter, without: targets }.into(),
        Suspect::Validation => Manual::OneSidedValidation { variable: waiter, targets }.into(),
        Suspect::Unit => Manual::DropUnitDependency { unit: waiter, targets }.into(),
        Suspect::Part if let Some(part) = hints::part_for(providers, &waiter, address(first.to)) => {
            let assumption = Assumption::InPart { holder: waiter.block(), targets, part: part.argument };
            hints::separate(providers, &waiter, part).assuming(assumption)
        }
        Suspect::Part | Suspect::CallArgument | Suspect::Reference => {
            let mut hints = hints::of(providers, &waiter, address(first.to));
            hints.parts.extend(hints::parts_behind(providers, &waiter, &case.component.nodes));
            Manual::FindReference { hints, waiter, targets }.into()
        }
    }
}

/// The resources in the cycle, if the provider serves them all.
fn only_users(case: &Case, provider: &Address) -> Option<Vec<String>> {
    let resources = case.component.nodes.iter().map(|node| &node.address).filter(|it| it.is_resource());
    let users: Option<Vec<_>> = resources.map(|it| hints::serves(provider, it).then(|| it.block())).collect();
    users.filter(|users| !users.is_empty())
}

/// An output is written `module.m.NAME`.
fn as_written(awaited: &Address) -> String {
    match &awaited.object {
        Object::Output(name) => join(&awaited.module_path(), name),
        _ => awaited.block(),
    }
}

/// What the `depends_on` of a call would name.
fn call_or_block(awaited: &Address) -> String {
    if matches!(awaited.object, Object::Output(_)) { awaited.module_path() } else { awaited.block() }
}

/// For an error that is cut off before any loop closes.
fn usual_suspect(case: &Case) -> Option<Fix> {
    let addresses = || {
        let all = case.component.nodes.iter().filter(|node| !node.phase.destroys()).map(|node| &node.address);
        all.filter(|address| {
            !case.context.keep.covers_address(&address.block()) && downloaded_module(case, address).is_none()
        })
    };
    let Some(provider) = addresses().find(|address| address.is_provider()).cloned() else {
        return case.context.config.is_none().then(|| change::advice(vec![Manual::GiveConfiguration.into()]));
    };
    let change = Manual::ConfigureProvider { provider, without: Vec::new() };
    Some(change::advice(vec![change.assuming(Assumption::OnHiddenLoops)]))
}

/// For a loop that lies wholly inside a downloaded module.
fn other_version(case: &Case) -> Option<Fix> {
    let modules = case.component.nodes.iter().filter_map(|node| downloaded_module(case, &node.address));
    let is_inside = |wait: &Wait| downloaded_module(case, &case.component.nodes[wait.from as usize].address).is_some();
    if choose::ends_every_loop(case.component, |wait| wait.reason.is_removable() && !is_inside(wait)) {
        return None;
    }
    let modules = Some(modules.collect_vec()).filter(|modules| !modules.is_empty())?;
    Some(change::advice(vec![Manual::OtherVersion { modules }.assuming(Assumption::OtherVersionDiffers)]))
}
