//! Objects that are replaced only because their address changed: a list shifted, or a block or key was renamed.
//!
//! Cycles, replacements, collisions and warnings all find them here, and offer the same fixes.

mod fix;
mod from_plan;
mod from_state;
mod rename;
mod shift;
mod shifts;

pub use fix::{Assumption, Remedy, move_items, move_renamed, moved_blocks, use_for_each};
pub use rename::{Rename, namesake, renames, renames_in};
pub use shift::{Basis, Shift};
pub use shifts::Shifts;
