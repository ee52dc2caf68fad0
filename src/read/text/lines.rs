//! Lines of bounded length, whatever ends them.

use std::borrow::Cow;
use std::io::BufRead;

use super::prefix;
use crate::error::Error;
use crate::limits::{DOCUMENT_BYTES, LINE_BYTES};
use crate::read::{too_large, unreadable};

#[derive(Default)]
pub struct Lines {
    line: Vec<u8>,
    /// The line after `line`, where it had to be read to see that it is no continuation.
    ahead: Vec<u8>,
}

impl Lines {
    /// The next line, with the parts that GitLab split it into joined again.
    pub fn next(&mut self, source: &mut impl BufRead, input: &str) -> Result<Option<Cow<'_, str>>, Error> {
        self.line.clear();
        std::mem::swap(&mut self.line, &mut self.ahead);
        if self.line.is_empty() && !read_line(source, &mut self.line, input)? {
            return Ok(None);
        }
        while prefix::gitlab(&self.line).is_some() && read_line(source, &mut self.ahead, input)? {
            let Some([b'+', rest @ ..]) = prefix::gitlab(&self.ahead) else { break };
            append(&mut self.line, rest, input)?;
            self.ahead.clear();
        }
        // The lossy conversion alone is several times slower on valid text.
        Ok(Some(str::from_utf8(&self.line).map_or_else(|_| String::from_utf8_lossy(&self.line), Cow::Borrowed)))
    }
}

/// Returns false at the end of the input. Carriage returns end a line too, with or without a line feed.
fn read_line(source: &mut impl BufRead, line: &mut Vec<u8>, input: &str) -> Result<bool, Error> {
    let mut after_return = false;
    loop {
        let buffer = source.fill_buf().map_err(|error| unreadable(input, error))?;
        let end = memchr::memchr2(b'\n', b'\r', buffer);
        if buffer.is_empty() || (after_return && end != Some(0)) {
            return Ok(after_return || !line.is_empty());
        }
        append(line, &buffer[..end.unwrap_or(buffer.len())], input)?;
        let (ending, length) = end.map_or((None, buffer.len()), |end| (Some(buffer[end]), end + 1));
        source.consume(length);
        if ending == Some(b'\n') {
            return Ok(true);
        }
        after_return = ending.is_some();
    }
}

/// `show -json` prints a whole document on one line.
fn append(line: &mut Vec<u8>, more: &[u8], input: &str) -> Result<(), Error> {
    let (limit, within) =
        if line.starts_with(b"{\"") { (DOCUMENT_BYTES, "a JSON document") } else { (LINE_BYTES, "one line") };
    if (line.len() + more.len()) as u64 > limit {
        return Err(too_large(input, limit, within));
    }
    make_room(line, more.len(), limit);
    line.extend_from_slice(more);
    Ok(())
}

/// Doubling would leave as much again in outgrown buffers, while room that is never filled takes no memory.
pub fn make_room(bytes: &mut Vec<u8>, more: usize, limit: u64) {
    if bytes.capacity() < bytes.len() + more {
        bytes.reserve((bytes.len() * 7).min((limit as usize).saturating_sub(bytes.len())));
    }
}
