//! Works out which object a refused destroy was of, and which resources use it.

use itertools::Itertools;

use super::User;
use crate::findings::Context;
use crate::findings::failed::Failed;
use crate::model::clues::{Diagnostic, InUse};
use crate::model::config::Role;
use crate::model::plan::{Action, Hidden};
use crate::model::state::StoredObject;
use crate::terraform::address::Address;

/// The attributes by which an error, or another object, names one.
const IDENTIFIERS: [&str; 4] = ["id", "arn", "self_link", "name"];

pub struct Refused {
    pub object: Failed,
    pub is_deposed: bool,
    /// The error names it, by address or by id.
    pub is_sure: bool,
}

pub struct Objects<'c, 'a> {
    context: &'c Context<'a>,
    /// Those in state, each with its identifiers.
    stored: Vec<(&'a StoredObject, Vec<String>)>,
}

impl<'c, 'a> Objects<'c, 'a> {
    pub fn new(context: &'c Context<'a>) -> Self {
        let with_identifiers = |object: &'a StoredObject| {
            let attributes = object.values.attributes();
            let texts = IDENTIFIERS.iter().filter_map(|name| attributes.get(*name)?.as_str());
            (object, texts.filter(|text| text.len() >= 3).map(str::to_owned).collect())
        };
        let objects = context.clues.states.last().into_iter().flat_map(|state| &state.objects);
        Objects { context, stored: objects.filter(|it| it.address.is_managed()).map(with_identifiers).collect() }
    }

    /// An error names the object before whatever uses it.
    pub fn refused(&self, error: &Diagnostic, refusal: &InUse, is_only_error: bool) -> Refused {
        let (context, described) = (self.context, refusal.type_name.as_deref());
        let named = Failed::of(context, error, described, |action| action == Action::Delete || action.replaces());
        let is_addressed = error.address.is_some() || error.at.is_some();
        let fits = |address: &Address| !is_addressed || named.is(Some(address));
        let has_type = |address: &Address| described.is_some() && address.type_name() == described;
        let unfinished = || context.clues.unfinished_destroys.iter().filter(|((address, _), _)| fits(address));
        // Objects of several types often have one name.
        let is_other = |address: &Address| {
            (!has_type(address), !address.type_name().is_some_and(|type_name| is_spoken_of(type_name, refusal)))
        };
        let in_log = unfinished().filter_map(|((address, is_deposed), id)| {
            Some((false, (false, refusal.text.position_of(id.as_ref()?)?), is_other(address), address, *is_deposed))
        });
        let in_state = self.stored.iter().filter(|(it, _)| fits(&it.address)).filter_map(|(object, identifiers)| {
            let at = identifiers.iter().filter_map(|it| refusal.text.position_of(&Hidden::new(it))).min()?;
            let address = &object.address;
            Some((true, (!has_type(address), at), is_other(address), address, object.deposed.is_some()))
        });
        let found = |address: &Address, is_deposed, is_sure| Refused {
            object: Failed::at(address.clone()),
            is_deposed,
            is_sure,
        };
        let best =
            in_log.chain(in_state).min_set_by_key(|&(is_stored, place, is_other, ..)| (is_stored, place, is_other));
        // A deposed object may have the name of the one that replaces it.
        if let Some(&(.., address, is_deposed)) = best.iter().max_by_key(|(.., is_deposed)| *is_deposed) {
            return found(address, is_deposed, best.iter().map(|(_, _, _, address, _)| address).all_equal());
        }
        let likely = unfinished().filter(|((address, _), _)| is_addressed || has_type(address) || is_only_error);
        if let Ok(((address, is_deposed), _)) = likely.exactly_one() {
            return found(address, *is_deposed || refusal.is_deposed, is_addressed);
        }
        let blocks = described.into_iter().flat_map(|type_name| context.graph.blocks_of_type(type_name));
        let object = match blocks.exactly_one() {
            Ok(block) if named.address.is_none() && self.stored.is_empty() => {
                Failed { is_exact: false, ..Failed::at(block) }
            }
            _ => named,
        };
        Refused { object, is_deposed: refusal.is_deposed, is_sure: is_addressed }
    }

    /// Those that the error names come first, then those of a type known to hold the object, then any other.
    pub fn users(&self, refused: &Refused, refusal: &InUse) -> Vec<User> {
        let (context, object) = (self.context, &refused.object);
        let Some(address) = object.absolute() else { return Vec::new() };
        let is_it = |it: &StoredObject| object.is(Some(&it.address)) && it.deposed.is_some() == refused.is_deposed;
        let ours =
            self.stored.iter().filter(|(it, _)| is_it(it)).flat_map(|(_, identifiers)| identifiers).collect_vec();
        let (block, referrers) = (address.block(), self.referrers(address));
        let is_holder = |user: &Address| {
            address.type_name().zip(user.type_name()).is_some_and(|(held, by)| context.providers.is_held_by(held, by))
        };
        let user = |address: &Address, is_seen, depends| {
            let is_destroyed = |it: Action| matches!(it, Action::Delete | Action::DeleteThenCreate);
            let goes = context.clues.is_whole_destroy
                || context.clues.changes().any(|it| it.address.as_ref() == Some(address) && is_destroyed(it.action));
            User { address: address.clone(), is_seen, depends, goes }
        };
        let others = self.stored.iter().filter(|(it, _)| !object.is(Some(&it.address)));
        let seen = others.filter_map(|(other, identifiers)| {
            let depends = other.dependencies.contains(&block) || referrers.contains(&other.address.without_keys());
            let mut theirs = identifiers.iter().filter(|it| it.len() >= 8 && !ours.iter().any(|our| our.contains(*it)));
            let is_named = theirs.any(|it| refusal.text.position_of(&Hidden::new(it)).is_some());
            // A short name may be in another object's values by chance.
            let is_telling = |it: &&&String| it.len() >= 12 || depends || is_holder(&other.address);
            let has_it = ours.iter().filter(is_telling).any(|it| other.values.mention(it));
            let rank = (is_named && (has_it || depends || is_holder(&other.address)), is_holder(&other.address));
            (has_it || rank.0).then(|| (rank, user(&other.address, true, depends)))
        });
        let mut users = seen.collect_vec();
        if users.is_empty() {
            let exists = |block: &&Address| {
                self.stored.is_empty() || self.stored.iter().any(|(it, _)| it.address.without_keys() == **block)
            };
            users.extend(
                referrers
                    .iter()
                    .filter(exists)
                    .map(|referrer| ((false, is_holder(referrer)), user(referrer, false, true))),
            );
        }
        // Where the types that hold it are known, any other only mentions it.
        let has_holders = address.type_name().is_some_and(|it| !context.providers.holders(it).is_empty());
        users.retain(|&(rank, _)| !has_holders || rank != (false, false));
        users.into_iter().max_set_by_key(|&(rank, _)| rank).into_iter().map(|(_, user)| user).collect()
    }

    /// The resource blocks whose arguments take a value from it, through any variables, locals and outputs.
    fn referrers(&self, address: &Address) -> Vec<Address> {
        let graph = self.context.graph;
        let is_argument = |id| graph.config.reference(id).2.role == Role::Argument;
        let arcs = graph.arcs.iter().filter(|arc| arc.reference.is_some_and(is_argument));
        let waiters = crate::graph::Digraph::new(graph.vertices.len(), arcs.map(|arc| (arc.to, arc.from)));
        let reached = waiters.reach(graph.block(address), |vertex| graph.resource(vertex).is_none());
        let blocks = reached.ones().map(|vertex| graph.address(vertex as u32));
        blocks.filter(|block| block.is_managed() && *block != address.without_keys()).collect()
    }
}

/// Whether the error names a type by its last words, as `instanceGroupManagers` or "a listener" does.
pub fn is_spoken_of(type_name: &str, refusal: &InUse) -> bool {
    let words = type_name.split('_').skip(1).collect_vec();
    refusal.text.speaks_of(&words[words.len().saturating_sub(2).max(usize::from(words.len() > 1))..].concat())
}
