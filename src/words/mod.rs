//! All of a report's English. It is written from typed findings, as typed pieces, and nothing parses it.

pub mod changes;
pub mod collision;
pub mod cut;
pub mod cycle;
pub mod dependency;
pub mod fix;
pub mod foresight;
pub mod frame;
pub mod in_use;
pub mod inputs;
pub mod listed_loop;
pub mod lists;
pub mod moves;
#[cfg(target_arch = "wasm32")]
pub mod page;
pub mod partial_destroy;
pub mod reader;
pub mod releases;
pub mod replacement;
pub mod roots;
pub mod self_reference;
pub mod steps;
pub mod template;
pub mod verdict;
pub mod waits;

pub use lists::{agreeing, count, joined, list, listed, sentences};
pub(crate) use template::text;
pub use template::{Worded, address, attribute, expression, keyword, name, path, quoted, release_words};
