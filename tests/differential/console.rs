//! `console/answers.txt` holds expressions, each followed by its value. The evaluator's own tests check that it gives
//! those values, and this that the real programs do.

use std::io::Write;
use std::process::{Command, Stdio};

use base64::Engine;
use itertools::Itertools;
use tfknot::Switch;

use crate::workspace::Program;

#[test]
#[ignore = "needs TFKNOT_BINARIES"]
fn the_console_gives_the_recorded_answers() {
    let (expressions, answers): (Vec<_>, Vec<_>) = include_str!("console/answers.txt").lines().tuples().unzip();
    let tries = expressions.iter().map(|expression| format!("try(jsonencode({expression}), \"error\"),\n")).join("");
    let directory = tempfile::tempdir().unwrap();
    let configuration = format!("{}locals {{\nall = [\n{tries}]\n}}\n", include_str!("console/main.tf"));
    std::fs::write(directory.path().join("main.tf"), configuration).unwrap();
    for program in Program::all().iter().filter(|program| program.release.has(Switch::RemovedBlocks)) {
        let mut command = Command::new(&program.path);
        command.arg("console").current_dir(&directory).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut console = command.spawn().unwrap();
        writeln!(console.stdin.take().unwrap(), r#"base64encode(join("\n", local.all))"#).unwrap();
        let printed = String::from_utf8(console.wait_with_output().unwrap().stdout).unwrap();
        let answer = printed.trim().lines().next_back().unwrap().trim_matches('"');
        let printed = base64::engine::general_purpose::STANDARD.decode(answer).unwrap();
        for ((expression, answer), value) in
            expressions.iter().zip(&answers).zip_eq(str::from_utf8(&printed).unwrap().lines())
        {
            assert_eq!(*answer, format!("= {value}"), "{expression} in {}", program.release);
        }
    }
}
