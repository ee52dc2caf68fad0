//! Fixes that give objects their new addresses, so that they need not be replaced.

use std::sync::Arc;

use itertools::Itertools;

use super::{Basis, Rename, Shift};
use crate::edit::{Declared, Edits, NewBlock};
use crate::findings::{Context, Fix};
use crate::model::config::Config;
use crate::report::{Command, command};
use crate::terraform::address::{Address, Key};
use crate::terraform::behaviour::Switch;

/// Past this many, the `moved` blocks for a change to `for_each` are not spelled out.
pub const MOST_BLOCKS: usize = 40;

#[derive(Clone)]
pub enum Remedy {
    /// Move a shifted list's items to their new indexes in state. `numbered` blocks put their index into a value.
    MoveItems {
        shift: Arc<Shift>,
        numbered: Vec<Address>,
    },
    MoveRenamed(Vec<Rename>),
    /// Key the list by name, with these moves. Each key is the item's name, or else its index.
    UseForEach {
        moves: Vec<(Address, Address)>,
        has_moved_blocks: bool,
        has_count: bool,
    },
}

#[derive(Clone)]
pub enum Assumption {
    /// The items at these indexes are the ones that were removed.
    Removed(Vec<usize>),
    /// These blocks count over the list, and no others do.
    OnlyCounters(Vec<Address>),
    /// These root variables have their default values.
    Defaults(Vec<String>),
    /// These new instances are meant to be the old ones.
    SameObjects(Vec<Address>),
}

/// It takes commands, as a `moved` block cannot lead to an address that is taken.
pub fn move_items(context: &Context, shift: &Arc<Shift>) -> Fix<Remedy, Assumption> {
    let is_numbered = |counter: &&Address| context.config.is_some_and(|config| uses_own_index(config, counter));
    let numbered = shift.counters.iter().filter(is_numbered).cloned().collect();
    let mut fix = Fix::new(Remedy::MoveItems { shift: shift.clone(), numbered });
    if shift.basis == Basis::PartOfPlan {
        return fix;
    }
    fix.commands = state_moves(context, shift.moves());
    match shift.basis {
        Basis::Guess => fix.assumptions.push(Assumption::Removed(shift.removed().collect())),
        _ if shift.list.is_none() => fix.assumptions.push(Assumption::OnlyCounters(shift.counters.clone())),
        _ => {}
    }
    fix.assumptions.extend((!shift.defaults.is_empty()).then(|| Assumption::Defaults(shift.defaults.clone())));
    if shift.basis != Basis::Guess {
        let removed = shift.counters.iter().flat_map(|counter| shift.removed().map(|index| shift.at(counter, index)));
        fix.effects.destroys = removed.collect();
    }
    fix
}

/// `moved` blocks where the release has them and the files are the user's, and else commands.
pub fn move_renamed(context: &Context, renames: &[Rename]) -> Fix<Remedy, Assumption> {
    let mut fix = Fix::new(Remedy::MoveRenamed(renames.to_vec()));
    if context.config.is_none() || renames.iter().any(|rename| rename.is_guess) {
        fix.assumptions.push(Assumption::SameObjects(renames.iter().map(|rename| rename.to.clone()).collect()));
    }
    match moved_blocks(context, renames).and_then(|edits| edits.by_file()) {
        Some(edits) => fix.edits = edits,
        None => fix.commands = state_moves(context, renames.iter().map(|it| (it.from.clone(), it.to.clone()))),
    }
    fix
}

pub fn moved_blocks<'a>(context: &Context<'a>, renames: &[Rename]) -> Option<Edits<'a>> {
    let config = context.config.filter(|_| context.release().has(Switch::MovedBlocks))?;
    renames.iter().map(|rename| moved_block(config, rename)).collect()
}

/// After this a list can no longer shift.
pub fn use_for_each(context: &Context, shift: &Shift) -> Fix<Remedy, Assumption> {
    let indexes = 0..shift.new_length();
    let key = |index: usize| shift.labels.get(&index).cloned().unwrap_or_else(|| format!("NAME_OF_ITEM_{index}"));
    let is_short = shift.list.is_some() && shift.counters.len() * indexes.len() <= MOST_BLOCKS;
    let pairs = shift.counters.iter().filter(|_| is_short).cartesian_product(indexes);
    let moves = pairs.map(|(counter, index)| (shift.at(counter, index), counter.instance(Some(Key::Text(key(index))))));
    let has_moved_blocks = context.release().has(Switch::MovedBlocks);
    let has_count = shift.keyed.len() < shift.counters.len();
    Fix::new(Remedy::UseForEach { moves: moves.collect(), has_moved_blocks, has_count })
}

fn state_moves(context: &Context, moves: impl IntoIterator<Item = (Address, Address)>) -> Vec<Command> {
    let tool = context.release().tool;
    moves.into_iter().map(|(from, to)| command::new(tool, &["state", "mv"], [(&from).into(), (&to).into()])).collect()
}

/// Whether its index is used for anything but picking an item.
fn uses_own_index(config: &Config, counter: &Address) -> bool {
    Declared::find(config, counter).is_some_and(|declared| {
        let text = declared.text(declared.item.span);
        let index = if declared.block.body.value("count").is_some() { "count.index" } else { "each.key" };
        text.match_indices(index).any(|(at, name)| {
            let (before, after) = (text[..at].trim_end(), text[at + name.len()..].trim_start());
            let in_element = || before.lines().last().is_some_and(|line| line.contains("element("));
            !(before.ends_with('[') && after.starts_with(']')
                || before.ends_with(',') && after.starts_with(')') && in_element())
        })
    })
}

/// A `moved` block in the innermost module that holds both addresses, unless other calls or instances share that.
fn moved_block<'a>(config: &'a Config, Rename { from, to, .. }: &Rename) -> Option<Edits<'a>> {
    let shared = from.module.iter().zip(&to.module).take_while(|(old, new)| old == new).count();
    let outer = shared.min(from.places() - 1).min(to.places() - 1);
    let declared = Declared::find(config, &to.up_to(outer))?;
    let modules = config.calls.iter().filter_map(|call| call.module.as_ref());
    let is_shared = modules.filter(|other| other.directory == declared.module.directory).count() > 1;
    if is_shared || (0..outer).any(|place| to.key_at(place).is_some()) {
        return None;
    }
    let local = |address: &Address| Address { module: address.module[outer..].to_vec(), ..address.clone() };
    declared.append(NewBlock::moved(local(from), local(to)))
}
