//! What to do about a name collision.

use itertools::Itertools;

use super::Case;
use super::cause::Cause;
use crate::edit::{Declared, NewBlock, quoted};
use crate::evaluate::Evaluator;
use crate::evidence::Certainty;
use crate::findings::create_first::{set_cbd, use_prefix};
use crate::findings::{Harm, harmless_first, moves};
use crate::providers::Piece;
use crate::providers::names::is_usually_created_first;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Switch;

/// Each dependent that passes `create_before_destroy` on costs a search of the graph.
const MOST_DEPENDENTS: usize = 16;

pub type Fix = crate::findings::Fix<Remedy, Assumption>;

#[derive(Clone)]
pub enum Remedy {
    UsePrefix,
    RenameReplacement,
    Rename,
    /// For a rule, route or grant, which is told from others by what it says.
    MakeDiffer,
    UndoChange,
    /// Turn `create_before_destroy` off, on these blocks where they are known.
    DestroyFirst(Vec<Address>),
    /// With an id of that form, where it is known.
    Import(Option<Vec<Piece>>),
    Move(moves::Remedy),
    /// From an address that is not known.
    MoveIfRenamed,
    Wait,
    ChangeChartValues,
    AdoptInChart,
}

#[derive(Clone)]
pub enum Assumption {
    IsReplaced,
    IsCreated,
    Moves(moves::Assumption),
}

pub fn fixes(case: &Case, cause: Option<&Cause>) -> Vec<Fix> {
    let [undo, moved] = [Remedy::UndoChange, Remedy::MoveIfRenamed].map(Fix::new);
    let of_moves = |fix: crate::findings::Fix<_, _>| fix.map(Remedy::Move, Assumption::Moves);
    let replacing = |mut fix: Fix| {
        fix.effects.replaces.extend(case.subject.resource.address.clone());
        fix
    };
    let mut fixes = match cause {
        Some(Cause::CreatedFirst) => vec![replacing(new_name(case)), undo, replacing(destroy_first(case))],
        Some(Cause::Forgotten) => vec![new_name(case), undo],
        Some(Cause::NotInState) => vec![import(case), at_name(case, Remedy::Rename), moved],
        Some(Cause::Elsewhere) => vec![at_name(case, Remedy::Rename), import(case)],
        Some(Cause::InChart) => vec![Fix::new(Remedy::ChangeChartValues), Fix::new(Remedy::AdoptInChart)],
        Some(Cause::Moved(rename)) => vec![of_moves(moves::move_renamed(case.context, std::slice::from_ref(rename)))],
        Some(Cause::Shifted(shift)) => vec![of_moves(moves::move_items(case.context, shift))],
        Some(Cause::Duplicate(_)) => vec![at_name(case, Remedy::Rename)],
        Some(Cause::StillDeleting) => vec![Fix::new(Remedy::Wait), at_name(case, Remedy::Rename)],
        None => {
            let given = |assumption: Assumption| move |fix| Fix { assumptions: vec![assumption.clone()], ..fix };
            let [name, undo, order] = [new_name(case), undo, destroy_first(case)].map(given(Assumption::IsReplaced));
            let [import, moved] = [import(case), moved].map(given(Assumption::IsCreated));
            if case.subject.resource.type_name.as_deref().is_some_and(is_usually_created_first) {
                vec![name, undo, import, moved, order]
            } else {
                vec![import, moved, name, undo, order]
            }
        }
    };
    harmless_first(&mut fixes);
    fixes
}

/// A remedy that edits the name, if the type has one.
fn at_name(case: &Case, remedy: Remedy) -> Fix {
    if case.subject.resource.type_name.as_deref().is_some_and(|name| case.context.providers.is_nameless(name)) {
        return Fix::new(Remedy::MakeDiffer);
    }
    Fix { locations: Vec::from_iter(case.name_location()), ..Fix::new(remedy) }
}

fn new_name(case: &Case) -> Fix {
    if case.subject.naming.is_none_or(|naming| naming.prefix.is_none()) {
        return at_name(case, Remedy::RenameReplacement);
    }
    let block = case.subject.resource.absolute().filter(|_| case.declared.is_some());
    let edits = block.and_then(|block| use_prefix(case.context, block)?.by_file());
    Fix { edits: edits.unwrap_or_default(), ..at_name(case, Remedy::UsePrefix) }
}

/// The setting has to go from every block that passes it on.
fn destroy_first(case: &Case) -> Fix {
    let (context, graph, address) = (case.context, case.context.graph, case.subject.resource.address.as_ref());
    let mut blocks = Vec::new();
    if let Some(block) = address.filter(|_| case.declared.is_some()).and_then(|address| graph.block(address)) {
        let says_it = |vertex: &u32| graph.resource(*vertex).is_some_and(|it| it.create_before_destroy == Some(true));
        let (own, mut others): (Vec<_>, Vec<_>) =
            (0..graph.vertices.len() as u32).filter(says_it).partition(|&it| it == block);
        let dependents = std::iter::from_fn(|| {
            let dependent = *graph.cbd_heirs(others.iter().copied()).get(&block)?;
            others.retain(|&other| other != dependent);
            Some(dependent)
        });
        blocks.extend(own.into_iter().chain(dependents).take(MOST_DEPENDENTS + 1).map(|vertex| graph.address(vertex)));
        blocks.truncate(if blocks.len() > MOST_DEPENDENTS { 0 } else { MOST_DEPENDENTS });
    }
    let edits = set_cbd(context, &blocks, false).and_then(|edits| edits.by_file()).unwrap_or_default();
    let locations = blocks.iter().filter_map(|block| Some(Declared::find(context.config?, block)?.header())).collect();
    let mut fix = Fix { edits, locations, ..Fix::new(Remedy::DestroyFirst(blocks)) };
    if let Some(address) = address {
        fix.effects.harms.push((Harm::Downtime(vec![address.clone()]), Certainty::Derived));
        let is_held = address.type_name().is_some_and(|name| !context.providers.holders(name).is_empty());
        let in_use = Harm::DeletesInUse { deleted: vec![address.clone()], users: Vec::new() };
        fix.effects.harms.extend(is_held.then_some((in_use, Certainty::Inferred)));
    }
    fix
}

/// An `import` block goes into the root module, if the configuration shows the whole id.
fn import(case: &Case) -> Fix {
    let (context, resource) = (case.context, &case.subject.resource);
    let is_set = |path: &str| match &case.declared {
        Some(declared) => !matches!(declared.written(path.split('.')), crate::edit::Written::Missing(_)),
        None => case.subject.naming.is_some_and(|naming| naming.argument == path || naming.is_scoped_by(path)),
    };
    let form = resource.type_name.as_deref().and_then(|name| context.providers.import_id(name, is_set));
    let edits = || {
        let (config, to) = (context.config?, resource.exact().filter(|_| case.declared.is_some())?);
        let evaluator = Evaluator::new(config);
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => Some((*text).into()),
            Piece::Argument(path) => {
                let value = evaluator.argument(to, path);
                value.to_text().filter(|_| !value.is_private() && value.defaults().is_empty())
            }
            Piece::Lookup(_) => None,
        };
        let id = form.as_ref()?.iter().map(text).collect::<Option<Vec<_>>>()?.iter().join("");
        Declared::find(config, &to.up_to(0))?.append(NewBlock::import(to, quoted(&id)))?.by_file()
    };
    let edits = context.release().has(Switch::ImportBlocks).then(edits).flatten().unwrap_or_default();
    Fix { edits, ..Fix::new(Remedy::Import(form)) }
}
