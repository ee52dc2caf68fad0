//! Turns the candidates that hold up into fixes, with their edits, commands and effects.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::candidates::{self, Candidate};
use super::roles::Roles;
use super::simulate::{Outcome, Simulation};
use super::{Fix, runs, survivors};
use crate::edit::{Declared, Edits};
use crate::findings::{self, moves};
use crate::providers::Naming;
use crate::rebuild::apply::{Facts, Fate};
use crate::report::{Checked, Command, command};
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;

const MOST_NAMES_CHECKED: usize = 20;

#[derive(Clone)]
pub struct Remedy {
    pub action: Action,
    pub notes: Vec<Note>,
}

#[derive(Clone)]
pub enum Action {
    Move(moves::Remedy),
    AddCbd(Vec<Address>),
    DropCbd(Vec<Address>),
    ApplyFirst(Vec<Address>),
    DestroyFirst(Vec<Address>),
    SkipRefresh,
    /// Let the destroy-time provisioners of these blocks refer only to `self`.
    OnlySelf(Vec<Address>),
    Split(Split),
}

/// What the first of two applies does.
#[derive(Clone, Copy)]
pub enum Split {
    ClearLeftovers,
    ProviderLast,
    RemoveReference,
    DependentsFirst,
}

#[derive(Clone)]
pub enum Note {
    /// The block is in this module, which is downloaded or, if not `is_known`, may be.
    Downloaded {
        module: String,
        is_known: bool,
    },
    FixedName {
        block: Address,
        naming: Naming,
        is_known: bool,
    },
    StillReplacesMoved,
    OnlyOrder,
    /// Up to 0.11 a destroy also waits for its `count`.
    CountToo,
}

#[derive(Clone)]
pub enum Assumption {
    Moves(moves::Assumption),
    /// Nothing but the shift replaces the items of these blocks.
    ItemsUnchanged(Vec<Address>),
    NoPendingMove,
    FewOtherChanges,
    /// The setting takes effect, which on a removed object it does only in 0.13.
    CbdTakesEffect,
    FormerDependent(Vec<Address>),
    GoneForGood(Vec<Address>),
    HasProvisioner,
}

/// The best fix of each kind that the rebuilt graph does not refute, gentlest first.
pub fn find(roles: &Roles) -> Vec<Fix> {
    let simulation = Simulation::new(roles);
    let mut ranked = Vec::new();
    for alternatives in candidates::by_kind(roles) {
        let best = match &simulation {
            Some(simulation) => simulation.best_of(alternatives),
            None => alternatives.into_iter().next().zip(Some(Outcome::Untested)),
        };
        let Some((candidate, outcome)) = best else { continue };
        let mut fix = of_candidate(roles, &candidate);
        if fix.locations.iter().any(|at| roles.context.keep.covers_line(at)) {
            continue;
        }
        let moves_in_state = matches!(fix.remedy.action, Action::Move(_)) && !fix.commands.is_empty();
        let has_steps = !fix.edits.is_empty() || !fix.commands.is_empty();
        let mut assume = |assumption| fix.assumptions.extend(fix.assumptions.is_empty().then_some(assumption));
        match outcome {
            _ if moves_in_state && roles.fitted.is_some_and(|it| it.has_moves) => assume(Assumption::NoPendingMove),
            Outcome::Ends if has_steps => fix.checked = Checked::Graph,
            Outcome::LikelyEnds => assume(Assumption::FewOtherChanges),
            _ => {}
        }
        let is_risky = matches!(candidate, Candidate::DropCbd(_))
            || fix.remedy.notes.iter().any(|note| matches!(note, Note::FixedName { is_known: true, .. }));
        ranked.push(((is_risky, outcome, !has_steps && simulation.is_some()), fix));
    }
    let mut fixes: Vec<Fix> = ranked.into_iter().sorted_by_key(|&(rank, _)| rank).map(|(_, fix)| fix).collect();
    fixes.extend(only_self(roles));
    fixes.extend(split(roles, fixes.iter().any(|fix| fix.checked != Checked::None)));
    fixes
}

fn new(action: Action) -> Fix {
    Fix::new(Remedy { action, notes: Vec::new() })
}

pub fn of_moves(fix: findings::Fix<moves::Remedy, moves::Assumption>) -> Fix {
    fix.map(|remedy| Remedy { action: Action::Move(remedy), notes: Vec::new() }, Assumption::Moves)
}

fn of_candidate(roles: &Roles, candidate: &Candidate) -> Fix {
    let mut fix = match (candidate, &roles.shift) {
        (Candidate::MoveItems, Some(shift)) => return move_items(roles, shift),
        (Candidate::MoveItems | Candidate::MoveRenamed, _) => {
            let mut fix = of_moves(moves::move_renamed(roles.context, &roles.renames));
            roles.facts.inspect(|facts| add_effects(&mut fix, &runs::renamed(facts, &roles.renames, Fate::Kept)));
            return fix;
        }
        (Candidate::AddCbd(blocks), _) => add_cbd(roles, blocks),
        (Candidate::DropCbd(blocks), _) => set_cbd(roles, blocks, "false", Action::DropCbd(blocks.clone())),
        (Candidate::ApplyFirst(blocks), _) => apply_first(roles, blocks),
        (Candidate::DestroyFirst(blocks), _) => destroy_first(roles, blocks),
        (Candidate::SkipRefresh, _) => {
            let commands = vec![command::new(roles.release.tool, &["apply", "-refresh=false"], [])];
            Fix { commands, ..new(Action::SkipRefresh) }
        }
    };
    match roles.facts {
        Some(facts) => add_effects(&mut fix, facts),
        None => fix.remedy.notes.push(if roles.shift.is_some() { Note::StillReplacesMoved } else { Note::OnlyOrder }),
    }
    fix
}

fn add_effects(fix: &mut Fix, facts: &Facts) {
    let with = |fate: Fate| {
        let instances = facts.instances.iter().filter(|it| it.fate == fate && it.address.is_managed());
        instances.map(|instance| (*instance.address).clone()).collect()
    };
    (fix.effects.destroys, fix.effects.replaces) = (with(Fate::Deleted), with(Fate::Replaced));
}

fn move_items(roles: &Roles, shift: &std::sync::Arc<moves::Shift>) -> Fix {
    let mut fix = of_moves(moves::move_items(roles.context, shift));
    let Some(facts) = roles.facts else { return fix };
    let after = runs::unshifted(facts, shift, &BTreeSet::new());
    add_effects(&mut fix, &after);
    let gone = facts.instances.iter().zip(&after.instances).filter(|(_, moved)| moved.fate == Fate::Deleted);
    fix.effects.destroys = gone.map(|(instance, _)| (*instance.address).clone()).collect();
    let changing = survivors::changing(facts, shift).into_iter().map(|it| facts.blocks.get(it).address.clone());
    fix.assumptions.extend(Some(changing.collect_vec()).filter(|it| !it.is_empty()).map(Assumption::ItemsUnchanged));
    fix
}

/// With edits if every block can be edited.
fn set_cbd(roles: &Roles, blocks: &[Address], value: &str, action: Action) -> Fix {
    let (config, mut fix) = (roles.context.config, new(action));
    let declared: Option<Vec<Declared>> = blocks.iter().map(|block| Declared::find(config?, block)).collect();
    let edits = declared.as_ref().and_then(|declared| {
        declared.iter().map(|it| it.set_lifecycle(&[("create_before_destroy", value)])).collect::<Option<Edits>>()
    });
    if let Some(edits) = edits.and_then(|edits| edits.by_file()) {
        return Fix { edits, locations: declared.iter().flatten().map(Declared::header).collect(), ..fix };
    }
    let is_foreign = |block: &Address| config.and_then(|it| it.item_at(block)).is_none_or(|(it, _)| it.downloaded);
    let foreign = blocks.iter().find(|block| !block.module.is_empty() && is_foreign(block));
    fix.remedy
        .notes
        .extend(foreign.map(|it| Note::Downloaded { module: it.module_path(), is_known: config.is_some() }));
    fix
}

fn add_cbd(roles: &Roles, blocks: &[Address]) -> Fix {
    let mut fix = set_cbd(roles, blocks, "true", Action::AddCbd(blocks.to_vec()));
    fix.assumptions.extend((roles.facts.is_none() && roles.loses_any(blocks)).then_some(Assumption::CbdTakesEffect));
    for block in roles.destroyed_first.iter().take(MOST_NAMES_CHECKED).filter(|block| roles.is_replaced(block)) {
        let Some(naming) = block.type_name().and_then(|it| roles.context.providers.naming(it)) else { continue };
        let declared = roles.context.config.and_then(|config| Declared::find(config, block));
        if declared.as_ref().is_none_or(|declared| findings::create_first::fixed_name(declared, naming).is_some()) {
            fix.remedy.notes.push(Note::FixedName { block: block.clone(), naming, is_known: declared.is_some() });
        }
    }
    fix
}

fn targeting<'a>(roles: &Roles, verb: &'static str, targets: impl IntoIterator<Item = &'a Address>) -> Vec<Command> {
    vec![command::new(roles.release.tool, &[verb], targets.into_iter().map(|it| command::option("-target=", it)))]
}

fn apply_first(roles: &Roles, blocks: &[Address]) -> Fix {
    // A target without a module's key names no instance of that module.
    let known = roles.facts.iter().flat_map(|facts| &facts.instances).map(|instance| &*instance.address);
    let listed = roles.component.nodes.iter().filter(|node| node.is_change() || node.phase.destroys());
    let instances = known.chain(listed.map(|node| &node.address)).filter(|it| blocks.contains(&it.without_keys()));
    Fix {
        commands: targeting(roles, "apply", &instances.map(|it| it.with_key(None)).unique().collect_vec()),
        assumptions: Vec::from_iter(roles.facts.is_none().then(|| Assumption::FormerDependent(blocks.to_vec()))),
        ..new(Action::ApplyFirst(blocks.to_vec()))
    }
}

fn destroy_first(roles: &Roles, blocks: &[Address]) -> Fix {
    let leaving: Vec<&Address> = match roles.facts {
        Some(facts) => facts.instances.iter().filter(|it| it.fate == Fate::Deleted).map(|it| &*it.address).collect(),
        None => roles.leaving.iter().collect(),
    };
    let targets = leaving.into_iter().filter(|address| blocks.contains(&address.without_keys())).cloned().collect_vec();
    Fix {
        commands: targeting(roles, "destroy", &targets),
        assumptions: Vec::from_iter(roles.facts.is_none().then(|| Assumption::GoneForGood(targets.clone()))),
        ..new(Action::DestroyFirst(targets))
    }
}

/// What a destroy-time provisioner needs can be kept in the resource's own state.
fn only_self(roles: &Roles) -> Option<Fix> {
    let waiters = roles.provisioner_waits().map(|it| roles.component.nodes[it.from as usize].address.without_keys());
    let mut fix = new(Action::OnlySelf(Some(waiters.unique().collect_vec()).filter(|it| !it.is_empty())?));
    let references = roles.provisioner_waits().flat_map(|wait| &wait.references);
    let locations = references.filter_map(|&id| Some(roles.context.config?.locate(id)));
    fix.locations = locations.filter(|at| !at.downloaded).sorted().dedup().collect();
    if fix.locations.is_empty() {
        fix.assumptions.push(Assumption::HasProvisioner);
        fix.remedy.notes.extend(roles.release.has(Switch::DestroyAwaitsCount).then_some(Note::CountToo));
    }
    Some(fix)
}

/// Splitting the change is the advice that is left when nothing else is known to work.
fn split(roles: &Roles, has_checked_fix: bool) -> Option<Fix> {
    Some(new(Action::Split(match () {
        _ if !roles.leftovers.is_empty() => Split::ClearLeftovers,
        _ if has_checked_fix => return None,
        _ if roles.has_provider() => Split::ProviderLast,
        _ if roles.two_way.len() > 1 => Split::RemoveReference,
        _ => Split::DependentsFirst,
    })))
}
