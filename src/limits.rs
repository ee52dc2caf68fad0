//! Limits of size and nesting, set well above real use. The book lists them.

const MIB: u64 = 1 << 20;

/// Bytes in one line of a paste or log.
pub const LINE_BYTES: u64 = 64 * MIB;
/// Bytes in one JSON document, saved plan, or entry unpacked from a saved plan.
pub const DOCUMENT_BYTES: u64 = 512 * MIB;
/// Bytes in one configuration file.
pub const CONFIG_FILE_BYTES: u64 = 64 * MIB;
/// Levels of nesting in JSON, DOT and HCL.
pub const NESTING: usize = 64;
/// Levels of module calls.
pub const MODULE_DEPTH: usize = 64;
/// Module calls under one root module.
pub const MODULE_CALLS: usize = 100_000;
/// Terragrunt units in one run.
pub const UNITS: usize = 100_000;
/// Files that one Terragrunt unit includes, and that it reads. Further ones are unknown.
pub const UNIT_FILES: usize = 256;
/// Nodes in one graph.
pub const NODES: usize = 2_000_000;
/// Edges in one graph.
pub const EDGES: usize = 20_000_000;
/// Edges in a graph of creates and destroys that tfknot rebuilds itself.
pub const REBUILT_EDGES: usize = 3_000_000;
/// Names in one cycle error.
pub const CYCLE_NAMES: usize = 250_000;
/// Instances of one block. With more, they are unknown.
pub const INSTANCES: usize = 100_000;
/// Members and bytes of text in one value. A larger one is unknown.
pub const VALUE_SIZE: usize = 4 << 20;
/// Levels of expressions, through the values that they name. A deeper one is unknown.
pub const EVALUATION_DEPTH: usize = 200;
/// Steps to evaluate one expression. Past them it is unknown.
pub const EXPRESSION_STEPS: usize = 2_000_000;
/// Steps to evaluate one configuration. Past them the rest is unknown.
pub const EVALUATION_STEPS: usize = 50_000_000;
