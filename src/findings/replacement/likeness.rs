//! Which replacements have one reason, and are told once.

use std::sync::Arc;

use super::{Cause, Forcing};
use crate::findings::moves::Shift;
use crate::model::plan::{Change, Path, Value};
use crate::terraform::address::Address;

/// What replacements have in common that are told as one.
#[derive(PartialEq, Eq, Hash)]
pub enum Likeness<'f> {
    Moves(Option<*const Shift>),
    /// The same block, and the same block at the start of the chain.
    Blocks(Option<String>, Option<String>, &'f [String]),
    /// The same type, and the same values before and after.
    Values(Option<&'f str>, Vec<(&'f Path, &'f Value, &'f Value)>),
    Type(Option<&'f str>, &'f [String]),
}

/// `is_far` holds for so late a finding that nobody reads it, and then all those of a type are alike.
pub fn likenesses<'f>(
    change: &'f Change,
    forcing: &'f Forcing,
    root: &Change,
    shift: Option<&Arc<Shift>>,
    is_far: bool,
) -> Vec<Likeness<'f>> {
    let block = |change: &Change| change.address.as_ref().map(Address::block);
    let values = forcing.differences.iter().map(|it| (&it.path, &it.before, &it.after));
    let has_values =
        forcing.cause == Cause::Changed && forcing.differences.iter().any(|it| it.after.hidden().is_some());
    match forcing.cause {
        Cause::Renamed | Cause::IndexShift => vec![Likeness::Moves(shift.map(Arc::as_ptr))],
        _ if is_far => vec![Likeness::Type(change.type_name(), &forcing.attributes)],
        // Each takes a command of its own.
        Cause::Tainted => Vec::new(),
        _ => {
            let by_values = has_values.then(|| Likeness::Values(change.type_name(), values.collect()));
            [Likeness::Blocks(block(change), block(root), &forcing.attributes)].into_iter().chain(by_values).collect()
        }
    }
}
