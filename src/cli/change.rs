//! A fix's edits, made in the bytes of files.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tfknot::report::FileEdit;

use crate::failure::{At, Failure, Result};
use crate::staged::{self, Staged};

/// One file, as it is and as an edit would leave it.
pub struct Change {
    pub path: PathBuf,
    /// `None` for a new file.
    before: Option<Vec<u8>>,
    after: Vec<u8>,
}

impl Change {
    /// Writes nothing. It fails if the file is no longer the one that the edit was made for.
    pub fn new(path: PathBuf, edit: &FileEdit) -> Result<Change> {
        let before = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.at(&path)?),
        };
        let bytes = before.as_deref().unwrap_or_default();
        let encoding = Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding);
        if encoding.decode_without_bom_handling(bytes).0 != *edit.file.text {
            return Err(Failure::at(&path, "has changed since tfknot read it, so no file was edited; run again"));
        }
        let after = match encoding {
            _ if encoding == UTF_16LE => edit.edited().encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => edit.edited().encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => edited(bytes, edit),
        };
        Ok(Change { path, before, after })
    }

    pub fn undo(&self) -> Result<()> {
        match &self.before {
            Some(bytes) => staged::write(&self.path, bytes),
            None => fs::remove_file(&self.path),
        }
        .at(&self.path)
    }
}

/// Makes all of the changes, or none.
pub fn make(changes: &[Change]) -> Result<()> {
    let stage = |change: &Change| Staged::new(&change.path, &change.after).at(&change.path);
    let staged = changes.iter().map(stage).collect::<Result<Vec<_>>>()?;
    for (made, (file, change)) in staged.into_iter().zip(changes).enumerate() {
        if let Err(failure) = file.commit().at(&change.path) {
            // A file that is written in place may have been cut short.
            change.undo().ok();
            changes[..made].iter().try_for_each(Change::undo)?;
            return Err(failure);
        }
    }
    Ok(())
}

/// The edit counts in text, where U+FFFD stands for bytes that are not UTF-8, as in a Latin-1 comment. Those stay.
fn edited(bytes: &[u8], edit: &FileEdit) -> Vec<u8> {
    const REPLACED: char = char::REPLACEMENT_CHARACTER;
    let mut starts = vec![(0, 0)];
    for chunk in bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()) {
        let (in_text, in_bytes) = starts[starts.len() - 1];
        let valid = chunk.valid().len();
        starts.push((in_text + valid + REPLACED.len_utf8(), in_bytes + valid + chunk.invalid().len()));
    }
    let byte = |offset: usize| {
        let (in_text, in_bytes) = starts[starts.partition_point(|(in_text, _)| *in_text <= offset) - 1];
        in_bytes + offset - in_text
    };
    let (text, mut after, mut copied) = (&edit.file.text, Vec::new(), 0);
    for part in &edit.edits {
        after.extend(&bytes[copied..byte(part.bytes.start)]);
        for word in part.text.split_inclusive(char::is_whitespace) {
            let (bare, start) = (word.trim_end(), part.bytes.start);
            let origin = || text[start..].find(bare).map(|at| start + at).or_else(|| text.find(bare));
            match bare.contains(REPLACED).then(origin).flatten() {
                Some(at) => {
                    after.extend([&bytes[byte(at)..byte(at + bare.len())], &word.as_bytes()[bare.len()..]].concat())
                }
                None => after.extend(word.as_bytes()),
            }
        }
        copied = byte(part.bytes.end);
    }
    after.extend(&bytes[copied..]);
    after
}

#[cfg(test)]
mod tests {
    use tfknot::report::{SourceFile, TextEdit};

    use super::*;

    fn edit(bytes: &[u8], old: &str, new: &str) -> FileEdit {
        let text = String::from_utf8_lossy(bytes);
        let start = text.find(old).unwrap();
        let edits = vec![TextEdit { bytes: start..start + old.len(), text: new.to_owned() }];
        FileEdit { file: SourceFile { path: String::new(), text: text.into() }, edits }
    }

    #[test]
    fn bytes_that_are_not_utf8_stay_also_inside_an_edit() {
        let before = b"# \xe0 \xf0\x9f!\na   = [x, y] # caf\xe9\n# \xff";
        let edit = edit(before, "a   = [x, y] # caf\u{fffd}\n", "a = [y] # caf\u{fffd}\n");
        assert_eq!(edited(before, &edit), b"# \xe0 \xf0\x9f!\na = [y] # caf\xe9\n# \xff");
    }

    #[test]
    fn a_file_that_has_changed_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "a = 2\n").unwrap();
        assert!(Change::new(file.path().into(), &edit(b"a = 2\n", "2", "3")).is_ok());
        assert!(Change::new(file.path().into(), &edit(b"a = 1\n", "1", "3")).is_err());
    }
}
