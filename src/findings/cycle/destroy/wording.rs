//! Turns a remedy into a fix that a person can follow.

use itertools::Itertools;

use super::{Case, Remedy, moves};
use crate::edit::{lifecycle, patch};
use crate::providers::names;
use crate::rebuild::apply::Fate;
use crate::terraform::address::Address;
use crate::untyped::Fix;
use crate::words::counting::{agreeing, listed};

pub struct Worded {
    pub fix: Fix,
    /// It ends the cycle, but is known to bring downtime or a failure of its own.
    pub is_risky: bool,
}

impl Case<'_> {
    pub(super) fn command(&self, arguments: &[&str]) -> Vec<String> {
        [self.release.tool.program()].iter().chain(arguments).map(|&word| word.to_owned()).collect()
    }

    fn targeting(&self, verb: &str, targets: impl Iterator<Item = String>) -> Vec<Vec<String>> {
        vec![self.command(&[verb]).into_iter().chain(targets.map(|target| format!("-target={target}"))).collect()]
    }
}

pub fn word(remedy: &Remedy, case: &Case) -> Worded {
    let tangle = case.tangle;
    let (mut fix, is_risky) = match (remedy, &tangle.shift) {
        (Remedy::Unshift, Some(shift)) => return Worded { fix: moves::unshift(case, shift), is_risky: false },
        (Remedy::Unshift | Remedy::Rekey, _) => {
            return Worded { fix: moves::rekey(case, &tangle.rekeys), is_risky: false };
        }
        (Remedy::AddFlag(blocks), _) => add_flag(case, blocks),
        (Remedy::DropFlag(blocks), _) => (drop_flag(case, blocks), true),
        (Remedy::ApplyFirst(blocks), _) => (apply_first(case, blocks), false),
        (Remedy::DestroyFirst(blocks), _) => (destroy_first(case, blocks), false),
        (Remedy::SkipRefresh, _) => (skip_refresh(case), false),
    };
    match tangle.facts {
        Some(facts) => (fix.destroys, fix.replaces) = (facts.addresses(Fate::Deleted), facts.addresses(Fate::Replaced)),
        None if tangle.shift.is_some() => fix.notes.push("The items that moved up are still replaced.".to_owned()),
        None => fix
            .notes
            .push("This changes only the order: the plan still destroys and replaces the same objects.".to_owned()),
    }
    Worded { fix, is_risky }
}

/// A patch if every block can be edited, and otherwise the lines to write.
fn set_flag(case: &Case, blocks: &[Address], flag: bool, summary: String) -> Fix {
    let mut fix = Fix { summary, ..Fix::default() };
    let edits = case.config.and_then(|config| {
        blocks.iter().map(|block| lifecycle::set_flag(config, block, flag)).collect::<Option<Vec<_>>>()
    });
    if let Some((edits, locations)) = edits.map(|edits| edits.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()) {
        (fix.patch, fix.locations) = (patch::unified_diff(&edits), locations);
        return fix;
    }
    fix.snippet = flag.then(|| "lifecycle {\n  create_before_destroy = true\n}".to_owned());
    let is_foreign = |block: &Address| {
        case.config.is_none_or(|config| config.item_at(block).is_none_or(|(module, _)| module.downloaded))
    };
    if let Some(block) = blocks.iter().find(|block| !block.module.is_empty() && is_foreign(block)) {
        let start = if case.config.is_some() {
            format!("As {} is downloaded", block.module_path())
        } else {
            format!("If {} is downloaded", block.module_path())
        };
        fix.notes.push(format!(
            "{start}, this takes a fork or another version of it: an edit of the downloaded copy would be lost."
        ));
    }
    fix
}

fn add_flag(case: &Case, blocks: &[Address]) -> (Fix, bool) {
    let mut fix = set_flag(case, blocks, true, format!("Add create_before_destroy to {}.", listed(blocks)));
    let tangle = case.tangle;
    if tangle.facts.is_none() && tangle.leaving.iter().any(|gone| blocks.contains(&gone.without_keys())) {
        fix.assumption = Some(
            "You run 0.13, or these objects are replaced. Other releases ignore the new setting on one that is only \
             removed."
                .to_owned(),
        );
    }
    let mut collides = false;
    for block in tangle.destroyed_first.iter().take(MOST_NAMES_CHECKED).filter(|block| tangle.is_replaced(block)) {
        let seen = case.config.filter(|config| config.item_at(block).is_some());
        let (rule, verb) = match seen {
            Some(config) => (crate::edit::declared::fixed_name(config, block).map(|(rule, _)| rule), "has"),
            None => (block.type_name().and_then(names::name_argument), "may have"),
        };
        let Some(rule) = rule else { continue };
        let instead = rule.prefix.map_or("give it a new name too".to_owned(), |prefix| format!("use {prefix}"));
        fix.notes.push(format!(
            "{block} {verb} a fixed {}, so the new object would collide with the old one unless that changes: \
             {instead}.",
            rule.argument
        ));
        collides |= seen.is_some();
    }
    (fix, collides)
}

const MOST_NAMES_CHECKED: usize = 20;

fn drop_flag(case: &Case, blocks: &[Address]) -> Fix {
    let mut fix = set_flag(case, blocks, false, format!("Turn create_before_destroy off for {}.", listed(blocks)));
    fix.notes.push("Each old object is then destroyed before its replacement exists, which means downtime.".to_owned());
    fix
}

fn apply_first(case: &Case, blocks: &[Address]) -> Fix {
    let is_guess = case.tangle.facts.is_none();
    Fix {
        summary: format!("Apply {} on its own first, then run your command again.", listed(blocks)),
        assumption: is_guess.then(|| {
            format!("{} is the one that used to depend on the other. If not, target the other.", listed(blocks))
        }),
        commands: case.targeting("apply", in_each_module_instance(case, blocks).map(|target| target.to_string())),
        notes: vec!["Until the second run, what uses it may still point at the old object.".to_owned()],
        ..Fix::default()
    }
}

/// A target without a module's key names no instance of that module.
fn in_each_module_instance<'a>(case: &'a Case, blocks: &'a [Address]) -> impl Iterator<Item = Address> {
    let known = case.tangle.facts.iter().flat_map(|facts| &facts.instances).map(|instance| &*instance.address);
    let listed = case.tangle.component.nodes.iter().filter(|node| node.is_change() || node.phase.destroys());
    let instances = known.chain(listed.map(|node| &node.address));
    instances.filter(|address| blocks.contains(&address.without_keys())).map(|address| address.with_key(None)).unique()
}

fn destroy_first(case: &Case, blocks: &[Address]) -> Fix {
    let tangle = case.tangle;
    let leaving: Vec<&Address> = match tangle.facts {
        Some(facts) => facts
            .instances
            .iter()
            .filter(|instance| instance.fate == Fate::Deleted)
            .map(|instance| &*instance.address)
            .collect(),
        None => tangle.leaving.iter().collect(),
    };
    let targets = leaving
        .into_iter()
        .filter(|address| blocks.contains(&address.without_keys()))
        .map(Address::to_string)
        .collect_vec();
    let assumption = format!(
        "You mean to remove {} for good. A targeted destroy also takes what depends on {}, so read its plan before \
         you agree.",
        listed(&targets),
        agreeing(targets.len(), "it", "them")
    );
    Fix {
        summary: format!(
            "Destroy {} in a run of {} own, then run your command again.",
            listed(&targets),
            agreeing(targets.len(), "its", "their")
        ),
        assumption: tangle.facts.is_none().then_some(assumption),
        commands: case.targeting("destroy", targets.into_iter()),
        ..Fix::default()
    }
}

fn skip_refresh(case: &Case) -> Fix {
    Fix {
        summary: "Apply once without refresh, so that destroys are ordered by state as it stands.".to_owned(),
        commands: vec![case.command(&["apply", "-refresh=false"])],
        notes: vec!["That run does not notice changes made outside Terraform.".to_owned()],
        ..Fix::default()
    }
}

/// What a destroy-time provisioner needs can be kept in the resource's own state.
pub fn for_provisioner(case: &Case) -> Option<Fix> {
    let waits: Vec<_> = case.tangle.provisioner_waits().collect();
    let waiters = waits.iter().map(|wait| case.tangle.component.nodes[wait.from as usize].address.block()).unique();
    let references = waits.iter().flat_map(|wait| &wait.references);
    let locations: Vec<_> = references
        .filter_map(|&id| Some(case.config?.locate(id)))
        .filter(|at| !at.downloaded)
        .sorted()
        .dedup()
        .collect();
    let mut notes = vec![
        "Keep each value that they need in an argument, such as triggers. Adding a trigger replaces the resource, \
         which runs the provisioner."
            .to_owned(),
    ];
    if locations.is_empty() && !case.release.since(0, 12, 0) {
        notes.push("Up to 0.11 a destroy also waits for its count. If so, give that as a plain number.".to_owned());
    }
    (!waits.is_empty()).then(|| Fix {
        summary: format!("In {}, let destroy-time provisioners refer only to self.", listed(waiters)),
        assumption: locations.is_empty().then(|| "It has a provisioner with `when = destroy`.".to_owned()),
        notes,
        locations,
        ..Fix::default()
    })
}

/// Splitting the change is the advice that is left when nothing else is known to work.
pub fn in_two_changes(case: &Case, has_checked_fix: bool) -> Option<Fix> {
    let tangle = case.tangle;
    let summary = if !tangle.leftovers.is_empty() {
        "Clear the leftover deposed objects first: apply the configuration of the run that left them, which destroys \
         them, then apply this change."
    } else if has_checked_fix {
        return None;
    } else if tangle.component.nodes.iter().any(|node| node.address.is_provider()) {
        "Make the change in two applies: first remove or replace the provider's resources with its configuration as it \
         was, then change what configures it."
    } else if tangle.two_way.len() > 1 {
        "Turn the reference round in two applies: first remove the old one, then add the new one."
    } else {
        "Make the change in two applies: first what removes or repoints resources, then what replaces the ones that \
         they used."
    };
    Some(Fix { summary: summary.to_owned(), ..Fix::default() })
}
