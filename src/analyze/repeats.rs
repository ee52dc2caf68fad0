//! Tells a mistake in a shared module once, with its callers.

use std::collections::hash_map::Entry;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::folder::Folder;
use crate::report::{Code, Finding, Location};
use crate::words;

/// What findings share if one change ends them all: the code, and the lines and edits of the best fix.
#[derive(PartialEq, Eq, Hash)]
struct Mistake {
    code: Code,
    lines: Vec<(String, u32)>,
    edits: Vec<(String, usize, String)>,
}

impl Mistake {
    /// `None` where the fix has commands, as those are for one state.
    fn of(finding: &Finding, folder: &dyn Folder) -> Option<Mistake> {
        let fix = finding.fixes.first();
        let line = |at: &Location| (folder.identity(&at.file), at.line);
        let places = [finding.location.as_ref()?].into_iter().chain(fix.iter().flat_map(|fix| &fix.locations));
        let edits = fix.iter().flat_map(|fix| &fix.edits).flat_map(|file| {
            file.edits.iter().map(|edit| (folder.identity(&file.file.path), edit.bytes.start, edit.text.clone()))
        });
        let mistake = Mistake { code: finding.code, lines: places.map(line).collect(), edits: edits.collect() };
        fix.is_none_or(|fix| fix.commands.is_empty()).then_some(mistake)
    }
}

/// Keeps the first finding of each mistake, and names in it the root modules of the others.
pub fn told_once<'a>(findings: Vec<Finding>, folder_of: impl Fn(&str) -> Option<&'a dyn Folder>) -> Vec<Finding> {
    let (mut told, mut first_of) = (Vec::<(Finding, Vec<String>)>::new(), FxHashMap::<Mistake, usize>::default());
    for finding in findings {
        let mistake = finding.root.as_deref().and_then(&folder_of).and_then(|folder| Mistake::of(&finding, folder));
        let index = match mistake.map(|mistake| first_of.entry(mistake)) {
            Some(Entry::Occupied(first)) => *first.get(),
            Some(Entry::Vacant(unseen)) => *unseen.insert(told.len()),
            None => told.len(),
        };
        let root = finding.root.clone();
        if index == told.len() {
            told.push((finding, Vec::new()));
        }
        told[index].1.extend(root);
    }
    let with_callers = |(mut finding, roots): (Finding, Vec<String>)| {
        if roots.len() > 1 {
            finding.explanation.push(words::roots::callers(roots.len(), &roots.iter().dedup().collect_vec()));
        }
        finding
    };
    told.into_iter().map(with_callers).collect()
}
