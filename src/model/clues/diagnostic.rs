//! Errors other than cycles. Their text may hold secrets, so only names can be read from them.

use itertools::Itertools;

use crate::model::plan::Hidden;
use crate::terraform::address::Address;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub input: String,
    /// From `with ADDRESS,`.
    pub address: Option<Address>,
    pub at: Option<Place>,
    pub problem: Problem,
}

/// From `on FILE line N, in BLOCK:`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// Without its module, which the error does not give.
    pub block: Option<Address>,
    pub is_in_locals: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    NameTaken(NameTaken),
    InUse(InUse),
    TooFewInstances(TooFewInstances),
    /// `Error: Cycle:`, cut off before its first name ends.
    CycleWithoutNames,
    Other,
}

/// A create met an object of the same name.
#[derive(Clone, Debug, PartialEq)]
pub struct NameTaken {
    pub holder: Option<Holder>,
    /// The type that the text names or describes.
    pub type_name: Option<String>,
}

/// What has a name, where the error tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    DeletedObject,
    OtherAccount,
    /// Not the Helm release, but an object that its chart makes too.
    ChartObject,
}

/// A destroy was refused, as something still uses the object.
#[derive(Clone, Debug, PartialEq)]
pub struct InUse {
    /// The type that the text describes.
    pub type_name: Option<String>,
    /// Up to 0.11 the error says so.
    pub is_deposed: bool,
    /// Terraform gives no address for a destroy, so the ids in the text have to tell the objects.
    pub text: Hidden,
}

/// An expression needs an element that is not there.
#[derive(Clone, Debug, PartialEq)]
pub struct TooFewInstances {
    pub operation: Operation,
    pub values: Vec<Short>,
    /// The error has wording that only 1.1 and later use.
    pub is_recent: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Index,
    /// `coalescelist`, which takes a last fallback.
    Coalescelist,
    /// Any other function that needs an element.
    Call,
    /// Any reference in 0.11.
    Legacy,
}

/// A value that is empty, or may be too short.
#[derive(Clone, Debug, PartialEq)]
pub struct Short {
    /// As the module that reads it names it.
    pub name: String,
    pub elements: usize,
    /// It is a resource or module itself, and no value that only may come from one.
    pub is_block: bool,
    /// Unless a destroy ran, the error is a plain mistake.
    pub needs_destroy: bool,
    /// How the excerpt reads it, such as `a.b[0].id`.
    pub reference: Option<String>,
}

impl TooFewInstances {
    /// The values that the expression failed on. Beside an empty one, the others are only something else that it reads.
    pub fn short(&self, destroy_ran: bool) -> Vec<&Short> {
        let values = self.values.iter().filter(|value| destroy_ran || !value.needs_destroy);
        values.unique_by(|value| &value.name).min_set_by_key(|value| value.elements > 0)
    }
}
