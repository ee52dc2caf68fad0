//! Rewrites of valid HCL that hcl-edit rejects. Each keeps every reference, and all but those of heredocs apply only where parsing failed.

use hcl_edit::parser;

use super::Fault;
use super::excerpt::Excerpt;
use crate::limits;

/// A letter put before a name that starts with a digit, which only 0.11 allows.
pub const DIGIT_GUARD: char = 'ǃ';

/// Parses the excerpt, mending it for as long as that helps.
pub fn parse<T>(excerpt: &mut Excerpt, parse: fn(&str) -> Result<T, parser::Error>) -> Result<T, Fault> {
    heredoc_edits(&excerpt.text).into_iter().rev().for_each(|(range, with)| excerpt.replace(range, with));
    let mut bytes_parsed = 0;
    loop {
        let error = match parse(&excerpt.text) {
            Ok(parsed) => return Ok(parsed),
            Err(error) => error,
        };
        let at = excerpt.text.floor_char_boundary(error.location().offset());
        bytes_parsed += at as u64;
        if error.message().contains("nested levels") {
            return Err(Fault::TooDeep);
        }
        if bytes_parsed > limits::CONFIG_FILE_BYTES || mend(excerpt, at, error.message()).is_none() {
            return Err(Fault::Syntax { at: excerpt.offset(at), message: error.message().to_owned() });
        }
    }
}

/// Only a line with nothing but its marker ends a heredoc. hcl-edit also stops at one that starts with the marker,
/// and reads past the end of an empty heredoc, and neither need make it fail.
fn heredoc_edits(text: &str) -> Vec<(std::ops::Range<usize>, &'static str)> {
    const LONGER: &str = "_ǃ";
    let (mut edits, mut read) = (Vec::new(), 0);
    for start in memchr::memmem::find_iter(text.as_bytes(), "<<") {
        if start < read {
            continue;
        }
        let after = text[start + 2..].trim_start_matches('-');
        let rest = after.trim_start_matches(|sign: char| sign.is_alphanumeric() || sign == '_' || sign == '-');
        let marker = &after[..after.len() - rest.len()];
        let Some(body) = rest.strip_prefix('\n').or(rest.strip_prefix("\r\n")) else { continue };
        if marker.is_empty() || trailing_comment(&text[..start]).is_some() {
            continue;
        }
        let content = || body.split_inclusive('\n').take_while(|line| line.trim() != marker);
        let length: usize = content().map(str::len).sum();
        let Some(after_marker) = body[length..].trim_start().strip_prefix(marker) else { break };
        read = text.len() - after_marker.len();
        if length == 0 {
            edits.push((start..read, "\"\""));
        } else if content().any(|line| line.trim_start().starts_with(marker)) {
            // Before the markers, so that every span still ends where it does in the file.
            edits.extend([text.len() - after.len(), read - marker.len()].map(|at| (at..at, LONGER)));
        }
    }
    edits
}

fn mend(excerpt: &mut Excerpt, at: usize, message: &str) -> Option<()> {
    if message.contains("redefined object key") {
        excerpt.replace(at..at, &format!("{at} + "));
    } else if message.contains("chained binary operators") {
        // A conditional starts a new chain.
        let length = if matches!(excerpt.text.as_bytes().get(at + 1), Some(b'=' | b'&' | b'|')) { 2 } else { 1 };
        excerpt.replace(at..at + length, " ? 0 : ");
    } else if let Some(keyword) = excerpt.text[..at].rfind("for\r\n") {
        excerpt.replace(keyword + 3..keyword + 4, " ");
    } else {
        let line_end = line_end_near(&excerpt.text, at)?;
        is_inside_loose_brackets(&excerpt.text[..line_end.start]).then(|| excerpt.replace(line_end, " "))?;
    }
    Some(())
}

/// The line end and any comments that stand between an operator and its operand at `at`.
fn line_end_near(text: &str, at: usize) -> Option<std::ops::Range<usize>> {
    const OPERATORS: &[char] = &['?', ':', '&', '|', '=', '!', '<', '>', '+', '-', '*', '/', '%', '.'];
    let mut end = at;
    loop {
        end = text.len() - text[end..].trim_start().len();
        if !text[end..].starts_with('#') && !text[end..].starts_with("//") {
            break;
        }
        end += text[end..].find('\n')?;
    }
    let mut start = text[..at].trim_end().len();
    while let Some(comment) = trailing_comment(&text[..start]) {
        start = text[..comment].trim_end().len();
    }
    let joins = text[..start].ends_with(OPERATORS) || text[end..].starts_with(OPERATORS);
    (joins && text[start..end].contains('\n')).then_some(start..end)
}

fn trailing_comment(text: &str) -> Option<usize> {
    let line = text.rfind('\n').map_or(0, |newline| newline + 1);
    let outside_strings = |at: &usize| text[line..*at].matches('"').count().is_multiple_of(2);
    ["#", "//"]
        .iter()
        .flat_map(|sign| text[line..].match_indices(sign))
        .map(|(at, _)| line + at)
        .filter(outside_strings)
        .min()
}

/// Whether line ends mean nothing here: the innermost open bracket is not that of a block or a plain object.
fn is_inside_loose_brackets(before: &str) -> bool {
    let mut depth = 0;
    let opening = before.rfind(|character| {
        depth += i32::from(matches!(character, ')' | ']' | '}')) - i32::from(matches!(character, '(' | '[' | '{'));
        depth < 0
    });
    opening.is_some_and(|at| {
        let mut lines = before[at + 1..].lines().map(str::trim_start);
        let first = lines.find(|line| !line.is_empty() && !line.starts_with(['#', '/'])).unwrap_or_default();
        !before[at..].starts_with('{')
            || before[..at].ends_with(['$', '%'])
            || first.split_whitespace().next() == Some("for")
    })
}

#[cfg(test)]
mod tests {
    use crate::read::config::syntax::{variable_file, variable_values};

    #[test]
    fn only_a_line_with_the_marker_alone_ends_a_heredoc() {
        let values =
            ["<<EOF\nsu -c \"cat << EOF\nEOF\"\nEOF # x\nEOF", "<<EOF\nEOF", "<<-EOF\n  ${a}\n  EOF-1\n  EOF", "1"];
        let file: String = values.iter().zip(0..).map(|(value, n)| format!("# <<EOF\nv{n} = {value}\n")).collect();
        for file in [file.clone(), file.replace('\n', "\r\n")] {
            let read = variable_values(&variable_file("a.tfvars", file.as_bytes())).unwrap();
            let written: Vec<_> = read.iter().map(|it| file[it.value.span.range()].replace('\r', "")).collect();
            assert_eq!(written, values);
        }
    }
}
