//! Edits that leave the text around them tidy.

use std::ops::Range;

use crate::edit::patch::Edit;
use crate::source::SourceFile;

pub fn replace(file: &SourceFile, bytes: Range<usize>, text: String) -> Edit<'_> {
    Edit { file, bytes, text }
}

/// The whole lines that `bytes` stand on, if nothing else does but a comment at the end.
pub fn own_lines(text: &str, bytes: Range<usize>) -> Option<Range<usize>> {
    let start = text[..bytes.start].rfind('\n')? + 1;
    let end = bytes.end + text[bytes.end..].find('\n')? + 1;
    let after = text[bytes.end..end].trim();
    let alone = after.is_empty() || after.starts_with('#') || after.starts_with("//");
    (alone && text[start..bytes.start].trim().is_empty()).then_some(start..end)
}

/// Removes arguments or blocks, given in order, with their lines and the blank lines that would be left over.
pub fn remove_from_body(file: &SourceFile, parts: impl IntoIterator<Item = Range<usize>>) -> Vec<Edit<'_>> {
    let text = &*file.text;
    let mut runs: Vec<Range<usize>> = Vec::new();
    for part in parts {
        let lines = own_lines(text, part.clone()).unwrap_or(part);
        match runs.last_mut() {
            Some(run) if text[run.end..lines.start].trim().is_empty() => run.end = lines.end,
            _ => runs.push(lines),
        }
    }
    runs.into_iter().map(|run| replace(file, with_spare_blank_line(text, run), String::new())).collect()
}

fn with_spare_blank_line(text: &str, run: Range<usize>) -> Range<usize> {
    let before = text[..run.start].split_inclusive('\n').next_back().unwrap_or_default();
    let after = text[run.end..].split_inclusive('\n').next().unwrap_or_default();
    match (before.trim(), after.trim()) {
        _ if !before.ends_with('\n') => run,
        ("", "" | "}") => run.start - before.len()..run.end,
        (opening, "") if opening.ends_with('{') => run.start..run.end + after.len(),
        _ => run,
    }
}

/// Removes the entries of a list for which `goes` holds, with their commas. At least one must stay.
pub fn remove_from_list<'a>(file: &'a SourceFile, entries: &[Range<usize>], goes: &[bool]) -> Vec<Edit<'a>> {
    let text = &*file.text;
    let last_kept = goes.iter().rposition(|goes| !goes).unwrap_or_default();
    let allows_last_comma = !crate::read::config::syntax::is_json(file);
    let remove = |index: usize| {
        let entry = entries[index].clone();
        let rest = &text[entry.end..];
        let comma = rest.trim_start_matches([' ', '\t']).strip_prefix(',').map_or(0, |after| rest.len() - after.len());
        let lines = own_lines(text, entry.start..entry.end + comma).filter(|_| index < last_kept || allows_last_comma);
        let in_line = || {
            if index < last_kept { entry.start..entries[index + 1].start } else { entries[index - 1].end..entry.end }
        };
        replace(file, lines.unwrap_or_else(in_line), String::new())
    };
    (0..entries.len()).filter(|&index| goes[index]).map(remove).collect()
}
