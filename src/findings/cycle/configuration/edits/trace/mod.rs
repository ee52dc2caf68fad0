//! Writes the value of a reference another way, from blocks that are not in the loop.

mod modules;
mod resources;

use std::cell::OnceCell;

use itertools::Itertools;

use super::pick::{Pick, entry, picked, without_guards};
use super::term::Term;
use crate::edit::{Declared, Edits};
use crate::evaluate::Evaluator;
use crate::findings::cycle::configuration::flow::Flow;
use crate::findings::cycle::configuration::site::{Site, managed_type};
use crate::findings::cycle::configuration::{Assumption, Read};
use crate::model::config::{Item, ItemKind, Module};
use crate::model::syntax::{Block, Expr, ExprKind, Step};
use crate::providers::Piece;
use crate::read::config::syntax::is_json;
use crate::terraform::address::{Key, join};

/// How many expressions are looked at for one reference. This also bounds the recursion.
const MOST_STEPS: usize = 96;

/// Where an expression is written.
#[derive(Clone, Copy)]
struct Scope<'s> {
    call: u32,
    instance: Instance<'s>,
    /// The `module` block by which the trace came in.
    caller: Option<(&'s Scope<'s>, &'s Block)>,
}

/// What `count` and `each` stand for.
#[derive(Clone, Copy)]
enum Instance<'s> {
    /// The same as at the reference.
    Same,
    Keyed(&'s Term, &'s Block),
    Unknown,
}

pub struct Tracer<'t, 'a> {
    flow: &'t Flow<'a>,
    site: &'t Site<'a>,
    is_late: Box<dyn Fn(&str) -> bool + 't>,
    evaluator: OnceCell<Evaluator<'a>>,
    steps_left: usize,
    /// The names that `for` expressions bind.
    bound: Vec<String>,
    /// The first attribute that is no longer read, whether it stands for its object, and its pattern if it is built.
    pub passed: Option<(Read, bool, Option<Vec<Piece>>)>,
    /// The way has led through something sensitive, and whether it has ended at something that is.
    pub passed_sensitive: bool,
    pub keeps_sensitive: bool,
    /// The way has led through one instance of a block in the site's module, which may not exist.
    pub passed_instance: bool,
    /// The term names a variable that is null by default.
    may_be_null: bool,
    pub assumptions: Vec<Assumption>,
    /// The data sources and outputs that the result needs.
    pub added: Edits<'a>,
}

impl<'t, 'a> Tracer<'t, 'a> {
    pub fn new(flow: &'t Flow<'a>, site: &'t Site<'a>) -> Tracer<'t, 'a> {
        let (is_late, bound, assumptions) = (Box::new(flow.late(site)), Vec::new(), Vec::new());
        Tracer {
            flow,
            site,
            is_late,
            evaluator: OnceCell::new(),
            steps_left: MOST_STEPS,
            bound,
            passed: None,
            passed_sensitive: false,
            keeps_sensitive: false,
            passed_instance: false,
            may_be_null: false,
            assumptions,
            added: Edits::default(),
        }
    }

    /// A term for what `picks` take from an expression of the site's block.
    pub fn trace(&mut self, expr: &Expr, picks: &[Pick]) -> Option<Term> {
        self.select(&Scope { call: self.site.id.call, instance: Instance::Same, caller: None }, expr, picks)
    }

    /// The `for_each` of the block that `expr` names as a whole, which has the keys of that block.
    pub fn keys(&mut self, expr: &Expr) -> Option<Term> {
        let block = Declared::new(self.site.module, self.site.module.item(&expr.as_address()?)?)?.block;
        self.trace(block.body.value("for_each")?, &[])
    }

    /// The condition on which the counted instance that `expr` names exists.
    pub fn existence(&mut self, expr: &Expr) -> Option<Term> {
        let (module, reference) = (self.site.module, self.site.reference);
        let block =
            Declared::new(module, module.item(&reference.target).filter(|_| expr.span == reference.span)?)?.block;
        let (count, Some(Key::Index(index))) = (block.body.value("count")?, &reference.key) else { return None };
        let outside = Scope { call: self.site.id.call, instance: Instance::Unknown, caller: None };
        match &count.unwrapped().kind {
            ExprKind::Conditional(parts)
                if *index == 0 && module.text(parts[1].span) == "1" && module.text(parts[2].span) == "0" =>
            {
                self.select(&outside, &parts[0], &[])
            }
            _ => Some(Term::code(format!("{} > {index}", self.select(&outside, count, &[])?.operand()))),
        }
    }

    /// How many instances a block has, or a splat over it.
    fn amount(&mut self, scope: &Scope, all: &Expr) -> Option<Term> {
        let module = self.module(scope)?;
        let name =
            ["[*]", ".*"].iter().fold(module.text(all.span), |text, splat| text.split(splat).next().unwrap_or(text));
        let block = Declared::new(module, module.item(name)?)?.block;
        let outside = Scope { instance: Instance::Unknown, ..*scope };
        match block.body.value("count") {
            Some(count) => self.select(&outside, count, &[]),
            None if name != module.text(all.span) => None,
            None => Some(Term::code(format!(
                "length({})",
                self.select(&outside, block.body.value("for_each")?, &[])?.expression()
            ))),
        }
    }

    /// A splat over a counted resource, as a `for` expression.
    fn of_each(&mut self, scope: &Scope, root: &str, steps: &[Step]) -> Option<Term> {
        let [Step::Name(name), Step::Splat(_), Step::Name(attribute)] = steps else { return None };
        let module = self.module(scope).filter(|_| self.bound.is_empty())?;
        let block = Declared::new(module, module.item(&format!("{root}.{name}")).filter(|_| root != "module")?)?.block;
        let count = self.select(&Scope { instance: Instance::Unknown, ..*scope }, block.body.value("count")?, &[])?;
        let picks = [Pick::Name(name.clone()), Pick::Index(Term::code("index")), Pick::Name(attribute.clone())];
        let value = self.reference(scope, root, &picks)?;
        Some(Term::code(format!("[for index in range({}) : {}]", count.expression(), value.expression())))
    }

    fn module(&self, scope: &Scope) -> Option<&'a Module> {
        self.flow.config.module(scope.call)
    }

    fn select(&mut self, scope: &Scope, expr: &Expr, picks: &[Pick]) -> Option<Term> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        let (module, is_home) = (self.module(scope)?, scope.call == self.site.id.call);
        let unguarded = if is_home { expr.unwrapped() } else { without_guards(expr) };
        let (is_guarded, expr) = (unguarded.span != expr.unwrapped().span, unguarded);
        let key = picks.first().and_then(Pick::key);
        match (&expr.kind, picks) {
            _ if is_json(&module.files[expr.span.file as usize]) => return None,
            (ExprKind::Traversal(root, steps), _) if !expr.has_splat() || is_guarded => {
                let own = self.picks(scope, steps)?;
                return self.reference(scope, root, &[&own, picks].concat());
            }
            (ExprKind::Traversal(root, steps), []) if is_home => {
                let names = steps.iter().map_while(|step| if let Step::Name(name) = step { Some(name) } else { None });
                let name = [root].into_iter().chain(names).take(2 + usize::from(root == "data")).join(".");
                let is_early = root != "each" && root != "module" && !(self.is_late)(&self.site.address_of(&name));
                return if is_early { Some(Term::of(module, expr)) } else { self.of_each(scope, root, steps) };
            }
            (ExprKind::Traversal(..), _) => return None,
            (ExprKind::Access(base, steps), _) if !steps.iter().any(|step| matches!(step, Step::Splat(_))) => {
                let own = self.picks(scope, steps)?;
                return self.select(scope, base, &[&own, picks].concat());
            }
            (ExprKind::Call(name, operands), _) => match (name.as_str(), &operands[..], picks) {
                ("uuid" | "timestamp" | "bcrypt", ..) => return None,
                ("length", [all], []) if let Some(amount) = self.amount(scope, all) => return Some(amount),
                ("jsondecode" | "yamldecode", [text], [_, ..]) => {
                    return self.select(scope, text, &[&[Pick::Decode], picks].concat());
                }
                ("tomap", [map], [_, ..]) => return self.select(scope, map, picks),
                ("one", [list], [_, ..]) if !list.has_splat() => {
                    return self.select(scope, list, &[&[Pick::Index(Term::code("0"))], picks].concat());
                }
                ("merge", maps, [_, ..])
                    if let Some(map) = key.as_ref().and_then(|key| self.only_holder(scope, maps, key)) =>
                {
                    return self.select(scope, map, picks);
                }
                ("coalesce", [first, others @ ..], []) if !is_home => {
                    let mut terms = [first].into_iter().chain(others).map(|it| self.select(scope, it, &[]));
                    return terms
                        .find(|term| term.as_ref().is_none_or(|it| !it.is("null") && it.operand() != "\"\""))?;
                }
                ("jsonencode" | "yamlencode", [value], [Pick::Decode, rest @ ..]) => {
                    return self.select(scope, value, rest);
                }
                _ => {}
            },
            (ExprKind::Conditional(parts), _) if !is_home => {
                let holds = self.constant(scope, &parts[0])?;
                return self.select(scope, &parts[2 - usize::from(holds)], picks);
            }
            // A module's logic belongs in the module.
            (ExprKind::For { .. } | ExprKind::Operation(..), _) if !is_home => return None,
            _ => {}
        }
        if let Some(value) = key.and_then(|key| entry(expr, &key)) {
            return self.select(scope, value, &picks[1..]);
        }
        if let (Some(items), [Pick::Index(index), rest @ ..]) = (expr.as_list(), picks)
            && let Ok(index) = index.operand().parse::<usize>()
        {
            return self.select(scope, items.get(index)?, rest);
        }
        let outer_names = self.bound.len();
        if let ExprKind::For { names, .. } = &expr.kind {
            self.bound.extend_from_slice(names);
        }
        let term = Term::rewritten(module, expr, |part| self.select(scope, part, &[]).map(Some));
        self.bound.truncate(outer_names);
        picked(term?, picks)
    }

    /// The one map of a `merge` that may have the key.
    fn only_holder<'e>(&self, scope: &Scope, maps: &'e [Expr], key: &str) -> Option<&'e Expr> {
        let module = self.module(scope)?;
        let lacks_key = |map: &Expr| {
            let local = map.as_address().filter(|name| name.starts_with("local."));
            let local = local.and_then(|name| Declared::new(module, module.item(&name)?));
            let written = local.as_ref().and_then(|it| it.block.body.attributes.first()).map_or(map, |it| &it.value);
            let is_other = |(name, _): &(Expr, Expr)| name.as_text().is_some_and(|name| name != key);
            written.as_object().is_some_and(|entries| entries.iter().all(is_other))
        };
        maps.iter().filter(|map| !lacks_key(map)).exactly_one().ok()
    }

    /// A splat counts as the only instance, which holds inside a guard.
    fn picks(&mut self, scope: &Scope, steps: &[Step]) -> Option<Vec<Pick>> {
        let pick = |step: &Step| match step {
            Step::Name(name) => Some(Pick::Name(name.clone())),
            Step::Index(Expr { kind: ExprKind::Number(index), .. }) => Some(Pick::Index(Term::code(index.to_string()))),
            Step::Index(index) => self.select(scope, index, &[]).map(Pick::Index),
            Step::Splat(_) => Some(Pick::Index(Term::code("0"))),
        };
        steps.iter().map(pick).collect()
    }

    fn reference(&mut self, scope: &Scope, root: &str, picks: &[Pick]) -> Option<Term> {
        let (module, is_home) = (self.module(scope)?, scope.call == self.site.id.call);
        let as_written = || picked(Term::code(root), picks);
        let (name, rest) = picks.split_at_checked(1 + usize::from(root == "data")).unwrap_or((&[], picks));
        let name = [root.to_owned()].into_iter().chain(name.iter().filter_map(Pick::key)).join(".");
        let Some(item) = module.item(&name).filter(|_| !self.bound.iter().any(|bound| bound == root)) else {
            return match (name.as_str(), scope.instance) {
                _ if self.bound.iter().any(|bound| bound == root) || root == "terraform" => as_written(),
                ("count.index" | "each.key", Instance::Keyed(key, _)) => Some(key.clone()),
                ("each.value", Instance::Keyed(key, block)) => self.each_value(scope, key, block, rest),
                (_, Instance::Same) => as_written(),
                _ if matches!(root, "count" | "each" | "self") => None,
                _ => as_written().filter(|_| is_home),
            };
        };
        let (key, attributes) = match rest {
            [Pick::Index(key), attributes @ ..] => (Some(key), attributes),
            _ => (None, rest),
        };
        let address = join(&self.flow.config.calls[scope.call as usize].path, &name);
        let output = attributes.first().and_then(Pick::key).filter(|_| root == "module");
        let awaited = output.as_ref().map_or(address.clone(), |output| format!("{address}.output.{output}"));
        let is_sensitive = self.is_sensitive(module, item, attributes);
        if is_home && !(self.is_late)(&awaited) {
            self.keeps_sensitive |= is_sensitive;
            let is_null =
                |it: Declared| it.block.body.value("default").is_some_and(|it| matches!(it.kind, ExprKind::Null));
            self.may_be_null |= root == "var" && Declared::new(module, item).is_some_and(is_null);
            return as_written();
        }
        let block = Declared::new(module, item)?.block;
        self.passed_sensitive |= is_sensitive;
        if key.is_some() && matches!(item.kind, ItemKind::Call(_) | ItemKind::Resource(_)) {
            self.passed_instance |= is_home;
            // A module guards such a read, and gives a blank where there is no instance.
            (is_home || self.may_exist(&address)).then_some(())?;
        }
        let outside = Scope { instance: Instance::Unknown, ..*scope };
        let inside = Scope { instance: key.map_or(Instance::Unknown, |key| Instance::Keyed(key, &block)), ..*scope };
        match &item.kind {
            ItemKind::Local => self.select(&outside, &block.body.attributes.first()?.value, rest),
            ItemKind::Variable { .. } => {
                let (caller, call) = scope.caller?;
                self.input((caller, call.body.value(&name[4..])), (&outside, &block), rest)
            }
            ItemKind::Call(_) => self.output(&inside, &block, address, &output?, &attributes[1..]),
            ItemKind::Resource(_) => self.attribute(&inside, item, &block, address, attributes),
            _ => None,
        }
    }

    fn is_sensitive(&self, module: &Module, item: &Item, picks: &[Pick]) -> bool {
        match (&item.kind, picks) {
            (ItemKind::Variable { .. }, _) => {
                Declared::new(module, item).is_some_and(|it| says(&it.block, "sensitive"))
            }
            (_, [Pick::Name(name), ..]) => managed_type(item)
                .and_then(|type_name| self.flow.context.providers.resource(type_name)?.get(name))
                .is_some_and(|attribute| attribute.sensitive),
            _ => false,
        }
    }

    fn each_value(&mut self, scope: &Scope, key: &Term, block: &Block, picks: &[Pick]) -> Option<Term> {
        let all = block.body.value("for_each")?;
        if matches!(&all.kind, ExprKind::Call(name, _) if name == "toset") {
            return picked(key.clone(), picks);
        }
        let (module, holder) = (self.module(scope)?, self.site.declared()?);
        let own = holder.block.body.value("for_each").filter(|_| scope.call == self.site.id.call && key.is("each.key"));
        if own.is_some_and(|own| module.text(own.span) == module.text(all.span)) {
            return picked(Term::code("each.value"), picks);
        }
        // A set cannot be indexed, and only a map has values with fields.
        let named = all.as_address().and_then(|name| Declared::new(module, module.item(&name)?));
        let is_map = named.iter().flat_map(|it| &it.block.body.attributes).any(|it| match it.name.as_str() {
            "type" if all.as_address().is_some_and(|name| name.starts_with("var.")) => {
                module.text(it.value.span).starts_with("map(")
            }
            _ => it.value.as_object().is_some(),
        });
        let picks = [&[Pick::Index(key.clone())], picks].concat();
        let term = self.select(&Scope { instance: Instance::Unknown, ..*scope }, all, &picks);
        term.filter(|_| picks.len() > 1 || all.as_object().is_some() || is_map)
    }
}

fn says(block: &Block, setting: &str) -> bool {
    block.body.value(setting).is_some_and(|value| value.as_bool() != Some(false))
}
