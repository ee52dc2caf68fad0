//! Runs a real program in a directory of its own.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use tfknot::report::Fix;
use tfknot::{MemoryFolder, Release, Switch, Tool};

pub struct Program {
    pub path: PathBuf,
    pub release: Release,
}

impl Program {
    /// Those that can read HCL 2.
    pub fn all() -> Vec<Program> {
        let paths = std::env::var_os("TFKNOT_BINARIES").expect("TFKNOT_BINARIES lists the programs to compare with");
        let program = |path: PathBuf| {
            let banner = Command::new(&path).arg("version").env("CHECKPOINT_DISABLE", "1").output().unwrap().stdout;
            let banner = String::from_utf8(banner).unwrap().lines().next().unwrap().to_lowercase();
            Program { path, release: banner.replace(" v", "-").parse().unwrap() }
        };
        std::env::split_paths(&paths).map(program).filter(|program| program.release.has(Switch::Hcl2)).collect()
    }
}

/// What a run that failed printed.
pub struct Failure {
    pub error: String,
    pub log: Vec<u8>,
}

impl Failure {
    /// `benches/inference` measures and fits its guesses on these.
    fn keep_for_inference(&self) {
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("cycles");
        let path = directory.join(format!("{:016x}", rustc_hash::FxBuildHasher.hash_one(&self.error)));
        fs::create_dir_all(directory).unwrap();
        fs::write(path.with_extension("error"), &self.error).unwrap();
        fs::write(path.with_extension("log"), &self.log).unwrap();
    }
}

pub struct Workspace<'a> {
    program: &'a Program,
    directory: TempDir,
}

impl<'a> Workspace<'a> {
    pub fn new(program: &'a Program, files: &MemoryFolder) -> Workspace<'a> {
        let workspace = Workspace { program, directory: TempDir::new().unwrap() };
        files.0.iter().for_each(|(path, bytes)| workspace.write(path, bytes));
        // State may need the provider after the last block of it has gone.
        workspace.write("provider.tf", b"provider \"null\" {}\n");
        workspace.install("TFKNOT_NULL_PROVIDER", "null/2.1.2");
        if program.release.has(Switch::Actions) {
            workspace.install("TFKNOT_LOCAL_PROVIDER", "local/2.9.0");
        }
        workspace.succeeds(&["init", "-plugin-dir=plugins"]).unwrap();
        workspace
    }

    fn install(&self, variable: &str, name_and_version: &str) {
        let provider = std::env::var(variable).unwrap_or_else(|_| panic!("{variable} is the provider's path"));
        let release = self.program.release;
        let registry = if release.tool == Tool::OpenTofu { "opentofu.org" } else { "terraform.io" };
        let layout = format!("plugins/registry.{registry}/hashicorp/{name_and_version}/{}_amd64", std::env::consts::OS);
        let directory = self.path(if release.has(Switch::ProviderSources) { &layout } else { "plugins" });
        fs::create_dir_all(&directory).unwrap();
        let copy = directory.join(Path::new(&provider).file_name().unwrap());
        fs::hard_link(&provider, &copy).or_else(|_| fs::copy(&provider, &copy).map(drop)).unwrap();
    }

    fn path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn with_state(self, state: &[u8]) -> Workspace<'a> {
        self.write("terraform.tfstate", state);
        self
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program.path);
        command.arg(arguments[0]).current_dir(self.directory.path());
        command.args(matches!(arguments[0], "apply" | "destroy").then_some("-auto-approve")).args(&arguments[1..]);
        command.env("CHECKPOINT_DISABLE", "1").env("TF_DISABLE_PLUGIN_TLS", "1");
        command
    }

    fn succeeds(&self, arguments: &[&str]) -> Result<(), String> {
        outcome(self.command(arguments).output().unwrap())
    }

    pub fn applied(&self) -> Vec<u8> {
        self.succeeds(&["apply"]).unwrap();
        fs::read(self.path("terraform.tfstate")).unwrap()
    }

    /// The error, if the command fails.
    pub fn error(&self, arguments: &[&str]) -> Option<Failure> {
        let level = if self.program.release.has(Switch::CoreLog) { "error" } else { "trace" };
        let output =
            self.command(arguments).env("TF_LOG", level).env("TF_LOG_PATH", self.path("log")).output().unwrap();
        let error = outcome(output).err().filter(|error| !trips_itself(error))?;
        Some(Failure { error, log: fs::read(self.path("log")).unwrap() })
    }

    /// The same, where any error but a cycle is a fault of the test.
    pub fn fails(&self, arguments: &[&str]) -> Option<Failure> {
        let failure = self.error(arguments)?;
        assert!(failure.error.contains("Cycle:"), "{}", failure.error);
        failure.keep_for_inference();
        Some(failure)
    }

    /// Plans, and applies too where only the apply finds a cycle.
    pub fn fails_to_change(&self) -> Option<Failure> {
        let failure = self.fails(&["plan", "-out=saved"]);
        failure.or_else(|| (!self.program.release.has(Switch::PlanBuildsApplyGraph)).then(|| self.fails(&["apply"]))?)
    }

    pub fn saved_plan(&self) -> Option<Vec<u8>> {
        fs::read(self.path("saved")).ok()
    }

    /// Does what the fix says, and then applies.
    pub fn follow(&self, fix: &Fix) -> Result<(), String> {
        if let Some(patch) = &fix.patch {
            self.write("fix.patch", patch.as_bytes());
            outcome(
                Command::new("git").args(["apply", "fix.patch"]).current_dir(self.directory.path()).output().unwrap(),
            )?;
        }
        for words in &fix.commands {
            self.succeeds(&words[1..].iter().map(tfknot::report::Text::as_str).collect::<Vec<_>>())?;
        }
        self.succeeds(&["apply"]).or_else(|error| if trips_itself(&error) { Ok(()) } else { Err(error) })
    }
}

fn outcome(output: Output) -> Result<(), String> {
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into_owned()) }
}

/// Old releases can trip over a shrinking list half way through an apply, by when the graph has passed.
fn trips_itself(error: &str) -> bool {
    error.contains("inconsistent final plan")
}
