//! What the inputs cannot tell of a cycle, and the input that would.

use crate::findings::cycle::{Gap, Lacks, Mismatch};
use crate::limits;
use crate::rebuild::apply::Undecided;
use crate::report::{self, Text};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;
use crate::words::reader::{adding_folder, for_reader, then_give};
use crate::words::{agreeing, listed, path, text};

pub fn gap(gap: Gap) -> report::Gap {
    let (summary, remedy) = match &gap {
        Gap::CutOff => (
            text!("The paste is cut off, so steps and waits of the cycle are missing."),
            text!("Save the whole error, as with `2>> error.txt`, and give that file."),
        ),
        &Gap::GuessedWaits { lacks, release, at_apply } => guessed_waits(lacks, release, at_apply),
        &Gap::NothingFits(release) => (
            text!(
                "No set of references that was tried explains these names in this order, so the inferred waits are \
                 rough."
            ),
            print_graph(release, false),
        ),
        Gap::StaleCheckout { directory, mismatch } => (
            text!(
                "The configuration in {directory} {differs}, so it may not be the one that failed.",
                directory = path(directory),
                differs = match mismatch {
                    Mismatch::Undeclared(block) => text!("does not declare {block}", block),
                    Mismatch::NoCycle => text!("does not have the cycle that Terraform reported"),
                    Mismatch::LargerCycle => text!("has more resources in this cycle than Terraform listed"),
                }
            ),
            text!("Check out the revision that failed, in the directory where Terraform ran."),
        ),
        Gap::StateDoesNotFit { input, release } => (
            text!(
                "The configuration and {input} do not give the cycle that Terraform reported, so one may be of \
                 another time, or the release may differ.",
                input = path(input)
            ),
            text!(
                "Use the revision that failed, a fresh `{tool} state pull`, and {option}.",
                option = naming_release(),
                tool = release.tool
            ),
        ),
        Gap::PlanMayCycle(undecided, release) => (
            match undecided {
                Undecided::StoredCbd => text!(
                    "This plan has a cycle if state holds certain <create_before_destroy> settings, which its JSON \
                     does not show."
                ),
                Undecided::Provider => text!(
                    "Whether this plan has a cycle depends on which configuration of a provider made the objects \
                     that it destroys, which its JSON does not show."
                ),
                Undecided::Refresh => text!(
                    "This plan has a cycle unless it was made with `-refresh=false`, and nothing in it shows a refresh."
                ),
            },
            text!("Give the saved plan itself, from `{tool} plan -out=plan.tfplan`.", tool = release.tool),
        ),
        &Gap::DependsOnRelease { ref through, ref line, with, without, is_assumed } => {
            let line = line.as_ref().map(|at| text!(" ({file}:{line})", file = path(&at.file), line = at.line));
            let (has, lacks) = if is_assumed { (", which is assumed,", "") } else { ("", ", which is assumed") };
            (
                text!(
                    "There is a cycle through {through}{line} on {with}{has} but not on {without}{lacks}.",
                    through,
                    line = line.unwrap_or_default(),
                    with,
                    has,
                    without,
                    lacks
                ),
                text!(
                    "Name the release with {option}, <required_version> or a version file.",
                    option = naming_release()
                ),
            )
        }
        Gap::DependsOnChange { resources, check } => {
            let run = text!(
                "A run that creates or updates {any}{resources}",
                any = agreeing(resources.len(), "", "any of "),
                resources = listed(resources)
            );
            match check {
                Some(data) => (
                    text!(
                        "{run} has a cycle, as {data} is in a <check> block and so waits for every change.",
                        run,
                        data
                    ),
                    text!(
                        "Other runs pass, and so does `validate`. Outside the check it would wait for no such change."
                    ),
                ),
                None => (
                    text!("{run} has a cycle if that triggers the action.", run),
                    text!(
                        "Other runs pass, and so does `validate`. An action on <after_create> or <after_update> may \
                         use the resource."
                    ),
                ),
            }
        }
        Gap::TooManyWaits => (
            text!(
                "The cycle has too many waits to list. Every step is there, but like instances are joined only \
                 enough to show it, so the smallest cut is that of the listed waits."
            ),
            text!("The fixes do not rest on that cut: they are checked for all instances."),
        ),
        Gap::TooLargeToRebuild => (
            text!(
                "The order of creates and destroys was not checked, as it has more than {limit} waits.",
                limit = limits::REBUILT_EDGES
            ),
            text!(
                "If Terraform reports a cycle, give its log{how}.",
                how = for_reader(text!(": `tfknot run` collects it"), Text::default())
            ),
        ),
    };
    report::Gap { summary, remedy }
}

fn guessed_waits(lacks: Lacks, release: Release, at_apply: bool) -> (Text, Text) {
    let add_state = || {
        text!(
            "Add the configuration{button} and the state: `{tool} state pull >> state.json`, {then}.",
            button = for_reader(Text::default(), text!(", with \"Configuration folder\",")),
            then = then_give("error.txt . state.json"),
            tool = release.tool
        )
    };
    match lacks {
        Lacks::PlainGraph => (
            text!("The inferred waits are guesses, as <-draw-cycles> hides them behind red edges."),
            print_graph(release, at_apply),
        ),
        Lacks::ConfigurationAndState => (text!("The inferred waits are guessed from the error alone."), add_state()),
        Lacks::Configuration => (
            text!("The inferred waits are guessed without the configuration."),
            text!("Add the root module's directory{how}", how = adding_folder("error.txt")),
        ),
        Lacks::State => {
            (text!("The inferred waits are guessed without the state, which orders destroys."), add_state())
        }
        Lacks::Log => (text!("The inputs do not settle the inferred waits."), print_graph(release, at_apply)),
    }
}

fn print_graph(release: Release, at_apply: bool) -> Text {
    let verb = if at_apply && !release.has(Switch::PlanBuildsApplyGraph) { "apply" } else { "plan" };
    let tool = release.tool;
    let how = for_reader(
        text!("`tfknot run -- {tool} {verb}`", tool, verb),
        text!(
            "run `{tool} {verb}` with `TF_LOG=trace` and `TF_LOG_PATH=run.log`, {then}",
            tool,
            verb,
            then = then_give("run.log")
        ),
    );
    text!("Have Terraform print its graph: {how}.", how)
}

fn naming_release() -> Text {
    for_reader(text!("`--terraform-version`"), text!("a log of the run"))
}
