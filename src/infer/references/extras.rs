//! Waits that the order does not call for, but that are more likely than not.

use super::tree::Tree;
use super::{GuessedWait, Search};
use crate::infer::cost::window;
use crate::infer::outline::Role;
use crate::infer::prior::is_switch;
use crate::infer::weights::{NEARLY_CERTAIN, USUAL};
use crate::providers::relations::{self, Relation};
use crate::terraform::address::Object;

/// Only waits that leave the order possible: for an earlier node, or for one further down the same branch.
pub fn find(search: &Search, tree: &Tree, guesses: &[GuessedWait]) -> Vec<GuessedWait> {
    let (outline, prior) = (search.evidence.outline, search.evidence.prior);
    let allowed = |from: u32, to: u32, likelihood| {
        let cost = search.cost(from, to).filter(|_| to != from && to <= tree.ends[from as usize])?;
        Some(GuessedWait { from, to, cost, likelihood })
    };
    let mut extras = Vec::new();
    for from in 0..search.len() {
        let provider = prior.likely_provider(search.block_of(from));
        extras.extend(provider.and_then(|provider| allowed(from, search.place_of(provider), NEARLY_CERTAIN)));
        // A wait for a node above would make a loop of its own, which takes a second mistake.
        let is_above = |to: u32| to < from && from <= tree.ends[to as usize];
        let usual = by_name_or_type(search, from)
            .chain(module_wide(search, from))
            .chain(own_switch(search, from))
            .filter(|&to| !is_above(to));
        extras.extend(usual.filter_map(|to| allowed(from, to, USUAL)));
    }
    let implied = guesses.iter().chain(&extras).flat_map(|wait| {
        let named = outline.named_with(search.block_of(wait.to)).iter().take(window(search.nodes.len()));
        named.filter_map(|&block| allowed(wait.from, search.place_of(block), wait.likelihood))
    });
    implied.chain(extras.iter().copied()).collect()
}

/// The places that a node's name or type says that it refers to.
fn by_name_or_type(search: &Search, from: u32) -> impl Iterator<Item = u32> {
    let (outline, prior) = (search.evidence.outline, search.evidence.prior);
    let (block, ours) = (search.block_of(from), &outline.blocks[search.block_of(from)]);
    let others = in_scope(search, block);
    let mut related = others.clone().filter(|&other| prior.relation(block, other) == Relation::Refers);
    let only_related = related.next().filter(|_| related.next().is_none());
    let same_name = others.clone().find(|&other| {
        !ours.role.is_resource() && prior.name_similarity(block, other) == search.evidence.weights.same_words
    });
    same_name.into_iter().chain(only_related).map(|other| search.place_of(other))
}

/// The places of the values that a module gives to nearly all its resources. A local value stands for its variable.
fn module_wide(search: &Search, from: u32) -> impl Iterator<Item = u32> {
    let (outline, block) = (search.evidence.outline, search.block_of(from));
    let usual = outline
        .node(search.nodes[from as usize])
        .address
        .type_name()
        .filter(|_| outline.blocks[block].role == Role::Resource);
    usual.into_iter().flat_map(relations::module_wide_inputs).filter_map(move |wanted| {
        let called = |role| {
            in_scope(search, block).find(|&other| {
                let other = &outline.blocks[other];
                other.role == role
                    && matches!(other.object, Object::Variable(name) | Object::Local(name) if name == wanted)
            })
        };
        called(Role::Local).or_else(|| called(Role::Variable)).map(|other| search.place_of(other))
    })
}

/// The place of the value that turns a resource on: the switch that is named most like it, or else plain `create`.
fn own_switch(search: &Search, from: u32) -> Option<u32> {
    let (outline, prior, block) = (search.evidence.outline, search.evidence.prior, search.block_of(from));
    let switches = in_scope(search, block)
        .filter(|&other| outline.blocks[block].role.is_resource() && is_switch(&outline.blocks[other]));
    let merit = |other: usize| {
        let is_general =
            matches!(outline.blocks[other].object, Object::Variable(name) | Object::Local(name) if name == "create");
        let (shared, own) = prior.shared_words(block, other);
        let is_named_after_it = shared > 0 && shared + 1 == own;
        (is_general || is_named_after_it).then_some((shared, outline.blocks[other].role == Role::Local, other))
    };
    switches.filter_map(merit).max().map(|(.., other)| search.place_of(other))
}

/// The blocks of one node each that such a block can name.
fn in_scope(search: &Search, block: usize) -> impl Iterator<Item = usize> + Clone {
    let outline = search.evidence.outline;
    let ours = &outline.blocks[block];
    let scope = ours.looks_in.filter(|_| ours.role != Role::Validation && ours.nodes.len() == 1);
    let visible = scope.map_or(&[][..], |scope| &outline.modules[scope].visible);
    let others = visible.iter().copied().take(window(search.nodes.len()));
    others.filter(move |&other| other != block && outline.blocks[other].nodes.len() == 1)
}
