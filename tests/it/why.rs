//! `tfknot why`.

use std::fs;

use serde_json::{Value, json};

use crate::support::tfknot;

const MAIN: &str = r#"
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

locals {
  network = aws_vpc.main.id
}

module "app" {
  source = "./app"
  vpc    = local.network
}

resource "aws_ssm_parameter" "network" {
  value = aws_vpc.main.id
}

resource "unknown_thing" "x" {
  network = aws_vpc.main.id
}
"#;
const APP: &str = r#"
variable "vpc" {}

resource "aws_subnet" "a" {
  vpc_id = var.vpc
}

resource "aws_instance" "web" {
  subnet_id = aws_subnet.a.id

  lifecycle {
    create_before_destroy = true
  }
}
"#;

fn why(arguments: &str) -> (i32, String) {
    why_in(MAIN, arguments)
}

fn why_in(main: &str, arguments: &str) -> (i32, String) {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("app")).unwrap();
    fs::write(root.path().join("main.tf"), main).unwrap();
    fs::write(root.path().join("app/main.tf"), APP).unwrap();
    let output = tfknot().current_dir(&root).arg("why").args(arguments.split(' ')).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn two_addresses_give_the_shortest_chain_with_its_lines() {
    let (status, text) = why("module.app.aws_instance.web[0] aws_vpc.main");
    assert_eq!(status, 0);
    expect_test::expect![[r#"
        dependency: module.app.aws_instance.web waits for aws_vpc.main, through module.app.aws_subnet.a,
                    module.app.var.vpc and local.network

          module.app.aws_instance.web
            ↓   waits, as it refers to module.app.aws_subnet.a               (derived)
                at app/main.tf:9  aws_subnet.a.id
          module.app.aws_subnet.a
            ↓   waits, as it refers to module.app.var.vpc                    (derived)
                at app/main.tf:5  var.vpc
          module.app.var.vpc
            ↓   waits, as the call of module.app sets it from local.network  (derived)
                at main.tf:12  local.network
          local.network
            ↓   waits, as it refers to aws_vpc.main                          (derived)
                at main.tf:7  aws_vpc.main.id
          aws_vpc.main

        More on this: `tfknot explain dependency`
    "#]]
    .assert_eq(&text);
    assert_eq!(why("module.app aws_vpc.main").0, 0);
}

#[test]
fn no_chain_and_no_such_block_have_their_own_statuses() {
    let (status, text) = why("aws_vpc.main module.app.aws_subnet.a");
    assert!(status == 1 && text.contains("the other way round"), "{text}");
    let (status, text) = why("aws_instance.web");
    assert!(status == 2 && text.contains("module.app.aws_instance.web"), "{text}");
}

#[test]
fn a_replacement_passes_through_an_update_and_stops_where_it_is_ignored() {
    let main = [
        ("key", ""),
        ("settings", "input = terraform_data.key.id"),
        ("server", "lifecycle { replace_triggered_by = [terraform_data.settings] }"),
        ("database", "triggers_replace = terraform_data.settings.output"),
        ("by_id", "triggers_replace = terraform_data.settings.id"),
        ("ignoring", "triggers_replace = terraform_data.key.id\nlifecycle { ignore_changes = [triggers_replace] }"),
    ];
    let main = main.map(|(name, body)| format!("resource \"terraform_data\" \"{name}\" {{\n{body}\n}}\n")).concat();
    let answer: Value = serde_json::from_str(&why_in(&main, "terraform_data.key -f json").1).unwrap();
    assert_eq!(answer["findings"][0]["replaces"], json!(["terraform_data.server"]));
    assert_eq!(answer["findings"][0]["may_replace"], json!(["terraform_data.database"]));
}

#[test]
fn one_address_tells_what_a_replacement_reaches() {
    let answer: Value = serde_json::from_str(&why("aws_vpc.main -f json").1).unwrap();
    let answer = &answer["findings"][0];
    assert_eq!(answer["create_before_destroy_from"], "module.app.aws_instance.web");
    assert_eq!(answer["replaces"], json!(["module.app.aws_instance.web", "module.app.aws_subnet.a"]));
    assert_eq!(answer["may_replace"], json!(["unknown_thing.x"]));
    let (status, picture) = why("aws_vpc.main -f svg");
    assert!(status == 0 && roxmltree::Document::parse(&picture).is_ok() && picture.contains("main.tf:16"));
}
