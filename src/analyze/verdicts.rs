//! The library's part in `--verify`: which release may try the fixes, and what it made of them.

use crate::findings::verdict::{Obstacle, Verdict};
use crate::read::config::Modules;
use crate::report::{Checked, Detail, Finding, Gap};
use crate::{Folder, Release, Requirement, evaluate, words};

impl Finding {
    /// Takes a verdict for each fix, in order. Fixes that were rejected lose their check and move to the end.
    pub fn record_verdicts(&mut self, release: Release, verdicts: Vec<Verdict>) {
        // The edges that are marked are those that the first fix removes.
        if let (Some(true), Detail::Cycle(cycle)) = (verdicts.first().map(Verdict::rejects), &mut self.detail) {
            cycle.blamed.clear();
        }
        let mut tried: Vec<_> = self.fixes.drain(..).zip(verdicts).collect();
        tried.sort_by_key(|(_, verdict)| verdict.rejects());
        for (mut fix, verdict) in tried {
            fix.checked = match verdict {
                Verdict::Passes(..) | Verdict::OtherCyclesRemain(_) => Checked::Terraform,
                _ if verdict.rejects() => Checked::None,
                _ => fix.checked,
            };
            fix.notes.insert(0, words::verdict::verdict(&verdict, release));
            self.fixes.push(fix);
        }
    }
}

impl Requirement {
    /// That of a root module. `None` if it cannot be read.
    pub fn of_project(folder: &dyn Folder) -> Option<Requirement> {
        Some(Modules::new([folder], evaluate::constant_text).load("", folder, None).ok()?.requirement().clone())
    }
}

impl From<Obstacle> for Gap {
    fn from(obstacle: Obstacle) -> Gap {
        words::verdict::obstacle(&obstacle)
    }
}
