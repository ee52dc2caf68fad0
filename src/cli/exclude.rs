//! The paths that `--exclude` and `.tfknot.toml` leave out.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::disk;

/// Bytes in one pattern.
const PATTERN_BYTES: usize = 1024;

/// As in `.gitignore`: `*` stops at a `/`, `**` does not, and a bare name matches at any depth.
#[derive(Default)]
pub struct Patterns {
    globs: GlobSet,
    base: PathBuf,
}

impl Patterns {
    pub fn new(patterns: &[String], base: &Path) -> Result<Patterns, String> {
        let mut globs = GlobSetBuilder::new();
        for pattern in patterns {
            if pattern.len() > PATTERN_BYTES {
                return Err(format!("past the limit of {PATTERN_BYTES} bytes in a pattern"));
            }
            if pattern.starts_with('!') && !base.join(pattern).exists() {
                return Err(format!("{pattern}: a pattern cannot take back another; list only what to leave out"));
            }
            let slashed = disk::slashed(Path::new(pattern));
            let whole = slashed.trim_end_matches('/');
            let path = whole
                .strip_prefix("./")
                .or(whole.strip_prefix('/').filter(|_| !Path::new(whole).exists()))
                .unwrap_or(whole);
            // A template's directory may well have braces in its name.
            let glob = if base.join(path).exists() { globset::escape(path) } else { path.to_owned() };
            let glob = if whole.contains('/') { glob } else { format!("**/{glob}") };
            for glob in [Some(glob.as_str()), glob.strip_suffix("/**")].into_iter().flatten() {
                globs.add(GlobBuilder::new(glob).literal_separator(true).build().map_err(|error| error.to_string())?);
            }
        }
        Ok(Patterns { globs: globs.build().map_err(|error| error.to_string())?, base: base.to_owned() })
    }

    /// Whether the path or a directory on the way to it matches.
    fn match_on_the_way(&self, path: &Path) -> bool {
        !self.globs.is_empty() && path.ancestors().any(|path| path.file_name().is_some() && self.globs.is_match(path))
    }
}

#[derive(Default)]
pub struct Excluded {
    pub by_option: Patterns,
    pub by_settings: Patterns,
}

impl Excluded {
    /// A test for the paths below `top`. An option's pattern starts from there, or from the current directory.
    pub fn below<'a>(&'a self, top: &'a Path) -> impl Fn(&Path) -> bool + 'a {
        let (spelled, resolved) = (disk::normalised(top), disk::resolved(top));
        move |path| {
            let below = path.strip_prefix(top).unwrap_or(path);
            let from_base = |patterns: &Patterns| {
                resolved.join(below).strip_prefix(&patterns.base).is_ok_and(|path| patterns.match_on_the_way(path))
            };
            let Excluded { by_option, by_settings } = self;
            by_option.match_on_the_way(below)
                || by_option.globs.is_match(spelled.join(below))
                || from_base(by_option)
                || from_base(by_settings)
        }
    }
}
