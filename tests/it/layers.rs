//! A module imports only from the layers before it.

use std::fs;
use std::path::Path;

use regex::Regex;

const LAYERS: &[&str] = &[
    "deadline error folder lexical limits source",
    "evidence terraform",
    "model options providers",
    "graph",
    "cut read report",
    "edit evaluate infer inputs patch secrets",
    "rebuild terragrunt",
    "foresee",
    // TRANSITION: findings comes before words.
    "findings untyped words",
    "render",
    "analyze",
    "wasm",
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.split(' ').any(|name| name == module))
}

#[test]
fn imports_point_down_and_the_library_does_no_io() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (import, io) =
        (Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap(), Regex::new(r"std::(fs|env|process|net)\b").unwrap());
    let mut faults = Vec::new();
    for entry in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&source).unwrap();
        let module = path.iter().next().map_or("lib", |first| first.to_str().unwrap().trim_end_matches(".rs"));
        if path.extension().is_none_or(|extension| extension != "rs") || matches!(module, "lib" | "cli") {
            continue;
        }
        let ours = layer(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let text = fs::read_to_string(entry.path()).unwrap();
        let code = text.split("#[cfg(test)]").next().filter(|_| !path.ends_with("tests.rs")).unwrap_or_default();
        let imported =
            import.captures_iter(code).flat_map(|found| found.get(1).unwrap().as_str().split(['{', '}', ',', ' ']));
        let upward = imported.filter(|&other| layer(other).is_some_and(|theirs| theirs > ours));
        faults.extend(
            upward
                .chain(io.find(code).map(|found| found.as_str()))
                .map(|used| format!("{} uses {used}", path.display())),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
