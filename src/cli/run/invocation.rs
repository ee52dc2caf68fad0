//! What a Terraform, OpenTofu or Terragrunt command line says about the files that it uses.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::variables::{Given, Variables};
use crate::{words, workspace};

pub struct Invocation {
    /// The root module.
    pub directory: PathBuf,
    pub variables: Variables,
    /// No value can be among Terraform's arguments: all of them are in sight, and none sets one.
    pub has_plain_arguments: bool,
    state: Option<PathBuf>,
    out: Option<PathBuf>,
    applied: Option<PathBuf>,
    detailed_exit_code: bool,
}

impl Invocation {
    pub fn new(command: &[OsString]) -> Invocation {
        let mut words: Vec<_> = command[1..].iter().map(|word| word.to_string_lossy().into_owned()).collect();
        if let Some(at) = words.iter().position(|word| ["plan", "apply", "destroy"].contains(&word.as_str())) {
            let added = words::added_to(&words[at]);
            words.splice(at + 1..at + 1, added);
        }
        let mut invocation = Invocation::from_words(&words);
        let program = Path::new(&command[0]).file_name().unwrap_or_default().to_string_lossy();
        let added = std::env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("TF_CLI_ARGS"));
        let mut words = words.into_iter().chain(added.map(|(_, words)| words.to_string_lossy().into_owned()));
        invocation.has_plain_arguments = is_terraform(&program) && !words.any(|words| sets_value(&words));
        invocation
    }

    fn from_words(words: &[String]) -> Invocation {
        let (options, operands) = words::split(words);
        let value = |names: &[&str]| options.iter().rfind(|(name, _)| names.contains(name)).map(|(_, value)| *value);
        let directory = value(&["chdir", "working-dir", "terragrunt-working-dir"]).unwrap_or(".");
        let inside = |path: &str| Path::new(directory).join(path);
        let variable = |&(name, value): &(&str, &str)| match name {
            "var" => Given::value(value),
            // A pipe has been read to its end by now.
            "var-file" => Some(inside(value)).filter(|file| file.is_file()).map(Given::File),
            _ => None,
        };
        Invocation {
            directory: directory.into(),
            variables: Variables(options.iter().filter_map(variable).collect()),
            has_plain_arguments: false,
            state: value(&["state"]).map(inside),
            out: value(&["out"]).map(inside),
            applied: operands.iter().skip_while(|word| **word != "apply").nth(1).copied().map(inside),
            detailed_exit_code: value(&["detailed-exitcode"]).is_some_and(|value| value != "false"),
        }
    }

    /// With `-detailed-exitcode`, 2 is a success that has changes.
    pub fn failed_with(&self, status: i32) -> bool {
        !matches!((status, self.detailed_exit_code), (0 | super::NOT_FOUND | super::NOT_EXECUTABLE, _) | (2, true))
    }

    pub fn plan_to_write(&self) -> Option<&Path> {
        self.out.as_deref().filter(|plan| plan.is_file())
    }

    pub fn plan_to_apply(&self) -> Option<&Path> {
        self.applied.as_deref().filter(|plan| plan.is_file())
    }

    pub fn local_state(&self) -> Option<PathBuf> {
        self.state.clone().or_else(|| workspace::local_state(&self.directory)).filter(|state| state.is_file())
    }
}

/// As opposed to a wrapper, which may add arguments. Atlantis puts the release in the name.
fn is_terraform(program: &str) -> bool {
    let name =
        program.trim_end_matches(".exe").trim_end_matches(|end: char| end.is_ascii_digit() || "._-".contains(end));
    ["terraform", "tofu"].contains(&name)
}

fn sets_value(words: &str) -> bool {
    words.replace("-var-file", "").contains("-var") || words.contains("-backend-config")
}

/// Tells whether a file has been written since it was last looked at.
#[derive(PartialEq)]
pub struct Stamp(SystemTime, u64);

impl Stamp {
    pub fn of(path: &Path) -> Option<Stamp> {
        let metadata = path.metadata().ok()?;
        Some(Stamp(metadata.modified().ok()?, metadata.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Invocation {
        Invocation::from_words(&shlex::split(line).unwrap())
    }

    #[test]
    fn files_are_relative_to_the_chosen_directory() {
        let invocation = parsed("-chdir=prod plan -out next.plan --state=old.tfstate");
        assert_eq!(invocation.directory, Path::new("prod"));
        assert_eq!(invocation.out, Some("prod/next.plan".into()));
        assert_eq!(invocation.state, Some("prod/old.tfstate".into()));
    }

    #[test]
    fn the_value_of_an_option_is_not_a_plan() {
        assert_eq!(parsed("apply -var-file prod.tfvars -auto-approve").applied, None);
        assert_eq!(parsed("run -- apply -parallelism 2 saved").applied, Some("./saved".into()));
    }

    #[test]
    fn changes_are_a_failure_only_without_a_detailed_exit_code() {
        assert!(parsed("plan").failed_with(2));
        assert!(!parsed("plan -detailed-exitcode").failed_with(2));
        assert!(parsed("plan -detailed-exitcode").failed_with(1));
    }
}
