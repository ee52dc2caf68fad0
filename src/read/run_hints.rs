//! What ordinary output tells about the run: which program, which release, and whether it destroyed anything.

use super::found::{Found, Looks};
use super::text::Line;
use crate::terraform::address::{Address, Node, Phase};
use crate::terraform::release::{Release, Tool};

const PROGRAMS: [(&str, Tool); 2] = [("Terraform ", Tool::Terraform), ("OpenTofu ", Tool::OpenTofu)];
const PROSE: [&str; 4] =
    ["used the selected providers", "will perform", "has been successfully", "planned the following"];
const SUCCESS: [&str; 4] = ["Apply complete!", "Destroy complete!", "Success! The configuration", "No changes."];
const BLOCKS: [&str; 8] =
    ["resource \"", "data \"", "module \"", "variable \"", "output \"", "provider \"", "locals ", "terraform "];

pub fn line(line: &Line, found: &mut Found) {
    let text = line.text.trim();
    if text.is_empty() {
        return;
    }
    found.looks(if line.is_record { Looks::Log } else { Looks::Unrelated });
    if let Some((rest, tool)) = PROGRAMS.iter().find_map(|&(name, tool)| Some((text.strip_prefix(name)?, tool))) {
        program(rest, tool, found);
    } else if line.is_record {
        if text.starts_with("CLI command args:") && (text.contains("\"destroy\"") || text.contains("\"-destroy\"")) {
            found.whole_destroy();
        }
    } else if text.contains(": Refreshing state...") {
        found.refresh_ran();
    } else if text.contains("estr") && shows_destroy(text, found) {
        found.destroy_ran();
    } else if SUCCESS.iter().any(|start| text.starts_with(start)) {
        found.looks(Looks::CleanRun);
    } else if text.ends_with(['{', '}']) && BLOCKS.iter().any(|start| line.text.starts_with(start)) {
        found.looks(Looks::Configuration);
    } else if text.strip_prefix("# ").and_then(|rest| rest.strip_suffix(':')).is_some_and(is_instance) {
        found.looks(Looks::PrintedState);
    }
}

pub fn release(tool: Tool, version: &str) -> Option<Release> {
    version.parse().ok().map(|release| Release { tool, ..release })
}

/// From the `version` message of the `-json` stream.
pub fn release_of_event(event: &serde_json::Value) -> Option<Release> {
    PROGRAMS.iter().find_map(|&(_, tool)| release(tool, event[tool.program()].as_str()?))
}

/// Reads what follows the program's name at the start of a line.
fn program(rest: &str, tool: Tool, found: &mut Found) {
    let version = rest.strip_prefix("version: ").or_else(|| rest.strip_prefix('v'));
    if let Some(release) = version.and_then(|text| release(tool, text.split_whitespace().next()?)) {
        found.release(release);
    } else if PROSE.iter().any(|start| rest.starts_with(start)) {
        found.tool(tool);
    }
}

fn is_instance(text: &str) -> bool {
    Address::parse(text).type_name().is_some_and(|name| name.contains('_'))
}

fn shows_destroy(text: &str, found: &mut Found) -> bool {
    let progress = [": Destroying...", ": Still destroying...", ": Destruction complete"];
    let Some((kind, (name, rest))) =
        progress.iter().enumerate().find_map(|(kind, it)| Some((kind, text.split_once(it)?)))
    else {
        let is_command = text.starts_with("Do you really want to destroy") || is_destroy_command(text);
        return is_command.then(|| found.whole_destroy()).is_some();
    };
    let Node { address, phase, .. } = Node::parse(name);
    if address.is_managed() && kind == 0 {
        let id =
            rest.split_once("[id=").or_else(|| rest.split_once("(ID: ")).map(|(_, id)| id.trim_end_matches([']', ')']));
        found.destroying(address, phase != Phase::Plain && name.contains("(deposed"), id);
    } else if kind == 2 {
        found.destroyed(address);
    }
    true
}

/// A command line, as opposed to a sentence that mentions one: only options follow `destroy`.
fn is_destroy_command(text: &str) -> bool {
    let is_program = |word: &str| {
        let file = word.rsplit(['/', '\\', ']', '>']).next().unwrap_or(word);
        ["terraform", "terraform-bin", "tofu", "terragrunt"].contains(&file.trim_end_matches(".exe"))
    };
    let mut arguments = text.split_whitespace().skip_while(|word| !is_program(word)).skip(1);
    let is_passed_over = |word: &&str| {
        *word != "-destroy" && (word.starts_with('-') || ["run-all", "run", "plan", "apply"].contains(word))
    };
    matches!(arguments.find(|word| !is_passed_over(word)), Some("destroy" | "-destroy"))
        && arguments.next().is_none_or(|word| word.starts_with(['-', '|', '>', '2']))
}
