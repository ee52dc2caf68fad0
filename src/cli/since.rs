//! `--since`: the inputs as they were at an earlier revision.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use tfknot::{Folder, Inputs, Options, Variable};

use crate::failure::{At, Failure, Result};
use crate::git::{Commit, Earlier};
use crate::sources::Sources;
use crate::variables::FILE_BYTES;
use crate::{disk, repository};

pub struct Since<'a> {
    revision: &'a str,
    /// One for each work tree that a given directory is in.
    commits: Vec<Arc<Commit>>,
}

impl<'a> Since<'a> {
    pub fn new(revision: &'a str, sources: &Sources) -> Result<Since<'a>> {
        let mut commits: Vec<Arc<Commit>> = Vec::new();
        for directory in &sources.directories {
            let top = repository::work_tree(directory);
            let top = top.ok_or_else(|| Failure::at(directory, "is in no git repository, which --since needs"))?;
            if commits.iter().all(|commit| commit.top != top) {
                commits.push(Arc::new(Commit::merge_base(&top, revision)?));
            }
        }
        Ok(Since { revision, commits })
    }

    pub fn add_to(&self, inputs: &mut Inputs, options: &mut Options, sources: &Sources) -> Result<()> {
        for root in &sources.roots {
            if let Some(folder) = self.folder(&root.path) {
                inputs.add_earlier_configuration(&root.name(), folder);
            }
        }
        options.since = Some(self.revision.to_owned());
        options.earlier_variables =
            options.variables.iter().filter_map(|now| self.variable(now).transpose()).collect::<Result<_>>()?;
        Ok(())
    }

    /// A variable file that git keeps had its own content then, or was not there yet. All else is as it is now.
    fn variable(&self, now: &Variable) -> Result<Option<Variable>> {
        let Variable::File { path, .. } = now else { return Ok(Some(now.clone())) };
        let file = Path::new(path);
        let Some(folder) = self.folder(disk::directory_of(file)).filter(|_| file.is_file()) else {
            return Ok(Some(now.clone()));
        };
        match folder.read(&file.file_name().unwrap_or_default().to_string_lossy(), FILE_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => Ok(Some(Variable::File { path: path.clone(), bytes: read.at(file)? })),
        }
    }

    fn folder(&self, directory: &Path) -> Option<Earlier> {
        let resolved = disk::resolved(directory);
        let holding = self.commits.iter().filter(|commit| resolved.starts_with(&commit.top));
        Some(Earlier::new(holding.max_by_key(|commit| &commit.top)?.clone(), &resolved))
    }
}
