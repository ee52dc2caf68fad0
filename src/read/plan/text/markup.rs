//! What forums, mail and Markdown do to the characters of a plan.

use std::borrow::Cow;

use crate::read::text::quotes::replace_outside;

/// Each is put back only in a line that lacks the original, and never inside a key or value.
const SUBSTITUTES: [(&str, &[&str]); 4] =
    [("\"", &["“", "”", "&quot;"]), ("->", &["→", "-&gt;"]), ("=>", &["⇒", "=&gt;"]), ("<", &["&lt;"])];

pub fn undo(line: &str) -> Cow<'_, str> {
    let mut line = Cow::Borrowed(line);
    if !line.is_ascii() || line.contains('&') {
        for (original, substitutes) in SUBSTITUTES {
            if !line.contains(original) {
                line = replace_outside(&line, substitutes.iter().map(|&it| (it, original))).into();
            }
        }
    }
    let text = line.trim_start();
    if text.starts_with("**") || text.starts_with('`') {
        let indent = &line[..line.len() - text.len()];
        line = format!("{indent}{}", text.trim_matches(['*', '`'])).into();
    }
    line
}
