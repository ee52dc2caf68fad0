//! Why one step waits for another, and how sure we are.

use crate::terraform::address::{Node, Object, Phase};

/// How far a statement can be trusted. A conclusion is as certain as its weakest premise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// The best guess.
    Inferred,
    /// It follows with no guess from Terraform's rules and the inputs.
    Derived,
    /// Terraform printed it.
    Observed,
}

impl Certainty {
    /// The word for it in every report.
    pub fn word(self) -> &'static str {
        match self {
            Certainty::Inferred => "inferred",
            Certainty::Derived => "derived",
            Certainty::Observed => "observed",
        }
    }
}

/// The rule that makes one step wait for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// An expression names it.
    Reference,
    /// `depends_on` names it.
    DependsOn,
    /// `count` or `for_each` names it.
    Repetition,
    /// The argument of a module call names it.
    ModuleArgument,
    /// A reference to a module as a whole waits for all of it.
    WholeModule,
    /// Nothing in a module starts before the module does.
    ModuleStart,
    /// A module ends after everything in it.
    ModuleEnd,
    /// A variable is validated once it has a value.
    Validation,
    /// A resource waits for its provider.
    Provider,
    /// A provider's configuration names it.
    ProviderConfiguration,
    /// An instance waits for its block.
    OwnBlock,
    /// A replacement destroys the old object first.
    Replacement,
    /// `create_before_destroy` makes the new object first.
    CreateBeforeDestroy,
    /// Dependents are destroyed first.
    DependentDestroyedFirst,
    /// A change waits for the destroy of what it depends on.
    DependencyDestroyedFirst,
    /// With `create_before_destroy`, an old object stays until its dependents have moved on.
    KeptForDependent,
    /// A change waits for the destroy of what depends on it.
    DependentRemovedFirst,
    /// With `create_before_destroy`, an old object stays until what it used has changed.
    KeptForDependency,
    /// A change waits for a destroy, and which depends on which is not known.
    DestroyFirst,
    /// A destroy waits for a change, and which depends on which is not known.
    ChangeFirst,
    /// The data source of a `check` block is read after every change.
    ChecksLast,
    /// A `moved` block moves the objects of one address to the other.
    MovedTo,
    /// A Terragrunt unit depends on another.
    UnitDependency,
    /// Only the wait itself is known.
    Unknown,
}

impl Reason {
    /// The most that the two names alone say about a wait between them.
    pub fn from_names(from: &Node, to: &Node) -> Reason {
        if !from.is_understood() || !to.is_understood() {
            return Reason::Unknown;
        }
        let (waiter, awaited) = (&from.address, &to.address);
        let destroys = |node: &Node| node.phase.destroys() && node.address.is_resource();
        match (destroys(from), destroys(to)) {
            _ if awaited.is_provider() && waiter.is_resource() => Reason::Provider,
            _ if waiter.object == Object::Module && from.phase == Phase::Close => Reason::ModuleEnd,
            (true, true) => Reason::DependentDestroyedFirst,
            (false, true) if waiter == awaited => Reason::Replacement,
            (true, false) if waiter == awaited => Reason::CreateBeforeDestroy,
            (false, true) if waiter.is_resource() => Reason::DestroyFirst,
            (false, true) => Reason::DependencyDestroyedFirst,
            (true, false) if awaited.is_resource() && to.phase == Phase::Plain => Reason::ChangeFirst,
            (true, false) => Reason::Unknown,
            _ if awaited.object == Object::Module => {
                let inside = awaited.module.len() <= waiter.module.len()
                    && awaited.module.iter().zip(&waiter.module).all(|(a, b)| a.name == b.name);
                if inside && to.phase == Phase::Expand { Reason::ModuleStart } else { Reason::WholeModule }
            }
            _ if from.phase == Phase::Validation && waiter == awaited => Reason::Validation,
            _ if waiter.is_resource() && waiter.object == awaited.object && to.phase == Phase::Expand => {
                Reason::OwnBlock
            }
            _ if waiter.is_provider() => Reason::ProviderConfiguration,
            _ if matches!(waiter.object, Object::Variable(_)) && from.phase != Phase::Validation => {
                Reason::ModuleArgument
            }
            _ if waiter.object == Object::Module => Reason::Unknown,
            _ => Reason::Reference,
        }
    }

    /// Whether an edit of a reference or a lifecycle setting can remove this wait.
    pub fn is_removable(self) -> bool {
        !matches!(
            self,
            Reason::ModuleStart
                | Reason::ModuleEnd
                | Reason::Validation
                | Reason::Provider
                | Reason::OwnBlock
                | Reason::ChecksLast
        )
    }
}
