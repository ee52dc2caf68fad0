//! Why each resource in a plan is replaced.

mod cascade;
mod cause;
mod fixes;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use cascade::Chain;
pub use cause::{Cause, Forcing};
pub use fixes::{Assumption, Fix, Remedy};

use super::failed::MOST_WITH_SOURCE;
use super::{Context, Found};
use crate::edit::declared::{Declared, Written};
use crate::evidence::Certainty;
use crate::findings::moves::{Shift, Shifts};
use crate::model::plan::{Change, Extent, Plan};
use crate::secrets;
use crate::source::Location;
use crate::terraform::behaviour::Switch;
use cascade::Cascades;

pub type Finding<'a> = super::Finding<Subject<'a>, Cause, Remedy, Assumption>;

pub struct Subject<'a> {
    pub change: &'a Change,
    pub forcing: Forcing<'a>,
    pub chain: Option<Chain<'a>>,
    /// How many other replacements follow from this one.
    pub followers: usize,
    pub origin: Option<Origin>,
    /// Its block is in the configuration that was given.
    pub is_declared: bool,
    /// Advice must be written for 0.11.
    pub is_legacy: bool,
}

/// Where the configuration gets the value that forces the replacement.
pub enum Origin {
    /// A `dynamic` block of that kind.
    Dynamic(String),
    /// A call that gives a new value in every run.
    Function(&'static str),
    DataSource(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Address,
    Attribute,
    Upstream,
}

/// One replacement, with what its fixes are worked out from.
struct Case<'c, 'a> {
    context: &'c Context<'a>,
    subject: Subject<'a>,
    /// The moves that undo a shifted list. One finding of each list has them.
    shift: Option<&'c Arc<Shift>>,
    declared: Option<Declared<'a>>,
}

pub fn find<'a>(context: &Context<'a>) -> Found<Finding<'a>, Gap> {
    // The same plan may come in two forms, or twice in a log. The fullest is told.
    let detail = |plan: &Plan| plan.changes.iter().map(|change| (change.extent, change.forced_by.len())).max();
    let plans = context.clues.plans.iter().sorted_by_cached_key(|plan| std::cmp::Reverse(detail(plan)));
    let mut told = Told::default();
    let findings = plans.flat_map(|plan| of_plan(context, plan, &mut told)).collect_vec();
    let mut gaps = Vec::new();
    for gap in findings.iter().filter_map(|finding| gap(context, finding)) {
        gaps.extend(Some(gap).filter(|gap| !gaps.contains(gap)));
    }
    Found { findings, gaps }
}

/// The replacements that have a finding already.
#[derive(Default)]
struct Told {
    names: FxHashSet<Option<String>>,
    with_attributes: FxHashSet<(Option<String>, Vec<String>)>,
}

impl Told {
    /// One log can hold the plans of several root modules, in which an address may be replaced for other reasons.
    fn is_new(&mut self, change: &Change, attributes: &[String]) -> bool {
        let is_new_name = self.names.insert(change.name());
        let is_new_reason = self.with_attributes.insert((change.name(), attributes.to_vec()));
        is_new_name || (is_new_reason && !attributes.is_empty())
    }
}

fn of_plan<'a>(context: &Context<'a>, plan: &'a Plan, told: &mut Told) -> Vec<Finding<'a>> {
    let changes = &plan.changes;
    let mut forcings: Vec<_> = changes.iter().map(|it| it.action.replaces().then(|| Forcing::of(it))).collect();
    let shifts = Shifts::of_inputs(context, Some(plan));
    let shift_of = |at: usize| shifts.displacing(changes[at].address.as_ref()?);
    for (at, forcing) in forcings.iter_mut().enumerate().filter_map(|(at, it)| Some((at, it.as_mut()?))) {
        if forcing.cause == Cause::Changed && shift_of(at).is_some() {
            forcing.cause = Cause::IndexShift;
        }
    }
    let mut told_shifts = FxHashSet::default();
    let cascades = Cascades::trace(context, changes, &forcings);
    // What sets off others comes first.
    let replaced = forcings.iter().enumerate().filter_map(|(at, forcing)| Some((at, forcing.as_ref()?)));
    let ranked = replaced.sorted_by_key(|&(at, _)| (cascades.depth(at), cascades.followers(at) == 0));
    let new = ranked.filter(|(at, forcing)| told.is_new(&changes[*at], &forcing.attributes));
    let finding = |(rank, (at, forcing)): (usize, (usize, &Forcing<'a>))| {
        let change = &changes[at];
        let address = change.address.as_ref().filter(|_| rank < MOST_WITH_SOURCE);
        let declared = address.and_then(|address| Declared::find(context.config?, address));
        let subject = Subject {
            change,
            forcing: forcing.clone(),
            chain: cascades.chain(at),
            followers: cascades.followers(at),
            origin: None,
            is_declared: declared.is_some(),
            is_legacy: change.legacy || !context.release().has(Switch::Hcl2),
        };
        let shift = shift_of(at).filter(|it| forcing.cause == Cause::IndexShift && told_shifts.insert(Arc::as_ptr(it)));
        Case { context, subject, shift, declared }.finding()
    };
    new.enumerate().map(finding).collect()
}

fn gap(context: &Context, finding: &Finding) -> Option<Gap> {
    let Subject { change, chain, .. } = &finding.subject;
    if change.address.is_none() {
        Some(Gap::Address)
    } else if finding.cause == Cause::Unmarked && change.extent != Extent::Whole {
        Some(Gap::Attribute)
    } else {
        (chain.is_none() && context.config.is_none() && finding.cause.has_upstream()).then_some(Gap::Upstream)
    }
}

impl<'a> Case<'_, 'a> {
    fn finding(mut self) -> Finding<'a> {
        self.subject.origin = self.origin();
        let Subject { change, forcing: Forcing { cause, .. }, ref chain, .. } = self.subject;
        let certainty = match (cause, chain) {
            (_, Some(chain)) => chain.certainty,
            (Cause::AddedByApi | Cause::Respelled | Cause::IndexShift, _) => Certainty::Inferred,
            (Cause::BlankInObject | Cause::BlankInConfiguration, _) if change.extent == Extent::Whole => {
                Certainty::Derived
            }
            // The rest of the change may hold more than what is blank.
            (Cause::BlankInObject | Cause::BlankInConfiguration, _) => Certainty::Inferred,
            _ => Certainty::Observed,
        };
        let (location, fixes, prevention) = (self.location(), fixes::fixes(&self), fixes::prevention(&self));
        Finding { subject: self.subject, cause, certainty, location, fixes, prevention }
    }

    /// What the configuration has where the replacement comes from.
    fn written(&self) -> Option<Written<'_>> {
        let (declared, forcing) = (self.declared.as_ref()?, &self.subject.forcing);
        Some(match forcing.cause {
            Cause::Triggered => declared.written(["lifecycle", "replace_triggered_by"]),
            _ => declared.written(forcing.paths.first().into_iter().flat_map(|path| path.names())),
        })
    }

    fn origin(&self) -> Option<Origin> {
        let declared = self.declared.as_ref()?;
        match (self.written()?, self.subject.forcing.cause) {
            (Written::Dynamic(block), _) => Some(Origin::Dynamic(block.made_kind().to_owned())),
            (Written::Argument(argument), Cause::Upstream) => {
                let text = declared.text(argument.span);
                ["timestamp()", "uuid()"].into_iter().find(|call| text.contains(call)).map(Origin::Function)
            }
            (Written::Argument(argument), Cause::Changed) => {
                let references = declared.item.references.iter();
                let mut inside = references.filter(|it| argument.span.range().contains(&it.span.range().start));
                Some(Origin::DataSource(inside.find(|it| it.target.starts_with("data."))?.target.clone()))
            }
            _ => None,
        }
    }

    fn location(&self) -> Option<Location> {
        let mut at = self.declared.as_ref()?.locate(&self.written()?);
        if self.subject.forcing.is_sensitive() {
            // The secret may be written right there.
            secrets::cut_line(&mut at);
        }
        Some(at)
    }
}
