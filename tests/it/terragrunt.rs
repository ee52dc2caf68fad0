//! Terragrunt's units and stacks, through the command.

mod real;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::tfknot;

const LOOP: &str = "resource \"terraform_data\" \"a\" {\n  input = terraform_data.b.id\n}\n\n\
                    resource \"terraform_data\" \"b\" {\n  input = terraform_data.a.id\n}\n";
const NAMELESS: &str = "14:30:49.180 ERROR  cycle detected during queue construction\n";

struct Tree(TempDir);

struct Ran {
    status: i32,
    /// Both outputs, on one line.
    text: String,
    json: Value,
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Tree {
        let tree = Tree(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| tree.write(path, text));
        tree
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn git(&self, arguments: &str) {
        assert!(Command::new("git").args(arguments.split(' ')).current_dir(self.path()).status().unwrap().success());
    }

    fn ask(&self, arguments: &str) -> Ran {
        let ran = tfknot().current_dir(self.path()).args(arguments.split(' ')).output().unwrap();
        let text = String::from_utf8([&ran.stdout[..], &ran.stderr].concat()).unwrap();
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        Ran { status: ran.status.code().unwrap(), text, json: serde_json::from_slice(&ran.stdout).unwrap_or_default() }
    }

    /// The waits of all findings, as `FROM TO`.
    fn waits(&self, arguments: &str) -> Vec<String> {
        let ran = self.ask(&format!("{arguments} -f json"));
        let findings = ran.json["findings"].as_array().unwrap_or_else(|| panic!("{}", ran.text));
        let edges = findings.iter().flat_map(|finding| finding["edges"].as_array().unwrap());
        let mut waits: Vec<_> = edges.map(|it| format!("{} {}", it["from"], it["to"]).replace('"', "")).collect();
        waits.sort();
        waits
    }
}

impl Ran {
    #[track_caller]
    fn shows(&self, status: i32, parts: &[&str]) {
        assert!(self.status == status && parts.iter().all(|part| self.text.contains(part)), "{}", self.text);
    }
}

fn on(path: &str) -> String {
    format!("dependency \"other\" {{\n  config_path = \"{path}\"\n}}\n")
}

fn ring() -> Tree {
    let reads = |path| on(path) + "\ninputs = {\n  id = dependency.other.outputs.vpc_id\n}\n";
    Tree::new(&[
        ("live/app/terragrunt.hcl", &reads("../db")),
        ("live/db/terragrunt.hcl", &reads("../vpc")),
        ("live/vpc/terragrunt.hcl", "dependencies {\n  paths = [\"../dns\", \"../app\"]\n}\n"),
        ("live/dns/terragrunt.hcl", ""),
        ("error.txt", NAMELESS),
    ])
}

#[test]
fn a_loop_is_found_from_the_tree_from_one_unit_and_with_a_paste() {
    let tree = ring();
    tree.write("named.txt", "Found a dependency cycle between modules: /ci/app -> /ci/db -> /ci/vpc -> /ci/app");
    for arguments in ["--recursive", "live", "live/db", "live/db/terragrunt.hcl", "error.txt .", "named.txt live"] {
        assert_eq!(tree.waits(arguments), ["live/app live/db", "live/db live/vpc", "live/vpc live/app"], "{arguments}");
    }
    let ran = tree.ask("error.txt .");
    ran.shows(1, &["live/app/terragrunt.hcl:1", "live/db/terragrunt.hcl:1", "live/vpc/terragrunt.hcl:2", "vpc_id"]);
    assert!(!ran.text.contains("not used"), "{}", ran.text);
}

#[test]
fn the_first_fix_removes_the_dependency_that_gives_no_value() {
    let tree = ring();
    tree.ask("live --patch").shows(1, &["+ paths = [\"../dns\"]"]);
    tree.ask("live --write");
    let edited = fs::read_to_string(tree.path().join("live/vpc/terragrunt.hcl")).unwrap();
    assert_eq!(edited, "dependencies {\n  paths = [\"../dns\"]\n}\n");
    tree.ask("live").shows(0, &["4 Terragrunt units"]);
    tree.ask("error.txt live").shows(2, &["names no unit"]);
}

#[test]
fn a_mock_output_is_never_shown() {
    let unit = |path| on(path).replace('}', "  mock_outputs = { password = \"hunter2hunter2\" }\n}");
    let tree = Tree::new(&[("a/terragrunt.hcl", &unit("../b")), ("b/terragrunt.hcl", &unit("../a"))]);
    for arguments in [".", ". --patch", ". -f json", ". -f html"] {
        let ran = tree.ask(arguments);
        assert!(ran.status > 0 && !ran.text.contains("hunter2"), "{}", ran.text);
    }
}

#[test]
fn a_dependency_in_an_included_file_is_blamed_there_and_not_edited() {
    let include = "include \"root\" {\n  path = find_in_parent_folders()\n}\n";
    let root = on("${get_parent_terragrunt_dir()}/vpc");
    let tree =
        Tree::new(&[("terragrunt.hcl", &root), ("vpc/terragrunt.hcl", include), ("app/terragrunt.hcl", include)]);
    tree.ask(".").shows(1, &["vpc depends on itself", "out of terragrunt.hcl"]);
    assert!(tree.ask(". -f json").json["findings"][0]["fixes"][0]["patch"].is_null());
}

#[test]
fn what_needs_a_run_is_unknown_and_is_no_finding() {
    let tree =
        Tree::new(&[("a/terragrunt.hcl", &on("../b")), ("b/terragrunt.hcl", &on("${run_cmd(\"touch\", \"ran\")}"))]);
    tree.ask(".").shows(0, &["b/terragrunt.hcl:1 cannot be worked out"]);
    assert!(!tree.path().join("b/ran").exists() && !tree.path().join("ran").exists());
    tree.write("b/terragrunt.hcl", &on("../a").replace('}', "  enabled = get_env(\"ON\", \"\") == \"\"\n}"));
    tree.ask(".").shows(0, &["loop through a and b if"]);
    tree.write("b/terragrunt.hcl", &on("../a").replace('}', "  enabled = false\n}"));
    assert!(!tree.ask(".").text.contains("loop through"));
}

#[test]
fn files_that_read_themselves_end() {
    let own = "locals {\n  a = read_terragrunt_config(\"terragrunt.hcl\")\n}\n";
    let stack = "stack \"again\" {\n  source = \".\"\n  path = \"again\"\n}\n";
    let tree =
        Tree::new(&[("a/terragrunt.hcl", &(on("${local.a.locals.a}") + own)), ("s/terragrunt.stack.hcl", stack)]);
    tree.ask("a").shows(0, &["1 Terragrunt unit"]);
    tree.ask("s").shows(2, &["past the limit"]);
}

#[test]
fn local_values_that_name_each_other_are_no_all_clear() {
    let tree = Tree::new(&[("a/terragrunt.hcl", "locals {\n  a = local.b\n  b = local.a\n}\n")]);
    tree.ask("a").shows(2, &["a/terragrunt.hcl:2:3: local.a leads back to itself"]);
}

#[test]
fn a_stack_is_read_without_being_generated() {
    let unit = |name, needs| {
        format!(
            "unit \"{name}\" {{\n  source = \"../catalog\"\n  path = \"{name}\"\n  values = {{ needs = \"../{needs}\" }}\n}}\n"
        )
    };
    let tree = Tree::new(&[
        ("live/terragrunt.stack.hcl", &(unit("a", "b") + &unit("b", "a"))),
        ("catalog/terragrunt.hcl", &on("${values.needs}")),
    ]);
    let [a, b] = ["a", "b"].map(|name| format!("live/.terragrunt-stack/{name}"));
    assert_eq!(tree.waits("--recursive"), [format!("{a} {b}"), format!("{b} {a}")]);
    tree.ask("live").shows(1, &["catalog/terragrunt.hcl:1", "dependency \"other\""]);
    tree.write("catalog/terragrunt.hcl", "terraform {\n  source = \".\"\n}\n");
    tree.write("catalog/main.tf", LOOP);
    tree.ask("live").shows(1, &["catalog/main.tf:2", &a]);
}

#[test]
fn json_files_are_units_too() {
    let tree = Tree::new(&[
        ("a/terragrunt.hcl.json", r#"{"dependency": {"b": {"config_path": "../b"}}}"#),
        ("b/terragrunt.hcl.json", r#"{"locals": {"up": "../a"}, "dependencies": {"paths": ["${local.up}"]}}"#),
    ]);
    assert_eq!(tree.waits("."), ["a b", "b a"]);
}

#[test]
fn a_unit_is_its_source_with_its_own_files_copied_over() {
    let unit = "terraform {\n  source = \"../modules//app\"\n}\n";
    let tree = Tree::new(&[
        ("dev/terragrunt.hcl", unit),
        ("prod/terragrunt.hcl", unit),
        ("prod/main.tf", ""),
        ("modules/app/main.tf", LOOP),
    ]);
    tree.ask("prod").shows(0, &["1 root module"]);
    tree.ask("dev").shows(1, &["modules/app/main.tf:2", "Terragrunt unit dev"]);
}

#[test]
fn a_change_of_inputs_is_foreseen_and_fixed_through_terragrunt() {
    let module = "variable \"names\" {\n  type = list(string)\n}\n\nresource \"terraform_data\" \"item\" {\n  \
                  count = length(var.names)\n  triggers_replace = var.names[count.index]\n}\n";
    let root = "terraform {\n  source = \"${get_repo_root()}/module\"\n}\ninputs = { names = [\"a\", \"b\"] }\n";
    let unit = "include {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n";
    let tree = Tree::new(&[
        ("module/main.tf", module),
        ("root.hcl", root),
        ("dev/terragrunt.hcl", unit),
        ("prod/terragrunt.hcl", &format!("{unit}inputs = {{ names = [\"c\"] }}\n")),
    ]);
    for arguments in ["init -q", "add .", "-c user.name=x -c user.email=x@example.invalid commit -qm x"] {
        tree.git(arguments);
    }
    tree.ask("--recursive --since HEAD").shows(0, &["Skipped 2 root modules"]);
    tree.write("root.hcl", &root.replace("\"a\", ", ""));
    let ran = tree.ask("--recursive --since HEAD");
    ran.shows(0, &["unit dev", "terragrunt state mv 'terraform_data.item[1]' 'terraform_data.item[0]'"]);
    assert!(!ran.text.contains("prod"), "{}", ran.text);
}

#[test]
fn a_download_is_read_only_if_it_is_of_the_version_asked_for() {
    let unit = |tag| format!("terraform {{\n  source = \"git::https://example.com/m.git//app?ref={tag}\"\n}}\n");
    let tree = Tree::new(&[
        ("u/terragrunt.hcl", &unit("v1")),
        ("u/.terragrunt-cache/x/y/app/terragrunt.hcl", &unit("v1")),
        ("u/.terragrunt-cache/x/y/app/main.tf", LOOP),
    ]);
    tree.ask("u").shows(1, &["app/main.tf:2"]);
    tree.write("u/terragrunt.hcl", &unit("v2"));
    tree.ask("u").shows(0, &["source of 1 unit was not checked"]);
}

#[test]
fn each_error_goes_with_its_unit() {
    let error = |unit, names| format!("16:19:01.121 STDERR [{unit}] terraform: Error: Cycle: {names}\n");
    let (data, locals) = ("terraform_data.a, terraform_data.b", "local.x (expand), local.y (expand)");
    let log = [
        error("dev", data),
        error("far", "local.p (expand), local.q (expand)"),
        error("own", locals),
        error("prod", data),
    ];
    let shared = "terraform {\n  source = \"../../mod\"\n}\n";
    let tree = Tree::new(&[
        ("live/dev/terragrunt.hcl", shared),
        ("live/prod/terragrunt.hcl", shared),
        ("live/far/terragrunt.hcl", "terraform {\n  source = \"tfr:///acme/m/aws?version=1.0.0\"\n}\n"),
        ("live/own/terragrunt.hcl", ""),
        ("live/own/main.tf", "locals {\n  x = local.y\n  y = local.x\n}\n"),
        ("mod/main.tf", LOOP),
        ("log.txt", &log.concat()),
    ]);
    let ran = tree.ask("log.txt live");
    ran.shows(1, &["live/dev and live/prod", "mod/main.tf:2", "live/own/main.tf:2", "that of far"]);
    assert!(!ran.text.contains("may not be the one"), "{}", ran.text);
    assert_eq!(tree.waits("log.txt live").len(), 6);
    tree.ask("log.txt").shows(1, &["that of dev and prod", "that of own"]);
}

#[test]
fn the_graph_of_units_is_no_all_clear() {
    Tree::new(&[("dag.dot", "digraph {\n\t\"c\" ;\n}\n")]).ask("dag.dot").shows(2, &["leaves the units that loop out"]);
}
