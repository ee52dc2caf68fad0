//! Cycles. Each kind words its own cause and fixes.

mod configuration;
mod destroy;
mod gaps;
pub mod units;

pub use gaps::gap;

use super::{name, sentences, text};
use crate::evidence::Certainty;
use crate::findings::cycle::{Finding, Kind, Prediction};
use crate::findings::{self, Fix};
use crate::graph::Component;
use crate::report::{self, Address, Cause, Cycle, Detail, Object, Text};
use crate::terraform::address::provider_type;

/// What is said of a cause.
pub struct Claim {
    /// `None` where the evidence tells no cause.
    pub cause: Option<Cause>,
    /// Without "probably", which is added for a guess.
    pub headline: Text,
    pub explanation: Vec<Text>,
}

pub fn finding(finding: Finding) -> report::Finding {
    let Finding { component, edges, cut, truncated, assumed_release, prediction, kind } = finding;
    let mut cycle = Cycle {
        nodes: Vec::new(),
        edges,
        cut,
        blamed: Vec::new(),
        at_apply: matches!(kind, Kind::Destroy(_)),
        truncated,
        cause: None,
        assumed_release: assumed_release.map(super::releases::era),
        fixed_in: None,
        triggered_by: Vec::new(),
    };
    let mut finding = match kind {
        Kind::Configuration(found) => {
            if found.subject.blamed_waits != cycle.cut.edges {
                cycle.blamed = found.subject.blamed_waits.clone();
            }
            of_kind(found, component, cycle, configuration::cause, configuration::fix)
        }
        Kind::Destroy(found) => {
            cycle.fixed_in = found.subject.bug.as_ref().filter(|bug| bug.is_confirmed).map(|bug| bug.fixed_in.number());
            of_kind(found, component, cycle, destroy::cause, destroy::fix)
        }
        Kind::Units(found) => of_kind(found, component, cycle, units::cause, units::fix),
    };
    finding.predicted = prediction.is_some();
    finding.explanation.extend(prediction.map(predicted));
    finding
}

fn of_kind<S, C, R, A>(
    found: findings::Finding<S, C, R, A>,
    component: Component,
    cycle: Cycle,
    cause: fn(&findings::Finding<S, C, R, A>, &Component) -> Claim,
    fix: fn(Fix<R, A>, &S) -> report::Fix,
) -> report::Finding {
    let Claim { cause, headline, explanation } = cause(&found, &component);
    let is_guess = found.certainty == Certainty::Inferred && cause.is_some();
    report::Finding {
        code: cause.into(),
        headline: if is_guess { text!("probably {headline}", headline) } else { headline },
        explanation,
        certainty: found.certainty,
        predicted: false,
        root: None,
        location: found.location,
        detail: Detail::Cycle(Cycle { nodes: component.nodes, cause, ..cycle }),
        fixes: found.fixes.into_iter().map(|it| fix(it, &found.subject)).collect(),
        prevention: found.prevention.map(|it| fix(it, &found.subject)),
    }
}

fn predicted(prediction: Prediction) -> Text {
    let stops = "Terraform stops on this with a cycle error before it changes anything: up to 1.1 in the apply, later \
                 at the end of the plan.";
    let varies = "It leaves out waits across providers by chance, so another run may list other steps, or get through.";
    sentences([Some(stops), prediction.varies_by_run.then_some(varies)])
}

/// Such as "the kubernetes provider".
pub fn provider(address: &Address) -> Text {
    let Object::Provider { source, alias } = &address.object else { return text!("a provider") };
    let alias = alias.as_ref().map(|alias| text!(".{alias}", alias = name(alias)));
    text!("the {kind}{alias} provider", kind = name(provider_type(source)), alias)
}
