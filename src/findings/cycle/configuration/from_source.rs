//! Fixes that name the user's own references.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::choose::{self, Causes};
use super::edits::{self, Method};
use super::flow::Flow;
use super::site::Site;
use super::{Advice, Assumption, Fix, change, check, cost};
use crate::cut::Depth;
use crate::edit::Edits;
use crate::evidence::Certainty;
use crate::graph::Wait;
use crate::model::config::{ItemKind, ReferenceId};
use crate::parallel;
use crate::read::config::syntax;
use crate::report::Checked;

/// Finding out whether a reference is needed or has a patch takes a pass each, so only so many get one.
const MOST_EXAMINED: usize = 200;
/// The lines are chosen again after a patch fails its test, until so many have.
const MOST_FAILED: usize = 3;

/// A reference, with the best way to change it.
#[derive(Clone, Copy)]
struct Target<'a> {
    site: Site<'a>,
    method: Method,
    cost: u32,
    is_new: bool,
}

/// The references that count as one change: those of a line, of a provider, or of a part of a resource.
type Line<'a> = Vec<Target<'a>>;

/// The methods whose patches have failed their test, each for one reference.
type Failed = FxHashSet<(ReferenceId, Method)>;

pub fn advise(flow: &Flow) -> Option<Advice> {
    let mut failed = Failed::default();
    loop {
        let known = failed.len();
        let advice = advise_without(flow, &mut failed);
        if failed.len() == known || known > MOST_FAILED {
            return advice;
        }
    }
}

/// Adds to `failed`.
fn advise_without(flow: &Flow, failed: &mut Failed) -> Option<Advice> {
    let (causes, lines) = causes(flow, failed);
    let targets_of = |chosen: &[u32]| {
        let all = chosen.iter().filter_map(|&cause| lines.get(cause as usize)).flatten().copied();
        all.sorted_by_key(|it| (!it.is_new, &it.site.file().path, it.site.reference.span, it.site.id)).collect_vec()
    };
    let ranked = choose::ranked(flow.component, &causes, choose::MOST_CHOICES, Depth::Search, flow.context.deadline);
    let choices = ranked.iter().map(|chosen| needed(flow, targets_of(chosen))).filter(|targets| !targets.is_empty());
    let mut fixes = choices.map(|targets| (fix(flow, &targets, failed), targets)).collect_vec();
    // A few edits that lose nothing beat one that loses a value.
    let keeps_values = |it: &Target| it.method.keeps_all() || it.method == Method::DependsOn;
    if fixes.first().is_some_and(|(_, best)| !best.iter().all(keeps_values)) {
        fixes.sort_by_key(|(fix, all)| fix.edits.is_empty() || !all.iter().all(|it| it.method.keeps_all()));
    }
    let (first, best) = fixes.first()?.clone();
    // Beside a patch, advice to take a link away, or to do more by hand, is noise. What a module does with its
    // inputs is less sure.
    let is_sure = flow.component.nodes.iter().all(|node| node.address.module.is_empty());
    let drastic = if is_sure { cost::LINK - 10 } else { cost::STRUCTURAL };
    let is_noise = |fix: &Fix, targets: &[Target]| {
        let is_drastic = targets.len() > best.len() || targets.iter().any(|it| it.cost >= drastic);
        !first.edits.is_empty() && fix.edits.is_empty() && is_drastic && !targets.iter().any(|it| it.is_new)
    };
    let mut fixes = fixes.into_iter().filter(|(fix, all)| !is_noise(fix, all)).map(|it| it.0).collect_vec();
    if let Some(wider) = with_other_suspects(flow, &causes.costs[..lines.len()], &ranked[0]) {
        fixes
            .insert(1, Fix { assumptions: vec![Assumption::LoopsGoFurther], ..fix(flow, &targets_of(&wider), failed) });
    }
    let removed = ids(&best);
    let blamed_waits = flow.component.waits.iter().positions(|wait| is_gone(wait, &removed)).map(|index| index as u32);
    Some(Advice {
        fixes,
        blamed_waits: blamed_waits.collect(),
        blamed_references: best.iter().map(|it| it.site.id).collect(),
        new_lines: lines
            .iter()
            .filter_map(|line| line.iter().find(|it| it.is_new))
            .map(|it| it.site.locate())
            .collect(),
    })
}

fn has_guesses(flow: &Flow) -> bool {
    flow.component.waits.iter().any(|wait| wait.certainty == Certainty::Inferred)
}

/// Every reference in a component lies on a real loop, which a guess at a module's insides may have missed. So where
/// there are guesses, the other lines that look like mistakes are worth changing too.
fn with_other_suspects(flow: &Flow, line_costs: &[u32], best: &[u32]) -> Option<Vec<u32>> {
    let others = line_costs.iter().positions(|&cost| cost < cost::MENTION).map(|line| line as u32);
    let wider: Vec<_> = best.iter().copied().chain(others.filter(|line| !best.contains(line))).collect();
    (has_guesses(flow) && wider.len() > best.len()).then_some(wider)
}

/// The lines that may be changed, and after them the waits that are guesses.
fn causes<'a>(flow: &Flow<'a>, failed: &Failed) -> (Causes, Vec<Line<'a>>) {
    let (mut causes, mut lines, mut known) = (Causes::default(), Vec::<Line>::new(), FxHashMap::default());
    let (mut seen, mut sites) = (FxHashSet::default(), Vec::new());
    for (wait, index) in flow.component.waits.iter().zip(0..) {
        for site in wait.references.iter().map(|&id| Site::new(flow.config, id)) {
            let cause = (!site.module.downloaded && !is_kept(flow, &site)).then(|| {
                *known.entry(line_key(flow, &site)).or_insert_with(|| {
                    lines.push(Line::new());
                    lines.len() as u32 - 1
                })
            });
            sites
                .extend(cause.filter(|_| seen.insert(site.id)).map(|cause| (cause, site, seen.len() <= MOST_EXAMINED)));
            causes.waits.push((index, cause));
        }
    }
    let target = |(cause, site, is_early): (u32, Site<'a>, bool)| {
        let is_thorough = is_early && !flow.context.deadline.has_passed();
        let (method, cost) = edits::best(flow, &site, is_thorough, |it| !failed.contains(&(site.id, it)));
        (cause, Target { site, method, cost, is_new: is_new(flow, &site) })
    };
    parallel::map(sites, target).into_iter().for_each(|(cause, target)| lines[cause as usize].push(target));
    // Where all of a loop is new, that says nothing about any line.
    if lines.iter().flatten().all(|it| it.is_new) {
        lines.iter_mut().flatten().for_each(|it| it.is_new = false);
    }
    let has_new = lines.iter().flatten().any(|it| it.is_new);
    let cost_of = |line: &Line| {
        let of_one = |it: &Target| match it.method.keeps_all() {
            _ if it.is_new => it.cost - 10,
            false if has_new => it.cost + cost::OLD_LINE,
            _ => it.cost,
        };
        let dearest = line.iter().map(of_one).max().unwrap_or(cost::GUESS);
        dearest + line.iter().unique_by(|it| it.site.place()).count() as u32 - 1
    };
    causes.costs = lines.iter().map(cost_of).collect();
    for (wait, index) in flow.component.waits.iter().zip(0..).filter(|(wait, _)| wait.references.is_empty()) {
        let is_guess = wait.certainty == Certainty::Inferred && wait.reason.is_removable();
        causes.waits.push((index, is_guess.then_some(causes.costs.len() as u32)));
        causes.costs.extend(is_guess.then_some(cost::GUESS));
    }
    (causes, lines)
}

/// The same for all references of a line, in every call of its module.
fn line_key<'a>(flow: &Flow, site: &Site<'a>) -> (&'a str, u32, u32, Result<usize, &'a str>) {
    let (span, file) = (site.reference.span, site.file());
    let line = match flow.part(site) {
        Some(part) => Err(part.sibling),
        None if matches!(site.item.kind, ItemKind::Provider { .. }) => Err(""),
        // Generated JSON is often one line.
        None if syntax::is_json(file) => Ok(span.start as usize),
        None => Ok(memchr::memrchr(b'\n', &file.text.as_bytes()[..span.start as usize]).unwrap_or(0)),
    };
    (&site.module.directory, site.id.item, span.file, line)
}

fn is_kept(flow: &Flow, site: &Site) -> bool {
    let keep = flow.context.keep;
    !keep.is_empty() && (keep.covers_address(&site.holder()) || keep.covers_line(&site.locate()))
}

fn is_new(flow: &Flow, site: &Site) -> bool {
    let newest = flow.context.options.newest_lines.get(&flow.config.input);
    let mut in_file = newest.into_iter().flatten().filter(|(path, _)| *path == site.file().path).peekable();
    let line = in_file.peek().map(|_| site.locate().line);
    in_file.any(|(_, lines)| line.is_some_and(|line| lines.contains(&line)))
}

fn ids(targets: &[Target]) -> FxHashSet<ReferenceId> {
    targets.iter().map(|it| it.site.id).collect()
}

fn is_gone(wait: &Wait, removed: &FxHashSet<ReferenceId>) -> bool {
    !wait.references.is_empty() && wait.references.iter().all(|id| removed.contains(id))
}

fn ends_the_cycle(flow: &Flow, targets: &[Target]) -> bool {
    let removed = ids(targets);
    choose::ends_every_loop(flow.component, |wait| is_gone(wait, &removed))
}

/// Leaves out the references that only share a line with one that has to go.
fn needed<'a>(flow: &Flow, mut targets: Vec<Target<'a>>) -> Vec<Target<'a>> {
    let places = targets.iter().map(|it| it.site).unique_by(Site::place);
    let lines = places.into_group_map_by(|site| line_key(flow, site)).into_values().filter(|line| line.len() > 1);
    let sharing: Vec<_> = lines.flatten().map(|site| site.place()).sorted().take(MOST_EXAMINED).collect();
    for place in sharing {
        let without: Vec<_> = targets.iter().copied().filter(|it| it.site.place() != place).collect();
        if ends_the_cycle(flow, &without) {
            targets = without;
        }
    }
    targets
}

fn fix<'a>(flow: &Flow<'a>, targets: &[Target<'a>], failed: &mut Failed) -> Fix {
    let is_certain = !has_guesses(flow) && ends_the_cycle(flow, targets);
    // A part that moves takes all its references along.
    let part = |it: &Target<'a>| Method::Separate.scope(flow, &it.site);
    let moving: FxHashSet<_> = targets.iter().filter(|it| it.method == Method::Separate).map(part).collect();
    let along =
        |it: &Target<'a>| if moving.contains(&part(it)) { Target { method: Method::Separate, ..*it } } else { *it };
    let mut distinct = targets.iter().unique_by(|it| it.site.place()).map(along).collect_vec();
    // So does a nested block that is dropped.
    for dropped in distinct.clone().into_iter().filter(|it| it.method == Method::DropBackReference) {
        let Some(edits) = dropped.method.propose(flow, &[dropped.site]).and_then(|it| it.edits) else { continue };
        let goes = |site: &Site| {
            edits.places().any(|(file, bytes)| {
                file.path == site.file().path && bytes.contains(&site.reference.span.range().start)
            })
        };
        if distinct.iter().any(|it| it.site.id == dropped.site.id) {
            distinct.retain(|it| it.site.id == dropped.site.id || !goes(&it.site));
        }
    }
    let scope = |it: &Target<'a>| (it.method, it.method.scope(flow, &it.site));
    let mut groups = distinct.iter().map(|it| (scope(it), it.site)).into_group_map();
    let groups = distinct.iter().filter_map(|it| Some((it.method, groups.remove(&scope(it))?))).collect_vec();
    let by_hand = |sites: &[Site<'a>]| edits::by_hand(flow, sites);
    let mut changes =
        groups.iter().map(|(how, all)| how.propose(flow, all).unwrap_or_else(|| by_hand(all))).collect_vec();
    // Half a patch would not end the cycle.
    let edits: Option<Edits> = changes.iter().map(|it| it.edits.clone()).collect();
    let is_allowed = !edits.as_ref().is_some_and(|edits| touch_kept(flow, edits));
    let mut edits = edits.and_then(|edits| edits.by_file());
    let is_tested = edits.is_some() && !flow.context.deadline.has_passed();
    let has_failed = !is_allowed || is_tested && edits.as_ref().is_some_and(|edits| !check::passes(flow, edits));
    if has_failed {
        failed.extend(targets.iter().map(|it| (it.site.id, it.method)));
        changes = groups.iter().map(|(_, sites)| by_hand(sites)).collect();
    }
    let mut fix = change::advice(changes);
    fix.locations = distinct.iter().map(|it| it.site.locate()).collect();
    fix.edits = edits.take_if(|_| is_tested && !has_failed).unwrap_or_default();
    let is_guess = |it: &Assumption| matches!(it, Assumption::OutputIsOutside { .. });
    if is_certain && !fix.edits.is_empty() && !fix.assumptions.iter().any(is_guess) {
        fix.checked = Checked::Graph;
    }
    fix.assumptions.extend((!is_certain).then_some(Assumption::UnseenWaits));
    let modules = distinct.iter().map(|it| &it.site.module.directory).unique();
    let calls = |directory: &String| {
        flow.config.calls.iter().flat_map(|it| &it.module).filter(|it| it.directory == *directory).count()
    };
    fix.remedy.shared_modules =
        modules.filter(|it| !it.is_empty()).map(|it| (it.clone(), calls(it))).filter(|it| it.1 > 1).collect();
    fix
}

/// A patch may reach beyond the references that it is for.
fn touch_kept(flow: &Flow, edits: &Edits) -> bool {
    let keep = flow.context.keep;
    let is_kept_block = |path: &str, at: usize| {
        flow.config.calls.iter().filter_map(|call| Some((call, call.module.as_deref()?))).any(|(call, module)| {
            let is_inside =
                |span: crate::source::Span| module.files[span.file as usize].path == path && span.range().contains(&at);
            let mut items = module.items.iter().filter(|item| is_inside(item.span));
            items.any(|item| keep.covers_address(&crate::terraform::address::join(&call.path, &item.name)))
        })
    };
    !keep.is_empty()
        && edits.places().any(|(file, bytes)| {
            let newlines = file.text[bytes.clone()].trim_end().match_indices('\n');
            let mut starts = std::iter::once(0).chain(newlines.map(|(at, _)| at + 1)).map(|at| bytes.start + at);
            is_kept_block(&file.path, bytes.start) || starts.any(|at| keep.covers_line(&file.locate(at..at, false)))
        })
}
