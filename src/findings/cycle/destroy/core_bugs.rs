//! Cycles that a later release of Terraform no longer has.

use crate::evidence::Certainty;
use crate::findings::cycle::destroy::tangle::Tangle;
use crate::findings::cycle::diagnosis::{Diagnosis, provider};
use crate::rebuild::apply::{Facts, Refresh};
use crate::terraform::address::Phase;
use crate::terraform::release::Release;
use crate::untyped::Cause;

struct Bug {
    /// The first release that has it, and the first that does not.
    releases: ((u32, u32, u32), (u32, u32, u32)),
    /// Completes "Terraform ...", with the pull request where the changelog names one.
    what: &'static str,
    /// Whether a cycle has the marks of this bug.
    shows: fn(&Tangle) -> bool,
}

const BUGS: &[Bug] = &[
    Bug {
        releases: ((0, 0, 0), (0, 8, 7)),
        what: "misordered resources that depend on one with create_before_destroy (#11753)",
        shows: |tangle| !tangle.destroyed_last.is_empty(),
    },
    Bug {
        releases: ((0, 12, 0), (0, 12, 13)),
        what: "added needless waits between destroys, also across modules (#22976, #22937)",
        shows: |tangle| tangle.component.nodes.iter().any(|node| node.address.is_value()),
    },
    Bug {
        releases: ((0, 13, 0), (0, 13, 3)),
        what: "made the end of a module wait for its destroys (#26186)",
        shows: |tangle| tangle.component.nodes.iter().any(|node| node.phase == Phase::Close),
    },
    Bug {
        releases: ((0, 12, 0), (0, 14, 0)),
        what: "did not keep create_before_destroy for every object that is removed",
        shows: |tangle| {
            !tangle.destroyed_last.is_empty()
                && tangle.leaving.iter().any(|gone| tangle.destroyed_first.contains(&gone.without_keys()))
        },
    },
    Bug {
        releases: ((0, 0, 0), (1, 3, 2)),
        what: "ordered destroys across providers even where that made a loop (#31857, #31917)",
        shows: |tangle| provider(tangle.component).is_some(),
    },
];

/// Names the bug. `fixed_in` is set only if the rebuilt graph loses its cycle in that release and stays without.
pub fn add_to(diagnosis: &mut Diagnosis, tangle: &Tangle, release: Option<Release>) {
    let Some(release) = release else { return };
    let has = |(major, minor, patch)| release.since(major, minor, patch);
    for bug in BUGS.iter().filter(|bug| has(bug.releases.0) && !has(bug.releases.1) && (bug.shows)(tangle)) {
        let (major, minor, patch) = bug.releases.1;
        let (fixed, version) = (Release::terraform(major, minor, patch), format!("{major}.{minor}.{patch}"));
        let outcome =
            match tangle.facts.map(|facts| [fixed, LATEST_TRIED].into_iter().all(|later| is_free_in(facts, later))) {
                Some(false) => continue,
                Some(true) => "By its rules, that release has no such cycle.",
                None => "An upgrade may end this cycle.",
            };
        if diagnosis.cause.is_none() {
            diagnosis.explanation.clear();
            (diagnosis.cause, diagnosis.certainty) = (Some(Cause::CoreBug), Certainty::Inferred);
            diagnosis.headline = format!("a bug that {fixed} fixed");
        }
        diagnosis.explanation.push(format!("Before {version}, Terraform {}. {outcome}", bug.what));
        diagnosis.fixed_in = tangle.facts.map(|_| version);
        return;
    }
}

/// The newest release that the rules were tested against.
const LATEST_TRIED: Release = Release::terraform(1, 15, 5);

fn is_free_in(facts: &Facts, release: Release) -> bool {
    // Once an old release has refreshed state, the flags that a later one would keep are lost.
    let refresh = if facts.refresh == Refresh::Skipped { Refresh::Skipped } else { Refresh::Pending };
    Facts { release, refresh, ..facts.clone() }.cycling_blocks().is_ok_and(|cycles| cycles.is_empty())
}
