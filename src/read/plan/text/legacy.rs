//! Plans of 0.11 and earlier, which list each attribute on a line of its own.

use super::header::resource_address;
use super::line::{Line, Mark, split_sides};
use crate::lexical::{is_name, quoted};
use crate::model::plan::{Action, Change, Difference, Extent, Path, ReplaceReason, Step, Value};

pub const FORCES: &str = "(forcesnewresource)";
pub const REPLACED: &str = "(newresourcerequired)";

/// Reads `-/+ ADDRESS (new resource required)` and its like.
pub fn header(line: &Line) -> Option<Change> {
    let action = match line.mark {
        Mark::None if line.text.ends_with(REPLACED) => Action::Replace,
        Mark::None | Mark::Forget | Mark::ReplaceAndForget => return None,
        Mark::Add => Action::Create,
        Mark::Remove => Action::Delete,
        Mark::Update => Action::Update,
        Mark::Read => Action::Read,
        // The symbol is the same in either order.
        Mark::DeleteThenCreate | Mark::CreateThenDelete => Action::Replace,
    };
    let (name, tags) = line.text.split_at(line.text.find('(').unwrap_or(line.text.len()));
    // The legend of a plan has the same symbols, and may run into the next line.
    let is_legend = ["destroyandthen", "createreplacement"].iter().any(|words| name.starts_with(words));
    let address = resource_address(name).filter(|_| !is_legend)?;
    Some(Change {
        label: (address.to_string() != name).then(|| name.to_owned()),
        address: Some(address),
        deposed: tags.contains("(deposed)").then(String::new),
        action,
        reason: tags.contains("(tainted)").then_some(ReplaceReason::Tainted),
        legacy: true,
        extent: Extent::Start,
        ..Change::default()
    })
}

/// Reads `PATH: "OLD" => "NEW"` into the change, and says whether the line was of that form.
pub fn attribute(line: &Line, forces: bool, change: &mut Change) -> bool {
    let colon = line.text.find(":\"").into_iter().chain(line.text.find(":<")).min();
    let Some((name, values)) = colon.map(|at| (&line.text[..at], &line.text[at + 1..])) else { return false };
    if !name.split('.').next().is_some_and(is_name) {
        return false;
    }
    let (before, after) = split_sides(values, "=>").unwrap_or(("\"\"", values));
    let counted = name.strip_suffix(".#").or_else(|| name.strip_suffix(".%"));
    let path = path(counted.unwrap_or(name));
    // Every replacement changes the id.
    if forces && name != "id" {
        change.forced_by.push(path.clone());
    }
    // Early releases print the booleans of a configuration as digits.
    let is_same_flag = matches!((before, after), ("\"true\"", "\"1\"") | ("\"false\"", "\"0\""));
    // HTML takes `<computed>` for a tag, and shows nothing.
    let (before, after) = (value(before), if after.is_empty() && forces { Value::Unknown } else { value(after) });
    let differs = (before != after && !is_same_flag) || (forces && before == Value::Sensitive);
    if differs && (counted.is_none() || after.is_unknown()) {
        change.differences.push(Difference { path, before, after });
    }
    true
}

fn path(text: &str) -> Path {
    // An element of a set is numbered by its hash.
    const LONGEST_LIST: u32 = 1000;
    let mut steps = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = rest.split_once('.').unwrap_or((rest, ""));
        match word.trim_start_matches('~').parse() {
            Ok(index) if index < LONGEST_LIST && !steps.is_empty() => steps.push(Step::Index(index)),
            Ok(hash) if !steps.is_empty() => steps.extend([Step::Inside, Step::Index(hash)]),
            // A name right after a name is a key of a map, dots and all.
            _ if matches!(steps.last(), Some(Step::Name(_))) => {
                return Path([steps, vec![Step::Name(rest.into())]].concat());
            }
            _ => steps.push(Step::Name(word.into())),
        }
        rest = after;
    }
    Path(steps)
}

fn value(text: &str) -> Value {
    match quoted(text).map_or(text, |(inner, _)| inner) {
        "" => Value::Absent,
        text if text.starts_with("<computed>") => Value::Unknown,
        text if text.starts_with("<sensitive>") => Value::Sensitive,
        text => match text.split_once("${") {
            Some((_, expression)) => source(expression).map_or(Value::Unknown, |name| Value::UnknownFrom(name.into())),
            None => Value::scalar(text),
        },
    }
}

/// The first resource named by an interpolation, which a plan prints in place of a value that is not known yet.
fn source(expression: &str) -> Option<String> {
    let code = expression.split(['}', '"']).next()?;
    code.split(['(', ')', ',', ' ', '[']).find_map(|word| {
        let (prefix, word) = word.strip_prefix("data.").map_or(("", word), |word| ("data.", word));
        let [type_name, name, _] = word.splitn(3, '.').collect::<Vec<_>>()[..] else { return None };
        (type_name.contains('_') && is_name(type_name) && is_name(name)).then(|| format!("{prefix}{type_name}.{name}"))
    })
}
