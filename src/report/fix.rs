//! What to change.

use super::{Command, FileEdit, Location, Patch, Text};

/// One way to end a failure. The patch comes first, then the commands, then the user's own command again.
#[derive(Clone, Debug, Default)]
pub struct Fix {
    /// What to do, in a sentence.
    pub summary: Text,
    /// What it takes for granted, as a sentence, where the inputs do not settle that.
    pub assumption: Option<Text>,
    /// What else to know, a sentence each: ordering that is lost, downtime, warnings.
    pub notes: Vec<Text>,
    /// The references to remove or redirect, or the blocks to edit.
    pub locations: Vec<Location>,
    /// The changes to the user's files. They hold whole files, so they are for writing and never for showing.
    pub edits: Vec<FileEdit>,
    /// The edits as a unified diff. `None` also where it would show a hidden literal.
    pub patch: Option<Patch>,
    /// HCL to write by hand, where there is no patch.
    pub snippet: Option<Text>,
    /// What to run, in order.
    pub commands: Vec<Command>,
    /// Instances known to be destroyed for good once the change goes through with this fix.
    pub destroys: Vec<String>,
    /// Instances known to be replaced once the change goes through with this fix.
    pub replaces: Vec<String>,
    /// How it was tested.
    pub checked: Checked,
}

/// How a fix was tested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Checked {
    /// It is advice.
    #[default]
    None,
    /// tfknot rebuilt the graph with the fix applied, and the cycle is gone.
    Graph,
    /// The real program confirmed it.
    Terraform,
}
