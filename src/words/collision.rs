//! What a name collision's finding says.

use itertools::Itertools;

use super::fix::{Advice, worded};
use super::{Worded, attribute, keyword, listed, moves, name, quoted, text};
use crate::findings::collision::{Assumption, Cause, CreatesFirst, Finding, Fix, Gap, Remedy, Subject};
use crate::model::plan::Path;
use crate::providers::{Naming, Piece};
use crate::report::{self, Certainty, Code, Detail, NameCollision, Text, command};
use crate::terraform::behaviour::Switch;
use crate::terraform::release::Release;
use crate::words::reader::then_give;

pub const DOWNLOADED: &str = "This is in a downloaded module, where an edit would be lost. Use the module's inputs, a \
                              release of it that has the change, or a copy of your own.";

pub fn finding(mut found: Finding, release: Release) -> report::Finding {
    let fixes = std::mem::take(&mut found.fixes).into_iter().map(|it| fix(it, &found, release)).collect();
    let is_of_order = matches!(found.cause, None | Some(Cause::CreatedFirst));
    let inherited = found.subject.creates_first.as_ref().filter(|_| is_of_order).and_then(inherited);
    report::Finding {
        code: Code::NameCollision,
        headline: headline(&found),
        explanation: [explanation(&found)].into_iter().chain(inherited).collect(),
        certainty: found.certainty,
        predicted: found.subject.predicted,
        root: None,
        location: found.location,
        fixes,
        prevention: None,
        detail: Detail::NameCollision(NameCollision {
            address: found.subject.resource.address.as_ref().map(ToString::to_string),
            cause: found.cause.as_ref().map(code),
            predicted: found.subject.predicted,
            follows_another: found.subject.repeats,
        }),
    }
}

pub fn gap(Gap::HolderIsGuessed: Gap, release: Release) -> report::Gap {
    report::Gap {
        summary: text!("Only a plan can tell for certain which object holds a name that is taken."),
        remedy: text!(
            "Run `{tool} plan -out=plan.tfplan`, {then}.",
            then = then_give("error.txt plan.tfplan"),
            tool = release.tool
        ),
    }
}

fn code(cause: &Cause) -> &'static str {
    match cause {
        Cause::CreatedFirst => "create-before-destroy",
        Cause::NotInState => "not-in-state",
        Cause::Moved(_) => "moved",
        Cause::Forgotten => "forgotten",
        Cause::Shifted(_) => "index-shift",
        Cause::Duplicate(_) => "duplicate",
        Cause::StillDeleting => "still-deleting",
        Cause::Elsewhere => "taken-elsewhere",
        Cause::InChart => "chart-object",
    }
}

fn headline(found: &Finding) -> Text {
    let subject = match (&found.subject.resource.address, &found.subject.resource.type_name) {
        (Some(address), _) => address.text(),
        (None, Some(type_name)) => text!("a new {kind}", kind = name(type_name)),
        (None, None) if matches!(found.cause, Some(Cause::InChart)) => text!("a Helm release"),
        (None, None) => text!("a new object"),
    };
    let hedge = (found.certainty == Certainty::Inferred).then_some(" probably");
    let holder = match &found.cause {
        _ if found.subject.predicted => {
            return text!("the new {subject} will{hedge} need the name that the old one still has", subject, hedge);
        }
        Some(Cause::InChart) => return text!("the chart of {subject} makes an object that exists already", subject),
        None => {
            return text!(
                "the name of {subject} is taken, by the object that it replaces or by one not in state",
                subject
            );
        }
        Some(Cause::CreatedFirst | Cause::Forgotten) => text!("the object that it replaces"),
        Some(Cause::Shifted(shift)) => {
            text!("the same object at its old index, as {what}", what = moves::what_shifted(shift))
        }
        Some(Cause::Duplicate(other)) => text!("{other}, to which the configuration gives the same one", other),
        Some(Cause::NotInState) => text!("an object that is not in its state"),
        Some(Cause::Moved(it)) => text!("the same object under its old address, {from}", from = it.from),
        Some(Cause::StillDeleting) => text!("an old object that is not fully deleted yet"),
        Some(Cause::Elsewhere) => text!("an object in another account"),
    };
    text!("the name of {subject} is taken{hedge} by {holder}", subject, hedge = hedge.and(Some(", probably")), holder)
}

fn explanation(found: &Finding) -> Text {
    let sentences = match &found.cause {
        Some(Cause::Shifted(shift)) => return moves::why_shifted(shift),
        Some(Cause::Forgotten) => "The old object is forgotten and not destroyed, so it keeps its name for good.",
        Some(Cause::Duplicate(_)) => "Two resources cannot manage one object: each would undo the other's changes.",
        None => {
            "The error alone cannot tell which; the plan can. If it says \"must be replaced\", <create_before_destroy>, \
             set on this resource or on one that depends on it, has the new object made while the old one keeps its \
             fixed name. If it says \"will be created\", the object was made outside this state, or its block was \
             renamed."
        }
        Some(Cause::CreatedFirst) if found.subject.predicted => {
            "<create_before_destroy> has the new object made while the old one still exists, and the plan leaves the \
             name as it is. Expect the apply to stop at \"already exists\", after making whatever changes come before."
        }
        Some(Cause::CreatedFirst) => {
            "<create_before_destroy> has the new object made while the old one still exists, and both have the same \
             name. The old one has not been destroyed. Every apply will fail here until something changes."
        }
        Some(Cause::NotInState) => {
            "Terraform set out to make a new object and met one that it does not know as this resource. It may have \
             been made by hand, by another configuration or workspace, or by an apply that ended before it saved state."
        }
        Some(Cause::Moved(_)) => {
            "The address has changed, so Terraform plans to destroy one object and create another, in no set order. \
             Applying again would not move it: the old one is destroyed, if that has not happened already."
        }
        Some(Cause::StillDeleting) => {
            "Some APIs free the name of a deleted object only later, or keep it for a time in which the object can be \
             restored."
        }
        Some(Cause::Elsewhere) => {
            "All customers of the cloud share these names, so the object need not be yours. It may also be one of your \
             own, in another account or deleted not long ago."
        }
        Some(Cause::InChart) => {
            "Helm does not take over an object that another release, or something else, has made. The error names it."
        }
    };
    sentences.text()
}

pub fn inherited(source: &CreatesFirst) -> Option<Text> {
    let (too, dependent) = ((source.own == Some(true)).then_some("also "), source.dependent.as_ref()?);
    let overrules = (source.own == Some(false)).then_some(" That overrules its own <create_before_destroy = false>.");
    Some(text!(
        "It {too}inherits <create_before_destroy> from {dependent}, which depends on it.{overrules}",
        too,
        dependent,
        overrules
    ))
}

pub fn prefix_limit(naming: Naming) -> Option<Text> {
    Some(text!("The prefix may have {most} characters at most.", most = naming.longest_prefix?))
}

/// An id with a placeholder for each value.
fn id_form(pieces: &[Piece]) -> Text {
    let piece = |piece: &Piece| match piece {
        Piece::Text(text) => keyword(text),
        Piece::Argument(path) => text!("<<its {path}>>", path = keyword(path)),
        Piece::Lookup(lookup) => text!(
            "<<the {what}>>",
            what = keyword(
                lookup.data_source.rsplit('_').next().filter(|_| lookup.attribute == "id").unwrap_or(lookup.attribute)
            )
        ),
    };
    pieces.iter().map(piece).collect()
}

fn fix(mut fix: Fix, found: &Finding, release: Release) -> report::Fix {
    const MUST_FOLLOW: &str = "Whatever finds the object by its name must follow.";
    let Subject { resource, change, naming, .. } = &found.subject;
    let (tool, to) = (release.tool, resource.exact().map_or_else(|| text!("<<its address in the plan>>"), Text::from));
    let mut notes = Vec::from_iter(fix.locations.iter().any(|at| at.downloaded).then(|| DOWNLOADED.text()));
    let mut note = |note: &dyn Worded| notes.extend(Some(note.text()).filter(|note| !note.is_empty()));
    let is_lost = (!matches!(found.cause, Some(Cause::Forgotten))).then_some(" What the old one stores is lost.");
    let must_follow = text!("{follow}{is_lost}", follow = MUST_FOLLOW, is_lost);
    let mut snippet = None;
    let summary = match &fix.remedy {
        Remedy::UsePrefix => {
            note(&naming.and_then(prefix_limit));
            note(&must_follow);
            let is_repeated = resource.address.as_ref().is_some_and(|it| *it != it.without_keys());
            note(&is_repeated.then_some("Every other instance of the block gets a new name, and is replaced too."));
            let (argument, prefix) =
                (naming.map(|it| keyword(it.argument)), naming.and_then(|it| it.prefix).map(keyword));
            text!("Let the name be generated: set `{prefix}` in place of `{argument}`.", prefix, argument)
        }
        Remedy::RenameReplacement => {
            note(
                &naming
                    .and_then(|it| it.longest)
                    .map(|most| text!("The name may have {most} characters at most.", most)),
            );
            note(&must_follow);
            text!("Give the new object another name, such as one that ends in a <random_id>.")
        }
        Remedy::Rename => match found.cause {
            Some(Cause::NotInState) => text!("If it belongs to something else, give this resource another name."),
            Some(Cause::Duplicate(_)) => text!("Give this resource another name, or remove it and refer to the other."),
            _ => text!("Give this resource another name, such as one that ends in a <random_id>."),
        },
        Remedy::MakeDiffer => {
            text!("This type has no name to change: keep one of the two, or have them differ in what they apply to.")
        }
        Remedy::UndoChange => {
            note(&"Nothing is replaced then, but the next such change meets the same name.");
            let forcing = change.iter().flat_map(|change| &change.forced_by).map(Path::to_string).unique();
            match listed(forcing.map(|path| quoted(attribute(path)))) {
                none if none.is_empty() => text!("If you do not need the change that forces the replacement, undo it."),
                paths => {
                    text!("If you do not need the change to {paths}, which forces the replacement, undo it.", paths)
                }
            }
        }
        Remedy::DestroyFirst(blocks) => {
            note(&"The plan must then show <-/+>.");
            let harm = fix.effects.harms.is_empty().then_some(", but this means downtime");
            match &blocks[..] {
                [] => text!(
                    "Turn <create_before_destroy> off, here and on everything that depends on this resource{harm}.",
                    harm
                ),
                blocks => text!("Turn <create_before_destroy> off on {blocks}.", blocks = listed(blocks)),
            }
        }
        Remedy::Import(form) => {
            let id = form.as_deref().map_or_else(|| text!("<<the id of the object>>"), id_form);
            if !release.has(Switch::ImportBlocks) {
                fix.commands.push(command::new(tool, &["import"], [to, id]));
            } else if fix.edits.is_empty() {
                let id = if form.is_some() { text!("\"{id}\"", id) } else { id };
                snippet = Some(text!("import {{\n  to = {to}\n  id = {id}\n}}\n", to, id));
                note(&text!("Before 1.5, use `{tool} import ADDRESS ID`.", tool));
            }
            note(&"Make sure that no other state manages it, or the two will undo each other's changes.");
            text!("If the existing object is meant to be this resource, import it.")
        }
        Remedy::Move(remedy) => {
            let advice = moves::advice(remedy);
            advice.notes.iter().for_each(|it| note(it));
            note(&text!("Check with `{tool} state list` that the failed apply has left the old address.", tool));
            advice.summary
        }
        Remedy::MoveIfRenamed => {
            let from = text!("<<its old address>>");
            if release.has(Switch::MovedBlocks) {
                snippet = Some(text!("moved {{\n  from = {from}\n  to   = {to}\n}}\n", from, to));
            } else {
                fix.commands.push(command::new(tool, &["state", "mv"], [from, to]));
            }
            note(&text!("Check with `{tool} state list` that the old address is still there.", tool));
            text!("If you renamed or moved the block, tell Terraform so.")
        }
        Remedy::Wait => text!(
            "Apply again once the old object is fully gone. If the API keeps it for recovery, restore and import it."
        ),
        Remedy::ChangeChartValues => {
            text!("If something else needs the object, rename it or turn it off in the values of the chart.")
        }
        Remedy::AdoptInChart => {
            note(
                &"It needs the label <app.kubernetes.io/managed-by=Helm>, and the annotations \
                   <meta.helm.sh/release-name> and <meta.helm.sh/release-namespace>.",
            );
            note(&"Uninstalling the release then deletes it.");
            text!("If the object is meant to be this release's, mark it so, and Helm takes it over.")
        }
    };
    worded(fix, Advice { summary, notes, snippet }, |assumption| match assumption {
        Assumption::IsReplaced => text!("The plan says that it must be replaced."),
        Assumption::IsCreated => text!("The plan says that it will be created."),
        Assumption::Moves(assumption) => moves::assumption(assumption),
    })
}
