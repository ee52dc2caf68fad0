//! What the inputs themselves leave open.

use itertools::Itertools;

use super::roots::place;
use super::{address, agreeing, joined, listed, path, sentences, text};
use crate::findings::inputs::{Gap, Lack, Shortfall};
use crate::rebuild::PossibleCycle;
use crate::report::{self, Text};
use crate::{Error, Tool};

/// Gaps with one remedy share a paragraph, up to about this many bytes.
const PARAGRAPH: usize = 200;

pub fn gap(gap: Gap, tool: Tool) -> report::Gap {
    let install = text!("Install modules with `{tool} get`, which needs no providers or state.", tool);
    let (summary, remedy) = match gap {
        Gap::PlanOfOtherFiles { plan, directory } => (
            text!(
                "{plan} was made from other files than those in {directory}, so lines and patches refer to the plan's \
                 own copy.",
                plan = path(&plan),
                directory = path(&directory),
            ),
            text!("Plan again, with the modules installed."),
        ),
        Gap::ModulesNotInstalled { directory, modules } => (
            text!(
                "In {directory}, {modules} {is} not installed, so cycles through {its} files may be missed.",
                directory = path(&directory),
                modules = listed(modules.iter().map(address)),
                is = agreeing(modules.len(), "is", "are"),
                its = agreeing(modules.len(), "its", "their"),
            ),
            install,
        ),
        Gap::PossibleCycles { directory, cycles } => {
            let modules = cycles[0].modules.iter().unique().collect_vec();
            let way = |cycle: &PossibleCycle| joined(cycle.lines.iter().map(|at| place(&directory, at)).dedup(), " → ");
            let summary = text!(
                "Possible cycle through {modules}, which {is} not installed, as an output leads back to an input: {ways}.",
                modules = listed(&modules),
                is = agreeing(modules.len(), "is", "are"),
                ways = joined(cycles.iter().map(way).unique(), "; "),
            );
            (summary, install)
        }
        Gap::StateOfOtherRoot { state, directory } => (
            text!(
                "No object of {state} is declared in {directory}, so it may be the state of another root module.",
                state = path(&state),
                directory = path(&directory),
            ),
            text!("Run `{tool} state pull` in that directory.", tool),
        ),
        Gap::Unused(Shortfall { input, lack }) => {
            let (cause, remedy) = cause_and_remedy(lack);
            (
                text!("{input} was not used: {cause}.", input = path(&input), cause),
                remedy.unwrap_or(text!("Check that it is the file you meant.")),
            )
        }
    };
    report::Gap { summary, remedy }
}

pub fn error(Shortfall { input, lack }: Shortfall) -> Error {
    match cause_and_remedy(lack) {
        (cause, Some(remedy)) => Error::Inconclusive { input, cause: cause.to_string(), remedy: remedy.to_string() },
        (cause, None) => Error::Unrecognised { input, cause: cause.to_string() },
    }
}

fn cause_and_remedy(lack: Lack) -> (Text, Option<Text>) {
    let (cause, remedy) = match lack {
        Lack::SimplifiedGraph => (
            text!("this is the simplified graph, which can leave out a cycle"),
            text!("Make the full graph: `terraform graph -type=plan -draw-cycles`."),
        ),
        Lack::GraphCutShort => (
            text!("the graph in this log is cut short"),
            text!("Give the whole log. Before 0.15, make it with `TF_LOG=trace`."),
        ),
        Lack::NoUnitNames => (
            text!("Terragrunt reports a cycle and names no unit"),
            text!("Give the directory that holds the units, as in `tfknot .`"),
        ),
        Lack::PrunedUnitGraph => (
            text!("Terragrunt leaves the units that loop out of its graph"),
            text!("Give the directory that holds the units, as in `tfknot .`"),
        ),
        Lack::NoCycleNames => (text!("the cycle error has no names after it"), text!("Paste the whole error.")),
        Lack::PartOfPlan => {
            (text!("this part of a plan shows no replacement"), text!("Give the whole plan, or the error."))
        }
        Lack::StateAlone => (
            text!("state alone cannot show a cycle"),
            text!("Give it together with the error and the configuration's directory."),
        ),
        Lack::SecondState => (text!("only the last state counts"), text!("Check each root module with its own state.")),
        Lack::OtherGraph => (
            text!("this graph holds no cycle"),
            text!("Have Terraform print the graph that fails: `tfknot run -- terraform plan`."),
        ),
        Lack::OtherError => return (text!("this error is not something tfknot explains"), None),
        Lack::Empty => return (text!("there is nothing to explain"), None),
    };
    (cause, Some(remedy))
}

/// Says each thing once, and joins the gaps that one remedy closes.
pub fn merged(gaps: Vec<report::Gap>) -> Vec<report::Gap> {
    let mut merged: Vec<report::Gap> = Vec::new();
    for gap in gaps.into_iter().unique_by(|gap| gap.summary.clone()) {
        let is_short = |last: &report::Gap| last.summary.len().max(gap.summary.len()) < PARAGRAPH;
        match merged.last_mut().filter(|last| last.remedy == gap.remedy && is_short(last)) {
            Some(last) => last.summary = sentences([&last.summary, &gap.summary]),
            None => merged.push(gap),
        }
    }
    merged
}
