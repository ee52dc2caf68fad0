//! Terraform's functions. One that is not here gives an unknown value.

mod collections;
mod format;
mod networks;
mod text;

use super::expression::{Failure, Outcome, Scope, invalid};
use super::origin::Marks;
use super::{Value, types};
use crate::model::syntax::{Expr, ExprKind, Operator};

/// Why a function has no result.
enum Refusal {
    /// Terraform would report an error.
    Invalid,
    /// We cannot tell what it would give.
    Unknown,
}

type Answer<T = Value> = Result<T, Refusal>;

/// Their results differ whenever their arguments do, or as good as.
const FAITHFUL: &str = "base64encode base64gzip base64sha256 format join jsonencode lower md5 sha1 sha256 upper";

/// Terraform knows their results although some members are not known.
const STRUCTURAL: &str = "concat flatten length merge setproduct slice zipmap";

pub(super) fn call(scope: &mut Scope, name: &str, arguments: &[Expr]) -> Outcome {
    let name = name.strip_prefix("core::").unwrap_or(name);
    if matches!(name, "try" | "can") {
        return attempt(scope, name, arguments);
    }
    let mut values = Vec::new();
    for argument in arguments {
        let ExprKind::Operation(Operator::Spread, list) = &argument.kind else {
            values.push(scope.value(argument)?);
            continue;
        };
        let list = scope.value(&list[0])?;
        if list.is_unknown() {
            return Ok(Value::computed(name, values.iter().chain([&list])));
        }
        let marked = list.items().ok_or_else(|| invalid([&list]))?.iter().map(|item| item.clone().with(&list.marks));
        values.extend(marked);
        if values.is_empty() {
            return Ok(apply(scope, name, values)?.with(&list.marks));
        }
    }
    apply(scope, name, values)
}

fn apply(scope: &mut Scope, name: &str, values: Vec<Value>) -> Outcome {
    // These read one member, and cost nothing for the rest.
    match (name, &values[..]) {
        ("lookup", [map, key, default @ ..]) => return collections::lookup(scope, map, key, default.first()),
        ("element", [list, index]) => return collections::element(scope, list, index),
        // As for the first few zones of a region, the length is known although the list is not.
        ("slice", [list, start, end]) if list.is_unknown() && !list.is_after_apply() => {
            if let Some((from, to)) =
                start.to_index().zip(end.to_index()).filter(|(from, to)| from <= to && *to <= 1024)
            {
                let items = (from..to).map(|index| Value::computed("[]", [list, &index.into()]));
                return Ok(Value::list(items).with(&start.marks).with(&end.marks));
            }
        }
        ("join", [_, list]) if list.items().is_some_and(|items| items.len() == 1 && items[0].is_unknown()) => {
            return scope.member(list, &0usize.into());
        }
        ("sensitive" | "nonsensitive", [value]) => {
            let mut value = value.clone();
            value.marks.sensitive = name == "sensitive";
            return Ok(value);
        }
        _ => {}
    }
    let values: Vec<_> = values.into_iter().map(|value| scope.opened(value)).collect();
    scope.spend(values.iter().map(|value| value.size() / 16).sum())?;
    if let Some(result) = scope.names.function(name, &values) {
        return Ok(result);
    }
    let mut marks = Marks::NONE;
    let mut answer = Err(Refusal::Unknown);
    if !values.iter().any(Value::is_unknown) {
        values.iter().for_each(|value| marks.add(&value.marks));
        answer = collections::by_shape(name, &values);
    }
    if matches!(answer, Err(Refusal::Unknown)) && values.iter().all(Value::is_known) {
        values.iter().for_each(|value| marks.add(&value.all_marks()));
        let families = [collections::by_members, text::call, networks::call, scalar];
        let mut answers = families.iter().map(|family| family(name, &values));
        answer = answers.find(|answer| !matches!(answer, Err(Refusal::Unknown))).unwrap_or(answer);
    }
    match answer {
        Ok(result) => scope.spend(result.size() / 16).map(|()| result.with(&marks)),
        Err(Refusal::Invalid) => Err(Failure::Invalid(Value::computed(name, &values))),
        Err(Refusal::Unknown) if matches!(name, "coalesce" | "coalescelist") => collections::first_set(name, &values),
        Err(Refusal::Unknown) if STRUCTURAL.split(' ').any(|it| it == name) => {
            Ok(Value::either(&Value::computed(name, values.iter().filter(|value| value.is_unknown())), &values))
        }
        Err(Refusal::Unknown) if FAITHFUL.split(' ').any(|it| it == name) => Ok(Value::composed(name, &values)),
        Err(Refusal::Unknown) => Ok(Value::computed(name, &values)),
    }
}

/// `try` and `can`
fn attempt(scope: &mut Scope, name: &str, arguments: &[Expr]) -> Outcome {
    let mut marks = Marks::NONE;
    for argument in arguments {
        if !scope.names.has_precise_try() && scope.names_after_apply(argument) {
            return Ok(Value::unknown(name).after_apply());
        }
        let value = match scope.value(argument) {
            Ok(value) => value.with(&marks),
            Err(Failure::Invalid(theirs)) => {
                marks.add(&theirs.marks.without_lengths());
                continue;
            }
            Err(Failure::PastLimit) => return Err(Failure::PastLimit),
        };
        return Ok(match name {
            _ if value.is_after_apply() => Value::computed(name, [&value]),
            "can" if value.is_unknown() => Value::computed(name, [&value]),
            "can" => Value::from(true).with(&value.marks),
            _ => value,
        });
    }
    if name == "can" {
        Ok(Value::from(false).with(&marks))
    } else {
        Err(Failure::Invalid(Value::unknown(name).with(&marks)))
    }
}

fn scalar(name: &str, arguments: &[Value]) -> Answer {
    let numbers = || arguments.iter().map(number).collect::<Answer<Vec<_>>>();
    Ok(match (name, arguments) {
        ("tostring" | "tonumber" | "tobool", [value]) => valid(types::primitive(value, &name[2..]))?,
        ("abs", [value]) => number(value)?.abs().into(),
        ("ceil", [value]) => number(value)?.ceil().into(),
        ("floor", [value]) => number(value)?.floor().into(),
        ("signum", [value]) => (f64::from(number(value)? > 0.0) - f64::from(number(value)? < 0.0)).into(),
        ("pow", [base, exponent]) => number(base)?.powf(number(exponent)?).into(),
        ("max", _) => valid(numbers()?.into_iter().reduce(f64::max))?.into(),
        ("min", _) => valid(numbers()?.into_iter().reduce(f64::min))?.into(),
        ("parseint", [digits, base]) => match whole(base)? {
            base @ 2..=36 if valid(digits.as_text())?.len() <= 20 => {
                (valid(i128::from_str_radix(&string(digits)?, base as u32).ok())? as f64).into()
            }
            _ => return Err(Refusal::Unknown),
        },
        _ => return Err(Refusal::Unknown),
    })
}

fn valid<T>(found: Option<T>) -> Answer<T> {
    found.ok_or(Refusal::Invalid)
}

fn string(value: &Value) -> Answer<std::sync::Arc<str>> {
    valid(value.to_text())
}

fn number(value: &Value) -> Answer<f64> {
    valid(value.to_number())
}

fn whole(value: &Value) -> Answer<i64> {
    valid(value.to_number().filter(|number| number.fract() == 0.0).map(|number| number as i64))
}

fn items(value: &Value) -> Answer<&[Value]> {
    valid(value.items())
}

/// Refuses before anything that large is made.
fn within_limit(size: Option<usize>) -> Answer<()> {
    size.is_some_and(|size| size <= crate::limits::VALUE_SIZE).then_some(()).ok_or(Refusal::Unknown)
}
