//! Explains Terraform and OpenTofu dependency cycles, and says what to change.
//!
//! Collect pastes, files and configurations in [`Inputs`], [`analyze`] them into a [`Report`], and [`render()`] that in
//! a [`Format`]. The library does no I/O: it reads bytes that it is given, and configuration through a [`Folder`].
//!
//! ```
//! use tfknot::report::Detail;
//! use tfknot::{Format, Inputs, Options, Style};
//!
//! let error = "Error: Cycle: aws_security_group.app, aws_security_group.db";
//! let mut inputs = Inputs::default();
//! inputs.add("paste", error.as_bytes())?;
//! let report = tfknot::analyze(&inputs, &Options::default())?;
//!
//! let Detail::Cycle(cycle) = &report.findings[0].detail else { panic!("not a cycle") };
//! assert_eq!(cycle.cut.edges.len(), 1);
//! assert!(tfknot::render(&report, Format::Text, &Style::default()).contains("refer to each other"));
//! # Ok::<(), tfknot::Error>(())
//! ```

mod analyze;
mod cut;
mod deadline;
mod edit;
mod error;
mod evaluate;
mod evidence;
mod findings;
mod folder;
mod foresee;
mod graph;
mod infer;
mod inputs;
mod lexical;
mod limits;
mod model;
mod options;
mod parallel;
mod providers;
mod read;
mod rebuild;
pub mod render;
pub mod report;
mod secrets;
mod source;
mod terraform;
mod terragrunt;
#[cfg(target_arch = "wasm32")]
mod wasm;
mod words;

pub use analyze::{analyze, changed_lines};
pub use error::Error;
pub use findings::verdict;
pub use folder::{Folder, MemoryFolder, join_paths};
#[doc(hidden)]
pub use infer::fitting;
pub use inputs::Inputs;
pub use model::variables::Variable;
pub use options::Options;
pub use read::config::{is_configuration_file, is_terragrunt_file};
pub use render::{Format, Style, render};
pub use report::Report;
pub use terraform::behaviour::{Behaviour, Switch};
pub use terraform::release::{Release, Tool};
pub use terraform::requirement::Requirement;

/// Settings under which a property test tries the same cases in every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
