//! Gives the blocks that a provider is configured from another configuration of that provider.

use itertools::Itertools;

use super::lookup::provider_of;
use crate::edit::{Declared, Edits, NewBlock, quoted};
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, free_name};
use crate::findings::cycle::configuration::{Assumption, Change, cost};
use crate::model::config::ItemKind;
use crate::providers::{Class, arguments};
use crate::secrets::Secrets;
use crate::source::Span;
use crate::terraform::address::Address;

/// `site` stands in a provider block.
pub fn propose<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Proposal<'a>> {
    let own = site.item.name.strip_prefix("provider.")?;
    let (provider, name) = (site.declared()?, own.split('.').next()?);
    let (users, path) = (flow.component.nodes.iter(), &site.config.calls[site.id.call as usize].path);
    let (mut blocks, depth) = (Vec::new(), Address::parse(&site.holder()).module.len());
    let (mut has_others, mut makes_others) = (false, false);
    for address in users.map(|node| &node.address).filter(|it| it.is_resource()).unique_by(|it| it.block()) {
        let block = Declared::find(site.config, address)?;
        let inner = address.module.get(depth).map(|call| format!("module.{}", call.name));
        match provider_of(block.item)? {
            used if used == name
                && let Some(call) = inner =>
            {
                blocks.push(Declared::new(site.module, site.module.item(&call)?)?)
            }
            used if used == own && address.module_path() == *path => blocks.push(block),
            "time" => {}
            used if used == own => return None,
            used if used.split('.').next() == Some(name) => {}
            _ => (has_others, makes_others) = (true, makes_others || address.is_managed()),
        }
    }
    let blocks = blocks.into_iter().unique_by(|block| &block.item.name).collect_vec();
    let looped = Site::all(site.config, site.id.call, site.id.item).filter(|it| flow.holds(it));
    let left_out = looped.map(|it| it.outer_argument().to_owned()).unique().collect_vec();
    let kept = settings(&provider).into_iter().filter(|(name, _)| !left_out.iter().any(|it| it == name)).collect_vec();
    let (alias, added, left_out) = match existing(flow, site, &provider, (&kept, &left_out), &blocks) {
        Some(alias) => (alias, Edits::default(), Vec::new()),
        // What another provider makes in between needs these blocks where they are.
        None if makes_others => return None,
        None => {
            let schema = flow.context.providers.schema(Class::Provider, name)?;
            let is_needed =
                |it: &String| has_others && arguments::is_endpoint(it) || schema.get(it).is_none_or(|it| it.required);
            let alias = free_name(site.module, &format!("provider.{name}"), "bootstrap", &[]);
            let block = NewBlock::new("provider", &[name]).set("alias", quoted(&alias));
            let block = kept.iter().fold(block, |block, &(name, span)| {
                if provider.block.body.value(name).is_some() { block } else { block.gap() }.line(provider.text(span))
            });
            (format!("{name}.{alias}"), provider.append(block).filter(|_| !left_out.iter().any(is_needed))?, left_out)
        }
    };
    let secrets = Secrets::new(site.config, flow.context.providers);
    let edits = blocks.iter().map(|it| set_provider(site, it, own, &alias, &secrets)).collect::<Option<Edits>>()?;
    let users = blocks.iter().map(|block| site.address_of(&block.item.name)).collect_vec();
    let assumption = Assumption::AliasHasAccess { alias: alias.clone() };
    (!users.is_empty())
        .then(|| Change::UseAlias { users, alias, left_out }.by(edits.and(added), cost::ALIAS).assuming([assumption]))
}

/// A module call gets the alias for all that is in it.
fn set_provider<'a>(site: &Site, block: &Declared<'a>, own: &str, alias: &str, secrets: &Secrets) -> Option<Edits<'a>> {
    if !matches!(block.item.kind, ItemKind::Call(_)) {
        // A patch shows the line after its change, so the argument goes last where the first line is hidden.
        let first = block.set_first("provider", alias)?;
        let stays_first = block.block.body.value("provider").is_some() || secrets.can_show(&first.by_file()?);
        return if stays_first { Some(first) } else { block.add_block(&block.block, format!("provider = {alias}")) };
    }
    if let Some(passed) = block.block.body.value("providers") {
        let (_, old) = passed.as_object()?.iter().find(|(_, value)| block.text(value.span) == own)?;
        return block.replace(old.span, alias);
    }
    // Passing one provider stops the module from inheriting the others.
    let inside = format!("{}.", site.address_of(&block.item.name));
    let modules = site.config.calls.iter().filter(|call| format!("{}.", call.path).starts_with(&inside));
    let used = modules.flat_map(|call| &call.module).flat_map(|module| &module.items).filter_map(provider_of);
    let others = used.filter(|used| *used != own && site.module.item(&format!("provider.{used}")).is_some()).unique();
    let passed = others.fold(NewBlock::map().set(own, alias), |passed, other| passed.set(other, other));
    block.add_block(&block.block, format!("providers = {passed}"))
}

/// Its arguments and nested blocks in order, but for its alias.
fn settings<'b>(provider: &'b Declared) -> Vec<(&'b str, Span)> {
    let body = &provider.block.body;
    let all = body.attributes.iter().map(|it| (it.name.as_str(), it.span));
    let all = all.chain(body.blocks.iter().map(|it| (it.made_kind(), it.span)));
    all.filter(|(name, _)| *name != "alias").sorted_by_key(|(_, span)| *span).collect()
}

/// The configuration that is most like this one, or that the blocks next to `users` have. It must lead to the same place:
/// it has the same settings and no others, or values of its own for those in the loop, or a name that says so.
fn existing(
    flow: &Flow,
    site: &Site,
    provider: &Declared,
    (kept, left_out): (&[(&str, Span)], &[String]),
    users: &[Declared],
) -> Option<String> {
    let module = site.module;
    let words = |span| module.text(span).split_whitespace().collect_vec();
    let neighbours = users.iter().flat_map(|user| &user.item.references);
    let neighbours = neighbours.filter_map(|it| provider_of(module.item(&it.target)?)).collect_vec();
    let others =
        module.items.iter().filter(|it| matches!(it.kind, ItemKind::Provider { .. }) && it.name != site.item.name);
    let fits = others.filter_map(|item| Declared::new(module, item)).filter_map(|other| {
        let name = other.item.name.strip_prefix("provider.")?;
        let theirs = settings(&other);
        let same =
            |&(name, span): &(&str, Span)| theirs.iter().find(|it| it.0 == name).map(|it| words(it.1) == words(span));
        let is_elsewhere = kept.iter().any(|it| arguments::is_endpoint(it.0) && same(it) != Some(true));
        let has_own_values = !is_elsewhere && left_out.iter().all(|it| other.block.body.value(it).is_some());
        let agrees = !is_elsewhere && kept.iter().all(|setting| same(setting) != Some(false));
        let has_more = theirs
            .iter()
            .any(|(name, _)| !kept.iter().any(|it| it.0 == *name) && !left_out.iter().any(|it| it == name));
        let is_for_setup = name.split_once('.').is_none_or(|(_, alias)| arguments::is_for_setup(alias));
        let is_usable = other.block.labels == provider.block.labels
            && other.block.body.value("for_each").is_none()
            && !flow.leads_in(site, &other.item.name)
            && (neighbours.contains(&name) || has_own_values || agrees && (!has_more || is_for_setup));
        let likeness =
            (neighbours.contains(&name), kept.iter().filter_map(same).count(), std::cmp::Reverse(theirs.len()));
        is_usable.then(|| (likeness, name.to_owned()))
    });
    fits.max_set_by_key(|(likeness, _)| *likeness).into_iter().next().map(|(_, name)| name)
}
