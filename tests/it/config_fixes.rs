//! Which lines a fix names, what its patch does, and the advice from names alone.

mod providers;

use std::collections::BTreeMap;

use tfknot::Options;
use tfknot::report::{Checked, Code, Fix};

use crate::support::{explain, try_explain};

type Files<'a> = [(&'a str, &'a str)];

/// A module whose output `name` repeats its input through a resource that also needs `subnet_id`.
const CLUSTER: &str = r#"
variable "name" {}
variable "subnet_id" {}
resource "x" "this" {
  name      = var.name
  subnet_id = var.subnet_id
}
resource "x" "early" {}
output "name" { value = try(x.this[0].name, "") }
output "early" { value = x.early.id }
"#;

fn block(name: &str, body: &str) -> String {
    format!("resource \"x\" \"{name}\" {{\n  {body}\n}}\n")
}

fn fixes_with(options: &Options, pastes: &[&str], files: &Files) -> Vec<Fix> {
    let mut report = try_explain(pastes, files, options).unwrap();
    assert_eq!(report.findings.len(), 1);
    report.findings.remove(0).fixes
}

fn fixes(files: &Files) -> Vec<Fix> {
    fixes_with(&Options::default(), &[], files)
}

fn named(fix: &Fix) -> Vec<&str> {
    fix.locations.iter().map(|at| at.text.as_str()).collect()
}

/// The first file after the best fix, which must be checked and leave nothing to find.
fn patched(files: &Files) -> String {
    let fix = fixes(files).remove(0);
    assert_eq!(fix.checked, Checked::Graph);
    let (path, edited) = (files[0].0, fix.edits[0].edited());
    assert!(explain(&[], &[&[(path, edited.as_str())], &files[1..]].concat()).findings.is_empty(), "{edited}");
    edited
}

#[test]
fn blames_the_line_that_is_easiest_to_change() {
    for (mistake, other) in [
        ("depends_on = [x.b]", "tags = { A = x.a.id }"),
        ("tags = { B = x.b.id }", "v = x.a.id"),
        ("v = x.b.id", "vpc_id = x.a.id"),
    ] {
        let main = block("b", other) + &block("a", mistake);
        assert_eq!(fixes(&[("main.tf", &main)])[0].locations[0].source_line.trim(), mistake);
    }
}

#[test]
fn the_newest_line_is_likelier_and_a_kept_one_is_never_named() {
    let main = block("a", "v = x.b.id") + &block("b", "v = x.a.id");
    let offered = |options| {
        let fixes = fixes_with(&options, &[], &[("main.tf", &main)]);
        fixes.iter().flat_map(|fix| fix.locations.iter().map(|at| at.line)).collect::<Vec<_>>()
    };
    for (line, other, holder) in [(2, 5, "x.a"), (5, 2, "x.b")] {
        let newest_lines = BTreeMap::from([(".".into(), vec![("main.tf".into(), line..line + 1)])]);
        assert_eq!(offered(Options { newest_lines, ..Options::default() }), [line, other]);
        assert_eq!(offered(Options { keep: vec![format!("main.tf:{line}")], ..Options::default() }), [other]);
        assert_eq!(offered(Options { keep: vec![holder.into()], ..Options::default() }), [other]);
    }
    assert!(
        fixes_with(&Options { keep: vec!["*".into()], ..Options::default() }, &[], &[("main.tf", &main)]).is_empty()
    );
}

#[test]
fn finds_all_the_mistakes_of_one_cycle() {
    let main = block("a", "tags = { B = x.b.id }") + &block("b", "vpc_id = x.a.id\n  depends_on = [x.c]");
    let best = &fixes(&[("main.tf", &(main + &block("c", "vpc_id = x.b.id")))])[0];
    assert_eq!(named(best), ["x.b.id", "x.c"]);
    assert!(best.checked == Checked::Graph && !best.edits.is_empty());
}

#[test]
fn a_line_of_a_shared_module_counts_once() {
    let call = |name, other| format!("module \"{name}\" {{\n source = \"./m\"\n vpc_id = module.{other}.o\n}}\n");
    let module = block("a", "v = var.vpc_id") + "variable \"vpc_id\" {}\noutput \"o\" { value = x.a.id }";
    let best = &fixes(&[("main.tf", &(call("p", "q") + &call("q", "p"))), ("m/main.tf", &module)])[0];
    assert_eq!(named(best), ["var.vpc_id"]);
    assert!(best.notes.iter().any(|note| note.contains("all 2 calls of m")));
}

#[test]
fn an_alternative_is_another_dependency_and_not_the_same_one_a_step_further() {
    let locals = "locals {\n  first = local.second\n  second = x.b.id\n}\n";
    let fixes = fixes(&[("main.tf", &(block("a", "v = local.first") + &block("b", "vpc_id = x.a.id") + locals))]);
    assert_eq!(fixes.iter().map(named).collect::<Vec<_>>(), [["x.b.id"], ["x.a.id"]]);
}

#[test]
fn never_edits_a_downloaded_module() {
    let call = |argument| format!("module \"m\" {{\n source = \"acme/m/x\"\n {argument}\n}}\n");
    let manifest = r#"{"Modules": [{"Key": "m", "Source": "acme/m/x", "Dir": ".terraform/modules/m"}]}"#;
    let fixes = |main: String, module: String| {
        fixes(&[
            ("main.tf", &main),
            (".terraform/modules/modules.json", manifest),
            (".terraform/modules/m/a.tf", &module),
        ])
    };
    let module = block("a", "tags = var.vpc_id") + "variable \"vpc_id\" {}\noutput \"o\" { value = x.a.id }";
    assert_eq!(fixes(call("vpc_id = module.m.o"), module).iter().map(named).collect::<Vec<_>>(), [["module.m.o"]]);
    let inside = fixes(call(""), block("a", "v = x.b.id") + &block("b", "v = x.a.id"));
    assert!(inside[0].summary.contains("another version of module.m") && inside[0].locations.is_empty());
}

#[test]
fn drops_or_narrows_a_depends_on_and_keeps_the_layout() {
    let others = block("b", "v = x.a.id") + &block("c", "") + &block("d", "v = x.a.id\n  w = x.b.id");
    for (before, after) in [
        ("v = 1\n\n  depends_on = [x.b] # why", "v = 1"),
        ("depends_on = [\"x.b\"]\n\n  v = 1", "v = 1"),
        ("v = 1\n\n  depends_on = [\n    x.b,\n  ]\n\n  w = 2", "v = 1\n\n  w = 2"),
        ("depends_on = [x.b, x.c]", "depends_on = [x.c]"),
        ("depends_on = [x.c, x.b, x.d]", "depends_on = [x.c]"),
        ("depends_on = [\n    x.c, # stays\n    x.b # goes\n  ]", "depends_on = [\n    x.c, # stays\n  ]"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let file = |body| block("a", body).replace('\n', line_end);
            assert_eq!(patched(&[("my main.tf", &file(before)), ("others.tf", &others)]), file(after));
        }
    }
    let json = |list| format!(r#"{{"resource": {{"x": {{"a": {{"depends_on": {list}}}}}}}}}"#);
    for (before, after) in [(r#"["x.b"]"#, "[]"), ("[\n\"x.c\",\n\"x.b\"\n]", "[\n\"x.c\"\n]")] {
        assert_eq!(patched(&[("a.tf.json", &json(before)), ("others.tf", &others)]), json(after));
    }
}

#[test]
fn a_guard_stays_on_an_instance_that_may_not_exist() {
    for (count, read, expected) in [
        ("var.on ? 1 : 0", "try(x.b[0].name, \"none\")", Some("var.on ? \"jobs\" : \"none\"")),
        ("var.on", "try(x.b[1].name, \"none\")", Some("var.on > 1 ? \"jobs\" : \"none\"")),
        ("var.on", "can(x.b[0].name)", None),
    ] {
        let counted = block("b", &format!("count = {count}\n  name = \"jobs\"\n  vpc_id = x.a.id"));
        let fix = fixes(&[("main.tf", &(block("a", &format!("value = {read}")) + &counted + "variable \"on\" {}\n"))])
            .remove(0);
        let edited = fix.edits.first().map(|edit| edit.edited().lines().nth(1).unwrap().to_owned());
        assert_eq!(edited, expected.map(|value| format!("  value = {value}")));
    }
}

#[test]
fn a_value_keeps_what_its_variable_made_of_it() {
    for (variable, given, expected) in [
        ("type = set(string)", "[\"b\", \"a\"]", "toset([\"b\", \"a\"])"),
        ("default = \"d\"\nnullable = false", "var.given", "var.given != null ? var.given : \"d\""),
        ("sensitive = true", "var.given", "sensitive(var.given)"),
    ] {
        let main = block("a", "value = module.m.name")
            + &cluster_call("./m", &format!("name = {given}"))
            + "variable \"given\" {}";
        let module = CLUSTER.replace("\"name\" {}", &format!("\"name\" {{\n{variable}\n}}"));
        let edited = patched(&[("main.tf", &main), ("m/main.tf", &module)]);
        assert!(edited.contains(&format!("value = {expected}\n")), "{edited}");
    }
}

#[test]
fn a_map_is_not_split_where_the_entry_is_still_needed() {
    let map = "locals {\n  net = { vpc = \"v\", subnet = x.s.id }\n}\n";
    let call =
        "module \"m\" {\n  source = \"./m\"\n  net = local.net\n}\n".to_owned() + &block("s", "vpc_id = module.m.id");
    let module = |kind: &str| {
        format!("variable \"net\" {{ type = {kind} }}\noutput \"id\" {{ value = x.v.id }}\n")
            + &block("v", "v = var.net.vpc")
    };
    let later = "locals {\n  all = merge(local.net, var.more)\n}\nvariable \"more\" {}\noutput \"o\" { value = local.all.subnet }\n";
    for (users, module, is_split) in [
        (call.clone(), module("any"), true),
        (call, module("object({ vpc = string, subnet = string })"), false),
        (block("s", "v = local.all.vpc") + later, String::new(), false),
    ] {
        let fixes = fixes(&[("main.tf", &format!("{map}{users}")), ("m/main.tf", &module)]);
        assert_eq!(fixes.iter().any(|fix| fix.summary.starts_with("Split")), is_split, "{users}{module}");
    }
}

#[test]
fn a_template_loses_only_a_variable_that_it_does_not_name() {
    let main = "locals {\n  all = { zone = \"z\", address = x.a.ip }\n}\n".to_owned()
        + &block("a", "script = templatefile(\"${path.module}/boot.sh\", local.all)");
    let is_split = |template| fixes(&[("main.tf", &main), ("boot.sh", template)])[0].summary.starts_with("Split");
    assert!(is_split("echo ${zone}") && !is_split("echo ${address}"));
}

fn cluster_call(source: &str, settings: &str) -> String {
    format!("module \"m\" {{\n  source = \"{source}\"\n  subnet_id = x.a.id\n  {settings}\n}}\n")
}

#[test]
fn uses_a_name_that_is_already_known() {
    let main = |name: &str| block("a", &format!("v = {name}")) + &cluster_call("./m", "name = \"${var.stage}-main\"");
    assert_eq!(patched(&[("main.tf", &main("module.m.name")), ("m/main.tf", CLUSTER)]), main("\"${var.stage}-main\""));
    let own = |name: &str| block("a", &format!("name = local.name\n  tags = {{ Name = {name} }}"));
    assert_eq!(patched(&[("main.tf", &own("x.a.name"))]), own("local.name"));
}

#[test]
fn a_name_that_is_not_known_early_is_not_copied() {
    for settings in ["name = x.a.id", "name = \"n-${uuid()}\""] {
        let main = block("a", "v = module.m[0].name") + &cluster_call("./m", settings);
        assert!(
            fixes(&[("main.tf", &main), ("m/main.tf", CLUSTER)])
                .iter()
                .all(|fix| fix.edits.is_empty() || fix.locations[0].file != "main.tf"),
            "{settings}"
        );
    }
}

#[test]
fn what_a_module_that_is_not_installed_gives_back_is_an_assumption() {
    let main = block("a", "v = module.m.name") + &cluster_call("acme/m/x", "name = local.name");
    let paste = "Error: Cycle: module.m.var.subnet_id (expand), module.m.x.this, module.m.output.name (expand), x.a";
    let best = &fixes_with(&Options::default(), &[paste], &[("main.tf", &main)])[0];
    assert!(best.edits[0].edited().contains("v = local.name"));
    assert!(best.assumption.as_ref().unwrap().contains("gives back the `name`"));
    assert_eq!(best.checked, Checked::None);
}

#[test]
fn narrows_a_splat_only_where_that_keeps_the_value_and_ends_the_cycle() {
    let main = |value: &str, count: &str| block("a", &format!("v = {value}")) + &cluster_call("./m", count);
    let before = main("module.m[*].early", "count = 1");
    assert_eq!(patched(&[("main.tf", &before), ("m/main.tf", CLUSTER)]), main("[module.m[0].early]", "count = 1"));
    for before in [main("module.m[*].early", "count = var.n"), main("module.m[*].name", "count = 1")] {
        assert!(fixes(&[("main.tf", &before), ("m/main.tf", CLUSTER)])[0].edits.is_empty());
    }
}

#[test]
fn a_provisioner_names_its_own_instance_as_self() {
    let main = block("a", "count = 2\n  provisioner \"local-exec\" {\n    command = x.a[count.index].id\n  }");
    let best = &fixes_with(&Options::default(), &["Error: Cycle: x.a[1], x.a[0]"], &[("main.tf", &main)])[0];
    assert!(best.edits[0].edited().contains("command = self.id"));
}

#[test]
fn turns_every_inline_rule_of_a_group_into_resources() {
    let before = r#"resource "aws_security_group" "app" {
  provider = aws.east

  ingress {
    # The office.
    from_port       = 0
    to_port         = 0
    protocol        = "-1"
    cidr_blocks     = ["10.0.0.0/8"]
    self            = true
    security_groups = [aws_security_group.db.id]
  }
}
"#;
    let after = r#"resource "aws_security_group" "app" {
  provider = aws.east
}

# The office.
resource "aws_security_group_rule" "app_ingress_2" {
  provider = aws.east

  security_group_id = aws_security_group.app.id
  type              = "ingress"
  from_port         = 0
  to_port           = 0
  protocol          = "-1"
  cidr_blocks       = ["10.0.0.0/8"]
}

resource "aws_security_group_rule" "app_ingress_3" {
  provider = aws.east

  security_group_id = aws_security_group.app.id
  type              = "ingress"
  from_port         = 0
  to_port           = 0
  protocol          = "-1"
  self              = true
}

resource "aws_security_group_rule" "app_ingress_4" {
  provider = aws.east

  security_group_id        = aws_security_group.app.id
  type                     = "ingress"
  from_port                = 0
  to_port                  = 0
  protocol                 = "-1"
  source_security_group_id = aws_security_group.db.id
}
"#;
    let others = "resource \"aws_security_group\" \"db\" { name = aws_security_group.app.id }\n\
                  resource \"aws_security_group_rule\" \"app_ingress\" {}\n";
    assert_eq!(patched(&[("main.tf", before), ("others.tf", others)]), after);
    let computed = before.replace("[aws_security_group.db.id]", "[one(aws_security_group.db[*].id)]");
    let best = &fixes(&[("main.tf", &computed), ("others.tf", others)])[0];
    assert!(best.edits.is_empty() && best.snippet.is_some());
}

#[test]
fn advises_from_names_alone() {
    for (names, advice) in [
        ("aws_security_group.a, aws_security_group.b", "into aws_security_group_rule resources"),
        ("module.m (expand), module.m.output.o (expand), x.a", "from the depends_on of module.m"),
        ("x.a, provider[\"registry.terraform.io/hashicorp/x\"]", "Give x.a a second provider block"),
        ("module.m (close), module.m.var.i (expand)", "`i` of module.m refer to one output of module.m"),
        ("x.a[1], x.a[0]", "its own instances out of x.a"),
        ("x_grants.g, x_schema.s", "in x_schema.s for a depends_on"),
        ("aws_iam_role.r, aws_lambda_function.f", "in a policy, build the `arn`"),
        ("aws_cloudfront_distribution.d, aws_s3_bucket.b", "into a separate aws_s3_bucket_policy"),
        ("var.a (validation), var.b (validation)", "out of the `validation` of var."),
        ("x.a, provider[\"registry.terraform.io/hashicorp/helm\"], local.l (expand), ...", "the helm provider"),
    ] {
        let best = &fixes_with(&Options::default(), &[&format!("Error: Cycle: {names}")], &[])[0];
        assert!(best.summary.contains(advice), "{names}: {}", best.summary);
        assert_eq!(best.checked, Checked::None);
    }
}

#[test]
fn a_cut_off_error_gets_no_advice_to_move_parts() {
    let report = explain(&["Error: Cycle: kubernetes_service.a, aws_route_table.b, ..."], &[]);
    let [fix] = &report.findings[0].fixes[..] else { panic!("{report:#?}") };
    assert!(fix.summary.starts_with("Give tfknot the root module's directory") && !report.gaps.is_empty());
}

#[test]
fn a_self_reference_is_advised_on_from_the_excerpt_in_the_error() {
    for (attribute, advice) in [("arn", "arn:{partition}:sqs:"), ("name", "write the expression")] {
        let error = format!(
            "Error: Self-referential block\n\n  on queue.tf line 7, in resource \"aws_sqs_queue\" \"q\":\n   7:   \
             x = aws_sqs_queue.q.{attribute}\n\nConfiguration for aws_sqs_queue.q may not refer to itself.\n"
        );
        let best = &fixes_with(&Options::default(), &[&error], &[])[0];
        assert!(best.summary.contains(advice), "{}", best.summary);
        assert_eq!((&*best.locations[0].file, best.locations[0].line), ("queue.tf", 7));
    }
}

#[test]
fn a_new_line_is_named_though_an_old_one_has_the_patch() {
    let main = block("a", "name = local.n\n  v = x.b.id") + &block("b", "tags = { A = x.a.name }");
    let newest_lines = BTreeMap::from([(".".into(), vec![("main.tf".into(), 3..4)])]);
    let report = try_explain(&[], &[("main.tf", &main)], &Options { newest_lines, ..Options::default() }).unwrap();
    let finding = &report.findings[0];
    assert!(finding.explanation.iter().any(|it| it.contains("main.tf:3 is new")));
    assert_eq!(finding.fixes.iter().map(named).collect::<Vec<_>>(), [["x.a.name"], ["x.b.id"]]);
}

#[test]
fn a_name_is_not_written_out_where_its_object_must_exist_first() {
    let main = block("a", "name = \"n\"\n  vpc_id = x.b.id") + &block("b", "cluster_name = x.a.name");
    assert!(fixes(&[("main.tf", &main)]).iter().all(|fix| fix.edits.is_empty() && fix.checked == Checked::None));
}

#[test]
fn an_instance_that_needs_the_loop_itself_is_not_split_off() {
    let many = block("a", "for_each = toset([\"k\"])\n  vpc_id = x.b[each.key].id");
    let main = many + &block("b", "for_each = toset([\"k\"])\n  v = x.a[\"k\"].id");
    let best = &fixes(&[("main.tf", &main)])[0];
    assert!(best.edits.is_empty() && named(best) == ["x.a[\"k\"].id"]);
}

#[test]
fn each_of_many_cycles_in_one_file_gets_a_checked_patch() {
    let pair = |n| {
        block(&format!("a{n}"), &format!("depends_on = [x.b{n}]"))
            + &block(&format!("b{n}"), &format!("v = local.l{n}"))
    };
    let main: String = (0..150).map(|n| pair(n) + &format!("locals {{\n  l{n} = x.a{n}.id\n}}\n")).collect();
    let findings = explain(&[], &[("main.tf", &main)]).findings;
    assert_eq!(findings.iter().filter(|it| it.fixes[0].checked == Checked::Graph).count(), 150);
}

/// Puts a section's `hcl` fences into `files`. One that starts with `# PATH` is that file, any other `main.tf`.
fn add_examples<'a>(page: &'a str, heading: &str, files: &mut BTreeMap<&'a str, &'a str>) {
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    for fence in section.split("```").filter_map(|part| part.strip_prefix("hcl")).map(str::trim_start) {
        files.insert(fence.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or("main.tf"), fence);
    }
}

#[test]
fn the_examples_of_the_cause_pages_fail_and_pass_as_they_say() {
    for code in [Code::MutualReference, Code::SelfReference, Code::ModuleDependsOn, Code::ModuleWiring] {
        let mut files = BTreeMap::new();
        for (heading, expected) in [("Failing", vec![code]), ("Fixed", vec![])] {
            add_examples(code.page(), heading, &mut files);
            let report = explain(&[], &Vec::from_iter(files.clone()));
            assert_eq!(report.findings.iter().map(|finding| finding.code).collect::<Vec<_>>(), expected);
            assert!(report.findings.iter().all(|finding| !finding.fixes[0].edits.is_empty()), "{code:?}");
        }
    }
}

#[test]
fn depends_on_holds_every_output_of_a_module_that_is_not_installed() {
    let config = "module \"a\" {\n  source = \"x/y/z\"\n  depends_on = [module.b]\n}\n\
                  module \"b\" {\n  source = \"x/y/z\"\n  in = module.a.out\n}\n\
                  output \"o\" {\n  value = module.b.out\n}\n";
    let edges = [
        ("module.a (expand)", "module.b.output.out (expand)"),
        ("module.b.output.out (expand)", "module.b.var.in (expand)"),
        ("module.b.var.in (expand)", "module.a.output.out (expand)"),
        ("module.a.output.out (expand)", "module.a (expand)"),
    ];
    let lines: String = edges.iter().map(|(from, to)| format!("\"[root] {from}\" -> \"[root] {to}\"\n")).collect();
    let report = crate::support::explain(&[&format!("digraph {{\n{lines}}}\n")], &[("main.tf", config)]);
    assert_eq!(report.findings[0].fixes[0].locations[0].line, 3);
}

#[test]
fn a_rule_for_another_instance_is_not_turned_into_one_for_itself() {
    let main = "resource \"aws_security_group\" \"all\" {\n  for_each = toset([\"web\", \"cache\"])\n  ingress {\n    \
                security_groups = [aws_security_group.all[\"web\"].id]\n  }\n}\n";
    let all = fixes(&[("main.tf", main)]);
    assert!(!all.is_empty() && all.iter().all(|fix| !fix.summary.contains("self = true")), "{all:#?}");
}

#[test]
fn a_title_is_blamed_before_the_link_that_runs_the_other_way() {
    let main = "resource \"grafana_folder\" \"a\" {\n  title = \"Of ${grafana_dashboard.b.uid}\"\n}\n\
                resource \"grafana_dashboard\" \"b\" {\n  folder = grafana_folder.a.uid\n}\n";
    assert_eq!(named(&fixes(&[("main.tf", main)])[0]), ["grafana_dashboard.b.uid"]);
}
