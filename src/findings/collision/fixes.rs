//! What to do about a name collision.

use itertools::Itertools;

use super::Case;
use super::cause::Cause;
use crate::edit::{Declared, Edits};
use crate::providers::names::{is_nameless, is_usually_created_first};
use crate::terraform::address::Address;

pub type Fix<'a> = crate::findings::Fix<Remedy<'a>, Assumption>;

#[derive(Clone)]
pub enum Remedy<'a> {
    UsePrefix {
        argument: &'static str,
        prefix: &'static str,
    },
    RenameReplacement,
    Rename,
    /// For a rule, route or grant, which is told from others by what it says.
    MakeDiffer,
    UndoChange,
    /// Turn `create_before_destroy` off, on these blocks where they are known.
    DestroyFirst(Vec<Address>),
    Import,
    /// From that address, where it is known.
    Move(Option<&'a Address>),
    Wait,
    ChangeChartValues,
    AdoptInChart,
}

#[derive(Clone, Copy)]
pub enum Assumption {
    IsReplaced,
    IsCreated,
}

pub fn fixes<'a>(case: &Case, cause: Option<Cause<'a>>) -> Vec<Fix<'a>> {
    let [undo, import, moved] = [Remedy::UndoChange, Remedy::Import, Remedy::Move(None)].map(Fix::new);
    let replacing = |mut fix: Fix<'a>| {
        fix.effects.replaces.extend(case.subject.resource.address.clone());
        fix
    };
    match cause {
        Some(Cause::CreatedFirst) => vec![replacing(new_name(case)), undo, replacing(destroy_first(case))],
        Some(Cause::NotInState) => vec![import, at_name(case, Remedy::Rename), moved],
        Some(Cause::Elsewhere) => vec![at_name(case, Remedy::Rename), import],
        Some(Cause::InChart) => vec![Fix::new(Remedy::ChangeChartValues), Fix::new(Remedy::AdoptInChart)],
        Some(Cause::Moved(from)) => vec![Fix::new(Remedy::Move(Some(from)))],
        Some(Cause::StillDeleting) => vec![Fix::new(Remedy::Wait), at_name(case, Remedy::Rename)],
        None => {
            let given = |assumption| move |fix| Fix { assumptions: vec![assumption], ..fix };
            let [name, undo, order] = [new_name(case), undo, destroy_first(case)].map(given(Assumption::IsReplaced));
            let [import, moved] = [import, moved].map(given(Assumption::IsCreated));
            if case.subject.resource.type_name.as_deref().is_some_and(is_usually_created_first) {
                vec![name, undo, import, order, moved]
            } else {
                vec![import, moved, name, undo, order]
            }
        }
    }
}

/// A remedy that edits the name, if the type has one.
fn at_name<'a>(case: &Case, remedy: Remedy<'a>) -> Fix<'a> {
    if case.subject.resource.type_name.as_deref().is_some_and(is_nameless) {
        return Fix::new(Remedy::MakeDiffer);
    }
    Fix { locations: Vec::from_iter(case.name_location()), ..Fix::new(remedy) }
}

fn new_name<'a>(case: &Case) -> Fix<'a> {
    let Some((rule, prefix)) = case.rule.and_then(|rule| Some((rule, rule.prefix?))) else {
        return at_name(case, Remedy::RenameReplacement);
    };
    let declared = case.declared.as_ref();
    let edits = declared.and_then(|it| it.rename(it.fixed_name(rule)?, prefix.rsplit('.').next()?)?.by_file());
    Fix { edits: edits.unwrap_or_default(), ..at_name(case, Remedy::UsePrefix { argument: rule.argument, prefix }) }
}

fn destroy_first<'a>(case: &Case) -> Fix<'a> {
    let source = case.subject.creates_first.as_ref();
    let own = case.subject.resource.address.as_ref().filter(|_| source.is_some_and(|it| it.is_own));
    let blocks = own.into_iter().chain(source.and_then(|it| it.dependent.as_ref())).map(Address::without_keys);
    let blocks = blocks.collect_vec();
    let config = case.context.config.filter(|_| case.declared.is_some());
    let edit = |block| {
        let declared = Declared::find(config?, block)?;
        Some((declared.set_lifecycle(&[("create_before_destroy", "false")])?, declared.header()))
    };
    let (edits, locations): (Vec<_>, _) = blocks.iter().map(edit).collect::<Option<_>>().unwrap_or_default();
    let edits = Edits::from_iter(edits).by_file().unwrap_or_default();
    Fix { edits, locations, ..Fix::new(Remedy::DestroyFirst(blocks)) }
}
