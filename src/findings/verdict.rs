//! What the real Terraform or OpenTofu made of a fix.

use crate::terraform::release::Release;
use crate::terraform::requirement::Requirement;

/// A command that shows whether there is a cycle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// `plan`.
    Plan,
    /// `plan -destroy`.
    Destroy,
    /// `validate`, which needs neither variables nor credentials, but sees only cycles in the configuration.
    Validate,
}

impl Probe {
    /// The words after the program's name.
    pub fn command(self) -> &'static str {
        match self {
            Probe::Plan => "plan",
            Probe::Destroy => "plan -destroy",
            Probe::Validate => "validate",
        }
    }
}

/// What became of one fix. An error is given by its opening words alone, since the rest may hold a secret.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// With the fix, that command passes. The deletions are known where it made a plan.
    Passes(Probe, Option<Deletions>),
    /// With the fix, that command stops only at cycles that were there before.
    OtherCyclesRemain(Probe),
    /// The fix takes several runs, and the first can be planned.
    FirstRunPasses(Option<Deletions>),
    /// The fix leaves this cycle, or makes another.
    StillCycles,
    /// One of the fix's commands fails with this error.
    CommandFails(String),
    /// The fix causes this error.
    CausesError(String),
    /// The program stopped at this error, which need not be the fix's doing.
    StopsElsewhere(String),
    /// The fix has a command that cannot be kept inside a copy.
    NeedsRealRun,
    /// The fix has no edits or commands that make all of it.
    NeedsHandEdit,
}

impl Verdict {
    /// Whether the fix is shown not to work.
    pub fn rejects(&self) -> bool {
        matches!(self, Verdict::StillCycles | Verdict::CommandFails(_) | Verdict::CausesError(_))
    }
}

/// The objects that a plan deletes, by address.
#[derive(Clone, Debug, Default)]
pub struct Deletions {
    /// Those that go for good.
    pub destroyed: Vec<String>,
    /// Those that are made again.
    pub replaced: Vec<String>,
}

/// Why the fixes of a root module could not be tried.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// The program does not say which release it is.
    NotTerraform,
    /// In the copy the program is that release, which is not what the project uses.
    OtherRelease(Release, Requirement),
    /// Only Terragrunt can run it.
    Terragrunt,
    /// The copy would use the real backend.
    BackendNotLocal,
    /// `init` fails with this error.
    InitFails(Release, String),
    /// With no fix, the plan stops at this error and not at the cycle.
    PlanFails(Release, String),
    /// With no fix, there is no cycle.
    NoCycle(Release),
    /// `graph -type=apply` prints no graph.
    NoApplyGraph(Release),
    /// A file could not be copied or a program not be started, with the system's message.
    System(String),
}
