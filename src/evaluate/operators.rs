//! Arithmetic, comparison and logic.

use super::expression::{Outcome, invalid};
use super::origin::Marks;
use super::{Data, Value};
use crate::model::syntax::Operator;

/// 0.11 also takes a number for a condition.
pub fn truth(value: &Value) -> Option<bool> {
    value.to_bool().or_else(|| Some(value.to_number()? != 0.0))
}

pub fn apply(operator: Operator, operands: &[Value]) -> Outcome {
    let unknown = || Value::computed(operator, operands);
    let result = match (operator, operands) {
        (Operator::Equal | Operator::NotEqual, [a, b]) => match equal(a, b) {
            Some(is_equal) => Some(Value::from(is_equal == (operator == Operator::Equal))),
            None => return Ok(unknown()),
        },
        _ if operator == Operator::Lost || operands.iter().any(Value::is_unknown) => return Ok(unknown()),
        (Operator::Not, [a]) => truth(a).map(|a| Value::from(!a)),
        (Operator::And, [a, b]) => truth(a).zip(truth(b)).map(|(a, b)| Value::from(a && b)),
        (Operator::Or, [a, b]) => truth(a).zip(truth(b)).map(|(a, b)| Value::from(a || b)),
        (Operator::Negate, [a]) => a.to_number().map(|a| Value::from(-a)),
        (_, [a, b]) => a.to_number().zip(b.to_number()).and_then(|(a, b)| arithmetic(operator, a, b)),
        _ => None,
    };
    let result = result.ok_or_else(|| invalid(operands))?;
    let mut marks = Marks::NONE;
    operands.iter().for_each(|operand| marks.add(&operand.marks));
    Ok(if matches!(result.data, Data::Bool(_)) { result.with(&marks.without_lengths()) } else { result.with(&marks) })
}

fn arithmetic(operator: Operator, a: f64, b: f64) -> Option<Value> {
    Some(match operator {
        Operator::Less => Value::from(a < b),
        Operator::LessOrEqual => Value::from(a <= b),
        Operator::Greater => Value::from(a > b),
        Operator::GreaterOrEqual => Value::from(a >= b),
        Operator::Add => Value::from(a + b),
        Operator::Subtract => Value::from(a - b),
        Operator::Multiply => Value::from(a * b),
        Operator::Divide => Value::from(a / b),
        Operator::Remainder => Value::from(a % b),
        _ => return None,
    })
}

/// `None` where that is not known. Equal members are not enough, as a list never equals a tuple.
fn equal(a: &Value, b: &Value) -> Option<bool> {
    let is_collection = |value: &Value| value.items().is_some() || value.entries().is_some();
    if a.is_null() || b.is_null() {
        return (!a.is_unknown() && !b.is_unknown()).then(|| a.is_null() == b.is_null());
    }
    let is_same = a.fingerprint() == b.fingerprint();
    (a.is_known() && b.is_known() && !(is_same && is_collection(a))).then_some(is_same)
}
