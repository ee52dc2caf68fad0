//! Objects that refer to themselves.

use super::{changes, text};
use crate::findings::self_reference::Finding;
use crate::report::{self, Code, Detail};

pub fn finding(found: Finding) -> report::Finding {
    report::Finding {
        code: Code::SelfReference,
        headline: text!("{block} refers to itself", block = &found.subject),
        explanation: vec![text!("Its value would be needed to work out that same value, so it can never be known.")],
        certainty: found.certainty,
        predicted: false,
        root: None,
        location: found.location,
        detail: Detail::SelfReference(found.subject),
        fixes: found.fixes.into_iter().map(changes::fix).collect(),
        prevention: None,
    }
}
