//! TRANSITION: passes on sentences that are still built in `findings`.

use super::Claim;
use crate::findings::Fix;
use crate::findings::cycle::destroy::{Finding, Subject};
use crate::graph::Component;
use crate::{report, untyped};

pub fn cause(finding: &Finding, _: &Component) -> Claim {
    let explanation = finding.cause.explanation.iter().cloned().map(Into::into).collect();
    Claim { cause: finding.cause.cause, headline: finding.cause.headline.clone().into(), explanation }
}

pub fn fix(fix: Fix<untyped::Fix, ()>, _: &Subject) -> report::Fix {
    fix.remedy.into()
}

pub fn fixed_in(finding: &Finding) -> Option<String> {
    finding.cause.fixed_in.clone()
}
