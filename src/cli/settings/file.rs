//! The format of `.tfknot.toml`.

use serde::Deserialize;

pub const BYTES: u64 = 1 << 20;
/// Entries in one list.
const ENTRIES: usize = 10_000;

/// Each key is the option of the same name.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct File {
    pub exclude: Vec<String>,
    pub keep: Vec<String>,
    pub fail_on: Vec<String>,
    pub strict: bool,
    pub terraform_version: Option<String>,
    pub time_limit: Option<f64>,
}

pub fn parse(text: &str) -> Result<File, String> {
    if text.len() as u64 > BYTES {
        return Err(format!("past the limit of {} MiB", BYTES >> 20));
    }
    let file: File = toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("line {}: {}", before.matches('\n').count() + 1, error.message())
    })?;
    if file.exclude.len().max(file.keep.len()) > ENTRIES {
        return Err(format!("past the limit of {ENTRIES} entries in a list"));
    }
    Ok(file)
}
