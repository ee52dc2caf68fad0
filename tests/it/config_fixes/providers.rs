//! Cycles on real providers' types. Each folder of `cases` has the best fix in `expected.txt`.

use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use tfknot::report::{Checked, Fix};

use crate::support::explain;

type Files = Vec<(String, String)>;

fn cases() -> impl Iterator<Item = (PathBuf, Files)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/config_fixes/cases");
    std::fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path()).sorted().map(|case| {
        let paths = walkdir::WalkDir::new(&case).into_iter().map(|entry| entry.unwrap().into_path());
        let read = |path: PathBuf| {
            let name = path.strip_prefix(&case).unwrap().to_str().unwrap().replace('\\', "/");
            (name, std::fs::read_to_string(&path).unwrap())
        };
        let files = paths.filter(|path| path.extension().is_some_and(|it| it == "tf")).map(read).collect();
        (case, files)
    })
}

fn best_fix(case: &Path, files: &Files) -> Option<Fix> {
    let state = std::fs::read_to_string(case.join("state.json")).ok();
    let files = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect_vec();
    let findings = explain(&Vec::from_iter(state.as_deref()), &files).findings.into_iter();
    findings.filter(|it| matches!(it.detail.kind(), "cycle" | "self-reference")).map(|mut it| it.fixes.remove(0)).next()
}

fn fixed(files: &Files, fix: &Fix) -> Files {
    let edited = |path: &String| fix.edits.iter().find(|edit| edit.file.path == *path).map(|edit| edit.edited());
    files.iter().map(|(path, text)| (path.clone(), edited(path).unwrap_or_else(|| text.clone()))).collect()
}

#[test]
fn the_best_fix_is_as_recorded_and_ends_the_cycle() {
    for (case, files) in cases() {
        let fix = best_fix(&case, &files).unwrap();
        let after = fixed(&files, &fix);
        let words = [&fix.summary].into_iter().chain(&fix.assumption).chain(&fix.notes).join("\n");
        let diff = |(old, new): (&(String, String), &(String, String))| {
            similar::TextDiff::from_lines(&old.1, &new.1).unified_diff().context_radius(1).to_string()
        };
        let diffs: String = files.iter().zip(&after).map(diff).collect();
        expect_test::expect_file![case.join("expected.txt")].assert_eq(&format!("{words}\n{diffs}"));
        assert_eq!(fix.checked == Checked::Graph, !fix.edits.is_empty(), "{case:?}");
        assert_eq!(best_fix(&case, &after).is_none(), !fix.edits.is_empty(), "{case:?}");

        let with_crlf =
            |files: &Files| files.iter().map(|(path, text)| (path.clone(), text.replace('\n', "\r\n"))).collect();
        let windows = with_crlf(&files);
        assert_eq!(fixed(&windows, &best_fix(&case, &windows).unwrap()), with_crlf(&after), "{case:?}");
    }
}

#[test]
#[ignore = "needs TFKNOT_TERRAFORM, and TFKNOT_PLUGINS with the providers"]
fn the_real_providers_accept_each_patch_as_it_is_formatted() {
    let program = std::env::var_os("TFKNOT_TERRAFORM").expect("TFKNOT_TERRAFORM is Terraform 1.6 or later");
    let plugins = std::env::var_os("TFKNOT_PLUGINS").expect("TFKNOT_PLUGINS lists directories for -plugin-dir");
    let plugins = std::env::split_paths(&plugins).map(|path| format!("-plugin-dir={}", path.display()));
    let init = ["init".to_owned()].into_iter().chain(plugins).collect_vec();
    for (case, files) in cases() {
        let (fix, directory) = (best_fix(&case, &files).unwrap(), tempfile::tempdir().unwrap());
        for (path, text) in fixed(&files, &fix) {
            std::fs::create_dir_all(directory.path().join(&path).parent().unwrap()).unwrap();
            std::fs::write(directory.path().join(path), text).unwrap();
        }
        let steps =
            [init.iter().map(String::as_str).collect(), vec!["fmt", "-check", "-diff", "-recursive"], vec!["validate"]];
        for step in steps.iter().filter(|_| !fix.edits.is_empty()) {
            let ran = Command::new(&program).args(step).current_dir(&directory).output().unwrap();
            assert!(ran.status.success(), "{case:?}: {}", String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()));
        }
    }
}
