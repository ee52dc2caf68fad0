//! How `create_before_destroy` spreads from the blocks that set it.

use super::behaviour::Switch;
use super::ordering::{self, Link, Step};
use super::release::Release;

/// Passes the setting from each of `holders` to all that it waits for, by any path.
///
/// `inherit(node, holder)` records that a node takes the setting from that holder, and returns whether that is news.
pub fn spread<Nodes: IntoIterator<Item = u32>>(
    holders: impl IntoIterator<Item = u32>,
    awaited: impl Fn(u32) -> Nodes,
    mut inherit: impl FnMut(u32, u32) -> bool,
) {
    let mut stack: Vec<_> = holders.into_iter().map(|holder| (holder, holder)).collect();
    while let Some((node, holder)) = stack.pop() {
        stack.extend(awaited(node).into_iter().filter(|&next| inherit(next, holder)).map(|next| (next, holder)));
    }
}

/// The ways in which the setting passes along one wait of the apply graph.
#[derive(Clone, Copy)]
pub struct Passes {
    pub to_awaited: bool,
    pub to_waiter: bool,
}

/// The wait is taken as Terraform first adds it, before the setting turns it round.
pub fn in_apply_graph(release: Release, waiter: Step, awaited: Step) -> Passes {
    let spreads = release.has(Switch::CbdSpreadsInApplyGraph);
    Passes { to_awaited: spreads, to_waiter: spreads && waiter.destroys() && awaited.destroys() }
}

/// Whether one of two linked steps is a destroy that goes first, although the other would have put it last.
pub fn would_have_spread(release: Release, dependent: Step, dependency: Step, link: Link) -> bool {
    let waits = ordering::between(release, dependent, dependency, link);
    let (first, last) = (Step::Destroy { last: false }, Step::Destroy { last: true });
    let holds = |step, says: bool| step == last || step == Step::Change && says;
    let spreads = |(waiter, waiter_holds), (awaited, awaited_holds)| {
        let passes = in_apply_graph(release, waiter, awaited);
        (passes.to_awaited && waiter_holds && awaited == first)
            || (passes.to_waiter && awaited_holds && waiter == first)
    };
    let [dependent, dependency] =
        [(dependent, holds(dependent, link.dependent_says_cbd)), (dependency, holds(dependency, false))];
    (waits.forward.is_some() && spreads(dependent, dependency))
        || (waits.backward.is_some() && spreads(dependency, dependent))
}
