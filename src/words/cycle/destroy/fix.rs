//! What to do about creates and destroys that wait for each other.

use itertools::Itertools;

use crate::findings::cycle::destroy::{Action, Assumption, Fix, Note, Split, Subject};
use crate::providers::Naming;
use crate::report::{self, Address, Text};
use crate::words::fix::{Advice, worded};
use crate::words::{address, agreeing, attribute, keyword, listed, moves, text};

pub fn fix(fix: Fix, _: &Subject) -> report::Fix {
    let mut parts = fix.remedy.actions.iter().map(|action| advice(action, !fix.edits.is_empty()));
    let mut whole = parts.next().unwrap_or_default();
    for part in parts {
        whole.notes.insert(0, text!("That alone is not enough. {more}", more = part.summary));
        whole.notes.extend(part.notes);
    }
    whole.notes.extend(fix.remedy.notes.iter().map(note));
    worded(fix, whole, assumption)
}

fn advice(action: &Action, has_edits: bool) -> Advice {
    let plain = |summary| Advice { summary, ..Advice::default() };
    let noted = |summary, note| Advice { summary, notes: vec![note], snippet: None };
    match action {
        Action::Move(remedy) => moves::advice(remedy),
        Action::AddCbd { blocks, prefixed } => add_cbd(blocks, prefixed, has_edits),
        Action::DropCbd(blocks) => {
            plain(text!("Turn <create_before_destroy> off for {blocks}.", blocks = listed(blocks)))
        }
        Action::ApplyFirst(blocks) => plain(text!(
            "Apply {blocks} on {their} own first, then run your command again.",
            blocks = listed(blocks),
            their = agreeing(blocks.len(), "its", "their")
        )),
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
        Action::GiveMore { is_cut_off: true } => plain(text!(
            "Before you change anything, give tfknot the whole error, with the configuration and the state: this part \
             does not show which fix is safe."
        )),
        Action::GiveMore { is_cut_off: false } => plain(text!(
            "Before you change anything, give tfknot the configuration and the state too: the names alone do not show \
             which fix is safe."
        )),
    }
}

fn add_cbd(blocks: &[Address], prefixed: &[(Address, Naming)], has_edits: bool) -> Advice {
    let prefixes = (!prefixed.is_empty()).then(|| {
        let is_all = prefixed.iter().map(|(block, _)| block).eq(blocks);
        let named = listed(prefixed.iter().map(|(block, _)| block));
        let arguments = prefixed.iter().map(|(_, it)| (it.prefix, it.argument)).all_equal_value().ok();
        text!(
            ", and give {blocks} a {prefix} in place of {any} {name}",
            blocks = if is_all { text!("{it}", it = agreeing(blocks.len(), "it", "each")) } else { named },
            prefix = arguments.and_then(|(prefix, _)| prefix).map_or(text!("prefix"), attribute),
            any = if has_edits { "its" } else { "any fixed" },
            name = arguments.map_or(text!("name"), |(_, name)| attribute(name))
        )
    });
    let why = "The old object holds its name until the new one is there, so the new one gets another. Whatever finds \
               it by name must follow.";
    Advice {
        summary: text!("Add <create_before_destroy> to {blocks}{prefixes}.", blocks = listed(blocks), prefixes),
        notes: Vec::from_iter(prefixes.is_some().then(|| text!("{why}", why))),
        snippet: (!has_edits).then(|| keyword("lifecycle {\n  create_before_destroy = true\n}")),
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
        Note::OnlyOrder => text!("This changes only the order: the plan still destroys and replaces the same objects."),
        Note::UsersMayLag => text!("Until the second run, what uses it may still point at the old object."),
        Note::CountToo => text!("Up to 0.11 a destroy also waits for its <count>. If so, give that as a plain number."),
        Note::OutOfTime => text!("Time ran out before a fix was tried for this cycle. `--time-limit` gives more."),
        Note::Harmless => text!(
            "It keeps your change. By the state, no run of it deletes an object of the loop while one that stays uses \
             it, or creates one under a name that is known to be held."
        ),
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
        Assumption::BlocksGone(blocks) => text!(
            "{blocks} {have} left the configuration, so that the targeted run leaves {them} for the second.",
            blocks = listed(blocks),
            have = agreeing(blocks.len(), "has", "have"),
            them = agreeing(blocks.len(), "it", "them")
        ),
        Assumption::GoneForGood(targets) => {
            text!("You mean to remove {targets} for good. Read the plan before you agree.", targets = listed(targets))
        }
        Assumption::HasProvisioner => text!("It has a provisioner with `when = destroy`."),
    }
}
