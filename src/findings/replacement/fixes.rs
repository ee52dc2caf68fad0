//! What to do about a replacement.

use itertools::Itertools;

use super::cause::Cause;
use super::{Case, Origin, Subject};
use crate::edit::{Declared, Written};
use crate::findings::moves;
use crate::model::plan::{Action, Step};
use crate::providers::Perpetual;
use crate::report::{Text, command};

pub type Fix = crate::findings::Fix<Remedy, Assumption>;

#[derive(Clone)]
pub enum Remedy {
    Apply,
    Undo,
    WritePresentValues,
    Respell,
    /// These arguments or blocks.
    LeaveOut(Vec<String>),
    UpgradeProvider,
    /// These entries of `ignore_changes`.
    Ignore(Vec<String>),
    Move(moves::Remedy),
    UseArgument(&'static str),
    KeepOrder,
    Untaint,
    DropReplaceOption,
    NarrowTrigger,
    MakeKnown,
    /// Deal with the first change of the chain.
    StartUpstream,
    CompareSecret,
    SavePlan,
    ReadLog,
}

#[derive(Clone)]
pub enum Assumption {
    NotRemovedOnPurpose,
    NotChangedOnPurpose,
    Moves(moves::Assumption),
    IsSound,
}

pub fn fixes(case: &Case) -> Vec<Fix> {
    let Subject { change, forcing, chain, origin, perpetual, is_legacy, .. } = &case.subject;
    let at_line = |remedy| Fix { locations: Vec::from_iter(case.location()), ..Fix::new(remedy) };
    let mut apply = Fix::new(Remedy::Apply);
    apply.effects.replaces.extend(change.address.clone());
    let of_moves = |fix: crate::findings::Fix<_, _>| fix.map(Remedy::Move, Assumption::Moves);
    let unasked = |fix| Fix { assumptions: vec![Assumption::NotChangedOnPurpose], ..fix };
    // Nothing in the configuration could match what the object has, or keep matching it.
    let is_best_ignored = matches!(origin, Some(Origin::DataSource(_)))
        || *perpetual == Some(Perpetual::Managed)
        || (forcing.only_adds() && (change.importing || *perpetual == Some(Perpetual::Unread)));
    let mut fixes = match forcing.cause {
        Cause::Changed if forcing.is_trigger => return vec![apply, at_line(Remedy::Undo)],
        Cause::Changed if is_best_ignored => {
            return ignore(case).map(unasked).into_iter().chain([at_line(Remedy::Undo), apply]).collect();
        }
        Cause::Changed if change.importing => vec![at_line(Remedy::WritePresentValues)],
        Cause::Changed if *perpetual == Some(Perpetual::Normalised) => vec![unasked(at_line(Remedy::Respell)), apply],
        Cause::Changed => vec![at_line(Remedy::Undo), apply],
        Cause::WrongArgument(other) => {
            return vec![Fix {
                edits: use_argument(case, other).unwrap_or_default(),
                ..at_line(Remedy::UseArgument(other))
            }];
        }
        Cause::Renamed => return vec![of_moves(moves::move_renamed(case.context, case.renames))],
        Cause::Defaulted if change.importing => vec![at_line(Remedy::WritePresentValues)],
        Cause::AddedByApi | Cause::Defaulted => {
            vec![Fix { assumptions: vec![Assumption::NotRemovedOnPurpose], ..at_line(Remedy::WritePresentValues) }]
        }
        Cause::BlankInObject => vec![at_line(Remedy::WritePresentValues)],
        Cause::Respelled => vec![at_line(Remedy::Respell)],
        Cause::BlankInConfiguration => vec![at_line(leave_out(&case.subject)), Fix::new(Remedy::UpgradeProvider)],
        Cause::Concealed if forcing.is_sensitive() => vec![at_line(Remedy::CompareSecret)],
        Cause::Concealed | Cause::Unmarked if *is_legacy => vec![Fix::new(Remedy::ReadLog)],
        Cause::Concealed | Cause::Unmarked => vec![save_plan(case)],
        Cause::IndexShift => {
            let moves = case.shift.map(|shift| of_moves(moves::move_items(case.context, shift)));
            return moves.into_iter().chain([Fix::new(Remedy::KeepOrder)]).collect();
        }
        Cause::Tainted => return vec![untaint(case), apply],
        Cause::Requested => return vec![apply, Fix::new(Remedy::DropReplaceOption)],
        Cause::Triggered => return vec![apply, at_line(Remedy::NarrowTrigger)],
        Cause::Upstream if chain.is_none() => return vec![at_line(Remedy::MakeKnown), apply],
        Cause::Upstream => return vec![start_upstream(case), apply],
    };
    fixes.extend(ignore(case));
    fixes
}

/// Applying replaces the like instances too.
pub fn include_alike(finding: &mut super::Finding) {
    for fix in finding.fixes.iter_mut().filter(|fix| matches!(fix.remedy, Remedy::Apply)) {
        fix.effects.replaces.extend(finding.subject.alike.iter().filter_map(|change| change.address.clone()));
    }
}

pub fn prevention(case: &Case) -> Option<Fix> {
    let shift = case.shift.filter(|_| !case.subject.is_legacy)?;
    Some(moves::use_for_each(case.context, shift).map(Remedy::Move, Assumption::Moves))
}

/// A value in a new block is left out by leaving out the block.
fn leave_out(subject: &Subject) -> Remedy {
    let parts = subject.forcing.paths.iter().map(|path| {
        let is_marked_block = |end: &usize| subject.change.forced_by.iter().any(|marked| marked.0 == path.0[..*end]);
        let end = (1..path.0.len()).find(is_marked_block).unwrap_or(path.0.len());
        path.0[..end].iter().filter_map(Step::name).join(".")
    });
    Remedy::LeaveOut(parts.unique().collect())
}

fn ignore(case: &Case) -> Option<Fix> {
    let Subject { forcing, is_legacy, .. } = &case.subject;
    let paths = forcing.paths.iter().map(|path| path.ignorable(*is_legacy)).unique().collect_vec();
    let edits =
        case.declared.as_ref().and_then(|declared| declared.add_to_lifecycle("ignore_changes", &paths)?.by_file());
    let edits = edits.unwrap_or_default();
    let locations = case.declared.iter().filter(|_| edits.is_empty()).map(Declared::header).collect();
    (!paths.is_empty()).then(|| Fix { edits, locations, ..Fix::new(Remedy::Ignore(paths)) })
}

fn use_argument(case: &Case, other: &str) -> Option<Vec<crate::source::FileEdit>> {
    let declared = case.declared.as_ref()?;
    match (case.written()?, declared.written(other.split('.'))) {
        (Written::Argument(wrong), Written::Missing(_)) if !other.contains('.') => {
            declared.rename(wrong, other)?.by_file()
        }
        _ => None,
    }
}

fn untaint(case: &Case) -> Fix {
    // 0.11 takes the module in an option of its own.
    let address = case.subject.change.address.iter().filter(|it| it.is_resource() && !case.subject.is_legacy);
    let commands = address.map(|it| command::new(case.context.release().tool, &["untaint"], [it.into()])).collect();
    Fix { commands, assumptions: vec![Assumption::IsSound], ..Fix::new(Remedy::Untaint) }
}

fn start_upstream(case: &Case) -> Fix {
    let roots = case.subject.chain.iter().filter(|chain| !chain.starts_with_replacement).map(|chain| chain.root());
    let targets = roots.filter(|root| matches!(root.action, Action::Create | Action::Update));
    let apply = |root| command::new(case.context.release().tool, &["apply"], [command::option("-target=", root)]);
    let commands = targets.filter_map(|root| root.address.as_ref()).map(apply).collect();
    let locations = case.location().filter(|_| matches!(case.subject.origin, Some(Origin::DependsOn(..))));
    Fix { commands, locations: Vec::from_iter(locations), ..Fix::new(Remedy::StartUpstream) }
}

fn save_plan(case: &Case) -> Fix {
    let save = command::new(case.context.release().tool, &["plan", "-out=plan.tfplan"], []);
    let explain = ["tfknot", "plan.tfplan"].map(|word| Text::of(crate::report::Piece::Keyword, word));
    Fix { commands: vec![save, explain.into()], ..Fix::new(Remedy::SavePlan) }
}
