//! What the runs of a fix destroy and replace, and the harm that they do on the way.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::roles::Roles;
use crate::edit::{Declared, Written};
use crate::evaluate::Evaluator;
use crate::evidence::Certainty;
use crate::findings::{Effects, Harm, create_first};
use crate::model::config::Role;
use crate::model::state::leaves;
use crate::rebuild::apply::{Facts, Fate, Instance};
use crate::terraform::address::Address;

/// The attributes by which other objects name an object.
const IDENTIFIERS: [&str; 4] = ["id", "arn", "self_link", "name"];
/// Attributes that may repeat another object's identifier without using that object.
const LABELS: [&str; 6] = ["id", "name", "description", "tags", "tags_all", "labels"];
/// Of one block, only so many instances are asked whether their name changes.
const MOST_NAMES: usize = 16;

/// Objects go by the address that they have in state now, unless they stay.
pub fn of_runs(runs: &[Facts]) -> Effects {
    let mut effects = Effects::default();
    for instance in runs.iter().flat_map(acting) {
        let stored = instance.object.map_or(&*instance.address, |object| &object.address);
        effects.deposed.extend(instance.leftovers.iter().map(|key| (stored.clone(), key.clone())));
        match instance.fate {
            Fate::Deleted => effects.destroys.push(stored.clone()),
            Fate::Replaced => effects.replaces.push((*instance.address).clone()),
            _ => {}
        }
    }
    effects.destroys.sort();
    effects.replaces.sort();
    effects
}

fn acting<'r, 'a>(run: &'r Facts<'a>) -> impl Iterator<Item = &'r Instance<'a>> {
    run.instances.iter().filter(|instance| instance.address.is_managed() && run.takes_part(instance.block))
}

/// One harm for all the objects, as sure as the surest. The sure ones are then the only ones named.
pub fn harm<T>(found: Vec<(T, Certainty)>, harm: impl FnOnce(Vec<T>) -> Harm) -> Option<(Harm, Certainty)> {
    let surest = found.into_iter().max_set_by_key(|&(_, certainty)| certainty);
    let certainty = surest.first()?.1;
    Some((harm(surest.into_iter().map(|(it, _)| it).collect()), certainty))
}

/// The replaced instances whose order the fix turns round, to creating first or else to destroying first.
pub fn reordered<'r, 'a>(before: &Facts, run: &'r Facts<'a>, creates_first: bool) -> Vec<&'r Instance<'a>> {
    let (old, new) = (before.effective_cbd(), run.effective_cbd());
    let is_turned = |block: usize| new.contains(block) == creates_first && old.contains(block) != creates_first;
    acting(run).filter(|it| it.fate == Fate::Replaced && is_turned(it.block as usize)).collect()
}

/// The instances that the fix makes before their old objects go, under the same name.
pub fn held_names(roles: &Roles, before: &Facts, run: &Facts) -> Vec<(Address, Certainty)> {
    let renewed = run.instances.iter().filter(|instance| matches!(instance.fate, Fate::Created | Fate::Replaced));
    let renewed: FxHashSet<&Address> = renewed.map(|instance| &*instance.address).collect();
    let evaluator = roles.context.config.map(Evaluator::new);
    let held = |instance: &Instance| {
        let (subject, is_renewed) = ((&*instance.address, instance.object), |it: &Address| renewed.contains(it));
        Some((
            subject.0.clone(),
            create_first::meets_old_object(roles.context, evaluator.as_ref(), subject, is_renewed)?,
        ))
    };
    let by_block = reordered(before, run, true).into_iter().into_group_map_by(|instance| instance.block);
    by_block
        .into_values()
        .flat_map(|instances| instances.into_iter().take(MOST_NAMES))
        .filter_map(held)
        .sorted()
        .collect()
}

/// Objects of the cycle, or of a run that the fix adds, that are deleted while one that stays still uses them.
pub fn deleted_in_use(roles: &Roles, runs: &[Facts]) -> Option<(Harm, Certainty)> {
    let mut found = Vec::new();
    for (number, run) in runs.iter().enumerate().filter(|(_, run)| !run.destroys_only) {
        let (cbd, is_added) = (run.effective_cbd(), number + 1 < runs.len());
        let goes_last = |it: &Instance| match it.fate {
            Fate::Replaced => it.creates_first.unwrap_or(cbd.contains(it.block as usize)),
            _ => run.destroys_last(it, cbd.contains(it.block as usize)),
        };
        let is_deleted = |it: &&Instance| matches!(it.fate, Fate::Replaced | Fate::Deleted) && it.object.is_some();
        let deleted =
            Deleted::new(acting(run).filter(is_deleted).filter(|it| is_added || roles.blocks.contains(&it.block)));
        let was_applied =
            |it: &Instance| runs[..number].iter().any(|run| !run.destroys_only && run.takes_part(it.block));
        for user in run.instances.iter().filter(|it| it.address.is_managed() && it.object.is_some()) {
            // Within a run, a user that goes is destroyed first, and one that stays is changed before an old object
            // that goes last.
            let takes_part = run.takes_part(user.block);
            if takes_part && !matches!(user.fate, Fate::Kept | Fate::Updated) {
                continue;
            }
            for (used, arguments, certainty) in deleted.used_by(run, user) {
                let has_let_go = was_applied(user) && used.fate == Fate::Deleted;
                if has_let_go || takes_part && goes_last(used) {
                    continue;
                }
                let stays = if takes_part { stays(roles, user, &arguments) } else { Some(Certainty::Derived) };
                let [used, user] = [used, user].map(|it| it.object.map_or(&*it.address, |it| &it.address).clone());
                found.extend(stays.map(|stays| ((used, user), stays.min(certainty))));
            }
        }
    }
    harm(found, |pairs| {
        let (deleted, users): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let [deleted, users] = [deleted, users].map(|it| it.into_iter().sorted().dedup().collect());
        Harm::DeletesInUse { deleted, users }
    })
}

/// Whether a user that no input shows to be replaced stays, though these arguments of it get new values.
fn stays(roles: &Roles, user: &Instance, arguments: &[String]) -> Option<Certainty> {
    if roles.fitted.is_some_and(|fitted| fitted.planned) {
        return Some(Certainty::Derived);
    }
    let declared = roles.context.config.and_then(|config| Declared::find(config, &user.address));
    let is_set = |name: &&String| {
        !declared.as_ref().is_some_and(|it| matches!(it.written([name.as_str()]), Written::Missing(_)))
    };
    let replaces = |name: &String| roles.context.providers.replaces(user.address.type_name()?, name);
    // Of a nested block, the provider tells for each argument.
    let deepest = |name: &String| {
        let references = declared.iter().flat_map(|it| &it.item.references).map(|reference| &reference.argument);
        let inside = references.filter(|path| path.split('.').next() == Some(name)).map(replaces).all_equal_value();
        replaces(name).or(inside.ok().flatten())
    };
    let answers = arguments.iter().filter(is_set).map(deepest).collect_vec();
    let certainty = if answers.contains(&None) { Certainty::Inferred } else { Certainty::Derived };
    (!answers.contains(&Some(true))).then_some(certainty)
}

/// The objects that a run deletes.
struct Deleted<'r, 'a> {
    blocks: FxHashSet<u32>,
    by_identifier: FxHashMap<String, Vec<&'r Instance<'a>>>,
    /// By block, those whose `id` is not known, as when an earlier revision stands in for state.
    unidentified: FxHashMap<u32, Vec<&'r Instance<'a>>>,
}

impl<'r, 'a> Deleted<'r, 'a> {
    fn new(instances: impl Iterator<Item = &'r Instance<'a>>) -> Self {
        let mut deleted =
            Deleted { blocks: <_>::default(), by_identifier: <_>::default(), unidentified: <_>::default() };
        for instance in instances {
            deleted.blocks.insert(instance.block);
            let attributes = instance.object.map(|object| object.values.attributes()).unwrap_or_default();
            let identifier = |name: &str| attributes.get(name)?.as_str().filter(|text| !text.is_empty());
            if identifier("id").is_none() {
                deleted.unidentified.entry(instance.block).or_default().push(instance);
                continue;
            }
            for identifier in IDENTIFIERS.into_iter().filter_map(identifier).unique() {
                deleted.by_identifier.entry(identifier.to_owned()).or_default().push(instance);
            }
        }
        deleted
    }

    /// Each that the object uses, with the arguments that name it.
    fn used_by(&self, run: &Facts, user: &Instance) -> Vec<(&'r Instance<'a>, Vec<String>, Certainty)> {
        let depends_on = |block: u32| user.stored_dependencies.binary_search(&block).is_ok();
        let Some(object) = user.object.filter(|_| user.stored_dependencies.iter().any(|it| self.blocks.contains(it)))
        else {
            return Vec::new();
        };
        let mut uses = Vec::new();
        for (name, value) in object.values.attributes().iter().filter(|(name, _)| !LABELS.contains(&name.as_str())) {
            let named = leaves(value).filter_map(|leaf| self.by_identifier.get(leaf.as_str()?));
            let named = named.filter_map(|all| all.iter().filter(|it| depends_on(it.block)).exactly_one().ok());
            uses.extend(named.map(|&used| (used, name.clone(), Certainty::Derived)));
        }
        let referred = if self.unidentified.is_empty() { Vec::new() } else { referred_to(run, user.block) };
        for (block, name) in referred.into_iter().filter(|&(block, _)| depends_on(block)) {
            let is_its =
                |it: &&&Instance| user.address.key.is_none() || [&None, &user.address.key].contains(&&it.address.key);
            let used = self.unidentified.get(&block).and_then(|all| all.iter().find(is_its));
            uses.extend(used.map(|&used| (used, name, Certainty::Inferred)));
        }
        let by_object = uses.into_iter().into_group_map_by(|(used, ..)| &used.address).into_values();
        by_object.map(|uses| (uses[0].0, uses.iter().map(|(_, name, _)| name.clone()).collect(), uses[0].2)).collect()
    }
}

/// The blocks that the arguments of one name, directly or through values, each with the argument.
fn referred_to(run: &Facts, block: u32) -> Vec<(u32, String)> {
    let (blocks, graph) = (run.blocks, run.blocks.graph);
    let mut referred = Vec::new();
    for arc in blocks.get(block).vertex.into_iter().flat_map(|vertex| graph.arcs_from(vertex)) {
        let Some((_, _, reference)) = arc.reference.map(|id| graph.config.reference(id)) else { continue };
        let name = reference.argument.split('.').next().unwrap_or_default();
        if reference.role == Role::Argument && !LABELS.contains(&name) {
            referred.extend(super::survivors::sources(run, arc.to).into_iter().map(|block| (block, name.to_owned())));
        }
    }
    referred
}
