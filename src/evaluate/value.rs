//! Values, which may be unknown in whole or in part.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use itertools::Itertools;

use super::origin::{Marks, Origin};
use crate::limits;
use crate::terraform::address::Address;

#[derive(Clone)]
pub struct Value {
    pub data: Data,
    pub marks: Marks,
    /// The variable or local value that first held it.
    pub(super) name: Option<Arc<str>>,
}

#[derive(Clone)]
pub enum Data {
    Unknown(Unknown),
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    /// A list or tuple.
    List(Arc<Collection<Vec<Value>>>),
    Set(Arc<Collection<Vec<Value>>>),
    /// A map or object.
    Map(Arc<Collection<Entries>>),
    /// An instance of a resource or module call, whose attributes are worked out when they are read.
    Instance(Arc<Instance>),
}

pub type Entries = BTreeMap<Arc<str>, Value>;

#[derive(Clone, Copy)]
pub struct Unknown {
    /// Stands for how it is computed: equal fingerprints mean equal values.
    pub fingerprint: u64,
    /// The fingerprint without the parts that show in the result. Where only those differ, so do the values.
    pub outline: u64,
    /// Terraform will not know it either until it applies.
    pub after_apply: bool,
    /// It is the id of an object, which differs from any other's as two literals do.
    pub is_identity: bool,
}

pub struct Instance {
    pub address: Arc<Address>,
    /// The module instance that declares it.
    pub(super) module: u32,
    pub(super) item: u32,
    /// `count.index` or `each.key`, and `each.value`.
    pub(super) each: Option<(Value, Value)>,
}

/// Holds a summary of its members, so that none is visited again however often it is shared.
pub struct Collection<T> {
    pub members: T,
    summary: Summary,
}

#[derive(Clone, Default)]
struct Summary {
    fingerprint: u64,
    has_unknown: bool,
    /// Of the unknown members that are no identities.
    outline: Option<u64>,
    after_apply: bool,
    size: usize,
    depth: usize,
    marks: Marks,
}

/// For comparing values within one run. It reaches no output.
pub fn fingerprint(parts: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    parts.hash(&mut hasher);
    hasher.finish()
}

impl Summary {
    fn of<'v>(seed: u64, members: impl IntoIterator<Item = &'v Value>) -> Summary {
        let mut all = Summary { fingerprint: seed, size: 1, ..Summary::default() };
        for member in members {
            let one = member.summary();
            all.fingerprint = fingerprint((all.fingerprint, one.fingerprint));
            all.outline = one.outline.map(|outline| fingerprint((all.outline, outline))).or(all.outline);
            all.has_unknown |= one.has_unknown;
            all.after_apply |= one.after_apply;
            all.size = all.size.saturating_add(one.size);
            all.depth = all.depth.max(one.depth + 1);
            all.marks.add(&one.marks);
        }
        all
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Value {
        Value { data, marks: Marks::default(), name: None }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Value {
        Data::Bool(flag).into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Value {
        // Beyond this, Terraform has digits that a float lacks. Adding zero takes the sign off a zero.
        if number.abs() <= 9e15 { Data::Number(number + 0.0).into() } else { Value::unknown(number.to_bits()) }
    }
}

impl From<usize> for Value {
    fn from(number: usize) -> Value {
        Value::from(number as f64)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        if text.len() > limits::VALUE_SIZE { Value::unknown(text) } else { Data::Text(text.into()).into() }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::from(text.as_str())
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Value {
        use serde_json::Value as Json;
        match json {
            Json::Null => Value::NULL,
            Json::Bool(flag) => Value::from(*flag),
            Json::Number(number) => Value::from(number.as_f64().unwrap_or(f64::NAN)),
            Json::String(text) => Value::from(text.as_str()),
            Json::Array(items) => Value::list(items),
            Json::Object(fields) => Value::map(fields.iter().map(|(name, field)| (name.as_str().into(), field.into()))),
        }
    }
}

impl Value {
    pub const NULL: Value = Value { data: Data::Null, marks: Marks::NONE, name: None };

    /// `identity` tells it from other unknown values.
    pub fn unknown(identity: impl Hash) -> Value {
        let fingerprint = fingerprint(identity);
        Data::Unknown(Unknown { fingerprint, outline: fingerprint, after_apply: false, is_identity: false }).into()
    }

    /// The unknown result of an operation that needs all of its operands.
    pub fn computed<'v>(operation: impl Hash, operands: impl IntoIterator<Item = &'v Value>) -> Value {
        let Summary { fingerprint, after_apply, marks, .. } = Summary::of(fingerprint(operation), operands);
        Value::from(Data::Unknown(Unknown { fingerprint, outline: fingerprint, after_apply, is_identity: false }))
            .with(&marks)
    }

    /// The same, for an operation such as a template, whose result differs whenever an operand does.
    pub(super) fn composed<'v>(operation: &str, operands: impl IntoIterator<Item = &'v Value>) -> Value {
        let all = Summary::of(fingerprint(operation), operands);
        let outline = fingerprint((operation, all.outline));
        let unknown =
            Unknown { fingerprint: all.fingerprint, outline, after_apply: all.after_apply, is_identity: false };
        Value::from(Data::Unknown(unknown)).with(&all.marks)
    }

    /// One of the `options`, picked by a value that is not known.
    pub(super) fn either<'v>(by: &'v Value, options: impl IntoIterator<Item = &'v Value>) -> Value {
        let mut chosen = Value::computed("either", std::iter::once(by).chain(options));
        if let Data::Unknown(unknown) = &mut chosen.data {
            unknown.after_apply = by.is_after_apply();
        }
        chosen
    }

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        let members = items.into_iter().map(Into::into).collect_vec();
        Value::collect(Summary::of(1, &members), members, Data::List)
    }

    /// The members are put in Terraform's order.
    pub fn set(items: impl IntoIterator<Item = Value>) -> Value {
        let members = items.into_iter().unique_by(Value::fingerprint).map(|member| (member.sort_key(), member));
        let members = members.sorted_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        let members = members.map(|(_, member)| member).collect_vec();
        Value::collect(Summary::of(2, &members), members, Data::Set)
    }

    fn sort_key(&self) -> (bool, f64, String) {
        let text = self.as_text().map_or_else(|| self.spelled(), str::to_owned);
        (self.is_null() || self.is_unknown(), self.as_number().unwrap_or(0.0), text)
    }

    /// Collections in a set are ordered by a spelling of their members.
    fn spelled(&self) -> String {
        match &self.data {
            Data::Text(text) => format!("{text:?}"),
            Data::Null => "~".into(),
            _ if self.is_unknown() => format!("?{}", self.fingerprint()),
            _ if let Some(text) = self.to_text() => text.to_string(),
            _ => format!("[{}]", self.members().map(|member| member.spelled() + ";").join("")),
        }
    }

    /// A later entry replaces an earlier one with its key.
    pub fn map(entries: impl IntoIterator<Item = (Arc<str>, Value)>) -> Value {
        let members: Entries = entries.into_iter().collect();
        let mut summary = Summary::of(fingerprint(members.keys().collect_vec()), members.values());
        summary.size = summary.size.saturating_add(members.keys().map(|key| key.len()).sum());
        Value::collect(summary, members, Data::Map)
    }

    fn collect<T>(summary: Summary, members: T, kind: fn(Arc<Collection<T>>) -> Data) -> Value {
        if summary.size > limits::VALUE_SIZE || summary.depth > limits::NESTING {
            return Value::unknown(summary.fingerprint).with(&summary.marks);
        }
        kind(Arc::new(Collection { members, summary })).into()
    }

    /// The same unknown value, where a plan would not know it either.
    pub fn after_apply(mut self) -> Value {
        if let Data::Unknown(unknown) = &mut self.data {
            (unknown.fingerprint, unknown.after_apply) = (fingerprint(unknown.fingerprint), true);
        }
        self
    }

    pub fn with(mut self, marks: &Marks) -> Value {
        self.marks.add(marks);
        self
    }

    pub fn with_origin(self, origin: Origin) -> Value {
        self.with(&Marks::of(origin))
    }

    fn summary(&self) -> Summary {
        let leaf = |fingerprint| Summary { fingerprint, size: 1, ..Summary::default() };
        let mut summary = match &self.data {
            Data::Unknown(it) => {
                let outline = (!it.is_identity).then_some(it.outline);
                Summary { has_unknown: true, outline, after_apply: it.after_apply, ..leaf(it.fingerprint) }
            }
            Data::Null => leaf(3),
            Data::Bool(flag) => leaf(4 + u64::from(*flag)),
            Data::Number(number) => leaf(fingerprint(number.to_bits())),
            Data::Text(text) => Summary { size: 1 + text.len(), ..leaf(fingerprint(text)) },
            Data::List(items) | Data::Set(items) => items.summary.clone(),
            Data::Map(entries) => entries.summary.clone(),
            Data::Instance(instance) => {
                let fingerprint = fingerprint(&instance.address);
                Summary { has_unknown: true, outline: Some(fingerprint), ..leaf(fingerprint) }
            }
        };
        summary.marks.add(&self.marks);
        summary
    }

    pub fn fingerprint(&self) -> u64 {
        self.summary().fingerprint
    }

    /// Its members and bytes of text.
    pub(super) fn size(&self) -> usize {
        self.summary().size
    }

    /// Its own marks and those of all its members.
    pub fn all_marks(&self) -> Marks {
        self.summary().marks
    }

    /// Whether all of it is known.
    pub fn is_known(&self) -> bool {
        !self.summary().has_unknown
    }

    /// Whether not even its kind or length is known.
    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown(_))
    }

    /// Whether a plan would show some of it as "known after apply".
    pub fn is_after_apply(&self) -> bool {
        self.summary().after_apply
    }

    /// Whether it is unknown, and not made by a template or the like.
    pub fn may_be_null(&self) -> bool {
        matches!(self.data, Data::Unknown(it) if it.outline == it.fingerprint)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// Whether it may hold a secret that is not written in the configuration as plain.
    pub fn is_private(&self) -> bool {
        let marks = self.all_marks();
        marks.sensitive || marks.supplied
    }

    pub fn origins(&self) -> Vec<Origin> {
        self.all_marks().origins().to_vec()
    }

    /// The root variables whose defaults it rests on.
    pub fn defaults(&self) -> Vec<String> {
        let default = |origin| if let Origin::Default(name) = origin { Some(name.to_string()) } else { None };
        self.origins().into_iter().filter_map(default).collect()
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    fn as_number(&self) -> Option<f64> {
        if let Data::Number(number) = self.data { Some(number) } else { None }
    }

    /// The members of a list or set.
    pub fn items(&self) -> Option<&[Value]> {
        if let Data::List(items) | Data::Set(items) = &self.data { Some(&items.members) } else { None }
    }

    pub fn entries(&self) -> Option<&Entries> {
        if let Data::Map(entries) = &self.data { Some(&entries.members) } else { None }
    }

    /// The values in a list, set or map.
    pub fn members(&self) -> impl Iterator<Item = &Value> {
        self.items().into_iter().flatten().chain(self.entries().into_iter().flat_map(Entries::values))
    }

    pub fn field(&self, name: &str) -> Option<&Value> {
        self.entries()?.get(name)
    }

    /// Every string in it.
    pub fn words(&self) -> Vec<&str> {
        self.as_text().into_iter().chain(self.members().flat_map(Value::words)).collect()
    }

    /// As Terraform converts it where it needs a string.
    pub fn to_text(&self) -> Option<Arc<str>> {
        match &self.data {
            Data::Text(text) => Some(text.clone()),
            Data::Bool(flag) => Some(flag.to_string().into()),
            Data::Number(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    pub fn to_number(&self) -> Option<f64> {
        self.as_number().or_else(|| self.as_text()?.parse().ok().filter(|number: &f64| number.is_finite()))
    }

    /// A whole number from 0 up.
    pub fn to_index(&self) -> Option<usize> {
        self.to_number().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
    }

    pub fn to_bool(&self) -> Option<bool> {
        match (&self.data, self.as_text()) {
            (Data::Bool(flag), _) => Some(*flag),
            (_, Some("true" | "1")) => Some(true),
            (_, Some("false" | "0")) => Some(false),
            _ => None,
        }
    }

    /// `None` unless all of it is known.
    pub fn to_json(&self) -> Option<serde_json::Value> {
        Some(match &self.data {
            Data::Unknown(_) | Data::Instance(_) => return None,
            Data::Null => serde_json::Value::Null,
            Data::Bool(flag) => (*flag).into(),
            Data::Number(number) if number.fract() == 0.0 => (*number as i64).into(),
            Data::Number(number) => (*number).into(),
            Data::Text(text) => (**text).into(),
            Data::List(items) | Data::Set(items) => items.members.iter().map(Value::to_json).collect::<Option<_>>()?,
            Data::Map(entries) => {
                entries.members.iter().map(|(key, value)| Some((&**key, value.to_json()?))).collect::<Option<_>>()?
            }
        })
    }
}

/// A value may be a secret.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Value(..)")
    }
}
