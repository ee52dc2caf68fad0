//! What is said of a destroy that was refused.

use super::collision::prefix_limit;
use super::fix::{Advice, worded};
use super::{Worded, agreeing, keyword, list, listed, moves, name, sentences, text};
use crate::findings::in_use::{Assumption, Cause, CauseIsGuessed, Finding, Fix, Remedy, Subject};
use crate::providers::Naming;
use crate::report::{self, Certainty, Code, Detail, InUse, Node, Phase, Text};
use crate::terraform::release::Tool;

/// The objects of a finding, as its sentences name them.
struct Names {
    object: Text,
    users: Text,
    /// "uses" or "use".
    uses: &'static str,
}

pub fn finding(found: Finding) -> report::Finding {
    let Finding { subject, cause, certainty, location, fixes, .. } = found;
    let names = names(&subject);
    let Names { object, users, uses } = &names;
    let why = cause.map(|cause| match cause {
        Cause::ReplacedTooEarly => "its replacement destroys the old object first",
        Cause::RemovedTooEarly => "it is removed before its users are changed",
        Cause::NoDependency => "Terraform knows of no dependency on it",
        Cause::StillOnOldObject => "not everything has moved to the new object",
        Cause::HeldOutside => "of something outside this state",
    });
    let hedge = (certainty == Certainty::Inferred).then_some("probably ");
    let why = why.map(|why| text!(", {hedge}because {why}", hedge, why));
    let is_shown = subject.users.iter().any(|user| user.is_seen) && cause != Some(Cause::HeldOutside);
    let holder = if is_shown { text!("{users} still {uses}", users, uses) } else { text!("something still uses") };
    let is_old = cause == Some(Cause::StillOnOldObject) && subject.object.address.is_some();
    let usual = (!subject.user_types.is_empty())
        .then(|| text!("What holds such an object: {kinds}.", kinds = list(subject.user_types.iter().map(name), 4)));
    let missing_waits = missing_waits(&subject, cause);
    report::Finding {
        code: Code::InUse,
        headline: text!(
            "{old}{object} cannot be destroyed while {holder} it{why}",
            old = is_old.then_some("the old "),
            object,
            holder,
            why
        ),
        explanation: vec![sentences([Some(explanation(cause, &names)), usual])],
        certainty,
        predicted: false,
        root: None,
        location,
        fixes: fixes.into_iter().map(|it| fix(it, &subject, &names)).collect(),
        prevention: None,
        detail: Detail::InUse(InUse {
            address: subject.object.address.as_ref().map(ToString::to_string),
            used_by: subject.users.iter().map(|user| user.address.to_string()).collect(),
            missing_waits,
            cause: cause.map(|cause| match cause {
                Cause::ReplacedTooEarly => "destroy-before-create",
                Cause::RemovedTooEarly => "removed-before-users",
                Cause::NoDependency => "no-dependency",
                Cause::StillOnOldObject => "old-object-in-use",
                Cause::HeldOutside => "held-outside",
            }),
        }),
    }
}

pub fn gap(_: CauseIsGuessed, tool: Tool) -> report::Gap {
    report::Gap {
        summary: text!("The error does not say why the object was to go, and gives no address for what uses it."),
        remedy: text!(
            "Give the whole output of the apply, the configuration and a fresh state: `{tool} state pull >> state.json`, \
             then `tfknot apply.txt . state.json`.",
            tool
        ),
    }
}

fn names(Subject { object, users, .. }: &Subject) -> Names {
    Names {
        object: match (&object.address, &object.type_name) {
            (Some(address), _) => address.text(),
            (None, Some(kind)) => text!("an object of type {kind}", kind = name(kind)),
            (None, None) => text!("an object"),
        },
        users: if users.is_empty() {
            text!("whatever uses it")
        } else {
            listed(users.iter().map(|user| &user.address))
        },
        uses: agreeing(users.len(), "uses", "use"),
    }
}

/// The steps that the destroy should have waited for.
fn missing_waits(subject: &Subject, cause: Option<Cause>) -> Vec<(String, String)> {
    let lacks_wait = matches!(cause, Some(Cause::ReplacedTooEarly | Cause::RemovedTooEarly | Cause::NoDependency));
    let Some(address) = subject.object.address.as_ref().filter(|_| lacks_wait) else { return Vec::new() };
    let step = |address, is_destroy| Node::of(address, if is_destroy { &Phase::Destroy } else { &Phase::Plain }).name;
    subject.users.iter().map(|user| (step(address, true), step(&user.address, user.goes))).collect()
}

fn explanation(cause: Option<Cause>, Names { users, .. }: &Names) -> Text {
    match cause {
        None => text!(
            "The destroy has to wait until its users have let go, and the error alone cannot tell why it did not. \
             Unless an object has <create_before_destroy>, Terraform destroys it first and changes its users afterwards."
        ),
        Some(Cause::ReplacedTooEarly) => text!(
            "The destroy should wait for the change to {users}. Terraform does the opposite: it destroys the old object, \
             makes the new one, and only then passes that on. Every apply will stop at the first step.",
            users
        ),
        Some(Cause::RemovedTooEarly) => text!(
            "The destroy should wait for the change to {users}. Terraform does the opposite: it destroys an object that \
             is removed before it changes those that depended on it. Every apply will stop at the first step.",
            users
        ),
        Some(Cause::NoDependency) => text!(
            "The destroy should wait for {users}. No reference leads from there to it, as when an id is written out or \
             looked up, so Terraform puts the two in no order.",
            users
        ),
        Some(Cause::StillOnOldObject) => text!(
            "<create_before_destroy> made the new object, and the old one stays in state as deposed. Each apply will try \
             again to destroy it."
        ),
        Some(Cause::HeldOutside) => text!(
            "Terraform can order only what this state holds. The user may have been made by hand, by another \
             configuration, or by a service for its own needs, as a network interface or a load balancer often is."
        ),
    }
}

fn fix(fix: Fix, subject: &Subject, Names { object, users, .. }: &Names) -> report::Fix {
    let mut advice = Advice::default();
    let mut note = |note: &dyn Worded| advice.notes.push(note.text());
    advice.summary = match &fix.remedy {
        Remedy::CreateFirst { prefixed, naming } => {
            let prefix = |(block, naming): &(_, Naming)| {
                Some(text!("`{prefix}` on {block}", prefix = keyword(naming.prefix?), block))
            };
            let free_name = match naming {
                Some(Naming { prefix: Some(prefix), argument, .. }) if fix.edits.is_empty() => {
                    advice.snippet = Some(text!("{prefix} = <<the start of its name>>\n\n", prefix = keyword(prefix)));
                    Some(text!(
                        ", with `{prefix}` in place of any `{argument}`",
                        prefix = keyword(prefix),
                        argument = keyword(argument)
                    ))
                }
                Some(naming) => Some(text!(", and give the new object another `{it}`", it = keyword(naming.argument))),
                None if prefixed.is_empty() => None,
                None => Some(text!(", with {prefixes}", prefixes = listed(prefixed.iter().filter_map(prefix)))),
            };
            note(&"The new object is then made first, its users move to it, and the old one goes last.");
            if fix.locations.is_empty() {
                naming.and_then(prefix_limit).iter().for_each(|limit| note(limit));
                note(
                    &"The two exist at once, so they need different names. So does anything that it depends on and that \
                       is replaced too, as the setting passes on.",
                );
            }
            if fix.edits.is_empty() {
                let setting = text!("lifecycle {{\n  create_before_destroy = true\n}}\n");
                advice.snippet = Some(advice.snippet.take().into_iter().chain([setting]).collect());
            }
            let block =
                subject.object.address.as_ref().map_or_else(|| text!("its block"), |it| it.without_keys().text());
            text!("Set <create_before_destroy> on {block}{free_name}.", block, free_name)
        }
        Remedy::Move(remedy) => {
            let moving = moves::advice(remedy);
            moving.notes.iter().for_each(|it| note(it));
            moving.summary
        }
        Remedy::ReplaceUsers => text!("Replace {users} along with it.", users),
        Remedy::ReleaseFirst if fix.commands.is_empty() => {
            note(&"In the first apply, keep the object as it was and change only the references to it.");
            text!(
                "Take two applies: first have {users} let go of it, and then make the change that destroys it.",
                users
            )
        }
        Remedy::ReleaseFirst => {
            note(&"Read that plan: it must not destroy the object.");
            text!("Apply the change to {users} alone, and then the rest.", users)
        }
        Remedy::DestroyUsersFirst => text!("Destroy {users} first, and then run your command again.", users),
        Remedy::Refer => {
            note(&"Terraform orders destroys by what state records, so apply that before the change that destroys it.");
            note(
                &"If the object is replaced and its user stays, it also needs <create_before_destroy> and a free name.",
            );
            text!("Have {users} refer to {object}, in place of its id or name, or stop using it.", users, object)
        }
        Remedy::Repoint => {
            note(&"Look for <ignore_changes>, an id that is written out, and users in other states or made by hand.");
            text!("Move {users} to the new object, and apply again.", users)
        }
        Remedy::FindHolder => {
            note(&"If the error gives the id of what holds it, start there.");
            note(&"A service may let go by itself some minutes after its own resource is destroyed.");
            text!("Find what holds it in the provider's console, detach or delete that, and run your command again.")
        }
    };
    worded(fix, advice, |assumption| match assumption {
        Assumption::Moves(assumption) => moves::assumption(assumption),
        Assumption::Replaced => text!("The plan says that it must be replaced."),
        Assumption::Removed => text!("The plan says that it will be destroyed, and that its user will be updated."),
        Assumption::UnusedHere => text!("Nothing that stays in this state uses it, as in a full destroy."),
    })
}
