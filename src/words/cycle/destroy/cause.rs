//! Why creates and destroys wait for each other.

use itertools::Itertools;

use crate::findings::cycle::destroy::{Bug, Cause, Finding, Orders};
use crate::findings::cycle::weakest;
use crate::graph::Component;
use crate::report::{self, Address, Certainty, Piece, Text};
use crate::terraform::behaviour::Switch;
use crate::words::cycle::{Claim, provider};
use crate::words::{agreeing, listed, moves, sentences, text};

const MIXED: &str = "<create_before_destroy> holds for only part of what is destroyed";
const MISSING: &str = "Too much of the error is missing to be sure.";

pub fn cause(finding: &Finding, component: &Component) -> Claim {
    let bug = finding.subject.bug.as_ref();
    let mut claim = match (known(&finding.cause, component), bug) {
        (Some((cause, headline, why)), _) => Claim { cause: Some(cause), headline, explanation: vec![why] },
        (None, Some(bug)) => {
            let headline = text!("a bug that {release} fixed", release = bug.fixed_in);
            Claim { cause: Some(report::Cause::CoreBug), headline, explanation: Vec::new() }
        }
        (None, None) => Claim {
            cause: None,
            headline: text!("creates and destroys wait for each other"),
            explanation: vec![text!(
                "Terraform destroys in the opposite order to the one in which it creates, and here the two orders \
                 meet. The inputs do not show why."
            )],
        },
    };
    claim.explanation.extend(bug.map(fixed_bug));
    claim
}

/// The code, the headline and what happened.
fn known(cause: &Cause, component: &Component) -> Option<(report::Cause, Text, Text)> {
    let names = |addresses: &[Address]| short(component, addresses);
    let name = |address: &Address| short(component, std::slice::from_ref(address));
    let reversed = |what: Text| {
        let why =
            text!("{what} Terraform obeys both the old order and the new one until an apply updates state.", what);
        (report::Cause::StaleState, text!("state still holds a dependency that now runs the other way"), why)
    };
    Some(match cause {
        Cause::Provider(address) => (
            report::Cause::ProviderDependency,
            text!("{provider} is configured from something that changes in the same run", provider = provider(address)),
            text!(
                "Even a destroy needs its provider. The configuration of {provider} waits for objects that this run \
                 changes, and those changes in turn wait for a step that needs that provider.",
                provider = provider(address)
            ),
        ),
        Cause::Shift(shift, mixed) => (
            report::Cause::IndexShift,
            moves::what_shifted(shift),
            sentences([Some(moves::why_shifted(shift)), mixed.as_ref().map(|it| orders(it, component))]),
        ),
        Cause::Leftovers(instances) => (
            report::Cause::StaleState,
            text!("an earlier apply left a deposed {instance} in state", instance = name(&instances[0])),
            text!(
                "An earlier apply replaced {instances} and stopped before it destroyed the old {objects}. A deposed \
                 object is always destroyed last, whatever the configuration now says, while something that it \
                 depends on is destroyed first.",
                instances = names(instances),
                objects = agreeing(instances.len(), "object", "objects")
            ),
        ),
        Cause::Reversed { dependent, dependency } => {
            let (dependent, dependency) = (name(dependent), name(dependency));
            let headline = text!("state still says that {dependent} depends on {dependency}", dependent, dependency);
            let (cause, _, why) = reversed(text!(
                "The configuration now says that {dependency} depends on {dependent}.",
                dependent,
                dependency
            ));
            (cause, headline, why)
        }
        Cause::DestroysLoop(blocks) => reversed(text!(
            "The destroys of {blocks} wait for each other, as they do once a reference between them is turned round.",
            blocks = names(blocks)
        )),
        Cause::Renamed(renames, mixed) => (
            if mixed.is_some() { report::Cause::CbdMismatch } else { report::Cause::Other },
            moves::what_renamed(renames),
            sentences([Some(moves::why_renamed(renames)), mixed.as_ref().map(|it| orders(it, component))]),
        ),
        Cause::MixedOrders { orders: mixed, keeps_setting } => {
            let kept = "An object that is removed keeps the setting that state recorded, but no longer passes it on.";
            let why = sentences([Some(orders(mixed, component)), keeps_setting.then(|| text!("{kept}", kept))]);
            let headline = match (&mixed.last[0], &mixed.first[0]) {
                (last, first) if last == first => text!("{MIXED}", MIXED),
                (last, first) => text!(
                    "<create_before_destroy> holds for {last}, but not for {first}",
                    last = name(last),
                    first = name(first)
                ),
            };
            (report::Cause::CbdMismatch, headline, why)
        }
        Cause::Provisioner { waiter, awaited } => (
            report::Cause::Other,
            text!("the destroy of {waiter} needs a value that comes after it", waiter = name(waiter)),
            text!(
                "Before 0.13, a destroy waits for all that its provisioners name (up to 0.11, its <count> too). Here \
                 {waiter} needs {awaited}, which is only ready after that destroy.",
                waiter = name(waiter),
                awaited = if awaited == waiter { text!("its own replacement") } else { name(awaited) }
            ),
        ),
        Cause::FragmentWithCreates => {
            let why = "Creates and destroys most often loop because some old objects go after their replacements and \
                       others before.";
            (report::Cause::CbdMismatch, text!("{MIXED}", MIXED), sentences([why, MISSING]))
        }
        Cause::FragmentOfDestroys => {
            let why = "All the steps that are left are destroys, which go by the dependencies that state recorded.";
            (report::Cause::StaleState, text!("dependencies in state form a loop"), sentences([why, MISSING]))
        }
        Cause::Unknown => return None,
    })
}

/// Without the module that all steps share, which the report says once.
fn short(component: &Component, addresses: &[Address]) -> Text {
    let is_shared = component.nodes.iter().map(|node| &node.address.module).all_equal();
    let module = |address: &Address| if is_shared { Vec::new() } else { address.module.clone() };
    listed(addresses.iter().map(|address| Address { module: module(address), ..address.clone() }))
}

fn orders(Orders { last, first, heirs }: &Orders, component: &Component) -> Text {
    let name = |address| short(component, std::slice::from_ref(address));
    let inherits =
        |(heir, holder)| text!("{heir} inherits the setting from {holder}", heir = name(heir), holder = name(holder));
    let inherited = (!heirs.is_empty()).then(|| {
        let all = listed(heirs.iter().map(|(heir, holder)| inherits((heir, holder))));
        text!(" {all}, as it spreads to all that a block depends on.", all)
    });
    text!(
        "With <create_before_destroy>, the old {last} {are} destroyed last. But {first} {seem} destroyed first, so \
         each waits for the other.{inherited}",
        inherited,
        last = short(component, last),
        are = agreeing(last.len(), "is", "are"),
        first = short(component, first),
        seem = match weakest(component) {
            Certainty::Inferred => agreeing(first.len(), "seems to be", "seem to be"),
            _ => agreeing(first.len(), "is", "are"),
        }
    )
}

fn fixed_bug(bug: &Bug) -> Text {
    text!(
        "Before {version}, Terraform {what}.{doubt}",
        version = Text::of(Piece::Words, bug.fixed_in.number()),
        what = match bug.switch {
            Switch::MisordersCbdDependents => {
                "misordered resources that depend on one with <create_before_destroy> (#11753)"
            }
            Switch::ModuleEndAwaitsDestroys => "made the end of a module wait for its destroys (#26186)",
            Switch::RemovalLosesCbd => "did not keep <create_before_destroy> for every object that is removed",
            Switch::DestroysLoopAcrossProviders => {
                "ordered destroys across providers even where that made a loop (#31857, #31917)"
            }
            _ => "added needless waits between destroys, also across modules (#22976, #22937)",
        },
        doubt = (!bug.is_confirmed).then_some(" An upgrade may end this cycle.")
    )
}
