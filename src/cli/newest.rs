//! The lines that changed last, which are likelier than others to have closed a loop.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tfknot::report::Detail;
use tfknot::{Inputs, Options, Report};

use crate::failure::Result;
use crate::git::{Commit, Object};
use crate::{disk, repository};

/// For each file of a root module, some of its lines.
type Lines<'a> = BTreeMap<&'a str, BTreeSet<u32>>;

/// Analyses, and does so again if git can tell the lines of a cycle apart by age.
pub fn analyze(inputs: &Inputs, options: &Options) -> Result<Report> {
    let start = Instant::now();
    let report = tfknot::analyze(inputs, options)?;
    let time_left = options.time_limit.checked_sub(start.elapsed()).filter(|left| *left > start.elapsed());
    let Some(time_limit) = time_left.filter(|_| options.since.is_none()) else { return Ok(report) };
    let mut history = History::default();
    let newest_lines: BTreeMap<_, _> = candidates(&report)
        .into_iter()
        .filter_map(|(root, lines)| Some((root.to_owned(), history.newest_among(Path::new(root), &lines)?)))
        .collect();
    if newest_lines.is_empty() {
        return Ok(report);
    }
    Ok(tfknot::analyze(inputs, &Options { newest_lines, time_limit, ..options.clone() })?)
}

/// For each root module, the user's own lines that make its configuration cycles.
fn candidates(report: &Report) -> BTreeMap<&str, Lines<'_>> {
    let mut roots: BTreeMap<_, Lines> = BTreeMap::new();
    for finding in &report.findings {
        if let (Detail::Cycle(cycle), Some(root)) = (&finding.detail, &finding.root)
            && !cycle.at_apply
        {
            let places = cycle.edges.iter().flat_map(|edge| edge.locations.iter().chain(edge.via.as_deref()));
            for at in places.filter(|at| !at.downloaded) {
                roots.entry(root.as_str()).or_default().entry(&at.file).or_default().insert(at.line);
            }
        }
    }
    roots
}

/// The last two commits of each work tree that has been asked about.
#[derive(Default)]
struct History(BTreeMap<PathBuf, Vec<Commit>>);

impl History {
    /// The candidates that are not committed yet, or else those of the last commit. `None` if that favours none.
    fn newest_among(&mut self, root: &Path, candidates: &Lines) -> Option<Vec<(String, Range<u32>)>> {
        let count: usize = candidates.values().map(BTreeSet::len).sum();
        let commits = self.0.entry(repository::work_tree(root).filter(|_| count > 1)?).or_insert_with_key(|top| {
            let exists = |commit: &Commit| matches!(commit.object("", u64::MAX), Ok(Object::Directory(_)));
            ["HEAD", "HEAD~1"].iter().filter_map(|name| Commit::open(top, name).ok()).filter(exists).collect()
        });
        let since = |commit: &Commit| -> Vec<_> {
            let in_file = |(file, lines): (&&str, &BTreeSet<u32>)| {
                let changed = changed_since(commit, &disk::resolved(&root.join(file))).unwrap_or_default();
                let new = changed.into_iter().flatten().filter(|line| lines.contains(line));
                new.map(|line| (file.to_string(), line..line + 1)).collect::<Vec<_>>()
            };
            candidates.iter().flat_map(in_file).collect()
        };
        commits.iter().map(since).find(|lines| !lines.is_empty()).filter(|lines| lines.len() < count)
    }
}

fn changed_since(commit: &Commit, file: &Path) -> Option<Vec<Range<u32>>> {
    let (now, inside) = (fs::read(file).ok()?, disk::slashed(file.strip_prefix(&commit.top).ok()?));
    let before = match commit.object(&inside, 2 * now.len() as u64 + (1 << 20)).ok()? {
        Object::File(bytes) => bytes,
        _ => Vec::new(),
    };
    Some(tfknot::changed_lines(&before, &now))
}
