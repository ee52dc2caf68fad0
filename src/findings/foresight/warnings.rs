//! What a change will cost although Terraform accepts it.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::edit::Declared;
use crate::evidence::Certainty;
use crate::findings::moves::{self, Assumption, Remedy, Rename, Shift, Shifts};
use crate::findings::{Context, Finding, collision};
use crate::foresee::Forecast;
use crate::model::plan::Action;
use crate::source::Location;
use crate::terraform::address::{Address, Object};
use crate::terraform::release::Release;

pub enum Warning<'a> {
    Moved(Box<Moved>),
    Collision(Box<collision::Finding<'a>>, Release),
}

/// The subject is the objects that would be destroyed although they are meant to stay.
pub type Moved = Finding<Vec<Address>, Cause, Remedy, Assumption>;

pub enum Cause {
    /// Unless `replaces`, the objects are updated to stand for other items, and only the last ones are destroyed.
    Shifted {
        shift: Arc<Shift>,
        replaces: bool,
    },
    Renamed(Vec<Rename>),
}

/// `cycling` are the blocks in the cycles that are reported, whose findings tell of the same causes.
pub fn find<'a>(context: &Context<'a>, forecast: &'a Forecast, cycling: &FxHashSet<String>) -> Vec<Warning<'a>> {
    let mut all = shifted(context, forecast);
    all.extend(renamed(context, forecast));
    all.retain(|warning| {
        !warning.subject.is_empty() && !warning.subject.iter().any(|it| cycling.contains(&it.block()))
    });
    let collisions = collision::in_plan(context, &forecast.sure)
        .into_iter()
        .map(|it| Warning::Collision(it.into(), context.release()));
    all.into_iter().map(|it| Warning::Moved(it.into())).chain(collisions).collect()
}

fn with(forecast: &Forecast, is_wanted: impl Fn(Action) -> bool) -> impl Iterator<Item = &Address> {
    let changes =
        forecast.sure.changes.iter().filter(move |change| change.deposed.is_none() && is_wanted(change.action));
    changes.filter_map(|change| change.address.as_ref())
}

fn shifted(context: &Context, forecast: &Forecast) -> Vec<Moved> {
    let destroyed = with(forecast, |action| action == Action::Delete || action.replaces()).collect_vec();
    if !destroyed.iter().copied().any(Address::is_counted) {
        return Vec::new();
    }
    let warning = |shift: &Arc<Shift>| {
        let has_moved = |old: usize| matches!(shift.new_index.get(old), Some(&Some(new)) if new != old);
        let lost = destroyed.iter().filter(|address| shift.index_of(address).is_some_and(|(_, old)| has_moved(old)));
        Finding {
            subject: lost.map(|&address| address.clone()).collect(),
            cause: Cause::Shifted {
                shift: shift.clone(),
                replaces: with(forecast, Action::replaces).any(|it| shift.index_of(it).is_some()),
            },
            certainty: shift.certainty(),
            location: shift.counters.iter().find_map(|counter| own_block(context, counter)),
            fixes: vec![moves::move_items(context, shift)],
            prevention: Some(moves::use_for_each(context, shift)),
        }
    };
    Shifts::find(context, Some(&forecast.stored.state), Some(&forecast.sure)).iter().map(warning).collect()
}

fn renamed(context: &Context, forecast: &Forecast) -> Option<Moved> {
    let renames = moves::renames_in(context, Some(&forecast.stored.state), &forecast.sure, &forecast.look_alikes);
    let gone = with(forecast, |action| action == Action::Delete);
    Some(Finding {
        subject: gone.filter(|old| Rename::follow_any(&renames, old).is_some()).cloned().collect(),
        certainty: Certainty::Inferred,
        location: own_block(context, &renames.first()?.to),
        fixes: vec![moves::move_renamed(context, &renames)],
        cause: Cause::Renamed(renames),
        prevention: None,
    })
}

/// The block of an address, or else the innermost call around it that is in the user's own files.
fn own_block(context: &Context, address: &Address) -> Option<Location> {
    let calls = (1..=address.module.len()).rev();
    let calls =
        calls.map(|depth| Address { module: address.module[..depth].to_vec(), object: Object::Module, key: None });
    let declared = [address.clone()].into_iter().chain(calls).filter_map(|it| Declared::find(context.config?, &it));
    declared.map(|declared| declared.header()).find(|location| !location.downloaded)
}
