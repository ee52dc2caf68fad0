//! Works out expressions, to values that may be unknown and that remember where they came from.

mod arguments;
mod budget;
mod configuration;
mod expression;
mod functions;
mod instances;
mod operators;
mod origin;
mod sources;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod variables;

pub use budget::Budget;
pub use configuration::{Evaluator, Objects};
pub use expression::{Names, expression};
pub use origin::{CountedList, Marks, Origin};
pub use value::{Data, Instance, Value};
