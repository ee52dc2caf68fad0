//! Terraform's output inside a string of some other program's log.

use percent_encoding::percent_decode_str;

/// The output, with its escapes decoded.
pub struct Wrapped {
    pub text: String,
    pub unit: Option<String>,
}

impl Wrapped {
    pub fn in_line(line: &str) -> Option<Wrapped> {
        workflow_command(line).or_else(|| key_values(line)).or_else(|| quoted_cycle(line))
    }
}

/// GitHub's `::error::text`. The other commands mostly repeat what the log already holds, but no cycle is passed over.
fn workflow_command(line: &str) -> Option<Wrapped> {
    let (command, message) = line.strip_prefix("::")?.split_once("::")?;
    let message = if command.starts_with("error") || message.contains("Cycle:") { message } else { "" };
    Some(Wrapped { text: percent_decode_str(message).decode_utf8_lossy().into_owned(), unit: None })
}

/// Terragrunt's `time=... level=... prefix=... msg=...`.
fn key_values(line: &str) -> Option<Wrapped> {
    let (fields, message) = line.strip_prefix("time=")?.split_once(" msg=")?;
    let (text, after) = match message.strip_prefix('"') {
        Some(quoted) => unescape(quoted),
        None => {
            let (text, after) = message.split_at(message.rfind(" prefix=[").unwrap_or(message.len()));
            (text.to_owned(), after)
        }
    };
    let unit = fields.split(' ').chain(after.split(' ')).find_map(|field| field.strip_prefix("prefix="));
    Some(Wrapped { text, unit: unit.map(str::to_owned) })
}

/// A cycle error in a quoted string, as Ansible, Go programs and fragments of JSON have it.
fn quoted_cycle(line: &str) -> Option<Wrapped> {
    if !line.contains("Cycle:") {
        return None;
    }
    let (before, _) = line.split_once("Cycle:")?;
    let quotes: Vec<_> = before.match_indices('"').filter(|&(at, _)| !before[..at].ends_with('\\')).collect();
    let &(open, _) = quotes.last().filter(|_| quotes.len() % 2 == 1)?;
    if before[..open].ends_with(" = ") {
        // An attribute's value in a plan or a source excerpt.
        return None;
    }
    let text = match unescape(&line[open + 1..]) {
        // A person who puts quotes around an error does not escape the ones in its keys.
        (text, _) if text.ends_with('[') => line[open + 1..].to_owned(),
        // The list ends with its string, unless a comma promises more.
        (text, after) if (!after.is_empty() || line.ends_with('"')) && !text.trim_end().ends_with([',', ':']) => {
            text + "\n\n"
        }
        (text, _) => text,
    };
    Some(Wrapped { text, unit: None })
}

/// Decodes up to the closing quote, and returns what follows too. A JSON parser would refuse a string that
/// is cut off or has Go's escapes.
fn unescape(quoted: &str) -> (String, &str) {
    let mut text = String::new();
    let mut chars = quoted.chars();
    while let Some(character) = chars.next().filter(|&character| character != '"') {
        text.extend(if character == '\\' { escaped(&mut chars) } else { Some(character) });
    }
    (text, chars.as_str())
}

fn escaped(chars: &mut std::str::Chars) -> Option<char> {
    let digits = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'e' => return Some('\x1b'),
        'a' => return Some('\x07'),
        '0' if chars.as_str().starts_with("33") => return chars.nth(1).and(Some('\x1b')),
        'x' => 2,
        'u' => 4,
        other => return Some(other),
    };
    char::from_u32(u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?)
}
