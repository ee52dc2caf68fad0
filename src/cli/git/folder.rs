//! A directory as it was at a commit.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use tfknot::Folder;

use super::{Commit, Object};
use crate::disk::{self, Disk};

/// Bytes in the list of one directory's files.
const TREE_BYTES: u64 = 64 << 20;

/// What git does not keep, such as installed modules and ignored variable files, is taken to be as it is now.
pub struct Earlier {
    commit: Arc<Commit>,
    now: Disk,
}

impl Earlier {
    pub fn new(commit: Arc<Commit>, directory: &Path) -> Earlier {
        Earlier { commit, now: Disk::new(disk::resolved(directory)) }
    }

    /// `None` for what lies outside the work tree, is git's own, or was installed by `init`.
    fn in_repository(&self, path: &str) -> Option<String> {
        let path = disk::normalised(&self.now.path.join(path));
        let installed = disk::normalised(&self.now.path.join(self.data_directory()));
        let inside = path.strip_prefix(disk::normalised(&self.commit.top)).ok();
        inside
            .filter(|inside| !path.starts_with(installed) && !inside.iter().any(|name| name == ".git"))
            .map(disk::slashed)
    }
}

impl Folder for Earlier {
    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        let Some(inside) = self.in_repository(directory) else { return self.now.list(directory) };
        match self.commit.object(&inside, TREE_BYTES)? {
            Object::Directory(mut names) => {
                names.sort_unstable();
                let mut added = self.now.list(directory).unwrap_or_default();
                added.retain(|name| names.binary_search(name).is_err());
                added.retain(|name| self.commit.leaves_out(&tfknot::join_paths(&inside, name)));
                Ok([names, added].concat())
            }
            Object::Outside => self.now.list(directory),
            _ if self.commit.leaves_out(&inside) => self.now.list(directory),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn directories(&self, directory: &str) -> Vec<String> {
        self.now.directories(directory)
    }

    fn read(&self, path: &str, at_most: u64) -> io::Result<Vec<u8>> {
        let now = || self.now.read(path, at_most);
        let Some(inside) = self.in_repository(path) else { return now() };
        let (directory, name) = inside.rsplit_once('/').unwrap_or(("", &inside));
        let is_listed = || match self.commit.object(directory, TREE_BYTES) {
            Ok(Object::Directory(names)) => names.iter().any(|other| other == name),
            other => other.is_err(),
        };
        match self.commit.object(&inside, at_most) {
            Ok(Object::File(bytes)) => Ok(with_line_ends_of(bytes, &now().unwrap_or_default())),
            Ok(Object::Outside) => now(),
            _ if is_listed() => Err(io::Error::other(format!(
                "git lacks its content; in a partial clone, `git diff --stat {}` fetches it",
                self.commit.name
            ))),
            _ if self.now.path.join(path).exists() && self.commit.leaves_out(&inside) => now(),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    fn identity(&self, directory: &str) -> String {
        format!("{}:{}", self.commit.name, disk::normalised(&self.now.path.join(directory)).display())
    }

    fn has_other_data(&self, directory: &str) -> bool {
        self.commit.with_other_data().contains(&disk::resolved(&self.now.path.join(directory)))
    }

    fn data_directory(&self) -> String {
        self.now.data_directory()
    }
}

/// Git may store LF for a file that it checks out with CRLF, and line ends are part of a heredoc's value.
fn with_line_ends_of(stored: Vec<u8>, checked_out: &[u8]) -> Vec<u8> {
    if !checked_out.contains(&b'\r') || stored.contains(&b'\r') {
        return stored;
    }
    stored.split(|byte| *byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}
