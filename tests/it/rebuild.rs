//! The graph that is rebuilt from configuration, state and plan.

use tfknot::report::{Cause, Certainty, Code};
use tfknot::{Error, Inputs, Options};

use crate::support::{cycle, explain, explain_sample, sample, sample_files, sample_text, try_explain, waits};

fn on(release: &str) -> Options {
    Options { release: Some(release.parse().unwrap()), ..Options::default() }
}

#[test]
fn rebuilt_graphs_are_those_that_terraform_logged() {
    for (name, cause) in [
        ("shifted-list", Cause::IndexShift),
        ("removed-dependent", Cause::CbdMismatch),
        ("reversed-dependency", Cause::StaleState),
        ("leftover-deposed", Cause::StaleState),
        ("module-gains-for-each", Cause::CbdMismatch),
        ("shrunk-list-on-0-12", Cause::CbdMismatch),
        ("provider-dependency", Cause::ProviderDependency),
    ] {
        let report = explain_sample(name, &sample_files(name), &Options::default());
        let found = cycle(&report.findings[0]);
        assert_eq!(waits(found), sample_text(&format!("{name}/expected.waits")).lines().collect::<Vec<_>>(), "{name}");
        assert!(found.edges.iter().all(|edge| edge.certainty == Certainty::Derived), "{name}");
        assert_eq!((found.cause, &report.gaps[..]), (Some(cause), &[][..]), "{name}");
    }
}

#[test]
fn a_saved_plan_alone_predicts_the_cycle() {
    let mut inputs = Inputs::default();
    inputs.add("plan", std::fs::File::open(sample("saved-plan/plan.tfplan")).unwrap()).unwrap();
    let report = tfknot::analyze(&inputs, &Options::default()).unwrap();
    let found = cycle(&report.findings[0]);
    assert_eq!((found.nodes.len(), found.edges.len(), found.cut.edges.len()), (5, 10, 1));
    assert!(!found.triggered_by.is_empty());
    assert!(report.findings[1..].iter().all(|finding| finding.code == Code::Replacement));
}

#[test]
fn state_alone_makes_the_order_of_destroys_certain() {
    let report = explain_sample("shifted-list", &[], &Options::default());
    let found = cycle(&report.findings[0]);
    let between_destroys = |edge: &&tfknot::report::Edge| {
        [edge.from, edge.to].iter().all(|&node| found.nodes[node as usize].phase.destroys())
    };
    assert_eq!(
        found.edges.iter().filter(between_destroys).filter(|edge| edge.certainty == Certainty::Derived).count(),
        13
    );
    let real = sample_text("shifted-list/expected.waits");
    assert!(waits(found).iter().all(|wait| real.lines().any(|line| line == wait)));
}

const MODULE: &str = "variable \"in\" {}\nresource \"x_y\" \"r\" {}\noutput \"out\" {\n  value = x_y.r.id\n}\n";

fn calling(argument: &str) -> String {
    format!("module \"m\" {{\n  source = \"./m\"\n  in = {argument}\n}}\n")
}

#[test]
fn only_a_reference_to_the_whole_module_waits_for_its_inputs() {
    let found = |argument, release| {
        try_explain(&[], &[("main.tf", &calling(argument)), ("m/main.tf", MODULE)], &on(release)).unwrap().findings
    };
    assert!(found("module.m.out", "1.5.7").is_empty());
    assert!(found("module.m[*].out", "0.12.31").is_empty());
    let expected = ["module.m (close) -> module.m.var.in (expand)", "module.m.var.in (expand) -> module.m (close)"];
    assert_eq!(waits(cycle(&found("module.m[*].out", "1.5.7")[0])), expected);
    assert_eq!(cycle(&found("module.m[*].out", "opentofu-1.11.5")[0]).nodes.len(), 3);
}

#[test]
fn a_provider_is_followed_through_the_providers_map() {
    let root = |passed: &str| {
        format!(
            "provider \"x\" {{}}\nprovider \"x\" {{\n  alias = \"late\"\n  token = module.m.out\n}}\n\
             module \"m\" {{\n  source = \"./m\"\n  in = 1\n  providers = {{ x = {passed} }}\n}}\n"
        )
    };
    assert!(explain(&[], &[("main.tf", &root("x")), ("m/main.tf", MODULE)]).findings.is_empty());
    let report = explain(&[], &[("main.tf", &root("x.late")), ("m/main.tf", MODULE)]);
    assert_eq!(report.findings[0].code, Code::ProviderDependency);
    assert!(
        waits(cycle(&report.findings[0]))
            .contains(&r#"module.m.x_y.r -> provider["registry.terraform.io/hashicorp/x"].late"#.into())
    );
}

#[test]
fn a_module_that_is_not_installed_is_never_called_free_of_cycles() {
    let report = explain(&[], &[("main.tf", "module \"m\" {\n  source = \"a/b/c\"\n  in = module.m.out\n}\n")]);
    assert!(report.findings.is_empty());
    assert!(report.gaps[0].summary.contains("module.m, which is not installed"));
}

#[test]
fn a_checkout_that_lacks_the_cycle_is_called_stale_and_proves_nothing() {
    let files = [(
        "main.tf",
        "resource \"x_y\" \"a\" {\n  v = x_y.b.id\n}\nresource \"x_y\" \"b\" {\n  v = x_y.c.id\n}\nresource \"x_y\" \"c\" {}\n",
    )];
    let report = explain(&["Error: Cycle: x_y.a, x_y.b, x_y.c"], &files);
    assert!(report.gaps.iter().any(|gap| gap.summary.contains("may not be the one that failed")));
    let found = cycle(&report.findings[0]);
    assert!(
        found.edges.iter().filter(|edge| !edge.locations.is_empty()).all(|edge| edge.certainty == Certainty::Inferred)
    );
}

#[test]
fn the_configuration_completes_a_paste_that_was_cut_off() {
    let files = [("main.tf", "locals {\n  a = local.b\n  b = local.c\n  c = local.a\n}\n")];
    let report = explain(&["Error: Cycle: local.a (expand), local.b (expand), loc"], &files);
    assert_eq!((report.findings.len(), cycle(&report.findings[0]).nodes.len()), (1, 3));
}

#[test]
fn a_provisioner_that_names_its_own_block_joins_the_instances() {
    let block = "resource \"x_y\" \"a\" {\n  count = 2\n  provisioner \"local-exec\" {\n    command = x_y.a[count.index].id\n  }\n}\n";
    let report = explain(&["Error: Cycle: x_y.a[1], x_y.a[0]"], &[("main.tf", block)]);
    let lines: Vec<u32> = cycle(&report.findings[0]).edges.iter().map(|edge| edge.locations[0].line).collect();
    assert_eq!(lines, [4, 4]);
}

#[test]
fn inputs_that_cannot_show_a_cycle_are_refused() {
    let simplified = "digraph G {\n  rankdir = \"RL\";\n  node [shape = rect, fontname = \"sans-serif\"];\n  \"x_y.a\" -> \"x_y.b\";\n}\n";
    for input in [simplified, &sample_text("shifted-list/state.json")] {
        assert!(matches!(try_explain(&[input], &[], &Options::default()), Err(Error::Inconclusive { .. })));
    }
    let other =
        try_explain(&["Error: Invalid provider configuration\n"], &[("main.tf", "locals {}\n")], &Options::default());
    assert!(other.unwrap_err().to_string().contains("not something tfknot explains"));
}

#[test]
fn the_order_of_inputs_changes_no_byte() {
    let (error, state) = (sample_text("leftover-deposed/error.txt"), sample_text("leftover-deposed/state.json"));
    let json = |pastes: &[&str]| tfknot::render(&explain(pastes, &[]), tfknot::Format::Json, &Default::default());
    assert_eq!(json(&[&error, &state]), json(&[&state, &error]));
}

#[test]
fn instances_that_join_each_other_are_found_without_an_error() {
    let provisioner = "provisioner \"local-exec\" {\n command = x_y.r[count.index].id\n}";
    let found = |count| {
        explain(&[], &[("main.tf", &format!("resource \"x_y\" \"r\" {{\n count = {count}\n {provisioner}\n}}\n"))])
    };
    assert!(found(1).findings.is_empty());
    let finding = found(2).findings.remove(0);
    assert_eq!(waits(cycle(&finding)), ["x_y.r[0] -> x_y.r[1]", "x_y.r[1] -> x_y.r[0]"]);
    assert!(finding.fixes[0].patch.as_ref().unwrap().contains("self.id"));
}

#[test]
fn a_printed_plan_has_a_reversed_dependency_cycle_only_if_it_shows_a_refresh() {
    let files = [("main.tf", "resource \"x_y\" \"a\" { v = x_y.b.id }\nresource \"x_y\" \"b\" {}\n")];
    let state = r#"{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "l", "resources": [
        {"mode": "managed", "type": "x_y", "name": "a", "instances": [{}]},
        {"mode": "managed", "type": "x_y", "name": "b", "instances": [{"dependencies": ["x_y.a"]}]}]}"#;
    let replaced = |name| format!("  # x_y.{name} must be replaced\n-/+ resource \"x_y\" \"{name}\" {{\n    }}\n\n");
    let plan = format!(
        "Terraform will perform the following actions:\n\n{}{}Plan: 2 to add, 0 to change, 2 to destroy.\n",
        replaced("a"),
        replaced("b")
    );
    let found = |plan: &str| {
        let report = explain(&[plan, state], &files);
        let is_noted = report.gaps.iter().any(|gap| gap.summary.contains("-refresh=false"));
        (report.findings[0].detail.kind() == "cycle", is_noted)
    };
    assert_eq!(found(&plan), (false, true));
    assert_eq!(found(&format!("x_y.a: Refreshing state... [id=1]\n\n{plan}")), (true, false));
}

#[test]
fn a_json_plan_cycles_through_the_provider_of_a_removed_object() {
    let plan = r#"{"format_version": "1.2", "terraform_version": "0.13.7", "planned_values": {},
        "prior_state": {"format_version": "1.0", "values": {"root_module": {"resources": [
            {"address": "x_y.cluster", "mode": "managed", "type": "x_y", "name": "cluster"},
            {"address": "k_y.app", "mode": "managed", "type": "k_y", "name": "app", "depends_on": ["x_y.cluster"]}]}}},
        "resource_changes": [
            {"address": "x_y.cluster", "change": {"actions": ["delete", "create"]}},
            {"address": "k_y.app", "change": {"actions": ["delete"]}}]}"#;
    let found = |more: &str| {
        let text = format!("resource \"x_y\" \"cluster\" {{}}\nprovider \"k\" {{ host = x_y.cluster.host }}\n{more}");
        let report = explain(&[plan], &[("main.tf", &text)]);
        let is_noted = report.gaps.iter().any(|gap| gap.summary.contains("which configuration of a provider"));
        (report.findings[0].code == Code::ProviderDependency, is_noted)
    };
    assert_eq!(found(""), (true, false));
    assert_eq!(found("provider \"k\" { alias = \"other\" }\n"), (false, true));
}

#[test]
fn fixes_are_checked_for_thousands_of_destroys() {
    let instances =
        |more: &str| (0..1000).map(|key| format!("{{\"index_key\": {key}{more}}}")).collect::<Vec<_>>().join(",");
    let state = format!(
        r#"{{"version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "l", "resources": [
        {{"mode": "managed", "type": "x_y", "name": "a", "instances": [{}]}},
        {{"mode": "managed", "type": "x_y", "name": "b", "instances": [{}]}}]}}"#,
        instances(""),
        instances(r#", "dependencies": ["x_y.a"], "create_before_destroy": true"#)
    );
    let names = (0..1000).map(|key| format!("x_y.a[{key}], x_y.a[{key}] (destroy), x_y.b[{key}] (destroy)"));
    let error = format!("Error: Cycle: {}", names.collect::<Vec<_>>().join(", "));
    let report = explain(&[&error, &state], &[("main.tf", "resource \"x_y\" \"a\" { count = 1000 }\n")]);
    assert_eq!(cycle(&report.findings[0]).nodes.len(), 3000);
    assert_eq!(report.findings[0].fixes[0].checked, tfknot::report::Checked::Graph);
    assert!(report.gaps.iter().any(|gap| gap.summary.contains("too many waits to list")));
}
