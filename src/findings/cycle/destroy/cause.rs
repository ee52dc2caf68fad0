//! Causes of cycles between creates and destroys.

use itertools::Itertools;

use super::core_bugs;
use crate::evidence::Certainty;
use crate::findings::cycle::destroy::tangle::Tangle;
use crate::findings::cycle::diagnosis::{Diagnosis, has_holes, provider, provider_in_words, weakest};
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::release::Release;
use crate::untyped::Cause;
use crate::words::counting::{agreeing, listed};

const MISMATCH: &str = "create_before_destroy holds for only part of what is destroyed";

/// `release` is the one that failed, if an input tells it.
pub fn between_destroys(tangle: &Tangle, release: Option<Release>) -> Diagnosis {
    let mut diagnosis = (provider_dependency(tangle))
        .or_else(|| index_shift(tangle))
        .or_else(|| leftovers(tangle))
        .or_else(|| reversed_dependency(tangle))
        .or_else(|| mismatch(tangle, release))
        .or_else(|| destroy_provisioner(tangle))
        .or_else(|| from_fragment(tangle))
        .unwrap_or_else(|| {
            Diagnosis::unknown(
                "creates and destroys wait for each other",
                "Terraform destroys in the opposite order to the one in which it creates, and here the two orders \
                 meet. The inputs do not show why.",
            )
        });
    core_bugs::add_to(&mut diagnosis, tangle, release);
    diagnosis
}

/// Names without the module that they all share: the report says it once.
fn short<'a>(tangle: &Tangle, addresses: impl IntoIterator<Item = &'a Address>) -> String {
    let shared = tangle.component.nodes.iter().map(|node| &node.address.module).all_equal();
    listed(
        addresses.into_iter().map(|address| Address {
            module: if shared { Vec::new() } else { address.module.clone() },
            ..address.clone()
        }),
    )
}

fn provider_dependency(tangle: &Tangle) -> Option<Diagnosis> {
    let provider = provider_in_words(&provider(tangle.component)?.address);
    Some(Diagnosis::new(
        Cause::ProviderDependency,
        Certainty::Derived,
        &format!("{provider} is configured from something that changes in the same run"),
        format!(
            "Even a destroy needs its provider. The configuration of {provider} waits for objects that this run \
             changes, and those changes in turn wait for a step that needs that provider."
        ),
    ))
}

fn index_shift(tangle: &Tangle) -> Option<Diagnosis> {
    let shift = tangle.shift.as_ref()?;
    let list = shift.list.as_ref().map_or("a counted list", |list| &list.name);
    let index = |index: usize| format!("[{index}]");
    let moved =
        shift.new_index.iter().enumerate().filter_map(|(old, new)| new.filter(|&new| new != old).map(|new| (old, new)));
    let mut story = match shift.removed().next() {
        _ if !shift.matched => format!(
            "Item {} is destroyed while item {} changes, as happens when an earlier item leaves the list and the rest \
             move up.",
            index(shift.new_index.len() - 1),
            listed(shift.removed().take(1).map(index))
        ),
        _ => format!(
            "Terraform tells counted instances apart by position alone. In the list, {}, but state still has the old \
             order, so objects that should stay are changed or destroyed.",
            listed(moved.map(|(old, new)| format!("the item that was [{old}] is now [{new}]")))
        ),
    };
    story.extend(mixed_orders(tangle).map(|sentence| format!(" {sentence}")));
    let what = if shift.removed().next().is_some() { "an item was removed from" } else { "items were moved in" };
    let certainty = if shift.matched { Certainty::Derived } else { Certainty::Inferred };
    Some(Diagnosis::new(Cause::IndexShift, certainty, &format!("{what} {list}"), story))
}

fn leftovers(tangle: &Tangle) -> Option<Diagnosis> {
    let addresses: Vec<&Address> = tangle.leftovers.iter().map(|node| &node.address).unique().collect();
    let names = short(tangle, addresses.iter().copied());
    let explanation = format!(
        "An earlier apply replaced {names} and stopped before it destroyed the old {}. A deposed object is always \
         destroyed last, whatever the configuration now says, while something that it depends on is destroyed first.",
        agreeing(addresses.len(), "object", "objects")
    );
    (!addresses.is_empty()).then(|| {
        Diagnosis::new(
            Cause::StaleState,
            Certainty::Derived,
            "an earlier apply left a deposed object in state",
            explanation,
        )
    })
}

fn reversed_dependency(tangle: &Tangle) -> Option<Diagnosis> {
    let (certainty, what) = match (&tangle.two_way[..], tangle.facts) {
        ([] | [_], _) => return None,
        ([was, now], Some(_)) => {
            let (was, now) = (short(tangle, [was]), short(tangle, [now]));
            (
                weakest(tangle.component),
                format!("State says that {was} depends on {now}, and the configuration now says the opposite."),
            )
        }
        (blocks, _) => {
            let what = format!(
                "The destroys of {} wait for each other, as they do once a reference between them is turned round.",
                short(tangle, blocks)
            );
            (Certainty::Inferred, what)
        }
    };
    let explanation =
        format!("{what} Terraform obeys both the old order and the new one until an apply updates state.");
    Some(Diagnosis::new(
        Cause::StaleState,
        certainty,
        "state still holds a dependency that now runs the other way",
        explanation,
    ))
}

fn mismatch(tangle: &Tangle, release: Option<Release>) -> Option<Diagnosis> {
    let mut explanation = mixed_orders(tangle)?;
    // Before 0.13, state does not record the setting.
    let names_are_recent = || tangle.component.nodes.iter().any(|node| node.name.ends_with("(expand)"));
    if let Some(rekey) = tangle.rekeys.first() {
        explanation += &format!(" All of {} is destroyed because it is now called {}.", rekey.from, rekey.to);
    } else if release.map_or_else(names_are_recent, |release| release.since(0, 13, 0))
        && tangle.leaving.iter().any(|address| tangle.destroyed_last.contains(&address.without_keys()))
    {
        explanation += " An object that is removed keeps the setting that state recorded, but no longer passes it on.";
    }
    Some(Diagnosis::new(Cause::CbdMismatch, weakest(tangle.component), MISMATCH, explanation))
}

/// For a paste that is cut off before any loop shows: the usual cause for the kinds of step that are left.
fn from_fragment(tangle: &Tangle) -> Option<Diagnosis> {
    let nodes = &tangle.component.nodes;
    if nodes.len() < 2 || !has_holes(tangle.component) {
        return None;
    }
    let is_deposed = |node: &Node| matches!(node.phase, Phase::DestroyDeposed(_));
    let (cause, claim, why) = if nodes.iter().any(|node| node.is_change() || is_deposed(node)) {
        let why = "Creates and destroys most often loop because some old objects go after their replacements and \
                   others before.";
        (Cause::CbdMismatch, MISMATCH, why)
    } else if nodes.iter().all(|node| node.phase.destroys() && node.address.is_managed()) {
        let why = "All the steps that are left are destroys, which go by the dependencies that state recorded.";
        (Cause::StaleState, "dependencies in state form a loop", why)
    } else {
        return None;
    };
    Some(Diagnosis::new(
        cause,
        Certainty::Inferred,
        claim,
        format!("{why} Too much of the error is missing to be sure."),
    ))
}

fn destroy_provisioner(tangle: &Tangle) -> Option<Diagnosis> {
    let wait = tangle.provisioner_waits().max_by_key(|wait| wait.certainty)?;
    let [waiter, awaited] =
        [wait.from, wait.to].map(|node| short(tangle, [&tangle.component.nodes[node as usize].address]));
    let awaited = if awaited == waiter { "its own replacement".to_owned() } else { awaited };
    let explanation = format!(
        "Before 0.13, a destroy waits for all that its provisioners name (up to 0.11, its count too). Here {waiter} \
         needs {awaited}, which is only ready after that destroy."
    );
    let certainty = if wait.references.is_empty() { Certainty::Inferred } else { wait.certainty };
    Some(Diagnosis::new(
        Cause::Other,
        certainty,
        &format!("the destroy of {waiter} needs a value that comes after it"),
        explanation,
    ))
}

fn mixed_orders(tangle: &Tangle) -> Option<String> {
    let (last, first) = (&tangle.destroyed_last, &tangle.destroyed_first);
    let only_first: Vec<&Address> = first.iter().filter(|block| !last.contains(block)).collect();
    let first = if only_first.is_empty() { first.iter().collect() } else { only_first };
    let verb = match weakest(tangle.component) {
        Certainty::Inferred => agreeing(first.len(), "seems to be", "seem to be"),
        _ => agreeing(first.len(), "is", "are"),
    };
    (!last.is_empty() && !first.is_empty()).then(|| {
        format!(
            "With create_before_destroy, the old {} {} destroyed last. But {} {verb} destroyed first, so each waits \
             for the other.",
            short(tangle, last),
            agreeing(last.len(), "is", "are"),
            short(tangle, first),
        )
    })
}
