//! The entry points of the web page. They run in a worker, which calls each step only when its inputs have changed.

mod files;
mod repository;

use std::io::Read;

use wasm_bindgen::prelude::*;

use crate::limits::DOCUMENT_BYTES;
use crate::model::clues::Clues;
use crate::render::{Shell, view};
use crate::report::{Certainty, Detail, Reader};
use crate::words::page::{self, Note};
use crate::{Error, Format, Inputs, Options, Report, Style, Variable, analyze, read, render};
use repository::{FolderUse, Repository};

/// What has been read and worked out so far. A step that fails keeps its message, in place of its result.
#[wasm_bindgen]
pub struct Session {
    files: Result<Files, String>,
    repository: Result<Option<Repository>, String>,
    folder_use: Option<FolderUse>,
    notes: Vec<Note>,
    report: Result<Option<Report>, String>,
    guessed_before: usize,
    style: Style,
}

/// What the single files hold.
#[derive(Default)]
struct Files {
    names: Vec<String>,
    clues: Clues,
    variables: Vec<Variable>,
}

#[derive(serde::Serialize)]
struct Explanation<'a> {
    folder: Option<&'a FolderUse>,
    notes: Vec<String>,
    error: Option<&'a String>,
    report: Option<Shown>,
}

#[derive(serde::Serialize)]
struct Shown {
    view: String,
    markdown: String,
    headline: String,
    guesses: usize,
    settled: String,
}

#[wasm_bindgen]
impl Session {
    /// No inputs yet.
    #[wasm_bindgen(constructor)]
    #[allow(clippy::new_without_default)]
    pub fn new() -> Session {
        let (files, style) = (Ok(Files::default()), Style { reader: Reader::Page, ..Style::default() });
        let (repository, report) = (Ok(None), Ok(None));
        Session { files, repository, folder_use: None, notes: Vec::new(), report, guessed_before: 0, style }
    }

    /// Reads the single files, which the worker numbers in this order.
    #[wasm_bindgen(js_name = readFiles)]
    pub fn read_files(&mut self, names: Vec<String>) {
        self.files = Ok(Files::default());
        self.files = Files::read(names).map_err(|error| error.to_string());
    }

    /// Finds the root modules among the folder's files, which the worker numbers in this order.
    #[wasm_bindgen(js_name = readFolder)]
    pub fn read_folder(&mut self, paths: Vec<String>) {
        let repository = (!paths.is_empty()).then(|| Repository::new(paths));
        self.repository = repository.transpose().map_err(|error| error.to_string());
    }

    /// Analyses the paste with what has been read. `root` is the user's choice, if any.
    pub fn analyze(&mut self, paste: &str, root: Option<String>, removed_states: Vec<String>, guessed_before: usize) {
        (self.folder_use, self.notes, self.guessed_before) = (None, Vec::new(), guessed_before);
        self.report = self.report_on(paste, root.as_deref(), &removed_states);
    }

    /// What the page shows, as JSON. Commands are for PowerShell or else for sh.
    pub fn explanation(&mut self, powershell: bool, whole: bool) -> String {
        (self.style.shell, self.style.whole) = (if powershell { Shell::Powershell } else { Shell::Sh }, whole);
        let explanation = Explanation {
            folder: self.folder_use.as_ref(),
            notes: self.notes.iter().map(page::note).collect(),
            error: self.report.as_ref().err(),
            report: self.report.iter().flatten().next().map(|report| self.shown(report)),
        };
        serde_json::to_string(&explanation).expect("it holds only strings and numbers")
    }

    /// The report as the file with that extension.
    pub fn file(&self, extension: &str) -> Option<String> {
        let formats = [("html", Format::Html), ("json", Format::Json), ("svg", Format::Svg)];
        let (_, format) = formats.into_iter().find(|&(ours, _)| ours == extension)?;
        Some(render(self.report.as_ref().ok()?.as_ref()?, format, &self.style))
    }
}

impl Session {
    fn report_on(&mut self, paste: &str, root: Option<&str>, removed: &[String]) -> Result<Option<Report>, String> {
        let (files, repository) = (self.files.as_ref()?, self.repository.as_ref()?);
        let mut inputs = Inputs { clues: files.clues.clone(), ..Inputs::default() };
        if !paste.trim().is_empty() {
            inputs.add(page::PASTE, paste.as_bytes()).map_err(|error| error.to_string())?;
        }
        inputs.names.extend_from_slice(&files.names);
        self.folder_use = repository.as_ref().map(|it| it.add_to(&mut inputs, paste, root, removed, &mut self.notes));
        let options =
            Options { variables: files.variables.clone(), roots_only: inputs.roots.len() > 1, ..Options::default() };
        if inputs.roots.is_empty() && !options.variables.is_empty() {
            self.notes.push(Note::VariablesUnused);
        }
        let mut report = match analyze(&inputs, &options) {
            // A note asks for what is missing.
            _ if inputs.names.is_empty() => return Ok(None),
            Err(Error::Inconclusive { .. }) if matches!(self.notes[..], [Note::ChooseRoot(_), ..]) => return Ok(None),
            report => report.map_err(|error| error.to_string())?,
        };
        if let Some(FolderUse { root, roots, .. }) = self.folder_use.as_ref().filter(|_| !inputs.roots.is_empty()) {
            report.coverage.summary.append(&page::coverage(root.as_deref(), roots.len()));
        }
        Ok(Some(report))
    }

    fn shown(&self, report: &Report) -> Shown {
        let edges = report.findings.iter().flat_map(|finding| match &finding.detail {
            Detail::Cycle(cycle) => cycle.edges.as_slice(),
            _ => &[],
        });
        let guesses = edges.filter(|edge| edge.certainty == Certainty::Inferred).count();
        // Inputs that do not fit can lower the count of guesses too, but they leave a gap.
        let is_settled =
            self.guessed_before > 0 && guesses == 0 && report.gaps.is_empty() && !report.findings.is_empty();
        Shown {
            view: view(report, &self.style),
            markdown: render(report, Format::Markdown, &self.style),
            headline: page::headline(report),
            guesses,
            settled: if is_settled { page::settled(self.guessed_before) } else { String::new() },
        }
    }
}

impl Files {
    fn read(names: Vec<String>) -> Result<Files, Error> {
        let mut files = Files::default();
        for (name, number) in names.into_iter().zip(0..) {
            let mut file = files::open(false, number);
            if name.trim_end_matches(".json").ends_with(".tfvars") {
                let mut bytes = Vec::new();
                let unreadable =
                    |error: std::io::Error| Error::Unreadable { input: name.clone(), cause: error.to_string() };
                file.take(DOCUMENT_BYTES).read_to_end(&mut bytes).map_err(unreadable)?;
                files.variables.push(Variable::File { path: name, bytes });
            } else {
                read::input(&name, &mut file, &mut files.clues)?;
                files.names.push(name);
            }
        }
        Ok(files)
    }
}
