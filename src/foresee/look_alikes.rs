//! Objects that are destroyed while one just like them is created, as when a block was renamed.

use itertools::Itertools;

use super::compare::Difference;
use crate::model::plan::{Action, Change};
use crate::terraform::address::Address;

/// Each that goes is compared with each that comes, up to this many pairs for one type.
const MOST_PAIRS: usize = 2500;

/// The old and the new address of each. An instance that is `imported` counts as new, since the old address still
/// destroys the object. `differences` compares an old object with a new instance.
pub fn find(
    changes: &[Change],
    imported: &[Address],
    differences: impl Fn(&Address, &Address) -> Option<(Vec<Difference>, bool)>,
) -> Vec<(Address, Address)> {
    let with = |action| {
        let current = changes.iter().filter(move |change| change.action == action && change.deposed.is_none());
        current.filter_map(|change| change.address.as_ref())
    };
    let created = with(Action::Create).chain(imported).unique().into_group_map_by(|address| address.type_name());
    let (mut found, mut is_telling) = (Vec::new(), false);
    for (type_name, gone) in with(Action::Delete).into_group_map_by(|address| address.type_name()) {
        let Some(created) = created.get(&type_name).filter(|created| created.len() * gone.len() <= MOST_PAIRS) else {
            continue;
        };
        let alike = gone.iter().cartesian_product(created).filter_map(|(&old, &new)| {
            let (differences, has_known_text) = differences(old, new)?;
            // What refers to another renamed object is not known yet.
            differences.iter().all(|it| it.after.is_after_apply() || it.after.is_null() && !it.is_sure).then_some((
                old,
                new,
                has_known_text,
            ))
        });
        let alike = alike.collect_vec();
        // Among several that are alike, the one with the same name and key.
        let closeness = |&&(old, new, _): &&(&Address, &Address, bool)| (old.object == new.object, old.key == new.key);
        let best = |of: &dyn Fn(&(&Address, &Address, bool)) -> bool| {
            alike.iter().filter(|pair| of(pair)).max_set_by_key(closeness)
        };
        for pair @ &(old, new, has_known_text) in &alike {
            if best(&|other| other.0 == old) == [pair] && best(&|other| other.1 == new) == [pair] {
                found.push((old.clone(), new.clone()));
                is_telling |= has_known_text;
            }
        }
    }
    found.retain(|_| is_telling);
    found.sort();
    found
}
