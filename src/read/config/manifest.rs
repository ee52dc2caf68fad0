//! Where `terraform init` put the modules that it downloaded.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::files;
use crate::error::Error;
use crate::folder::{Folder, join_paths};
use crate::terraform::constraint::{self, Constraint};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    modules: Option<Vec<Record>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Record {
    key: String,
    source: String,
    version: String,
    dir: String,
    /// Up to 0.11, the module's place inside `dir`.
    root: String,
}

/// Records by the path of their call, such as `module.a.module.b`.
#[derive(Default)]
pub struct Manifest(FxHashMap<String, Record>);

impl Manifest {
    /// Empty where `init` has not run in `working`.
    pub fn read(folder: &dyn Folder, working: &str) -> Result<Manifest, Error> {
        let path = join_paths(&join_paths(working, &folder.data_directory()), "modules/modules.json");
        let Ok(file) = files::read(folder, path) else { return Ok(Manifest::default()) };
        let document: Document = serde_json::from_str(file.text.trim_start_matches('\u{feff}')).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            let cause = format!("damaged at line {line}, column {column}; delete it and run `terraform init`");
            Error::Unreadable { input: file.path.clone(), cause }
        })?;
        let entry =
            |record: Record| (call_path(&record.key), Record { dir: join_paths(working, &record.dir), ..record });
        Ok(Manifest(document.modules.into_iter().flatten().map(entry).collect()))
    }

    /// The directory of a call, unless it was installed from another source or in a version that no longer fits.
    /// An empty `source` is one that is not known.
    pub fn directory(&self, path: &str, source: &str, constraints: Option<&str>) -> Option<String> {
        let record = self.0.get(path)?;
        let same_source = source.is_empty() || canonical(source) == canonical(&record.source);
        (same_source && fits(&record.version, constraints)).then(|| record.directory())
    }
}

impl Record {
    fn directory(&self) -> String {
        join_paths(&join_paths("", &self.dir), &self.root)
    }
}

/// The modules that any root module has downloaded: by source, each version and the identity of its directory.
pub struct Installed(FxHashMap<Vec<String>, BTreeMap<String, String>>);

impl Installed {
    pub fn in_all(roots: &[&dyn Folder]) -> Installed {
        let mut installed: FxHashMap<_, BTreeMap<_, _>> = FxHashMap::default();
        for &root in roots {
            let Ok(Manifest(records)) = Manifest::read(root, "") else { continue };
            let downloaded =
                records.into_values().filter(|record| !record.source.is_empty() && !is_path(&record.source));
            for record in downloaded.sorted_by(|ours, theirs| ours.key.cmp(&theirs.key)) {
                let (versions, directory) =
                    (installed.entry(canonical(&record.source)).or_default(), record.directory());
                if !versions.contains_key(&record.version)
                    && !root.identity("").is_empty()
                    && root.list(&directory).is_ok()
                {
                    versions.insert(record.version, root.identity(&directory));
                }
            }
        }
        Installed(installed)
    }

    /// The newest copy that a call could have installed, as a path from the root module of that identity.
    pub fn directory(&self, root: &str, source: &str, constraints: Option<&str>) -> Option<String> {
        let fitting = self.0.get(&canonical(source))?.iter().filter(|(version, _)| fits(version, constraints));
        let (_, copy) = fitting.max_by_key(|(version, _)| constraint::numbers(version))?;
        let [ours, theirs] = [root, copy].map(|path| path.split(['/', '\\']).collect_vec());
        let shared = ours.iter().zip(&theirs).take_while(|(ours, theirs)| ours == theirs).count();
        (shared > 0).then(|| "../".repeat(ours.len() - shared) + &theirs[shared..].join("/"))
    }
}

/// Whether a source is a directory beside the caller's, which is never downloaded.
pub fn is_path(source: &str) -> bool {
    matches!(source.split(['/', '\\']).next(), Some("." | ".."))
}

/// A module that is not from a registry has no version, and fits.
fn fits(version: &str, constraints: Option<&str>) -> bool {
    let Some((version, constraints)) = constraint::numbers(version).zip(constraints) else { return true };
    Constraint::list(constraints).all(|constraint| constraint.allows(&version))
}

/// A key is `a.b`, or up to 0.11 `1.a;SOURCE|b;SOURCE`.
fn call_path(key: &str) -> String {
    let names: Vec<_> = match key.strip_prefix("1.").filter(|_| key.contains(';')) {
        Some(steps) => steps.split('|').filter_map(|step| step.split(';').next()).collect(),
        None => key.split('.').collect(),
    };
    format!("module.{}", names.join(".module."))
}

/// What stays of a source however `init` respells it: it adds the registry, a getter, a scheme or `.git`.
fn canonical(source: &str) -> Vec<String> {
    const ADDED: [&str; 10] =
        ["", "git", "hg", "s3", "gcs", "ssh", "https", "file", "registry.terraform.io", "registry.opentofu.org"];
    let words = source.split(['/', ':', '@', '?', '&']).map(|word| word.trim_end_matches(".git").to_lowercase());
    words.filter(|word| !ADDED.contains(&word.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sources_match_as_init_respells_them() {
        for (written, recorded) in [
            ("acme/vpc/aws//modules/x", "registry.terraform.io/acme/vpc/aws//modules/x"),
            ("github.com/acme/vpc?ref=v1", "git::https://github.com/acme/vpc.git?ref=v1"),
            ("git@github.com:acme/vpc.git", "git::ssh://git@github.com/acme/vpc.git"),
        ] {
            assert_eq!(canonical(written), canonical(recorded));
        }
        assert_ne!(canonical("github.com/acme/vpc?ref=v1"), canonical("git::https://github.com/acme/vpc.git?ref=v2"));
    }
}
