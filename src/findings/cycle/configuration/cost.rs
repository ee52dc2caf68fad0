//! How much it takes to change something. Two of the cheapest changes cost more than one ordinary change, so
//! that fewer lines win unless the one line is structural.

use super::site::Site;
use crate::model::config::{ItemKind, Role};
use crate::providers::arguments::{self, Weight};

pub const DEPENDS_ON: u32 = 120;
/// Another way to write it is known that keeps its meaning.
const REWRITABLE: u32 = 125;
const DESCRIPTIVE: u32 = 130;
pub const SEPARABLE: u32 = 135;
pub const WHOLE_MODULE: u32 = 170;
/// A provider that is configured from what it manages is wrong at that end.
pub const PROVIDER_SETTING: u32 = 190;
pub const ORDINARY: u32 = 200;
const REPETITION: u32 = 225;
pub const STRUCTURAL: u32 = 450;
/// A wait that is only a guess may not be there at all, but any real change comes before that hope.
pub const GUESS: u32 = 100_000;

/// The cost of taking a reference out of the argument at `path`.
pub fn of_argument(path: &str) -> u32 {
    match arguments::weight(path) {
        Weight::Descriptive => DESCRIPTIVE,
        Weight::Ordinary => ORDINARY,
        Weight::Structural => STRUCTURAL,
    }
}

pub fn of_reference(site: &Site) -> u32 {
    let Site { item, reference, .. } = site;
    let by_meaning = match (reference.role, &item.kind) {
        (Role::DependsOn, _) => DEPENDS_ON,
        (Role::Repetition, _) => REPETITION,
        _ if site.separable_part().is_some() => SEPARABLE,
        (_, ItemKind::Local | ItemKind::Output) => of_argument(&format!("{}.{}", item.name, reference.argument)),
        (_, ItemKind::Provider { .. }) if of_argument(&reference.argument) == ORDINARY => PROVIDER_SETTING,
        _ => of_argument(&reference.argument),
    };
    let cost = if site.names_whole_module() { by_meaning.min(WHOLE_MODULE) } else { by_meaning };
    cost + remoteness(site)
}

pub fn of_rewrite(site: &Site) -> u32 {
    REWRITABLE + remoteness(site)
}

/// Ties go to the line that makes the dependency, and not to one that others share or that hands a value on.
fn remoteness(site: &Site) -> u32 {
    let Site { item, reference, .. } = site;
    let hands_on = reference.target.starts_with("var.") || reference.target.starts_with("local.");
    let shared = match item.kind {
        ItemKind::Output => 8,
        ItemKind::Local => 2,
        _ => 0,
    };
    shared + 4 * u32::from(hands_on) + 2 * u32::from(site.id.call != 0)
}

/// A line that changed last is likelier to be the mistake.
pub fn if_newest(cost: u32) -> u32 {
    cost / 2
}
