//! What to do about a name collision.

use itertools::Itertools;

use super::Case;
use super::cause::Cause;
use crate::edit::lifecycle::set_flag;
use crate::edit::patch::unified_diff;
use crate::findings::neighbours::{DOWNLOADED, advice, quoted_list};
use crate::model::plan::Path;
use crate::providers::names::{is_nameless, is_usually_created_first};
use crate::source::Span;
use crate::terraform::address::Address;
use crate::untyped::Fix;
use crate::words::counting::listed;

const IF_REPLACED: &str = "The plan says that it must be replaced.";
const IF_CREATED: &str = "The plan says that it will be created.";

pub fn fixes(case: &Case) -> Vec<Fix> {
    match case.cause {
        Some(Cause::CreatedFirst) => vec![new_name(case), undo(case), drop_flag(case)],
        Some(Cause::NotInState) => vec![import(case), other_name(case), moved(case, None)],
        Some(Cause::Elsewhere) => vec![other_name(case), import(case)],
        Some(Cause::InChart) => in_chart(),
        Some(Cause::Moved(from)) => vec![moved(case, Some(from))],
        Some(Cause::StillDeleting) => vec![wait(), other_name(case)],
        None => {
            let given = |condition: &str, fix: Fix| Fix { assumption: Some(condition.to_owned()), ..fix };
            let [name, undo, flag] = [new_name(case), undo(case), drop_flag(case)].map(|fix| given(IF_REPLACED, fix));
            let [import, moved] = [import(case), moved(case, None)].map(|fix| given(IF_CREATED, fix));
            if case.resource.type_name.as_deref().is_some_and(is_usually_created_first) {
                vec![name, undo, import, flag, moved]
            } else {
                vec![import, moved, name, undo, flag]
            }
        }
    }
}

/// Advice to edit the name.
fn at_name(case: &Case, summary: String) -> Fix {
    let locations = Vec::from_iter(case.name_location());
    let notes = Vec::from_iter(locations.iter().any(|at| at.downloaded).then(|| DOWNLOADED.to_owned()));
    Fix { locations, notes, ..advice(summary) }
}

fn replaced(case: &Case) -> Vec<String> {
    case.resource.address.iter().filter(|_| case.cause.is_some()).map(Address::to_string).collect()
}

/// For a rule, route or grant, which is told from others by what it says.
fn make_differ(case: &Case) -> Option<Fix> {
    let summary = "This type has no name to change: keep one of the two, or have them differ in what they apply to.";
    case.resource.type_name.as_deref().is_some_and(is_nameless).then(|| advice(summary))
}

fn new_name(case: &Case) -> Fix {
    make_differ(case).unwrap_or_else(|| generated_name(case))
}

fn generated_name(case: &Case) -> Fix {
    let mut fix = match case.rule.and_then(|rule| Some((rule, rule.prefix?))) {
        Some((rule, prefix)) => {
            let mut fix =
                at_name(case, format!("Let the name be generated: set `{prefix}` in place of `{}`.", rule.argument));
            fix.patch = case.declared.as_ref().and_then(|declared| {
                let name = declared.fixed_name(rule)?;
                let word = Span { end: name.span.start + name.name.len() as u32, ..name.span };
                let edit = declared.edit(word, prefix.rsplit('.').next()?.to_owned())?;
                unified_diff(&[edit]).filter(|_| declared.text(word) == name.name)
            });
            fix.notes
                .push("A prefix must be shorter than a whole name may be; the plan says if it is too long.".into());
            fix
        }
        None => at_name(case, "Give the new object another name, such as one that ends in a random_id.".to_owned()),
    };
    fix.notes.push("Whatever finds the object by its name must follow. What the old one stores is lost.".to_owned());
    Fix { replaces: replaced(case), ..fix }
}

fn undo(case: &Case) -> Fix {
    let forcing = quoted_list(case.change.iter().flat_map(|change| &change.forced_by).map(Path::to_string).unique());
    let mut fix = advice(match forcing.as_str() {
        "" => "If you do not need the change that forces the replacement, undo it.".to_owned(),
        forcing => format!("If you do not need the change to {forcing}, which forces the replacement, undo it."),
    });
    fix.notes.push("Nothing is replaced then, but the next such change meets the same name.".to_owned());
    fix
}

fn drop_flag(case: &Case) -> Fix {
    let flag = case.flag.as_ref();
    let own = case.resource.address.as_ref().filter(|_| flag.is_some_and(|flag| flag.is_own));
    let blocks = own.into_iter().chain(flag.and_then(|flag| flag.dependent.as_ref())).collect_vec();
    let mut fix = advice(match &blocks[..] {
        [] => "Turn create_before_destroy off, here and on everything that depends on this resource.".to_owned(),
        blocks => format!("Turn create_before_destroy off on {}.", listed(blocks.iter().map(|block| block.block()))),
    });
    let config = case.known.config.filter(|_| case.declared.is_some());
    let edits = blocks.iter().map(|block| set_flag(config?, block, false)).collect::<Option<Vec<_>>>();
    let (edits, locations): (Vec<_>, Vec<_>) = edits.unwrap_or_default().into_iter().unzip();
    (fix.patch, fix.locations) = (unified_diff(&edits), locations);
    fix.notes.push("That means downtime: the old object is destroyed first, which may fail while it is in use.".into());
    if flag.is_some_and(|flag| flag.dependent.is_some()) {
        fix.notes.push("Any other dependent that has the flag passes it on too. The plan must show -/+.".to_owned());
    }
    Fix { replaces: replaced(case), ..fix }
}

fn address(case: &Case) -> String {
    let exact = case.resource.address.as_ref().filter(|_| case.resource.is_exact);
    exact.map_or_else(|| "<its address in the plan>".to_owned(), Address::to_string)
}

fn import(case: &Case) -> Fix {
    let mut fix = advice("If the existing object is meant to be this resource, import it.");
    if case.known.release.since(1, 5, 0) {
        fix.snippet = Some(format!("import {{\n  to = {}\n  id = <the id of the object>\n}}\n", address(case)));
        fix.notes.push(format!("Before 1.5, use `{} import ADDRESS ID`.", case.known.program()));
    } else {
        fix.commands.push(case.known.command(&["import", &address(case), "<the id of the object>"]));
    }
    fix.notes.push("Make sure that no other state manages it, or the two will undo each other's changes.".to_owned());
    fix
}

fn other_name(case: &Case) -> Fix {
    let summary = match case.cause {
        Some(Cause::NotInState) => "If it belongs to something else, give this resource another name.",
        _ => "Give this resource another name, such as one that ends in a random_id.",
    };
    make_differ(case).unwrap_or_else(|| at_name(case, summary.to_owned()))
}

fn moved(case: &Case, from: Option<&Address>) -> Fix {
    let mut fix = advice(match from {
        Some(_) => "Tell Terraform that the object has moved, so that it is kept.",
        None => "If you renamed or moved the block, tell Terraform so.",
    });
    let old = from.map_or_else(|| "<its old address>".to_owned(), Address::to_string);
    if case.known.release.since(1, 1, 0) {
        fix.snippet = Some(format!("moved {{\n  from = {old}\n  to   = {}\n}}\n", address(case)));
    } else {
        fix.commands.push(case.known.command(&["state", "mv", &old, &address(case)]));
    }
    fix.notes.push(format!("Check with `{} state list` that the old address is still there.", case.known.program()));
    fix
}

fn in_chart() -> Vec<Fix> {
    let mut adopt = advice("If the object is meant to be this release's, mark it so, and Helm takes it over.");
    adopt.notes = vec![
        "It needs the label app.kubernetes.io/managed-by=Helm, and the annotations meta.helm.sh/release-name and \
         meta.helm.sh/release-namespace."
            .to_owned(),
        "Uninstalling the release then deletes it.".to_owned(),
    ];
    vec![advice("If something else needs the object, rename it or turn it off in the values of the chart."), adopt]
}

fn wait() -> Fix {
    advice("Apply again once the old object is fully gone. If the API keeps it for recovery, restore and import it.")
}
