//! The real Terraform or OpenTofu, at work in the copy.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tfknot::verdict::{Deletions, Obstacle, Probe};
use tfknot::{Release, Requirement, Switch};

use super::copy::Copy;
use super::outcome::{self, Errors, Outcome};
use super::{Settings, Tried};
use crate::disk::Disk;
use crate::failure::At;
use crate::process::Supervisor;
use crate::progress::Progress;
use crate::{words, workspace};

/// The options from the user's environment that shape a plan and write nothing.
const PASSED_ON: [&str; 6] = ["var", "var-file", "target", "replace", "refresh", "destroy"];
const PLAN_FILE: &str = "tfknot.tfplan";

pub struct Program<'a> {
    binary: PathBuf,
    copy: &'a Copy,
    supervisor: &'a Supervisor,
    /// What every plan is given.
    options: Vec<String>,
    pub release: Release,
}

impl<'a> Program<'a> {
    pub fn initialised(settings: &Settings, copy: &'a Copy, supervisor: &'a Supervisor) -> Tried<Program<'a>> {
        let binary = std::path::absolute(&settings.binary).at(&settings.binary)?;
        let options = [passed_on_options(&copy.original), settings.variables.clone()].concat();
        let mut program = Program { binary, copy, supervisor, options, release: Release::NEWEST };
        program.release = program.release_in(&copy.root)?;
        // A version manager may choose by something that the copy lacks.
        let in_original = Requirement::of_release(program.release_in(&copy.original)?);
        let asked = settings.release.map(Requirement::of_release);
        let asked = asked.or_else(|| Requirement::of_project(&Disk::new(copy.original.clone())));
        if let Some(used) = [in_original].into_iter().chain(asked).find(|used| !used.allows(program.release)) {
            return Err(Obstacle::OtherRelease(program.release, used));
        }
        let init = ["init", "-input=false", "-no-color"].map(OsString::from).into_iter();
        match program.run(init.chain(program.installed_providers()?))? {
            _ if workspace::backend(&copy.data_directory()).is_some_and(|backend| backend.kind != "local") => {
                Err(Obstacle::BackendNotLocal)
            }
            Err(errors) => Err(Obstacle::InitFails(program.release, errors.first())),
            Ok(_) => Ok(program),
        }
    }

    fn release_in(&self, directory: &Path) -> Tried<Release> {
        outcome::release_in(&self.run_in(directory, ["version"])?.unwrap_or_default()).ok_or(Obstacle::NotTerraform)
    }

    /// The option that has `init` take the providers that are installed already, and ask no registry.
    fn installed_providers(&self) -> Tried<Option<OsString>> {
        if !self.release.has(Switch::ProviderSources) {
            self.copy.add_installed("plugins")?;
            return Ok(None);
        }
        let name = if self.release.has(Switch::ProvidersDirectory) { "providers" } else { "plugins" };
        let directory = self.copy.installed.join(name);
        Ok(directory.is_dir().then(|| [OsString::from("-plugin-dir="), directory.into()].into_iter().collect()))
    }

    pub fn probe(&self, probe: Probe, options: &[&str]) -> Tried<Outcome> {
        let mut arguments: Vec<&str> = probe.command().split(' ').chain(["-no-color"]).collect();
        let out = format!("-out={PLAN_FILE}");
        if probe != Probe::Validate {
            arguments.extend(["-input=false", "-lock=false", &out]);
            arguments.extend(self.options.iter().map(String::as_str).chain(options.iter().copied()));
        }
        match self.run(arguments)? {
            Err(errors) => Ok(Outcome::of(&errors.0, self.release).unwrap_or(Outcome::Failed(errors))),
            Ok(_) if probe == Probe::Validate || self.release.has(Switch::PlanBuildsApplyGraph) => Ok(Outcome::Clean),
            Ok(_) => self.probe_apply_graph(),
        }
    }

    /// Up to 1.1 a plan passes although its apply will cycle. The graph of that apply shows it.
    fn probe_apply_graph(&self) -> Tried<Outcome> {
        let option = if self.release.has(Switch::GraphPlanOption) { "-plan=" } else { "" };
        let (Ok(graph) | Err(Errors(graph))) = self.run(["graph", "-type=apply", &format!("{option}{PLAN_FILE}")])?;
        Outcome::of(&graph, self.release).ok_or(Obstacle::NoApplyGraph(self.release))
    }

    /// Those of the last plan. Without a state, it says nothing of the real objects.
    pub fn deletions(&self) -> Tried<Option<Deletions>> {
        if self.copy.state.is_none() {
            return Ok(None);
        }
        Ok(self.run(["show", "-json", PLAN_FILE])?.ok().and_then(|plan| outcome::deletions_in(&plan)))
    }

    /// `state mv` or `state rm`.
    pub fn edit_state(&self, action: &str, addresses: &[&str]) -> Tried<Option<Errors>> {
        Ok(self.run([&["state", action, "-lock=false"], addresses].concat())?.err())
    }

    fn run(&self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Tried<Result<String, Errors>> {
        self.run_in(&self.copy.root, arguments)
    }

    /// The inner result holds all that the program printed, and says whether it succeeded.
    fn run_in(
        &self,
        directory: &Path,
        arguments: impl IntoIterator<Item: Into<OsString>>,
    ) -> Tried<Result<String, Errors>> {
        if self.supervisor.was_interrupted() {
            return Err(Obstacle::System("interrupted".to_owned()));
        }
        let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
        let progress = Progress::start();
        progress.stage(&format!("verifying: {}", arguments[0].display()));
        let record = self.copy.scratch.path().join("output");
        let output = File::create(&record).at(&record)?;
        let mut command = self.command()?;
        command.current_dir(directory).args(arguments);
        command.stdin(Stdio::null()).stdout(output.try_clone().at(&record)?).stderr(output);
        let status = self.supervisor.run(command).at(&self.binary)?;
        let printed = String::from_utf8_lossy(&fs::read(&record).at(&record)?).into_owned();
        Ok(if status == 0 { Ok(printed) } else { Err(Errors(printed)) })
    }

    /// Without the settings that could point it at the user's backend, state, log or plugin cache.
    fn command(&self) -> Tried<Command> {
        let mut command = Command::new(&self.binary);
        let leads_out = |name: &OsString| {
            let starts = ["TF_CLI_ARGS", "TF_LOG", "TF_TEMP_LOG", "TF_DATA_DIR"];
            starts.iter().any(|start| name.to_string_lossy().starts_with(start))
        };
        for name in env::vars_os().map(|(name, _)| name).filter(leads_out) {
            command.env_remove(name);
        }
        // Only a cache of our own overrules one that the user's `.terraformrc` names.
        let cache = self.copy.scratch.path().join("plugin-cache");
        fs::create_dir_all(&cache).at(&cache)?;
        command.env("TF_PLUGIN_CACHE_DIR", cache).env("TF_WORKSPACE", &self.copy.workspace);
        command.env("CHECKPOINT_DISABLE", "1");
        Ok(command)
    }
}

fn passed_on_options(original: &Path) -> Vec<String> {
    let added = words::added_to("plan");
    let option = |(name, value): (&str, &str)| match name {
        "var-file" => format!("-{name}={}", original.join(value).display()),
        _ => format!("-{name}={value}"),
    };
    words::split(&added).0.into_iter().filter(|(name, _)| PASSED_ON.contains(name)).map(option).collect()
}
