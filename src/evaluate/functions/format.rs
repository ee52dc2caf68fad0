//! `format` and `formatlist`.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{Answer, Refusal, number, string, text, valid, whole, within_limit};
use crate::evaluate::Value;

/// Flags, width, precision, the argument's number, and the verb.
static VERB: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%([-0#+ ]*)([0-9]{0,3})(?:\.([0-9]{1,2}))?(?:\[([0-9]{1,3})\])?(.?)").expect("valid")
});

pub fn format(layout: &str, values: &[Value]) -> Answer<String> {
    let (mut made, mut copied, mut next, mut used) = (String::new(), 0, 0, 0);
    for found in VERB.captures_iter(layout) {
        made += &layout[copied..found.get_match().start()];
        copied = found.get_match().end();
        let [width, precision, position] = [2, 3, 4].map(|part| found.get(part)?.as_str().parse::<usize>().ok());
        let (flags, verb) = (&found[1], &found[5]);
        if verb == "%" {
            made.push('%');
            continue;
        }
        next = position.unwrap_or(next + 1);
        used = used.max(next);
        let value = valid(next.checked_sub(1).and_then(|at| values.get(at)))?;
        let shown = match (verb, precision) {
            _ if flags.contains(['#', '+', ' ']) => return Err(Refusal::Unknown),
            ("s", _) => string(value)?.chars().take(precision.unwrap_or(usize::MAX)).collect(),
            ("v", None) => value.to_text().map_or_else(|| text::json(value), |text| Ok(text.to_string()))?,
            ("q", None) => text::json(&(*string(value)?).into())?,
            ("t", None) => valid(value.to_bool())?.to_string(),
            ("d", None) => whole(value)?.to_string(),
            ("x", None) if whole(value)? >= 0 => format!("{:x}", whole(value)?),
            ("f", _) => format!("{:.*}", precision.unwrap_or(6), number(value)?),
            _ => return Err(Refusal::Unknown),
        };
        let missing = width.unwrap_or(0).saturating_sub(shown.chars().count());
        made += &match (flags.contains('-'), flags.contains('0')) {
            (false, false) => " ".repeat(missing) + &shown,
            (true, false) => shown + &" ".repeat(missing),
            (false, true) if !shown.starts_with('-') => "0".repeat(missing) + &shown,
            _ => return Err(Refusal::Unknown),
        };
        within_limit(Some(made.len()))?;
    }
    valid((used == values.len()).then(|| made + &layout[copied..]))
}

pub fn each(layout: &str, values: &[Value]) -> Answer {
    let lengths = values.iter().filter_map(Value::items).map(<[_]>::len);
    let rows = valid(lengths.dedup().at_most_one().ok())?.unwrap_or(1);
    let (mut made, mut size) = (Vec::new(), 0);
    for row in 0..rows {
        let values = values.iter().map(|value| value.items().map_or(value, |items| &items[row]).clone()).collect_vec();
        let text = format(layout, &values)?;
        size += text.len() + layout.len();
        within_limit(Some(size))?;
        made.push(text);
    }
    Ok(Value::list(made))
}
