//! `tfknot run` and `--verify`, with shell scripts in Terraform's place. `real` uses the programs themselves.
#![cfg(unix)]

mod action;
mod real;
mod signals;
mod verify;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::command::project::{LOOP, Project, Ran, finish};

/// Fails as Terraform does on [`LOOP`], and logs the graph if it is asked to.
const CYCLES: &str = r#"
if [ -n "$TF_LOG_PATH" ]; then
  printf '2026-01-02T03:04:05.123Z [ERROR] Graph validation failed. Graph:\n\n' >> "$TF_LOG_PATH"
  printf 'root\n  terraform_data.a\nterraform_data.a\n  terraform_data.b\nterraform_data.b\n  terraform_data.a\n\n' >> "$TF_LOG_PATH"
fi
echo 'Error: Cycle: terraform_data.a, terraform_data.b' >&2
exit 1
"#;

/// Writes `./mock`, through `cp`: a file that this process had open could still be busy in the child of another test.
fn with_mock(files: &[(&str, &str)], script: &str) -> Project {
    let project = Project::new(files);
    project.write("mock.txt", &format!("#!/bin/sh\n{script}\n"));
    assert_eq!(finish(&mut project.other("cp", &["mock.txt", "mock"])).status, 0);
    fs::set_permissions(project.path("mock"), fs::Permissions::from_mode(0o755)).unwrap();
    fs::create_dir(project.path("tmp")).unwrap();
    project
}

fn command(project: &Project, arguments: &[&str]) -> Command {
    let mut command = project.command(arguments);
    command.env("TMPDIR", project.path("tmp"));
    command
}

fn run(project: &Project, words: &[&str]) -> Ran {
    finish(&mut command(project, &[&["run", "--out-dir=out", "--", "./mock"], words].concat()))
}

fn finding(project: &Project) -> serde_json::Value {
    serde_json::from_str::<serde_json::Value>(&project.read("out/report.json")).unwrap()["findings"][0].take()
}

#[test]
fn a_success_passes_through_untouched() {
    let script =
        r#"printf 'Enter a value: '; read -r answer; printf '%s|' "$answer" "$@"; printf '\033[1mnote\r\n' >&2"#;
    let project = with_mock(&[("answer", "yes\n")], script);
    let ran = finish(command(&project, &["run", "--", "./mock", "a b", "--whole"]).stdin(project.open("answer")));
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "Enter a value: yes|a b|--whole|"));
    assert_eq!(ran.stderr, "\u{1b}[1mnote\r\n");
    assert!(project.list("tmp").is_empty());
}

#[test]
fn streams_with_one_destination_keep_their_order() {
    let project = with_mock(&[], "i=0; while [ $i -lt 500 ]; do echo out; echo err >&2; i=$((i + 1)); done");
    let both = fs::File::create(project.path("both")).unwrap();
    command(&project, &["run", "./mock"]).stdout(both.try_clone().unwrap()).stderr(both).status().unwrap();
    assert_eq!(project.read("both"), "out\nerr\n".repeat(500));
}

#[test]
fn the_status_is_the_commands() {
    let project = with_mock(&[("main.tf", LOOP)], r#"[ "$1" = crash ] && kill -KILL $$; exit "$1""#);
    let failed = run(&project, &["11"]);
    assert!(failed.status == 11 && failed.stderr.contains("not something tfknot explains"), "{}", failed.stderr);
    let changes = run(&project, &["2", "-detailed-exitcode"]);
    assert_eq!((changes.status, changes.stderr.as_str()), (2, ""));
    assert_eq!(run(&project, &["crash"]).status, 137);
    assert_eq!(project.tfknot(&["run", "--", "./missing"]).status, 127);
}

#[test]
fn a_cycle_is_explained_from_a_private_log_that_is_removed() {
    let project = with_mock(&[("prod/main.tf", LOOP)], &format!("ls -ld \"${{TF_LOG_PATH%/*}}\"\n{CYCLES}"));
    let ran = run(&project, &["-chdir=prod", "plan"]);
    assert_eq!(ran.status, 1);
    assert!(ran.stdout.starts_with("drwx------") && ran.stdout.lines().count() == 1, "{}", ran.stdout);
    assert!(ran.stderr.starts_with("Error: Cycle: ") && ran.stderr.contains("prod/main.tf:6"), "{}", ran.stderr);
    assert_eq!(finding(&project)["edges"][0]["certainty"], "observed");
    assert!(project.list("tmp").is_empty());
}

#[test]
fn a_success_leaves_no_earlier_report() {
    let project = with_mock(&[("main.tf", LOOP)], &format!("[ \"$1\" = version ] && exit\n{CYCLES}"));
    run(&project, &["plan"]);
    assert!(!project.list("out").is_empty());
    run(&project, &["version"]);
    assert!(project.list("out").is_empty());
}

#[test]
fn the_users_own_log_is_read_and_left_as_it_is() {
    let earlier =
        "2026-01-01T00:00:00.000Z [ERROR] Graph validation failed. Graph:\n\nroot\n  x.a\nx.a\n  x.b\nx.b\n  x.a\n\n";
    let project = with_mock(&[("own.log", earlier)], &format!("env | grep ^TF_ | sort\n{CYCLES}"));
    let mut command = command(&project, &["run", "--out-dir=out", "--", "./mock", "plan"]);
    let ran = finish(command.env("TF_LOG", "debug").env("TF_LOG_PATH", "own.log"));
    assert_eq!(ran.stdout, "TF_LOG=debug\nTF_LOG_PATH=own.log\n");
    assert!(project.read("own.log").starts_with(earlier) && project.read("own.log").contains("terraform_data.a"));
    assert_eq!(finding(&project)["edges"][0]["certainty"], "observed");
    assert!(!project.read("out/report.json").contains("x.a"));
}

#[test]
fn a_provider_log_gets_no_lines_from_core() {
    let project = with_mock(&[], "env | grep ^TF_LOG");
    let ran = finish(command(&project, &["run", "./mock"]).env("TF_LOG_PROVIDER", "debug"));
    assert_eq!(ran.stdout, "TF_LOG_PROVIDER=debug\n");
}

/// The levels of logging that a program of that name is given.
fn levels(files: &[(&str, &str)], command: &[&str], environment: &[(&str, &str)]) -> String {
    let project = with_mock(files, r#"printf %s "$TF_LOG/$TF_LOG_CORE$TF_TEMP_LOG_PATH""#);
    fs::rename(project.path("mock"), project.path(command[0])).unwrap();
    finish(project.command(&[&["run", "--"], command].concat()).envs(environment.iter().copied())).stdout
}

#[test]
fn no_level_is_asked_for_that_would_log_a_value() {
    let old = [(".terraform/plugins/selections.json", "{}")];
    assert_eq!(levels(&[], &["./tofu", "plan", "-var-file=a"], &[]), "/info");
    assert_eq!(levels(&[], &["./tofu", "plan", "-var", "a=1"], &[]), "/error");
    assert_eq!(levels(&old, &["./terraform", "plan", "--var=a=1"], &[]), "/error");
    assert_eq!(levels(&[], &["./terraform", "plan"], &[("TF_CLI_ARGS_apply", "-var a=1")]), "/error");
    assert_eq!(levels(&[], &["./terraform", "plan", "-var=a=1"], &[("TF_LOG_PROVIDER", "info")]), "/");
    assert_eq!(levels(&[], &["./wrapper", "plan"], &[]), "/error");
}

#[test]
fn only_old_releases_are_asked_for_a_trace() {
    let level = |files| levels(files, &["./terraform1.5.7", "plan"], &[]);
    assert_eq!(level(&[]), "/info");
    assert_eq!(level(&[("terraform.tfstate", r#"{"version": 4, "terraform_version": "1.5.7"}"#)]), "/info");
    assert_eq!(level(&[("terraform.tfstate", r#"{"version": 4, "terraform_version": "0.14.11"}"#)]), "trace/");
    assert_eq!(level(&[(".terraform/plugins/selections.json", "{}")]), "trace/");
}

/// The files here are damaged, so a warning that names one shows that it was read.
#[test]
fn a_plan_or_state_is_read_only_if_it_belongs_to_this_run() {
    let script = format!("[ \"$3\" = write ] && printf 'PK\\003\\004 new' > saved\n{CYCLES}");
    let project = with_mock(&[("saved", "PK\u{3}\u{4}"), ("terraform.tfstate", "\u{0}\u{1}")], &script);
    let reads = |file: &str, words| run(&project, words).stderr.contains(&format!("warning: ./{file}"));
    assert!(!reads("saved", &["plan", "-out=saved"]));
    assert!(reads("saved", &["plan", "-out=saved", "write"]));
    assert!(reads("saved", &["apply", "-no-color", "saved"]));
    assert!(reads("terraform.tfstate", &["plan"]));
    project.write(".terraform/terraform.tfstate", r#"{"backend": {"type": "s3"}}"#);
    assert!(!reads("terraform.tfstate", &["plan"]));
}

#[test]
fn trouble_in_tfknot_does_not_change_the_result() {
    let project = with_mock(&[("main.tf", "not { valid"), ("out", "a file")], &CYCLES.replace("exit 1", "exit 3"));
    let ran = run(&project, &["plan"]);
    assert!(ran.status == 3 && ran.stderr.contains("cycle: "), "{}", ran.stderr);
    let nowhere_to_record = finish(command(&project, &["run", "./mock"]).env("TMPDIR", "/no/such/directory"));
    assert!(nowhere_to_record.status == 3 && nowhere_to_record.stderr.contains("Error: Cycle: "));
}

#[test]
fn something_left_running_is_not_waited_for() {
    let project = with_mock(&[], "mkfifo gate; cat gate & echo done");
    let ran = finish(&mut command(&project, &["run", "./mock"]));
    project.write("gate", "");
    assert_eq!((ran.status, ran.stdout.as_str()), (0, "done\n"));
}

#[test]
fn github_gets_annotations_and_a_summary() {
    let project = with_mock(&[("main.tf", LOOP), ("summary.md", "Earlier.\n")], CYCLES);
    let mut command = command(&project, &["run", "--", "./mock", "plan"]);
    let ran = finish(command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", "summary.md"));
    assert!(ran.stderr.contains("\n::error file=main.tf,line=6,"), "{}", ran.stderr);
    assert!(project.read("summary.md").starts_with("Earlier.\n") && project.read("summary.md").contains("```mermaid"));
}
