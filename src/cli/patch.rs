//! Patches: applying them to text, and printing them alone.

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use itertools::Itertools;
use tfknot::Report;
use tfknot::report::{Finding, Fix};

use crate::failure::{At, Failure, Result};
use crate::{disk, terminal};

/// One file, as it is and as a patch would leave it.
pub struct Change {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

/// Works out what a fix's patch does to the files under `root`, and writes nothing.
pub fn changes(root: &Path, patch: &str) -> Result<Vec<Change>> {
    let unusable = |cause: &dyn std::fmt::Display| Failure::at(root, format!("the patch cannot be used: {cause}"));
    let change = |file: diffy::patch_set::FilePatch<str>| {
        let (FileOperation::Modify { original, .. }, Some(hunks)) =
            (file.operation().strip_prefix(1), file.patch().as_text())
        else {
            return Err(unusable(&"it does more than edit a file"));
        };
        let path = disk::normalised(&root.join(&*original));
        let before = fs::read_to_string(&path).at(&path)?;
        Ok(Change { after: diffy::apply(&before, hunks).map_err(|error| unusable(&error))?, path, before })
    };
    PatchSet::parse(patch, ParseOptions::unidiff())
        .map(|file| change(file.map_err(|error| unusable(&error))?))
        .collect()
}

/// One patch for all the failures, which applies from the current directory.
pub fn chosen(report: &Report, rank: Option<NonZeroUsize>) -> Result<String> {
    let mut merged = BTreeMap::<PathBuf, Change>::new();
    for finding in report.findings.iter().filter(|finding| report.patches(finding)) {
        let Some((number, fix, patch)) = choose(finding, rank) else {
            terminal::warn(format!("no such patch for this {}: {}", finding.detail.kind(), finding.headline));
            continue;
        };
        let root = finding.root.as_deref().ok_or(Failure("--patch needs the root module's directory".to_owned()))?;
        if merge(&mut merged, changes(Path::new(root), patch)?) {
            describe(number, fix);
        } else {
            terminal::warn(format!(
                "left out, as it overlaps another patch; run again after that one: {}",
                fix.summary
            ));
        }
    }
    if merged.is_empty() && !report.findings.is_empty() {
        return Err(Failure("there is no patch to print; run without --patch to see the fixes".to_owned()));
    }
    Ok(merged.values().map(diff).collect())
}

fn choose(finding: &Finding, rank: Option<NonZeroUsize>) -> Option<(usize, &Fix, &str)> {
    let mut ranked = (1..).zip(&finding.fixes).filter(|(number, _)| rank.is_none_or(|rank| rank.get() == *number));
    ranked.find_map(|(number, fix)| Some((number, fix, fix.patch.as_deref()?)))
}

/// A patch that is piped into `git apply` is never read, so what matters about it goes to standard error.
fn describe(number: usize, fix: &Fix) {
    let listed =
        |verb: &str, addresses: &[String]| (!addresses.is_empty()).then(|| format!("{verb} {}.", addresses.join(", ")));
    let more = (!fix.commands.is_empty() || fix.snippet.is_some())
        .then(|| "The patch is only part of this fix: run without --patch for the rest.".to_owned());
    let cautions = [
        fix.assumption.as_deref().map(str::to_owned),
        listed("Destroys", &fix.destroys),
        listed("Replaces", &fix.replaces),
        more,
    ];
    let lines =
        [&fix.summary].into_iter().chain(&fix.notes).map(ToString::to_string).chain(cautions.into_iter().flatten());
    terminal::note(format!("fix {number}: {}", { lines }.join("\n")));
}

/// Adds all of a fix's changes, or none if one conflicts.
fn merge(merged: &mut BTreeMap<PathBuf, Change>, changes: Vec<Change>) -> bool {
    let combine = |change: Change| match merged.get(&change.path) {
        Some(earlier) => {
            Some(Change { after: diffy::merge(&change.before, &earlier.after, &change.after).ok()?, ..change })
        }
        None => Some(change),
    };
    let combined: Option<Vec<_>> = changes.into_iter().map(combine).collect();
    combined.map(|changes| merged.extend(changes.into_iter().map(|change| (change.path.clone(), change)))).is_some()
}

fn diff(change: &Change) -> String {
    let (file, here) = (disk::resolved(&change.path), disk::resolved(Path::new(".")));
    let path = disk::slashed(file.strip_prefix(here).unwrap_or(&change.path));
    let mut options = diffy::DiffOptions::new();
    options.set_original_filename(format!("a/{path}")).set_modified_filename(format!("b/{path}"));
    let patch = options.create_patch(&change.before, &change.after);
    diffy::PatchFormatter::new().suppress_blank_empty(false).fmt_patch(&patch).to_string()
}
