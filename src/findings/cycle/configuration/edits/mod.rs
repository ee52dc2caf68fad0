//! The ways to change a reference: by a patch where one is known to be right, and else in words.

mod alias;
mod depends_on;
mod drop;
mod import;
mod input;
mod instance;
mod lookup;
mod narrowing;
mod part;
mod pick;
mod rewrite;
mod shared_map;
mod term;
mod trace;

use super::change::Proposal;
use super::flow::{self, Flow};
use super::site::{Site, references};
use super::{Manual, Obstacle, Read, cost};
use crate::model::config::{ItemKind, Role};
use crate::providers::Class;
use crate::providers::arguments::{self, Need};
use crate::providers::relations::Relation;
use crate::terraform::address::Address;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Method {
    DependsOn,
    Narrow,
    Rewrite,
    Alias,
    Separate,
    SplitMap,
    SplitInstance,
    DropLabel,
    DropBackReference,
    ByHand,
}

impl Method {
    /// Whether the author's values and order all stay.
    pub fn keeps_all(self) -> bool {
        matches!(self, Method::Narrow | Method::Rewrite | Method::Alias | Method::Separate | Method::SplitInstance)
    }

    /// What the references that one change deals with have in common.
    pub fn scope<'a>(self, flow: &Flow, site: &Site<'a>) -> (&'a str, Option<u32>, &'a str, Option<u32>) {
        let (item, within, reference) = match self {
            Method::SplitInstance => (None, site.reference.target.as_str(), None),
            Method::ByHand if matches!(site.item.kind, ItemKind::Provider { .. }) => (Some(site.id.item), "", None),
            Method::Alias | Method::SplitMap => (Some(site.id.item), "", None),
            Method::Separate => (Some(site.id.item), flow.part(site).map_or("", |part| part.sibling), None),
            Method::DependsOn | Method::DropLabel | Method::ByHand => (Some(site.id.item), site.outer_argument(), None),
            Method::Narrow | Method::Rewrite | Method::DropBackReference => {
                (Some(site.id.item), "", Some(site.id.reference))
            }
        };
        (&site.module.directory, item, within, reference)
    }

    /// `sites` have the same scope.
    pub fn propose<'a>(self, flow: &Flow<'a>, sites: &[Site<'a>]) -> Option<Proposal<'a>> {
        let site = &sites[0];
        match self {
            Method::DependsOn => Some(depends_on::remove(sites)),
            Method::Narrow => narrowing::to_self(site)
                .or_else(|| narrowing::to_self_rule(flow, site))
                .or_else(|| narrowing::to_instances(flow, site))
                .or_else(|| narrowing::to_outputs(flow, site)),
            Method::Rewrite => rewrite::propose(flow, site).ok(),
            Method::Alias => alias::propose(flow, site),
            Method::Separate => part::separate(flow, site),
            Method::SplitMap => shared_map::split(flow, sites),
            Method::SplitInstance => instance::split(flow, site),
            Method::DropLabel => drop::label(flow, sites),
            Method::DropBackReference => drop::back_reference(flow, site),
            Method::ByHand => Some(by_hand(flow, sites)),
        }
    }
}

/// The best way to change one reference, and its cost. Unless `is_thorough`, only the quick ways are tried.
pub fn best<'a>(
    flow: &Flow<'a>,
    site: &Site<'a>,
    is_thorough: bool,
    may_try: impl Fn(Method) -> bool,
) -> (Method, u32) {
    use Method::*;
    let methods: &[Method] = match site.reference.role {
        Role::DependsOn if is_thorough => &[DependsOn, SplitInstance, ByHand],
        Role::DependsOn => return (DependsOn, cost::DEPENDS_ON),
        _ if !is_thorough => return (ByHand, cost_by_name(site)),
        _ => &[Narrow, Rewrite, Alias, Separate, SplitMap, SplitInstance, DropLabel, DropBackReference, ByHand],
    };
    let costs = methods
        .iter()
        .filter(|&&it| it == ByHand || may_try(it))
        .filter_map(|&method| Some((method, method.propose(flow, &[*site])?.cost)));
    let (method, cost) = costs.min_by_key(|&(_, cost)| cost).unwrap_or((ByHand, cost::ORDINARY));
    // Where a type usually depends on the other, the mistake is likelier to be on the way back.
    let custom = match flow.relation(site) {
        Relation::Refers => 12,
        Relation::LeadsTo => 8,
        Relation::Reversed => 0,
        Relation::Unrelated | Relation::Unknown => 3,
    };
    (method, cost + if method.keeps_all() { custom / 4 } else { custom } + remoteness(site, method))
}

/// Ties go to the line that makes the dependency, and not to one that others share or that hands a value on.
fn remoteness(site: &Site, method: Method) -> u32 {
    let target = &site.reference.target;
    let hands_on =
        ["var.", "local."].iter().any(|it| target.starts_with(it)) || flow::is_document(&Address::parse(target));
    let shared = match site.item.kind {
        ItemKind::Output => 8,
        ItemKind::Local => 2,
        _ => 0,
    };
    shared + 4 * u32::from(hands_on && method != Method::Separate) + 2 * u32::from(site.id.call != 0)
}

pub fn by_hand<'a>(flow: &Flow<'a>, sites: &[Site<'a>]) -> Proposal<'a> {
    let (site, at) = (&sites[0], references(sites));
    let is_required = is_required(flow, site);
    let change = match (site.reference.role, &site.item.kind) {
        (Role::DependsOn, _) => return Proposal { edits: None, ..depends_on::remove(sites) },
        (_, ItemKind::Provider { .. }) => {
            Manual::ConfigureProvider { provider: Address::parse(&at.holder), without: at.written }
        }
        _ if site.names_own_block()
            && (site.read_of_own_instance().is_none() || !site.item.is_self_reference(site.reference)) =>
        {
            Manual::NotOwnInstances { block: at.holder }
        }
        (role, _) => Manual::DoWithout { at, role, obstacle: obstacle(flow, site), is_required },
    };
    let consumers = flow.consumers(site);
    let is_fixed =
        |it: &Site| it.managed_type().and_then(|name| flow.context.providers.replaces(name, &it.reference.argument));
    let is_own = !consumers.is_empty() && consumers.iter().all(|it| !it.module.downloaded);
    let cost = match flow.need(site) {
        _ if site.names_whole_module() || matches!(site.item.kind, ItemKind::Provider { .. }) => cost_by_name(site),
        _ if site.reference.role == Role::Repetition => cost::LINK,
        Need::Label => cost::MENTION - 8,
        // An object is no use without its password or key.
        _ if consumers.iter().any(|it| takes_secret(flow, it)) => cost::STRUCTURAL,
        Need::Mention if !is_own && arguments::is_structural(&flow::path(site)) => cost::STRUCTURAL,
        Need::Mention => cost::MENTION + 15 * u32::from(is_required),
        Need::Link
            if is_own && consumers.iter().any(|it| self::is_required(flow, it) || is_fixed(it) == Some(true)) =>
        {
            cost::STRUCTURAL
        }
        Need::Link if is_own && flow.is_meant(site) => cost_by_name(site).max(cost::LINK),
        // What a module or a provider cannot do without, such as a `host`, a resource often can.
        Need::Link | Need::Unknown if is_own && !is_required && flow.reads_address(site) => cost::ORDINARY,
        Need::Link => cost_by_name(site).max(cost::LINK - 10),
        Need::Unknown => cost_by_name(site),
    };
    Proposal { cost: cost + 5 * u32::from(is_required), ..change.into() }
}

/// Whether it is all the value of a sensitive argument, and not one entry of a document there.
fn takes_secret(flow: &Flow, site: &Site) -> bool {
    let schema = flow.argument(site);
    let is_entry = || {
        let holder = site.declared()?;
        Some(site.around(&holder.block)?.outer.iter().any(|outer| outer.as_object().is_some()))
    };
    schema.is_some_and(|it| it.sensitive) && is_entry() == Some(false)
}

fn cost_by_name(site: &Site) -> u32 {
    match site.item.kind {
        _ if site.names_whole_module() => cost::WHOLE_MODULE,
        _ if arguments::is_structural(&flow::path(site)) => cost::STRUCTURAL,
        ItemKind::Provider { .. } => cost::PROVIDER_SETTING,
        _ => cost::ORDINARY,
    }
}

/// Whether the reference is all the value of an argument that must be set.
fn is_required(flow: &Flow, site: &Site) -> bool {
    let name = &site.item.name;
    let class = if name.starts_with("data.") { Class::Data } else { Class::Resource };
    let schema =
        name.rsplit('.').nth(1).and_then(|it| flow.context.providers.attribute(class, it, &site.reference.argument));
    let is_whole = || {
        let holder = site.declared();
        let around = holder.as_ref().and_then(|holder| site.around(&holder.block));
        around.is_some_and(|it| {
            it.outer.iter().all(|outer| outer.as_list().is_none_or(|it| it.len() == 1) && outer.as_object().is_none())
        })
    };
    (schema.is_some_and(|it| it.required) || flow.is_required_input(site)) && is_whole()
}

fn obstacle<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Obstacle {
    if site.names_whole_module() {
        return Obstacle::WholeModule(site.target());
    }
    if let Err(order @ Obstacle::Order(_)) = rewrite::propose(flow, site) {
        return order;
    }
    let computed = flow.producers(site).into_iter().find_map(|read| {
        let (target, attribute) = (Address::parse(&read.target()), read.attribute()?);
        let class = if target.is_managed() { Class::Resource } else { Class::Data };
        let schema = flow.context.providers.attribute(class, target.type_name()?, attribute);
        let is_computed = schema.map_or(attribute == "id", |it| it.computed && (!it.optional || attribute == "id"));
        is_computed.then(|| Read { block: read.target(), attribute: attribute.to_owned() })
    });
    computed.map_or(Obstacle::Unknown, Obstacle::Computed)
}
