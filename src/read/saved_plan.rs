//! The file that `plan -out` writes: a zip archive of changes, refreshed state and configuration.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use serde::Deserialize;
use zip::ZipArchive;

use super::found::Found;
use super::{first_bytes, inconclusive, json, plan, state, too_large, unreadable};
use crate::error::Error;
use crate::limits::DOCUMENT_BYTES;
use crate::terraform::release::{Release, Tool};

const MANIFEST: &str = "tfconfig/modules.json";
const LOCK_FILE: &str = ".terraform.lock.hcl";
/// No file system has longer paths, and each file of a module repeats this one.
const PATH_BYTES: usize = 32 << 10;

type Entries = BTreeMap<String, Vec<u8>>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct SavedModule {
    key: String,
    dir: String,
}

pub fn read(bytes: &mut dyn Read, found: &mut Found) -> Result<(), Error> {
    let input = found.input;
    let entries = unpack(input, bytes)?;
    let (Some(changes), Some(refreshed)) = (entries.get("tfplan"), entries.get("tfstate")) else {
        return Err(inconclusive(
            input,
            "it is a zip archive, but no saved plan",
            "Unpack it, and give the files in it.",
        ));
    };
    let refreshed = String::from_utf8_lossy(refreshed);
    json::check_nesting(input, &refreshed)?;
    let mut state = state::file(input, &refreshed)?;
    let mut plan = plan::protobuf(input, changes)?;
    // The changes record a version, but not of which program.
    let by_tofu =
        entries.get(LOCK_FILE).is_some_and(|lock| Tool::that_wrote(&String::from_utf8_lossy(lock)) == Tool::OpenTofu)
            || [state.release, plan.release].iter().flatten().any(|release| release.tool == Tool::OpenTofu);
    let tool = if by_tofu { Tool::OpenTofu } else { Tool::Terraform };
    plan.release = plan.release.or(state.release).map(|release| Release { tool, ..release });
    state.release = plan.release;
    state.refreshed = true;
    found.state(state);
    found.plan(plan);
    if let Some(files) = checkout(input, entries)? {
        found.saved_config(files);
    }
    Ok(())
}

/// Unpacks no more than the headers claim, and refuses if they claim too much.
fn unpack(input: &str, bytes: &mut dyn Read) -> Result<Entries, Error> {
    let packed = first_bytes(input, bytes, DOCUMENT_BYTES)?;
    if packed.len() as u64 == DOCUMENT_BYTES {
        return Err(too_large(input, DOCUMENT_BYTES, "a saved plan"));
    }
    let damaged = || unreadable(input, "this zip archive is damaged or cut short");
    let mut archive = ZipArchive::new(Cursor::new(packed)).map_err(|_| damaged())?;
    let mut entries = Entries::new();
    let mut room = DOCUMENT_BYTES;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|_| damaged())?;
        let (name, size) = (String::from_utf8_lossy(entry.name_raw()).into_owned(), entry.size());
        if !(["tfplan", "tfstate", LOCK_FILE].contains(&name.as_str()) || name.starts_with("tfconfig/")) {
            continue;
        }
        room = room.checked_sub(size).ok_or_else(|| too_large(input, DOCUMENT_BYTES, "a saved plan, once unpacked"))?;
        let mut content = Vec::with_capacity(size as usize + 1);
        if entry.take(size + 1).read_to_end(&mut content).map_err(|_| damaged())? as u64 != size {
            return Err(damaged());
        }
        entries.insert(name, content);
    }
    Ok(entries)
}

/// Puts each module's files back in the directory that they came from, beside the record of `terraform init`.
fn checkout(input: &str, mut entries: Entries) -> Result<Option<Entries>, Error> {
    let Some(manifest) = entries.remove(MANIFEST) else { return Ok(None) };
    let modules: Vec<SavedModule> =
        serde_json::from_slice(&manifest).map_err(|error| json::damaged(input, "plan's list of modules", &error))?;
    let directories: BTreeMap<_, _> = modules.into_iter().map(|module| (module.key, module.dir)).collect();
    let place = |name: &str| {
        let (key, file) = name.strip_prefix("tfconfig/m-")?.split_once('/')?;
        let steps = directories
            .get(key)
            .filter(|directory| directory.len() <= PATH_BYTES)?
            .split(['/', '\\'])
            .filter(|step| !matches!(*step, "" | "."));
        Some(steps.chain([file]).collect::<Vec<_>>().join("/"))
    };
    let mut files: Entries = entries.into_iter().filter_map(|(name, content)| Some((place(&name)?, content))).collect();
    files.insert(".terraform/modules/modules.json".to_owned(), [b"{\"Modules\":", manifest.as_slice(), b"}"].concat());
    Ok(Some(files))
}
