//! What the blocks of a file declare.

use std::sync::{Arc, OnceLock};

use super::references;
use super::syntax::{Attribute, Block, Body, Expr};
use crate::model::config::{Item, ItemKind, ModuleCall, Move, Reference, Removal, Repetition, Resource, Role};
use crate::providers::relations;
use crate::source::SourceFile;
use crate::terraform::address::{Address, Mode};
use crate::terraform::constraint::Constraint;
use crate::terraform::release::Tool;

const CALL_SETTINGS: [&str; 6] = ["source", "version", "count", "for_each", "providers", "depends_on"];

/// What some top-level blocks declare.
#[derive(Default)]
pub struct Declarations {
    pub items: Vec<Item>,
    pub provider_sources: Vec<(String, String)>,
    pub moves: Vec<Move>,
    pub removals: Vec<Removal>,
    pub required_version: Vec<Constraint>,
    /// The only program that can read them.
    pub tool: Option<Tool>,
}

pub fn declarations(files: &[SourceFile], body: Body, keeps_syntax: bool) -> Declarations {
    let mut found = Declarations::default();
    for whole in body.blocks {
        let block = &whole;
        let address = |argument| Some(Address::parse(&block.body.value(argument)?.as_address()?));
        found.tool = found.tool.or_else(|| only_reader(block));
        match block.kind.as_str() {
            "terraform" => {
                found.provider_sources.extend(provider_sources(block));
                let required = block.body.value("required_version").and_then(Expr::as_text);
                found.required_version.extend(required.into_iter().flat_map(Constraint::list));
            }
            "moved" => found.moves.extend(address("from").zip(address("to")).map(|(from, to)| Move {
                from,
                to,
                span: block.span,
            })),
            "removed" => found
                .removals
                .extend(address("from").map(|from| Removal { from, destroy: lifecycle_setting(block, "destroy") })),
            _ => add_items(files, block, &mut found.items),
        }
        let is_its_item = |item: &&mut Item| item.span == block.span && !matches!(item.kind, ItemKind::Local);
        if let Some(item) = found.items.last_mut().filter(|item| keeps_syntax && is_its_item(item)) {
            item.block = Some(Arc::new(whole)).into();
        }
    }
    found
}

fn only_reader(block: &Block) -> Option<Tool> {
    let is_opentofu = match block.kind.as_str() {
        "action" => return Some(Tool::Terraform),
        "terraform" => block.body.blocks_of("encryption").next().is_some(),
        "provider" => block.body.attribute("for_each").is_some(),
        kind => {
            kind == "language" || block.body.blocks_of("lifecycle").any(|it| it.body.attribute("enabled").is_some())
        }
    };
    is_opentofu.then_some(Tool::OpenTofu)
}

/// Adds the block's items: one for most, one for each value of `locals`, and two for a check with a data source.
pub fn add_items(files: &[SourceFile], block: &Block, items: &mut Vec<Item>) {
    if block.kind == "locals" {
        return items.extend(block.body.attributes.iter().map(|attribute| local(files, attribute)));
    }
    let Some(mut declared) = item(files, block) else { return };
    for mut data in block.body.blocks_of("data").filter(|_| block.kind == "check").filter_map(|data| item(files, data))
    {
        if !declared.references.iter().any(|reference| reference.target == data.name) {
            let (target, argument) = (data.name.clone(), "data".to_owned());
            let (role, span) = (Role::Condition, data.span);
            declared.references.push(Reference { target, key: None, output: None, role, argument, span });
        }
        if let ItemKind::Resource(resource) = &mut data.kind {
            resource.in_check = true;
        }
        items.push(data);
    }
    items.push(declared);
}

fn local(files: &[SourceFile], attribute: &Attribute) -> Item {
    Item {
        name: format!("local.{}", attribute.name),
        kind: ItemKind::Local,
        span: attribute.span,
        overrides: Vec::new(),
        references: references::of_local(files, &attribute.value),
        block: OnceLock::new(),
    }
}

fn item(files: &[SourceFile], block: &Block) -> Option<Item> {
    let body = &block.body;
    let (name, kind) = match (block.kind.as_str(), block.labels.as_slice()) {
        ("resource", [type_name, name]) => resource(block, Mode::Managed, type_name, name),
        ("data", [type_name, name]) => resource(block, Mode::Data, type_name, name),
        ("ephemeral", [type_name, name]) => resource(block, Mode::Ephemeral, type_name, name),
        ("action", [type_name, name]) => resource(block, Mode::Action, type_name, name),
        ("variable", [name]) => (
            format!("var.{name}"),
            ItemKind::Variable { has_validation: body.blocks_of("validation").next().is_some() },
        ),
        ("output", [name]) => (format!("output.{name}"), ItemKind::Output),
        ("check", [name]) => (format!("check.{name}"), ItemKind::Check),
        ("module", [name]) => (format!("module.{name}"), ItemKind::Call(module_call(body))),
        ("provider", [name]) => provider(body, name),
        // The module numbers its imports.
        ("import", []) => {
            (String::new(), ItemKind::Import { to: Address::parse(&body.value("to")?.as_address()?).block() })
        }
        _ => return None,
    };
    let references = references::of_block(files, block);
    Some(Item { name, kind, span: block.span, overrides: Vec::new(), references, block: OnceLock::new() })
}

fn resource(block: &Block, mode: Mode, type_name: &str, name: &str) -> (String, ItemKind) {
    let implied = || relations::provider_name(type_name).to_owned();
    let resource = Resource {
        mode,
        provider: block.body.value("provider").and_then(provider_name).unwrap_or_else(implied),
        repetition: repetition(&block.body),
        create_before_destroy: lifecycle_setting(block, "create_before_destroy"),
        forgets: lifecycle_setting(block, "destroy") == Some(false),
        in_check: false,
        lifecycle_override: None,
    };
    ([mode.prefix(), type_name, ".", name].concat(), ItemKind::Resource(resource))
}

fn lifecycle_setting(block: &Block, name: &str) -> Option<bool> {
    let in_block = block.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.value(name));
    // 0.11 also takes `lifecycle = { ... }`.
    in_block.or_else(|| entry(block.body.value("lifecycle")?, name))?.as_bool()
}

fn entry<'a>(object: &'a Expr, name: &str) -> Option<&'a Expr> {
    object.as_object()?.iter().find(|(key, _)| key.as_text() == Some(name)).map(|(_, value)| value)
}

fn repetition(body: &Body) -> Repetition {
    match (body.attribute("count"), body.attribute("for_each")) {
        (Some(_), _) => Repetition::Count,
        (_, Some(_)) => Repetition::ForEach,
        _ => Repetition::Single,
    }
}

/// `LOCAL_NAME[.ALIAS]`, without OpenTofu's instance key.
fn provider_name(expr: &Expr) -> Option<String> {
    expr.as_address()?.split('[').next().map(str::to_owned)
}

fn provider(body: &Body, name: &str) -> (String, ItemKind) {
    let alias = body.value("alias").and_then(Expr::as_text).map(|alias| format!(".{alias}")).unwrap_or_default();
    let has_settings = body.attributes.iter().any(|attribute| !matches!(attribute.name.as_str(), "alias" | "version"));
    (format!("provider.{name}{alias}"), ItemKind::Provider { configured: has_settings || !body.blocks.is_empty() })
}

fn module_call(body: &Body) -> ModuleCall {
    let text = |name| body.value(name).and_then(Expr::as_text).map(str::to_owned);
    let passed = |(inside, outside): &(Expr, Expr)| provider_name(inside).zip(provider_name(outside));
    // 0.11 also takes a map written as a block.
    let passed_in_block = |block: &Block| {
        block.body.attributes.iter().filter_map(|to| Some((to.name.clone(), provider_name(&to.value)?))).collect()
    };
    let providers =
        body.value("providers").and_then(Expr::as_object).map(|map| map.iter().filter_map(passed).collect());
    let names = body.attributes.iter().map(|attribute| &attribute.name);
    let maps = body.blocks.iter().map(|block| &block.kind).filter(|kind| *kind != "lifecycle");
    ModuleCall {
        source: text("source").unwrap_or_default(),
        version: text("version"),
        repetition: repetition(body),
        providers: providers.or_else(|| body.blocks_of("providers").next().map(passed_in_block)),
        arguments: names.chain(maps).filter(|name| !CALL_SETTINGS.contains(&name.as_str())).cloned().collect(),
    }
}

fn provider_sources(terraform: &Block) -> impl Iterator<Item = (String, String)> {
    let required = terraform.body.blocks_of("required_providers").flat_map(|block| &block.body.attributes);
    required
        .filter_map(|provider| Some((provider.name.clone(), entry(&provider.value, "source")?.as_text()?.to_owned())))
}
