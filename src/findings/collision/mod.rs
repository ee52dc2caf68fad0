//! Names that are already taken, and names that a plan is about to find taken.

mod cause;
mod fixes;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use cause::{Cause, CreatesFirst};
pub use fixes::{Assumption, Fix, Remedy};

use super::failed::{Failed, MOST_WITH_SOURCE, reported};
use super::{Context, Found};
use crate::edit::{Declared, Written};
use crate::evidence::Certainty;
use crate::model::clues::{Diagnostic, Problem};
use crate::model::plan::{Action, Change, Extent, Plan};
use crate::providers::Naming;
use crate::source::Location;
use crate::terraform::address::Address;
use cause::Holders;

/// The cause is `None` where the inputs cannot tell.
pub type Finding<'a> = super::Finding<Subject<'a>, Option<Cause>, Remedy, Assumption>;

pub struct Subject<'a> {
    pub resource: Failed,
    pub naming: Option<Naming>,
    /// It has not happened yet: the plan will run into it.
    pub predicted: bool,
    pub change: Option<&'a Change>,
    pub creates_first: Option<CreatesFirst>,
    /// An earlier finding has the same cause and the same fixes.
    pub repeats: bool,
}

pub enum Gap {
    HolderIsGuessed,
}

/// One collision, with what its cause and fixes are worked out from.
struct Case<'c, 'a> {
    context: &'c Context<'a>,
    subject: Subject<'a>,
    declared: Option<Declared<'a>>,
}

/// What the findings so far have told.
#[derive(Default)]
struct Told {
    count: usize,
    /// The blocks whose one fix serves all their instances.
    blocks: FxHashSet<Address>,
}

pub fn find<'a>(context: &Context<'a>) -> Found<Finding<'a>, Gap> {
    let taken = |error: &'a Diagnostic| {
        let Problem::NameTaken(taken) = &error.problem else { return None };
        Some((Failed::of(context, error, taken.type_name.as_deref(), Action::creates), taken.holder, error))
    };
    let failed = context.clues.diagnostics.iter().filter_map(taken);
    let failed = failed.unique_by(|(resource, holder, _)| (resource.clone(), *holder)).collect_vec();
    let (mut findings, mut is_guessed, mut told) = (Vec::new(), false, Told::default());
    let holders = (!failed.is_empty()).then(|| Holders::new(context));
    for ((resource, holder, error), holders) in failed.into_iter().cartesian_product(&holders) {
        let change = context.clues.changes().filter(|change| resource.is(change.address.as_ref())).last();
        let case = Case::new(context, resource, change, &told);
        let (cause, certainty) = holders.find(&case, holder).unzip();
        let certainty = certainty.unwrap_or(Certainty::Inferred);
        is_guessed |= certainty == Certainty::Inferred && holder.is_none();
        let finding = case.finding(cause, certainty, &mut told);
        findings.push(Finding { location: finding.location.or_else(|| reported(error)), ..finding });
    }
    findings.extend(context.clues.plans.iter().flat_map(|plan| in_plan(context, plan)));
    let mut addresses = FxHashSet::default();
    findings.retain(|it| addresses.insert(it.subject.resource.address.clone()) || !it.subject.predicted);
    Found { findings, gaps: Vec::from_iter(is_guessed.then_some(Gap::HolderIsGuessed)) }
}

/// The collisions that applying a plan will run into.
pub fn in_plan<'a>(context: &Context<'a>, plan: &'a Plan) -> Vec<Finding<'a>> {
    let (mut told, certainty) = (Told::default(), if plan.complete { Certainty::Derived } else { Certainty::Inferred });
    let collision = |change: &'a Change| {
        let address = change.address.as_ref().filter(|_| change.action != Action::DeleteThenCreate)?;
        let creates_first = || change.action != Action::Replace || CreatesFirst::of(context, address).is_some();
        (keeps_name(context, change) && creates_first()).then(|| {
            let mut case = Case::new(context, Failed::at(address.clone()), Some(change), &told);
            case.subject.predicted = true;
            case.finding(Some(Cause::of_replacement(change.action)), certainty, &mut told)
        })
    };
    plan.changes.iter().filter_map(collision).collect()
}

/// Whether the object that replaces one gets its name, in the same place. A generated name shows as unknown.
fn keeps_name(context: &Context, change: &Change) -> bool {
    let replaced = change.type_name().filter(|_| change.action.replaces() && change.extent == Extent::Whole);
    let Some(naming) = replaced.and_then(|name| context.providers.naming(name)) else { return false };
    let frees_name = |argument: String| argument == naming.argument || naming.is_scoped_by(&argument);
    // A scope that the provider fills in again is unknown too, but forces nothing.
    let changing = change.differences.iter().filter(|it| {
        !it.after.is_unknown() || it.path.to_string() == naming.argument || change.forced_by.contains(&it.path)
    });
    !changing.map(|difference| difference.path.to_string()).any(frees_name)
}

impl<'c, 'a> Case<'c, 'a> {
    fn new(context: &'c Context<'a>, resource: Failed, change: Option<&'a Change>, told: &Told) -> Self {
        let address = resource.absolute();
        let creates_first = address.and_then(|address| CreatesFirst::of(context, address));
        let naming = resource.type_name.as_deref().and_then(|name| context.providers.naming(name));
        let declared =
            address.filter(|_| told.count < MOST_WITH_SOURCE).and_then(|it| Declared::find(context.config?, it));
        let subject = Subject { resource, naming, predicted: false, change, creates_first, repeats: false };
        Case { context, subject, declared }
    }

    fn finding(mut self, cause: Option<Cause>, certainty: Certainty, told: &mut Told) -> Finding<'a> {
        let fixed_at = match &cause {
            Some(Cause::CreatedFirst | Cause::Forgotten) => self.subject.resource.absolute().map(Address::without_keys),
            Some(Cause::Shifted(shift)) => shift.counters.first().cloned(),
            _ => None,
        };
        self.subject.repeats = fixed_at.is_some_and(|block| !told.blocks.insert(block));
        // Moves must not be made twice.
        let is_brief =
            self.subject.repeats && (matches!(cause, Some(Cause::Shifted(_))) || told.count >= MOST_WITH_SOURCE);
        told.count += usize::from(!is_brief);
        let fixes = if is_brief { Vec::new() } else { fixes::fixes(&self, cause.as_ref()) };
        Finding { location: self.name_location(), subject: self.subject, cause, certainty, fixes, prevention: None }
    }

    /// The argument that gives the name, or else the block.
    fn name_location(&self) -> Option<Location> {
        let declared = self.declared.as_ref()?;
        Some(match declared.written(self.subject.naming.map_or("name", |naming| naming.argument).split('.')) {
            Written::Missing(_) => declared.header(),
            written => declared.locate(&written),
        })
    }
}
