//! How the library sees a directory without doing I/O itself.

use std::collections::BTreeMap;
use std::io;

use itertools::Itertools;

/// A root module's directory. Paths are relative to it, use `/`, and may start with `../`.
pub trait Folder: Send + Sync {
    /// The names of the files directly in `directory`, which is empty for the root module.
    fn list(&self, directory: &str) -> io::Result<Vec<String>>;

    /// The names of the directories directly in `directory`. Without them, what Terragrunt downloaded is not found.
    fn directories(&self, _directory: &str) -> Vec<String> {
        Vec::new()
    }

    /// A file's bytes, or its first `at_most` if it is longer.
    fn read(&self, path: &str, at_most: u64) -> io::Result<Vec<u8>>;

    /// A name that two paths share only if they are the same directory, whatever links lead there.
    fn identity(&self, directory: &str) -> String {
        directory.to_owned()
    }

    /// For an earlier revision: whether data that the module in `directory` may read, such as a template, differs now.
    fn has_other_data(&self, _directory: &str) -> bool {
        false
    }

    /// Where `terraform init` keeps its files.
    fn data_directory(&self) -> String {
        ".terraform".to_owned()
    }
}

/// Files held in memory, by path.
#[derive(Clone, Default)]
pub struct MemoryFolder(pub BTreeMap<String, Vec<u8>>);

impl Folder for MemoryFolder {
    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
        let below: Vec<_> = self.0.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix)).collect();
        if below.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(below.into_iter().filter(|name| !name.contains('/')).map(str::to_owned).collect())
    }

    fn directories(&self, directory: &str) -> Vec<String> {
        let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
        let below = self.0.range(prefix.clone()..).map_while(|(path, _)| path.strip_prefix(&prefix));
        below.filter_map(|path| Some(path.split_once('/')?.0)).dedup().map(str::to_owned).collect()
    }

    fn read(&self, path: &str, at_most: u64) -> io::Result<Vec<u8>> {
        let bytes = self.0.get(path).ok_or(io::ErrorKind::NotFound)?;
        Ok(bytes[..(bytes.len() as u64).min(at_most) as usize].to_vec())
    }
}

/// The way from a directory to a path, which is empty if they are the same.
pub fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
    [&vec![".."; from.len() - shared], &to[shared..]].concat().join("/")
}

/// A path below `directory`, without `.` and with as few `..` as can be.
pub fn join_paths(directory: &str, relative: &str) -> String {
    let directory = if relative.starts_with('/') { "" } else { directory };
    let mut parts: Vec<&str> = Vec::new();
    for part in directory.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if directory.starts_with('/') || relative.starts_with('/') { "/" } else { "" };
    root.to_owned() + &parts.join("/")
}
