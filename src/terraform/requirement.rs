//! Which releases a project allows.

use std::fmt;

use itertools::Itertools;

use super::behaviour;
use super::constraint::Constraint;
use super::release::{Release, Tool};

/// What a project's `required_version`, lock file and version files say of the program that runs it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Requirement {
    /// `None` where either program would do.
    pub tool: Option<Tool>,
    pub(crate) constraints: Vec<Constraint>,
}

impl Requirement {
    /// That release and no other.
    pub fn of_release(release: Release) -> Requirement {
        let constraints = vec![Constraint::series(<[u32; 3]>::from(release.version).into())];
        Requirement { tool: Some(release.tool), constraints }
    }

    /// Whether the project may be run with that release.
    pub fn allows(&self, release: Release) -> bool {
        let version = <[u32; 3]>::from(release.version);
        self.tool.is_none_or(|tool| tool == release.tool) && self.constraints.iter().all(|one| one.allows(&version))
    }

    /// The only release that it allows.
    pub(crate) fn pinned(&self) -> Option<Release> {
        self.constraints.iter().find(|constraint| constraint.is_exact())?;
        self.releases().into_iter().exactly_one().ok()
    }

    /// At least one allowed release for each way of behaving, the likeliest first: Terraform, and the newest.
    pub(crate) fn releases(&self) -> Vec<Release> {
        let of_tool = |tool| {
            let rows = behaviour::first_releases(tool).collect_vec();
            let bounds =
                self.constraints.iter().filter_map(Constraint::oldest).map(|version| Release { tool, version });
            let tested = [Release::NEWEST_TESTED, Release::NEWEST_OPENTOFU].into_iter().filter(|it| it.tool == tool);
            let existing = bounds.chain(tested).filter(|release| release.version >= rows[0].version);
            existing.chain(rows.iter().copied()).sorted_by_key(|release| release.version).rev().dedup()
        };
        [Tool::Terraform, Tool::OpenTofu].into_iter().flat_map(of_tool).filter(|&it| self.allows(it)).collect()
    }

    /// Adds another's demands, unless no release would then be left.
    pub(crate) fn narrow(&mut self, other: &Requirement) {
        if other.tool.is_none() && other.constraints.iter().all(|constraint| self.constraints.contains(constraint)) {
            return;
        }
        let constraints = self.constraints.iter().chain(&other.constraints).unique().cloned().collect();
        let both = Requirement { tool: self.tool.or(other.tool), constraints };
        if other.tool.is_none_or(|tool| both.tool == Some(tool)) && !both.releases().is_empty() {
            *self = both;
        }
    }
}

/// Such as `Terraform ~> 1.5.0`.
impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tool = self.tool.map_or_else(|| "Terraform or OpenTofu".to_owned(), |tool| format!("{tool:?}"));
        let exact = self.constraints.iter().find(|constraint| constraint.is_exact());
        let versions = exact.map_or_else(|| self.constraints.iter().join(", "), Constraint::to_string);
        f.write_str(format!("{tool} {versions}").trim_end())
    }
}
