//! What differs from an earlier revision: which root modules, and which lines.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::folder::{Folder, join_paths};
use crate::model::config::Config;
use crate::read::config::is_configuration_file;
use crate::report::{Detail, Finding, Location};
use crate::{limits, words};

/// Files, each with a run of its lines from 1.
pub type Lines = Vec<(String, Range<u32>)>;

/// Past this, a comparison settles for calling more lines changed.
const DIFF_TIME: Duration = Duration::from_millis(500);

/// A root module's directory, now and then.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub now: &'a dyn Folder,
    pub earlier: &'a dyn Folder,
}

/// Compares each directory once, however many root modules call it. One that is as it was has `None`.
#[derive(Default)]
pub struct Differences(Mutex<FxHashMap<String, Arc<OnceLock<Option<Lines>>>>>);

impl Differences {
    /// The new lines in those directories. `None` if all are as they were.
    pub fn among<'a>(&self, versions: Versions, directories: impl Iterator<Item = &'a str>) -> Option<Lines> {
        let in_directory = |directory: &str| {
            let identity = versions.now.identity(directory);
            let known = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(identity).or_default());
            let lines = known.get_or_init(|| compare(versions, directory)).as_ref()?;
            Some(lines.iter().map(|(name, lines)| (join_paths(directory, name), lines.clone())).collect_vec())
        };
        directories.unique().filter_map(in_directory).reduce(|all, more| [all, more].concat())
    }
}

/// The directories of the user's own that a configuration is read from.
pub fn directories(config: &Config) -> impl Iterator<Item = &str> {
    let modules = config.calls.iter().filter_map(|call| call.module.as_deref());
    modules.filter(|module| !module.downloaded).map(|module| module.directory.as_str())
}

fn compare(versions: Versions, directory: &str) -> Option<Lines> {
    let [now, earlier] = [versions.now, versions.earlier].map(|folder| {
        let counts = |name: &String| is_configuration_file(name) || name.contains(".tfvars") || name.ends_with(".hcl");
        let names = folder.list(directory).unwrap_or_default().into_iter().filter(counts).sorted();
        let read = |name: &str| folder.read(&join_paths(directory, name), limits::CONFIG_FILE_BYTES).ok();
        names.map(|name| (name.clone(), read(&name))).collect::<BTreeMap<_, _>>()
    });
    // A new file may be an old one under another name.
    let gone = earlier.iter().filter(|(name, _)| !now.contains_key(*name)).filter_map(|(_, bytes)| bytes.as_ref());
    let gone = Some(gone.flatten().copied().collect());
    let new_lines = |(name, bytes): (&String, &Option<Vec<u8>>)| {
        // No line is known to be new in a file that could not be read.
        let texts = earlier.get(name).unwrap_or(&gone).as_ref().zip(bytes.as_ref());
        let changed =
            texts.filter(|(before, after)| before != after).map(|(before, after)| changed_lines(before, after));
        changed.into_iter().flatten().map(|lines| (name.clone(), lines)).collect_vec()
    };
    (now != earlier || versions.earlier.has_other_data(directory)).then(|| now.iter().flat_map(new_lines).collect())
}

/// The lines of a file, from 1, that an earlier text of it lacks. Spacing does not count, as `terraform fmt` realigns
/// the neighbours of a new line.
pub fn changed_lines(before: &[u8], after: &[u8]) -> Vec<Range<u32>> {
    let [before, after] = [before, after].map(|text| {
        String::from_utf8_lossy(text)
            .lines()
            .map(|line| line.split_whitespace().collect::<String>() + "\n")
            .collect::<String>()
    });
    let diff = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(&before, &after);
    let changes =
        diff.ops().iter().filter(|step| step.tag() != similar::DiffTag::Equal).map(similar::DiffOp::new_range);
    changes.filter(|lines| !lines.is_empty()).map(|lines| lines.start as u32 + 1..lines.end as u32 + 1).collect()
}

pub fn is_among(at: &Location, lines: &Lines) -> bool {
    lines.iter().any(|(file, lines)| *file == at.file && lines.contains(&at.line))
}

/// Says which lines of a loop are new.
pub fn point_out_new_lines(finding: &mut Finding, new: &Lines, revision: &str) {
    let places = match &finding.detail {
        Detail::Cycle(cycle) if !cycle.at_apply => {
            cycle.edges.iter().flat_map(|edge| edge.locations.iter().chain(edge.via.as_deref())).collect()
        }
        Detail::SelfReference(_) => Vec::from_iter(&finding.location),
        _ => return,
    };
    let blamed_first = finding.location.iter().filter(|at| places.contains(at)).chain(places.iter().copied());
    let new = blamed_first.filter(|at| is_among(at, new)).unique_by(|at| (&at.file, at.line)).collect_vec();
    if !new.is_empty() {
        let sentence = words::roots::new_lines(&new, finding.root.as_deref().unwrap_or_default(), revision);
        finding.explanation.insert(0, sentence);
    }
}
