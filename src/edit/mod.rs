//! The editor of HCL. It yields text edits, lays out the lines that it touches, and leaves the rest as it is.
//!
//! Find a block with [`Declared`], ask it for [`Edits`], and turn those into text edits with [`Edits::by_file`].

mod block;
pub mod declared;
mod editor;
mod edits;
mod layout;
#[cfg(test)]
mod tests;

pub use block::{NewBlock, quoted};
pub use declared::{Declared, Written};
pub use edits::Edits;
