//! However a text is framed, it yields the same clues.

use itertools::Itertools;
use proptest::prelude::*;

use super::{cycles, read};
use crate::model::clues::Clues;

const LISTED_PREFIXES: [&str; 15] = [
    "",
    "> ",
    "2026-01-02T03:04:05.1234567Z ",
    "2026-01-02T03:04:05.123456Z 01E ",
    "[2026-01-02T03:04:05.123Z] ",
    "03:04:05 ",
    "\x1b[8mha:////4Kx+9A==\x1b[0m",
    "03:04:05.123 STDERR [prod/eks] terraform: ",
    "\x1b[90m03:04:05.123\x1b[0m STDOUT tofu: ",
    "[/srv/live/vpc] ",
    "deploy\tTerraform plan\t2026-01-02T03:04:05.1234567Z ",
    "infra-1  | ",
    "\u{feff}",
    "\x1b_bk;t=1700000000010\x07",
    "^[_bk;t=1700000000010^G",
];
/// `N` stands for the line's number.
const UNLISTED_PREFIXES: [&str; 6] =
    ["", "# ", "#12 0.N ", "Step #2 - \"plan\": ", "Jan  2 03:04:N runner tf[77]: ", "[03:04:N]W: [Step 1/2] "];

const ERRORS: &str = "╷\n│ Error: Invalid index\n│ \n│   on main.tf line 2, in locals:\n│    2:   a = b_c.d[0].id\n\
                      │     ├────\n│     │ b_c.d is empty tuple\n│ \n│ No such element.\n╵\n\
                      ╷\n│ Error: Cycle:\n│   local.a (expand)\n│   local.b (expand)\n│ \n╵\n";
const DUMP: &str = "2026-01-02T03:04:05.123Z [ERROR] Graph validation failed. Graph:\n\n\
                    local.a\n  local.b\nlocal.b\n  local.a\nroot\n";
const GRAPH: &str = "digraph {\n\tcompound = \"true\"\n\tsubgraph \"root\" {\n\
                     \t\t\"[root] a_b.c\" -> \"[root] a_b.d\"\n\t\t\"[root] a_b.d\" -> \"[root] a_b.c\"\n\t}\n}\n";
const STATE: &str = "{\n  \"version\": 4,\n  \"resources\": [\n    {\n      \"type\": \"a_b\", \"name\": \"c\",\n\
                     \"instances\": [{ \"attributes\": { \"x\": \"Error: Cycle: e_f.g, h_i.j }\" } }]\n    }\n  ]\n}\n";

fn summary(clues: &Clues) -> String {
    format!("{:#?}", (&clues.cycles, &clues.diagnostics, &clues.graphs, &clues.partial_dumps, &clues.states))
}

fn prefixed(prefix: &str, text: &str) -> String {
    let numbered = |number: usize| prefix.replace(":N", &format!(":{number:02}")).replace(".N", &format!(".{number}"));
    text.lines().enumerate().map(|(number, line)| numbered(number) + line + "\n").collect()
}

fn names() -> impl Strategy<Value = Vec<String>> {
    let name = concat!(
        r#"(module\.[a-z]{1,9}(\[[0-9]\])?\.){0,2}(data\.)?aws_[a-z]{2,12}\.[a-z][a-z_-]{0,12}[a-z]"#,
        r#"(\[[0-9]\]|\["[a-z]{1,6}(, [a-z]{1,6})?"\])?( \((destroy|expand|destroy deposed 0a1b2c3d)\))?"#,
    );
    proptest::collection::btree_set(name, 12..24).prop_map(Vec::from_iter).prop_shuffle()
}

#[test]
fn prefixes_change_nothing_however_they_nest() {
    for text in [ERRORS, DUMP, GRAPH, STATE] {
        let clean = summary(&read(text));
        for (outer, inner) in LISTED_PREFIXES.iter().cartesian_product(LISTED_PREFIXES) {
            let framed = prefixed(outer, &prefixed(inner, &format!("[command]/bin/terraform-bin\n{text}Done.")));
            assert_eq!(summary(&read(&framed)), clean, "{framed}");
        }
    }
}

#[test]
fn an_unlisted_prefix_is_learned() {
    for text in [ERRORS, DUMP, GRAPH] {
        for (outer, inner) in LISTED_PREFIXES.iter().cartesian_product(UNLISTED_PREFIXES) {
            let framed = format!("Running\n{}", prefixed(outer, &prefixed(inner, text)));
            assert_eq!(summary(&read(&framed)), summary(&read(text)), "{framed}");
        }
    }
}

#[test]
fn encodings_line_ends_and_fences_change_nothing() {
    for text in [ERRORS, DUMP, GRAPH, STATE] {
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let fenced = format!("Here it is:\n```text\n{text}```\nAny ideas?");
        let texts = [text.replace('\n', "\r\n"), text.replace('\n', "\r\r\n"), format!("\u{feff}{text}"), fenced];
        for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            assert_eq!(summary(&read(bytes)), summary(&read(text)));
        }
    }
}

#[test]
fn a_list_ends_with_the_string_that_holds_it() {
    const ERROR: &str = "Error: Cycle: a_b.c, a_b.d";
    for wrapped in [format!("17,\"{ERROR}\"\n17,\"\"\n"), format!("::debug::stderr: %0A{ERROR}%0A%0A\n")] {
        assert_eq!(summary(&read(&wrapped)), summary(&read(ERROR)), "{wrapped}");
    }
}

#[test]
fn a_box_may_lose_its_line_ends() {
    for padding in [1, 40] {
        assert_eq!(summary(&read(ERRORS.replace('\n', &" ".repeat(padding)))), summary(&read(ERRORS)));
    }
}

#[test]
fn a_key_is_never_taken_for_decoration() {
    for key in [
        "rate(errors[5m])",
        "[1;31m",
        r"\\033[0m",
        "a→b",
        "&lt;br&gt;<br>",
        "a\u{a0}b",
        "_bk;t=1",
        "a │ b │ c",
        r#"[\"x"#,
    ] {
        let name = format!("a_b.c[\"{key}\"]");
        for colour in ["", "\x1b[0m", "[0m"] {
            assert_eq!(cycles(format!("{colour}Error: Cycle: {name}, a_b.d{colour}")), [format!("{name}|a_b.d")]);
        }
        let event = serde_json::json!({"@level": "info", "type": "planned_change",
            "change": {"action": "replace", "resource": {"addr": name}}});
        for plan in [format!("  # {name} must be replaced"), event.to_string()] {
            assert_eq!(read(&plan).plans[0].changes[0].name().as_ref(), Some(&name), "{plan}");
        }
    }
}

#[test]
fn gitlab_continuations_are_joined() {
    let text = "2026-01-02T03:04:05.123456Z 00O section_start:1:plan\r\x1b[0K\n\
                2026-01-02T03:04:05.123456Z 01E Error: Cycle: aws_vpc.a, aws_eip.ma\n\
                2026-01-02T03:04:05.123457Z 01E+in\n\
                2026-01-02T03:04:05.123458Z 01E done\n";
    assert_eq!(cycles(text), ["aws_vpc.a|aws_eip.main"]);
}

#[test]
fn terragrunt_units_are_read_apart_in_each_of_its_formats() {
    let formats: [fn(&str, &str) -> String; 3] = [
        |unit, text| format!("03:04:05.123 STDERR [{unit}] tofu: {text}\n"),
        |unit, text| format!("time=2026-01-02T03:04:05Z level=stderr prefix={unit} tf-path=tofu msg={text}\n"),
        |unit, text| format!(r#"{{"level":"stderr","prefix":"{unit}","msg":"{text}\n"}}"#) + "\n",
    ];
    let lines = [("a", "Error: Cycle:"), ("b", "Error: Cycle:"), ("a", "  local.a"), ("b", "  local.x")];
    for format in formats {
        let lines = lines.iter().chain(&[("b", "  local.y"), ("a", "  local.b")]);
        let text: String = lines.map(|(unit, text)| format(unit, text)).collect();
        assert_eq!(cycles(&text), ["local.a|local.b", "local.x|local.y"], "{text}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_terminal_may_wrap_at_any_column(names in names(), width in 40..90_usize, prefix in 0..3_usize) {
        let line = format!("{}Error: Cycle: {}", LISTED_PREFIXES[prefix], names.join(", "));
        let wrapped = line.chars().chunks(width).into_iter().map(String::from_iter).join("\n");
        prop_assume!(wrapped.contains("Cycle:"));
        prop_assert_eq!(cycles(&wrapped), [names.join("|")], "{}", wrapped);
    }

    #[test]
    fn a_blank_line_may_follow_each_row(names in names(), width in 90..140_usize) {
        let line = format!("Error: Cycle: {}", names.join(", "));
        let wrapped = line.chars().chunks(width).into_iter().map(String::from_iter).join("\n\n");
        prop_assert_eq!(cycles(&wrapped), [names.join("|")], "{}", wrapped);
    }

    #[test]
    fn an_editor_may_wrap_at_any_space(names in names(), width in 30..130_usize, prefix in 0..13_usize) {
        let options = textwrap::Options::new(width).break_words(false).word_separator(textwrap::WordSeparator::AsciiSpace);
        let wrapped = textwrap::fill(&format!("Error: Cycle: {}", names.join(", ")), options);
        let framed = prefixed(LISTED_PREFIXES[prefix], &wrapped);
        prop_assert_eq!(cycles(&framed), [names.join("|")], "{}", framed);
    }

    #[test]
    fn a_cut_loses_no_whole_name_and_invents_none(names in names(), share in 0.3..1.0) {
        let list = names.join(", ");
        let kept = &list[..(list.len() as f64 * share) as usize];
        let whole = (1..names.len()).take_while(|&count| kept.starts_with(&(names[..count].join(", ") + ","))).count();
        let found = &read(format!("Error: Cycle: {kept}")).cycles[0].names;
        prop_assert_eq!(&found[..whole], &names[..whole]);
        prop_assert!(found.len() <= whole + 1 && found[whole..].iter().all(|last| names[whole].starts_with(last)));
    }
}
