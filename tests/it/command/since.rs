//! `--since`, in real repositories.

use super::project::{HEALTHY, LOOP, Project, finish};

fn repository(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.git(&["init", "--initial-branch=main"]);
    commit(&project);
    project.git(&["switch", "--create", "work"]);
    project
}

fn commit(project: &Project) {
    project.git(&["add", "--all"]);
    project.git(&["commit", "--allow-empty", "--message=change"]);
}

fn locals(a: &str, b: &str) -> String {
    format!("locals {{\n  a = {a}\n  b = {b}\n}}\n")
}

#[test]
fn the_line_that_the_branch_changed_is_blamed_whatever_follows_on_either_branch() {
    for (before, line) in [(locals("1", "local.a"), 2), (locals("local.b", "1"), 3)] {
        let project = repository(&[("main.tf", &before)]);
        project.git(&["switch", "main"]);
        project.write("main.tf", &locals("2", "2"));
        commit(&project);
        project.git(&["switch", "work"]);
        project.write("main.tf", &locals("local.b", "local.a"));
        (0..3).for_each(|_| commit(&project));
        let finding = &project.tfknot(&["--since", "main", "-f", "json"]).json()["findings"][0];
        assert_eq!(finding["fixes"][0]["locations"][0]["line"], line);
        assert_eq!(finding["explanation"][0], format!("This line is new since main: main.tf:{line}."));
    }
}

#[test]
fn only_the_root_modules_that_a_change_reaches_are_checked() {
    let caller = format!("{LOOP}module \"m\" {{\n  source = \"../m\"\n}}\n");
    let files = [("a/main.tf", caller.as_str()), ("b/main.tf", LOOP), ("m/main.tf", HEALTHY), ("broken/main.tf", "{")];
    for (changed, reached) in [
        ("m/more.tf", &["a"][..]),
        ("b/terraform.tfvars", &["b"]),
        ("b/data/list.yaml", &["b"]),
        ("b/README.md", &[]),
        ("b/ignored.auto.tfvars", &[]),
    ] {
        let project = repository(&[&files[..], &[(".gitignore", "ignored.*\n")]].concat());
        project.write(changed, "# New.\n");
        commit(&project);
        let ran = project.tfknot(&["-r", "--since", "main", "-f", "json"]);
        assert_eq!(
            (ran.roots(), ran.status),
            (reached.iter().map(ToString::to_string).collect(), reached.len() as i32)
        );
    }
}

#[test]
fn a_possible_cycle_is_told_only_to_the_change_that_made_it() {
    let call = |name: &str| format!("module \"{name}\" {{\n  source = \"acme/m/aws\"\n  name = module.{name}.id\n}}\n");
    let project = repository(&[("main.tf", &call("old"))]);
    project.write("main.tf", &(call("old") + &call("new")));
    let told = project.tfknot(&["--since", "main"]).stderr;
    assert!(told.contains("main.tf:7") && !told.contains("main.tf:3"), "{told}");
}

/// Dropping `b`, which has `create_before_destroy`, cycles if `a` is replaced in the same apply.
#[test]
fn a_variable_file_has_its_own_content_at_each_revision() {
    let configuration = "variable \"v\" {}\n\
        resource \"terraform_data\" \"a\" {\n  triggers_replace = var.v\n}\n";
    let b = "resource \"terraform_data\" \"b\" {\n  input = terraform_data.a.id\n  \
        lifecycle {\n    create_before_destroy = true\n  }\n}\n";
    let project = repository(&[("root/main.tf", configuration), ("root/b.tf", b), ("prod.vars", "v = 1\n")]);
    let status = |options: &[&str]| {
        project.tfknot(&[&["root", "--since=main", "--terraform-version=1.9.8"], options].concat()).status
    };
    project.write("root/b.tf", "");
    assert_eq!(status(&["--var-file=prod.vars"]), 0);
    project.write("prod.vars", "v = 2\n");
    assert_eq!(status(&["--var=v=3", "--var-file=prod.vars"]), 1);
    assert_eq!(status(&["--var-file=prod.vars", "--var=v=3"]), 0);
}

#[test]
fn a_change_that_breaks_a_called_module_reaches_its_callers() {
    let project =
        repository(&[("envs/a/main.tf", "module \"m\" {\n  source = \"../../m\"\n}\n"), ("m/main.tf", HEALTHY)]);
    project.write("m/main.tf", "{");
    let ran = project.tfknot(&["-r", "envs", "--since", "main"]);
    assert!(ran.status == 2 && ran.stderr.contains("m/main.tf:1:"), "{}", ran.stderr);
}

#[test]
fn line_ends_that_git_converts_are_no_change() {
    let project = repository(&[("main.tf", LOOP)]);
    project.write("main.tf", &LOOP.replace('\n', "\r\n"));
    let ran = project.tfknot(&["-r", "--since", "main"]);
    assert!(ran.status == 0 && ran.stderr.contains("Skipped 1 root module"), "{}", ran.stderr);
}

#[test]
fn a_shallow_clone_is_told_the_fetch_that_mends_it() {
    let project = repository(&[("main.tf", HEALTHY)]);
    (0..2).for_each(|_| commit(&project));
    for (clone, revision) in [("a", "origin/main"), ("b", "HEAD~2")] {
        project.git(&["clone", "--no-local", "--depth=1", ".", clone]);
        let ran = project.tfknot(&[clone, "--since", revision]);
        assert_eq!(ran.status, 2);
        let fetch = shlex::split(ran.stderr.split('`').nth(1).unwrap()).unwrap();
        project.git(&["-C", clone].into_iter().chain(fetch[1..].iter().map(String::as_str)).collect::<Vec<_>>());
        assert_eq!(project.tfknot(&[clone, "--since", revision]).status, 0);
    }
}

#[test]
fn no_line_is_called_new_where_a_partial_clone_lacks_the_earlier_file() {
    let project = repository(&[("main.tf", &locals("1", "local.a"))]);
    project.write("main.tf", &locals("local.b", "local.a"));
    commit(&project);
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    project.git(&["clone", "--no-local", "--filter=blob:none", ".", "clone"]);
    let report = project.tfknot(&["clone", "--since=origin/main", "-f", "json"]).stdout;
    assert!(report.contains("partial clone") && !report.contains("new since"), "{report}");
}

#[test]
fn a_revision_that_cannot_be_had_is_an_error() {
    let project = repository(&[("main.tf", HEALTHY)]);
    for revision in ["--since=typo", "--since=--all"] {
        let ran = project.tfknot(&[revision]);
        assert!(ran.status == 2 && ran.stderr.contains("no such revision"), "{}", ran.stderr);
    }
    let elsewhere = Project::new(&[("main.tf", HEALTHY)]).tfknot(&["--since=main"]);
    assert!(elsewhere.status == 2 && elsewhere.stderr.contains("no git repository"), "{}", elsewhere.stderr);
}

#[cfg(unix)]
#[test]
fn git_runs_nothing_that_the_repository_configures() {
    let project = repository(&[("main.tf", HEALTHY), (".gitattributes", "* diff=x filter=x\n")]);
    for setting in ["diff.external", "diff.x.textconv", "filter.x.clean", "filter.x.smudge", "core.fsmonitor"] {
        project.git(&["config", setting, "touch ran; true"]);
    }
    project.write("main.tf", LOOP);
    project.write("new.tf", "");
    assert_eq!(finish(&mut project.command(&["-r", "--since", "main"])).status, 1);
    assert!(!project.path("ran").exists());
}

#[test]
fn a_bad_variable_is_refused_without_its_value() {
    let project = repository(&[("main.tf", HEALTHY), ("bad.vars", "a = hunter2 b\n")]);
    for (option, cause) in
        [("--var=hunter2", "NAME=VALUE"), ("--var-file=bad.vars", "bad.vars:1:"), ("--var-file=no", "no: ")]
    {
        let ran = project.tfknot(&["--since=main", option]);
        assert!(ran.status == 2 && ran.stderr.contains(cause) && !ran.stderr.contains("hunter2"), "{}", ran.stderr);
    }
}
