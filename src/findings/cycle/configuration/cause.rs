//! Causes that lie in the configuration alone.

use itertools::Itertools;

use crate::evidence::{Certainty, Reason};
use crate::findings::cycle::diagnosis::{Diagnosis, has_holes, provider, provider_in_words, weakest};
use crate::graph::{Component, Wait};
use crate::model::config::{Config, ItemKind, ReferenceId, Role};
use crate::terraform::address::{Node, Object, Phase, join};
use crate::untyped::Cause;
use crate::words::counting::listed;

/// `blamed` are the references that the best fix changes.
pub fn in_configuration(component: &Component, config: Option<&Config>, blamed: &[ReferenceId]) -> Diagnosis {
    if !component.nodes.iter().any(Node::is_understood) {
        return Diagnosis::unknown(
            "steps wait for each other",
            "The names are not Terraform's, so they tell no cause.",
        );
    }
    let mut diagnosis = (provider_dependency(component))
        .or_else(|| orphans(component))
        .or_else(|| module_depends_on(component, config, blamed))
        .or_else(|| module_wiring(component))
        .or_else(|| from_fragment(component))
        .unwrap_or_else(|| mutual_reference(component));
    let lines = config.map_or(0, |config| {
        blamed.iter().map(|&id| config.locate(id)).unique_by(|at| (at.file.clone(), at.line)).count()
    });
    if lines > 1 {
        diagnosis
            .explanation
            .push(format!("There is more than one loop: the first fix changes {lines} lines to end them all."));
    }
    diagnosis
}

/// Only resources wait for a provider, and a provider only for its configuration, so the names prove this.
fn provider_dependency(component: &Component) -> Option<Diagnosis> {
    let provider = provider_in_words(&provider(component)?.address);
    let users =
        component.waits.iter().filter(|wait| wait.reason == Reason::Provider && wait.certainty > Certainty::Inferred);
    let users = listed(users.map(|wait| &component.nodes[wait.from as usize].address));
    let served = if users.is_empty() { "the resources that it serves".to_owned() } else { users };
    Some(Diagnosis::new(
        Cause::ProviderDependency,
        Certainty::Derived,
        &format!("{provider} is configured from something that needs it"),
        format!(
            "A provider must be configured before it serves anything. The configuration of {provider} leads back to \
             {served}, so neither can go first."
        ),
    ))
}

/// What has no block refers to nothing, so only state can order it.
fn orphans(component: &Component) -> Option<Diagnosis> {
    let orphans = component.nodes.iter().filter(|node| node.phase == Phase::Orphan && node.address.is_resource());
    let names = Some(listed(orphans.map(|node| &node.address))).filter(|names| !names.is_empty())?;
    Some(Diagnosis::new(
        Cause::StaleState,
        Certainty::Inferred,
        "dependencies left in state close a loop",
        format!("The configuration no longer has {names}, so Terraform goes by the dependencies that state recorded."),
    ))
}

fn module_depends_on(component: &Component, config: Option<&Config>, blamed: &[ReferenceId]) -> Option<Diagnosis> {
    const WHY: &str = "A depends_on on a module call holds back everything in that module, and one that names a \
                       module waits for everything in it.";
    let closes = |config: &Config, &id: &ReferenceId| {
        let (_, item, reference) = config.reference(id);
        reference.role == Role::DependsOn
            && (matches!(item.kind, ItemKind::Call(_)) || reference.target.starts_with("module."))
    };
    if let Some(config) = config.filter(|_| !blamed.is_empty()) {
        let id = *blamed.iter().find(|id| closes(config, id))?;
        let ((_, item, reference), path) = (config.reference(id), &config.calls[id.call as usize].path);
        let (waiter, awaited) = (join(path, &item.name), join(path, &reference.target));
        let claim = format!("the depends_on of {waiter} closes a loop");
        let explanation =
            format!("{WHY} {waiter} is told to wait for {awaited}, which in turn needs something from it.");
        return Some(Diagnosis::new(Cause::ModuleDependsOn, Certainty::Derived, &claim, explanation));
    }
    // Without the source, a count or a splat could make the same waits.
    let is = |node: u32, phase: Phase| {
        component.nodes[node as usize].phase == phase && component.nodes[node as usize].address.object == Object::Module
    };
    let starts_late = |wait: &&Wait| is(wait.from, Phase::Expand) && wait.reason != Reason::ModuleStart;
    let awaits_all =
        |wait: &&Wait| is(wait.to, Phase::Close) && component.nodes[wait.from as usize].address.is_resource();
    let (wait, lookalike) = (component.waits.iter().find(starts_late).zip(Some("A count or for_each")))
        .or_else(|| component.waits.iter().find(awaits_all).zip(Some("A splat or a computed key on the module")))?;
    let waiter = &component.nodes[wait.from as usize].address;
    let explanation = format!(
        "{WHY} Here {waiter} waits in that way for something that in turn needs it. {lookalike} would look the same."
    );
    Some(Diagnosis::new(
        Cause::ModuleDependsOn,
        Certainty::Inferred,
        &format!("a depends_on of {waiter} closes a loop"),
        explanation,
    ))
}

fn module_wiring(component: &Component) -> Option<Diagnosis> {
    let crosses =
        |node: &&Node| matches!(node.address.object, Object::Variable(_) | Object::Output(_) | Object::Module);
    let borders: Vec<&Node> =
        component.nodes.iter().filter(crosses).filter(|node| !node.address.module.is_empty()).collect();
    let depth = borders.iter().map(|node| node.address.module.len()).min()?;
    let outermost = borders.iter().filter(|node| node.address.module.len() == depth);
    let modules: Vec<String> = outermost.map(|node| node.address.module_path()).unique().sorted().collect();
    let claim = match &modules[..] {
        [module] => format!("an input of {module} depends on that module's own result"),
        _ => format!("{} feed each other", listed(&modules)),
    };
    let explanation = match borders.iter().find(|node| node.phase == Phase::Close) {
        Some(end) => format!(
            "Something waits for all of {}, as a splat, a computed index or a for expression over a module does, \
             though it may need only one output. That takes in the module's inputs, which lead back to it.",
            end.address
        ),
        None => "Modules may exchange values in both directions, as long as no value depends on itself. Here one \
                 does: an output is passed on until it reaches an input that it is made from."
            .to_owned(),
    };
    // If something else waits for a module's start or end, a depends_on may be what does it.
    let is_guessed_border = |wait: &Wait| {
        wait.certainty == Certainty::Inferred && component.nodes[wait.to as usize].address.object == Object::Module
    };
    let certainty =
        if component.waits.iter().any(is_guessed_border) { Certainty::Inferred } else { Certainty::Derived };
    Some(Diagnosis::new(Cause::ModuleWiring, certainty, &claim, explanation))
}

/// For a paste that is cut off before any input or output.
fn from_fragment(component: &Component) -> Option<Diagnosis> {
    if component.nodes.len() == 1 && component.waits.is_empty() {
        return Some(Diagnosis::unknown("too little of the error is left", "One name alone tells no cause."));
    }
    let paths = component.nodes.iter().map(|node| node.address.module_path());
    let modules: Vec<String> = paths.filter(|path| !path.is_empty()).unique().sorted().collect();
    (!modules.is_empty() && has_holes(component)).then(|| {
        Diagnosis::new(
            Cause::ModuleWiring,
            Certainty::Inferred,
            &format!("the loop passes through the inputs and outputs of {}", listed(&modules)),
            "A long loop inside a module is most often closed from outside: an output is passed on until it reaches \
             an input that it is made from."
                .to_owned(),
        )
    })
}

fn mutual_reference(component: &Component) -> Diagnosis {
    let first = &component.nodes[0].address;
    if component.nodes.iter().all(|node| node.address.object == first.object && node.address.key.is_some()) {
        let explanation = "A reference to a block waits for all its instances, so inside that block it makes each \
                           wait for the others.";
        let claim = format!("the instances of {} refer to each other", first.block());
        return Diagnosis::new(Cause::MutualReference, Certainty::Derived, &claim, explanation.to_owned());
    }
    let names = listed(component.nodes.iter().map(|node| &node.address));
    let claim = match component.nodes.len() {
        _ if has_holes(component) => "objects refer to each other in a loop".to_owned(),
        2 => format!("{names} refer to each other"),
        count => format!("{count} objects refer to each other in a loop"),
    };
    let explanation = "Each needs another before it can be worked out, so none can go first. Terraform counts every \
                       reference, even one in a branch that is not taken.";
    // Other kinds of step are not ordered by references alone.
    let plain =
        component.nodes.iter().all(|node| matches!(node.phase, Phase::Plain | Phase::Expand | Phase::Validation));
    Diagnosis::new(
        Cause::MutualReference,
        if plain { Certainty::Derived } else { weakest(component).min(Certainty::Inferred) },
        &claim,
        explanation.to_owned(),
    )
}
