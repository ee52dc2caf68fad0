//! An outcome as a plan would list it, for the findings that read plans.

use itertools::Itertools;

use super::compare::Difference;
use super::outcome::Outcome;
use super::planner::Planner;
use crate::evaluate::{Evaluator, Value};
use crate::model::plan::{self, Action, Change, Extent, Path, Step};
use crate::terraform::address::Address;

/// Of an object that comes or goes.
const MOST_VALUES: usize = 200;

impl Planner<'_, '_> {
    pub fn planned(&self, evaluator: &Evaluator, address: &Address, outcome: &Outcome) -> Change {
        let changed = outcome.differences.iter().filter(|it| outcome.changed.contains(&it.path));
        let count = (outcome.action == Action::Delete).then(|| evaluator.repetition(address));
        let defaults = changed.map(|it| &it.after).chain(&count).flat_map(Value::defaults);
        self.defaults.borrow_mut().extend(defaults.map(|variable| (address.block(), variable)));

        let mut differences = outcome
            .differences
            .iter()
            .map(|Difference { path, before, after, .. }| between(path, before, after))
            .collect_vec();
        // Shifted lists and renames are found by following values from one address to another.
        let (mut path, found) = (Path::default(), &mut differences);
        match (outcome.action, outcome.object) {
            (Action::Create, _) => leaves(&mut path, &evaluator.arguments(address), true, found),
            (Action::Delete, Some(object)) => leaves(&mut path, self.before.attributes(object), false, found),
            (Action::Replace, _) => found.extend(self.generated_name(evaluator, address)),
            _ => {}
        }
        Change {
            address: Some(address.clone()),
            action: outcome.action,
            reason: outcome.reason,
            forced_by: outcome.forced_by.clone(),
            differences,
            extent: Extent::Whole,
            ..Change::default()
        }
    }

    /// The name of a replacement, if it may be left to the provider.
    fn generated_name(&self, evaluator: &Evaluator, address: &Address) -> Option<plan::Difference> {
        let names = self.providers.naming(address.type_name()?)?.argument.split('.');
        let step = |value: Value, name| value.items().and_then(<[_]>::first).unwrap_or(&value).field(name).cloned();
        let given = names.clone().try_fold(evaluator.arguments(address), step);
        let path = Path(names.map(|name| Step::Name(name.into())).collect());
        let generated = plan::Difference { path, before: plan::Value::Unread, after: plan::Value::Unknown };
        given.is_none_or(|name| name.is_null() || name.may_be_null()).then_some(generated)
    }
}

fn between(path: &Path, before: &Value, after: &Value) -> plan::Difference {
    let side = |value: &Value| match value.to_text() {
        Some(text) => plan::Value::scalar(&text),
        None if value.is_null() => plan::Value::Absent,
        None if value.is_after_apply() => plan::Value::Unknown,
        None => plan::Value::Unread,
    };
    plan::Difference { path: path.clone(), before: side(before), after: side(after) }
}

/// Each string and number of an object that comes or goes, as a difference from nothing.
fn leaves(path: &mut Path, value: &Value, comes: bool, found: &mut Vec<plan::Difference>) {
    let fields = value.entries().into_iter().flatten().map(|(name, field)| (Step::Name((**name).into()), field));
    for (step, member) in fields.chain((0..).map(Step::Index).zip(value.items().unwrap_or_default())) {
        if found.len() >= MOST_VALUES {
            return;
        }
        path.0.push(step);
        leaves(path, member, comes, found);
        path.0.pop();
    }
    if value.to_text().is_some() {
        found.push(if comes { between(path, &Value::NULL, value) } else { between(path, value, &Value::NULL) });
    }
}
