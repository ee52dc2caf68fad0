//! The result of an analysis: plain data, and all that a renderer needs.

mod code;
pub(crate) mod command;
mod coverage;
mod cycle;
mod dependency;
mod fix;
mod likeness;
mod neighbour;
mod patch;
mod text;
mod waits;

pub use code::Code;
pub use command::Command;
pub use coverage::Coverage;
pub use cycle::{Cause, Cut, Cycle, Edge};
pub use dependency::Dependency;
pub use fix::{Checked, Fix};
pub(crate) use likeness::Likeness;
pub use neighbour::*;
pub(crate) use patch::Lines;
pub use patch::Patch;
pub use text::{Piece, Span, Text};
pub(crate) use waits::Waits;

pub use crate::evidence::{Certainty, Reason};
pub use crate::source::{FileEdit, Location, SourceFile, TextEdit};
pub use crate::terraform::address::{Address, Key, Mode, ModuleStep, Node, Object, Phase};
use crate::terraform::release::Tool;

/// What is wrong, and what could not be told.
#[derive(Clone, Debug)]
pub struct Report {
    /// Cycles first, and replacements last.
    pub findings: Vec<Finding>,
    /// What the inputs left open.
    pub gaps: Vec<Gap>,
    /// What a change will silently cost. These do not fail a run.
    pub warnings: Vec<Finding>,
    /// What was checked.
    pub coverage: Coverage,
    /// The program that commands are written for.
    pub tool: Tool,
}

/// Where a report is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reader {
    /// By someone who can run the command.
    #[default]
    Command,
    /// On the web page, which has buttons in place of options.
    Page,
}

/// Something that the inputs cannot settle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// What could not be told, in a sentence.
    pub summary: Text,
    /// The input or command that would settle it.
    pub remedy: Text,
}

/// One thing that is wrong.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Stable, with a page in the book.
    pub code: Code,
    /// The answer in one line, without a full stop. A guess says "probably".
    pub headline: Text,
    /// What happened, in short paragraphs.
    pub explanation: Vec<Text>,
    /// How sure the headline is.
    pub certainty: Certainty,
    /// Terraform has not reported it yet: tfknot worked out that it will.
    pub predicted: bool,
    /// The directory input, as it was named, that locations and patches are relative to.
    pub root: Option<String>,
    /// The one place to look at first.
    pub location: Option<Location>,
    /// What only this kind of finding has.
    pub detail: Detail,
    /// Alternatives, best first.
    pub fixes: Vec<Fix>,
    /// How to keep it from happening again. It does not end the failure at hand.
    pub prevention: Option<Fix>,
}

/// The kinds of finding.
#[derive(Clone, Debug)]
pub enum Detail {
    /// Steps that wait for each other.
    Cycle(Cycle),
    /// An object or Terragrunt unit that refers to itself.
    SelfReference(Node),
    /// A resource that the plan replaces.
    Replacement(Replacement),
    /// A name that is already taken.
    NameCollision(NameCollision),
    /// A destroy that was refused, as something still uses the object.
    InUse(InUse),
    /// An expression that needs something which is gone.
    PartialDestroy(PartialDestroy),
    /// Nothing wrong: the answer to [`Options::why`](crate::Options::why).
    Dependency(Dependency),
}

impl Report {
    /// Whether its fix goes into one patch for the whole report. A replacement's patch gives up part of the user's
    /// change, so it is not slipped in with the fix for a failure.
    pub fn patches(&self, finding: &Finding) -> bool {
        let is_replacement = |finding: &Finding| matches!(finding.detail, Detail::Replacement(_));
        !is_replacement(finding) || self.findings.first().is_some_and(is_replacement)
    }
}

impl Finding {
    /// Whether another finding tells it: that of a like instance, or of the replacement which sets it off.
    pub fn follows_another(&self) -> bool {
        match &self.detail {
            Detail::Replacement(found) => found.follows_another,
            Detail::NameCollision(found) => found.follows_another,
            _ => false,
        }
    }
}

impl Detail {
    /// Its name in JSON and on the command line.
    pub fn kind(&self) -> &'static str {
        match self {
            Detail::Cycle(_) => "cycle",
            Detail::SelfReference(_) => "self-reference",
            Detail::Replacement(_) => "replacement",
            Detail::NameCollision(_) => "name-collision",
            Detail::InUse(_) => "in-use",
            Detail::PartialDestroy(_) => "partial-destroy",
            Detail::Dependency(_) => "dependency",
        }
    }
}
