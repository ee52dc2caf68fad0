//! What to do about a replacement.

use itertools::Itertools;

use super::cause::Cause;
use super::{Case, hcl, subject};
use crate::edit::declared::{Declared, Written};
use crate::edit::lifecycle::append;
use crate::edit::patch::Edit;
use crate::edit::patch::unified_diff;
use crate::findings::neighbours::{DOWNLOADED, advice, quoted_list};
use crate::model::plan::{Action, Extent, Step};
use crate::providers::names::name_argument;
use crate::source::Span;
use crate::untyped::{Address, Fix};
use crate::words::counting::listed;

pub fn fixes(case: &Case) -> Vec<Fix> {
    let fixes = match case.reading.cause {
        Cause::Changed => vec![Some(accept(case, "If you meant this change")), Some(undo(case)), ignore(case)],
        Cause::AddedByApi | Cause::BlankInObject => vec![Some(write_present_values(case)), ignore(case)],
        Cause::Respelled => {
            vec![Some(edit_here(case, "Write the value exactly as the plan shows the old one.".into())), ignore(case)]
        }
        Cause::BlankInConfiguration => vec![Some(leave_out(case)), Some(upgrade_provider()), ignore(case)],
        Cause::IndexShift => vec![Some(unshift(case)), Some(keep_order())],
        Cause::Tainted => vec![Some(untaint(case)), Some(accept(case, "If it is broken, or you are not sure"))],
        Cause::Requested => {
            vec![Some(accept(case, "If you meant it")), Some(advice("Otherwise plan again without -replace."))]
        }
        Cause::Triggered => vec![Some(accept(case, "If the trigger is meant to fire")), Some(narrow_trigger(case))],
        Cause::Upstream => upstream(case),
        Cause::Concealed if case.is_sensitive() => vec![Some(compare_secret(case)), ignore(case)],
        Cause::Concealed | Cause::Unmarked => vec![Some(reveal(case)), ignore(case)],
    };
    fixes.into_iter().flatten().collect()
}

pub fn prevention(case: &Case) -> Option<Fix> {
    let summary = "Use for_each, keyed by a name that each item keeps, with a moved block from each index to its key.";
    (case.reading.cause == Cause::IndexShift && !case.is_legacy()).then(|| advice(summary))
}

fn attributes(case: &Case) -> String {
    quoted_list(&case.reading.attributes)
}

/// Advice to edit the line that the finding points at.
fn edit_here(case: &Case, summary: String) -> Fix {
    let locations = Vec::from_iter(case.location());
    let notes = Vec::from_iter(locations.iter().any(|at| at.downloaded).then(|| DOWNLOADED.to_owned()));
    Fix { locations, notes, ..advice(summary) }
}

fn accept(case: &Case, condition: &str) -> Fix {
    let step = if case.known.has_cycle { "apply it once the cycle is fixed" } else { "apply the plan" };
    let mut fix = advice(format!("{condition}, {step}."));
    fix.replaces.extend(case.change.address.as_ref().map(|_| case.subject.clone()));
    if case.change.action != Action::CreateThenForget {
        fix.notes.push("Whatever the old object stores is lost with it.".to_owned());
    }
    if case.change.action == Action::DeleteThenCreate {
        let rule = case.change.type_name().and_then(name_argument);
        let caveat =
            rule.map_or_else(String::new, |rule| format!(", but only if the two differ in `{}`", rule.argument));
        fix.notes
            .push(format!("It is gone until the new one is ready. create_before_destroy closes that gap{caveat}."));
    }
    fix
}

fn undo(case: &Case) -> Fix {
    let summary = if case.reading.only_adds() {
        format!("If you did not, leave {} out of the configuration.", attributes(case))
    } else {
        format!("If you did not, set {} back to the old value in the plan.", attributes(case))
    };
    edit_here(case, summary)
}

fn write_present_values(case: &Case) -> Fix {
    let summary = match case.written() {
        Some(Written::Dynamic(block)) => {
            format!("Have dynamic \"{}\" write what the object has now, even false or zero.", block.made_kind())
        }
        _ => format!("Write {} in the configuration as the object has it now.", attributes(case)),
    };
    let mut fix = Fix { snippet: hcl::present_values(&case.reading.differences), ..edit_here(case, summary) };
    fix.assumption = (case.reading.cause == Cause::AddedByApi).then(|| "You did not remove it on purpose.".to_owned());
    if case.declared.is_none() && case.change.address.as_ref().is_none_or(|address| !address.module.is_empty()) {
        fix.notes.push("If the resource is in a module that is not yours, look for an input that sets it.".to_owned());
    }
    fix.notes.extend(lost_parents(case));
    fix
}

fn lost_parents(case: &Case) -> Option<String> {
    let note = "The paste is only a part: add any blocks that the whole plan shows around these names.";
    (case.change.extent == Extent::Middle && !case.change.legacy).then(|| note.to_owned())
}

fn leave_out(case: &Case) -> Fix {
    // A value in a new block is left out by leaving out the block.
    let parts = case.reading.paths.iter().map(|path| {
        let is_marked_block = |end: &usize| case.change.forced_by.iter().any(|marked| marked.0 == path.0[..*end]);
        let end = (1..path.0.len()).find(is_marked_block).unwrap_or(path.0.len());
        path.0[..end].iter().filter_map(Step::name).join(".")
    });
    let mut fix = edit_here(case, format!("Leave {} out of the configuration.", quoted_list(parts.unique())));
    fix.notes.push(if case.is_legacy() {
        "If a module always writes it, use a release of the module that does not.".to_owned()
    } else {
        "Where it depends on an input, pass null for an argument, or give a dynamic block an empty for_each.".to_owned()
    });
    fix
}

fn upgrade_provider() -> Fix {
    advice("Upgrade the provider: a later release may count an empty value and none as the same.")
}

fn ignore(case: &Case) -> Option<Fix> {
    let paths = case.reading.paths.iter().map(|path| hcl::ignorable(path, case.is_legacy())).unique().collect_vec();
    let mut fix =
        advice(format!("Or have Terraform ignore {}.", quoted_list(paths.iter().map(|it| it.trim_matches('"')))));
    fix.notes.push("This masks every later change there, your own too: none is planned or applied.".to_owned());
    let list = paths.join(", ");
    if let Some(declared) = &case.declared {
        fix.notes.extend(declared.module.downloaded.then(|| DOWNLOADED.to_owned()));
        // The lines around an edit are part of a patch, and may hold the secret.
        let edit = ignoring(declared, &list).filter(|_| !case.is_sensitive());
        fix.patch = edit.and_then(|edit| unified_diff(&[edit]));
        fix.locations.extend(fix.patch.is_none().then(|| declared.header()));
    }
    if fix.patch.is_none() {
        fix.snippet = Some(format!("lifecycle {{\n  ignore_changes = [{list}]\n}}\n"));
    }
    fix.notes.extend(lost_parents(case));
    (!paths.is_empty()).then_some(fix)
}

fn ignoring<'a>(declared: &Declared<'a>, list: &str) -> Option<Edit<'a>> {
    let setting = format!("ignore_changes = [{list}]");
    let file = |span: Span| declared.edit(span, String::new()).map(|edit| edit.file);
    let Some(lifecycle) = declared.lifecycle() else {
        let span = declared.item.span;
        return append(file(span)?, span, &["lifecycle {", &format!("\t{setting}"), "}"], true);
    };
    let Some(ignored) = lifecycle.body.value("ignore_changes") else {
        return append(file(lifecycle.span)?, lifecycle.span, &[&setting], false);
    };
    match ignored.as_list()?.last() {
        Some(last) => declared.edit(Span { start: last.span.end, ..last.span }, format!(", {list}")),
        None => declared.edit(ignored.span, format!("[{list}]")),
    }
}

fn unshift(case: &Case) -> Fix {
    let mut fix = advice("Move each remaining item to its new index with state mv, so that it is not replaced.");
    let Some(shift) = case.shift else {
        let note = "Given the whole plan, tfknot lists the commands once, under the first replacement in the list.";
        return Fix { notes: vec![note.to_owned()], ..fix };
    };
    let command = |(from, to): (_, _)| case.known.command(&["state", "mv", &format!("{from}"), &format!("{to}")]);
    fix.commands = shift.moves().into_iter().map(command).collect();
    fix.assumption = Some(format!("The list is used by {}, and by nothing else with count.", listed(&shift.counters)));
    if shift.removed().next().is_some() {
        fix.notes
            .push("What you removed is moved past the end of the list, where the next apply destroys it.".to_owned());
    }
    fix.notes.push("Plan again afterwards: a saved plan is stale once state has changed.".to_owned());
    fix
}

fn keep_order() -> Fix {
    advice("Or keep each item at its old place: add new ones at the end, and fill a gap with the last.")
}

fn untaint(case: &Case) -> Fix {
    let mut fix = advice("If the object is sound, clear the mark.");
    fix.assumption = Some("You have checked that it was created in full, and that its provisioners ran.".to_owned());
    // 0.11 takes the module in an option of its own.
    let is_addressable = |address: &Address| address.is_resource() && !case.is_legacy();
    match &case.change.address {
        Some(address) if is_addressable(address) => {
            fix.commands.push(case.known.command(&["untaint", &address.to_string()]))
        }
        _ => fix.summary = format!("If the object is sound, clear the mark with `{} untaint`.", case.known.program()),
    }
    if !case.reading.attributes.is_empty() {
        fix.notes.push(format!("The change to {} would still replace it.", attributes(case)));
    }
    fix
}

fn narrow_trigger(case: &Case) -> Fix {
    let summary = "Otherwise name one attribute in replace_triggered_by, such as the id, in place of a whole resource.";
    let mut fix = edit_here(case, summary.to_owned());
    fix.notes.push("A whole resource fires the trigger on any update. ignore_changes has no effect on it.".to_owned());
    fix
}

fn upstream(case: &Case) -> Vec<Option<Fix>> {
    let Some(chain) = &case.chain else {
        let summary =
            format!("Give {} a value that is known at plan time, or apply its source first.", attributes(case));
        let mut fix = edit_here(case, summary);
        fix.notes.push(
            "Apply a source alone with -target. If the value then turns out the same, nothing is replaced.".into(),
        );
        return vec![Some(fix), Some(accept(case, "If the value really changes"))];
    };
    let root = subject(chain.root);
    let first = match chain.root.action {
        Action::Read => advice(format!(
            "Let {root} be read at plan time: drop the depends_on on it or on a module above it, or pass its value in."
        )),
        action if action.replaces() => advice(format!("Start with {root}: if that is not replaced, neither is this.")),
        _ => {
            let mut fix = advice(format!("Apply {root} first. If the value turns out the same, this is not replaced."));
            fix.commands.push(case.known.command(&["apply", &format!("-target={root}")]));
            fix
        }
    };
    vec![Some(first), Some(accept(case, "If the value really changes"))]
}

fn compare_secret(case: &Case) -> Fix {
    let summary =
        format!("Compare {} with the value in state, and restore it unless you meant a new one.", attributes(case));
    let mut fix = edit_here(case, summary);
    let program = case.known.program();
    fix.notes
        .push(format!("`{program} state pull` prints the old value, with every other secret: keep it out of logs."));
    fix
}

fn reveal(case: &Case) -> Fix {
    if case.is_legacy() {
        return advice("Plan again with TF_LOG=DEBUG, and search the log for RequiresNew before you apply.");
    }
    let mut fix = advice("Before you apply, save the plan: the file has the paths that force each replacement.");
    fix.commands = vec![case.known.command(&["plan", "-out=plan.tfplan"]), vec!["tfknot".into(), "plan.tfplan".into()]];
    fix.notes.push("If that names none either, the provider did not say. Its log may: set TF_LOG=DEBUG.".to_owned());
    fix
}
