//! What a replacement's finding says.

mod fixes;
mod snippet;

use itertools::Itertools;

use super::{Worded, address, agreeing, attribute, count, keyword, list, listed, quoted, sentences, text};
use crate::findings::replacement::{Cause, Finding, Fix, Gap, Origin, Subject};
use crate::model::plan::{Action, Change, Extent, Value};
use crate::providers::Perpetual;
use crate::report::{self, CascadeStep, Certainty, Code, Detail, Replacement, Text};
use crate::terraform::release::Tool;

/// A finding for each replaced resource. `beside_cycle` says that the plan cannot be applied as it is.
pub fn findings(found: Vec<Finding>, tool: Tool, beside_cycle: bool, all: &mut Vec<report::Finding>) {
    all.reserve_exact(found.iter().map(|it| 1 + it.subject.copies.len()).sum());
    for found in &found {
        let fix = |fix: &Fix| fixes::fix(fix.clone(), &found.subject, tool, beside_cycle);
        let is_brief = found.subject.repeats && found.fixes.is_empty();
        let explanation =
            [what_happened, remarks].into_iter().filter(|_| !is_brief).map(|paragraph| paragraph(&found.subject));
        all.push(report::Finding {
            explanation: explanation.filter(|paragraph| !paragraph.is_empty()).collect(),
            location: found.location.clone(),
            fixes: found.fixes.iter().map(fix).collect(),
            prevention: found.prevention.as_ref().map(fix),
            ..brief(found, found.subject.change, found.subject.repeats)
        });
    }
    all.extend(found.iter().flat_map(|found| found.subject.copies.iter().map(move |copy| brief(found, copy, true))));
}

fn brief(found: &Finding, change: &Change, repeats: bool) -> report::Finding {
    let Finding { subject, certainty, .. } = found;
    let (it, why, hedge) = (named(change), why(subject), (*certainty == Certainty::Inferred).then_some(", probably"));
    report::Finding {
        code: Code::Replacement,
        headline: match subject.renamed_from {
            Some(old) => text!("{old} will be destroyed and made again as {it}{hedge} {why}", old, it, hedge, why),
            None => text!("{it} will be replaced{hedge} {why}", it, hedge, why),
        },
        explanation: Vec::new(),
        certainty: *certainty,
        predicted: false,
        root: None,
        location: None,
        fixes: Vec::new(),
        prevention: None,
        detail: Detail::Replacement(detail(subject, change, repeats)),
    }
}

pub fn gap(gap: Gap, tool: Tool) -> report::Gap {
    let (summary, remedy) = match gap {
        Gap::Address => (
            "The paste lacks the line that gives the address of the replaced resource.",
            text!("Paste the change from its first line, or the whole plan."),
        ),
        Gap::Attribute => (
            "The input does not show which attribute forces a replacement.",
            text!("Run `{tool} plan -out=plan.tfplan`, then `tfknot plan.tfplan`.", tool),
        ),
        Gap::Upstream => (
            "The change that sets off a replacement could not be told without the configuration.",
            text!("Give the whole plan and its directory: `tfknot plan.txt .`"),
        ),
    };
    report::Gap { summary: summary.text(), remedy }
}

fn detail(Subject { forcing, chain, .. }: &Subject, change: &Change, repeats: bool) -> Replacement {
    let follows_another = repeats || chain.as_ref().is_some_and(|chain| chain.starts_with_replacement);
    let steps = chain.iter().flat_map(|chain| &chain.steps);
    let cascade = steps.map(|step| CascadeStep {
        address: step.change.name().unwrap_or_default(),
        attribute: step.attribute.clone(),
        certainty: step.certainty,
    });
    Replacement {
        address: change.address.as_ref().and_then(|_| change.name()),
        attributes: forcing.attributes.clone(),
        creates_first: match change.action {
            Action::Replace | Action::CreateThenForget | Action::Create => None,
            action => Some(action == Action::CreateThenDelete),
        },
        cause: match forcing.cause {
            Cause::Changed => "changed",
            Cause::AddedByApi | Cause::Respelled => "api-value",
            Cause::BlankInObject | Cause::BlankInConfiguration => "empty-value",
            Cause::Defaulted => "provider-default",
            Cause::WrongArgument(_) => "wrong-argument",
            Cause::IndexShift => "index-shift",
            Cause::Renamed => "moved",
            Cause::Tainted => "tainted",
            Cause::Requested => "requested",
            Cause::Triggered => "triggered",
            Cause::Upstream => "upstream",
            Cause::Concealed | Cause::Unmarked => "hidden",
        },
        follows_another,
        cascade: cascade.collect(),
    }
}

fn named(change: &Change) -> Text {
    change.name().map_or_else(|| text!("the resource"), address)
}

/// Such as "`a` and `b`".
fn attributes(paths: impl IntoIterator<Item = impl std::fmt::Display>) -> Text {
    listed(paths.into_iter().map(|path| quoted(attribute(path))))
}

fn why(subject: &Subject) -> Text {
    if let Some(chain) = &subject.chain {
        let fate = match chain.root().action {
            Action::Create => "is created",
            Action::Read => "is not read until apply",
            Action::Update => "changes",
            _ => "is replaced",
        };
        return text!("because {root} {fate}", root = named(chain.root()), fate);
    }
    let paths = &subject.forcing.attributes;
    let (what, main) = (attributes(paths), attributes(paths.first()));
    match subject.forcing.cause {
        Cause::Changed => text!("because {what} {change}", what, change = agreeing(paths.len(), "changes", "change")),
        Cause::AddedByApi => text!("because the API sets {main} and the configuration does not", main),
        Cause::Respelled => text!("because the API stores {main} in another form", main),
        Cause::BlankInObject => {
            let hold = agreeing(paths.len(), "holds", "hold");
            text!("only because the configuration leaves out {what}, which {hold} nothing", what, hold)
        }
        Cause::BlankInConfiguration => {
            text!("only because the configuration gives {what} an empty or zero value", what)
        }
        Cause::IndexShift => text!("because the items of a counted list have moved"),
        Cause::Defaulted => text!("because the configuration leaves {what} to the provider's default", what),
        Cause::WrongArgument(other) => {
            text!("because the object has {main} under `{other}`", main, other = keyword(other))
        }
        Cause::Renamed => text!("because no <moved> block says that it is the same object"),
        Cause::Tainted => text!("because it is tainted"),
        Cause::Requested => text!("because <-replace> asks for it"),
        Cause::Triggered => text!("because something in its <replace_triggered_by> changes"),
        Cause::Upstream => text!("because {main} is not known until apply", main),
        Cause::Concealed => text!("because of {what}, whose values are not shown", what),
        Cause::Unmarked => text!("for a reason that is not shown"),
    }
}

fn remarks(subject: &Subject) -> Text {
    let origin = subject.origin.as_ref().map(|origin| match (origin, subject.forcing.cause) {
        (Origin::Dynamic(kind), Cause::AddedByApi | Cause::BlankInObject) => {
            text!("With the present inputs, dynamic \"{kind}\" does not write it.", kind = attribute(kind))
        }
        (Origin::Dynamic(kind), _) => text!("It is written by dynamic \"{kind}\".", kind = attribute(kind)),
        (Origin::Function(call), _) => {
            text!("Here it calls {call}, which gives a new value in every run.", call = keyword(call))
        }
        (Origin::DependsOn(owner), _) => {
            text!(
                "The <depends_on> of {owner} puts off that read whenever what it names has a change.",
                owner = owner.0
            )
        }
        (Origin::DataSource(source), _) => {
            text!("It is read from {source}, which can change with no edit of yours.", source = address(source))
        }
    });
    let import = subject.change.importing.then(|| text!("This plan imports the object, and then destroys it."));
    let followers = (subject.followers > 0)
        .then(|| text!("This one sets off {more}.", more = count(subject.followers, "more replacement")));
    let left_out = subject.chain.as_ref().map(|chain| chain.left_out).filter(|&steps| steps > 0);
    let left_out = left_out.map(|steps| text!("The chain leaves out {steps} steps after the first.", steps));
    let perpetual = subject.perpetual.filter(|_| subject.forcing.cause == Cause::Changed).and_then(|kind| match kind {
        Perpetual::Use(_) => None,
        Perpetual::Normalised => Some(text!("The API is known to store this value in another form than it is sent.")),
        Perpetual::Managed => Some(text!("This value is known to change as the object runs.")),
        Perpetual::Unread => Some(text!("The provider never reads this value back, so an imported object lacks it.")),
    });
    let inherited =
        subject.creates_first.as_deref().filter(|it| it.own != Some(true)).and_then(super::collision::inherited);
    let alike = (!subject.alike.is_empty())
        .then(|| text!("The same holds for {others}.", others = list(subject.alike.iter().map(|it| named(it)), 2)));
    sentences([origin, perpetual, import, inherited, alike, followers, left_out])
}

fn what_happened(subject: &Subject) -> Text {
    let Subject { change, forcing, .. } = subject;
    let sentences = match forcing.cause {
        Cause::Changed if forcing.only_adds() && !forcing.is_trigger => {
            "State has no value there, and the provider cannot add one in place. Either it is new in the \
             configuration, or an import or an older provider did not record it, and the object may have it already."
        }
        Cause::Changed if forcing.is_trigger => {
            "The purpose of this argument is to replace the resource when it changes."
        }
        Cause::Defaulted => {
            "The object has another value than that default, and the provider cannot change it in place. This is usual \
             after an import or an upgrade of the provider."
        }
        Cause::WrongArgument(_) => {
            "The provider reads the value back under the other argument, so this one seems to be missing from the object. \
             Every plan replaces it again."
        }
        Cause::Renamed => {
            "Terraform knows an object by its address alone. Whatever the old object stores would be lost."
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
            "Its key ties an object to its place in the list. This one is given the values of another item, \
             or its own go to another place, as when an item before it is removed or added."
        }
        Cause::Tainted => {
            "State marks the object as damaged: its create or a provisioner failed part of the way, or someone ran \
             <taint>."
        }
        Cause::Requested => "The command line, or the pipeline that builds it, names this resource in <-replace>.",
        Cause::Triggered => {
            "Its <lifecycle> block ties it to other resources, and a change is planned for one of them."
        }
        Cause::Upstream => return upstream(subject),
        Cause::Concealed if forcing.is_sensitive() => {
            "The value is sensitive, so the plan shows neither side. It may be a new secret, or one that an import or \
             the API cannot read back."
        }
        Cause::Concealed if change.extent != Extent::Whole => {
            "This part of the plan shows no value that differs there."
        }
        Cause::Concealed => {
            "The provider marks it as forcing a replacement, though the plan shows no change in its value."
        }
        Cause::Unmarked => return unmarked(change),
    };
    sentences.text()
}

fn upstream(Subject { forcing, chain, .. }: &Subject) -> Text {
    let printed = forcing.differences.iter().find_map(|difference| match &difference.after {
        Value::UnknownFrom(block) => Some(address(block)),
        _ => None,
    });
    let source = chain.as_ref().map(|chain| named(chain.steps[chain.steps.len() - 2].change)).or(printed);
    let source = match source {
        Some(source) if chain.as_ref().is_some_and(|it| it.certainty == Certainty::Inferred) => {
            text!("It seems to come from {source}.", source)
        }
        Some(source) => text!("It comes from {source}.", source),
        None => text!(
            "It may come from a resource that is created or replaced, from a data source that is read during apply, or \
             from a function such as <timestamp()>."
        ),
    };
    text!(
        "The new value of {main} is not known yet, so it counts as a change even if it turns out the same. {source}",
        main = attributes(forcing.attributes.first()),
        source,
    )
}

fn unmarked(change: &Change) -> Text {
    let opening = match change.extent {
        Extent::Nothing => return text!("The <-json> stream lists changes without their attributes."),
        Extent::Whole => "No attribute is marked as forcing it. The mark can be lost in a sensitive or nested block.",
        Extent::Middle | Extent::Start => "No attribute in this part of the plan is marked as forcing it.",
    };
    let changing = change.differences.iter().filter(|difference| !difference.after.is_unknown());
    match attributes(changing.map(|difference| difference.path.to_string()).unique()) {
        suspects if suspects.is_empty() => opening.text(),
        suspects => text!("{opening} What changes, and may be the cause: {suspects}.", opening, suspects),
    }
}
