//! What to do about creates and destroys that wait for each other.

use crate::findings::cycle::destroy::{Action, Assumption, Fix, Note, Split, Subject};
use crate::report::{self, Text};
use crate::words::fix::{Advice, worded};
use crate::words::{address, agreeing, attribute, keyword, listed, moves, text};

pub fn fix(fix: Fix, _: &Subject) -> report::Fix {
    let mut advice = advice(&fix);
    advice.notes.extend(fix.remedy.notes.iter().map(note));
    worded(fix, advice, assumption)
}

fn advice(fix: &Fix) -> Advice {
    let plain = |summary| Advice { summary, ..Advice::default() };
    let noted = |summary, note| Advice { summary, notes: vec![note], snippet: None };
    match &fix.remedy.action {
        Action::Move(remedy) => moves::advice(remedy),
        Action::AddCbd(blocks) => Advice {
            snippet: fix.edits.is_empty().then(|| keyword("lifecycle {\n  create_before_destroy = true\n}")),
            ..plain(text!("Add <create_before_destroy> to {blocks}.", blocks = listed(blocks)))
        },
        Action::DropCbd(blocks) => noted(
            text!("Turn <create_before_destroy> off for {blocks}.", blocks = listed(blocks)),
            text!("Each old object is then destroyed before its replacement exists, which means downtime."),
        ),
        Action::ApplyFirst(blocks) => noted(
            text!("Apply {blocks} on its own first, then run your command again.", blocks = listed(blocks)),
            text!("Until the second run, what uses it may still point at the old object."),
        ),
        Action::DestroyFirst(targets) => plain(text!(
            "Destroy {targets} in a run of {their} own, then run your command again.",
            targets = listed(targets),
            their = agreeing(targets.len(), "its", "their")
        )),
        Action::SkipRefresh => noted(
            text!("Apply once without refresh, so that destroys are ordered by state as it stands."),
            text!("That run does not notice changes made outside Terraform."),
        ),
        Action::OnlySelf(blocks) => noted(
            text!("In {blocks}, let destroy-time provisioners refer only to <self>.", blocks = listed(blocks)),
            text!(
                "Keep each value that they need in an argument, such as <triggers>. Adding a trigger replaces the \
                 resource, which runs the provisioner."
            ),
        ),
        Action::Split(Split::ClearLeftovers) => plain(text!(
            "Clear the leftover deposed objects first: apply the configuration of the run that left them, which \
             destroys them, then apply this change."
        )),
        Action::Split(Split::ProviderLast) => plain(text!(
            "Make the change in two applies: first remove or replace the provider's resources with its configuration \
             as it was, then change what configures it."
        )),
        Action::Split(Split::RemoveReference) => {
            plain(text!("Turn the reference round in two applies: first remove the old one, then add the new one."))
        }
        Action::Split(Split::DependentsFirst) => plain(text!(
            "Make the change in two applies: first what removes or repoints resources, then what replaces the ones \
             that they used."
        )),
    }
}

fn note(note: &Note) -> Text {
    match note {
        Note::Downloaded { module, is_known } => text!(
            "{since} {module} is downloaded, this takes a fork or another version of it: an edit of the downloaded \
             copy would be lost.",
            since = if *is_known { "As" } else { "If" },
            module = address(module)
        ),
        Note::FixedName { block, naming, is_known } => text!(
            "{block} {has} a fixed {argument}, so the new object would collide with the old one unless that changes: \
             {instead}.",
            block,
            has = if *is_known { "has" } else { "may have" },
            argument = attribute(naming.argument),
            instead = match naming.prefix {
                Some(prefix) => text!("use {prefix}", prefix = attribute(prefix)),
                None => text!("give it a new name too"),
            }
        ),
        Note::StillReplacesMoved => text!("The items that moved up are still replaced."),
        Note::OnlyOrder => text!("This changes only the order: the plan still destroys and replaces the same objects."),
        Note::CountToo => text!("Up to 0.11 a destroy also waits for its <count>. If so, give that as a plain number."),
    }
}

fn assumption(assumption: &Assumption) -> Text {
    match assumption {
        Assumption::Moves(assumption) => moves::assumption(assumption),
        Assumption::ItemsUnchanged(blocks) => text!(
            "Nothing else replaces the items of {blocks}, though more than the list seems to change.",
            blocks = listed(blocks)
        ),
        Assumption::NoPendingMove => text!("State has these addresses already: no pending move gives them."),
        Assumption::FewOtherChanges => text!("The run changes little beyond what the error lists."),
        Assumption::CbdTakesEffect => text!(
            "You run 0.13, or these objects are replaced. Other releases ignore the new setting on one that is only \
             removed."
        ),
        Assumption::FormerDependent(blocks) => text!(
            "{blocks} is the one that used to depend on the other. If not, target the other.",
            blocks = listed(blocks)
        ),
        Assumption::GoneForGood(targets) => text!(
            "You mean to remove {targets} for good. A targeted destroy also takes what depends on {them}, so read its \
             plan before you agree.",
            targets = listed(targets),
            them = agreeing(targets.len(), "it", "them")
        ),
        Assumption::HasProvisioner => text!("It has a provisioner with `when = destroy`."),
    }
}
