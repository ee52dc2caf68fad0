//! Steps that wait for each other. Each kind of cycle has an `explain` that gives its cause and fixes.

mod conditions;
pub mod configuration;
pub mod destroy;
pub mod edges;
mod gather;
mod printed;
mod reported;
pub mod units;

pub use gather::find;

use super::Context;
use crate::evidence::{Certainty, Reason};
use crate::graph::{self, Component, Wait};
use crate::model::config::ReferenceId;
use crate::rebuild::apply::{Fitted, Undecided};
use crate::report::{Address, Cut, Edge, Location, Node};
use crate::terraform::behaviour::Era;
use crate::terraform::release::Release;
use crate::{cut, infer};
use gather::FoundCycle;

/// One cycle, with its cut, cause and fixes.
pub struct Finding {
    pub component: Component,
    pub edges: Vec<Edge>,
    pub cut: Cut,
    /// The paste was cut off.
    pub truncated: bool,
    /// The releases that guessed waits assume.
    pub assumed_release: Option<Era>,
    /// Where Terraform has not reported the cycle yet.
    pub prediction: Option<Prediction>,
    pub kind: Kind,
}

pub enum Kind {
    Configuration(configuration::Finding),
    Destroy(destroy::Finding),
    Units(units::Finding),
}

#[derive(Clone, Copy)]
pub struct Prediction {
    /// Terraform leaves out waits across providers by chance, so some runs have another cycle or none.
    pub varies_by_run: bool,
}

/// What the inputs cannot tell of a cycle.
#[derive(Clone, PartialEq, Eq)]
pub enum Gap {
    CutOff,
    GuessedWaits {
        lacks: Lacks,
        release: Release,
        at_apply: bool,
    },
    /// No guess explains the names and their order.
    NothingFits(Release),
    StaleCheckout {
        directory: String,
        mismatch: Mismatch,
    },
    StateDoesNotFit {
        input: String,
        release: Release,
    },
    PlanMayCycle(Undecided, Release),
    /// `through` is a step of the cycle, and `line` one of its references. `is_assumed` is said of `with`.
    DependsOnRelease {
        through: Address,
        line: Option<Location>,
        with: Release,
        without: Release,
        is_assumed: bool,
    },
    /// Only a run that creates or updates one of `resources` has the cycle. `check` is the data source that closes it.
    DependsOnChange {
        resources: Vec<Address>,
        check: Option<Address>,
    },
    /// The rebuilt cycle has every step, but only some of its waits.
    TooManyWaits,
    TooLargeToRebuild,
}

/// The input that would settle guessed waits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lacks {
    /// A graph whose waits `-draw-cycles` does not hide.
    PlainGraph,
    ConfigurationAndState,
    Configuration,
    State,
    /// Only Terraform's own graph would.
    Log,
}

/// How a configuration differs from the one that failed.
#[derive(Clone, PartialEq, Eq)]
pub enum Mismatch {
    Undeclared(Address),
    NoCycle,
    LargerCycle,
}

fn explain(
    context: &Context,
    cycle: FoundCycle,
    fitted: Option<&Fitted>,
    moved: &destroy::Moved,
) -> (Finding, Vec<Gap>) {
    let component = &cycle.component;
    let at_apply = !cycle.of_units && infer::is_apply_graph(&component.nodes);
    let mut cut = smallest_cut(context, &cycle);
    let edges = edges::located(context, component, &cut.edges);
    let kind = match (cycle.of_units, at_apply) {
        (true, _) => Kind::Units(completed(units::explain(context, component, &cut.edges), &cycle, &edges)),
        (_, true) => {
            let fitted = fitted.filter(|_| !cycle.truncated);
            Kind::Destroy(completed(destroy::explain(context, &cycle, &cut.edges, fitted, moved), &cycle, &edges))
        }
        _ => Kind::Configuration(completed(configuration::explain(context, &cycle, &cut.edges), &cycle, &edges)),
    };
    if let Kind::Configuration(found) = &kind
        && is_as_small(&found.subject.blamed_waits, &cut, component)
    {
        cut.edges.clone_from(&found.subject.blamed_waits);
    }
    let mut gaps = Vec::from_iter(cycle.truncated.then_some(Gap::CutOff));
    if component.waits.iter().any(|wait| wait.certainty == Certainty::Inferred) {
        gaps.push(Gap::GuessedWaits { lacks: lacks(context, at_apply), release: context.release(), at_apply });
    }
    let prediction = fitted.filter(|_| cycle.predicted).map(|it| Prediction { varies_by_run: it.varies_by_run() });
    let FoundCycle { component, truncated, assumed, .. } = cycle;
    let assumed_release = assumed.map(|assumed| assumed.era);
    (Finding { component, edges, cut, truncated, assumed_release, prediction, kind }, gaps)
}

/// Settles what is the same for every kind: how sure the cause can be, and where to look if no fix says.
fn completed<S, C, R, A>(
    mut finding: super::Finding<S, C, R, A>,
    cycle: &FoundCycle,
    edges: &[Edge],
) -> super::Finding<S, C, R, A> {
    // Names that a paste lost could show a cause that comes first. None comes before a provider's.
    let may_be_hidden = cycle.truncated && provider(&cycle.component).is_none();
    finding.certainty = finding.certainty.min(if may_be_hidden { Certainty::Inferred } else { Certainty::Derived });
    let of_fixes = finding.fixes.iter().find_map(|fix| fix.locations.first());
    let own_line = || edges.iter().flat_map(|edge| &edge.locations).find(|at| !at.downloaded);
    finding.location = finding.location.as_ref().or(of_fixes).or_else(own_line).cloned();
    finding
}

fn lacks(context: &Context, at_apply: bool) -> Lacks {
    let lacks_state = at_apply && context.clues.states.is_empty();
    match context.config {
        None if !context.clues.graphs.is_empty() => Lacks::PlainGraph,
        None if lacks_state => Lacks::ConfigurationAndState,
        None => Lacks::Configuration,
        Some(_) if lacks_state => Lacks::State,
        Some(_) => Lacks::Log,
    }
}

/// Among equally small cuts, prefers the one that most guesses share, and then waits that a person can remove.
fn smallest_cut(context: &Context, cycle: &FoundCycle) -> Cut {
    let Component { nodes, waits } = &cycle.component;
    let is_downloaded = |&id: &ReferenceId| context.config.is_some_and(|config| config.reference(id).0.downloaded);
    let reluctance = |wait: &Wait| match wait.reason {
        _ if !wait.reason.is_removable() || wait.references.iter().any(is_downloaded) => 3,
        Reason::DependentDestroyedFirst | Reason::Replacement | Reason::CreateBeforeDestroy => 2,
        _ => 1,
    };
    let mut reluctance: Vec<u8> = waits.iter().map(reluctance).collect();
    cycle.likeliest_cut.iter().for_each(|&wait| reluctance[wait as usize] = 0);
    let pairs: Vec<(u32, u32)> = waits.iter().map(|wait| (wait.from, wait.to)).collect();
    let solution = cut::fewest_edges(nodes.len(), &pairs, &reluctance, context.deadline);
    Cut { edges: solution.chosen, optimal: solution.optimal, lower_bound: solution.lower_bound }
}

/// Whether the waits that a fix removes are a cut of the same size, so that the report need tell only one.
fn is_as_small(removed: &[u32], cut: &Cut, component: &Component) -> bool {
    let left = component.waits.iter().zip(0..).filter(|(_, index)| removed.binary_search(index).is_err());
    removed.len() == cut.edges.len()
        && weakest(component) != Certainty::Inferred
        && !graph::has_loop(component.nodes.len(), left.map(|(wait, _)| (wait.from, wait.to)))
}

/// A conclusion is as certain as the weakest wait.
pub fn weakest(component: &Component) -> Certainty {
    component.waits.iter().map(|wait| wait.certainty).min().unwrap_or(Certainty::Inferred)
}

/// Only a paste that is cut off leaves steps that are on no loop.
pub fn has_holes(component: &Component) -> bool {
    weakest(component) != Certainty::Observed && !graph::is_one_component(component.nodes.len(), &component.waits)
}

pub fn provider(component: &Component) -> Option<&Node> {
    component.nodes.iter().find(|node| node.address.is_provider())
}

/// The nodes of the shortest loop through a wait, from its waiter on. All nodes, if there is no such loop.
fn loop_through(component: &Component, wait: Option<u32>) -> Vec<u32> {
    let edges = component.waits.iter().map(|wait| (wait.from, wait.to)).collect::<Vec<_>>();
    let found = wait.map(|wait| edges[wait as usize]).and_then(|(from, to)| {
        let back = graph::shortest_path(component.nodes.len(), &edges, |node| node == to, |node| node == from)?;
        Some([from].into_iter().chain(back.into_iter().map(|wait| edges[wait as usize].0)).collect())
    });
    found.unwrap_or_else(|| (0..component.nodes.len() as u32).collect())
}
