//! The files of an earlier commit.
//!
//! Git only prints what it has stored. Comparing is left to tfknot, since `git diff` and `git status` would run
//! whatever filters, drivers and monitors the repository configures.

mod folder;
mod objects;

use std::collections::HashSet;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use folder::Earlier;
pub use objects::Object;

use crate::disk;
use crate::failure::{At, Failure, Result};

pub struct Commit {
    /// The top of the work tree, without links.
    pub top: PathBuf,
    name: String,
    /// One `git cat-file` answers every question.
    reader: Mutex<(Child, BufReader<ChildStdout>)>,
    ignored: OnceLock<HashSet<String>>,
    with_other_data: OnceLock<HashSet<PathBuf>>,
}

impl Commit {
    pub fn open(top: &Path, name: &str) -> io::Result<Commit> {
        let mut command = git(top, &["cat-file", "--batch", "--follow-symlinks"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("it was piped"));
        let reader = Mutex::new((child, answers));
        Ok(Commit {
            top: top.to_owned(),
            name: name.to_owned(),
            reader,
            ignored: OnceLock::new(),
            with_other_data: OnceLock::new(),
        })
    }

    /// The commit at which the checked-out history left that of `revision`.
    pub fn merge_base(top: &Path, revision: &str) -> Result<Commit> {
        let program = Path::new("git");
        let found = git(top, &["merge-base", "--end-of-options", revision, "HEAD"]).output().at(program)?;
        if found.status.success() {
            return Commit::open(top, String::from_utf8_lossy(&found.stdout).trim()).at(program);
        }
        let shallow = git(top, &["rev-parse", "--is-shallow-repository"]).output().at(program)?;
        let cause = match (shallow.stdout.starts_with(b"true"), found.stderr.is_empty()) {
            _ if !shallow.status.success() => String::from_utf8_lossy(&shallow.stderr).into_owned(),
            (true, _) => format!("this shallow clone lacks that history\nRun `{}`.", fetch(revision, " --unshallow")),
            (false, true) => "it shares no history with the commit that is checked out".to_owned(),
            (false, false) => format!("git knows no such revision\nCheck the name, or run `{}`.", fetch(revision, "")),
        };
        Err(Failure(format!("--since {revision}: {cause}")))
    }

    /// What the commit has at a path from the top.
    pub fn object(&self, path: &str, at_most: u64) -> io::Result<Object> {
        let question = match path {
            "" => format!("{}^{{tree}}\n", self.name),
            _ if path.contains(['\n', '\r']) => return Ok(Object::Missing),
            _ => format!("{}:{path}\n", self.name),
        };
        let (child, answers) = &mut *self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        child.stdin.as_mut().expect("it was piped").write_all(question.as_bytes())?;
        objects::next(answers, at_most)
    }

    /// Whether no commit of this repository would hold the path, as it is ignored or belongs to a submodule.
    fn leaves_out(&self, path: &str) -> bool {
        let list = || self.paths(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
        let mut paths = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        paths.any(|path| self.top.join(path).join(".git").exists() || self.ignored.get_or_init(list).contains(path))
    }

    /// The modules with a file in or below them that was since changed in a commit or in the index, and is neither
    /// configuration nor prose.
    fn with_other_data(&self) -> &HashSet<PathBuf> {
        self.with_other_data.get_or_init(|| {
            let changed = self.paths(&["diff-index", "-z", "--cached", "--name-only", "--no-renames", &self.name]);
            let data = changed.iter().filter(|path| !path.ends_with(".md") && !disk::is_configuration(Path::new(path)));
            let directories: HashSet<_> = data.filter_map(|path| Path::new(path).parent()).collect();
            let module = |directory: &Path| {
                let mut above = directory.ancestors().map(|above| self.top.join(above));
                above.find(|above| disk::first_configuration_file(above).is_some())
            };
            directories.into_iter().filter_map(module).collect()
        })
    }

    fn paths(&self, arguments: &[&str]) -> HashSet<String> {
        let listed = git(&self.top, arguments).output().map(|output| output.stdout).unwrap_or_default();
        String::from_utf8_lossy(&listed)
            .split_terminator('\0')
            .map(|path| path.trim_end_matches('/').to_owned())
            .collect()
    }
}

impl Drop for Commit {
    fn drop(&mut self) {
        self.reader.get_mut().unwrap_or_else(PoisonError::into_inner).0.wait().ok();
    }
}

fn git(top: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.args(["-c", "core.fsmonitor=false"]).args(arguments).current_dir(top).stdin(Stdio::null());
    // A partial clone would fetch what it lacks, through a command of the repository's choosing.
    command.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "")]);
    command
}

/// A clone of one branch fetches another only when it is told where to put it.
fn fetch(revision: &str, option: &str) -> String {
    let name = revision.split(['~', '^']).next().unwrap_or_default();
    let quoted = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    match name.split_once('/').filter(|(remote, _)| ["origin", "upstream"].contains(remote)) {
        Some((remote, branch)) => {
            format!("git fetch{option} {remote} {}", quoted(&format!("{branch}:refs/remotes/{name}")))
        }
        None if name.len() >= 40 && name.bytes().all(|digit| digit.is_ascii_hexdigit()) => {
            format!("git fetch{option} origin {name}")
        }
        None if matches!(name, "HEAD" | "@") => format!("git fetch{option}"),
        None => format!("git fetch{option} --tags origin '+refs/heads/*:refs/remotes/origin/*'"),
    }
}
