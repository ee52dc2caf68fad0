//! Works out expressions, to values that may be unknown and that remember where they came from.

mod arguments;
mod budget;
mod configuration;
mod expression;
mod functions;
mod instances;
mod operators;
mod origin;
#[cfg(test)]
mod tests;
mod types;
mod value;
mod variables;

pub use budget::Budget;
pub use configuration::{Evaluator, Objects};
pub use expression::{Names, expression};
pub use instances::Expanded;
pub use origin::{CountedList, Marks, Origin};
pub use value::{Data, Instance, Value};

use crate::model::config::Config;
use crate::model::syntax::Expr;
use crate::terraform::address::Address;

/// The text of an expression in a call's module, such as a `source` that is made from local values.
pub fn constant_text(config: &Config, call: u32, expr: &Expr) -> Option<String> {
    let module = Address::parse(&config.calls[call as usize].path).module;
    Evaluator::new(config).value(&module, expr).as_text().map(str::to_owned)
}
