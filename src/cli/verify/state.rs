//! The state to verify against.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use crate::disk::Disk;
use crate::failure::{At, Result};
use crate::sources::Sources;
use crate::workspace;

pub struct State {
    pub path: PathBuf,
    /// As UTF-8 with no byte order mark, which is all that Terraform reads.
    pub text: String,
}

/// The state file among the inputs, or else the root module's local one.
pub fn find(sources: &Sources, root: &Disk) -> Result<Option<State>> {
    let given = sources.files.iter().filter(|_| sources.roots.len() == 1).find(|file| is_state(file));
    let Some(path) = given.cloned().or_else(|| workspace::local_state(&root.path)) else { return Ok(None) };
    let mut text = String::new();
    decoded(&path).and_then(|mut file| file.read_to_string(&mut text)).at(&path)?;
    Ok(Some(State { path, text }))
}

/// `terraform show -json` has no `version`, and Terraform cannot read it back.
fn is_state(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Header {
        #[serde(rename = "version")]
        format: u32,
    }
    let header = |file| serde_json::from_reader::<_, Header>(BufReader::new(file)).ok();
    path.is_file() && decoded(path).ok().and_then(header).is_some_and(|header| header.format >= 3)
}

fn decoded(path: &Path) -> std::io::Result<impl Read + use<>> {
    Ok(DecodeReaderBytesBuilder::new().strip_bom(true).build(File::open(path)?))
}
