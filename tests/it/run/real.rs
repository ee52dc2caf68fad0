//! The real programs: `TFKNOT_BINARIES=/path/to/terraform:/path/to/tofu cargo test -- --ignored`.
//!
//! No configuration here needs a provider to be installed.

use std::path::{Path, PathBuf};

use tfknot::{Release, Switch};

use super::finding;
use crate::command::project::{LOOP, Project, finish};

const LOCALS: &str = "locals {\n  a = \"${local.b}\"\n  b = \"${local.a}\"\n}\n";
const UNREACHABLE_BACKEND: &str = "terraform {\n  backend \"local\" {\n    path = \"/dev/null/state\"\n  }\n}\n";

fn binaries() -> impl Iterator<Item = (PathBuf, Release)> {
    let paths = std::env::var_os("TFKNOT_BINARIES").expect("TFKNOT_BINARIES lists the programs to test with");
    let with_release = |binary: PathBuf| {
        let version = finish(&mut Project::new(&[]).other(&binary, &["version"])).stdout;
        (binary, version.lines().next().unwrap().to_lowercase().replace(" v", "-").parse().unwrap())
    };
    std::env::split_paths(&paths).collect::<Vec<_>>().into_iter().map(with_release)
}

fn has_terraform_data(release: &Release) -> bool {
    release.version >= (1, 4, 0)
}

fn with_terraform_data() -> impl Iterator<Item = PathBuf> {
    let binaries: Vec<_> =
        binaries().filter(|(_, release)| has_terraform_data(release)).map(|(path, _)| path).collect();
    assert!(!binaries.is_empty(), "TFKNOT_BINARIES has no release from 1.4 on");
    binaries.into_iter()
}

fn applied(binary: &Path, configuration: &str) -> Project {
    let project = Project::new(&[("main.tf", configuration)]);
    let ran = finish(&mut project.other(binary, &["apply", "-auto-approve"]));
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    project
}

fn verified(project: &Project, binary: &Path, inputs: &[&str]) -> serde_json::Value {
    let option = format!("--verify={}", binary.display());
    let ran = project.tfknot(&[inputs, &[".", &option, "--format=json"]].concat());
    assert!(ran.status == 1 && !ran.stderr.contains("warning"), "{binary:?}: {}", ran.stderr);
    ran.json()["findings"][0]["fixes"].take()
}

#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn every_release_has_its_cycle_explained_from_its_own_graph() {
    for (binary, release) in binaries() {
        let project = Project::new(&[("main.tf", LOCALS)]);
        if !release.has(Switch::CoreLog) {
            // What `init` leaves behind in these releases once there is a provider.
            std::fs::create_dir_all(project.path(".terraform/plugins")).unwrap();
        }
        let bare = finish(&mut project.other(&binary, &["plan", "-no-color"]));
        let ran = project.tfknot(&["run", "--out-dir=out", "--", binary.to_str().unwrap(), "plan", "-no-color"]);
        assert_eq!((ran.status, &ran.stdout), (bare.status, &bare.stdout), "{release}");
        assert!(!ran.stderr.contains("[INFO]"), "{release}: {}", ran.stderr);
        let edge = &finding(&project)["edges"][0];
        assert!(edge["certainty"] == "observed" && edge["locations"][0]["file"] == "main.tf", "{release}: {edge}");
    }
}

#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn a_patch_is_verified_without_the_configured_backend() {
    // For the releases that have no built-in resource.
    let root = "module \"m\" {\n  source = \"./m\"\n  in = \"${module.m.out}\"\n}\n";
    let module = "variable \"in\" {}\n\noutput \"out\" {\n  value      = \"x\"\n  depends_on = [\"local.l\"]\n}\n\n\
                  locals {\n  l = \"${var.in}\"\n}\n";
    for (binary, release) in binaries().filter(|(_, release)| release.has(Switch::Hcl2)) {
        let project = Project::new(&[("main.tf", root), ("m/main.tf", module), ("backend.tf", UNREACHABLE_BACKEND)]);
        if has_terraform_data(&release) {
            project.write("main.tf", LOOP);
        }
        let fixes = verified(&project, &binary, &[]);
        assert!(fixes.as_array().unwrap().iter().any(|fix| fix["checked"] == "terraform"), "{release}: {fixes}");
        assert_eq!(project.list("."), ["backend.tf", "m", "main.tf"]);
    }
}

/// `b` is removed while `a` is replaced, and only `b` has `create_before_destroy`.
#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn a_destroy_cycle_is_explained_and_its_fix_verified() {
    let a = |trigger: u32| format!("resource \"terraform_data\" \"a\" {{\n  triggers_replace = {trigger}\n}}\n");
    let b = "resource \"terraform_data\" \"b\" {\n  input = terraform_data.a.id\n  \
             lifecycle {\n    create_before_destroy = true\n  }\n}\n";
    for binary in with_terraform_data() {
        let project = applied(&binary, &(a(1) + b));
        project.write("main.tf", &a(2));
        let state = project.read("terraform.tfstate");
        let ran = project.tfknot(&["run", "--out-dir=out", "--", binary.to_str().unwrap(), "plan", "-out=saved"]);
        assert_eq!(
            (ran.status, &finding(&project)["cause"]),
            (1, &"cbd-mismatch".into()),
            "{binary:?}: {}",
            ran.stderr
        );

        project.write("error.txt", &finish(&mut project.other(&binary, &["plan"])).stderr);
        let fixes = verified(&project, &binary, &["error.txt", "terraform.tfstate"]);
        let (patches, applies): (Vec<_>, Vec<_>) =
            fixes.as_array().unwrap().iter().partition(|fix| fix["commands"][0].is_null());
        assert!(patches.iter().any(|fix| fix["checked"] == "terraform"), "{binary:?}: {fixes}");
        let is_planned =
            |note: &str| note.contains("plans the first run") && note.contains("destroys terraform_data.b");
        assert!(applies.iter().any(|fix| is_planned(fix["notes"][0].as_str().unwrap())), "{fixes}");
        assert_eq!(project.read("terraform.tfstate"), state);
    }
}
