//! Which provider configuration serves a resource.

use rustc_hash::{FxHashMap, FxHashSet};

use super::wiring::ITEMS;
use super::{Kind, Vertex};
use crate::model::config::{Config, ItemKind, Module};

/// A provider as modules agree on it: they may each give it another local name.
#[derive(Clone, PartialEq, Eq)]
pub struct Identity {
    /// `[HOST/]NAMESPACE/TYPE`
    pub source: String,
    pub alias: Option<String>,
}

impl Identity {
    /// `name` is `LOCAL_NAME[.ALIAS]`.
    pub fn of(module: &Module, name: &str) -> Identity {
        let (local, alias) = name.split_once('.').map_or((name, None), |(local, alias)| (local, Some(alias)));
        let source = match module.provider_sources.get(local).map_or(local, String::as_str).to_lowercase() {
            source if source == "terraform" => "terraform.io/builtin/terraform".to_owned(),
            source if !source.contains('/') => format!("hashicorp/{source}"),
            source => source.trim_start_matches("registry.terraform.io/").to_owned(),
        };
        Identity { source, alias: alias.map(str::to_owned) }
    }
}

pub struct Providers<'a> {
    config: &'a Config,
    /// The last answers for one call, as most resources of a module share a provider.
    answers: (u32, FxHashMap<String, u32>),
    defaults: FxHashMap<String, u32>,
    used: FxHashSet<u32>,
}

impl<'a> Providers<'a> {
    pub fn new(config: &'a Config) -> Providers<'a> {
        Providers { config, answers: Default::default(), defaults: Default::default(), used: Default::default() }
    }

    /// Terraform drops a provider that serves nothing.
    pub fn is_used(&self, vertex: u32) -> bool {
        self.used.contains(&vertex)
    }

    /// The vertex of the provider that `name` means in a call. A default provider is added on first use.
    pub fn vertex(&mut self, call: u32, name: &str, first_vertex: &[u32], vertices: &mut Vec<Vertex>) -> u32 {
        if self.answers.0 != call {
            self.answers = (call, FxHashMap::default());
        }
        if let Some(&vertex) = self.answers.1.get(name) {
            return vertex;
        }
        let identity = Identity::of(self.config.module(call).expect("only installed modules name providers"), name);
        let vertex = match self.block(call, identity.clone()) {
            Some((call, item)) => first_vertex[call as usize] + ITEMS + item,
            None => *self.defaults.entry(identity.source).or_insert_with_key(|source| {
                vertices.push(Vertex { call: 0, kind: Kind::DefaultProvider(source.clone()) });
                vertices.len() as u32 - 1
            }),
        };
        self.used.insert(vertex);
        self.answers.1.insert(name.to_owned(), vertex);
        vertex
    }

    /// The call and item of the block that configures the provider which `name` means in a call.
    pub fn named(&self, call: u32, name: &str) -> Option<(u32, u32)> {
        self.block(call, Identity::of(self.config.module(call)?, name))
    }

    /// Looks in the module, then in its call's `providers` map, then, for a default configuration, in its caller.
    fn block(&self, mut call: u32, mut wanted: Identity) -> Option<(u32, u32)> {
        loop {
            let module = self.config.module(call)?;
            let own = module.items.iter().zip(0..).find_map(|(item, index)| match item.kind {
                ItemKind::Provider { configured }
                    if Identity::of(module, item.name.strip_prefix("provider.")?) == wanted =>
                {
                    Some((index, configured))
                }
                _ => None,
            });
            let Some((caller, block)) = self.config.calls[call as usize].caller else {
                return own.map(|(index, _)| (call, index));
            };
            let outside = self.config.module(caller)?;
            let ItemKind::Call(block) = &outside.items[block as usize].kind else { return None };
            let passed = block.providers.iter().flatten().find(|(inside, _)| Identity::of(module, inside) == wanted);
            match (own, passed) {
                (Some((index, true)), _) | (Some((index, false)), None) => return Some((call, index)),
                (_, Some((_, name))) => wanted = Identity::of(outside, name),
                (None, None) if wanted.alias.is_some() => return None,
                (None, None) => {}
            }
            call = caller;
        }
    }
}
