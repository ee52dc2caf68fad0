//! What is said of a change before any plan: its warnings, and the doubts that keep it from an all-clear.

use itertools::Itertools;

use super::fix::worded;
use super::lists::capitalised;
use super::{Worded, address, agreeing, attribute, count, listed, moves, quoted, sentences, text};
use crate::findings::foresight::{Cause, Gap, Moved, Warning};
use crate::foresee::{Condition, Doubt, Premises};
use crate::model::plan::{Action, Change, Path};
use crate::report::{self, Certainty, Code, Detail, Replacement, Text};
use crate::terraform::release::Tool;
use crate::words::reader::for_reader;

const REPLACEMENTS_TOLD: usize = 3;

pub fn warning(warning: Warning) -> report::Finding {
    match warning {
        Warning::Moved(found) => moved(*found),
        Warning::Collision(found, release) => super::collision::finding(*found, release),
    }
}

fn moved(found: Moved) -> report::Finding {
    let (lost, hedge) = (&found.subject, (found.certainty == Certainty::Inferred).then_some("probably "));
    let objects = if let [only] = &lost[..] { only.text() } else { count(lost.len(), "object") };
    let (code, cause, what, why) = match &found.cause {
        Cause::Shifted { shift, .. } => {
            (Code::IndexShift, "index-shift", moves::what_shifted(shift), moves::why_shifted(shift))
        }
        Cause::Renamed(renames) => {
            (Code::Replacement, "renamed", moves::what_renamed(renames), moves::why_renamed(renames))
        }
    };
    let fix = |fix: crate::findings::Fix<_, _>| {
        let advice = moves::advice(&fix.remedy);
        worded(fix, advice, moves::assumption)
    };
    let more = match found.cause {
        Cause::Shifted { .. } => text!("This destroys {lost}.", lost = listed(lost)),
        Cause::Renamed(_) => text!("If the objects have been moved in state by hand, nothing is lost."),
    };
    let then = match found.cause {
        Cause::Shifted { replaces: false, .. } => {
            text!("though {it} meant to stay", it = agreeing(lost.len(), "it is", "they are"))
        }
        _ => text!("and made again"),
    };
    report::Finding {
        code,
        headline: text!("{hedge}{what}, so {objects} will be destroyed {then}", hedge, what, objects, then),
        explanation: vec![why, more],
        certainty: found.certainty,
        predicted: true,
        root: None,
        detail: Detail::Replacement(Replacement {
            address: lost.first().map(ToString::to_string),
            cause,
            ..Replacement::default()
        }),
        location: found.location,
        fixes: found.fixes.into_iter().map(fix).collect(),
        prevention: found.prevention.map(fix),
    }
}

/// For a cycle that no plan has shown.
pub fn premises(Premises { replaced, defaults }: &Premises) -> Text {
    let why = |(change, paths): &(&Change, Vec<&Path>)| {
        let arguments = paths.iter().unique_by(|path| path.names().next()).map(|path| argument(path)).collect_vec();
        let because = match arguments.len() {
            0 => text!("it is tainted"),
            amount => text!(
                "its {arguments} {change}",
                arguments = listed(arguments),
                change = agreeing(amount, "changes", "change")
            ),
        };
        text!("{object} will be replaced, as {because}.", object = change.address.as_ref(), because)
    };
    let assumed = (!defaults.is_empty()).then(|| {
        text!(
            "This takes {variables} to have {defaults}. If a run sets {them}, do so here too, {how}.",
            how = how_to_set(),
            variables = listed(defaults.iter().map(address)),
            them = agreeing(defaults.len(), "it", "them"),
            defaults = agreeing(defaults.len(), "its default", "their defaults"),
        )
    });
    sentences(replaced.iter().take(REPLACEMENTS_TOLD).map(why).chain(assumed))
}

pub fn gap(gap: Gap, tool: Tool) -> report::Gap {
    let plan = text!("`{tool} plan` settles it.", tool);
    let (summary, remedy) = match gap {
        Gap::CyclesIf(conditions) => {
            let variables = conditions.iter().flat_map(|condition| &condition.variables).unique().collect_vec();
            let summary = text!(
                "The change makes a cycle if {changes}.{why}",
                changes = listed(conditions.iter().map(change)),
                why = conditions.iter().find_map(doubt).map(|why| text!(" {why}", why = capitalised(&why)))
            );
            (summary, if variables.is_empty() { plan } else { give(&variables, &plan) })
        }
        Gap::CyclesIn { release, assumed, through } => (
            text!(
                "The change makes a cycle through {through} in {release}, though not in {assumed}, which is assumed.",
                through = listed(through),
                release,
                assumed
            ),
            text!(
                "Name your release with `--terraform-version`, or pin it in the project, to see the cycle and its fixes."
            ),
        ),
        Gap::Unseen(modules) => (
            text!(
                "What changes in {modules} cannot be foreseen, as {they} not installed.",
                modules = listed(modules.iter().map(address)),
                they = agreeing(modules.len(), "it is", "they are")
            ),
            text!("Run `{tool} init -backend=false`, then tfknot again.", tool),
        ),
        Gap::OldRelease(release) => (
            text!("The order of creates and destroys in {release} cannot be foreseen.", release),
            text!("If an apply stops at a cycle, give tfknot its error."),
        ),
        Gap::EarlierCycle => (
            text!("The earlier revision has a cycle, so it does not tell which objects exist."),
            text!("Give `--since` a revision that was applied, or give the state."),
        ),
        Gap::TooLarge => (text!("Too much may change to rule out a cycle."), plan),
    };
    report::Gap { summary, remedy }
}

fn how_to_set() -> Text {
    for_reader(text!("with `--var-file` or `--var`"), text!("in a <.tfvars> file that you add"))
}

fn give(variables: &[&String], plan: &Text) -> Text {
    let (workspace, variables): (Vec<_>, Vec<_>) = variables.iter().partition(|name| !name.starts_with("var."));
    let settings = [
        (!variables.is_empty()).then(|| {
            text!(
                "give {them} {how}",
                how = how_to_set(),
                them = listed(variables.into_iter().map(|it: &&String| address(it)))
            )
        }),
        (!workspace.is_empty()).then(|| {
            for_reader(
                text!("name the workspace in `TF_WORKSPACE`"),
                text!("select the workspace and add the folder again"),
            )
        }),
    ];
    text!("{settings}. Otherwise {plan}", settings = capitalised(&listed(settings.into_iter().flatten())), plan)
}

fn change(condition: &Condition) -> Text {
    let block = &condition.block;
    match condition.action {
        Action::Delete if matches!(condition.doubt, Some((_, Doubt::Exists))) => {
            text!("{block} has an instance to destroy", block)
        }
        Action::Delete | Action::Forget => text!("{block} loses an instance", block),
        Action::Create => text!("{block} gains an instance", block),
        Action::Read => text!("{block} is read during the apply", block),
        Action::Update => text!("{block} is updated", block),
        _ => text!("{block} is replaced", block),
    }
}

fn doubt(condition: &Condition) -> Option<Text> {
    let (block, doubt) = condition.doubt.as_ref()?;
    Some(match doubt {
        Doubt::Leaves | Doubt::Exists => text!("which instances {block} has is not known.", block),
        Doubt::Changes(path) | Doubt::Replaces(path) if path.0.is_empty() => return None,
        Doubt::Changes(path) => text!("whether {path} of {block} changes is not known.", path = argument(path), block),
        Doubt::Replaces(path) => {
            text!("whether a change of {path} replaces {block} is not known.", path = argument(path), block)
        }
    })
}

/// The keys of maps are left out, as they may come from a state.
fn argument(path: &Path) -> Text {
    quoted(attribute(path.names().next().unwrap_or_default()))
}
