//! Cycles between creates and destroys.

mod cause;
mod fix;

pub use cause::cause;
pub use fix::fix;
