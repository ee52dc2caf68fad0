//! `tfknot run`: run a command as if tfknot were not there, and explain it if it fails.

mod explain;
mod invocation;
mod log;
mod relay;

use std::env;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::arguments::Run;
use crate::failure::{At, Failure, Result};
use crate::process::Supervisor;
use crate::settings::Settings;
use crate::{bundle, disk, terminal};
use invocation::{Invocation, Stamp};
use log::Log;
use relay::Relay;

/// What shells return for a command that cannot be started.
const NOT_FOUND: i32 = 127;
const NOT_EXECUTABLE: i32 = 126;

/// Returns the command's exit status.
pub fn run(mut arguments: Run) -> Result<i32> {
    let invocation = Invocation::new(&arguments.command);
    let settled =
        Settings::above(&invocation.directory).and_then(|settings| settings.add_to_common(&mut arguments.common));
    if let Some(records) = &arguments.records {
        settled.unwrap_or_else(terminal::warn);
        return explain::explain(&arguments, &invocation, records).map(|()| 0);
    }
    let program = Path::new(&arguments.command[0]);
    let supervisor = Supervisor::new().at(program)?;
    let mut command = Command::new(program);
    command.args(&arguments.command[1..]);
    bundle::discard(arguments.common.out_dir.as_deref());

    let records = disk::private_directory().inspect_err(|failure| terminal::warn(format!("{failure}\n{UNEXPLAINED}")));
    let Ok(records) = records else {
        return Ok(status_of(&supervisor, command, program));
    };
    let log = Log::arrange(&mut command, records.path(), &invocation, arguments.common.terraform_version);
    let relay = Relay::connect(&mut command, records.path());
    let earlier_plan = invocation.plan_to_write().and_then(Stamp::of);
    let status = status_of(&supervisor, command, program);
    relay.finish();

    if invocation.failed_with(status) && !supervisor.was_interrupted() {
        log.collect();
        let written_plan = invocation.plan_to_write().filter(|plan| Stamp::of(plan) != earlier_plan);
        let plan = written_plan.or(invocation.plan_to_apply());
        if let Err(failure) = explain_apart(&supervisor, records.path(), plan) {
            terminal::warn(failure);
        }
    }
    Ok(status)
}

const UNEXPLAINED: &str = "The command runs all the same, but a failure will not be explained.";

fn status_of(supervisor: &Supervisor, command: Command, program: &Path) -> i32 {
    supervisor.run(command).unwrap_or_else(|error| {
        terminal::error(Failure::at(program, &error));
        if error.kind() == ErrorKind::NotFound { NOT_FOUND } else { NOT_EXECUTABLE }
    })
}

/// Explains in a second process, so that not even running out of memory there can change the exit status.
fn explain_apart(supervisor: &Supervisor, records: &Path, plan: Option<&Path>) -> Result<()> {
    let own_binary = env::current_exe().at(Path::new("tfknot"))?;
    let mut command = Command::new(&own_binary);
    command.args(["run", "--records"]).arg(records).stdin(Stdio::null());
    if let Some(plan) = plan {
        command.arg("--saved-plan").arg(plan);
    }
    command.args(env::args_os().skip(2));
    supervisor.run(command).map(drop).at(&own_binary)
}
