//! How likely one block is to depend on another, before the order of the names is looked at.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::cost::{Cost, IMPLAUSIBLE, ln};
use super::outline::{Block, Outline, Role};
use super::weights::Weights;
use crate::providers::relations::{self, Kinship, Relation};
use crate::terraform::address::Object;

/// Words that tell nothing about which resource is meant.
const FILLERS: [&str; 6] = ["this", "main", "default", "id", "arn", "name"];

pub struct Prior<'a> {
    outline: &'a Outline<'a>,
    weights: &'a Weights,
    /// For each block, the words of its name as numbers.
    words: Vec<Vec<usize>>,
    kinship_of: Vec<Option<&'static Kinship>>,
    providers: Vec<usize>,
    resource_count: u32,
    takes_no_arguments: Vec<bool>,
}

impl<'a> Prior<'a> {
    pub fn new(outline: &'a Outline<'a>, weights: &'a Weights) -> Prior<'a> {
        let mut numbers: FxHashMap<_, _> = FILLERS.into_iter().zip(0..).collect();
        let mut number = |word| {
            let next = numbers.len();
            *numbers.entry(word).or_insert(next)
        };
        let mut numbered = |block: &Block<'a>| words(block.object).take(16).map(&mut number).sorted().dedup().collect();
        let words = outline.blocks.iter().map(&mut numbered).collect();
        let kinship_of =
            outline.blocks.iter().map(|block| labels(block).and_then(|(kind, _)| Kinship::of(kind))).collect();
        let providers =
            (0..outline.blocks.len()).filter(|&block| outline.blocks[block].role == Role::Provider).take(64);
        let resource_count = outline.blocks.iter().filter(|block| block.role.is_resource()).count() as u32;
        let is_bare = |block| labels(block).is_some_and(|(kind, _)| relations::describes_surroundings(kind));
        let takes_no_arguments = outline.blocks.iter().map(is_bare).collect();
        let providers = providers.collect();
        Prior { outline, weights, takes_no_arguments, words, kinship_of, providers, resource_count }
    }

    /// That one block names the other, or is served by it.
    pub fn reference(&self, from: usize, to: usize) -> Cost {
        let (ours, theirs) = (&self.outline.blocks[from], &self.outline.blocks[to]);
        if ours.role == Role::Opaque || theirs.role == Role::Opaque {
            return ln(self.outline.blocks.len() as u32) + self.weights.reference_with_unknown_step;
        }
        if theirs.role == Role::Provider {
            return self.provider(from, to);
        }
        let Some(scope) = ours.looks_in.filter(|_| self.outline.can_name(from, to)) else { return IMPLAUSIBLE };
        let weights = self.weights;
        let by_kind = match (ours.role, theirs.role) {
            (Role::Validation, _) if ours.twin.is_some() => weights.reference_in_validation,
            (Role::Data, _) if self.takes_no_arguments[from] && !is_switch(theirs) => {
                weights.reference_in_argumentless_data
            }
            (Role::Variable | Role::Start, _) if ours.module == theirs.module => weights.call_names_own_module,
            (Role::Start, Role::End) => weights.call_names_whole_module,
            (_, Role::End) => weights.reference_to_whole_module,
            (Role::Output, Role::Variable | Role::Validation) => weights.output_names_variable,
            (a, b) if a.is_resource() && b.is_resource() => self.types(from, to),
            _ => 0,
        };
        ln(self.outline.modules[scope].visible.len() as u32) + by_kind - self.name_similarity(from, to)
    }

    /// That one resource depends on another, by way of blocks that are not listed.
    pub fn dependence(&self, from: usize, to: usize) -> Cost {
        let (ours, theirs) = (&self.outline.blocks[from], &self.outline.blocks[to]);
        if from == to || !ours.role.is_resource() || !theirs.role.is_resource() {
            return IMPLAUSIBLE;
        }
        let types = match self.relation(from, to) {
            Relation::Refers | Relation::LeadsTo => self.weights.dependence_usual_for_types,
            Relation::Reversed => self.weights.dependence_against_types,
            Relation::Unrelated | Relation::Unknown => 0,
        };
        ln(self.resource_count) + types
    }

    /// That one node waits for the other, going by the two names alone.
    pub fn wait(&self, waiter: u32, awaited: u32) -> Cost {
        let (from, to) = (self.outline.block_of(waiter), self.outline.block_of(awaited));
        let destroys = (self.outline.destroys(waiter), self.outline.destroys(awaited));
        let roles = [from, to].map(|block| self.outline.blocks[block].role);
        let cost = match destroys {
            _ if self.outline.are_apart(waiter, awaited) => IMPLAUSIBLE,
            (true, false) | (false, true) if self.outline.instance_of(waiter) == self.outline.instance_of(awaited) => 0,
            _ if from == to => self.weights.wait_within_block,
            (false, false) => self.reference(from, to),
            _ if roles.contains(&Role::Opaque) || roles[1] == Role::Provider => self.reference(from, to),
            (true, true) => self.dependence(to, from),
            _ if roles.iter().all(|role| role.is_resource()) => {
                self.dependence(from, to).min(self.dependence(to, from)) + self.weights.wait_between_change_and_destroy
            }
            _ => self.reference(from, to) + self.weights.wait_between_value_and_destroy,
        };
        cost.min(IMPLAUSIBLE)
    }

    /// The listed provider that most likely serves a resource, if any is more likely than not.
    pub fn likely_provider(&self, resource: usize) -> Option<usize> {
        let costs = self.providers.iter().map(|&provider| (self.provider(resource, provider), provider));
        costs.filter(|&(cost, _)| cost < 0).min().map(|(_, provider)| provider)
    }

    fn provider(&self, from: usize, to: usize) -> Cost {
        let (user, provider) = (&self.outline.blocks[from], &self.outline.blocks[to]);
        let Object::Provider { source, alias } = provider.object else { return IMPLAUSIBLE };
        if from == to || !self.outline.lineage(user.module).any(|module| module == provider.module) {
            return IMPLAUSIBLE;
        }
        match (labels(user), user.object) {
            (Some((type_name, _)), _) if relations::serves(source, type_name) => match alias {
                Some(_) => self.weights.provider_with_alias,
                None if provider.module == user.module => self.weights.provider_of_own_module,
                None => self.weights.provider_of_caller,
            },
            // A provider can be given any local name.
            (Some(_), _) => self.weights.provider_with_other_name,
            // Up to 0.14, a module's provider waits for its caller's.
            (None, Object::Provider { source: own, .. }) if own == source && user.module != provider.module => {
                self.weights.provider_awaits_callers
            }
            _ => IMPLAUSIBLE,
        }
    }

    /// The discount for similar names: a value is often called after what it carries.
    pub fn name_similarity(&self, from: usize, to: usize) -> Cost {
        if let (Some((_, ours)), Some((_, theirs))) =
            (labels(&self.outline.blocks[from]), labels(&self.outline.blocks[to]))
        {
            return if ours == theirs && !FILLERS.contains(&ours) { self.weights.same_resource_name } else { 0 };
        }
        // A resource's variables are called after it, but a local value of that name is as likely to be its result.
        let is_variable = matches!(self.outline.blocks[to].role, Role::Variable | Role::Validation);
        if self.outline.blocks[from].role.is_resource() && !is_variable && !self.outline.sees_all(from) {
            return 0;
        }
        let with_resource = [from, to].iter().any(|&block| self.outline.blocks[block].role.is_resource());
        let [ours, theirs] = [from, to].map(|block| {
            let words = &self.words[block];
            &words[words.partition_point(|&word| with_resource && word < FILLERS.len())..]
        });
        let shared = ours.iter().filter(|word| theirs.contains(word)).count();
        let share_of = |words: usize, most: Cost| most * ((100 * shared / words.max(1)).pow(2) as Cost) / 10_000;
        let alike = share_of(ours.len() + theirs.len() - shared, self.weights.same_words);
        // A variable's name often starts with that of its user, and ends with the argument that it sets.
        if is_variable {
            alike.max(share_of(ours.len().min(theirs.len()), self.weights.variable_named_after_user))
        } else {
            alike
        }
    }

    /// How many words of the second name the first has, and how many the second has in all.
    pub fn shared_words(&self, from: usize, to: usize) -> (usize, usize) {
        (self.words[to].iter().filter(|word| self.words[from].contains(word)).count(), self.words[to].len())
    }

    fn types(&self, from: usize, to: usize) -> Cost {
        match self.relation(from, to) {
            Relation::Refers => self.weights.reference_usual_for_types,
            // Two of a well-known type are siblings, as a rule.
            Relation::Unknown if self.kinship_of[from].is_some() && self.kinship_of[from] == self.kinship_of[to] => {
                self.weights.reference_within_type
            }
            Relation::LeadsTo | Relation::Unknown => 0,
            Relation::Unrelated => self.weights.reference_between_unrelated_types,
            Relation::Reversed => self.weights.reference_against_types,
        }
    }

    pub fn relation(&self, from: usize, to: usize) -> Relation {
        let (ours, theirs) = (&self.outline.blocks[from], &self.outline.blocks[to]);
        let same_type = || labels(ours).map(|(kind, _)| kind) == labels(theirs).map(|(kind, _)| kind);
        match (self.kinship_of[from], self.kinship_of[to]) {
            _ if (ours.role, theirs.role) == (Role::Data, Role::Resource) && same_type() => Relation::Refers,
            (Some(ours), Some(theirs)) => ours.to(theirs),
            _ => Relation::Unknown,
        }
    }
}

/// Whether a value is named like one that turns resources on and off.
pub fn is_switch(block: &Block) -> bool {
    let (Object::Variable(name) | Object::Local(name)) = block.object else { return false };
    matches!(name.split('_').next(), Some("create" | "enable" | "enabled" | "manage"))
}

/// Whether a resource is named like the one that its module is about.
pub fn is_main(block: &Block) -> bool {
    block.role == Role::Resource
        && labels(block).is_some_and(|(_, name)| ["this", "main", "default", "primary"].contains(&name))
}

/// A resource's type and name.
fn labels<'a>(block: &Block<'a>) -> Option<(&'a str, &'a str)> {
    match block.object {
        Object::Resource { type_name, name, .. } => Some((type_name, name)),
        _ => None,
    }
}

/// The words of a name, in the singular. A resource with a plain name goes by its type.
fn words(object: &Object) -> impl Iterator<Item = &str> {
    let (kind, name) = match object {
        Object::Resource { type_name, name, .. } => (relations::subject(type_name), name.as_str()),
        Object::Variable(name) | Object::Local(name) | Object::Output(name) => ("", name.as_str()),
        _ => ("", ""),
    };
    let words = [kind, name].into_iter().flat_map(|text| text.split(['_', '-']));
    words.filter(|word| !word.is_empty()).map(|word| word.strip_suffix('s').filter(|_| word != "this").unwrap_or(word))
}
