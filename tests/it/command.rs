//! The command, as a user or a script runs it.

mod directories;
mod estates;
mod files;
pub mod project;
mod since;
mod windows;
mod write;

use std::process::Stdio;

use crate::support::tfknot;
use project::{HEALTHY, LOOP, PASTE, Project};

#[test]
fn findings_give_status_1_from_a_file_or_standard_input() {
    let project = Project::new(&[("error.txt", PASTE)]);
    let from_file = project.tfknot(&["error.txt"]);
    assert_eq!((from_file.status, from_file.stderr.as_str()), (1, ""));
    assert!(from_file.stdout.contains("aws_iam_role.a"), "{}", from_file.stdout);
    for arguments in [&[][..], &["-"], &["-", "-"]] {
        let piped = project::finish(project.command(arguments).stdin(project.open("error.txt")));
        assert_eq!(piped.status, 1, "{arguments:?}: {}", piped.stderr);
        assert!(piped.stdout.contains("aws_iam_role.a"));
    }
}

#[test]
fn bad_input_gives_status_2_and_is_named() {
    let project = Project::new(&[("empty", ""), ("prose", "Nothing to see here.\n"), ("bare/README", "")]);
    for input in ["missing", "empty", "prose", "bare"] {
        let ran = project.tfknot(&[input]);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{input}");
        assert!(ran.stderr.starts_with(&format!("error: {input}: ")), "{}", ran.stderr);
    }
}

#[test]
fn a_name_in_a_message_cannot_drive_the_terminal_or_the_runner() {
    let ran = Project::new(&[]).tfknot(&["a\n::error::b\u{1b}[2J##[group]"]);
    assert_eq!(ran.status, 2);
    assert!(["\u{1b}", "##[", " ::error", "\n::"].iter().all(|live| !ran.stderr.contains(live)), "{}", ran.stderr);
}

#[test]
fn a_healthy_run_says_in_one_line_what_it_covered() {
    let ran = Project::new(&[("main.tf", HEALTHY)]).tfknot(&["."]);
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.lines().count()), (0, "", 1));
    assert!(ran.stderr.contains("1 root module (1 block)") && ran.stderr.contains("not checked"), "{}", ran.stderr);
}

#[test]
fn gaps_are_warnings_where_the_format_hides_them() {
    let call = "module \"vpc\" {\n  source = \"acme/vpc/aws\"\n  name = module.vpc.id\n}\n";
    let project = Project::new(&[("main.tf", call)]);
    let text = project.tfknot(&["."]);
    assert_eq!((text.status, text.stdout.as_str()), (0, ""));
    assert!(text.stderr.starts_with("warning: ") && text.stderr.contains("vpc"), "{}", text.stderr);
    let json = project.tfknot(&[".", "--format", "json"]);
    assert!(json.status == 0 && !json.stderr.contains("warning"), "{}", json.stderr);
    assert_eq!(json.json()["gaps"].as_array().unwrap().len(), 1);
}

#[test]
fn an_input_that_had_no_part_in_the_answer_is_mentioned() {
    let state = |name: &str| {
        let resource = format!(r#"{{"mode":"managed","type":"terraform_data","name":"{name}","instances":[{{}}]}}"#);
        format!(r#"{{"version":4,"terraform_version":"1.9.8","serial":1,"resources":[{resource}]}}"#)
    };
    let project = Project::new(&[
        ("main.tf", HEALTHY),
        ("cycle", PASTE),
        ("other", "Error: No valid credential sources found\n"),
        (
            "graph",
            "digraph {\n\"[root] a.b (expand)\" -> \"[root] a.c (expand)\"\n\"[root] root\" -> \"[root] a.b (expand)\"\n}\n",
        ),
        ("own", &state("a")),
        ("foreign", &state("z")),
    ]);
    let gaps = |inputs: &[&str]| project.tfknot(&[inputs, &["-f", "json"]].concat()).json()["gaps"].to_string();
    for (inputs, mention) in [
        (&["cycle", "other"][..], "other was not used"),
        (&["cycle", "graph"], "graph was not used"),
        (&["cycle", "own"], "own was not used"),
        (&[".", "foreign", "own"], "foreign was not used"),
        (&[".", "foreign"], "No object of foreign is declared"),
    ] {
        assert!(gaps(inputs).contains(mention), "{inputs:?}: {}", gaps(inputs));
    }
    assert_eq!(gaps(&[".", "own"]), "[]");
}

#[test]
fn only_the_chosen_kinds_fail() {
    let project = Project::new(&[("main.tf", LOOP)]);
    for (kinds, status) in [("cycle", 1), ("replacement,cycle", 1), ("replacement", 0), ("none", 0), ("typo", 2)] {
        let ran = project.tfknot(&[".", "--fail-on", kinds]);
        assert_eq!((ran.status, ran.stdout.is_empty()), (status, status == 2), "{kinds}");
    }
}

#[test]
fn the_time_limit_takes_fractions_and_no_nonsense() {
    let project = Project::new(&[("error.txt", PASTE)]);
    for (seconds, status) in [("0.25", 1), ("0", 1), ("1e18", 1), ("-1", 2), ("NaN", 2), ("inf", 2), ("soon", 2)] {
        assert_eq!(project.tfknot(&["error.txt", &format!("--time-limit={seconds}")]).status, status, "{seconds}");
    }
}

#[test]
fn a_pipe_gets_colour_only_on_request() {
    let project = Project::new(&[("error.txt", PASTE)]);
    assert!(!project.tfknot(&["error.txt"]).stdout.contains('\u{1b}'));
    let forced = project::finish(project.command(&["error.txt", "--color=always"]).env("NO_COLOR", "1"));
    assert!(forced.stdout.contains('\u{1b}'));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new(&[("error.txt", PASTE)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = project::finish(project.command(&["error.txt"]).stdout(writer).stdin(Stdio::null()));
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
}

#[test]
fn every_listed_code_is_explained() {
    let list = project::finish(tfknot().arg("explain")).stdout;
    assert_eq!(list.lines().count(), tfknot::report::Code::ALL.len());
    for code in list.lines().filter_map(|line| line.split(' ').next()) {
        let page = project::finish(tfknot().args(["explain", code]));
        assert!(page.status == 0 && page.stdout.starts_with('#'), "{code}");
    }
    assert_eq!(project::finish(tfknot().args(["explain", "nonsense"])).status, 2);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(project::finish(tfknot().args(["completions", shell])).stdout.contains("time-limit"), "{shell}");
    }
}

#[test]
fn the_book_describes_every_option() {
    let page = include_str!("../../book/src/command-line.md");
    let help = project::finish(tfknot().arg("--help")).stdout;
    let words = help.split(|character: char| !character.is_ascii_alphabetic() && character != '-');
    for option in words.filter(|word| word.starts_with("--") && word.len() > 2) {
        assert!(page.contains(option), "{option}");
    }
}
