//! Fixes that give objects new addresses, so that they need not be replaced.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Case, simulate, survivors};
use crate::edit::patch::{self, Edit};
use crate::findings::cycle::destroy::tangle::{Rekey, Shift};
use crate::model::config::{Config, Item, Module};
use crate::read::config::syntax;
use crate::rebuild::apply::{Facts, Fate};
use crate::rebuild::evaluate::{List, Value};
use crate::terraform::address::{Address, Key, Object};
use crate::untyped::Fix;
use crate::words::counting::{agreeing, listed};

fn state_moves(case: &Case, moves: impl IntoIterator<Item = (Address, Address)>) -> Vec<Vec<String>> {
    let words = |(from, to): (Address, Address)| case.command(&["state", "mv", &from.to_string(), &to.to_string()]);
    moves.into_iter().map(words).collect()
}

pub fn unshift(case: &Case, shift: &Shift) -> Fix {
    let moved =
        shift.new_index.iter().enumerate().filter_map(|(old, new)| new.filter(|&new| new != old).map(|new| (old, new)));
    let describe = |(old, new): (usize, usize)| match shift
        .list
        .as_deref()
        .and_then(|list| label(list, new))
        .filter(|_| shift.matched)
    {
        Some(label) => format!("\"{label}\" from [{old}] to [{new}]"),
        None => format!("item [{old}] to [{new}]"),
    };
    let moved: Vec<String> = moved.map(describe).collect();
    let removed: Vec<String> = shift.removed().map(|index| format!("[{index}]")).collect();
    let mut fix = Fix {
        summary: format!(
            "Move {} in state, so that {} not replaced.",
            listed(&moved),
            agreeing(moved.len(), "it is", "they are")
        ),
        commands: state_moves(case, shift.moves()),
        ..Fix::default()
    };
    if !shift.matched {
        fix.assumption = Some(format!(
            "You removed what was item {} of the list. If you removed another, these commands would destroy the wrong \
             one.",
            listed(&removed)
        ));
    }
    if !removed.is_empty() {
        fix.notes.push(
            "What you removed is first moved past the end of the list, where the next apply destroys it.".to_owned(),
        );
    }
    if shift.list.is_none() {
        fix.notes.push(
            "Do the same for every other resource that counts over this list, and plan before you apply.".to_owned(),
        );
    }
    let numbered: Vec<&Address> = shift
        .counters
        .iter()
        .filter(|counter| case.config.is_some_and(|config| uses_own_index(config, counter)))
        .collect();
    if !numbered.is_empty() {
        fix.notes.push(format!("{} may still change, where count.index itself is part of a value.", listed(numbered)));
    }
    if let Some(facts) = case.tangle.facts {
        add_effects(&mut fix, facts, shift);
    }
    fix
}

fn add_effects(fix: &mut Fix, facts: &Facts, shift: &Shift) {
    let after = simulate::unshifted(facts, shift, &BTreeSet::new());
    fix.replaces = after.addresses(Fate::Replaced);
    let gone = facts.instances.iter().zip(&after.instances).filter(|(_, moved)| moved.fate == Fate::Deleted);
    fix.destroys = gone.map(|(instance, _)| instance.address.to_string()).collect();
    let unsettled = survivors::unsettled(facts, shift);
    if !unsettled.is_empty() {
        let blocks = listed(unsettled.iter().map(|&block| &facts.blocks.get(block).address));
        let doubt = format!("Nothing else replaces the items of {blocks}, though more than the list seems to change.");
        fix.assumption = Some(fix.assumption.take().into_iter().chain([doubt]).join(" "));
    }
}

/// The `resource` or `module` block of an instance.
fn declaration<'a>(config: &'a Config, address: &Address) -> Option<(&'a Module, &'a Item)> {
    let (Object::Module, Some((call, outer))) = (&address.object, address.module.split_last()) else {
        return config.item_at(address);
    };
    let outer = Address { module: outer.to_vec(), ..address.clone() };
    let module = config.module(config.call_at(&outer.module_path())?)?;
    Some((module, module.item(&format!("module.{}", call.name))?))
}

/// Whether `count.index` is used for anything but picking an item.
fn uses_own_index(config: &Config, counter: &Address) -> bool {
    declaration(config, counter).is_some_and(|(module, item)| {
        let text = &module.files[item.span.file as usize].text[item.span.range()];
        text.match_indices("count.index").any(|(at, name)| {
            let (before, after) = (text[..at].trim_end(), text[at + name.len()..].trim_start());
            !(before.ends_with('[') && after.starts_with(']')
                || before.ends_with(',')
                    && after.starts_with(')')
                    && before.lines().last().is_some_and(|line| line.contains("element(")))
        })
    })
}

/// The name of an item, where the list is in plain sight in the configuration.
fn label(list: &List, index: usize) -> Option<&str> {
    let item = list.items.get(index).filter(|_| !list.private)?;
    if let Value::Text(name) = item.field("name").unwrap_or(item) { Some(name) } else { None }
}

pub fn rekey(case: &Case, rekeys: &[Rekey]) -> Fix {
    let mut fix = Fix {
        summary: format!(
            "Tell Terraform that {}, so that nothing is destroyed for its new address.",
            listed(rekeys.iter().map(|rekey| format!("{} is now {}", rekey.from, rekey.to)))
        ),
        ..Fix::default()
    };
    if case.tangle.facts.is_none() || rekeys.iter().any(|rekey| rekey.is_guess) {
        fix.assumption =
            Some(format!("{} is meant to keep the objects that exist.", listed(rekeys.iter().map(|rekey| &rekey.to))));
    }
    let edits = case
        .config
        .filter(|_| case.release.since(1, 1, 0))
        .and_then(|config| rekeys.iter().map(|rekey| moved_after_block(config, rekey)).collect::<Option<Vec<_>>>());
    fix.patch = edits.and_then(|edits| patch::unified_diff(&edits));
    if fix.patch.is_none() {
        fix.commands = state_moves(case, rekeys.iter().map(|rekey| (rekey.from.clone(), rekey.to.clone())));
    }
    if let Some(after) = case.tangle.facts.map(|facts| simulate::rekeyed(facts, rekeys, Fate::Kept)) {
        (fix.destroys, fix.replaces) = (after.addresses(Fate::Deleted), after.addresses(Fate::Replaced));
        fix.notes.push("A moved object is still replaced if its own arguments changed.".to_owned());
    }
    fix
}

/// A `moved` block beside the block itself, unless other calls share that file.
fn moved_after_block<'a>(config: &'a Config, rekey: &Rekey) -> Option<Edit<'a>> {
    let (module, item) = declaration(config, &rekey.from)?;
    let file = &module.files[item.span.file as usize];
    let calls = config
        .calls
        .iter()
        .filter(|call| call.module.as_ref().is_some_and(|other| other.directory == module.directory));
    let outer = rekey.from.places() - 1;
    let is_plain = !module.downloaded
        && !syntax::is_json(file)
        && calls.count() == 1
        && (0..outer).all(|place| rekey.from.key_at(place).is_none());
    let local = |address: &Address| Address { module: address.module[outer..].to_vec(), ..address.clone() };
    let line_end = file.text[item.span.end as usize..]
        .find(['\r', '\n'])
        .map_or(file.text.len(), |at| item.span.end as usize + at);
    is_plain.then(|| Edit {
        file,
        bytes: line_end..line_end,
        text: format!("\n\n{}", moved_block(&local(&rekey.from), &local(&rekey.to))),
    })
}

fn moved_block(from: &Address, to: &Address) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

/// The move to `for_each`, after which a list can no longer shift.
pub fn prevention(case: &Case) -> Option<Fix> {
    const MOST_BLOCKS: usize = 40;
    let shift = case.tangle.shift.as_ref()?;
    let mut fix = Fix { summary: "Use for_each, keyed by name, in place of count.".to_owned(), ..Fix::default() };
    let survivors = shift.new_index.iter().flatten().sorted();
    let name = |&index: &usize| {
        shift
            .list
            .as_deref()
            .and_then(|list| label(list, index))
            .map_or_else(|| format!("NAME_OF_ITEM_{index}"), str::to_owned)
    };
    let keys: Vec<_> = survivors.map(|index| (Key::Index(*index as u64), Key::Text(name(index)))).collect();
    if shift.list.is_some() && shift.counters.len() * keys.len() <= MOST_BLOCKS {
        let moves = shift.counters.iter().cartesian_product(&keys);
        let blocks = moves.map(|(counter, (index, name))| {
            moved_block(&counter.instance(Some(index.clone())), &counter.instance(Some(name.clone())))
        });
        fix.snippet = Some(blocks.collect_vec().join("\n\n"));
        let needs = if case.release.since(1, 1, 0) {
            ""
        } else {
            " They need Terraform 1.1; before that, use state mv with the same addresses."
        };
        fix.notes
            .push(format!("Do that once this change is applied, with these moved blocks in the root module.{needs}"));
    }
    Some(fix)
}
