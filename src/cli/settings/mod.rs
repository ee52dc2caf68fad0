//! What a team sets once, in `.tfknot.toml`. The command line adds to its lists of patterns, and overrules the rest.

mod file;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::arguments::{Check, Common, FAIL_ON};
use crate::disk;
use crate::exclude::Patterns;
use crate::failure::{At, Failure, Result};

pub const NAME: &str = ".tfknot.toml";

#[derive(Default)]
pub struct Settings {
    /// Empty where there is no file.
    path: PathBuf,
    file: file::File,
}

impl Settings {
    /// From the nearest file in or above a directory, but none from above its repository.
    pub fn above(directory: &Path) -> Result<Settings> {
        for directory in disk::resolved(directory).ancestors() {
            let path = PathBuf::from(disk::from_here(&directory.join(NAME)));
            if path.is_file() {
                let mut text = String::new();
                let bytes = std::fs::File::open(&path).at(&path)?;
                let decoded = DecodeReaderBytesBuilder::new()
                    .encoding(Some(encoding_rs::UTF_8))
                    .bom_override(true)
                    .strip_bom(true)
                    .build(bytes);
                decoded.take(2 * file::BYTES).read_to_string(&mut text).at(&path)?;
                return Ok(Settings { file: file::parse(&text).map_err(|cause| Failure::at(&path, cause))?, path });
            }
            if directory.join(".git").exists() {
                break;
            }
        }
        Ok(Settings::default())
    }

    /// The directory that its patterns start from, or would in a new file.
    pub fn directory(&self) -> PathBuf {
        disk::resolved(disk::directory_of(&self.path))
    }

    pub fn exclude(&self) -> Result<Patterns> {
        Patterns::new(&self.file.exclude, &self.directory()).map_err(|cause| self.wrong("exclude", cause))
    }

    pub fn add_to_common(&self, common: &mut Common) -> Result<()> {
        let release = self.file.terraform_version.as_deref().map(str::parse).transpose();
        let time_limit = self.file.time_limit.map(Duration::try_from_secs_f64).transpose();
        let release = release.map_err(|cause| self.wrong("terraform-version", cause))?;
        common.terraform_version = common.terraform_version.or(release);
        common.time_limit = common.time_limit.or(time_limit.map_err(|cause| self.wrong("time-limit", cause))?);
        common.keep.extend(self.file.keep.iter().cloned());
        Ok(())
    }

    pub fn add_to(&self, check: &mut Check) -> Result<()> {
        if self.file.fail_on.iter().any(|kind| !FAIL_ON.contains(&kind.as_str())) {
            return Err(self.wrong("fail-on", format!("expected some of {}", FAIL_ON.join(", "))));
        }
        if check.fail_on.is_empty() {
            check.fail_on.clone_from(&self.file.fail_on);
        }
        check.strict |= self.file.strict;
        self.add_to_common(&mut check.common)
    }

    fn wrong(&self, key: &str, cause: impl std::fmt::Display) -> Failure {
        Failure::at(&self.path, format!("{key}: {cause}"))
    }
}
