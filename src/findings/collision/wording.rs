//! What a name collision's finding says.

use super::Case;
use super::cause::{Cause, Flag};
use crate::untyped::Certainty;

pub fn headline(case: &Case) -> String {
    let subject = match (&case.resource.address, &case.resource.type_name) {
        (Some(address), _) => address.to_string(),
        (None, Some(type_name)) => format!("a new {type_name}"),
        (None, None) if case.cause == Some(Cause::InChart) => "a Helm release".to_owned(),
        (None, None) => "a new object".to_owned(),
    };
    let hedge = if case.certainty == Certainty::Inferred { "probably " } else { "" };
    let holder = match case.cause {
        _ if case.predicted => {
            return format!("the new {subject} will {hedge}need the name that the old one still has");
        }
        Some(Cause::InChart) => return format!("the chart of {subject} makes an object that exists already"),
        None => {
            return format!("the name of {subject} is taken, by the object that it replaces or by one not in state");
        }
        Some(Cause::CreatedFirst) => "the object that it replaces".to_owned(),
        Some(Cause::NotInState) => "an object that is not in its state".to_owned(),
        Some(Cause::Moved(from)) => format!("the same object under its old address, {from}"),
        Some(Cause::StillDeleting) => "an old object that is not fully deleted yet".to_owned(),
        Some(Cause::Elsewhere) => "an object in another account".to_owned(),
    };
    format!("the name of {subject} is taken{}{hedge}by {holder}", if hedge.is_empty() { " " } else { ", " })
}

pub fn explanation(case: &Case) -> Vec<String> {
    let text = match case.cause {
        None => {
            "The error alone cannot tell which; the plan can. If it says \"must be replaced\", create_before_destroy, \
             set on this resource or on one that depends on it, has the new object made while the old one keeps its \
             fixed name. If it says \"will be created\", the object was made outside this state, or its block was \
             renamed."
        }
        Some(Cause::CreatedFirst) if case.predicted => {
            "create_before_destroy has the new object made while the old one still exists, and the plan leaves the \
             name as it is. Expect the apply to stop at \"already exists\", after making whatever changes come before."
        }
        Some(Cause::CreatedFirst) => {
            "create_before_destroy has the new object made while the old one still exists, and both have the same \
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
    let flag = case.flag.as_ref().filter(|_| case.cause.is_none_or(|cause| cause == Cause::CreatedFirst));
    [text.to_owned()].into_iter().chain(flag.and_then(inherited)).collect()
}

fn inherited(flag: &Flag) -> Option<String> {
    let too = if flag.is_own { "also " } else { "" };
    Some(format!("It {too}inherits create_before_destroy from {}, which depends on it.", flag.dependent.as_ref()?))
}
