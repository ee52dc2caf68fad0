//! A report as text, in each format.

mod anonymise;
mod human;
mod inert;
mod machine;
mod outline;
mod shell;
mod wrap;

pub use anonymise::anonymise;
#[cfg(target_arch = "wasm32")]
pub(crate) use human::view;
pub use inert::inert;
pub use machine::json_schema;

use crate::report::{Reader, Report};

/// The formats of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For scripts
    Json,
    /// A picture of the loops
    Svg,
    /// One self-contained page
    Html,
    /// For a pull request comment
    Markdown,
    /// For Graphviz
    Dot,
    /// The loops as a Mermaid flowchart
    Mermaid,
    /// For code scanning
    Sarif,
    /// GitHub Actions annotations
    Github,
    /// GitLab Code Quality
    Gitlab,
    /// JUnit XML
    Junit,
    /// One FILE:LINE:COLUMN line for each finding, for editors
    Line,
}

/// The shell that commands are quoted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Shell {
    /// sh, bash or zsh
    #[default]
    Sh,
    /// PowerShell
    Powershell,
}

/// How a report is presented.
#[derive(Clone, Debug, Default)]
pub struct Style {
    /// Use ANSI colours in text.
    pub colour: bool,
    /// The terminal's columns, if it is one.
    pub width: Option<usize>,
    /// Show every step, wait and fix, not only the short loops.
    pub whole: bool,
    /// Whose options or buttons the report points to.
    pub reader: Reader,
    /// How commands are quoted.
    pub shell: Shell,
    /// For each finding's `root`, its path from the repository's root. CI formats need it.
    pub repository_paths: std::collections::BTreeMap<String, String>,
    /// The file, from the repository's root, on which CI formats put a finding that has no line of its own.
    pub fallback_path: Option<String>,
}

/// Writes a report. The same report and style give the same bytes.
pub fn render(report: &Report, format: Format, style: &Style) -> String {
    match format {
        Format::Text => human::text(report, style),
        Format::Svg => human::svg(report, style),
        Format::Html => human::html(report, style),
        Format::Markdown => human::markdown(report, style),
        Format::Mermaid => human::mermaid(report, style),
        Format::Json => machine::json(report),
        Format::Dot => machine::dot(report, style),
        Format::Sarif => machine::sarif(report, style),
        Format::Github => machine::github(report, style),
        Format::Gitlab => machine::gitlab(report, style),
        Format::Line => machine::line(report, style),
        Format::Junit => machine::junit(report, style),
    }
}
