//! Reports for people to read.

mod html;
mod markdown;
mod mermaid;
mod svg;
mod text;

pub use html::html;
#[cfg(target_arch = "wasm32")]
pub use html::view;
pub use markdown::markdown;
pub use mermaid::mermaid;
pub use svg::svg;
pub use text::{plain_section, text};
