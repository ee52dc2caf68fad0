//! The edits and commands that carry out a candidate, and what they lead to.

use itertools::Itertools;

use super::candidates::{Candidate, Step};
use super::remedy::{Action, Assumption, Note, Remedy};
use super::roles::Roles;
use super::runs::{self, Moved};
use super::{Fix, effects, survivors};
use crate::edit::{Declared, Edits};
use crate::evaluate::Evaluator;
use crate::evidence::Certainty;
use crate::findings::create_first::{self, CreateFirst};
use crate::findings::{self, Harm, moves};
use crate::rebuild::apply::{Facts, Fate};
use crate::report::command;
use crate::terraform::address::Address;

pub fn of_moves(fix: findings::Fix<moves::Remedy, moves::Assumption>) -> Fix {
    fix.map(|remedy| Remedy { actions: vec![Action::Move(remedy)], notes: Vec::new() }, Assumption::Moves)
}

/// `None` if its edits get in each other's way.
pub fn of(roles: &Roles, candidate: &Candidate) -> Option<Fix> {
    let runs = roles.facts.and_then(|facts| runs::of(roles, candidate, facts, Moved::Kept)).unwrap_or_default();
    let mut fix = if candidate.moves { moved(roles) } else { Fix::new(Remedy::default()) };
    if !runs.is_empty() {
        fix.effects = effects::of_runs(&runs);
        fix.effects.harms.extend(effects::deleted_in_use(roles, &runs));
    }
    match &candidate.step {
        None => {}
        Some(Step::AddCbd(blocks)) => add_cbd(roles, blocks, runs.first(), &mut fix)?,
        Some(Step::DropCbd(blocks)) => drop_cbd(roles, blocks, runs.first(), &mut fix)?,
        Some(Step::ApplyFirst(blocks)) => apply_first(roles, blocks, &mut fix),
        Some(Step::DestroyFirst(blocks)) => destroy_first(roles, blocks, runs.first(), &mut fix),
        Some(Step::SkipRefresh) => {
            fix.commands.push(command::new(roles.release.tool, &["apply", "-refresh=false"], []));
            fix.remedy.actions.push(Action::SkipRefresh);
        }
    }
    if !candidate.moves {
        fix.effects.harms.extend(replaces_moved(roles, &fix));
        fix.remedy.notes.extend((runs.is_empty() && fix.effects.harms.is_empty()).then_some(Note::OnlyOrder));
    }
    Some(fix)
}

fn moved(roles: &Roles) -> Fix {
    let Some(shift) = &roles.shift else { return of_moves(moves::move_renamed(roles.context, &roles.renames)) };
    let mut fix = of_moves(moves::move_items(roles.context, shift));
    if let Some(facts) = roles.facts {
        let changing = survivors::changing(facts, shift).into_iter().map(|it| facts.blocks.get(it).address.clone());
        fix.assumptions
            .extend(Some(changing.collect_vec()).filter(|it| !it.is_empty()).map(Assumption::ItemsUnchanged));
    }
    fix
}

/// A fix that moves nothing destroys the objects that only have a new address.
fn replaces_moved(roles: &Roles, fix: &Fix) -> Option<(Harm, Certainty)> {
    let listed = roles.component.nodes.iter().filter(|node| node.phase.destroys()).map(|node| &node.address);
    let destroyed = fix.effects.destroys.iter().chain(&fix.effects.replaces).chain(listed).sorted().dedup();
    let is_sure = roles.facts.is_some() && roles.renames.iter().all(|rename| !rename.is_guess);
    let moved = |address: &Address| match &roles.shift {
        Some(shift) => shift.moves_object(address).then(|| shift.certainty()),
        None => moves::Rename::follow_any(&roles.renames, address)
            .map(|_| if is_sure { Certainty::Derived } else { Certainty::Inferred }),
    };
    effects::harm(destroyed.filter_map(|it| Some((it.clone(), moved(it)?))).collect(), Harm::ReplacesMoved)
}

/// One patch also gives a prefix to each block whose new objects would meet the names of the old.
fn add_cbd(roles: &Roles, blocks: &[Address], run: Option<&Facts>, fix: &mut Fix) -> Option<()> {
    let context = roles.context;
    let held = match roles.facts.zip(run) {
        Some((before, run)) => effects::held_names(roles, before, run),
        None => {
            fix.assumptions.extend(roles.loses_any(blocks).then_some(Assumption::CbdTakesEffect));
            let evaluator = context.config.map(Evaluator::new);
            let replaced = roles.destroyed_first.iter().filter(|block| roles.is_replaced(block));
            let held = |block| create_first::meets_old_object(context, evaluator.as_ref(), (block, None), |_| false);
            replaced.filter_map(|block| Some((block.clone(), held(block)?))).collect()
        }
    };
    let may_rename = |block: &Address| roles.can_edit(block) && !run.is_some_and(|run| keeps_any(run, block));
    let CreateFirst { edits, prefixed, held } = CreateFirst::new(context, blocks, held, may_rename);
    fix.effects.harms.extend(effects::harm(held, |held| create_first::clash(context, held)));
    let edited = blocks.iter().chain(prefixed.iter().map(|(block, _)| block)).unique().cloned().collect_vec();
    fix.remedy.actions.push(Action::AddCbd { blocks: blocks.to_vec(), prefixed });
    add_edits(roles, &edited, edits, fix)
}

/// Whether an object of the block may stay, which a change of its name would replace.
fn keeps_any(run: &Facts, block: &Address) -> bool {
    let alike = run.blocks.named(&block.block()).map_or_else(Vec::new, |block| runs::written_alike(run, block));
    // A part of the facts lacks the other calls and instances of a module.
    run.blocks.graph.is_part() && !block.module.is_empty()
        || run.instances.iter().any(|it| alike.contains(&it.block) && matches!(it.fate, Fate::Kept | Fate::Updated))
}

fn drop_cbd(roles: &Roles, blocks: &[Address], run: Option<&Facts>, fix: &mut Fix) -> Option<()> {
    let replaced = match roles.facts.zip(run) {
        Some((before, run)) => effects::reordered(before, run, false).iter().map(|it| (*it.address).clone()).collect(),
        None => blocks.to_vec(),
    };
    fix.effects.harms.extend((!replaced.is_empty()).then_some((Harm::Downtime(replaced), Certainty::Derived)));
    fix.remedy.actions.push(Action::DropCbd(blocks.to_vec()));
    add_edits(roles, blocks, create_first::set_cbd(roles.context, blocks, false), fix)
}

/// Without edits, says which module is not the user's own.
fn add_edits(roles: &Roles, blocks: &[Address], edits: Option<Edits>, fix: &mut Fix) -> Option<()> {
    let config = roles.context.config;
    let Some(edits) = edits else {
        let is_foreign = |block: &Address| config.and_then(|it| it.item_at(block)).is_none_or(|(it, _)| it.downloaded);
        let foreign = blocks.iter().find(|block| !block.module.is_empty() && is_foreign(block));
        let note = |block: &Address| Note::Downloaded { module: block.module_path(), is_known: config.is_some() };
        fix.remedy.notes.extend(foreign.map(note));
        // Moves alone would pass for the whole fix.
        return (fix.remedy.actions.len() == 1).then_some(());
    };
    let moved = if fix.edits.is_empty() { None } else { moves::moved_blocks(roles.context, &roles.renames) };
    fix.edits = edits.and(moved.unwrap_or_default()).by_file()?;
    fix.locations = blocks.iter().filter_map(|block| Some(Declared::find(config?, block)?.header())).collect();
    Some(())
}

fn add_targeted(roles: &Roles, verb: &'static str, targets: &[Address], fix: &mut Fix) {
    let options = targets.iter().map(|target| command::option("-target=", target));
    fix.commands.push(command::new(roles.release.tool, &[verb], options));
}

fn apply_first(roles: &Roles, blocks: &[Address], fix: &mut Fix) {
    // A target without a module's key names no instance of that module.
    let known = roles.facts.iter().flat_map(|facts| &facts.instances).map(|instance| &*instance.address);
    let listed = roles.component.nodes.iter().filter(|node| node.is_change() || node.phase.destroys());
    let instances = known.chain(listed.map(|node| &node.address)).filter(|it| blocks.contains(&it.without_keys()));
    add_targeted(roles, "apply", &instances.map(|it| it.with_key(None)).unique().sorted().collect_vec(), fix);
    fix.remedy.actions.push(Action::ApplyFirst(blocks.to_vec()));
    if roles.facts.is_none() {
        fix.remedy.notes.push(Note::UsersMayLag);
        let unseen = roles.destroyed_first.iter().filter(|block| !roles.is_known_gone(block)).cloned().collect_vec();
        fix.assumptions.extend(match roles.two_way.len() > 1 {
            true => Some(Assumption::FormerDependent(blocks.to_vec())),
            false => (!unseen.is_empty()).then_some(Assumption::BlocksGone(unseen)),
        });
    }
}

fn destroy_first(roles: &Roles, blocks: &[Address], run: Option<&Facts>, fix: &mut Fix) {
    let targets = match run {
        Some(run) => run.instances.iter().map(|instance| (*instance.address).clone()).collect_vec(),
        None => roles.leaving.iter().filter(|address| blocks.contains(&address.without_keys())).cloned().collect(),
    };
    add_targeted(roles, "destroy", &targets, fix);
    if run.is_none() {
        fix.assumptions.push(Assumption::GoneForGood(targets.clone()));
        fix.effects.harms.push((Harm::DestroysDependents(targets.clone()), Certainty::Inferred));
    }
    fix.remedy.actions.push(Action::DestroyFirst(targets));
}
