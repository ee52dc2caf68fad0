//! What to do about a replacement.

use itertools::Itertools;

use super::cause::Cause;
use super::{Case, Subject};
use crate::edit::Declared;
use crate::findings::moves;
use crate::model::plan::{Action, Step};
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
    /// The moves stand under another finding of the same list.
    MoveItems,
    KeepOrder,
    UseForEach,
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
    Moves(moves::Assumption),
    IsSound,
}

pub fn fixes(case: &Case) -> Vec<Fix> {
    let Subject { change, forcing, chain, is_legacy, .. } = &case.subject;
    let at_line = |remedy| Fix { locations: Vec::from_iter(case.location()), ..Fix::new(remedy) };
    let mut apply = Fix::new(Remedy::Apply);
    apply.effects.replaces.extend(change.address.clone());
    let mut fixes = match forcing.cause {
        Cause::Changed => vec![apply, at_line(Remedy::Undo)],
        Cause::AddedByApi => {
            vec![Fix { assumptions: vec![Assumption::NotRemovedOnPurpose], ..at_line(Remedy::WritePresentValues) }]
        }
        Cause::BlankInObject => vec![at_line(Remedy::WritePresentValues)],
        Cause::Respelled => vec![at_line(Remedy::Respell)],
        Cause::BlankInConfiguration => vec![at_line(leave_out(&case.subject)), Fix::new(Remedy::UpgradeProvider)],
        Cause::Concealed if forcing.is_sensitive() => vec![at_line(Remedy::CompareSecret)],
        Cause::Concealed | Cause::Unmarked if *is_legacy => vec![Fix::new(Remedy::ReadLog)],
        Cause::Concealed | Cause::Unmarked => vec![save_plan(case)],
        Cause::IndexShift => return vec![move_items(case), Fix::new(Remedy::KeepOrder)],
        Cause::Tainted => return vec![untaint(case), apply],
        Cause::Requested => return vec![apply, Fix::new(Remedy::DropReplaceOption)],
        Cause::Triggered => return vec![apply, at_line(Remedy::NarrowTrigger)],
        Cause::Upstream if chain.is_none() => return vec![at_line(Remedy::MakeKnown), apply],
        Cause::Upstream => return vec![start_upstream(case), apply],
    };
    fixes.extend(ignore(case));
    fixes
}

pub fn prevention(case: &Case) -> Option<Fix> {
    (case.subject.forcing.cause == Cause::IndexShift && !case.subject.is_legacy).then(|| Fix::new(Remedy::UseForEach))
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
    // The lines around an edit are part of a patch, and may hold the secret.
    let declared = case.declared.as_ref().filter(|_| !forcing.is_sensitive());
    let edits = declared.and_then(|declared| declared.add_to_lifecycle("ignore_changes", &paths)?.by_file());
    let edits = edits.unwrap_or_default();
    let locations = case.declared.iter().filter(|_| edits.is_empty()).map(Declared::header).collect();
    (!paths.is_empty()).then(|| Fix { edits, locations, ..Fix::new(Remedy::Ignore(paths)) })
}

fn move_items(case: &Case) -> Fix {
    let Some(shift) = case.shift else { return Fix::new(Remedy::MoveItems) };
    moves::move_items(case.context, shift).map(Remedy::Move, Assumption::Moves)
}

fn untaint(case: &Case) -> Fix {
    // 0.11 takes the module in an option of its own.
    let address = case.subject.change.address.iter().filter(|it| it.is_resource() && !case.subject.is_legacy);
    let commands = address.map(|it| command::new(case.context.release().tool, &["untaint"], [it.into()])).collect();
    Fix { commands, assumptions: vec![Assumption::IsSound], ..Fix::new(Remedy::Untaint) }
}

fn start_upstream(case: &Case) -> Fix {
    let roots = case.subject.chain.iter().map(|chain| chain.root());
    let targets = roots.filter(|root| matches!(root.action, Action::Create | Action::Update));
    let apply = |root| command::new(case.context.release().tool, &["apply"], [command::option("-target=", root)]);
    let commands = targets.filter_map(|root| root.address.as_ref()).map(apply).collect();
    Fix { commands, ..Fix::new(Remedy::StartUpstream) }
}

fn save_plan(case: &Case) -> Fix {
    let save = command::new(case.context.release().tool, &["plan", "-out=plan.tfplan"], []);
    let explain = ["tfknot", "plan.tfplan"].map(|word| Text::of(crate::report::Piece::Keyword, word));
    Fix { commands: vec![save, explain.into()], ..Fix::new(Remedy::SavePlan) }
}
