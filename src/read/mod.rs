//! Bytes to model. An input's kind is told from its content.

pub mod config;
pub mod dot;
mod errors;
mod found;
mod json;
mod log_dump;
pub mod plan;
pub mod release;
mod run_hints;
mod saved_plan;
mod state;
#[cfg(test)]
mod tests;
mod text;

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::Error;
use crate::model::clues::Clues;
use found::Found;

/// Enough to tell every binary format that has a message of its own.
const MAGIC_BYTES: u64 = 8;

/// Adds what one input holds to `clues`. An input that holds nothing that tfknot knows is an error.
pub fn input(name: &str, bytes: &mut dyn Read, clues: &mut Clues) -> Result<(), Error> {
    let magic = first_bytes(name, bytes, MAGIC_BYTES)?;
    let mut whole = magic.as_slice().chain(bytes);
    let mut found = Found::new(name, clues);
    match magic.as_slice() {
        [b'P', b'K', 3, 4, ..] => saved_plan::read(&mut whole, &mut found)?,
        [b't', b'f', b'p', b'l', b'a', b'n', 1 | 2, ..] => {
            let remedy = "Give what `terraform show PLAN` prints instead.";
            return Err(inconclusive(
                name,
                "it is a plan saved by Terraform 0.11 or older, in a private format",
                remedy,
            ));
        }
        [0x1f, 0x8b, ..] => {
            return Err(inconclusive(name, "it is compressed with gzip", "Unpack it first: gzip -dc FILE | tfknot"));
        }
        _ => text::read(decode(whole), &mut found)?,
    }
    found.finish()
}

fn first_bytes(input: &str, source: &mut dyn Read, at_most: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    source.take(at_most).read_to_end(&mut bytes).map_err(|error| unreadable(input, error))?;
    Ok(bytes)
}

fn decode(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true).build(bytes)
}

fn unreadable(input: &str, cause: impl ToString) -> Error {
    Error::Unreadable { input: input.to_owned(), cause: cause.to_string() }
}

fn unrecognised(input: &str, cause: &str) -> Error {
    Error::Unrecognised { input: input.to_owned(), cause: cause.to_owned() }
}

fn inconclusive(input: &str, cause: &str, remedy: &str) -> Error {
    Error::Inconclusive { input: input.to_owned(), cause: cause.to_owned(), remedy: remedy.to_owned() }
}

fn past_limit(input: &str, limit: String) -> Error {
    Error::Limit { input: input.to_owned(), limit }
}

fn too_large(input: &str, bytes: u64, within: &str) -> Error {
    past_limit(input, format!("{} MiB in {within}", bytes >> 20))
}
