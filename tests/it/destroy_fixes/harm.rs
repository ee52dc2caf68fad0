//! What a fix does on its way, and which fix comes first for that.

use serde_json::{Value, json};
use tfknot::report::{Cause, Certainty, Checked, Finding};
use tfknot::{Options, Report};

use super::{CREATES_FIRST, commands};
use crate::support::{cycle, explain, try_explain};

/// One object: its address, its attributes and what it depends on. An `!` after the address marks
/// `create_before_destroy`.
type Object = (String, Value, Vec<String>);

fn object(address: &str, attributes: Value, dependencies: &[&str]) -> Object {
    (address.to_owned(), attributes, dependencies.iter().map(|it| it.to_string()).collect())
}

fn state(objects: &[Object]) -> String {
    let resource = |(address, attributes, dependencies): &Object| {
        let mut words = address.split(['.', '[', ']', '!']);
        let (kind, name, key) = (words.next(), words.next(), words.next().and_then(|it| it.parse::<u32>().ok()));
        let instance = json!({
            "index_key": key, "attributes": attributes, "dependencies": dependencies,
            "create_before_destroy": address.ends_with('!'),
        });
        json!({ "mode": "managed", "type": kind, "name": name, "instances": [instance] })
    };
    json!({ "version": 4, "terraform_version": "1.9.8", "resources": Vec::from_iter(objects.iter().map(resource)) })
        .to_string()
}

fn first(pastes: &[&str], configuration: &str) -> Finding {
    explain(pastes, &[("main.tf", configuration)]).findings.remove(0)
}

/// A target group is replaced while a listener stays on it, and a removed dependent closes the loop.
fn replaced_target_group(name: &str) -> Finding {
    let group = "aws_lb_target_group.web";
    let state = state(&[
        object("aws_lb_target_group.web!", json!({ "id": "arn:group", "name": "storefront", "port": 80 }), &[]),
        object(
            "aws_lb_listener.web",
            json!({ "id": "l", "default_action": [{ "target_group_arn": "arn:group" }] }),
            &[group],
        ),
        object("a_b.probe!", json!({ "id": "p" }), &[group]),
    ]);
    let configuration = format!(
        "resource \"aws_lb_target_group\" \"web\" {{\n  name = {name}\n  port = 8080\n}}\nresource \"aws_lb_listener\" \
         \"web\" {{\n  default_action {{\n    target_group_arn = {group}.arn\n  }}\n}}\nvariable \"name\" {{}}\n"
    );
    first(&[&format!("Error: Cycle: a_b.probe (destroy), {group} (destroy), {group}"), &state], &configuration)
}

#[test]
fn deleting_what_is_in_use_comes_last_and_is_said_first() {
    let fixes = replaced_target_group("\"shop\"").fixes;
    assert_eq!(fixes[0].summary, "Add create_before_destroy to aws_lb_target_group.web.");
    assert!(fixes.len() > 1 && fixes[0].notes.iter().any(|note| note.starts_with("It keeps your change")));
    for fix in &fixes[1..] {
        let (_, harm) = fix.summary.split_once(", but this ").expect("a harm");
        assert!(harm.contains("aws_lb_target_group.web while") && harm.contains("still use"), "{harm}");
    }
}

#[test]
fn a_name_that_stays_becomes_a_prefix_of_a_valid_length() {
    for (name, prefix) in [("\"storefront\"", "\"storef\""), ("var.name", "substr(var.name, 0, 6)")] {
        let edited = replaced_target_group(name).fixes[0].edits[0].edited();
        assert!(edited.contains(&format!("name_prefix = {prefix}\n")), "{edited}");
        assert!(edited.contains("create_before_destroy = true"), "{edited}");
    }
}

#[test]
fn what_has_no_name_can_still_meet_its_old_object() {
    for (kind, stored, arguments, clashes) in [
        ("aws_subnet", json!({ "cidr_block": "10.0.1.0/24" }), "cidr_block = \"10.0.1.0/24\"", true),
        ("aws_subnet", json!({ "cidr_block": "10.0.1.0/24" }), "cidr_block = \"10.0.2.0/24\"", false),
        ("aws_security_group_rule", json!({ "cidr_blocks": ["a", "b"] }), "cidr_blocks = [\"b\", \"c\"]", true),
        ("acme_entry", json!({ "id": "store/web", "key": "web" }), "key = \"web\"", true),
        ("acme_entry", json!({ "id": "e-0a1b", "key": "web" }), "key = \"web\"", false),
        ("aws_security_group_rule", json!({ "cidr_blocks": ["a"] }), "cidr_blocks = [\"c\"]", false),
        (
            "aws_iam_user_policy_attachment",
            json!({ "user": "u", "policy_arn": "p" }),
            "user = \"u\"\npolicy_arn = \"p\"",
            true,
        ),
        (
            "aws_iam_user_policy_attachment",
            json!({ "user": "u", "policy_arn": "p" }),
            "user = \"u\"\npolicy_arn = \"q\"",
            false,
        ),
    ] {
        let it = format!("{kind}.it");
        let state = state(&[object(&it, stored, &[]), object("a_b.probe!", json!({ "id": "p" }), &[&it])]);
        let error = format!("Error: Cycle: a_b.probe (destroy), {it} (destroy), {it}");
        let fixes = first(&[&error, &state], &format!("resource \"{kind}\" \"it\" {{\n{arguments}\n}}\n")).fixes;
        let rank = fixes.iter().position(|fix| fix.summary.starts_with("Add create_before_destroy")).unwrap();
        assert_eq!((rank > 0, fixes[rank].summary.contains("a duplicate of")), (clashes, clashes), "{arguments}");
    }
}

#[test]
fn a_target_takes_along_the_user_of_what_it_replaces() {
    let state = state(&[
        object("a_b.route", json!({ "id": "route-1" }), &[]),
        object("a_b.release", json!({ "id": "release-1" }), &["a_b.route"]),
        object("a_b.stage", json!({ "id": "stage-1", "release": "release-1" }), &["a_b.release", "a_b.route"]),
    ]);
    let error = "Error: Cycle: a_b.route (destroy), a_b.release, a_b.stage, a_b.release (destroy deposed 9bea10a0)";
    let configuration = format!(
        "resource \"a_b\" \"release\" {{\n{CREATES_FIRST}}}\nresource \"a_b\" \"stage\" {{\n release = a_b.release.id\n}}\n"
    );
    let finding = first(&[error, &state], &configuration);
    assert_eq!(commands(&finding.fixes[0]), ["terraform apply -target=a_b.release -target=a_b.stage"]);
    assert_eq!(finding.headline, "create_before_destroy holds for a_b.release, but not for a_b.route");
}

#[test]
fn a_leftover_is_among_what_a_fix_destroys() {
    let fixes = super::fixes("leftover-deposed");
    assert!(fixes.iter().all(|fix| fix.destroys.iter().any(|object| object.contains("deposed"))), "{fixes:#?}");
}

/// The first of `length` items has left a list, and a removed dependent closes the loop.
fn shifted(length: usize, count: &str, declaration: impl Fn(String) -> String) -> Finding {
    let item = |at| {
        object(
            &format!("terraform_data.item[{at}]!"),
            json!({ "id": format!("id{at}"), "triggers_replace": { "value": format!("name-{at}"), "type": "string" } }),
            &[],
        )
    };
    let mut objects: Vec<Object> = (0..length).map(item).collect();
    objects.push(object("a_b.probe!", json!({ "id": "p" }), &["terraform_data.item"]));
    let steps = (0..length - 1).map(|at| format!(", terraform_data.item[{at}], terraform_data.item[{at}] (destroy)"));
    let names = json!(Vec::from_iter((1..length).map(|at| format!("name-{at}")))).to_string();
    let configuration = format!(
        "{}\nresource \"terraform_data\" \"item\" {{\n count = {count}\n triggers_replace = local.names[count.index]\n}}\n",
        declaration(names)
    );
    first(
        &[&format!("Error: Cycle: a_b.probe (destroy){}", String::from_iter(steps)), &state(&objects)],
        &configuration,
    )
}

fn as_local(names: String) -> String {
    format!("locals {{\n names = {names}\n}}")
}

#[test]
fn a_shift_is_found_through_any_count() {
    for count in ["length(local.names)", "max(length(local.names), 1)", "length(compact(local.names)) * 1", "2"] {
        let finding = shifted(3, count, as_local);
        assert_eq!(
            (cycle(&finding).cause, finding.certainty),
            (Some(Cause::IndexShift), Certainty::Derived),
            "{count}"
        );
        assert_eq!(finding.fixes[0].destroys, ["a_b.probe", "terraform_data.item[0]"], "{count}");
        assert!(finding.fixes[1..].iter().all(|fix| fix.summary.contains("which only moved")), "{count}");
    }
}

#[test]
fn a_thousand_moves_are_still_checked() {
    let fix = shifted(1000, "length(local.names)", as_local).fixes.remove(0);
    assert_eq!((fix.commands.len(), fix.checked), (1000, Checked::Graph));
}

#[test]
fn moves_that_rest_on_a_default_say_so_and_are_not_checked() {
    let as_default = |names| format!("variable \"names\" {{\n default = {names}\n}}\n{}", as_local("var.names".into()));
    let finding = shifted(3, "length(local.names)", as_default);
    assert_eq!((finding.certainty, finding.fixes[0].checked), (Certainty::Inferred, Checked::None));
    assert!(finding.fixes[0].assumption.as_ref().unwrap().contains("var.names has its default"));
}

#[test]
fn a_renamed_block_is_moved() {
    let state = state(&[
        object("aws_sqs_queue.old", json!({ "id": "queue-1", "name": "orders" }), &[]),
        object("a_b.user", json!({ "id": "user-1", "queue": "queue-1" }), &["aws_sqs_queue.old"]),
    ]);
    let error = "Error: Cycle: a_b.user, a_b.user (destroy deposed 4be1d207), aws_sqs_queue.old (destroy)";
    let configuration = format!(
        "resource \"aws_sqs_queue\" \"new\" {{\n name = \"orders\"\n}}\nresource \"a_b\" \"user\" {{\n queue = \
         aws_sqs_queue.new.id\n{CREATES_FIRST}}}\n"
    );
    let finding = first(&[error, &state], &configuration);
    assert_eq!(finding.headline, "no moved block says that aws_sqs_queue.old is now aws_sqs_queue.new");
    assert!(finding.fixes[0].edits[0].edited().contains("from = aws_sqs_queue.old\n  to   = aws_sqs_queue.new"));

    let without_state = first(&[error], &configuration).fixes;
    assert_eq!(commands(&without_state[0]), ["terraform apply -target=a_b.user"]);
    assert!(without_state.iter().all(|fix| !fix.summary.starts_with("Add")), "a block that is gone cannot be edited");
}

#[test]
fn a_cut_off_paste_gets_a_request_for_more_before_any_command() {
    let paste = "Error: Cycle: a_b.one[0], a_b.one[1] (destroy), a_b.two[0] (destroy deposed 4be1d207), a_b.thr...";
    let fix = explain(&[paste], &[]).findings.remove(0).fixes.remove(0);
    assert!(fix.commands.is_empty() && fix.summary.contains("the whole error"), "{}", fix.summary);
}

#[test]
fn a_rough_guess_is_not_taken_for_a_reversed_dependency() {
    let paste = "* Cycle: module.b.a_b.name (destroy), module.a.c_d.host (destroy), module.a.c_d.host, \
                 module.a.output.ips, module.b.var.ips";
    let finding = explain(&[paste], &[]).findings.remove(0);
    assert!(!finding.headline.contains("state") && finding.fixes[0].commands.is_empty(), "{finding:#?}");
}

#[test]
fn a_paste_gets_no_destroy_of_what_a_new_object_waits_on() {
    let paste = "Error: Cycle: a_b.profile[0], a_b.template[0], a_b.suffix[0] (destroy), a_b.template[0] (destroy \
                 deposed 7c1e90ab), a_b.helper[0] (destroy), a_b.group[0]";
    let fixes = explain(&[paste], &[]).findings.remove(0).fixes;
    assert!(commands(&fixes[0])[0].starts_with("terraform apply -target="), "{fixes:#?}");
    assert!(fixes.iter().flat_map(commands).all(|command| !command.contains("destroy")), "{fixes:#?}");
}

#[test]
fn an_inherited_setting_names_its_source_and_a_destroy_wait_its_line() {
    let state = state(&[object("a_b.base", json!({}), &[]), object("a_b.middle", json!({}), &["a_b.base"])]);
    let error = "Error: Cycle: a_b.base (destroy), a_b.middle, a_b.middle (destroy deposed 4be1d207)";
    let configuration = format!(
        "resource \"a_b\" \"base\" {{\n count = 0\n}}\nresource \"a_b\" \"middle\" {{\n x = one(a_b.base[*].id)\n}}\n\
         resource \"a_b\" \"top\" {{\n x = a_b.middle.id\n{CREATES_FIRST}}}\n"
    );
    let finding = first(&[&error.replace("base (", "base[0] ("), &state], &configuration);
    assert!(finding.explanation[0].contains("a_b.middle inherits the setting from a_b.top"), "{finding:#?}");
    let lines = cycle(&finding).edges.iter().flat_map(|edge| &edge.locations).map(|at| at.line);
    assert_eq!(Vec::from_iter(lines), [5, 5]);
}

/// In each of 30 pairs, a reference was turned round.
fn many_cycles(options: &Options) -> Report {
    let each = |text: &dyn Fn(usize) -> String| String::from_iter((0..30).map(text));
    let pair = |at| {
        [
            object(&format!("a_b.a{at}"), json!({}), &[]),
            object(&format!("a_b.b{at}"), json!({}), &[&format!("a_b.a{at}")]),
        ]
    };
    let errors = each(&|at| format!("Error: Cycle: a_b.b{at} (destroy), a_b.a{at} (destroy)\n\n"));
    let configuration = each(&|at| {
        format!("resource \"a_b\" \"a{at}\" {{\n x = a_b.b{at}.id\n}}\nresource \"a_b\" \"b{at}\" {{\n}}\n")
    });
    try_explain(&[&errors, &state(&Vec::from_iter((0..30).flat_map(pair)))], &[("main.tf", &configuration)], options)
        .unwrap()
}

#[test]
fn each_of_many_cycles_gets_its_own_checked_fix_until_time_is_up() {
    let patient = Options { time_limit: std::time::Duration::from_secs(600), ..Options::default() };
    for (at, finding) in many_cycles(&patient).findings.iter().enumerate() {
        let fix = &finding.fixes[0];
        assert_eq!(commands(fix), [format!("terraform apply -target=a_b.b{at}")]);
        assert_eq!((fix.checked, fix.replaces.len()), (Checked::Graph, 2));
    }
    let hurried = many_cycles(&Options { time_limit: std::time::Duration::ZERO, ..Options::default() });
    assert!(hurried.findings.iter().all(|finding| finding.fixes[0].notes[0].starts_with("Time ran out")));
}

#[test]
fn a_list_shortened_by_hand_is_the_configurations_cycle() {
    let configuration = "locals {\n a = local.b\n b = local.c\n c = local.a\n}\n";
    let report = explain(&["Error: Cycle: local.a (expand), local.b (expand)"], &[("main.tf", configuration)]);
    assert_eq!((cycle(&report.findings[0]).nodes.len(), report.gaps.len()), (3, 0), "{:?}", report.gaps);
}
