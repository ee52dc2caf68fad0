//! What a run looked at. Finding nothing means no more than that.

use crate::model::clues::Clues;
use crate::model::config::Config;
use crate::model::dump::DumpKind;

#[derive(Default)]
pub struct Covered {
    pub roots: usize,
    /// Blocks and local values, counted once for each call of their module.
    pub blocks: usize,
    pub not_installed: usize,
    /// The root modules that no change reaches.
    pub unchanged: usize,
    pub unreadable: usize,
    /// The Terragrunt units whose dependencies were followed.
    pub units: usize,
    /// The units whose root module could not be found.
    pub unseen_units: usize,
    /// The inputs that hold a whole graph.
    pub graphs: Vec<String>,
    /// The inputs that hold a whole plan.
    pub plans: Vec<String>,
    /// What gave the order of creates and destroys.
    pub change: Option<Change>,
    /// The earlier revision, as the user named it.
    pub since: Option<String>,
}

pub enum Change {
    Planned { input: String },
    FromState { input: String },
    FromRevision,
}

impl Covered {
    pub fn new<'a>(clues: &Clues, configs: impl Iterator<Item = &'a Config>, since: Option<String>) -> Covered {
        let mut covered = Covered { since, ..Covered::default() };
        for config in configs {
            covered.roots += 1;
            for call in &config.calls {
                covered.blocks += call.module.as_ref().map_or(0, |module| module.items.len());
                covered.not_installed += usize::from(call.module.is_none());
            }
        }
        let graphs = clues.graphs.iter().filter(|graph| graph.kind == DumpKind::Dot);
        covered.graphs = graphs.map(|graph| graph.input.clone()).collect();
        covered.plans = clues.plans.iter().filter(|plan| plan.complete).map(|plan| plan.input.clone()).collect();
        covered.change = match (covered.plans.first(), clues.states.first()) {
            (Some(plan), Some(_)) => Some(Change::Planned { input: plan.clone() }),
            _ if covered.roots == 0 => None,
            (_, Some(state)) => Some(Change::FromState { input: state.input.clone() }),
            _ => covered.since.as_ref().map(|_| Change::FromRevision),
        };
        covered
    }
}
