//! A private copy of a root module, cut off from its backend.
//!
//! Nothing in it links back to the user's files, since even a plan can write: `archive_file` does.

use std::cell::RefCell;
use std::collections::{HashSet, VecDeque};
use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use regex::Regex;
use tempfile::TempDir;
use tfknot::report::FileEdit;
use walkdir::{DirEntry, WalkDir};

use super::state::State;
use crate::change::{self, Change};
use crate::failure::{At, Failure, Result};
use crate::{disk, repository, workspace};

/// Not copied. Of the data directory, what a plan needs is copied apart.
const SKIPPED: [&str; 5] = [".git", ".terraform", ".terragrunt-cache", "terraform.tfstate", "terraform.tfstate.d"];
/// What version managers look for in each directory above the root module.
const VERSION_FILES: [&str; 7] = [
    ".terraform-version",
    ".opentofu-version",
    ".tool-versions",
    ".tfswitchrc",
    ".tfswitch.toml",
    "mise.toml",
    ".mise.toml",
];
/// How many bytes are copied from outside the root module.
const MOST_BYTES: u64 = 512 << 20;
/// What even an empty file counts for.
const FILE_BYTES: u64 = 4096;

const LOCAL_BACKEND: &str = "terraform {\n  backend \"local\" {}\n}\n";
const PLAIN_STATE: &str = "terraform {\n  encryption {\n    method \"unencrypted\" \"tfknot\" {}\n    \
                           state {\n      method = method.unencrypted.tfknot\n    }\n  }\n}\n";

pub struct Copy {
    /// Holds the copy, and has room for Terraform's output.
    pub scratch: TempDir,
    /// The root module, without links.
    pub original: PathBuf,
    /// The copy of the root module.
    pub root: PathBuf,
    /// The data directory of the original, which is only ever read.
    pub installed: PathBuf,
    pub workspace: String,
    pub state: Option<State>,
    changes: RefCell<Vec<Change>>,
}

impl Copy {
    pub fn new(original: &Path, state: Option<State>) -> Result<Copy> {
        let scratch = disk::private_directory()?;
        let original = disk::resolved(original);
        let root = mirrored(&scratch, &original);
        let (installed, workspace) = (workspace::data_directory(&original), workspace::selected(&original));
        let copy = Copy { scratch, original, root, installed, workspace, state, changes: RefCell::default() };
        copy.add_with_what_it_names()?;
        let version_files = copy.original.ancestors().flat_map(|above| VERSION_FILES.map(|name| above.join(name)));
        for file in version_files.filter(|file| file.is_file()) {
            copy.add(&file, &mirrored(&copy.scratch, &file), &mut { u64::MAX })?;
        }
        copy.add_installed("modules")?;
        copy.override_backend()?;
        copy.reset()?;
        Ok(copy)
    }

    pub fn data_directory(&self) -> PathBuf {
        self.root.join(".terraform")
    }

    /// Copies a part of the data directory, if `init` has made it.
    pub fn add_installed(&self, part: &str) -> Result<()> {
        self.add(&self.installed.join(part), &self.data_directory().join(part), &mut { u64::MAX }).map(drop)
    }

    pub fn edit(&self, edits: &[FileEdit]) -> Result<()> {
        let change = |edit: &FileEdit| Change::new(self.inside(&self.root.join(&edit.file.path))?, edit);
        let changes = edits.iter().map(change).collect::<Result<Vec<_>>>()?;
        change::make(&changes)?;
        self.changes.borrow_mut().extend(changes);
        Ok(())
    }

    /// Undoes every edit and every change to the state.
    pub fn reset(&self) -> Result<()> {
        self.changes.take().iter().rev().try_for_each(Change::undo)?;
        let path = self.inside(&self.root.join(workspace::state_path(&self.workspace, &serde_json::Value::Null)))?;
        fs::create_dir_all(disk::directory_of(&path)).at(&path)?;
        self.state.as_ref().map_or(Ok(()), |state| fs::write(&path, &state.text).at(&path))
    }

    fn inside(&self, path: &Path) -> Result<PathBuf> {
        let path = disk::normalised(path);
        let is_inside = path.starts_with(disk::normalised(self.scratch.path()));
        if is_inside { Ok(path) } else { Err(Failure::at(&path, "is outside the temporary copy")) }
    }

    /// Copies the root module, and whatever a string in a copied file leads to by `../`: modules, templates, data.
    fn add_with_what_it_names(&self) -> Result<()> {
        let upward = Regex::new(r#"["/](\.\.(?:/[^"$%\n]*)?)(["$%])"#).expect("the pattern is valid");
        let mut unread = VecDeque::from(self.add(&self.original, &self.root, &mut { u64::MAX })?);
        let (mut seen, mut room, work_tree) = (HashSet::new(), MOST_BYTES, repository::work_tree(&self.original));
        while let Some(file) = unread.pop_front() {
            for found in upward.captures_iter(&String::from_utf8_lossy(&fs::read(&file).at(&file)?)) {
                // Before an interpolation, only the directory is known.
                let named =
                    found[1].rsplit_once('/').filter(|_| &found[2] != "\"").map_or(&found[1], |(known, _)| known);
                for base in [disk::directory_of(&file), &self.original] {
                    let source = disk::normalised(&base.join(named));
                    let is_too_wide = self.original.starts_with(&source)
                        && !work_tree.as_ref().is_some_and(|top| source.starts_with(top))
                        && disk::first_configuration_file(&source).is_none();
                    if !is_too_wide && !source.starts_with(&self.installed) && seen.insert(source.clone()) {
                        unread.extend(self.add(&source, &mirrored(&self.scratch, &source), &mut room)?);
                    }
                }
            }
        }
        Ok(())
    }

    /// Copies a file or tree, with what links lead to in place of the links. Returns the new configuration files.
    fn add(&self, source: &Path, target: &Path, room: &mut u64) -> Result<Vec<PathBuf>> {
        let own_names = [self.scratch.path().file_name(), self.installed.file_name()];
        let is_skipped =
            |name: &OsStr| SKIPPED.iter().any(|skipped| name == *skipped) || own_names.contains(&Some(name));
        let is_wanted = |entry: &DirEntry| entry.depth() == 0 || !is_skipped(entry.file_name());
        let mut configuration = Vec::new();
        // What cannot be read, such as a broken link or a loop, is no use to Terraform either.
        for entry in WalkDir::new(source).follow_links(true).into_iter().filter_entry(is_wanted).flatten() {
            let below = entry.path().strip_prefix(source).into_iter().flat_map(Path::components);
            let copied: PathBuf = target.components().chain(below).collect();
            if entry.file_type().is_dir() {
                fs::create_dir_all(&copied).at(&copied)?;
            } else if let Some(Ok(file)) =
                (entry.file_type().is_file() && !copied.exists()).then(|| fs::File::open(entry.path()))
            {
                let size = file.metadata().map_or(0, |metadata| metadata.len()) + FILE_BYTES;
                let Some(left) = room.checked_sub(size) else { break };
                *room = left;
                copy_writable(file, &copied).at(entry.path())?;
                configuration.extend(disk::is_configuration(&copied).then(|| entry.into_path()));
            }
        }
        Ok(configuration)
    }

    /// Override files apply in the order of their names, so this one's name continues the last that there is.
    fn override_backend(&self) -> Result<()> {
        let paths = self.root.read_dir().at(&self.root)?.flatten().map(|entry| entry.path());
        let files: Vec<_> = paths.filter(|path| disk::is_configuration(path)).collect();
        let has_key = |file: &PathBuf| fs::read_to_string(file).is_ok_and(|text| text.contains("key_provider \""));
        // `tofu state pull` decrypts, and OpenTofu refuses a plain state where it expects an encrypted one.
        let was_pulled = self.state.as_ref().is_some_and(|state| !state.text.contains("\"encrypted_data\""));
        let plain = if was_pulled && files.iter().any(has_key) { PLAIN_STATE } else { "" };
        let mut last = files.into_iter().max().unwrap_or(self.root.join("a")).into_os_string();
        last.push("_tfknot_override.tf");
        fs::write(&last, [LOCAL_BACKEND, plain].concat()).at(Path::new(&last))
    }
}

/// The directories above the root module are mirrored too, so that `../` leads to copies.
fn mirrored(scratch: &TempDir, path: &Path) -> PathBuf {
    let names = path.components().filter(|component| matches!(component, Component::Normal(_)));
    scratch.path().join("copy").join(names.collect::<PathBuf>())
}

fn copy_writable(mut source: fs::File, target: &Path) -> std::io::Result<()> {
    fs::create_dir_all(disk::directory_of(target))?;
    let mut copied = fs::File::create_new(target)?;
    std::io::copy(&mut source, &mut copied)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        copied.set_permissions(fs::Permissions::from_mode(source.metadata()?.permissions().mode() | 0o600))?;
    }
    Ok(())
}
