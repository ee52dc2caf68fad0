//! Edits that set a block's `create_before_destroy`.

use crate::edit::patch::Edit;
use crate::model::config::{Config, ItemKind};
use crate::read::config::syntax;
use crate::source::{Location, SourceFile, Span};
use crate::terraform::address::Address;

/// The edit and the place of the block. `None` unless the block is in HCL of the user's own.
pub fn set_flag<'a>(config: &'a Config, block: &Address, flag: bool) -> Option<(Edit<'a>, Location)> {
    let (module, item) = config
        .item_at(block)
        .filter(|(module, item)| !module.downloaded && matches!(item.kind, ItemKind::Resource(_)))?;
    let body = syntax::block_of(module, item)?.body;
    let file = |span: Span| Some(&module.files[span.file as usize]).filter(|file| !syntax::is_json(file));
    let setting = format!("create_before_destroy = {flag}");
    let edit = match body.blocks_of("lifecycle").next() {
        Some(lifecycle) => match lifecycle.body.value("create_before_destroy") {
            Some(value) => Edit { file: file(value.span)?, bytes: value.span.range(), text: flag.to_string() },
            None => append(file(lifecycle.span)?, lifecycle.span, &[&setting], false)?,
        },
        None => append(file(item.span)?, item.span, &["lifecycle {", &format!("\t{setting}"), "}"], true)?,
    };
    let mut at = module.locate(item.span);
    at.text.truncate(at.text.find('{').unwrap_or(at.text.len()));
    at.text.truncate(at.text.trim_end().len());
    Some((edit, at))
}

/// Adds lines at the end of a block, in the file's own indentation. A tab in a line stands for one level.
pub fn append<'a>(file: &'a SourceFile, block: Span, lines: &[&str], apart: bool) -> Option<Edit<'a>> {
    let text = &file.text;
    let (open, close) = (block.start as usize + text[block.range()].find('{')?, block.end as usize - 1);
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let indent_at = |start: usize| &text[start..text.len() - text[start..].trim_start_matches([' ', '\t']).len()];
    let outer = indent_at(line_start(block.start as usize));
    let mut inner_lines = text[open..close].lines().skip(1).filter(|line| !line.trim().is_empty());
    let level = inner_lines.next().and_then(|line| line[..line.len() - line.trim_start().len()].strip_prefix(outer));
    let level = level.filter(|level| !level.is_empty()).unwrap_or("  ");
    let added: String = lines.iter().map(|line| format!("{outer}{level}{}\n", line.replace('\t', level))).collect();
    let inside = text[open + 1..close].trim();
    let gap = if apart && !inside.is_empty() { "\n" } else { "" };
    if text[line_start(close)..close].trim().is_empty() {
        return Some(Edit { file, bytes: line_start(close)..line_start(close), text: format!("{gap}{added}") });
    }
    // A block on one line can hold only one argument, so it is spread out.
    let kept = if inside.is_empty() { String::new() } else { format!("{outer}{level}{inside}\n") };
    Some(Edit { file, bytes: open + 1..close, text: format!("\n{kept}{gap}{added}{outer}") })
}
