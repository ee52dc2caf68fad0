//! Where the arguments of an instance differ from what its object has.

use itertools::Itertools;

use super::lifecycle::Ignored;
use crate::evaluate::{Data, Marks, Value};
use crate::model::plan::{Path, Step};
use crate::providers::{Attribute, Block, Kind};

/// Matching the members of two sets is quadratic.
const MOST_MATCHED: usize = 200;

#[derive(Clone)]
pub struct Difference {
    pub path: Path,
    /// Otherwise the values may be the same, or mean the same to the provider.
    pub is_sure: bool,
    pub before: Value,
    pub after: Value,
}

impl Difference {
    pub fn marks(&self) -> Marks {
        self.after.clone().with(&self.before.all_marks()).all_marks()
    }
}

pub struct Comparison<'a> {
    /// The old values are a state's, which also holds what the provider added or respelled.
    pub with_state: bool,
    pub ignored: &'a Ignored,
}

impl Comparison<'_> {
    pub fn differences(&self, old: &Value, new: &Value, schema: Option<&Block>) -> Vec<Difference> {
        self.fields(&mut Path::default(), old, new, schema)
    }

    /// Compares the bodies of two blocks.
    fn fields(&self, path: &mut Path, old: &Value, new: &Value, schema: Option<&Block>) -> Vec<Difference> {
        let mut found = Vec::new();
        for name in keys(old, new) {
            let attribute = schema.and_then(|schema| schema.get(name));
            let [before, after] = [old, new].map(|side| side.field(name).cloned().unwrap_or(Value::NULL));
            let is_providers = match attribute {
                // What was set and is now left out may keep its value, or get a default.
                Some(it) => {
                    it.computed && after.is_null() && (self.with_state || it.nested.is_some()) || !it.is_argument()
                }
                // A state may be from another version of the provider.
                None => after.is_null() && self.with_state && (schema.is_some() || name == "id"),
            };
            if is_providers || attribute.is_some_and(|it| it.write_only) {
                continue;
            }
            path.0.push(Step::Name(name.into()));
            if !self.ignored.covers(path) {
                found.extend(match (before.is_null(), after.is_null()) {
                    (true, false) | (false, true) => self.set_or_unset(path, &before, &after, attribute),
                    _ => self.values(path, &before, &after, attribute),
                });
            }
            path.0.pop();
        }
        found
    }

    /// An argument that is not set may have a default, which no schema shows.
    fn set_or_unset(&self, path: &Path, old: &Value, new: &Value, attribute: Option<&Attribute>) -> Vec<Difference> {
        let set = if old.is_null() { new } else { old };
        let is_zero = set.to_text().is_some_and(|text| matches!(&*text, "" | "0" | "false"));
        if is_empty(set) || is_zero && self.with_state {
            return Vec::new();
        }
        let has_no_default = attribute.is_some_and(|it| {
            let is_collection = matches!(it.kind, Kind::Map | Kind::Set | Kind::List | Kind::Dynamic);
            // No schema says whether the provider fills in a block that is left out.
            is_collection && !it.computed && !(it.is_block && (new.is_null() || it.is_single)) && !set.is_unknown()
        });
        vec![difference(path, old, new, has_no_default || new.is_after_apply())]
    }

    fn values(&self, path: &mut Path, old: &Value, new: &Value, attribute: Option<&Attribute>) -> Vec<Difference> {
        let nested = attribute.and_then(|attribute| attribute.nested.as_deref());
        let is_sure = match (&old.data, &new.data) {
            (_, Data::Unknown(new)) if new.after_apply => true,
            _ if old.fingerprint() == new.fingerprint() && !new.is_after_apply() => return Vec::new(),
            (Data::Unknown(old), Data::Unknown(new)) => old.outline == new.outline,
            (Data::Unknown(_) | Data::Instance(_), _) | (_, Data::Unknown(_) | Data::Instance(_)) => false,
            _ if is_empty(old) && is_empty(new) => return Vec::new(),
            (Data::Map(_), Data::Map(_)) if attribute.is_some_and(|it| it.kind != Kind::Map) && nested.is_some() => {
                return self.fields(path, old, new, nested);
            }
            (Data::Map(_), Data::Map(_)) => return self.entries(path, old, new, attribute),
            // State holds a block that cannot repeat as an object.
            (Data::Map(_), Data::List(blocks)) if blocks.members.len() == 1 => {
                return self.values(path, old, &blocks.members[0], attribute);
            }
            (Data::List(_) | Data::Set(_), Data::List(_) | Data::Set(_)) if is_empty(old) || is_empty(new) => {
                let [old, new] = [old, new].map(|side| if is_empty(side) { Value::NULL } else { side.clone() });
                let is_left_to_provider = new.is_null() && attribute.is_some_and(|it| it.computed && it.is_block);
                return if is_left_to_provider { Vec::new() } else { self.set_or_unset(path, &old, &new, attribute) };
            }
            (Data::List(_) | Data::Set(_), Data::List(_) | Data::Set(_)) => {
                return self.items(path, old, new, attribute);
            }
            _ => match old.to_text().zip(new.to_text()) {
                // Where an argument takes any type, 1 is not "1".
                Some((was, is)) if was == is && is_retyped(old, new, attribute) => false,
                Some((old, new)) if old == new => return Vec::new(),
                Some((old, new)) => !may_mean_the_same(&old, &new, self.with_state),
                None => attribute.is_some(),
            },
        };
        vec![difference(path, old, new, is_sure)]
    }

    /// Compares two plain maps.
    fn entries(&self, path: &mut Path, old: &Value, new: &Value, attribute: Option<&Attribute>) -> Vec<Difference> {
        let (mut found, inner) = (Vec::new(), attribute.map(member_of));
        for key in keys(old, new) {
            path.0.push(Step::Name(key.into()));
            let [before, after] = [old, new].map(|side| side.field(key).filter(|value| !value.is_null()));
            match (before, after) {
                _ if self.ignored.covers(path) => {}
                (Some(before), Some(after)) => found.extend(self.values(path, before, after, inner.as_ref())),
                (Some(only), None) | (None, Some(only)) => {
                    let is_sure = !only.may_be_null() && attribute.is_some_and(|it| !it.computed || after.is_some());
                    found.push(difference(
                        path,
                        before.unwrap_or(&Value::NULL),
                        after.unwrap_or(&Value::NULL),
                        is_sure || only.is_after_apply(),
                    ));
                }
                (None, None) => {}
            }
            path.0.pop();
        }
        found
    }

    fn items(&self, path: &mut Path, old: &Value, new: &Value, attribute: Option<&Attribute>) -> Vec<Difference> {
        let is_set = attribute.is_none_or(|it| it.kind == Kind::Set) || matches!(new.data, Data::Set(_));
        let distinct = |side: &Value| {
            let items = side.items().unwrap_or_default().iter().cloned();
            if is_set { items.unique_by(Value::fingerprint).collect_vec() } else { items.collect() }
        };
        let (mut before, after, inner) = (distinct(old), distinct(new), attribute.map(member_of));
        if before.len() != after.len() {
            // Unknown members of a set may turn out to be one.
            return vec![difference(
                path,
                old,
                new,
                !is_set || before.len() > after.len() || old.is_known() && new.is_known() || new.is_after_apply(),
            )];
        }
        let mut found = Vec::new();
        for (item, index) in after.iter().zip(0..) {
            path.0.push(if is_set { Step::Inside } else { Step::Index(index) });
            let mut against = |other: &Value| self.values(path, other, item, inner.as_ref());
            if !is_set {
                found.extend(against(&before[index as usize]));
            } else if let Some(same) = before.iter().position(|other| other.fingerprint() == item.fingerprint()) {
                found.extend(against(&before.swap_remove(same)));
            } else if after.len() > MOST_MATCHED {
                found.push(difference(path, item, item, item.is_after_apply()));
            } else {
                let distance = |found: &[Difference]| (found.iter().filter(|it| it.is_sure).count(), found.len());
                let nearest = before.iter().map(against).enumerate().min_by_key(|(_, found)| distance(found));
                found.extend(nearest.into_iter().flat_map(|(at, found)| (before.swap_remove(at), found).1));
            }
            path.0.pop();
        }
        found.retain(|difference| !self.ignored.covers(&difference.path));
        found
    }
}

/// What a schema says of each member of a collection.
fn member_of(collection: &Attribute) -> Attribute {
    let mut member = Attribute::default();
    member.nested.clone_from(&collection.nested);
    member
}

fn is_retyped(old: &Value, new: &Value, attribute: Option<&Attribute>) -> bool {
    let takes_any = attribute.is_some_and(|it| it.kind == Kind::Dynamic && it.is_argument());
    takes_any && old.as_text().is_some() != new.as_text().is_some()
}

fn keys<'v>(old: &'v Value, new: &'v Value) -> impl Iterator<Item = &'v str> {
    let of = |side: &'v Value| side.entries().into_iter().flat_map(|entries| entries.keys()).map(|key| &**key);
    of(old).merge(of(new)).dedup()
}

fn difference(path: &Path, old: &Value, new: &Value, is_sure: bool) -> Difference {
    Difference { path: path.clone(), is_sure, before: old.clone(), after: new.clone() }
}

fn is_empty(value: &Value) -> bool {
    value.is_null() || value.items().is_some_and(<[_]>::is_empty) || value.entries().is_some_and(|it| it.is_empty())
}

/// Providers pass over case, spacing and the layout of documents. A state may hold a digest, or a fuller name.
fn may_mean_the_same(old: &str, new: &str, with_state: bool) -> bool {
    let letters = |text: &str| text.trim_end_matches(['.', '/']).split_whitespace().collect::<String>().to_lowercase();
    let is_document = |text: &str| text.trim_start().starts_with(['{', '[']) || text.contains('\n');
    let is_digest =
        |text: &str| matches!(text.len(), 32 | 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_fuller = old.strip_suffix(new).is_some_and(|rest| rest.ends_with(['/', ':']));
    // Terraform has more digits than a float.
    let numbers =
        old.parse::<f64>().ok().zip(new.parse::<f64>().ok()).filter(|_| old.contains('.') || new.contains('.'));
    letters(old) == letters(new)
        || old.len().max(new.len()) > 15 && numbers.is_some_and(|(old, new)| (old - new).abs() <= old.abs() * 1e-12)
        || is_document(old) && is_document(new)
        || with_state && (is_digest(old) && !is_digest(new) || is_fuller || old.is_empty())
}
