//! What a replacement's finding says.

use itertools::Itertools;

use super::cause::Cause;
use super::{Case, subject};
use crate::edit::declared::Written;
use crate::findings::neighbours::quoted_list;
use crate::model::plan::{Action, Extent, Value};
use crate::untyped::Certainty;
use crate::words::counting::agreeing;

pub fn headline(case: &Case) -> (String, Certainty) {
    let (what, count) = (quoted_list(&case.reading.attributes), case.reading.attributes.len());
    let main = quoted_list(case.reading.attributes.first());
    // The rest of the change may hold more than what is blank.
    let only = if case.change.extent == Extent::Whole { Certainty::Derived } else { Certainty::Inferred };
    let (why, certainty) = match (case.reading.cause, &case.chain) {
        (_, Some(chain)) => (format!("because {} {}", subject(chain.root), fate(chain.root.action)), chain.certainty),
        (Cause::Changed, _) => {
            (format!("because {what} {}", agreeing(count, "changes", "change")), Certainty::Observed)
        }
        (Cause::AddedByApi, _) => {
            (format!("because the API sets {main} and the configuration does not"), Certainty::Inferred)
        }
        (Cause::Respelled, _) => (format!("because the API stores {main} in another form"), Certainty::Inferred),
        (Cause::BlankInObject, _) => (
            format!(
                "only because the configuration leaves out {what}, which {} nothing",
                agreeing(count, "holds", "hold")
            ),
            only,
        ),
        (Cause::BlankInConfiguration, _) => {
            (format!("only because the configuration gives {what} an empty or zero value"), only)
        }
        (Cause::IndexShift, _) => ("because the items of a counted list have moved".to_owned(), Certainty::Inferred),
        (Cause::Tainted, _) => ("because it is tainted".to_owned(), Certainty::Observed),
        (Cause::Requested, _) => ("because -replace asks for it".to_owned(), Certainty::Observed),
        (Cause::Triggered, _) => {
            ("because something in its replace_triggered_by changes".to_owned(), Certainty::Observed)
        }
        (Cause::Upstream, _) => (format!("because {main} is not known until apply"), Certainty::Observed),
        (Cause::Concealed, _) => (format!("because of {what}, whose values are not shown"), Certainty::Observed),
        (Cause::Unmarked, _) => ("for a reason that is not shown".to_owned(), Certainty::Observed),
    };
    let hedge = if certainty == Certainty::Inferred { ", probably" } else { "" };
    (format!("{} will be replaced{hedge} {why}", case.subject), certainty)
}

fn fate(action: Action) -> &'static str {
    match action {
        Action::Create => "is created",
        Action::Read => "is not read until apply",
        Action::Update => "changes",
        _ => "is replaced",
    }
}

pub fn explanation(case: &Case) -> Vec<String> {
    let followers = (case.followers > 0).then(|| {
        format!(
            "This one sets off {} more {}.",
            case.followers,
            agreeing(case.followers, "replacement", "replacements")
        )
    });
    let left_out = case.chain.as_ref().filter(|chain| chain.left_out > 0);
    let left_out = left_out.map(|chain| format!("The chain leaves out {} steps after the first.", chain.left_out));
    let import = case.change.importing.then(|| "This plan imports the object, and then destroys it.".to_owned());
    let remarks = [in_configuration(case), import, followers, left_out].into_iter().flatten().join(" ");
    [what_happened(case), remarks].into_iter().filter(|paragraph| !paragraph.is_empty()).collect()
}

fn what_happened(case: &Case) -> String {
    let main = quoted_list(case.reading.attributes.first());
    let text = match case.reading.cause {
        Cause::Changed if case.reading.only_adds() => {
            "State has no value there, and the provider cannot add one in place. Either it is new in the \
             configuration, or an import or an older provider did not record it, and the object may have it already."
        }
        Cause::Changed => {
            "The provider cannot make this change in place. Either the configuration or one of its inputs changed, or \
             the object was changed outside Terraform."
        }
        Cause::AddedByApi => {
            "The object has a value that the configuration lacks, and the provider can remove it only by replacing the \
             object. If the API added it, the new object gets it too, and every plan replaces it again. If you took it \
             out yourself, this is the change that you asked for."
        }
        Cause::Respelled => {
            "The old and new values differ only in case, spacing or order. If the API rewrites what it is sent, every \
             plan replaces the object again."
        }
        Cause::BlankInObject => {
            "The object has only false, zero or empty values there, and the provider counts leaving them out as a \
             change. This is usual after an import or an upgrade of the provider."
        }
        Cause::BlankInConfiguration => {
            "The object has nothing there, and the provider counts false, zero or empty as a change. If the API does \
             not store such a value, every plan replaces the object again."
        }
        Cause::IndexShift => {
            "With count, an object is tied to its place in the list. This one is given the values of another item, or \
             its own go to another place, as when an item before it is removed or added."
        }
        Cause::Tainted => {
            "State marks the object as damaged: its create or a provisioner failed part of the way, or someone ran \
             taint."
        }
        Cause::Requested => "The command line, or the pipeline that builds it, names this resource in -replace.",
        Cause::Triggered => "Its lifecycle block ties it to other resources, and a change is planned for one of them.",
        Cause::Upstream => return upstream(case, &main),
        Cause::Concealed if case.is_sensitive() => {
            "The value is sensitive, so the plan shows neither side. It may be a new secret, or one that an import or \
             the API cannot read back."
        }
        Cause::Concealed if case.change.extent != Extent::Whole => {
            "This part of the plan shows no value that differs there."
        }
        Cause::Concealed => {
            "The provider marks it as forcing a replacement, though the plan shows no change in its value."
        }
        Cause::Unmarked => return unmarked(case),
    };
    text.to_owned()
}

fn upstream(case: &Case, attribute: &str) -> String {
    let printed = case.reading.differences.iter().find_map(|difference| match &difference.after {
        Value::UnknownFrom(block) => Some(&**block),
        _ => None,
    });
    let source = case.chain.as_ref().map(|chain| &chain.steps[chain.steps.len() - 2]);
    let source = match (source, printed) {
        (Some(step), _) if case.chain.as_ref().is_some_and(|it| it.certainty == Certainty::Inferred) => {
            format!("It seems to come from {}.", step.address)
        }
        (Some(step), _) => format!("It comes from {}.", step.address),
        (None, Some(block)) => format!("It comes from {block}."),
        (None, None) => "It may come from a resource that is created or replaced, from a data source that is read \
                         during apply, or from a function such as timestamp()."
            .to_owned(),
    };
    format!(
        "The new value of {attribute} is not known yet, so it counts as a change even if it turns out the same. \
         {source}"
    )
}

fn unmarked(case: &Case) -> String {
    let opening = match case.change.extent {
        Extent::Nothing => return "The -json stream lists changes without their attributes.".to_owned(),
        Extent::Whole => "No attribute is marked as forcing it. The mark can be lost in a sensitive or nested block.",
        Extent::Middle | Extent::Start => "No attribute in this part of the plan is marked as forcing it.",
    };
    let changing = case.change.differences.iter().filter(|difference| !difference.after.is_unknown());
    match quoted_list(changing.map(|difference| difference.path.to_string()).unique()) {
        suspects if suspects.is_empty() => opening.to_owned(),
        suspects => format!("{opening} What changes, and may be the cause: {suspects}."),
    }
}

/// What the configuration adds to the plan.
fn in_configuration(case: &Case) -> Option<String> {
    let declared = case.declared.as_ref()?;
    match (case.written()?, case.reading.cause) {
        (Written::Dynamic(block), Cause::AddedByApi | Cause::BlankInObject) => {
            Some(format!("With the present inputs, dynamic \"{}\" does not write it.", block.made_kind()))
        }
        (Written::Dynamic(block), _) => Some(format!("It is written by dynamic \"{}\".", block.made_kind())),
        (Written::Argument(argument), Cause::Upstream) => {
            let text = declared.text(argument.span);
            let function = ["timestamp()", "uuid()"].into_iter().find(|call| text.contains(call))?;
            Some(format!("Here it calls {function}, which gives a new value in every run."))
        }
        (Written::Argument(argument), Cause::Changed) => {
            let mut inside =
                declared.item.references.iter().filter(|it| argument.span.range().contains(&it.span.range().start));
            let data = inside.find(|reference| reference.target.starts_with("data."))?;
            Some(format!("It is read from {}, which can change with no edit of yours.", data.target))
        }
        _ => None,
    }
}
