//! Works out what the next plan will do, from the configuration and a state or an earlier revision.

mod before;
mod change;
mod compare;
mod doubts;
mod lifecycle;
mod look_alikes;
mod outcome;
mod planner;
mod premises;
mod surroundings;
mod unseen;

pub use doubts::Condition;
pub use lifecycle::Ignored;
pub use planner::{Doubt, Open};
pub use premises::Premises;

use std::collections::BTreeSet;

use crate::evaluate::Evaluator;
use crate::folder::Folder;
use crate::model::config::Config;
use crate::model::plan::Plan;
use crate::model::state::State;
use crate::providers::Providers;
use crate::rebuild::ConfigGraph;
use crate::rebuild::apply::Stored;
use crate::terraform::address::Address;
use before::{Applied, Before};
use planner::{Assume, Planned, Planner};
use surroundings::Surroundings;

/// A configuration, and the directory that it was read from.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    pub config: &'a Config,
    pub folder: Option<&'a dyn Folder>,
}

/// What tells of the objects that exist.
#[derive(Clone, Copy)]
pub enum Baseline<'a> {
    States(&'a [State]),
    /// It is taken to have been applied.
    Earlier(Revision<'a>),
}

pub struct Forecast {
    pub stored: Stored,
    /// The changes that are made whichever way the doubts fall.
    pub sure: Plan,
    /// The changes if every doubt falls the worse way. `None` where there is no doubt.
    possible: Option<Plan>,
    /// The doubts that were met on the way to those.
    open: Vec<Open>,
    /// The objects that are destroyed, each with a new instance that is just like it.
    pub look_alikes: Vec<(Address, Address)>,
    /// The calls of modules that are not installed, in which something may change.
    pub unseen: Vec<String>,
    /// The blocks whose sure changes rest on the default of a variable, each with that variable.
    defaults: BTreeSet<(String, String)>,
}

/// `graph` is that of `now`. `None` if that has a cycle of its own, as then Terraform plans nothing.
pub fn forecast(now: Revision, graph: &ConfigGraph, baseline: Baseline, providers: &Providers) -> Option<Forecast> {
    let order = planner::in_order(graph)?;
    let earlier = if let Baseline::Earlier(earlier) = baseline { Some(earlier) } else { None };
    let applied = earlier.map(|earlier| Applied(Surroundings::new(earlier, graph.release, None)));
    let evaluator = earlier.zip(applied.as_ref()).map(|(it, applied)| Evaluator::new(it.config).with_objects(applied));
    let before = match (baseline, &evaluator) {
        (Baseline::States(states), _) => Before::of_states(states, graph, providers)?,
        (_, evaluator) => Before::of_earlier(evaluator.as_ref()?, graph, providers)?,
    };
    let surroundings = Surroundings::new(now, graph.release, earlier.and_then(|earlier| earlier.folder));
    let plan = |assume| {
        let planner = Planner::new(assume, graph, &before, &surroundings, providers);
        planner.plan(&Evaluator::new(now.config).with_objects(&planner), &order)
    };
    let Planned { plan: sure, look_alikes, open, unseen, defaults } = plan(Assume::Least);
    let (possible, open) = (!open.is_empty()).then(|| plan(Assume::Most)).map(|most| (most.plan, most.open)).unzip();
    let stored = before.into_stored(possible.as_ref().unwrap_or(&sure), &sure);
    Some(Forecast { stored, sure, possible, open: open.unwrap_or_default(), look_alikes, unseen, defaults })
}
