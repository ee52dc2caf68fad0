//! `import` blocks for the parts that exist already, which a new resource would fail to create again.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::lookup;
use super::part::{Argument, Sibling};
use super::term::Term;
use crate::edit::{Declared, Edits, NewBlock};
use crate::evaluate::Evaluator;
use crate::findings::cycle::configuration::Existing;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, managed_type};
use crate::model::syntax::{Expr, ExprKind, Step};
use crate::providers::Piece;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;

/// The attributes of a block's instances in the state.
fn stored(flow: &Flow, block: &str) -> Vec<Map<String, Value>> {
    let objects = flow.context.clues.states.iter().take(1).flat_map(|state| &state.objects);
    objects.filter(|it| it.deposed.is_none() && it.address.block() == block).map(|it| it.values.attributes()).collect()
}

pub fn without_edits(flow: &Flow, site: &Site) -> Existing {
    match stored(flow, &site.holder()).is_empty() {
        _ if flow.context.clues.states.is_empty() => Existing::NoState,
        true => Existing::Nothing,
        false => Existing::ToImport,
    }
}

/// `siblings` come with their names.
pub fn existing<'a>(
    flow: &Flow<'a>,
    site: &Site<'a>,
    parent: &Declared<'a>,
    siblings: Vec<(&Sibling, &String)>,
) -> (Edits<'a>, Existing) {
    let imports = || {
        let [stored] = &stored(flow, &site.holder())[..] else { return None };
        // An import stands in the root module, and names one instance.
        let is_single = ["count", "for_each"].iter().all(|name| parent.block.body.value(name).is_none());
        (is_single && site.id.call == 0 && flow.context.release().has(Switch::ImportIdExpressions)).then_some(())?;
        let (evaluator, mut imports) = (Evaluator::new(flow.config), Vec::new());
        for (sibling, name) in siblings {
            (!sibling.is_repeated()).then_some(())?;
            let argument = |name: &str| sibling.arguments.iter().find(|it| it.name == name);
            let pattern = flow.context.providers.import_id(sibling.part.sibling, |name| argument(name).is_some());
            let names = |it: &Argument| {
                pattern.iter().flatten().any(|piece| matches!(piece, Piece::Argument(name) if *name == it.name))
            };
            let identity = sibling.arguments.iter().filter(|it| names(it)).filter_map(|it| it.source);
            let identity = identity.map(|(field, expr)| (field, texts(flow, site, &evaluator, expr))).collect_vec();
            let held = sibling.part.argument.split('.').fold(vec![Value::Object(stored.clone())], |outer, name| {
                outer.iter().flat_map(|it| elements(&it[name])).cloned().collect()
            });
            let is_it = |held: &Value| {
                identity.iter().all(|(field, wanted)| {
                    let has =
                        elements(if field.is_empty() { held } else { &held[field] }).iter().map(text).collect_vec();
                    wanted.as_ref().is_none_or(|wanted| !wanted.is_empty() && wanted.iter().all(|it| has.contains(it)))
                })
            };
            if !held.iter().any(is_it) {
                continue;
            }
            let mut added = Edits::default();
            let piece = |piece: &Piece| match *piece {
                Piece::Text(text) => Some(Term::text(text)),
                Piece::Argument(name) => Some(term(site, argument(name)?)),
                Piece::Lookup(lookup) => lookup::find(flow, site, (0, site.item), lookup, None).map(|(term, edits)| {
                    added = std::mem::take(&mut added).and(edits);
                    term
                }),
            };
            let id: Term = pattern.as_ref()?.iter().map(piece).collect::<Option<_>>()?;
            imports.push(
                parent
                    .append(NewBlock::import(format!("{}.{name}", sibling.part.sibling), id.expression()))?
                    .and(added),
            );
        }
        let existing = if imports.is_empty() { Existing::Nothing } else { Existing::Imported(imports.len()) };
        Some((imports.into_iter().collect(), existing))
    };
    imports().unwrap_or_else(|| (Edits::default(), without_edits(flow, site)))
}

/// The elements of a list are joined by `_`.
fn term(site: &Site, argument: &Argument) -> Term {
    let Some((_, expr)) = argument.source else {
        return crate::lexical::quoted(&argument.text).map_or(Term::code(&argument.text), |(text, _)| Term::text(text));
    };
    match expr.as_list() {
        Some(all) => Itertools::intersperse(all.iter().map(|it| Term::of(site.module, it)), Term::text("_")).collect(),
        None if argument.name.ends_with('s') => Term::code(format!("join(\"_\", {})", argument.text)),
        None => Term::of(site.module, expr),
    }
}

/// The value or its elements, with an attribute of a resource taken from the state. `None` if that is not known.
fn texts(flow: &Flow, site: &Site, evaluator: &Evaluator, expr: &Expr) -> Option<Vec<String>> {
    if let ExprKind::Traversal(root, steps) = &expr.unwrapped().kind
        && let [Step::Name(name), Step::Name(attribute)] = &steps[..]
        && let Some(item) = site.module.item(&format!("{root}.{name}")).filter(|it| managed_type(it).is_some())
    {
        return Some(
            stored(flow, &item.name).iter().filter_map(|it| it.get(attribute)).flat_map(elements).map(text).collect(),
        );
    }
    let value = evaluator.value_in(&*evaluator.instance_at(&Address::parse(&site.holder()))?, expr).to_json()?;
    Some(elements(&value).iter().map(text).collect())
}

/// None for a value that is not set.
fn elements(value: &Value) -> &[Value] {
    match value {
        Value::Array(elements) => elements,
        _ if value.is_null() || value == "" => &[],
        _ => std::slice::from_ref(value),
    }
}

fn text(value: &Value) -> String {
    let text =
        value.as_str().map_or_else(|| value.as_f64().map_or(value.to_string(), |it| it.to_string()), str::to_owned);
    text.to_lowercase()
}
