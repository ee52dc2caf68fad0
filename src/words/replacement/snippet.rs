//! Configuration to write. Only booleans, zero and empty values are ever copied from a plan.

use itertools::Itertools;

use crate::model::plan::{Difference, Step, Value};
use crate::report::{Piece, Text};
use crate::terraform::address::Key;
use crate::words::{Worded, attribute, keyword, name, text};

/// The blocks and arguments that say what the object has now. `None` where the plan does not show their shape.
pub fn present_values(differences: &[&Difference]) -> Option<Text> {
    let held = differences.iter().filter(|difference| difference.before != Value::Absent);
    let entries =
        held.map(|it| (it.path.addressable().len() == it.path.0.len()).then_some((&it.path.0[..], &it.before)));
    Some(body(&entries.collect::<Option<Vec<_>>>()?, 0, false)).filter(|text| !text.is_empty())
}

type Entry<'a> = (&'a [Step], &'a Value);

fn body(entries: &[Entry], depth: usize, is_map: bool) -> Text {
    let indent = Text::of(Piece::Words, "  ".repeat(depth));
    // A name and an index make a block, unless the value follows at once: then it is an element of a list.
    let head = |entry: &Entry| match entry {
        ([_, Step::Index(_), _, ..], _) | ([_, Step::Index(_)], Value::EmptyMap) if !is_map => 2,
        _ => 1,
    };
    let part = |group: &[Entry]| {
        let ((steps, value), skipped) = (group[0], head(&group[0]));
        let label = steps[0].name().map(|it| if is_map { key(it) } else { attribute(it) });
        let inner = group.iter().map(|(steps, value)| (&steps[skipped..], *value));
        let inner = inner.filter(|(steps, _)| steps.first().is_some_and(|step| step.name().is_some())).collect_vec();
        if skipped == 2 || !inner.is_empty() {
            let (sign, inner) = ((skipped == 1).then_some("= "), body(&inner, depth + 1, skipped == 1));
            return text!("{indent}{label} {sign}{{\n{inner}{indent}}}\n", indent, label, sign, inner);
        }
        let value = match value.literal().filter(|_| steps.len() == 1).map(keyword) {
            Some(word) if is_map && matches!(value, Value::Bool(_) | Value::Zero) => text!("\"{word}\"", word),
            Some(word) => word,
            // Not valid HCL, so that it cannot be applied by mistake.
            None => "<<its value in the plan>>".text(),
        };
        text!("{indent}{label} = {value}\n", indent, label, value)
    };
    entries.chunk_by(|a, b| a.0[..head(a)] == b.0[..head(b)]).map(part).collect()
}

fn key(key: &str) -> Text {
    let index = Key::Text(key.to_owned()).to_string();
    text!("\"{key}\"", key = name(&index[2..index.len() - 2]))
}
