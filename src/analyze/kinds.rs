//! Runs each kind of finding on one root module, and puts what it finds into words.

use crate::findings::{self, Context, Found};
use crate::report::{Finding, Gap};
use crate::{parallel, words};

/// Cycles first, since the others may follow from one. Warnings come apart.
pub fn find(context: &Context) -> (Found<Finding, Gap>, Vec<Finding>) {
    let mut all = Found { findings: Vec::new(), gaps: Vec::new() };

    let forecast = findings::foresight::forecast(context);
    let cycles = findings::cycle::find(context, forecast.as_ref());
    let foresight = findings::foresight::find(context, forecast.as_ref(), &cycles.findings);
    let cycle = |found: findings::cycle::Finding| {
        let foreseen = forecast.as_ref().filter(|_| found.prediction.is_some());
        let premises =
            foreseen.map(|forecast| words::foresight::premises(&forecast.premises(context.graph, &found.component)));
        let mut finding = words::cycle::finding(found);
        finding.explanation.extend(premises.filter(|text| !text.is_empty()));
        finding
    };
    all.gaps.extend(cycles.gaps.into_iter().map(words::cycle::gap));
    all.findings = parallel::map(cycles.findings, cycle);

    add(&mut all, findings::listed_loop::find(context), words::listed_loop::finding, words::listed_loop::gap);

    let has_cycle = !all.findings.is_empty();

    add(&mut all, findings::self_reference::find(context), words::self_reference::finding, |gap| match gap {});

    let (release, tool) = (context.release(), context.release().tool);
    let found = findings::collision::find(context);
    add(&mut all, found, |it| words::collision::finding(it, release), |gap| words::collision::gap(gap, release));
    add(&mut all, findings::in_use::find(context), words::in_use::finding, |gap| words::in_use::gap(gap, tool));
    let found = findings::partial_destroy::find(context);
    add(&mut all, found, |it| words::partial_destroy::finding(it, tool), words::partial_destroy::gap);
    let found = findings::replacement::find(context);
    words::replacement::findings(found.findings, tool, has_cycle, &mut all.findings);
    all.gaps.extend(found.gaps.into_iter().map(|gap| words::replacement::gap(gap, tool)));

    all.gaps.extend(foresight.gaps.into_iter().map(|gap| words::foresight::gap(gap, tool)));
    (all, foresight.findings.into_iter().map(words::foresight::warning).collect())
}

fn add<F, G>(
    all: &mut Found<Finding, Gap>,
    found: Found<F, G>,
    finding: impl Fn(F) -> Finding,
    gap: impl Fn(G) -> Gap,
) {
    all.findings.extend(found.findings.into_iter().map(finding));
    all.gaps.extend(found.gaps.into_iter().map(gap));
}
