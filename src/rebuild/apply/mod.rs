//! The graph of creates and destroys that Terraform builds from a plan.

mod across_providers;
mod actions;
mod blocks;
mod connect;
mod facts;
mod fit;
mod fitted;
mod gather;
mod graph;
mod moves;
mod part;
mod partial;
mod passes;
mod refresh;
mod stored;

pub use crate::terraform::refresh::Refresh;
pub use blocks::Blocks;
pub use facts::{Facts, Fate, Instance};
pub use fit::fit;
pub use fitted::{Fitted, Undecided};
pub use graph::TooLarge;
pub use part::Parts;
pub use partial::{configured_waits, stored_waits};
pub use stored::Stored;
