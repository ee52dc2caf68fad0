//! Releases of Terraform and OpenTofu.

use std::fmt;
use std::str::FromStr;

/// Which program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tool {
    /// HashiCorp Terraform.
    Terraform,
    /// OpenTofu.
    OpenTofu,
}

impl Tool {
    /// The name of its binary.
    pub fn program(self) -> &'static str {
        match self {
            Tool::Terraform => "terraform",
            Tool::OpenTofu => "tofu",
        }
    }

    /// The host of the registry that a provider's source means when it names none.
    pub(crate) fn registry(self) -> &'static str {
        match self {
            Tool::Terraform => "registry.terraform.io",
            Tool::OpenTofu => "registry.opentofu.org",
        }
    }

    /// The program that wrote a step's name, a state, a plan or a lock file: Terraform, unless it has a mark that
    /// only OpenTofu leaves.
    pub(crate) fn that_wrote(text: &str) -> Tool {
        let marks = ["registry.opentofu.org/", " (expand, ", "\"tofu init\""];
        if marks.iter().any(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some()) {
            Tool::OpenTofu
        } else {
            Tool::Terraform
        }
    }
}

/// Major, minor and patch number.
pub type Version = (u32, u32, u32);

/// One release, written `1.5.7` or `opentofu-1.11.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Release {
    /// Which program.
    pub tool: Tool,
    /// Major, minor and patch number.
    pub version: Version,
}

impl Release {
    /// The newest Terraform whose rules are known.
    pub const NEWEST: Release = Release::terraform(1, 16, 0);
    /// The newest Terraform whose rules were tested against the real program.
    pub(crate) const NEWEST_TESTED: Release = Release::terraform(1, 15, 5);
    /// The newest OpenTofu whose rules are known.
    pub const NEWEST_OPENTOFU: Release = Release::opentofu(1, 11, 5);

    /// A release of Terraform.
    pub const fn terraform(major: u32, minor: u32, patch: u32) -> Release {
        Release { tool: Tool::Terraform, version: (major, minor, patch) }
    }

    /// A release of OpenTofu.
    pub const fn opentofu(major: u32, minor: u32, patch: u32) -> Release {
        Release { tool: Tool::OpenTofu, version: (major, minor, patch) }
    }

    /// `1.5.7`, without the program's name.
    pub fn number(self) -> String {
        let (major, minor, patch) = self.version;
        format!("{major}.{minor}.{patch}")
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Release, String> {
        let (tool, rest) = match text.strip_prefix("opentofu-") {
            Some(rest) => (Tool::OpenTofu, rest),
            None => (Tool::Terraform, text.strip_prefix("terraform-").unwrap_or(text)),
        };
        let numbers = rest.trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        match numbers.split('.').map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
            Ok(&[major, minor, patch]) => Ok(Release { tool, version: (major, minor, patch) }),
            Ok(&[major, minor]) => Ok(Release { tool, version: (major, minor, 0) }),
            _ => Err("expected a version such as 1.5.7 or opentofu-1.11.5".to_owned()),
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {}", self.tool, self.number())
    }
}
