//! The account, region or project that an identifier needs.

use super::term::Term;
use crate::edit::{Declared, Edits, NewBlock};
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, free_name};
use crate::model::config::{Item, ItemKind, Repetition};
use crate::model::syntax::ExprKind;
use crate::providers::Lookup;
use crate::providers::relations::provider_name;

/// The value for the provider of `object`, as the module of `site` can write it, and the data source to add if any.
/// `project` is the object's own project, if it has one.
pub fn find<'a>(
    flow: &Flow<'a>,
    site: &Site<'a>,
    (call, object): (u32, &Item),
    lookup: Lookup,
    project: Option<Term>,
) -> Option<(Term, Edits<'a>)> {
    let (module, provider) = (site.module, provider_of(object)?);
    let is_default = provider == provider_name(lookup.data_source);
    if call != site.id.call && !(is_default && inherits_providers(site, call)) {
        return None;
    }
    let configuration = module.item(&format!("provider.{provider}")).and_then(|item| Declared::new(module, item));
    let setting = configuration.as_ref().and_then(|it| {
        it.block.body.value(if lookup.data_source == "aws_region" { "region" } else { lookup.attribute })
    });
    if let Some(variable) = setting.filter(|it| matches!(&it.kind, ExprKind::Traversal(root, _) if root == "var")) {
        return Some((Term::of(module, variable), Edits::default()));
    }
    let prefix = format!("data.{}", lookup.data_source);
    let is_plain = |item: &&Item| {
        let is_single = matches!(&item.kind, ItemKind::Resource(it) if it.repetition == Repetition::Single);
        let has_only_provider = |it: Declared| it.block.body.attributes.iter().all(|it| it.name == "provider");
        item.name.strip_prefix(&prefix).is_some_and(|rest| rest.starts_with('.'))
            && is_single
            && provider_of(item) == Some(provider)
            && Declared::new(module, item).is_some_and(has_only_provider)
    };
    let read = |name: &str| Term::code(format!("{name}.{}", lookup.attribute));
    if let Some(existing) = module.items.iter().find(is_plain).filter(|_| project.is_none()) {
        return (!flow.leads_in(site, &existing.name)).then(|| (read(&existing.name), Edits::default()));
    }
    let own_name = object.name.rsplit('.').next().filter(|_| project.is_some());
    let name = free_name(module, &prefix, own_name.or(provider.split('.').nth(1)).unwrap_or("current"), &[]);
    let settings =
        [("provider", (!is_default).then(|| provider.to_owned())), ("project_id", project.map(|it| it.expression()))];
    let settings = settings.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let block = settings
        .fold(NewBlock::new("data", &[lookup.data_source, &name]), |block, (name, value)| block.set(name, value));
    // One place for the whole module, so that the fixes of two cycles add the same data source once.
    let first = |is_kind: fn(&ItemKind) -> bool| module.items.iter().find(|item| is_kind(&item.kind));
    let anchor = first(|it| matches!(it, ItemKind::Provider { .. }))
        .or_else(|| first(|it| matches!(it, ItemKind::Resource(_) | ItemKind::Call(_))))?;
    Some((read(&format!("{prefix}.{name}")), Declared::new(module, anchor)?.append(block)?))
}

pub fn provider_of(item: &Item) -> Option<&str> {
    if let ItemKind::Resource(resource) = &item.kind { Some(&resource.provider) } else { None }
}

/// Whether a module below that of `site` has the same default providers.
fn inherits_providers(site: &Site, mut call: u32) -> bool {
    let config = site.config;
    while let Some((caller, item)) = config.calls[call as usize].caller.filter(|_| call != site.id.call) {
        let configures = |item: &Item| matches!(item.kind, ItemKind::Provider { configured: true });
        let passes = |item: &Item| matches!(&item.kind, ItemKind::Call(call) if call.providers.is_some());
        if config.module(call).is_none_or(|module| module.items.iter().any(configures))
            || config.module(caller).is_none_or(|module| passes(&module.items[item as usize]))
        {
            return false;
        }
        call = caller;
    }
    true
}
