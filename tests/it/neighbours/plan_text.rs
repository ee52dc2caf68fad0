//! Plan text as people paste it.

use super::{assert_not_explained, only, replacement, replacement_of};
use crate::support::explain;

const PLAN: &str = r#"Terraform will perform the following actions:

  # module.search["a b"].google_container_node_pool.pool must be replaced
-/+ resource "google_container_node_pool" "pool" {
      ~ id   = "projects/p/pools/one" -> (known after apply)
        name = "say = this -> # forces replacement"
      ~ tags = [
          - "old",
        ]

      ~ node_config {
          ~ machine_type = "e2-small" -> "e2-large" # forces replacement
            # (4 unchanged attributes hidden)
        }
      ~ zones = [
          - "a",
        ] -> (known after apply) # forces replacement
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;

fn assert_read(text: &str) {
    let finding = only(&[text], &[]);
    let found = replacement(&finding);
    assert_eq!(found.address.as_deref(), Some(r#"module.search["a b"].google_container_node_pool.pool"#), "{text}");
    assert_eq!(found.attributes, ["node_config.machine_type", "zones"], "{text}");
    assert_eq!((found.cause, found.creates_first), ("changed", Some(false)), "{text}");
}

fn each_line(change: impl Fn(&str) -> String) -> String {
    PLAN.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn indentation_and_spacing_may_be_lost() {
    assert_read(PLAN);
    assert_read(&each_line(|line| line.trim().to_owned()));
    assert_read(&each_line(|line| format!("{line}\n")));
    assert_read(&each_line(|line| format!("    {line}\r")));
}

#[test]
fn lines_may_be_wrapped_anywhere() {
    for width in 48..80 {
        let pieces =
            |line: &str| line.as_bytes().chunks(width).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n");
        assert_read(&each_line(pieces));
        let words =
            textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        assert_read(&each_line(|line| {
            // A wrap that takes the space out of a key looks just like one that splits a word.
            let words = words.clone().word_separator(textwrap::WordSeparator::AsciiSpace);
            textwrap::fill(&line.replace("a b", "a_b"), words).replace("a_b", "a b")
        }));
    }
}

#[test]
fn symbols_may_be_moved_to_the_margin() {
    assert_read(&each_line(|line| match line.trim_start().split_at_checked(2) {
        Some((symbol @ ("~ " | "- "), rest)) => {
            format!("{}{}{rest}", symbol.replace('~', "!"), &line[..line.len() - rest.len() - 2])
        }
        _ => line.to_owned(),
    }));
}

#[test]
fn line_ends_may_be_lost() {
    let change = PLAN.split_once("\n\n").unwrap().1;
    assert_read(&change.split_whitespace().collect::<Vec<_>>().join(" "));
}

#[test]
fn characters_that_a_forum_swapped_are_put_back() {
    assert_read(&PLAN.replace('"', "&quot;").replace('>', "&gt;"));
    assert_read(&PLAN.replace(" \"", " “").replace("[\"", "[“").replace('"', "”").replace("->", "→"));
    assert_read(&PLAN.replace("~ machine_type", "**~ machine_type").replace("~ zones", "~zones"));
    assert_read(&PLAN.replace("~ machine_type", "• machine_type"));
}

#[test]
fn a_header_may_follow_other_text_or_lack_its_symbol() {
    let change = PLAN.split_once("\n\n").unwrap().1.trim_start();
    for before in ["`", "```  ", "It says: ", "##"] {
        assert_read(&format!("{before}{change}"));
    }
    assert_read(&PLAN.replace(" must be", " (stack/pool) must be"));
    assert_read(&PLAN.split_whitespace().collect::<Vec<_>>().join(" "));
    for paste in ["a_b.c is tainted, so must be replaced", "a_b.c (new resource required)"] {
        assert_eq!(replacement(&only(&[paste], &[])).address.as_deref(), Some("a_b.c"));
    }
}

#[test]
fn marked_lines_are_found_among_other_text() {
    for paste in [
        "Why `~ size = 1 -> 2 # forces replacement` and `+ zone = 3 # forces replacement` each time?",
        "job 7:   ~ size = 1 -> 2 # forces replacement\njob 7:   + zone = 3 # forces replacement",
        "#   ~ size = 1 -> 2 # forces replacement\n#   + zone = 3 # forces replacement",
        "~ size = 1 -> 2 # forces replacement ~ id = 1 -> (known after apply) + zone = 3 # forces replacement",
        r#"-/+ a_b.c (new resource required) size: "1" => "2" (forces new resource) zone: "" => "3" (forces new resource)"#,
    ] {
        assert_eq!(replacement(&only(&[paste], &[])).attributes, ["size", "zone"], "{paste}");
    }
}

#[test]
fn what_follows_an_ellipsis_may_belong_to_another_resource() {
    let line = "      ~ size = 1 -> 2 # forces replacement\n";
    let updated = format!("  # a_b.c will be updated in-place\n  ~ resource \"a_b\" \"c\" {{\n...\n{line}");
    assert_eq!(replacement(&only(&[&updated], &[])).address, None);
    let two = format!("  # a_b.c must be replaced\n...\n-/+ resource \"a_b\" \"d\" {{\n{line}");
    assert!(replacement(replacement_of(&explain(&[&two], &[]), "a_b.c")).attributes.is_empty());
    assert_eq!(replacement(&only(&[&two.replace("\"d\"", "\"c\"")], &[])).attributes, ["size"]);
}

#[test]
fn what_follows_a_heredoc_is_read() {
    let heredoc = "      ~ script = <<-EOT\n          - a = 1 # forces replacement\n        EOT\n      ~ tags";
    assert_read(&PLAN.replace("      ~ tags", heredoc));
}

#[test]
fn closing_brackets_may_be_left_out() {
    assert_read(&PLAN.replace("\"old\",\n        ]", "\"old\",\n..."));
}

#[test]
fn a_plan_may_be_cut_off_anywhere() {
    let marked = PLAN.find("\"e2-large\" # forces replacement").unwrap() + 31;
    for end in marked..PLAN.len() {
        assert_eq!(replacement(&only(&[&PLAN[..end]], &[])).attributes[0], "node_config.machine_type");
    }
}

#[test]
fn one_line_is_enough() {
    for (line, attribute) in [
        ("~ size = 1 -> 2 # forces replacement\nWhy is this?", "size"),
        ("size = 1 -> 2 # forces replacement", "size"),
        ("~ disk \"boot\" {\n    ~ size = 1 -> 2 # forces replacement", "disk.boot.size"),
        ("~ key = \"AAAA... -> \"BBBB\" # forces replacement", "key"),
        ("disk.0.size: \"1\" => \"2\" (forces new resource)", "disk.size"),
    ] {
        let finding = only(&[line], &[]);
        assert_eq!(replacement(&finding).address, None);
        assert_eq!(replacement(&finding).attributes, [attribute]);
    }
}

#[test]
fn drift_is_no_action() {
    let drift =
        "  # a_b.c has changed\n  ~ resource \"a_b\" \"c\" {\n      ~ x = 1 -> 2 # forces replacement\n    }\n\n";
    assert_read(&format!("{drift}{PLAN}"));
}

#[test]
fn each_plan_in_a_log_is_read_and_a_repeat_is_told_once() {
    let other = PLAN.replace("module.search[\"a b\"].", "");
    let report = explain(&[&format!("{PLAN}{other}{PLAN}")], &[]);
    assert_eq!(report.findings.len(), 2);
    replacement_of(&report, "google_container_node_pool.pool");
}

#[test]
fn lists_diffs_and_prose_are_no_plans() {
    assert_not_explained("- aws_instance.web\n+ aws_instance.db\n- size = 1\n+ size = 2\n");
    assert_not_explained("Changing the size forces replacement\n# forces replacement\nthe disk must be replaced\n");
}

#[test]
fn a_plan_that_replaces_nothing_is_healthy() {
    let plan = "Terraform will perform the following actions:\n\n  + a_b.c\n      id: <computed>\n\n\
                Plan: 1 to add, 0 to change, 0 to destroy.\n";
    assert!(explain(&[plan], &[]).findings.is_empty());
}

#[test]
fn opentofus_forgets_are_no_replacements_and_lose_nothing() {
    let plan = "Resource actions are indicated with the following symbols:\n-/+ destroy and then create replacement\n\
                ./+ forget and then create replacement\n  . forget\n\nOpenTofu will perform the following actions:\n\n  \
                # a_b.c must be replaced - older instance will not be destroyed (lifecycle.destroy = false)\n\
                ./+ resource \"a_b\" \"c\" {\n      ~ size = 1 -> 2 # forces replacement\n    }\n\n  \
                # a_b.d will be removed from the OpenTofu state but will not be destroyed\n  . resource \"a_b\" \"d\" {\n    \
                id = \"1\"\n}\n\nPlan: 1 to add, 0 to change, 0 to destroy, 2 to forget.\n";
    assert!(!format!("{:?}", super::only(&[plan], &[])).contains("is lost"));
    let opened = r#"{"format_version":"1.2","planned_values":{},
        "resource_changes":[{"address":"ephemeral.a_b.c","change":{"actions":["open"]}}]}"#;
    assert!(crate::support::explain(&[opened], &[]).findings.is_empty());
}
