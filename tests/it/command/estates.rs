//! Many root modules in one run, and the settings for them.

use super::project::{HEALTHY, LOOP, Project, finish};

const BROKEN: &str = "locals {\n  a = {{ name }}\n}\n";

fn call(source: &str) -> String {
    format!("module \"m\" {{\n  source = \"{source}\"\n}}\n")
}

#[test]
fn a_bad_directory_stops_no_other_and_its_advice_works() {
    let files = [("prod/main.tf", LOOP), ("templates/{{ name }}/main.tf", BROKEN), ("old/main.tf", BROKEN)];
    let project = Project::new(&files);
    let ran = project.tfknot(&["-r", "--out-dir=out"]);
    assert_eq!(ran.status, 1);
    for place in ["prod/main.tf:6", "old/main.tf:2:", "}}/main.tf:2:"] {
        assert!(ran.stdout.contains(place) && project.read("out/report.txt").contains(place), "{}", ran.stdout);
    }
    project.write("prod/main.tf", HEALTHY);
    let ran = project.tfknot(&["-r"]);
    assert!(ran.status == 2 && ran.stderr.contains("old/main.tf:2:"), "{}", ran.stderr);
    project.write(".tfknot.toml", ran.stderr.lines().last().unwrap());
    assert_eq!(project.tfknot(&["-r"]).status, 0);
}

#[test]
fn patterns_are_those_of_gitignore() {
    let project = Project::new(&[("a/main.tf", LOOP), ("a/examples/x/main.tf", LOOP), ("examples/main.tf", LOOP)]);
    for (pattern, left) in [
        ("examples", &["a"][..]),
        ("/examples", &["a", "a/examples/x"]),
        ("./examples/", &["a", "a/examples/x"]),
        ("a/**", &["examples"]),
        ("*/x", &["a", "a/examples/x", "examples"]),
        ("**/x", &["a", "examples"]),
        ("a/*.tf", &["a/examples/x", "examples"]),
    ] {
        assert_eq!(project.tfknot(&["-r", "--exclude", pattern, "-f", "json"]).roots(), left, "{pattern}");
    }
    assert_eq!(project.tfknot(&["examples/main.tf", "--exclude", "examples"]).status, 0);
    assert_eq!(project.tfknot(&["a", "examples", "--exclude", "examples", "-f", "json"]).roots(), ["a"]);
    assert_eq!(project.tfknot(&["-r", "--exclude", "a[b"]).status, 2);
    assert_eq!(project.tfknot(&["-r", "--exclude", "a/*", "--exclude", "!a/examples"]).status, 2);
}

#[test]
fn settings_hold_below_their_directory_and_options_overrule_them() {
    let settings = "\u{feff}exclude = [\"envs/old\"]\r\nfail-on = [\"none\"]\r\n";
    let project = Project::new(&[(".tfknot.toml", settings), ("envs/old/main.tf", LOOP), ("envs/new/main.tf", LOOP)]);
    let ran = finish(project.command(&["-r", "-f", "json"]).current_dir(project.path("envs")));
    assert_eq!((ran.status, ran.roots()), (0, vec!["new".to_owned()]));
    assert_eq!(project.tfknot(&["-r", "--fail-on", "cycle"]).status, 1);
}

#[test]
fn bad_settings_are_refused_with_their_cause() {
    let (deep, large) = (format!("keep = {}", "[".repeat(100_000)), "#".repeat(2 << 20));
    for (settings, cause) in [
        ("\nexlude = []", "line 2: unknown field `exlude`"),
        ("fail-on = [\"cycles\"]", "fail-on: expected"),
        ("time-limit = -1", "time-limit: "),
        (&deep, "line 1: "),
        (&large, "past the limit of 1 MiB"),
    ] {
        let ran = Project::new(&[(".tfknot.toml", settings), ("main.tf", HEALTHY)]).tfknot(&["."]);
        assert!(ran.status == 2 && ran.stderr.starts_with(&format!("error: .tfknot.toml: {cause}")), "{}", ran.stderr);
    }
}

#[test]
fn a_mistake_in_a_shared_module_is_told_once_with_its_callers() {
    let twice = call("../m") + &call("../m").replace("\"m\"", "\"n\"");
    let project = Project::new(&[
        ("m/main.tf", LOOP),
        ("dev/main.tf", &call("../m")),
        ("prod/main.tf", &twice),
        ("own/main.tf", LOOP),
    ]);
    let ran = project.tfknot(&["-r", "-f", "json"]);
    assert_eq!(ran.roots(), ["dev", "own"]);
    assert!(
        ran.json()["findings"][0]["explanation"].to_string().contains("3 times, in dev and prod"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_missing_module_matters_only_if_a_loop_could_pass_through_it() {
    let project = Project::new(&[("a/main.tf", &call("acme/m/aws")), ("b/main.tf", HEALTHY)]);
    let harmless = project.tfknot(&["-r", "--strict"]);
    assert_eq!((harmless.status, harmless.stderr.lines().count()), (0, 1), "{}", harmless.stderr);
    assert!(harmless.stderr.contains("2 root modules") && harmless.stderr.contains("1 module not installed"));
    assert_eq!(project.tfknot(&["-r", "--list-uninstalled"]).stdout, "a\n");

    let fed = call("acme/m/aws").replace('}', "  name = local.name\n}") + "locals {\n  name = module.m.id\n}\n";
    project.write("a/main.tf", &fed);
    let possible = project.tfknot(&["-r"]);
    assert!(possible.status == 0 && possible.stderr.contains("a/main.tf:6"), "{}", possible.stderr);
    assert!(possible.stderr.contains("No certain cycle"), "{}", possible.stderr);
    assert_eq!(project.tfknot(&["-r", "--strict"]).status, 2);
}

#[test]
fn gitlab_findings_also_reach_the_log() {
    let project = Project::new(&[("main.tf", LOOP)]);
    let ran = project.tfknot(&["-r", "-f", "gitlab", "-o", "quality.json"]);
    assert!(ran.stderr.contains("main.tf:6") && project.read("quality.json").starts_with('['), "{}", ran.stderr);
}
