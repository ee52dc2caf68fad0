//! Text as people paste it and CI systems log it, read as a stream.

mod colour;
mod document;
mod frame;
mod learned;
mod lines;
mod prefix;
pub mod quotes;
mod stream;
mod wrapped;

use std::io::{BufReader, Read};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::found::Found;
use super::json::{self, Outcome};
use super::{dot, first_bytes, unrecognised};
use crate::error::Error;
pub use document::Brackets;
use document::{Document, Language, Progress};
use frame::Frames;
pub use frame::Line;
use lines::Lines;
use stream::Stream;
pub use wrapped::Wrapped;

const BUFFER_BYTES: usize = 64 << 10;
/// How much of the start tells text from binary.
const SAMPLE_BYTES: u64 = 4096;
/// Units past this many share one stream.
const UNITS: usize = 10_000;
/// How often text may be wrapped in a string of another log's record.
const WRAPPINGS: usize = 4;

/// Takes UTF-8.
pub fn read(mut text: impl Read, found: &mut Found) -> Result<(), Error> {
    let input = found.input;
    let start = first_bytes(input, &mut text, SAMPLE_BYTES)?;
    if is_binary(&start) {
        return Err(unrecognised(input, "it is binary, or UTF-16 with no byte order mark"));
    }
    let source = &mut BufReader::with_capacity(BUFFER_BYTES, start.as_slice().chain(text));
    let mut router = Router::new(found);
    let mut lines = Lines::default();
    while let Some(line) = lines.next(source, input)? {
        if Language::opened_by(&line) == Some(Language::Dot) {
            // With no prefix to strip, the graph's reader takes the bytes as they come.
            let mut graph = line.as_bytes().chain(&b"\n"[..]).chain(&mut *source);
            router.found.graph(dot::read(input, &mut graph)?);
        } else if line == "{" && router.is_between_documents() {
            router.indented(&document::indented(source, input)?)?;
        } else {
            router.line(&line, None)?;
        }
    }
    router.finish()
}

/// A log may hold a stray zero, but not one control character in a hundred.
fn is_binary(sample: &[u8]) -> bool {
    sample.iter().filter(|&&byte| byte < b'\x07').count() * 100 > sample.len()
}

/// Sends each line to the stream of the unit that wrote it, as units that run at once interleave.
struct Router<'a, 'b> {
    found: &'a mut Found<'b>,
    frames: Frames,
    streams: Vec<Stream>,
    units: FxHashMap<String, usize>,
    /// The unit of each stream.
    names: Vec<Option<Rc<str>>>,
    latest: usize,
    wrappings: usize,
}

impl<'a, 'b> Router<'a, 'b> {
    fn new(found: &'a mut Found<'b>) -> Self {
        let (frames, units) = Default::default();
        Router { found, frames, streams: vec![Stream::default()], units, names: vec![None], latest: 0, wrappings: 0 }
    }

    fn line(&mut self, raw: &str, outer_unit: Option<&str>) -> Result<(), Error> {
        let shown = colour::strip(raw);
        let line = self.frames.strip(&shown);
        let index = self.stream_of(line.unit.or(outer_unit));
        if let Some(document) = &mut self.streams[index].document {
            match document.push(line.text, self.found.input)? {
                Progress::Open => return Ok(()),
                Progress::Closed => return self.close_document(index),
                Progress::Interrupted => self.close_document(index)?,
            }
        }
        match Language::opened_by(line.text) {
            Some(Language::Json) if !document::continues(line.text) => self.json(index, line.text),
            Some(language) => self.open_document(index, language, line.text),
            None => self.prose(index, &line),
        }
    }

    fn is_between_documents(&self) -> bool {
        self.latest == 0 && self.streams[0].document.is_none()
    }

    /// A state file needs nothing taken off its lines, so it is read at once. Anything else goes line by line.
    fn indented(&mut self, mut bytes: &[u8]) -> Result<(), Error> {
        let is_bare = bytes.trim_ascii_end().ends_with(b"\n}") && memchr::memchr(0x1b, bytes).is_none();
        if let Some(text) = str::from_utf8(bytes).ok().filter(|_| is_bare)
            && let Outcome::Read = json::read(text, self.found)?
        {
            return Ok(());
        }
        let mut lines = Lines::default();
        while let Some(line) = lines.next(&mut bytes, self.found.input)? {
            self.line(&line, None)?;
        }
        Ok(())
    }

    /// A line with no unit continues an unfinished error: the terminal wrapped it after the prefix was added.
    fn stream_of(&mut self, unit: Option<&str>) -> usize {
        let index = match unit {
            None if self.streams[self.latest].is_mid_message() => self.latest,
            None => 0,
            Some(unit) => self.units.get(unit).copied().unwrap_or_else(|| self.add_stream(unit)),
        };
        if std::mem::replace(&mut self.latest, index) != index {
            self.found.set_unit(self.names[index].clone());
        }
        index
    }

    fn add_stream(&mut self, unit: &str) -> usize {
        if self.streams.len() > UNITS {
            return 0;
        }
        self.units.insert(unit.to_owned(), self.streams.len());
        self.names.push(Some(unit.trim_matches(['[', ']', ' ']).into()));
        self.streams.push(Stream::default());
        self.streams.len() - 1
    }

    fn open_document(&mut self, index: usize, language: Language, text: &str) -> Result<(), Error> {
        let document = self.streams[index].document.insert(Document::new(language));
        match document.push(text, self.found.input)? {
            Progress::Open => Ok(()),
            Progress::Closed | Progress::Interrupted => self.close_document(index),
        }
    }

    fn close_document(&mut self, index: usize) -> Result<(), Error> {
        match self.streams[index].document.take() {
            Some(Document { language: Language::Json, text, .. }) => self.json(index, &text)?,
            Some(Document { text, .. }) => self.found.graph(dot::read(self.found.input, &mut text.as_bytes())?),
            None => {}
        }
        Ok(())
    }

    fn json(&mut self, index: usize, text: &str) -> Result<(), Error> {
        match json::read(text, self.found)? {
            Outcome::Read => Ok(()),
            Outcome::Event(event) => self.streams[index].event(&event, self.found),
            Outcome::Record(message) => self.streams[index].record(&message, self.found),
            Outcome::Wrapped(wrapped) => self.unwrap(&wrapped),
            Outcome::Foreign => text.lines().try_for_each(|text| self.prose(index, &Line::plain(text))),
        }
    }

    fn prose(&mut self, index: usize, line: &Line) -> Result<(), Error> {
        match Wrapped::in_line(line.text) {
            Some(wrapped) => self.unwrap(&Wrapped { unit: wrapped.unit.or(line.unit.map(str::to_owned)), ..wrapped }),
            None => line.rows().try_for_each(|row| self.streams[index].line(&row, self.found)),
        }
    }

    fn unwrap(&mut self, wrapped: &Wrapped) -> Result<(), Error> {
        if self.wrappings == WRAPPINGS {
            return Ok(());
        }
        self.wrappings += 1;
        for line in wrapped.text.strip_suffix('\n').unwrap_or(&wrapped.text).split('\n') {
            self.line(line.trim_end_matches('\r'), wrapped.unit.as_deref())?;
        }
        self.wrappings -= 1;
        Ok(())
    }

    fn finish(mut self) -> Result<(), Error> {
        for index in 0..self.streams.len() {
            self.close_document(index)?;
        }
        self.streams.into_iter().zip(self.names).try_for_each(|(stream, name)| {
            self.found.set_unit(name);
            stream.finish(self.found)
        })
    }
}
