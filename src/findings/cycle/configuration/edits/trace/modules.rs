//! Follows a value into a module by an output, and out again by an input.

use itertools::Itertools;

use super::{Instance, Scope, Tracer, says};
use crate::edit::{Declared, NewBlock};
use crate::evaluate::Evaluator;
use crate::findings::cycle::configuration::edits::pick::{Pick, entry, picked};
use crate::findings::cycle::configuration::edits::term::Term;
use crate::findings::cycle::configuration::site::{free_name, holds};
use crate::findings::cycle::configuration::{Assumption, Read};
use crate::model::config::{ItemKind, Reference};
use crate::model::syntax::{Block, Expr, ExprKind};
use crate::providers::arguments;
use crate::terraform::address::{Address, join};

impl<'a> Tracer<'_, 'a> {
    /// The value of a condition in another module, if no variable of the root module can change it.
    pub(super) fn constant(&self, scope: &Scope, condition: &Expr) -> Option<bool> {
        let path = Address::parse(&self.flow.config.calls[scope.call as usize].path).module;
        let value = self.evaluator().value(&path, condition);
        value.to_bool().filter(|_| value.defaults().is_empty() && !value.is_private() && self.site.id.call == 0)
    }

    pub(super) fn may_exist(&self, block: &str) -> bool {
        self.evaluator().repetition(&Address::parse(block)).to_index() != Some(0)
    }

    fn evaluator(&self) -> &Evaluator<'a> {
        self.evaluator.get_or_init(|| Evaluator::new(self.flow.config))
    }

    /// What a module makes of the value that it is given, by the variable's type and default.
    pub(super) fn input(
        &mut self,
        given: (&Scope, Option<&Expr>),
        (scope, variable): (&Scope, &Block),
        picks: &[Pick],
    ) -> Option<Term> {
        let module = self.module(scope)?;
        let (kind, default) =
            (variable.body.value("type").map_or("", |it| module.text(it.span)), variable.body.value("default"));
        let term = match given {
            (caller, Some(given)) => {
                let is_written = picks.first().and_then(Pick::key).is_some_and(|key| entry(given, &key).is_some());
                (!kind.contains("optional(") || is_written && picks.len() == 1).then_some(())?;
                let term = self.select(caller, given, picks)?;
                let refuses_null = variable.body.value("nullable").and_then(Expr::as_bool) == Some(false);
                let is_literal = matches!(
                    given.unwrapped().kind,
                    ExprKind::Text(_)
                        | ExprKind::Template(_)
                        | ExprKind::List(_)
                        | ExprKind::Object(_)
                        | ExprKind::Number(_)
                        | ExprKind::Bool(_)
                );
                match default.filter(|_| refuses_null && !is_literal) {
                    Some(_) if !picks.is_empty() => return None,
                    Some(default) => {
                        let (given, default) = (term.operand(), self.select(scope, default, &[])?.operand());
                        Term::code(format!("({given} != null ? {given} : {default})"))
                    }
                    None => term,
                }
            }
            _ => self.select(scope, default?, picks)?,
        };
        Some(if kind.starts_with("set(") { term.into_set() } else { term })
    }

    pub(super) fn output(
        &mut self,
        caller: &Scope,
        call: &Block,
        path: String,
        output: &str,
        picks: &[Pick],
    ) -> Option<Term> {
        let callee = self.flow.config.call_at(&path)?;
        if let Some(module) = self.flow.config.module(callee) {
            let declared = Declared::new(module, module.item(&format!("output.{output}"))?)?;
            let block = &declared.block;
            self.passed_sensitive |= says(block, "sensitive");
            // Its author made the output wait, so that what reads it finds things ready.
            if block.body.value("depends_on").is_some() {
                self.passed.get_or_insert((Read { block: path.clone(), attribute: output.to_owned() }, true, None));
            }
            if caller.call == self.site.id.call
                && let Some(own) = self.own_output(&declared, &path, picks)
            {
                let key =
                    if let Instance::Keyed(key, _) = caller.instance { Some(Pick::Index(key.clone())) } else { None };
                let picks = key.into_iter().chain([Pick::Name(own)]).chain(picks[1..].iter().cloned()).collect_vec();
                self.keeps_sensitive = true;
                return picked(Term::code(format!("module.{}", call.labels.first()?)), &picks);
            }
            let scope = Scope { call: callee, instance: Instance::Unknown, caller: Some((caller, call)) };
            return self.select(&scope, block.body.value("value")?, picks);
        }
        // A module that is not installed probably gives back the name that it was called with.
        let input = arguments::inputs_repeated_by(output).find_map(|input| call.body.attribute(input))?;
        self.assumptions.push(Assumption::OutputRepeats { output: join(&path, output), input: input.name.clone() });
        self.passed.get_or_insert((Read { block: path, attribute: input.name.clone() }, true, None));
        self.select(caller, &input.value, picks)
    }

    /// An output for the one entry that is picked from a larger one, if that entry is not in the loop. It is added if
    /// the module has none.
    fn own_output(&mut self, whole: &Declared<'a>, path: &str, picks: &[Pick]) -> Option<String> {
        let (module, key) = (whole.module, picks.first()?.key()?);
        let value = entry(whole.block.body.value("value")?, &key)?;
        let is_late = |it: &Reference| (self.is_late)(&join(path, &it.target)) || it.target.starts_with("module.");
        let mut named = whole.item.references.iter().filter(|it| holds(value.span, it.span)).peekable();
        if named.peek().is_none() || named.any(is_late) {
            return None;
        }
        let outputs = module.items.iter().filter(|it| matches!(it.kind, ItemKind::Output));
        let is_same = |it: &Declared| {
            it.block.body.value("value").is_some_and(|it| module.text(it.span) == module.text(value.span))
        };
        if let Some(same) = outputs.filter_map(|it| Declared::new(module, it)).find(is_same) {
            return same.block.labels.first().cloned();
        }
        let name = free_name(module, "output", &format!("{}_{key}", whole.block.labels.first()?), &[]);
        let block = NewBlock::new("output", &[&name]).set("value", module.text(value.span));
        let block =
            whole.block.body.attribute("sensitive").iter().fold(block, |block, it| block.line(module.text(it.span)));
        let added = whole.append(block)?;
        self.added = std::mem::take(&mut self.added).and(added);
        Some(name)
    }
}
