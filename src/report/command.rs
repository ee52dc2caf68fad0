//! The commands that a fix asks the user to run.

use super::{Address, Piece, Text};
use crate::terraform::release::Tool;

/// A command as unquoted words. tfknot never runs one.
pub type Command = Vec<Text>;

/// Such as `terraform state mv`, and then the arguments.
pub fn new(tool: Tool, keywords: &[&'static str], arguments: impl IntoIterator<Item = Text>) -> Command {
    let keywords = [tool.program()].into_iter().chain(keywords.iter().copied());
    keywords.map(|keyword| Text::of(Piece::Keyword, keyword)).chain(arguments).collect()
}

/// Such as `-target=ADDRESS`.
pub fn option(name: &'static str, address: &Address) -> Text {
    [Text::of(Piece::Keyword, name), address.into()].into_iter().collect()
}

/// Has Terragrunt run a command of Terraform's, for the unit in `directory`, which may be empty.
pub fn through_terragrunt(command: &mut Command, directory: &str) {
    let keyword = |word: &'static str| Text::of(Piece::Keyword, word);
    let [program, verb, ..] = &command[..] else { return };
    if [Tool::Terraform, Tool::OpenTofu].iter().any(|tool| tool.program() == program.as_str()) {
        let place = [keyword("--working-dir="), Text::of(Piece::Path, directory)].into_iter().collect();
        let has_shortcut = matches!(verb.as_str(), "apply" | "destroy" | "import" | "plan" | "state");
        let run = ["run", "--"].into_iter().filter(|_| !has_shortcut).map(keyword);
        let words = [keyword("terragrunt")].into_iter().chain((!directory.is_empty()).then_some(place)).chain(run);
        command.splice(..1, words);
    }
}
