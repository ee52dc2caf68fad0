//! The ways in which tfknot cannot do its job.

use crate::folder::join_paths;

/// The job could not be done: exit status 2. A cycle is a finding, never an error.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read, or is damaged.
    #[error("{input}: {cause}")]
    Unreadable {
        /// The input's name.
        input: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The input holds nothing that tfknot explains.
    #[error(
        "{input}: {cause}\ntfknot reads a cycle error, `terraform graph` output, a log, a plan, a state file or a \
         directory of configuration."
    )]
    Unrecognised {
        /// The input's name.
        input: String,
        /// What it holds instead.
        cause: String,
    },
    /// The input is understood, but cannot show whether anything is wrong.
    #[error("{input}: {cause}\n{remedy}")]
    Inconclusive {
        /// The input's name.
        input: String,
        /// What it lacks.
        cause: String,
        /// How to make a better one.
        remedy: String,
    },
    /// The input is past a limit of size or nesting.
    #[error("{input}: past the limit of {limit}")]
    Limit {
        /// The input's name.
        input: String,
        /// The limit, such as "64 levels of nesting".
        limit: String,
    },
    /// A configuration file is not valid.
    #[error("{file}:{line}:{column}: {message}")]
    Syntax {
        /// The file's path.
        file: String,
        /// From 1.
        line: u32,
        /// From 1.
        column: u32,
        /// What is wrong there.
        message: String,
    },
}

impl Error {
    /// For an error about a path from that directory, or about the empty path.
    pub(crate) fn within(mut self, directory: &str) -> Error {
        if let Error::Syntax { file: path, .. }
        | Error::Unreadable { input: path, .. }
        | Error::Limit { input: path, .. } = &mut self
        {
            *path = if path.is_empty() { directory.to_owned() } else { join_paths(directory, path) };
        }
        self
    }
}
