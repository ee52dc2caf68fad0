//! The edits of fixes, as a patch or in the files: `--patch`, `--write`, and the patches of `--out-dir`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use tfknot::Report;
use tfknot::report::{FileEdit, Finding, Fix, Patch};

use crate::change::{self, Change};
use crate::failure::{Failure, Result};
use crate::{disk, terminal};

/// The edits of one fix for each finding.
#[derive(Default)]
struct Edits<'a> {
    /// By the file's path without links: `git apply` follows none.
    files: BTreeMap<PathBuf, FileEdit>,
    roots: Vec<PathBuf>,
    /// They hold the lines that may be shown.
    patches: Vec<&'a Patch>,
    fixes: Vec<(usize, &'a Fix)>,
}

impl<'a> Edits<'a> {
    fn chosen(report: &'a Report, choose: impl Fn(&'a Finding) -> Option<(usize, &'a Fix)>) -> Edits<'a> {
        let mut edits = Edits::default();
        let warnings = report.warnings.iter().filter(|_| report.findings.is_empty());
        for finding in report.findings.iter().filter(|finding| report.patches(finding)).chain(warnings) {
            let (kind, headline) = (finding.detail.kind(), &finding.headline);
            match (choose(finding).filter(|(_, fix)| !fix.edits.is_empty()), &finding.root) {
                (None, _) => terminal::warn(format!("that fix has no edits for this {kind}: {headline}")),
                (_, None) => {
                    terminal::warn(format!("edits need the root module's directory among the inputs: {headline}"))
                }
                (Some((number, fix)), Some(root)) if edits.add(root, fix) => edits.fixes.push((number, fix)),
                (Some((_, fix)), _) => {
                    terminal::warn(format!(
                        "left out, as it overlaps another fix; run again after that one: {}",
                        fix.summary
                    ));
                }
            }
        }
        edits
    }

    /// Adds all of a fix's edits, or none if one conflicts.
    fn add(&mut self, root: &str, fix: &'a Fix) -> bool {
        let root = disk::resolved(Path::new(root));
        let merge = |edit: &FileEdit| {
            let path = disk::resolved(&disk::normalised(&root.join(&edit.file.path)));
            let edit = self.files.get(&path).map_or_else(|| Some(edit.clone()), |earlier| merged(earlier, edit))?;
            Some((path, edit))
        };
        let Some(merged) = fix.edits.iter().map(merge).collect::<Option<Vec<_>>>() else { return false };
        self.files.extend(merged);
        self.roots.push(root);
        self.patches.extend(&fix.patch);
        true
    }

    /// The patch, and the directory in which it applies: `preferred` if that holds every file, since `git apply`
    /// reaches nothing above it. `None` if it would show a hidden literal.
    fn patch(&self, preferred: &Path) -> Option<(String, PathBuf)> {
        let holds_all = |directory: &&Path| self.files.keys().all(|file| file.starts_with(directory));
        let directory = [preferred].into_iter().chain(self.roots.first()?.ancestors()).find(holds_all)?;
        let from_there = |(path, edit): (&PathBuf, &FileEdit)| {
            let mut edit = edit.clone();
            edit.file.path = disk::slashed(path.strip_prefix(directory).unwrap_or(path));
            edit
        };
        Some((
            Patch::joined(&self.files.iter().map(from_there).collect_vec(), &self.patches)?.to_string(),
            directory.to_owned(),
        ))
    }

    /// A patch that is piped into `git apply` is never read, so what matters about it goes to standard error.
    fn describe(&self) {
        for (number, fix) in &self.fixes {
            let listed = |verb, addresses: &[String]| {
                (!addresses.is_empty()).then(|| format!("{verb} {}.", addresses.join(", ")))
            };
            let more = (!fix.commands.is_empty() || fix.snippet.is_some())
                .then(|| "The edits are only part of this fix: the full report has the rest.".to_owned());
            let said = [&fix.summary].into_iter().chain(&fix.notes).map(ToString::to_string);
            let assumption = fix.assumption.as_ref().map(|it| format!("Assumes: {it}"));
            let effects = [assumption, listed("Destroys", &fix.destroys), listed("Replaces", &fix.replaces), more];
            terminal::note(format!("fix {number}: {}", said.chain(effects.into_iter().flatten()).join("\n")));
        }
    }
}

/// `None` if two different edits overlap.
fn merged(first: &FileEdit, second: &FileEdit) -> Option<FileEdit> {
    let new = second.edits.iter().filter(|edit| !first.edits.contains(edit));
    let edits =
        first.edits.iter().chain(new).sorted_by_key(|edit| (edit.bytes.start, edit.bytes.end)).cloned().collect_vec();
    edits.is_sorted_by(|a, b| a.bytes.end <= b.bytes.start).then(|| FileEdit { file: first.file.clone(), edits })
}

fn numbered(finding: &Finding, number: usize) -> Option<(usize, &Fix)> {
    Some((number, finding.fixes.get(number - 1)?))
}

/// One patch for all the failures.
pub fn patch(report: &Report, rank: Option<NonZeroUsize>, is_saved: bool) -> Result<String> {
    let edits = Edits::chosen(report, |finding| match rank {
        Some(rank) => numbered(finding, rank.get()),
        None => (1..).zip(&finding.fixes).find(|(_, fix)| !fix.edits.is_empty()),
    });
    if edits.files.is_empty() {
        let none = "there is no patch to print; run without --patch to see the fixes";
        return if report.findings.is_empty() { Ok(String::new()) } else { Err(Failure(none.to_owned())) };
    }
    edits.describe();
    let here = disk::resolved(Path::new("."));
    let hidden = "the patch would show text that may be secret; --write makes the edits without printing them";
    let (patch, directory) = edits.patch(&here).ok_or(Failure(hidden.to_owned()))?;
    if directory != here {
        let there = disk::from_here(&directory);
        let quoted = shlex::try_quote(&there).unwrap_or_default();
        terminal::warn(format!("this patch applies in {there}, and not here: use `git -C {quoted} apply`, or --write"));
    }
    Ok(if is_saved { with_heading(&patch, &directory) } else { patch })
}

/// A fix's patch, as a file that says where it applies.
pub fn saved_patch(finding: &Finding, fix: &Fix) -> Option<String> {
    let (mut edits, shown) = (Edits::default(), fix.patch.as_deref()?);
    let Some(root) = &finding.root else { return Some(shown.to_owned()) };
    edits.add(root, fix);
    edits.patch(&edits.roots[0]).map(|(patch, directory)| with_heading(&patch, &directory))
}

fn with_heading(patch: &str, directory: &Path) -> String {
    format!(
        "# Made by tfknot. Apply it with `git apply` in {}\n{patch}",
        tfknot::render::inert(&disk::from_here(directory))
    )
}

/// Makes the edits in the files. A later fix never stands in for one that has none, as it may do harm.
pub fn write(report: &Report, rank: Option<NonZeroUsize>) -> Result<()> {
    let edits = Edits::chosen(report, |finding| numbered(finding, rank.map_or(1, NonZeroUsize::get)));
    if edits.files.is_empty() && !report.findings.is_empty() {
        return Err(Failure(
            "no file was edited; run without --write to see the fixes, and choose one with --write=N".to_owned(),
        ));
    }
    let changes = edits.files.iter().map(|(path, edit)| Change::new(disk::from_here(path).into(), edit));
    let changes = changes.collect::<Result<Vec<_>>>()?;
    change::make(&changes)?;
    edits.describe();
    changes.iter().for_each(|change| terminal::note(format!("edited {}", change.path.display())));
    Ok(())
}
