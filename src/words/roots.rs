//! What is said of many root modules, of an earlier revision, and of what was covered.

use itertools::Itertools;

use super::{agreeing, count, expression, joined, list, listed, name, path, sentences, text};
use crate::Error;
use crate::findings::coverage::{Change, Covered};
use crate::folder::join_paths;
use crate::report::{Gap, Location, Text};
use crate::words::reader::for_reader;

/// How many root modules a sentence names.
const NAMED: usize = 20;

pub fn callers(times: usize, roots: &[&String]) -> Text {
    let names = list(roots.iter().map(path), NAMED);
    if times == roots.len() {
        text!("The same mistake shows in {roots}: {names}.", roots = count(roots.len(), "root module"), names)
    } else {
        text!("The same mistake shows {times}, in {names}.", times = count(times, "time"), names)
    }
}

pub fn place(root: &str, at: &Location) -> Text {
    text!("{file}:{line}", file = path(join_paths(root, &at.file)), line = at.line)
}

pub fn new_lines(lines: &[&Location], root: &str, revision: &str) -> Text {
    text!(
        "{these} new since {revision}: {places}.",
        these = agreeing(lines.len(), "This line is", "These lines are"),
        revision = name(revision),
        places = listed(lines.iter().map(|at| place(root, at))),
    )
}

/// One line for a run that found nothing: what was looked at, and what was not.
pub fn coverage(covered: &Covered, has_gaps: bool) -> Text {
    let Covered { roots, blocks, not_installed, unchanged, unreadable, graphs, plans, change, since, .. } = covered;
    let some = |amount: usize, words: Text| (amount > 0).then_some(words);
    let details = [
        Some(count(*blocks, "block")),
        some(*not_installed, text!("{calls} not installed", calls = count(*not_installed, "module"))),
    ];
    let configuration = text!(
        "the configuration of {roots} ({details})",
        roots = count(*roots, "root module"),
        details = joined(details, ", "),
    );
    let places: Vec<Text> = (some(*roots, configuration).into_iter())
        .chain(some(
            covered.units,
            text!("the dependencies of {units}", units = count(covered.units, "Terragrunt unit")),
        ))
        .chain(some(graphs.len(), text!("the graph in {inputs}", inputs = listed(graphs.iter().map(path)))))
        .chain(change.as_ref().map(|change| match change {
            Change::Planned { input } => text!("the changes in {input}", input = path(input)),
            Change::FromState { input } => text!("the next apply on {input}", input = path(input)),
            Change::FromRevision => text!("the change since {since}", since = since.as_ref().map(name)),
        }))
        .collect();
    sentences([
        some(
            places.len(),
            text!(
                "No {certain}cycle found in {places}{but}.",
                certain = has_gaps.then_some("certain "),
                places = joined(&places, ", or in "),
                but = has_gaps.then_some(", but not everything could be checked"),
            ),
        ),
        some(plans.len(), text!("No replacement found in {inputs}.", inputs = listed(plans.iter().map(path)))),
        some(
            *unchanged,
            text!(
                "Skipped {roots} that no change since {since} reaches.",
                roots = count(*unchanged, "root module"),
                since = since.as_ref().map(name),
            ),
        ),
        some(
            covered.unseen_units,
            text!(
                "The source of {units} was not checked, as it is not downloaded or not known: `terragrunt run --all init` downloads it.",
                units = count(covered.unseen_units, "unit")
            ),
        ),
        some(*unreadable, text!("Could not read {roots}.", roots = count(*unreadable, "root module"))),
        (change.is_none() && *roots + plans.len() + graphs.len() > 0).then(|| {
            let inputs = for_reader(text!("the state, a saved plan or `--since`"), text!("the state or a saved plan"));
            text!("Cycles between destroys were not checked: they need {inputs}.", inputs)
        }),
    ])
}

/// One gap for each error, however many root modules fail with it.
pub fn unreadable(roots: &[(&str, Error)]) -> Vec<Gap> {
    let by_error = roots.iter().into_group_map_by(|(_, error)| error.to_string()).into_values();
    let gap =
        |alike: Vec<&(&str, Error)>| failing_with(&alike[0].1, &alike.iter().map(|(root, _)| *root).collect_vec());
    by_error.sorted_by_key(|alike| alike[0].0).map(gap).collect()
}

fn failing_with(error: &Error, roots: &[&str]) -> Gap {
    let (place, cause) = match error {
        Error::Syntax { file, line, column, message } => {
            (text!("{file}:{line}:{column}", file = path(file), line, column), expression(message))
        }
        Error::Limit { input, limit } => (path(input), text!("past the limit of {limit}", limit = expression(limit))),
        Error::Unreadable { input, cause }
        | Error::Unrecognised { input, cause }
        | Error::Inconclusive { input, cause, .. } => (path(input), expression(cause)),
    };
    let names = listed(roots.iter().map(path));
    Gap {
        summary: text!(
            "{place}: {cause}. So {names} {was} not checked.",
            place,
            cause,
            names,
            was = agreeing(roots.len(), "was", "were")
        ),
        remedy: for_reader(
            text!(
                "Mend it, or leave {them} out with `--exclude`.",
                them = agreeing(roots.len(), "that directory", "those directories")
            ),
            text!("Mend it, and add the folder again."),
        ),
    }
}

pub fn earlier_unreadable(error: &Error, root: &str, revision: &str) -> Gap {
    let cause = match error {
        Error::Unreadable { input, cause } => text!("{input}: {cause}", input = path(input), cause = expression(cause)),
        Error::Syntax { file, line, .. } => text!("{file}:{line} is not valid", file = path(file), line),
        _ => text!("it is past a limit"),
    };
    Gap {
        summary: text!(
            "The change to {root} was not checked, as its configuration at {revision} cannot be read ({cause}).",
            root = path(root),
            revision = name(revision),
            cause,
        ),
        remedy: text!("Give the state, or `--since` with the revision that was last applied."),
    }
}
