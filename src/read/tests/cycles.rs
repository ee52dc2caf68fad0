use super::{cycles, read};
use crate::model::clues::Order;
use crate::terraform::release::Tool;

const PAIR: &str = "aws_vpc.a|aws_eip.b";

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(cycles(text), [expected], "{text}");
}

#[test]
fn marks_around_an_error_are_no_part_of_its_names() {
    for text in [
        "Error: Cycle: aws_vpc.a, aws_eip.b",
        "`Error: Cycle: aws_vpc.a, aws_eip.b`",
        "```Error: Cycle: aws_vpc.a, aws_eip.b```",
        "**Error: Cycle: aws_vpc.a, aws_eip.b**",
        "Error: Cycle: `aws_vpc.a`, `aws_eip.b`",
        "<code>Error: Cycle: aws_vpc.a, aws_eip.b</code>",
        "It says \"Error: Cycle: aws_vpc.a, aws_eip.b\", and stops.",
        "We got Error: Cycle: aws_vpc.a, aws_eip.b. What now?",
        "╷ │ Error: Cycle: aws_vpc.a, aws_eip.b │ │ ╵",
        "Γò╖\nΓöé Error: Cycle: aws_vpc.a,\nΓöé aws_eip.b\nΓöé \nΓò╡",
        "[31m│[0m [0m[1m[31mError: [0m[0m[1mCycle: aws_vpc.a, aws_eip.b[0m",
        "Error: Cycle: aws\\_vpc.a, aws\\_eip.b",
        "Error: Cycle aws_vpc.a,aws_eip.b",
        "Error: Cycle: aws_vpc.a -> aws_eip.b -> aws_vpc.a",
        "Error: Cycle:\n\naws_vpc.a,\n\naws_eip.b",
        "// Cycle: aws_vpc.a,\n// aws_eip.b\n//\n// So it is split.",
        "#   Error: Cycle: aws_vpc.a,\n# aws_eip.b",
        "Error: Cycle: aws_vpc.a,<br>aws_eip.b<br>",
        "Error: Cycle: aws_vpc.a (network/Main), aws_eip.b (network/Nat)",
        "Error: Cycle:\n- aws_vpc.a\n- aws_eip.b",
        "Error: 1 error occurred:\n\t* Cycle: aws_vpc.a, aws_eip.b\n\n",
        "::error::Error: Cycle: aws_vpc.a, aws_eip.b%0A%0A",
        r#"fatal: [web]: FAILED! => {"msg": "\nError: Cycle: aws_vpc.a, aws_eip.b\n\n", "rc": 1}"#,
        r#"    "summary": "Cycle: aws_vpc.a, aws_eip.b","#,
    ] {
        check(text, PAIR);
    }
}

#[test]
fn text_after_a_list_is_no_name() {
    for after in [
        "hunter2",
        "token=abc.def",
        "db.example.com",
        "secrets.tfvars",
        "aws_instance.web: Refreshing state... [id=i-1]",
        "aws_instance.web will be created",
        "Releasing state lock. This may take a few moments...",
        "one, two, three",
        "(see above)",
        "[id=hunter2]",
        "--------",
        "...",
        "17",
        "make: *** [plan] Error 1",
    ] {
        check(&format!("Error: Cycle: aws_vpc.a, aws_eip.b\n{after}\n"), PAIR);
        check(&format!("Error: Cycle: aws_vpc.a, aws_eip.b\n\n{after}\n"), PAIR);
        check(&format!("Error: Cycle:\n  aws_vpc.a\n  aws_eip.b\n{after}\n"), PAIR);
        check(&format!("Error: Cycle: aws_vpc.a, aws_eip.b,\n{after}\n"), &format!("{PAIR}|..."));
        check(&format!("Error: Cycle: aws_vpc.a, aws_eip.b, aws_lb.\n{after}\n"), &format!("{PAIR}|..."));
    }
}

#[test]
fn a_list_that_is_cut_off_keeps_its_whole_names() {
    for ending in [
        ",",
        ", ...",
        ", …",
        " ...",
        ", [...]",
        ", aws_l",
        ", aws_lb.ma...",
        ", aws_lb.main (destr",
        ", aws_lb.main[\"x, y",
        ", module.net",
        ", module.net.data.aws_ami",
        ", provider[\"registry.terr",
        ", and 40 more",
    ] {
        check(&format!("Error: Cycle: aws_vpc.a, aws_eip.b{ending}\n"), &format!("{PAIR}|..."));
    }
    check("Error: Cycle: local.a (expand), aws_eip.b, local.lo", "local.a (expand)|aws_eip.b|...");
    check("Error: Cycle: aws_vpc.a (destroy)", "aws_vpc.a (destroy)|...");
}

#[test]
fn names_after_a_hole_count() {
    for hole in [", ..., ", ", ... ", ",\n...\n", ", <snip>, ", ", [200 more], ", ", (...), ", ",\n<lots of: a, b>\n"] {
        check(&format!("Error: Cycle: aws_vpc.a{hole}aws_eip.b"), &format!("{PAIR}|..."));
    }
    check("Error: Cycle: ..., aws_vpc.a, aws_eip.b", &format!("{PAIR}|..."));
}

#[test]
fn unusual_names_are_kept_as_printed() {
    for name in [
        r#"a_b.c["x, y (destroy)\"q\\ é$${z}\n"] (destroy)"#,
        r#"a_b.c["Error: x"]"#,
        "module.m.var.x (expand, reference)",
        "var.x(input)",
        "module.m (expanded)",
        "module.m.provider.aws.east",
        "provisioner.local-exec",
        "a_b.c.0 (destroy)",
        "a_b.c #1",
        "a_b.c (deposed #0)",
        "a_b.c (later)",
        "(execute checks)",
        "module.***.a_b.c",
        "module.<name>.a_b.c",
        "module.[redacted].a_b.c[key]",
        "a_b.{ NAME }",
        r#"a_b.tier<hidden>["<hidden>"]"#,
        "action.a_b.c triggered by a_b.d[0] (apply - before)",
    ] {
        check(&format!("Error: Cycle: aws_vpc.a, {name}, aws_eip.b"), &format!("aws_vpc.a|{name}|aws_eip.b"));
        check(&format!("Error: Cycle: aws_vpc.a, {name}\n"), &format!("aws_vpc.a|{name}"));
    }
    check("Cycle: aws_vpc.a (net/a) (destroy), aws_eip.b", "aws_vpc.a (destroy)|aws_eip.b");
    check("Error: Cycle:\n  aws_vpc.a\n  (execute checks)\n  aws_eip.b", "aws_vpc.a|(execute checks)|aws_eip.b");
    check("Cycle: module.m.plan-destroy, aws_vpc.a", "module.m.plan-destroy|aws_vpc.a");
}

#[test]
fn damage_by_web_pages_is_undone() {
    let whole = r#"provider["example.com/acme/dns"]|aws_eip.b"#;
    check("Error: Cycle: provider[“example.com/acme/dns”], aws_eip.b", whole);
    check("Error: Cycle: provider[&quot;example.com/acme/dns&quot;], aws_eip.b", whole);
    check(r#"Error: Cycle: provider[\"example.com/acme/dns\"], aws_eip.b"#, whole);
    check(r#"Error: Cycle: provider["[example.com/acme/dns](http://example.com/acme/dns)"], aws_eip.b"#, whole);
    check(r#""Error: Cycle: provider["example.com/acme/dns"], aws_eip.b""#, whole);
    check("Error: Cycle: a_b.c[“x”], a_b.c[“y”]", r#"a_b.c["x"]|a_b.c["y"]"#);
    check("Error: Cycle: aws_v      pc.a, aws_eip.b", PAIR);
    check("Error: Cycle: aws_vpc.a, aws_eip.long-\nname", "aws_vpc.a|aws_eip.long-name");
}

#[test]
fn a_single_wrap_inside_the_last_name_needs_a_sign() {
    check("│ Error: Cycle: aws_vpc.a, aws_eip.ma\nin\n│\n╵", "aws_vpc.a|aws_eip.main");
    let long = format!("aws_vpc.{}", "a".repeat(46));
    check(&format!("Error: Cycle: {long}a, aws_eip.m\nain"), &format!("{long}a|aws_eip.main"));
    check(&format!("Error: Cycle: {long}, aws_eip.m\nain_ip"), &format!("{long}|aws_eip.main_ip"));
    check(&format!("Error: Cycle: {long}, aws_eip.m\ndone"), &format!("{long}|aws_eip.m"));
}

#[test]
fn an_arrow_always_ends_a_name() {
    check("Error: Cycle: module.net -> module.app -> module.net", "module.net|module.app");
    check("Error: Cycle: module.net → aws_eip.b", "module.net|aws_eip.b");
}

#[test]
fn a_key_gets_a_space_back_only_where_words_were_wrapped() {
    check("Error: Cycle: aws_vpc.a, aws_eip.b[\"GET\n/ping\"]", "aws_vpc.a|aws_eip.b[\"GET /ping\"]");
    let long = format!("aws_vpc.{}", "a".repeat(131));
    check(&format!("Error: Cycle: {long}, aws_eip.b[\"no\nrth\"]"), &format!("{long}|aws_eip.b[\"north\"]"));
}

#[test]
fn a_list_cut_off_in_its_first_name_is_still_an_error() {
    assert_eq!(read("* Cycle: module.net.mod").diagnostics[0].problem, crate::model::clues::Problem::CycleWithoutNames);
}

#[test]
fn the_layout_tells_the_order() {
    let order = |text: &str| read(text).cycles[0].order;
    assert_eq!(order("Error: Cycle: local.bb,\nlocal.a"), Order::Reversed);
    assert_eq!(order("│ Error: Cycle:\n│   local.a\n│   local.bb\n│ \n╵"), Order::Rotated);
    assert_eq!(order(r#"{"valid":false,"diagnostics":[{"summary":"Cycle:\n  local.a\n  local.bb"}]}"#), Order::Rotated);
    assert_eq!(order("Error: Cycle:\n  local.bb\n  local.a"), Order::Unknown);
}

#[test]
fn repeats_count_once() {
    let text = "Error: Cycle: aws_vpc.a, aws_eip.b, aws_lb.ma\n\n\
                Error: Cycle: aws_vpc.a, aws_eip.b, aws_lb.main (destroy deposed 0000aaaa)\n\
                Error: Cycle: local.x, local.y Error: Cycle: local.y, local.x\n\
                Error: Cycle: aws_lb.main (destroy deposed 1111bbbb), aws_eip.b, aws_vpc.a\n\
                Error: Cycle: aws_vpc.a, aws_eip.b, ...\n";
    assert_eq!(cycles(text), ["aws_vpc.a|aws_eip.b|aws_lb.main (destroy deposed 0000aaaa)", "local.x|local.y"]);
}

#[test]
fn other_uses_of_the_word_are_no_cycle() {
    for text in
        ["Billing Cycle: 1.5, 2.5", "LifeCycle: a.b, c.d", "  + note = \"Error: Cycle: a.b, c.d\"", "Cycle: none"]
    {
        assert!(cycles(format!("{text}\n\nError: something else")).is_empty(), "{text}");
    }
}

#[test]
fn names_give_opentofu_away() {
    assert_eq!(read(r#"Cycle: a_b.c, provider["registry.opentofu.org/hashicorp/aws"]"#).tool, Some(Tool::OpenTofu));
    assert_eq!(read("Cycle: a_b.c, var.x (expand, reference)").tool, Some(Tool::OpenTofu));
    assert_eq!(read("Cycle: a_b.c, var.x").tool, None);
}
