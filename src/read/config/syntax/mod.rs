//! Parses configuration files, and single blocks of them on demand.

mod blocks;
mod excerpt;
mod json;
mod legacy;
mod mend;
mod native;
mod shape;

use rayon::prelude::*;

pub use blocks::block_of;

pub use crate::model::syntax::{Attribute, Block, Body, Expr, ExprKind, Step};

use crate::error::Error;
use crate::limits;
use crate::source::{SourceFile, Span};
use excerpt::Excerpt;

/// A syntax tree is many times the size of its text, so a long file is parsed in pieces of about this size.
const PIECE_BYTES: usize = 32 << 10;

enum Fault {
    Syntax { at: usize, message: String },
    TooDeep,
}

impl Fault {
    fn error(self, file: &SourceFile) -> Error {
        match self {
            Fault::Syntax { at, message } => error_at(file, at, message),
            Fault::TooDeep => {
                Error::Limit { input: file.path.clone(), limit: format!("{} levels of nesting", limits::NESTING) }
            }
        }
    }
}

pub fn error_at(file: &SourceFile, at: usize, message: String) -> Error {
    let at = file.text.floor_char_boundary(at);
    let location = file.locate(at..at, false);
    Error::Syntax { file: location.file, line: location.line, column: location.column, message }
}

pub fn is_json(file: &SourceFile) -> bool {
    file.path.ends_with(".json")
}

/// Parses the module's file number `index`, and hands its top level to `digest` in one or more pieces.
pub fn digest_file<T: Send>(
    file: &SourceFile,
    index: u32,
    allow_legacy: bool,
    digest: impl Fn(Body) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let whole = whole(file, index);
    if !is_json(file) && file.text.len() > 2 * PIECE_BYTES {
        // A piece that was cut inside a heredoc or a comment does not parse, and then the file is read at once.
        let parse = |piece| native::body(Excerpt::new(&file.text, piece)).ok().map(&digest);
        if let Some(digests) = pieces(&file.text, whole).into_par_iter().map(parse).collect() {
            return Ok(digests);
        }
    }
    parse(file, whole, allow_legacy, "").map(|body| vec![digest(body)]).map_err(|fault| fault.error(file))
}

fn whole(file: &SourceFile, index: u32) -> Span {
    let start = file.text.len() - file.text.trim_start_matches('\u{feff}').len();
    Span { file: index, start: start as u32, end: file.text.len() as u32 }
}

/// Cuts after lines that start with a closing brace.
fn pieces(text: &str, whole: Span) -> Vec<Span> {
    let next_cut = |from: usize| {
        let brace = from + memchr::memmem::find(text.as_bytes().get(from..)?, b"\n}")? + 1;
        Some((brace + memchr::memchr(b'\n', &text.as_bytes()[brace..])? + 1) as u32)
    };
    let piece_from = |start: u32| {
        (start < whole.end).then(|| Span {
            start,
            end: next_cut(start as usize + PIECE_BYTES).unwrap_or(whole.end),
            ..whole
        })
    };
    std::iter::successors(piece_from(whole.start), |piece| piece_from(piece.end)).collect()
}

/// Parses what stands at `span`, inside a block of the kind `parent`.
fn parse(file: &SourceFile, span: Span, allow_legacy: bool, parent: &str) -> Result<Body, Fault> {
    let shaped = |mut body: Body| {
        shape::find_blocks(&mut body, parent);
        body
    };
    if is_json(file) {
        return json::body(&file.text, span, false).map(shaped);
    }
    match native::body(Excerpt::new(&file.text, span)) {
        Ok(body) if allow_legacy && !body.attributes.is_empty() => Ok(shaped(body)),
        Err(Fault::Syntax { at, message }) if allow_legacy => match legacy::body(&file.text, span) {
            // The syntax that gets further is the one that the file is written in.
            Err(Fault::Syntax { at: legacy_at, .. }) if legacy_at <= at => Err(Fault::Syntax { at, message }),
            other => other.map(shaped),
        },
        other => other,
    }
}

/// A variable file that was given by itself.
pub fn variable_file(path: &str, bytes: &[u8]) -> SourceFile {
    SourceFile { path: path.to_owned(), text: encoding_rs::UTF_8.decode(bytes).0.into() }
}

/// The settings of a `.tfvars` file. Their spans have 0 for the file.
pub fn variable_values(file: &SourceFile) -> Result<Vec<Attribute>, Error> {
    let span = whole(file, 0);
    let body = if is_json(file) { json::body(&file.text, span, true) } else { parse(file, span, true, "locals") };
    body.map(|body| body.attributes).map_err(|fault| fault.error(file))
}

/// One of Terragrunt's files. Its spans have 0 for the file.
pub fn terragrunt_file(file: &SourceFile) -> Result<Body, Error> {
    parse(file, whole(file, 0), false, shape::TERRAGRUNT).map_err(|fault| fault.error(file))
}

/// An expression that stands alone, such as the value of a `-var`.
pub fn expression(text: &str) -> Option<Expr> {
    let text = text.trim();
    native::expression(Excerpt::new(text, Span { file: 0, start: 0, end: text.len().try_into().ok()? })).ok()
}

/// The expression that a string spells, where a reference is written in quotes.
pub fn unquoted(files: &[SourceFile], quoted: &Expr) -> Option<Expr> {
    let ExprKind::Text(value) = &quoted.kind else { return None };
    let text = &files[quoted.span.file as usize].text;
    text[quoted.span.range()].starts_with('"').then(|| json::quoted_expression(text, quoted.span, value))?
}
