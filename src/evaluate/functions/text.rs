//! Functions of strings, and encodings.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use itertools::Itertools;
use md5::Md5;
use regex::{Captures, Regex, RegexBuilder};
use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::{Answer, Refusal, format, items, string, valid, whole, within_limit};
use crate::evaluate::Value;

const PATTERN_BYTES: usize = 1 << 18;

pub fn call(name: &str, arguments: &[Value]) -> Answer {
    let text = |at: usize| string(valid(arguments.get(at))?);
    Ok(match (name, arguments) {
        ("format", [_, values @ ..]) => format::format(&text(0)?, values)?.into(),
        ("formatlist", [_, values @ ..]) => format::each(&text(0)?, values)?,
        ("join", [_, lists @ ..]) => {
            let parts: Vec<_> = lists.iter().map(items).flatten_ok().map(|part| string(part?)).try_collect()?;
            within_limit(parts.len().checked_mul(text(0)?.len()))?;
            parts.iter().join(&text(0)?).into()
        }
        ("split", _) if text(0)?.is_empty() => Value::list(text(1)?.chars().map(String::from)),
        ("split", _) => Value::list(text(1)?.split(&*text(0)?)),
        ("lower", _) => text(0)?.to_lowercase().into(),
        ("upper", _) if text(0)?.is_ascii() => text(0)?.to_uppercase().into(),
        ("title", _) if text(0)?.is_ascii() => title(&text(0)?).into(),
        ("strrev", _) if text(0)?.is_ascii() => text(0)?.chars().rev().collect::<String>().into(),
        ("trimspace", _) => text(0)?.trim().into(),
        ("chomp", _) => text(0)?.trim_end_matches(['\r', '\n']).into(),
        ("trim", _) => text(0)?.trim_matches(&text(1)?.chars().unique().collect_vec()[..]).into(),
        ("trimprefix", _) => text(0)?.strip_prefix(&*text(1)?).unwrap_or(&text(0)?).into(),
        ("trimsuffix", _) => text(0)?.strip_suffix(&*text(1)?).unwrap_or(&text(0)?).into(),
        ("startswith", _) => text(0)?.starts_with(&*text(1)?).into(),
        ("endswith", _) => text(0)?.ends_with(&*text(1)?).into(),
        ("strcontains", _) => text(0)?.contains(&*text(1)?).into(),
        ("substr", [_, offset, length]) if text(0)?.is_ascii() => substring(&text(0)?, whole(offset)?, whole(length)?),
        ("indent", [width, _]) => {
            let width = valid(width.to_index())?;
            within_limit(Some(width))?;
            replace(&text(1)?, "\n", &format!("\n{}", " ".repeat(width)))?
        }
        ("replace", _) => replace(&text(0)?, &text(1)?, &text(2)?)?,
        ("regex", _) => {
            let pattern = pattern(&text(0)?)?;
            captured(&pattern, &valid(pattern.captures(&text(1)?))?)
        }
        ("regexall", _) => {
            let (pattern, text) = (pattern(&text(0)?)?, text(1)?);
            within_limit(text.len().checked_mul(pattern.captures_len() * 64))?;
            Value::list(pattern.captures_iter(&text).map(|found| captured(&pattern, &found)))
        }
        ("basename", _) if !text(0)?.trim_matches('/').is_empty() => {
            valid(text(0)?.trim_end_matches('/').rsplit('/').next())?.into()
        }
        ("base64encode", _) => STANDARD.encode(&*text(0)?).into(),
        ("base64decode", _) => valid(String::from_utf8(valid(STANDARD.decode(&*text(0)?).ok())?).ok())?.into(),
        ("md5", _) => format!("{:02x}", Md5::digest(&*text(0)?).iter().format("")).into(),
        ("sha1", _) => format!("{:02x}", Sha1::digest(&*text(0)?).iter().format("")).into(),
        ("sha256", _) => format!("{:02x}", Sha256::digest(&*text(0)?).iter().format("")).into(),
        ("base64sha256", _) => STANDARD.encode(Sha256::digest(&*text(0)?)).into(),
        ("jsonencode", [value]) => json(value)?.into(),
        ("jsondecode", _) => Value::from(&valid(serde_json::from_str::<serde_json::Value>(&text(0)?).ok())?),
        _ => return Err(Refusal::Unknown),
    })
}

/// Terraform escapes what could end a script in a web page.
pub fn json(value: &Value) -> Answer<String> {
    let escaped = |text: String, sign: char| text.replace(sign, &format!("\\u{:04x}", u32::from(sign)));
    Ok(['<', '>', '&', '\u{2028}', '\u{2029}'].into_iter().fold(valid(value.to_json())?.to_string(), escaped))
}

fn title(text: &str) -> String {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let pairs = std::iter::once(' ').chain(text.chars()).tuple_windows();
    pairs
        .map(|(before, character)| if is_in_word(before) { character } else { character.to_ascii_uppercase() })
        .collect()
}

fn substring(text: &str, offset: i64, length: i64) -> Value {
    let size = text.len() as i64;
    let start = if offset < 0 { offset.saturating_add(size) } else { offset }.clamp(0, size);
    let end = if length < 0 { size } else { start.saturating_add(length).min(size) };
    text[start as usize..end as usize].into()
}

fn replace(text: &str, wanted: &str, with: &str) -> Answer {
    let Some(written) = wanted.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        within_limit(text.matches(wanted).count().checked_mul(with.len()))?;
        return Ok(text.replace(wanted, with).into());
    };
    within_limit((text.len() + 1).checked_mul(with.len() + 64))?;
    Ok((*pattern(written)?.replace_all(text, with)).into())
}

/// Go's classes hold only ASCII, so the dialects differ too much for other patterns.
fn pattern(written: &str) -> Answer<Regex> {
    let ascii = [(r"\d", "[0-9]"), (r"\w", "[0-9A-Za-z_]"), (r"\W", "[^0-9A-Za-z_]"), (r"\D", "[^0-9]")];
    let in_ascii = |part: &str| ascii.iter().fold(part.to_owned(), |part, (class, range)| part.replace(class, range));
    let pattern = written.split(r"\\").map(in_ascii).join(r"\\");
    RegexBuilder::new(&pattern).size_limit(PATTERN_BYTES).build().map_err(|_| Refusal::Unknown)
}

fn captured(pattern: &Regex, found: &Captures) -> Value {
    let text = |part: Option<regex::Match>| part.map_or(Value::NULL, |part| part.as_str().into());
    let names = pattern.capture_names().flatten().collect_vec();
    match found.len() {
        1 => text(found.get(0)),
        _ if names.is_empty() => Value::list(found.iter().skip(1).map(text)),
        _ => Value::map(names.into_iter().map(|name| (name.into(), text(found.name(name))))),
    }
}
