//! What the words for every kind of fix have in common.

use super::{agreeing, joined, list, listed, name, sentences, text};
use crate::findings::{self, Harm};
use crate::report::{Certainty, Fix, Node, Phase, Text};

/// What is said of a remedy.
#[derive(Default)]
pub struct Advice {
    /// What to do, in a sentence.
    pub summary: Text,
    pub notes: Vec<Text>,
    /// HCL to write by hand, where there are no edits.
    pub snippet: Option<Text>,
}

/// The fix as a report has it.
pub fn worded<R, A>(fix: findings::Fix<R, A>, advice: Advice, assumption: impl Fn(&A) -> Text) -> Fix {
    let Advice { summary, notes, snippet } = advice;
    let effects = fix.effects;
    let deposed =
        effects.deposed.into_iter().map(|(address, key)| Node::of(&address, &Phase::DestroyDeposed(key)).name);
    Fix {
        summary: with_harms(summary, &effects.harms),
        assumption: (!fix.assumptions.is_empty()).then(|| sentences(fix.assumptions.iter().map(assumption))),
        notes,
        locations: fix.locations,
        edits: fix.edits,
        patch: None,
        snippet,
        commands: fix.commands,
        destroys: effects.destroys.iter().map(ToString::to_string).chain(deposed).collect(),
        replaces: effects.replaces.iter().map(ToString::to_string).collect(),
        checked: fix.checked,
    }
}

/// Its value may be a secret. Terraform refuses the option until that is filled in, as it holds no second `=`.
pub fn unshown_variable(variable: &str) -> Text {
    text!("-var=<<{variable} as in your own command>>", variable = name(variable))
}

pub fn own_variables() -> Text {
    text!("Add any <-var> and <-var-file> options that your own command has.")
}

/// Harm is named in the first sentence, as that is all that some formats and some readers take in.
fn with_harms(summary: Text, harms: &[(Harm, Certainty)]) -> Text {
    if harms.is_empty() {
        return summary;
    }
    let mut pieces_left = summary.pieces().count();
    let clause = summary.map(|_, piece| {
        pieces_left -= 1;
        if pieces_left == 0 { piece.trim_end_matches('.') } else { piece }.into()
    });
    text!("{clause}, but this {harms}.", clause, harms = joined(harms.iter().map(harm), ", and "))
}

fn harm((harm, certainty): &(Harm, Certainty)) -> Text {
    let verb = |sure, unsure| if *certainty == Certainty::Inferred { unsure } else { sure };
    match harm {
        Harm::DeletesInUse { deleted, users } => text!(
            "{deletes} {deleted} while {users} still {use_} {them}",
            deletes = verb("deletes", "may delete"),
            deleted = list(deleted, 1),
            users = if users.is_empty() { text!("other objects") } else { list(users, 1) },
            use_ = agreeing(users.len(), "uses", "use"),
            them = agreeing(deleted.len(), "it", "them"),
        ),
        Harm::ReplacesMoved(moved) => text!(
            "{replaces} {moved}, which only moved",
            replaces = verb("replaces", "may replace"),
            moved = list(moved, 1)
        ),
        Harm::TakesHeldName(created) => text!(
            "{creates} {created} under {name} still held",
            creates = verb("creates", "may create"),
            created = listed(created),
            name = agreeing(created.len(), "a name that is", "names that are"),
        ),
        Harm::Duplicates(created) => text!(
            "{creates} a duplicate of {created}, which is refused or goes with the old {object}",
            creates = verb("creates", "may create"),
            created = listed(created),
            object = agreeing(created.len(), "object", "objects"),
        ),
        Harm::DestroysDependents(targets) => text!(
            "{destroys} whatever depends on {them}",
            destroys = verb("also destroys", "may also destroy"),
            them = agreeing(targets.len(), "it", "them"),
        ),
        Harm::Downtime(objects) => text!(
            "{leaves} you without {objects} until {they} made again",
            leaves = verb("leaves", "may leave"),
            objects = list(objects, 1),
            they = agreeing(objects.len(), "it is", "they are"),
        ),
    }
}
