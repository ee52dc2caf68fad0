//! What a change will run into, from an earlier revision or a state and with no plan.

use serde_json::{Value, json};
use tfknot::report::Finding;
use tfknot::{Format, Inputs, Options, Release, Report, Style, Variable};

use crate::support::{cycle, folder, try_explain};

const CBD: &str = "lifecycle {\n create_before_destroy = true\n}";

fn options() -> Options {
    Options { release: Some(Release::terraform(1, 15, 5)), ..Options::default() }
}

/// `others` are files that both revisions have.
fn change_with(before: &str, after: &str, others: &[(&str, &str)], options: Options) -> Report {
    let mut inputs = Inputs::default();
    inputs.add_configuration(".", folder(&[&[("main.tf", after)], others].concat()));
    inputs.add_earlier_configuration(".", folder(&[&[("main.tf", before)], others].concat()));
    tfknot::analyze(&inputs, &Options { since: Some("main".into()), ..options }).unwrap()
}

fn change(before: &str, after: &str) -> Report {
    change_with(before, after, &[], options())
}

/// The three answers, and what the second names.
fn answer(report: &Report) -> String {
    match (&report.findings[..], &report.gaps[..]) {
        ([], []) => "cannot".into(),
        ([], gaps) => gaps.iter().map(|gap| format!("{} {}", gap.summary, gap.remedy)).collect(),
        ([finding], _) if finding.predicted && !cycle(finding).nodes.is_empty() => "cycles".into(),
        _ => panic!("{report:?}"),
    }
}

/// A key with these arguments, with or without a user that has `create_before_destroy`. Removing the user cycles if
/// the key changes in any way.
fn key(arguments: &str, has_user: bool) -> String {
    let user = format!("resource \"terraform_data\" \"user\" {{\n input = terraform_data.key.id\n {CBD}\n}}\n");
    let others = "variable \"unset\" {}\nvariable \"size\" { default = 1 }\nresource \"terraform_data\" \"other\" {}\n";
    format!("{others}resource \"terraform_data\" \"key\" {{\n{arguments}\n}}\n{}", if has_user { &user } else { "" })
}

#[test]
fn a_cycle_is_a_finding_only_where_the_replacement_is_sure() {
    const IGNORED: &str = "\nlifecycle { ignore_changes = [triggers_replace[\"a\"]] }";
    for (before, after, expected) in [
        ("1", "2", "cycles"),
        ("1", "max(1, 0)", "cannot"),
        ("1", "var.size", "cannot"),
        ("1", "timestamp()", "cycles"),
        ("plantimestamp()", "plantimestamp()", "if terraform_data.key is replaced"),
        ("1", "\"1\"", "if terraform_data.key is replaced"),
        ("\"0.3\"", "tostring(0.1 + 0.2)", "if terraform_data.key is replaced"),
        ("var.unset", "(var.unset)", "cannot"),
        ("\"${var.unset}-a\"", "\"${var.unset}-b\"", "cycles"),
        ("upper(var.unset)", "lower(var.unset)", "if terraform_data.key is replaced"),
        ("{ a = { x = 1, y = 1 } }[var.unset].x", "{ a = { x = 1, y = 2 } }[var.unset].x", "cannot"),
        ("1", "var.unset", "Give var.unset with `--var-file`"),
        ("sha1(jsonencode([terraform_data.other.id]))", "sha1(jsonencode([]))", "if terraform_data.key is replaced"),
        ("join(\"\", terraform_data.other[*].id)", "one(terraform_data.other[*].id)", "cannot"),
        ("{ a = 1 }", "{ a = 1, b = terraform_data.other.id }", "cycles"),
        ("{ a = 1 }", &format!("{{ a = 2 }}{IGNORED}"), "cannot"),
        ("{ a = 1, b = 1 }", &format!("{{ a = 1, b = 2 }}{IGNORED}"), "cycles"),
    ] {
        let [before, after] = [before, after].map(|value| format!("triggers_replace = {value}"));
        let answer = answer(&change(&key(&before, true), &key(&after, false)));
        assert!(answer.contains(expected), "{before} to {after}: {answer}");
    }
}

#[test]
fn a_cycle_in_a_release_that_is_not_assumed_is_a_gap() {
    let (before, after) = (key("triggers_replace = 1", true), key("triggers_replace = 2", false));
    let answer = |files| answer(&change_with(&before, &after, files, Options::default()));
    assert!(answer(&[]).contains("in Terraform 1.15.5, though not in Terraform 1.16"), "{}", answer(&[]));
    assert_eq!(answer(&[("versions.tf", "terraform { required_version = \">= 1.16\" }")]), "cannot");
}

#[test]
fn a_replacement_passes_down_through_ids_and_triggers() {
    let origin = |version| format!("resource \"terraform_data\" \"origin\" {{ triggers_replace = {version} }}\n");
    for link in
        ["triggers_replace = terraform_data.origin.id", "lifecycle { replace_triggered_by = [terraform_data.origin] }"]
    {
        let before = origin(1) + &key(link, true);
        assert_eq!(answer(&change(&before, &(origin(2) + &key(link, false)))), "cycles");
        assert_eq!(answer(&change(&before, &(origin(1) + &key(link, false)))), "cannot");
    }
}

#[test]
fn a_default_is_a_doubt_while_a_variable_file_could_override_it() {
    let (before, after) = (key("triggers_replace = 2", true), key("triggers_replace = var.size", false));
    let files = [("envs/prod.tfvars", "size = 2")];
    let premises = change(&before, &after).findings[0].explanation.last().unwrap().to_string();
    assert!(
        premises.contains("as its `triggers_replace` changes. This takes var.size to have its default"),
        "{premises}"
    );
    assert!(answer(&change_with(&before, &after, &files, options())).contains("Give var.size"));
    let variables = vec![Variable::File { path: files[0].0.into(), bytes: files[0].1.into() }];
    let given = Options { earlier_variables: variables.clone(), variables, ..options() };
    assert_eq!(answer(&change_with(&before, &after, &files, given)), "cannot");
}

#[test]
fn the_provider_decides_between_a_replacement_and_an_update() {
    let stack = |kind: &str, arguments: &str, has_user: bool| {
        let user =
            format!("resource \"aws_instance\" \"user\" {{\n vpc_security_group_ids = [{kind}.it.id]\n {CBD}\n}}\n");
        format!("resource \"{kind}\" \"it\" {{\n{arguments}\n}}\n{}", if has_user { &user } else { "" })
    };
    let answer = |kind, before, after| answer(&change(&stack(kind, before, true), &stack(kind, after, false)));
    assert_eq!(answer("aws_security_group", "name = \"a\"", "name = \"b\""), "cycles");
    assert_eq!(answer("aws_security_group", "tags = { a = 1 }", "tags = { a = 2 }"), "cannot");
    assert!(answer("aws_security_group", "name = \"a\"", "").contains("Whether `name` of"));
    assert_eq!(answer("random_string", "special = false", ""), "cycles");
    assert_eq!(answer("random_string", "special = true", ""), "cannot");
    assert!(answer("acme_group", "name = \"a\"", "name = \"b\"").contains("a change of `name` replaces acme_group.it"));
}

#[test]
fn a_module_that_is_not_installed_is_a_gap_only_if_its_call_changes() {
    let call = |size| format!("module \"m\" {{\n source = \"acme/m/aws\"\n size = {size}\n}}\n");
    assert!(answer(&change(&call("1"), &call("2"))).contains("module.m cannot be foreseen"));
    assert_eq!(answer(&change(&call("1"), &call("0 + 1"))), "cannot");
}

#[test]
fn a_module_that_is_fed_its_own_output_does_not_change_by_that() {
    let main = "module \"m\" {\n source = \"acme/m/aws\"\n policy = data.a_b.p.json\n}\n\
                data \"a_b\" \"p\" {\n on = module.m.arn\n}\n";
    assert!(!answer(&change(main, main)).contains("foreseen"));
    assert!(answer(&change(main, &main.replace(".json", ".text"))).contains("module.m cannot be foreseen"));
}

fn state(triggers: Value, tainted: bool) -> String {
    let resource =
        |name, instance| json!({ "mode": "managed", "type": "terraform_data", "name": name, "instances": [instance] });
    let attributes = json!({ "id": "k", "triggers_replace": { "value": triggers, "type": "string" } });
    let user =
        json!({ "attributes": { "id": "u" }, "dependencies": ["terraform_data.key"], "create_before_destroy": true });
    let resources = [
        resource("other", json!({ "attributes": { "id": "hunter2" } })),
        resource("key", json!({ "attributes": attributes, "status": tainted.then_some("tainted") })),
        resource("user", user),
    ];
    json!({ "version": 4, "terraform_version": "1.15.5", "serial": 1, "lineage": "l", "resources": resources })
        .to_string()
}

#[test]
fn a_state_is_compared_and_never_shown() {
    let main = key("triggers_replace = \"id-${terraform_data.other.id}\"", false);
    for (stored, tainted, expected) in [
        (json!("id-hunter2"), false, "cannot"),
        (json!("id-hunter2"), true, "cycles"),
        (json!("id-hunter2-old"), false, "cycles"),
        (json!("ID-hunter2"), false, "if terraform_data.key is replaced"),
        (json!({ "hunter2": 1 }), false, "cycles"),
    ] {
        let report = try_explain(&[&state(stored.clone(), tainted)], &[("main.tf", &main)], &options()).unwrap();
        assert!(answer(&report).contains(expected), "{stored}: {}", answer(&report));
        assert!(!tfknot::render(&report, Format::Json, &Style::default()).contains("hunter2"));
    }
}

fn warnings(before: &str, after: &str) -> String {
    let report = change(before, after);
    assert_eq!(answer(&report), "cannot");
    report.warnings.iter().map(|warning| warning.headline.to_string()).collect()
}

#[test]
fn a_shifted_list_is_a_warning() {
    let queues = |names: &str| {
        let block =
            "resource \"aws_sqs_queue\" \"q\" {\n count = length(local.names)\n name = local.names[count.index]\n}";
        format!("locals {{ names = split(\" \", \"{names}\") }}\n{block}")
    };
    let warning = warnings(&queues("red green blue"), &queues("green blue"));
    assert!(warning.contains("removed from local.names, so 2 objects will be destroyed"), "{warning}");
    assert_eq!(warnings(&queues("red green blue"), &queues("red green")), "");
    assert_eq!(warnings(&queues("red green"), &queues("red green blue")), "");

    let ignoring = |names| queues(names).replace("index]\n", "index]\n lifecycle { ignore_changes = [name] }\n");
    assert!(
        warnings(&ignoring("red green"), &ignoring("green")).contains("aws_sqs_queue.q[1] will be destroyed though")
    );

    // A user is renamed in place, so the last one goes in the stead of the first.
    let users = |names| queues(names).replace("aws_sqs_queue", "aws_iam_user");
    let warning = warnings(&users("red green blue"), &users("green blue"));
    assert!(warning.ends_with("aws_iam_user.q[2] will be destroyed though it is meant to stay"), "{warning}");
}

#[test]
fn a_for_each_that_is_keyed_by_position_shifts_too() {
    let queues = |keys: &str, names: &str| {
        format!(
            "locals {{ names = [{names}] }}\n\
             resource \"aws_sqs_queue\" \"q\" {{\n for_each = {{ {keys} }}\n name = each.value\n}}\n\
             resource \"aws_sqs_queue_policy\" \"p\" {{\n for_each = aws_sqs_queue.q\n queue_url = each.value.id\n}}\n"
        )
    };
    let warnings = |keys| change(&queues(keys, "\"red\", \"blue\""), &queues(keys, "\"blue\"")).warnings;
    for keys in [
        "for i, name in local.names : i => name",
        "for i, name in local.names : tostring(i) => name",
        "for i in range(length(local.names)) : i => local.names[i]",
    ] {
        let warning = warnings(keys).remove(0);
        assert!(warning.headline.contains("removed from local.names"), "{keys}");
        let moves: Vec<_> = warning.fixes[0].commands.iter().map(|words| words[3..].join(" ")).collect();
        let expected = ["aws_sqs_queue.q", "aws_sqs_queue_policy.p"]
            .map(|block| [(0, 2), (1, 0)].map(|(from, to)| format!("{block}[\"{from}\"] {block}[\"{to}\"]")));
        assert_eq!(moves, expected.concat(), "{keys}");
        assert!(warning.prevention.unwrap().summary.contains("not by position"));
    }
    // A name, and a number that is no position, stay with their item.
    assert!(warnings("for name in local.names : name => name").is_empty());
    assert!(warnings("for name in local.names : length(name) - 3 => name").is_empty());
}

/// The warning for a list that loses its first item, with a block that counts over it.
fn shift(first: &str, items: &str, argument: &str, others: &str) -> Finding {
    let revision = |items: String| {
        let block = format!("resource \"aws_ssm_parameter\" \"p\" {{\n count = length(local.all)\n {argument}\n}}");
        format!("locals {{ all = [{items}] }}\n{block}\n{others}")
    };
    change(&revision(format!("{first}, {items}")), &revision(items.into())).warnings.remove(0)
}

#[test]
fn an_item_is_named_only_where_it_is_harmless() {
    let told = |argument| format!("{:?}", shift("\"red\"", "\"hunter2\"", argument, "").fixes[0].summary);
    assert!(told("name = local.all[count.index]").contains("hunter2"));
    let secret = shift("\"red\"", "\"hunter2\"", "value = local.all[count.index]", "");
    assert!(!format!("{secret:?}").contains("hunter2"));
}

#[test]
fn moves_leave_out_what_goes_by_position_and_name_what_they_cannot_follow() {
    let others = "resource \"aws_sqs_queue\" \"zoned\" {\n count = length(local.all)\n name = [\"x\", \"y\", \"z\"][count.index]\n}\n\
                  resource \"a_b\" \"pairs\" {\n count = length(local.all) * 2\n}\n";
    let fix = shift("\"red\"", "\"green\", \"blue\"", "name = local.all[count.index]", others).fixes.remove(0);
    assert!(fix.commands.len() == 3 && fix.commands.iter().all(|words| words[3].starts_with("aws_ssm_parameter.p")));
    assert!(fix.notes.iter().any(|note| note.contains("leave out a_b.pairs")));
}

#[test]
fn moves_go_by_the_addresses_in_state_and_prevention_by_the_new_list() {
    let queues = |block: &str, names: &str| {
        let body = "count = length(local.names)\n name = local.names[count.index]";
        format!("locals {{ names = [{names}] }}\nresource \"aws_sqs_queue\" \"{block}\" {{\n {body}\n}}\n")
    };
    let moved = "moved {\n from = aws_sqs_queue.old\n to = aws_sqs_queue.new\n}";
    let report = change(&queues("old", "\"red\""), &(queues("new", "\"green\", \"red\"") + moved));
    let warning = &report.warnings[0];
    assert_eq!(warning.fixes[0].commands[0].join(" "), "terraform state mv aws_sqs_queue.old[0] aws_sqs_queue.old[1]");
    assert!(warning.prevention.as_ref().unwrap().snippet.as_ref().unwrap().contains("aws_sqs_queue.new[\"green\"]"));
}

#[test]
fn a_rename_without_a_moved_block_is_a_warning() {
    let subnet = |name: &str, more: &str| {
        format!("resource \"aws_subnet\" \"{name}\" {{\n cidr_block = \"10.0.0.0/24\"\n{more}\n}}\n")
    };
    let moved = "moved {\n from = aws_subnet.a\n to = aws_subnet.b\n}";
    assert!(warnings(&subnet("a", ""), &subnet("b", "")).contains("aws_subnet.a is now aws_subnet.b"));
    assert!(
        warnings(&subnet("a", ""), &subnet("a", "for_each = toset([\"x\"])")).contains("is now aws_subnet.a[\"x\"]")
    );
    assert_eq!(warnings(&subnet("a", ""), &(subnet("b", "") + moved)), "");
    assert_eq!(warnings(&subnet("a", ""), &subnet("a", "count = 1")), "");
    let import = "import {\n to = aws_subnet.b\n id = \"subnet-1\"\n}";
    assert!(warnings(&subnet("a", ""), &(subnet("b", "") + import)).contains("aws_subnet.a will be destroyed"));
    let region = "provider \"aws\" { alias = \"eu\" }";
    assert_eq!(warnings(&(subnet("a", "") + region), &(subnet("b", "provider = aws.eu") + region)), "");
    assert_eq!(warnings(&subnet("a", ""), &subnet("b", "").replace("10.0", "10.1")), "");
}

#[test]
fn creating_first_under_a_fixed_name_is_a_warning() {
    let group = |name: &str, version| {
        format!("resource \"aws_security_group\" \"g\" {{\n{name}\n description = \"v{version}\"\n {CBD}\n}}")
    };
    let fixed = "name = \"web\"";
    assert!(warnings(&group(fixed, 1), &group(fixed, 2)).contains("need the name that the old one still has"));
    assert_eq!(warnings(&group(fixed, 1), &group("name = \"web-2\"", 2)), "");
    assert_eq!(warnings(&group("name_prefix = \"web\"", 1), &group("name_prefix = \"web\"", 2)), "");
}

#[test]
fn a_prefix_leaves_out_the_ending_that_the_provider_adds() {
    for (name, prefix) in [
        ("\"jobs.fifo\"", "\"jobs-\""),
        ("\"${var.a}.fifo\"", "substr(trimsuffix(\"${var.a}.fifo\", \".fifo\"), 0, 49)"),
    ] {
        let queue = |version| {
            let lifecycle = "lifecycle {\n create_before_destroy = true\n replace_triggered_by = [terraform_data.v]\n}";
            format!(
                "variable \"a\" {{}}\nresource \"terraform_data\" \"v\" {{ input = {version} }}\n\
                 resource \"aws_sqs_queue\" \"q\" {{\n name = {name}\n fifo_queue = true\n {lifecycle}\n}}"
            )
        };
        let edited = change(&queue(1), &queue(2)).warnings[0].fixes[0].edits[0].edited();
        assert!(edited.contains(&format!("name_prefix = {prefix}\n")), "{edited}");
    }
}

#[test]
fn commands_carry_the_variables_and_never_their_values() {
    let (before, after) = (key("triggers_replace = 1", true), key("triggers_replace = 2", false));
    let variables = vec![
        Variable::File { path: "./envs/prod.tfvars".into(), bytes: Vec::new() },
        Variable::Argument { name: "unset".into(), value: "hunter2".into() },
    ];
    let targeted = |options| {
        let fixes = change_with(&before, &after, &[], options).findings.remove(0).fixes;
        fixes.into_iter().find(|fix| !fix.commands.is_empty()).unwrap()
    };
    let given = targeted(Options { earlier_variables: variables.clone(), variables, ..options() });
    assert_eq!(given.commands[0][2..4].join(" "), "-var-file=envs/prod.tfvars -var=<unset as in your own command>");
    assert!(targeted(options()).notes.iter().any(|note| note.contains("-var-file options that your own command has")));
}
