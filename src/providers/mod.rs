//! What is known about resource types, as data.

pub mod arguments;
pub mod names;
pub mod relations;
