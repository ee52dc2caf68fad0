//! What to change, and what that takes for granted.

use crate::model::config::Role;
use crate::providers::{Part, Piece};
use crate::terraform::address::Address;

/// Changes that together meet every loop.
#[derive(Clone, Default)]
pub struct Remedy {
    pub changes: Vec<Change>,
    /// The directories of the changed modules that have several calls, and how many.
    pub shared_modules: Vec<(String, usize)>,
    /// It is for one of very many cycles, and needs no example.
    pub is_brief: bool,
}

/// References that stand in one argument.
#[derive(Clone)]
pub struct References {
    pub holder: String,
    /// `None` in a local value or an output.
    pub argument: Option<String>,
    pub written: Vec<String>,
    /// The blocks that they name.
    pub targets: Vec<String>,
}

/// An attribute of a block.
#[derive(Clone, PartialEq)]
pub struct Read {
    pub block: String,
    pub attribute: String,
}

#[derive(Clone)]
pub enum Change {
    /// Writes the expression that an argument was given, in place of reading it back.
    Reuse {
        at: References,
        from: Read,
    },
    /// Builds an identifier from the arguments of its object.
    Build {
        at: References,
        from: Read,
        pattern: Vec<Piece>,
    },
    /// Names one entry, output or instance in place of the whole.
    Narrow {
        at: References,
        new: String,
    },
    /// Writes `self = true` in the rules of a security group.
    SelfRule {
        group: String,
    },
    /// Takes entries out of the map that `users` get. `is_lost` unless they read only other entries.
    SplitMap {
        map: String,
        rest: String,
        keys: Vec<String>,
        users: Vec<String>,
        is_lost: bool,
    },
    /// Gives one instance a block of its own. `others` is the new name of the rest, if they need one.
    SplitInstance {
        instance: String,
        block: String,
        others: Option<String>,
    },
    /// `arguments` are those that move, with `part` among them.
    Separate {
        holder: String,
        part: &'static Part,
        arguments: Vec<&'static str>,
        existing: Existing,
    },
    /// Gives blocks another configuration of their provider. `left_out` is empty unless that is new.
    UseAlias {
        users: Vec<String>,
        alias: String,
        left_out: Vec<String>,
    },
    DropDependsOn {
        at: References,
        still_used: Vec<String>,
    },
    DropLabel {
        at: References,
    },
    /// Drops an optional link, where `other` makes one in the opposite direction.
    DropBackReference {
        at: References,
        other: Read,
    },
    Manual(Manual),
}

/// A change that takes a person's judgement.
#[derive(Clone)]
pub enum Manual {
    /// No edit is known that keeps the value.
    DoWithout {
        at: References,
        role: Role,
        obstacle: Obstacle,
        is_required: bool,
    },
    NotOwnInstances {
        block: String,
    },
    ConfigureProvider {
        provider: Address,
        without: Vec<String>,
    },
    /// `users` are all the resources in the loop.
    SecondProvider {
        provider: Address,
        users: Vec<String>,
    },
    OtherVersion {
        modules: Vec<String>,
    },
    // The rest go by names alone.
    RestoreBlock {
        block: Address,
        targets: Vec<String>,
    },
    DropCallDependsOn {
        call: Address,
        targets: Vec<String>,
    },
    NameOneOutput {
        waiter: Address,
        module: String,
    },
    DropUnitDependency {
        unit: Address,
        targets: Vec<String>,
    },
    OneSidedValidation {
        variable: Address,
        targets: Vec<String>,
    },
    FindReference {
        waiter: Address,
        targets: Vec<String>,
        hints: Hints,
    },
    SplitLocal {
        local: String,
    },
    /// The paste is cut off before any loop shows.
    GiveConfiguration,
}

/// Why a value cannot simply be kept.
#[derive(Clone)]
pub enum Obstacle {
    /// Only the provider can tell it, once it has made or read the block.
    Computed(Read),
    /// It is known early, but the reference also puts that block first.
    Order(String),
    WholeModule(String),
    Unknown,
}

/// Whether the parts that move into resources exist already.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    NoState,
    Nothing,
    Imported(usize),
    ToImport,
}

/// What the types at the two ends of a guessed wait suggest.
#[derive(Clone, Default)]
pub struct Hints {
    /// The waiter has no argument for the target, which has one for the waiter.
    pub is_backwards: bool,
    /// The waiter is a policy, or has one.
    pub has_policy: bool,
    /// An identifier of the target that can be built.
    pub identifier: Option<(&'static str, Vec<Piece>)>,
    /// The waiter's parts that could be resources of their own.
    pub parts: Vec<&'static Part>,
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
    /// The argument wants one entry of a document that it now gets whole.
    OnlyEntry {
        key: String,
    },
    UsualForm(Read),
    /// It is not known whether the holder needs the target to exist.
    OrderIsFree {
        holder: String,
        target: String,
    },
    AliasHasAccess {
        alias: String,
    },
    /// Root variables keep their defaults.
    Defaults(Vec<String>),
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
        part: &'static str,
    },
}
