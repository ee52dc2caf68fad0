//! Converts a value to the type that a variable declares.

use super::expression::Scope;
use super::{Data, Value};
use crate::model::syntax::{Expr, ExprKind};

/// `None` where Terraform would refuse the value.
pub fn convert(scope: &mut Scope, value: &Value, wanted: &Expr) -> Option<Value> {
    if value.is_unknown() || value.is_null() {
        return Some(value.clone());
    }
    scope.spend(1).ok()?;
    let converted = match &wanted.unwrapped().kind {
        ExprKind::Traversal(name, _) => primitive(value, name)?,
        ExprKind::Call(name, arguments) => collection(scope, value, name, arguments.first()?)?,
        _ => value.clone(),
    };
    Some(Value { name: value.name.clone(), ..converted.with(&value.marks) })
}

pub fn primitive(value: &Value, type_name: &str) -> Option<Value> {
    Some(match type_name {
        _ if value.is_unknown() || value.is_null() => value.clone(),
        "string" => Value::from(Data::Text(value.to_text()?)).with(&value.marks),
        "number" => Value::from(value.to_number()?).with(&value.marks),
        "bool" => Value::from(value.to_bool()?).with(&value.marks),
        _ => value.clone(),
    })
}

/// Members of a list, set or map take one type, which is string if one of them is.
pub fn unified(members: Vec<Value>) -> Vec<Value> {
    if !members.iter().any(|member| member.as_text().is_some()) {
        return members;
    }
    members.into_iter().map(|member| primitive(&member, "string").unwrap_or(member)).collect()
}

/// The two results of a conditional take one type too: member by member if they have one shape, and else as a whole.
pub fn unified_with(chosen: Value, other: &Value) -> Value {
    let beside = |ours: &Value, theirs: Option<&Value>| {
        theirs.and_then(Value::as_text).and_then(|_| primitive(ours, "string")).unwrap_or_else(|| ours.clone())
    };
    let keys = |value: &Value| value.entries().map(|entries| entries.keys().cloned().collect::<Vec<_>>());
    let has_one_shape = keys(&chosen) == keys(other) && chosen.members().count() == other.members().count();
    let (mut theirs, any_text) = (other.members(), other.members().find(|member| member.as_text().is_some()));
    let members = chosen.members().map(|ours| beside(ours, if has_one_shape { theirs.next() } else { any_text }));
    let converted = match &chosen.data {
        Data::List(_) => Value::list(members),
        Data::Set(_) => Value::set(members),
        Data::Map(entries) => Value::map(entries.members.keys().cloned().zip(members)),
        _ => beside(&chosen, Some(other)),
    };
    Value { name: chosen.name.clone(), ..converted.with(&chosen.marks) }
}

fn collection(scope: &mut Scope, value: &Value, kind: &str, inner: &Expr) -> Option<Value> {
    let mut all = |members: Vec<&Value>| {
        members.into_iter().map(|member| convert(scope, member, inner)).collect::<Option<_>>().map(unified)
    };
    Some(match kind {
        "list" => Value::list(all(value.items()?.iter().collect())?),
        "set" => Value::set(all(value.items()?.iter().collect())?),
        "map" => {
            let entries = value.entries()?;
            Value::map(entries.keys().cloned().zip(all(entries.values().collect())?))
        }
        "tuple" => {
            let pairs = value.items()?.iter().zip(inner.as_list()?);
            Value::list(pairs.map(|(item, wanted)| convert(scope, item, wanted)).collect::<Option<Vec<_>>>()?)
        }
        "object" => {
            let fields = inner.as_object()?.iter().map(|(name, wanted)| {
                let name = name.as_text()?;
                Some((name.into(), field(scope, value, name, wanted)?))
            });
            Value::map(fields.collect::<Option<Vec<_>>>()?)
        }
        _ => value.clone(),
    })
}

fn field(scope: &mut Scope, object: &Value, name: &str, wanted: &Expr) -> Option<Value> {
    let given = scope.member(object, &name.into()).ok();
    let optional = match &wanted.kind {
        ExprKind::Call(function, arguments) if function == "optional" => arguments,
        _ => return convert(scope, &given?, wanted),
    };
    let value = match (given.filter(|given| !given.is_null()), optional.get(1)) {
        (Some(given), _) => given,
        (None, Some(default)) => scope.value(default).ok()?,
        (None, None) => Value::NULL,
    };
    convert(scope, &value, optional.first()?)
}
