//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice, Parser, Subcommand, ValueHint};
use tfknot::render::Shell;
use tfknot::report::Code;
use tfknot::{Format, Options, Release};

use crate::variables::Variables;

const EXAMPLES: &str = "\
Examples:
  tfknot                                 paste an error, and have it explained
  tfknot .                               find the cycles in a configuration
  tfknot . terraform.tfstate             say what the next apply would run into
  tfknot -r --since origin/main          check what a branch changes, with no state
  tfknot error.txt . terraform.tfstate   rebuild the exact graph, down to the line
  tfknot error.txt -o cycle.svg          draw it
  tfknot why aws_instance.a aws_vpc.b    show the chain by which one waits for the other
  tfknot run -- terraform plan           run a command, and explain it if it fails

Exit status: 0 nothing is wrong, 1 there are findings, 2 tfknot could not do the job.";

/// Explains Terraform and OpenTofu dependency cycles, and says what to change
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, disable_help_subcommand = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub check: Check,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run a Terraform, OpenTofu or Terragrunt command, and explain it if it fails
    Run(Run),
    /// Show why one block waits for another, or what waits for one, in the current directory
    Why(Why),
    /// Describe the code of a finding, or list the codes
    Explain {
        /// As a report prints it
        #[arg(value_parser = code_parser())]
        code: Option<Code>,
    },
    /// Print the JSON Schema of --format json
    Schema,
    /// Print a shell's completion script
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Check {
    /// An error, log, graph, plan or state file, or a root module's directory; `-` or none is standard input
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// Check every root module below each directory
    #[arg(short, long)]
    pub recursive: bool,
    /// Leave out the paths that match, as in .gitignore
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Check the change since this git revision, or since the merge base with this branch
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    #[command(flatten)]
    pub variables: Variables,
    /// The report's format [default: by the extension of --output, or text]
    #[arg(short, long, value_enum)]
    pub format: Option<Format>,
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    /// Print a patch alone: that of fix N, or of the best fix that has one
    #[arg(long, value_name = "N", require_equals = true, conflicts_with_all = ["format", "anonymise"])]
    pub patch: Option<Option<NonZeroUsize>>,
    /// Make the edits of fix N, or of the best fix, in the files; it never runs a command
    #[arg(long, value_name = "N", require_equals = true, conflicts_with_all = ["patch", "anonymise"])]
    pub write: Option<Option<NonZeroUsize>>,
    /// Have the real program try each fix, in a temporary copy; it never applies
    #[arg(long, value_name = "BINARY", require_equals = true, value_hint = ValueHint::CommandName)]
    pub verify: Option<Option<PathBuf>>,
    /// The kinds of finding that give exit status 1, separated by commas [default: all]
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = FAIL_ON)]
    pub fail_on: Vec<String>,
    /// Print only the root modules that call a module which is not installed, one on each line
    #[arg(long, conflicts_with_all = ["format", "output", "out_dir", "patch", "write", "verify"])]
    pub list_uninstalled: bool,
    /// Give exit status 2 when nothing is found but the inputs leave something open
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub common: Common,
}

pub const FAIL_ON: [&str; 7] =
    ["cycle", "self-reference", "replacement", "name-collision", "in-use", "partial-destroy", "none"];

#[derive(Args)]
pub struct Why {
    /// A block or module, such as module.net.aws_vpc.main
    pub address: String,
    /// What the first is to wait for
    #[arg(value_name = "ADDRESS")]
    pub awaited: Option<String>,
    /// The answer's format [default: by the extension of --output, or text]
    #[arg(short, long, value_enum)]
    pub format: Option<Format>,
    /// Write the answer to this file
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub common: Common,
    /// Run nothing, but explain the output and log that another tfknot recorded in this directory
    #[arg(long, hide = true)]
    pub records: Option<PathBuf>,
    /// The plan that the recorded command wrote or applied
    #[arg(long, hide = true, requires = "records")]
    pub saved_plan: Option<PathBuf>,
    /// The command and its arguments
    #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
    pub command: Vec<OsString>,
}

/// What `tfknot` and `tfknot run` share.
#[derive(Args)]
pub struct Common {
    /// Also write an HTML report, pictures, Markdown, JSON, SARIF and patches to this directory
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub out_dir: Option<PathBuf>,
    /// Let no fix touch this address, file or FILE:LINE; `*` matches anything
    #[arg(long, value_name = "PATTERN")]
    pub keep: Vec<String>,
    /// The release that failed, such as 1.5.7 or opentofu-1.11.5 [default: as the inputs tell, or the newest]
    #[arg(long, value_name = "VERSION")]
    pub terraform_version: Option<Release>,
    /// How long to search for the smallest cut and the best fixes [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Show every step, wait and fix, not only the short loops
    #[arg(long)]
    pub whole: bool,
    /// Replace your own names, and leave out source code, so that the report can be shared
    #[arg(long, alias = "anonymize")]
    pub anonymise: bool,
    /// The shell to quote commands for
    #[arg(long, value_enum, default_value = if cfg!(windows) { "powershell" } else { "sh" })]
    pub shell: Shell,
    /// When to use colour
    #[arg(long, alias = "colour", value_name = "WHEN", value_enum, default_value_t)]
    pub color: ColorChoice,
}

impl Common {
    pub fn options(&self) -> Options {
        let defaults = Options::default();
        Options {
            release: self.terraform_version,
            time_limit: self.time_limit.unwrap_or(defaults.time_limit),
            keep: self.keep.clone(),
            ..defaults
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or("expected a number of seconds, such as 30 or 0.5")
}

fn code_parser() -> impl TypedValueParser<Value = Code> {
    PossibleValuesParser::new(Code::ALL.iter().map(|code| PossibleValue::new(code.name())))
        .try_map(|name| Code::ALL.iter().copied().find(|code| code.name() == name).ok_or("no such code"))
}
