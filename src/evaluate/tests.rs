use std::path::PathBuf;
use std::{fs, io};

use itertools::Itertools;

use super::*;
use crate::folder::{Folder, MemoryFolder};
use crate::model::config::{Config, Repetition};
use crate::model::variables::Variable;
use crate::read::config::{load, syntax};
use crate::terraform::address::{Address, join};

fn configuration(files: &[(&str, &str)]) -> Config {
    let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec()));
    load(".", &MemoryFolder(files.collect()), None).unwrap()
}

fn value(config: &Config, expression: &str) -> Value {
    Evaluator::new(config).value(&[], &syntax::expression(expression).unwrap())
}

fn shown(config: &Config, expression: &str) -> String {
    value(config, expression).to_json().map_or("unknown".into(), |json| json.to_string())
}

const LISTS: &str = r#"
variable "create" {}
variable "zones" { default = ["a", "b", "c"] }
locals { named = [for zone in var.zones : "eu-${zone}" if zone != "b"] }
resource "a_b" "first" {
  count = max(length(local.named), 0)
  name  = "x-${local.named[count.index]}"
  dynamic "rule" {
    for_each = { z = 1, y = 2 }
    content { port = rule.value + count.index }
  }
}
resource "a_b" "second" { count = var.create ? length(a_b.first) : 0 }
module "m" {
  source   = "./m"
  for_each = toset(["p", "p", "q"])
  settings = { name = each.key }
}"#;

const MODULE: &str = r#"
variable "settings" { type = object({ name = string, size = optional(number, "2") }) }
resource "a_b" "inner" { count = var.settings.size }
output "name" { value = upper(var.settings.name) }"#;

#[test]
fn values_pass_through_modules_and_resources() {
    let config = configuration(&[("main.tf", LISTS), ("m/main.tf", MODULE)]);
    assert_eq!(shown(&config, "values(module.m)[*].name"), r#"["P","Q"]"#);
    assert_eq!(shown(&config, "a_b.first.*.name[1]"), r#""x-eu-c""#);
    assert_eq!(shown(&config, "try(a_b.first[2].id, length(a_b.first[*].id))"), "2");
    assert_eq!(shown(&config, "length(slice(a_b.first[0].zones, 1, 3))"), "2");
    let evaluator = Evaluator::new(&config);
    let instances = evaluator.instances(&Address::parse("module.m.a_b.inner")).unwrap();
    assert_eq!((instances.len(), instances[3].to_string()), (4, r#"module.m["q"].a_b.inner[1]"#.into()));
    let rules = evaluator.argument(&Address::parse("a_b.first[1]"), "rule");
    assert_eq!(rules.to_json().unwrap().to_string(), r#"[{"port":3},{"port":2}]"#);
}

#[test]
fn a_list_that_every_instance_reads_is_made_once() {
    let main = r#"
resource "a_b" "first" {
  count = 20000
  name  = "n${count.index}"
}
resource "a_b" "second" {
  count = length(a_b.first)
  name  = upper(element([for name in a_b.first[*].name : lower(name)], count.index))
}"#;
    assert_eq!(
        shown(&configuration(&[("main.tf", main)]), "a_b.second[*].name").rsplit(',').next(),
        Some("\"N19999\"]")
    );
}

#[test]
fn a_count_remembers_its_list_and_the_default_behind_it() {
    let config = configuration(&[("main.tf", LISTS), ("m/main.tf", MODULE)]);
    let evaluator = Evaluator::new(&config);
    let [first, second] = ["a_b.first", "a_b.second"].map(|block| evaluator.counted_lists(&Address::parse(block)));
    assert!(first == second && first.len() == 1);
    assert_eq!((first[0].name.as_str(), &first[0].defaults[..]), ("local.named", &["var.zones".to_owned()][..]));
    assert!(evaluator.instances(&Address::parse("a_b.second")).is_none());
    assert!(
        evaluator.repetition(&Address::parse("a_b.second")).origins().contains(&Origin::Unset("var.create".into()))
    );
}

#[test]
fn variables_take_terraforms_precedence() {
    let declared = ["a", "b", "c", "d", "e"].map(|name| format!("variable \"{name}\" {{ default = \"default\" }}\n"));
    let main = declared.concat() + "variable \"list\" { type = list(string) }";
    let automatic = [("terraform.tfvars", "b = 1\nc = 1\nd = 1"), ("x.auto.tfvars.json", r#"{"c": "${2}", "d": 2}"#)];
    let mut config = configuration(&[("main.tf", &main), automatic[0], automatic[1]]);
    let environment = |name: &str, value: &str| Variable::Environment { name: name.into(), value: value.into() };
    config.variable_files.extend([
        Variable::Argument { name: "d".into(), value: "argument".into() },
        Variable::File { path: "prod.tfvars".into(), bytes: b"d = 3".to_vec() },
        environment("a", "[0]"),
        environment("b", "0"),
        environment("list", "[0]"),
    ]);
    assert_eq!(
        shown(&config, "[var.a, var.b, var.c, var.d, var.e, var.list]"),
        r#"["[0]",1,"${2}",3,"default",["0"]]"#
    );
    assert!(value(&config, "\"x${var.d}\"").is_private() && !value(&config, "var.e").is_private());
}

#[test]
fn what_expands_hugely_is_unknown_and_leaves_the_rest_known() {
    let chain = |name: &str, length: usize, step: &str| {
        let links =
            (1..=length).map(|n| format!("{name}{n} = {}\n", step.replace('@', &format!("local.{name}{}", n - 1))));
        format!("{name}0 = \"ab\"\n{}", links.collect::<String>())
    };
    let chains = [chain("text", 60, "\"${@}${@}\""), chain("list", 60, "[@, @]"), chain("long", 5000, "try(lower(@))")];
    let main = format!("locals {{\n{}loop = local.loop\nr = range(1000)\n}}", chains.concat());
    let config = configuration(&[("main.tf", &main)]);
    let evaluator = Evaluator::new(&config);
    let known = |text: &str| evaluator.value(&[], &syntax::expression(text).unwrap()).is_known();
    for huge in [
        "local.text60",
        "flatten(local.list60)",
        "local.long5000",
        "local.loop",
        "setproduct(local.r, local.r, local.r)",
        "[for a in local.r : [for b in local.r : [for c in local.r : 1 if false]]]",
        "replace(local.text18, \"\", local.text18)",
    ] {
        assert!(!known(huge), "{huge}");
    }
    assert!(known("length(local.text3)"));
}

#[test]
fn a_known_value_is_the_one_that_terraform_gives() {
    let config = configuration(&[("main.tf", include_str!("../../tests/differential/console/main.tf"))]);
    let answers = include_str!("../../tests/differential/console/answers.txt");
    let (mut wrong, mut unknown) = (Vec::new(), Vec::new());
    for (expression, answer) in answers.lines().tuples() {
        match value(&config, &format!("try(jsonencode({expression}), \"error\")")).as_text() {
            Some(ours) if answer != format!("= {ours}") => wrong.push(format!("{expression}\n{answer}\n! {ours}")),
            Some(_) => {}
            None => unknown.push(expression),
        }
    }
    assert!(wrong.is_empty() && unknown.is_empty(), "{}\nunknown: {unknown:#?}", wrong.join("\n"));
}

struct Disk(PathBuf);

impl Folder for Disk {
    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        let files = fs::read_dir(self.0.join(directory))?.flatten().filter(|entry| entry.path().is_file());
        Ok(files.filter_map(|entry| entry.file_name().into_string().ok()).collect())
    }

    fn read(&self, path: &str, _at_most: u64) -> io::Result<Vec<u8>> {
        fs::read(self.0.join(path))
    }
}

/// Prints the share for each module. A block counts once for each call of its module that has instances.
#[test]
#[ignore = "needs MODULE_SOURCES, a directory with checkouts of public modules"]
fn most_counts_in_the_examples_of_public_modules_are_known() {
    let folders = |path: PathBuf| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).sorted();
    for module in folders(std::env::var_os("MODULE_SOURCES").unwrap().into()) {
        let mut known = Vec::new();
        for config in folders(module.join("examples")).filter_map(|example| load(".", &Disk(example), None).ok()) {
            let evaluator = Evaluator::new(&config);
            for call in &config.calls {
                let outer = evaluator.expansion(&Address::parse(&call.path));
                let outer = outer
                    .iter()
                    .map(|it| it.instance.address.to_string())
                    .chain(call.caller.is_none().then(String::new))
                    .collect_vec();
                let items = call.module.iter().flat_map(|module| &module.items).filter(|_| !outer.is_empty());
                for item in items.filter(|item| instances::repetition(item) != Repetition::Single) {
                    let is_known =
                        |path: &String| !evaluator.repetition(&Address::parse(&join(path, &item.name))).is_unknown();
                    known.push(outer.iter().all(is_known));
                }
            }
        }
        let count = known.iter().filter(|&&is_known| is_known).count();
        println!("{}: {count} of {}", module.file_name().unwrap().display(), known.len());
        assert!(2 * count > known.len());
    }
}
