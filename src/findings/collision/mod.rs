//! Names that are already taken, and names that a plan is about to find taken.

mod cause;
mod fixes;

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use cause::{Cause, CreatesFirst};
pub use fixes::{Assumption, Fix, Remedy};

use super::failed::{Failed, MOST_WITH_SOURCE};
use super::{Context, Found};
use crate::edit::declared::{Declared, Written};
use crate::evidence::Certainty;
use crate::model::clues::{Diagnostic, Problem};
use crate::model::plan::{Action, Change, Extent};
use crate::providers::names::{NameRule, name_argument};
use crate::source::Location;
use crate::terraform::address::Address;

/// The cause is `None` where the inputs cannot tell.
pub type Finding<'a> = super::Finding<Subject<'a>, Option<Cause<'a>>, Remedy<'a>, Assumption>;

pub struct Subject<'a> {
    pub resource: Failed,
    /// It has not happened yet: the plan will run into it.
    pub predicted: bool,
    pub change: Option<&'a Change>,
    pub creates_first: Option<CreatesFirst>,
}

pub enum Gap {
    HolderIsGuessed,
}

/// One collision, with what its cause and fixes are worked out from.
struct Case<'c, 'a> {
    context: &'c Context<'a>,
    subject: Subject<'a>,
    rule: Option<NameRule>,
    declared: Option<Declared<'a>>,
}

pub fn find<'a>(context: &Context<'a>) -> Found<Finding<'a>, Gap> {
    let taken = |error: &Diagnostic| {
        let Problem::NameTaken(taken) = &error.problem else { return None };
        Some((Failed::of(context, error, taken.type_name.as_deref(), Action::creates), taken.holder))
    };
    let failed = context.clues.diagnostics.iter().filter_map(taken).unique().collect_vec();
    let mut told: FxHashSet<Address> = failed.iter().filter_map(|(resource, _)| resource.address.clone()).collect();
    let (mut findings, mut is_guessed) = (Vec::new(), false);
    for (resource, holder) in failed {
        let change = context.clues.changes().filter(|change| resource.is(change.address.as_ref())).last();
        let case = Case::new(context, resource, change, findings.len() < MOST_WITH_SOURCE);
        let (cause, certainty) = cause::find(&case, holder).unzip();
        let certainty = certainty.unwrap_or(Certainty::Inferred);
        is_guessed |= certainty == Certainty::Inferred && holder.is_none();
        findings.push(case.finding(cause, certainty));
    }
    for plan in &context.clues.plans {
        for (change, address) in plan.changes.iter().filter_map(|change| Some((change, change.address.as_ref()?))) {
            if keeps_name(change) && creates_first(context, change, address) && told.insert(address.clone()) {
                let resource = Failed::at(address.clone());
                let mut case = Case::new(context, resource, Some(change), findings.len() < MOST_WITH_SOURCE);
                case.subject.predicted = true;
                let certainty = if plan.complete { Certainty::Derived } else { Certainty::Inferred };
                findings.push(case.finding(Some(Cause::CreatedFirst), certainty));
            }
        }
    }
    Found { findings, gaps: Vec::from_iter(is_guessed.then_some(Gap::HolderIsGuessed)) }
}

/// Whether the object that replaces one gets its name, in the same place. A generated name shows as unknown.
fn keeps_name(change: &Change) -> bool {
    let Some(rule) = change.type_name().and_then(name_argument) else { return false };
    let frees_name = |argument: String| argument == rule.argument || rule.is_scoped_by(&argument);
    // A scope that the provider fills in again is unknown too, but forces nothing.
    let changing = change.differences.iter().filter(|it| {
        !it.after.is_unknown() || it.path.to_string() == rule.argument || change.forced_by.contains(&it.path)
    });
    change.action.replaces()
        && change.extent == Extent::Whole
        && !changing.map(|difference| difference.path.to_string()).any(frees_name)
}

fn creates_first(context: &Context, change: &Change, address: &Address) -> bool {
    match change.action {
        Action::Replace => CreatesFirst::of(context, address).is_some(),
        action => action != Action::DeleteThenCreate,
    }
}

impl<'c, 'a> Case<'c, 'a> {
    fn new(context: &'c Context<'a>, resource: Failed, change: Option<&'a Change>, with_source: bool) -> Self {
        let address = resource.absolute();
        let creates_first = address.and_then(|address| CreatesFirst::of(context, address));
        Case {
            context,
            rule: resource.type_name.as_deref().and_then(name_argument),
            declared: address.filter(|_| with_source).and_then(|address| Declared::find(context.config?, address)),
            subject: Subject { resource, predicted: false, change, creates_first },
        }
    }

    fn finding(self, cause: Option<Cause<'a>>, certainty: Certainty) -> Finding<'a> {
        let (location, fixes) = (self.name_location(), fixes::fixes(&self, cause));
        Finding { subject: self.subject, cause, certainty, location, fixes, prevention: None }
    }

    /// The argument that gives the name, or else the block.
    fn name_location(&self) -> Option<Location> {
        let declared = self.declared.as_ref()?;
        Some(match declared.written(self.rule.map_or("name", |rule| rule.argument).split('.')) {
            Written::Missing(_) => declared.header(),
            written => declared.locate(&written),
        })
    }
}
