//! Causes that lie in the configuration alone.

use itertools::Itertools;

use super::hints;
use super::site::Site;
use crate::evidence::{Certainty, Reason};
use crate::findings::cycle::{has_holes, provider as provider_of};
use crate::graph::{Component, Wait};
use crate::model::config::{Config, ItemKind, ReferenceId, Role};
use crate::terraform::address::{Address, Node, Object, Phase};

pub enum Cause {
    /// The names are not Terraform's.
    ForeignNames,
    /// One name is all that is left of the error.
    OneName,
    /// `users` are the blocks that wait for the provider, or whose types are its own, those in the loop that is shown first.
    ProviderDependency {
        provider: Address,
        users: Vec<Address>,
    },
    /// State orders blocks that are gone.
    Orphans(Vec<Address>),
    ModuleDependsOn {
        waiter: String,
        awaited: String,
    },
    /// A wait that a `depends_on` would make, though so would something else.
    LikeModuleDependsOn {
        waiter: Address,
        lookalike: Lookalike,
    },
    /// `outside` are the resources between them. `whole` is what waits for a module as a whole, and that module.
    ModuleWiring {
        modules: Vec<String>,
        outside: Vec<String>,
        whole: Option<(Address, Address)>,
    },
    /// A paste that is cut off before any input or output.
    InsideModules(Vec<String>),
    /// The instances of one block.
    Instances(String),
    /// The blocks of the loop that is shown, without the values between them if it has several.
    MutualReference(Vec<Address>),
}

pub enum Lookalike {
    Repetition,
    Splat,
}

type Told = (Cause, Certainty);

/// `shown` are the nodes of the loop that is drawn, and `blamed` the references that the best fix changes.
pub fn of(component: &Component, shown: &[u32], config: Option<&Config>, blamed: &[ReferenceId]) -> Told {
    if !component.nodes.iter().any(Node::is_understood) {
        return (Cause::ForeignNames, Certainty::Inferred);
    }
    (provider_dependency(component, shown))
        .or_else(|| orphans(component))
        .or_else(|| match config.filter(|_| !blamed.is_empty()) {
            Some(config) => blamed.iter().find_map(|&id| module_depends_on(&Site::new(config, id))),
            None => like_module_depends_on(component),
        })
        .or_else(|| module_wiring(component, shown))
        .or_else(|| from_fragment(component))
        .unwrap_or_else(|| mutual_reference(component, shown))
}

/// Only resources wait for a provider, and a provider only for its configuration, so the names prove this.
fn provider_dependency(component: &Component, shown: &[u32]) -> Option<Told> {
    let address = |node: u32| &component.nodes[node as usize].address;
    let provider = shown.iter().map(|&node| address(node)).find(|it| it.is_provider());
    let provider = provider.or(provider_of(component).map(|node| &node.address))?.clone();
    let users = component.waits.iter().filter(|wait| {
        wait.reason == Reason::Provider && wait.certainty > Certainty::Inferred && *address(wait.to) == provider
    });
    let mut users = users.map(|wait| wait.from).collect_vec();
    if users.is_empty() {
        users.extend((0..component.nodes.len() as u32).filter(|&node| hints::serves(&provider, address(node))));
    }
    let users =
        users.into_iter().sorted_by_key(|node| !shown.contains(node)).map(|node| address(node).clone()).collect();
    Some((Cause::ProviderDependency { provider, users }, Certainty::Derived))
}

/// What has no block refers to nothing, so only state can order it.
fn orphans(component: &Component) -> Option<Told> {
    let orphans = component.nodes.iter().filter(|node| node.phase == Phase::Orphan && node.address.is_resource());
    let orphans = orphans.map(|node| node.address.clone()).collect_vec();
    (!orphans.is_empty()).then_some((Cause::Orphans(orphans), Certainty::Inferred))
}

fn module_depends_on(site: &Site) -> Option<Told> {
    let has_module = matches!(site.item.kind, ItemKind::Call(_)) || site.reference.target.starts_with("module.");
    (site.reference.role == Role::DependsOn && has_module)
        .then(|| (Cause::ModuleDependsOn { waiter: site.holder(), awaited: site.target() }, Certainty::Derived))
}

/// Without the source, a count or a splat could make the same waits.
fn like_module_depends_on(component: &Component) -> Option<Told> {
    let node = |index: u32| &component.nodes[index as usize];
    let is = |index: u32, phase: Phase| node(index).phase == phase && node(index).address.object == Object::Module;
    let starts_late = |wait: &&Wait| is(wait.from, Phase::Expand) && wait.reason != Reason::ModuleStart;
    let awaits_all = |wait: &&Wait| is(wait.to, Phase::Close) && node(wait.from).address.is_resource();
    let (wait, lookalike) = (component.waits.iter().find(starts_late).zip(Some(Lookalike::Repetition)))
        .or_else(|| component.waits.iter().find(awaits_all).zip(Some(Lookalike::Splat)))?;
    Some((Cause::LikeModuleDependsOn { waiter: node(wait.from).address.clone(), lookalike }, Certainty::Inferred))
}

fn module_wiring(component: &Component, shown: &[u32]) -> Option<Told> {
    let crosses =
        |node: &&Node| matches!(node.address.object, Object::Variable(_) | Object::Output(_) | Object::Module);
    let node = |index: u32| &component.nodes[index as usize];
    let is_border = |node: &&Node| crosses(node) && !node.address.module.is_empty() && node.phase != Phase::Validation;
    let mut borders = shown.iter().map(|&index| node(index)).filter(is_border).collect_vec();
    if borders.is_empty() {
        borders.extend(component.nodes.iter().filter(is_border));
    }
    let depth = borders.iter().map(|node| node.address.module.len()).min()?;
    let outermost = borders.iter().filter(|node| node.address.module.len() == depth);
    let modules = outermost.map(|node| node.address.module_path()).unique().collect();
    let outside =
        shown.iter().map(|&index| &node(index).address).filter(|it| it.is_resource() && it.module.len() < depth);
    let outside = outside.map(Address::block).unique().collect();
    let ends = component.waits.iter().filter(|it| node(it.to).phase == Phase::Close && it.reason != Reason::ModuleEnd);
    let whole = ends.min_by_key(|wait| !shown.contains(&wait.from));
    let whole = whole.map(|wait| (node(wait.from).address.clone(), node(wait.to).address.clone()));
    // If something else waits for a module's start or end, a depends_on may be what does it.
    let is_guessed_border = |wait: &Wait| {
        wait.certainty == Certainty::Inferred && component.nodes[wait.to as usize].address.object == Object::Module
    };
    let is_guess = component.waits.iter().any(is_guessed_border);
    Some((
        Cause::ModuleWiring { modules, outside, whole },
        if is_guess { Certainty::Inferred } else { Certainty::Derived },
    ))
}

fn from_fragment(component: &Component) -> Option<Told> {
    if component.nodes.len() == 1 && component.waits.is_empty() {
        return Some((Cause::OneName, Certainty::Inferred));
    }
    let paths = component.nodes.iter().map(|node| node.address.module_path());
    let modules: Vec<String> = paths.filter(|path| !path.is_empty()).unique().sorted().collect();
    (!modules.is_empty() && has_holes(component)).then_some((Cause::InsideModules(modules), Certainty::Inferred))
}

fn mutual_reference(component: &Component, shown: &[u32]) -> Told {
    let first = &component.nodes[0].address;
    if component.nodes.iter().all(|node| node.address.object == first.object && node.address.key.is_some()) {
        return (Cause::Instances(first.block()), Certainty::Derived);
    }
    // Other kinds of step are not ordered by references alone.
    let plain =
        component.nodes.iter().all(|node| matches!(node.phase, Phase::Plain | Phase::Expand | Phase::Validation));
    let mut blocks = shown.iter().map(|&node| component.nodes[node as usize].address.clone()).unique().collect_vec();
    if blocks.iter().filter(|it| !it.is_value()).count() > 1 {
        blocks.retain(|it| !it.is_value());
    }
    (Cause::MutualReference(blocks), if plain { Certainty::Derived } else { Certainty::Inferred })
}
