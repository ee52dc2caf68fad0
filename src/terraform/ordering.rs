//! How the steps of resources are ordered in the apply graph.

use crate::evidence::Reason;
use crate::terraform::address::Address;
use crate::terraform::behaviour::Behaviour;
use crate::terraform::behaviour::Switch::*;
use crate::terraform::release::Release;

/// What a node does, as far as ordering cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A resource's block: `(expand)` or `(prepare state)`.
    Block,
    /// The create, update or read of one instance.
    Change,
    /// A destroy, which `create_before_destroy` may put last.
    Destroy { last: bool },
    /// A local value or an output.
    Value,
    /// A module variable, a provider, or the start of a module.
    Setting,
}

impl Step {
    pub fn destroys(self) -> bool {
        matches!(self, Step::Destroy { .. })
    }
}

/// How a dependent is linked to a dependency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Link {
    /// The dependent's block names the dependency.
    pub refers: bool,
    /// It does so in `count` or `for_each`.
    pub sizes: bool,
    /// It does so directly, or through values and providers alone.
    pub through_values: bool,
    /// A destroy-time provisioner names it or, up to 0.11, `count` does.
    pub at_destroy: bool,
    /// Some step of the dependent waits for some step of the dependency, by any path in the apply graph.
    pub reaches: bool,
    /// The dependency is in the dependent's refreshed state, which is transitive.
    pub stored: bool,
    /// The dependent's own block says `create_before_destroy`.
    pub dependent_says_cbd: bool,
}

/// The waits between a step of a dependent and a step of its dependency.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Waits {
    /// The dependent's step waits for the dependency's.
    pub forward: Option<Reason>,
    /// The dependency's step waits for the dependent's.
    pub backward: Option<Reason>,
}

/// Orders a step of a dependent against a step of its dependency. Links join blocks, so keys play no part.
pub fn between(release: Release, dependent: Step, dependency: Step, link: Link) -> Waits {
    use Step::{Block, Change, Destroy, Setting, Value};
    let forward = |holds: bool, reason| Waits { forward: holds.then_some(reason), backward: None };
    let backward = |holds: bool, reason| Waits { forward: None, backward: holds.then_some(reason) };
    let behaviour = Behaviour::of(release);
    let stored = link.stored && behaviour.has(TransitiveDependencies);
    let orders_dependency = stored && behaviour.has(ChangeAwaitsDependentDestroys);
    let by_configuration = behaviour.has(ConfigurationOrdersDestroys);
    match (dependent, dependency) {
        (Destroy { .. }, Destroy { .. }) => {
            backward(link.stored || (link.through_values && by_configuration), Reason::DependentDestroyedFirst)
        }
        (Destroy { .. }, _) if link.at_destroy && behaviour.has(DestroyAwaitsReferences) => {
            forward(true, Reason::Reference)
        }
        (Destroy { last: false }, Change) => backward(orders_dependency, Reason::DependentRemovedFirst),
        (Destroy { last: true }, Change) => forward(orders_dependency, Reason::KeptForDependency),
        (Destroy { .. }, _) | (Block | Setting, Destroy { .. }) => Waits::default(),
        (Change, Destroy { last: false }) => {
            let named = link.refers && !link.dependent_says_cbd && behaviour.has(ChangeAwaitsNamedDestroys);
            forward(stored || named, Reason::DependencyDestroyedFirst)
        }
        (Change, Destroy { last: true }) => {
            backward(if by_configuration { link.reaches } else { stored }, Reason::KeptForDependent)
        }
        (Value, Destroy { last }) => {
            forward(link.refers && !last && by_configuration, Reason::DependencyDestroyedFirst)
        }
        (Block, _) if link.sizes => forward(true, Reason::Repetition),
        (Block, _) => forward(link.refers && behaviour.has(BlockAwaitsReferences), Reason::Reference),
        (Change | Value | Setting, _) => forward(link.refers, Reason::Reference),
    }
}

/// Whether one step of a block waits for another step of the same block.
pub fn within(waiter: Step, awaited: Step, same_instance: bool) -> Option<Reason> {
    match (waiter, awaited) {
        (Step::Change, Step::Block) => Some(Reason::OwnBlock),
        (Step::Change, Step::Destroy { last: false }) if same_instance => Some(Reason::Replacement),
        (Step::Destroy { last: true }, Step::Change) if same_instance => Some(Reason::CreateBeforeDestroy),
        _ => None,
    }
}

/// Whether an instance waits for its own block.
pub fn awaits_own_block(release: Release, address: &Address) -> bool {
    release.has(RepeatedInstanceAwaitsBlock) || !address.is_in_module_instance()
}
