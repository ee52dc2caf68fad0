//! Which files of a directory Terraform and OpenTofu load, and their text.

use std::io;

use encoding_rs::{Encoding, UTF_8};

use super::module::Dialect;
use super::overrides::is_override_file;
use crate::error::Error;
use crate::folder::{Folder, join_paths};
use crate::limits;
use crate::source::SourceFile;

/// Whether Terraform or OpenTofu would load a file of that name.
pub fn is_configuration_file(name: &str) -> bool {
    !name.starts_with('.') && [".tf", ".tf.json", ".tofu", ".tofu.json"].iter().any(|ending| name.ends_with(ending))
}

pub const UNIT_FILES: [&str; 2] = ["terragrunt.hcl", "terragrunt.hcl.json"];
pub const STACK_FILE: &str = "terragrunt.stack.hcl";

/// Whether a file of that name makes its directory a Terragrunt unit or stack.
pub fn is_terragrunt_file(name: &str) -> bool {
    UNIT_FILES.contains(&name) || name == STACK_FILE
}

pub fn is_tofu_file(name: &str) -> bool {
    is_configuration_file(name) && name.trim_end_matches(".json").ends_with(".tofu")
}

/// The configuration files among the sorted `names`, in the order in which they are loaded.
pub fn configuration(names: &[String], dialect: Dialect) -> Vec<&String> {
    let reads_tofu = dialect.reads_tofu_files;
    let is_loaded = |name: &&String| {
        let (bare, json) = name.strip_suffix(".json").map_or((name.as_str(), ""), |bare| (bare, ".json"));
        let is_hidden = |stem| reads_tofu && names.binary_search(&format!("{stem}.tofu{json}")).is_ok();
        is_configuration_file(name) && bare.strip_suffix(".tf").map_or(reads_tofu, |stem| !is_hidden(stem))
    };
    let mut loaded: Vec<_> = names.iter().filter(is_loaded).collect();
    loaded.sort_by_key(|name| is_override_file(name));
    loaded
}

/// The variable files that are loaded without being asked for, weakest first.
pub fn variables(names: &[String]) -> impl Iterator<Item = &String> {
    let ending = |name: &String| name.trim_end_matches(".json").to_owned();
    let default = names.iter().filter(move |name| ending(name) == "terraform.tfvars");
    default.chain(names.iter().filter(move |name| ending(name).ends_with(".auto.tfvars")))
}

/// The names in a directory, sorted.
pub fn list(folder: &dyn Folder, directory: &str) -> io::Result<Vec<String>> {
    let mut names = folder.list(directory)?;
    names.sort_unstable();
    Ok(names)
}

/// A byte-order mark stays in the text, so that a patch matches the file.
pub fn read(folder: &dyn Folder, path: String) -> Result<SourceFile, Error> {
    let bytes = match folder.read(&path, limits::CONFIG_FILE_BYTES + 1) {
        Err(error) => return Err(Error::Unreadable { input: path, cause: error.to_string() }),
        Ok(bytes) if bytes.len() as u64 > limits::CONFIG_FILE_BYTES => {
            let limit = format!("{} MiB in a configuration file", limits::CONFIG_FILE_BYTES >> 20);
            return Err(Error::Limit { input: path, limit });
        }
        Ok(bytes) => bytes,
    };
    let encoding = Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding);
    Ok(SourceFile { path, text: encoding.decode_without_bom_handling(&bytes).0.into() })
}

pub fn read_all<'a>(
    folder: &dyn Folder,
    directory: &str,
    names: impl IntoIterator<Item = &'a String>,
) -> Result<Vec<SourceFile>, Error> {
    names.into_iter().map(|name| read(folder, join_paths(directory, name))).collect()
}
