//! Runs each kind of finding on one root module, and puts what it finds into words.

use crate::findings::{self, Context, Found};
use crate::report::{Finding, Gap};
use crate::{untyped, words};

/// Cycles first, since the others may follow from one.
pub fn find(context: &Context) -> Found<Finding, Gap> {
    let mut all = Found { findings: Vec::new(), gaps: Vec::new() };

    add(&mut all, findings::cycle::find(context), words::cycle::finding, words::cycle::gap);

    let has_cycle = !all.findings.is_empty();

    add(&mut all, findings::self_reference::find(context), words::self_reference::finding, |gap| match gap {});

    let Context { clues, config, told, .. } = *context;
    add_untyped(&mut all, |gaps| findings::neighbours::diagnose(clues, config, told.release, has_cycle, gaps));

    all
}

#[allow(dead_code)] // TRANSITION
fn add<F, G>(
    all: &mut Found<Finding, Gap>,
    found: Found<F, G>,
    finding: impl Fn(F) -> Finding,
    gap: impl Fn(G) -> Gap,
) {
    all.findings.extend(found.findings.into_iter().map(finding));
    all.gaps.extend(found.gaps.into_iter().map(gap));
}

/// TRANSITION
#[allow(dead_code)]
fn add_untyped(all: &mut Found<Finding, Gap>, find: impl FnOnce(&mut Vec<untyped::Gap>) -> Vec<untyped::Finding>) {
    let mut gaps = Vec::new();
    let findings = find(&mut gaps);
    add(all, Found { findings, gaps }, Into::into, Into::into);
}
