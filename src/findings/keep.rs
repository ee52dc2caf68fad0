//! What `--keep` rules out.

use wildmatch::WildMatch;

use crate::source::Location;

/// Lines and addresses that no fix may touch.
#[derive(Default)]
pub struct Keep(Vec<String>);

impl Keep {
    pub fn new(patterns: &[String]) -> Keep {
        Keep(patterns.iter().map(|pattern| pattern.trim_start_matches("./").replace('\\', "/")).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn matches(&self, text: &str) -> bool {
        self.0.iter().any(|pattern| WildMatch::new(pattern).matches(text))
    }

    /// Whether a pattern names the file, or `FILE:LINE`.
    pub fn covers_line(&self, at: &Location) -> bool {
        self.matches(&at.file) || self.matches(&format!("{}:{}", at.file, at.line))
    }

    /// Whether a pattern names the address, its block, or a module that holds it.
    pub fn covers_address(&self, address: &str) -> bool {
        let mut starts = address.match_indices(['.', '[']).map(|(end, _)| &address[..end]).chain([address]);
        !self.is_empty() && starts.any(|start| self.matches(start))
    }
}
