//! What one input has yielded so far, without repeats.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{inconclusive, unrecognised};
use crate::error::Error;
use crate::folder::MemoryFolder;
use crate::model::clues::{Clues, CycleError, Diagnostic, ListedLoop, LoopKind, Place, SelfReference, UnitCycle};
use crate::model::dump::GraphDump;
use crate::model::plan::{Hidden, Plan};
use crate::model::state::State;
use crate::providers::Providers;
use crate::terraform::address::Address;
use crate::terraform::release::{Release, Tool};

/// Of more errors than this, the first and the latest are kept.
const DIAGNOSTICS: usize = 1000;

/// What an input seems to be, for the message if it yields nothing. A later kind says more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Looks {
    Empty,
    Unrelated,
    Configuration,
    PrintedState,
    Log,
    CleanRun,
}

pub struct Found<'a> {
    pub input: &'a str,
    /// The unit that wrote the line at hand.
    unit: Option<Rc<str>>,
    clues: &'a mut Clues,
    looks: Looks,
    anything: bool,
    cycle_keys: FxHashSet<Vec<String>>,
    /// The latest cycle that starts with each name.
    cycle_starts: FxHashMap<String, usize>,
    self_references: FxHashMap<String, usize>,
    unit_loops: FxHashSet<Vec<String>>,
    /// More steps of the latest listed loop may follow, in errors of their own.
    is_in_static_loop: bool,
}

impl<'a> Found<'a> {
    pub fn new(input: &'a str, clues: &'a mut Clues) -> Found<'a> {
        Found {
            input,
            unit: None,
            looks: Looks::Empty,
            anything: false,
            cycle_keys: clues.cycles.iter().map(|cycle| cycle_key(&cycle.names)).collect(),
            cycle_starts: clues.cycles.iter().filter_map(|cycle| cycle.names.first().cloned()).zip(0..).collect(),
            self_references: clues.self_references.iter().map(|known| known.name.clone()).zip(0..).collect(),
            unit_loops: clues.unit_cycles.iter().map(|cycle| cycle_key(&cycle.units)).collect(),
            is_in_static_loop: false,
            clues,
        }
    }

    pub fn looks(&mut self, looks: Looks) {
        self.looks = self.looks.max(looks);
    }

    pub fn set_unit(&mut self, unit: Option<Rc<str>>) {
        if let Some(name) = unit.as_deref().filter(|name| !self.clues.by_unit.contains_key(*name)) {
            self.clues.by_unit.insert(name.to_owned(), Clues::default());
        }
        self.unit = unit;
    }

    fn of_unit(&mut self) -> Option<&mut Clues> {
        self.clues.by_unit.get_mut(self.unit.as_deref()?)
    }

    fn keep_for_unit<T: Clone + PartialEq>(&mut self, list: fn(&mut Clues) -> &mut Vec<T>, clue: &T) {
        if let Some(known) = self.of_unit().map(list).filter(|known| known.len() < DIAGNOSTICS && !known.contains(clue))
        {
            known.push(clue.clone());
        }
    }

    /// CI systems repeat an error in a shortened form, which is no second cycle.
    pub fn cycle(&mut self, cycle: CycleError) {
        self.anything = true;
        let Some(first) = cycle.names.first() else { return };
        self.keep_for_unit(|clues| &mut clues.cycles, &cycle);
        let is_new = self.cycle_keys.insert(cycle_key(&cycle.names));
        if let Some(known) = self.cycle_starts.get(first).map(|&index| &mut self.clues.cycles[index]) {
            if is_cut_from(&cycle, known) {
                return;
            }
            if is_cut_from(known, &cycle) {
                *known = cycle;
                return;
            }
        }
        if is_new {
            self.cycle_starts.insert(first.clone(), self.clues.cycles.len());
            self.clues.cycles.push(cycle);
        }
    }

    pub fn self_reference(&mut self, reference: SelfReference) {
        self.anything = true;
        self.keep_for_unit(|clues| &mut clues.self_references, &reference);
        let known = &mut self.clues.self_references;
        let index = *self.self_references.entry(reference.name.clone()).or_insert(known.len());
        match known.get_mut(index) {
            Some(same) => same.at = same.at.take().or(reference.at),
            None => known.push(reference),
        }
    }

    /// The same loop is reported once for each step at which it was entered.
    pub fn listed_loop(&mut self, listed: Option<ListedLoop>) {
        let Some(listed) = listed else { return };
        self.anything = true;
        let holds_it = |known: &ListedLoop| known.steps.iter().any(|(name, _)| *name == listed.steps[0].0);
        self.is_in_static_loop = self.clues.loops.len() < DIAGNOSTICS && !self.clues.loops.iter().any(holds_it);
        self.clues.loops.extend(self.is_in_static_loop.then_some(listed));
    }

    /// OpenTofu's errors lead back from a circular reference: first round the loop, and then out of it. Says whether
    /// the error is one of those.
    pub fn static_wait(&mut self, awaited: &str, waiter: (String, Option<Place>)) -> bool {
        let latest = self.clues.loops.last_mut().filter(|latest| latest.kind == LoopKind::StaticValues);
        let Some(ListedLoop { steps, .. }) = latest else { return false };
        self.is_in_static_loop &= awaited != steps[0].0;
        if self.is_in_static_loop {
            if steps.len() == 1 {
                steps.push((awaited.to_owned(), None));
            }
            self.is_in_static_loop = waiter.0 != steps[0].0;
            steps.splice(1..1, self.is_in_static_loop.then_some(waiter));
        }
        true
    }

    /// A message with no names adds nothing to one that has them.
    pub fn unit_cycle(&mut self, units: Vec<String>) {
        self.anything = true;
        let known = &mut self.clues.unit_cycles;
        if (known.is_empty() || !units.is_empty()) && self.unit_loops.insert(cycle_key(&units)) {
            known.pop_if(|cycle| cycle.units.is_empty());
            known.push(UnitCycle { input: self.input.to_owned(), units });
        }
    }

    pub fn diagnostic(&mut self, diagnostic: Diagnostic) {
        self.anything = true;
        self.keep_for_unit(|clues| &mut clues.diagnostics, &diagnostic);
        let known = &mut self.clues.diagnostics;
        if known.len() == DIAGNOSTICS {
            known.drain(DIAGNOSTICS / 2..DIAGNOSTICS * 3 / 4);
        }
        if known.last() != Some(&diagnostic) {
            known.push(diagnostic);
        }
    }

    pub fn graph(&mut self, graph: GraphDump) {
        self.anything = true;
        let is_same = |known: &GraphDump| {
            (known.kind, &known.edges, &known.red, &known.names) == (graph.kind, &graph.edges, &graph.red, &graph.names)
        };
        if !self.clues.graphs.last().is_some_and(is_same) {
            self.clues.graphs.push(graph);
        }
    }

    pub fn partial_dump(&mut self) {
        self.anything = true;
        if !self.clues.partial_dumps.iter().any(|input| input == self.input) {
            self.clues.partial_dumps.push(self.input.to_owned());
        }
    }

    pub fn state(&mut self, state: State) {
        self.anything = true;
        self.clues.states.push(state);
    }

    pub fn plan(&mut self, plan: Plan) {
        self.anything = true;
        if let Some(release) = plan.release {
            self.release(release);
        }
        if self.clues.by_unit.len() > 1 {
            self.of_unit().into_iter().for_each(|own| own.plans.push(plan.clone()));
        }
        self.clues.plans.push(plan);
    }

    pub fn saved_config(&mut self, files: BTreeMap<String, Vec<u8>>) {
        self.clues.saved_configs.push((self.input.to_owned(), MemoryFolder(files)));
    }

    /// The last one stands: a CI log may show a preinstalled release before the one that runs.
    pub fn release(&mut self, release: Release) {
        let is_known_better = self.clues.release == Some(Release { tool: Tool::OpenTofu, ..release });
        if !is_known_better {
            self.clues.release = Some(release);
        }
        self.tool(release.tool);
    }

    /// OpenTofu says "Terraform" in places, and never the other way round.
    pub fn tool(&mut self, tool: Tool) {
        if self.clues.tool != Some(Tool::OpenTofu) {
            self.clues.tool = Some(tool);
        }
    }

    pub fn destroy_ran(&mut self) {
        self.clues.destroy_ran = true;
    }

    pub fn providers(&mut self) -> &mut Providers {
        self.anything = true;
        &mut self.clues.providers
    }

    /// The command is a destroy of everything, or of its targets.
    pub fn whole_destroy(&mut self) {
        (self.clues.destroy_ran, self.clues.is_whole_destroy) = (true, true);
    }

    pub fn refresh_ran(&mut self) {
        self.clues.refresh_ran = true;
    }

    /// A destroy has started, of the object with that id.
    pub fn destroying(&mut self, address: Address, is_deposed: bool, id: Option<&str>) {
        self.destroy_ran();
        self.clues.unfinished_destroys.insert((address, is_deposed), id.map(Hidden::new));
    }

    pub fn destroyed(&mut self, address: Address) {
        // The line that ends the destroy of a deposed object does not say that it was one.
        if self.clues.unfinished_destroys.remove(&(address.clone(), false)).is_none() {
            self.clues.unfinished_destroys.remove(&(address, true));
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        if self.anything {
            return Ok(());
        }
        Err(match self.looks {
            Looks::Empty => unrecognised(self.input, "it is empty"),
            Looks::Unrelated => unrecognised(self.input, "it holds no error, graph, plan or state"),
            Looks::Configuration => inconclusive(
                self.input,
                "it is one file of a configuration",
                "Give the directory of the root module instead.",
            ),
            Looks::PrintedState => inconclusive(
                self.input,
                "it is state as `terraform show` prints it, which leaves out the dependencies",
                "Give what `terraform state pull` prints instead.",
            ),
            Looks::Log => inconclusive(
                self.input,
                "this log holds no error and no failing graph",
                "Log the command that fails with TF_LOG_CORE=error, or with TF_LOG=trace before Terraform 0.15.",
            ),
            Looks::CleanRun => inconclusive(
                self.input,
                "this output shows no error and no plan",
                "Give the output of the command that fails. Errors go to standard error, so add 2>&1.",
            ),
        })
    }
}

/// The same for every run that meets the cycle, though each draws a new order and new deposed keys.
fn cycle_key(names: &[String]) -> Vec<String> {
    let without_key = |name: &String| match name.rsplit_once(" (destroy deposed ") {
        Some((address, _)) if name.ends_with(')') => format!("{address} (destroy deposed)"),
        _ => name.clone(),
    };
    let mut key: Vec<_> = names.iter().map(without_key).collect();
    key.sort_unstable();
    key
}

/// Whether `part` is the start of `whole`, even if it stops inside a name.
fn is_cut_from(part: &CycleError, whole: &CycleError) -> bool {
    let Some((last, others)) = part.names.split_last() else { return true };
    let continues =
        whole.names.starts_with(others) && whole.names.get(others.len()).is_some_and(|n| n.starts_with(last));
    continues && (part.truncated || part.names != whole.names)
}
