//! The curated tables in `data/`. A row is the types that it holds for, a colon, and words. A line that starts with a
//! space continues the one before, and `#` starts a line of comment.

use std::borrow::Cow;
use std::sync::OnceLock;

/// A table that is indexed when it is first asked.
pub struct Table {
    text: &'static str,
    rows: OnceLock<Vec<(&'static str, &'static str)>>,
}

impl Table {
    pub const fn new(text: &'static str) -> Table {
        Table { text, rows: OnceLock::new() }
    }

    /// Each type with each of its rows, sorted by type and otherwise in the order written.
    pub fn all(&self) -> &[(&'static str, &'static str)] {
        self.rows.get_or_init(|| {
            let (mut rows, mut start) = (Vec::new(), 0);
            for (end, _) in self.text.match_indices('\n').filter(|(end, _)| !self.text[end + 1..].starts_with(' ')) {
                let row = self.text[start..end].split_once(':').filter(|(types, _)| !types.starts_with('#'));
                if let Some((types, words)) = row {
                    rows.extend(types.split_ascii_whitespace().map(|name| (name, words)));
                }
                start = end + 1;
            }
            rows.sort_by_key(|&(name, _)| name);
            rows
        })
    }

    /// The words of each row of a type.
    pub fn rows(&self, type_name: &str) -> impl Iterator<Item = Vec<&'static str>> {
        let (all, name) = (self.all(), canonical(type_name));
        let rows = &all[all.partition_point(|row| *row.0 < *name)..all.partition_point(|row| *row.0 <= *name)];
        rows.iter().map(|(_, words)| words.split_ascii_whitespace().collect())
    }
}

/// The name under which the tables list a type that has several.
pub fn canonical(type_name: &str) -> Cow<'_, str> {
    match type_name.strip_prefix("aws_alb") {
        Some(rest) => format!("aws_lb{rest}").into(),
        None if type_name.starts_with("kubernetes_") => {
            type_name.trim_end_matches("_v1").replace("daemon_set", "daemonset").into()
        }
        None => type_name.into(),
    }
}
