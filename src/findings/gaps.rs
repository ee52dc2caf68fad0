//! What the inputs cannot tell, and the input that would.

use itertools::Itertools;

use super::Context;
use crate::model::clues::Clues;
use crate::model::config::Config;
use crate::model::dump::DumpKind;
use crate::terraform::release::{Release, Tool};
use crate::untyped::{Finding, Gap};
use crate::words::counting::{agreeing, listed};
use crate::{Error, Inputs, limits};

fn gap(summary: impl Into<String>, remedy: impl Into<String>) -> Gap {
    Gap { summary: summary.into(), remedy: remedy.into() }
}

/// Says each thing once, and joins the gaps that one remedy closes.
pub fn merged(gaps: Vec<Gap>) -> Vec<Gap> {
    let mut merged: Vec<Gap> = Vec::new();
    for gap in gaps.into_iter().unique_by(|gap| gap.summary.clone()) {
        match merged.last_mut().filter(|last| last.remedy == gap.remedy && last.summary.len() < 200) {
            Some(last) => last.summary = format!("{} {}", last.summary, gap.summary),
            None => merged.push(gap),
        }
    }
    merged
}

/// The one command that has Terraform print the failing graph.
fn rerun(release: Release, at_apply: bool) -> String {
    let verb = if at_apply && !release.since(1, 2, 0) { "apply" } else { "plan" };
    format!("`tfknot run -- {} {verb}`", release.tool.program())
}

pub fn guessed_waits(context: &Context, at_apply: bool) -> Gap {
    let (release, has_state) = (context.told.release, !context.clues.states.is_empty());
    let program = release.tool.program();
    let add_state = format!(
        "Add the configuration and the state: `{program} state pull > state.json`, then `tfknot error.txt . \
         state.json`."
    );
    let rerun = format!("Have Terraform print its graph: {}.", rerun(release, at_apply));
    match context.config {
        None if !context.clues.graphs.is_empty() => {
            gap("The inferred waits are guesses, as -draw-cycles hides them behind red edges.", rerun)
        }
        None if at_apply && !has_state => gap("The inferred waits are guessed from the error alone.", add_state),
        None => gap(
            "The inferred waits are guessed without the configuration.",
            "Add the root module's directory: `tfknot error.txt .`",
        ),
        Some(_) if at_apply && !has_state => {
            gap("The inferred waits are guessed without the state, which orders destroys.", add_state)
        }
        Some(_) => gap("The inputs do not settle the inferred waits.", rerun),
    }
}

pub fn nothing_fits(release: Release) -> Gap {
    gap(
        "No set of references that was tried explains these names in this order, so the inferred waits are rough.",
        format!("Have Terraform print its graph: {}.", rerun(release, false)),
    )
}

pub fn cut_off() -> Gap {
    gap(
        "The paste is cut off, so steps and waits of the cycle are missing.",
        "Save the whole error, as with `2> error.txt`, and give that file.",
    )
}

pub fn stale_checkout(directory: &str, difference: &str) -> Gap {
    gap(
        format!("The configuration in {directory} {difference}, so it may not be the one that failed."),
        "Check out the revision that failed, in the directory where Terraform ran.",
    )
}

pub fn state_does_not_fit(input: &str, tool: Tool) -> Gap {
    gap(
        format!(
            "The configuration and {input} do not give the cycle that Terraform reported, so one may be of another \
             time, or the release may differ."
        ),
        format!("Use the revision that failed, a fresh `{} state pull`, and `--terraform-version`.", tool.program()),
    )
}

pub fn plan_of_other_files(plan: &str, directory: &str) -> Gap {
    gap(
        format!(
            "{plan} was made from other files than those in {directory}, so lines and patches refer to the plan's own \
             copy."
        ),
        "Plan again, with the modules installed.",
    )
}

pub fn plan_may_cycle(tool: Tool) -> Gap {
    gap(
        "This plan has a cycle if state holds certain create_before_destroy settings, which its JSON does not show.",
        format!("Give the saved plan itself, from `{} plan -out=plan.tfplan`.", tool.program()),
    )
}

pub fn too_large_to_rebuild() -> Gap {
    gap(
        format!(
            "The order of creates and destroys was not checked, as it has more than {} waits.",
            limits::REBUILT_EDGES
        ),
        "If Terraform reports a cycle, give its log: `tfknot run` collects it.",
    )
}

pub fn modules_not_installed(config: &Config, tool: Tool) -> Option<Gap> {
    let missing: Vec<&str> =
        config.calls.iter().filter(|call| call.module.is_none()).map(|call| call.path.as_str()).collect();
    let (is, its) = (agreeing(missing.len(), "is", "are"), agreeing(missing.len(), "its", "their"));
    (!missing.is_empty()).then(|| {
        gap(
            format!(
                "In {}, {} {is} not installed, so cycles through {its} files may be missed.",
                config.input,
                listed(&missing)
            ),
            format!("Install modules with `{} get`, which needs no providers or state.", tool.program()),
        )
    })
}

/// The inputs that were understood and cannot show a cycle, each with what it lacks and the remedy.
fn unusable(clues: &Clues) -> impl Iterator<Item = (&str, &'static str, &'static str)> {
    let simplified = clues.graphs.iter().filter(|graph| graph.kind == DumpKind::SimplifiedDot).map(|graph| {
        let remedy = "Make the full graph: `terraform graph -type=plan -draw-cycles`.";
        (graph.input.as_str(), "this is the simplified graph, which can leave out a cycle", remedy)
    });
    let partial = clues.partial_dumps.iter().map(|input| {
        (
            input.as_str(),
            "the graph in this log is cut short",
            "Give the whole log. Before 0.15, make it with `TF_LOG=trace`.",
        )
    });
    let nameless = clues.unit_cycles.iter().filter(|cycle| cycle.units.is_empty()).map(|cycle| {
        let remedy = "Give the graph of units: `terragrunt dag graph`.";
        (cycle.input.as_str(), "Terragrunt reports a cycle and names no unit", remedy)
    });
    simplified.chain(partial).chain(nameless)
}

pub fn of_unusable_inputs(clues: &Clues) -> impl Iterator<Item = Gap> {
    let is_answered =
        |remedy: &str| remedy.contains("terragrunt") && clues.graphs.iter().any(|graph| graph.kind == DumpKind::Units);
    let open = unusable(clues).filter(move |(_, _, remedy)| !is_answered(remedy));
    open.map(|(input, cause, remedy)| gap(format!("{input} was not used: {cause}."), remedy))
}

/// With no finding, fails unless the inputs could have shown a fault and tell of no failure.
pub fn refuse_silence(inputs: &Inputs, findings: &[Finding]) -> Result<(), Error> {
    let clues = &inputs.clues;
    let inconclusive = |input: &str, cause: &str, remedy: &str| {
        Err(Error::Inconclusive { input: input.into(), cause: cause.into(), remedy: remedy.into() })
    };
    let has_graph = clues.graphs.iter().any(|graph| matches!(graph.kind, DumpKind::Dot | DumpKind::Units));
    let could_show = has_graph || !inputs.roots.is_empty() || clues.plans.iter().any(|plan| plan.complete);
    let reports_cycle = !clues.partial_dumps.is_empty() || !clues.unit_cycles.is_empty();
    if !findings.is_empty() {
        return Ok(());
    }
    if let Some((input, cause, remedy)) = unusable(clues).last().filter(|_| !could_show || reports_cycle) {
        return inconclusive(input, cause, remedy);
    }
    if let Some(error) = clues.diagnostics.iter().find(|error| error.summary == "Cycle") {
        return inconclusive(&error.input, "the cycle error has no names after it", "Paste the whole error.");
    }
    let failed = clues.diagnostics.iter().map(|error| &error.input);
    let invalid = clues.graphs.iter().filter(|graph| graph.kind == DumpKind::Log).map(|graph| &graph.input);
    if let Some(input) = failed.chain(invalid).next() {
        return Err(Error::Unrecognised {
            input: input.clone(),
            cause: "this error is not something tfknot explains".into(),
        });
    }
    match (could_show, clues.plans.first(), clues.states.first()) {
        (true, ..) => Ok(()),
        (_, Some(plan), _) => {
            inconclusive(&plan.input, "this part of a plan shows no replacement", "Give the whole plan, or the error.")
        }
        (_, _, Some(state)) => inconclusive(
            &state.input,
            "state alone cannot show a cycle",
            "Give it together with the error and the configuration's directory.",
        ),
        _ => Err(Error::Unrecognised {
            input: inputs.names.first().map_or("input", String::as_str).into(),
            cause: "there is nothing to explain".into(),
        }),
    }
}
