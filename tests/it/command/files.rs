//! What the command writes: `--output`, `--out-dir` and `--patch`.

use super::project::{HEALTHY, LOOP, PASTE, Project, finish};

#[test]
fn the_extension_chooses_the_format() {
    let project = Project::new(&[("error.txt", PASTE)]);
    for (file, format) in [("a.svg", "svg"), ("a.MD", "markdown"), ("a.xml", "junit"), ("a.sarif.json", "sarif")] {
        let ran = project.tfknot(&["error.txt", "-o", file]);
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
        assert_eq!(project.read(file), project.tfknot(&["error.txt", "--format", format]).stdout);
    }
    project.tfknot(&["error.txt", "-o", "chosen.svg", "--format", "json"]);
    assert!(project.read("chosen.svg").starts_with('{'));
    assert_eq!(project.tfknot(&["error.txt", "-o", "a.png"]).status, 2);
    assert!(!project.path("a.png").exists());
}

#[test]
fn no_input_is_overwritten_under_any_name() {
    let project = Project::new(&[("error.txt", PASTE), ("main.tf", LOOP), ("terraform.tfstate", "{}")]);
    std::fs::hard_link(project.path("error.txt"), project.path("link.txt")).unwrap();
    for output in ["./error.txt", "link.txt", "main.tf", "terraform.tfstate"] {
        let before = project.read(output);
        assert_eq!(project.tfknot(&["error.txt", ".", "--format=text", "-o", output]).status, 2, "{output}");
        assert_eq!(project.read(output), before);
    }
    assert_eq!(finish(project.command(&["-o", "error.txt"]).stdin(project.open("error.txt"))).status, 2);
    assert_eq!(project.read("error.txt"), PASTE);
}

#[test]
fn only_a_report_or_an_empty_file_is_replaced() {
    let project = Project::new(&[("main.tf", LOOP), ("healthy/main.tf", HEALTHY), ("two/main.tf", LOOP)]);
    for format in <tfknot::Format as clap::ValueEnum>::value_variants() {
        let format = clap::ValueEnum::to_possible_value(format).unwrap();
        project.write("out", "");
        for inputs in [&["."][..], &[".", "two"], &["healthy"], &["."]] {
            let ran = project.tfknot(&[inputs, &["-o", "out", "--color=always", "-f", format.get_name()]].concat());
            assert!(ran.status < 2, "{}: {}", format.get_name(), ran.stderr);
        }
    }
    assert_eq!([(); 2].map(|()| project.tfknot(&[".", "--patch", "-o", "fix.patch"]).status), [1, 1]);
    for theirs in [r#"{"version": 4, "resources": []}"#, "PK\u{3}\u{4}", "# Notes\n\nTry tfknot.\n", "<svg/>", PASTE] {
        project.write("out", theirs);
        assert_eq!((project.tfknot(&[".", "-o", "out"]).status, project.read("out").as_str()), (2, theirs));
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_old_report_and_a_usable_directory() {
    let project = Project::new(&[("error.txt", PASTE), ("main.tf", LOOP)]);
    project.tfknot(&["error.txt", "-o", "old.html"]);
    let old = project.read("old.html");
    for option in ["--output=old.html", "--out-dir=out"] {
        let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" . \"$1\"";
        assert_eq!(finish(&mut project.other("sh", &["-c", script, env!("CARGO_BIN_EXE_tfknot"), option])).status, 2);
    }
    assert_eq!((project.read("old.html"), project.list("out")), (old, Vec::new()));
    assert_eq!(project.tfknot(&[".", "--out-dir=out"]).status, 1);
    assert_eq!(project.list("."), ["error.txt", "main.tf", "old.html", "out"]);
}

#[test]
fn runs_at_once_take_turns_in_the_out_dir() {
    let project = &Project::new(&[("error.txt", PASTE), ("main.tf", LOOP)]);
    std::thread::scope(|scope| {
        for (input, status) in [("error.txt", 1), (".", 1), ("missing", 2)].repeat(3) {
            scope.spawn(move || assert_eq!(project.tfknot(&[input, "--out-dir=out"]).status, status));
        }
    });
    project.tfknot(&["missing", "--out-dir=out"]);
    assert!(project.list("out").is_empty());
}

#[test]
fn the_out_dir_loses_stale_files_and_keeps_foreign_ones() {
    let project = Project::new(&[("main.tf", LOOP), ("out/notes.txt", "mine")]);
    assert_eq!(project.tfknot(&[".", "--out-dir", "out"]).status, 1);
    for file in ["report.html", "report.md", "report.json", "report.sarif", "finding-1.svg", "finding-1-fix-1.patch"] {
        assert!(!project.read(&format!("out/{file}")).is_empty(), "{file}");
    }
    project.write("main.tf", HEALTHY);
    assert_eq!(project.tfknot(&[".", "--out-dir", "out"]).status, 0);
    assert!(project.list("out").iter().all(|name| !name.starts_with("finding")));
    assert_eq!(project.tfknot(&["missing", "--out-dir", "out"]).status, 2);
    assert_eq!(project.list("out"), ["notes.txt"]);
}

#[test]
fn the_out_dir_never_replaces_a_file_that_someone_else_wrote_or_edited() {
    let project = Project::new(&[("error.txt", PASTE), ("theirs/report.md", "mine")]);
    project.tfknot(&["error.txt", "--out-dir", "edited"]);
    project.write("edited/report.md", "mine");
    for directory in ["theirs", "edited"] {
        let ran = project.tfknot(&["error.txt", "--out-dir", directory]);
        assert!(ran.status == 2 && ran.stderr.contains("report.md"), "{}", ran.stderr);
        assert_eq!(project.read(&format!("{directory}/report.md")), "mine");
    }
}

#[test]
fn one_patch_fixes_every_cycle_from_the_current_directory() {
    let shared = (LOOP.to_owned()
        + &LOOP.replace("\"a\"", "\"c\"").replace("\"b\"", "\"d\"").replace(".a", ".c").replace(".b", ".d"))
        .replace('\n', "\r\n");
    let call = "module \"m\" {\n  source = \"../../shared modules/m\"\n}\n";
    let project = Project::new(&[("envs/prod/main.tf", call), ("shared modules/m/main.tf", &shared)]);
    let ran = project.tfknot(&["envs/prod", "--patch"]);
    assert!(ran.status == 1 && ran.stdout.starts_with("--- "), "{}{}", ran.stdout, ran.stderr);
    project.write("fix.patch", &ran.stdout);
    project.git(&["apply", "fix.patch"]);
    assert_eq!(project.tfknot(&["envs/prod"]).status, 0);
}

#[test]
fn a_patch_that_does_not_exist_is_an_error() {
    let project = Project::new(&[("main.tf", LOOP), ("error.txt", PASTE)]);
    for arguments in [[".", "--patch=9"], ["error.txt", "--patch"]] {
        let ran = project.tfknot(&arguments);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""));
    }
}
