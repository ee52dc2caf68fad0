//! The kinds of replacement, and the advice for each.

use tfknot::report::Certainty;

use super::{added, of_sample, only, replacement, replacement_of, written};
use crate::support::explain;

fn replaced(address: &str, body: &str) -> String {
    format!("  # {address} must be replaced\n-/+ resource \"a\" \"b\" {{\n{body}\n    }}\n\n")
}

fn whole_plan(changes: &[String], added: usize, destroyed: usize) -> String {
    let summary = format!("Plan: {added} to add, 0 to change, {destroyed} to destroy.\n");
    format!("Terraform will perform the following actions:\n\n{}{summary}", changes.concat())
}

#[test]
fn a_key_that_the_api_adds_is_to_be_written() {
    let finding = of_sample("node-pool-metadata/plan.txt");
    assert_eq!(replacement(&finding).attributes, ["node_config.metadata.disable-legacy-endpoints"]);
    assert_eq!((replacement(&finding).cause, finding.certainty), ("api-value", Certainty::Inferred));
    let block = "node_config {\n  metadata = {\n    \"disable-legacy-endpoints\" = \"true\"\n  }\n}\n";
    assert_eq!(finding.fixes[0].snippet.as_deref(), Some(block));
}

#[test]
fn a_zero_block_that_only_the_configuration_has_is_to_be_left_out() {
    let finding = of_sample("node-pool-accelerator/plan.txt");
    assert_eq!(replacement(&finding).cause, "empty-value");
    assert_eq!(finding.fixes[0].summary, "Leave `node_config.guest_accelerator` out of the configuration.");
    assert!(finding.fixes[1].summary.starts_with("Upgrade the provider"));
}

#[test]
fn zero_blocks_of_an_imported_object_are_to_be_written_or_ignored() {
    let finding = of_sample("node-pool-imported/plan.txt");
    let blocks = "advanced_machine_features {\n  enable_nested_virtualization = false\n  threads_per_core = 0\n}\n\
                  queued_provisioning {\n  enabled = false\n}\n";
    assert_eq!(finding.fixes[0].snippet.as_deref(), Some(blocks));
    assert!(finding.fixes[1].snippet.as_ref().unwrap().contains("[advanced_machine_features, queued_provisioning]"));
}

#[test]
fn values_tell_the_cause() {
    for (line, cause) in [
        (r#"~ x = "a" -> "b""#, "changed"),
        ("~ x = true -> false", "changed"),
        (r#"+ x = "a""#, "changed"),
        (r#"- x = "a" -> null"#, "api-value"),
        (r#"~ x = "westeurope" -> "West Europe""#, "api-value"),
        ("- x = [] -> null", "empty-value"),
        ("+ x = false", "empty-value"),
        (r#"~ x = "a" -> (known after apply)"#, "upstream"),
        ("~ x = (sensitive value)", "hidden"),
    ] {
        assert_eq!(replacement(&only(&[&format!("{line} # forces replacement")], &[])).cause, cause, "{line}");
    }
}

#[test]
fn what_is_not_shown_is_not_taken_for_empty_or_equal() {
    let sensitive = "          # At least one attribute in this block is (or was) sensitive,";
    for (body, cause) in [
        (format!("      - x {{ # forces replacement\n{sensitive}\n        }}"), "api-value"),
        (format!("      ~ x {{ # forces replacement\n{sensitive}\n        }}"), "hidden"),
        ("      - x { # forces replacement\n          ...\n        }".into(), "api-value"),
        ("      ~ x { # forces replacement\n            # (2 unchanged attributes hidden)\n        }".into(), "hidden"),
        ("      ~ x = jsonencode( # whitespace changes force replacement\n            {}\n        )".into(), "hidden"),
        ("      ~ x (known after apply) # forces replacement".into(), "upstream"),
        (r#"      ~ x = "***" -> "***" # forces replacement"#.into(), "changed"),
    ] {
        let finding = only(&[&replaced("a_b.c", &body)], &[]);
        assert_eq!(
            (replacement(&finding).cause, &replacement(&finding).attributes[..]),
            (cause, &["x".into()][..]),
            "{body}"
        );
    }
    let old = |values| replacement(&only(&[&format!("x: {values} (forces new resource)")], &[])).cause;
    assert_eq!([r#""true" => "1""#, r#""a" =>"#].map(old), ["hidden", "upstream"]);
}

#[test]
fn only_a_whole_change_proves_that_blank_values_alone_force_it() {
    let line = "      - x = false -> null # forces replacement";
    let pastes = [replaced("a_b.c", line), replaced("a_b.c", &format!("...\n{line}")), line.to_owned()];
    let certainties = pastes.map(|paste| only(&[&paste], &[]).certainty);
    assert_eq!(certainties, [Certainty::Derived, Certainty::Inferred, Certainty::Inferred]);
}

#[test]
fn a_new_argument_is_undone_by_leaving_it_out_and_the_id_is_noise() {
    let body = "      ~ id = 1 -> (known after apply) # forces replacement\n      + mode = 2 # forces replacement";
    let finding = only(&[&replaced("a_b.c", body)], &[]);
    assert_eq!(finding.fixes[0].summary, "To keep the object, leave `mode` out of the configuration.");
}

#[test]
fn a_string_is_never_copied_into_the_block_to_write() {
    let finding = only(&[&replaced("a_b.c", r#"      - token = "hunter2" -> null # forces replacement"#)], &[]);
    assert_eq!(finding.fixes[0].snippet.as_deref(), Some("token = <its value in the plan>\n"));
    assert!(!format!("{finding:?}").contains("hunter2"));
}

#[test]
fn the_line_of_a_sensitive_argument_is_shown_without_its_value() {
    let plan = replaced("a_b.c", "      ~ password = (sensitive value) # forces replacement");
    let finding = only(&[&plan], &[("main.tf", "resource \"a_b\" \"c\" {\n  password = \"hunter2\"\n}\n")]);
    assert_eq!(finding.location.as_ref().unwrap().line, 2);
    assert!(!format!("{finding:?}").contains("hunter2"));
}

#[test]
fn a_secret_beside_the_forcing_argument_is_in_no_line_or_patch() {
    let plan = replaced("a_b.c", "      ~ size = 1 -> 2 # forces replacement");
    let finding = |body: &str| only(&[&plan], &[("main.tf", &format!("resource \"a_b\" \"c\" {{\n  {body}\n}}\n"))]);
    for body in ["size = 2\n  master_password = \"hunter2\"", "size = [2, sensitive(\"hunter2\")]"] {
        assert!(!format!("{:?}", finding(body)).contains("hunter2"), "{body}");
        assert!(!finding(body).fixes[2].edits.is_empty());
    }
    assert!(finding("size = 2\n  master_password = var.password").fixes[2].patch.is_some());
}

#[test]
fn an_unmarked_replacement_lists_what_changes() {
    let finding = only(&[&replaced("a_b.c", "      ~ id = \"1\" -> (known after apply)\n      ~ size = 1 -> 2")], &[]);
    assert_eq!((replacement(&finding).cause, replacement(&finding).attributes.len()), ("hidden", 0));
    assert!(finding.explanation[0].ends_with("may be the cause: `size`."));
}

#[test]
fn the_dynamic_block_is_pointed_at_and_ignore_changes_is_extended() {
    let plan = replaced(
        "a_b.c",
        "      ~ node {\n          - extra { # forces replacement\n              - on = false -> null\n            }\n        }",
    );
    let block = "resource \"a_b\" \"c\" {\n  node {\n    dynamic \"extra\" {\n      for_each = []\n      content {}\n    }\n  }\n";
    for (lifecycle, line) in [
        ("", "ignore_changes = [node[0].extra]"),
        ("  lifecycle {\n    prevent_destroy = false\n  }\n", "ignore_changes  = [node[0].extra]"),
        ("  lifecycle {\n    ignore_changes = [tags]\n  }\n", "ignore_changes = [tags, node[0].extra]"),
    ] {
        let finding = only(&[&plan], &[("main.tf", &format!("{block}{lifecycle}}}\n"))]);
        assert_eq!(finding.location.as_ref().unwrap().text, "dynamic \"extra\"");
        assert!(added(&finding, 1).contains(&line.to_owned()), "{:?}", finding.fixes[1]);
    }
}

#[test]
fn an_item_added_at_the_front_shifts_the_rest() {
    let changes = [
        replaced("a_b.c[0]", r#"      ~ name = "one" -> "new" # forces replacement"#),
        replaced("a_b.c[1]", r#"      ~ name = "two" -> "one" # forces replacement"#),
        "  # a_b.c[2] will be created\n  + resource \"a_b\" \"c\" {\n      + name = \"two\"\n    }\n\n".to_owned(),
    ];
    let report = explain(&[&whole_plan(&changes, 3, 2)], &[]);
    let moves: Vec<_> = report.findings[0].fixes[0].commands.iter().map(|words| words[3..].join(" ")).collect();
    assert_eq!(moves, ["a_b.c[1] a_b.c[2]", "a_b.c[0] a_b.c[1]"]);

    let part = explain(&[&changes[..2].concat()], &[]);
    assert_eq!(replacement(&part.findings[0]).cause, "index-shift");
    assert!(part.findings[0].fixes[0].commands.is_empty(), "a part of a plan cannot give every move");
}

#[test]
fn the_same_change_to_every_instance_is_no_shift() {
    let changes = [0, 1]
        .map(|index| replaced(&format!("a_b.c[{index}]"), r#"      ~ image = "old" -> "new" # forces replacement"#));
    let report = explain(&[&whole_plan(&changes, 2, 2)], &[]);
    assert_eq!(report.findings.iter().map(|finding| replacement(finding).cause).collect::<Vec<_>>(), ["changed"; 2]);
    assert!(!report.findings[0].follows_another() && report.findings[1].follows_another());
    assert!(report.findings[0].explanation.iter().any(|text| text.contains("The same holds for a_b.c[1]")));
}

#[test]
fn a_long_cascade_keeps_its_two_ends() {
    let link = |at: usize| {
        let id = format!("      ~ id = \"thing-{at}x\" -> (known after apply)\n");
        let parent = at.checked_sub(1).map_or("1 -> 2".into(), |up| format!("\"thing-{up}x\" -> (known after apply)"));
        replaced(&format!("a_b.n{at}"), &format!("{id}      ~ parent = {parent} # forces replacement"))
    };
    let report = explain(&[&(0..100).rev().map(link).collect::<String>()], &[]);
    assert_eq!(replacement(&report.findings[0]).address.as_deref(), Some("a_b.n0"));
    let steps = &replacement(replacement_of(&report, "a_b.n99")).cascade;
    assert_eq!((steps[0].address.as_str(), steps[15].address.as_str(), steps.len()), ("a_b.n0", "a_b.n99", 16));
}

#[test]
fn an_old_plan_names_the_source_of_an_unknown_value() {
    let plan = "-/+ a_disk.d.0\n    host: \"h1\" => \"${element(a_host.h.*.id, count.index)}\" (forces new resource)\n\n\
                -/+ a_host.h.0\n    image: \"i1\" => \"i2\" (forces new resource)\n";
    let report = explain(&[plan], &[]);
    assert_eq!(replacement(replacement_of(&report, "a_disk.d.0")).cascade[0].address, "a_host.h.0");
}

#[test]
fn a_data_source_that_is_read_late_is_the_start_of_a_cascade() {
    let read = "  # module.m.data.a_b.region will be read during apply\n <= data \"a_b\" \"region\" {\n    }\n\n";
    let plan = replaced("module.m.a_b.c", r#"      ~ zone = "z" -> (known after apply) # forces replacement"#);
    let finding = only(&[&format!("{read}{plan}")], &[]);
    assert_eq!(replacement(&finding).cascade[0].address, "module.m.data.a_b.region");
    assert!(finding.fixes[0].summary.contains("depends_on"));
}

#[test]
fn the_depends_on_that_defers_a_data_source_is_pointed_at() {
    let plan = |remark: &str| {
        let read = format!("  # module.m.data.a_b.d will be read during apply\n  # ({remark})\n");
        read + &replaced("module.m.a_b.c", r#"      ~ zone = "z" -> (known after apply) # forces replacement"#)
    };
    let root = "resource \"a_b\" \"first\" {}\nmodule \"m\" {\n  source = \"./m\"\n  depends_on = [a_b.first]\n}\n";
    let inner = "data \"a_b\" \"d\" {}\nresource \"a_b\" \"c\" {\n  zone = data.a_b.d.zone\n}\n";
    let place =
        |remark| only(&[&plan(remark)], &[("main.tf", root), ("m/m.tf", inner)]).location.map(|at| (at.file, at.line));
    assert_eq!(place("depends on a resource or a module with changes pending"), Some(("main.tf".into(), 4)));
    assert_eq!(place("config refers to values not yet known"), Some(("m/m.tf".into(), 3)));
}

#[test]
fn applying_is_not_the_first_fix_for_what_nobody_asked_for() {
    let first = |type_name: &str, remark: &str, line: &str, body: &str| {
        let plan = replaced(&format!("{type_name}.c"), &format!("      {line} # forces replacement"));
        let config = format!("resource \"{type_name}\" \"c\" {{\n  {body}\n}}\ndata \"a_b\" \"d\" {{}}\n");
        let finding = only(&[&plan.replace("\n-/+", &format!("{remark}\n-/+"))], &[("main.tf", &config)]);
        (replacement(&finding).cause, finding.fixes[0].summary.split(' ').next().unwrap().to_owned())
    };
    let (changed, imported) = (r#"~ x = "a" -> "b""#, "\n  # (imported from \"1\")");
    for (found, (cause, verb)) in [
        (first("a_b", "", changed, "x = \"b\""), ("changed", "To")),
        (first("a_b", "", changed, "y = 1"), ("provider-default", "Write")),
        (first("a_b", imported, changed, "x = \"b\""), ("changed", "Write")),
        (first("a_b", imported, r#"+ x = "b""#, "x = \"b\""), ("changed", "Have")),
        (first("a_b", "", changed, "x = data.a_b.d.id"), ("changed", "Have")),
        (first("null_resource", "", r#"~ triggers = "a" -> "b""#, "triggers = {}"), ("changed", "If")),
    ] {
        assert_eq!(found, (cause, verb.to_owned()));
    }
}

#[test]
fn an_argument_that_is_read_back_under_another_is_swapped_for_it() {
    let plan = replaced(
        "aws_instance.c",
        "      ~ security_groups = [ # forces replacement\n          + \"sg-1\",\n        ]",
    );
    let finding = only(&[&plan], &[("main.tf", "resource \"aws_instance\" \"c\" {\n  security_groups = []\n}\n")]);
    assert!(written(&finding, 0).contains("  vpc_security_group_ids = []"));
}

#[test]
fn an_overruled_false_names_the_dependent() {
    let plan = replaced("a_b.c", "      ~ x = 1 -> 2 # forces replacement").replace("-/+", "+/-");
    let block = |name, body, setting| {
        format!(
            "resource \"a_b\" \"{name}\" {{\n  x = {body}\n  lifecycle {{\n    create_before_destroy = {setting}\n  }}\n}}\n"
        )
    };
    let finding = only(&[&plan], &[("main.tf", &(block("c", "2", false) + &block("d", "a_b.c.id", true)))]);
    assert!(finding.explanation[1].contains("from a_b.d, which depends on it. That overrules"));
}

#[test]
fn a_block_that_gains_for_each_needs_a_moved_block() {
    let changes = ["  # a_b.c will be destroyed\n\n".to_owned(), "  # a_b.c[\"x\"] will be created\n\n".to_owned()];
    let config = "resource \"a_b\" \"c\" {\n  for_each = toset([\"x\"])\n}\n";
    let finding = only(&[&whole_plan(&changes, 1, 1)], &[("main.tf", config)]);
    assert_eq!(replacement(&finding).cause, "moved");
    assert!(written(&finding, 0).ends_with("moved {\n  from = a_b.c\n  to   = a_b.c[\"x\"]\n}\n"));
}

#[test]
fn every_one_of_many_replacements_has_a_finding() {
    let change =
        |at| replaced(&format!("a_b.n{at}"), &format!("      ~ name = \"a{at}\" -> \"b{at}\" # forces replacement"));
    let plan = whole_plan(&(0..500).map(change).collect::<Vec<_>>(), 500, 500);
    let report = explain(&[&plan, &plan], &[]);
    assert_eq!(report.findings.len(), 500);
    let last = replacement_of(&report, "a_b.n499");
    assert_eq!(last.headline, "a_b.n499 will be replaced because `name` changes");
    assert!(last.follows_another() && replacement(last).attributes == ["name"]);
}

#[test]
fn a_plan_shows_a_shift_of_keys_that_are_positions() {
    let moved = |keys: [&str; 3]| {
        let change = |key, old, new| {
            replaced(
                &format!("a_b.c[\"{key}\"]"),
                &format!("      ~ name = \"{old}\" -> \"{new}\" # forces replacement"),
            )
        };
        let gone = format!(
            "  # a_b.c[\"{}\"] will be destroyed\n  - resource \"a_b\" \"c\" {{\n      - name = \"blue\" -> null\n    }}\n\n",
            keys[2]
        );
        let plan = whole_plan(&[change(keys[0], "red", "green"), change(keys[1], "green", "blue"), gone], 2, 3);
        let fix = explain(&[&plan], &[]).findings.remove(0).fixes.remove(0);
        fix.commands.iter().map(|words| words[3..].join(" ").replace("a_b.c", "")).collect::<Vec<_>>()
    };
    assert_eq!(moved(["0", "1", "2"]), [r#"["0"] ["3"]"#, r#"["1"] ["0"]"#, r#"["2"] ["1"]"#]);
    assert!(moved(["100", "200", "300"]).is_empty());
}

#[test]
fn a_cascade_is_followed_through_each_value() {
    let config = "resource \"a_host\" \"h\" {\n for_each = var.hosts\n}\nvariable \"hosts\" {}\n\
                  resource \"a_disk\" \"d\" {\n for_each = a_host.h\n host = each.value.id\n key = uuid()\n}\n";
    let source = |argument: &str| {
        let host = replaced("a_host.h[\"x\"]", "      ~ size = 1 -> 2 # forces replacement");
        let disk = format!("      ~ {argument} = \"h\" -> (known after apply) # forces replacement");
        let plan = whole_plan(&[replaced("a_disk.d[\"x\"]", &disk), host], 2, 2);
        let report = explain(&[&plan], &[("main.tf", config)]);
        replacement(replacement_of(&report, "a_disk.d[\"x\"]")).cascade.first().map(|step| step.address.to_string())
    };
    assert_eq!(source("host").as_deref(), Some("a_host.h[\"x\"]"));
    assert_eq!(source("key"), None);
}
