//! The lines of a list, and what their widths say about how it was wrapped.

use crate::read::text::quotes::replace_outside;

/// What editors, web pages and shells make of line ends and of the quotes around a key.
const SPELLINGS: [(&str, &str); 11] = [
    ("[“", "[\""),
    ("”]", "\"]"),
    ("“]", "\"]"),
    ("[&quot;", "[\""),
    ("&quot;]", "\"]"),
    ("[&#34;", "[\""),
    ("&#34;]", "\"]"),
    ("\u{200b}", ""),
    ("<br>", " "),
    ("<br/>", " "),
    ("<br />", " "),
];
const TERMINAL_WIDTHS: [usize; 8] = [72, 80, 100, 120, 132, 140, 160, 200];
/// Editors and mail programs wrap by words, at this column or before it.
const PROSE_WIDTH: usize = 120;

pub struct Row {
    pub text: String,
    /// In characters, with everything that stood before `text`.
    width: usize,
    /// It has no margin, yet stands inside the error's box.
    pub overflows_box: bool,
}

impl Row {
    pub fn new(text: &str, width: usize) -> Row {
        let found: Vec<_> = SPELLINGS.into_iter().filter(|(found, _)| text.contains(found)).collect();
        let mut text = replace_outside(text, found.iter().copied());
        // Markdown's escapes, or those of a string whose start is not in the paste.
        let has_escaped_quotes = text.split('"').next().is_some_and(|it| it.ends_with("[\\"));
        let quotes = has_escaped_quotes.then_some(("[\\\"", "\""));
        for (sign, escaped) in quotes.into_iter().chain([("\\_", "_"), ("\\[", "["), ("\\]", "]")]) {
            if text.contains(sign) && !text.contains(&format!("\\\\{escaped}")) {
                text = text.replace(&format!("\\{escaped}"), escaped);
            }
        }
        Row { text: without_links(text), width, overflows_box: false }
    }

    pub fn is_wider_than_prose(&self) -> bool {
        self.width > PROSE_WIDTH
    }

    /// Whether it is as wide as the other, but for a space that was trimmed at the edge.
    pub fn is_as_wide_as(&self, other: &Row) -> bool {
        self.width.abs_diff(other.width) <= 1
    }

    pub fn promises_more(&self) -> bool {
        matches!(self.text.trim_end().chars().next_back(), None | Some(','))
    }
}

/// Chat and issue trackers turn a provider's source into `[source](http://source)`.
fn without_links(text: String) -> String {
    if !text.contains("](http") {
        return text;
    }
    let mut parts = text.split("[\"[");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |whole, part| {
        match part.split_once("](http").and_then(|(source, rest)| Some((source, rest.split_once(')')?.1))) {
            Some((source, rest)) => whole + "[\"" + source + rest,
            None => whole + "[\"[" + part,
        }
    })
}

/// How many rows, from the first, were cut at a fixed column, as a terminal does with no regard for words.
pub fn cut_at_column(rows: &[Row]) -> usize {
    let Some((last, broken)) = rows.split_last() else { return 0 };
    let column = broken.iter().take(2).map(|row| row.width).max().unwrap_or(0);
    // A space at the edge is often trimmed, and people leave out the start of the first row.
    let is_full = |row: &Row| row.width == column || row.width + 1 == column;
    let skipped = usize::from(broken.len() > 2 && broken[1].width == broken[2].width);
    let full = skipped + broken[skipped..].iter().take_while(|row| is_full(row)).count();
    let is_one_per_row = broken.first().is_some_and(|first| is_heading_alone(first) && !is_full(first));
    let is_by_words = is_one_per_row || broken[full..].iter().any(Row::promises_more);
    let is_regular = match full {
        0 => false,
        1 => broken.len() == 1 && (last.overflows_box || (column >= TERMINAL_WIDTHS[0] && is_end_of_name(&last.text))),
        2 => broken[0].width == broken[1].width,
        _ => true,
    };
    if !is_by_words && (is_regular || TERMINAL_WIDTHS.contains(&column)) { full } else { 0 }
}

/// Lower-case words joined by underscores, as neither prose nor a generated secret is.
fn is_end_of_name(text: &str) -> bool {
    text.contains('_') && text.trim_end().chars().all(|c| c.is_ascii_lowercase() || c == '_')
}

pub fn is_heading_alone(row: &Row) -> bool {
    row.text.trim().is_empty()
}
