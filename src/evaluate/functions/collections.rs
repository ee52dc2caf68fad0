//! Functions of lists, sets and maps.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Answer, Refusal, items, number, string, valid, whole, within_limit};
use crate::evaluate::expression::{Failure, Outcome, Scope, invalid};
use crate::evaluate::origin::{CountedList, Marks, Origin};
use crate::evaluate::types::unified;
use crate::evaluate::{Data, Value};

/// Terraform's own limit.
const LONGEST_RANGE: usize = 1024;

pub fn lookup(scope: &Scope, map: &Value, key: &Value, default: Option<&Value>) -> Outcome {
    if map.is_after_apply() || map.is_unknown() || key.is_unknown() {
        return Ok(Value::either(&Value::computed("lookup", [map, key]), default));
    }
    match (scope.member(map, key), default) {
        _ if map.items().is_some() => Err(invalid([map])),
        (Err(Failure::Invalid(missing)), Some(default)) if map.entries().is_some() && !key.is_null() => {
            Ok(default.clone().with(&missing.marks))
        }
        (found, _) => found,
    }
}

pub fn element(scope: &Scope, list: &Value, index: &Value) -> Outcome {
    match (list.items(), whole(index)) {
        (Some(items @ [_, ..]), Ok(at)) => {
            scope.member(list, &Value::from(at.rem_euclid(items.len() as i64) as usize).with(&index.marks))
        }
        _ if list.is_unknown() || index.is_unknown() => scope.member(list, index),
        _ => Err(invalid([list, index])),
    }
}

/// `coalesce` and `coalescelist`, which look no further than the first value that is set.
pub fn first_set(name: &str, values: &[Value]) -> Outcome {
    let is_unset = |value: &Value| {
        value.is_null()
            || if name == "coalesce" { value.as_text() == Some("") } else { value.items().is_some_and(<[_]>::is_empty) }
    };
    let values = unified(values.to_vec());
    let first = values.iter().position(|value| !is_unset(value)).ok_or_else(|| invalid(&values))?;
    if values[first].is_unknown() {
        return Ok(Value::either(&values[first], &values[first + 1..]));
    }
    Ok(values[..first].iter().fold(values[first].clone(), |found, unset| found.with(&unset.marks)))
}

/// The functions that only move members about, which may be unknown.
pub fn by_shape(name: &str, arguments: &[Value]) -> Answer {
    let lists = || arguments.iter().map(items).collect::<Answer<Vec<_>>>();
    let keys = |map: &Value| Ok(valid(map.entries())?.keys().cloned().collect_vec());
    let values = |map: &Value| Ok(valid(map.entries())?.values().cloned().collect_vec());
    let is_ordered = matches!(name, "concat" | "slice");
    valid((!is_ordered || !arguments.iter().any(|it| matches!(it.data, Data::Set(_)))).then_some(()))?;
    // Unknown members of a set may turn out to be equal.
    if arguments.iter().any(|it| matches!(&it.data, Data::Set(set) if set.members.len() > 1 && !it.is_known())) {
        return Err(Refusal::Unknown);
    }
    Ok(match (name, arguments) {
        ("length", [value]) => length(value)?,
        ("concat", [_, ..]) => Value::list(lists()?.concat()),
        ("flatten", [list]) => {
            let (mut flat, mut marks) = (Vec::new(), Marks::NONE);
            flatten(items(list)?, &mut flat, &mut marks)?;
            Value::list(flat).with(&marks)
        }
        ("merge", maps) => {
            let maps: Vec<_> =
                maps.iter().filter(|map| !map.is_null()).map(|map| valid(map.entries())).try_collect()?;
            Value::map(maps.into_iter().flatten().map(|(key, value)| (key.clone(), value.clone())))
        }
        ("keys", [map]) => Value::list(keys(map)?.into_iter().map(Data::Text)),
        ("values", [map]) => Value::list(values(map)?),
        ("tolist" | "toset" | "tomap", [value]) if value.is_null() => Value::NULL,
        ("tolist", [list]) => Value { name: list.name.clone(), ..Value::list(unified(items(list)?.to_vec())) },
        ("toset", [list]) => Value::set(unified(items(list)?.to_vec())),
        ("tomap", [map]) => Value::map(keys(map)?.into_iter().zip(unified(values(map)?))),
        ("list", _) => Value::list(arguments.to_vec()),
        ("map", _) => zipped(arguments.iter().tuples())?,
        ("zipmap", [keys, values]) if keys.is_known() => {
            valid((items(keys)?.len() == items(values)?.len()).then_some(()))?;
            zipped(items(keys)?.iter().zip(items(values)?))?.with(&keys.all_marks())
        }
        ("reverse", [list]) => Value::list(items(list)?.iter().rev().cloned()),
        ("slice", [list, start, end]) => {
            Value::list(valid(items(list)?.get(valid(start.to_index())?..valid(end.to_index())?))?.to_vec())
        }
        ("chunklist", [list, size]) => {
            let size = Some(valid(size.to_index())?).filter(|&size| size > 0).unwrap_or(usize::MAX);
            Value::list(unified(items(list)?.to_vec()).chunks(size).map(|chunk| Value::list(chunk.to_vec())))
        }
        ("one", [list]) => valid(items(list)?.iter().at_most_one().ok())?.cloned().unwrap_or(Value::NULL),
        ("setproduct", [_, _, ..]) => {
            within_limit(arguments.iter().try_fold(1usize, |size, list| size.checked_mul(list.size())))?;
            let factors = lists()?.into_iter().map(|list| unified(list.to_vec()));
            let rows = factors.multi_cartesian_product().map(Value::list);
            if arguments.iter().any(|it| matches!(it.data, Data::Set(_))) {
                Value::set(rows)
            } else {
                Value::list(rows)
            }
        }
        _ => return Err(Refusal::Unknown),
    })
}

/// The functions that read every member.
pub fn by_members(name: &str, arguments: &[Value]) -> Answer {
    let sets = || arguments.iter().map(|set| Ok(fingerprints(items(set)?))).collect::<Answer<Vec<_>>>();
    let flags = |list| {
        items(list)?
            .iter()
            .map(|it| if it.is_null() { Ok(false) } else { valid(it.to_bool()) })
            .collect::<Answer<Vec<_>>>()
    };
    let position = |list, value: &Value| {
        let wanted = value.fingerprint();
        Ok(items(list)?.iter().position(|item| item.fingerprint() == wanted))
    };
    Ok(match (name, arguments) {
        ("contains", [list, value]) => position(list, value)?.is_some().into(),
        ("index", [list, value]) => valid(position(list, value)?)?.into(),
        ("distinct", [list]) => Value::list(unified(items(list)?.to_vec()).into_iter().unique_by(Value::fingerprint)),
        ("compact", [list]) => {
            let texts: Vec<_> = items(list)?.iter().filter(|item| !item.is_null()).map(string).try_collect()?;
            Value::list(texts.into_iter().filter(|text| !text.is_empty()).map(Data::Text))
        }
        ("sort", [list]) => Value::list(
            items(list)?.iter().map(string).collect::<Answer<Vec<_>>>()?.into_iter().sorted().map(Data::Text),
        ),
        ("sum", [list]) => valid(items(list)?.iter().map(number).process_results(|all| all.sum1::<f64>())?)?.into(),
        ("alltrue", [list]) => (!flags(list)?.contains(&false)).into(),
        ("anytrue", [list]) => flags(list)?.contains(&true).into(),
        ("range", [limit]) => range(0.0, number(limit)?, None)?,
        ("range", [start, limit, step @ ..]) => {
            range(number(start)?, number(limit)?, step.first().map(number).transpose()?)?
        }
        ("setunion", [_, ..]) => Value::set(unified(arguments.iter().map(items).collect::<Answer<Vec<_>>>()?.concat())),
        ("setintersection" | "setsubtract", [first, ..]) => {
            let (sets, is_kept) = (sets()?, name == "setintersection");
            let stays = |item: &&Value| sets[1..].iter().all(|set| set.contains(&loosely(item)) == is_kept);
            let all = unified(arguments.iter().flat_map(Value::members).cloned().collect());
            Value::set(all[..items(first)?.len()].iter().filter(stays).cloned())
        }
        ("matchkeys", [values, keys, wanted]) => {
            let (wanted, pairs) = (fingerprints(items(wanted)?), items(values)?.iter().zip(items(keys)?));
            Value::list(pairs.filter(|(_, key)| wanted.contains(&loosely(key))).map(|(value, _)| value.clone()))
        }
        ("transpose", [map]) => {
            let mut pairs = Vec::new();
            for (key, list) in valid(map.entries())? {
                for item in items(list)? {
                    pairs.push((string(item)?, Data::Text(key.clone())));
                }
            }
            Value::map(pairs.into_iter().into_group_map().into_iter().map(|(key, keys)| (key, Value::list(keys))))
        }
        _ => return Err(Refusal::Unknown),
    })
}

/// The same for `1` and `"1"`, which become one type before they are compared.
fn loosely(value: &Value) -> u64 {
    value.to_text().map_or_else(|| value.fingerprint(), |text| Value::from(Data::Text(text)).fingerprint())
}

fn fingerprints(items: &[Value]) -> FxHashSet<u64> {
    items.iter().map(loosely).collect()
}

fn length(value: &Value) -> Answer {
    Ok(match &value.data {
        // Terraform counts what a reader sees as one character.
        Data::Text(text) if !text.is_ascii() => return Err(Refusal::Unknown),
        Data::Text(text) => (text.len() - text.matches("\r\n").count()).into(),
        Data::Map(entries) => entries.members.len().into(),
        _ => {
            let items = items(value)?;
            let length = Value::from(items.len());
            // The instances of a block bring the list that they count over.
            let is_derived = value.marks.origins().iter().any(|origin| matches!(origin, Origin::Length(_)));
            if is_derived && items.iter().all(|item| matches!(item.data, Data::Instance(_) | Data::Unknown(_))) {
                return Ok(length);
            }
            length.with_origin(Origin::Length(Arc::new(CountedList::of(value, items))))
        }
    })
}

fn flatten(items: &[Value], flat: &mut Vec<Value>, marks: &mut Marks) -> Answer<()> {
    for item in items {
        match item.items() {
            Some(inner) => {
                marks.add(&item.marks);
                flatten(inner, flat, marks)?;
            }
            // It may be a list itself, unless it is an id.
            None if matches!(item.data, Data::Unknown(it) if !it.is_identity) => return Err(Refusal::Unknown),
            None => flat.push(item.clone()),
        }
    }
    Ok(())
}

fn zipped<'v>(pairs: impl Iterator<Item = (&'v Value, &'v Value)>) -> Answer {
    Ok(Value::map(pairs.map(|(key, value)| Ok((string(key)?, value.clone()))).collect::<Answer<Vec<_>>>()?))
}

fn range(start: f64, limit: f64, step: Option<f64>) -> Answer {
    let step = step.unwrap_or(if limit < start { -1.0 } else { 1.0 });
    let count = ((limit - start) / step).ceil();
    valid((0.0..=LONGEST_RANGE as f64).contains(&count).then_some(()))?;
    Ok(Value::list((0..count as usize).map(|index| start + step * index as f64)))
}
