//! The files that the user chose, which the worker reads on demand.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::Arc;

use wasm_bindgen::prelude::*;

use crate::folder::join_paths;
use crate::{Folder, MemoryFolder, words};

/// Each read is a trip to the browser's file system, so they are large.
const CHUNK: usize = 4 << 20;

#[wasm_bindgen]
extern "C" {
    /// Up to `length` bytes from `start` on, of the folder's file with that number, or else of a single one.
    #[wasm_bindgen(catch, js_name = readFile)]
    fn read_file(in_folder: bool, number: u32, start: f64, length: u32) -> Result<Vec<u8>, JsValue>;
}

struct ChosenFile {
    in_folder: bool,
    number: u32,
    position: u64,
}

pub fn open(in_folder: bool, number: u32) -> impl Read {
    io::BufReader::with_capacity(CHUNK, ChosenFile { in_folder, number, position: 0 })
}

impl Read for ChosenFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = read_file(self.in_folder, self.number, self.position as f64, buffer.len() as u32)
            .map_err(|_| io::Error::other(words::page::changed_on_disk(self.in_folder)))?;
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.position += bytes.len() as u64;
        Ok(bytes.len())
    }
}

/// All the files of the chosen folder. Providers and history are listed too, but never read.
pub struct Listing {
    names: MemoryFolder,
    numbers: BTreeMap<String, u32>,
}

impl Listing {
    pub fn new(paths: Vec<String>) -> Listing {
        let names = MemoryFolder(paths.iter().map(|path| (path.clone(), Vec::new())).collect());
        Listing { names, numbers: paths.into_iter().zip(0..).collect() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.numbers.keys().map(String::as_str)
    }

    pub fn open(&self, path: &str) -> Option<impl Read + use<>> {
        self.numbers.get(path).map(|&number| open(true, number))
    }
}

/// A directory somewhere in the chosen folder.
pub struct Directory {
    pub path: String,
    pub listing: Arc<Listing>,
}

impl Folder for Directory {
    fn list(&self, directory: &str) -> io::Result<Vec<String>> {
        self.listing.names.list(&self.identity(directory))
    }

    fn directories(&self, directory: &str) -> Vec<String> {
        self.listing.names.directories(&self.identity(directory))
    }

    fn read(&self, path: &str, at_most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.listing
            .open(&self.identity(path))
            .ok_or(io::ErrorKind::NotFound)?
            .take(at_most)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn identity(&self, directory: &str) -> String {
        join_paths(&self.path, directory)
    }
}
