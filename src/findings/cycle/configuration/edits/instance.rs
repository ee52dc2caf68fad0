//! Gives a block of its own to the one instance that the others need, or that needs the others.

use std::sync::Arc;

use itertools::Itertools;

use super::pick::entry;
use super::term::Term;
use crate::edit::{Declared, Edits, NewBlock, quoted};
use crate::evaluate::{Data, Evaluator, Instance, Value};
use crate::findings::cycle::configuration::change::Proposal;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, free_name, holds, managed_type};
use crate::findings::cycle::configuration::{Assumption, Change, cost};
use crate::lexical::is_in_name;
use crate::model::config::{Item, ItemKind, Module, Reference, Role};
use crate::model::syntax::{Attribute, Block, Expr, ExprKind, Operator, Step};
use crate::source::Span;
use crate::terraform::address::{Address, Key};
use crate::terraform::behaviour::Switch;

/// Each counted instance needs a `moved` block.
const MOST_MOVED: usize = 12;

struct Split<'s> {
    module: &'s Module,
    evaluator: &'s Evaluator<'s>,
    key: &'s Key,
    /// The addresses in the module of the block as it was, of the one instance, and of the others.
    old: &'s str,
    single: String,
    others: String,
    /// The one instance needs the others, so the references in the loop are to those.
    is_last: bool,
    /// A reference whose key is worked out, and is that of the one instance wherever it is read.
    to_parent: Option<Span>,
}

/// The instances that a block is written for, and what `count.index` or `each.key`, and `each.value`, become there.
#[derive(Default)]
struct Instances {
    instances: Vec<Arc<Instance>>,
    key: Option<Term>,
    value: Option<Term>,
    /// The entry of the map that `each.value` is, where that is written out.
    entry: Option<Expr>,
}

/// `site` names one instance of a resource or module by a literal key, or only one instance of its holder reads it.
pub fn split<'a>(flow: &Flow<'a>, site: &Site<'a>) -> Option<Proposal<'a>> {
    let module = site.module;
    let (reader, parent) = (only_reader(flow, site), only_parent(flow, site));
    let (key, old) = match &reader {
        Some(key) => (key, site.item.name.as_str()),
        None => (site.reference.key.as_ref().or(parent.as_ref())?, site.reference.target.as_str()),
    };
    let (target, is_last) = (site.address_of(old), reader.is_some());
    let block = Declared::new(module, module.item(old)?).filter(|it| it.item.overrides.is_empty())?;
    let is_call = matches!(block.item.kind, ItemKind::Call(_));
    let (type_name, name) = (if is_call { "module" } else { managed_type(block.item)? }, block.block.labels.last()?);
    let is_imported = |item: &Item| matches!(&item.kind, ItemKind::Import { to } if to == old);
    if !flow.context.release().has(Switch::MovedBlocks) || module.items.iter().any(is_imported) {
        return None;
    }
    let (evaluator, address) = (Evaluator::new(flow.config), Address::parse(&target));
    let instance = |key: Key| evaluator.instance_at(&Address::parse(&format!("{target}{key}")));
    let repetition = block.block.body.attributes.iter().find(|it| matches!(&*it.name, "count" | "for_each"))?;
    let (all, written) = (evaluator.repetition(&address), Term::of(module, &repetition.value).operand());
    let map = written_map(site, &repetition.value);
    let fresh = |suffix: &str| free_name(module, type_name, &format!("{name}_{suffix}"), &[]);
    let (mut first, mut rest) =
        (Instances { instances: vec![instance(key.clone())?], ..Instances::default() }, Instances::default());
    let (single, others, repeated, count) = match key {
        Key::Index(0) if repetition.name == "count" && !is_call => {
            let count = all.to_index().filter(|count| (2..=MOST_MOVED).contains(count))? as u64;
            rest.instances = (1..count).map(|index| instance(Key::Index(index))).collect::<Option<_>>()?;
            (first.key, rest.key) = (Some(Term::code("0")), Some(Term::code("(count.index + 1)")));
            let is_number = matches!(repetition.value.kind, ExprKind::Number(_));
            (
                fresh("first"),
                fresh("others"),
                if is_number { (count - 1).to_string() } else { format!("{written} - 1") },
                count,
            )
        }
        Key::Text(text) if repetition.name == "for_each" => {
            let variable = module.item(&written).and_then(|item| Declared::new(module, item));
            let kind = variable
                .as_ref()
                .and_then(|it| it.block.body.value("type"))
                .map_or(&*written, |it| module.text(it.span));
            let is_set = matches!(all.data, Data::Set(_)) || kind.starts_with("set(") || kind.starts_with("toset(");
            first.entry = entry(map.as_ref().map_or(&repetition.value, |(_, map)| map), text).cloned();
            let value = first.entry.as_ref().map(|value| Term::of(module, value));
            first.value =
                if is_set { Some(Term::text(text)) } else { value.or(Some(Term::code(format!("{written}{key}")))) };
            first.key = Some(Term::text(text));
            if is_last || parent.is_some() {
                let others = evaluator.instances(&address)?.into_iter().filter(|it| it.key.as_ref() != Some(key));
                rest.instances = others.map(|it| evaluator.instance_at(&it)).collect::<Option<_>>()?;
            }
            (
                fresh(text),
                name.clone(),
                format!("{{ for key, value in {written} : key => value if key != {} }}", quoted(text)),
                0,
            )
        }
        _ => return None,
    };
    let [single_address, others_address] = [&single, &others].map(|name| format!("{type_name}.{name}"));
    let to_parent = parent.is_some().then_some(site.reference.span);
    let split = Split {
        module,
        evaluator: &evaluator,
        key,
        old,
        single: single_address,
        others: others_address,
        is_last,
        to_parent,
    };
    let copy = split.copy(&block, repetition, &single, &first).to_string();
    // It is of no use if the one instance would still name the loop.
    let looped = Site::all(site.config, site.id.call, *module.by_name.get(old)?).filter(|it| flow.holds(it));
    let awaited = looped.filter(|_| !is_last).map(|it| &it.reference.target);
    if awaited.chain([&split.single]).any(|target| names(&copy, target)) {
        return None;
    }
    let without_it = match (&map, &first.entry) {
        (Some((holder, map)), Some(value)) => holder.remove_entries(map, |it| holds(it, value.span)),
        _ => None,
    };
    let mut edits = without_it.or_else(|| block.replace(repetition.value.span, repeated))?.and(block.append(copy)?);
    if others != *name {
        let label =
            block.text(block.block.span).split('{').next()?.rfind(name.as_str())? as u32 + block.block.span.start;
        edits = edits
            .and(block.replace(Span { start: label, end: label + name.len() as u32, ..block.block.span }, &others)?);
    }
    let moves = (1..count).map(|index| (Key::Index(index), format!("{}[{}]", split.others, index - 1)));
    for (from, to) in [(key.clone(), split.single.clone())].into_iter().chain(moves) {
        edits = edits.and(block.append(NewBlock::moved(format!("{old}{from}"), to))?);
    }
    let is_user = |(item, index): &(&Item, u32)| {
        let mut reads = Site::all(site.config, site.id.call, *index).filter(|it| it.reference.target == old);
        item.name == old || reads.any(|it| !(is_last && flow.holds(&it)))
    };
    for (item, _) in module.items.iter().zip(0..).filter(is_user) {
        let (user, nobody) = (Declared::new(module, item)?, Instances::default());
        edits = edits.and(split.redirect(&user, if item.name == old { &rest } else { &nobody }, repetition.span)?);
    }
    let change = Change::SplitInstance {
        instance: format!("{target}{key}"),
        block: site.address_of(&split.single),
        others: (others != *name).then(|| site.address_of(&split.others)),
    };
    let defaults = Some(all.defaults()).filter(|defaults| !defaults.is_empty()).map(Assumption::Defaults);
    Some(change.by(edits, cost::SPLIT).assuming(defaults))
}

/// The local value that a `for_each` names, if that is a map which is written out for this block alone.
fn written_map<'a>(site: &Site<'a>, all: &Expr) -> Option<(Declared<'a>, Expr)> {
    let name = all.as_address().filter(|name| name.starts_with("local."))?;
    let references = site.module.items.iter().flat_map(|item| &item.references);
    references.filter(|it| it.target == name).exactly_one().ok()?;
    let local = Declared::new(site.module, site.module.item(&name)?)?;
    let map = local.block.body.attributes.first()?.value.clone();
    map.as_object().is_some().then_some((local, map))
}

/// The one key that all instances of a block work out to name another of them, as in `a.b[each.value.parent]`.
fn only_parent(flow: &Flow, site: &Site) -> Option<Key> {
    let holder = site.declared().filter(|_| site.names_own_block() && site.reference.key.is_none())?;
    let around = site.around(&holder.block)?;
    let [_, Step::Index(index), after @ ..] = around.steps() else { return None };
    let evaluator = Evaluator::new(flow.config);
    let instances = evaluator.instances(&Address::parse(&site.holder()))?;
    let key = |address| {
        Some(evaluator.value_in(&*evaluator.instance_at(address)?, index)).filter(|it| it.defaults().is_empty())
    };
    let keys = instances.iter().map(key).collect::<Option<Vec<_>>>()?;
    let named = keys
        .iter()
        .filter(|key| !key.is_null() && key.as_text() != Some(""))
        .map(Value::as_text)
        .all_equal_value()
        .ok()?;
    Some(Key::Text(named.filter(|_| after.iter().all(|step| matches!(step, Step::Name(_))))?.to_owned()))
}

/// The key in an `each.key == "…" ? … : …` around the reference, unless what it reads there is one instance.
fn only_reader(flow: &Flow, site: &Site) -> Option<Key> {
    let looped = Site::all(site.config, site.id.call, site.id.item).filter(|it| flow.holds(it));
    if looped.map(|it| &it.reference.key).all_equal_value().is_ok_and(Option::is_some) {
        return None;
    }
    let holder = site.declared()?;
    site.around(&holder.block)?.outer.iter().find_map(|outer| {
        let ExprKind::Conditional(parts) = &outer.kind else { return None };
        let ExprKind::Operation(Operator::Equal, sides) = &parts[0].unwrapped().kind else { return None };
        let is_taken = holder.text(sides[0].span) == "each.key" && holds(parts[1].span, site.reference.span);
        sides[1].as_key().filter(|_| is_taken)
    })
}

impl Split<'_> {
    /// The block, written for the one instance.
    fn copy(&self, block: &Declared, repetition: &Attribute, name: &str, meant: &Instances) -> NewBlock {
        let whole = block.block.span;
        let (mut text, mut copied) = (String::new(), whole.start + block.text(whole).find('{').unwrap_or(0) as u32 + 1);
        let is_empty = |inner: &&Block| {
            let items = inner.body.value("for_each").filter(|_| inner.kind == "dynamic");
            items.and_then(|items| self.rewritten(items, meant)).is_some_and(|items| items.is("[]"))
        };
        let unused = block.block.body.blocks.iter().filter(is_empty).map(|inner| inner.span).collect_vec();
        for argument in arguments(&block.block).into_iter().sorted_by_key(|argument| argument.span) {
            if let Some(inner) = unused.iter().find(|&&inner| holds(inner, argument.span)) {
                text += block.text(Span { start: copied, end: inner.start.max(copied), ..whole }).trim_end();
                copied = inner.end;
                continue;
            }
            let new = if argument.span == repetition.span {
                Some(Term::code("null"))
            } else {
                self.rewritten(&argument.value, meant)
            };
            let Some(new) = new else { continue };
            let before = block.text(Span { start: copied, end: argument.span.start, ..whole });
            // To a module, null is a value, and not the same as no argument.
            text += &if new.is("null") && (argument.span == repetition.span || block.block.kind != "module") {
                before.trim_end().to_owned()
            } else {
                format!("{before}{} = {}", argument.name, new.expression())
            };
            copied = argument.span.end;
        }
        text += block.text(Span { start: copied, end: whole.end - 1, ..whole });
        let labels = block.block.labels.iter().dropping_back(1).map(String::as_str).chain([name]).collect_vec();
        NewBlock::new(&block.block.kind, &labels).line(text.trim())
    }

    /// Has a block name the new addresses.
    fn redirect<'a>(&self, user: &Declared<'a>, meant: &Instances, skipped: Span) -> Option<Edits<'a>> {
        let orders = |it: &Reference| it.target == self.old && matches!(it.role, Role::ReplaceTriggeredBy);
        if user.item.references.iter().any(|it| orders(it) && it.key.is_none()) {
            return None;
        }
        let edit = |argument: &Attribute| match argument.value.as_list().filter(|_| argument.name == "depends_on") {
            Some(entries) => {
                let new = |entry: &Expr| match user.text(entry.span) == self.old {
                    true => Some(format!("{}, {}", self.single, self.others)),
                    false => Some(self.rewritten(entry, meant)?.expression()),
                };
                entries.iter().filter_map(|entry| Some(user.replace(entry.span, new(entry)?))).collect()
            }
            None => match self.rewritten(&argument.value, meant) {
                Some(new) => user.replace(argument.value.span, new.expression()),
                None => Some(Edits::default()),
            },
        };
        arguments(&user.block).into_iter().filter(|argument| argument.span != skipped).map(edit).collect()
    }

    /// `None` if nothing in it changes.
    fn rewritten(&self, expr: &Expr, meant: &Instances) -> Option<Term> {
        if let ExprKind::Conditional(parts) = &expr.kind
            && let Some(holds) =
                self.settled(&parts[0], meant).filter(|_| !self.module.text(expr.span).starts_with('%'))
        {
            let taken = &parts[2 - usize::from(holds)];
            return self.rewritten(taken, meant).or_else(|| Some(Term::of(self.module, taken)));
        }
        let mut has_changed = false;
        let term = Term::rewritten(self.module, expr, |part| {
            Some(self.rewritten(part, meant).inspect(|_| has_changed = true))
        })?;
        let ExprKind::Traversal(root, steps) = &expr.kind else { return has_changed.then_some(term) };
        let Some((Step::Name(name), after)) = steps.split_first() else { return has_changed.then_some(term) };
        let (start, code) = (format!("{root}.{name}"), term.operand());
        let rest = code.strip_prefix(&start)?;
        let key = if let [Step::Index(index), ..] = after { index.as_key() } else { None };
        let after_key = || rest.split_once(']').map(|(_, rest)| rest);
        let (new, rest) = match (start.as_str(), key) {
            ("count.index" | "each.key", _) if meant.key.is_some() => return meant.key.clone(),
            ("each.value", _) if meant.value.is_some() && rest.is_empty() => return meant.value.clone(),
            ("each.value", _) if let Some(field) = meant.entry.as_ref().and_then(|entry| field(entry, after)) => {
                return Some(Term::of(self.module, field));
            }
            ("each.value", _) if meant.value.is_some() => (meant.value.as_ref()?.operand(), rest),
            _ if start != self.old => return has_changed.then_some(term),
            _ if self.to_parent == Some(expr.span) => (self.single.clone(), rest.rsplit_once(']')?.1),
            (_, Some(key)) if key == *self.key => (self.single.clone(), after_key()?),
            (_, Some(Key::Index(index))) => (format!("{}[{}]", self.others, index.checked_sub(1)?), after_key()?),
            (_, Some(_)) => return None,
            _ if self.is_last && !meant.instances.is_empty() => return has_changed.then_some(term),
            _ => match self.key {
                Key::Text(key) => (format!("merge({}, {{ {} = {} }})", self.others, quoted(key), self.single), rest),
                _ => (format!("concat([{}], {})", self.single, self.others), rest),
            },
        };
        Some(Term::code(new + rest))
    }

    /// The value of a condition on the instance, if it is the same for all that the block is written for.
    fn settled(&self, condition: &Expr, meant: &Instances) -> Option<bool> {
        let text = self.module.text(condition.span);
        let is_about_instance = (text.contains("count.index") || text.contains("each.")) && !text.contains("var.");
        let values = meant.instances.iter().map(|instance| self.evaluator.value_in(instance, condition).to_bool());
        values.filter(|_| is_about_instance).all_equal_value().ok()?
    }
}

/// What the steps lead to, if they are all names in maps that are written out.
fn field<'e>(map: &'e Expr, steps: &[Step]) -> Option<&'e Expr> {
    steps.iter().try_fold(map, |map, step| if let Step::Name(name) = step { entry(map, name) } else { None })
}

fn names(text: &str, block: &str) -> bool {
    text.match_indices(block).any(|(at, _)| !text[at + block.len()..].starts_with(is_in_name))
}

/// Those of nested blocks too.
fn arguments(block: &Block) -> Vec<&Attribute> {
    let (mut blocks, mut found) = (vec![block], Vec::new());
    while let Some(block) = blocks.pop() {
        blocks.extend(&block.body.blocks);
        found.extend(&block.body.attributes);
    }
    found
}
