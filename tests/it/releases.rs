//! Language features and waits that only some releases have, and how the release is found.

use tfknot::report::Report;
use tfknot::{Options, Tool};

use crate::support::{cycle, explain, try_explain, waits};

fn on(release: &str, files: &[(&str, &str)]) -> Report {
    try_explain(&[], files, &Options { release: Some(release.parse().unwrap()), ..Options::default() }).unwrap()
}

fn with_action(event: &str, argument: &str) -> String {
    format!(
        r#"
action "local_command" "x" {{
  config {{ arguments = [{argument}] }}
}}
locals {{ id = terraform_data.a.id }}
resource "terraform_data" "a" {{
  lifecycle {{
    action_trigger {{
      events  = [{event}]
      actions = [action.local_command.x]
    }}
  }}
}}"#
    )
}

#[test]
fn on_1_15_an_action_that_runs_first_cannot_use_its_resource() {
    let text = with_action("before_create", "terraform_data.a.id");
    let trigger = "action.local_command.x triggered by terraform_data.a (apply - before)";
    let logged = [
        "action.local_command.x (expand) -> terraform_data.a",
        "action.local_command.x (expand) -> terraform_data.a (expand)",
        &format!("{trigger} -> action.local_command.x (expand)"),
        &format!("terraform_data.a (expand) -> {trigger}"),
        &format!("terraform_data.a -> {trigger}"),
        "terraform_data.a -> terraform_data.a (expand)",
    ];
    assert_eq!(waits(cycle(&on("1.15.5", &[("main.tf", &text)]).findings[0])), logged);
    assert!(on("1.15.5", &[("main.tf", &with_action("after_create", "local.id"))]).findings.is_empty());
}

#[test]
fn on_1_16_an_action_may_use_its_resource_only_directly() {
    let found = |event, argument| on("1.16.0", &[("main.tf", &with_action(event, argument))]).findings.len();
    assert_eq!(found("before_create", "terraform_data.a.id"), 0);
    assert_eq!(found("after_create", "local.id"), 1);
}

#[test]
fn required_version_chooses_the_rules() {
    let text = with_action("after_create", "local.id");
    let found = |constraint: &str| {
        let settings = format!("terraform {{\n required_version = \"{constraint}\"\n}}\n");
        explain(&[], &[("main.tf", &text), ("versions.tf", &settings)]).findings.len()
    };
    assert_eq!(["~> 1.15.0", ">= 1.14, < 1.16", "1.14.2", "~> 1.16"].map(found), [0, 0, 0, 1]);
}

#[test]
fn a_cycle_that_depends_on_an_unknown_release_is_said_to() {
    let notes = |event, argument| {
        let report = explain(&[], &[("main.tf", &with_action(event, argument))]);
        (report.findings.len(), report.gaps.iter().map(|gap| gap.summary.to_string()).collect::<String>())
    };
    let (found, note) = notes("after_create", "local.id");
    assert!(found == 1 && note.contains("Terraform 1.16.0, which is assumed, but not on Terraform 1.15.5"), "{note}");
    let (found, note) = notes("before_create", "terraform_data.a.id");
    assert!(found == 0 && note.contains("on Terraform 1.15.5 but not on Terraform 1.16.0, which is assumed"), "{note}");
    assert_eq!(notes("after_create", "terraform_data.a.id"), (0, String::new()));
}

#[test]
fn the_lock_file_and_version_files_name_the_program() {
    let text = "locals { h = provider::x::f() }\nprovider \"x\" { host = local.h }\n";
    for (name, content, tool) in [
        (".terraform.lock.hcl", "# This file is maintained automatically by \"tofu init\".\n", Tool::OpenTofu),
        (".terraform.lock.hcl", "provider \"registry.terraform.io/hashicorp/x\" {}\n", Tool::Terraform),
        ("state.tf", "terraform {\n encryption {}\n}\n", Tool::OpenTofu),
        (".opentofu-version", "1.9.1\r\n", Tool::OpenTofu),
        (".terraform-version", "latest:^1.9\n", Tool::Terraform),
        (".tool-versions", "# opentofu 1.6.0\nterraform-docs 0.19.0\nopentofu 1.10.2\n", Tool::OpenTofu),
        ("mise.toml", "[tools]\n\"aqua:opentofu/opentofu\" = { version = \"1.10\" }\n", Tool::OpenTofu),
    ] {
        let report = explain(&[], &[("main.tf", text), (name, content)]);
        assert_eq!((report.tool, report.findings.len()), (tool, usize::from(tool == Tool::OpenTofu)), "{content}");
    }
}

const CHECKED: [(&str, &str); 2] = [
    ("main.tf", "module \"m\" { source = \"./m\" }\nresource \"x_y\" \"after\" { depends_on = [module.m] }\n"),
    ("m/main.tf", "check \"c\" {\n data \"x_y\" \"f\" {}\n}\nresource \"x_y\" \"a\" {}\n"),
];

#[test]
fn the_data_source_of_a_check_waits_for_every_change() {
    let mut logged = vec![
        "(execute checks) -> x_y.after",
        "module.m (close) -> module.m.check.c (expand)",
        "module.m (close) -> module.m.data.x_y.f",
        "module.m.check.c (expand) -> module.m.data.x_y.f",
        "module.m.data.x_y.f -> (execute checks)",
        "x_y.after -> module.m (close)",
    ];
    assert_eq!(waits(cycle(&on("1.5.7", &CHECKED).findings[0])), logged);
    logged.extend(["x_y.after (expand) -> module.m (close)", "x_y.after -> x_y.after (expand)"]);
    logged.sort_unstable();
    let error = "Error: Cycle: x_y.after (expand), module.m.check.c (expand), module.m (close), x_y.after, \
                 (execute checks), module.m.data.x_y.f";
    for report in [explain(&[], &CHECKED), explain(&[error], &CHECKED)] {
        assert_eq!(report.findings.len(), 1);
        assert_eq!(waits(cycle(&report.findings[0])), logged);
    }
}

#[test]
fn a_check_makes_no_cycle_in_a_plan_that_leaves_the_waiting_resource_alone() {
    let found = |address: &str| {
        let change = serde_json::json!({"address": address, "change": {"actions": ["update"]}});
        let plan = serde_json::json!({
            "format_version": "1.2", "terraform_version": "1.7.0", "planned_values": {}, "resource_changes": [change]
        });
        explain(&[&plan.to_string()], &CHECKED).findings.len()
    };
    assert_eq!(["module.m.x_y.a", "x_y.after"].map(found), [0, 1]);
}

#[test]
fn a_check_in_a_module_with_no_instances_is_only_noted() {
    let root = CHECKED[0].1.replace("{ source = \"./m\" }", "{\n source = \"./m\"\n count = 0\n}");
    let report = explain(&[], &[("main.tf", &root), CHECKED[1]]);
    assert_eq!((report.findings.len(), report.gaps.len()), (0, 1));
}

#[test]
fn a_condition_cannot_name_its_own_resource() {
    let text = "resource \"x_y\" \"a\" {\n lifecycle {\n postcondition { condition = x_y.a.ready }\n }\n}\n";
    assert_eq!(explain(&[], &[("main.tf", text)]).findings[0].code, tfknot::report::Code::SelfReference);
}

#[test]
fn a_removed_block_forgets_by_default_only_in_opentofu() {
    let files = [("main.tf", "resource \"x_y\" \"a\" {}\nremoved { from = x_y.old }\n")];
    let object = |name, more: serde_json::Value| serde_json::json!({"mode": "managed", "type": "x_y", "name": name, "instances": [more]});
    let dependent = serde_json::json!({"dependencies": ["x_y.a"], "create_before_destroy": true});
    let objects = [object("a", serde_json::json!({})), object("gone", dependent), object("old", serde_json::json!({}))];
    let state = serde_json::json!({"version": 4, "serial": 1, "lineage": "l", "resources": objects}).to_string();
    let destroys_old = |release: &str| {
        let options = Options { release: Some(release.parse().unwrap()), ..Options::default() };
        let report =
            try_explain(&["Error: Cycle: x_y.gone (destroy), x_y.a (destroy), x_y.a", &state], &files, &options);
        report.unwrap().findings[0].fixes.iter().any(|fix| format!("{:?}", fix.destroys).contains("old"))
    };
    assert_eq!(["1.15.5", "opentofu-1.11.5"].map(destroys_old), [true, false]);
}

#[test]
fn in_opentofu_a_provider_cannot_call_its_own_function() {
    let files = [("main.tf", "provider \"x\" { host = provider::x::f() }\n")];
    assert_eq!(["1.15.5", "opentofu-1.11.5"].map(|release| on(release, &files).findings.len()), [0, 1]);
}

#[test]
fn on_1_16_an_import_in_a_module_goes_to_that_module() {
    let found = |id: &str| {
        let root = "resource \"x_y\" \"r\" {}\nmodule \"m\" {\n source = \"./m\"\n id = x_y.r.id\n}\n";
        let inner = "variable \"id\" {}\nresource \"x_y\" \"r\" {}\nlocals { own = x_y.r.id }\nimport {\n to = x_y.r\n";
        on("1.16.0", &[("main.tf", root), ("m/main.tf", &format!("{inner} id = {id}\n}}\n"))]).findings.len()
    };
    assert_eq!(["var.id", "local.own"].map(found), [0, 1]);
}

#[test]
fn in_opentofu_a_module_starts_after_the_keys_of_its_providers() {
    let root =
        "module \"m\" {\n source = \"./m\"\n providers = { x = x.many[local.key] }\n}\nlocals { key = module.m.o }";
    let report = on("opentofu-1.11.5", &[("main.tf", root), ("m/main.tf", "output \"o\" { value = 1 }\n")]);
    assert!(waits(cycle(&report.findings[0])).contains(&"module.m (expand) -> local.key (expand)".to_owned()));
}

#[test]
fn a_source_may_be_a_constant_expression() {
    let root = "locals { base = \".\" }\nmodule \"m\" {\n source = \"${local.base}/m\"\n in = module.m.out\n}\n";
    let inner = "variable \"in\" {}\noutput \"out\" { value = var.in }\n";
    assert_eq!(explain(&[], &[("main.tf", root), ("m/main.tf", inner)]).findings.len(), 1);
}
