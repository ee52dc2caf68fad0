//! What the web page says beside the report. It shows notes as plain text.

use super::{path, text};
use crate::report::Text;
use crate::{Error, Report};

pub const PASTE: &str = "the paste";

/// Something to know about how the added files were used. Strings are paths.
pub enum Note {
    NoConfiguration,
    /// Among so many root modules.
    ChooseRoot(usize),
    RootChosen(String),
    OtherRootFits(String),
    StateReplaced(String),
    StateUnread(Error),
    VariablesUnused,
}

pub fn note(note: &Note) -> String {
    match note {
        Note::NoConfiguration => {
            "The folder holds no .tf, .tofu or terragrunt.hcl files, so it is not used.".to_owned()
        }
        Note::ChooseRoot(count) => format!(
            "The folder has {count} root modules, and nothing tells which one failed. It is not used until you choose \
             one under Root module."
        ),
        Note::RootChosen(root) => format!("Using {root}, the root module that fits the other inputs best."),
        Note::OtherRootFits(root) => {
            format!("{root} fits the other inputs better than the root module that you chose.")
        }
        Note::StateReplaced(path) => format!("{path} is not used, as you added a state."),
        Note::StateUnread(error) => format!("The folder's own state is not used. {error}"),
        Note::VariablesUnused => "Variable files are used only with a configuration folder.".to_owned(),
    }
}

/// Follows an all-clear. `root` is the one that was checked, unless all were.
pub fn coverage(root: Option<&str>, count: usize) -> Text {
    let others = (count > 1).then(|| text!(", and not the other root modules"));
    let covers = root.map(|root| text!(" This covers {root}{others}.", root = path(root), others));
    text!("{covers} A browser may leave out symbolic links, so linked files may not have been checked.", covers)
}

/// The entry for no root module in the list of them.
pub fn without_root(checks_all: bool) -> &'static str {
    if checks_all { "All of them" } else { "Choose one…" }
}

pub fn changed_on_disk(in_folder: bool) -> &'static str {
    match in_folder {
        true => "it has changed or moved since the folder was added. Add the folder again.",
        false => "it has changed or moved since it was added. Add it again.",
    }
}

pub fn headline(report: &Report) -> String {
    match &report.findings[..] {
        [] => report.coverage.summary.to_string(),
        [only] => format!("{}.", only.headline),
        [first, ..] => format!("{} findings. The first: {}.", report.findings.len(), first.headline),
    }
}

pub fn settled(guessed_before: usize) -> String {
    format!("With this evidence no wait is a guess any more, down from {guessed_before}.")
}
