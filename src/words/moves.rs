//! Shifted lists and renamed objects, for every kind of finding.

use super::fix::Advice;
use super::{address, agreeing, expression, joined, list, listed, name, text};
use crate::edit::NewBlock;
use crate::findings::moves::{Assumption, Basis, Remedy, Rename, Shift};
use crate::report::{Address, Text};

fn index(index: usize) -> Text {
    text!("[{index}]", index)
}

/// Such as "an item was removed from var.groups".
pub fn what_shifted(shift: &Shift) -> Text {
    let what = if shift.removed().next().is_some() { "an item was removed from" } else { "items were moved in" };
    let list = shift
        .list
        .as_ref()
        .filter(|list| !list.name.is_empty())
        .map_or(text!("a counted list"), |list| address(&list.name));
    text!("{what} {list}", what, list)
}

/// Why the shift changes objects that should stay.
pub fn why_shifted(shift: &Shift) -> Text {
    if shift.basis == Basis::Guess {
        return text!(
            "Item {last} is destroyed while item {first} changes, as happens when an earlier item leaves the list and \
             the rest move up.",
            last = index(shift.new_index.len() - 1),
            first = shift.removed().next().map(index)
        );
    }
    text!(
        "Terraform tells these instances apart by position alone. In the list, {moved}, but state still has the old \
         order, so objects that should stay are changed or destroyed.",
        moved = listed(shift.moved().map(|(old, new)| text!("the item that was [{old}] is now [{new}]", old, new)))
    )
}

/// Such as "no moved block says that a.b is now a.c".
pub fn what_renamed(renames: &[Rename]) -> Text {
    text!("no <moved> block says that {pairs}", pairs = list(renames.iter().map(is_now), 1))
}

pub fn why_renamed(renames: &[Rename]) -> Text {
    text!(
        "Terraform knows an object by its address alone, so it destroys {old} and makes {them} again under the new one.",
        old = listed(renames.iter().map(|rename| &rename.from)),
        them = agreeing(renames.len(), "it", "them")
    )
}

fn is_now(rename: &Rename) -> Text {
    text!("{from} is now {to}", from = rename.from, to = rename.to)
}

pub fn advice(remedy: &Remedy) -> Advice {
    match remedy {
        Remedy::MoveItems { shift, numbered } => move_items(shift, numbered),
        Remedy::MoveRenamed(renames) => move_renamed(renames),
        Remedy::UseForEach { moves, has_moved_blocks, has_count } => use_for_each(moves, *has_moved_blocks, *has_count),
    }
}

pub fn assumption(assumption: &Assumption) -> Text {
    match assumption {
        Assumption::Removed(indexes) => text!(
            "You removed what was item {indexes} of the list. If you removed another, these commands would destroy \
             the wrong one.",
            indexes = listed(indexes.iter().copied().map(index))
        ),
        Assumption::OnlyCounters(counters) => {
            text!(
                "The list is used by {counters}, and by nothing else with <count> or <for_each>.",
                counters = listed(counters)
            )
        }
        Assumption::Defaults(variables) => text!(
            "{variables} {has} in the real run. With another value these commands would destroy the wrong objects, so \
             give tfknot any variable file that you use.",
            variables = listed(variables.iter().map(address)),
            has = agreeing(variables.len(), "has its default", "have their defaults")
        ),
        Assumption::SameObjects(new) => text!("{new} is meant to keep the objects that exist.", new = listed(new)),
    }
}

fn move_items(shift: &Shift, numbered: &[Address]) -> Advice {
    if shift.basis == Basis::PartOfPlan {
        let summary = text!("Move each remaining item to its new index with <state mv>, so that it is not replaced.");
        return Advice {
            summary,
            notes: vec![text!("Given the whole plan, tfknot lists the commands.")],
            snippet: None,
        };
    }
    let item = |(old, new): (usize, usize)| match shift.labels.get(&new).filter(|_| shift.basis != Basis::Guess) {
        Some(label) => text!("\"{label}\" from [{old}] to [{new}]", label = name(label), old, new),
        None => text!("item [{old}] to [{new}]", old, new),
    };
    let summary = text!(
        "Move {items} in state, so that {they} not replaced.",
        items = listed(shift.moved().map(item)),
        they = agreeing(shift.moved().count(), "it is", "they are")
    );
    let notes = [
        shift.removed().next().map(|_| {
            text!(
                "What you removed is first moved past the end of the list, where the next apply destroys it. The moves \
                 clear the order of those destroys: if one is refused as still in use, apply again."
            )
        }),
        (shift.list.is_none() && shift.basis == Basis::Guess).then(|| {
            text!("Do the same for every other resource that counts over this list, and plan before you apply.")
        }),
        (!shift.unmatched.is_empty()).then(|| {
            text!(
                "These moves leave out {blocks}, where <count> is not the length of the list. Move \
                 those instances too, or they change.",
                blocks = listed(&shift.unmatched)
            )
        }),
        (!numbered.is_empty()).then(|| {
            text!("{blocks} may still change, where the index itself is part of a value.", blocks = listed(numbered))
        }),
        (shift.basis == Basis::Plan)
            .then(|| text!("Plan again afterwards: a saved plan is stale once state has changed.")),
    ];
    Advice { summary, notes: notes.into_iter().flatten().collect(), snippet: None }
}

fn move_renamed(renames: &[Rename]) -> Advice {
    let pairs = listed(renames.iter().map(is_now));
    Advice {
        summary: text!("Tell Terraform that {pairs}, so that nothing is destroyed for its new address.", pairs),
        notes: vec![text!("A moved object is still replaced if its own arguments changed.")],
        snippet: None,
    }
}

fn use_for_each(moves: &[(Address, Address)], has_moved_blocks: bool, has_count: bool) -> Advice {
    let summary = if has_count {
        text!("Use <for_each>, keyed by name, in place of <count>.")
    } else {
        text!("Key <for_each> by name, and not by position.")
    };
    if moves.is_empty() {
        return Advice { summary, ..Advice::default() };
    }
    let note = text!(
        "Do that once this change is applied, with these <moved> blocks in the root module.{older}",
        older = (!has_moved_blocks)
            .then_some(" They need Terraform 1.1; before that, use <state mv> with the same addresses.")
    );
    let blocks = moves.iter().map(|(from, to)| expression(NewBlock::moved(from, to)));
    Advice { summary, notes: vec![note], snippet: Some(joined(blocks, "\n\n")) }
}
