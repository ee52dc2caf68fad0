//! The files of `--out-dir`.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use sha2::{Digest, Sha256};
use tfknot::report::{Detail, Finding};
use tfknot::{Format, Report, Style, render};

use crate::failure::{At, Failure, Result};
use crate::terminal;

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
    let mut files = Vec::from(REPORTS.map(|(name, format)| (name.to_owned(), render(report, format, style))));
    for (number, finding) in (1..=FINDINGS).zip(&report.findings) {
        if has_picture(finding) {
            let alone =
                Report { findings: vec![finding.clone()], gaps: Vec::new(), warnings: Vec::new(), coverage: report.coverage.clone(), tool: report.tool };
            files.push((format!("finding-{number}.svg"), render(&alone, Format::Svg, style)));
        }
        let fixes = (1..).zip(&finding.fixes).map(|(rank, fix)| (format!("fix-{rank}"), fix));
        for (name, fix) in fixes.chain(finding.prevention.iter().map(|fix| ("prevention".to_owned(), fix))) {
            files.extend(fix.patch.clone().map(|patch| (format!("finding-{number}-{name}.patch"), patch)));
        }
    }
    let own = own_files(directory);
    let is_foreign = |name: &&String| directory.join(name).symlink_metadata().is_ok() && !own.contains(name);
    if let Some(name) = files.iter().map(|(name, _)| name).find(is_foreign) {
        let cause = "tfknot did not write this file, or it has been edited; move it, or choose another --out-dir";
        return Err(Failure::at(&directory.join(name), cause));
    }
    clear(directory)?;
    fs::create_dir_all(directory).at(directory)?;
    let manifest = files.iter().map(|(name, text)| format!("{}  {name}\n", checksum(text.as_bytes()))).collect();
    [(MANIFEST.to_owned(), manifest)].into_iter().chain(files).try_for_each(|(name, text)| {
        let path = directory.join(name);
        File::create_new(&path).and_then(|mut file| file.write_all(text.as_bytes())).at(&path)
    })
}

/// For a run with no report: an earlier one must not be taken for it.
pub fn discard(directory: Option<&Path>) {
    if let Some(Err(failure)) = directory.map(clear) {
        terminal::warn(failure);
    }
}

fn clear(directory: &Path) -> Result<()> {
    let paths = own_files(directory).into_iter().chain([MANIFEST.to_owned()]).map(|name| directory.join(name));
    paths.filter(|path| path.is_file()).try_for_each(|path| fs::remove_file(&path).at(&path))
}

fn has_picture(finding: &Finding) -> bool {
    match &finding.detail {
        Detail::Cycle(_) | Detail::SelfReference(_) => true,
        Detail::Replacement(replacement) => !replacement.cascade.is_empty(),
        _ => false,
    }
}

fn own_files(directory: &Path) -> Vec<String> {
    let read =
        |name: &str| Some(directory.join(name)).filter(|path| path.is_file()).and_then(|path| fs::read(path).ok());
    let could_be_own = |name: &str| name.starts_with("report.") || name.starts_with("finding-");
    String::from_utf8_lossy(&read(MANIFEST).unwrap_or_default())
        .lines()
        .filter_map(|line| line.split_once("  "))
        .filter(|(_, name)| could_be_own(name) && !name.contains(['/', '\\']))
        .filter(|(sum, name)| read(name).is_some_and(|bytes| checksum(&bytes) == *sum))
        .map(|(_, name)| name.to_owned())
        .collect()
}

fn checksum(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
