//! Tells the kinds of replacement apart, from one change alone.

use itertools::Itertools;

use crate::model::plan::{Change, Difference, Path, ReplaceReason, Step, Value};
use crate::providers::names::trigger_argument;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// One known value takes the place of another.
    Changed,
    /// The object has a value that the configuration lacks.
    AddedByApi,
    /// The two values differ only in case, spacing or order.
    Respelled,
    /// The object has a block or value that holds nothing, and the configuration has none.
    BlankInObject,
    /// The other way round.
    BlankInConfiguration,
    /// The configuration lacks the argument, so it takes the provider's default.
    Defaulted,
    /// The object reads the value back under this other argument.
    WrongArgument(&'static str),
    IndexShift,
    /// The object has a new address, and no `moved` block says so.
    Renamed,
    Tainted,
    Requested,
    Triggered,
    /// The new value is not known until apply.
    Upstream,
    /// The attribute is named, and its values are not shown.
    Concealed,
    /// No attribute is named.
    Unmarked,
}

impl Cause {
    /// Whether a change to another resource is behind it.
    pub fn has_upstream(self) -> bool {
        matches!(self, Cause::Upstream | Cause::Triggered)
    }
}

/// What a change says about why it is a replacement.
#[derive(Clone)]
pub struct Forcing<'a> {
    pub cause: Cause,
    /// The differences that force it.
    pub differences: Vec<&'a Difference>,
    /// The narrowest paths that force it, with those that are the cause first.
    pub paths: Vec<Path>,
    /// The same, as reports name them.
    pub attributes: Vec<String>,
    /// The only purpose of what changes is to have the resource replaced.
    pub is_trigger: bool,
}

impl<'a> Forcing<'a> {
    pub fn of(change: &'a Change) -> Forcing<'a> {
        let trigger = change.type_name().and_then(trigger_argument).map(|name| Path(vec![Step::Name(name.into())]));
        let mut marked = change.forced_by.clone();
        if marked.is_empty() && change.reason.is_none() {
            // Text leaves the remark off an argument that takes any type, and JSON had no paths before 0.15.3.
            marked.extend(trigger.clone().filter(|path| change.differences.iter().any(|it| it.path.overlaps(path))));
        }
        // Every replacement changes the id, so beside another attribute that says nothing.
        let is_new_id = |path: &Path| {
            path.names().eq(["id"]) && change.differences.iter().any(|it| it.path == *path && it.after.is_unknown())
        };
        if !marked.iter().all(is_new_id) {
            marked.retain(|path| !is_new_id(path));
        }
        let differences = forcing(change, &marked);
        let mut paths = narrowest(&marked, &differences);
        let is_unshown = |path: &Path| !differences.iter().any(|it| it.path.overlaps(path));
        let is_trigger = trigger.is_some_and(|trigger| paths.iter().all(|path| path.overlaps(&trigger)));
        let cause = match (change.reason, of_values(&differences)) {
            (Some(ReplaceReason::Tainted), _) => Cause::Tainted,
            (Some(ReplaceReason::Requested), _) => Cause::Requested,
            (Some(ReplaceReason::Triggered), _) => Cause::Triggered,
            _ if paths.is_empty() => Cause::Unmarked,
            (_, cause @ (Cause::Upstream | Cause::Concealed)) => cause,
            _ if is_trigger => Cause::Changed,
            (_, Cause::BlankInObject | Cause::BlankInConfiguration)
                if paths.iter().take(MOST_SORTED).any(is_unshown) =>
            {
                Cause::Concealed
            }
            (_, cause) => cause,
        };
        if paths.len() <= MOST_SORTED {
            let weight = |path: &Path| differences.iter().filter(|it| it.path.overlaps(path)).map(|it| kind(it)).min();
            paths.sort_by_cached_key(|path| weight(path).unwrap_or(Kind::Blank));
        }
        let attributes = paths.iter().map(Path::to_string).unique().collect();
        Forcing { cause, differences, paths, attributes, is_trigger }
    }

    /// For a create that takes the place of a destroy at another address.
    pub fn renamed() -> Forcing<'a> {
        Forcing {
            cause: Cause::Renamed,
            differences: Vec::new(),
            paths: Vec::new(),
            attributes: Vec::new(),
            is_trigger: false,
        }
    }

    pub fn is_sensitive(&self) -> bool {
        self.differences.iter().any(|it| it.before == Value::Sensitive || it.after == Value::Sensitive)
    }

    /// Whether the configuration sets arguments that state lacks. An element that a list gains is a plain change.
    pub fn only_adds(&self) -> bool {
        let is_argument = |path: &Path| matches!(path.0[..], [Step::Name(_)] | [.., Step::Index(_), Step::Name(_)]);
        self.differences.iter().all(|it| it.before == Value::Absent && is_argument(&it.path))
    }
}

const MOST_SORTED: usize = 64;

/// The differences at, above or below the marked paths.
fn forcing<'a>(change: &'a Change, marked: &[Path]) -> Vec<&'a Difference> {
    let exact: rustc_hash::FxHashSet<&[Step]> = marked.iter().map(|path| &path.0[..]).collect();
    let above = ancestors(marked);
    let is_forcing =
        |steps: &[Step]| above.contains(steps) || (1..=steps.len()).any(|end| exact.contains(&steps[..end]));
    change.differences.iter().filter(|difference| is_forcing(&difference.path.0)).collect()
}

fn ancestors(paths: &[Path]) -> rustc_hash::FxHashSet<&[Step]> {
    paths.iter().flat_map(|path| (1..path.0.len()).map(|end| &path.0[..end])).collect()
}

/// Leaves out a path that leads to another, and follows a map to its key if only one changes.
fn narrowest(marked: &[Path], differences: &[&Difference]) -> Vec<Path> {
    let above = ancestors(marked);
    let narrow = |path: &Path| {
        let below = differences.iter().filter(|it| it.path.0.starts_with(&path.0));
        let key = below.map(|it| it.path.0.get(path.0.len())).all_equal_value().ok().flatten();
        let is_map = matches!((path.0.last(), key), (Some(Step::Name(_)), Some(Step::Name(_))));
        Path(path.0.iter().chain(key.filter(|_| is_map)).cloned().collect())
    };
    let leaves = marked.iter().filter(|path| !above.contains(&path.0[..])).unique();
    leaves.enumerate().map(|(at, path)| if at < MOST_SORTED { narrow(path) } else { path.clone() }).collect()
}

/// What one difference does, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Sets,
    Unknown,
    Concealed,
    Drops,
    Respells,
    Blank,
}

fn kind(difference: &Difference) -> Kind {
    match (&difference.before, &difference.after) {
        (before, after) if before.is_blank() && after.is_blank() => Kind::Blank,
        (_, after) if after.is_unknown() => Kind::Unknown,
        (Value::Sensitive, Value::Sensitive) => Kind::Concealed,
        (_, Value::Absent | Value::EmptyText | Value::EmptyList | Value::EmptyMap) => Kind::Drops,
        (Value::Text(before), Value::Text(after)) if before.is_respelling_of(after) => Kind::Respells,
        _ => Kind::Sets,
    }
}

fn of_values(differences: &[&Difference]) -> Cause {
    match differences.iter().map(|difference| kind(difference)).min() {
        Some(Kind::Sets) if is_reordering(differences) => Cause::Respelled,
        Some(Kind::Sets) => Cause::Changed,
        Some(Kind::Unknown) => Cause::Upstream,
        Some(Kind::Concealed) | None => Cause::Concealed,
        Some(Kind::Drops) => Cause::AddedByApi,
        Some(Kind::Respells) => Cause::Respelled,
        Some(Kind::Blank) if differences.iter().all(|it| it.before == Value::Absent) => Cause::BlankInConfiguration,
        Some(Kind::Blank) => Cause::BlankInObject,
    }
}

/// Whether the same elements stand in a list before and after.
fn is_reordering(differences: &[&Difference]) -> bool {
    let in_lists = differences.iter().all(|it| matches!(it.path.0.last(), Some(Step::Index(_))));
    let side = |value: fn(&Difference) -> &Value| {
        differences
            .iter()
            .map(|it| (it.path.to_string(), value(it)))
            .filter(|(_, value)| **value != Value::Absent)
            .counts()
    };
    let is_read = differences.iter().all(|it| it.before.hidden().or(it.after.hidden()).is_some());
    in_lists && is_read && side(|it| &it.before) == side(|it| &it.after)
}
