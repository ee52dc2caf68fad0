//! Files by absolute path, each parsed once for all the units that include it.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::folder::{Folder, join_paths, relative};
use crate::model::syntax::Body;
use crate::read::config::{read_file, syntax};
use crate::source::SourceFile;

/// A directory that was given.
#[derive(Clone)]
pub struct Place<'a> {
    pub name: &'a str,
    pub folder: &'a dyn Folder,
    pub directory: String,
}

impl<'a> Place<'a> {
    pub fn new(name: &'a str, folder: &'a dyn Folder) -> Place<'a> {
        let directory = match folder.identity("").as_str() {
            // Nothing is known of its parents but that it has some.
            "" => join_paths(&"/_".repeat(16), name.trim_start_matches('/')),
            identity => join_paths("/", identity),
        };
        Place { name, folder, directory }
    }

    /// A path as the folder takes it.
    pub fn relative(&self, path: &str) -> String {
        relative(&self.directory, path)
    }

    /// A path as the user would write it.
    pub fn shown(&self, path: &str) -> String {
        or_here(join_paths(self.name, &self.relative(path)))
    }
}

pub fn or_here(path: String) -> String {
    if path.is_empty() { ".".to_owned() } else { path }
}

/// The directories above a path, nearest first.
pub fn parents(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').filter(|(at, _)| at + 1 < path.len()).map(|(at, _)| &path[..at.max(1)])
}

pub fn parent(path: &str) -> &str {
    parents(path).next().unwrap_or("/")
}

pub struct File {
    pub path: String,
    pub text: Arc<str>,
    pub body: Body,
}

#[derive(Default)]
pub struct Cache {
    parsed: Mutex<FxHashMap<String, Arc<File>>>,
    exists: Mutex<FxHashMap<String, bool>>,
}

/// No thread waits for another's work, so two may do the same at the start.
fn remembered<T: Clone, E>(
    known: &Mutex<FxHashMap<String, T>>,
    path: &str,
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let lock = || known.lock().unwrap_or_else(PoisonError::into_inner);
    let earlier = lock().get(path).cloned();
    earlier.map_or_else(|| work().inspect(|result| drop(lock().insert(path.to_owned(), result.clone()))), Ok)
}

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub place: &'a Place<'a>,
    pub cache: &'a Cache,
    /// Each directory that a stack would generate, outermost first, and the one that it would be a copy of.
    pub copies: &'a [(String, String)],
}

impl Files<'_> {
    /// Where a path is to be found before the stacks are generated.
    pub fn stored(&self, path: &str) -> String {
        let original = |(copy, original): &(String, String)| {
            let rest = path.strip_prefix(copy).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            (!rest.starts_with("/.terra")).then(|| format!("{original}{rest}"))
        };
        self.copies.iter().rev().find_map(original).unwrap_or_else(|| path.to_owned())
    }

    pub fn list(&self, directory: &str) -> Vec<String> {
        self.place.folder.list(&self.place.relative(&self.stored(directory))).unwrap_or_default()
    }

    pub fn directories(&self, directory: &str) -> Vec<String> {
        let names = self.place.folder.directories(&self.place.relative(directory));
        names.iter().sorted().map(|name| join_paths(directory, name)).collect()
    }

    pub fn exists(&self, path: &str) -> bool {
        let path = &self.stored(path);
        let (folder, relative) = (self.place.folder, self.place.relative(path));
        let exists = || Ok::<_, ()>(folder.read(&relative, 0).is_ok() || folder.list(&relative).is_ok());
        remembered(&self.cache.exists, path, exists) == Ok(true)
    }

    pub fn text(&self, path: &str) -> Result<Arc<str>, Error> {
        let file = read_file(self.place.folder, self.place.relative(&self.stored(path)));
        file.map(|file| file.text).map_err(|error| error.within(self.place.name))
    }

    pub fn parsed(&self, path: &str) -> Result<Arc<File>, Error> {
        let path = &self.stored(path);
        remembered(&self.cache.parsed, path, || {
            let source = SourceFile { path: self.place.shown(path), text: self.text(path)? };
            Ok(Arc::new(File { path: path.to_owned(), body: syntax::terragrunt_file(&source)?, text: source.text }))
        })
    }
}
