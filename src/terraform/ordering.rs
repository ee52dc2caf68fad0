//! How the steps of resources are ordered in the apply graph.

use crate::evidence::Reason;
use crate::terraform::address::Address;
use crate::terraform::release::{Release, Tool};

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

/// How a dependent is tied to a dependency.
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
    let (since_0_13, since_0_15) = (release.since(0, 13, 0), release.since(0, 15, 0));
    let stored = link.stored && release.since(0, 12, 14);
    match (dependent, dependency) {
        (Destroy { .. }, Destroy { .. }) => {
            backward(link.stored || (link.through_values && !since_0_13), Reason::DependentDestroyedFirst)
        }
        (Destroy { .. }, _) if link.at_destroy && !since_0_13 => forward(true, Reason::Reference),
        (Destroy { last: false }, Change) => backward(stored && since_0_15, Reason::DependentRemovedFirst),
        (Destroy { last: true }, Change) => forward(stored && since_0_15, Reason::KeptForDependency),
        (Destroy { .. }, _) | (Block | Setting, Destroy { .. }) => Waits::default(),
        (Change, Destroy { last: false }) => {
            let named = link.refers && !link.dependent_says_cbd && !release.since(1, 3, 0);
            forward(stored || named, Reason::DependencyDestroyedFirst)
        }
        (Change, Destroy { last: true }) => {
            backward(if since_0_13 { stored } else { link.reaches }, Reason::KeptForDependent)
        }
        (Value, Destroy { last }) => forward(link.refers && !last && !since_0_13, Reason::DependencyDestroyedFirst),
        (Block, _) if link.sizes => forward(true, Reason::Repetition),
        (Block, _) => forward(link.refers && release.since(1, 6, 0), Reason::Reference),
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

/// Whether an instance waits for its own block. Inside an instance of a repeated module it did not before Terraform
/// 1.7, and does not in OpenTofu.
pub fn awaits_own_block(release: Release, address: &Address) -> bool {
    (release.tool == Tool::Terraform && release.since(1, 7, 0)) || !address.is_in_module_instance()
}

/// Whether `create_before_destroy` can put a plain `(destroy)` last. That of a deposed object always goes last.
pub fn plain_destroy_can_go_last(release: Release) -> bool {
    release.since(0, 13, 0) || !release.since(0, 12, 0)
}
