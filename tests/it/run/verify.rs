//! `--verify`, against a script that records what it is asked.

use serde_json::Value;

use super::{command, with_mock};
use crate::command::project::{LOOP, Project, Ran, finish};

const CYCLE: &str = "echo 'Error: Cycle: terraform_data.a, terraform_data.b' >&2; exit 1";

/// A Terraform whose `plan` and `validate` do `unfixed` until the patch is applied, and then `fixed`.
fn project(files: &[(&str, &str)], unfixed: &str, fixed: &str) -> Project {
    let script = format!(
        r#"echo "$*" >> "$CALLS"
case $1 in
  version) echo 'Terraform v1.9.8' ;;
  init) echo "$(cat "$(ls *.tf | tail -n 1)" terraform.tfstate | tr -d ' \n')$TF_CLI_ARGS_init" >> "$CALLS"; touch written ;;
  *) if grep -q depends_on main.tf; then {unfixed}; else {fixed}; fi ;;
esac"#
    );
    with_mock(&[files, &[("root/main.tf", LOOP)]].concat(), &script)
}

fn verify(project: &Project, inputs: &[&str], environment: &[(&str, &str)]) -> Ran {
    let mut command = command(project, &[inputs, &["root", "--verify=./mock", "--format=json"]].concat());
    let ran = finish(command.env("CALLS", project.path("calls")).env("LC_ALL", "C").envs(environment.iter().copied()));
    assert_eq!(ran.status, 1, "{}", ran.stderr);
    assert!(project.list("tmp").is_empty());
    ran
}

fn fix_with_patch(ran: &Ran) -> (usize, Value) {
    let fixes = ran.json()["findings"][0]["fixes"].as_array().unwrap().clone();
    fixes.into_iter().enumerate().find(|(_, fix)| fix["patch"].is_string()).unwrap()
}

#[test]
fn a_fix_is_confirmed_in_a_copy_that_cannot_reach_the_backend() {
    let state = r#"{"version":4,"serial":1,"terraform_version":"1.9.8","resources":[]}"#;
    let remote = "terraform {\n  backend \"s3\" {}\n}\n";
    let project = project(&[("root/zzz_override.tf", remote), ("pulled.json", state)], CYCLE, "true");
    let environment =
        [("TF_CLI_ARGS_init", "-backend-config=x"), ("TF_CLI_ARGS_plan", "-var a=1 -state=/x -lock=true")];
    let ran = verify(&project, &["pulled.json"], &environment);
    assert_eq!(fix_with_patch(&ran).1["checked"], "terraform");
    assert!(ran.stderr.contains("It will run") && ran.stderr.contains("pulled.json"), "{}", ran.stderr);

    let plan = "plan -no-color -input=false -lock=false -out=tfknot.tfplan -var=a=1";
    let found = format!("terraform{{backend\"local\"{{}}}}{state}");
    let calls = [
        "version",
        "version",
        "init -input=false -no-color",
        &found,
        plan,
        "validate -no-color",
        plan,
        "show -json tfknot.tfplan",
    ];
    assert_eq!(project.read("calls").lines().take(calls.len()).collect::<Vec<_>>(), calls);
    assert_eq!(project.list("root"), ["main.tf", "zzz_override.tf"]);
    assert_eq!(project.read("root/main.tf"), LOOP);
}

#[test]
fn a_rejected_fix_loses_its_check_and_its_rank() {
    for still_fails in [CYCLE, "printf 'Error: Invalid value: hunter2\\n\\n  on main.tf line 5, in x\\n' >&2; exit 1"] {
        let ran = verify(&project(&[], CYCLE, still_fails), &[], &[]);
        let (rank, fix) = fix_with_patch(&ran);
        assert_eq!(fix["checked"], "none");
        assert!(fix["notes"][0].as_str().unwrap().starts_with("Terraform 1.9.8 rejected this fix"), "{fix}");
        assert!(rank > 0 && rank + 1 == ran.json()["findings"][0]["fixes"].as_array().unwrap().len());
        assert!(!(ran.stdout + &ran.stderr).contains("hunter2"));
    }
}

#[test]
fn an_error_that_the_cycle_hid_is_not_held_against_a_fix() {
    for error in ["on main.tf line 2", "on other.tf line 5", "on main.tf line 5: no file exists at x"] {
        let fails = format!("printf 'Error: Invalid value\\n\\n  {error}\\n' >&2; exit 1");
        let (rank, fix) = fix_with_patch(&verify(&project(&[], CYCLE, &fails), &[], &[]));
        assert!(rank == 0 && fix["checked"] == "graph", "{fix}");
        assert!(fix["notes"][0].as_str().unwrap().starts_with("This could not be tried"), "{fix}");
    }
}

#[test]
fn the_copy_has_what_lies_above_the_root_module_and_a_plugin_cache_of_its_own() {
    let reads =
        "locals {\n  a = file(\"${path.module}/../shared/a.json\")\n  b = file(\"../by/${terraform.workspace}\")\n}\n";
    let needed = ["shared/a.json", "by/default", ".terraform-version"];
    let files =
        [&needed.map(|name| (name, "1.9.8"))[..], &[("root/a.tf", reads), ("private/key", ""), ("cache/own", "")]]
            .concat();
    let fixed = format!("cd .. && cat {} && [ ! -e private ] && touch \"$TF_PLUGIN_CACHE_DIR/new\"", needed.join(" "));
    let project = project(&files, CYCLE, &fixed);
    let ran = verify(&project, &[], &[("TF_PLUGIN_CACHE_DIR", project.path("cache").to_str().unwrap())]);
    assert_eq!(fix_with_patch(&ran).1["checked"], "terraform");
    assert_eq!(project.list("cache"), ["own"]);
}

#[test]
fn another_release_than_the_projects_confirms_nothing() {
    for (files, options) in [(&[][..], &["--terraform-version=1.5.7"][..]), (&[(".terraform-version", "1.5.7")], &[])] {
        let ran = verify(&project(files, CYCLE, "true"), options, &[]);
        assert_eq!(fix_with_patch(&ran).1["checked"], "graph");
        assert!(ran.stderr.contains("is Terraform 1.9.8, and the project uses Terraform"), "{}", ran.stderr);
    }
}

#[test]
fn nothing_is_confirmed_unless_the_cycle_reproduces() {
    for unfixed in ["true", "echo 'Error: No valid credential sources found' >&2; exit 1"] {
        let ran = verify(&project(&[], unfixed, "true"), &[], &[]);
        assert_eq!(fix_with_patch(&ran).1["checked"], "graph");
        assert!(ran.json()["gaps"][0]["summary"].as_str().unwrap().contains("could not be tried"));
    }
}

#[test]
fn validate_stands_in_where_a_plan_lacks_credentials() {
    let fixed = "[ $1 = validate ] || { echo 'Error: No valid credential sources found' >&2; exit 1; }";
    let (_, fix) = fix_with_patch(&verify(&project(&[], CYCLE, fixed), &[], &[]));
    assert!(fix["checked"] == "terraform" && fix["notes"][0].as_str().unwrap().contains("`validate`"), "{fix}");
}

#[test]
fn verifying_needs_a_directory_and_a_program() {
    let project = project(&[("error.txt", "Error: Cycle: a.b, a.c\n")], CYCLE, "true");
    for (arguments, cause) in [(["error.txt", "--verify=./mock"], "directory"), (["root", "--verify=./none"], "./none")]
    {
        let ran = project.tfknot(&arguments);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
