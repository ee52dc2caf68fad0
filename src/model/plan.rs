//! What a plan will do.

mod path;
mod value;

pub use path::{Path, Step};
pub use value::{Hidden, Value};

use crate::terraform::address::Address;
use crate::terraform::release::Release;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub input: String,
    pub release: Option<Release>,
    /// Every change is here: it is no fragment.
    pub complete: bool,
    /// Without no-ops, except those that move.
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, Default)]
pub struct Change {
    /// `None` in a fragment with no header.
    pub address: Option<Address>,
    /// What a text calls it, where that is not `address`: `a.b.0` before 0.10, or type and name alone in a fragment.
    pub label: Option<String>,
    /// Where a `moved` block brings it from.
    pub previous_address: Option<Address>,
    /// The change is to this leftover deposed object. Empty where the input does not give the key.
    pub deposed: Option<String>,
    pub action: Action,
    pub reason: Option<ReplaceReason>,
    /// The same plan imports the object.
    pub importing: bool,
    /// A data source is read late because its own arguments are not known yet.
    pub has_unknown_arguments: bool,
    /// It is written as 0.11 and earlier write it.
    pub legacy: bool,
    /// The paths that the plan says force a replacement.
    pub forced_by: Vec<Path>,
    /// The values that change, as far as a diagnosis needs them.
    pub differences: Vec<Difference>,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Action {
    #[default]
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    DeleteThenCreate,
    CreateThenDelete,
    /// A replacement whose order the input does not show.
    Replace,
    Forget,
    /// A replacement that leaves the old object as it is. OpenTofu forgets it before the create.
    CreateThenForget,
}

/// Why an object is replaced, where that is not an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReplaceReason {
    Tainted,
    /// `-replace`
    Requested,
    /// `replace_triggered_by`
    Triggered,
}

/// How much of a change's attributes the input shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// None, as in the `-json` stream.
    #[default]
    Nothing,
    /// Some lines from the middle, so paths may lack their first steps.
    Middle,
    /// The start, and perhaps not the end.
    Start,
    Whole,
}

/// One value that changes.
#[derive(Clone, Debug)]
pub struct Difference {
    pub path: Path,
    pub before: Value,
    pub after: Value,
}

impl Action {
    /// Whether a new object takes the place of an old one.
    pub fn replaces(self) -> bool {
        matches!(self, Action::DeleteThenCreate | Action::CreateThenDelete | Action::Replace | Action::CreateThenForget)
    }

    pub fn creates(self) -> bool {
        self == Action::Create || self.replaces()
    }
}

impl Change {
    /// What the input calls it.
    pub fn name(&self) -> Option<String> {
        self.label.clone().or_else(|| self.address.as_ref().map(Address::to_string))
    }

    /// The resource's type, which even a fragment with no header may show.
    pub fn type_name(&self) -> Option<&str> {
        match &self.address {
            Some(address) => address.type_name(),
            None => self.label.as_ref()?.split('.').next(),
        }
    }

    /// Whether its key, or that of a module call above it, may be a position in a list.
    pub fn is_counted(&self) -> bool {
        self.address.as_ref().is_some_and(Address::is_counted)
    }
}
