//! A report without the user's own names.

mod names;
mod vocabulary;

use crate::report::{Cycle, Detail, Edge, Finding, Fix, Gap, Location, Node, Phase, Report};
use names::Names;

const LEFT_OUT: &str = "Its source code is left out of an anonymised report.";

/// Replaces the names of modules, blocks, keys, files, directories and private providers, each always in the same
/// way, and drops patches, snippets and source lines. Types from well-known providers stay.
pub fn anonymise(report: &mut Report) {
    // A sentence may use a name as a bare word before any address has shown that it is one.
    let mut names = Names::default();
    rewrite(&mut report.clone(), &mut names);
    rewrite(report, &mut names);
}

// Each type is taken apart field by field, so that a new field cannot be forgotten here.
fn rewrite(Report { findings, gaps, warnings, coverage, tool: _ }: &mut Report, names: &mut Names) {
    findings.iter_mut().chain(warnings).for_each(|found| finding(found, names));
    prose(
        names,
        [&mut coverage.summary]
            .into_iter()
            .chain(&mut coverage.unreadable_roots)
            .chain(&mut coverage.roots_lacking_modules),
    );
    for Gap { summary, remedy } in gaps {
        prose(names, [summary, remedy]);
    }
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
    names.in_paths(root);
    at.iter_mut().for_each(|at| location(at, names));
    fixes.iter_mut().chain(prevention).for_each(|found| fix(found, names));
    prose(names, [headline].into_iter().chain(explanation));
}

// TRANSITION
fn prose<'a>(names: &mut Names, texts: impl IntoIterator<Item = &'a mut crate::report::Text>) {
    for text in texts {
        let mut plain = text.to_string();
        names.in_prose([&mut plain]);
        *text = plain.into();
    }
}

fn detail(detail: &mut Detail, names: &mut Names) {
    match detail {
        Detail::Cycle(found) => cycle(found, names),
        Detail::SelfReference(found) => node(found, names),
        Detail::Replacement(replacement) => {
            names.in_code(&mut replacement.address);
            names.in_attributes(&mut replacement.attributes);
            for step in &mut replacement.cascade {
                names.in_code([&mut step.address]);
                names.in_attributes(&mut step.attribute);
            }
        }
        Detail::NameCollision(collision) => names.in_code(&mut collision.address),
        Detail::PartialDestroy(destroy) => names.in_code(&mut destroy.gone),
    }
}

fn cycle(cycle: &mut Cycle, names: &mut Names) {
    let Cycle {
        nodes,
        edges,
        triggered_by,
        cut: _,
        blamed: _,
        at_apply: _,
        truncated: _,
        cause: _,
        assumed_release: _,
        fixed_in: _,
    } = cycle;
    nodes.iter_mut().for_each(|found| node(found, names));
    names.in_code(triggered_by);
    for Edge { locations, via, from: _, to: _, reason: _, certainty: _, likelihood: _ } in edges {
        locations.iter_mut().chain(via.as_deref_mut()).for_each(|at| location(at, names));
    }
}

fn node(node: &mut Node, names: &mut Names) {
    let mut address = node.address.to_string();
    if node.is_understood() {
        names.in_code([&mut address]);
    } else {
        names.in_paths([&mut address]);
    }
    let suffix = match &mut node.phase {
        Phase::Plain => String::new(),
        Phase::Other(text) => {
            names.in_code([&mut *text]);
            format!(" ({text})")
        }
        _ => node.name.rfind('(').map(|start| format!(" {}", &node.name[start..])).unwrap_or_default(),
    };
    *node = Node::parse(&(address + &suffix));
}

fn location(Location { file, text, source_line, column, line: _, downloaded: _ }: &mut Location, names: &mut Names) {
    names.in_paths([file]);
    names.in_code([&mut *text]);
    *source_line = " ".repeat(column.saturating_sub(1) as usize) + text;
}

fn fix(fix: &mut Fix, names: &mut Names) {
    let Fix { summary, assumption, notes, locations, edits, patch, snippet, commands, destroys, replaces, checked: _ } =
        fix;
    locations.iter_mut().for_each(|at| location(at, names));
    edits.clear();
    for word in commands.iter_mut().flatten() {
        let mut plain = word.to_string();
        names.in_code([&mut plain]);
        *word = plain.into();
    }
    names.in_code(destroys.iter_mut().chain(replaces));
    prose(names, [summary].into_iter().chain(assumption).chain(notes.iter_mut()));
    if patch.take().is_some() | snippet.take().is_some() {
        notes.push(LEFT_OUT.to_owned().into());
    }
}
