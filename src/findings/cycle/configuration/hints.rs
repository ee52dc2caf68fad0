//! What the types of two blocks say about a reference between them, where its source is not at hand.

use super::change::{self, Proposal};
use super::flow::is_document;
use super::{Assumption, Change, Existing, Fix, Hints, Manual, Obstacle, Read, References};
use crate::model::config::Role;
use crate::providers::relations::{self, Kinship, Relation};
use crate::providers::{Class, Part, Piece, Providers, arguments};
use crate::terraform::address::{Address, Node, Object};

/// The attributes that are read most often, of those that can be built.
const IDENTIFIERS: [&str; 7] = ["arn", "email", "uri", "vault_uri", "default_hostname", "url", "id"];

/// Whether one block usually refers to another.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Required,
    Usual,
    Unlikely,
}

pub fn link(providers: &Providers, from: &Address, to: &Address) -> Link {
    let Some((own, other)) = from.type_name().zip(to.type_name()) else { return Link::Usual };
    let schema = providers.schema(if from.is_managed() { Class::Resource } else { Class::Data }, own);
    let paths = schema.map_or(&[][..], |schema| arguments::named_after(schema, other));
    let is_required =
        |path: &String| schema.and_then(|it| it.along(path)).is_some_and(|all| all.iter().all(|it| it.required));
    let relation = Kinship::of(own).zip(Kinship::of(other)).map(|(own, other)| own.to(other));
    // A type that is named after another, or that only joins others, belongs to them.
    let belongs = own != other && own.starts_with(other) || arguments::only_joins(own) && !arguments::only_joins(other);
    match relation {
        _ if paths.iter().any(is_required) => Link::Required,
        Some(Relation::Refers) => Link::Usual,
        Some(Relation::Reversed) => Link::Unlikely,
        _ if !paths.is_empty() || belongs || is_document(to) => Link::Usual,
        _ => Link::Unlikely,
    }
}

pub fn of(providers: &Providers, from: &Address, to: &Address) -> Hints {
    let is_unlikely = link(providers, from, to) == Link::Unlikely;
    let is_backwards = is_unlikely && link(providers, to, from) != Link::Unlikely;
    // A usual link needs its order, which a built identifier loses.
    let mut built = IDENTIFIERS.into_iter().filter(|_| is_unlikely || from == to);
    let identifier = built.find_map(|attribute| Some((attribute, pattern(providers, to, attribute)?)));
    let parts = from.type_name().filter(|_| from.is_managed()).map_or(&[][..], |name| providers.parts(name));
    let parts = parts.iter().filter(|part| part.argument.ends_with("policy")).collect();
    let has_policy =
        is_document(from) || from.type_name().is_some_and(|it| it.ends_with("_role") || it.ends_with("_policy"));
    Hints { is_backwards: is_backwards && !is_document(from), has_policy, identifier, parts }
}

/// The parts of the resources in a module that one of its inputs is named after.
pub fn parts_behind(providers: &Providers, input: &Address, nodes: &[Node]) -> Vec<&'static Part> {
    let Object::Variable(name) = &input.object else { return Vec::new() };
    let inside =
        nodes.iter().map(|node| &node.address).filter(|it| it.is_managed() && it.module.starts_with(&input.module));
    let parts = inside.filter_map(Address::type_name).flat_map(|type_name| providers.parts(type_name));
    parts.filter(|part| name.contains(part.argument)).collect()
}

/// For an object whose required arguments and name are set.
fn pattern(providers: &Providers, of: &Address, attribute: &str) -> Option<Vec<Piece>> {
    let name = of.type_name().filter(|_| of.is_managed())?;
    let is_name = |path: &str| path == "name" || providers.naming(name).is_some_and(|it| it.argument == path);
    providers.identifier(name, attribute, |path| {
        is_name(path) || providers.attribute(Class::Resource, name, path).is_some_and(|it| it.required)
    })
}

/// The part of `from` that is made for naming `to`.
pub fn part_for(providers: &Providers, from: &Address, to: &Address) -> Option<&'static Part> {
    let (own, other) = from.type_name().filter(|_| from.is_managed()).zip(to.type_name())?;
    let paths = arguments::named_after(providers.resource(own).filter(|_| !providers.parts(own).is_empty())?, other);
    // Who may use an object is said in its policy, and that is seldom a block that it has an argument for.
    let policy = ["policy", "access_policy", "access_policies"].into_iter().find_map(|name| providers.part(own, name));
    let policy = policy.filter(|_| is_document(to) || from != to && link(providers, from, to) == Link::Unlikely);
    policy.or_else(|| paths.iter().find_map(|path| providers.part(own, path)))
}

/// Advice for a block that refers to itself. `written` is the reference, where the error shows it.
pub fn for_own_block(providers: &Providers, block: &Address, written: Option<&str>) -> Fix {
    let holder = block.block();
    let at = References {
        holder: holder.clone(),
        argument: None,
        written: Vec::from_iter(written.map(str::to_owned)),
        targets: Vec::new(),
    };
    let rest = written.and_then(|written| written.strip_prefix(&block.object.to_string()));
    let has_key = rest
        .and_then(|rest| rest.strip_prefix('['))
        .is_some_and(|key| key.starts_with(|it: char| it == '"' || it.is_ascii_digit()));
    let attribute = rest.and_then(|rest| rest.rsplit_once('.')).map(|(_, attribute)| attribute);
    let read = attribute.map(|attribute| Read { block: holder.clone(), attribute: attribute.to_owned() });
    let schema = block.type_name().zip(attribute).and_then(|(name, it)| providers.attribute(Class::Resource, name, it));
    let built = attribute.and_then(|attribute| pattern(providers, block, attribute));
    let is_group = part_for(providers, block, block).is_some_and(|part| {
        block
            .type_name()
            .and_then(|it| providers.attribute(Class::Resource, it, &format!("{}.self", part.argument)))
            .is_some()
    });
    let proposal: Proposal = match (read, built) {
        _ if matches!(block.object, Object::Local(_)) => Manual::SplitLocal { local: holder }.into(),
        _ if has_key => Manual::NotOwnInstances { block: holder }.into(),
        _ if is_group && attribute.is_none_or(|it| it == "id") => Change::SelfRule { group: holder.clone() }
            .assuming(Assumption::InPart { holder, targets: Vec::new(), part: "ingress" }),
        (Some(from), Some(pattern)) => Change::Build { at, from, pattern }.into(),
        (Some(from), _)
            if from.attribute != "id"
                && schema.map_or(arguments::is_given_name(&from.attribute), |it| {
                    it.is_argument() && !it.computed || arguments::is_given_name(&it.name)
                }) =>
        {
            Change::Reuse { at, from }.into()
        }
        (Some(from), _) => {
            let is_computed = schema.is_some_and(|it| !it.is_argument()) || from.attribute == "id";
            let obstacle = if is_computed { Obstacle::Computed(from) } else { Obstacle::Unknown };
            Manual::DoWithout { at, role: Role::Argument, obstacle, is_required: false }.into()
        }
        (None, _) => {
            let hints = of(providers, block, block);
            Manual::FindReference { waiter: block.clone(), targets: vec![holder], hints }.into()
        }
    };
    change::advice(vec![proposal])
}

pub fn serves(provider: &Address, block: &Address) -> bool {
    matches!(&provider.object, Object::Provider { source, .. } if block.type_name().is_some_and(|it| relations::serves(source, it)))
}

pub fn separate(providers: &Providers, holder: &Address, part: &'static Part) -> Change {
    let parts = providers.parts(holder.type_name().unwrap_or_default()).iter();
    let arguments = parts.filter(|it| it.sibling == part.sibling).map(|it| it.argument).collect();
    Change::Separate { holder: holder.block(), part, arguments, existing: Existing::NoState }
}
