//! Why each resource in a plan is replaced.

mod cascade;
mod cause;
mod fixes;
mod likeness;

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use cascade::Chain;
pub use cause::{Cause, Forcing};
pub use fixes::{Assumption, Fix, Remedy};

use super::collision::CreatesFirst;
use super::failed::MOST_WITH_SOURCE;
use super::{Context, Found};
use crate::edit::declared::{Declared, Written};
use crate::evidence::Certainty;
use crate::findings::moves::{Rename, Shift, Shifts, renames_in};
use crate::model::config::Role;
use crate::model::plan::{Action, Change, Extent, Plan};
use crate::providers::Perpetual;
use crate::source::Location;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;
use cascade::Cascades;
use likeness::likenesses;

pub type Finding<'a> = super::Finding<Subject<'a>, Cause, Remedy, Assumption>;

pub struct Subject<'a> {
    pub change: &'a Change,
    pub forcing: Forcing<'a>,
    pub chain: Option<Chain<'a>>,
    /// How many other replacements follow from this one.
    pub followers: usize,
    /// The like instances that are replaced for the same reason. Only the first one's finding has them.
    pub alike: Vec<&'a Change>,
    /// Those of them whose findings differ from this one only in the address. To save memory they have none here.
    pub copies: Vec<&'a Change>,
    /// It is one of the like instances.
    pub repeats: bool,
    /// For a renamed object: its old address.
    pub renamed_from: Option<&'a Address>,
    pub origin: Option<Origin>,
    /// What is known to make this argument differ though nobody changes it.
    pub perpetual: Option<Perpetual>,
    /// The argument that must differ between two such objects.
    pub unique_argument: Option<&'static str>,
    /// The cloud refuses to delete such an object while it is in use.
    pub can_be_held: bool,
    pub creates_first: Option<Box<CreatesFirst>>,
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
    /// A data source, which the `depends_on` of that block or module call puts off until apply.
    DependsOn(Box<(Address, Location)>),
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
    shift: Option<&'c Arc<Shift>>,
    /// All those of the plan.
    renames: &'c [Rename],
    /// The fixes stand only under the first of its like.
    is_brief: bool,
    declared: Option<Declared<'a>>,
}

pub fn find<'a>(context: &Context<'a>) -> Found<Finding<'a>, Gap> {
    // The same plan may come in two forms, or twice in a log. The fullest is told.
    let detail = |plan: &Plan| plan.changes.iter().map(|change| (change.extent, change.forced_by.len())).max();
    let plans = context.clues.plans.iter().sorted_by_cached_key(|plan| std::cmp::Reverse(detail(plan)));
    let (mut told, mut findings) = (Told::default(), Vec::new());
    plans.for_each(|plan| add_plan(context, plan, &mut told, &mut findings));
    findings.iter_mut().for_each(fixes::include_alike);
    let mut gaps = Vec::new();
    for gap in findings.iter().filter_map(|finding| gap(context, finding)) {
        gaps.extend(Some(gap).filter(|gap| !gaps.contains(gap)));
    }
    Found { findings, gaps }
}

/// The findings that tell of each resource already, by its address or label.
type Told<'a> = FxHashMap<(Option<&'a Address>, Option<&'a str>), Vec<usize>>;

fn add_plan<'a>(context: &Context<'a>, plan: &'a Plan, told: &mut Told<'a>, findings: &mut Vec<Finding<'a>>) {
    let changes = &plan.changes;
    let shifts = Shifts::of_inputs(context, Some(plan));
    let shift_of = |change: &Change| shifts.displacing(change.address.as_ref()?);
    let renames = renames_in(context, context.clues.states.last(), plan, &[]);
    let deleted = changes.iter().filter(|it| it.action == Action::Delete && it.deposed.is_none());
    let old_addresses = deleted.filter_map(|change| change.address.as_ref());
    let renamed: FxHashMap<_, _> =
        old_addresses.filter_map(|old| Some((Rename::follow_any(&renames, old)?, old))).collect();
    let renamed_from = |change: &Change| renamed.get(change.address.as_ref()?).copied();
    let forcing = |change: &'a Change| match change.action.replaces().then(|| Forcing::of(change)) {
        Some(it) if it.cause == Cause::Changed && shift_of(change).is_some() => {
            Some(Forcing { cause: Cause::IndexShift, ..it })
        }
        None if change.action == Action::Create => renamed_from(change).map(|_| Forcing::renamed()),
        forcing => forcing,
    };
    let forcings = changes.iter().map(forcing).collect_vec();
    let cascades = Cascades::trace(context, changes, &forcings);
    // What sets off others comes first.
    let replaced = forcings.iter().enumerate().filter_map(|(at, forcing)| Some((at, forcing.as_ref()?)));
    let ranked = replaced.sorted_by_key(|&(at, _)| (cascades.depth(at), cascades.followers(at) == 0));
    let (mut firsts, mut leaders) = (FxHashMap::default(), 0);
    for (at, forcing) in ranked {
        let change = &changes[at];
        let told = told
            .entry((change.address.as_ref(), change.label.as_deref().filter(|_| change.address.is_none())))
            .or_default();
        // One log can hold the plans of several root modules, in which an address may be replaced for other reasons.
        let is_same = |&it: &usize| {
            forcing.attributes.is_empty() || findings[it].subject.forcing.attributes == forcing.attributes
        };
        if told.iter().any(is_same) {
            continue;
        }
        let shift = shift_of(change).filter(|_| forcing.cause == Cause::IndexShift);
        let likenesses = likenesses(change, forcing, cascades.root(at), shift, leaders >= MOST_WITH_SOURCE);
        let keys = likenesses.into_iter().map(|likeness| (forcing.cause, likeness)).collect_vec();
        let first = keys.iter().find_map(|key| firsts.get(key).copied()).unwrap_or(findings.len());
        firsts.extend(keys.into_iter().map(|key| (key, first)));
        let repeats = findings.get_mut(first).map(|first| first.subject.alike.push(change)).is_some();
        leaders += usize::from(!repeats);
        // Moves must not be made twice.
        let is_moved = matches!(forcing.cause, Cause::Renamed | Cause::IndexShift);
        let is_brief = repeats && (is_moved || findings.len() >= MOST_WITH_SOURCE);
        if is_brief && !is_moved && cascades.depth(at) == 0 && findings[first].subject.chain.is_none() {
            findings[first].subject.copies.push(change);
            told.push(first);
            continue;
        }
        told.push(findings.len());
        let address =
            change.address.as_ref().filter(|_| MOST_WITH_SOURCE > if repeats { findings.len() } else { leaders });
        let declared = address.and_then(|address| Declared::find(context.config?, address));
        let (type_name, providers) = (change.type_name().unwrap_or_default(), context.providers);
        let subject = Subject {
            change,
            forcing: forcing.clone(),
            chain: cascades.chain(at),
            followers: cascades.followers(at),
            alike: Vec::new(),
            copies: Vec::new(),
            repeats,
            renamed_from: renamed_from(change),
            origin: None,
            perpetual: forcing.attributes.first().and_then(|path| providers.perpetual(type_name, path)),
            unique_argument: providers.naming(type_name).map(|naming| naming.argument),
            can_be_held: !providers.holders(type_name).is_empty(),
            creates_first: address
                .filter(|_| change.action == Action::CreateThenDelete)
                .and_then(|it| CreatesFirst::of(context, it))
                .map(Box::new),
            is_declared: declared.is_some(),
            is_legacy: change.legacy || !context.release().has(Switch::Hcl2),
        };
        findings.push(Case { context, subject, shift, renames: &renames, is_brief, declared }.finding());
    }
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
        self.subject.forcing.cause = self.cause();
        self.subject.origin = self.deferral().or_else(|| self.origin());
        let Subject { change, forcing: Forcing { cause, .. }, ref chain, .. } = self.subject;
        let certainty = match (cause, chain) {
            (_, Some(chain)) => chain.certainty,
            (Cause::AddedByApi | Cause::Respelled | Cause::IndexShift | Cause::WrongArgument(_), _) => {
                Certainty::Inferred
            }
            (Cause::Renamed, _) if self.renames.iter().any(|rename| rename.is_guess) => Certainty::Inferred,
            (Cause::Renamed | Cause::Defaulted, _) => Certainty::Derived,
            (Cause::BlankInObject | Cause::BlankInConfiguration, _) if change.extent == Extent::Whole => {
                Certainty::Derived
            }
            // The rest of the change may hold more than what is blank.
            (Cause::BlankInObject | Cause::BlankInConfiguration, _) => Certainty::Inferred,
            _ => Certainty::Observed,
        };
        let (fixes, prevention) =
            if self.is_brief { (Vec::new(), None) } else { (fixes::fixes(&self), fixes::prevention(&self)) };
        let location = self.location();
        Finding { subject: self.subject, cause, certainty, location, fixes, prevention }
    }

    /// What the configuration and the facts about the type add to the change's own values.
    fn cause(&self) -> Cause {
        let Subject { forcing, perpetual, .. } = &self.subject;
        let lacks_all =
            |it: &Declared| forcing.paths.iter().all(|path| matches!(it.written(path.names()), Written::Missing(_)));
        match (forcing.cause, perpetual) {
            (Cause::Changed, _) if self.declared.as_ref().is_some_and(lacks_all) && !forcing.only_adds() => {
                Cause::Defaulted
            }
            (Cause::Changed, Some(Perpetual::Use(other))) => Cause::WrongArgument(other),
            (cause, _) => cause,
        }
    }

    /// The innermost `depends_on` that covers the data source at the start of the chain.
    fn deferral(&self) -> Option<Origin> {
        let root = self.subject.chain.as_ref().filter(|_| self.declared.is_some())?.root();
        let source = root.address.as_ref().filter(|_| root.action == Action::Read && !root.has_unknown_arguments)?;
        (0..source.places()).rev().map(|place| source.up_to(place).without_keys()).find_map(|owner| {
            let Declared { module, item, .. } = Declared::find(self.context.config?, &owner)?;
            let reference = item.references.iter().find(|reference| reference.role == Role::DependsOn)?;
            Some(Origin::DependsOn(Box::new((owner, module.locate(reference.span)))))
        })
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
        if let Some(Origin::DependsOn(owner)) = &self.subject.origin {
            return Some(owner.1.clone());
        }
        Some(self.declared.as_ref()?.locate(&self.written()?))
    }
}
