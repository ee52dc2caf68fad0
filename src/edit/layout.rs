//! Indentation and alignment, as `terraform fmt` does them.

use std::sync::LazyLock;

use regex::Regex;

/// One line with its line end. A heredoc's text belongs to the line that opens it.
pub struct Line {
    pub text: String,
    /// An edit added it, changed it, or removed something next to it.
    pub is_touched: bool,
}

/// What stands on a line outside its strings.
#[derive(Default)]
struct Shape {
    /// Brackets opened, less those closed.
    opens: i32,
    /// Where the `=` is, if the value ends on this line.
    equals: Option<usize>,
    /// Where a comment starts that follows code.
    comment: Option<usize>,
}

fn shape(line: &str) -> Shape {
    let line = line.lines().next().unwrap_or_default().as_bytes();
    // For each open string or bracket, whether it is a string.
    let (mut shape, mut open, mut at, mut before_equals) = (Shape::default(), Vec::new(), 0, 0);
    while let Some(rest @ [_, ..]) = line.get(at..) {
        match (open.last() == Some(&true), rest) {
            (true, [b'\\', ..] | [b'$', b'$', ..] | [b'%', b'%', ..])
            | (false, [b'=' | b'!' | b'<' | b'>', b'=', ..]) => at += 1,
            (true, [b'"', ..]) => _ = open.pop(),
            (true, [b'$' | b'%', b'{', ..]) | (false, [b'{' | b'[' | b'(', ..]) => {
                at += usize::from(matches!(rest[0], b'$' | b'%'));
                shape.opens += 1;
                open.push(false);
            }
            (false, [b'}' | b']' | b')', ..]) => {
                shape.opens -= 1;
                open.pop();
            }
            (false, [b'"', ..]) => open.push(true),
            (false, [b'#', ..] | [b'/', b'/', ..]) => {
                shape.comment = Some(at).filter(|_| !line[..at].trim_ascii().is_empty());
                break;
            }
            (false, [b'=', next, ..]) if *next != b'>' && shape.equals.is_none() => {
                (shape.equals, before_equals) = (Some(at), shape.opens);
            }
            _ => {}
        }
        at += 1;
    }
    shape.equals = shape.equals.filter(|_| shape.opens == before_equals);
    shape
}

/// The lines of a text, of which those are touched that `touches` says of their bytes.
pub fn lines(text: &str, touches: impl Fn(usize, usize) -> bool) -> Vec<Line> {
    static HEREDOC: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<<-?([A-Za-z0-9_-]+)\r?\n").expect("a pattern"));
    let (mut rest, mut lines, mut start) = (text.split_inclusive('\n'), Vec::new(), 0);
    while let Some(first) = rest.next() {
        let marker = first.contains("<<").then(|| HEREDOC.captures(first)).flatten();
        let heredoc = marker.map(|marker| rest.clone().take_while(|line| *line.trim() != marker[1]).count());
        let text: String = [first].into_iter().chain(rest.by_ref().take(heredoc.map_or(0, |last| last + 1))).collect();
        let end = start + text.len();
        lines.push(Line { is_touched: touches(start, end), text });
        start = end;
    }
    lines
}

/// Lines up the `=` signs, and then the comments, of each run of lines that holds a touched one.
pub fn align(lines: &mut [Line]) {
    let columns: [fn(Shape) -> Option<usize>; 2] = [|shape| shape.equals, |shape| shape.comment];
    for column in columns {
        let mut lines: Vec<_> = lines.iter_mut().map(|line| (column(shape(&line.text)), line)).collect();
        let runs = lines.chunk_by_mut(|a, b| a.0.and(b.0).is_some());
        for run in runs.filter(|run| run.iter().any(|(_, line)| line.is_touched)) {
            let widths = run.iter().filter_map(|(at, line)| Some(line.text[..(*at)?].trim_end().chars().count()));
            let Some(width) = widths.max() else { continue };
            for (at, line) in run {
                let (left, right) = line.text.split_at(at.unwrap_or_default());
                line.text = format!("{:width$} {right}", left.trim_end());
            }
        }
    }
}

/// Drops each touched blank line that follows another, or stands at either end of a block.
pub fn drop_spare_blanks(lines: Vec<Line>) -> Vec<Line> {
    let mut kept: Vec<Line> = Vec::new();
    let mut lines = lines.into_iter().peekable();
    while let Some(line) = lines.next() {
        if line.is_touched && line.text.trim().is_empty() {
            let is_first = kept.last().is_none_or(|last| last.text.trim().is_empty() || shape(&last.text).opens > 0);
            if is_first
                || lines.peek().is_none_or(|next| matches!(next.text.trim().chars().next(), None | Some('}' | ']')))
            {
                continue;
            }
        }
        kept.push(line);
    }
    kept
}

/// Indents each line by its brackets, with `outer` before the first level, and aligns them.
pub fn formatted(text: &str, outer: &str, level: &str) -> String {
    let mut lines = lines(text, |_, _| true);
    // How many brackets each level of indentation stands for.
    let mut levels: Vec<i32> = Vec::new();
    for line in &mut lines {
        let opens = shape(&line.text).opens;
        let mut closes = -opens;
        while let Some(innermost) = levels.pop_if(|_| closes > 0) {
            levels.extend((innermost > closes).then_some(innermost - closes));
            closes -= innermost;
        }
        let code = line.text.trim_start_matches([' ', '\t']);
        line.text =
            if code.trim().is_empty() { code.into() } else { [outer, &level.repeat(levels.len()), code].concat() };
        levels.extend((opens > 0).then_some(opens));
    }
    align(&mut lines);
    lines.into_iter().map(|line| line.text).collect()
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// Just after the line end.
pub fn next_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |newline| at + newline + 1)
}

/// The white space at the start of the line that `at` is on.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
