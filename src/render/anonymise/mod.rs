//! A report without the user's own names.

mod names;
mod vocabulary;

use crate::report::{Cycle, Dependency, Detail, Finding, Fix, Gap, Location, Node, Piece, Report, Text};
use crate::words::{Worded, frame};
use names::Names;

/// Replaces the names of modules, blocks, keys, files, directories and private providers, each always in the same
/// way, and drops patches, snippets and source lines. Types from well-known providers stay.
pub fn anonymise(report: &mut Report) {
    // Each type is taken apart field by field, so that a new field cannot be forgotten here.
    let Report { findings, gaps, warnings, coverage, tool: _ } = report;
    let names = &mut Names::default();
    findings.iter_mut().chain(warnings).for_each(|found| finding(found, names));
    texts(
        names,
        [&mut coverage.summary]
            .into_iter()
            .chain(&mut coverage.unreadable_roots)
            .chain(&mut coverage.roots_lacking_modules),
    );
    for Gap { summary, remedy } in gaps {
        texts(names, [summary, remedy]);
    }
}

fn texts<'a>(names: &mut Names, texts: impl IntoIterator<Item = &'a mut Text>) {
    texts.into_iter().for_each(|text| *text = text.map(|piece, text| names.piece(piece, text).into()));
}

fn strings<'a>(names: &mut Names, piece: Piece, strings: impl IntoIterator<Item = &'a mut String>) {
    strings.into_iter().for_each(|string| *string = names.piece(piece, string));
}

fn finding(finding: &mut Finding, names: &mut Names) {
    let Finding {
        headline,
        explanation,
        root,
        location: at,
        detail: found,
        fixes,
        prevention,
        code: _,
        certainty: _,
        predicted: _,
    } = finding;
    detail(found, names);
    strings(names, Piece::Path, root);
    at.iter_mut().chain(found.locations_mut()).for_each(|at| location(at, names));
    fixes.iter_mut().chain(prevention).for_each(|found| fix(found, names));
    texts(names, [headline].into_iter().chain(explanation));
}

fn detail(detail: &mut Detail, names: &mut Names) {
    match detail {
        Detail::Cycle(Cycle {
            nodes: steps,
            triggered_by,
            edges: _,
            cut: _,
            blamed: _,
            at_apply: _,
            truncated: _,
            cause: _,
            assumed_release: _,
            fixed_in: _,
        }) => {
            nodes(names, steps);
            strings(names, Piece::Address, triggered_by);
        }
        Detail::Dependency(Dependency {
            nodes: steps,
            create_before_destroy_from,
            replaces,
            may_replace,
            edges: _,
            chains: _,
        }) => {
            nodes(names, steps);
            strings(names, Piece::Address, replaces.iter_mut().chain(may_replace).chain(create_before_destroy_from));
        }
        Detail::SelfReference(node) => nodes(names, [node]),
        Detail::Replacement(replacement) => {
            strings(names, Piece::Address, &mut replacement.address);
            strings(names, Piece::Attribute, &mut replacement.attributes);
            for step in &mut replacement.cascade {
                strings(names, Piece::Address, [&mut step.address]);
                strings(names, Piece::Attribute, &mut step.attribute);
            }
        }
        Detail::NameCollision(collision) => strings(names, Piece::Address, &mut collision.address),
        Detail::InUse(in_use) => {
            let steps = in_use.missing_waits.iter_mut().flat_map(|(from, to)| [from, to]);
            strings(names, Piece::Address, in_use.address.iter_mut().chain(&mut in_use.used_by).chain(steps));
        }
        Detail::PartialDestroy(destroy) => strings(names, Piece::Address, &mut destroy.gone),
    }
}

fn nodes<'a>(names: &mut Names, nodes: impl IntoIterator<Item = &'a mut Node>) {
    for node in nodes {
        let piece = if node.is_understood() { Piece::Address } else { Piece::Path };
        *node = Node::parse(&names.piece(piece, &node.name));
    }
}

fn location(at: &mut Location, names: &mut Names) {
    let Location { file, text, source_line, offset, byte: _, column: _, line: _, downloaded: _ } = at;
    strings(names, Piece::Path, [file]);
    strings(names, Piece::Expression, [&mut *text]);
    (*source_line, *offset) = (text.clone(), 0);
}

fn fix(fix: &mut Fix, names: &mut Names) {
    let Fix { summary, assumption, notes, locations, edits, patch, snippet, commands, destroys, replaces, checked: _ } =
        fix;
    locations.iter_mut().for_each(|at| location(at, names));
    strings(names, Piece::Address, destroys.iter_mut().chain(replaces));
    texts(names, commands.iter_mut().flatten().chain([summary]).chain(assumption).chain(notes.iter_mut()));
    notes.extend((!edits.is_empty() || snippet.is_some()).then(|| frame::ANONYMISED_SOURCE.text()));
    (*edits, *patch, *snippet) = (Vec::new(), None, None);
}
