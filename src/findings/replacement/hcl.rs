//! Configuration to write. Only booleans, zero and empty values are ever copied from a plan.

use itertools::Itertools;

use crate::model::plan::{Difference, Path, Step, Value};
use crate::terraform::address::Key;

/// Not valid HCL, so that it cannot be applied by mistake.
const BLANK: &str = "<its value in the plan>";

/// The blocks and arguments that say what the object has now. `None` where the plan does not show their shape.
pub fn present_values(differences: &[&Difference]) -> Option<String> {
    let held = differences.iter().filter(|difference| difference.before != Value::Absent);
    let entries =
        held.map(|it| (it.path.addressable().len() == it.path.0.len()).then_some((&it.path.0[..], &it.before)));
    let mut lines = Vec::new();
    write_body(&entries.collect::<Option<Vec<_>>>()?, 0, false, &mut lines);
    (!lines.is_empty()).then(|| lines.join("\n") + "\n")
}

type Entry<'a> = (&'a [Step], &'a Value);

fn write_body(entries: &[Entry], depth: usize, is_map: bool, lines: &mut Vec<String>) {
    let indent = "  ".repeat(depth);
    // A name and an index make a block, unless the value follows at once: then it is an element of a list.
    let head = |entry: &Entry| match entry {
        ([_, Step::Index(_), _, ..], _) | ([_, Step::Index(_)], Value::EmptyMap) if !is_map => 2,
        _ => 1,
    };
    for group in entries.chunk_by(|a, b| a.0[..head(a)] == b.0[..head(b)]) {
        let (steps, value) = group[0];
        let name = steps[0].name().map_or_else(String::new, |name| if is_map { quote(name) } else { name.to_owned() });
        let skipped = head(&group[0]);
        let inner = group.iter().map(|(steps, value)| (&steps[skipped..], *value));
        let inner = inner.filter(|(steps, _)| steps.first().is_some_and(|step| step.name().is_some())).collect_vec();
        if skipped == 2 || !inner.is_empty() {
            lines.push(format!("{indent}{name} {}{{", if skipped == 2 { "" } else { "= " }));
            write_body(&inner, depth + 1, skipped == 1, lines);
            lines.push(format!("{indent}}}"));
        } else {
            let text = match value.literal().filter(|_| steps.len() == 1) {
                Some(word) if is_map && matches!(value, Value::Bool(_) | Value::Zero) => format!("\"{word}\""),
                literal => literal.unwrap_or(BLANK).to_owned(),
            };
            lines.push(format!("{indent}{name} = {text}"));
        }
    }
}

/// A path as `ignore_changes` takes it. An element of a list or set cannot be ignored alone, so all of it is.
pub fn ignorable(path: &Path, is_legacy: bool) -> String {
    let mut steps = path.addressable();
    while let [rest @ .., Step::Index(_)] = steps {
        steps = rest;
    }
    let spell = |(at, step): (usize, &Step)| match step {
        Step::Name(name) if at == 0 => name.to_string(),
        Step::Name(name) if is_legacy || matches!(steps[at - 1], Step::Index(_)) => format!(".{name}"),
        Step::Name(key) => format!("[{}]", quote(key)),
        Step::Index(index) if is_legacy => format!(".{index}"),
        Step::Index(index) => format!("[{index}]"),
        Step::Inside => String::new(),
    };
    let text: String = steps.iter().enumerate().map(spell).collect();
    if is_legacy { quote(&text) } else { text }
}

fn quote(text: &str) -> String {
    let key = Key::Text(text.to_owned()).to_string();
    key[1..key.len() - 1].to_owned()
}
