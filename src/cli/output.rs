//! The file that `--output` names.

use std::fs;
use std::io::Read;
use std::path::Path;

use regex::bytes::RegexSet;
use same_file::Handle;
use tfknot::Format;

use crate::failure::{At, Failure, Result};
use crate::sources::Sources;
use crate::{staged, terminal};

pub fn format_by_extension(path: &Path) -> Result<Format> {
    Ok(match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
        "" | "txt" | "log" => Format::Text,
        "json" if path.with_extension("").extension().is_some_and(|inner| inner == "sarif") => Format::Sarif,
        "json" => Format::Json,
        "svg" => Format::Svg,
        "html" | "htm" => Format::Html,
        "md" | "markdown" => Format::Markdown,
        "dot" | "gv" => Format::Dot,
        "mmd" | "mermaid" => Format::Mermaid,
        "sarif" => Format::Sarif,
        "xml" => Format::Junit,
        _ => {
            let known = ".txt, .json, .svg, .html, .md, .dot, .mmd, .sarif or .xml";
            return Err(Failure::at(path, format!("no format has this extension; use {known}, or give --format")));
        }
    })
}

/// Refuses any file but an empty one or an earlier report, and an input under any name.
pub fn ensure_replaceable(path: &Path, sources: &Sources) -> Result<()> {
    if !path.is_file() || is_standard_output(path) {
        return Ok(());
    }
    let files = sources.files.iter().filter(|file| file.is_file()).map(Handle::from_path);
    let mut inputs = files.chain(sources.standard_input.then(Handle::stdin)).flatten();
    if Handle::from_path(path).is_ok_and(|output| inputs.any(|input| input == output)) {
        return Err(Failure::at(path, "is one of the inputs, so the report will not overwrite it"));
    }
    let mut start = Vec::new();
    fs::File::open(path).and_then(|file| file.take(SIGNED_WITHIN).read_to_end(&mut start)).at(path)?;
    if start.is_empty() || is_report(&start) {
        return Ok(());
    }
    Err(Failure::at(path, "is not a report of tfknot's, so it will not be overwritten; remove it, or choose another"))
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    match path.metadata() {
        Ok(_) if is_standard_output(path) => terminal::print(text),
        Ok(device) if !device.is_file() => fs::write(path, text).at(path),
        _ => staged::write(path, text.as_bytes()).at(path),
    }
}

/// Opening a FIFO to compare it would wait for its other end.
fn is_standard_output(path: &Path) -> bool {
    path.is_file() && Handle::from_path(path).is_ok_and(|file| Handle::stdout().is_ok_and(|output| output == file))
}

/// Every format shows what it is within this many bytes.
const SIGNED_WITHIN: u64 = 4 << 20;

/// How each format starts, and the words of tfknot's own that follow.
const SIGNATURES: [&str; 13] = [
    r"\A(Found \d|[a-z][a-z -]{3,20}: )(?s:.*)tfknot\s+explain\s",
    r#"\A\{\s*"schema_version": *\d+,\s*"program":"#,
    r#"\A<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" "#,
    r"\A<!doctype html>(?s:.*) · tfknot</title>",
    r"\A(\*\*tfknot:\*\*|(#{2,3} |\*\*)(?s:.*)<sub>More on this: `tfknot explain )",
    r"\Adigraph tfknot \{",
    r#"\Aflowchart TB\n(  subgraph n0\[".*\n.*\n  n1>"|  n0>")"#,
    r#"\A\{\s*"\$schema": "[^"]*sarif[^"]*",(?s:.{0,200})"name": "tfknot""#,
    r"\A::(error|warning|notice) [^\n]*title=",
    r#"\A\[\s*(\]\s*\z|\{(?s:.*)"check_name": "tfknot/)"#,
    r#"\A<\?xml [^>]*>\s*<testsuites>\s*<testsuite name="tfknot""#,
    r"\A[^\n]+: (error|warning|note): [^\n]*\[tfknot/[a-z-]+\]\n",
    r"\A# Made by tfknot\.",
];

fn is_report(start: &[u8]) -> bool {
    let signatures = RegexSet::new(SIGNATURES).expect("the patterns are valid");
    let colour = regex::bytes::Regex::new("\x1b\\[[0-9;]*m").expect("the pattern is valid");
    signatures.is_match(&colour.replace_all(start, b""))
}
