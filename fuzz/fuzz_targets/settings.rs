//! `.tfknot.toml`.
#![no_main]

#[allow(dead_code, reason = "only the command uses the values")]
#[path = "../../src/cli/settings/file.rs"]
mod file;

libfuzzer_sys::fuzz_target!(|text: &str| drop(file::parse(text)));
