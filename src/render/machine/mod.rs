//! Reports for programs to read.

mod alert;
mod dot;
mod github;
mod gitlab;
mod json;
mod junit;
mod line;
mod sarif;

pub use dot::dot;
pub use github::github;
pub use gitlab::gitlab;
pub use json::{json, json_schema};
pub use junit::junit;
pub use line::line;
pub use sarif::sarif;
