//! Names that are already taken, and names that a plan is about to find taken.

mod cause;
mod fixes;
mod message;
mod resource;
mod wording;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::neighbours::{Known, MOST_WITH_SOURCE, note_gap};
use crate::edit::declared::{Declared, Written};
use crate::model::plan::{Action, Change, Extent};
use crate::providers::names::{NameRule, name_argument};
use crate::terraform::address::Address;
use crate::untyped::{Certainty, Code, Detail, Finding, Gap, Location, NameCollision};
use cause::{Cause, Flag};
use resource::Resource;

/// One collision, with all that is known about it.
struct Case<'a> {
    known: &'a Known<'a>,
    resource: Resource,
    rule: Option<NameRule>,
    /// `None` where the inputs cannot tell.
    cause: Option<Cause<'a>>,
    certainty: Certainty,
    predicted: bool,
    change: Option<&'a Change>,
    declared: Option<Declared<'a>>,
    flag: Option<Flag>,
}

pub fn findings(known: &Known, gaps: &mut Vec<Gap>) -> Vec<Finding> {
    let errors = known.clues.diagnostics.iter();
    let failed = errors.filter_map(|error| message::read(error).map(|taken| (resource::of(known, error), taken.by)));
    let failed = failed.unique().collect_vec();
    let mut told: FxHashSet<Address> = failed.iter().filter_map(|(resource, _)| resource.address.clone()).collect();
    let mut findings = Vec::new();
    for (resource, holder) in failed {
        let mut case = Case::new(known, resource, findings.len() < MOST_WITH_SOURCE);
        case.change = known.changes().filter(|change| case.resource.is(change.address.as_ref())).last();
        let found = cause::find(&case, holder);
        (case.cause, case.certainty) = found.map_or((None, Certainty::Inferred), |it| (Some(it.0), it.1));
        if case.certainty == Certainty::Inferred && holder.is_none() {
            let remedy =
                format!("Run `{} plan -out=plan.tfplan`, then `tfknot error.txt plan.tfplan`.", known.program());
            note_gap(gaps, "Only a plan can tell for certain which object holds a name that is taken.", remedy);
        }
        findings.push(case.finding());
    }
    for plan in &known.clues.plans {
        for (change, address) in plan.changes.iter().filter_map(|change| Some((change, change.address.as_ref()?))) {
            if keeps_name(change) && creates_first(known, change, address) && told.insert(address.clone()) {
                let case = Case::new(known, Resource::at(address.clone()), findings.len() < MOST_WITH_SOURCE);
                let certainty = if plan.complete { Certainty::Derived } else { Certainty::Inferred };
                let cause = Some(Cause::CreatedFirst);
                findings.push(Case { cause, certainty, predicted: true, change: Some(change), ..case }.finding());
            }
        }
    }
    findings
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

fn creates_first(known: &Known, change: &Change, address: &Address) -> bool {
    match change.action {
        Action::Replace => Flag::of(known, address).is_some(),
        action => action != Action::DeleteThenCreate,
    }
}

impl<'a> Case<'a> {
    fn new(known: &'a Known<'a>, resource: Resource, with_source: bool) -> Case<'a> {
        let address = resource.address.as_ref().filter(|_| resource.has_module);
        Case {
            known,
            rule: resource.type_name.as_deref().and_then(name_argument),
            cause: None,
            certainty: Certainty::Inferred,
            predicted: false,
            change: None,
            declared: address.filter(|_| with_source).and_then(|address| known.declared(address)),
            flag: address.and_then(|address| Flag::of(known, address)),
            resource,
        }
    }

    fn finding(self) -> Finding {
        Finding {
            code: Code::NameCollision,
            headline: wording::headline(&self),
            explanation: wording::explanation(&self),
            certainty: self.certainty,
            root: None,
            location: self.name_location(),
            fixes: fixes::fixes(&self),
            prevention: None,
            detail: Detail::NameCollision(NameCollision {
                address: self.resource.address.as_ref().map(Address::to_string),
                cause: self.cause.map(Cause::word),
                predicted: self.predicted,
            }),
        }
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
