//! Follows an attribute of a resource to the argument that sets it, or builds it from those.

use itertools::Itertools;

use super::{Scope, Tracer};
use crate::edit::Declared;
use crate::findings::cycle::configuration::edits::lookup;
use crate::findings::cycle::configuration::edits::pick::{Pick, argument, given};
use crate::findings::cycle::configuration::edits::term::Term;
use crate::findings::cycle::configuration::site::managed_type;
use crate::findings::cycle::configuration::{Assumption, Read};
use crate::lexical::is_in_name;
use crate::model::config::Item;
use crate::model::syntax::{Block, Expr, ExprKind};
use crate::providers::{Kind, Piece, arguments, names};

impl<'a> Tracer<'_, 'a> {
    pub(super) fn attribute(
        &mut self,
        scope: &Scope,
        item: &'a Item,
        block: &Block,
        address: String,
        picks: &[Pick],
    ) -> Option<Term> {
        let (type_name, providers) = (item.name.rsplit('.').nth(1)?, self.flow.context.providers);
        let Some((path, value, rest)) = given(block, picks) else {
            if let Some(term) = self.same_elsewhere(scope, item, block, picks) {
                return Some(term);
            }
            let [Pick::Name(attribute)] = picks else { return None };
            let is_set = |path: &str| argument(block, path).is_some_and(|it| !matches!(it.kind, ExprKind::Null));
            let pattern = providers.identifier(managed_type(item)?, attribute, is_set)?;
            let read = Read { block: address, attribute: attribute.clone() };
            self.assumptions.push(Assumption::UsualForm(read.clone()));
            self.passed.get_or_insert((read, true, Some(pattern.clone())));
            let piece = |piece: &Piece| match *piece {
                Piece::Text(text) => Some(Term::text(text)),
                Piece::Argument(path) => self.given_value(scope, block, path, argument(block, path)?, &[]),
                Piece::Lookup(lookup) => {
                    let project = argument(block, "project").filter(|_| lookup.data_source == "google_project");
                    let project = project.map_or(Some(None), |project| self.select(scope, project, &[]).map(Some))?;
                    let (term, added) = lookup::find(self.flow, self.site, (scope.call, item), lookup, project)?;
                    self.added = std::mem::take(&mut self.added).and(added);
                    Some(term)
                }
            };
            return pattern.iter().map(piece).collect();
        };
        let last = path.rsplit('.').next()?;
        let is_name = providers.naming(type_name).is_some_and(|naming| naming.argument == path);
        let identifies = is_name || arguments::identifies(type_name, last);
        self.passed.get_or_insert((Read { block: address, attribute: path.clone() }, identifies, None));
        let schema = providers.resource(type_name).and_then(|it| it.get(&path));
        let term = self.given_value(scope, block, &path, value, rest)?;
        let is_number = schema.is_some_and(|it| it.kind == Kind::Number);
        let is_respelled =
            is_number && term.as_text().is_some() || identifies && names::may_respell(type_name, &term.outline());
        (!is_respelled).then(|| if schema.is_some_and(|it| it.kind == Kind::Set) { term.into_set() } else { term })
    }

    /// A data source gives back what the resource of its type was given, and a map such as `data` what `data_json` holds.
    fn same_elsewhere(&mut self, scope: &Scope, item: &Item, block: &Block, picks: &[Pick]) -> Option<Term> {
        let [Pick::Name(attribute), rest @ ..] = picks else { return None };
        let document = format!("{attribute}_json");
        if let Some(encoded) = block.body.value(&document).filter(|_| !rest.is_empty()) {
            self.passed.get_or_insert((Read { block: item.name.clone(), attribute: document }, false, None));
            return self.select(scope, encoded, &[&[Pick::Decode], rest].concat());
        }
        let type_name = item.name.strip_prefix("data.")?.split('.').next()?;
        let mut twins = item
            .references
            .iter()
            .filter_map(|it| it.target.strip_prefix(type_name)?.strip_prefix('.').filter(|_| it.key.is_none()));
        let name = twins.all_equal_value().ok()?;
        let twin = Declared::new(self.module(scope)?, self.module(scope)?.item(&format!("{type_name}.{name}"))?)?;
        let is_given = given(&twin.block, picks).is_some() || twin.block.body.value(&document).is_some();
        is_given.then(|| self.reference(scope, type_name, &[&[Pick::Name(name.to_owned())], picks].concat()))?
    }

    /// `None` where the object may well have another value than it was given.
    fn given_value(&mut self, scope: &Scope, block: &Block, path: &str, value: &Expr, picks: &[Pick]) -> Option<Term> {
        let module = self.module(scope)?;
        let ignored = block.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.value("ignore_changes"));
        let ignores = |it: &Expr| it.as_address().is_some_and(|it| it == "all" || path.split('.').next() == Some(&it));
        if ignored.is_some_and(|list| list.as_list().unwrap_or(std::slice::from_ref(list)).iter().any(ignores)) {
            return None;
        }
        if let Some(prefix) = argument(block, &format!("{path}_prefix")) {
            self.select(scope, prefix, &[]).filter(|prefix| prefix.is("null"))?;
        }
        let is_choice = matches!(value.kind, ExprKind::Conditional(_)) && module.text(value.span).contains("null");
        self.may_be_null = false;
        let term = self.select(scope, value, picks)?;
        // The provider may fill in what is null.
        let is_nullable =
            self.may_be_null && term.operand().strip_prefix("var.").is_some_and(|it| it.chars().all(is_in_name));
        (!(term.is("null") || is_nullable || is_choice && term.operand().contains("null"))).then_some(term)
    }
}
