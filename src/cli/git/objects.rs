//! The answers of `git cat-file --batch --follow-symlinks`.

use std::io::{self, BufRead, Read};

/// Bytes in the line that opens an answer.
const HEADER_BYTES: u64 = 64 << 10;

pub enum Object {
    File(Vec<u8>),
    /// The names of the files and links in it.
    Directory(Vec<String>),
    /// A link that leads out of the repository.
    Outside,
    Missing,
}

/// Reads one answer, and keeps the first `at_most` bytes of a file.
pub fn next(answers: &mut impl BufRead, at_most: u64) -> io::Result<Object> {
    let mut header = Vec::new();
    answers.take(HEADER_BYTES).read_until(b'\n', &mut header)?;
    let header = String::from_utf8_lossy(&header);
    let words: Vec<&str> = header.strip_suffix('\n').ok_or(io::ErrorKind::UnexpectedEof)?.split(' ').collect();
    let Some(size) = words.last().and_then(|size| size.parse::<u64>().ok()) else { return Ok(Object::Missing) };
    let mut content = Vec::new();
    let kept = answers.take(size.min(at_most)).read_to_end(&mut content)? as u64;
    let rest = (size - kept).saturating_add(1);
    if io::copy(&mut answers.take(rest), &mut io::sink())? < rest {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(match words[..] {
        [_, "blob", _] => Object::File(content),
        [_, "tree", _] if kept < size => return Err(io::Error::other("too many files in one directory")),
        [id, "tree", _] => Object::Directory(files_in(&content, id.len() / 2)),
        ["symlink", _] => Object::Outside,
        _ => Object::Missing,
    })
}

/// Each entry of a tree is `MODE NAME`, a zero, and an id in binary.
fn files_in(mut tree: &[u8], id_bytes: usize) -> Vec<String> {
    let mut names = Vec::new();
    while let Some(end) = tree.iter().position(|byte| *byte == 0) {
        if let Some((mode, name)) = String::from_utf8_lossy(&tree[..end]).split_once(' ')
            && (mode.starts_with("100") || mode == "120000")
        {
            names.push(name.to_owned());
        }
        tree = tree.get(end + 1 + id_bytes..).unwrap_or_default();
    }
    names
}
