//! Terragrunt units that depend on each other.

use std::convert::Infallible;

use super::Claim;
use crate::findings::Fix;
use crate::findings::cycle::units::{Finding, Remedy};
use crate::graph::Component;
use crate::report::{self, Cause};
use crate::words::fix::{Advice, worded};
use crate::words::{listed, path, text};

pub fn cause(_: &Finding, component: &Component) -> Claim {
    let headline = match &component.nodes[..] {
        [unit] => text!("the Terragrunt unit {unit} depends on itself", unit = path(&unit.name)),
        units => text!("{amount} Terragrunt units depend on each other", amount = units.len()),
    };
    let explanation = text!("Terragrunt runs a unit after those that it depends on, so none of these can go first.");
    Claim { cause: Some(Cause::Other), headline, explanation: vec![explanation] }
}

pub fn fix(fix: Fix<Remedy, Infallible>, _: &()) -> report::Fix {
    let Remedy::RemoveDependencies(pairs) = &fix.remedy;
    let pairs = listed(pairs.iter().map(|(from, to)| text!("of {from} on {to}", from = path(from), to = path(to))));
    let summary = text!("Remove a dependency from the loop, such as that {pairs}.", pairs);
    let note = text!(
        "Look at the `dependency` and `dependencies` blocks, also in included files. If both sides need a value, move \
         what makes it into a unit of its own."
    );
    worded(fix, Advice { summary, notes: vec![note], snippet: None }, |never| match *never {})
}
