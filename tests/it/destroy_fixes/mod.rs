//! Fixes for cycles between creates and destroys.

mod aws;
mod harm;

use serde_json::json;
use tfknot::report::{Cause, Certainty, Checked, Fix, Report};
use tfknot::{Format, Options};

use crate::support::{cycle, explain, explain_sample, sample_files, sample_text, try_explain};

fn edited(name: &str, edit: impl Fn(&str) -> String, options: &Options) -> Report {
    let files: Vec<_> = sample_files(name).into_iter().map(|(path, text)| (path, edit(&text))).collect();
    explain_sample(name, &files, options)
}

fn fixes(name: &str) -> Vec<Fix> {
    edited(name, str::to_owned, &Options::default()).findings.remove(0).fixes
}

fn commands(fix: &Fix) -> Vec<String> {
    fix.commands.iter().map(|words| words.join(" ")).collect()
}

#[test]
fn the_founding_paste_gets_a_move_with_its_assumption() {
    let finding = explain(&[&sample_text("deposed-launch-template/error.txt")], &[]).findings.remove(0);
    assert_eq!((cycle(&finding).cause, finding.certainty), (Some(Cause::IndexShift), Certainty::Inferred));
    let (fix, template) = (&finding.fixes[0], "module.eks.aws_launch_template.workers_launch_template");
    assert!(commands(fix).contains(&format!("terraform state mv {template}[1] {template}[0]")));
    assert!(fix.assumption.is_some() && finding.fixes.iter().all(|fix| fix.checked == Checked::None));
}

#[test]
fn a_shifted_list_keeps_its_survivor_and_replaces_nothing() {
    let (fix, template) = (fixes("shifted-list").remove(0), "module.eks.null_resource.launch_template");
    let moves: Vec<_> = commands(&fix).into_iter().filter(|command| command.contains(template)).collect();
    assert_eq!(moves, [0, 1].map(|from| format!("terraform state mv {template}[{from}] {template}[{}]", 2 - 2 * from)));
    assert!(fix.summary.contains("\"monitoring\"") && fix.replaces.is_empty());
    assert!(fix.destroys.len() == 4 && fix.destroys.iter().all(|address| address.ends_with("[0]")));
    assert_eq!((fix.checked, fix.assumption), (Checked::Graph, None));
}

#[test]
fn a_move_is_no_sure_fix_if_the_survivor_changes_too() {
    let own_item = "null_resource.iam_instance_profile[count.index].id";
    let edits = ["\"edited\"".to_owned(), "join(\",\", null_resource.iam_instance_profile[*].id)".to_owned()];
    for value in edits {
        let report = edited(
            "shifted-list",
            |text| text.replace(own_item, &format!("{own_item}\n more = {value}")),
            &Options::default(),
        );
        let fix = report.findings[0].fixes.iter().find(|fix| fix.summary.starts_with("Move")).unwrap();
        assert_eq!(fix.checked, Checked::None, "{value}");
        assert!(fix.assumption.as_ref().unwrap().contains("null_resource.launch_template"), "{value}");
    }
}

#[test]
fn removing_the_last_item_is_no_shift() {
    let report = edited(
        "shifted-list",
        |text| text.replace("monitoring", "application").replace("t2.small", "t2.large"),
        &Options::default(),
    );
    assert_eq!(cycle(&report.findings[0]).cause, Some(Cause::CbdMismatch));
    assert!(report.findings[0].fixes.iter().flat_map(commands).all(|command| !command.contains("state mv")));
}

#[test]
fn items_from_variable_files_are_matched_and_never_shown() {
    let mut files = sample_files("shifted-list");
    let root = "variable \"groups\" {}\nmodule \"eks\" {\n  source = \"./modules/eks\"\n  cluster_name = \
                \"example\"\n  worker_groups_launch_template = var.groups\n}\n";
    files.retain(|(path, _)| path != "main.tf");
    files.extend([
        ("main.tf".into(), root.into()),
        ("terraform.tfvars".into(), "groups = [{ name = \"monitoring\" }]\n".into()),
    ]);
    let report = explain_sample("shifted-list", &files, &Options::default());
    assert_eq!((report.findings[0].certainty, report.findings[0].fixes[0].commands.len()), (Certainty::Derived, 8));
    assert!(!tfknot::render(&report, Format::Json, &Default::default()).contains("monitoring"));
}

#[test]
fn the_setting_goes_on_one_block_and_keeps_line_ends() {
    let report = edited("removed-dependent", |text| text.replace('\n', "\r\n"), &Options::default());
    let fix = &report.findings[0].fixes[0];
    let added: Vec<_> = fix
        .patch
        .as_ref()
        .unwrap()
        .split('\n')
        .filter(|line| line.starts_with('+') && !line.starts_with("+++"))
        .collect();
    assert_eq!(added, ["+\r", "+  lifecycle {\r", "+    create_before_destroy = true\r", "+  }\r"]);
    assert_eq!(fix.checked, Checked::Graph);
}

#[test]
fn keep_rules_out_the_setting_and_leaves_a_staged_run() {
    for pattern in ["null_resource.*", "*.tf"] {
        let report =
            edited("removed-dependent", str::to_owned, &Options { keep: vec![pattern.into()], ..Options::default() });
        let fixes = &report.findings[0].fixes;
        assert!(fixes.iter().all(|fix| fix.edits.is_empty()), "{pattern}");
        assert!(commands(&fixes[0])[0].contains("-target="), "{pattern}");
    }
}

#[test]
fn a_fixed_name_gets_a_prefix_in_the_same_patch_which_is_not_the_first_fix() {
    let as_role = |text: String| {
        text.replace("null_resource", "aws_iam_role").replace("  triggers = {", "  name = \"fixed\"\n  tags = {")
    };
    let pastes = ["error.txt", "state.json"].map(|file| as_role(sample_text(&format!("removed-dependent/{file}"))));
    let files: Vec<_> =
        sample_files("removed-dependent").into_iter().map(|(path, text)| (path, as_role(text))).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let fixes = try_explain(&[&pastes[0], &pastes[1]], &files, &Options::default()).unwrap().findings.remove(0).fixes;
    assert!(fixes[0].edits.is_empty());
    let patch = fixes.iter().find_map(|fix| fix.edits.first()).unwrap().edited();
    assert!(patch.contains("create_before_destroy = true") && patch.contains("  name_prefix = \"fixed-\""), "{patch}");
}

#[test]
fn a_reversed_dependency_is_applied_in_stages_by_the_users_program() {
    let fixes = fixes("reversed-dependency");
    assert!(commands(&fixes[0])[0].starts_with("tofu apply -target="));
    assert_eq!(commands(&fixes[1]), ["tofu apply -refresh=false"]);
}

#[test]
fn a_module_that_gains_for_each_is_moved() {
    let fix = fixes("module-gains-for-each").remove(0);
    assert!(fix.patch.unwrap().contains("+  from = module.platform\n+  to   = module.platform[\"primary\"]\n"));
    assert_eq!((fix.checked, fix.destroys), (Checked::Graph, vec![]));
}

#[test]
fn a_release_is_named_only_where_the_rebuilt_graph_loses_its_cycle() {
    let fixed_in = |name| cycle(&edited(name, str::to_owned, &Options::default()).findings[0]).fixed_in.clone();
    assert_eq!(fixed_in("shifted-list").as_deref(), Some("0.14.0"));
    assert_eq!(fixed_in("removed-dependent"), None);
}

/// A state of Terraform 0.13.7 with these instances: module, name, key, and the block that each depends on.
fn state_of_0_13(instances: &[(&str, &str, Option<u32>, Option<&str>)]) -> String {
    let resource = |&(module, name, key, dependency): &(&str, &str, Option<u32>, Option<&str>)| {
        let instance = json!({ "index_key": key, "dependencies": Vec::from_iter(dependency), "attributes": {} });
        json!({ "module": module, "mode": "managed", "type": "a_b", "name": name, "instances": [instance] })
    };
    let resources: Vec<_> = instances.iter().map(resource).collect();
    json!({ "version": 4, "terraform_version": "0.13.7", "serial": 1, "resources": resources }).to_string()
}

const CREATES_FIRST: &str = "lifecycle {\n create_before_destroy = true\n}\n";

#[test]
fn a_count_over_no_list_cannot_shift() {
    let error = "Error: Cycle: a_b.net[1] (destroy), a_b.app[0], a_b.app[0] (destroy deposed 469a1d8f)";
    let instances = [0, 1].map(|key| [("", "net", Some(key), None), ("", "app", Some(key), Some("a_b.net"))]);
    let config = format!(
        "resource \"a_b\" \"net\" {{\n count = 1\n}}\nresource \"a_b\" \"app\" {{\n count = 1\n net = \
         a_b.net[count.index].id\n{CREATES_FIRST}}}\n"
    );
    let finding = explain(&[error, &state_of_0_13(&instances.concat())], &[("main.tf", &config)]).findings.remove(0);
    assert_eq!(cycle(&finding).cause, Some(Cause::CbdMismatch));
}

#[test]
fn the_setting_cannot_reach_a_module_instance_that_is_gone() {
    let error = "Error: Cycle: module.m.a_b.net (destroy), a_b.app, a_b.app (destroy deposed 469a1d8f)";
    let state = state_of_0_13(&[("module.m", "net", None, None), ("", "app", None, Some("module.m.a_b.net"))]);
    let root = format!(
        "module \"m\" {{\n source = \"./m\"\n for_each = toset([\"one\"])\n}}\nresource \"a_b\" \"app\" {{\n net = \
         module.m[\"one\"].id\n{CREATES_FIRST}}}\n"
    );
    let module = "resource \"a_b\" \"net\" {\n}\noutput \"id\" {\n value = a_b.net.id\n}\n";
    let fixes = explain(&[error, &state], &[("main.tf", &root), ("m/main.tf", module)]).findings.remove(0).fixes;
    assert_eq!(
        (commands(&fixes[0]), fixes[0].checked),
        (vec!["terraform state mv module.m module.m[\"one\"]".into()], Checked::Graph)
    );
    assert!(fixes.iter().all(|fix| !fix.summary.starts_with("Add create_before_destroy")));
}

/// In `module.m[0]`, `top` used to depend on `base`. Now it is the other way round, and both are replaced.
fn reversed_in_counted_module(top: &str, more: &str) -> Vec<Fix> {
    let error = format!("Error: Cycle: module.m[0].a_b.base (destroy), module.m[0].a_b.{top} (destroy)");
    let instances = [("module.m[0]", "base", None, None), ("module.m[0]", "top", None, Some("module.m.a_b.base"))];
    let state = state_of_0_13(&instances).replace("0.13.7", "1.15.5");
    let module =
        format!("resource \"a_b\" \"{top}\" {{\n}}\nresource \"a_b\" \"base\" {{\n x = a_b.{top}.id\n}}\n{more}");
    let files = [("main.tf", "module \"m\" {\n source = \"./m\"\n count = 1\n}\n"), ("m/main.tf", &module)];
    explain(&[&error, &state], &files).findings.remove(0).fixes
}

#[test]
fn a_target_names_the_instance_of_its_module() {
    let fix = reversed_in_counted_module("top", "").remove(0);
    assert_eq!(commands(&fix), ["terraform apply -target=module.m[0].a_b.top"]);
}

#[test]
fn no_target_is_offered_while_a_move_is_pending() {
    let fixes = reversed_in_counted_module("renamed", "moved {\n from = a_b.top\n to = a_b.renamed\n}\n");
    assert_eq!(fixes.iter().flat_map(commands).collect::<Vec<_>>(), ["terraform apply -refresh=false"]);
}

#[test]
fn a_block_that_gains_count_keeps_its_object() {
    let error = "Error: Cycle: a_b.base[0] (destroy), a_b.top (destroy)";
    let state =
        state_of_0_13(&[("", "base", None, None), ("", "top", None, Some("a_b.base"))]).replace("0.13.7", "1.5.7");
    let config = "resource \"a_b\" \"top\" {\n}\nresource \"a_b\" \"base\" {\n count = 1\n x = a_b.top.id\n}\n";
    let report = explain(&[error, &state], &[("main.tf", config)]);
    assert!(report.gaps.is_empty() && report.findings[0].certainty == Certainty::Derived, "{:?}", report.gaps);
}
