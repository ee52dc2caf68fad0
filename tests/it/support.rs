//! What the tests share.

use std::path::{Path, PathBuf};
use std::process::Command;

use tfknot::report::{Cycle, Detail, Finding};
use tfknot::{Error, Format, Inputs, MemoryFolder, Options, Report};

pub const FORMATS: [Format; 12] = {
    use Format::*;
    [Text, Json, Svg, Html, Markdown, Dot, Mermaid, Sarif, Github, Gitlab, Junit, Line]
};

/// A path under `samples/`.
pub fn sample(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(path)
}

/// The binary, away from any CI that the tests themselves run in.
pub fn tfknot() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfknot"));
    command.env_remove("GITHUB_ACTIONS").env_remove("GITHUB_STEP_SUMMARY").env_remove("CLICOLOR_FORCE");
    command
}

pub fn folder(files: &[(&str, &str)]) -> MemoryFolder {
    MemoryFolder(files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect())
}

/// Analyses pastes, and a configuration if `files` has any.
pub fn try_explain(pastes: &[&str], files: &[(&str, &str)], options: &Options) -> Result<Report, Error> {
    let mut inputs = Inputs::default();
    for paste in pastes {
        inputs.add("paste", paste.as_bytes())?;
    }
    if !files.is_empty() {
        inputs.add_configuration(".", folder(files));
    }
    tfknot::analyze(&inputs, options)
}

pub fn explain(pastes: &[&str], files: &[(&str, &str)]) -> Report {
    try_explain(pastes, files, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn cycle(finding: &Finding) -> &Cycle {
    match &finding.detail {
        Detail::Cycle(cycle) => cycle,
        other => panic!("expected a cycle, found a {}", other.kind()),
    }
}

/// The cycle's edges as `FROM -> TO`, sorted.
pub fn waits(cycle: &Cycle) -> Vec<String> {
    let name = |node: u32| &cycle.nodes[node as usize].name;
    let mut waits: Vec<_> =
        cycle.edges.iter().map(|edge| format!("{} -> {}", name(edge.from), name(edge.to))).collect();
    waits.sort();
    waits
}

/// A sample's inputs: all of its entries but the expected results.
pub fn sample_inputs(name: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(sample(name)).unwrap().map(|entry| entry.unwrap().path());
    let mut inputs: Vec<_> = entries.filter(|path| path.file_stem().is_none_or(|stem| stem != "expected")).collect();
    inputs.sort();
    inputs
}

pub fn sample_text(path: &str) -> String {
    std::fs::read_to_string(sample(path)).unwrap()
}

/// The files of a sample's configuration, by their path in it.
pub fn sample_files(name: &str) -> Vec<(String, String)> {
    let root = sample(name).join("config");
    let files =
        walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let named = |path: &Path| {
        (path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"), std::fs::read_to_string(path).unwrap())
    };
    files.map(|entry| named(entry.path())).collect()
}

/// Analyses a sample's error and state with `files` as its configuration.
pub fn explain_sample(name: &str, files: &[(String, String)], options: &Options) -> Report {
    let pastes = ["error.txt", "state.json"].map(|file| std::fs::read_to_string(sample(name).join(file)).ok());
    let pastes: Vec<&str> = pastes.iter().flatten().map(String::as_str).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    try_explain(&pastes, &files, options).unwrap()
}
