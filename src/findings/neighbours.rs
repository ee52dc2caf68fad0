//! Forced replacements, name collisions and interrupted destroys.

use super::{collision, partial_destroy, replacement};
use std::fmt::Display;

use crate::edit::declared::{self, Declared};
use crate::model::clues::{Clues, Place};
use crate::model::config::{Config, Item, Module};
use crate::model::plan::Change;
use crate::rebuild::ConfigGraph;
use crate::terraform::address::{Address, Object};
use crate::terraform::release::Release;
use crate::untyped::{Finding, Fix, Gap};
use crate::words::counting::listed;

/// Findings of one kind that get lines and patches. Each costs a pass over a file, and nobody reads thousands.
pub const MOST_WITH_SOURCE: usize = 200;

/// The findings that plans and errors other than cycles hold: what has failed, then what will.
pub fn diagnose(
    clues: &Clues,
    config: Option<&Config>,
    release: Release,
    has_cycle: bool,
    gaps: &mut Vec<Gap>,
) -> Vec<Finding> {
    if clues.plans.is_empty() && clues.diagnostics.is_empty() {
        return Vec::new();
    }
    let graph = config.map(|config| ConfigGraph::new(config, release));
    let known = Known { clues, config, release, has_cycle, graph: graph.as_ref() };
    let mut findings = collision::findings(&known, gaps);
    findings.extend(partial_destroy::findings(&known, gaps));
    findings.extend(replacement::findings(&known, gaps));
    findings
}

/// Everything that a diagnosis can draw on.
pub struct Known<'a> {
    pub clues: &'a Clues,
    pub config: Option<&'a Config>,
    pub release: Release,
    pub has_cycle: bool,
    pub graph: Option<&'a ConfigGraph<'a>>,
}

impl<'a> Known<'a> {
    pub fn declared(&self, address: &Address) -> Option<Declared<'a>> {
        Declared::find(self.config?, address)
    }

    pub fn changes(&self) -> impl Iterator<Item = &'a Change> + use<'a> {
        self.clues.plans.iter().flat_map(|plan| &plan.changes).filter(|change| change.deposed.is_none())
    }

    /// The calls of the module that holds the place of an error, each with the item that stands there.
    pub fn items_at(&self, place: &Place) -> impl Iterator<Item = (&'a str, &'a Module, &'a Item)> {
        let calls = self.config.into_iter().flat_map(|config| &config.calls);
        calls.filter_map(move |call| {
            let module = call.module.as_deref()?;
            let file = module.files.iter().position(|file| file.path == place.file)?;
            let line = declared::line_bytes(&module.files[file].text, place.line)?;
            let stands_there = |item: &&Item| {
                item.span.file as usize == file
                    && item.span.range().start < line.end
                    && line.start < item.span.range().end
            };
            Some((call.path.as_str(), module, module.items.iter().find(stands_there)?))
        })
    }

    pub fn program(&self) -> &'static str {
        self.release.tool.program()
    }

    pub fn command(&self, words: &[&str]) -> Vec<String> {
        [self.program()].iter().chain(words).map(|word| (*word).to_owned()).collect()
    }
}

pub fn advice(summary: impl Into<String>) -> Fix {
    Fix { summary: summary.into(), ..Fix::default() }
}

/// Such as "`a` and `b`".
pub fn quoted_list(names: impl IntoIterator<Item = impl Display>) -> String {
    listed(names.into_iter().map(|name| format!("`{name}`")))
}

pub fn note_gap(gaps: &mut Vec<Gap>, summary: &str, remedy: String) {
    if !gaps.iter().any(|gap| gap.summary == summary) {
        gaps.push(Gap { summary: summary.to_owned(), remedy });
    }
}

/// What `resource "TYPE" "NAME"` or `output "NAME"` in an error names, in a module that it does not give.
pub fn object_in(place: &Place) -> Option<Address> {
    let words = place.context.as_ref()?.replace('"', "");
    let address = Address::parse(&words.strip_prefix("resource ").unwrap_or(&words).replace(' ', "."));
    (words.contains(' ') && !matches!(address.object, Object::Opaque(_))).then_some(address)
}

pub const DOWNLOADED: &str = "This is in a downloaded module, where an edit would be lost. Use the module's inputs, a \
                          release of it that has the change, or a copy of your own.";
