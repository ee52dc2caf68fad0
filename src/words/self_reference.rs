//! Objects that refer to themselves.

use super::{changes, text};
use crate::findings::self_reference::{Cause, Finding};
use crate::report::{self, Code, Detail};

pub fn finding(found: Finding) -> report::Finding {
    let explanation = match found.cause {
        Cause::OwnAttribute => text!(
            "Terraform works out all the arguments of {block} before the object exists, so none of them can read it.",
            block = &found.subject
        ),
        Cause::OtherInstance => text!(
            "Terraform orders whole blocks, so no instance of {block} can read another, even where no value needs itself.",
            block = &found.subject
        ),
        Cause::OwnValue => text!("A local value is worked out as a whole, so no part of it can read another."),
    };
    report::Finding {
        code: Code::SelfReference,
        headline: text!("{block} refers to itself", block = &found.subject),
        explanation: vec![explanation],
        certainty: found.certainty,
        predicted: false,
        root: None,
        location: found.location,
        detail: Detail::SelfReference(found.subject),
        fixes: found.fixes.into_iter().map(changes::fix).collect(),
        prevention: None,
    }
}
