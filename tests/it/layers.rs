//! Each thing has one home, and a module imports only from the layers before it.

use std::fs;
use std::path::Path;

use regex::Regex;

const LAYERS: &[&str] = &[
    "deadline error folder lexical limits parallel source",
    "evidence terraform",
    "model options providers",
    "graph",
    "cut read report",
    "edit evaluate infer inputs secrets",
    "rebuild terragrunt",
    "foresee",
    "findings",
    "words",
    "render",
    "analyze",
    "wasm",
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.split(' ').any(|name| name == module))
}

/// Each source file of the crate, without its tests and comments, by its path in `src`.
fn sources() -> Vec<(String, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let code = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(&top).unwrap().to_str()?.replace('\\', "/");
        let is_code = path.ends_with(".rs") && !path.ends_with("tests.rs") && !path.contains("/tests/");
        let text = fs::read_to_string(entry.path()).ok().filter(|_| is_code)?;
        let lines = text.split("#[cfg(test)]\nmod tests").next()?.lines();
        Some((path, lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")))
    };
    walkdir::WalkDir::new(&top).into_iter().map(Result::unwrap).filter_map(code).collect()
}

/// Fails for each match in a file whose path starts with none of `homes`.
#[track_caller]
fn assert_only_in(homes: &[&str], pattern: &str) {
    let pattern = Regex::new(pattern).unwrap();
    let (inside, outside): (Vec<_>, Vec<_>) =
        sources().into_iter().partition(|(path, _)| homes.iter().any(|home| path.starts_with(home)));
    assert!(
        homes.is_empty() || inside.iter().any(|(_, code)| pattern.is_match(code)),
        "{pattern} finds nothing at all"
    );
    let faults = outside
        .iter()
        .flat_map(|(path, code)| pattern.find_iter(code).map(move |found| format!("{path}: {}", found.as_str())));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn imports_point_down() {
    let import = Regex::new(r"crate::(\w+|\{[^}]*\})").unwrap();
    let mut faults = Vec::new();
    for (path, code) in sources().iter().filter(|(path, _)| path != "lib.rs" && !path.starts_with("cli/")) {
        let module = path.split(['/', '.']).next().unwrap();
        let ours = layer(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let imported =
            import.captures_iter(code).flat_map(|found| found.get(1).unwrap().as_str().split(['{', '}', ',', ' ']));
        let upward = imported.filter(|&other| layer(other).is_some_and(|theirs| theirs > ours));
        faults.extend(upward.map(|used| format!("{path} uses {used}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn only_the_command_does_io() {
    assert_only_in(&["cli/"], r"std::(fs|env|process|net::(Tcp|Udp|ToSocket))");
}

#[test]
fn releases_are_compared_only_in_their_table() {
    assert_only_in(
        &["terraform/"],
        r"\.version(\.[012]\b| [<>=!]=? )|[=!]= Release::NEWEST| [<>]=? Release::(terraform|opentofu)\(",
    );
}

/// Messages about unusable input stand with their readers, and those of the command with it.
#[test]
fn the_sentences_of_a_report_are_built_only_in_words() {
    assert_only_in(&["words/", "report/text.rs"], r"\btext!\(|Text::of\(Piece::Words");
    let homes = ["words/", "cli/", "read/", "error.rs", "limits.rs", "report/code.rs"];
    assert_only_in(&homes, r#""[A-Z][a-z]* ([a-z{}]+,? ){3,}[^"\n]*\.""#);
}

#[test]
fn no_sentence_is_parsed() {
    let fields = r"\b(finding|fix|gap|section|advice)\.(headline|summary|remedy)";
    assert_only_in(&[], &format!(r"{fields}\.(contains|starts_with|ends_with|split\w*|find|strip_\w+|replace)\("));
}
