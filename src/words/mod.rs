//! All of a report's English. It is written from typed findings, as typed pieces, and nothing parses it.
#![allow(dead_code, unused_imports, unused_macros)] // TRANSITION

pub mod changes;
pub mod collision;
pub mod counting;
pub mod cycle;
pub mod fix;
pub mod foresight;
pub mod inputs;
pub mod lists;
pub mod moves;
pub mod partial_destroy;
pub mod releases;
pub mod replacement;
pub mod roots;
pub mod self_reference;
pub mod template;
pub mod verdict;

pub use lists::{agreeing, count, joined, list, listed, sentences};
pub(crate) use template::text;
pub use template::{Worded, address, attribute, expression, keyword, name, path, quoted};
