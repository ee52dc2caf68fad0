//! Why creates and destroys wait for each other.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::roles::Roles;
use crate::evidence::Certainty;
use crate::findings::cycle::{has_holes, loop_through, provider, weakest};
use crate::findings::moves::{Rename, Shift};
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::behaviour::Switch;

/// The first that fits is given.
pub enum Cause {
    /// This provider is configured from something that changes in the same run.
    Provider(Address),
    Shift(Arc<Shift>, Option<Orders>),
    /// These objects have new addresses, and no `moved` block says so.
    Renamed(Vec<Rename>, Option<Orders>),
    /// An earlier apply left deposed objects of these instances.
    Leftovers(Vec<Address>),
    /// State says that one block depends on the other, and the configuration says the opposite.
    Reversed {
        dependent: Address,
        dependency: Address,
    },
    /// The destroys of these blocks wait for each other.
    DestroysLoop(Vec<Address>),
    /// With `keeps_setting`, a removed object has `create_before_destroy` from state, and no longer passes it on.
    MixedOrders {
        orders: Orders,
        keeps_setting: bool,
    },
    /// A destroy waits for what its provisioner names.
    Provisioner {
        waiter: Address,
        awaited: Address,
    },
    /// A paste is cut off before any loop shows, and has creates or deposed objects.
    FragmentWithCreates,
    FragmentOfDestroys,
    Unknown,
}

/// The blocks whose old objects go last, and those whose old objects go first.
pub struct Orders {
    pub last: Vec<Address>,
    pub first: Vec<Address>,
    /// Each block that goes last without saying so itself, with the dependent that it inherits the setting from.
    pub heirs: Vec<(Address, Address)>,
}

/// Lists start with the blocks of the loop through the first wait of the cut, which is the one that is drawn.
pub fn find(roles: &Roles, cut: &[u32]) -> (Cause, Certainty) {
    let drawn =
        loop_through(roles.component, cut.first().copied()).into_iter().map(|it| &roles.component.nodes[it as usize]);
    let drawn: FxHashSet<Address> =
        drawn.filter(|it| it.phase.destroys()).map(|it| it.address.without_keys()).collect();
    let orders = || orders(roles, &drawn);
    let by_provider = provider(roles.component).map(|it| (Cause::Provider(it.address.clone()), Certainty::Derived));
    by_provider
        .or_else(|| roles.shift.as_ref().map(|shift| (Cause::Shift(shift.clone(), orders()), shift.certainty())))
        .or_else(|| renamed(roles, orders()))
        .or_else(|| stale_state(roles))
        .or_else(|| mixed_orders(roles, orders()?))
        .or_else(|| provisioner(roles))
        .unwrap_or_else(|| (of_fragment(roles), Certainty::Inferred))
}

fn renamed(roles: &Roles, orders: Option<Orders>) -> Option<(Cause, Certainty)> {
    let is_sure = roles.facts.is_some() && roles.renames.iter().all(|rename| !rename.is_guess);
    let certainty = if is_sure { weakest(roles.component) } else { Certainty::Inferred };
    (!roles.renames.is_empty() && roles.leftovers.is_empty())
        .then(|| (Cause::Renamed(roles.renames.clone(), orders), certainty))
}

fn stale_state(roles: &Roles) -> Option<(Cause, Certainty)> {
    Some(match &roles.two_way[..] {
        _ if !roles.leftovers.is_empty() => {
            (Cause::Leftovers(roles.leftovers.iter().copied().cloned().collect()), Certainty::Derived)
        }
        [] | [_] => return None,
        [dependent, dependency] if roles.facts.is_some() => {
            (Cause::Reversed { dependent: dependent.clone(), dependency: dependency.clone() }, weakest(roles.component))
        }
        blocks => (Cause::DestroysLoop(blocks.to_vec()), Certainty::Inferred),
    })
}

fn orders(roles: &Roles, drawn: &FxHashSet<Address>) -> Option<Orders> {
    let drawn_first = |blocks: &[Address]| blocks.iter().sorted_by_key(|it| !drawn.contains(it)).cloned().collect_vec();
    let (last, first) = (drawn_first(&roles.destroyed_last), drawn_first(&roles.destroyed_first));
    let only_first: Vec<Address> = first.iter().filter(|block| !last.contains(block)).cloned().collect();
    let first = if only_first.is_empty() { first } else { only_first };
    let graph = roles.context.graph;
    let inherited = |block: &Address| {
        graph.resource(graph.block(block)?).filter(|it| it.create_before_destroy != Some(true))?;
        Some((block.clone(), Address::parse(&graph.forced_by(&block.block())?)))
    };
    let heirs = last.iter().filter_map(inherited).collect();
    (!last.is_empty() && !first.is_empty()).then_some(Orders { last, first, heirs })
}

fn mixed_orders(roles: &Roles, orders: Orders) -> Option<(Cause, Certainty)> {
    let names_are_recent = || roles.component.nodes.iter().any(|node| node.name.ends_with("(expand)"));
    let is_recorded = roles.context.named_release().map_or_else(names_are_recent, |it| it.has(Switch::StateRecordsCbd));
    let keeps_setting = is_recorded && roles.loses_any(&roles.destroyed_last);
    let cause = Cause::MixedOrders { orders, keeps_setting };
    Some((cause, weakest(roles.component)))
}

fn provisioner(roles: &Roles) -> Option<(Cause, Certainty)> {
    let wait = roles.provisioner_waits().max_by_key(|wait| wait.certainty)?;
    let [waiter, awaited] = [wait.from, wait.to].map(|node| roles.component.nodes[node as usize].address.clone());
    let certainty = if wait.references.is_empty() { Certainty::Inferred } else { wait.certainty };
    Some((Cause::Provisioner { waiter, awaited }, certainty))
}

/// The usual cause for the kinds of step that are left.
fn of_fragment(roles: &Roles) -> Cause {
    let nodes = &roles.component.nodes;
    let is_deposed = |node: &Node| matches!(node.phase, Phase::DestroyDeposed(_));
    if nodes.len() < 2 || !has_holes(roles.component) {
        Cause::Unknown
    } else if nodes.iter().any(|node| node.is_change() || is_deposed(node)) {
        Cause::FragmentWithCreates
    } else if nodes.iter().all(|node| node.phase.destroys() && node.address.is_managed()) {
        Cause::FragmentOfDestroys
    } else {
        Cause::Unknown
    }
}
