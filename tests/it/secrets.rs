//! Only what is known to be harmless leaves the configuration, and each patch applies.

use std::fs;
use std::process::Command;

use tfknot::report::Patch;
use tfknot::{Report, Style, render};

use crate::support::{FORMATS, explain};

/// Every format, with all that it can hold.
fn everything(report: &Report) -> String {
    FORMATS.map(|format| render(report, format, &Style { whole: true, ..Style::default() })).concat()
}

/// Ways to write an argument that holds the secret `§`, and may hold the reference `¶`.
const HIDING_PLACES: [&str; 17] = [
    r#"password = "§""#,
    "policy = <<EOT\n{\"Condition\": {\"sts:ExternalId\": \"§\"}, \"Resource\": \"${¶}\"}\nEOT",
    r#"user_data = "export KEY=§ HOST=${¶}""#,
    "user_data = <<-EOT\n    §\n    ${¶} §\n  EOT",
    "user_data = base64encode(<<EOT\n§ ${¶}\nEOT\n  )",
    r#"name = "postgres://admin:§@${¶}/app""#,
    r#"name = sensitive("§${¶}")"#,
    r#"name = sha256("§${¶}")"#,
    r#"name = ¶ # §"#,
    r#"name = /* § */ ¶ // §"#,
    "/*\n  §\n  */ name = ¶",
    r#"environment { variables = { A = "§", "§" = ¶ } }"#,
    r#"container_definitions = jsonencode([{ name = ¶, environment = [{ name = "A", value = "§" }] }])"#,
    r#"url = "https://hooks.example.invalid/§/${¶}""#,
    r#"tags = { db_password = "§", host = ¶ }"#,
    r#"command = ["mysql", "-p§", ¶]"#,
    r#"description = "%{ if ¶ != "" }key=§%{ endif }""#,
];
const TYPES: [&str; 6] =
    ["aws_instance", "aws_db_instance", "aws_lambda_function", "aws_ecs_task_definition", "terraform_data", "x_y"];

#[test]
fn a_secret_planted_in_any_literal_reaches_no_output() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..120 {
        let mut argument = |reference: &str| {
            let secret: String = "zq".chars().chain(std::iter::repeat_with(|| random.alphanumeric()).take(6)).collect();
            HIDING_PLACES[random.usize(..HIDING_PLACES.len())].replace('§', &secret).replace('¶', reference)
        };
        let [before, on_loop, after] = [argument("var.v"), argument("local.l"), argument("var.v")];
        let (type_name, closing) =
            (TYPES[random.usize(..TYPES.len())], ["depends_on = [a_b.c]", "x = a_b.c.id"][random.usize(..2)]);
        let name = |argument: &str| {
            argument.split(" =").next().and_then(|start| start.split(' ').next_back()).map(str::to_owned)
        };
        let after = if name(&before) == name(&after) { "# zqnote" } else { &after };
        let main = format!(
            "variable \"v\" {{}}\nresource \"{type_name}\" \"a\" {{\n  {before}\n  {closing}\n  {after}\n}}\n\
             locals {{\n  k = \"zqlocal\"\n  l = {type_name}.a.id\n  m = \"zqlocal\"\n}}\n\
             resource \"a_b\" \"c\" {{\n  {on_loop}\n  back = [{type_name}.a.id, \"zqback\"]\n}}\n"
        );
        let main = if random.bool() { main.replace('\n', "\r\n") } else { main };
        let report = explain(&[], &[("main.tf", &main)]);
        assert!(!report.findings.is_empty(), "{main}");
        assert_eq!(everything(&report).lines().find(|line| line.contains("zq")), None, "{main}");
    }
}

#[test]
fn json_and_module_sources_keep_their_secrets() {
    let json = r#"{"provider":{"aws":{"secret_key":"zq1"}},"resource":{"aws_db_instance":{"a":{"password":"zq2","//":"zq3","username":"${z_b.b.id}"}},"z_b":{"b":{"v":"zq4${f(\"zq5\", aws_db_instance.a.id)}","w":"${module.m.id}"}}}}"#;
    let main =
        "module \"m\" {\n  depends_on = [z_b.b]\n  source = \"git::https://oauth2:zq6@git.example.invalid/m.git\"\n}\n";
    let report = explain(&[], &[("a.tf.json", json), ("main.tf", main)]);
    assert!(!report.findings.is_empty() && !everything(&report).contains("zq"));
}

fn with_next_line(line: &str, rest: &str) -> Report {
    let main = format!(
        "resource \"aws_db_instance\" \"db\" {{\n  depends_on = [aws_instance.app]\n  {line}\n}}\n\
         resource \"aws_instance\" \"app\" {{\n  user_data = aws_db_instance.db.address\n}}\n{rest}"
    );
    explain(&[], &[("main.tf", &main)])
}

#[test]
fn a_patch_is_left_out_only_for_a_hidden_line_that_it_needs() {
    let shown = with_next_line("engine     = \"postgres\"", "");
    assert!(shown.findings[0].fixes[0].patch.as_ref().is_some_and(|patch| patch.contains("postgres")));
    let withheld = with_next_line("password   = \"postgres\"", "");
    let fix = &withheld.findings[0].fixes[0];
    assert!(fix.patch.is_none() && !fix.edits.is_empty());
    assert!(everything(&withheld).contains("--write=1") && !everything(&withheld).contains("postgres"));
}

#[test]
fn a_patch_goes_round_a_hidden_line_where_it_can() {
    let aligned = "resource \"a_b\" \"a\" {\n  key        = \"zq\"\n  depends_on = [a_b.b]\n}\nresource \"a_b\" \"b\" {\n  v = a_b.a.id\n}\n";
    let aliased = "provider \"aws\" {\n  alias = \"first\"\n}\nprovider \"aws\" {\n  region = data.aws_ssm_parameter.p.value\n}\n\
                   data \"aws_ssm_parameter\" \"p\" {\n  # zq\n  name = \"region\"\n}\n";
    for (main, change) in [(aligned, "-  depends_on = [a_b.b]\n }"), (aliased, "+  provider = aws.first\n }")] {
        let report = explain(&[], &[("main.tf", main)]);
        let patch = report.findings[0].fixes[0].patch.as_deref().unwrap();
        assert!(patch.contains(change) && !everything(&report).contains("zq"), "{patch}");
    }
}

#[test]
fn a_hunk_has_no_more_lines_before_it_than_after_it_as_gnu_patch_asks() {
    let main = "resource \"a_b\" \"b\" {\n  v = a_b.a.id\n}\n\nresource \"a_b\" \"a\" {\n  depends_on = [a_b.b]\n  \
                inner {\n    key = \"zq\"\n  }\n}\n";
    let report = explain(&[], &[("main.tf", main)]);
    let patch = report.findings[0].fixes[0].patch.as_deref().unwrap();
    assert!(patch.ends_with("@@\n resource \"a_b\" \"a\" {\n-  depends_on = [a_b.b]\n   inner {\n"), "{patch}");
}

#[test]
fn a_value_is_as_public_as_the_argument_that_it_reaches() {
    let main = r#"
locals {
  db = { user = "shop", password = "zq", next = aws_db_instance.a.id }
}
resource "aws_db_instance" "a" {
  username = local.db.user
  password = local.db.password
}
"#;
    assert!(everything(&explain(&[], &[("main.tf", main)])).contains(r#"{ user = "shop", password = "…", next"#));
}

#[test]
fn a_plain_policy_and_the_keys_of_instances_are_shown() {
    let main = r#"
resource "a_b" "c" {
  policy = <<EOT
{"Sid": "Read", "Effect": "Allow", "Action": ["s3:GetObject"], "Resource": "${a_b.d["hub"].arn}/*"}
EOT
}
resource "a_b" "d" {
  for_each = toset(["hub", "spoke"])
  peer     = each.key == "hub" ? a_b.c.id : null
}
"#;
    let shown = everything(&explain(&[], &[("main.tf", main)]));
    assert!(shown.contains("s3:GetObject") && shown.contains(r#"each.key == "hub""#));
}

#[test]
fn a_patch_applies_with_git_where_it_says() {
    let cycle = "resource \"terraform_data\" \"a\" {\n  input = 1 # first\n\n  depends_on = [terraform_data.b]\n}\n\n\
                 resource \"terraform_data\" \"b\" {\n  input = terraform_data.a.id\n}";
    for text in [cycle.to_owned(), cycle.replace('\n', "\r\n"), format!("\u{feff}{cycle}\n")] {
        let call = "module \"m\" {\n  source = \"../../my modules/m\"\n}\n";
        let report = explain(&[], &[("main.tf", call), ("../../my modules/m/main.tf", &text)]);
        let fix = &report.findings[0].fixes[0];
        let patch = fix.patch.as_ref().unwrap();
        assert_eq!(patch.directory, "../..");
        assert!(Patch::joined(&fix.edits, &[]).is_none() && Patch::joined(&fix.edits, &[patch]).is_some());

        let top = tempfile::tempdir().unwrap();
        let file = top.path().join("my modules/m/main.tf");
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, &text).unwrap();
        fs::write(top.path().join("fix.patch"), patch.as_bytes()).unwrap();
        assert!(
            Command::new("git").args(["apply", "fix.patch"]).current_dir(&top).status().unwrap().success(),
            "{patch}"
        );
        assert_eq!(fs::read_to_string(file).unwrap(), fix.edits[0].edited());
    }
}
