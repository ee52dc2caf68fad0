//! Fixes that name the user's own references.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change;
use super::check::Checker;
use super::choose::{self, Causes};
use super::site::Site;
use super::{Advice, Assumption, Case, Fix, cost, edits};
use crate::edit::Edits;
use crate::evidence::Certainty;
use crate::graph::Wait;
use crate::model::config::{Config, ReferenceId};
use crate::read::config::syntax;
use crate::report::Checked;

/// Finding out whether a reference is needed or has a rewrite takes a pass each, so only so many get one.
const MOST_EXAMINED: usize = 200;

/// The references that one edit changes: those of a line, or of all the inline rules of a resource.
type Line<'a> = Vec<Site<'a>>;

pub fn advise(case: &Case, config: &Config) -> Option<Advice> {
    let (causes, lines) = causes(case, config);
    let sites_of = |chosen: &[u32]| {
        let sites = chosen.iter().filter_map(|&cause| lines.get(cause as usize)).flatten().copied();
        sites.sorted_by_key(|site| (&site.file().path, site.reference.span, site.id)).collect::<Vec<_>>()
    };
    let ranked = choose::ranked(case.component, &causes, case.context.deadline);
    let mut choices = ranked.iter().map(|chosen| needed(case, sites_of(chosen))).filter(|sites| !sites.is_empty());
    let (best, checker) = (choices.next()?, Checker::new(case, config));
    let mut fixes = vec![fix(case, &checker, &best)];
    if let Some(wider) = with_other_suspects(case, &causes.costs[..lines.len()], &ranked[0]) {
        let assumptions = vec![Assumption::LoopsGoFurther];
        fixes.push(Fix { assumptions, ..fix(case, &checker, &sites_of(&wider)) });
    }
    // Beside a patch, advice to take a subnet or an endpoint away is noise.
    let is_structural = |sites: &[Site]| sites.iter().any(|site| cost::of_reference(site) >= cost::STRUCTURAL);
    let shuns_structural = !fixes[0].edits.is_empty() && !is_structural(&best);
    let others = choices.filter(|sites| !shuns_structural || !is_structural(sites));
    fixes.extend(others.map(|sites| fix(case, &checker, &sites)));
    let removed = ids(&best);
    let blamed_waits = case.component.waits.iter().positions(|wait| is_gone(wait, &removed)).map(|index| index as u32);
    Some(Advice {
        fixes,
        blamed_waits: blamed_waits.collect(),
        blamed_references: best.iter().map(|site| site.id).collect(),
    })
}

/// Every reference in a component lies on a real loop, which a guess at a module's insides may have missed. So where
/// there are guesses, the other lines that look like mistakes are worth changing too.
fn with_other_suspects(case: &Case, line_costs: &[u32], best: &[u32]) -> Option<Vec<u32>> {
    let others = line_costs.iter().positions(|&cost| cost < cost::WHOLE_MODULE).map(|line| line as u32);
    let wider: Vec<_> = best.iter().copied().chain(others.filter(|line| !best.contains(line))).collect();
    (case.has_guesses() && wider.len() > best.len()).then_some(wider)
}

/// The lines that may be changed, and after them the waits that are guesses.
fn causes<'a>(case: &Case, config: &'a Config) -> (Causes, Vec<Line<'a>>) {
    let (mut causes, mut lines, mut known) = (Causes::default(), Vec::<Line>::new(), FxHashMap::default());
    let mut seen = FxHashSet::default();
    for (wait, index) in case.component.waits.iter().zip(0..) {
        for site in wait.references.iter().map(|&id| Site::new(config, id)) {
            let cause = (!site.module.downloaded).then(|| {
                *known.entry(line_key(&site)).or_insert_with(|| {
                    lines.push(Line::new());
                    lines.len() as u32 - 1
                })
            });
            let cause = cause.filter(|_| !is_kept(case, &site));
            if let Some(cause) = cause.filter(|_| seen.insert(site.id)) {
                lines[cause as usize].push(site);
            }
            causes.waits.push((index, cause));
        }
    }
    let mut rewrites_left = MOST_EXAMINED;
    causes.costs = lines.iter().map(|line| cost_of(case, line, &mut rewrites_left)).collect();
    for (wait, index) in case.component.waits.iter().zip(0..).filter(|(wait, _)| wait.references.is_empty()) {
        let is_guess = wait.certainty == Certainty::Inferred && wait.reason.is_removable();
        causes.waits.push((index, is_guess.then_some(causes.costs.len() as u32)));
        causes.costs.extend(is_guess.then_some(cost::GUESS));
    }
    (causes, lines)
}

/// The same for all references of a line, in every call of its module.
fn line_key<'a>(site: &Site<'a>) -> (&'a str, u32, u32, Option<usize>) {
    let (span, file) = (site.reference.span, site.file());
    let line = match site.separable_part() {
        Some(_) => None,
        // Generated JSON is often one line.
        None if syntax::is_json(file) => Some(span.start as usize),
        None => Some(memchr::memrchr(b'\n', &file.text.as_bytes()[..span.start as usize]).unwrap_or(0)),
    };
    (&site.module.directory, site.id.item, span.file, line)
}

fn is_kept(case: &Case, site: &Site) -> bool {
    !case.context.keep.is_empty()
        && (case.context.keep.covers_address(&site.holder()) || case.context.keep.covers_line(&site.locate()))
}

fn cost_of(case: &Case, line: &Line, rewrites_left: &mut usize) -> u32 {
    let mut of_site = |site: &Site| {
        let mut cost = cost::of_reference(site);
        if cost > cost::of_rewrite(site) && *rewrites_left > 0 && edits::may_rewrite(site) {
            *rewrites_left -= 1;
            cost = edits::rewrite(case.component, site).map_or(cost, |_| cost::of_rewrite(site));
        }
        if is_newest(case, site) { cost::if_newest(cost) } else { cost }
    };
    let costs: Vec<_> = line.iter().unique_by(|site| site.place()).map(&mut of_site).collect();
    costs.iter().max().map_or(cost::GUESS, |dearest| dearest + costs.len() as u32 - 1)
}

fn is_newest(case: &Case, site: &Site) -> bool {
    let newest = case.context.options.newest_lines.get(&site.config.input);
    let mut in_file = newest.into_iter().flatten().filter(|(path, _)| *path == site.file().path).peekable();
    let line = in_file.peek().map(|_| site.locate().line);
    in_file.any(|(_, lines)| line.is_some_and(|line| lines.contains(&line)))
}

fn ids(sites: &[Site]) -> FxHashSet<ReferenceId> {
    sites.iter().map(|site| site.id).collect()
}

fn is_gone(wait: &Wait, removed: &FxHashSet<ReferenceId>) -> bool {
    !wait.references.is_empty() && wait.references.iter().all(|id| removed.contains(id))
}

fn ends_the_cycle(case: &Case, sites: &[Site]) -> bool {
    let removed = ids(sites);
    choose::ends_every_loop(case.component, |wait| is_gone(wait, &removed))
}

/// Leaves out the references that only share a line with one that has to go.
fn needed<'a>(case: &Case, mut sites: Vec<Site<'a>>) -> Vec<Site<'a>> {
    let places = sites.iter().dedup_by(|a, b| a.place() == b.place());
    let lines = places.into_group_map_by(|site| line_key(site)).into_values().filter(|line| line.len() > 1);
    let sharing: Vec<_> = lines.flatten().map(Site::place).sorted().take(MOST_EXAMINED).collect();
    for place in sharing {
        let without: Vec<_> = sites.iter().copied().filter(|site| site.place() != place).collect();
        if ends_the_cycle(case, &without) {
            sites = without;
        }
    }
    sites
}

fn fix(case: &Case, checker: &Checker, sites: &[Site]) -> Fix {
    let is_certain = !case.has_guesses() && ends_the_cycle(case, sites);
    let distinct: Vec<_> = sites.iter().copied().unique_by(Site::place).collect();
    let mut changes = edits::changes(case.component, &distinct);
    let edits = change::all_edits(&changes).filter(|edits| !touch_kept_line(case, edits));
    let mut edits = edits.and_then(|edits| edits.by_file());
    let mut passed = edits.as_ref().and_then(|edits| checker.passes(edits));
    if passed == Some(false) {
        (changes, edits, passed) = (edits::by_hand(&distinct), None, None);
    }
    let mut fix = change::advice(changes);
    fix.locations = distinct.iter().map(Site::locate).collect();
    if is_certain && fix.assumptions.is_empty() && (edits.is_none() || passed == Some(true)) {
        fix.checked = Checked::Graph;
    }
    fix.edits = edits.unwrap_or_default();
    fix.assumptions.extend((!is_certain).then_some(Assumption::UnseenWaits));
    fix.remedy.shared_modules = shared_modules(&distinct);
    fix
}

/// A patch may reach beyond the references that it is for.
fn touch_kept_line(case: &Case, edits: &Edits) -> bool {
    !case.context.keep.is_empty()
        && edits.places().any(|(file, bytes)| {
            let newlines = file.text[bytes.clone()].trim_end().match_indices('\n');
            let mut starts = std::iter::once(0).chain(newlines.map(|(at, _)| at + 1)).map(|at| bytes.start + at);
            starts.any(|at| case.context.keep.covers_line(&file.locate(at..at, false)))
        })
}

fn shared_modules(sites: &[Site]) -> Vec<(String, usize)> {
    let calls = |site: &Site| {
        let modules = site.config.calls.iter().filter_map(|call| call.module.as_deref());
        let calls = modules.filter(|module| module.directory == site.module.directory).count();
        (calls > 1).then(|| (site.module.directory.clone(), calls))
    };
    sites.iter().unique_by(|site| &site.module.directory).filter_map(calls).collect()
}
