//! Loops that an error other than the graph's own `Cycle:` lists.

use super::Place;

#[derive(Clone, Debug, PartialEq)]
pub struct ListedLoop {
    pub kind: LoopKind,
    /// Each once, with the place that the error gives for it.
    pub steps: Vec<(String, Option<Place>)>,
    /// Each step is known to wait for the next, and the last for the first.
    pub is_ordered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    /// `moved` blocks, each by the address that it moves from.
    Moves,
    /// An action, and something that it refers to which leads back to it.
    Action,
    /// The `run` blocks of a test, with the variables and providers between them.
    TestRuns,
    /// The `variables` block of a test file.
    TestVariables,
    /// The components and values of a stack.
    Stack,
    /// The values that OpenTofu works out before it builds a graph, as for a module's source.
    StaticValues,
    /// The key providers of OpenTofu's state encryption.
    KeyProviders,
    /// Whatever OpenTofu's engine without a graph finds to need its own result.
    Expressions,
}
