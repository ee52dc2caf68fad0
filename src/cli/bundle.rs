//! The files of `--out-dir`.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use same_file::Handle;
use sha2::{Digest, Sha256};
use tfknot::report::{Detail, Finding};
use tfknot::{Format, Report, Style, render};

use crate::failure::{At, Failure, Result};
use crate::{fixes, staged, terminal};

/// Lists the files that tfknot wrote, as `sha256sum` would. Only a file that still matches is replaced or removed.
const MANIFEST: &str = ".tfknot-files";
/// The findings that get files of their own. The reports hold them all.
const FINDINGS: usize = 100;
const REPORTS: [(&str, Format); 5] = [
    ("report.html", Format::Html),
    ("report.md", Format::Markdown),
    ("report.txt", Format::Text),
    ("report.json", Format::Json),
    ("report.sarif", Format::Sarif),
];

pub fn write(directory: &Path, report: &Report, style: &Style) -> Result<()> {
    let files = files(report, style);
    fs::create_dir_all(directory).at(directory)?;
    let mut bundle = Bundle::lock(directory).at(&directory.join(MANIFEST))?;
    let written = bundle.replace(&files);
    if written.is_err() {
        bundle.remove().ok();
    }
    written
}

/// For a run with no report: an earlier one must not be taken for it.
pub fn discard(directory: Option<&Path>) {
    let Some(directory) = directory.filter(|directory| directory.join(MANIFEST).is_file()) else { return };
    Bundle::lock(directory).and_then(Bundle::remove).at(directory).unwrap_or_else(terminal::warn);
}

fn files(report: &Report, style: &Style) -> Vec<(String, String)> {
    let mut files = Vec::from(REPORTS.map(|(name, format)| (name.to_owned(), render(report, format, style))));
    let mut alone = Report {
        findings: Vec::new(),
        gaps: Vec::new(),
        warnings: Vec::new(),
        coverage: report.coverage.clone(),
        tool: report.tool,
    };
    for (number, finding) in (1..=FINDINGS).zip(report.findings.iter().chain(&report.warnings)) {
        if has_picture(finding) {
            alone.findings = vec![finding.clone()];
            files.push((format!("finding-{number}.svg"), render(&alone, Format::Svg, style)));
        }
        let ranked = (1..).zip(&finding.fixes).map(|(rank, fix)| (format!("fix-{rank}"), fix));
        for (name, fix) in ranked.chain(finding.prevention.iter().map(|fix| ("prevention".to_owned(), fix))) {
            files.extend(
                fixes::saved_patch(finding, fix).map(|patch| (format!("finding-{number}-{name}.patch"), patch)),
            );
        }
    }
    files
}

fn has_picture(finding: &Finding) -> bool {
    match &finding.detail {
        Detail::Cycle(_) | Detail::SelfReference(_) => true,
        Detail::Replacement(replacement) => !replacement.cascade.is_empty(),
        _ => false,
    }
}

/// A directory of reports, which no other run touches while this one holds its manifest.
struct Bundle<'a> {
    directory: &'a Path,
    manifest: File,
}

impl Bundle<'_> {
    fn lock(directory: &Path) -> io::Result<Bundle<'_>> {
        let path = directory.join(MANIFEST);
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("not a regular file"));
        }
        loop {
            let manifest = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            // Some network file systems have no locks.
            manifest.lock().ok();
            // The run that held the lock may have removed the file.
            if Handle::from_path(&path).ok() == Some(Handle::from_file(manifest.try_clone()?)?) {
                return Ok(Bundle { directory, manifest });
            }
        }
    }

    /// Each file is listed before it appears, and appears whole, so the next run can take over after any failure.
    fn replace(&mut self, files: &[(String, String)]) -> Result<()> {
        self.clear().at(self.directory)?;
        let paths: Vec<_> = files.iter().map(|(name, _)| self.directory.join(name)).collect();
        let is_foreign = |path: &Path| path.symlink_metadata().is_ok_and(|found| !found.is_file() || found.len() > 0);
        if let Some(path) = paths.iter().find(|path| is_foreign(path)) {
            let cause = "tfknot did not write this file, or it has been edited; move it, or choose another --out-dir";
            return Err(Failure::at(path, cause));
        }
        let listing: String = files.iter().map(|(name, text)| format!("{}  {name}\n", checksum(text))).collect();
        self.manifest.write_all(listing.as_bytes()).at(&self.directory.join(MANIFEST))?;
        paths.iter().zip(files).try_for_each(|(path, (_, text))| staged::write(path, text.as_bytes()).at(path))
    }

    fn remove(mut self) -> io::Result<()> {
        self.clear()?;
        fs::remove_file(self.directory.join(MANIFEST))
    }

    fn clear(&mut self) -> io::Result<()> {
        let mut listing = Vec::new();
        self.manifest.rewind()?;
        self.manifest.read_to_end(&mut listing)?;
        let listing = String::from_utf8_lossy(&listing);
        for entry in self.directory.read_dir()? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_listed = || {
                let sum = listing.lines().find_map(|line| line.strip_suffix(&name)?.strip_suffix("  "));
                sum.is_some_and(|sum| fs::read(entry.path()).is_ok_and(|bytes| checksum(bytes) == sum))
            };
            let could_be_own = name.starts_with("report.") || name.starts_with("finding-");
            if entry.file_type()?.is_file() && (name.starts_with(staged::PREFIX) || could_be_own && is_listed()) {
                fs::remove_file(entry.path())?;
            }
        }
        self.manifest.set_len(0)?;
        self.manifest.rewind()
    }
}

fn checksum(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
