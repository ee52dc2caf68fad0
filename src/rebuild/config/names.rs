//! From vertices to the names that Terraform prints, and back.

use std::cmp::Reverse;

use itertools::Itertools;

use super::providers::Identity;
use super::wiring::{END, ITEMS, START};
use super::{ConfigGraph, Kind, Vertex};
use crate::evidence::Reason;
use crate::model::config::ItemKind;
use crate::providers::relations::provider_name;
use crate::terraform::address::{Address, Node, Object, Phase, join, provider_type};
use crate::terraform::behaviour::Switch;

const CHECKS: &str = "(execute checks)";
const TRIGGERED_BY: &str = " triggered by ";
const BEFORE: &str = " (apply - before)";

impl ConfigGraph<'_> {
    pub fn address(&self, vertex: u32) -> Address {
        let Vertex { call, kind } = &self.vertices[vertex as usize];
        let name = match (kind, self.config.module(*call)) {
            (Kind::Item(item) | Kind::Validation(item), Some(module)) => match &module.items[*item as usize] {
                item if matches!(item.kind, ItemKind::Provider { .. }) => {
                    self.provider_name(Identity::of(module, item.name.trim_start_matches("provider.")))
                }
                item => item.name.clone(),
            },
            (Kind::DefaultProvider(source), _) => self.provider_name(Identity { source: source.clone(), alias: None }),
            (Kind::Unseen(object), _) => object.to_string(),
            (Kind::Checks, _) => CHECKS.to_owned(),
            (&Kind::Trigger { resource, action }, Some(module)) => {
                let [resource, action] = [resource, action].map(|item| &module.items[item as usize].name);
                format!("{action}{TRIGGERED_BY}{}{BEFORE}", join(&self.config.calls[*call as usize].path, resource))
            }
            _ => String::new(),
        };
        Address::parse(&join(&self.config.calls[*call as usize].path, &name))
    }

    fn provider_name(&self, Identity { source, alias }: Identity) -> String {
        let source = match source.matches('/').count() {
            _ if !self.release.has(Switch::ProviderSources) => provider_type(&source).to_owned(),
            2.. => source,
            _ => format!("{}/{source}", self.release.tool.registry()),
        };
        Object::Provider { source, alias }.to_string()
    }

    /// The vertex as this release names it. Resource blocks are `Plain` while validating, and `Expand` later.
    pub fn node(&self, vertex: u32, blocks: Phase) -> Node {
        let (address, release) = (self.address(vertex), self.release);
        let (in_root, splits_variables) = (address.module.is_empty(), release.has(Switch::SplitVariables));
        let suffix = match (&self.vertices[vertex as usize].kind, &address.object) {
            (Kind::End, _) => " (close)",
            (Kind::Checks | Kind::Trigger { .. }, _) => "",
            (Kind::Validation(_), _) if splits_variables => " (expand, reference)",
            (Kind::Validation(_), _) => " (validation)",
            (_, Object::Resource { .. }) if blocks == Phase::Plain => "",
            (_, Object::Resource { .. }) if !release.has(Switch::ExpandSuffix) => " (prepare state)",
            (_, Object::Provider { .. }) => "",
            (_, Object::Variable(_)) if in_root => "",
            (_, Object::Variable(_)) if splits_variables => " (expand, input)",
            _ if !release.has(Switch::ExpandSuffix) => "",
            _ => " (expand)",
        };
        Node::parse(&format!("{address}{suffix}"))
    }

    /// The vertex of the block that declares an address.
    pub fn block(&self, address: &Address) -> Option<u32> {
        if let Some(whole) = &self.whole {
            return whole.in_part(whole.graph.block(address)?);
        }
        if let Object::Opaque(name) = &address.object {
            return self.step_of_apply(name);
        }
        let call = *self.call_by_path.get(address.module_path().as_str())?;
        let first = self.first_vertex[call as usize];
        match (&address.object, self.config.module(call)) {
            (Object::Module, _) => Some(first + START),
            (Object::Provider { source, alias }, module) => {
                let items = first + ITEMS..first + ITEMS + module?.items.len() as u32;
                let is_provider =
                    |&vertex: &u32| self.item(vertex).is_none_or(|item| item.name.starts_with("provider."));
                items.chain(self.extras_of(call)).filter(is_provider).find(|&vertex| {
                    matches!(self.address(vertex).object, Object::Provider { source: ours, alias: our_alias }
                        if provider_type(&ours) == provider_type(source) && our_alias == *alias)
                })
            }
            (object, Some(module)) => module.by_name.get(&object.to_string()).map(|item| first + ITEMS + item),
            (object, None) => self.extra(call, Kind::Unseen(Box::new(object.clone()))),
        }
    }

    /// The `resource` blocks of one type.
    pub fn blocks_of_type(&self, type_name: &str) -> impl Iterator<Item = Address> {
        let blocks = (0..self.vertices.len() as u32).filter(|&vertex| self.resource(vertex).is_some());
        blocks.map(|vertex| self.address(vertex)).filter(move |it| it.is_managed() && it.type_name() == Some(type_name))
    }

    /// The provider configuration that a block uses.
    pub fn provider_of(&self, block: u32) -> Option<u32> {
        self.arcs_from(block).iter().find(|arc| arc.reason == Reason::Provider).map(|arc| arc.to)
    }

    /// The configurations of a resource's provider in its module and those above, the nearest default one first.
    pub fn providers_for(&self, resource: &Address) -> Vec<u32> {
        if let Some(whole) = &self.whole {
            return whole.graph.providers_for(resource).into_iter().filter_map(|it| whole.in_part(it)).collect();
        }
        let (path, wanted) = (resource.module_path(), resource.type_name().map(provider_name));
        let mut found = Vec::new();
        for call in self.calls_around(&path) {
            let items = self.config.module(call).into_iter().flat_map(|module| &module.items);
            for (item, vertex) in items.zip(self.first_vertex[call as usize] + ITEMS..) {
                if let ItemKind::Provider { .. } = item.kind
                    && let Object::Provider { source, alias } = self.address(vertex).object
                    && Some(provider_type(&source)) == wanted
                {
                    found.push((alias.is_some(), Reverse(call), vertex));
                }
            }
        }
        found.into_iter().sorted().map(|(.., vertex)| vertex).dedup().collect()
    }

    /// The vertex of a node that is no destroy.
    pub fn find(&self, node: &Node) -> Option<u32> {
        if let Some(whole) = &self.whole {
            return whole.in_part(whole.graph.find(node)?);
        }
        let vertex = self.block(&node.address)?;
        match (&node.phase, &self.vertices[vertex as usize]) {
            (Phase::Plain | Phase::Expand, _) => Some(vertex),
            (Phase::Close, Vertex { kind: Kind::Start, .. }) => Some(vertex - START + END),
            (Phase::Validation, &Vertex { kind: Kind::Item(item), call }) => self.extra(call, Kind::Validation(item)),
            _ => None,
        }
    }

    fn step_of_apply(&self, name: &str) -> Option<u32> {
        if name == CHECKS {
            return self.extra(0, Kind::Checks);
        }
        let (action, resource) = name.strip_suffix(BEFORE)?.split_once(TRIGGERED_BY)?;
        let (action, resource) = (Address::parse(action), Address::parse(resource));
        let call = *self.call_by_path.get(resource.module_path().as_str())?;
        let item = |address: &Address| self.config.module(call)?.by_name.get(&address.object.to_string()).copied();
        self.extra(call, Kind::Trigger { resource: item(&resource)?, action: item(&action)? })
    }

    fn extra(&self, call: u32, kind: Kind) -> Option<u32> {
        self.extras_of(call).find(|&vertex| self.vertices[vertex as usize].kind == kind)
    }

    /// The call's vertices that stand for no item.
    fn extras_of(&self, call: u32) -> impl Iterator<Item = u32> {
        self.extras.get(&call).into_iter().flatten().copied()
    }
}
