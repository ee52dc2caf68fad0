//! What the inputs said, as plain data.

pub mod clues;
pub mod config;
pub mod dump;
pub mod plan;
pub mod state;
pub mod syntax;
pub mod variables;
