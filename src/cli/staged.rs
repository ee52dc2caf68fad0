//! Writing a file whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::disk;

/// How the temporary files are named. One is left behind only if tfknot is killed.
pub const PREFIX: &str = ".tfknot-new-";

/// New content that is on disk beside its file, and has not replaced it yet.
pub struct Staged {
    target: PathBuf,
    content: NamedTempFile,
    /// Renaming would part the file from its other names, or from its owner.
    in_place: bool,
}

impl Staged {
    /// A link is followed, and a file that exists keeps its mode.
    pub fn new(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
        let target = disk::resolved(path);
        let directory = disk::directory_of(&target);
        // A missing directory is then reported without the name of the temporary file.
        directory.metadata()?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut content = builder.prefix(PREFIX).tempfile_in(directory)?;
        let mut in_place = target.is_symlink();
        if let Ok(old) = target.metadata() {
            if old.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
            }
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                in_place |= old.nlink() > 1 || fchown(content.as_file(), Some(old.uid()), Some(old.gid())).is_err();
            }
            content.as_file().set_permissions(old.permissions())?;
        }
        content.write_all(bytes)?;
        in_place &= cfg!(unix);
        Ok(Staged { target, content, in_place })
    }

    pub fn commit(self) -> io::Result<()> {
        if self.in_place {
            let bytes = fs::read(self.content.path())?;
            // Frees the room that the write is then known to have.
            drop(self.content);
            return fs::write(&self.target, bytes);
        }
        self.content.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Staged::new(path, bytes)?.commit()
}
