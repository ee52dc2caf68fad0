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
}

/// One release, written `1.5.7` or `opentofu-1.11.5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Release {
    /// Which program.
    pub tool: Tool,
    /// Major, minor and patch number.
    pub version: (u32, u32, u32),
}

impl Release {
    /// The newest Terraform whose rules are known: assumed where nothing tells the release.
    pub const NEWEST: Release = Release::terraform(1, 16, 0);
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

    /// Whether it has a change that Terraform made in that version. OpenTofu has those up to 1.6.0.
    pub fn since(self, major: u32, minor: u32, patch: u32) -> bool {
        let shared = if self.tool == Tool::OpenTofu { (1, 6, 0) } else { self.version };
        shared >= (major, minor, patch)
    }

    /// Whether it is OpenTofu of at least that version.
    pub fn opentofu_since(self, major: u32, minor: u32) -> bool {
        self.tool == Tool::OpenTofu && self.version >= (major, minor, 0)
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
        let (major, minor, patch) = self.version;
        write!(f, "{:?} {major}.{minor}.{patch}", self.tool)
    }
}
