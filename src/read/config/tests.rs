//! Several root modules in one tree.

use std::io;
use std::sync::{Arc, Mutex};

use super::Modules;
use crate::error::Error;
use crate::folder::{Folder, MemoryFolder, join_paths};
use crate::model::config::Config;
use crate::rebuild::{ConfigGraph, possible_cycles};
use crate::terraform::release::Release;

/// A directory of a tree, which records the files that are read.
struct Root<'a> {
    tree: &'a MemoryFolder,
    path: &'a str,
    read: &'a Mutex<Vec<String>>,
}

impl Folder for Root<'_> {
    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        self.tree.list(&join_paths(self.path, directory))
    }

    fn read(&self, path: &str, at_most: u64) -> io::Result<Vec<u8>> {
        let path = join_paths(self.path, path);
        self.tree.read(&path, at_most).inspect(|_| self.read.lock().unwrap().push(path))
    }

    fn identity(&self, directory: &str) -> String {
        format!("/{}", join_paths(self.path, directory))
    }
}

fn load<const N: usize>(files: &[(&str, &str)], roots: [&str; N]) -> ([Result<Config, Error>; N], Vec<String>) {
    let tree = MemoryFolder(files.iter().map(|&(path, text)| (path.to_owned(), text.into())).collect());
    let read = Mutex::default();
    let roots = roots.map(|path| Root { tree: &tree, path, read: &read });
    let modules = Modules::new(roots.iter().map(|root| root as &dyn Folder), |_, _, _| None);
    let configs = roots.each_ref().map(|root| modules.load(root.path, root, None));
    (configs, read.lock().unwrap().clone())
}

fn call(source: &str, more: &str) -> String {
    format!("module \"m\" {{\n source = \"{source}\"\n {more}\n}}\n")
}

#[test]
fn a_shared_module_is_read_once_and_named_from_each_root() {
    let (near, far) = (call("../shared", ""), call("../../shared", ""));
    let files = [("a/main.tf", &*near), ("b/main.tf", &near), ("c/d/main.tf", &far), ("shared/main.tf", "locals {}")];
    let (configs, read) = load(&files, ["a", "b", "c/d"]);
    let [a, b, d] = configs.map(|config| config.unwrap().calls[1].module.clone().unwrap());
    assert!(Arc::ptr_eq(&a, &b));
    assert_eq!([&a.files[0].path, &d.files[0].path], ["../shared/main.tf", "../../shared/main.tf"]);
    assert_eq!(read.iter().filter(|path| *path == "shared/main.tf").count(), 1);
}

#[test]
fn an_error_names_its_file_from_where_the_root_was_named() {
    let root = call("../../modules/m", "");
    let ([config], _) = load(&[("envs/a/main.tf", &root), ("modules/m/main.tf", "\nlocals { = }")], ["envs/a"]);
    assert!(config.unwrap_err().to_string().starts_with("modules/m/main.tf:2:"));
}

#[test]
fn a_copy_that_another_root_installed_is_used_if_its_version_fits() {
    let manifest = r#"{"Modules":[{"Key":"m","Source":"registry.terraform.io/a/b/c","Version":"2.1.0","Dir":".terraform/modules/m"}]}"#;
    let [fitting, newer] = ["~> 2.0", "3.0.0"].map(|version| call("a/b/c", &format!("version = \"{version}\"")));
    let files = [
        ("ready/main.tf", &*fitting),
        ("ready/.terraform/modules/modules.json", manifest),
        ("ready/.terraform/modules/m/main.tf", "locals {}"),
        ("same/main.tf", &fitting),
        ("newer/main.tf", &newer),
    ];
    let (configs, _) = load(&files, ["same", "newer", "ready"]);
    let found = configs.map(|config| config.unwrap().module(1).map(|it| (it.directory.clone(), it.downloaded)));
    let copy = |directory: &str| Some((directory.to_owned(), true));
    assert_eq!(found, [copy("../ready/.terraform/modules/m"), None, copy(".terraform/modules/m")]);
}

#[test]
fn the_nearest_version_file_in_the_repository_counts() {
    let files = [
        (".terraform-version", "0.12.31"),
        ("repository/.git/HEAD", ""),
        ("repository/free/main.tf", ""),
        ("repository/envs/.tool-versions", "terraform 1.5.7\n"),
        ("repository/envs/a/main.tf", ""),
        ("repository/envs/b/main.tf", "terraform { required_version = \"< 1.9.4\" }"),
        ("repository/envs/b/mise.toml", "[tools]\nterraform = \"1.9\"\n"),
    ];
    let (configs, _) = load(&files, ["repository/free", "repository/envs/a", "repository/envs/b"]);
    assert_eq!(
        configs.map(|config| config.unwrap().requirement().to_string()),
        ["Terraform or OpenTofu", "Terraform 1.5.7", "Terraform < 1.9.4, ~> 1.9.0"]
    );
}

#[test]
fn a_missing_module_matters_only_on_a_path_from_its_outputs_to_its_inputs() {
    let lines = |rest: &str| {
        let text = call("a/cluster/aws", "subnet = x_y.subnet.id") + rest;
        let ([config], _) = load(&[("root/main.tf", &text)], ["root"]);
        let cycles = possible_cycles(&ConfigGraph::new(&config.unwrap(), Release::NEWEST));
        cycles.iter().map(|cycle| cycle.lines.iter().map(|at| at.line).collect()).collect::<Vec<Vec<u32>>>()
    };
    assert_eq!(lines("locals { tag = module.m.name }\nresource \"x_y\" \"subnet\" { tag = local.tag }"), [[5, 6, 3]]);
    assert_eq!(lines("provider \"aws\" { region = module.m.region }"), [[5]]);
    assert!(lines("resource \"x_y\" \"subnet\" {}\noutput \"name\" { value = module.m.name }").is_empty());
    assert!(lines("provider \"kubernetes\" { host = module.m.endpoint }").is_empty());
    // This one is a cycle whatever the module holds.
    assert!(lines("resource \"x_y\" \"subnet\" { depends_on = [module.m] }").is_empty());
}
