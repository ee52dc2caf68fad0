//! TRANSITION: what the inputs cannot tell about a cycle.

use super::Context;
use crate::limits;
use crate::terraform::release::{Release, Tool};
use crate::untyped::Gap;

fn gap(summary: impl Into<String>, remedy: impl Into<String>) -> Gap {
    Gap { summary: summary.into(), remedy: remedy.into() }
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
