//! The answer to `why`.

use super::{Edge, Node};

/// Chains of waits in the configuration.
#[derive(Clone, Debug, Default)]
pub struct Dependency {
    /// The steps on the chains.
    pub nodes: Vec<Node>,
    /// The waits between them.
    pub edges: Vec<Edge>,
    /// Indexes into `edges`, from a step that waits to the one asked about. Empty if nothing waits for it.
    pub chains: Vec<Vec<u32>>,
    /// The block whose `create_before_destroy` holds for the one asked about: itself, or one that depends on it.
    pub create_before_destroy_from: Option<String>,
    /// The blocks that are replaced if the one asked about is.
    pub replaces: Vec<String>,
    /// The blocks that may be.
    pub may_replace: Vec<String>,
}
