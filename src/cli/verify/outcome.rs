//! What the program's output says.

use std::collections::BTreeSet;
use std::time::Duration;

use regex::Regex;
use serde::Deserialize;
use tfknot::report::{Address, Detail, FileEdit, Finding};
use tfknot::verdict::Deletions;
use tfknot::{Inputs, Options, Release};

pub enum Outcome {
    Clean,
    Cycles(Vec<Members>),
    Failed(Errors),
}

impl Outcome {
    /// `None` if the output shows neither a cycle nor a graph that has none.
    pub fn of(output: &str, release: Release) -> Option<Outcome> {
        let mut inputs = Inputs::default();
        inputs.add("output", output.as_bytes()).ok()?;
        let options = Options { release: Some(release), time_limit: Duration::ZERO, ..Options::default() };
        let cycles: Vec<_> = tfknot::analyze(&inputs, &options).ok()?.findings.iter().filter_map(Members::of).collect();
        if cycles.is_empty() {
            output.contains("digraph {").then_some(Outcome::Clean)
        } else {
            Some(Outcome::Cycles(cycles))
        }
    }
}

/// The objects in a cycle. Suffixes are left out, as they differ between graphs and between runs.
#[derive(Clone, Default, PartialEq)]
pub struct Members(BTreeSet<Address>);

impl Members {
    pub fn of(finding: &Finding) -> Option<Members> {
        let Detail::Cycle(cycle) = &finding.detail else { return None };
        Some(Members(cycle.nodes.iter().map(|node| node.address.clone()).collect()))
    }

    pub fn overlaps(&self, other: &Members) -> bool {
        !self.0.is_disjoint(&other.0)
    }
}

/// All that a command printed before it failed. It may hold secrets.
pub struct Errors(pub String);

impl Errors {
    pub fn first(&self) -> String {
        opening_words(self.0.split("Error: ").nth(1).unwrap_or_default())
    }

    /// The first error in a block that the edits changed. A file that the copy lacks is never their doing.
    pub fn caused_by(&self, edits: &[FileEdit]) -> Option<String> {
        let place = Regex::new(r"(?m)^\s+on (.+?) line (\d+)").expect("the pattern is valid");
        let is_edited = |error: &&str| {
            let is_in = |at: &regex::Captures, edit: &FileEdit| {
                edit.file.path == at[1].replace('\\', "/")
                    && at[2].parse().is_ok_and(|line| is_in_new_block(edit, line))
            };
            let words = error.split_whitespace().collect::<Vec<_>>().join(" ");
            !["no file exists", "no such file"].iter().any(|missing| words.contains(missing))
                && place.captures(error).is_some_and(|at| edits.iter().any(|edit| is_in(&at, edit)))
        };
        self.0.split("Error: ").skip(1).find(is_edited).map(opening_words)
    }
}

/// Whether the top-level block round a line of the edited file differs from every block that the file had.
fn is_in_new_block(edit: &FileEdit, line: usize) -> bool {
    let (edited, mut lines) = (edit.edited(), 0);
    let block = edited.split_inclusive("\n}").find(|block| {
        lines += block.matches('\n').count();
        line <= lines + 1
    });
    block.is_some_and(|block| !edit.file.text.contains(block.trim()))
}

/// What follows the plain words that open an error may hold a secret.
fn opening_words(error: &str) -> String {
    let is_plain =
        |word: &&str| word.len() < 20 && word.trim_end_matches(':').chars().all(|letter| letter.is_ascii_alphabetic());
    let words: Vec<_> = error.lines().next().unwrap_or_default().split(' ').take_while(is_plain).collect();
    words.join(" ").split(':').next().filter(|words| !words.is_empty()).unwrap_or("no message").to_owned()
}

pub fn release_in(version: &str) -> Option<Release> {
    version.lines().find_map(|line| {
        let (tool, number) = line.trim().split_once(" v")?;
        format!("{}-{number}", tool.to_lowercase()).parse().ok()
    })
}

/// From the output of `show -json`.
pub fn deletions_in(output: &str) -> Option<Deletions> {
    #[derive(Deserialize)]
    struct Plan {
        #[serde(default)]
        resource_changes: Vec<Resource>,
    }
    #[derive(Deserialize)]
    struct Resource {
        address: String,
        deposed: Option<String>,
        change: Change,
    }
    #[derive(Deserialize)]
    struct Change {
        actions: Vec<String>,
    }
    let plan: Plan = output.lines().find_map(|line| serde_json::from_str(line).ok())?;
    let mut deletions = Deletions::default();
    for Resource { address, deposed, change } in plan.resource_changes {
        let has = |action| change.actions.iter().any(|planned| planned == action);
        if has("delete") {
            let list = if has("create") { &mut deletions.replaced } else { &mut deletions.destroyed };
            list.push(deposed.map_or(address.clone(), |key| format!("{address} (deposed {key})")));
        }
    }
    Some(deletions)
}
