//! Paths from the root of the repository, as CI systems want them.

use std::env;
use std::path::{Path, PathBuf};

use crate::disk;

/// The top of the git work tree that holds `path`.
pub fn work_tree(path: &Path) -> Option<PathBuf> {
    disk::resolved(path)
        .ancestors()
        .filter(|directory| directory.is_absolute())
        .find(|directory| directory.join(".git").exists())
        .map(Path::to_owned)
}

/// Empty for the root itself. A checkout without `.git` is taken to be the CI workspace, or the current directory.
pub fn path_from_root(path: &Path) -> Option<String> {
    let workspaces = ["GITHUB_WORKSPACE", "CI_PROJECT_DIR"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let resolved = disk::resolved(path);
    let mut roots = work_tree(path).into_iter().chain(workspaces).chain([".".into()]);
    roots.find_map(|root| resolved.strip_prefix(disk::resolved(&root)).ok().map(disk::slashed))
}
