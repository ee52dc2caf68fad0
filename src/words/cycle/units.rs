//! Terragrunt units that depend on each other, and the units that an error came from.

use std::convert::Infallible;

use itertools::Itertools;

use super::Claim;
use crate::findings::Fix;
use crate::findings::cycle::units::{Finding, Gap, Link, Need, Remedy};
use crate::graph::Component;
use crate::report::{self, Cause, Text};
use crate::words::fix::{Advice, worded};
use crate::words::{agreeing, attribute, list, listed, path, text};

pub fn cause(_: &Finding, component: &Component) -> Claim {
    let headline = match &component.nodes[..] {
        [unit] => text!("the Terragrunt unit {unit} depends on itself", unit = path(&unit.name)),
        units => text!(
            "the Terragrunt units {units} depend on each other",
            units = listed(units.iter().map(|unit| path(&unit.name)))
        ),
    };
    let explanation = text!("Terragrunt runs a unit after those that it depends on, so none of these can go first.");
    Claim { cause: Some(Cause::Other), headline, explanation: vec![explanation] }
}

pub fn fix(fix: Fix<Remedy, Infallible>, _: &()) -> report::Fix {
    let links = &fix.remedy.0;
    let pair = |link: &Link| match link.from == link.to {
        true => text!("of {from} on itself", from = path(&link.from)),
        false => text!("of {from} on {to}", from = path(&link.from), to = path(&link.to)),
    };
    let (pairs, dependency) = (listed(links.iter().map(pair)), agreeing(links.len(), "dependency", "dependencies"));
    let summary = match links.iter().map(|link| &link.need).max().unwrap_or(&None) {
        None => text!("Remove a dependency from the loop, such as that {pairs}.", pairs),
        Some(Need::Order) => text!("Remove the {dependency} {pairs}, whose outputs are not read.", dependency, pairs),
        Some(Need::SharedFile(file)) => {
            text!("Take the {dependency} {pairs} out of {file}.", dependency, pairs, file = path(file))
        }
        Some(Need::Outputs(_)) => {
            text!("Get what is read through the {dependency} {pairs} from elsewhere.", dependency, pairs)
        }
    };
    let notes = links.iter().map(note).unique().take(4).collect();
    worded(fix, Advice { summary, notes, snippet: None }, |never| match *never {})
}

fn note(link: &Link) -> Text {
    let (from, to) = (path(&link.from), path(&link.to));
    match &link.need {
        None => text!(
            "Give tfknot the directory of the units to see their `dependency` and `dependencies` blocks, and which of \
             them no value rests on."
        ),
        Some(Need::Order) if link.from == link.to => text!("If another unit was meant, correct the path instead."),
        Some(Need::Order) => {
            text!("{from} then runs before {to}, so it must not need anything that {to} makes.", from, to)
        }
        Some(Need::SharedFile(file)) => text!(
            "Other units may have {file} too. Put the block, with what reads it, where only the units that need it \
             get it, and {from} does not.",
            file = path(file),
            from,
        ),
        Some(Need::Outputs(outputs)) => text!(
            "{from} reads {outputs} of {to}. A value that is known beforehand, such as a name, can stand in a file \
             that both read. Otherwise move what makes it, or what uses it, into a unit of its own. Then remove the \
             block.",
            outputs = match outputs.iter().any(String::is_empty) {
                true => text!("the outputs"),
                false => listed(outputs.iter().map(attribute)),
            },
            from,
            to,
        ),
    }
}

pub fn gap(gap: Gap) -> report::Gap {
    let summary = match gap {
        Gap::UnknownPaths(lines) => text!(
            "The {paths} at {lines} cannot be worked out, so a loop between units may be missed.",
            paths = agreeing(lines.len(), "path", "paths"),
            lines = listed(lines.iter().map(|(file, line)| text!("{file}:{line}", file = path(file), line = *line))),
        ),
        Gap::PossibleLoop { units, file, line } => text!(
            "There is a loop through {units} if the dependency at {file}:{line} is enabled, which cannot be worked out.",
            units = listed(units.iter().map(path)),
            file = path(file),
            line,
        ),
    };
    let remedy =
        text!("tfknot runs no command and reads no environment. `terragrunt render` in a unit shows the value.");
    report::Gap { summary, remedy }
}

pub fn reported_by(units: &[&str]) -> Text {
    text!("The error is that of {units}.", units = list(units.iter().map(path), 20))
}

pub fn run_by(unit: &str) -> Text {
    text!("This is the module of the Terragrunt unit {unit}.", unit = path(unit))
}
