//! A root module on disk.

use std::fs::{self, DirEntry, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;
use tfknot::Folder;

use crate::failure::{At, Result};

#[derive(Clone)]
pub struct Disk {
    pub path: PathBuf,
}

impl Disk {
    pub fn new(path: PathBuf) -> Disk {
        Disk { path }
    }

    /// What a finding's `root` calls it.
    pub fn name(&self) -> String {
        slashed(&self.path)
    }
}

impl Folder for Disk {
    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        let entries = self.path.join(directory).read_dir()?.collect::<io::Result<Vec<_>>>()?;
        let files = entries.into_iter().filter(is_regular_file);
        Ok(files.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect())
    }

    fn directories(&self, directory: &str) -> Vec<String> {
        let entries = self.path.join(directory).read_dir().into_iter().flatten().flatten();
        entries.filter(|it| it.path().is_dir()).map(|it| it.file_name().to_string_lossy().into_owned()).collect()
    }

    fn read(&self, path: &str, at_most: u64) -> io::Result<Vec<u8>> {
        let path = self.path.join(path);
        let metadata = fs::metadata(&path)?;
        // Opening a FIFO would wait for a writer.
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let mut bytes = Vec::with_capacity(metadata.len().min(at_most) as usize);
        File::open(path)?.take(at_most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identity(&self, directory: &str) -> String {
        resolved(&self.path.join(directory)).to_string_lossy().into_owned()
    }

    fn data_directory(&self) -> String {
        data_directory()
    }
}

fn is_regular_file(entry: &DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_file() || kind.is_symlink() && entry.path().is_file())
}

pub fn first_configuration_file(directory: &Path) -> Option<PathBuf> {
    let files = directory.read_dir().ok()?.flatten().filter(is_regular_file).map(|entry| entry.path());
    files.filter(|path| is_configuration(path)).min()
}

/// Where `terraform init` keeps its files: absolute, or relative to the root module.
pub fn data_directory() -> String {
    let chosen = std::env::var_os("TF_DATA_DIR").filter(|directory| !directory.is_empty());
    chosen.map_or_else(|| ".terraform".to_owned(), |directory| slashed(Path::new(&directory)))
}

/// The path without links, or as it is if there is nothing there.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().map_or_else(|_| path.to_owned(), plain)
}

/// Windows resolves a path to `\\?\C:\a`, in which `/` and `..` are ordinary characters.
fn plain(path: PathBuf) -> PathBuf {
    path.to_str().and_then(without_verbatim_prefix).map_or(path.clone(), PathBuf::from)
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    Some(rest.strip_prefix(r"UNC\").map_or_else(|| rest.to_owned(), |share| format!(r"\\{share}")))
}

/// A resolved path as seen from the current directory.
pub fn from_here(path: &Path) -> String {
    let here = resolved(Path::new("."));
    let climbs = |(steps, above): (usize, &Path)| {
        Some(tfknot::join_paths(&"../".repeat(steps), &slashed(path.strip_prefix(above).ok()?)))
    };
    match here.ancestors().enumerate().filter(|(_, above)| above.parent().is_some()).find_map(climbs) {
        Some(relative) if relative.is_empty() => ".".to_owned(),
        relative => relative.unwrap_or_else(|| slashed(path)),
    }
}

/// A path as reports spell it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn is_configuration(path: &Path) -> bool {
    tfknot::is_configuration_file(&path.file_name().unwrap_or_default().to_string_lossy())
}

pub fn is_terragrunt(path: &Path) -> bool {
    tfknot::is_terragrunt_file(&path.file_name().unwrap_or_default().to_string_lossy())
}

/// The directory that holds a file, which is `.` for a bare name.
pub fn directory_of(file: &Path) -> &Path {
    file.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Resolves `.` and `..` by the text alone, as Terraform does for a module's source.
pub fn normalised(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components().filter(|component| *component != Component::CurDir) {
        match (component, normal.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) => drop(normal.pop()),
            (Component::ParentDir, Some(Component::RootDir)) => {}
            _ => normal.push(component),
        }
    }
    normal
}

/// A temporary directory that only this user can enter, removed when it is dropped.
pub fn private_directory() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("tfknot-").tempdir().at(&std::env::temp_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_lose_the_prefix_that_would_stop_dots_and_slashes() {
        assert_eq!(without_verbatim_prefix(r"\\?\C:\infra\prod").unwrap(), r"C:\infra\prod");
        assert_eq!(without_verbatim_prefix(r"\\?\UNC\server\share\prod").unwrap(), r"\\server\share\prod");
        assert_eq!(without_verbatim_prefix("/infra/prod"), None);
    }

    #[test]
    fn dots_are_resolved_by_the_text() {
        for (path, normal) in [("a/./b/../c", "a/c"), ("../../a", "../../a"), ("/../a", "/a"), ("a/../..", "..")] {
            assert_eq!(normalised(Path::new(path)), Path::new(normal));
        }
    }
}
