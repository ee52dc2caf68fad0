//! From the paths on the command line to the library's inputs.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use tfknot::Inputs;
use walkdir::{DirEntry, WalkDir};

use crate::disk::{self, Disk};
use crate::exclude::Excluded;
use crate::failure::{At, Failure, Result};
use crate::paste;
use crate::progress::Progress;

const STANDARD_INPUT: &str = "standard input";

/// What to read, each thing once.
#[derive(Default)]
pub struct Sources {
    pub standard_input: bool,
    pub files: Vec<PathBuf>,
    pub roots: Vec<Disk>,
    /// The directories that were given, which are the roots unless they were searched.
    pub directories: Vec<PathBuf>,
}

impl Sources {
    /// With no paths, `needs_directory` takes the current one in place of standard input.
    pub fn new(paths: &[PathBuf], needs_directory: bool, recursive: bool, excluded: &Excluded) -> Result<Sources> {
        let mut sources = Sources { standard_input: paths.is_empty() && !needs_directory, ..Sources::default() };
        let mut is_any_excluded = false;
        for path in paths {
            if path.as_os_str() == "-" {
                sources.standard_input = true;
                continue;
            }
            let is_directory = path.metadata().at(path)?.is_dir();
            if !is_directory && !is_part_of_root(path) {
                sources.files.push(path.clone());
            } else if (!is_directory || paths.len() > 1) && excluded.below(Path::new("."))(path) {
                is_any_excluded = true;
            } else {
                let directory = if is_directory { path } else { disk::directory_of(path) };
                sources.directories.push(directory.components().collect());
            }
        }
        if needs_directory && sources.directories.is_empty() && !is_any_excluded {
            sources.directories.push(".".into());
        }
        let search = |top: &PathBuf| match recursive {
            true => below(top, &excluded.below(top), is_part_of_root),
            false => Ok(units_below(top, &excluded.below(top)).unwrap_or_else(|| vec![top.clone()])),
        };
        let mut roots = sources.directories.iter().map(search).collect::<Result<Vec<_>>>()?.concat();
        let mut seen = HashSet::new();
        roots.retain(|directory| seen.insert(disk::resolved(directory)));
        sources.roots = roots.into_iter().map(Disk::new).collect();
        Ok(sources)
    }

    pub fn is_empty(&self) -> bool {
        !self.standard_input && self.files.is_empty() && self.roots.is_empty()
    }

    /// Reads everything, and returns the spinner still running for the stages that follow.
    pub fn read(&self) -> Result<(Inputs, Progress)> {
        let mut inputs = Inputs::default();
        let pasted = self.standard_input && io::stdin().is_terminal();
        if pasted {
            inputs.add(STANDARD_INPUT, paste::read().at(Path::new(STANDARD_INPUT))?.as_slice())?;
        }
        let progress = Progress::start();
        if self.standard_input && !pasted {
            inputs.add(STANDARD_INPUT, progress.reading(STANDARD_INPUT, io::stdin().lock()))?;
        }
        for path in &self.files {
            add_file(&mut inputs, path, &progress)?;
        }
        for root in &self.roots {
            inputs.add_configuration(&root.name(), root.clone());
        }
        Ok((inputs, progress))
    }
}

pub fn add_file(inputs: &mut Inputs, path: &Path, progress: &Progress) -> Result<()> {
    let name = disk::slashed(path);
    Ok(inputs.add(&name, progress.reading(&name, File::open(path).at(path)?))?)
}

fn is_part_of_root(path: &Path) -> bool {
    disk::is_configuration(path) || disk::is_terragrunt(path)
}

/// Terragrunt takes a directory for all the units in and below it, unless it is a root module that is no unit.
pub fn units_below(top: &Path, is_excluded: &dyn Fn(&Path) -> bool) -> Option<Vec<PathBuf>> {
    let is_unit = |directory: &Path| {
        directory.read_dir().into_iter().flatten().flatten().any(|entry| disk::is_terragrunt(&entry.path()))
    };
    let is_plain = disk::first_configuration_file(top).is_some() && !is_unit(top);
    let found = (!is_plain).then(|| below(top, is_excluded, disk::is_terragrunt))?.ok();
    found.filter(|directories| directories.iter().any(|directory| is_unit(directory)))
}

/// Every directory that holds a file that counts, or may: one that cannot be listed is reported when it is read.
/// Links to directories are not followed, so none can loop.
fn below(top: &Path, is_excluded: &dyn Fn(&Path) -> bool, counts: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let data_directory = disk::data_directory();
    let mut is_any_excluded = false;
    let is_searched = |entry: &DirEntry| {
        let skipped = [".git", ".terraform", ".terragrunt-cache", &data_directory];
        let could_count = entry.file_type().is_dir() || counts(entry.path());
        if entry.depth() > 0 && (!could_count || skipped.iter().any(|name| entry.file_name() == *name)) {
            return false;
        }
        let is_left_out = entry.depth() > 0 && is_excluded(entry.path());
        is_any_excluded |= is_left_out;
        !is_left_out
    };
    let directory = |entry: std::result::Result<DirEntry, walkdir::Error>| match entry {
        Ok(entry) => Some(disk::directory_of(entry.path()).to_owned()).filter(|_| entry.path().is_file()),
        Err(error) => error.path().map(Path::to_owned),
    };
    let plain = |path: PathBuf| {
        path.strip_prefix(".").ok().filter(|rest| rest.file_name().is_some()).map_or(path.clone(), Path::to_owned)
    };
    let mut directories: Vec<_> =
        WalkDir::new(top).into_iter().filter_entry(is_searched).filter_map(directory).map(plain).collect();
    directories.sort_unstable();
    directories.dedup();
    if directories.is_empty() && !is_any_excluded {
        return Err(Failure::at(top, "no Terraform or OpenTofu files in it or below it"));
    }
    Ok(directories)
}
