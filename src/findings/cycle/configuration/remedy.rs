//! What to change, and what that takes for granted.

use crate::model::config::Role;
use crate::providers::arguments::Separable;
use crate::terraform::address::Address;

/// Changes that together meet every loop.
#[derive(Clone, Default)]
pub struct Remedy {
    pub changes: Vec<Change>,
    /// The directories of the changed modules that have several calls, and how many.
    pub shared_modules: Vec<(String, usize)>,
}

/// Where a reference stands.
#[derive(Clone)]
pub struct Position {
    pub holder: String,
    /// `None` in a local value or an output.
    pub argument: Option<String>,
}

#[derive(Clone)]
pub enum Change {
    DropDependsOn { holder: String, is_call: bool, entries: Vec<String>, targets: Vec<String>, still_used: Vec<String> },
    Rewrite { at: Position, old: String, new: String, target: String, how: Rewrite },
    Separate { holder: String, part: &'static Separable },
    Remove { at: Position, written: Vec<String>, role: Role, whole_module: Option<String> },
    NotOwnInstances { block: String },
    ConfigureProvider { provider: Address, without: Vec<String>, whole_module: Option<String> },
    OtherVersion { modules: Vec<String> },
    RestoreBlock { block: Address, targets: Vec<String> },
    DropCallDependsOn { call: Address, targets: Vec<String> },
    NameOneOutput { waiter: Address, module: String },
    DropUnitDependency { unit: Address, targets: Vec<String> },
    RemoveGuessed { waiter: Address, targets: Vec<String> },
    SelfRule { group: String },
    SplitLocal { local: String },
    RemoveOwnName { block: String },
}

#[derive(Clone, Copy)]
pub enum Rewrite {
    GivenName,
    OnlyInstance,
    OwnInstance,
}

#[derive(Clone, PartialEq)]
pub enum Assumption {
    /// A module that is not installed gives back one of its inputs.
    OutputRepeats {
        output: String,
        input: String,
    },
    OutputIsOutside {
        module: String,
    },
    LoopsGoFurther,
    UnseenWaits,
    GuessedFromNames,
    OnHiddenLoops,
    OtherVersionDiffers,
    CallHasDependsOn {
        call: Address,
    },
    DependsOnNames {
        module: String,
    },
    NamedAsAWhole {
        module: String,
    },
    InPart {
        holder: String,
        targets: Vec<String>,
        part: &'static Separable,
    },
}
