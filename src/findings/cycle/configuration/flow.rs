//! Where the value of a reference in a cycle comes from, and what uses it.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::site::Site;
use crate::findings::Context;
use crate::graph::{Component, Digraph};
use crate::model::config::{Config, ItemKind, ReferenceId, Role};
use crate::model::syntax::{Attribute, ExprKind};
use crate::providers::arguments::{self, Need};
use crate::providers::relations::{self, Relation};
use crate::providers::{self, Kind, Part};
use crate::terraform::address::{Address, Object, Phase};

/// A value is followed through this many references.
const MOST_FOLLOWED: usize = 64;

/// A cycle with its source.
pub struct Flow<'a> {
    pub context: &'a Context<'a>,
    pub config: &'a Config,
    pub component: &'a Component,
    /// The waits that each reference makes, as their two ends.
    ends: FxHashMap<ReferenceId, Vec<(u32, u32)>>,
    /// For each node, the references that it holds and those that name it.
    held: Vec<Vec<ReferenceId>>,
    naming: Vec<Vec<ReferenceId>>,
    nodes_of: FxHashMap<String, Vec<u32>>,
    waiters: Digraph,
}

impl<'a> Flow<'a> {
    pub fn new(context: &'a Context<'a>, config: &'a Config, component: &'a Component) -> Flow<'a> {
        let count = component.nodes.len();
        let (mut ends, mut held, mut naming) = (FxHashMap::default(), vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut nodes_of: FxHashMap<String, Vec<u32>> = FxHashMap::default();
        for (wait, &id) in component.waits.iter().flat_map(|wait| wait.references.iter().map(move |id| (wait, id))) {
            ends.entry(id).or_insert_with(Vec::new).push((wait.from, wait.to));
            held[wait.from as usize].push(id);
            naming[wait.to as usize].push(id);
        }
        for (node, index) in component.nodes.iter().zip(0..) {
            nodes_of.entry(node.address.block()).or_default().push(index);
        }
        let waiters = Digraph::new(count, component.waits.iter().map(|wait| (wait.to, wait.from)));
        Flow { context, config, component, ends, held, naming, nodes_of, waiters }
    }

    fn ends(&self, site: &Site) -> &[(u32, u32)] {
        self.ends.get(&site.id).map_or(&[], Vec::as_slice)
    }

    pub fn holds(&self, site: &Site) -> bool {
        self.ends.contains_key(&site.id)
    }

    /// The references in the cycle that name the holder of `site`.
    pub fn users(&self, site: &Site) -> Vec<Site<'a>> {
        let ids = self.ends(site).iter().flat_map(|&(from, _)| &self.naming[from as usize]);
        ids.unique().map(|&id| Site::new(self.config, id)).collect()
    }

    /// The references in the cycle that the target of `site` holds.
    fn sources(&self, site: &Site) -> Vec<Site<'a>> {
        let ids = self.ends(site).iter().flat_map(|&(_, to)| &self.held[to as usize]);
        ids.unique().map(|&id| Site::new(self.config, id)).collect()
    }

    /// The first references that `is_end` holds for, on each way from `site`, which may be one itself.
    fn follow(
        &self,
        site: &Site<'a>,
        next: fn(&Self, &Site) -> Vec<Site<'a>>,
        is_end: impl Fn(&Site) -> bool,
    ) -> Vec<Site<'a>> {
        let (mut seen, mut at) = (vec![*site], 0);
        while let Some(&current) = seen.get(at).filter(|_| at < MOST_FOLLOWED) {
            if !is_end(&current) {
                let new = next(self, &current).into_iter().filter(|it| seen.iter().all(|old| old.id != it.id));
                let new = new.take(MOST_FOLLOWED).collect_vec();
                seen.extend(new);
            }
            at += 1;
        }
        seen.retain(|site| is_end(site));
        seen
    }

    /// The references that finally use the value: those in resources, and those whose own name tells their use.
    pub fn consumers(&self, site: &Site<'a>) -> Vec<Site<'a>> {
        self.follow(site, Self::users, |site| !hands_on(site) || arguments::need(&path(site)) != Need::Unknown)
    }

    /// The references by which the value first leaves a resource or data source.
    pub fn producers(&self, site: &Site<'a>) -> Vec<Site<'a>> {
        self.follow(site, Self::sources, |site| self.named(site).any(|it| it.is_resource() && !is_document(it)))
    }

    fn named(&self, site: &Site) -> impl Iterator<Item = &'a Address> {
        self.ends(site).iter().map(|&(_, to)| &self.component.nodes[to as usize].address)
    }

    /// A link from the resource that `site` reads straight back to its holder.
    pub fn link_back(&self, site: &Site<'a>) -> Option<Site<'a>> {
        let reads = self.follow(site, Self::sources, |site| self.named(site).any(Address::is_managed));
        let [read] = &reads[..] else { return None };
        let is_link = |back: &Site<'a>| back.reference.role == Role::Argument && self.need(back) == Need::Link;
        let names_holder = |back: &Site<'a>| self.producers(back).iter().any(|it| it.target() == site.holder());
        let is_meant = |back: &Site| {
            let argument = &back.reference.argument;
            arguments::is_identifier(argument)
                || site.managed_type().is_some_and(|it| arguments::is_named_after(argument, it))
        };
        self.sources(read).into_iter().find(|back| names_holder(back) && is_meant(back) && is_link(back))
    }

    fn producing_types(&self, producers: &[Site<'a>]) -> Vec<&'a str> {
        producers.iter().flat_map(|it| self.named(it)).filter_map(Address::type_name).collect()
    }

    /// Whether the value ends up in an argument that is named after the type that it comes from.
    pub fn is_meant(&self, site: &Site<'a>) -> bool {
        let types = self.producing_types(&self.producers(site));
        self.consumers(site).iter().any(|consumer| is_named_after_any(consumer, &types))
    }

    /// Whether the value is an address on the network.
    pub fn reads_address(&self, site: &Site<'a>) -> bool {
        let is_address = |name: &str| arguments::is_host(name) || name.ends_with("address") || name.ends_with("_ip");
        self.producers(site).iter().map(|it| it.attribute().is_some_and(is_address)).all_equal_value() == Ok(true)
    }

    /// The strongest need among the uses of the value.
    pub fn need(&self, site: &Site<'a>) -> Need {
        let producers = self.producers(site);
        let types = self.producing_types(&producers);
        let all_read =
            |is: fn(&str) -> bool| !producers.is_empty() && producers.iter().all(|it| it.attribute().is_some_and(is));
        let (is_host, is_name) = (all_read(arguments::is_host), all_read(arguments::is_given_name));
        let needs_it = |user: &str| types.iter().any(|named| relations::needs_what_it_names(user, named));
        let need = |consumer: &Site| {
            let argument = &consumer.reference.argument;
            let is_meant = is_named_after_any(consumer, &types);
            match self.own_need(consumer) {
                Need::Link if is_name && arguments::is_allow_list(argument) => Need::Mention,
                Need::Mention if consumer.managed_type().is_some_and(needs_it) => Need::Unknown,
                // A map of settings may have a key for the object, as with `ProjectName`.
                Need::Mention
                    if is_meant
                        && arguments::need(argument) == Need::Unknown
                        && self.argument(consumer).is_some_and(|it| it.kind == Kind::Map) =>
                {
                    Need::Link
                }
                // As with `queue_url` and `task_definition`, though most URLs and definitions are text.
                Need::Mention if is_meant && !argument.contains('.') && arguments::need(argument) == Need::Mention => {
                    Need::Link
                }
                Need::Link if is_meant || consumer.managed_type().is_none() => Need::Link,
                Need::Link if (is_name || is_in_text(consumer)) && arguments::is_wording(argument) => Need::Mention,
                Need::Link
                    if is_in_text(consumer) && consumer.managed_type().is_some_and(|it| is_own_id(it, argument)) =>
                {
                    Need::Mention
                }
                Need::Link if is_host || is_name && is_in_text(consumer) && !arguments::is_identifier(argument) => {
                    Need::Unknown
                }
                need => need,
            }
        };
        self.consumers(site).iter().map(need).max().unwrap_or(Need::Unknown)
    }

    fn own_need(&self, site: &Site) -> Need {
        let (by_name, providers) = (arguments::need(&path(site)), self.context.providers);
        let argument = site.reference.argument.as_str();
        // What a dynamic block makes of its collection is not followed.
        if argument.split('.').any(|name| name == "for_each") && site.reference.role == Role::Argument {
            return Need::Unknown;
        }
        if site.reference.role != Role::Argument {
            let is_text = site.reference.role == Role::Repetition && !links_by_items(site);
            return if is_text { Need::Mention } else { Need::Link };
        }
        let Some(type_name) = site.managed_type().filter(|_| by_name == Need::Unknown) else {
            // A data source looks up what it is given.
            let is_lookup = by_name == Need::Unknown && matches!(site.item.kind, ItemKind::Resource(_));
            return if is_lookup { Need::Link } else { by_name };
        };
        let is_own_name = matches!(argument, "name" | "metadata.name" | "name_prefix")
            || providers.naming(type_name).is_some_and(|naming| naming.argument == argument);
        let schema =
            providers.resource(type_name).and_then(|schema| schema.get(argument)).filter(|it| it.kind != Kind::Dynamic);
        match schema.map(|it| it.kind == Kind::Map || it.sensitive) {
            _ if is_own_name || is_in_document(site) => Need::Mention,
            Some(true) => Need::Mention,
            Some(false) => Need::Link,
            None if arguments::is_structural(argument) => Need::Link,
            None => Need::Unknown,
        }
    }

    /// How the types that use the value usually stand to those that it comes from.
    pub fn relation(&self, site: &Site<'a>) -> Relation {
        let users = self.follow(site, Self::users, |site| site.managed_type().is_some());
        let sources = self.producing_types(&self.producers(site));
        let pairs = users.iter().filter_map(Site::managed_type).cartesian_product(sources);
        let all = pairs.map(|(user, source)| Relation::between(user, source)).collect_vec();
        let mut firmest = [Relation::Refers, Relation::LeadsTo, Relation::Reversed].into_iter();
        firmest.find(|relation| all.contains(relation)).unwrap_or(Relation::Unknown)
    }

    /// What the provider says of the argument that it stands in.
    pub fn argument(&self, site: &Site) -> Option<&'a providers::Attribute> {
        self.context.providers.resource(site.managed_type()?)?.get(&site.reference.argument)
    }

    /// The part of a resource that it stands in, if that could be a resource of its own.
    pub fn part(&self, site: &Site) -> Option<&'static Part> {
        self.context.providers.part(site.managed_type()?, &site.reference.argument)
    }

    /// Tells which blocks a new expression at `site` may not name: its target, and what leads back to its holder.
    pub fn late(&self, site: &Site) -> impl Fn(&str) -> bool + use<'_, 'a> {
        let (holders, targets): (Vec<u32>, Vec<u32>) = self.ends(site).iter().copied().unzip();
        let mut late: FixedBitSet = self.waiters.reach(holders.iter().copied(), |node| !targets.contains(&node));
        late.extend(holders.iter().chain(&targets).map(|&node| node as usize));
        move |block| self.nodes_of.get(block).is_some_and(|nodes| nodes.iter().any(|&node| late[node as usize]))
    }

    /// Whether that output of the module that `site` names is in the cycle too.
    pub fn needs_output(&self, site: &Site, output: &str) -> bool {
        self.nodes_of.contains_key(&format!("{}.output.{output}", site.target()))
    }

    /// Whether an item leads into the cycle, as far as the references in its own module show.
    pub fn leads_in(&self, site: &Site, name: &str) -> bool {
        let (mut seen, mut at) = (vec![name], 0);
        while let Some(&name) = seen.get(at) {
            if self.nodes_of.contains_key(&site.address_of(name)) || at > MOST_FOLLOWED {
                return true;
            }
            for reference in site.module.item(name).iter().flat_map(|item| &item.references) {
                seen.extend(Some(reference.target.as_str()).filter(|target| !seen.contains(target)));
            }
            at += 1;
        }
        false
    }

    /// Whether the module input that `site` stands in has no default.
    pub fn is_required_input(&self, site: &Site) -> bool {
        let input = self.ends(site).first().map(|&(from, _)| &self.component.nodes[from as usize]);
        let input =
            input.filter(|it| matches!(it.address.object, Object::Variable(_)) && it.phase != Phase::Validation);
        let declared = input.and_then(|input| crate::edit::Declared::find(self.config, &input.address));
        declared.is_some_and(|it| it.block.body.value("default").is_none())
    }
}

/// The argument, after the name of a local value or an output, which says as much.
pub fn path(site: &Site) -> String {
    let argument = &site.reference.argument;
    match site.item.kind {
        ItemKind::Local => format!("{}.{argument}", site.item.name).trim_end_matches('.').to_owned(),
        ItemKind::Output if site.reference.role == Role::Argument => site.item.name.clone(),
        _ => argument.clone(),
    }
}

fn is_named_after_any(consumer: &Site, types: &[&str]) -> bool {
    consumer.managed_type().is_some()
        && types.iter().any(|it| arguments::is_named_after(&consumer.reference.argument, it))
}

/// Whether the items of a `for_each` go into an argument that takes an id.
fn links_by_items(site: &Site) -> bool {
    site.declared().is_some_and(|holder| {
        let takes_item = |it: &Attribute| holder.text(it.value.span).starts_with("each.value");
        holder.block.body.attributes.iter().any(|it| takes_item(it) && arguments::is_identifier(&it.name))
    })
}

fn hands_on(site: &Site) -> bool {
    site.reference.role == Role::Argument
        && (matches!(site.item.kind, ItemKind::Local | ItemKind::Output | ItemKind::Call(_)))
}

/// A data source that only puts its arguments into a text.
pub fn is_document(address: &Address) -> bool {
    let endings = ["_policy_document", "template_file", "cloudinit_config", "google_iam_policy"];
    !address.is_managed() && address.type_name().is_some_and(|name| endings.iter().any(|end| name.ends_with(end)))
}

/// Such as `secret_id` of a secret.
fn is_own_id(type_name: &str, argument: &str) -> bool {
    !argument.contains('.') && argument.contains('_') && arguments::identifies(type_name, argument)
}

fn is_in_text(site: &Site) -> bool {
    let (text, span) = (&site.file().text, site.reference.span.range());
    text[..span.start].ends_with("${") && !(text[..span.start].ends_with("\"${") && text[span.end..].starts_with("}\""))
}

/// Whether it stands in a heredoc, a template file or encoded data.
fn is_in_document(site: &Site) -> bool {
    let Some(holder) = site.declared() else { return false };
    site.around(&holder.block).iter().flat_map(|around| &around.outer).any(|outer| match &outer.kind {
        ExprKind::Call(name, _) => name.ends_with("encode") || name == "templatefile",
        _ => holder.text(outer.span).starts_with("<<"),
    })
}
