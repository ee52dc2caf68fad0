//! What a block's `lifecycle` and its dependencies say about whether it changes.

use crate::evidence::Reason;
use crate::model::config::Role;
use crate::model::plan::{self, Path};
use crate::model::syntax::{Block, Expr, ExprKind, Step};
use crate::rebuild::ConfigGraph;
use crate::terraform::address::{Address, Key, Object};
use crate::terraform::behaviour::Switch;

/// The paths of `ignore_changes`. An empty one stands for `all`.
#[derive(Default)]
pub struct Ignored(Vec<Path>);

impl Ignored {
    pub fn of(block: &Block) -> Ignored {
        Ignored(entries(block, "ignore_changes").filter_map(path).collect())
    }

    pub fn covers(&self, path: &Path) -> bool {
        self.0.iter().any(|ignored| path.0.starts_with(&ignored.0))
    }
}

pub fn entries<'b>(block: &'b Block, setting: &'b str) -> impl Iterator<Item = &'b Expr> {
    let values = block.body.blocks_of("lifecycle").filter_map(move |lifecycle| lifecycle.body.value(setting));
    values.flat_map(|value| value.as_list().unwrap_or(std::slice::from_ref(value)))
}

fn path(entry: &Expr) -> Option<Path> {
    let name = |name: &str| plan::Step::Name(name.into());
    let step = |step: &Step| match step {
        Step::Name(field) => Some(name(field)),
        Step::Index(index) => match index.as_key()? {
            Key::Index(index) => Some(plan::Step::Index(index as u32)),
            Key::Text(key) => Some(name(&key)),
            Key::Unknown => None,
        },
        Step::Splat(_) => None,
    };
    Some(Path(match &entry.unwrapped().kind {
        _ if matches!(entry.as_address()?.as_str(), "all" | "*") => Vec::new(),
        ExprKind::Traversal(root, steps) => {
            [Some(name(root))].into_iter().chain(steps.iter().map(step)).collect::<Option<_>>()?
        }
        _ => entry.as_text()?.split('.').map(name).collect(),
    }))
}

/// The resource blocks whose pending changes put off reading a data source until the apply: those that it names
/// itself, and all that a `depends_on` on it or on a module around it waits for.
pub fn deferring(graph: &ConfigGraph, data_source: u32) -> Vec<u32> {
    let path = graph.address(data_source).module;
    let call = |depth| graph.block(&Address { module: path[..depth].to_vec(), object: Object::Module, key: None });
    let arcs = (1..=path.len()).filter_map(call).chain([data_source]).flat_map(|vertex| graph.arcs_from(vertex));
    let (mut named, mut modules) = (Vec::new(), Vec::new());
    for arc in arcs {
        let role = arc.reference.map(|id| graph.config.reference(id).2.role);
        let is_explicit = role == Some(Role::DependsOn) || arc.reason == Reason::DependsOn;
        match graph.resource(arc.to) {
            Some(_) if is_explicit || arc.from == data_source && graph.release.has(Switch::ReferencesDeferReads) => {
                named.push(arc.to)
            }
            None if is_explicit => modules.push(arc.to),
            _ => {}
        }
    }
    named.extend(graph.awaited(modules, |_| true).ones().map(|vertex| vertex as u32));
    named.retain(|&vertex| graph.resource(vertex).is_some() && graph.address(vertex).is_managed());
    named
}
