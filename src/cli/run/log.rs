//! Getting Terraform to log the graph that fails, without disturbing a log that the user asked for.

use std::env;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::Command;

use tfknot::{Release, Switch};

use super::invocation::Invocation;
use crate::workspace;

pub const FILE: &str = "log";

pub struct Log {
    record: PathBuf,
    /// The user's own log file, and its length before the command.
    theirs: Option<(PathBuf, u64)>,
}

impl Log {
    pub fn arrange(command: &mut Command, records: &Path, invocation: &Invocation, release: Option<Release>) -> Log {
        let mut log = Log { record: records.join(FILE), theirs: None };
        let overall_level = env::var_os("TF_LOG").is_some_and(|level| !level.is_empty());
        if is_on(if overall_level { "TF_LOG" } else { "TF_LOG_CORE" }) {
            // Every level holds the graph. Without a path it goes to standard error, which is recorded anyway.
            log.theirs = env::var_os("TF_LOG_PATH").map(PathBuf::from).map(|path| {
                let length = path.metadata().map_or(0, |metadata| metadata.len());
                (path, length)
            });
        } else if ["TF_LOG_PROVIDER", "TF_LOG_CLOUD", "TF_LOG_STACKS"].into_iter().any(is_on) {
            // Core's lines would end up among theirs. This second sink, there since 1.1, needs a file that exists.
            if invocation.has_plain_arguments && File::create(&log.record).is_ok() {
                command.env("TF_TEMP_LOG_PATH", &log.record);
            }
        } else if !invocation.has_plain_arguments {
            // From `info` up, Terraform logs its arguments. Releases up to 0.14 log nothing with this.
            command.env_remove("TF_LOG").env("TF_LOG_CORE", "error").env("TF_LOG_PATH", &log.record);
        } else if release.map_or_else(|| looks_old(invocation), needs_trace) {
            command.env("TF_LOG", "trace").env("TF_LOG_PATH", &log.record);
        } else {
            // `error` would do for the graph; `info` adds the release.
            command.env_remove("TF_LOG").env("TF_LOG_CORE", "info").env("TF_LOG_PATH", &log.record);
        }
        log
    }

    /// Copies what the command added to the user's own log. Earlier runs' graphs are left behind.
    pub fn collect(&self) {
        let copy = |(path, start): &(PathBuf, u64)| {
            let mut theirs = File::open(path)?;
            theirs.seek(SeekFrom::Start(*start))?;
            io::copy(&mut theirs, &mut File::create(&self.record)?)
        };
        self.theirs.as_ref().filter(|(path, _)| path.is_file()).map(copy);
    }
}

fn is_on(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|level| !level.is_empty() && !level.eq_ignore_ascii_case("off"))
}

/// Up to 0.14 there is no `TF_LOG_CORE`, and any level but `trace` loses lines.
fn needs_trace(release: Release) -> bool {
    !release.has(Switch::CoreLog)
}

/// Only the command that was given may run, so the release is judged by what it left behind. Trace works with every
/// release, but slows a new one down.
fn looks_old(invocation: &Invocation) -> bool {
    let data = workspace::data_directory(&invocation.directory);
    data.join("plugins").is_dir() && !data.join("providers").is_dir()
        || invocation.local_state().and_then(|state| writer_of(&state)).is_some_and(needs_trace)
}

/// The release that wrote a state file, which names it in its first lines.
fn writer_of(state: &Path) -> Option<Release> {
    let mut start = Vec::new();
    File::open(state).ok()?.take(200).read_to_end(&mut start).ok()?;
    String::from_utf8_lossy(&start).split_once("\"terraform_version\"")?.1.split('"').nth(1)?.parse().ok()
}
