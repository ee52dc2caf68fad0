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
