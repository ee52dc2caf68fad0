//! What to do about a destroy that was refused.

use itertools::Itertools;

use super::{Cause, Subject};
use crate::edit::Declared;
use crate::evaluate::Evaluator;
use crate::evidence::Certainty;
use crate::findings::create_first::{CreateFirst, clash, meets_old_object};
use crate::findings::{Context, Harm, harmless_first, moves};
use crate::model::plan::{Action, Change, Plan};
use crate::providers::{Naming, arguments};
use crate::rebuild::apply::{self, Blocks, Facts, Stored};
use crate::report::command;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;

pub type Fix = crate::findings::Fix<Remedy, Assumption>;

pub enum Remedy {
    CreateFirst {
        /// The blocks that take a prefix in place of their fixed names.
        prefixed: Vec<(Address, Naming)>,
        /// How the object is named, where its block was not seen or its name cannot be generated.
        naming: Option<Naming>,
    },
    /// Replace the users too, so that they are gone before the object.
    ReplaceUsers,
    /// Change the users in a run of their own.
    ReleaseFirst,
    /// The object is not meant to go: its block has a new name.
    Move(moves::Remedy),
    DestroyUsersFirst,
    /// Have the users refer to the object.
    Refer,
    Repoint,
    FindHolder,
}

pub enum Assumption {
    Moves(moves::Assumption),
    Replaced,
    Removed,
    UnusedHere,
}

pub fn fixes(context: &Context, subject: &Subject, cause: Option<Cause>) -> Vec<Fix> {
    let users = || subject.users.iter().map(|user| &user.address);
    let at_users = |remedy| {
        let blocks = users().map(Address::without_keys).unique();
        let locations = blocks.filter_map(|block| Some(Declared::find(context.config?, &block)?.header())).collect();
        Fix { locations, ..Fix::new(remedy) }
    };
    let given = |assumption, fix| Fix { assumptions: vec![assumption], ..fix };
    let mut fixes = match cause {
        Some(Cause::ReplacedTooEarly) => {
            let is_possible = context.deadline.has_passed() || would_cycle(context, subject) != Some(true);
            let first = if is_possible { create_first(context, subject) } else { Fix::new(Remedy::ReleaseFirst) };
            [first].into_iter().chain(replace_users(context, subject)).collect()
        }
        Some(Cause::RemovedTooEarly) => match subject.object.exact().and_then(|old| moves::namesake(context, old)) {
            Some(rename) => vec![moves::move_renamed(context, &[rename]).map(Remedy::Move, Assumption::Moves)],
            None => vec![release_first(context, subject)],
        },
        Some(Cause::NoDependency) if subject.users.iter().all(|user| user.goes) => {
            let targets = users().map(|user| command::option("-target=", user));
            let commands = vec![command::new(context.release().tool, &["destroy"], targets)];
            let mut fix = Fix { commands, ..Fix::new(Remedy::DestroyUsersFirst) };
            let harm = (Harm::DestroysDependents(users().cloned().collect()), Certainty::Inferred);
            fix.effects.harms.extend((!context.clues.is_whole_destroy).then_some(harm));
            vec![fix, at_users(Remedy::Refer)]
        }
        Some(Cause::NoDependency) => vec![at_users(Remedy::Refer)],
        Some(Cause::StillOnOldObject) => vec![at_users(Remedy::Repoint)],
        Some(Cause::HeldOutside) => vec![Fix::new(Remedy::FindHolder)],
        None => {
            let mut guesses = vec![
                given(Assumption::Replaced, create_first(context, subject)),
                given(Assumption::Removed, Fix::new(Remedy::ReleaseFirst)),
                given(Assumption::UnusedHere, Fix::new(Remedy::FindHolder)),
            ];
            if subject.object.type_name.as_deref().is_some_and(arguments::is_network) {
                guesses.reverse();
            }
            return guesses;
        }
    };
    harmless_first(&mut fixes);
    fixes
}

/// The setting passes to everything that the object depends on, so each of those that is replaced needs a free name too.
fn create_first(context: &Context, subject: &Subject) -> Fix {
    let (clues, graph) = (context.clues, context.graph);
    let naming = subject.object.type_name.as_deref().and_then(|name| context.providers.naming(name));
    let Some((address, block)) = subject.object.absolute().and_then(|it| Some((it, graph.block(it)?))) else {
        return Fix::new(Remedy::CreateFirst { prefixed: Vec::new(), naming });
    };
    let (heirs, evaluator) = (graph.cbd_heirs([block]), Evaluator::new(graph.config));
    let replaced = clues.changes().filter(|it| it.action.replaces()).filter_map(|it| it.address.as_ref());
    let replaced = replaced.chain([address]).unique().collect_vec();
    let objects = || clues.states.last().into_iter().flat_map(|state| &state.objects).filter(|it| it.deposed.is_none());
    let held = replaced.iter().filter(|it| graph.block(it).is_some_and(|it| it == block || heirs.contains_key(&it)));
    let held = held.filter_map(|&instance| {
        let object = objects().find(|object| object.address == *instance);
        let certainty = meets_old_object(context, Some(&evaluator), (instance, object), |it| replaced.contains(&it))?;
        Some((instance.clone(), certainty))
    });
    // A prefix replaces every instance of its block.
    let is_all_replaced =
        |block: &Address| objects().all(|it| it.address.without_keys() != *block || replaced.contains(&&it.address));
    let CreateFirst { edits, prefixed, mut held } =
        CreateFirst::new(context, &[address.without_keys()], held.collect(), is_all_replaced);
    let needs_new_name = held.extract_if(.., |(instance, _)| naming.is_some() && instance == address).count() > 0;
    let mut fix = Fix::new(Remedy::CreateFirst { prefixed, naming: naming.filter(|_| needs_new_name) });
    fix.edits = edits.and_then(|edits| edits.by_file()).unwrap_or_default();
    fix.locations.extend(Declared::find(graph.config, address).map(|declared| declared.header()));
    fix.effects.replaces.push(address.clone());
    let certainty = held.iter().map(|&(_, certainty)| certainty).min();
    fix.effects.harms.extend(certainty.map(|it| (clash(context, held.into_iter().map(|(it, _)| it).collect()), it)));
    fix
}

/// Whether `create_before_destroy` on the object would close a cycle with the other changes. `None` without a state.
fn would_cycle(context: &Context, subject: &Subject) -> Option<bool> {
    let (address, stored) = (subject.object.exact()?, Stored::merged(&context.clues.states, context.graph)?);
    let change = |address: &Address, action| Change { address: Some(address.clone()), action, ..Change::default() };
    let updates = subject.users.iter().filter(|user| user.is_seen).map(|user| change(&user.address, Action::Update));
    let least = Plan { changes: updates.chain([change(address, Action::Replace)]).collect(), ..Plan::default() };
    let plan = context.clues.plans.iter().rfind(|plan| plan.complete).unwrap_or(&least);
    let planned = plan.changes.iter().filter_map(|change| change.address.as_ref());
    let blocks = Blocks::new(context.graph, stored.state.objects.iter().map(|it| &it.address).chain(planned));
    let facts = apply::fit(&blocks, &stored, Some(plan), &[]).ok()??.candidates.into_iter().next()?;
    let cbd_edits = [(blocks.named(&address.block())?, true)].into_iter().collect();
    Some(!Facts { cbd_edits, ..facts }.cycling_blocks().ok()?.is_empty())
}

fn replace_users(context: &Context, subject: &Subject) -> Option<Fix> {
    let users =
        subject.users.iter().map(|user| user.is_seen.then(|| user.address.clone())).collect::<Option<Vec<_>>>()?;
    let options = users.iter().map(|user| command::option("-replace=", user));
    let mut fix = Fix::new(Remedy::ReplaceUsers);
    fix.commands.push(command::new(context.release().tool, &["apply"], options));
    fix.effects.harms.push((Harm::Downtime(users.clone()), Certainty::Derived));
    fix.effects.replaces = users;
    // `-replace` is a little older than `moved` blocks.
    (!subject.users.is_empty() && context.release().has(Switch::MovedBlocks)).then_some(fix)
}

/// A target takes along each block that it still refers to, so it can leave out only an object whose block has gone.
fn release_first(context: &Context, subject: &Subject) -> Fix {
    let is_gone =
        context.config.is_some() && subject.object.absolute().is_some_and(|it| context.graph.block(it).is_none());
    let targets = subject.users.iter().map(|user| command::option("-target=", &user.address));
    let mut fix = Fix::new(Remedy::ReleaseFirst);
    if is_gone && !subject.users.is_empty() {
        fix.commands.push(command::new(context.release().tool, &["apply"], targets));
    }
    fix
}
