//! The errors about a loop that do not say `Cycle:`, or that list no addresses.

use itertools::Itertools;

use super::message::Message;
use crate::model::clues::{ListedLoop, LoopKind, Place};

type Step = (String, Option<Place>);

pub fn read(error: &Message) -> Option<ListedLoop> {
    let text = error.text();
    let between = |before: &str, after: &str| Some(text.split_once(before)?.1.split(after).next()?.trim());
    let items = || error.body.iter().filter_map(|line| line.trim().strip_prefix("- "));
    let plain = |names: &mut dyn Iterator<Item = &str>| names.map(|name| (name.to_owned(), None)).collect_vec();
    let (kind, steps, is_ordered) = match error.summary.as_str() {
        "Cyclic dependency in move statements" => return moves(items()),
        "Self-dependent items in configuration" => (LoopKind::Stack, plain(&mut items()), true),
        "Self-dependent item in configuration" => {
            let item = between("The item \"", "\" depends on")?.replace("\\\"", "\"");
            (LoopKind::Stack, vec![(item, None)], true)
        }
        "Self-referencing resource instances" => (LoopKind::Expressions, plain(&mut items()), false),
        "Self-referential expressions" => (LoopKind::Expressions, items().map(with_place).collect(), false),
        "Circular reference" => {
            let name = text.split_once(" is self referential")?.0.rsplit(' ').next()?;
            (LoopKind::StaticValues, vec![(name.to_owned(), error.at.clone())], true)
        }
        "Circular reference detected" => {
            // The path may start outside the loop, and ends where that closes.
            let path = between("Stack trace ", "\n")?.split(" -> ").filter_map(|it| it.split(' ').next()).collect_vec();
            let (last, before) = path.split_last()?;
            (LoopKind::KeyProviders, plain(&mut before.iter().copied().skip_while(|name| name != last)), true)
        }
        summary => {
            let (action, other) = summary.strip_prefix("action reference cycle involving ")?.split_once(" and ")?;
            (LoopKind::Action, plain(&mut [action, other].into_iter()), true)
        }
    };
    listed(kind, steps, is_ordered)
}

/// OpenTofu follows a circular reference with an error for each value on the way, which names the next.
pub fn static_wait(error: &Message) -> Option<(String, Step)> {
    let text = Some(error.text()).filter(|_| error.summary == "Unable to compute static value")?;
    let (waiter, awaited) = text.split_once(" which is not available")?.0.rsplit_once(" depends on ")?;
    Some((awaited.to_owned(), (waiter.rsplit(' ').next()?.to_owned(), error.at.clone())))
}

/// The rows of a `Cycle:` error, which has commas up to 1.15 and then a name to each row.
pub fn of_test_runs<'a>(rows: impl Iterator<Item = &'a str>) -> Option<ListedLoop> {
    let names = rows.flat_map(|row| row.split(',')).map(str::trim).filter(|name| !name.is_empty());
    let names = names.take_while(|name| [".run.", "var.", "provider."].iter().any(|part| name.contains(part)));
    let names = names.take_while(|name| !name.contains([':', '=']));
    listed(LoopKind::TestRuns, names.map(|name| (name.to_owned(), None)).collect(), false)
}

pub fn of_test_variables(names: &[String]) -> Option<ListedLoop> {
    listed(LoopKind::TestVariables, names.iter().map(|name| (name.clone(), None)).collect(), false)
}

/// Two steps can only wait for each other.
fn listed(kind: LoopKind, steps: Vec<Step>, is_ordered: bool) -> Option<ListedLoop> {
    let steps = steps.into_iter().unique_by(|(name, _)| name.clone()).collect_vec();
    (!steps.is_empty()).then_some(ListedLoop { kind, is_ordered: is_ordered || steps.len() == 2, steps })
}

/// `FILE:LINE,COLUMN: FROM → TO`, sorted by place.
fn moves<'a>(items: impl Iterator<Item = &'a str>) -> Option<ListedLoop> {
    let statement = |item: &str| {
        let (at, addresses) = item.split_once(": ")?;
        let addresses = addresses.replace("[*]", "");
        let (from, to) = addresses.split_once(" → ").or_else(|| addresses.split_once(" -> "))?;
        Some(((from.to_owned(), place(at)), to.to_owned()))
    };
    let mut moves = items.filter_map(statement).collect_vec();
    let mut is_ordered = true;
    for next in 1..moves.len() {
        let follower = moves[next..].iter().position(|((from, _), _)| *from == moves[next - 1].1);
        is_ordered &= follower.is_some();
        moves.swap(next, next + follower.unwrap_or(0));
    }
    listed(LoopKind::Moves, moves.into_iter().map(|(step, _)| step).collect(), is_ordered)
}

/// `NAME (FILE:LINE,COLUMN)`
fn with_place(item: &str) -> Step {
    let placed =
        item.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).and_then(|(name, at)| Some((name, place(at)?)));
    placed.map_or_else(|| (item.to_owned(), None), |(name, at)| (name.to_owned(), Some(at)))
}

fn place(text: &str) -> Option<Place> {
    let (file, position) = text.rsplit_once(':')?;
    let line = position.split(',').next()?.parse().ok()?;
    Some(Place { file: file.replace('\\', "/"), line, block: None, is_in_locals: false })
}
